//! What makes a block a game, and the slot that holds one.

use go_arcade_hdl::prelude::*;

use super::art::Art;
use super::port::GamePort;

/// A block that the console can run. `game!` implements it.
pub trait Game: Block {
    /// Its ROM contents.
    fn art(&self) -> &'static Art;
    /// Its clock and its port.
    fn plug(&mut self) -> (&mut Signal<In, Clock>, &mut GamePort);
}

/// Any game, with fields that `#[hdl_gen]` can name. The Verilog has only the game itself.
pub struct Slot {
    pub clock: Signal<In, Clock>,
    pub port: GamePort,
    game: Box<dyn Game>,
}

impl Slot {
    pub fn new(game: Box<dyn Game>) -> Self {
        Self {
            clock: Signal::default(),
            port: GamePort::default(),
            game,
        }
    }
}

impl Logic for Slot {
    fn update(&mut self) {
        let (clock, port) = self.game.plug();
        clock.next = self.clock.val();
        self.port.link(port);
    }
}

impl Block for Slot {
    fn connect_all(&mut self) {
        let (clock, port) = self.game.plug();
        clock.connect();
        port.link_connect_dest();
        self.game.connect_all();
    }

    fn update_all(&mut self) {
        // Inputs first, so that the game's registers see a clock edge in the same pass as the console's.
        self.clock.update_all();
        self.port.update_all();
        self.update();
        self.game.update_all();
        // And outputs last, or the simulator could stop a pass before they arrive.
        self.update();
    }

    fn has_changed(&self) -> bool {
        self.clock.has_changed() || self.port.has_changed() || self.game.has_changed()
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.game.accept(name, probe);
    }
}

//! Pong, for two players or for one against the computer.
//!
//! The numbers to change are in `tuning.rs`, the rules start in `court.rs`, and the pictures and
//! sounds are in `assets/pong/`.

mod ball;
mod computer;
mod court;
mod drawing;
mod paddle;
mod score;
#[cfg(test)]
mod tests;
pub mod tuning;

use self::court::{Court, Phase};
use crate::prelude::*;

game!(Pong, "pong");

/// The whole game. It shows its title at power-on.
#[derive(LogicBlock, Default)]
pub struct Pong {
    pub clock: Signal<In, Clock>,
    pub port: GamePort,
    court: DFF<Court>,
}

impl Logic for Pong {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, court);
        let (mut court, frames) = (self.court.q.val(), self.port.frames.val());
        let (toss, blink) = (frames % 2 == 1, frames % 32 >= 16);

        self.port.view.next = court.view();
        self.port.tile.next = court.tile(self.port.field.val(), blink);
        self.port.sprite.next = court.sprite(self.port.beam.val().sprite);
        self.port.panel.next = court.panel();

        let (controls, keys) = (self.port.controls.val(), self.port.keys.val());
        self.port.sound.next = court.play(self.port.tick.val(), controls, keys, toss) as Bits<5>;
        if self.port.reset.val() {
            (court.phase, court.two_players) = (Phase::Title, false);
        }
        self.court.d.next = court;
    }
}

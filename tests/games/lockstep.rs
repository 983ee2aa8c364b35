//! The Rust in RustHDL's simulator against the Verilog in the emulator. `make lockstep` does the same
//! under the tests that score, lose and win.

use std::sync::Arc;

use go_arcade::console::{Console, Role};
use go_arcade::prelude::*;
use go_arcade::{Player, catalog, catalog_of, design};

#[test]
fn the_console_and_the_menu_start_in_rust_as_they_do_in_verilog() {
    let mut player = Player::new(&catalog(), "arcade").in_lockstep();
    player.tap("down");
    assert!(player.clocks_in_lockstep() > 50);
}

/// Counts presses, and has no art to speak of.
#[derive(LogicBlock, Default)]
struct Counter {
    clock: Signal<In, Clock>,
    port: GamePort,
    presses: DFF<Bits<4>>,
    _is_faulty: bool,
}

game!(Counter, "grid");

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, presses);
        if self.port.tick.val() && self.port.controls.val().start {
            self.presses.d.next = self.presses.q.val() + 1;
            if self._is_faulty && self.presses.q.val() == 3 {
                self.presses.d.next = 0.into();
            }
        }
        self.port.view.next = View::default();
        self.port.tile.next = Tile::default();
        self.port.sprite.next = Sprite::default();
        self.port.sound.next = 0.into();
        self.port.panel.next = Panel::default();
        self.port.panel.next.leds = self.presses.q.val();
    }
}

#[test]
#[should_panic(
    expected = "`game.presses.q` is 0b0000 in RustHDL's simulator and 0b0100 in the emulator"
)]
fn rust_that_differs_from_the_verilog_on_one_clock_is_caught() {
    let mut counter = design::<Counter>("counter");
    counter.images[0].block = Some(Arc::new(|| {
        let faulty = Counter {
            _is_faulty: true,
            ..Counter::default()
        };
        Box::new(Console::new(Box::new(faulty), Role::Alone))
    }));
    let mut player = Player::new(&catalog_of(vec![counter]), "counter").in_lockstep();
    player.tap_each("sw3 sw3 sw3 sw3");
}

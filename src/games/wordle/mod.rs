//! Wordle with numbers: six guesses at four different digits.
//!
//! The numbers to change are in `tuning.rs`, and the pictures and sounds in `assets/wordle/`.

mod drawing;
mod keypad;
mod memory;
mod rules;
mod secret;
#[cfg(test)]
mod tests;
pub mod tuning;

use self::drawing::Cell;
use self::keypad::Keypad;
use self::memory::*;
use self::rules::{Game, Phase, Step};
use crate::prelude::*;

game!(Wordle, "wordle");

/// The whole game. It shows its title at power-on.
///
/// Keys wait in the memory until blanking, so none is lost and the picture never tears.
#[derive(LogicBlock, Default)]
pub struct Wordle {
    pub clock: Signal<In, Clock>,
    pub port: GamePort,
    state: DFF<Game>,
    keypad: DFF<Keypad>,
    queue: DFF<Queue>,
    memory: BlockRam<Square, 7>,
    /// A register, because the console works out `column` from the view.
    view: DFF<View>,
}

impl Logic for Wordle {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, keypad, queue, view);
        clock!(self, clock, memory);
        let (game, square) = (self.state.q.val(), self.memory.read_data.val());
        let (mut keypad, mut queue) = (self.keypad.q.val(), self.queue.q.val());
        let (tick, beam, typing) = (
            self.port.tick.val(),
            self.port.beam.val(),
            self.port.typing.val(),
        );

        // The picture.
        let cell = Cell {
            column: self.port.column.val() as Bits<6>,
            row: beam.row,
        };
        self.view.d.next = cell.view(game);
        self.port.view.next = self.view.q.val();
        self.port.tile.next = cell.tile(game, self.port.field.val(), square, keypad.is_dialling);
        self.port.sprite.next = Sprite::default();
        let hint = game.secret.hint();
        self.port.panel.next = Panel {
            left_digit: hint.digit(1),
            right_digit: hint.digit(0),
            leds: if game.phase == Phase::Won { 0b1111 } else { 0 },
            ..Panel::default()
        };

        // The rules. Drawing the secret and marking a guess share one search of the secret.
        let random = self.port.random.val() as Bits<4>;
        let found = game.secret.find(if game.secret.is_drawn() {
            game.digit
        } else {
            random
        });
        let new_look = game.new_look(square.look, found);
        let mut next = game;
        next.advance(tick, queue.has_key(), square, found);
        self.port.sound.next = game.heard();
        // Draws closer than 32 clocks are related, and would make some secrets twice as likely.
        if beam.line_clock % 32 == 31 {
            next.secret.offer(random, found);
        }
        next.set_up(game.phase);

        // The beam has the memory during the picture. Behind the title, it empties each square.
        let address = if beam.blanking {
            game.address()
        } else {
            cell.address()
        };
        let pops = next.step == Step::Obey;
        let wipes = !beam.blanking && game.phase == Phase::Title;
        let key = if tick {
            // Enter comes as a typed key, and must not count twice.
            let mut controls = self.port.controls.val();
            controls.start &= !self.port.keys.val().enter;
            keypad.switched(controls, game.is_in_play())
        } else if new_look.is_none() {
            keypad.typed(typing)
        } else {
            None
        };
        keypad.has_typed |= typing.typed;
        self.memory.read_address.next = if pops { queue.pop() } else { address };
        self.memory.write_address.next = if key.is_some() { queue.push() } else { address };
        self.memory.write_enable.next = key.is_some() || new_look.is_some() || wipes;
        self.memory.write_data.next = Square {
            digit: key.unwrap_or(game.digit),
            look: new_look.unwrap_or(Look::Empty),
        };

        if self.port.reset.val() {
            next.reset();
            queue = Queue::default();
        }
        self.state.d.next = next;
        self.keypad.d.next = keypad;
        self.queue.d.next = queue;
    }
}

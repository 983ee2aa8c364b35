//! Frogger: cross the road and the river (Arcade), or two roads (Classic).
//!
//! The numbers to change are in `tuning.rs`. Levels, pictures and sounds are in `assets/frogger/`.

mod drawing;
mod frog;
mod lanes;
mod rules;
mod score;
#[cfg(test)]
mod tests;
mod touch;
pub mod tuning;
mod visitors;

use self::lanes::{CELL, LANES, Lane};
use self::rules::{Game, NO_SOUND, Phase};
use self::score::LAYOUTS;
use self::touch::Touch;
use crate::prelude::*;

game!(Frogger, "frogger");

/// The whole game. It shows its title at power-on.
#[derive(LogicBlock)]
pub struct Frogger {
    pub clock: Signal<In, Clock>,
    pub port: GamePort,
    state: DFF<Game>,
    touch: DFF<Touch>,
    #[init(BlockRom::new(art::LANES.iter().map(Lane::from)))]
    lanes: BlockRom<Lane, 8>,
    /// The lanes' rows, of 20 pieces each.
    #[init(BlockRom::new(art::STRIPS.iter().copied().map(bits)))]
    strips: BlockRom<Bits<4>, 10>,
    /// How far each lane has flowed.
    #[init(BlockRam::new(lanes::first_scrolls()))]
    scrolls: BlockRam<Bits<9>, 5>,
    /// The lane under the beam moves by a pixel.
    moving: DFF<bool>,
}

impl Logic for Frogger {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, touch, moving);
        clock!(self, clock, lanes, strips, scrolls);
        let (game, beam) = (self.state.q.val(), self.port.beam.val());
        let (column, frames) = (self.port.column.val(), self.port.frames.val());

        // The lane under the beam.
        let number = (beam.y / CELL) as Bits<4>;
        let (is_shown, is_river) = (game.shows(number), game.is_river(number));
        let level = LAYOUTS * game.classic as u8 + game.level.layout as u8;
        self.lanes.address.next = (LANES * level + number as u8) as Bits<8>;
        let lane = self.lanes.data.val();
        let place = (LANES * is_shown as u8 + number as u8) as Bits<5>;
        let (scroll, is_moving) = (self.scrolls.read_data.val(), self.moving.q.val());
        self.moving.d.next = is_shown && !self.port.paused.val() && lane.moves(beam, frames);
        self.scrolls.read_address.next = place;
        self.scrolls.write_address.next = place;
        self.scrolls.write_data.next = lane.moved(scroll);
        self.scrolls.write_enable.next = is_moving;

        // The rules.
        let (mut next, mut touch) = (game, self.touch.q.val());
        let sound = if self.port.tick.val() {
            touch = Touch::default();
            next.play(
                self.port.controls.val(),
                self.touch.q.val(),
                self.port.random.val(),
            )
        } else {
            touch.feel(self.port.pixel.val(), is_river);
            if is_moving && is_river && game.phase == Phase::Crossing {
                next.frog.drift(number, lane.rightward);
            }
            // The bonus counts three steps in each blanking.
            next.count_points(beam.blanking && beam.line % 16 == 15 && beam.line_clock == 0)
        };
        next.set_up(game.phase);
        if self.port.reset.val() {
            next.reset();
        }
        self.port.sound.next = if sound == NO_SOUND {
            game.tune()
        } else {
            sound
        };
        self.state.d.next = next;
        self.touch.d.next = touch;

        // The picture. A piece is four blocks, and the river's pieces follow the land's 16.
        let (piece_address, is_second_half) = lane.piece_at(column);
        self.strips.address.next = piece_address;
        let piece = 16 * is_river as u8 + self.strips.data.val() as u8;
        let corner = 2 * (beam.row % 2) as u8 + is_second_half as u8;
        self.port.tile.next = Tile {
            use_block: is_shown,
            block: (4 * piece + corner) as Bits<8>,
            flip_x: is_shown && lane.rightward,
            ..game.tile(self.port.field.val(), column, frames)
        };
        self.port.view.next = View {
            screen: game.screen(),
            theme: drawing::theme_at(beam, lane.night),
            scroll: scroll as Bits<12>,
        };
        self.port.sprite.next = game.sprite(beam.sprite);
        self.port.panel.next = game.panel();
    }
}

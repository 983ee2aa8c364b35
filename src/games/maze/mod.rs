//! The duck maze: bring the ducklings to the pond in time, clear of hedges and foxes.
//!
//! The numbers to change are in `tuning.rs`, the rules start in `rules.rs`, and the mazes, pictures
//! and sounds are in `assets/maze/`.

mod company;
mod drawing;
mod duck;
mod garden;
mod rules;
#[cfg(test)]
mod tests;
pub mod tuning;

use self::company::{Footprint, Role};
use self::duck::Event;
use self::garden::{Room, Spot};
use self::rules::{Outing, Phase};
use crate::prelude::*;

game!(Maze, "maze");

/// The whole game. It shows its title at power-on.
#[derive(LogicBlock)]
pub struct Maze {
    pub clock: Signal<In, Clock>,
    pub port: GamePort,
    outing: DFF<Outing>,
    spot: DFF<Spot>,
    #[init(BlockRom::new(garden::rooms()))]
    rooms: BlockRom<Room, 11>,
    #[init(BlockRam::new(company::footprints()))]
    footprints: BlockRam<Footprint, 7>,
}

impl Logic for Maze {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, outing, spot);
        clock!(self, clock, rooms, footprints);
        let (mut outing, spot, room) = (
            self.outing.q.val(),
            self.spot.q.val(),
            self.rooms.data.val(),
        );
        let (tick, controls) = (self.port.tick.val(), self.port.controls.val());
        let (beam, column) = (self.port.beam.val(), self.port.column.val() as u8 % 64);

        // The duck reads the garden between pictures. The beam has 16 clocks for each tile, and
        // spends the first 8 on the one above.
        let (column_read, row_read) = if beam.blanking {
            (
                (outing.duck.right / 8) as u8,
                (outing.duck.bottom / 8) as u8,
            )
        } else if beam.line_clock % 16 < 8 {
            (column, (beam.row - 1) as u8)
        } else {
            (column, beam.row as u8)
        };
        self.spot.d.next.look_at(column_read, row_read, room);
        self.rooms.address.next = spot.address(outing.maze);

        let (number, role) = (beam.sprite as u8, Role::of(beam.sprite as u8));
        self.footprints.write_enable.next = tick;
        self.footprints.write_address.next = outing.brood.step as Bits<7>;
        self.footprints.write_data.next = Footprint::of(outing.duck);
        self.footprints.read_address.next = outing.brood.address_of(number, outing.maze);

        let frames = self.port.frames.val();
        let (blink, mid_stride) = (frames % 32 >= 16, frames % 16 >= 8);
        let in_maze = outing.shows_maze_on(beam.row as u8);
        self.port.view.next = outing.view();
        self.port.tile.next = outing.tile(self.port.field.val(), blink, in_maze, spot, room);
        let sprite = outing.sprite(role, self.footprints.read_data.val(), in_maze, mid_stride);
        self.port.sprite.next = sprite;
        self.port.panel.next = outing.panel(self.port.typing.val().scan_code);

        let playing = outing.phase == Phase::Play;
        // Between pictures, each sprite is compared with the duck in the second half of its turn.
        let meets =
            playing && beam.blanking && beam.line_clock % 32 >= 16 && outing.duck.touches(sprite);
        if tick {
            outing.lead_ducklings();
        }
        let mut event = outing.duck.walk(tick, playing, controls, spot, room);
        if meets && role == Role::Fox {
            event = Event::MetFox;
        } else if meets && role == Role::Duckling && outing.brood.fetch(number) {
            event = Event::FoundDuckling;
        }
        self.port.sound.next = outing.play(tick, controls.start, event) as Bits<5>;
        if self.port.reset.val() {
            outing.phase = Phase::Title;
        }
        self.outing.d.next = outing;
    }
}

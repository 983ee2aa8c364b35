//! The mazes' ROM, which both the picture and the duck read.
//!
//! A room is 3x3 tiles, and owns the hedges on two of its sides:
//!
//! ```text
//!            third 0   1   2
//! third 0    post      north
//!       1    west      floor
//!       2
//! ```

use super::art;
use super::art::block::{FLOORS, POSTS, SIDES};
use crate::prelude::*;

/// The rows of tiles above the maze.
pub const STATUS_ROWS: u8 = 2;

/// A word of the ROM.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Room {
    /// It has a hedge along its top.
    pub north: bool,
    /// It has a hedge down its left.
    pub west: bool,
    /// One of `art::floor`.
    pub floor: Bits<2>,
}

/// The ROM's contents: 16 rows of 16 rooms for each maze.
pub fn rooms() -> impl Iterator<Item = Room> {
    (0..art::FLOORS.len()).map(|room| Room {
        north: art::NORTH_HEDGES[room] == 1,
        west: art::WEST_HEDGES[room] == 1,
        floor: bits(art::FLOORS[room]),
    })
}

/// Where a tile is along one axis.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    room: Bits<4>,
    pub third: Bits<2>,
}

#[hdl_gen]
impl Place {
    /// On an axis whose maze starts at `first_tile`. A table is far smaller than a divider.
    fn of(tile: u8, first_tile: u8) -> Self {
        for each in 0..40 {
            if tile == first_tile + each {
                return Self {
                    room: each / 3,
                    third: each % 3,
                };
            }
        }
        // Past the border, where there are no hedges.
        Self { room: 15, third: 1 }
    }
}

/// The tile that is being looked up. Its `Room` comes from the ROM one clock later.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub column: Place,
    pub row: Place,
    /// For a post: a hedge meets it from the left, if the tile there was looked up before it.
    pub joined_left: bool,
    /// Likewise from above.
    pub joined_above: bool,
}

#[hdl_gen]
impl Spot {
    /// Goes to a tile of the screen. `room` is what the ROM has just given.
    pub fn look_at(&mut self, column: u8, row: u8, room: Room) {
        if self.column.third != 0 {
            self.joined_left = room.north;
        }
        if self.row.third != 0 {
            self.joined_above = room.west;
        }
        self.column = Place::of(column, 0);
        self.row = Place::of(row, STATUS_ROWS);
    }

    /// Its room's address in the ROM.
    pub fn address(self, maze: Bits<3>) -> Bits<11> {
        (256 * maze as u16 + 16 * self.row.room as u16 + self.column.room as u16) as Bits<11>
    }

    /// Whether it is a hedge or a post.
    pub fn is_solid(self, room: Room) -> bool {
        match (self.column.third, self.row.third) {
            (0, 0) => true,
            (0, _) => room.west,
            (_, 0) => room.north,
            _ => false,
        }
    }

    /// The tile that draws it. The pictures in `art.txt` have one for every case, in this order.
    pub fn block(self, room: Room) -> u8 {
        let (right, lower) = (self.column.third >= 2, self.row.third >= 2);
        let hedges = 2 * room.west as u8 + room.north as u8;
        match (self.column.third, self.row.third) {
            (0, 0) => {
                let joins = 2 * self.joined_left as u8 + self.joined_above as u8;
                POSTS as u8 + 4 * joins + hedges
            }
            (_, 0) => SIDES as u8 + 2 * room.north as u8 + right as u8,
            (0, _) => SIDES as u8 + 4 + 2 * room.west as u8 + lower as u8,
            _ => {
                let quarter = 2 * lower as u8 + right as u8;
                FLOORS as u8 + 16 * room.floor as u8 + 4 * hedges + quarter
            }
        }
    }
}

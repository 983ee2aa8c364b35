//! The lanes: rows of 16x16 pieces that scroll round the screen.

use crate::prelude::*;

/// The side of a hop, a lane and the frog, in pixels.
pub const CELL: u64 = 16;
pub const SCREEN_WIDTH: u64 = 320;
/// On the screen, counting those that hold text and one below its edge.
pub const LANES: u8 = 16;
pub const HOMES: usize = 5;
pub const HOME_SPACING: u64 = 64;

/// The homes, or Classic's far bank. Lanes count from the top of the screen.
pub const GOAL_LANE: u64 = 1;
/// The grass between the river and the road.
pub const MIDDLE_LANE: u64 = 7;
/// The grass where the frog starts.
pub const START_LANE: u64 = 13;

/// Lanes move from this clock of a line, which is past the picture, to its end 64 clocks later.
const FIRST_MOVING_CLOCK: u64 = 704;
/// By frame: the eighths of a pixel that it takes to move one more. The order spreads them evenly.
const ROUNDING: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];

/// The group under each eight tiles of x plus scroll: a table is smaller than `% 5`.
const GROUPS: [u8; 16] = [0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0];
const MIRRORED_GROUPS: [u8; 16] = [4, 3, 2, 1, 0, 4, 3, 2, 1, 0, 4, 3, 2, 1, 0, 4];

/// A word of `art::LANES`, which has one for each mode, layout and lane.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Lane {
    /// Where its row starts in `art::STRIPS`, in groups of four pieces.
    first_group: Bits<8>,
    /// In eighths of a pixel a frame.
    speed: Bits<6>,
    /// It flows to the right, and is drawn mirrored.
    pub rightward: bool,
    /// The level is played in the dark.
    pub night: bool,
}

impl From<&u64> for Lane {
    fn from(&word: &u64) -> Self {
        let word = bits::<16>(word);
        Self {
            first_group: word.get_bits(0),
            speed: word.get_bits(8),
            rightward: word.get_bit(14),
            night: word.get_bit(15),
        }
    }
}

#[hdl_gen]
impl Lane {
    /// Whether it moves a pixel on this clock. It has eight chances, just after its last line.
    pub fn moves(self, beam: Beam, frames: Bits<8>) -> bool {
        let chance = (beam.line_clock / 8 % 8) as u8;
        let rounding = ROUNDING[frames as usize % 8];
        beam.line % (2 * CELL) == 2 * CELL - 1
            && beam.line_clock / 64 == FIRST_MOVING_CLOCK / 64
            && beam.line_clock % 8 == 0
            && 8 * chance + rounding < self.speed as u8
    }

    /// Its scroll after a move.
    pub fn moved(self, scroll: Bits<9>) -> Bits<9> {
        let moved = if self.rightward {
            scroll - 1
        } else {
            scroll + 1
        };
        // Of the groups of 64 pixels, the one after the fifth is the first, and the other way round.
        let group: Bits<9> = match moved / 64 {
            5 => 0,
            7 => 4,
            _ => moved / 64,
        };
        group * 64 + moved % 64
    }

    /// Where the piece under a tile column is in `art::STRIPS`, and whether this is its second half.
    pub fn piece_at(self, column: Bits<9>) -> (Bits<10>, bool) {
        let (mut group, mut tile) = (group_at(column), column as Bits<3>);
        if self.rightward {
            (group, tile) = (MIRRORED_GROUPS[column as usize / 8 % 16] as Bits<4>, !tile);
        }
        let group = self.first_group + group as Bits<8>;
        (
            group as Bits<10> * 4 + (tile / 2) as Bits<10>,
            tile % 2 == 1,
        )
    }
}

/// A row is five groups of eight tiles, round and round. In the goal lane, each group has a home.
#[hdl_gen]
pub fn group_at(column: Bits<9>) -> Bits<4> {
    GROUPS[column as usize / 8 % 16] as Bits<4>
}

/// The scrolls at power-on: 16 that stay at 0, for lanes that are hidden, and then each lane's own.
pub fn first_scrolls() -> [Bits<9>; 32] {
    let mut scrolls = [bits(0); 32];
    // Half a piece centres the homes.
    scrolls[16 + GOAL_LANE as usize] = bits(CELL / 2);
    scrolls
}

//! One block RAM holds the grid, the strip of digits, and the keys that wait their turn.

use crate::prelude::*;

/// Where the strip starts, after the grid.
const STRIP: u64 = 32;
/// Where the ring of 64 keys starts.
const KEYS: u64 = 64;

pub type Address = Bits<7>;

/// How a tile is drawn. The palettes in `art.txt` are in this order.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Look {
    Empty,
    Absent,
    Present,
    Correct,
    Locked,
    Cursor,
}

/// A word of the memory. A waiting key is kept in `digit`.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Square {
    pub digit: Bits<4>,
    pub look: Look,
}

#[hdl_gen]
pub fn in_grid(row: Bits<3>, place: Bits<2>) -> Address {
    row as Address * 4 + place as Address
}

#[hdl_gen]
pub fn in_strip(digit: Bits<4>) -> Address {
    STRIP + digit as Address
}

/// Counts the keys into the ring and out of it.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Queue {
    pushed: Bits<6>,
    popped: Bits<6>,
}

#[hdl_gen]
impl Queue {
    pub fn has_key(self) -> bool {
        self.pushed != self.popped
    }

    /// Where to write a new key.
    pub fn push(&mut self) -> Address {
        let place = self.pushed;
        self.pushed += 1;
        KEYS + place as Address
    }

    /// Where to read the oldest.
    pub fn pop(&mut self) -> Address {
        let place = self.popped;
        self.popped += 1;
        KEYS + place as Address
    }
}

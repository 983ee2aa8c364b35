//! The score and the level.

use super::tuning::FIRST_REPEATED_LAYOUT;
use crate::prelude::*;

const LAST_LAYOUT: u64 = 7;

/// In tens of points.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    pub tens: Decimal<4>,
    /// The best since power-on.
    pub best: Decimal<4>,
}

#[hdl_gen]
impl Score {
    /// Adds ten points, up to 99,990.
    pub fn earn(&mut self) {
        if !self.tens.is_full() {
            if self.tens == self.best {
                self.best.increment();
            }
            self.tens.increment();
        }
    }
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Level {
    pub number: Decimal<2>,
    /// Which of the eight levels in the mode's file.
    pub layout: Bits<3>,
}

#[hdl_gen]
impl Level {
    /// After 99, everything starts again from 00.
    pub fn advance(&mut self) {
        self.layout = match self.layout {
            _ if self.number.is_full() => 0,
            LAST_LAYOUT => FIRST_REPEATED_LAYOUT,
            _ => self.layout + 1,
        };
        self.number.increment();
    }
}

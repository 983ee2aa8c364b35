//! The score and the level.

use super::tuning::{EXTRA_FROG_POINTS, FIRST_REPEATED_LAYOUT};
use crate::prelude::*;

/// In each mode.
pub const LAYOUTS: u8 = 8;
const LAST_LAYOUT: u64 = LAYOUTS as u64 - 1;

/// In tens of points.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    pub tens: Decimal<4>,
    /// The best since power-on.
    pub best: Decimal<4>,
}

#[hdl_gen]
impl Score {
    /// Whether ten more points make a multiple of `EXTRA_FROG_POINTS`.
    pub fn is_about_to_earn_frog(self) -> bool {
        let [tens, hundreds, thousands, _] = self.tens.digits;
        for digit in 0..10_u64 {
            if ((digit + 1) * 1000).is_multiple_of(EXTRA_FROG_POINTS) && thousands == digit {
                return hundreds == 9 && tens == 9 && !self.tens.is_full();
            }
        }
        false
    }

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

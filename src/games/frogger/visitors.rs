//! Arcade's fly and snake.

use super::frog::Frog;
use super::lanes::{CELL, MIDDLE_LANE, SCREEN_WIDTH};
use super::tuning::{FLY_TIME_STEPS, SNAKE_SPEED};
use crate::prelude::*;

/// The snake bites when it is nearer than this, in pixels.
const REACH: u8 = 11;
pub const SNAKE_BOTTOM: u64 = (MIDDLE_LANE + 1) * CELL - 1;

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Fly {
    /// From the left. Past the last home, it is away.
    pub home: Bits<3>,
    stay: Countdown<FLY_TIME_STEPS>,
}

#[hdl_gen]
impl Fly {
    /// Once in each step of time.
    pub fn buzz(&mut self, random: Bits<8>) {
        if self.stay.repeat() {
            self.home = random as Bits<3>;
        }
    }
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Snake {
    /// Its left column. It wraps round at 512, so the bank is clear for part of each round.
    pub x: Bits<9>,
}

#[hdl_gen]
impl Snake {
    /// In a level without a snake, it waits just off the screen.
    pub fn slither(&mut self, is_in_level: bool) {
        self.x = if is_in_level {
            self.x - SNAKE_SPEED
        } else {
            SCREEN_WIDTH
        };
    }

    /// A frog that is hopping on or off the bank is safe.
    pub fn bites(self, frog: Frog) -> bool {
        frog.bottom() == SNAKE_BOTTOM && body(self.x).overlaps(body(frog.x))
    }
}

#[hdl_gen]
fn body(left: Bits<9>) -> Hitbox {
    Hitbox {
        left,
        bottom: SNAKE_BOTTOM,
        width: REACH,
        height: REACH,
    }
}

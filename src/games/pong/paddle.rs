//! A paddle, and what happens where the ball meets it.

use super::ball::Ball;
use super::tuning::*;
use crate::prelude::*;

const LOWEST: u8 = COURT_BOTTOM - PADDLE_HEIGHT;
/// The ball touches a paddle at depths from 0 up to this.
pub const REACH: i16 = PADDLE_HEIGHT as i16 + BALL_SIZE;
const ZONE_HEIGHT: usize = REACH as usize / SLOPES.len();
const _: () = assert!(
    ZONE_HEIGHT * SLOPES.len() == REACH as usize,
    "the zones must divide the paddle's reach evenly"
);

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Paddle {
    /// The y of the row above it.
    pub y: u8,
}

#[hdl_gen]
impl Paddle {
    pub const CENTRED: Self = Self {
        y: COURT_TOP.midpoint(LOWEST),
    };

    /// Moves by one frame, but not into a wall.
    pub fn steer(&mut self, up: bool, down: bool) {
        if up && !down {
            if self.y >= COURT_TOP + PADDLE_SPEED {
                self.y -= PADDLE_SPEED;
            }
        } else if down && !up && self.y <= LOWEST - PADDLE_SPEED {
            self.y += PADDLE_SPEED;
        }
    }

    /// How far the ball's bottom is below the paddle's top, in pixels.
    pub fn depth_of(self, ball: Ball) -> i16 {
        ball.bottom() as i16 - self.y as i16
    }
}

/// The slope that a paddle gives to a ball at this depth, unless it misses.
#[hdl_gen]
pub fn slope_at(depth: i16) -> Option<i8> {
    if (0..REACH).contains(&depth) {
        Some(SLOPES[depth as usize / ZONE_HEIGHT])
    } else {
        None
    }
}

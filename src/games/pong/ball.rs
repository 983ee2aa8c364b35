//! The ball: where it is, how it moves and how it bounces.

use super::tuning::*;
use crate::prelude::*;

/// The ball's place and speed are in quarter pixels.
const QUARTERS: i16 = 4;
/// Where a sprite's x wraps round to 0.
const WRAP_X: i16 = 512;
const SERVE_LEFT: i16 = (COURT_WIDTH - BALL_SIZE) / 2;
const SERVE_BOTTOM: i16 = (COURT_TOP as i16 + COURT_BOTTOM as i16 + BALL_SIZE) / 2;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Ball {
    x: Bits<11>,
    y: Bits<10>,
    /// The player that it is flying to.
    pub heading: Side,
    pub speed: Bits<5>,
    /// Its speed downwards.
    pub slope: Signed<6>,
}

#[hdl_gen]
impl Ball {
    /// In the middle of the court, and slow.
    pub fn served(heading: Side, downwards: bool) -> Self {
        Self {
            x: QUARTERS * SERVE_LEFT,
            y: QUARTERS * SERVE_BOTTOM,
            heading,
            speed: SERVE_SPEED,
            slope: if downwards { SERVE_SLOPE } else { -SERVE_SLOPE },
        }
    }

    /// The x of its left column. Like a sprite's, it wraps round at the screen's left edge.
    pub fn left(self) -> Bits<9> {
        (self.x / QUARTERS) as Bits<9>
    }

    /// The y of its bottom row.
    pub fn bottom(self) -> u8 {
        (self.y / QUARTERS) as u8
    }

    /// Moves by one frame.
    pub fn fly(&mut self) {
        match self.heading {
            Side::Left => self.x -= self.speed as Bits<11>,
            Side::Right => self.x += self.speed as Bits<11>,
        }
        self.y += self.slope as Bits<10>;
    }

    /// Comes back off a paddle, a step faster.
    pub fn come_back(&mut self, slope: i8) {
        self.heading = match self.heading {
            Side::Left => Side::Right,
            Side::Right => Side::Left,
        };
        self.slope = slope as Signed<6>;
        if self.speed < TOP_SPEED {
            self.speed += SPEED_STEP;
        }
    }

    /// Comes back off a wall.
    pub fn bounce(&mut self) {
        self.slope = -self.slope;
    }

    /// Whether it has reached the wall that it is flying to.
    pub fn is_at_wall(self) -> bool {
        if self.slope < 0 {
            self.bottom() <= COURT_TOP + BALL_SIZE as u8
        } else {
            self.bottom() >= COURT_BOTTOM
        }
    }

    /// Whether it is level with the paddle that it is flying to.
    pub fn is_at_paddle(self) -> bool {
        match self.heading {
            Side::Left => (LEFT_PADDLE_X..LEFT_PADDLE_X + BALL_SIZE).contains(&self.left()),
            Side::Right => (RIGHT_PADDLE_X - BALL_SIZE..RIGHT_PADDLE_X).contains(&self.left()),
        }
    }

    /// Whether both of its edges are off the screen.
    pub fn is_out(self) -> bool {
        (COURT_WIDTH..WRAP_X - BALL_SIZE).contains(&self.left())
    }
}

//! The frog: where it is, and its hops.

use super::lanes::{CELL, GOAL_LANE, SCREEN_WIDTH, START_LANE};
use crate::prelude::*;

/// A hop is four strides of four pixels, one in each frame.
const STRIDE: u64 = 4;
const STRIDES_A_HOP: u64 = CELL / STRIDE;
const LAST_CELL: u64 = SCREEN_WIDTH / CELL - 1;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Up,
    Down,
    Left,
    Right,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Frog {
    /// Its left column, in pixels.
    pub x: Bits<9>,
    /// Its feet, in strides from the top of the screen.
    pub y: Bits<6>,
    pub facing: Way,
    /// The strides after a hop's first.
    leap: Countdown<3>,
    furthest_lane: Bits<4>,
}

#[hdl_gen]
impl Frog {
    pub fn at_start() -> Self {
        Self {
            x: (SCREEN_WIDTH - CELL) / 2,
            y: (START_LANE + 1) * STRIDES_A_HOP - 1,
            furthest_lane: START_LANE,
            ..Self::default()
        }
    }

    /// The lane that its feet are in.
    pub fn lane(self) -> Bits<4> {
        (self.y / STRIDES_A_HOP) as Bits<4>
    }

    /// Its bottom row, in pixels.
    pub fn bottom(self) -> Bits<8> {
        self.y as Bits<8> * STRIDE + (STRIDE - 1)
    }

    pub fn is_leaping(self) -> bool {
        self.leap.is_running()
    }

    pub fn is_sideways(self) -> bool {
        matches!(self.facing, Way::Left | Way::Right)
    }

    /// Whether part of it is off the screen. Just off the left edge, `x` is 511.
    pub fn is_overboard(self) -> bool {
        self.x / CELL >= LAST_CELL
    }

    pub fn has_crossed(self) -> bool {
        !self.is_leaping() && self.lane() <= GOAL_LANE
    }

    /// The hop that the player asks for, unless it would leave the screen.
    fn wanted_hop(self, controls: Controls) -> Option<Way> {
        let cell = self.x / CELL;
        if controls.right_pressed && cell < LAST_CELL - 1 {
            Some(Way::Right)
        } else if controls.left_pressed && cell != 0 {
            Some(Way::Left)
        } else if controls.down_pressed && self.lane() < START_LANE {
            Some(Way::Down)
        } else {
            controls.up_pressed.then_some(Way::Up)
        }
    }

    /// One frame's move. True as a hop begins.
    pub fn hop(&mut self, controls: Controls) -> bool {
        let was_sitting = !self.is_leaping();
        if was_sitting {
            let Some(way) = self.wanted_hop(controls) else {
                return false;
            };
            self.facing = way;
            self.leap.start();
        } else {
            self.leap.step();
        }
        match self.facing {
            Way::Up => self.y -= 1,
            Way::Down => self.y += 1,
            Way::Left => self.x -= STRIDE,
            Way::Right => self.x += STRIDE,
        }
        was_sitting
    }

    /// The river moves `lane` by a pixel, and the frog with it unless that is between two lanes.
    pub fn drift(&mut self, lane: Bits<4>, rightward: bool) {
        if lane == self.lane() && (!self.is_leaping() || self.is_sideways()) {
            if rightward { self.x += 1 } else { self.x -= 1 }
        }
    }

    /// True once for each lane that this frog reaches.
    pub fn reaches_new_lane(&mut self) -> bool {
        let is_new = self.lane() < self.furthest_lane;
        if is_new {
            self.furthest_lane = self.lane();
        }
        is_new
    }
}

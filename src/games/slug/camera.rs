//! The view's way through the world, and the checkpoints that it has passed.

use super::place::shift;
use super::tuning::*;
use crate::prelude::*;

/// Stops at the world's start, and wraps round at its end.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    /// The world's x at the screen's left edge.
    pub x: Bits<11>,
    /// The furthest checkpoint reached.
    pub checkpoint: Bits<3>,
    /// It has reached that in this frame.
    pub arrived: bool,
}

#[hdl_gen]
impl Camera {
    /// Moves by a stride if the hero is too far to one side, who then moves back across the screen.
    pub fn follow(&mut self, hero_x: &mut Bits<9>) {
        let onwards = *hero_x >= FOLLOW_RIGHT_X;
        let backwards = *hero_x < FOLLOW_LEFT_X && self.x != 0;
        if self.arrived || !onwards && !backwards {
            return;
        }
        let is_at_the_front = (self.x / CHECKPOINT_PX) as Bits<3> == self.checkpoint;
        if onwards && is_at_the_front && self.x % CHECKPOINT_PX == CHECKPOINT_PX - RUN_SPEED {
            self.checkpoint += 1;
            self.arrived = true;
        }
        shift(&mut self.x, onwards, RUN_SPEED);
        shift(hero_x, !onwards, RUN_SPEED);
    }
}

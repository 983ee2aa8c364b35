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
    pub checkpoint: Bits<4>,
    /// That checkpoint's wave waits in the sky while this runs.
    pub warning: Countdown<WARNING_FRAMES>,
}

#[hdl_gen]
impl Camera {
    /// Moves by a stride if the hero is too far to one side, who then moves back across the screen.
    pub fn follow(&mut self, hero_x: &mut Bits<9>) {
        let onwards = *hero_x >= FOLLOW_RIGHT_X;
        let backwards = *hero_x < FOLLOW_LEFT_X && self.x != 0;
        if self.warning.is_running() || !onwards && !backwards {
            return;
        }
        let is_at_the_front = (self.x / CHECKPOINT_PX) as Bits<4>
            == self.checkpoint % MISSION_CHECKPOINTS
            && self.checkpoint != LAST_CHECKPOINT;
        if onwards && is_at_the_front && self.x % CHECKPOINT_PX == CHECKPOINT_PX - RUN_SPEED {
            self.checkpoint += 1;
            self.warning.start();
        }
        shift(&mut self.x, onwards, RUN_SPEED);
        shift(hero_x, !onwards, RUN_SPEED);
    }

    /// Lets a frame of the warning pass. A checkpoint with no wave needs none.
    pub fn count_down(&mut self, has_wave: bool) {
        self.warning.step();
        if !has_wave {
            self.warning.stop();
        }
    }

    pub fn is_at_a_missions_end(self) -> bool {
        self.checkpoint % MISSION_CHECKPOINTS == MISSION_CHECKPOINTS - 1
    }

    pub fn has_won_the_tank(self) -> bool {
        self.is_at_a_missions_end() || self.checkpoint >= MISSION_CHECKPOINTS
    }
}

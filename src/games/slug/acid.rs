//! The acid that the queen spits.

use super::place::{Place, shift};
use super::tuning::*;
use crate::prelude::*;

/// One glob at a time, which skims the ground until it leaves the screen.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Acid {
    pub flying: bool,
    pub x: Bits<9>,
    pub rightward: bool,
}

#[hdl_gen]
impl Acid {
    pub fn place(self) -> Place {
        Place {
            x: self.x,
            y: GROUND_Y,
            rightward: self.rightward,
        }
    }

    /// Moves by one frame, and dries up once the fight is over.
    pub fn fly(&mut self, in_a_fight: bool) {
        self.flying &= in_a_fight && self.x < SCREEN_WIDTH;
        shift(&mut self.x, self.rightward, ACID_SPEED);
    }
}

//! The score, and who gets the serve.

use super::ball::Side;
use super::tuning::WINNING_SCORE;
use crate::prelude::*;

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    pub left: Bits<4>,
    pub right: Bits<4>,
    last_to_miss: Side,
}

#[hdl_gen]
impl Score {
    /// Gives the other player a point.
    pub fn count_miss(&mut self, by: Side) {
        self.last_to_miss = by;
        match by {
            Side::Left => self.right += 1,
            Side::Right => self.left += 1,
        }
    }

    /// Who has fewer points or, with the scores level, has just missed.
    pub fn trailing(self) -> Side {
        if self.left == self.right {
            self.last_to_miss
        } else if self.left < self.right {
            Side::Left
        } else {
            Side::Right
        }
    }

    pub fn winner(self) -> Option<Side> {
        if self.left >= WINNING_SCORE {
            Some(Side::Left)
        } else {
            (self.right >= WINNING_SCORE).then_some(Side::Right)
        }
    }
}

//! The computer's three strengths.

use super::ball::{Ball, Side};
use super::paddle::REACH;
use super::tuning::*;
use crate::prelude::*;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Computer {
    Fair,
    Easy,
    Hard,
}

#[hdl_gen]
impl Computer {
    /// Left and right go round the title's list.
    pub fn choose(&mut self, left: bool, right: bool) {
        *self = match *self {
            _ if left == right => *self,
            Self::Easy if right => Self::Fair,
            Self::Fair if right => Self::Hard,
            Self::Hard if right => Self::Easy,
            Self::Easy => Self::Hard,
            Self::Fair => Self::Easy,
            Self::Hard => Self::Fair,
        };
    }

    /// Up and down. It chases a ball that is coming its way, without foreseeing bounces.
    pub fn chase(self, ball: Ball, depth: i16) -> (bool, bool) {
        let is_near = match self {
            Self::Easy => ball.left() >= EASY_WAKES_X,
            Self::Fair => ball.left() >= FAIR_WAKES_X,
            Self::Hard => ball.left() >= HARD_WAKES_X,
        };
        let is_awake = is_near && ball.heading == Side::Right;
        (
            is_awake && depth < REACH / 2 - COMPUTER_SLACK,
            is_awake && depth >= REACH / 2 + COMPUTER_SLACK,
        )
    }

    /// The slope of its return, where a player's would be `slope`.
    pub fn spin(self, slope: i8) -> i8 {
        match self {
            Self::Hard if slope < 0 => -SMASH_SLOPE,
            Self::Hard => SMASH_SLOPE,
            _ => slope,
        }
    }
}

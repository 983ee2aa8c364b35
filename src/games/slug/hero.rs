//! The hero: running, jumping, ducking and being hurt.

use super::battle::Wishes;
use super::place::{Height, Place, shift};
use super::tuning::*;
use crate::prelude::*;

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Hero {
    pub x: Bits<9>,
    pub height: Height,
    pub rightward: bool,
    pub running: bool,
    pub ducking: bool,
    pub aiming_up: bool,
    /// Flying backwards from a touch.
    pub knocked: bool,
    pub health: Bits<3>,
    /// Nothing hurts while this runs.
    pub safety: Countdown<SAFE_FRAMES>,
}

impl Hero {
    pub fn at_start() -> Self {
        Self {
            x: bits(START_X),
            height: Height::on(GROUND_Y),
            rightward: true,
            health: bits(FULL_HEALTH),
            ..Self::default()
        }
    }
}

#[hdl_gen]
impl Hero {
    pub fn place(self) -> Place {
        Place {
            x: self.x,
            y: self.height.y,
            rightward: self.rightward,
        }
    }

    pub fn steer(&mut self, wishes: Wishes) {
        self.ducking = wishes.duck && self.height.standing;
        self.aiming_up = wishes.aim_up;
        if !self.knocked {
            let turns = wishes.left != wishes.right;
            self.running = turns && !self.ducking;
            if turns {
                self.rightward = wishes.right;
            }
        }
    }

    /// True if there was something to jump from.
    pub fn jump(&mut self) -> bool {
        let can_jump = self.height.standing;
        if can_jump {
            self.height.leap::<JUMP_SPEED>();
        }
        can_jump
    }

    /// Moves by one frame.
    pub fn stride(&mut self) {
        let rightward = self.rightward != self.knocked;
        let has_room = if rightward {
            self.x < SCREEN_WIDTH - MARGIN_PX
        } else {
            self.x >= MARGIN_PX
        };
        if self.running && has_room {
            shift(&mut self.x, rightward, RUN_SPEED);
        }
        self.height.fall();
        self.safety.step();
    }

    pub fn land(&mut self, has_platform: bool) {
        self.height.land(has_platform);
        self.knocked &= !self.height.standing;
    }

    /// Is touched from one side. True if that cost a heart.
    pub fn suffer(&mut self, from_the_right: bool) -> bool {
        if self.safety.is_running() || self.health == 0 {
            return false;
        }
        self.health -= 1;
        self.safety.start();
        self.height.leap::<HOP_SPEED>();
        self.rightward = from_the_right;
        self.running = true;
        self.knocked = true;
        true
    }

    pub fn heal(&mut self) {
        self.health = FULL_HEALTH;
    }

    pub fn is_dead(self) -> bool {
        self.health == 0 && !self.knocked
    }
}

//! The course of a game: lives, homes, time, and when a crossing ends.

use super::art::sound;
use super::frog::Frog;
use super::lanes::{HOME_SPACING, HOMES, MIDDLE_LANE};
use super::score::{Level, Score};
use super::touch::Touch;
use super::tuning::*;
use crate::prelude::*;

/// One of `art::sound`.
type Sound = Bits<5>;
pub const NO_SOUND: u64 = 0;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Title,
    /// For one clock, while the frog goes to the start.
    Ready,
    Crossing,
    GameOver,
    Squashed,
    Drowned,
    Arrived,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Game {
    pub phase: Phase,
    /// The mode: two roads and one frog.
    pub classic: bool,
    pub frog: Frog,
    pub lives: Bits<3>,
    /// Which have a frog in them, from the left.
    pub homes: [bool; HOMES],
    /// The steps of the bar.
    pub time: Countdown<63>,
    time_step: Countdown<FRAMES_A_TIME_STEP>,
    /// Frames since the crossing ended.
    pub waited: u8,
    pub score: Score,
    pub level: Level,
}

#[hdl_gen]
impl Game {
    /// Whether `lane` is water, or the homes.
    pub fn is_river(self, lane: Bits<4>) -> bool {
        !self.classic && lane < MIDDLE_LANE
    }

    pub fn must_hurry(self) -> bool {
        self.time.left() < HURRY_STEPS
    }

    pub fn reset(&mut self) {
        self.phase = Phase::Title;
        self.classic = false;
        self.lives = 0;
        self.time_step.start();
    }

    /// Plays one frame, given what the frog touched in the last picture.
    pub fn play(&mut self, controls: Controls, touch: Touch) -> Sound {
        let time_passes = self.time_step.step();
        if time_passes {
            self.time_step.start();
        }
        match self.phase {
            Phase::Title if controls.start => {
                self.phase = Phase::Ready;
                self.lives = if self.classic { 1 } else { LIVES };
                return sound::START;
            }
            Phase::Title if controls.up != controls.down => self.classic = controls.down,
            Phase::GameOver if controls.start => self.phase = Phase::Title,
            Phase::Title | Phase::GameOver | Phase::Ready => {}
            Phase::Crossing => return self.cross(controls, touch, time_passes),
            _ if self.waited < PAUSE_FRAMES - 1 => self.waited += 1,
            Phase::Arrived => return self.send_next_frog(),
            Phase::Squashed | Phase::Drowned => return self.lose_frog(),
        }
        NO_SOUND
    }

    fn cross(&mut self, controls: Controls, touch: Touch, time_passes: bool) -> Sound {
        let frog = self.frog;
        let home = (frog.x / HOME_SPACING) as usize;
        let is_late = !self.classic && !self.time.is_running();
        let warns = time_passes && !self.classic && self.must_hurry();
        if time_passes {
            self.time.step();
        }
        if touch.struck || is_late || frog.has_crossed() && self.homes[home] {
            self.phase = Phase::Squashed;
            sound::SQUASH
        } else if frog.has_crossed() {
            self.phase = Phase::Arrived;
            self.homes[home] = true;
            sound::HOME
        } else if frog.is_overboard() || !frog.is_leaping() && !touch.footing {
            self.phase = Phase::Drowned;
            sound::SPLASH
        } else if self.frog.hop(controls) {
            sound::HOP
        } else if warns {
            sound::HURRY
        } else {
            NO_SOUND
        }
    }

    fn send_next_frog(&mut self) -> Sound {
        self.phase = Phase::Ready;
        if self.classic || self.homes == [true; HOMES] {
            self.level.advance();
            self.homes = [false; HOMES];
            return sound::LEVEL;
        }
        NO_SOUND
    }

    fn lose_frog(&mut self) -> Sound {
        let was_last = self.lives == 1;
        self.lives -= 1;
        if was_last {
            self.phase = Phase::GameOver;
            return sound::OVER;
        }
        self.phase = Phase::Ready;
        NO_SOUND
    }

    /// Between frames: each new lane scores, and so does each step of time that is left on arrival.
    pub fn count_points(&mut self, is_bonus_due: bool) {
        let has_bonus = is_bonus_due && self.phase == Phase::Arrived && self.time.is_running();
        if has_bonus {
            self.time.step();
        }
        if self.frog.reaches_new_lane() || has_bonus {
            self.score.earn();
        }
    }

    /// Puts back what `phase` starts afresh.
    pub fn set_up(&mut self, phase: Phase) {
        if matches!(phase, Phase::Title | Phase::Ready) {
            self.frog = Frog::at_start();
            self.time.start();
            self.waited = 0;
        }
        if phase == Phase::Ready {
            self.phase = Phase::Crossing;
        }
        if phase == Phase::Title {
            self.homes = [false; HOMES];
            self.score.tens = Decimal::of(0);
            self.level = Level::default();
        }
    }
}

//! The course of a game: lives, homes, time, and when a crossing ends.

use super::art::sound;
use super::frog::Frog;
use super::lanes::{HOME_SPACING, HOMES, MIDDLE_LANE};
use super::score::{Level, Score};
use super::touch::Touch;
use super::tuning::*;
use super::visitors::{Fly, Snake};
use crate::prelude::*;

/// One of `art::sound`.
type Sound = Bits<5>;
pub const NO_SOUND: u64 = 0;
/// One for each LED.
const MOST_LIVES: u64 = 4;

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
    /// Runs while the frog that follows a death takes no presses.
    pub daze: Countdown<DAZE_FRAMES>,
    pub fly: Fly,
    pub snake: Snake,
    /// Tens of points that a fly has earned, and the score has yet to count.
    meal: Countdown<{ FLY_POINTS / 10 }>,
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
    }

    /// Plays one frame, given what the frog touched in the last picture.
    pub fn play(&mut self, controls: Controls, touch: Touch, random: Bits<8>) -> Sound {
        let seen = *self;
        self.snake
            .slither(!self.classic && self.level.layout >= FIRST_SNAKE_LAYOUT);
        let time_passes = self.time_step.repeat();
        if time_passes {
            self.fly.buzz(random);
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
            Phase::Crossing if self.daze.is_running() => {
                self.daze.step();
            }
            Phase::Crossing => return self.cross(seen, controls, touch, time_passes),
            _ if self.waited < PAUSE_FRAMES - 1 => self.waited += 1,
            Phase::Arrived => return self.send_next_frog(),
            Phase::Squashed | Phase::Drowned => return self.lose_frog(),
        }
        NO_SOUND
    }

    /// Judges by the game as it was `seen` in the last picture.
    fn cross(&mut self, seen: Self, controls: Controls, touch: Touch, time_passes: bool) -> Sound {
        let frog = self.frog;
        let home = (frog.x / HOME_SPACING) as usize;
        let is_hit = touch.struck || seen.snake.bites(frog);
        let is_late = !self.classic && !self.time.is_running();
        let warns = time_passes && !self.classic && self.must_hurry();
        if time_passes {
            self.time.step();
        }
        if is_hit || is_late || frog.has_crossed() && self.homes[home] {
            self.phase = Phase::Squashed;
            sound::SQUASH
        } else if frog.has_crossed() {
            self.phase = Phase::Arrived;
            self.homes[home] = true;
            if !self.classic && home == seen.fly.home as usize {
                self.meal.start();
                return sound::FLY;
            }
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
        self.daze.start();
        NO_SOUND
    }

    /// Between frames: ten points for a new lane, for a step of time left on arrival, or of a fly's.
    pub fn count_points(&mut self, is_bonus_due: bool) -> Sound {
        if is_bonus_due && self.phase == Phase::Arrived && self.time.is_running() {
            self.time.step();
        } else if self.meal.is_running() {
            self.meal.step();
        } else if !self.frog.reaches_new_lane() {
            return NO_SOUND;
        }
        let earns_frog = !self.classic && self.score.is_about_to_earn_frog();
        self.score.earn();
        if earns_frog && self.lives < MOST_LIVES {
            self.lives += 1;
            return sound::EXTRA;
        }
        NO_SOUND
    }

    /// The tune stops for a death, and starts again with the next frog.
    pub fn tune(self) -> Sound {
        match self.phase {
            Phase::Title => sound::TITLE,
            Phase::Ready | Phase::Crossing | Phase::Arrived => sound::CROSSING,
            _ => sound::SILENCE,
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
            self.daze.stop();
        }
    }
}

//! The course of a game: title, mazes, time and score.

use super::art::{self, sound};
use super::company::{Brood, Prowl};
use super::duck::{Duck, Event};
use super::tuning::*;
use crate::prelude::*;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Title,
    /// One clock, to place the duck and wind the timer.
    Enter,
    Play,
    /// The time left runs into the score, a second each frame.
    Bonus,
    Cleared,
    TimeUp,
    Finished,
}

/// The time that is left.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Timer {
    pub seconds: Decimal<2>,
    /// Those that have passed of this second, or since the time ran out.
    frames: Bits<6>,
}

#[hdl_gen]
impl Timer {
    /// Counts a frame. True if that ends a second, which the caller then takes off.
    fn count_frame(&mut self) -> bool {
        let is_over = if self.seconds.digit(0) % 2 == 0 {
            self.frames >= FRAMES_IN_TWO_SECONDS / 2 - 1
        } else {
            self.frames >= FRAMES_IN_TWO_SECONDS / 2
        };
        self.frames = if is_over { 0 } else { self.frames + 1 };
        is_over
    }
}

/// Everything that the game remembers.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Outing {
    pub phase: Phase,
    /// Which maze, from 0.
    pub maze: Bits<3>,
    pub duck: Duck,
    pub brood: Brood,
    pub prowl: Prowl,
    pub timer: Timer,
    pub score: Decimal<3>,
    /// Runs after the duck has hit a wall or met a fox.
    pub flash: Countdown<FLASH_FRAMES>,
}

#[hdl_gen]
impl Outing {
    /// Plays one clock, and returns an effect or the tune. `tick` comes once a frame.
    pub fn play(&mut self, tick: bool, start: bool, event: Event) -> u64 {
        let (go_on, out_of_time) = (tick && start, self.timer.seconds.is_zero());
        let (mut effect, mut seconds_lost) = (self.tune(), None);
        let mut to_nest = false;
        if tick {
            self.flash.step();
            self.prowl.step();
        }
        match self.phase {
            Phase::Title => {
                (self.maze, self.score) = (0, Decimal::default());

                if go_on {
                    self.phase = Phase::Enter;
                }
            }
            Phase::Enter => {
                to_nest = true;
                (self.brood.found, self.prowl) = ([false; MOST_OF_A_KIND], Prowl::default());
                self.timer = Timer {
                    seconds: Decimal::of(START_SECONDS),
                    frames: 0,
                };
                (self.phase, effect) = (Phase::Play, sound::START);
            }
            Phase::Play if out_of_time => {
                self.timer.frames = 0;
                (self.phase, effect) = (Phase::TimeUp, sound::TIME_UP);
            }
            Phase::Play => {
                if tick && self.timer.count_frame() {
                    seconds_lost = Some(1);
                    if self.timer.seconds.digit(1) == 0 {
                        effect = sound::HURRY;
                    }
                } else if event == Event::HitWall {
                    self.flash.start();
                    (seconds_lost, effect) = (Some(PENALTY_SECONDS), sound::HIT);
                } else if event == Event::MetFox {
                    self.flash.start();
                    (to_nest, effect) = (true, sound::CAUGHT);
                } else if event == Event::FoundDuckling {
                    effect = sound::PEEP;
                } else if event == Event::ReachedPond && self.brood.is_whole(self.maze) {
                    (self.phase, effect) = (Phase::Bonus, sound::CLEARED);
                }
            }
            Phase::Bonus if out_of_time => self.phase = Phase::Cleared,
            Phase::Bonus if tick => {
                seconds_lost = Some(1);
                self.score.increment();
            }
            Phase::Cleared if go_on && self.maze == art::count::MAZES - 1 => {
                (self.phase, effect) = (Phase::Finished, sound::FINISHED);
            }
            Phase::Cleared if go_on => (self.phase, self.maze) = (Phase::Enter, self.maze + 1),
            Phase::TimeUp if tick && self.timer.frames < TIME_UP_WAIT_FRAMES => {
                self.timer.frames += 1
            }
            Phase::TimeUp | Phase::Finished if go_on => self.phase = Phase::Title,
            _ => {}
        }
        if let Some(seconds) = seconds_lost {
            self.timer.seconds.count_down(seconds);
        }
        if to_nest {
            self.duck.go_to_nest(self.maze);
        }
        effect
    }

    /// The ducklings take a step if the duck took one in the last frame, and go on into the pond.
    pub fn lead_ducklings(&mut self) {
        if self.duck.moved || self.phase != Phase::Play {
            self.brood.step += 1;
        }
    }

    fn tune(self) -> u64 {
        match self.phase {
            Phase::Title => sound::TITLE,
            Phase::Play => sound::TIPTOE,
            _ => sound::SILENCE,
        }
    }
}

//! The course of a match.

use super::art::sound;
use super::ball::{Ball, Side};
use super::paddle::{Paddle, REACH, slope_at};
use super::score::Score;
use super::tuning::*;
use crate::prelude::*;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Title,
    Serve(Countdown<SERVE_WAIT_FRAMES>),
    Rally,
    Won(Countdown<WINNER_WAIT_FRAMES>),
}

/// Everything that the game remembers.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Court {
    pub phase: Phase,
    pub two_players: bool,
    pub ball: Ball,
    pub left: Paddle,
    pub right: Paddle,
    pub score: Score,
    /// SW3 starts the match and also lifts the right paddle, so it must be let go in between.
    sw3: FreshPress,
}

#[hdl_gen]
impl Court {
    /// Plays one clock, and returns a sound to start, or 0. Things move on `tick`, once a frame,
    /// and the clocks in between deal with whatever they have run into.
    pub fn play(&mut self, tick: bool, controls: Controls, keys: Keys, toss: bool) -> u64 {
        let receiver = match self.ball.heading {
            Side::Left => self.left,
            Side::Right => self.right,
        };
        let depth = receiver.depth_of(self.ball);
        let sw3 = self.sw3.is_down(controls.sw3);
        if !self.is_in_play() {
            (self.left, self.right) = (Paddle::CENTRED, Paddle::CENTRED);
            self.sw3 = FreshPress::default();
        } else if tick {
            self.move_paddles(Controls { sw3, ..controls }, keys, depth);
        }
        if self.phase != Phase::Rally {
            self.ball = Ball::served(self.score.trailing(), toss);
        } else if tick {
            self.ball.fly();
        } else {
            return self.collide(depth);
        }

        match &mut self.phase {
            Phase::Title => {
                self.score = Score::default();
                if controls.up != controls.down {
                    self.two_players = controls.down;
                }
                if tick && controls.start {
                    self.phase = Phase::Serve(Countdown::started());
                }
            }
            Phase::Serve(_) if self.score.winner().is_some() => {
                self.phase = Phase::Won(Countdown::started());
                return sound::WIN;
            }
            Phase::Serve(wait) if tick && wait.is_running() => {
                wait.step();
            }
            Phase::Serve(_) if tick => self.phase = Phase::Rally,
            Phase::Won(wait) if tick && wait.is_running() => {
                wait.step();
            }
            Phase::Won(_) if tick && controls.start => self.phase = Phase::Title,
            _ => {}
        }
        0
    }

    pub fn is_in_play(self) -> bool {
        matches!(self.phase, Phase::Serve(_) | Phase::Rally)
    }

    fn collide(&mut self, depth: i16) -> u64 {
        if self.ball.is_at_paddle()
            && let Some(slope) = slope_at(depth)
        {
            self.ball.come_back(slope);
            sound::HIT
        } else if self.ball.is_out() {
            self.score.count_miss(self.ball.heading);
            self.phase = Phase::Serve(Countdown::started());
            sound::POINT
        } else if self.ball.is_at_wall() {
            self.ball.bounce();
            sound::WALL
        } else {
            0
        }
    }

    fn move_paddles(&mut self, controls: Controls, keys: Keys, depth: i16) {
        self.left
            .steer(controls.sw1 || keys.w, controls.sw2 || keys.s);
        let (up, down) = if self.two_players {
            (controls.sw3 || keys.up, controls.sw4 || keys.down)
        } else {
            // The computer chases a ball that is coming its way, without foreseeing bounces.
            let is_awake = self.ball.heading == Side::Right && self.ball.left() >= COMPUTER_WAKES_X;
            (
                is_awake && depth < REACH / 2 - COMPUTER_SLACK,
                is_awake && depth >= REACH / 2 + COMPUTER_SLACK,
            )
        };
        self.right.steer(up, down);
    }
}

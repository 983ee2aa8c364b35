//! The course of a match.

use super::art::sound;
use super::ball::{Ball, Side};
use super::computer::Computer;
use super::paddle::{Paddle, slope_at};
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
    pub computer: Computer,
    pub ball: Ball,
    pub left: Paddle,
    pub right: Paddle,
    pub score: Score,
    /// SW3 starts the match and also lifts the right paddle, so it must be let go in between.
    sw3: FreshPress,
}

#[hdl_gen]
impl Court {
    /// Plays one clock, and returns one of `art::sound`, or 0. Things move on `tick`, once a frame,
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
                } else if tick {
                    self.computer
                        .choose(controls.left_pressed, controls.right_pressed);
                }
                return sound::TITLE;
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
        sound::SILENCE
    }

    pub fn is_in_play(self) -> bool {
        matches!(self.phase, Phase::Serve(_) | Phase::Rally)
    }

    fn collide(&mut self, depth: i16) -> u64 {
        if self.ball.is_at_paddle()
            && let Some(slope) = slope_at(depth)
        {
            let by_computer = !self.two_players && self.ball.heading == Side::Right;
            self.ball.come_back(if by_computer {
                self.computer.spin(slope)
            } else {
                slope
            });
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
        let alone = !self.two_players;
        self.left.steer(
            controls.sw1 || keys.w || controls.pad.up || alone && keys.up,
            controls.sw2 || keys.s || controls.pad.down || alone && keys.down,
        );
        let (up, down) = if alone {
            self.computer.chase(self.ball, depth)
        } else {
            (controls.sw3 || keys.up, controls.sw4 || keys.down)
        };
        self.right.steer(up, down);
    }
}

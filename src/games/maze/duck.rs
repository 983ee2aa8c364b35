//! The duck, and the state machine that moves it, checks where it lands, and rolls it back.
//!
//! Each frame it tries sideways, then up or down. So with two directions held the duck takes
//! whichever is open, and it hits a wall only if neither is.
//!
//! ```text
//! Rest -> Move -> Find -> Read -> Check -------------> Next -> Move again, or Rest
//!                  ^                '-> RollBack --------^
//!                  '------- Glide <------'  (it clipped a post)
//! ```

use super::art;
use super::garden::{Room, Spot};
use super::tuning::{ROOM_PIXELS, SPEED};
use crate::prelude::*;

const LAST_PIXEL: u8 = ROOM_PIXELS as u8 - 1;

/// One of the four ways to go. The default is to the right.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Heading {
    /// Up or down.
    pub vertical: bool,
    /// Up or left.
    pub backward: bool,
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Stage {
    Rest,
    Move,
    /// `Find` and `Read` are the two clocks that the garden takes.
    Find,
    Read,
    Check,
    RollBack,
    /// A step towards the nearest lane, so that a turn need not be exact.
    Glide,
    Next,
}

/// What has happened to the duck on this clock.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Nothing,
    /// Once for each press.
    HitWall,
    ReachedPond,
    FoundDuckling,
    MetFox,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Duck {
    /// The x of its right column.
    pub right: Bits<9>,
    /// The y of its bottom row.
    pub bottom: Bits<8>,
    pub facing: Heading,
    /// It has moved in this frame.
    pub moved: bool,
    stage: Stage,
    /// It is trying up or down, having tried sideways.
    vertical: bool,
    /// The last press has had its penalty.
    punished: bool,
    /// SW3 starts a maze and also means right, so it must be let go in between.
    right_key: FreshPress,
}

#[hdl_gen]
impl Duck {
    pub fn go_to_nest(&mut self, maze: Bits<3>) {
        self.right = art::NEST_RIGHTS[maze as usize] as Bits<9>;
        self.bottom = art::NEST_BOTTOMS[maze as usize] as Bits<8>;
        // A key that is still down was meant for another place.
        self.punished = true;
    }

    /// Whether it overlaps a sprite by about half, once this frame's walk is over.
    pub fn touches(self, other: Sprite) -> bool {
        let across = self.right - other.left;
        let down = (self.bottom - other.bottom) as i8;
        self.stage == Stage::Rest && (8..24).contains(&across) && (-8..8).contains(&down)
    }

    /// Takes one clock of the walk that `tick` begins, which is over within 20. `spot` and `room`
    /// are the tile under the duck's bottom right pixel, as it was two clocks ago.
    pub fn walk(
        &mut self,
        tick: bool,
        playing: bool,
        keys: Controls,
        spot: Spot,
        room: Room,
    ) -> Event {
        let sideways = self.right_key.is_down(keys.right) || keys.left;
        let upright = keys.up || keys.down;
        let vertical = self.vertical;
        let (held, backward) = if vertical {
            (upright, keys.up)
        } else {
            (sideways, keys.left)
        };

        // The duck is as wide as a path, so unless its bottom right pixel is the last of a room,
        // it lies across that room's west or north side.
        let within_x = 8 * spot.column.third as u8 + self.right as u8 % 8;
        let within_y = 8 * spot.row.third as u8 + self.bottom as u8 % 8;
        let (across_west, across_north) = (within_x != LAST_PIXEL, within_y != LAST_PIXEL);
        let on_post = across_west && across_north;
        let blocked = on_post || across_west && room.west || across_north && room.north;

        let (mut step, mut event) = (None, Event::Nothing);
        self.stage = match self.stage {
            Stage::Rest if tick => {
                self.moved = false;
                if keys.up_pressed || keys.left_pressed || keys.right_pressed || keys.down_pressed {
                    self.punished = false;
                }
                Stage::Move
            }
            Stage::Rest => Stage::Rest,
            Stage::Move if held && playing => {
                step = Some(Heading { vertical, backward });
                Stage::Find
            }
            Stage::Move => Stage::Next,
            Stage::Find => Stage::Read,
            Stage::Read => Stage::Check,
            Stage::Check => {
                if room.floor == art::floor::POND && !across_west && !across_north {
                    event = Event::ReachedPond;
                }
                if !(blocked && sideways && upright) {
                    self.facing = Heading { vertical, backward };
                }
                self.moved |= !blocked;
                if blocked {
                    Stage::RollBack
                } else {
                    Stage::Next
                }
            }
            Stage::RollBack => {
                step = Some(Heading {
                    vertical,
                    backward: !backward,
                });
                if on_post && !(sideways && upright) {
                    Stage::Glide
                } else {
                    Stage::Next
                }
            }
            Stage::Glide => {
                let within = if vertical { within_x } else { within_y };
                step = Some(Heading {
                    vertical: !vertical,
                    backward: within <= LAST_PIXEL / 2,
                });
                Stage::Find
            }
            Stage::Next => {
                if vertical && playing && (sideways || upright) && !self.moved && !self.punished {
                    self.punished = true;
                    event = Event::HitWall;
                }
                self.vertical = !vertical;
                if vertical { Stage::Rest } else { Stage::Move }
            }
        };
        if let Some(heading) = step {
            self.step(heading);
        }
        if !playing {
            self.facing = Heading::default();
            self.right_key = FreshPress::default();
        }
        event
    }

    fn step(&mut self, heading: Heading) {
        match (heading.vertical, heading.backward) {
            (false, false) => self.right += SPEED,
            (false, true) => self.right -= SPEED,
            (true, false) => self.bottom += SPEED,
            (true, true) => self.bottom -= SPEED,
        }
    }
}

//! The sprite layer: which picture shows each actor, the rocket and each part of the hero.
//!
//! The console asks afresh on every line, so one sprite shows both halves of something tall.

use super::actor::{Kind, Orders};
use super::art::{sprite, sprite_palette as palette};
use super::battle::{Battle, Moment, Phase};
use super::monster::Cue;
use super::place::Place;
use super::roster::{SEATS, Seat};
use super::shot::Loot;
use super::tuning::PIECE_PX;
use crate::prelude::*;

// The sprites below `SEATS` are the actors, and the next is the right of the first if it is the queen.
const ROCKET: u64 = 12;
const BODY: u64 = 13;
const TANKS_FRONT: u64 = 14;

/// Where a part is, from its owner's middle and in the way that it faces.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Side {
    Middle,
    Ahead,
    Behind,
}

/// How half of a part looks. Everything is drawn facing to the right.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Look {
    visible: bool,
    frame: Bits<5>,
    palette: Bits<2>,
    side: Side,
}

/// Off for `FRAMES` frames, and then on for as many.
#[hdl_gen]
pub fn blinks<const FRAMES: u64>(frames: Bits<8>) -> bool {
    frames / FRAMES % 2 == 1
}

/// One of two frames that follow each other.
#[hdl_gen]
fn either(first: Bits<5>, is_second: bool) -> Bits<5> {
    if is_second { first + 1 } else { first }
}

#[hdl_gen]
impl Battle {
    /// Whether, if the row after `y` crosses this sprite at all, it crosses its upper half.
    pub fn is_upper_half(self, number: Bits<4>, y: Bits<8>) -> bool {
        (y - self.owner(number).y) / PIECE_PX % 2 == 0
    }

    pub fn sprite(self, now: Moment, is_upper: bool) -> Sprite {
        let mut owner = self.owner(now.sprite);
        let kind = Orders::from_word(now.word).kind;
        let look = match now.sprite {
            0..ROCKET if Seat::of(now.sprite).is_shot => self.shots_look(now, kind, is_upper),
            0..ROCKET => self.monsters_look(now, kind, is_upper),
            ROCKET => Look {
                visible: self.weapons.fuel.is_running() && !is_upper,
                frame: either(sprite::ROCKET, self.weapons.upwards),
                palette: palette::ROCKET,
                side: Side::Middle,
            },
            _ => self.heros_look(now, is_upper),
        };
        // The queen's halves are mirror images.
        if now.sprite < ROCKET && kind == Kind::Queen {
            owner.rightward = now.sprite >= SEATS;
        }
        let left_of_middle: Bits<9> = match (look.side, owner.rightward) {
            (Side::Middle, _) => PIECE_PX / 2,
            (Side::Ahead, true) | (Side::Behind, false) => 0,
            (Side::Ahead, false) | (Side::Behind, true) => PIECE_PX,
        };
        Sprite {
            visible: look.visible,
            left: owner.x - left_of_middle,
            bottom: if is_upper {
                owner.y - PIECE_PX
            } else {
                owner.y
            },
            frame: look.frame as Bits<6>,
            palette: look.palette as Bits<3>,
            flip_x: !owner.rightward,
            flip_y: false,
        }
    }

    fn owner(self, number: Bits<4>) -> Place {
        match number {
            0..ROCKET => self.actor.place(),
            ROCKET => self.weapons.rocket,
            _ => self.hero.place(),
        }
    }

    fn heros_look(self, now: Moment, is_upper: bool) -> Look {
        let Self { hero, weapons, .. } = self;
        let (is_tank, flickers) = (self.camera.has_won_the_tank(), blinks::<4>(now.frames));
        let is_front = now.sprite == TANKS_FRONT;
        let mut look = Look {
            visible: !(is_upper && hero.ducking),
            frame: sprite::STAND,
            palette: palette::STAND,
            side: Side::Ahead,
        };
        if now.sprite > TANKS_FRONT {
            let is_raised = hero.aiming_up && !weapons.is_striking();
            look.visible =
                is_upper == is_raised && (!is_tank || is_raised || weapons.is_striking());
            look.frame = if weapons.is_striking() {
                sprite::BLADE
            } else {
                either(sprite::LAUNCHER, is_raised)
            };
            look.palette = if weapons.heavy {
                palette::ROCKET
            } else {
                palette::LAUNCHER
            };
        } else if is_tank {
            look.side = if is_front { Side::Ahead } else { Side::Behind };
            look.frame = match (is_upper, hero.running && flickers) {
                (true, _) => either(sprite::TURRET, is_front),
                (_, true) => either(sprite::TRACKS + 2, is_front),
                _ => either(sprite::TRACKS, is_front),
            };
        } else {
            look.visible &= now.sprite == BODY;
            look.side = Side::Middle;
            look.frame = if is_upper {
                sprite::HEAD
            } else if !hero.height.standing {
                sprite::RUN
            } else if hero.running {
                (now.frames / 4 % 4) as Bits<5> + sprite::RUN
            } else {
                either(sprite::STAND, hero.ducking)
            };
        }
        look.visible &= self.phase != Phase::Lost && !(hero.safety.is_running() && flickers);
        look
    }

    fn monsters_look(self, now: Moment, kind: Kind, is_upper: bool) -> Look {
        let (monster, is_right) = (self.actor, now.sprite >= SEATS);
        let (steps, flickers) = (blinks::<8>(now.frames), blinks::<4>(now.frames));
        let is_raging = kind == Kind::Queen && self.is_queen_raging() && self.phase != Phase::Title;
        let winds_up = Cue::at(now.frames, Seat::of(now.sprite).slot, kind).wind_up;
        let mut look = Look {
            visible: monster.is_present()
                && (kind.is_tall() || !is_upper)
                && (kind == Kind::Queen || !is_right),
            frame: match (kind, is_upper) {
                (Kind::Crawler, _) => either(sprite::CRAWLER, steps),
                (Kind::Wasp, _) => either(sprite::WASP, flickers),
                (Kind::Hopper, true) => sprite::HOPPER_HEAD,
                (Kind::Hopper, false) => either(sprite::HOPPER, steps || !monster.height.standing),
                (Kind::Queen, true) => sprite::QUEEN_HEAD,
                (Kind::Queen, false) => either(sprite::QUEEN, steps != is_right),
            },
            palette: if kind.is_tall() && !is_raging {
                palette::HOPPER
            } else {
                palette::CRAWLER
            },
            side: if kind == Kind::Queen {
                Side::Ahead
            } else {
                Side::Middle
            },
        };
        if !monster.is_alive() {
            // The explosion grows as its hop slows.
            look.palette = palette::EXPLOSION;
            look.frame = match monster.height.speed {
                -4.. => sprite::EXPLOSION + 2,
                -8.. => sprite::EXPLOSION + 1,
                _ => sprite::EXPLOSION,
            };
        } else if flickers && (monster.hurt || winds_up || self.camera.warning.is_running()) {
            look.palette = palette::LAUNCHER;
        }
        look
    }

    fn shots_look(self, now: Moment, kind: Kind, is_upper: bool) -> Look {
        let shot = self.actor;
        Look {
            visible: shot.is_present() && now.sprite < SEATS && is_upper == shot.flies_high(kind),
            frame: match Loot::from_word(now.word) {
                _ if !shot.hurt => sprite::EXPLOSION,
                Loot::Gun => sprite::LAUNCHER,
                _ => sprite::HEART,
            },
            palette: if shot.hurt {
                palette::HEART
            } else {
                palette::QUEEN
            },
            side: Side::Middle,
        }
    }
}

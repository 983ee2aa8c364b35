//! The sprite layer: which picture shows each part of the hero, the rocket and the monsters.
//!
//! Even sprites are lower halves, and odd ones stand on top of them.
//!
//! | Sprites | Show |
//! |---|---|
//! | 0-7 | The four monsters |
//! | 8-9 | The right of the first monster, if it is the queen |
//! | 10, 11 | The rocket and the acid, which are both low |
//! | 12-13 | The soldier, or the tank's rear |
//! | 14-15 | The weapon, or the tank's front |

use super::art::{sprite, sprite_palette as palette};
use super::battle::{Battle, Phase};
use super::monster::{Kind, Monster};
use super::tuning::PIECE_PX;
use crate::prelude::*;

const QUEENS_RIGHT: u64 = 8;
const ROCKET: u64 = 10;
const ACID: u64 = 11;
const HEROS_FRONT: u64 = 14;

/// Where a part is, from its owner's middle and in the way that it faces.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Side {
    Middle,
    Ahead,
    Behind,
    FarAhead,
}

/// How a part looks. Everything is drawn facing to the right.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Look {
    visible: bool,
    frame: Bits<5>,
    palette: Bits<3>,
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
    /// Sprite `number`. If that shows a monster, it is the one last fetched, and of this `kind`.
    pub fn sprite(self, number: Bits<4>, kind: Kind, frames: Bits<8>) -> Sprite {
        let is_upper = number % 2 == 1 && number != ACID;
        let (look, owner) = match number {
            0..ROCKET => {
                let (mut place, is_right) = (self.monster.place(), number >= QUEENS_RIGHT);
                // The queen's halves are mirror images.
                if kind == Kind::Queen {
                    place.rightward = is_right;
                }
                (self.monster.look(kind, is_upper, is_right, frames), place)
            }
            ROCKET => {
                let visible = self.weapons.fuel.is_running();
                let look = Look {
                    visible,
                    frame: sprite::ROCKET,
                    palette: palette::ROCKET,
                    side: Side::Middle,
                };
                (look, self.weapons.rocket)
            }
            ACID => {
                let visible = self.acid.flying;
                let look = Look {
                    visible,
                    frame: sprite::EXPLOSION,
                    palette: palette::QUEEN,
                    side: Side::Middle,
                };
                (look, self.acid.place())
            }
            _ => (
                self.heros_look(is_upper, number >= HEROS_FRONT, frames),
                self.hero.place(),
            ),
        };
        let to_left_edge: Signed<9> = match (look.side, owner.rightward) {
            (Side::Middle, _) => -8,
            (Side::Ahead, true) | (Side::Behind, false) => 0,
            (Side::Ahead, false) | (Side::Behind, true) => -16,
            (Side::FarAhead, true) => 4,
            (Side::FarAhead, false) => -20,
        };
        Sprite {
            visible: look.visible,
            left: owner.x + to_left_edge as Bits<9>,
            bottom: if is_upper {
                owner.y - PIECE_PX
            } else {
                owner.y
            },
            frame: look.frame as Bits<6>,
            palette: look.palette,
            flip_x: !owner.rightward,
            flip_y: false,
        }
    }

    fn heros_look(self, is_upper: bool, is_front: bool, frames: Bits<8>) -> Look {
        let Self { hero, weapons, .. } = self;
        let flickers = blinks::<4>(frames);
        let mut look = Look {
            visible: self.phase != Phase::Lost && !(hero.safety.is_running() && flickers),
            frame: sprite::STAND,
            palette: palette::STAND,
            side: Side::Middle,
        };
        if self.phase == Phase::Won {
            look.side = if is_front { Side::Ahead } else { Side::Behind };
            look.frame = match (is_upper, hero.running && flickers) {
                (true, _) => either(sprite::TURRET, is_front),
                (_, true) => either(sprite::TRACKS + 2, is_front),
                _ => either(sprite::TRACKS, is_front),
            };
        } else if is_front {
            look.visible &= !is_upper;
            look.palette = palette::LAUNCHER;
            (look.side, look.frame) = if weapons.is_striking() {
                (
                    Side::FarAhead,
                    either(sprite::BLADE, weapons.is_following_through()),
                )
            } else {
                (
                    Side::Ahead,
                    either(sprite::LAUNCHER, weapons.is_attacking()),
                )
            };
        } else if is_upper {
            look.frame = either(sprite::HEAD, weapons.is_attacking() || hero.knocked);
        } else if !hero.height.standing {
            look.frame = sprite::JUMP;
        } else if hero.running {
            look.frame = (frames / 4 % 4) as Bits<5> + sprite::RUN;
        }
        look
    }
}

#[hdl_gen]
impl Monster {
    fn look(self, kind: Kind, is_upper: bool, is_right: bool, frames: Bits<8>) -> Look {
        let (steps, flickers) = (blinks::<8>(frames), blinks::<4>(frames));
        let mut look = Look {
            visible: self.is_present()
                && (kind.is_tall() || !is_upper)
                && (kind == Kind::Queen || !is_right),
            frame: match (kind, is_upper) {
                (Kind::Crawler, _) => either(sprite::CRAWLER, steps),
                (Kind::Wasp, _) => either(sprite::WASP, flickers),
                (Kind::Hopper, true) => sprite::HOPPER_HEAD,
                (Kind::Hopper, false) => either(sprite::HOPPER, steps || !self.height.standing),
                (Kind::Queen, true) => sprite::QUEEN_HEAD,
                (Kind::Queen, false) => either(sprite::QUEEN, steps != is_right),
            },
            palette: if kind.is_tall() {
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
        if !self.is_alive() {
            // The explosion grows as its hop slows.
            look.palette = palette::EXPLOSION;
            look.frame = match self.height.speed {
                -4.. => sprite::EXPLOSION + 2,
                -8.. => sprite::EXPLOSION + 1,
                _ => sprite::EXPLOSION,
            };
        } else if self.hurt && flickers {
            look.palette = palette::LAUNCHER;
        }
        look
    }
}

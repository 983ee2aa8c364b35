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

use super::Phase;
use super::art::{sprite, sprite_palette};
use super::hero::HeroState;
use super::monster::{Kind, MonsterState};
use super::place::Place;
use super::weapons::Attack;
use crate::prelude::*;

const ROCKET_SPRITE: u64 = 10;
const ACID_SPRITE: u64 = 11;

/// Where a part is, from its owner's middle and in the way that it faces.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Side {
    Middle,
    Ahead,
    Behind,
    FarAhead,
}

/// How a part looks.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Look {
    visible: Bit,
    frame: Bits<5>,
    palette: Bits<3>,
    side: Side,
}

/// Answers at once.
#[derive(LogicBlock, Default)]
pub struct Cast {
    /// The sprite being asked about.
    pub number: Signal<In, Bits<4>>,
    /// Counts frames.
    pub frames: Signal<In, Bits<8>>,
    /// The hero is a tank once the game is won, and gone once it is lost.
    pub phase: Signal<In, Phase>,
    /// The hero.
    pub hero: Signal<In, HeroState>,
    /// What the weapons are doing.
    pub attack: Signal<In, Attack>,
    /// The monster that this sprite belongs to, if it belongs to one.
    pub monster: Signal<In, MonsterState>,
    /// Where the acid is.
    pub acid: Signal<In, Place>,
    /// It is in the air.
    pub acid_flying: Signal<In, Bit>,
    /// The answer.
    pub sprite: Signal<Out, Sprite>,
    owner: Signal<Local, Place>,
    shown: Signal<Local, Look>,
    upper: Signal<Local, Bit>,
    front: Signal<Local, Bit>,
    beat: Signal<Local, Bit>,
    hero_look: Signal<Local, Look>,
    monster_look: Signal<Local, Look>,
    offset: Signal<Local, Bits<9>>,
}

impl Logic for Cast {
    #[hdl_gen]
    fn update(&mut self) {
        self.upper.next = self.number.val().get_bit(0) && self.number.val() != ACID_SPRITE;
        self.front.next = self.number.val().get_bit(1);
        self.beat.next = self.frames.val().get_bit(3);

        // The hero.
        self.hero_look.next = Look {
            visible: self.phase.val() != Phase::Lost
                && !(self.hero.val().safe && self.frames.val().get_bit(2)),
            frame: sprite::STAND.into(),
            palette: sprite_palette::STAND.into(),
            side: Side::Middle,
        };
        if self.phase.val() == Phase::Won {
            self.hero_look.next.side = if self.front.val() {
                Side::Ahead
            } else {
                Side::Behind
            };
            self.hero_look.next.frame = if self.upper.val() {
                bits::<5>(sprite::TURRET) + self.front.val()
            } else if self.hero.val().running && self.frames.val().get_bit(2) {
                bits::<5>(sprite::TRACKS + 2) + self.front.val()
            } else {
                bits::<5>(sprite::TRACKS) + self.front.val()
            };
        } else if self.front.val() {
            self.hero_look.next.visible = self.hero_look.val().visible && !self.upper.val();
            self.hero_look.next.palette = sprite_palette::LAUNCHER.into();
            if self.attack.val().striking {
                self.hero_look.next.side = Side::FarAhead;
                self.hero_look.next.frame =
                    bits::<5>(sprite::BLADE) + self.attack.val().following_through;
            } else {
                self.hero_look.next.side = Side::Ahead;
                self.hero_look.next.frame = bits::<5>(sprite::LAUNCHER) + self.attack.val().firing;
            }
        } else if self.upper.val() {
            self.hero_look.next.frame = bits::<5>(sprite::HEAD)
                + (self.attack.val().striking
                    || self.attack.val().firing
                    || self.hero.val().knocked);
        } else if !self.hero.val().standing {
            self.hero_look.next.frame = sprite::JUMP.into();
        } else if self.hero.val().running {
            self.hero_look.next.frame =
                bit_cast::<5, 2>(self.frames.val().get_bits::<2>(2)) + sprite::RUN;
        }

        // A monster.
        self.monster_look.next = Look {
            visible: self.monster.val().alive || self.monster.val().hurt,
            frame: match (self.monster.val().kind, self.upper.val()) {
                (Kind::Crawler, _) => bits::<5>(sprite::CRAWLER) + self.beat.val(),
                (Kind::Wasp, _) => bits::<5>(sprite::WASP) + self.frames.val().get_bit(2),
                (Kind::Hopper, true) => sprite::HOPPER_HEAD.into(),
                (Kind::Hopper, false) => {
                    bits::<5>(sprite::HOPPER) + (self.beat.val() || !self.monster.val().standing)
                }
                (Kind::Queen, true) => sprite::QUEEN_HEAD.into(),
                (Kind::Queen, false) => {
                    bits::<5>(sprite::QUEEN) + (self.beat.val() != self.number.val().get_bit(3))
                }
            },
            palette: sprite_palette::HOPPER.into(),
            side: Side::Ahead,
        };
        if self.monster.val().kind != Kind::Queen {
            self.monster_look.next.side = Side::Middle;
            self.monster_look.next.visible =
                self.monster_look.val().visible && self.number.val() < 8;
        }
        if matches!(self.monster.val().kind, Kind::Crawler | Kind::Wasp) {
            self.monster_look.next.palette = sprite_palette::CRAWLER.into();
            self.monster_look.next.visible = self.monster_look.val().visible && !self.upper.val();
        }
        if !self.monster.val().alive {
            self.monster_look.next.palette = sprite_palette::EXPLOSION.into();
            self.monster_look.next.frame = match self.monster.val().stage.to_u64() {
                0 | 1 => sprite::EXPLOSION.into(),
                2 => (sprite::EXPLOSION + 1).into(),
                _ => (sprite::EXPLOSION + 2).into(),
            };
        } else if self.monster.val().hurt && self.frames.val().get_bit(2) {
            self.monster_look.next.palette = sprite_palette::LAUNCHER.into();
        }

        match self.number.val().to_u64() {
            0..ROCKET_SPRITE => {
                self.shown.next = self.monster_look.val();
                self.owner.next = self.monster.val().place;
                // The queen's halves are mirror images.
                if self.monster.val().kind == Kind::Queen {
                    self.owner.next.rightward = self.number.val().get_bit(3);
                }
            }
            ROCKET_SPRITE => {
                self.shown.next = Look {
                    visible: self.attack.val().flying,
                    frame: sprite::ROCKET.into(),
                    palette: sprite_palette::ROCKET.into(),
                    side: Side::Middle,
                };
                self.owner.next = self.attack.val().rocket;
            }
            ACID_SPRITE => {
                self.shown.next = Look {
                    visible: self.acid_flying.val(),
                    frame: sprite::EXPLOSION.into(),
                    palette: sprite_palette::QUEEN.into(),
                    side: Side::Middle,
                };
                self.owner.next = self.acid.val();
            }
            _ => {
                self.shown.next = self.hero_look.val();
                self.owner.next = self.hero.val().place;
            }
        }

        // Everything is drawn facing to the right.
        self.offset.next = match (self.shown.val().side, self.owner.val().rightward) {
            (Side::Middle, _) => (512 - 8).into(),
            (Side::Ahead, true) | (Side::Behind, false) => 0.into(),
            (Side::Ahead, false) | (Side::Behind, true) => (512 - 16).into(),
            (Side::FarAhead, true) => 4.into(),
            (Side::FarAhead, false) => (512 - 20).into(),
        };
        self.sprite.next = Sprite {
            visible: self.shown.val().visible,
            left: self.owner.val().x + self.offset.val(),
            bottom: self.owner.val().y - if self.upper.val() { 16 } else { 0 },
            frame: bit_cast::<6, 5>(self.shown.val().frame),
            palette: self.shown.val().palette,
            flip_x: !self.owner.val().rightward,
            flip_y: false,
        };
    }
}

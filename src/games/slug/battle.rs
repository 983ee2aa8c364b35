//! The rules that join the hero, the view and the monsters, in the order of a frame.

use super::acid::Acid;
use super::art::sound;
use super::camera::Camera;
use super::hero::Hero;
use super::monster::{Kind, Monster, Orders};
use super::place::Gap;
use super::roster::SLOTS;
use super::tuning::*;
use super::weapons::Weapons;
use crate::prelude::*;

/// The slots have this long for jumping, one after another.
const RESTLESS_FRAMES: u64 = 32;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Title,
    Mission,
    Lost,
    /// The hero is a tank, and may drive round the world in peace.
    Won,
}

/// The parts of a frame. Those from `Stride` to `Judge` take a clock each.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Drawing,
    Stride,
    Land,
    Follow,
    /// The view follows twice, so it catches up with a hero who has run ahead.
    CatchUp,
    Judge,
    /// For the first monster's sprite to come round.
    Wait,
    Turns,
}

#[hdl_gen]
impl Stage {
    /// The stage of the next clock. `sprite` is the one that the console is asking about.
    pub fn after(self, sprite: Bits<4>) -> Self {
        match self {
            Self::Stride => Self::Land,
            Self::Land => Self::Follow,
            Self::Follow => Self::CatchUp,
            Self::CatchUp => Self::Judge,
            Self::Judge => Self::Wait,
            Self::Wait if sprite == 0 => Self::Turns,
            Self::Turns if sprite >= 2 * SLOTS => Self::Drawing,
            _ => self,
        }
    }
}

/// The parts of a monster's turn, which take a clock each.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Rest,
    LoadHeight,
    LoadTrack,
    MeasureRocket,
    Rocket,
    Think,
    Fight,
    Stride,
    Land,
    StoreHeight,
    StoreTrack,
}

/// Everything but the roster.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Battle {
    pub phase: Phase,
    pub stage: Stage,
    pub hero: Hero,
    pub weapons: Weapons,
    pub camera: Camera,
    pub acid: Acid,
    pub kills: Decimal<2>,
    /// The one that was last fetched from the roster.
    pub monster: Monster,
    /// To that monster, a clock ago.
    gap: Gap,
    /// In the last turns there was a monster.
    pub in_a_fight: bool,
    /// The blade would have cut one.
    in_reach: bool,
    /// The effect that starts now, or 0.
    pub sound: Bits<5>,
}

#[hdl_gen]
impl Battle {
    /// Starts a frame.
    pub fn obey(&mut self, controls: Controls, keys: Keys) {
        let (phase, in_control) = (self.phase, self.is_in_control());
        let is_armed = in_control && !self.hero.knocked;
        let strike = keys.j && phase == Phase::Mission || controls.down && self.in_reach;
        let fire = keys.k || controls.down;
        let attacks = self
            .weapons
            .wield(self.hero.place(), is_armed && strike, is_armed && fire);
        if in_control {
            self.hero.steer(controls.left, controls.right);
            if (controls.up || keys.space) && self.hero.jump() {
                self.sound = sound::JUMP;
            }
        }
        if attacks {
            self.sound = if strike { sound::STRIKE } else { sound::SHOT };
        }
        self.acid.fly(self.in_a_fight && phase == Phase::Mission);
        self.camera.arrived = false;
        if controls.start {
            self.phase = match phase {
                Phase::Title | Phase::Mission => Phase::Mission,
                // SW3 drives the tank, so of the two ways to start only Enter leaves.
                Phase::Won if controls.sw3 => Phase::Won,
                Phase::Lost | Phase::Won => Phase::Title,
            };
        }
    }

    /// Does a clock's worth of the hero's part of the frame.
    pub fn move_hero(&mut self, has_platform: bool) {
        match self.stage {
            Stage::Judge => self.judge(),
            _ if !self.is_in_control() => {}
            Stage::Stride => self.hero.stride(),
            Stage::Land => self.hero.land(has_platform),
            Stage::Follow | Stage::CatchUp if !self.in_a_fight => {
                self.camera.follow(&mut self.hero.x)
            }
            _ => {}
        }
    }

    /// Does a step of a monster's turn. `word` comes from the roster: once loaded, it is the orders.
    pub fn take_turn(&mut self, step: Step, word: Bits<16>, slot: Bits<2>, frames: Bits<8>) {
        let (orders, monster, gap) = (Orders::from_word(word), self.monster, self.gap);
        let other = if step == Step::MeasureRocket {
            self.weapons.rocket
        } else {
            self.hero.place()
        };
        self.gap = Gap::between(other, monster.place());
        let restless_slot = (frames / RESTLESS_FRAMES) as Bits<2>;
        let touches = monster.is_alive() && gap.touches(orders.kind);
        let in_reach = monster.is_alive() && gap.is_in_reach(orders.kind, self.hero.rightward);
        match step {
            Step::LoadHeight => self.monster.load_height(word),
            Step::LoadTrack => self.monster.load_track(word),
            Step::Rocket if touches && !monster.hurt && self.weapons.fuel.is_running() => {
                self.weapons.fuel.stop();
                self.wound();
            }
            Step::Think => {
                self.monster
                    .think(orders, !gap.is_to_the_right(), restless_slot == slot)
            }
            Step::Fight => {
                self.in_a_fight |= monster.is_present();
                self.in_reach |= in_reach;
                if in_reach && !monster.hurt && self.weapons.is_striking() {
                    self.wound();
                }
                if touches {
                    self.hurt_hero(gap.is_to_the_right());
                }
            }
            Step::Stride => {
                // The queen is in slot 0, and spits well after her time for jumping.
                let is_ready = monster.is_alive() && monster.height.standing && restless_slot >= 2;
                if orders.kind == Kind::Queen && is_ready {
                    self.spit();
                }
                self.monster.stride(orders);
            }
            Step::Land => self.monster.land(orders),
            _ => {}
        }
    }

    /// Puts everything where a mission starts.
    pub fn restart(&mut self) {
        self.hero = Hero::at_start();
        self.camera = Camera::default();
        self.kills = Decimal::default();
        self.weapons.fuel.stop();
    }

    /// Whether the wave is to be read as it arrives, and not as it was last stored.
    pub fn is_wave_fresh(self) -> bool {
        self.phase == Phase::Title || self.phase == Phase::Mission && self.camera.arrived
    }

    fn is_in_control(self) -> bool {
        matches!(self.phase, Phase::Mission | Phase::Won)
    }

    fn judge(&mut self) {
        if self.phase == Phase::Mission && self.hero.is_dead() {
            (self.phase, self.sound) = (Phase::Lost, sound::LOST);
        } else if self.phase == Phase::Mission && self.camera.checkpoint == LAST_CHECKPOINT {
            (self.phase, self.sound) = (Phase::Won, sound::WON);
        }
        let gap = Gap::between(self.hero.place(), self.acid.place());
        if self.acid.flying && gap.touches(Kind::Crawler) {
            self.hurt_hero(!self.acid.rightward);
        }
        self.weapons.lose_stray_rocket();
        // The turns find these out afresh.
        self.in_a_fight = false;
        self.in_reach = false;
    }

    fn hurt_hero(&mut self, from_the_right: bool) {
        if self.hero.suffer(from_the_right) {
            self.sound = sound::HURT;
        }
    }

    fn wound(&mut self) {
        self.sound = sound::HIT;
        if self.monster.wound() {
            self.sound = sound::KILL;
            self.kills.increment();
        }
    }

    fn spit(&mut self) {
        if self.phase == Phase::Mission && !self.acid.flying {
            let queen = self.monster.place();
            self.acid = Acid {
                flying: true,
                x: queen.x,
                rightward: queen.rightward,
            };
            self.sound = sound::SPIT;
        }
    }
}

//! An actor's turn: one step each clock, between being fetched from the roster and being stored.

use super::actor::{Kind, Orders};
use super::art::sound;
use super::battle::{Battle, Phase};
use super::monster::Cue;
use super::place::Gap;
use super::roster::{self, Seat};
use super::shot::Loot;
use super::tuning::*;
use crate::prelude::*;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Rest,
    LoadTrack,
    LoadHeight,
    MeasureRocket,
    Rocket,
    Think,
    Blade,
    Touch,
    Stride,
    /// Shots and a raging queen take a second stride.
    Hurry,
    Fall,
    Land,
}

#[hdl_gen]
impl Step {
    /// The step for this clock of a sprite's time.
    pub fn at(clock: Bits<5>) -> Self {
        match clock {
            1 => Self::LoadTrack,
            2 => Self::LoadHeight,
            3 => Self::MeasureRocket,
            4 => Self::Rocket,
            5 => Self::Think,
            6 => Self::Blade,
            7 => Self::Touch,
            8 => Self::Stride,
            9 => Self::Hurry,
            10 => Self::Fall,
            11 => Self::Land,
            _ => Self::Rest,
        }
    }
}

#[hdl_gen]
impl Battle {
    /// Loads the actor, for its turn or to be drawn, and measures the gap to it.
    ///
    /// A monster's turn comes just before its shot's, so a launch has only to skip the load. A
    /// monster has one shot at a time, but its loot takes the place of that.
    pub fn fetch(&mut self, before: Self, step: Step, word: Bits<16>) {
        let Self {
            actor,
            launching,
            weapons,
            hero,
            ..
        } = before;
        match step {
            Step::LoadTrack if !launching || actor.is_alive() && roster::is_alive(word) => {
                self.launching = false;
                self.actor.load_track(word);
            }
            Step::LoadHeight if !launching => self.actor.load_height(word),
            _ => {}
        }
        let other = if step == Step::MeasureRocket {
            weapons.rocket
        } else {
            hero.place()
        };
        self.gap = Gap::between(other, actor.place());
    }

    /// `word` holds the actor's orders.
    pub fn take_turn(&mut self, step: Step, word: Bits<16>, seat: Seat, frames: Bits<8>) {
        let Self { actor, gap, .. } = *self;
        let orders = Orders::from_word(word);
        let cue = Cue::at(frames, seat.slot, orders.kind);
        match step {
            // The cover's monsters are drawn fresh, and the last game's are cleared away.
            Step::Think if self.phase == Phase::Title => self.actor.vanish(),
            Step::Think if seat.is_shot => self.aim_shot(),
            Step::Think => self.actor.think(orders, !gap.is_to_the_right(), cue),
            Step::Rocket | Step::Blade if !seat.is_shot => self.attack(step, orders.kind),
            Step::Blade => self.end_shot(Loot::from_word(word), orders.kind),
            Step::Touch => self.touch(seat, orders.kind),
            Step::Stride | Step::Hurry => {
                let is_raging = orders.kind == Kind::Queen && self.is_queen_raging();
                let walks = actor.can_walk(orders) && (step == Step::Stride || is_raging);
                let moves = if seat.is_shot {
                    actor.can_fly(gap)
                } else {
                    walks
                };
                if moves {
                    self.actor.stride(orders);
                }
            }
            Step::Fall if !seat.is_shot || actor.can_drop(gap) => self.actor.height.fall(),
            Step::Land if !seat.is_shot || actor.hurt => {
                if !seat.is_shot {
                    self.launching |=
                        cue.shoot && actor.can_shoot() && self.phase == Phase::Mission;
                    self.actor.recover();
                }
                self.actor.height.land(orders.high);
            }
            _ => {}
        }
    }

    pub fn is_queen_raging(self) -> bool {
        self.queens_health <= RAGE_HEALTH
    }

    /// Lets the rocket or the blade wound a monster.
    fn attack(&mut self, step: Step, kind: Kind) {
        let Self {
            actor,
            gap,
            weapons,
            ..
        } = *self;
        let is_shot = step == Step::Rocket && weapons.fuel.is_running() && gap.touches(kind);
        let in_reach = step == Step::Blade && gap.is_in_reach(kind, self.hero.rightward);
        self.in_reach |= in_reach && actor.is_alive();
        let is_open = actor.is_alive() && !actor.hurt && !self.is_wave_fresh();
        if is_open && (is_shot || in_reach && weapons.is_striking()) {
            self.sound = sound::HIT;
            if is_shot && !weapons.heavy {
                self.weapons.fuel.stop();
            }
            if self.actor.wound(weapons.heavy) {
                self.sound = sound::KILL;
                self.kills.increment();
                self.launching = true;
            }
        }
    }

    /// Takes note of the actor, and lets it hurt the hero.
    fn touch(&mut self, seat: Seat, kind: Kind) {
        let Self { actor, gap, .. } = *self;
        self.in_a_fight |= actor.is_present();
        if kind == Kind::Queen {
            self.queens_health = actor.health;
        }
        let is_ducked = seat.is_shot && actor.flies_high(kind) && self.hero.ducking;
        if actor.is_alive()
            && gap.touches(kind)
            && !is_ducked
            && self.hero.suffer(gap.is_to_the_right())
        {
            self.weapons.heavy = false;
            self.sound = sound::HURT;
        }
    }

    fn aim_shot(&mut self) {
        let is_leaving = self.launching && self.actor.is_alive();
        let is_raining = !self.is_queen_raging() && self.queens_health <= RAIN_HEALTH;
        let must_lob = is_raining || !self.gap.is_level(Kind::Crawler);
        self.actor.aim(is_leaving, self.gap, must_lob);
        self.launching = false;
        if is_leaving {
            self.sound = sound::SPIT;
        }
    }

    /// Removes a shot that is spent, or loot that is picked up.
    fn end_shot(&mut self, loot: Loot, kind: Kind) {
        let Self { actor, gap, .. } = *self;
        let is_found = actor.hurt && actor.height.standing && gap.touches(kind);
        if is_found || actor.is_spent(loot) {
            self.actor.vanish();
        }
        if is_found {
            self.sound = sound::LOOT;
            if loot == Loot::Gun {
                self.weapons.heavy = true
            } else {
                self.hero.heal()
            }
        }
    }
}

//! The state of a game, and the order of a frame: the controls, the hero, and then the actors' turns.

use super::actor::Actor;
use super::art::sound;
use super::camera::Camera;
use super::hero::Hero;
use super::place::Gap;
use super::roster::{SEATS, Seat};
use super::tuning::WARNING_FRAMES;
use super::turn::Step;
use super::weapons::Weapons;
use crate::prelude::*;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Title,
    Mission,
    Lost,
}

/// The parts of a frame. Those from `Stride` to `Judge` take a clock each.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Drawing,
    /// For the first actor's sprite to come round.
    Wait,
    Turns,
    Stride,
    Land,
    Follow,
    /// The view follows twice, so it catches up with a hero who has run ahead.
    CatchUp,
    Judge,
}

/// What the player asks for.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Wishes {
    pub start: bool,
    pub left: bool,
    pub right: bool,
    pub jump: bool,
    pub duck: bool,
    pub aim_up: bool,
    pub strike: bool,
    pub fire: bool,
    /// Strike if a monster is in reach, and otherwise fire.
    pub attack: bool,
}

#[hdl_gen]
impl Wishes {
    /// A pad has buttons for jumping and attacking, which leaves its up and down free.
    pub fn of(controls: Controls, keys: Keys) -> Self {
        let Controls {
            start,
            left,
            right,
            up,
            down,
            pad,
            ..
        } = controls;
        Self {
            start,
            left,
            right,
            jump: up && !pad.up || keys.space || pad.a,
            duck: left && right || pad.down,
            aim_up: left && right || pad.up,
            strike: keys.j,
            fire: keys.k,
            attack: down && !pad.down || pad.b,
        }
    }
}

/// What the rules are told on each clock.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    /// A frame starts.
    pub tick: bool,
    pub wishes: Wishes,
    pub frames: Bits<8>,
    /// The one that the console is asking about.
    pub sprite: Bits<4>,
    /// Within that sprite's time.
    pub clock: Bits<5>,
    /// What the roster was asked for a clock ago.
    pub word: Bits<16>,
    /// There is a platform at the hero's x.
    pub has_platform: bool,
}

/// Everything but the roster.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Battle {
    pub phase: Phase,
    pub stage: Stage,
    pub hero: Hero,
    pub weapons: Weapons,
    pub camera: Camera,
    pub kills: Decimal<2>,
    /// The one that was last fetched from the roster.
    pub actor: Actor,
    /// To that actor, a clock ago.
    pub gap: Gap,
    /// It is to become its own shot.
    pub launching: bool,
    /// In the last turns there was a monster, a shot or loot.
    pub in_a_fight: bool,
    /// The blade would have cut a monster.
    pub in_reach: bool,
    /// Or 0, if there was no queen.
    pub queens_health: Bits<4>,
    /// The effect that starts now, or else the tune.
    pub sound: Bits<5>,
}

#[hdl_gen]
impl Battle {
    /// Does one clock's work.
    pub fn run(&mut self, now: Moment) {
        let before = *self;
        let (phase, stage, step) = (self.phase, self.stage, Step::at(now.clock));
        self.sound = self.tune();
        match stage {
            Stage::Turns => self.take_turn(step, now.word, Seat::of(now.sprite), now.frames),
            Stage::Drawing if now.tick => self.obey(now.wishes),
            Stage::Drawing | Stage::Wait => {}
            Stage::Judge => self.judge(),
            _ if phase != Phase::Mission => {}
            Stage::Stride => self.hero.stride(),
            Stage::Land => self.hero.land(now.has_platform),
            Stage::Follow | Stage::CatchUp if self.in_a_fight => {}
            Stage::Follow | Stage::CatchUp => self.camera.follow(&mut self.hero.x),
        }
        self.fetch(before, step, now.word);
        self.stage = match stage {
            Stage::Drawing if now.tick => Stage::Stride,
            Stage::Stride => Stage::Land,
            Stage::Land => Stage::Follow,
            Stage::Follow => Stage::CatchUp,
            Stage::CatchUp => Stage::Judge,
            Stage::Judge => Stage::Wait,
            Stage::Wait if now.sprite == 0 => Stage::Turns,
            Stage::Turns if now.sprite >= SEATS => Stage::Drawing,
            _ => stage,
        };
        if phase == Phase::Title {
            self.restart();
        }
    }

    /// Whether the monsters are to be read as they arrive, and not as they were last stored.
    pub fn is_wave_fresh(self) -> bool {
        self.phase == Phase::Title || self.camera.warning.is_running()
    }

    fn tune(self) -> Bits<5> {
        match self.phase {
            Phase::Title => sound::TITLE,
            Phase::Lost => sound::LOST,
            Phase::Mission if self.camera.is_at_a_missions_end() => sound::WON,
            Phase::Mission => sound::MARCH,
        }
    }

    fn obey(&mut self, wishes: Wishes) {
        let (hero, is_playing) = (self.hero, self.phase == Phase::Mission);
        if is_playing {
            self.hero.steer(wishes);
            if wishes.jump && self.hero.jump() {
                self.sound = sound::JUMP;
            }
        }
        let is_armed = is_playing && !hero.knocked;
        let strike = is_armed && (wishes.strike || wishes.attack && self.in_reach);
        let fire = is_armed && (wishes.fire || wishes.attack);
        if self
            .weapons
            .wield(hero.place(), strike, fire, wishes.aim_up)
        {
            self.sound = if strike { sound::STRIKE } else { sound::SHOT };
        }
        self.camera.count_down(self.in_a_fight);
        if wishes.start {
            self.phase = if self.phase == Phase::Lost {
                Phase::Title
            } else {
                Phase::Mission
            };
        }
    }

    fn judge(&mut self) {
        if self.phase == Phase::Mission && self.hero.is_dead() {
            self.phase = Phase::Lost;
        }
        if self.camera.is_at_a_missions_end() {
            self.hero.heal();
        } else if self.camera.warning.left() == WARNING_FRAMES - 1 {
            self.sound = sound::ALARM;
        }
        self.weapons.lose_stray_rocket();
        // The turns find these out afresh.
        self.in_a_fight = false;
        self.in_reach = false;
        self.queens_health = 0;
    }

    /// Puts everything where a game starts.
    fn restart(&mut self) {
        self.hero = Hero::at_start();
        self.camera = Camera::default();
        self.kills = Decimal::default();
        self.weapons.fuel.stop();
        self.weapons.heavy = false;
        self.launching = false;
    }
}

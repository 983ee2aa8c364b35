//! What a player can see, from the circuit or from the rules alone.

use std::collections::BTreeSet;
use std::iter::repeat;

use go_arcade::games::slug::actor::{Actor, Kind, Orders};
use go_arcade::games::slug::battle::{Battle, Moment, Phase, Stage, Wishes};
use go_arcade::games::slug::roster::{self, SEATS, STORE_CLOCK, Seat};
use go_arcade::games::slug::{art, tuning::*};
use go_arcade::prelude::{Bits, Controls, Keys, bits};

pub const GROUND: i64 = GROUND_Y as i64;
pub const PLATFORM: i64 = PLATFORM_Y as i64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hero {
    pub x: i64,
    pub y: i64,
    pub rightward: bool,
    pub standing: bool,
    pub health: u64,
}

/// A monster, a shot or loot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thing {
    /// Its monster's place in the tables made from `waves.txt`.
    pub number: usize,
    pub is_shot: bool,
    pub kind: Kind,
    pub x: i64,
    pub y: i64,
    pub rightward: bool,
    pub standing: bool,
    pub health: u64,
}

impl Thing {
    pub fn is_monster(&self) -> bool {
        !self.is_shot && self.health > 0
    }

    pub fn is_flying_shot(&self) -> bool {
        self.is_shot && self.health > 0
    }

    pub fn is_loot(&self) -> bool {
        self.is_shot && self.health == 0
    }
}

/// Everything that is present in a roster.
pub fn things_in(checkpoint: u64, word: impl Fn(Bits<8>) -> Bits<16>) -> Vec<Thing> {
    let thing = |sprite| {
        let (seat, mut actor) = (Seat::of(bits(sprite)), Actor::default());
        actor.load_track(word(seat.live(false)));
        actor.load_height(word(seat.live(true)));
        actor.is_present().then(|| Thing {
            number: 4 * checkpoint as usize + seat.slot.index(),
            is_shot: seat.is_shot,
            kind: Orders::from_word(word(seat.orders(bits(checkpoint)))).kind,
            x: actor.place().x.to_u64() as i64,
            y: actor.place().y.to_u64() as i64,
            rightward: actor.rightward,
            standing: actor.height.standing,
            health: actor.health.to_u64(),
        })
    };
    (0..SEATS).filter_map(thing).collect()
}

/// The game's own rules with no console round them, which is much faster.
#[derive(Clone)]
pub struct Rehearsal {
    pub battle: Battle,
    /// Every sound that has been asked for.
    pub heard: BTreeSet<u64>,
    roster: Vec<Bits<16>>,
    frames: u8,
}

impl Rehearsal {
    /// A mission that was started after this many frames on the title.
    pub fn started(frames: u8) -> Self {
        let mut roster: Vec<_> = roster::words().collect();
        roster.resize(256, bits(0));
        let mut game = Self {
            battle: Battle::default(),
            heard: BTreeSet::new(),
            roster,
            frames,
        };
        game.play(Wishes::default());
        game.battle.phase = Phase::Mission;
        game
    }

    /// Just before wave `number` arrives.
    pub fn at_wave(number: u64, frames: u8) -> Self {
        let mut game = Self::started(frames);
        game.battle.camera.x = bits(CHECKPOINT_PX * (number % MISSION_CHECKPOINTS) - RUN_SPEED);
        game.battle.camera.checkpoint = bits(number - 1);
        game.battle.hero.x = bits(FOLLOW_RIGHT_X);
        game
    }

    pub fn checkpoint(&self) -> u64 {
        self.battle.camera.checkpoint.to_u64()
    }

    pub fn is_lost(&self) -> bool {
        self.battle.phase == Phase::Lost
    }

    pub fn hero(&self) -> Hero {
        let hero = self.battle.hero;
        Hero {
            x: hero.x.to_u64() as i64,
            y: hero.height.y.to_u64() as i64,
            rightward: hero.rightward,
            standing: hero.height.standing,
            health: hero.health.to_u64(),
        }
    }

    pub fn things(&self) -> Vec<Thing> {
        things_in(self.checkpoint(), |address| self.roster[address.index()])
    }

    /// Takes every monster but one out of the wave that is to come.
    pub fn keep_only(&mut self, number: usize) {
        for other in (number / 4 * 4..).take(4).filter(|&other| other != number) {
            self.set_health(other, 0);
        }
    }

    /// Changes the health that a monster arrives with.
    pub fn set_health(&mut self, number: usize, health: u64) {
        let mut monster = Actor::default();
        monster.load_track(self.roster[4 * number]);
        monster.health = bits(health);
        self.roster[4 * number] = monster.word(false);
    }

    /// A frame with these keys down, of `w a d s j k`.
    pub fn hold(&mut self, keys: &str) {
        let [up, left, right, down, j, k] =
            ['w', 'a', 'd', 's', 'j', 'k'].map(|key| keys.contains(key));
        let controls = Controls {
            up,
            left,
            right,
            down,
            ..Controls::default()
        };
        self.play(Wishes::of(
            controls,
            Keys {
                j,
                k,
                ..Keys::default()
            },
        ));
    }

    fn run(&mut self, now: Moment) {
        self.battle.run(now);
        self.heard.insert(self.battle.sound.to_u64());
    }

    fn play(&mut self, wishes: Wishes) {
        self.frames = self.frames.wrapping_add(1);
        let column = (self.battle.camera.x.index() + self.battle.hero.x.index()) / 16 % 128;
        let mut now = Moment {
            tick: true,
            wishes,
            frames: bits(self.frames.into()),
            has_platform: art::WORLD[2 * 128 + column] >= art::world::FIRST_PLATFORM,
            ..Moment::default()
        };
        self.battle.stage = Stage::Drawing;
        while self.battle.stage != Stage::Wait {
            self.run(now);
            now.tick = false;
        }
        self.battle.stage = Stage::Turns;
        for sprite in (0..SEATS).map(bits) {
            let (seat, mut actor) = (Seat::of(sprite), Actor::default());
            let [track, height, orders] =
                [0, 1, 2].map(|clock| self.roster[self.battle.to_read(seat, bits(clock)).index()]);
            actor.load_track(track);
            actor.load_height(height);
            if !actor.is_present() && !self.battle.launching {
                continue;
            }
            for (clock, word) in (1..=11).zip([track, height].into_iter().chain(repeat(orders))) {
                (now.sprite, now.clock, now.word) = (sprite, bits(clock), word);
                self.run(now);
            }
            for clock in [STORE_CLOCK, STORE_CLOCK + 1] {
                let (_, address, word) = self.battle.to_write(seat, bits(clock));
                self.roster[address.index()] = word;
            }
        }
    }
}

//! Every actor of every wave, in one block RAM, whose words are too narrow for a whole one.
//!
//! Each slot of each checkpoint has four words, which never change:
//!
//! | Word | Holds, from bit 0 up |
//! |---|---|
//! | The monster's track, as it arrives | x (11), rightward (1), health (4) |
//! | Its height | y (8), speed (6), standing (1), hurt (1) |
//! | Its orders | left column (5), right column (5), speed (3), high (1), kind (2) |
//! | Its shot's orders | The same, but with the loot (2) in place of a range |
//!
//! The last checkpoint has no wave. Its words are the tracks and heights of the live actors.

use super::actor::{Actor, Kind, Orders, QUARTERS};
use super::art;
use super::battle::{Battle, Stage};
use super::place::Height;
use super::shot::Loot;
use super::tuning::*;

use crate::prelude::*;

/// The monsters in a wave.
const SLOTS: usize = 4;
/// Those, and their shots.
pub const SEATS: u64 = 2 * SLOTS as u64;
/// An actor is stored from this clock of its sprite's time, when its turn is over.
pub const STORE_CLOCK: u64 = 16;
/// As `build_support/slug.rs` numbers them.
const KINDS: [Kind; 4] = [Kind::Crawler, Kind::Wasp, Kind::Hopper, Kind::Queen];
const LOOT: [Loot; 4] = [Loot::Nothing, Loot::Heart, Loot::Gun, Loot::Gun];

/// Which actor of a wave is meant.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Seat {
    pub is_shot: bool,
    pub slot: Bits<2>,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Address {
    word: Bits<2>,
    slot: Bits<2>,
    checkpoint: Bits<4>,
}

#[hdl_gen]
impl Seat {
    /// The actor that this sprite shows.
    pub fn of(sprite: Bits<4>) -> Self {
        Self {
            is_shot: sprite % 2 == 1,
            slot: (sprite / 2) as Bits<2>,
        }
    }

    /// The address of its track or its height as they are now.
    pub fn live(self, is_height: bool) -> Bits<8> {
        self.address(LAST_CHECKPOINT, self.is_shot, is_height)
    }

    /// The address of its orders.
    pub fn orders(self, checkpoint: Bits<4>) -> Bits<8> {
        self.address(checkpoint, true, self.is_shot)
    }

    fn address(self, checkpoint: Bits<4>, second_pair: bool, second_word: bool) -> Bits<8> {
        let word = (2 * second_pair as u8 + second_word as u8) as Bits<2>;
        Address {
            word,
            slot: self.slot,
            checkpoint,
        }
        .into()
    }
}

#[hdl_gen]
impl Battle {
    /// The address to read on this clock of a sprite's time: a track, a height, and then orders.
    pub fn to_read(self, seat: Seat, clock: Bits<5>) -> Bits<8> {
        let (checkpoint, is_height) = (self.camera.checkpoint, clock % 2 == 1);
        if clock >= 2 {
            seat.orders(checkpoint)
        } else if self.is_wave_fresh() && !seat.is_shot {
            seat.address(checkpoint, false, is_height)
        } else {
            seat.live(is_height)
        }
    }

    /// Whether to write on this clock, where, and what.
    pub fn to_write(self, seat: Seat, clock: Bits<5>) -> (bool, Bits<8>, Bits<16>) {
        let is_height = clock % 2 == 1;
        (
            self.stage == Stage::Turns && clock >= STORE_CLOCK,
            seat.live(is_height),
            self.actor.word(is_height),
        )
    }
}

/// The RAM at power-on.
pub fn words() -> impl Iterator<Item = Bits<16>> {
    (0..art::MONSTER_X.len() - SLOTS).flat_map(|number| {
        let checkpoint = (number / SLOTS) as u64;
        let orders = Orders {
            left_column: bits(art::MONSTER_LEFT_COLUMN[number]),
            right_column: bits(art::MONSTER_RIGHT_COLUMN[number]),
            speed: bits(art::MONSTER_SPEED[number]),
            high: art::MONSTER_HIGH[number] == 1,
            kind: KINDS[art::MONSTER_KIND[number] as usize],
        };
        let shot = Orders {
            left_column: bits(art::MONSTER_LOOT[number]),
            speed: bits(SHOT_SPEEDS[(checkpoint / MISSION_CHECKPOINTS) as usize]),
            kind: if orders.kind == Kind::Hopper {
                Kind::Hopper
            } else {
                Kind::Crawler
            },
            ..Orders::default()
        };
        let monster = Actor {
            // Those at checkpoint 0 pose on the cover.
            height: match (checkpoint, orders.high) {
                (0, true) => Height::on(PLATFORM_Y),
                (0, false) => Height::on(GROUND_Y),
                _ => Height {
                    y: bits(SKY_Y),
                    ..Height::default()
                },
            },
            x: bits(art::MONSTER_X[number] * QUARTERS),
            health: bits(art::MONSTER_HEALTH[number]),
            ..Actor::default()
        };
        [
            monster.word(false),
            monster.word(true),
            orders.into(),
            shot.into(),
        ]
    })
}

/// Whether this is the track of an actor with health left.
#[hdl_gen]
pub fn is_alive(track: Bits<16>) -> bool {
    track.get_bits::<4>(12) != 0
}

#[hdl_gen]
impl Orders {
    pub fn from_word(word: Bits<16>) -> Self {
        Self {
            left_column: word.get_bits::<5>(0),
            right_column: word.get_bits::<5>(5),
            speed: word.get_bits::<3>(10),
            high: word.get_bit(13),
            kind: KINDS[word.get_bits::<2>(14).index()],
        }
    }
}

#[hdl_gen]
impl Loot {
    pub fn from_word(orders: Bits<16>) -> Self {
        LOOT[orders.get_bits::<2>(0).index()]
    }
}

#[hdl_gen]
impl Actor {
    pub fn load_track(&mut self, word: Bits<16>) {
        self.x = word.get_bits::<11>(0);
        self.rightward = word.get_bit(11);
        self.health = word.get_bits::<4>(12);
    }

    pub fn load_height(&mut self, word: Bits<16>) {
        self.height.y = word.get_bits::<8>(0);
        self.height.speed = word.get_bits::<6>(8) as Signed<6>;
        self.height.standing = word.get_bit(14);
        self.hurt = word.get_bit(15);
    }

    /// Its track or its height.
    pub fn word(self, is_height: bool) -> Bits<16> {
        let both: Bits<32> = self.into();
        if is_height {
            both.get_bits::<16>(0)
        } else {
            both.get_bits::<16>(16)
        }
    }
}

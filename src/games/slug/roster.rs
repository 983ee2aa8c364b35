//! Every monster of every wave, in one block RAM, whose words are too narrow for a whole one.
//!
//! | Word | Holds, from bit 0 up |
//! |---|---|
//! | `HEIGHT` | y (8), speed (6), standing (1), hurt (1) |
//! | `TRACK` | x (11), rightward (1), health (4) |
//! | `ORDERS` | left column (5), right column (5), speed (3), high (1), kind (2) |
//!
//! Each monster has these words twice: as it is now, and then `fresh`, as it arrives.

use super::art;
use super::monster::{Kind, Monster, Orders, QUARTERS};
use super::place::Height;
use super::tuning::*;
use crate::prelude::*;

pub const HEIGHT: u64 = 0;
pub const TRACK: u64 = 1;
pub const ORDERS: u64 = 2;

/// The monsters in a wave.
pub const SLOTS: u64 = 4;
/// As `build_support/slug.rs` numbers them.
const KINDS: [Kind; 4] = [Kind::Crawler, Kind::Wasp, Kind::Hopper, Kind::Queen];

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Address {
    pub word: Bits<2>,
    pub fresh: bool,
    pub slot: Bits<2>,
    pub checkpoint: Bits<3>,
}

/// The RAM at power-on, when no wave has arrived.
pub fn words() -> impl Iterator<Item = Bits<16>> {
    (0..art::MONSTER_X.len()).flat_map(|number| {
        let orders = Orders {
            left_column: bits(art::MONSTER_LEFT_COLUMN[number]),
            right_column: bits(art::MONSTER_RIGHT_COLUMN[number]),
            speed: bits(art::MONSTER_SPEED[number]),
            high: art::MONSTER_HIGH[number] == 1,
            kind: KINDS[art::MONSTER_KIND[number] as usize],
        };
        let mut monster = Monster {
            x: bits(art::MONSTER_X[number] * QUARTERS),
            health: bits(art::MONSTER_HEALTH[number]),
            ..Monster::default()
        };
        // Those at checkpoint 0 pose on the cover. The others drop from the top of the screen.
        if number < SLOTS as usize {
            monster.height = Height::on(if orders.high { PLATFORM_Y } else { GROUND_Y });
        }
        let record = |it: Monster| [it.height_word(), it.track_word(), orders.into(), bits(0)];
        [record(Monster::default()), record(monster)].concat()
    })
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
impl Monster {
    pub fn load_height(&mut self, word: Bits<16>) {
        self.height.y = word.get_bits::<8>(0);
        self.height.speed = word.get_bits::<6>(8) as Signed<6>;
        self.height.standing = word.get_bit(14);
        self.hurt = word.get_bit(15);
    }

    pub fn load_track(&mut self, word: Bits<16>) {
        self.x = word.get_bits::<11>(0);
        self.rightward = word.get_bit(11);
        self.health = word.get_bits::<4>(12);
    }

    pub fn height_word(self) -> Bits<16> {
        let both: Bits<32> = self.into();
        both.get_bits::<16>(0)
    }

    pub fn track_word(self) -> Bits<16> {
        let both: Bits<32> = self.into();
        both.get_bits::<16>(16)
    }
}

//! The lost ducklings and the foxes.
//!
//! Their places are in a block RAM, which is read as the console asks for each sprite:
//!
//! | Words | Hold |
//! |---|---|
//! | 0 to 63 | The duck's last steps, in a ring. A duckling that has been found walks in them |
//! | 64 on | For each maze, where each of the eight sprites starts |

use super::art;
use super::duck::Duck;
use super::tuning::*;
use crate::prelude::*;

const TRAIL_STEPS: u8 = 64;
const _: () = assert!(
    DUCKLING_GAP_STEPS > 0 && DUCKLING_GAP_STEPS * (MOST_OF_A_KIND as u8) < TRAIL_STEPS,
    "the last duckling would be off the end of the trail"
);
const _: () = assert!(
    matches!(PROWL_ROOMS * ROOM_PIXELS, 1..128),
    "a fox prowls 1 to 5 rooms"
);

/// A bottom right pixel, to the nearest odd one so that it fits a word.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Footprint {
    half_x: Bits<8>,
    half_y: Bits<7>,
    pub faces_left: bool,
}

/// The RAM's contents at power-on.
pub fn footprints() -> impl Iterator<Item = Footprint> {
    let start = |(x, y): (&u64, &u64)| Footprint {
        half_x: bits(x / 2),
        half_y: bits(y / 2),
        faces_left: false,
    };
    let starts = art::START_XS.iter().zip(art::START_YS.iter()).map(start);
    std::iter::repeat_n(Footprint::default(), TRAIL_STEPS.into()).chain(starts)
}

#[hdl_gen]
impl Footprint {
    pub fn of(duck: Duck) -> Self {
        Self {
            half_x: (duck.right / 2) as Bits<8>,
            half_y: (duck.bottom / 2) as Bits<7>,
            faces_left: duck.facing.backward,
        }
    }

    pub fn place(self) -> (Bits<9>, Bits<8>) {
        (
            self.half_x as Bits<9> * 2 + 1,
            self.half_y as Bits<8> * 2 + 1,
        )
    }
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Duckling,
    Fox,
    Duck,
}

#[hdl_gen]
impl Role {
    /// Who a sprite is. The numbers from 8 on repeat these.
    pub fn of(sprite: u8) -> Self {
        match sprite % 8 {
            0..=2 => Role::Duckling,
            4..=6 => Role::Fox,
            _ => Role::Duck,
        }
    }
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Brood {
    pub found: [bool; MOST_OF_A_KIND],
    /// The word of the trail that the duck is on.
    pub step: Bits<6>,
}

#[hdl_gen]
impl Brood {
    /// Takes in the duckling that is this sprite. True if it was lost.
    pub fn fetch(&mut self, sprite: u8) -> bool {
        let mut was_lost = false;
        for duckling in 0..MOST_OF_A_KIND {
            if sprite % 4 == duckling as u8 {
                was_lost = !self.found[duckling];
                self.found[duckling] = true;
            }
        }
        was_lost
    }

    pub fn is_whole(self, maze: Bits<3>) -> bool {
        let lost_here = art::DUCKLINGS[maze as usize] as usize;
        for duckling in 0..MOST_OF_A_KIND {
            if duckling < lost_here && !self.found[duckling] {
                return false;
            }
        }
        true
    }

    /// The word of the RAM that says where a sprite is.
    pub fn address_of(self, sprite: u8, maze: Bits<3>) -> Bits<7> {
        let (mut follows, mut place_in_line) = (false, 1 as Bits<2>);
        for duckling in 0..MOST_OF_A_KIND {
            if sprite % 4 == duckling as u8 {
                follows = self.found[duckling];
                break;
            }
            place_in_line += self.found[duckling] as Bits<2>;
        }
        if follows && Role::of(sprite) == Role::Duckling {
            (self.step - place_in_line as Bits<6> * DUCKLING_GAP_STEPS) as Bits<7>
        } else {
            (TRAIL_STEPS + 8 * maze as u8 + sprite % 8) as Bits<7>
        }
    }
}

/// The foxes walk to and fro in step with each other, as fast as the duck.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Prowl {
    /// Pixels to the right of their dens.
    pub along: Bits<7>,
    pub returning: bool,
}

#[hdl_gen]
impl Prowl {
    /// Moves by one frame.
    pub fn step(&mut self) {
        if self.returning {
            self.returning = self.along != SPEED;
            self.along -= SPEED;
        } else {
            self.returning = self.along == PROWL_ROOMS * ROOM_PIXELS - SPEED;
            self.along += SPEED;
        }
    }
}

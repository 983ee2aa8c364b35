//! The secret, and how a guess is marked against it.

use super::memory::Look;
use crate::prelude::*;

pub const PLACES: usize = 4;
/// Stands in each place until a digit is drawn for it.
const UNDRAWN: u64 = 15;

/// For each place of the secret, whether it holds some digit.
pub type Found = [bool; PLACES];

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Secret {
    /// All different, from the left.
    pub digits: [Bits<4>; PLACES],
    sum: Bits<5>,
}

#[hdl_gen]
impl Secret {
    pub fn undrawn() -> Self {
        Self {
            digits: [UNDRAWN; PLACES],
            sum: 0,
        }
    }

    pub fn is_drawn(self) -> bool {
        self.digits[0] < 10
    }

    /// The sum of its digits.
    pub fn hint(self) -> Decimal<2> {
        Decimal {
            digits: [(self.sum % 10) as Bits<4>, (self.sum / 10) as Bits<4>],
        }
    }

    pub fn find(self, digit: Bits<4>) -> Found {
        let [a, b, c, d] = self.digits;
        [a == digit, b == digit, c == digit, d == digit]
    }

    /// Takes a random number, which was `found`, if it is a digit and no repeat.
    pub fn offer(&mut self, number: Bits<4>, found: Found) {
        if !self.is_drawn() && number < 10 && !found.contains(&true) {
            let [_, b, c, d] = self.digits;
            self.digits = [b, c, d, number];
            self.sum += number as Bits<5>;
        }
    }
}

/// Goes over a guess twice, so that no digit of the secret counts twice. In the first pass, exact
/// digits claim theirs. In the second, the others claim what is left, from left to right.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Marker {
    claimed: Found,
    /// Some digit of the guess is not exact.
    pub has_missed: bool,
}

#[hdl_gen]
impl Marker {
    /// In the second pass, before the digit is counted.
    pub fn mark(self, found: Found, place: usize) -> Look {
        if found[place] {
            Look::Correct
        } else if found
            .iter()
            .zip(self.claimed)
            .any(|(&is_here, is_claimed)| is_here && !is_claimed)
        {
            Look::Present
        } else {
            Look::Absent
        }
    }

    pub fn count(&mut self, found: Found, place: usize, is_first_pass: bool) {
        if is_first_pass && !found[place] {
            self.has_missed = true;
            return;
        }
        for home in 0..PLACES {
            self.claimed[home] |= found[home];
        }
    }
}

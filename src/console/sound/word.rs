//! The words of the sound unit's RAM, which `go-arcade-assets` lays out.
//!
//! ```text
//!            15    12 | 11   9 | 8           0
//! place        age    | style  | address of a note
//! tone       last age | pitch, below 0xa00
//! noise      last age | 1 0 1  | dark, seed
//! rest       last age | 1 1 0  |
//! command    absolute | 1 1 1  | address of a list, or how far to move along it
//! ```
//!
//! A *phrase* is notes and then a command. A voice's *list* holds a place for each of its phrases.

use go_arcade_hdl::prelude::*;

/// The level at each age. Its bits stand for 3, 2 and 1 sixths of a voice's turn on the pin.
const FADE: [u8; 16] = [7, 6, 5, 5, 4, 4, 4, 2, 2, 2, 2, 2, 1, 1, 1, 1];

/// Where a channel has got to.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub address: Bits<9>,
    /// With `plucked` as well, the channel has finished.
    pub fades: Bit,
    pub plucked: Bit,
    pub pulse: Bit,
    /// Ticks since the note began.
    pub age: Bits<4>,
}

#[hdl_gen]
impl Place {
    pub fn of(word: Bits<16>) -> Self {
        Self {
            address: word as Bits<9>,
            fades: word.get_bit(9),
            plucked: word.get_bit(10),
            pulse: word.get_bit(11),
            age: word.get_bits::<4>(12),
        }
    }

    pub fn has_finished(self) -> bool {
        self.fades && self.plucked
    }

    /// Whether the note's wave is high at this phase, and has not died away.
    pub fn is_high(self, phase: Bits<16>) -> bool {
        let has_died = self.plucked && self.age >= 2;
        phase.get_bit(14) && (phase.get_bit(13) || !self.pulse) && !has_died
    }

    /// A pluck is too quick for ticks, so it also goes by the frame within one.
    pub fn level(self, frame: Bits<2>) -> Bits<3> {
        if self.plucked {
            !join_bits::<3, 1, 2>(self.age as Bits<1>, frame)
        } else if self.fades {
            FADE[self.age as usize] as Bits<3>
        } else {
            7
        }
    }
}

/// What the later steps need to know of a word of a phrase.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Word {
    pub is_noise: Bit,
    pub is_silent: Bit,
    pub is_command: Bit,
    /// A noise is dark, or a command is absolute.
    pub flag: Bit,
    /// The next tick ends the note.
    pub is_ending: Bit,
}

#[hdl_gen]
impl Word {
    pub fn of(word: Bits<16>, age: Bits<4>) -> Self {
        let kind = word.get_bits::<3>(9);
        Self {
            is_noise: kind == 0b101,
            is_silent: kind >= 0b110,
            is_command: kind == 0b111,
            flag: if kind.get_bit(1) {
                word.get_bit(12)
            } else {
                word.get_bit(8)
            },
            is_ending: age == word.get_bits::<4>(12),
        }
    }
}

//! The board's colours: three bits each of red, green and blue.

use std::fmt;

use anyhow::Result;

use crate::source::Line;

pub const HINT: &str = "write red, green and blue as three digits from 0 to 7, such as 740";

/// Red, green and blue as three octal digits, so `0o700` is red.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(pub u16);

impl Colour {
    /// The board colour nearest to 8-bit red, green and blue.
    pub fn nearest(rgb: [u8; 3]) -> Self {
        Self(rgb.iter().fold(0, |word, &level| {
            word << 3 | ((u16::from(level) * 7 + 127) / 255)
        }))
    }

    /// Reads three digits from 0 to 7.
    pub fn parse(line: &Line, word: &str) -> Result<Self> {
        if word.len() != 3 || !word.bytes().all(|digit| matches!(digit, b'0'..=b'7')) {
            return Err(line.error(format!("`{word}` is not a colour; {HINT}")));
        }
        Ok(Self(u16::from_str_radix(word, 8)?))
    }

    /// Whether it is a mixture of two other colours, as smoothing makes.
    pub fn is_blend_of(self, first: Self, second: Self) -> bool {
        let level = |colour: Self, shift: u16| f32::from(colour.0 >> shift & 7);
        let is_mixture = |eighths: u8| {
            [0, 3, 6].into_iter().all(|shift| {
                let (from, to) = (level(first, shift), level(second, shift));
                (from + (to - from) * f32::from(eighths) / 8.0 - level(self, shift)).abs() <= 0.5
            })
        };
        self != first && self != second && (1..8).any(is_mixture)
    }

    /// Orders colours from dark to light.
    pub fn brightness(self) -> u16 {
        3 * (self.0 >> 6) + 6 * (self.0 >> 3 & 7) + (self.0 & 7)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:03o}", self.0)
    }
}

/// Colours as a message shows them.
pub fn list<'a>(colours: impl IntoIterator<Item = &'a Colour>) -> String {
    colours
        .into_iter()
        .map(Colour::to_string)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Reads each word as a colour.
pub fn parse_all<'a>(line: &Line, words: impl Iterator<Item = &'a str>) -> Result<Vec<Colour>> {
    words.map(|word| Colour::parse(line, word)).collect()
}

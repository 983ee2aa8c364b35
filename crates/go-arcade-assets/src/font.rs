//! 8x8 fonts: PNGs with 16 glyphs a row, from the space on in ASCII order.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::colour::Colour;
use crate::image::{Image, Pixel};

const GLYPHS_A_ROW: usize = 16;
const INK: u8 = 1;
const SHADOW: u8 = 2;

/// A character's ink, for reading text off a picture: rows from the top, with bit 7 leftmost.
pub type Shape = (char, [u8; 8]);

/// The default is the console's own, `font.png`.
pub struct Font(Image);

impl Default for Font {
    fn default() -> Self {
        Self(Image::decode(include_bytes!("../font.png")).expect("font.png is a PNG"))
    }
}

impl Font {
    pub fn read(path: &Path) -> Result<Self> {
        let (font, name) = (Self(Image::read(path, 8)?), path.display());
        let Image { width, height, .. } = font.0;
        ensure!(
            width == 8 * GLYPHS_A_ROW && height <= 48,
            "{name} is {width}x{height} pixels; a font is 128 wide, and 32 high, or 48 with lower case"
        );
        ensure!(
            font.drawn(' ').is_none() && !font.shapes().is_empty(),
            "{name} is not white on a black or transparent background; draw a font's ink in 777, \
             and leave its first glyph, the space, empty"
        );
        Ok(font)
    }

    /// A character's 64 pixels: 0 behind it, 1 for its ink and 2 for its shadow. A letter that the
    /// font has in one case only serves for both.
    pub fn glyph(&self, character: char) -> Option<Vec<u8>> {
        (self.drawn(character))
            .or_else(|| self.drawn(character.to_ascii_uppercase()))
            .or_else(|| self.drawn(character.to_ascii_lowercase()))
            .or_else(|| (character == ' ').then(|| vec![0; 64]))
    }

    fn drawn(&self, character: char) -> Option<Vec<u8>> {
        let index = (' '..='~').position(|known| known == character)?;
        let (x, y) = (index % GLYPHS_A_ROW * 8, index / GLYPHS_A_ROW * 8);
        let shade = |pixel: Pixel| match pixel {
            None | Some(Colour(0)) => 0,
            Some(Colour(0o777)) => INK,
            Some(_) => SHADOW,
        };
        let pixels = (y < self.0.height).then(|| Vec::from_iter(self.0.square(x, y, 8).map(shade)));
        pixels.filter(|pixels| pixels.iter().any(|&pixel| pixel != 0))
    }

    /// Every character that has ink.
    pub fn shapes(&self) -> Vec<Shape> {
        let row = |row: &[u8]| {
            row.iter()
                .fold(0, |bits, &n| bits << 1 | u8::from(n == INK))
        };
        let shape = |character| {
            let pixels = self.drawn(character)?;
            let rows: [u8; 8] = std::array::from_fn(|y| row(&pixels[y * 8..][..8]));
            (rows != [0; 8]).then_some((character, rows))
        };
        (' '..='~').filter_map(shape).collect()
    }
}

/// The ink of every character of the console's own font.
pub fn glyph_shapes() -> Vec<Shape> {
    Font::default().shapes()
}

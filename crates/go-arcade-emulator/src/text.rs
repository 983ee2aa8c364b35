//! Reads text from pixels: 8x8 glyphs on the grid of a 320x240 picture that is shown doubled.

use crate::picture::{HEIGHT, Picture, WIDTH};

const CELL_PIXELS: usize = 16;
const COLUMNS: usize = WIDTH / CELL_PIXELS;
const ROWS: usize = HEIGHT / CELL_PIXELS;

/// Each character's rows, top first, with the leftmost pixel in bit 7.
pub type Font = [(char, [u8; 8])];

impl Picture {
    /// The 30 rows of 40 characters, with a space where there is no glyph.
    pub fn text(&self, font: &Font) -> Vec<String> {
        let character = |shape| {
            let glyph = font.iter().find(|(_, rows)| Some(*rows) == shape);
            glyph.map_or(' ', |&(character, _)| character)
        };
        let row = |row| (0..COLUMNS).map(move |column| character(self.glyph(font, column, row, 1)));
        (0..ROWS).map(|n| row(n).collect()).collect()
    }

    /// The column and row at which `text` first appears, at its own size or at twice that. It is
    /// matched by shape, so it does not matter if `O` and `0` share one.
    #[track_caller]
    pub fn find_text(&self, font: &Font, text: &str) -> Option<(usize, usize)> {
        // As in `art.txt`, a letter that the font has in one case only serves for both.
        let shapes_of = |character: char| {
            let cases = [
                character,
                character.to_ascii_uppercase(),
                character.to_ascii_lowercase(),
            ];
            let known = cases
                .into_iter()
                .find(|case| font.iter().any(|glyph| glyph.0 == *case));
            assert!(
                known.is_some() || character == ' ',
                "the font has no {character:?}"
            );
            let glyphs = font.iter().filter(|glyph| Some(glyph.0) == known);
            Vec::from_iter(glyphs.map(|glyph| glyph.1).filter(|rows| *rows != [0; 8]))
        };
        let wanted = Vec::from_iter(text.chars().map(shapes_of));
        let fits = |(shape, wanted): (&Option<[u8; 8]>, &Vec<[u8; 8]>)| {
            shape.map_or(wanted.is_empty(), |shape| wanted.contains(&shape))
        };
        let rows_at = |size: usize| (0..ROWS).step_by(size).map(move |row| (row, size));
        rows_at(1).chain(rows_at(2)).find_map(|(row, size)| {
            let columns = (0..COLUMNS).step_by(size);
            let shapes: Vec<_> = columns.map(|n| self.glyph(font, n, row, size)).collect();
            let place = shapes
                .windows(wanted.len())
                .position(|run| run.iter().zip(&wanted).all(fits))?;
            Some((place * size, row))
        })
    }

    /// The glyph that one colour of a cell draws. A shadow or a background can happen to look
    /// like a full stop, so the glyph with the most ink wins.
    fn glyph(&self, font: &Font, column: usize, row: usize, size: usize) -> Option<[u8; 8]> {
        let corner = (row * WIDTH + column) * CELL_PIXELS;
        let mut inks: Vec<(u16, u64)> = Vec::new();
        for at in 0..64 {
            let colour = self.pins()[corner + 2 * size * (at / 8 * WIDTH + at % 8)];
            let bit = 1 << (63 - at);
            match inks.iter_mut().find(|(ink, _)| *ink == colour) {
                Some((_, shape)) => *shape |= bit,
                None => inks.push((colour, bit)),
            }
        }
        let is_glyph = |shape: &u64| font.iter().any(|(_, rows)| *rows == shape.to_be_bytes());
        let glyphs = inks.iter().map(|&(_, shape)| shape).filter(is_glyph);
        (glyphs.max_by_key(|shape| shape.count_ones())).map(u64::to_be_bytes)
    }
}

//! A game's ROM contents, which `build.rs` makes from its folder in `assets/`.

/// The tables behind the picture and the sound.
#[derive(Default)]
pub struct Art {
    /// 32 words a screen. Bits 0-10: where the row starts in `map`; 11-15: its blank fifths.
    pub rows: &'static [u16],
    /// The rows' cell codes, overlapped. The first is the blank cell.
    pub map: &'static [u16],
    /// By cell code. Bits 0-7: the pattern; 8-11: the palette; 12-15: the field.
    pub cells: &'static [u16],
    /// 8x8 patterns, eight 2-bit pixels a word, leftmost in the low bits.
    pub tile_pixels: &'static [u16],
    /// The sprites' patterns, unless they are at the start of `tile_pixels`, to save a block RAM.
    pub sprite_pixels: &'static [u16],
    /// By frame. Bits 0-7: its first pattern; 8-9: its palette; 10: it is one pattern, not four.
    pub sprite_frames: &'static [u16],
    /// 64 words a theme: 12 tile palettes, then 4 sprite palettes. Red is in the top bits.
    pub colours: &'static [u16],
    /// The sound unit's RAM at power-on.
    pub sounds: &'static [u16],
    /// Each sound that is a tune, and its number among the tunes.
    pub tunes: &'static [(u8, u8)],
    /// A bit for each screen on which a pad's Start starts the game, and nothing pauses it.
    pub start_screens: u16,
    /// Fields 12 to 15 are drawn at twice the size.
    pub has_big_cells: bool,
    /// `play.txt`: input that starts and plays the game, for checking bitstreams and for benchmarks.
    pub play_script: &'static str,
    /// The ink of each character, with which a test reads the screen.
    pub font: &'static [(char, [u8; 8])],
    /// The folder's name.
    pub folder: &'static str,
    /// Its art and sound files, by name, which an arcade links with its menu's.
    pub files: &'static [(&'static str, &'static [u8])],
    /// What is wrong in the folder, if anything. The tables are then out of date, and never played.
    pub mistakes: &'static str,
}

/// Unpacks `tile_pixels` or `sprite_pixels`.
pub(crate) fn pixels(words: &[u16]) -> impl Iterator<Item = u16> {
    words
        .iter()
        .flat_map(|word| (0..8).map(move |pixel| word >> (2 * pixel) & 3))
}

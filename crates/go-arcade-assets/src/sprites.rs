//! Cuts sprites' PNGs into frames, and lays the frames out as 8x8 patterns.

use std::path::Path;

use anyhow::Result;

use crate::image::Image;
use crate::mistakes::Mistakes;
use crate::module::Module;
use crate::palettes::{Drawing, Palettes};
use crate::placement::{Options, TILE_PIXELS, TILE_SIDE_PX};
use crate::source::Line;

const FRAME_SIDE_PX: usize = 16;
const PATTERNS_A_FRAME: usize = 4;

/// One `sprite` line.
pub struct Sprite {
    pub name: String,
    /// Its frames' patterns: one each if it is small, and otherwise four.
    drawing: Drawing,
    is_small: bool,
}

impl Sprite {
    pub fn read(
        line: &Line,
        name: String,
        path: &Path,
        options: &Options,
        palettes: &Palettes,
    ) -> Result<Self> {
        let image = Image::read(path, 1).map_err(|error| error.context(line.place()))?;
        let fits_a_tile = image.width.max(image.height) <= TILE_SIDE_PX;
        let cut = options.cut.unwrap_or([if fits_a_tile { 1 } else { 2 }; 2]);
        let is_small = cut == [1, 1];
        if !is_small && cut.iter().any(|tiles| tiles % 2 == 1) {
            return Err(line.error("for a sprite, cut= takes 1,1 or two even numbers"));
        }
        let [width, height] = cut.map(|tiles| tiles * TILE_SIDE_PX);
        let image = image.padded(width, height);
        if image.width % width != 0 || image.height % height != 0 {
            return Err(line.error(format!(
                "{} does not divide into frames of {width}x{height} pixels; resize it, or give \
                 a frame's size in tiles with cut=W,H",
                path.display()
            )));
        }
        let side = if is_small { width } else { FRAME_SIDE_PX };
        let pixels = corners((0, 0), (image.width, image.height), (width, height))
            .flat_map(|corner| corners(corner, (width, height), (side, side)))
            .flat_map(|corner| corners(corner, (side, side), (TILE_SIDE_PX, TILE_SIDE_PX)))
            .flat_map(|(x, y)| image.square(x, y, TILE_SIDE_PX));
        let drawing = Drawing::Coloured {
            pixels: pixels.collect(),
            frame_pixels: width * height,
            palette: options.palette(line, palettes)?,
            place: format!("{}: the sprite {}", line.place(), path.display()),
        };
        Ok(Self {
            name,
            drawing,
            is_small,
        })
    }
}

/// The top left corners of the parts of a rectangle, row by row.
fn corners(
    (left, top): (usize, usize),
    (width, height): (usize, usize),
    part: (usize, usize),
) -> impl Iterator<Item = (usize, usize)> {
    let row = move |y| (left..left + width).step_by(part.0).map(move |x| (x, y));
    (top..top + height).step_by(part.1).flat_map(row)
}

struct Frame {
    pixels: Vec<u8>,
    palette: usize,
}

/// The frames of all the games in a cartridge, by their numbers.
#[derive(Default)]
pub struct Frames(Vec<Option<Frame>>);

impl Frames {
    /// The next frame's number.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Adds a game's sprites, and gives its palettes with those that they needed.
    pub fn add(
        &mut self,
        sprites: &[Sprite],
        mut palettes: Palettes,
        names: &mut Module,
        mistakes: &mut Mistakes,
    ) -> Palettes {
        palettes.fit(sprites.iter().map(|sprite| &sprite.drawing), mistakes);
        if palettes.colours.is_empty() {
            palettes.colours.push(Vec::new());
        }
        for (is_small, patterns) in [(false, PATTERNS_A_FRAME), (true, 1)] {
            let of_size = sprites.iter().filter(|sprite| sprite.is_small == is_small);
            for (index, Sprite { name, drawing, .. }) in of_size.enumerate() {
                if is_small && index == 0 {
                    // A small frame's number then ends as its pattern's does, which saves logic.
                    let aligned = self.count().next_multiple_of(PATTERNS_A_FRAME);
                    self.0.resize_with(aligned, || None);
                }
                let (palette, pixels) = palettes.number(drawing, mistakes);
                names.add_constant("sprite", name, self.count() as u64);
                names.add_constant("sprite_palette", name, palette as u64);
                let frames = pixels.chunks(patterns * TILE_PIXELS).map(<[u8]>::to_vec);
                (self.0).extend(frames.map(|pixels| Some(Frame { pixels, palette })));
            }
        }
        for (name, number) in palettes.names.iter().zip(0..) {
            names.add_constant("sprite_palette", name, number);
        }
        palettes
    }

    /// The patterns' pixels, and each frame's word of `Art::sprite_frames`.
    pub fn lay_out(&self) -> (Vec<u8>, Vec<u16>) {
        let mut pixels = Vec::new();
        let mut words = Vec::from_iter((0..self.count()).map(|n| (n * PATTERNS_A_FRAME) as u16));
        for is_small in [false, true] {
            for (word, frame) in words.iter_mut().zip(&self.0) {
                let of_size = |frame: &&Frame| (frame.pixels.len() == TILE_PIXELS) == is_small;
                if let Some(frame) = frame.as_ref().filter(of_size) {
                    let pattern = pixels.len() / TILE_PIXELS;
                    *word = (usize::from(is_small) << 10 | frame.palette << 8 | pattern) as u16;
                    pixels.extend(&frame.pixels);
                }
            }
        }
        (pixels, words)
    }
}

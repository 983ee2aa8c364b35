//! PNG files as board colours.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use png::{Decoder, Transformations};

use crate::colour::Colour;

const MAX_SIDE_PX: u32 = 2048;

/// A colour, or `None` where the picture is transparent.
pub type Pixel = Option<Colour>;

/// A decoded picture.
pub struct Image {
    pub width: usize,
    pub height: usize,
    pixels: Vec<Pixel>,
}

impl Image {
    /// Reads a PNG whose sides are multiples of `grid` pixels.
    pub fn read(path: &Path, grid: usize) -> Result<Self> {
        let name = path.display();
        let bytes = fs::read(path).with_context(|| format!("cannot open {name}"))?;
        let image = Self::decode(&bytes).with_context(|| format!("cannot use {name} as a PNG"))?;
        let Self { width, height, .. } = image;
        ensure!(
            width % grid == 0 && height % grid == 0,
            "{name} is {width}x{height} pixels; make both sides multiples of {grid}"
        );
        Ok(image)
    }

    /// Decodes a PNG of any colour type and depth.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.starts_with(b"\x89PNG"),
            "it is in another format; export it as a PNG"
        );
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder
            .set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        ensure!(
            width.max(height) <= MAX_SIDE_PX,
            "it is {width}x{height} pixels, and the limit is {MAX_SIDE_PX} a side"
        );
        let mut buffer = vec![0; reader.output_buffer_size().context("it is too large")?];
        let frame = reader.next_frame(&mut buffer)?;
        let pixels = buffer
            .chunks_exact(frame.color_type.samples())
            .map(|pixel| match *pixel {
                [.., 0..128] => None,
                [red, green, blue, _] => Some(Colour::nearest([red, green, blue])),
                _ => Some(Colour::nearest([pixel[0]; 3])),
            });
        Ok(Self {
            width: width as usize,
            height: height as usize,
            pixels: pixels.collect(),
        })
    }

    /// At least this large, with transparent pixels added above and to the right.
    pub fn padded(&self, least_width: usize, least_height: usize) -> Self {
        let (width, height) = (self.width.max(least_width), self.height.max(least_height));
        let mut pixels = vec![None; width * (height - self.height)];
        for row in self.pixels.chunks(self.width) {
            pixels.extend(row);
            pixels.resize(pixels.len() + width - self.width, None);
        }
        Self {
            width,
            height,
            pixels,
        }
    }

    /// The pixels of the square whose top left corner is at `x`, `y`, row by row.
    pub fn square(&self, x: usize, y: usize, side: usize) -> impl Iterator<Item = Pixel> {
        (y..y + side)
            .flat_map(move |row| &self.pixels[row * self.width + x..][..side])
            .copied()
    }
}

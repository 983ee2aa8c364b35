//! Turns the text or picture of one line of `art.txt` into tiles.

use std::path::Path;

use anyhow::Result;

use crate::font::Font;
use crate::image::Image;
use crate::palettes::{Drawing, Palettes};
use crate::source::Line;

pub const TILE_SIDE_PX: usize = 8;
pub const TILE_PIXELS: usize = TILE_SIDE_PX * TILE_SIDE_PX;
const MAX_NUMBER: usize = 256;

/// One cell of the tile layer.
pub struct Tile {
    /// One frame, or several of which the game picks one.
    pub drawing: Drawing,
    /// The name by which the game knows that this cell is being drawn.
    pub field: Option<String>,
    /// Drawn at twice the size.
    pub big: bool,
    pub place: String,
}

/// The `key=value` words at the end of a line. Sizes and places are in tiles.
#[derive(Default)]
pub struct Options {
    pub like: Option<String>,
    pub fill: Option<[usize; 2]>,
    pub size: usize,
    /// What `pad=` says: whether Start starts the game, and does not pause it.
    pub pad_starts: Option<bool>,
    crop: Option<[usize; 4]>,
    pub cut: Option<[usize; 2]>,
    frames: usize,
    palette: Option<String>,
    field: Option<String>,
}

impl Options {
    /// Reads the options that `form`, the line's syntax, lists.
    pub fn parse(line: &Line, form: &str, words: &[&str]) -> Result<Self> {
        let mut options = Self {
            size: 1,
            frames: 1,
            ..Self::default()
        };
        for word in words {
            let (key, value) = word.split_once('=').unwrap_or_default();
            let key = key.to_ascii_lowercase();
            let listed = form.contains(&format!("{key}="));
            match key.as_str() {
                "like" if listed => options.like = Some(line.name(value)?),
                "pad" if listed => {
                    options.pad_starts = Some(match value.to_ascii_lowercase().as_str() {
                        "start" => true,
                        "pause" => false,
                        _ => return Err(line.error("write pad=start or pad=pause")),
                    });
                }
                "fill" if listed => options.fill = Some(numbers(line, &key, value, [1, 1])?),
                "size" if listed => options.size = line.integer(value, &key, 1..=2)?,
                "crop" if listed => options.crop = Some(numbers(line, &key, value, [0, 0, 1, 1])?),
                "cut" if listed => options.cut = Some(numbers(line, &key, value, [1, 1])?),
                "frames" if listed => options.frames = line.integer(value, &key, 1..=MAX_NUMBER)?,
                "palette" if listed => options.palette = Some(line.name(value)?),
                "field" if listed => options.field = Some(line.name(value)?),
                _ => {
                    let remedy = if key.is_empty() {
                        "; put quotes round anything with a space in it"
                    } else {
                        ""
                    };
                    return Err(line.error(format!("`{word}` does not belong in `{form}`{remedy}")));
                }
            }
        }
        Ok(options)
    }

    /// The palette that the line asks for, if any.
    pub fn palette(&self, line: &Line, palettes: &Palettes) -> Result<Option<usize>> {
        self.palette
            .as_ref()
            .map(|name| palettes.named(line, name))
            .transpose()
    }

    fn tile(&self, line: &Line, drawing: Drawing) -> Tile {
        Tile {
            drawing,
            field: self.field.clone(),
            big: self.size == 2,
            place: line.place(),
        }
    }
}

fn numbers<const N: usize>(
    line: &Line,
    key: &str,
    value: &str,
    least: [usize; N],
) -> Result<[usize; N]> {
    let words: Vec<&str> = value.split(',').collect();
    if words.len() != N {
        return Err(line.error(format!(
            "{key}= takes {N} numbers, with commas and no spaces"
        )));
    }
    let mut numbers = least;
    for (number, word) in numbers.iter_mut().zip(words) {
        *number = line.integer(word, &format!("a number in {key}="), *number..=MAX_NUMBER)?;
    }
    Ok(numbers)
}

/// A rectangle of tiles, row by row.
pub struct Stamp {
    pub width: usize,
    pub height: usize,
    pub tiles: Vec<Tile>,
}

impl Stamp {
    /// A tile for each character or, as a `choice`, one tile with a frame for each.
    pub fn text(
        line: &Line,
        text: &str,
        choice: bool,
        (font, palette): (&Font, usize),
        options: &Options,
    ) -> Result<Self> {
        if text.is_empty() {
            return Err(line.error("the text is empty; write some, or remove the line"));
        }
        if choice && options.field.is_none() {
            return Err(line.error("add field=NAME, so that the game can choose a character"));
        }
        let glyph = |character: char| {
            font.glyph(character).ok_or_else(|| {
                line.error(format!(
                    "the font has no `{character}`; use letters, digits and plain signs, or add a `font`"
                ))
            })
        };
        let mut glyphs = text.chars().map(glyph).collect::<Result<Vec<Vec<u8>>>>()?;
        if choice {
            glyphs = vec![glyphs.concat()];
        }
        let tile = |pixels: Vec<u8>| options.tile(line, Drawing::Numbered { pixels, palette });
        Ok(Self {
            width: glyphs.len(),
            height: 1,
            tiles: glyphs.into_iter().map(tile).collect(),
        })
    }

    /// The tiles of a PNG, whose frames stand side by side.
    pub fn picture(
        line: &Line,
        path: &Path,
        options: &Options,
        palettes: &Palettes,
    ) -> Result<Self> {
        let name = path.display();
        let image = Image::read(path, TILE_SIDE_PX).map_err(|error| error.context(line.place()))?;
        let (columns, rows) = (image.width / TILE_SIDE_PX, image.height / TILE_SIDE_PX);
        let [left, top, all_frames, height] = options.crop.unwrap_or([0, 0, columns, rows]);
        if left + all_frames > columns || top + height > rows {
            return Err(line.error(format!(
                "crop= leaves {name}, which is {columns}x{rows} tiles"
            )));
        }
        let frames = options.frames;
        if all_frames % frames != 0 {
            let size = format!("{all_frames} tiles across");
            return Err(line.error(format!("{name}: {size} do not divide into {frames} frames")));
        }
        let width = all_frames / frames;
        let palette = options.palette(line, palettes)?;
        let tiles = (0..width * height).map(|index| {
            let (x, y) = (
                (left + index % width) * TILE_SIDE_PX,
                (top + index / width) * TILE_SIDE_PX,
            );
            let frame =
                |frame: usize| image.square(x + frame * width * TILE_SIDE_PX, y, TILE_SIDE_PX);
            let pixels = (0..frames).flat_map(frame).collect();
            let place = format!("{}: the tile of {name} at pixel {x},{y}", line.place());
            options.tile(
                line,
                Drawing::Coloured {
                    pixels,
                    frame_pixels: TILE_PIXELS,
                    palette,
                    place,
                },
            )
        });
        Ok(Self {
            width,
            height,
            tiles: tiles.collect(),
        })
    }

    /// The tiles' indices, one `cut` after another, each row by row.
    pub fn block_order(
        &self,
        line: &Line,
        options: &Options,
    ) -> Result<impl Iterator<Item = usize> + use<>> {
        let Self { width, height, .. } = *self;
        let [across, down] = options.cut.unwrap_or([width, height]);
        if width % across != 0 || height % down != 0 {
            return Err(line.error(format!(
                "{width}x{height} tiles cannot be cut={across},{down}"
            )));
        }
        Ok((0..width * height).map(move |index| {
            let (piece, within) = (index / (across * down), index % (across * down));
            let x = piece % (width / across) * across + within % across;
            let y = piece / (width / across) * down + within / across;
            y * width + x
        }))
    }
}

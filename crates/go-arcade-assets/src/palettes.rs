//! Fits the colours of tiles or sprites into the few palettes that the console has.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};

use crate::colour::{self, Colour};
use crate::image::Pixel;
use crate::mistakes::Mistakes;
use crate::source::Line;

/// The pixels of a tile or sprite: all its frames, one after another.
#[derive(Clone)]
pub enum Drawing {
    /// Already numbered within a declared palette, as text is.
    Numbered { pixels: Vec<u8>, palette: usize },
    /// From a PNG. `place` says where, for errors; `palette` is the one it must use, if any.
    Coloured {
        pixels: Vec<Pixel>,
        frame_pixels: usize,
        palette: Option<usize>,
        place: String,
    },
}

/// The palettes of one layer: those declared by name, then those made to fit the pictures.
#[derive(Clone)]
pub struct Palettes {
    pub names: Vec<String>,
    pub colours: Vec<Vec<Colour>>,
    layer: Layer,
}

/// Tiles have four colours; sprites have three, as number 0 is transparent.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Tile,
    Sprite,
}

impl Layer {
    pub fn noun(self) -> &'static str {
        if self == Self::Tile { "tile" } else { "sprite" }
    }

    pub fn colours(self) -> usize {
        if self == Self::Tile { 4 } else { 3 }
    }

    pub fn palettes(self) -> usize {
        if self == Self::Tile { 12 } else { 4 }
    }
}

impl Palettes {
    pub fn new(layer: Layer) -> Self {
        Self {
            names: Vec::new(),
            colours: Vec::new(),
            layer,
        }
    }

    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// The number of the palette declared as `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names
            .iter()
            .position(|other| other.eq_ignore_ascii_case(name))
    }

    /// The same, for a line that needs it.
    pub fn named(&self, line: &Line, name: &str) -> Result<usize> {
        let kind = format!("{} palette", self.layer.noun());
        self.find(name).ok_or_else(|| line.undefined(&kind, name))
    }

    /// Adds a palette by name. One with a faulty colour is added too, so that its uses are no mistakes.
    pub fn declare(&mut self, line: &Line, name: &str, words: &[&str]) -> Result<()> {
        let (noun, limit) = (self.layer.noun(), self.layer.palettes());
        self.names.push(line.new_name(name, self.names.iter())?);
        self.colours.push(Vec::new());
        let mut colours = colour::parse_all(line, words.iter().copied())?;
        let (least, most) = (self.layer.colours() - 2, self.layer.colours());
        if !(least..=most).contains(&colours.len()) {
            let hint = colour::HINT;
            return Err(line.error(format!("give `{name}` {least} to {most} colours; {hint}")));
        }
        // Unnamed colours repeat the first, so that text in a two-colour palette has no shadow.
        colours.resize(most, colours[0]);
        self.colours[self.names.len() - 1] = colours;
        if self.names.len() > limit {
            return Err(line.error(format!(
                "the console has {limit} {noun} palettes; remove one"
            )));
        }
        Ok(())
    }

    /// Whether every declared palette has its colours.
    pub fn are_whole(&self) -> bool {
        self.colours.iter().all(|colours| !colours.is_empty())
    }

    /// Adds palettes until each drawing has one that holds all its colours.
    pub fn fit<'a>(
        &mut self,
        drawings: impl Iterator<Item = &'a Drawing>,
        mistakes: &mut Mistakes,
    ) {
        let (noun, room, limit) = (
            self.layer.noun(),
            self.layer.colours(),
            self.layer.palettes(),
        );
        let mut needs = Vec::new();
        for drawing in drawings {
            if let Drawing::Coloured {
                pixels,
                frame_pixels,
                palette: None,
                place,
            } = drawing
            {
                let colours = self.colours_of(pixels);
                if colours.len() <= room {
                    needs.push((colours, place));
                } else {
                    mistakes.add(anyhow!(
                        "{place} has {} colours ({}), and a {noun} may have {room}; {}",
                        colours.len(),
                        colour::list(&colours),
                        self.remedy_for_colours(pixels, *frame_pixels)
                    ));
                }
            }
        }
        // The most colourful first, so that plainer ones find a home in their palettes.
        needs.sort_by_key(|(colours, _)| std::cmp::Reverse(colours.len()));
        let declared = self.names.len();
        for (colours, place) in needs {
            let missing = |palette: &[Colour]| -> Vec<Colour> {
                colours
                    .iter()
                    .filter(|colour| !palette.contains(colour))
                    .copied()
                    .collect()
            };
            if self
                .colours
                .iter()
                .any(|palette| missing(palette).is_empty())
            {
                continue;
            }
            let roomy = self.colours[declared..]
                .iter_mut()
                .filter(|palette| palette.len() + missing(palette).len() <= room)
                .min_by_key(|palette| missing(palette).len());
            if let Some(palette) = roomy {
                palette.extend(missing(palette));
            } else if self.colours.len() < limit {
                self.colours.push(missing(&[]));
            } else {
                let used: Vec<String> = self.colours.iter().map(colour::list).collect();
                mistakes.add(anyhow!(
                    "{place} needs a new palette ({}), and all {limit} {noun} palettes are taken; \
                     draw it in the colours of one: {}",
                    colour::list(&colours),
                    used.join(", ")
                ));
            }
        }
        // One order for all, so that a shape drawn in two palettes is stored once.
        for palette in &mut self.colours[declared..] {
            palette.sort_by_key(|colour| (colour.brightness(), *colour));
        }
    }

    /// The cure for the likeliest cause of too many colours.
    fn remedy_for_colours(&self, pixels: &[Pixel], frame_pixels: usize) -> String {
        let (colours, room) = (self.colours_of(pixels), self.layer.colours());
        let drawn = Vec::from_iter(BTreeSet::from_iter(pixels.iter().flatten().copied()));
        let area = |colour: Colour| pixels.iter().filter(|&&n| n == Some(colour)).count();
        let is_edge = |&&colour: &&Colour| {
            let larger = || {
                drawn
                    .iter()
                    .filter(move |&&other| area(other) > area(colour))
            };
            larger().any(|&first| larger().any(|&second| colour.is_blend_of(first, second)))
        };
        let mut frames = pixels.chunks(frame_pixels);
        if frames.all(|frame| self.colours_of(frame).len() <= room) {
            let change = match self.layer {
                Layer::Tile => "`tile.recolour`",
                Layer::Sprite => "`sprite.palette`",
            };
            format!(
                "its frames share one palette, so draw them all in the same colours, name those \
                 with palette=, and change to another palette with {change}"
            )
        } else if drawn.len() <= room {
            "its transparent pixels count as the backdrop's colour, so paint them in one of the \
             others, or give it a palette="
                .to_owned()
        } else if self.layer == Layer::Sprite && !pixels.contains(&None) && drawn.len() == room + 1
        {
            "make its background transparent".to_owned()
        } else if drawn.len() > 4 * room
            || drawn.len() - drawn.iter().filter(is_edge).count() <= room
        {
            "draw it with smoothing (anti-aliasing) off, as each shade is a colour".to_owned()
        } else {
            let mut rarest = drawn.clone();
            rarest.sort_by_key(|&colour| area(colour));
            rarest.truncate(colours.len() - room);
            let rarest = colour::list(&rarest);
            format!("paint over the least used ({rarest}) in the others")
        }
    }

    /// A fitted drawing's palette, and its pixels as colour numbers.
    pub fn number(&self, drawing: &Drawing, mistakes: &mut Mistakes) -> (usize, Vec<u8>) {
        let (pixels, wanted, place) = match drawing {
            Drawing::Numbered { pixels, palette } => return (*palette, pixels.clone()),
            Drawing::Coloured {
                pixels,
                palette,
                place,
                ..
            } => (pixels, palette, place),
        };
        let needed = self.colours_of(pixels);
        let holds_all = |palette: &Vec<Colour>| needed.iter().all(|c| palette.contains(c));
        let number = wanted
            .or_else(|| self.colours.iter().position(holds_all))
            .unwrap_or(0);
        let palette = &self.colours[number];
        let first = u8::from(self.layer == Layer::Sprite);
        let behind = if wanted.is_some() {
            None
        } else {
            self.backdrop()
        };
        let mut missing = BTreeSet::new();
        let numbered = pixels.iter().map(|pixel| {
            let colour = pixel.or(behind)?;
            let index = palette.iter().position(|other| *other == colour);
            missing.extend(index.is_none().then_some(colour));
            Some(first + index? as u8)
        });
        let numbered = numbered.map(Option::unwrap_or_default).collect();
        // A drawing that chose no palette and found none was reported by `fit`.
        if wanted.is_some() && !missing.is_empty() {
            mistakes.add(anyhow!(
                "{place} uses the colour {}, which the palette `{}` lacks; add it there, or use one of {}",
                colour::list(&missing),
                self.names[number],
                colour::list(palette)
            ));
        }
        (number, numbered)
    }

    /// What a tile shows where its PNG is transparent.
    fn backdrop(&self) -> Option<Colour> {
        (self.layer == Layer::Tile).then(|| self.colours[0][0])
    }

    fn colours_of(&self, pixels: &[Pixel]) -> BTreeSet<Colour> {
        pixels
            .iter()
            .filter_map(|pixel| pixel.or(self.backdrop()))
            .collect()
    }
}

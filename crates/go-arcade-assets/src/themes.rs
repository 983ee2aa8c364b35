//! Themes: whole sets of colours, of which a game chooses one for each row.

use anyhow::Result;

use crate::colour::{self, Colour};
use crate::module::Module;
use crate::palettes::{Layer, Palettes};
use crate::source::Line;

/// A name, and what it changes.
pub type Theme = (String, Vec<Swap>);

/// One change that a theme makes.
pub enum Swap {
    Colour {
        from: Colour,
        to: Colour,
    },
    Palette {
        layer: Layer,
        number: usize,
        colours: Vec<Colour>,
    },
}

impl Swap {
    /// Reads `COLOUR=COLOUR` or `PALETTE=COLOUR,...`.
    pub fn parse(line: &Line, word: &str, layers: [&Palettes; 2]) -> Result<Self> {
        let (from, to) = word.split_once('=').ok_or_else(|| {
            line.error(format!(
                "`{word}` has no `=`; write a change such as 000=700"
            ))
        })?;
        for palettes in layers {
            if let Some(number) = palettes.find(from) {
                let layer = palettes.layer();
                let colours = colour::parse_all(line, to.split(','))?;
                if colours.len() > layer.colours() {
                    return Err(line.error(format!("`{from}` holds {} colours", layer.colours())));
                }
                return Ok(Swap::Palette {
                    layer,
                    number,
                    colours,
                });
            }
        }
        Ok(Swap::Colour {
            from: Colour::parse(line, from)?,
            to: Colour::parse(line, to)?,
        })
    }
}

/// A game's part of the colour ROM. Theme 0 is the colours as drawn.
pub fn rom(themes: &[Theme], layers: [&Palettes; 2], names: &mut Module) -> Vec<u16> {
    let mut rom = Vec::new();
    for ((name, _), number) in themes.iter().zip(1..) {
        names.add_constant("theme", name, number);
    }
    for swaps in std::iter::once(&Vec::new()).chain(themes.iter().map(|theme| &theme.1)) {
        for palettes in layers {
            for number in 0..palettes.layer().palettes() {
                let mut words = [0; 4];
                let first = usize::from(palettes.layer() == Layer::Sprite);
                for (word, colour) in words[first..]
                    .iter_mut()
                    .zip(themed(palettes, number, swaps))
                {
                    *word = colour.0;
                }
                rom.extend(words);
            }
        }
    }
    rom
}

/// A palette's colours under a theme.
fn themed(palettes: &Palettes, palette: usize, swaps: &[Swap]) -> Vec<Colour> {
    let drawn = palettes.colours.get(palette).map_or(&[][..], Vec::as_slice);
    let mut colours = drawn.to_vec();
    for swap in swaps {
        match swap {
            Swap::Colour { from, to } => {
                colours
                    .iter_mut()
                    .zip(drawn)
                    .filter(|(_, was)| *was == from)
                    .for_each(|(now, _)| *now = *to);
            }
            Swap::Palette {
                layer,
                number,
                colours: new,
            } if *layer == palettes.layer() && *number == palette => {
                colours.iter_mut().zip(new).for_each(|(now, to)| *now = *to);
            }
            Swap::Palette { .. } => {}
        }
    }
    colours
}

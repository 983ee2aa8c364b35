//! Collisions, read off the picture as it is drawn.

use super::art::{palette, sprite_palette};
use crate::prelude::*;

/// In the river's palettes, the colours before this one are water.
const FIRST_SOLID_COLOUR: u64 = 2;

/// What the frog has touched in this picture.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    /// Some pixel of the frog was on a vehicle, the hedge or an alligator's head.
    pub struck: bool,
    /// Some pixel of its back was over land, or over something that floats.
    pub footing: bool,
}

#[hdl_gen]
impl Touch {
    pub fn feel(&mut self, pixel: Pixel, in_river: bool) {
        if pixel.on_sprite {
            self.struck |= pixel.tile_palette >= palette::HEDGE && pixel.tile_colour != 0;
            self.footing |= pixel.sprite_palette == sprite_palette::BACK
                && (!in_river || pixel.tile_colour >= FIRST_SOLID_COLOUR);
        }
    }
}

//! The sprite layer: sixteen sprites of 16x16 or 8x8, any number of them on a line.
//!
//! Each row of pixels is two VGA lines, and the line buffer has two halves:
//!
//! ```text
//!              reads        writes
//! even line    this row     the next row: a sprite in each 32 clocks, a pixel in each 2
//! odd line     this row     zeros over this row, just behind the beam
//! ```

use go_arcade_hdl::prelude::*;

use crate::art::Art;
use crate::port::{Beam, Sprite};

/// The row of one sprite that is being drawn into the line buffer.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Strip {
    is_drawn: Bit,
    left: Bits<9>,
    /// That of its left half.
    pattern: Bits<8>,
    row: Bits<3>,
    is_small: Bit,
    flip_x: Bit,
    palette: Bits<2>,
}

#[hdl_gen]
impl Strip {
    /// Where a sprite crosses the row after `y`. `frame` is its word of `Art::sprite_frames`.
    fn of(sprite: Sprite, frame: Bits<11>, y: Bits<8>) -> Self {
        // From -16 at its top row to -1 at its bottom one.
        let depth = y - sprite.bottom;
        let row = depth as Bits<4> ^ if sprite.flip_y { 15 } else { 0 };
        let (pattern, is_small) = (frame as Bits<8>, frame.get_bit(10));
        // Leaving hidden sprites out frees a game that names every palette of the lookup.
        let has_own_palette = sprite.palette.get_bit(2) && sprite.visible;
        Self {
            is_drawn: sprite.visible && depth / 16 == 15 && (depth.get_bit(3) || !is_small),
            left: sprite.left,
            pattern: if is_small {
                pattern
            } else {
                pattern.replace_bit(1, row.get_bit(3))
            },
            row: row as Bits<3>,
            is_small,
            flip_x: sprite.flip_x,
            palette: if has_own_palette {
                frame.get_bits::<2>(8)
            } else {
                sprite.palette as Bits<2>
            },
        }
    }

    fn pixel_address(self, column: Bits<4>) -> Bits<14> {
        let column = if self.flip_x { !column } else { column };
        let pattern = self.pattern | (column.get_bit(3) && !self.is_small) as Bits<8>;
        join_bits::<14, 8, 6>(pattern, join_bits::<6, 3, 3>(self.row, column as Bits<3>))
    }
}

/// Gives the pixel at x on the odd clock of `line_clock` = 2x + 17. Empty at power-on.
#[derive(LogicBlock, Default)]
pub struct SpriteLayer {
    pub clock: Signal<In, Clock>,
    /// The block RAMs are ready to be written.
    pub ready: Signal<In, Bit>,
    /// Where the beam is.
    pub beam: Signal<In, Beam>,
    /// A pixel to read from the patterns, on an odd clock.
    pub address: Signal<Out, Bits<14>>,
    /// That pixel, a clock later.
    pub data: Signal<In, Bits<2>>,
    /// Sprite number `beam.sprite`.
    pub sprite: Signal<In, Sprite>,
    /// The palette of the pixel being drawn.
    pub palette: Signal<Out, Bits<2>>,
    /// Its colour within that palette; 0 where there is no sprite.
    pub colour: Signal<Out, Bits<2>>,
    line_buffer: BlockRam<Bits<4>, 10>,
    strip: DFF<Strip>,
    target_x: DFF<Bits<9>>,
    /// `data` is to the right of a small sprite.
    is_outside: DFF<Bit>,
    _frames: &'static [u16],
}

impl SpriteLayer {
    pub fn new(art: &Art) -> Self {
        Self {
            _frames: art.sprite_frames,
            ..Self::default()
        }
    }
}

impl Logic for SpriteLayer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, strip, target_x, is_outside);
        clock!(self, clock, line_buffer);
        let (beam, sprite, strip) = (self.beam.val(), self.sprite.val(), self.strip.q.val());
        let x = beam.line_clock.get_bits::<9>(1);
        let is_clearing = beam.line.get_bit(0);

        let mut frame = (sprite.frame as Bits<11>) << 2;
        for number in 0..self._frames.len() {
            if sprite.frame as usize == number {
                frame = self._frames[number] as Bits<11>;
            }
        }
        if beam.line_clock % 32 == 30 {
            self.strip.d.next = Strip::of(sprite, frame, beam.y);
            if is_clearing || x.get_bit(8) {
                self.strip.d.next.is_drawn = false;
                self.strip.d.next.left = 0;
            }
        }

        // The buffer is read 8 pixels late, in step with the tiles. So a sprite's columns go to
        // `left` plus 8 to 23, and taking them in the order 8-15, 0-7 needs no adder for that.
        let column = x as Bits<4> ^ 8;
        let step = (x % 16).replace_bit(4, column.get_bit(3));
        self.address.next = strip.pixel_address(column);
        self.is_outside.d.next = strip.is_small && column.get_bit(3);
        self.target_x.d.next = strip.left + if strip.is_drawn { step } else { x };

        let colour = if is_clearing {
            bits(0)
        } else {
            self.data.val()
        };
        let is_inked = strip.is_drawn && !self.is_outside.q.val() && self.data.val() != 0;
        let (shown_half, is_even) = (beam.y.get_bit(0), !beam.line_clock.get_bit(0));
        let written_half = shown_half == is_clearing;
        self.line_buffer.write_data.next = join_bits::<4, 2, 2>(strip.palette, colour);
        self.line_buffer.write_enable.next =
            self.ready.val() && is_even && (is_clearing || is_inked);
        self.line_buffer.write_address.next =
            join_bits::<10, 1, 9>(written_half as Bits<1>, self.target_x.q.val());
        self.line_buffer.read_address.next = join_bits::<10, 1, 9>(shown_half as Bits<1>, x);

        let pixel = self.line_buffer.read_data.val();
        self.palette.next = pixel.get_bits::<2>(2);
        self.colour.next = if self._frames.is_empty() {
            0
        } else {
            pixel as Bits<2>
        };
    }
}

//! What a game says of a sprite, and ways to place one.

use go_arcade_hdl::prelude::*;

/// A 16x16 or 8x8 picture in front of the tiles. The default is hidden.
#[derive(LogicStruct, Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// Whether to draw it.
    pub visible: Bit,
    /// The x of its left column. 497 to 511 are partly off the left edge.
    pub left: Bits<9>,
    /// The y of its bottom row. 240 to 254 are partly below the screen.
    pub bottom: Bits<8>,
    /// One of `art::sprite`, plus the frame's place in its PNG.
    pub frame: Bits<6>,
    /// One of `art::sprite_palette`. The default is [`Sprite::OWN_PALETTE`].
    pub palette: Bits<3>,
    /// Swap left and right.
    pub flip_x: Bit,
    /// Swap top and bottom.
    pub flip_y: Bit,
}

impl Sprite {
    /// As a `palette`: the one in which the frame was drawn.
    pub const OWN_PALETTE: u64 = 4;
}

#[hdl_gen]
impl Sprite {
    /// A frame, visible and in its own palette.
    pub fn of(frame: Bits<6>) -> Self {
        Self {
            visible: true,
            frame,
            ..Self::default()
        }
    }

    /// With left and right swapped, or not.
    pub fn flipped(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// With its left column and its bottom row here. It is cut off at every edge of the screen, and
    /// never comes back at another, as the bare fields do when they wrap round.
    pub fn at(self, left: i16, bottom: i16) -> Self {
        // These bounds are the cheapest, and a sprite between them and the screen is not seen.
        let is_near = (-128..384).contains(&left) && (0..256).contains(&bottom);
        Self {
            visible: self.visible && is_near,
            left: left as Bits<9>,
            bottom: bottom as Bits<8>,
            ..self
        }
    }

    /// One 16x16 piece of a larger sprite, which `art.txt` makes with `cut=`. The place, the flips
    /// and `frame` are those of the whole, whose frames are `ACROSS * DOWN` numbers apart.
    ///
    /// `number` counts the pieces, and wraps round, so `beam.sprite` serves.
    pub fn piece<const ACROSS: u8, const DOWN: u8>(
        self,
        number: Bits<4>,
        left: i16,
        bottom: i16,
    ) -> Self {
        let number = number as u8 % (ACROSS * DOWN);
        let (column, row) = (number % ACROSS, number / ACROSS);
        let across = if self.flip_x {
            ACROSS - 1 - column
        } else {
            column
        };
        let above = if self.flip_y { row } else { DOWN - 1 - row };
        let piece = Self {
            frame: self.frame + number as Bits<6>,
            ..self
        };
        piece.at(
            left.wrapping_add(16 * across as i16),
            bottom.wrapping_sub(16 * above as i16),
        )
    }
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            visible: false,
            left: 0.into(),
            bottom: 0.into(),
            frame: 0.into(),
            palette: Self::OWN_PALETTE.into(),
            flip_x: false,
            flip_y: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pixels that a sprite covers, as the sprite layer sees it.
    fn covered(sprite: Sprite) -> impl Iterator<Item = (i16, i16)> {
        let (left, bottom) = (sprite.left.index() as i16, sprite.bottom.index() as i16);
        let pixels = (0..256).map(move |n| ((left + n % 16) & 511, (bottom - 15 + n / 16) & 255));
        pixels.filter(move |&(x, y)| sprite.visible && x < 320 && y < 240)
    }

    #[test]
    fn a_large_sprite_covers_its_own_place_on_the_screen_and_no_other() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (left, bottom) = (rng.i16(-600..900), rng.i16(-300..560));
            let whole = Sprite::of(bits(6)).flipped(rng.bool());
            let pieces = (6..12).map(|number| whole.piece::<3, 2>(bits(number), left, bottom));
            let mut seen = Vec::from_iter(pieces.flat_map(covered));
            seen.sort();
            let column = |x| ((bottom - 31).max(0)..(bottom + 1).min(240)).map(move |y| (x, y));
            let expected = (left.max(0)..(left + 48).min(320)).flat_map(column);
            assert!(seen.into_iter().eq(expected), "at {left}, {bottom}");
        }
    }

    #[test]
    fn flipping_a_large_sprite_swaps_its_pieces() {
        let top_left = |flip_x, flip_y| {
            let whole = Sprite {
                flip_y,
                ..Sprite::of(bits(6)).flipped(flip_x)
            };
            let mut pieces = (0..6).map(|number| whole.piece::<3, 2>(bits(number), 0, 31));
            pieces
                .find(|piece| piece.left == 0 && piece.bottom == 15)
                .unwrap()
                .frame
                .index()
        };
        assert_eq!(
            [
                top_left(false, false),
                top_left(true, false),
                top_left(false, true)
            ],
            [6, 8, 9]
        );
    }
}

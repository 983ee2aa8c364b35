//! Everything that passes between a game and the console.
//!
//! The picture is 320x240 and has no frame buffer. As the beam moves, the console asks what is
//! there, and the game answers:
//!
//! | The console asks about | The game answers with | Within |
//! |---|---|---|
//! | `beam.row` | `view` | 14 clocks of a line's start |
//! | `column` and `field` | `tile` | 15 clocks of `column`, which is 12 of `field` |
//! | `beam.sprite` | `sprite` | 30 clocks |
//!
//! Change what is drawn only while `beam.blanking` is set, and the picture never tears. Synthesis
//! removes whatever a game leaves unused.

use go_arcade_hdl::prelude::*;

/// A game's one connection to the console.
#[derive(LogicInterface, Default)]
pub struct GamePort {
    /// Go back to the title. High from power-on, and after the chord or R, until the next `tick`.
    pub reset: Signal<In, Bit>,
    /// High for one clock a frame, after the last line, unless the player has paused. Drawing
    /// resumes 34,000 clocks later.
    pub tick: Signal<In, Bit>,
    /// The player has paused, so `tick` and `frames` stand still. What moves without them must too.
    pub paused: Signal<In, Bit>,
    /// Counts frames, for animation. Steps with `tick`.
    pub frames: Signal<In, Bits<8>>,
    /// The newest bits of a 23-bit LFSR, which gains one each clock. Draws that must be
    /// unrelated to each other should be 32 clocks apart.
    pub random: Signal<In, Bits<8>>,
    /// The switches, and the keys and buttons that stand for them. Changes only as a frame ends.
    pub controls: Signal<In, Controls>,
    /// Single keys that are down. May change on any clock.
    pub keys: Signal<In, Keys>,
    /// Digits as they are typed.
    pub typing: Signal<In, Typing>,
    /// No tune is playing: the last was marked `once` and is over. Read it with `tick`.
    pub tune_ended: Signal<In, Bit>,
    /// Where the picture is being drawn.
    pub beam: Signal<In, Beam>,
    /// The tile column being asked about: screen x plus `view.scroll`, in tiles.
    pub column: Signal<In, Bits<9>>,
    /// The `field` that `art.txt` gives that cell, or 0; three clocks behind `column`.
    pub field: Signal<In, Bits<4>>,
    /// What is being drawn, for collisions that follow the picture.
    pub pixel: Signal<In, Pixel>,
    /// What to show on this row.
    pub view: Signal<Out, View>,
    /// What to change in this cell.
    pub tile: Signal<Out, Tile>,
    /// Sprite number `beam.sprite`.
    pub sprite: Signal<Out, Sprite>,
    /// One of `art::sound`, or 0 to change nothing. An effect starts in place of any other effect.
    /// A tune starts unless it is the last one asked for, so it may be named on every clock.
    pub sound: Signal<Out, Bits<5>>,
    /// The digits and the LEDs.
    pub panel: Signal<Out, Panel>,
}

/// The controls that all games share. A press lasts one frame, so read it with `tick`.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// SW1, W, the up arrow or the pad's up is down.
    pub up: Bit,
    /// SW2, A, the left arrow or the pad's left is down.
    pub left: Bit,
    /// SW3, D, the right arrow or the pad's right is down.
    pub right: Bit,
    /// SW4, S, the down arrow or the pad's down is down.
    pub down: Bit,
    /// `up` has just begun.
    pub up_pressed: Bit,
    /// `left` has just begun.
    pub left_pressed: Bit,
    /// `right` has just begun.
    pub right_pressed: Bit,
    /// `down` has just begun.
    pub down_pressed: Bit,
    /// SW3, Enter, or the pad's Start or A has just been pressed.
    pub start: Bit,
    /// SW1 itself is down.
    pub sw1: Bit,
    /// SW2 itself is down.
    pub sw2: Bit,
    /// SW3 itself is down.
    pub sw3: Bit,
    /// SW4 itself is down.
    pub sw4: Bit,
    /// Esc was pressed, or all four switches, or Select and Start, have been down for two seconds.
    pub menu: Bit,
    /// The pad's own buttons that are down.
    pub pad: Pad,
}

/// An NES or SNES pad, less Select and Start, which are the console's.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Pad {
    /// A, or an SNES pad's B.
    pub a: Bit,
    /// B, or an SNES pad's Y.
    pub b: Bit,
    pub up: Bit,
    pub down: Bit,
    pub left: Bit,
    pub right: Bit,
}

/// One flag for each key that a game can hold.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Keys {
    pub w: Bit,
    pub a: Bit,
    pub s: Bit,
    pub d: Bit,
    pub j: Bit,
    pub k: Bit,
    pub up: Bit,
    pub left: Bit,
    pub down: Bit,
    pub right: Bit,
    pub space: Bit,
    pub enter: Bit,
}

/// Keys as events. A key's automatic repeats do not count.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Typing {
    /// High for one clock when `key` is pressed.
    pub typed: Bit,
    /// The last of these to be pressed: a digit, [`Typing::BACKSPACE`] or [`Typing::ENTER`].
    pub key: Bits<4>,
    /// The scan code of the last key of any kind.
    pub scan_code: Bits<8>,
}

impl Typing {
    pub const BACKSPACE: u64 = 10;
    pub const ENTER: u64 = 11;
}

/// Where the picture is being drawn.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Beam {
    /// The clock within the line: 992 to 1023, then 0 to 767. Half of it is the x being asked about.
    pub line_clock: Bits<10>,
    /// The VGA line: 0 to 479, then 979 to 1023 in blanking.
    pub line: Bits<10>,
    /// Half of `line`: the pixel row.
    pub y: Bits<8>,
    /// The tile row, 0 to 29 in the picture.
    pub row: Bits<5>,
    /// The sprite being asked about. Higher numbers are drawn in front.
    pub sprite: Bits<4>,
    /// Between the last line of one picture and the first of the next.
    pub blanking: Bit,
}

/// The two layers at the pixel being drawn.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Pixel {
    /// A sprite is drawn here. The other fields count only on clocks when this is set.
    pub on_sprite: Bit,
    /// That sprite's palette.
    pub sprite_palette: Bits<2>,
    /// The palette of the tile behind it.
    pub tile_palette: Bits<4>,
    /// Which of that palette's colours the tile has here.
    pub tile_colour: Bits<2>,
}

/// What a row of tiles shows.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    /// One of `art::screen`.
    pub screen: Bits<4>,
    /// One of `art::theme`, or 0 for the colours as drawn.
    pub theme: Bits<3>,
    /// Pixels to move the row to the left.
    pub scroll: Bits<12>,
}

/// A game's changes to one 8x8 cell. The default changes nothing.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Tile {
    /// Which frame of a `choice`, or of a picture with `frames`, to show.
    pub frame: Bits<8>,
    /// Added to the number of the cell's palette.
    pub recolour: Bits<4>,
    /// Show `block` in place of the screen's cell. `field` follows it one clock later.
    pub use_block: Bit,
    /// One of `art::block`, plus the tile's place within it.
    pub block: Bits<8>,
    /// Swap the cell's left and right.
    pub flip_x: Bit,
}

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

/// What the board itself shows.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Panel {
    /// The left seven-segment digit, in hexadecimal.
    pub left_digit: Bits<4>,
    /// The right one.
    pub right_digit: Bits<4>,
    /// Bit 0 lights D1, the leftmost LED.
    pub leds: Bits<4>,
    /// For the arcade's menu: loads this flash image, unless it is 0.
    pub launch: Bits<2>,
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

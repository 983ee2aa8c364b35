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

pub use super::sprite::Sprite;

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

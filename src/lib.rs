//! Five VGA games in RustHDL for the Nandland Go Board.
//!
//! A game is a block with a [`GamePort`](prelude::GamePort). The [`console`] gives it a picture,
//! controls and sound, and [`design`] makes it something that `synth` builds and `emulate` plays.

mod arcade;
mod design;
pub mod games;
mod icestick;
mod macros;
pub mod parts;

pub use arcade::{Entry, arcade, entry};
#[doc(hidden)]
pub use bytemuck::must_cast;
pub use design::{catalog_of, design, player};
pub use games::catalog;
pub use go_arcade_console as console;
pub use go_arcade_hdl::{Bench, write_verilog};
pub use go_arcade_tools::{
    Build, Catalog, Colour, Design, GifOptions, Line, Masher, Picture, Player, Tone, build,
    command, emulate, keypad, synth,
};

/// RustHDL's prelude with exact Verilog, and what a game needs of the console.
pub mod prelude {
    pub use go_arcade_hdl::prelude::*;

    pub use crate::console::art::Art;
    pub use crate::console::game::Game;
    pub use crate::console::port::{
        Beam, Controls, GamePort, Keys, Pad, Panel, Pixel, Sprite, Tile, Typing, View,
    };
    pub use crate::console::rom::FittedRom;
    pub use crate::parts::{Countdown, Decimal, FreshPress, Hitbox};
    pub use crate::{game, include_art};
}

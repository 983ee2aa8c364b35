//! The synth, emulate and keypad commands, for any list of designs.

mod catalog;
mod command;
mod emulate;
mod exit;
mod keypad;
mod player;
#[cfg(test)]
mod probe;
mod synth;

pub use catalog::{Catalog, Design, Image, MakeBlock};
pub use command::command;
pub use emulate::emulate;
pub use go_arcade_emulator::{Colour, GifOptions, Line, Masher, Picture, Tone};
pub use keypad::{KeyLink, keypad};
pub use player::Player;
pub use synth::{Build, build, synth};

//! A virtual Nandland Go Board, seen only through its pins.
//!
//! A [`Circuit`] is a netlist wired to pins by a pin file. A [`GoBoard`] runs it, with switches,
//! a keyboard and a serial port on its inputs, and a [`Monitor`], [`Lamps`] and a [`Speaker`] on
//! its outputs.

mod board;
mod checks;
mod circuit;
mod input;
mod output;
mod picture;
pub mod pins;
mod probes;
mod record;
pub mod replica;
mod scan;
mod text;
mod values;
mod window;

pub use board::{GoBoard, History, Line, Settings};
pub use circuit::Circuit;
pub use input::{Control, Event, Key, Masher, PinChange, Script, Stimulus};
pub use output::{Fault, Lamps, Monitor, SAMPLE_HZ, Speaker, Tone};
pub use picture::{Colour, HEIGHT, Picture, WIDTH};
pub use record::{GifOptions, GifRecorder, OutputFile, VcdRecorder, WavRecorder, Waves};
pub use text::Font;
pub use window::{BoardWindow, Command, KeyWindow, Status};

/// The board's oscillator.
pub const CLOCK_HZ: u64 = 25_000_000;
/// One frame of 640x480 VGA. Frames are counted from power-on, whatever the syncs do.
pub const FRAME_CLOCKS: u64 = 420_000;

//! The devices that watch the FPGA's output pins.

mod fault;
mod lamps;
mod monitor;
mod speaker;
mod terminal;

pub use fault::Fault;
pub use lamps::{Lamps, read_digit};
pub use monitor::Monitor;
pub use speaker::{SAMPLE_HZ, Speaker, Tone};
pub(crate) use terminal::Terminal;

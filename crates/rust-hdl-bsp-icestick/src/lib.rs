//! iCE40 HX1K boards for RustHDL, and the flow from Verilog to bitstream.

mod blocks;
mod board;
mod flash;
mod flow;
mod pin_file;

pub use blocks::{IceStickPll, WarmBoot};
pub use board::{BLOCK_RAMS, Board, LOGIC_CELLS};
pub use flash::{Iceprog, MAX_IMAGES, flash_image};
pub use flow::{Bitstream, Figures, Flow, Synthesis, Usage};
pub use pin_file::{Pin, PinFile};

//! iCE40 HX1K boards for RustHDL: their figures, their pin files and the chip's hard blocks.

mod blocks;
mod board;
mod pin_file;

pub use blocks::{IceStickPll, WarmBoot};
pub use board::{BLOCK_RAMS, Board, LOGIC_CELLS, check_block_rams};
pub use pin_file::{Pin, PinFile};

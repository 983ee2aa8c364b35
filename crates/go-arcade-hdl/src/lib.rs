//! RustHDL blocks as Verilog that means what the Rust means.
//!
//! [`write_verilog`] works in three steps:
//!
//! 1. `source` walks the blocks, and `record` runs each `update` on symbols, which leaves one
//!    expression for each signal.
//! 2. `circuit` holds those expressions, and refuses what would differ between RustHDL's simulator
//!    and a chip.
//! 3. `verilog` prints the expressions so that no width or sign is left to Verilog's rules.

mod bench;
mod casts;
mod circuit;
mod data;
mod files;
#[doc(hidden)]
pub mod hdl_support;
mod memory;
mod numbers;
mod record;
mod register;
mod restore;
mod source;
mod verilog;
mod waveform;

pub use bench::Bench;
pub use files::write_verilog;
pub use restore::{Values, levels, restore};
/// RustHDL itself, for the widgets that its prelude leaves out.
pub use rust_hdl;

/// RustHDL's prelude, with exact versions of the items that would otherwise differ on the chip.
pub mod prelude {
    pub use go_arcade_macros::{LogicBlock, LogicState, LogicStruct, hdl_gen};
    pub use rust_hdl::prelude::*;

    pub use crate::casts::{join_bits, signed_bit_cast};
    pub use crate::files::{
        generate_verilog, generate_verilog as generate_verilog_unchecked, yosys_validate,
    };
    pub use crate::memory::{BlockRam, BlockRom};
    pub use crate::numbers::{IntegerMethods, SignedMethods};
    pub use crate::register::DFFWithInit;

    #[doc(hidden)]
    pub use crate::hdl_support;
}

/// Puts a refusal's place and cause in one message, which then reads whole however it is printed.
fn one_line(error: anyhow::Error) -> anyhow::Error {
    anyhow::anyhow!("{error:#}")
}

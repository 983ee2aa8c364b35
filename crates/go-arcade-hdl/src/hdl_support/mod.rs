//! What the macros' output refers to. The prelude brings this module into scope.

mod blocks;
mod built_in;
mod native;
mod twin;

pub use blocks::*;
pub use built_in::twins;
pub use native::*;
pub use rust_hdl::prelude::{
    Bits, Block, Logic, Probe, Synth, TypeDescriptor, VCDValue, Verilog, VerilogLiteral,
};
pub use twin::*;

pub use crate::circuit::operators::{Binary, Operator};
pub use crate::data::{
    Data, Packed, enum_descriptor, enum_width, struct_descriptor, waveform_value,
};
pub use crate::record::{Handle, Key, MISSING, Recorder, UNIT, truth};
pub use crate::restore::{Fields, NotRestored, Restore, Unpack};
pub use crate::source::channel::{announce_type, describe};

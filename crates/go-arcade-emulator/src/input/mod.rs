//! The devices that drive the FPGA's input pins, and the scripts that work them.

mod control;
mod listener;
mod masher;
mod pad;
mod script;
mod stimulus;
mod wire;

pub use control::{Control, Key};
pub use masher::Masher;
pub(crate) use pad::Pad;
pub use script::{Event, Script};
pub use stimulus::{PinChange, Stimulus};
pub(crate) use wire::UART_BIT_CLOCKS;

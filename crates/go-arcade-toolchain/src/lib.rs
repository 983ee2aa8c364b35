//! Installs and runs Yosys, nextpnr and IceStorm, and reads and writes their netlists.

mod cache;
pub mod json;
mod pinned;
mod process;
mod progress;
mod system;
mod tools;

pub use cache::{cache_folder, cache_key};
pub use process::{Limits, ToolFailure};
pub use progress::Progress;
pub use tools::{Tool, Toolchain};

//! Installs and runs Yosys, nextpnr and IceStorm, and reads and writes their netlists.

mod cache;
pub mod json;
mod pinned;
mod progress;
mod tools;

pub use cache::{cache_folder, cache_key};
pub use progress::Progress;
pub use tools::{Tool, ToolFailure, Toolchain};

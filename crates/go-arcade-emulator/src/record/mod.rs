//! Files that record a run. Each is written as the run goes, so memory does not grow.

mod file;
mod gif;
mod vcd;
mod wav;
mod waves;

pub use file::OutputFile;
pub use gif::{GifOptions, GifRecorder};
pub use vcd::VcdRecorder;
pub use wav::WavRecorder;
pub use waves::Waves;

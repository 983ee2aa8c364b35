//! The sound pin as a WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::{OutputFile, SAMPLE_HZ};

/// The format counts its bytes in 32 bits.
const MOST_SAMPLES: u32 = 12 * 3600 * SAMPLE_HZ;

/// Writes 16-bit mono sound.
pub struct WavRecorder {
    file: OutputFile,
    writer: hound::WavWriter<BufWriter<File>>,
}

impl WavRecorder {
    /// Starts a recording that will become `path`.
    pub fn create(path: &Path) -> Result<Self> {
        let file = OutputFile::create(path)?;
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: SAMPLE_HZ,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let writer = hound::WavWriter::new(file.share()?, format)?;
        Ok(Self { file, writer })
    }

    /// Appends samples.
    pub fn add(&mut self, samples: &[i16]) -> Result<()> {
        ensure!(
            self.writer.len() < MOST_SAMPLES,
            "a WAV file holds at most 12 hours"
        );
        for &sample in samples {
            self.writer
                .write_sample(sample)
                .map_err(|error| self.file.named(error))?;
        }
        Ok(())
    }

    /// Completes the file.
    pub fn finish(self) -> Result<()> {
        self.writer
            .finalize()
            .map_err(|error| self.file.named(error))?;
        self.file.finish()
    }
}

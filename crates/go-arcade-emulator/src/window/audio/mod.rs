//! Live sound, through the computer's default output.

#[cfg_attr(target_os = "linux", path = "alsa.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal.rs")]
mod device;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use crate::SAMPLE_HZ;

/// Samples come a frame at a time, so after running dry the output waits for 50 ms of them.
const HEAD_START: usize = SAMPLE_HZ as usize / 20;
/// Older samples are dropped, so that sound never lags the picture by more than 150 ms.
const MOST_QUEUED: usize = 3 * HEAD_START;

pub(super) struct Audio {
    queue: Arc<Mutex<Queue>>,
    _output: device::Output,
}

impl Audio {
    pub fn open() -> Result<Self> {
        let queue = Arc::<Mutex<Queue>>::default();
        let _output = device::Output::open(Arc::clone(&queue))?;
        Ok(Self { queue, _output })
    }

    pub fn play(&self, samples: &[i16]) {
        if let Ok(mut queue) = self.queue.lock() {
            queue.add(samples);
        }
    }
}

#[derive(Default)]
struct Queue {
    samples: VecDeque<i16>,
    is_flowing: bool,
}

impl Queue {
    fn add(&mut self, samples: &[i16]) {
        self.samples.extend(samples);
        let excess = self.samples.len().saturating_sub(MOST_QUEUED);
        self.samples.drain(..excess);
    }

    /// The next sample, or silence.
    fn take(&mut self) -> i16 {
        self.is_flowing = self.samples.len() >= if self.is_flowing { 1 } else { HEAD_START };
        let is_flowing = self.is_flowing;
        self.samples.pop_front_if(|_| is_flowing).unwrap_or(0)
    }
}

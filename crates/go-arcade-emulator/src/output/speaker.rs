//! A speaker on the sound pin.

use std::collections::VecDeque;

use crate::CLOCK_HZ;

/// Samples a second.
pub const SAMPLE_HZ: u32 = 48_000;
/// Like a coupling capacitor, this makes a steady pin silent at either level.
const DECAY_PER_SAMPLE: f32 = 0.995;
const VOLUME: f32 = 8000.0;
/// 20 Hz: rising edges further apart are clicks, not a tone.
const LONGEST_PERIOD_CLOCKS: u64 = CLOCK_HZ / 20;
const MOST_TONES: usize = 4096;

/// A square wave of steady pitch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// Its pitch.
    pub hz: f64,
    /// Its whole periods.
    pub cycles: u32,
    /// The clock of its first rising edge.
    pub start_clock: u64,
}

/// Hears tones, and makes samples once asked to.
#[derive(Clone, Default)]
pub struct Speaker {
    is_high: bool,
    last_rise: Option<u64>,
    has_moved: bool,
    tones: VecDeque<Tone>,
    sampler: Option<Sampler>,
}

impl Speaker {
    /// Whether the pin has changed since the last call.
    pub fn take_sounded(&mut self) -> bool {
        std::mem::take(&mut self.has_moved)
    }

    /// The tones of two or more periods since the last call, up to the last few thousand.
    pub fn take_tones(&mut self) -> Vec<Tone> {
        (self.tones.drain(..).filter(|tone| tone.cycles > 1)).collect()
    }

    /// The samples since the last call, or since [`crate::GoBoard::sample_sound`].
    pub fn take_samples(&mut self) -> Vec<i16> {
        let sampler = self.sampler.as_mut();
        sampler.map_or(Vec::new(), |sampler| std::mem::take(&mut sampler.samples))
    }

    pub(crate) fn start_sampling(&mut self, clock: u64) {
        self.sampler.get_or_insert_with(|| Sampler {
            time: clock * u64::from(SAMPLE_HZ),
            ..Sampler::default()
        });
    }

    pub(crate) fn run_to(&mut self, clock: u64) {
        if let Some(sampler) = &mut self.sampler {
            sampler.run_to(clock, self.is_high);
        }
    }

    pub(crate) fn change(&mut self, clock: u64, is_high: bool) {
        if is_high == self.is_high {
            return;
        }
        self.run_to(clock);
        self.is_high = is_high;
        self.has_moved = true;
        if is_high && let Some(rise) = self.last_rise.replace(clock) {
            self.hear_period(rise, clock - rise);
        }
    }

    fn hear_period(&mut self, start_clock: u64, period: u64) {
        let hz = CLOCK_HZ as f64 / period as f64;
        match self.tones.back_mut() {
            Some(tone) if (tone.hz / hz - 1.0).abs() < 0.02 => tone.cycles += 1,
            _ => {
                if self.tones.len() == MOST_TONES {
                    self.tones.pop_front();
                }
                // A silence is kept as a single cycle: it parts two notes of one pitch.
                let hz = if period > LONGEST_PERIOD_CLOCKS {
                    0.0
                } else {
                    hz
                };
                self.tones.push_back(Tone {
                    hz,
                    cycles: 1,
                    start_clock,
                });
            }
        }
    }
}

/// Averages the pin over each sample, so that pulse-width modulation is heard as a level.
#[derive(Clone, Default)]
struct Sampler {
    /// In units of which a clock is `SAMPLE_HZ` and a sample `CLOCK_HZ`.
    time: u64,
    time_high: u64,
    steady_level: f32,
    samples: Vec<i16>,
}

impl Sampler {
    fn run_to(&mut self, clock: u64, is_high: bool) {
        let end = clock * u64::from(SAMPLE_HZ);
        while self.time < end {
            let sample_end = (self.time / CLOCK_HZ + 1) * CLOCK_HZ;
            let until = sample_end.min(end);
            self.time_high += u64::from(is_high) * (until - self.time);
            self.time = until;
            if until == sample_end {
                let level = std::mem::take(&mut self.time_high) as f32 / CLOCK_HZ as f32;
                let swing = level - self.steady_level;
                self.steady_level = level - swing * DECAY_PER_SAMPLE;
                self.samples.push((swing * VOLUME) as i16);
            }
        }
    }
}

impl Speaker {
    /// For a [`crate::replica`].
    pub(crate) fn facts() -> serde_json::Value {
        serde_json::json!({
            "pin": crate::pins::SOUND,
            "sampleHz": SAMPLE_HZ,
            "decay": DECAY_PER_SAMPLE,
            "volume": VOLUME,
        })
    }
}

//! A speaker on the sound pin.

use std::collections::VecDeque;

use crate::CLOCK_HZ;

/// Samples a second.
pub const SAMPLE_HZ: u32 = 48_000;
/// Like a coupling capacitor, this makes a steady pin silent at either level.
const DECAY_PER_SAMPLE: f64 = 0.995;
const VOLUME: f64 = 16000.0;
/// 31 us: the speaker follows nothing faster. The console's voices take turns in just this time,
/// so that their turns leave no whistle in the samples.
const SMOOTHING_CLOCKS: u64 = 768;
/// 20 Hz: rising edges further apart are clicks, not a tone.
const LONGEST_PERIOD_CLOCKS: u64 = CLOCK_HZ / 20;
const MOST_TONES: usize = 4096;

/// A wave of steady pitch, which is heard as such only when it sounds alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// Its mean pitch.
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
    last_fall: Option<u64>,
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

    /// Takes the samples, and makes no more.
    pub fn stop_sampling(&mut self) -> Vec<i16> {
        self.sampler
            .take()
            .map_or(Vec::new(), |sampler| sampler.samples)
    }

    pub(crate) fn start_sampling(&mut self, clock: u64) {
        self.sampler
            .get_or_insert_with(|| Sampler::starting_at(clock));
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
        if !is_high {
            self.last_fall = Some(clock);
        } else if self
            .last_fall
            .is_none_or(|fall| clock - fall >= SMOOTHING_CLOCKS)
            && let Some(rise) = self.last_rise.replace(clock)
        {
            self.hear_period(rise, clock - rise);
        }
    }

    fn hear_period(&mut self, start_clock: u64, period: u64) {
        let hz = CLOCK_HZ as f64 / period as f64;
        let is_like = |tone: &Tone| {
            let error = (CLOCK_HZ as f64 / tone.hz - period as f64).abs();
            error < (period as f64 / 50.0).max(SMOOTHING_CLOCKS as f64 + 0.5)
        };
        match self.tones.back_mut() {
            Some(tone) if is_like(tone) => {
                // The first period is left out of the mean, as a note may begin partway through one.
                let (counted, mean) = (f64::from(tone.cycles), CLOCK_HZ as f64 / tone.hz);
                tone.hz = CLOCK_HZ as f64 * counted / (mean * (counted - 1.0) + period as f64);
                tone.cycles += 1;
            }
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

/// A sample is the share of the last [`SMOOTHING_CLOCKS`] for which the pin was high.
#[derive(Clone, Default)]
struct Sampler {
    clock: u64,
    clocks_high: u64,
    /// The number of the next sample to end.
    next: u64,
    /// `clocks_high` at the start of that sample, and of any later one that has begun.
    begun: VecDeque<u64>,
    steady_level: f64,
    samples: Vec<i16>,
}

impl Sampler {
    fn starting_at(clock: u64) -> Self {
        let next = ((clock + 1) * u64::from(SAMPLE_HZ)).div_ceil(CLOCK_HZ);
        Self {
            clock,
            next,
            ..Self::default()
        }
    }

    fn run_to(&mut self, clock: u64, is_high: bool) {
        let end_of = |sample: u64| sample * CLOCK_HZ / u64::from(SAMPLE_HZ);
        let high_by =
            |then: u64| self.clocks_high + u64::from(is_high) * then.saturating_sub(self.clock);
        let start_of = |sample: u64| end_of(sample).saturating_sub(SMOOTHING_CLOCKS);
        while start_of(self.next + self.begun.len() as u64) <= clock {
            self.begun
                .push_back(high_by(start_of(self.next + self.begun.len() as u64)));
        }
        while let Some(at_start) = self.begun.pop_front_if(|_| end_of(self.next) <= clock) {
            let level = (high_by(end_of(self.next)) - at_start) as f64 / SMOOTHING_CLOCKS as f64;
            let swing = level - self.steady_level;
            self.steady_level = level - swing * DECAY_PER_SAMPLE;
            self.samples.push((swing * VOLUME) as i16);
            self.next += 1;
        }
        (self.clocks_high, self.clock) = (high_by(clock), clock);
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
            "smoothingClocks": SMOOTHING_CLOCKS,
        })
    }
}

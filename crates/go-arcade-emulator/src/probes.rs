//! What is logged inside the FPGA while it runs.

use std::sync::Arc;

use go_arcade_engine::{Log, Machine, Signal};

use crate::GoBoard;
use crate::checks::{CHECKS, Checks, Words};

/// The name of the log of waveforms.
pub(crate) const WAVES: &str = "waves";

/// The chosen signals at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    /// In half clocks since the image started. Inputs change at even times, and edges at odd.
    pub time: u64,
    /// Laid out as an entry of the log.
    pub words: &'a [u64],
}

#[derive(Clone, Default)]
pub(crate) struct Probes {
    checks: Arc<Checks>,
    checks_log: Option<Log>,
    pub said: Words,
    /// A design without a clock has no log, and changes only with its inputs.
    log: Option<Log>,
    /// The logged signals, each with its first bit in an entry, as one signal.
    tap: Option<(Signal, Vec<usize>)>,
    /// Whether the design has each of the logged signals.
    pub present: Vec<bool>,
    words: usize,
    pub is_recording: bool,
    /// Each sample's time, and then its words.
    samples: Vec<u64>,
}

impl Probes {
    pub fn new(machine: &Machine, checks: Checks) -> Self {
        Self {
            checks: Arc::new(checks),
            checks_log: machine.log(CHECKS),
            ..Self::default()
        }
    }

    /// `signals` are those that the machine's log of waveforms was given.
    pub fn add_waves(&mut self, machine: &Machine, signals: &[(String, usize)]) {
        let (mut found, mut places, mut end) = (Vec::new(), Vec::new(), Log::TIME_BITS);
        let mut present = Vec::new();
        for (name, width) in signals {
            let signal = machine.signal(name).ok();
            let signal = signal.filter(|signal| (signal.name(), signal.width()) == (name, *width));
            present.push(signal.is_some());
            if let Some(signal) = signal {
                found.push(signal);
                places.extend(end..end + width);
            }
            end += width;
        }
        *self = Self {
            checks: self.checks.clone(),
            checks_log: machine.log(CHECKS),
            log: machine.log(WAVES),
            tap: Some((machine.joined(&found), places)),
            present,
            words: end.div_ceil(64),
            ..Self::default()
        }
    }

    /// As [`Machine::run`], but it stops short of what would overfill a log.
    pub fn run(&mut self, machine: &mut Machine, trace: &mut [u64]) -> usize {
        let waves = self.log.as_ref().filter(|_| self.is_recording);
        let [waves, checks] =
            [waves, self.checks_log.as_ref()].map(|log| log.map(|log| (log, log.mark(machine))));
        let length = trace.len().min(Log::ENTRIES);
        let clocks = machine.run(&mut trace[..length]);
        if let Some((log, mark)) = waves {
            log.read(machine, mark, |clock, words| {
                // What an edge finds, the edge before it made.
                self.samples.push((2 * clock).saturating_sub(1));
                self.samples.extend(words);
            });
        }
        if let Some((log, mark)) = checks.filter(|_| self.said.panic.is_none()) {
            log.read(machine, mark, |_, entry| {
                self.checks.read(entry, &mut self.said)
            });
        }
        clocks
    }

    /// Samples the signals as the last edge left them, or else as the inputs have since made them.
    pub fn sample(&mut self, machine: &Machine, is_after_inputs: bool) {
        if let Some((signal, places)) = self.tap.as_ref().filter(|_| self.is_recording) {
            self.samples
                .push((2 * machine.clocks()).saturating_sub(u64::from(!is_after_inputs)));
            let start = self.samples.len();
            self.samples.resize(start + self.words, 0);
            for (level, place) in machine.read_bits(signal).into_iter().zip(places) {
                self.samples[start + place / 64] |= u64::from(level) << (place % 64);
            }
        }
    }

    /// In order, but for some that repeat an earlier one with a time before it.
    pub fn samples(&self) -> impl Iterator<Item = Sample<'_>> {
        let samples = self.samples.chunks_exact(1 + self.words);
        samples.map(|sample| Sample {
            time: sample[0],
            words: &sample[1..],
        })
    }

    pub fn forget(&mut self) {
        self.samples.clear();
    }

    /// Takes over from the probes of the design that ran before.
    pub fn follow(&mut self, before: &mut Probes) {
        self.samples = std::mem::take(&mut before.samples);
        self.said = std::mem::take(&mut before.said);
    }
}

impl GoBoard {
    /// What the design's `println!`s have printed since the last call.
    pub fn take_printed(&mut self) -> String {
        std::mem::take(&mut self.fpga.probes.said.printed)
    }

    /// Where and why the Rust would first have panicked since the last call, which should have
    /// been in this frame or at the end of the one before.
    pub fn take_panic(&mut self) -> Option<String> {
        let panic = self.fpga.probes.said.panic.take()?;
        let frame = self.clock().saturating_sub(1) / crate::FRAME_CLOCKS;
        Some(format!("in frame {frame}, the game panicked at {panic}"))
    }
}

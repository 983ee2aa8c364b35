//! What is logged inside the FPGA while it runs.

use go_arcade_engine::{Log, Machine, Signal};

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
    /// `signals` are those that the machine's log of waveforms was given.
    pub fn new(machine: &Machine, signals: &[(String, usize)]) -> Self {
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
        Self {
            log: machine.log(WAVES),
            tap: Some((machine.joined(&found), places)),
            present,
            words: end.div_ceil(64),
            ..Self::default()
        }
    }

    /// As [`Machine::run`].
    pub fn run(&mut self, machine: &mut Machine, trace: &mut [u64]) -> usize {
        let Some(log) = self.log.as_ref().filter(|_| self.is_recording) else {
            return machine.run(trace);
        };
        assert!(trace.len() <= Log::ENTRIES);
        let mark = log.mark(machine);
        let clocks = machine.run(trace);
        log.read(machine, mark, |clock, words| {
            // What an edge finds, the edge before it made.
            self.samples.push((2 * clock).saturating_sub(1));
            self.samples.extend(words);
        });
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
    }
}

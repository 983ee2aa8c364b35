//! Named signals as a waveform file.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};
use go_arcade_engine::{Log, Signal};

use crate::{CLOCK_HZ, Circuit, GoBoard, OutputFile};

const HALF_CLOCK_NS: u64 = 1_000_000_000 / CLOCK_HZ / 2;

/// The signals that a waveform file holds.
#[derive(Clone)]
pub struct Waves {
    /// Names and widths, in the order of the log.
    signals: Vec<(String, usize)>,
    clocks: Vec<String>,
}

impl Waves {
    /// Each name is a signal, or a block for all the signals in it. With no names, it is the top
    /// module's.
    pub fn choose(flash: &[Circuit], names: &[String]) -> Result<Self> {
        let machines = || flash.iter().map(|circuit| &circuit.machine);
        // The clock would be most of the file, so it is drawn only when asked for by name.
        let matching = |is_wanted: &dyn Fn(&str) -> bool| {
            let mut found = BTreeMap::new();
            for machine in machines() {
                for info in machine.signals() {
                    let is_data = |signal: Signal| !signal.is_clock();
                    if is_wanted(&info.name) && machine.signal(&info.name).is_ok_and(is_data) {
                        found.insert(info.name, info.width);
                    }
                }
            }
            found
        };
        let mut chosen = matching(&|name| names.is_empty() && !name.contains('.'));
        let mut clocks = Vec::new();
        for name in names {
            let block = format!("{name}.");
            let inside = matching(&|name| name.starts_with(&block));
            match machines().find_map(|machine| machine.signal(name).ok()) {
                Some(signal) if signal.is_clock() => clocks.push(name.clone()),
                Some(signal) => _ = chosen.insert(signal.name().to_owned(), signal.width()),
                None if inside.is_empty() => {
                    let error = flash[0].machine.signal(name).expect_err("no image has it");
                    bail!("{error:#}\n--list-signals prints every name.");
                }
                None => {}
            }
            chosen.extend(inside);
        }
        Ok(Self {
            signals: chosen.into_iter().collect(),
            clocks,
        })
    }

    /// Makes each image log them, as a [`VcdRecorder`] needs.
    pub fn probe(&self, flash: &mut [Circuit]) -> Result<()> {
        flash
            .iter_mut()
            .try_for_each(|circuit| circuit.log_waves(&self.signals))
    }
}

/// Writes a VCD. Inputs change at multiples of 40 ns, and the clock rises 20 ns after.
pub struct VcdRecorder {
    file: OutputFile,
    variables: Vec<Variable>,
    clock_codes: Vec<String>,
    /// The last sample, unless nothing is known.
    last: Option<Vec<u64>>,
    /// Whether the running image has each signal.
    present: Vec<bool>,
    /// In half clocks: the time reached, the time last written, and all that has been rewound.
    now: u64,
    written: Option<u64>,
    rewound: u64,
}

struct Variable {
    code: String,
    signal: usize,
    /// Of a sample.
    bits: Range<usize>,
}

impl VcdRecorder {
    /// Starts a recording that will become `path`.
    pub fn create(path: &Path, waves: &Waves) -> Result<Self> {
        let mut declarations = BTreeMap::new();
        let mut declare = |name: &str, kind: String| {
            let code = code(declarations.len());
            let steps = ["top"].into_iter().chain(name.split('.'));
            declarations.insert(
                Vec::from_iter(steps.map(str::to_owned)),
                format!("{kind} {code}"),
            );
            code
        };
        let clock_codes = waves
            .clocks
            .iter()
            .map(|name| declare(name, "wire 1".into()))
            .collect();
        let (mut variables, mut start) = (Vec::new(), Log::TIME_BITS);
        for (signal, (name, width)) in waves.signals.iter().enumerate() {
            let code = declare(name, format!("wire {width}"));
            variables.push(Variable {
                code,
                signal,
                bits: start..start + width,
            });
            start += width;
        }
        let mut file = OutputFile::create(path)?;
        write_header(&mut file, &declarations)?;
        Ok(Self {
            file,
            variables,
            clock_codes,
            last: None,
            present: Vec::new(),
            now: 0,
            written: None,
            rewound: 0,
        })
    }

    /// Runs the board to the end of its frame, even if the file then fails.
    pub fn run_frame(&mut self, board: &mut GoBoard) -> Result<()> {
        let present = board.fpga.probes.present.iter();
        let present = Vec::from_iter(present.map(|&has| has && !board.is_loading()));
        if present != self.present {
            (self.present, self.last) = (present, None);
        }
        self.rewound += self.now.saturating_sub(2 * board.clock() + self.rewound);
        let start = 2 * board.clock() + self.rewound;
        let first_clock = board.machine().clocks();
        let was_loading = board.is_loading();

        board.drive_inputs();
        board.fpga.probes.is_recording = true;
        board.fpga.probes.sample(&board.fpga.machine, true);
        board.run_frame();
        let fpga = &mut board.fpga;
        fpga.probes.sample(&fpga.machine, false);
        let has_booted = !std::mem::take(&mut fpga.probes.is_recording);

        let mut text = Vec::new();
        if self.now < start || self.written.is_none() {
            self.now = start;
            self.tick(&mut text);
        }
        for sample in fpga.probes.samples() {
            self.advance(
                (start + sample.time).saturating_sub(2 * first_clock),
                &mut text,
            );
            self.write_changes(sample.words, &mut text);
            if was_loading {
                break;
            }
        }
        fpga.probes.forget();
        if has_booted && let Some(last) = self.last.take() {
            self.present.fill(false);
            self.write_changes(&last, &mut text);
        }
        self.advance(2 * board.clock() + self.rewound - 1, &mut text);
        Ok(self.file.write_all(&text)?)
    }

    /// Completes the file.
    pub fn finish(mut self) -> Result<()> {
        writeln!(self.file, "#{}", (self.now + 1) * HALF_CLOCK_NS)?;
        self.file.finish()
    }

    fn advance(&mut self, time: u64, text: &mut Vec<u8>) {
        if self.clock_codes.is_empty() {
            self.now = self.now.max(time);
        }
        while self.now < time {
            self.now += 1;
            self.tick(text);
        }
    }

    fn tick(&mut self, text: &mut Vec<u8>) {
        for code in &self.clock_codes {
            stamp(self.now, &mut self.written, text);
            text.push(b'0' + self.now as u8 % 2);
            text.extend(code.bytes().chain([b'\n']));
        }
    }

    fn write_changes(&mut self, words: &[u64], text: &mut Vec<u8>) {
        for variable in &self.variables {
            let is_present = self.present[variable.signal];
            let is_same = |last: &Vec<u64>| !is_present || !differ(last, words, &variable.bits);
            if self.last.as_ref().is_some_and(is_same) {
                continue;
            }
            stamp(self.now, &mut self.written, text);
            let digit = |bit: usize| match is_present {
                true => b'0' + (words[bit / 64] >> (bit % 64)) as u8 % 2,
                false => b'x',
            };
            let is_vector = variable.bits.len() > 1;
            text.extend(is_vector.then_some(b'b'));
            text.extend(variable.bits.clone().rev().map(digit));
            text.extend(is_vector.then_some(b' '));
            text.extend(variable.code.bytes().chain([b'\n']));
        }
        words.clone_into(self.last.get_or_insert_default());
    }
}

fn differ(a: &[u64], b: &[u64], bits: &Range<usize>) -> bool {
    (bits.start / 64..bits.end.div_ceil(64)).any(|word| {
        let below = bits.start.saturating_sub(64 * word);
        let above = (64 * (word + 1)).saturating_sub(bits.end);
        (a[word] ^ b[word]) & (!0 << below) & (!0 >> above) != 0
    })
}

fn stamp(now: u64, written: &mut Option<u64>, text: &mut Vec<u8>) {
    if written.replace(now) != Some(now) {
        writeln!(text, "#{}", now * HALF_CLOCK_NS).expect("memory can be written");
    }
}

/// A short name in the 94 characters that print.
fn code(number: usize) -> String {
    let rest = if number < 94 {
        String::new()
    } else {
        code(number / 94 - 1)
    };
    format!("{}{rest}", char::from(b'!' + (number % 94) as u8))
}

/// Each declaration is a variable's kind, width and code, by its scopes and name.
fn write_header(file: &mut OutputFile, declarations: &BTreeMap<Vec<String>, String>) -> Result<()> {
    writeln!(file, "$timescale 1 ns $end")?;
    let mut open: &[String] = &[];
    for (steps, declaration) in declarations {
        let (name, scopes) = steps.split_last().expect("it is in `top`");
        while !scopes.starts_with(open) {
            open = &open[..open.len() - 1];
            writeln!(file, "$upscope $end")?;
        }
        for scope in &scopes[open.len()..] {
            writeln!(file, "$scope module {scope} $end")?;
        }
        open = scopes;
        writeln!(file, "$var {declaration} {name} $end")?;
    }
    write!(file, "{}", "$upscope $end\n".repeat(open.len()))?;
    Ok(writeln!(file, "$enddefinitions $end")?)
}

//! Named signals as a waveform file.

use std::collections::btree_map::{BTreeMap, Entry};
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use go_arcade_engine::Log;

use crate::values::Shape;
use crate::{CLOCK_HZ, GoBoard, OutputFile, Waves};

const HALF_CLOCK_NS: u64 = 1_000_000_000 / CLOCK_HZ / 2;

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
    /// The names of its values, if it is an enum.
    variants: Vec<String>,
}

impl VcdRecorder {
    /// Starts a recording that will become `path`.
    pub fn create(path: &Path, waves: &Waves) -> Result<Self> {
        let mut declarations = BTreeMap::new();
        // A register's field can be reached both by its own name and through the whole.
        let mut declare = |name: &str, kind: String| {
            let code = code(declarations.len());
            let steps = ["top"]
                .into_iter()
                .chain(name.split('.'))
                .map(str::to_owned);
            let Entry::Vacant(entry) = declarations.entry(steps.collect()) else {
                return None;
            };
            entry.insert(format!("{kind} {code}"));
            Some(code)
        };
        let clock_codes = waves
            .clocks
            .iter()
            .filter_map(|name| declare(name, "wire 1".into()))
            .collect();
        let (mut variables, mut start) = (Vec::new(), Log::TIME_BITS);
        for (signal, ((name, width), shape)) in waves.signals.iter().zip(&waves.shapes).enumerate()
        {
            let end = start + width;
            for part in shape.parts(start..end) {
                let (mut bits, mut names) = (part.bits, Vec::new());
                let kind = match part.shape {
                    _ if bits.is_empty() || bits.end > end => continue,
                    Shape::Struct(_) => continue,
                    Shape::Enum { tag, variants } => {
                        bits.end = bits.end.min(bits.start + tag);
                        names = variants
                            .iter()
                            .map(|variant| variant.name.clone())
                            .collect();
                        "string 1".to_owned()
                    }
                    Shape::Signed => format!("integer {}", bits.len()),
                    _ => format!("wire {}", bits.len()),
                };
                let code = declare(&format!("{name}{}", part.suffix), kind);
                variables.extend(code.map(|code| Variable {
                    code,
                    signal,
                    bits,
                    variants: names,
                }));
            }
            start = end;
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
            let digits = variable.bits.clone().rev().map(digit);
            if !variable.variants.is_empty() {
                let number =
                    digits.fold(0, |number, digit| 2 * number + usize::from(digit == b'1'));
                let name = variable.variants.get(number).filter(|_| is_present);
                text.extend(format!("s{} ", name.map_or("?", String::as_str)).bytes());
            } else if variable.bits.len() > 1 {
                text.extend([b'b'].into_iter().chain(digits).chain([b' ']));
            } else {
                text.extend(digits);
            }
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

//! Where the Rust would panic or print, from the wires that its Verilog marks.

use std::collections::BTreeMap;
use std::ops::Range;

use go_arcade_engine::{Log, Netlist};

use crate::values::Shape;

/// The name of their log.
pub(crate) const CHECKS: &str = "checks";

#[derive(Default)]
pub(crate) struct Checks {
    /// What to log, with widths.
    pub signals: Vec<(String, usize)>,
    /// Those of `signals` that make an entry.
    pub flags: Vec<String>,
    /// Each flag's bit in an entry, and what it means. Prints come first, in the order written.
    events: Vec<(usize, Event)>,
}

enum Event {
    Print(String, Vec<(Range<usize>, Shape)>),
    Panic(String),
}

/// What a design has said.
#[derive(Clone, Default)]
pub(crate) struct Words {
    pub printed: String,
    /// The first, after which nothing is printed.
    pub panic: Option<String>,
}

impl Checks {
    pub fn of(netlist: &Netlist, shapes: &BTreeMap<String, Shape>) -> Self {
        let wires = netlist.wires();
        let mut flags = Vec::from_iter(wires.iter().filter_map(|(name, wire)| {
            let (panic, print) = (
                wire.attributes.get("rust_panic"),
                wire.attributes.get("rust_print"),
            );
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            Some((panic.is_some(), stem, name.len(), name, panic.or(print)?))
        }));
        flags.sort();
        let (mut checks, mut end) = (Self::default(), Log::TIME_BITS);
        for (is_panic, _, _, name, text) in flags {
            let mut log = |name: String, width: usize| {
                checks.signals.push((name, width));
                end += width;
                end - width..end
            };
            let flag = log(name.clone(), 1).start;
            let arguments = (0..).map_while(|number| {
                let name = format!("{name}_{number}");
                let (shape, width) = (shapes.get(&name)?.clone(), wires.get(&name)?.bits.len());
                Some((log(name, width), shape))
            });
            let event = match is_panic {
                true => Event::Panic(text.trim_end().to_owned()),
                false => Event::Print(text.clone(), arguments.collect()),
            };
            checks.events.push((flag, event));
            checks.flags.push(name.clone());
        }
        checks
    }

    pub fn read(&self, entry: &[u64], words: &mut Words) {
        let level = |bit: usize| entry[bit / 64] >> (bit % 64) & 1 != 0;
        for (flag, event) in &self.events {
            match event {
                _ if words.panic.is_some() => return,
                _ if !level(*flag) => {}
                Event::Panic(message) => words.panic = Some(message.clone()),
                Event::Print(format, arguments) => {
                    let mut arguments = arguments.iter();
                    fill_in(format, &mut words.printed, |spec| {
                        let (bits, shape) = arguments.next()?;
                        Some(shape.format(&Vec::from_iter(bits.clone().map(level)), spec))
                    });
                }
            }
        }
    }
}

/// Adds `format` to `text`, with what `argument` makes of each `{:SPEC}`.
fn fill_in(mut format: &str, text: &mut String, mut argument: impl FnMut(&str) -> Option<String>) {
    while let Some(at) = format.find(['{', '}']) {
        *text += &format[..at];
        format = &format[at..];
        if format.starts_with("{{") || format.starts_with("}}") {
            *text += &format[..1];
            format = &format[2..];
        } else {
            let (field, rest) = format.split_once('}').unwrap_or((format, ""));
            text.extend(argument(field.split_once(':').map_or("", |(_, spec)| spec)));
            format = rest;
        }
    }
    *text += format;
}

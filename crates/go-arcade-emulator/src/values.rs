//! Signals' values as Rust would print them.

use std::ops::Range;

use anyhow::{Result, anyhow};
use go_arcade_engine::Netlist;
use serde::Deserialize;

use crate::{Circuit, GoBoard};

/// What a signal's bits mean, from its `rust_value` attribute.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    Bool,
    Unsigned,
    Signed,
    #[serde(untagged)]
    Struct(Struct),
    #[serde(untagged)]
    Enum {
        /// How many of the lowest bits hold the variant's number.
        tag: usize,
        variants: Vec<Struct>,
    },
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Struct {
    /// Empty for a tuple, and `[]` for an array.
    #[serde(rename = "struct")]
    pub name: String,
    /// Each with its name, lowest bit and width.
    fields: Vec<(String, usize, usize, Shape)>,
}

/// A part of a value, with what follows the value's name in its own.
pub(crate) struct Part<'a> {
    pub suffix: String,
    pub bits: Range<usize>,
    pub shape: &'a Shape,
}

impl Shape {
    /// Of each named signal. One that the Rust says nothing of is a number.
    pub fn all(netlist: &Netlist) -> impl Iterator<Item = (String, Shape)> {
        netlist.wires().into_iter().map(|(name, wire)| {
            let described = wire.attributes.get("rust_value");
            let described =
                described.and_then(|text| serde_json::from_str(&text.replace('\'', "\"")).ok());
            (
                name,
                described.unwrap_or(if wire.signed == 0 {
                    Self::Unsigned
                } else {
                    Self::Signed
                }),
            )
        })
    }

    /// The whole, which lies in `bits`, and then its fields at every depth.
    pub fn parts(&self, bits: Range<usize>) -> Vec<Part<'_>> {
        let structs = match self {
            Self::Struct(fields) => vec![(String::new(), fields)],
            Self::Enum { variants, .. } => variants
                .iter()
                .map(|variant| (format!(".{}", variant.name), variant))
                .collect(),
            _ => Vec::new(),
        };
        let mut parts = vec![Part {
            suffix: String::new(),
            bits: bits.clone(),
            shape: self,
        }];
        for (prefix, whole) in structs {
            for (name, low, width, shape) in &whole.fields {
                let step = if whole.name == "[]" {
                    format!("[{name}]")
                } else {
                    format!("{prefix}.{name}")
                };
                let inner = shape
                    .parts(bits.start + low..bits.start + low + width)
                    .into_iter();
                parts.extend(inner.map(|part| Part {
                    suffix: format!("{step}{}", part.suffix),
                    ..part
                }));
            }
        }
        parts
    }

    /// As with `{:SPEC}`. The bits are least significant first.
    pub fn format(&self, bits: &[bool], spec: &str) -> String {
        match self {
            Self::Bool => pad(String::new(), bits.contains(&true).to_string(), spec, '<'),
            Self::Unsigned => format_number(bits, false, spec),
            Self::Signed => format_number(bits, true, spec),
            Self::Struct(whole) => whole.format(bits, spec),
            Self::Enum { tag, variants } => match number(&bits[..*tag.min(&bits.len())]) {
                number if number < variants.len() as u128 => {
                    variants[number as usize].format(bits, spec)
                }
                number => format!("no variant ({number})"),
            },
        }
    }
}

impl Struct {
    fn format(&self, bits: &[bool], spec: &str) -> String {
        let is_named = |name: &str| !name.starts_with(|letter: char| letter.is_ascii_digit());
        let fields = self.fields.iter().map(|(name, low, width, shape)| {
            let value = shape.format(bits.get(*low..low + width).unwrap_or_default(), spec);
            if is_named(name) {
                format!("{name}: {value}")
            } else {
                value
            }
        });
        let fields = Vec::from_iter(fields).join(", ");
        match (&self.name[..], &self.fields[..]) {
            ("[]", _) => format!("[{fields}]"),
            ("", [_]) => format!("({fields},)"),
            ("", _) => format!("({fields})"),
            (name, []) => name.to_owned(),
            (name, [(first, ..), ..]) if is_named(first) => format!("{name} {{ {fields} }}"),
            (name, _) => format!("{name}({fields})"),
        }
    }
}

fn number(bits: &[bool]) -> u128 {
    bits.iter()
        .rev()
        .fold(0, |number, &bit| number << 1 | u128::from(bit))
}

fn format_number(bits: &[bool], is_signed: bool, spec: &str) -> String {
    let in_digits = |width: usize| {
        let digit =
            |bits| char::from_digit(number(bits) as u32, 16).expect("it has at most 4 bits");
        let digits = String::from_iter(
            bits.chunks(width)
                .rev()
                .map(digit)
                .skip_while(|&digit| digit == '0'),
        );
        if digits.is_empty() {
            "0".into()
        } else {
            digits
        }
    };
    let marked = |mark: &str| {
        if spec.contains('#') {
            mark.to_owned()
        } else {
            String::new()
        }
    };
    let (prefix, digits) = match spec.trim_end_matches('?').chars().last() {
        Some('b') => (marked("0b"), in_digits(1)),
        Some('o') => (marked("0o"), in_digits(3)),
        Some('x') => (marked("0x"), in_digits(4)),
        Some('X') => (marked("0x"), in_digits(4).to_uppercase()),
        _ if bits.len() > 128 => ("0x".into(), in_digits(4)),
        _ if is_signed && bits.last() == Some(&true) => {
            let size = number(bits).wrapping_neg() & u128::MAX >> (128 - bits.len());
            ("-".into(), size.to_string())
        }
        _ => (
            if spec.contains('+') { "+" } else { "" }.into(),
            number(bits).to_string(),
        ),
    };
    pad(prefix, digits, spec, '>')
}

fn pad(prefix: String, text: String, spec: &str, usual_side: char) -> String {
    let (fill, side, rest) = match spec.rfind(['<', '^', '>']) {
        Some(at) => (
            spec[..at].chars().next(),
            spec[at..].chars().next(),
            &spec[at + 1..],
        ),
        None => (None, None, spec),
    };
    let width = rest.trim_matches(|letter: char| !letter.is_ascii_digit());
    let missing = width
        .parse::<u16>()
        .map_or(0, usize::from)
        .saturating_sub(prefix.len() + text.len());
    if width.starts_with('0') && usual_side == '>' {
        return prefix + &"0".repeat(missing) + &text;
    }
    let before = match side.unwrap_or(usual_side) {
        '<' => 0,
        '^' => missing / 2,
        _ => missing,
    };
    let fill = fill.unwrap_or(' ').to_string();
    fill.repeat(before) + &prefix + &text + &fill.repeat(missing - before)
}

impl Circuit {
    /// A signal, a field of one, or else the registers of a block.
    fn show(&self, name: &str) -> Option<String> {
        let ends = name.rmatch_indices(['.', '[']).map(|(end, _)| end);
        let mut splits = [name.len()]
            .into_iter()
            .chain(ends)
            .map(|end| name.split_at(end));
        let part = splits.find_map(|(whole, suffix)| self.show_part(whole, suffix));
        part.or_else(|| self.show_block(name))
    }

    fn show_part(&self, whole: &str, suffix: &str) -> Option<String> {
        let names = [whole.to_owned(), format!("{whole}.q")];
        let (name, shape) = names
            .iter()
            .find_map(|name| self.shapes.get_key_value(name))?;
        let bits = self.machine.read_bits(&self.machine.signal(name).ok()?);
        let mut parts = shape.parts(0..bits.len()).into_iter();
        let part = parts.find(|part| part.suffix == suffix)?;
        Some(part.shape.format(bits.get(part.bits)?, ""))
    }

    fn show_block(&self, name: &str) -> Option<String> {
        let prefix = format!("{name}.");
        let inside = self
            .registers
            .iter()
            .filter_map(|register| register.strip_prefix(&prefix));
        let mut members = Vec::from_iter(inside.filter_map(|path| path.split('.').next()));
        members.dedup();
        let member = |member| {
            Some(format!(
                "{member}: {}",
                self.show(&format!("{prefix}{member}"))?
            ))
        };
        let members = Vec::from_iter(members.into_iter().filter_map(member));
        (!members.is_empty()).then(|| format!("{{ {} }}", members.join(", ")))
    }
}

/// The names of the signals that have a start value, which are those declared as registers.
pub(crate) fn registers(netlist: &Netlist) -> impl Iterator<Item = String> {
    let wires = netlist.wires().into_iter();
    wires.filter_map(|(name, wire)| wire.attributes.contains_key("init").then_some(name))
}

impl GoBoard {
    /// Fails if no image has anything of that name to [`GoBoard::show`].
    pub fn check_name(&self, name: &str) -> Result<()> {
        match self.machine().signal(name) {
            Err(error)
                if self
                    .flash
                    .iter()
                    .all(|circuit| circuit.show(name).is_none()) =>
            {
                Err(anyhow!("{error:#}\n--list-signals prints every name."))
            }
            _ => Ok(()),
        }
    }

    /// The value of a signal, a field or a block's registers, if the running image has it.
    pub fn show(&self, name: &str) -> Option<String> {
        self.fpga.show(name)
    }
}

#[test]
fn numbers_print_as_in_rust() {
    macro_rules! compare {
        ($($spec:literal),*) => {$(
            for value in [0, 1, 77, -1, i8::MIN] {
                let bits = Vec::from_iter((0..8).map(|place| value >> place & 1 != 0));
                assert_eq!(Shape::Signed.format(&bits, $spec), format!(concat!("{:", $spec, "}"), value));
                assert_eq!(Shape::Unsigned.format(&bits, $spec), format!(concat!("{:", $spec, "}"), value as u8));
            }
        )*};
    }
    compare!(
        "", "?", "5", "05", "+", "x", "#06X", "#b", "08b", "o", "<4", "*^7", "02x?"
    );
}

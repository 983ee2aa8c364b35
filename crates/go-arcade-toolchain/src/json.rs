//! Yosys's JSON netlist, which nextpnr also reads and writes.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::json;

/// Parameters or attributes by name. A value is binary digits, most significant first, or text.
pub type Values = BTreeMap<String, String>;

/// One module of a netlist.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Module {
    /// By name.
    pub ports: BTreeMap<String, Port>,
    /// By instance name.
    pub cells: BTreeMap<String, Cell>,
    /// Every wire, ports included. Yosys's own names start with `$`.
    pub netnames: BTreeMap<String, Wire>,
}

/// One bit of a wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
pub enum Net {
    /// Bits with the same number are joined.
    Number(u32),
    /// `0`, `1`, `x` or `z`.
    Constant(char),
}

/// Derived, it would copy each value and build an error for each constant, of millions.
impl<'de> Deserialize<'de> for Net {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Net;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a net's number or a level")
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Net, E> {
                number.try_into().map(Net::Number).map_err(E::custom)
            }

            fn visit_str<E: de::Error>(self, level: &str) -> Result<Net, E> {
                level.parse().map(Net::Constant).map_err(E::custom)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

/// Which way a port's signal goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// In.
    Input,
    /// Out.
    Output,
    /// Driven from inside at some times, and from outside at others.
    Inout,
}

/// A port of a module.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Port {
    /// As the module sees it.
    pub direction: Direction,
    /// Least significant first.
    pub bits: Vec<Net>,
    /// The lowest declared index.
    #[serde(default)]
    pub offset: i64,
    /// Non-zero if declared as `[low:high]`.
    #[serde(default)]
    pub upto: u8,
}

/// A named wire.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Wire {
    /// Least significant first.
    pub bits: Vec<Net>,
    /// The lowest declared index.
    pub offset: i64,
    /// Non-zero if declared as `[low:high]`.
    pub upto: u8,
    /// Non-zero if declared `signed`.
    pub signed: u8,
    /// Such as `init`, its start value.
    pub attributes: Values,
}

/// An instance of a module or of one of Yosys's own operations.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Cell {
    /// Such as `$add` or `SB_LUT4`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Such as `WIDTH`.
    pub parameters: Values,
    /// Such as `src`, its place in the Verilog.
    pub attributes: Values,
    /// Empty where Yosys did not know the kind.
    pub port_directions: BTreeMap<String, Direction>,
    /// Each port's nets, least significant first.
    pub connections: BTreeMap<String, Vec<Net>>,
}

/// Binary digits as levels, least significant first. The chip starts at 0 where they say `x`.
pub fn levels(digits: &str) -> impl Iterator<Item = bool> {
    digits.bytes().rev().map(|digit| digit == b'1')
}

/// The first 64 levels as a number.
pub fn pack(levels: impl IntoIterator<Item = bool>) -> u64 {
    (0..64)
        .zip(levels)
        .map(|(place, level)| u64::from(level) << place)
        .sum()
}

/// Yosys writes each byte beyond ASCII as `\uFFFFFF` and two more digits, which is not JSON's meaning.
fn with_whole_characters(netlist: &str) -> String {
    let mut pieces = netlist.split("\\uFFFFFF");
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2).unwrap_or(("", piece));
        bytes.extend(u8::from_str_radix(digits, 16));
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Module {
    /// The module `name` of a netlist.
    pub fn parse(netlist: &str, name: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Design {
            modules: BTreeMap<String, Module>,
        }
        let mut design: Design = serde_json::from_str(&with_whole_characters(netlist))
            .context("not a Yosys JSON netlist")?;
        let module = design.modules.remove(name);
        module.with_context(|| format!("the netlist has no module `{name}`"))
    }

    /// The module `name` of the netlist in a file.
    pub fn read(path: &Path, name: &str) -> Result<Self> {
        let unreadable = || format!("cannot read {}", path.display());
        let netlist = fs::read_to_string(path).with_context(unreadable)?;
        Self::parse(&netlist, name).with_context(unreadable)
    }

    /// A netlist in which this is the top module, called `name`.
    pub fn to_json(&self, name: &str) -> String {
        let mut top = json!(self);
        top["attributes"] = json!({ "top": "1" });
        json!({ "modules": { name: top } }).to_string()
    }

    /// A number above that of every net.
    pub fn unused_net(&self) -> u32 {
        let ports = self.ports.values().map(|port| &port.bits);
        let wires = self.netnames.values().map(|wire| &wire.bits);
        let cells = self.cells.values();
        let connections = cells.flat_map(|cell| cell.connections.values());
        let nets = ports.chain(wires).chain(connections).flatten();
        // Yosys keeps 0 and 1 for the constants.
        nets.filter_map(|net| net.number()).max().unwrap_or(1) + 1
    }
}

impl Net {
    /// `None` for a constant.
    pub fn number(self) -> Option<u32> {
        match self {
            Self::Number(number) => Some(number),
            Self::Constant(_) => None,
        }
    }
}

impl Port {
    /// Each net with the index that the Verilog gives it, least significant first.
    pub fn indexed_bits(&self) -> impl Iterator<Item = (i64, Net)> {
        let last = self.bits.len() as i64 - 1;
        let index = move |place| self.offset + if self.upto == 0 { place } else { last - place };
        (0..).map(index).zip(self.bits.iter().copied())
    }
}

impl Cell {
    /// Empty if unconnected.
    pub fn port(&self, name: &str) -> &[Net] {
        self.connections.get(name).map_or(&[], Vec::as_slice)
    }

    /// Adds or replaces a connection.
    pub fn connect(&mut self, name: &str, direction: Direction, nets: Vec<Net>) {
        self.port_directions.insert(name.to_owned(), direction);
        self.connections.insert(name.to_owned(), nets);
    }

    /// The numbered nets on its input and inout ports.
    pub fn inputs(&self) -> impl Iterator<Item = Net> {
        self.numbered_nets(|direction| direction != Direction::Output)
    }

    /// The numbered nets on its output ports.
    pub fn outputs(&self) -> impl Iterator<Item = Net> {
        self.numbered_nets(|direction| direction == Direction::Output)
    }

    fn numbered_nets(&self, wanted: fn(Direction) -> bool) -> impl Iterator<Item = Net> {
        let ports = self.port_directions.iter();
        ports
            .filter(move |(_, direction)| wanted(**direction))
            .flat_map(|(name, _)| self.port(name).iter().copied())
            .filter(|net| net.number().is_some())
    }

    /// A parameter, which is empty if unset.
    pub fn text(&self, parameter: &str) -> &str {
        self.parameters.get(parameter).map_or("", String::as_str)
    }

    /// A numeric parameter, which is zero if unset.
    pub fn number(&self, parameter: &str) -> usize {
        pack(levels(self.text(parameter))) as usize
    }

    /// Whether a parameter is other than zero.
    pub fn flag(&self, parameter: &str) -> bool {
        self.number(parameter) != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_survives_being_written_and_read() {
        let netlist = r#"{"modules": {"m": {
            "ports": {"a": {"direction": "input", "bits": [2, 7], "offset": -1, "upto": 1}},
            "cells": {"n": {"type": "$not", "parameters": {"A_WIDTH": "1x0"},
                "port_directions": {"A": "input", "Y": "output"},
                "connections": {"A": [2, "z"], "Y": [9]}}},
            "netnames": {"y": {"bits": [9], "attributes": {"init": "1"}}}}}}"#;
        let module = Module::parse(netlist, "m").unwrap();
        assert_eq!(Module::parse(&module.to_json("t"), "t").unwrap(), module);
        let indexed = Vec::from_iter(module.ports["a"].indexed_bits());
        assert_eq!(indexed, [(0, Net::Number(2)), (-1, Net::Number(7))]);
        assert!(module.cells["n"].inputs().eq([Net::Number(2)]));
        assert_eq!(module.cells["n"].number("A_WIDTH"), 4);
        assert_eq!(module.unused_net(), 10);
    }
}

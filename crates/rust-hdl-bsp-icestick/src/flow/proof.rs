//! Proves with a SAT solver that shrinking kept the circuit.
//!
//! Both netlists have the same registers, all 0 at power-on. So they are the same circuit if, for
//! any values of the registers and inputs, each register and each output gets the same next value.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::netlist::{Bit, Cell, Netlist};
use go_arcade_toolchain::{Tool, Toolchain};

/// ABC merges all that it finds equal, and the solver is left with the rest.
const STEPS: [&str; 5] = [
    "read_blif -wideports miter.blif",
    "simplemap",
    "abc -g AND -script +strash;ifraig,-C,10000;map",
    "opt_clean",
    "sat -verify -prove differs 0",
];

/// Fails unless the netlists are the same circuit. Its files go to `folder`.
pub(super) fn prove(
    toolchain: Toolchain,
    folder: &Path,
    before: &Netlist,
    after: &Netlist,
) -> Result<()> {
    fs::write(folder.join("miter.blif"), miter(before, after)?)?;
    fs::write(folder.join("proof.ys"), STEPS.join("\n"))?;
    // The pinned Yosys prints nothing once ABC has run, so only its log tells why a proof failed.
    toolchain
        .run(
            Tool::Yosys,
            folder,
            ["-q", "-l", "proof.log", "-s", "proof.ys"],
        )
        .map(drop)
}

/// A BLIF model whose output `differs` is 0 wherever the netlists agree.
///
/// They share the nets of their inputs and registers, and no others.
fn miter(before: &Netlist, after: &Netlist) -> Result<String> {
    let mut miter = Miter::default();
    let [old, new] = [before, after].map(|netlist| miter.add(netlist));
    ensure!(
        old.keys().eq(new.keys()),
        "the netlists have different registers or outputs"
    );
    for (number, (old, new)) in old.values().zip(new.values()).enumerate() {
        miter.gate(
            &[old.clone(), new.clone()],
            &format!("differs[{number}]"),
            |row| row == 1 || row == 2,
        );
    }

    let cells = before
        .cells
        .values()
        .filter(|cell| cell.is_flip_flop() || !cell.is_logic());
    let inputs = before.input_bits().chain(cells.flat_map(Cell::outputs));
    let inputs: Vec<_> = inputs.map(name).collect();
    let outputs: Vec<_> = (0..old.len())
        .map(|number| format!("differs[{number}]"))
        .collect();
    Ok(format!(
        ".model miter\n.inputs {}\n.outputs {}\n.names low\n.names high\n1\n{}.end\n",
        inputs.join(" "),
        outputs.join(" "),
        miter.gates
    ))
}

fn name(bit: Bit) -> String {
    match bit {
        Bit::Net(number) => format!("n{number}"),
        Bit::Constant('1') => "high".into(),
        Bit::Constant(_) => "low".into(),
    }
}

#[derive(Default)]
struct Miter {
    gates: String,
}

impl Miter {
    /// Adds the logic of `netlist`, and gives the net of each value that must not change.
    fn add(&mut self, netlist: &Netlist) -> BTreeMap<String, String> {
        let mut results = BTreeMap::new();
        for (port, wire) in &netlist.ports {
            let bits = wire.bits.iter().enumerate();
            results.extend(bits.map(|(index, bit)| (format!("port {port} {index}"), name(*bit))));
        }
        for (cell_name, cell) in &netlist.cells {
            let pin =
                |pin: &str, absent| name(*cell.port(pin).first().unwrap_or(&Bit::Constant(absent)));
            let pins = |pins: &[&str]| pins.iter().map(|name| pin(name, '0')).collect::<Vec<_>>();
            if !cell.is_logic() {
                for (port, bits) in &cell.connections {
                    let bits = bits.iter().enumerate();
                    results.extend(
                        bits.map(|(index, bit)| {
                            (format!("{cell_name} {port} {index}"), name(*bit))
                        }),
                    );
                }
            } else if cell.kind == "SB_LUT4" {
                let table = cell.number("LUT_INIT");
                self.gate(&pins(&["I0", "I1", "I2", "I3"]), &pin("O", '0'), |row| {
                    table >> row & 1 == 1
                });
            } else if cell.kind == "SB_CARRY" {
                self.gate(&pins(&["I0", "I1", "CI"]), &pin("CO", '0'), |row| {
                    row.count_ones() >= 2
                });
            } else {
                let (register, next) = (pin("Q", '0'), format!("next{}", self.gates.len()));
                let inputs = [
                    register.clone(),
                    pin("D", '0'),
                    pin("E", '1'),
                    pin("R", '0'),
                    pin("S", '0'),
                ];
                self.gate(&inputs, &next, |row| {
                    let [value, data, enable, reset, set] =
                        [0, 1, 2, 3, 4].map(|bit| row >> bit & 1 == 1);
                    if enable { set || data && !reset } else { value }
                });
                results.insert(format!("clock {register}"), pin("C", '0'));
                results.insert(format!("next {register}"), next);
            }
        }
        results
    }

    /// Bit `n` of a row is input `n`.
    fn gate(&mut self, inputs: &[String], output: &str, function: impl Fn(usize) -> bool) {
        self.gates += &format!(".names {} {output}\n", inputs.join(" "));
        for row in (0..1 << inputs.len()).filter(|&row| function(row)) {
            let digits = (0..inputs.len()).map(|bit| if row >> bit & 1 == 1 { '1' } else { '0' });
            writeln!(self.gates, "{} 1", digits.collect::<String>())
                .expect("a string takes any text");
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A flip-flop on net 4 that loads input 3 through a LUT on `net`, with one more pin.
    fn register(net: u32, table: &str, pin: (&str, Bit)) -> Netlist {
        let port = |net, direction| json!({ "bits": [net], "direction": direction });
        let ports =
            json!({ "clock": port(2, "input"), "in": port(3, "input"), "out": port(4, "output") });
        let mut lut = Cell::new(
            "SB_LUT4",
            [("I0", Bit::Net(3)), ("I1", Bit::Net(4))],
            ("O", Bit::Net(net)),
        );
        lut.parameters.insert("LUT_INIT".into(), table.into());
        let pins = [("C", Bit::Net(2)), ("D", Bit::Net(net)), pin];
        let flip_flop = Cell::new("SB_DFFE", pins, ("Q", Bit::Net(4)));
        let netlist =
            json!({ "ports": ports, "cells": { "lut": lut, "ff": flip_flop }, "netnames": {} });
        serde_json::from_value(netlist).unwrap()
    }

    #[test]
    fn only_the_same_circuit_is_proved() {
        let folder = tempfile::tempdir().unwrap();
        let toggle_by_xor = register(5, "0110", ("E", Bit::Constant('1')));
        let proves = |other| prove(Toolchain::Pinned, folder.path(), &toggle_by_xor, &other);
        proves(register(6, "0011", ("E", Bit::Net(3)))).unwrap();
        proves(register(6, "1011", ("E", Bit::Net(3)))).unwrap_err();
        let log = fs::read_to_string(folder.path().join("proof.log")).unwrap();
        assert!(log.contains("proof did fail"), "{log}");
    }
}

//! The engine, from Verilog text to traced pins.

mod clocks;
mod features;
mod files;
mod generated;
mod generator;
mod language;
mod primitives;
mod random;
mod refusals;
mod tuning;
mod wasm;

use std::fs;

use anyhow::Result;
use go_arcade_engine::{Direction, Machine, Netlist, Options};

/// Module `top` of some Verilog text.
fn netlist(verilog: &str) -> Result<Netlist> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("top.v");
    fs::write(&file, verilog)?;
    Netlist::from_verilog(&Default::default(), &[file], "top")
}

/// Clocked by `clk`, and tracing every output from the lowest bit of the first name.
fn options(netlist: &Netlist) -> Options {
    let outputs = netlist.pins().iter();
    let outputs = outputs.filter(|pin| pin.direction != Direction::Input);
    Options {
        clock: Some("clk".into()),
        trace: outputs.map(|pin| Some(pin.name.clone())).collect(),
        ..Default::default()
    }
}

fn machine(verilog: &str) -> Result<Machine> {
    let netlist = netlist(verilog)?;
    Machine::new(&netlist, &options(&netlist))
}

fn run(machine: &mut Machine, clocks: usize) -> Vec<u64> {
    let mut trace = vec![0; clocks];
    let length = machine.run(&mut trace);
    trace.truncate(length);
    trace
}

fn set(machine: &mut Machine, pin: &str, level: bool) {
    machine.set(machine.input(pin).unwrap(), level);
}

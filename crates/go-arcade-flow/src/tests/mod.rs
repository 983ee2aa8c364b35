//! The flow on small designs, with the stages open to inspection and to damage.

mod faults;
mod generator;
mod random;
mod savings;

use std::fmt::Write;
use std::fs;

use anyhow::Result;
use go_arcade_engine::{Machine, Netlist, Options};
use go_arcade_toolchain::Toolchain;
use go_arcade_toolchain::json::Module;
use rust_hdl_bsp_icestick::{Board, PinFile};
use tempfile::TempDir;

use crate::{Flow, Synthesis};

/// Pins that both packages have.
const PINS: [u8; 25] = [
    21, 1, 2, 3, 4, 7, 8, 9, 10, 12, 19, 20, 24, 25, 26, 28, 29, 33, 34, 37, 41, 42, 45, 52, 56,
];

/// Module `top`, with `body` between its clock, 8 inputs and 16 outputs.
fn top(body: &str) -> String {
    format!("module top(input clock, input [7:0] in, output [15:0] out);\n{body}\nendmodule\n")
}

struct Design {
    folder: TempDir,
    synthesis: Synthesis,
}

impl Design {
    fn new(verilog: &str) -> Self {
        Self::build(verilog, Board::GoBoard, Toolchain::Pinned).unwrap()
    }

    fn build(verilog: &str, board: Board, toolchain: Toolchain) -> Result<Self> {
        let inputs = (0..8).map(|bit| format!("in[{bit}]"));
        let outputs = (0..16).map(|bit| format!("out[{bit}]"));
        let mut pins = String::new();
        for (port, pin) in ["clock".into()]
            .into_iter()
            .chain(inputs)
            .chain(outputs)
            .zip(PINS)
        {
            writeln!(pins, "set_io {port} {pin}")?;
        }
        let pins = &PinFile::parse(&pins, "pins.pcf")?;
        let folder = TempDir::new()?;
        let path = folder.path().join("top.v");
        fs::write(&path, verilog)?;
        let synthesis = Flow {
            board,
            toolchain,
            pins,
        }
        .synthesise(&path)?;
        Ok(Self { folder, synthesis })
    }

    /// Proves a netlist that still has the design's own ports.
    fn prove(&self, netlist: &Module) -> Result<()> {
        let mut netlist = netlist.clone();
        crate::pins::name_ports(&mut netlist, &self.synthesis.reference.pins);
        self.synthesis.reference.prove(netlist)
    }

    /// What the emulator, which shares no code with the proof, makes of the Verilog.
    fn played(&self) -> Vec<u64> {
        let verilog = [self.folder.path().join("top.v")];
        play(&Netlist::from_verilog(&Toolchain::Pinned, &verilog, "top").unwrap())
    }
}

fn played(netlist: &Module) -> Vec<u64> {
    play(&Netlist::from_json(&netlist.to_json("top"), "top").unwrap())
}

/// The outputs on each clock of random input.
fn play(netlist: &Netlist) -> Vec<u64> {
    let options = Options {
        clock: Some("clock".into()),
        trace: (0..16).map(|bit| Some(format!("out[{bit}]"))).collect(),
        ..Options::default()
    };
    let mut machine = Machine::new(netlist, &options).unwrap();
    let inputs: Vec<_> = (0..8)
        .map(|bit| machine.input(&format!("in[{bit}]")).unwrap())
        .collect();
    let (mut trace, mut rng) = (vec![0; 2000], fastrand::Rng::with_seed(1));
    for clock in trace.chunks_mut(1) {
        inputs
            .iter()
            .for_each(|&input| machine.set(input, rng.bool()));
        machine.run(clock);
    }
    trace
}

//! A design compiled by Verilator, with the emulator's trace layout.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use go_arcade_emulator::pins::{CLOCK, TRACED};
use go_arcade_emulator::{FRAME_CLOCKS, PinChange};

use crate::Subject;
use crate::harness::{self, input_pins};
use crate::scratch::succeed;

#[derive(Clone, Copy)]
pub enum Optimisation {
    /// For the fastest model.
    Tuned,
    /// Verilator's defaults, which build sooner.
    Plain,
}

pub struct Model {
    folder: PathBuf,
    program: PathBuf,
}

pub struct Run(Child);

/// A top module that gathers the design's ports into an input word and a trace word.
fn board_module(subject: &Subject) -> Result<String> {
    let mut text = String::from(
        "module SB_WARMBOOT(input BOOT, S1, S0); endmodule\n\
         module board(input board_clock, input [7:0] board_inputs, output [63:0] board_outputs);\n",
    );
    let mut widths = BTreeMap::new();
    for pin in subject.netlist.pins() {
        *widths.entry(pin.name.split('[').next()).or_insert(0) += 1;
    }
    for (port, width) in widths {
        writeln!(text, "wire [{}:0] {};", width - 1, port.unwrap_or_default())?;
    }
    let clock = subject.port_on(CLOCK).context("the design has no clock")?;
    writeln!(text, "top top(.*);\nassign {clock} = board_clock;")?;
    for (bit, pin) in input_pins().enumerate() {
        if let Some(port) = subject.port_on(pin) {
            writeln!(text, "assign {port} = board_inputs[{bit}];")?;
        }
    }
    let traced = TRACED.iter().rev();
    let traced = traced.map(|&pin| subject.port_on(pin).unwrap_or("1'b0".into()));
    let traced = Vec::from_iter(traced).join(", ");
    writeln!(text, "assign board_outputs = {{{traced}}};\nendmodule")?;
    Ok(text)
}

impl Model {
    /// Compiles the design afresh. Verilator's own runtime is kept from any earlier build.
    pub fn build(subject: &Subject, optimisation: Optimisation) -> Result<Model> {
        let folder = subject.verilog.parent().context("no folder")?.to_owned();
        fs::write(folder.join("board.sv"), board_module(subject)?)?;
        fs::write(folder.join("harness.cpp"), harness::SOURCE)?;
        let mut command = Command::new("verilator");
        command.args("--cc --exe --build -j 0 -Wno-fatal --top-module board".split(' '));
        let objects = match optimisation {
            Optimisation::Plain => "plain",
            Optimisation::Tuned => {
                command.args("-O3 --x-assign fast --x-initial fast --noassert".split(' '));
                command.args(["-CFLAGS", "-march=native -flto"]);
                command.args(["-LDFLAGS", "-O3 -march=native -flto"]);
                command.args(["-MAKEFLAGS", "OPT_FAST=-O3 OPT_GLOBAL=-O3"]);
                "tuned"
            }
        };
        command.args(["--Mdir", objects, "board.sv", "top.v", "harness.cpp"]);
        succeed(command.current_dir(&folder)).context("the benchmark needs Verilator")?;
        let program = folder.join(objects).join("Vboard");
        Ok(Model { folder, program })
    }

    pub fn start(&self, frames: u64, changes: &[PinChange]) -> Result<Run> {
        let file = self.folder.join("changes.txt");
        fs::write(&file, harness::input_text(changes))?;
        let child = Command::new(&self.program)
            .args([frames, FRAME_CLOCKS].map(|number| number.to_string()))
            .current_dir(&self.folder)
            .stdin(File::open(file)?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        Ok(Run(child))
    }
}

impl Run {
    /// A native-endian `u64` for each clock.
    pub fn trace(&mut self) -> &mut ChildStdout {
        self.0.stdout.as_mut().expect("it is piped")
    }

    /// Waits for the end, and gives the processor time that simulating took.
    pub fn seconds(self) -> Result<f64> {
        let report = String::from_utf8(self.0.wait_with_output()?.stderr)?;
        report.parse().context(report)
    }
}

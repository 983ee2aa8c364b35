//! A configured chip: a bitstream turned back into Verilog by IceStorm, and run by Verilator.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use go_arcade::catalog;
use go_arcade_emulator::pins::{CLOCK, TRACED};
use go_arcade_emulator::{FRAME_CLOCKS, PinChange};
use rust_hdl_bsp_icestick::Board;
use tempfile::TempDir;

use crate::harness::{self, input_pins};

pub struct Chip {
    folder: TempDir,
    verilog: String,
}

impl Chip {
    /// It works in the temporary folder, as Verilator cannot build in a path that has spaces.
    pub fn unpack(name: &str, board: Board, bitstream: &[u8]) -> Self {
        let folder = TempDir::with_prefix(name).unwrap();
        let mut chip = Self {
            folder,
            verilog: String::new(),
        };
        chip.write("chip.bin", bitstream);
        chip.call("iceunpack chip.bin chip.asc");
        // Ports are named by pin number, so the pin file is checked too.
        chip.verilog = chip.call(&format!(
            "icebox_vlog -s -l -d {} chip.asc",
            board.package()
        ));
        chip.write("chip.v", as_standard_verilog(&chip.verilog));
        chip
    }

    /// A file with module `chip` in Yosys's JSON.
    pub fn netlist(&self) -> PathBuf {
        let script = "read_verilog -lib -specify +/ice40/cells_sim.v; read_verilog chip.v
            hierarchy -top chip; proc; tribuf; opt_clean; json -o chip.json chip";
        self.write("netlist.ys", script);
        self.call("yosys -q netlist.ys");
        self.folder.path().join("chip.json")
    }

    /// Unpacks a bitstream, and compiles it for [`Chip::run`].
    pub fn configure(name: &str, board: Board, bitstream: &[u8]) -> Self {
        let chip = Self::unpack(name, board, bitstream);
        chip.write("board.v", board_module(board, &chip.verilog));
        chip.write("pll.v", include_str!("pll.v"));
        chip.write("harness.cpp", harness::SOURCE);
        chip.call("yosys -q -p write_file\tcells.v\t+/ice40/cells_sim.v");
        chip.call(
            "verilator --cc --exe --build -j 0 -Wno-fatal -Wno-lint --no-timing -O3 \
             -DNO_ICE40_DEFAULT_ASSIGNMENTS --top-module board pll.v -v cells.v board.v chip.v harness.cpp \
             -MAKEFLAGS OPT_FAST=-O1 -MAKEFLAGS OPT_GLOBAL=-O0",
        );
        chip
    }

    /// Each frame's trace, in the emulator's layout.
    pub fn run(&self, frames: u64, changes: &[PinChange]) -> impl Iterator<Item = Vec<u64>> {
        self.write("changes.txt", harness::input_text(changes));

        let mut model = Command::new(self.folder.path().join("obj_dir/Vboard"));
        model.args([frames.to_string(), FRAME_CLOCKS.to_string()]);
        model.stdin(File::open(self.folder.path().join("changes.txt")).unwrap());
        let output = model.stderr(Stdio::null()).output().unwrap();
        assert!(
            output.status.success(),
            "the model failed: {}",
            output.status
        );
        let mut bytes = std::io::Cursor::new(output.stdout);
        (0..frames).map(move |_| {
            let mut trace = vec![0u64; FRAME_CLOCKS as usize];
            bytes
                .read_exact(bytemuck::cast_slice_mut(&mut trace))
                .unwrap();
            trace
        })
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), contents).unwrap();
    }

    fn call(&self, line: &str) -> String {
        let (program, arguments) = line.split_once(' ').unwrap();
        let mut command = Command::new(program);
        let output = command
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        assert!(
            output.status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }
}

/// The line that opens module `chip`.
fn header(verilog: &str) -> &str {
    verilog
        .lines()
        .find(|line| line.starts_with("module"))
        .unwrap()
}

/// For each pin of the Go Board, the pin of `board` that does its job.
fn counterparts(board: Board) -> HashMap<u8, u8> {
    let catalog = catalog();
    let [go_board, other] = [Board::GoBoard, board].map(|board| catalog.pins(board).unwrap());
    let lines = go_board.pins.iter();
    lines
        .filter_map(|line| Some((line.number, other.find(&line.port, line.bit)?.number)))
        .collect()
}

/// Wires the pins that the chip uses to the board's devices.
fn board_module(board: Board, chip: &str) -> String {
    let inputs = input_pins()
        .enumerate()
        .map(|(bit, pin)| (pin, format!("inputs[{bit}]")));
    let outputs = TRACED
        .into_iter()
        .enumerate()
        .filter(|(_, pin)| input_pins().all(|input| input != *pin))
        .map(|(bit, pin)| (pin, format!("board_outputs[{bit}]")));
    let ports: Vec<_> = header(chip).split([' ', ',', ')']).collect();
    let wires = inputs.chain(outputs).chain([(CLOCK, "board_clock".into())]);
    let counterparts = counterparts(board);
    let wires = wires.filter_map(|(pin, wire)| Some((counterparts.get(&pin)?, wire)));
    let used = wires.filter(|(pin, _)| ports.contains(&format!("pin_{pin}").as_str()));
    let connections: Vec<_> = used
        .map(|(pin, wire)| format!(".pin_{pin}({wire})"))
        .collect();
    format!(
        "module board(input board_clock, input [7:0] board_inputs, output [63:0] board_outputs);\n\
         wire [7:0] inputs = board_inputs;\n\
         chip chip({});\nendmodule\n",
        connections.join(", ")
    )
}

/// `icebox_vlog` declares each port twice, and gives the warm boot no name and a spare comma.
fn as_standard_verilog(verilog: &str) -> String {
    let header = header(verilog);
    let ports = &header[header.find('(').unwrap() + 1..header.find(')').unwrap()];
    let names = ["input ", "output ", "inout "]
        .iter()
        .fold(ports.to_owned(), |text, direction| {
            text.replace(direction, "")
        });
    let directions = ports.replace(',', ";");
    verilog
        .replace(header, &format!("module chip ({names});\n{directions};"))
        .replace("SB_WARMBOOT (", "SB_WARMBOOT warm_boot (")
        .replace(",\n);", "\n);")
}

//! The iCE40's cells: Verilog beside what synthesis makes of it.

use std::fs;

use go_arcade_engine::{Machine, Netlist, Options, Tuning};
use go_arcade_toolchain::{Tool, Toolchain};

use crate::generator::design;
use crate::{netlist, options, run, set};

fn synthesise(toolchain: Toolchain, verilog: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("top.v"), verilog).unwrap();
    let script = "read_verilog top.v; synth_ice40 -top top -json top.json";
    let arguments = ["-q", "-p", script];
    toolchain
        .run(Tool::Yosys, folder.path(), arguments)
        .unwrap();
    fs::read_to_string(folder.path().join("top.json")).unwrap()
}

/// A RAM of each shape that the chip has, and a ROM.
const MEMORIES: &str = "
    module ram #(parameter W = 2, A = 11) (input clk, input [15:0] n, output reg [W-1:0] q);
      reg [W-1:0] words [0:(1 << A) - 1];
      always @(posedge clk) if (n[0]) words[n[15:16-A]] <= n[W-1:0]; else q <= words[n[A:1]];
    endmodule
    module top(input clk, input go, output [29:0] ram, output reg [7:0] rom);
      reg [15:0] n = 1;
      reg [7:0] table_ [0:255];
      integer i;
      initial for (i = 0; i < 256; i = i + 1) table_[i] = i * i + 3;
      always @(posedge clk) if (go) begin
        n <= {n[14:0], ^(n & 16'hb400)};
        rom <= table_[n[7:0]];
      end
      ram #(2, 11) a(clk, n, ram[1:0]);
      ram #(4, 10) b(clk, n, ram[5:2]);
      ram #(8, 9) c(clk, n, ram[13:6]);
      ram #(16, 8) d(clk, n, ram[29:14]);
    endmodule";

/// Raises each of `pins` in turn, and runs `clocks` after each.
fn play(netlist: &Netlist, tuning: Tuning, pins: &[&str], clocks: usize) -> Vec<u64> {
    let options = Options {
        tuning,
        ..options(netlist)
    };
    let mut machine = Machine::new(netlist, &options).unwrap();
    let mut trace = run(&mut machine, 10);
    for pin in pins {
        set(&mut machine, pin, true);
        trace.extend(run(&mut machine, clocks));
    }
    trace
}

#[test]
fn block_ram_of_each_shape_agrees_with_its_verilog() {
    let cells = Netlist::from_json(&synthesise(Toolchain::Pinned, MEMORIES), "top").unwrap();
    let [expected, found] = [netlist(MEMORIES).unwrap(), cells]
        .map(|netlist| play(&netlist, Tuning::Measured, &["go"], 100_000));
    assert!(expected == found);
    // The ROM's first word is 1 * 1 + 3, on the clock after `go`.
    assert_eq!(found[11] >> 30, 4);
}

#[test]
#[ignore = "needs yosys; run by make crosscheck"]
fn random_designs_agree_with_their_synthesised_netlists() {
    // Wide products and quotients take minutes to synthesise. Yosys alone has no resistors or array
    // ports, and cannot share an `integer` between `initial` and `always`. Version 0.23 gives
    // every cell of an array of carries the first one's inputs.
    let quick = |(_, verilog): &(u64, String)| {
        [
            " / ",
            " % ",
            "[129:0]",
            "] bus;",
            "turned[i]",
            "ROWS",
            "SB_CARRY",
        ]
        .iter()
        .all(|slow| !verilog.contains(slow))
    };
    for (seed, verilog) in (0..).map(|seed| (seed, design(seed))).filter(quick).take(4) {
        let expected = netlist(&verilog).unwrap();
        let found = Netlist::from_json(&synthesise(Toolchain::System, &verilog), "top").unwrap();
        let pins = ["in[0]", "in[3]", "in[7]"];
        let [expected, found] =
            [expected, found].map(|netlist| play(&netlist, Tuning::Random(seed), &pins, 1000));
        assert!(expected == found, "seed {seed}");
    }
}

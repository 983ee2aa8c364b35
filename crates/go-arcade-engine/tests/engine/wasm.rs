//! A machine's WebAssembly module gives the same pins as the machine.

use std::fs;
use std::process::Command;

use go_arcade_engine::{Machine, Options, Tuning};

use crate::generator::{INPUTS, design};
use crate::random::stimulus;
use crate::{netlist, options, run};

/// Each trace word, and then the image of any warm boot.
fn assert_same_in_node(verilog: &str, tuning: Tuning, harsh: bool, seed: u64) -> Vec<u64> {
    let netlist = netlist(verilog).unwrap();
    let options = Options {
        tuning,
        harsh,
        ..options(&netlist)
    };
    let mut machine = Machine::new(&netlist, &options).unwrap();
    let (mut expected, mut steps) = (Vec::new(), Vec::new());
    for (levels, clocks) in stimulus(seed) {
        for bit in 0..INPUTS {
            let (input, level) = (machine.input(&format!("in[{bit}]")), levels >> bit & 1);
            let input = input.unwrap();
            machine.set(input, level != 0);
            steps.push(format!("{}={level}", machine.wasm_input(input)));
        }
        expected.extend(run(&mut machine, clocks));
        steps.push(clocks.to_string());
    }
    expected.extend(machine.warm_boot().map(|boot| u64::from(boot.image)));

    let module = tempfile::NamedTempFile::new().unwrap();
    fs::write(&module, machine.to_wasm()).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/play_wasm.mjs");
    let mut node = Command::new("node");
    let output = node.arg(script).arg(module.path()).args(steps).output();
    let output = output.expect("Node.js is installed");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{verilog}\nseed {seed}: {errors}");
    let lines = String::from_utf8(output.stdout).unwrap();
    let found = Vec::from_iter(lines.lines().map(|line| line.parse::<u64>().unwrap()));
    let wrong = (0..expected.len().max(found.len())).find(|&at| expected.get(at) != found.get(at));
    let words = wrong.map(|clock| (clock, expected.get(clock), found.get(clock)));
    assert!(wrong.is_none(), "{verilog}\nseed {seed}: {words:x?}");
    found
}

/// `FIRST_SEED=40` tries the next batch.
#[test]
#[ignore = "needs node; run by make crosscheck"]
fn random_designs_run_as_webassembly() {
    let first = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + std::env::var("SEEDS").map_or(40, |count| count.parse().unwrap()) {
        assert_same_in_node(&design(seed), Tuning::Random(seed), seed % 2 == 0, seed);
    }
}

#[test]
#[ignore = "needs node; run by make crosscheck"]
fn webassembly_wakes_its_block_ram_and_warm_boots() {
    let verilog = "module top(input clk, input [7:0] in, output [15:0] out);
           reg [9:0] age = 0;
           always @(posedge clk) age <= age + 1;
           SB_RAM40_4K #(.INIT_0(256'h1234)) rom(.RCLK(clk), .RCLKE(1'b1), .RE(1'b1),
             .RADDR(11'd0), .RDATA(out), .WCLK(clk), .WCLKE(1'b0), .WE(1'b0));
           SB_WARMBOOT boot(.BOOT(age == 700), .S1(age[9]), .S0(age[0]));
         endmodule";
    for tuning in [Tuning::Measured, Tuning::Random(1)] {
        let words = assert_same_in_node(verilog, tuning, true, 0);
        assert_eq!(words[75..77], [0, 0x1234]);
        assert_eq!(words[700..], [2]);
    }
}

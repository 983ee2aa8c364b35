//! Random designs give the same pins however they are tuned, and the same as Icarus Verilog.

use std::fs;
use std::process::Command;

use go_arcade_engine::{Machine, Netlist, Options, Tuning};

use crate::generator::{CELLS, INPUTS, design};
use crate::{netlist, options, run, set};

/// Input levels, each with the clocks for which it lasts.
pub fn stimulus(seed: u64) -> Vec<(u8, usize)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut step = || (random.u8(..) & random.u8(..), random.usize(1..400));
    (0..16).map(|_| step()).collect()
}

fn play(netlist: &Netlist, tuning: Tuning, seed: u64) -> Vec<u64> {
    let options = Options {
        tuning,
        ..options(netlist)
    };
    let mut machine = Machine::new(netlist, &options).unwrap();
    let mut trace = Vec::new();
    for (levels, clocks) in stimulus(seed) {
        for bit in 0..INPUTS {
            set(&mut machine, &format!("in[{bit}]"), levels >> bit & 1 != 0);
        }
        trace.extend(run(&mut machine, clocks));
    }
    trace
}

fn icarus(verilog: &str, seed: u64) -> Vec<u64> {
    let steps = stimulus(seed).into_iter();
    let steps: String = steps.map(|(i, n)| format!("play({i}, {n});\n")).collect();
    let bench = format!(
        "module bench;
           reg clk = 0; reg [7:0] in = 0; wire [63:0] out; integer i;
           top top(clk, in, out);
           task play(input [7:0] levels, input integer clocks);
             begin
               for (i = 0; i < 8; i = i + 1) #1 in[i] = levels[i];
               repeat (clocks) begin #1 $display(\"%h\", out); clk = 1; #1 clk = 0; end
             end
           endtask
           initial begin {steps} end
         endmodule\n{CELLS}\n{verilog}"
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bench.v"), bench).unwrap();
    let tool = |program: &str, arguments: [&str; 2]| {
        let mut command = Command::new(program);
        let output = command.args(arguments).current_dir(&folder).output();
        let output = output.expect("Icarus Verilog is installed");
        assert!(output.status.success(), "{output:?}\n{verilog}");
        String::from_utf8(output.stdout).unwrap()
    };
    tool("iverilog", ["-obench", "bench.v"]);
    let word = |line| u64::from_str_radix(line, 16).expect("the design makes no x");
    tool("vvp", ["-n", "bench"]).lines().map(word).collect()
}

fn assert_same(expected: &[u64], netlist: &Netlist, tuning: Tuning, seed: u64) {
    let found = play(netlist, tuning, seed);
    assert_eq!(expected.len(), found.len());
    if let Some(clock) = (0..found.len()).find(|&clock| expected[clock] != found[clock]) {
        panic!(
            "{}\nseed {seed}, {tuning:?}: clock {clock} gives {:016x}, not {:016x}",
            design(seed),
            found[clock],
            expected[clock]
        );
    }
}

#[test]
fn reckless_plans_change_nothing() {
    for seed in 0..6 {
        let netlist = netlist(&design(seed)).unwrap();
        let unplanned = play(&netlist, Tuning::Measured, seed);
        assert_same(&unplanned, &netlist, Tuning::Random(seed), seed);
    }
}

#[test]
fn loads_stay_between_the_right_stores() {
    let netlist = netlist(
        "module top(input clk, input [7:0] in, output [7:0] out);
           reg [7:0] x = 0, a = 0, b = 0, c = 0;
           reg [7:0] ram [0:1];
           wire [7:0] word = ram[x[0]];
           always @(posedge clk) begin
             x <= x + 1;
             {a, b, c} <= {word, a, b};
             ram[x[0]] <= x * 3;
           end
           assign out = in[0] ? ((word * word + x) * 7 ^ word >> 1) * 5 + (word >> 3) : c;
         endmodule",
    )
    .unwrap();
    let unplanned = play(&netlist, Tuning::Measured, 0);
    for seed in 0..8 {
        assert!(
            play(&netlist, Tuning::Random(seed), 0) == unplanned,
            "{seed}"
        );
    }
}

/// `FIRST_SEED=40` tries the next batch, and `SEEDS=1` a smaller one.
#[test]
#[ignore = "needs iverilog; run by make crosscheck"]
fn random_designs_agree_with_icarus() {
    let first = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + std::env::var("SEEDS").map_or(40, |count| count.parse().unwrap()) {
        let verilog = design(seed);
        let (expected, netlist) = (icarus(&verilog, seed), netlist(&verilog).unwrap());
        for tuning in [Tuning::Measured, Tuning::Random(seed)] {
            assert_same(&expected, &netlist, tuning, seed);
        }
    }
}

//! A CPU beside a beam: tables, vectors, timers and two stages, under measured and reckless plans.

use go_arcade_engine::{Machine, Options, Tuning};

use crate::{netlist, options, run, set};

fn computer() -> String {
    let sprite =
        (0..60).map(|place| format!("{}: dot = {};", place * 4 + place % 3, place % 7 + 1));
    let sprite = String::from_iter(sprite);
    format!(
        "module top(input clk, input fast, output reg [19:0] out = 0);
           reg [9:0] x = 3; reg [4:0] y = 0; reg [12:0] timer = 0; reg [7:0] left = 9, top = 0;
           reg [7:0] ram [0:15], a = 1, word = 0, pc = 0; reg [1:0] state = 0; reg [2:0] dot;
           always @(posedge clk) begin
             x <= x == 319 ? 0 : x + 1;
             if (x == 319) y <= y + 1;
             timer <= timer < 5002 ? timer + 1 : 0;
             if (timer == 77) left <= left + 1 + fast;
             case (state)
               0: begin word <= ram[pc[3:0]] ^ pc; pc <= pc + 1; state <= 1; end
               1: case (word[2:0])
                 0: begin a <= a + word; state <= 0; end
                 1: begin ram[word[6:3]] <= a; state <= 0; end
                 2: begin if (a[0]) pc <= a; state <= 2; end
                 3: begin if (word == 3 && a[7:4] == 5) top <= a; state <= 0; end
                 default: begin a <= a * 5 + fast + y[4]; state <= 2; end
               endcase
               default: state <= 0;
             endcase
           end
           always @* case ((y - top) % 16 * 16 + (x - left)) {sprite} default: dot = 0; endcase
           reg [7:0] tile = 0;
           always @(posedge clk) begin
             tile <= ram[(x - 7) / 20 % 16];
             out <= x >= left && x < left + 16 && dot != 0 ? dot * x * 77 : tile[x[2:0]] ? x % 20 : ^x;
           end
         endmodule"
    )
}

#[test]
fn no_plan_changes_what_a_computer_shows_or_stores() {
    let netlist = netlist(&computer()).unwrap();
    let play = |tuning, clocks: usize, at_a_time: usize| {
        let options = Options {
            tuning,
            ..options(&netlist)
        };
        let (mut machine, mut trace) = (Machine::new(&netlist, &options).unwrap(), Vec::new());
        for fast in [false, true] {
            set(&mut machine, "fast", fast);
            (0..clocks / at_a_time).for_each(|_| trace.extend(run(&mut machine, at_a_time)));
        }
        trace.extend((0..16).map(|address| machine.read_memory("ram", address).unwrap()));
        trace
    };
    // Runs that are shorter than a block take the step kernel alone.
    assert!(play(Tuning::Measured, 1 << 20, 2048) == play(Tuning::Measured, 1 << 20, 16));
    let expected = play(Tuning::Measured, 4096, 16);
    for seed in 0..8 {
        assert!(play(Tuning::Random(seed), 4096, 2048) == expected, "{seed}");
    }
}

#[test]
fn a_large_case_and_a_division_by_a_constant_are_exact() {
    let arms = String::from_iter((0..50).map(|n| format!("{}: low = {};", n * 3, n + 1)));
    let mut machine = crate::machine(&format!(
        "module top(input clk, output [63:0] out);
           reg [15:0] n = 0; reg [7:0] low;
           always @(posedge clk) n <= n + 1;
           always @* case (n[3:0] * 16 + n[7:4]) {arms} default: low = 0; endcase
           wire [15:0] quotient = (n - 40) / 20, remainder = n % 1000;
           assign out = {{quotient, remainder, low}};
         endmodule"
    ))
    .unwrap();
    for (n, out) in (0_u32..).zip(run(&mut machine, 1 << 16)) {
        let place = n % 16 * 16 + n / 16 % 16;
        let low = if place % 3 == 0 && place < 150 {
            place / 3 + 1
        } else {
            0
        };
        let quotient = u64::from(n.wrapping_sub(40) / 20 % (1 << 16));
        assert_eq!(
            out,
            quotient << 24 | u64::from((n % 1000) << 8 | low),
            "{n}"
        );
    }
}

//! Derived clocks, latches and loops, as learners write them.

use go_arcade_engine::Machine;

use crate::{machine, run, set};

fn design(body: &str) -> Machine {
    let ports = "input clk, input a, input b, output [3:0] out";
    machine(&format!("module top({ports}); {body} endmodule")).unwrap()
}

fn tap(machine: &mut Machine, pin: &str, clocks: usize) {
    for level in [true, false] {
        set(machine, pin, level);
        run(machine, clocks);
    }
}

#[track_caller]
fn assert_warns(machine: &Machine, words: &str) {
    let warnings = machine.warnings();
    assert!(
        matches!(&warnings[..], [only] if only.contains(words)),
        "{warnings:?}"
    );
}

#[test]
fn a_derived_clock_sees_what_the_faster_one_has_just_written() {
    let mut machine = design(
        "reg [3:0] n = 0, seen = 0, ram [0:1];
         always @(posedge clk) begin n <= n + 1; ram[0] <= n + 5; end
         always @(posedge n[1]) seen <= n + ram[0];
         assign out = seen;",
    );
    assert_eq!(run(&mut machine, 8), [0, 0, 8, 8, 8, 8, 0, 0]);
    assert!(machine.warnings().is_empty());
}

#[test]
fn a_gated_clock_sees_the_values_from_before_the_edge() {
    let mut machine = design(
        "reg [3:0] n = 1, seen = 0;
         wire gated = clk & !a;
         always @(posedge clk) n <= n + 1;
         always @(posedge gated) seen <= n;
         assign out = seen;",
    );
    assert_eq!(run(&mut machine, 3), [0, 1, 2]);
    set(&mut machine, "a", true);
    assert_eq!(run(&mut machine, 2), [3, 3]);
}

#[test]
fn a_slow_clock_keeps_time_in_a_tuned_machine() {
    let mut machine = design(
        "reg [16:0] count = 0; reg slow = 0; reg [3:0] steps = 0;
         always @(posedge clk)
           if (count == 99999) begin count <= 0; slow <= ~slow; end else count <= count + 1;
         always @(posedge slow) if (steps < 11) steps <= steps + 1;
         assign out = steps;",
    );
    for (clock, steps) in (0..).zip(run(&mut machine, 2_500_000)) {
        assert_eq!(
            steps,
            ((clock + 100_000) / 200_000).min(11),
            "on clock {clock}"
        );
    }
}

#[test]
fn a_ripple_counter_clears_itself_within_a_clock() {
    let mut machine = design(
        "wire ten = out[3] & out[1];
         wire [4:0] clocks = {~out, clk};
         genvar i;
         for (i = 0; i < 4; i = i + 1) begin : stage
           reg q = 0;
           always @(posedge clocks[i], posedge ten) if (ten) q <= 0; else q <= !q;
           assign out[i] = q;
         end",
    );
    assert_eq!(
        run(&mut machine, 25),
        Vec::from_iter((0..25).map(|n| n % 10))
    );
}

#[test]
fn a_register_resets_itself() {
    let mut machine = design(
        "reg [3:0] count = 0;
         wire full = count == 3;
         always @(posedge clk, posedge full) if (full) count <= 0; else count <= count + 1;
         assign out = count;",
    );
    assert_eq!(run(&mut machine, 7), [0, 1, 2, 0, 1, 2, 0]);
    assert!(machine.warnings().is_empty());
}

#[test]
fn a_switch_clocks_registers_and_memories_even_between_two_clocks() {
    let mut machine = design(
        "reg [1:0] presses = 0, ram [0:1]; reg steady = 0;
         always @(posedge a) presses <= presses + 1;
         always @(posedge clk) steady <= b;
         always @(negedge a) ram[0] <= ram[0] + 1;
         always @(negedge steady) ram[1] <= presses;
         assign out = {ram[1], ram[0]};",
    );
    for clocks in [0, 2, 0] {
        tap(&mut machine, "a", clocks);
    }
    assert_eq!(machine.outputs(), 0b0011);
    tap(&mut machine, "b", 1);
    assert_eq!(machine.outputs(), 0b1111);
}

#[test]
fn a_latch_holds_and_is_named() {
    let mut machine = design(
        "reg [3:0] n = 4, held, unused;
         always @(posedge clk) n <= n + 1;
         always @* if (a) begin held = n; unused = ~n; end
         assign out = held;",
    );
    assert_warns(&machine, "is a latch");
    assert_eq!(run(&mut machine, 2), [0, 0]);
    set(&mut machine, "a", true);
    assert_eq!(run(&mut machine, 2), [6, 7]);
    set(&mut machine, "a", false);
    assert_eq!(run(&mut machine, 2), [8, 8]);
}

#[test]
fn a_chain_of_conditions_that_covers_every_case_is_no_latch() {
    let with_gap = |gap: &str| {
        design(&format!(
            "reg [31:0] n = 0; reg low;
             always @(posedge clk) n <= n + 16;
             always @* if (n[13:4] < 2) low = 1; else if (n[13:4] >= 2 {gap}) low = 0;
             assign out = low;"
        ))
    };
    assert!(with_gap("").warnings().is_empty());
    let mut machine = with_gap("&& n[13:4] != 2");
    assert_warns(&machine, "`low` is a latch");
    assert_eq!(run(&mut machine, 4), [1, 1, 1, 0]);
}

#[test]
fn gates_in_a_loop_remember() {
    let mut machine = design("wire q = !(b || not_q), not_q = !(a || q); assign out = q;");
    assert_warns(&machine, "combinational loop");
    for (pin, level) in [("a", 1), ("b", 0), ("a", 1), ("a", 1), ("b", 0)] {
        tap(&mut machine, pin, 1);
        assert_eq!(machine.outputs(), level, "after {pin}");
    }
}

#[test]
fn the_rest_of_a_design_runs_beside_a_ring_oscillator() {
    let mut machine = design(
        "reg [2:0] n = 0; reg noise = 0;
         wire [2:0] ring = {~ring[1:0], !(ring[2] && n[0])};
         always @(posedge clk) n <= n + 1;
         always @(posedge ring[2]) noise <= !noise;
         assign out = {noise, n};",
    );
    assert_warns(&machine, "`ring` depends on itself");
    assert!(run(&mut machine, 8).into_iter().map(|out| out & 7).eq(0..8));
}

#[test]
fn a_ring_of_bare_inverters_is_a_loop_and_not_an_undriven_wire() {
    for ring in ["p = ~r, q = ~p, r = ~q", "p = !q, q = !p, r = 0"] {
        let mut machine = design(&format!(
            "reg [2:0] n = 0; wire p, q, r; assign {ring};
             always @(posedge clk) n <= n + 1;
             assign out = {{p, n}};"
        ));
        assert_warns(&machine, "depends on itself");
        assert!(run(&mut machine, 8).into_iter().map(|out| out & 7).eq(0..8));
    }
}

#[test]
fn the_clock_as_its_own_data_is_named() {
    let mut machine = design("reg r = 0; always @(posedge clk) r <= clk; assign out = r;");
    assert_warns(&machine, "a race");
    assert_eq!(run(&mut machine, 2), [0, 1]);
}

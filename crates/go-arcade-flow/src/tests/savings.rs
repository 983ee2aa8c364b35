//! Plain code costs no more than code that was cut to size by hand.

use super::{Design, top};

#[test]
fn register_bits_that_never_change_cost_nothing() {
    // One wide register, as a struct is: a counter, a digit, a countdown, a speed and a copy.
    let design = Design::new(&top("reg [63:0] all = 0;
         wire [15:0] x = all[15:0]; wire [7:0] digit = all[23:16], wait_ = all[31:24];
         wire signed [15:0] speed = all[47:32]; wire [15:0] old_x = all[63:48];
         always @(posedge clock) begin
             if (in[0]) all[15:0] <= x == 319 ? 0 : x + 1;
             if (in[1]) all[23:16] <= digit + 8'd1 == 10 ? 0 : digit + 1;
             if (in[2]) all[31:24] <= 30; else if (wait_ != 0) all[31:24] <= wait_ - 1;
             if (in[3] && speed != -6) all[47:32] <= speed - 1;
             else if (in[4] && speed != 5) all[47:32] <= speed + 1;
             if (in[5]) all[63:48] <= x;
         end
         assign out = in[6] ? old_x ^ speed : {digit, wait_};"));
    design.synthesis.lay_out().unwrap();
    assert_eq!(design.synthesis.usage.flip_flops, 9 + 4 + 5 + 4 + 9);
}

#[test]
fn a_carry_into_a_sum_takes_no_cell_of_its_own() {
    let design = Design::new(&top(
        "reg [7:0] sum = 0, step = 0; assign out = {step[0] & step[7], sum};
         always @(posedge clock) begin step <= in; sum <= sum + step + in[0]; end",
    ));
    // Each flip-flop, the AND, and the constant for the other outputs.
    assert_eq!(
        design.synthesis.lay_out().unwrap().figures.cells,
        16 + 1 + 1
    );
}

#[test]
fn a_number_added_to_itself_takes_no_carry() {
    let design = Design::new(&top(
        "reg [7:0] held = 0; always @(posedge clock) held <= in; assign out = held + held;",
    ));
    let netlist = &design.synthesis.netlist;
    assert!(netlist.cells.values().all(|cell| cell.kind != "SB_CARRY"));
    design.prove(netlist).unwrap();
}

#[test]
fn logic_between_registers_is_counted_to_its_own_block() {
    let modules = "module parity(input [7:0] in, output out); assign out = ^in; endmodule
        module store(input clock, input [7:0] in, output reg [7:0] out = 0);
            always @(posedge clock) out <= in;
        endmodule";
    let body = "wire [7:0] a, b; store first(clock, in, a), second(clock, a, b);
        parity early(a, out[0]), late(b, out[1]); assign out[15:2] = 0;";
    let usage = Design::new(&(top(body) + modules)).synthesis.usage;
    assert_eq!(
        ["early", "late"].map(|name| usage.block(name).unwrap().cells),
        [3, 3]
    );
}

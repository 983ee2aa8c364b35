//! Verilog that Yosys reads wrongly, or not at all, without help.

use crate::{machine, netlist, run};

/// The pins in eight clocks of a module in which `n` counts from 0. There must be no warning.
#[track_caller]
fn count(others: &str, body: &str) -> Vec<u64> {
    let mut machine = machine(&format!(
        "{others} module top(input clk, output [9:0] out);
           reg [9:0] n = 0; always @(posedge clk) n <= n + 1;
           {body}
         endmodule"
    ))
    .unwrap();
    assert_eq!(machine.warnings(), [""; 0]);
    run(&mut machine, 8)
}

#[test]
fn the_later_assignment_wins_from_inside_a_task() {
    let body = "reg [9:0] y = 0; assign out = y;
                task show(input [3:0] value); y <= value; endtask
                always @(posedge clk) if (n[1]) begin if (n[0]) y <= 1; if (!n[0]) y <= 2; show(8); end";
    assert_eq!(count("", body), [0, 0, 0, 8, 8, 8, 8, 8]);
}

#[test]
fn resistors_give_a_floating_wire_its_level() {
    let open_drain = "module sink(input low, inout pin); assign pin = low ? 1'b0 : 1'bz; endmodule
                      module reader(input tri1 open, output level); assign level = open; endmodule";
    let body = "tri1 a; wire b, c, d, e; tri0 f;
                pullup (weak1) (b), named (c); pulldown(d);
                assign a = n[0] ? 1'b0 : 1'bz, d = n[2] ? 1'b1 : 1'bz;
                sink first(n[0], b), second(n[1], b);
                reader reader(.open(), .level(e));
                assign out = {f, e, d, c, b, a};";
    assert_eq!(count(open_drain, body), [23, 20, 21, 20, 31, 28, 29, 28]);
    let mut pin = machine("module top(input clk, inout pin); pullup(pin); endmodule").unwrap();
    assert_eq!(run(&mut pin, 1), [1]);
}

#[test]
fn a_register_reads_a_shared_wire_and_not_one_of_its_drivers() {
    let body = "tri1 [2:0] bus; reg [2:0] late = 0; assign out = late;
                assign bus = n[1:0] == 1 ? 3'd2 : 3'bz, bus = n[1:0] == 2 ? 3'd4 : 3'bz;
                reg awake = 1;
                always @(posedge clk) awake <= 1;
                always @(posedge clk or negedge awake) if (!awake) late <= 0; else late <= bus;";
    assert_eq!(count("", body), [0, 7, 2, 4, 7, 7, 2, 4]);
}

#[test]
fn one_statement_makes_several_cells() {
    let body = "wire [2:0] inverse, late; assign out = {late, inverse};
                SB_LUT4 #(.LUT_INIT(16'h5555)) gates [2:0] (.O(inverse), .I0(n[2:0]), .I1(1'b0), .I2(1'b0), .I3(1'b0));
                SB_DFF flops [2:0] (.Q(late), .C(clk), .D(n[2:0]));";
    assert_eq!(count("", body), [7, 6, 13, 20, 27, 34, 41, 48]);
}

#[test]
fn a_memory_may_start_anywhere() {
    for first in ["-4", "-9", "32'h8000_0000", "5_000_000"] {
        let body = format!(
            "reg [9:0] m [{first}:{first} + 5]; integer i;
             initial for (i = 0; i < 6; i = i + 1) m[{first} + i] = 10 + i;
             always @(posedge clk) if (n == 4) m[{first} + 1] <= 99;
             assign out = m[$signed({{1'b0, n[1:0]}}) + {first}];"
        );
        assert_eq!(
            count("", &body),
            [10, 11, 12, 13, 10, 99, 12, 13],
            "{first}"
        );
    }
    let mut narrow = machine(
        "module top(input clk, output [3:0] out); reg signed [1:0] n = 0; reg [3:0] m [-4:3]; integer i;
           initial for (i = -4; i < 4; i = i + 1) m[i] = i + 4;
           always @(posedge clk) n <= n + 1; assign out = m[n];
         endmodule",
    )
    .unwrap();
    assert_eq!(run(&mut narrow, 4), [4, 5, 2, 3]);
    assert!(narrow.warnings().concat().contains("Widen the index"));
}

#[test]
fn unpacked_arrays_can_be_ports_and_constants() {
    let pick = "module pick(input logic [3:0] rows [0:3], input [1:0] which, output [3:0] row);
                  assign row = rows[which];
                endmodule";
    let body = "localparam logic [3:0] ROWS [0:3] = '{3, 9, 12, 5};
                pick chooser(.rows(ROWS), .which(n[1:0]), .row(out[3:0]));
                SB_LUT4 #(.LUT_INIT(2)) copy(.O(out[4]), .I0(n[2]));
                assign out[9:5] = 0;";
    assert_eq!(count(pick, body), [3, 9, 12, 5, 19, 25, 28, 21]);
}

#[test]
fn a_thousand_choices_in_a_chain() {
    let expected =
        [0, 143, 286, 429, 572, 715, 858, 1001].map(|n| if n < 1000 { n ^ 5 } else { 1 });
    let chain = |arm: &str| String::from_iter((0..1000).map(|n| arm.replace('N', &n.to_string())));
    let arms = chain("if (m == N) y = N ^ 5; else\n");
    let body =
        format!("reg [9:0] y; wire [9:0] m = n * 143; assign out = y; always @* {arms} y = 1;");
    assert_eq!(count("", &body), expected);
    let arms = chain("m == N ? N ^ 5 :\n");
    let body = format!("wire [9:0] m = n * 143; assign out = {arms} 1;");
    assert_eq!(count("", &body), expected);
}

#[test]
fn a_frame_buffer_is_cleared_by_a_loop() {
    let body = "reg [2:0] m [0:19199]; integer i;
                initial for (i = 0; i < 19200; i = i + 1) m[i] = i % 7;
                assign out = m[n * 2000];";
    assert_eq!(count("", body), [0, 5, 3, 1, 6, 4, 2, 0]);
}

#[test]
fn loops_share_an_integer() {
    let body = "integer i; reg [3:0] words [0:7]; reg [3:0] turned, held, mask;
                initial for (i = 0; i < 8; i = i + 1) words[i] = i + 5;
                initial for (i = 0; i < 4; i = i + 1) held[i] = i[0];
                initial for (i = 3; i > -1; i = i - 1) mask[i] = 1;
                wire [3:0] word = words[n];
                always @* for (i = 0; i < 4; i = i + 1) turned[i] = word[3 - i];
                always @(posedge clk) if (n[0]) for (i = 0; i < 4; i = i + 1) held[i] <= turned[i];
                assign out = held & mask;";
    assert_eq!(count("", body), [10, 10, 6, 6, 1, 1, 5, 5]);
}

#[test]
fn two_drivers_never_pass_in_silence() {
    let parts = "module copy(input x, output y); assign y = x; endmodule";
    for (drivers, is_a_fight) in [
        ("assign w = a; assign w = b;", true),
        ("assign w = 0; assign w = 1;", true),
        ("assign w = 1; assign w = a;", true),
        ("copy one(a, w), two(b, w);", true),
        (
            "reg r; assign w = r; always @* r = a; always @* r = b;",
            true,
        ),
        (
            "integer r; assign w = r; always @(posedge clk) r <= a; always @(posedge clk) r <= b;",
            true,
        ),
        ("assign w = a; assign w = b ? 1'b0 : 1'bz;", false),
    ] {
        for shown in ["w", "clk"] {
            let verilog = format!(
                "{parts} module top(input clk, input a, input b, output out);
                 wire w; {drivers} assign out = {shown}; endmodule"
            );
            let outcome = netlist(&verilog).map(|netlist| netlist.warnings().concat());
            assert_eq!(outcome.is_err(), is_a_fight && shown == "w", "{verilog}");
            let message = outcome.unwrap_or_else(|error| error.to_string());
            let is_unread_integer = drivers.starts_with("integer") && shown != "w";
            assert!(
                is_unread_integer || message.contains("` is driven from more than one place"),
                "{verilog}"
            );
        }
    }
}

#[test]
fn arithmetic_that_is_far_too_wide_names_its_place_and_limit() {
    let error = netlist("module top(input a); wire [1999:0] sum = {2000{a}} + a; endmodule");
    let error = error.err().unwrap().to_string();
    assert!(
        error.contains("top.v:1") && error.contains("past the limit of 1024"),
        "{error}"
    );
}

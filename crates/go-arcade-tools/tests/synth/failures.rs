use crate::project::{Project, counter, top};

#[track_caller]
fn refuses(verilog: &str, phrases: &[&str]) {
    let project = Project::new();
    project.add_design("a", verilog);
    project.fail(&[], phrases);
    assert!(!project.has("build/a.bin"));
}

/// A design with one block, `inner`, that has `body`.
fn block(body: &str) -> String {
    let module =
        format!("module block(input clock, input in, output [3:0] out);\n{body}\nendmodule");
    top(&module, "block inner(clock, button, leds);")
}

#[test]
fn a_latch_is_named() {
    let body = "reg held; always @* if (in) held = clock; assign out = {3'b0, ~held};";
    refuses(&block(body), &["`inner.held` is a latch", "default"]);
}

#[test]
fn an_undeclared_signal_is_named() {
    refuses(
        &block("assign out = SPEED;"),
        &["`SPEED` is not declared (a.v:2)"],
    );
}

#[test]
fn an_undriven_signal_is_named() {
    let body = "wire lost; assign out = {3'b0, lost ^ in};";
    refuses(&block(body), &["`inner.lost` is read but undriven"]);
}

#[test]
fn a_combinational_loop_is_named() {
    let body = "wire ring = ring ^ in; assign out = {3'b0, ~ring};";
    refuses(&block(body), &["`inner.ring` depends on itself"]);
}

#[test]
fn a_port_needs_a_pin_to_itself() {
    let project = Project::new();
    project.add_design("a", &counter(1));
    let pins = project.text("pins.pcf");
    project.write("pins.pcf", pins.replace("set_io leds[2] 59", ""));
    project.fail(&[], &["port `leds[2]` has no pin"]);
    project.write("pins.pcf", pins.replace("59", "60"));
    project.fail(&[], &["`leds[2]` and `leds[3]` are both on pin 60"]);
    project.write("pins.pcf", pins.replace("59", "P59"));
    project.fail(&[], &["go_board.pcf:5: `P59`"]);
}

#[test]
fn too_many_cells_are_counted_and_the_largest_blocks_named() {
    let module = "module delay #(parameter N = 4)(input clock, input in, output out);
        reg [N-1:0] bits = 0; assign out = bits[N-1]; always @(posedge clock) bits <= {bits, in};
        endmodule";
    let body = "wire middle; delay #(400) short(clock, button, middle);
        delay #(900) long(clock, middle, leds[0]); assign leds[3:1] = 0;";
    let phrases = [
        "needs 130",
        "more than the chip's 1280",
        "blocks: long 900, short 400",
    ];
    refuses(&top(module, body), &phrases);
}

#[test]
fn too_many_block_rams_are_counted() {
    let body = "(* no_rw_check *) reg [35:0] words [0:2047]; reg [35:0] word; reg [10:0] n = 0;
        always @(posedge clock) begin n <= n + 1; word <= words[~n]; words[n] <= {word, in}; end
        assign out = word[35:32];";
    let phrases = [
        "needs 18 block RAMs, 2 more than the chip's 16",
        "18  inner",
    ];
    refuses(&block(body), &phrases);
}

#[test]
fn missed_timing_names_the_blocks_on_the_slowest_path() {
    let body = "reg [299:0] sum = 0; reg [1:0] step = 0; assign out = {3'b0, sum[299]};
        always @(posedge clock) begin step <= {step, in}; sum <= sum + {150{step}}; end";
    refuses(
        &block(body),
        &["missed timing", "the clock is 25 MHz", "through inner"],
    );
}

#[test]
fn an_unknown_design_or_board_lists_the_known_ones() {
    let project = Project::without_toolchain();
    project.add_design("one", "");
    project.add_design("two", "");
    project.fail(&["three"], &["no design named \"three\"", "one, two"]);
    project.fail(&["--board", "icebreaker"], &["go-board and icestick"]);
    project.fail(&["one", "two", "--flash"], &["name only one"]);
    project.fail(&["--toolchain", "system"], &["yosys is not on PATH"]);
    project.fail(&["--out", "pins.pcf"], &["cannot write to pins.pcf"]);
}

#[test]
fn a_failing_tool_takes_the_old_bitstream_away_and_spares_other_designs() {
    let project = Project::new();
    project.add_system_tools();
    project.add_design("a", &counter(1));
    project.add_design("b", &counter(1));
    let arguments = ["--toolchain", "system"];
    project.succeed(&arguments);

    project.add_design("b", &counter(3));
    project.write("after-icepack", "echo 'out of ink' >&2; exit 7");
    let phrases = [
        "b: icepack failed (exit status: 7)",
        "out of ink",
        "Its files are in",
    ];
    let run = project.fail(&arguments, &phrases);
    assert!(project.has("build/a.bin") && !project.has("build/b.bin"));
    assert!(run.output.contains("a.bin") && !run.output.contains("b.bin"));
}

//! Verilog projects as people keep them.

use serde_json::json;

use super::Folder;

const PINS: &str = "set_io clk 15\nset_io led[0] 56\nset_io led[1] 57";

fn top(name: &str, body: &str) -> String {
    format!("module {name}(input clk, output [1:0] led);\n{body}\nendmodule\n")
}

fn leds(folder: &Folder, options: &str) -> [bool; 2] {
    let report = folder.json(&format!("./ --frames 1 {options}"));
    [0, 1].map(|led| report["leds"][led] == true)
}

#[test]
fn a_folder_gives_its_sources_top_and_pins() {
    let folder = Folder::new()
        .with(
            "rtl/Game.V",
            &top("game", "`include \"body.v\"\n part #(1) p(on);"),
        )
        .with("rtl/body.v", "wire on; assign led = {`HIGH, on};")
        .with(
            "rtl/lib/part.sv",
            "module part #(N = 0) (output logic y); assign y = N; endmodule",
        )
        .with(
            "rtl/spare.v",
            "module spare(input clk, output q); not Verilog endmodule",
        )
        .with("z/values.v", "`define HIGH 1'b0")
        .with(
            "sim/check.v",
            "module check; game game(); initial @(posedge c); endmodule",
        )
        .with("_build/hardware.v", &top("synthesised", ""))
        .with("boards/go.pcf", PINS)
        .with(
            "boards/icestick.pcf",
            "set_io clk 21\nset_io led[0] 99\nset_io led[1] 98",
        );
    assert_eq!(leds(&folder, ""), [true, false]);

    let folder = folder.with("other.v", &top("other", "assign led = 2;"));
    folder.assert_refuses("./ --frames 1", "Choose with --top:\n  other in ");
    assert_eq!(leds(&folder, "--top other"), [false, true]);
    folder.assert_refuses(
        "./ --frames 1 --top otter",
        "no module `otter` to be the top",
    );
    let folder = folder.with("boards/copy.pcf", PINS);
    folder.assert_refuses("./ --frames 1 --top game", "Choose with --pcf:");
    folder.assert_refuses("./boards --frames 1", "no .v or .sv file");
}

#[test]
fn apio_ini_names_the_top_the_pins_and_definitions() {
    let settings = "\u{feff}; Two boards\r\n[common]\r\nTop-Module = second ; not the first\r\n\
                    [env:stick]\r\nboard = icestick\r\nconstraint-file = a.pcf\r\n\
                    [env:go]\r\nboard: go-board\r\nconstraint-file = b.pcf\r\n\
                    defines =\r\n    FAST\r\n    LIT=2'd3\r\n";
    let folder = Folder::new()
        .with("apio.ini", settings)
        .with("a.pcf", "set_io clk 15\nset_io led[0] 59\nset_io led[1] 60")
        .with("b.pcf", PINS)
        .with("main.v", &top("main", "assign led = 1;"))
        .with(
            "second.v",
            &top("second", "`ifdef FAST\nassign led = `LIT;\n`endif"),
        );
    assert_eq!(leds(&folder, ""), [true, true]);
    folder.assert_refuses("./ --frames 1 --record ./apio.ini", "would overwrite");
    let folder = folder.with("apio.ini", "[env]\nboard = go-board");
    assert_eq!(leds(&folder, "--pcf ./b.pcf"), [true, false]);
}

#[test]
fn a_tiny_tapeout_design_needs_no_pin_file() {
    let verilog = "`default_nettype none
        module tt_um_bars(input wire [7:0] ui_in, output wire [7:0] uo_out, input wire [7:0] uio_in,
          output wire [7:0] uio_out, uio_oe, input wire ena, clk, rst_n);
          reg [9:0] x = 77, y = 77;
          always @(posedge clk) begin
            x <= !rst_n || x == 799 ? 0 : x + 1;
            if (!rst_n) y <= 0; else if (x == 799) y <= y == 524 ? 0 : y + 1;
          end
          wire hsync = !(x >= 656 && x < 752), vsync = !(y == 490 || y == 491);
          wire [1:0] r, g, b;
          assign {r, g, b} = x < 640 && y < 480 && ena ? {x[1:0], y[1:0], ui_in[1:0]} : 0;
          assign uo_out = {hsync, b[0], g[0], r[0], vsync, b[1], g[1], r[1]};
          assign {uio_out, uio_oe} = {y[4], 7'b0, 8'h80};
        endmodule";
    let folder = Folder::new()
        .with("src/project.v", verilog)
        .with("play", "0 press sw2");
    for design in ["./", "--verilog ./src/project.v"] {
        let report = folder.json(&format!(
            "{design} --frames 2 --script ./play --png ./a.png --wav ./a.wav"
        ));
        assert_eq!(report["vga_faults"], json!([]));
        assert_eq!(folder.png_pixel("a.png", 3, 1), [255, 73, 182]);
        assert!(folder.read("a.wav")[44..].iter().any(|&byte| byte != 0));
    }
}

#[test]
fn no_output_replaces_a_file_that_the_design_reads() {
    let body = "reg [1:0] m [0:1]; initial $readmemh({\"ro\", \"m.txt\"}, m);
                `include \"wiring\"
                `ifdef SIM\ninitial $dumpfile(\"dump.vcd\");\n`endif";
    let folder = Folder::new()
        .with("top.v", &top("top", body))
        .with("wiring", "assign led = m[0];")
        .with("rom.txt", "1 2")
        .with("dump.vcd", "old")
        .with("pins", PINS);
    let run = "--verilog ./top.v --pcf ./pins --frames 1";
    for output in ["--record ./rom.txt", "--vcd ./x/../wiring", "--wav ./pins"] {
        folder.assert_refuses(&format!("{run} {output}"), "would overwrite");
    }
    assert_eq!(folder.read("rom.txt"), b"1 2");
    folder.json(&format!("{run} --vcd ./dump.vcd"));
    assert!(folder.read("dump.vcd").starts_with(b"$timescale"));
}

#[test]
fn block_ram_starts_dead_without_being_asked_to() {
    let body = "reg [1:0] rom [0:1023]; reg [9:0] at = 0; reg [1:0] word = 0, first = 0; integer i;
                initial for (i = 0; i < 1024; i = i + 1) rom[i] = 3;
                always @(posedge clk) begin
                  if (at < 200) at <= at + 1;
                  word <= rom[at];
                  if (at == 2) first <= word;
                end
                assign led = {word[1], first[0]};";
    let folder = Folder::new()
        .with("top.v", &top("top", body))
        .with("a.pcf", PINS);
    assert_eq!(leds(&folder, ""), [false, true]);
}

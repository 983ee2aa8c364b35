//! Verilog beside what synthesis makes of it.

use std::fs;

use go_arcade_engine::{Change, Difference, Netlist, Options, Tuning, compare};
use go_arcade_toolchain::{Tool, Toolchain};
use serde_json::Value;

use crate::generator::design;
use crate::{netlist, options};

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

fn press(pin: &str, clock: u64) -> Change {
    let (pin, level) = (pin.into(), true);
    Change { clock, pin, level }
}

#[test]
fn a_corrupted_rom_is_caught_with_its_pin_and_clock() {
    let verilog = netlist(MEMORIES).unwrap();
    let against = |json: &str| {
        let found = Netlist::from_json(json, "top").unwrap();
        let go = [press("go", 10)];
        compare(&verilog, &found, &options(&verilog), &go, 100_000).unwrap()
    };
    let json = synthesise(Toolchain::Pinned, MEMORIES);
    assert_eq!(against(&json), None);

    let mut json: Value = serde_json::from_str(&json).unwrap();
    let cells = json["modules"]["top"]["cells"].as_object_mut().unwrap();
    let is_rom =
        |name: &str, cell: &Value| name.starts_with("table_") && cell["type"] == "SB_RAM40_4K";
    let (_, rom) = cells
        .iter_mut()
        .find(|(name, cell)| is_rom(name, cell))
        .unwrap();
    rom["parameters"]["INIT_0"] = "0".repeat(256).into();
    // The first word read is 1 * 1 + 3, on the clock after `go`.
    let difference = Difference {
        pin: "rom[2]".into(),
        clock: 11,
        expected: true,
        found: false,
    };
    assert_eq!(against(&json.to_string()), Some(difference));
}

#[test]
fn warm_boots_are_compared() {
    let booting = |clock: u64, image: u8| {
        netlist(&format!(
            "module top(input clk);
               reg [7:0] n = 0;
               always @(posedge clk) n <= n + 1;
               SB_WARMBOOT boot(.BOOT(n == {clock}), .S1(1'b0), .S0(1'b{image}));
             endmodule"
        ))
        .unwrap()
    };
    let expected = booting(50, 0);
    let against = |found: &Netlist| {
        let difference = compare(&expected, found, &options(found), &[], 200).unwrap();
        difference.map(|difference| difference.to_string())
    };
    assert_eq!(against(&expected), None);
    let (late, other) = (against(&booting(60, 0)), against(&booting(50, 1)));
    assert_eq!(late.unwrap(), "pin SB_WARMBOOT is 0 on clock 50, not 1");
    assert_eq!(other.unwrap(), "pin SB_WARMBOOT.S0 is 1 on clock 50, not 0");
}

#[test]
#[ignore = "needs yosys; run by make crosscheck"]
fn random_designs_agree_with_their_synthesised_netlists() {
    // Wide products and quotients take minutes to synthesise.
    let quick = |(_, verilog): &(u64, String)| {
        !verilog.contains(" / ") && !verilog.contains(" % ") && !verilog.contains("[129:0]")
    };
    for (seed, verilog) in (0..).map(|seed| (seed, design(seed))).filter(quick).take(4) {
        let expected = netlist(&verilog).unwrap();
        let found = Netlist::from_json(&synthesise(Toolchain::System, &verilog), "top").unwrap();
        let options = Options {
            tuning: Tuning::Random(seed),
            ..options(&expected)
        };
        let changes = [
            press("in[0]", 500),
            press("in[3]", 900),
            press("in[7]", 2000),
        ];
        let difference = compare(&expected, &found, &options, &changes, 3000).unwrap();
        assert_eq!(difference, None, "seed {seed}");
    }
}

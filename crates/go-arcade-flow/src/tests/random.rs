//! Sound designs are never refused, and are the circuit that the emulator plays.

use go_arcade_toolchain::Toolchain;
use rust_hdl_bsp_icestick::Board;

use super::{Design, generator, played, top};

const BLOCKS_PER_DESIGN: u64 = 5;

fn check(number: u64, board: Board, toolchain: Toolchain) {
    let seeds = number * BLOCKS_PER_DESIGN..(number + 1) * BLOCKS_PER_DESIGN;
    let (mut modules, mut body, mut sum) = (String::new(), String::new(), "0".to_owned());
    for seed in seeds {
        modules += &generator::block(seed);
        body += &format!("wire [15:0] out{seed}; block{seed} b{seed}(clock, in, out{seed});\n");
        sum += &format!(" ^ out{seed}");
    }
    let verilog = modules + &top(&format!("{body}assign out = {sum};"));
    let outcome = Design::build(&verilog, board, toolchain).and_then(|design| {
        // Random logic may be too slow or too large, and is then proved as it is before placement.
        match design.synthesis.place() {
            Ok(_) => design
                .synthesis
                .reference
                .prove(design.synthesis.placed()?)?,
            Err(_) => design.prove(&design.synthesis.netlist)?,
        }
        anyhow::ensure!(
            played(&design.synthesis.netlist) == design.played(),
            "it plays differently"
        );
        Ok(())
    });
    if let Err(error) = outcome {
        panic!("design {number} on the {board}, by the {toolchain} tools: {error:#}\n{verilog}");
    }
}

#[test]
fn a_few_random_blocks_are_proved() {
    check(0, Board::GoBoard, Toolchain::Pinned);
}

#[test]
#[ignore = "needs yosys and nextpnr-ice40; run by make crosscheck"]
fn hundreds_of_random_blocks_are_proved() {
    let first = std::env::var("FIRST_SEED").map_or(1, |seed| seed.parse().unwrap());
    for number in first..first + 40 {
        let board = [Board::GoBoard, Board::IceStick][number as usize / 2 % 2];
        check(
            number,
            board,
            [Toolchain::Pinned, Toolchain::System][number as usize % 2],
        );
    }
}

#[test]
fn a_pin_that_is_driven_only_at_times_is_proved() {
    let verilog = top(
        "reg [3:0] n = 0; always @(posedge clock) n <= n + out[1:0] + in[0];
        assign out = {13'b0, n[1], n[3] ? 1'b0 : 1'bz, n[2] ? n[0] : 1'bz};",
    );
    let design = Design::new(&verilog.replace("output [15:0]", "inout [15:0]"));
    design.synthesis.lay_out().unwrap();
    let mut faulty = design.synthesis.placed().unwrap();
    let mut pads = faulty.cells.values_mut();
    pads.find_map(|pad| pad.connections.get_mut("OUTPUT_ENABLE")?.pop())
        .unwrap();
    assert!(design.synthesis.reference.prove(faulty).is_err());
}

#[test]
fn wide_products_and_quotients_are_proved_and_right() {
    let design = Design::new(&top(
        "reg [15:0] a = 0, b = 0; reg signed [7:0] c = 0; reg [15:0] product = 0, rest = 0, signs = 0;
         wire signed [15:0] mixed = c * $signed(a[4:0]) ^ c / -8'sd7 ^ c % 8'sd10 ^ c * -16'sd30;
         always @(posedge clock) begin
             {c, b, a} <= {b, a, in};
             {product, rest, signs} <= {a * b, a / 16'd10 ^ b % 16'd320, mixed};
         end
         assign out = product ^ rest ^ signs;",
    ));
    design.prove(&design.synthesis.netlist).unwrap();
    assert!(played(&design.synthesis.netlist) == design.played());
}

//! Each `.bin`, turned back into Verilog by IceStorm, proved equal to the Verilog that it came from.
//!
//! `synth` takes nextpnr's word for what its configuration bits mean, and this does not.

use std::fs;

use go_arcade::{Design, build, catalog};
use go_arcade_flow::{Flow, Reference};
use go_arcade_toolchain::Toolchain;
use go_arcade_toolchain::json::Module;
use rust_hdl_bsp_icestick::Board;

use crate::bitstream_in;
use crate::chip::Chip;

fn prove(design: &Design, board: Board, toolchain: Toolchain) {
    let catalog = catalog();
    let flash = build(&catalog, &design.name, board, toolchain)
        .unwrap()
        .bytes;
    let pins = &catalog.pins(board).unwrap();
    for (number, image) in design.images.iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let verilog = folder.path().join("top.v");
        (image.write_verilog)(board, &verilog).unwrap();
        let reference = Reference::read(
            &Flow {
                board,
                toolchain,
                pins,
            },
            &verilog,
        )
        .unwrap();

        let chip = Chip::unpack(&image.name, board, bitstream_in(&flash, number));
        let netlist = Module::parse(&fs::read_to_string(chip.netlist()).unwrap(), "chip").unwrap();
        if let Err(error) = reference.prove(netlist) {
            panic!(
                "{} on the {board}, by the {toolchain} tools: {error:#}",
                image.name
            );
        }
    }
}

#[test]
#[ignore = "needs yosys and fpga-icestorm; run by make crosscheck"]
fn every_bitstream_is_the_circuit_of_its_verilog() {
    for design in &catalog().designs {
        prove(design, Board::GoBoard, Toolchain::Pinned);
        prove(design, Board::IceStick, Toolchain::Pinned);
    }
}

#[test]
#[ignore = "needs yosys, nextpnr-ice40 and fpga-icestorm; run by make crosscheck"]
fn so_is_a_bitstream_from_the_tools_on_path() {
    let catalog = catalog();
    prove(&catalog.designs[0], Board::GoBoard, Toolchain::System);
    prove(
        catalog.design("slug").unwrap(),
        Board::IceStick,
        Toolchain::System,
    );
}

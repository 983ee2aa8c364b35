//! Every design's real bitstream, checked with tools that had no part in making it.

mod chip;
#[path = "../../benches/speed/harness.rs"]
mod harness;
mod proof;

use go_arcade::{Design, build, catalog};
use go_arcade_emulator::{Circuit, GoBoard, Monitor, Picture, Script, Settings};
use go_arcade_engine::Netlist;
use go_arcade_toolchain::Toolchain;
use go_arcade_tools::Image;
use rust_hdl_bsp_icestick::Board;

use chip::Chip;

/// Long enough for a play script to leave the title screen and move.
const FRAMES: u64 = 12;
const BITSTREAM_BYTES: usize = 32_220;

#[test]
#[ignore = "needs verilator, yosys and fpga-icestorm; run by make crosscheck"]
fn the_arcade_shows_the_pixels_that_its_verilog_does() {
    check(
        catalog().design("arcade").unwrap(),
        Board::GoBoard,
        Toolchain::Pinned,
    );
}

#[test]
#[ignore = "needs a minute; run by make crosscheck"]
fn every_design_fits_the_icestick_at_40_mhz() {
    let catalog = catalog();
    for Design { name, .. } in &catalog.designs {
        let built = build(&catalog, name, Board::IceStick, Toolchain::Pinned).unwrap();
        assert!(built.fmax_mhz() >= 40.0, "{name}: {} MHz", built.fmax_mhz());
    }
}

#[test]
#[ignore = "needs verilator, yosys and fpga-icestorm; run by make crosscheck"]
fn the_arcade_shows_the_same_pixels_on_the_icestick() {
    let catalog = catalog();
    let arcade = catalog.design("arcade").unwrap();
    check(arcade, Board::IceStick, Toolchain::Pinned);
}

fn check(design: &Design, board: Board, toolchain: Toolchain) {
    let flash = build(&catalog(), &design.name, board, toolchain)
        .unwrap()
        .bytes;
    for (number, image) in design.images.iter().enumerate() {
        let name = format!("{}-{number}-{board}-{toolchain}", design.name);
        let mut script = Script::parse(image.play_script).unwrap();
        if board == Board::IceStick {
            script = script.switches_as_keys();
        }
        let chip = Chip::configure(&name, board, bitstream_in(&flash, number));
        let expected = pictures_of_verilog(image, &script);

        let mut monitor = Monitor::default();
        let changes = script.pin_changes(FRAMES, Settings::default());
        for (frame, (trace, expected)) in chip.run(FRAMES, &changes).zip(&expected).enumerate() {
            monitor.feed(&trace);
            assert_eq!(monitor.faults(), [], "{name}, frame {frame}");
            assert!(
                monitor.picture() == *expected,
                "{name}: frame {frame} differs"
            );
        }
        let mut pictures = expected.iter().flatten();
        let title = pictures.next().expect("there is a picture");
        assert!(
            pictures.any(|picture| picture != title),
            "{name}: its play script changes nothing"
        );
    }
}

/// An image of a `.bin`, found as the chip finds it.
fn bitstream_in(flash: &[u8], image: usize) -> &[u8] {
    if flash.len() == BITSTREAM_BYTES {
        return flash;
    }
    // The header has 32 bytes for power-on, then for each image. Bytes 9 to 11 are its offset.
    let entry = &flash[32 * (image + 1)..];
    let offset = u32::from_be_bytes([0, entry[9], entry[10], entry[11]]);
    &flash[offset as usize..][..BITSTREAM_BYTES]
}

/// The picture after each frame, until any warm boot.
fn pictures_of_verilog(image: &Image, script: &Script) -> Vec<Option<Picture>> {
    let folder = tempfile::tempdir().unwrap();
    let verilog = folder.path().join("top.v");
    (image.write_verilog)(Board::GoBoard, &verilog).unwrap();
    let netlist = Netlist::from_verilog(&Toolchain::Pinned, &[verilog], "top").unwrap();
    let circuit = Circuit::new(&netlist, &catalog().pins(Board::GoBoard).unwrap(), false).unwrap();
    let mut board = GoBoard::new(vec![circuit; 4], Settings::default());
    let play = |frame| {
        for event in script.at(frame) {
            board.set(event.control, event.is_down);
        }
        board.run_frame();
        (!board.is_loading()).then(|| board.monitor().picture())
    };
    (0..FRAMES).map_while(play).collect()
}

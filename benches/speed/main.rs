//! `make bench`: the emulator beside Verilator, then every wait of the edit loop.
//!
//! `make bench ONLY="play pong"` narrows it to some parts (`play`, `web`, `waits`, `tests`) or designs.
//! For a quick look, `frames=200` shortens play and `alone` leaves Verilator out of it.
//! It needs Verilator, a C++ compiler, Chromium, Xvfb and xdotool, and keeps a copy of the project under `target/tmp/speed`.

#[allow(dead_code)]
#[path = "../../tests/window/display.rs"]
mod display;
mod harness;
mod play;
mod scratch;
mod verilator;
mod waits;
mod web;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use go_arcade_emulator::Script;
use go_arcade_engine::Netlist;
use rust_hdl_bsp_icestick::{Board, PinFile};

/// An image, written out as Verilog.
struct Subject {
    name: String,
    is_one_game: bool,
    verilog: PathBuf,
    netlist: Netlist,
    pins: PinFile,
    script: Script,
    /// The images that it can warm-boot into.
    others: Vec<Subject>,
}

impl Subject {
    /// `verilog` is a `top.v` in a folder of its own.
    fn new(name: &str, verilog: PathBuf, pins: &str, script: &str) -> Result<Subject> {
        Ok(Subject {
            name: name.into(),
            is_one_game: false,
            netlist: Netlist::from_verilog(&Default::default(), &[&verilog], "top")?,
            verilog,
            pins: PinFile::parse(pins, "board.pcf")?,
            script: Script::parse(script)?,
            others: Vec::new(),
        })
    }
}

/// Designs in learners' styles, in `designs/`. The last two are kept out of all tuning.
const LEARNERS: [&str; 11] = [
    "cpu", "objects", "tiles", "sprites", "pattern", "divided", "computer", "bricks", "stars",
    "snake", "scope",
];

/// Ten seconds of play.
const FRAMES: u64 = 600;

fn main() -> Result<()> {
    let (mut tables, mut names, mut frames, mut alone) = (Vec::new(), Vec::new(), FRAMES, false);
    for word in std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
    {
        match (word.as_str(), word.strip_prefix("frames=")) {
            (_, Some(count)) => frames = count.parse()?,
            ("alone", _) => alone = true,
            ("play" | "web" | "waits" | "tests", _) => tables.push(word),
            _ => names.push(word),
        }
    }
    let wanted = |list: &[String], name: &str| list.is_empty() || list.iter().any(|n| n == name);

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    // Verilator cannot build in a path that has spaces, as the project's may.
    let models = tempfile::tempdir()?;
    let new_file = || anyhow::Ok(tempfile::tempdir_in(&models)?.keep().join("top.v"));
    let catalog = go_arcade::catalog();
    let mut subjects = Vec::new();
    for design in catalog.designs.iter().filter(|d| wanted(&names, &d.name)) {
        let mut images = Vec::new();
        for image in &design.images {
            let (verilog, pins) = (new_file()?, (catalog.pin_file)(Board::GoBoard));
            (image.write_verilog)(Board::GoBoard, &verilog)?;
            images.push(Subject::new(
                &design.name,
                verilog,
                pins,
                image.play_script,
            )?);
        }
        let first = images.remove(0);
        subjects.push(Subject {
            is_one_game: images.is_empty(),
            others: images,
            ..first
        });
    }
    let designs = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/designs");
    for name in LEARNERS.into_iter().filter(|name| wanted(&names, name)) {
        let (pins, script) = (
            include_str!("designs/board.pcf"),
            include_str!("designs/play.txt"),
        );
        let verilog = new_file()?;
        fs::copy(designs.join(name).with_extension("v"), &verilog)?;
        subjects.push(Subject::new(name, verilog, pins, script)?);
    }
    ensure!(!subjects.is_empty(), "no design is called {names:?}");

    if wanted(&tables, "play") {
        play::print_table(&subjects, frames, alone)?;
    }
    if wanted(&tables, "web") {
        web::print_table(&subjects)?;
    }
    if wanted(&tables, "waits") && subjects.iter().any(|subject| subject.is_one_game) {
        waits::print_table(&subjects, &folder)?;
    }
    if wanted(&tables, "tests") {
        waits::print_test_time(&folder)?;
    }
    Ok(())
}

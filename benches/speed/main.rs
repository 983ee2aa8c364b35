//! `make bench`: the emulator beside Verilator, then every wait of the edit loop.
//!
//! `make bench ONLY="play pong"` narrows it to some parts (`play`, `web`, `waits`, `tests`) or designs.
//! It needs Verilator, a C++ compiler and Chromium, and keeps a copy of the project under `target/tmp/speed`.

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

/// A design's power-on image, written out as Verilog.
struct Subject {
    name: String,
    is_one_game: bool,
    verilog: PathBuf,
    netlist: Netlist,
    pins: PinFile,
    script: Script,
}

fn main() -> Result<()> {
    let words = std::env::args().filter(|word| !word.starts_with('-'));
    let (tables, names): (Vec<_>, Vec<_>) = words
        .skip(1)
        .partition(|word| ["play", "web", "waits", "tests"].contains(&word.as_str()));
    let wanted = |list: &[String], name: &str| list.is_empty() || list.iter().any(|n| n == name);

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    // Verilator cannot build in a path that has spaces, as the project's may.
    let models = tempfile::tempdir()?;
    let catalog = go_arcade::catalog();
    let mut subjects = Vec::new();
    for design in catalog.designs.iter().filter(|d| wanted(&names, &d.name)) {
        let image = &design.images[0];
        let verilog = models.path().join(&design.name).join("top.v");
        fs::create_dir(models.path().join(&design.name))?;
        (image.write_verilog)(Board::GoBoard, &verilog)?;
        subjects.push(Subject {
            name: design.name.clone(),
            is_one_game: design.images.len() == 1,
            netlist: Netlist::from_verilog(&Default::default(), &[&verilog], "top")?,
            verilog,
            pins: PinFile::parse((catalog.pin_file)(Board::GoBoard), "go_board.pcf")?,
            script: Script::parse(image.play_script)?,
        });
    }
    ensure!(!subjects.is_empty(), "no design is called {names:?}");

    if wanted(&tables, "play") {
        play::print_table(&subjects)?;
    }
    if wanted(&tables, "web") {
        web::print_table(&subjects)?;
    }
    if wanted(&tables, "waits") {
        waits::print_table(&subjects, &folder)?;
    }
    if wanted(&tables, "tests") {
        waits::print_test_time(&folder)?;
    }
    Ok(())
}

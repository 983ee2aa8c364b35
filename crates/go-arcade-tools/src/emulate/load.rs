//! From a design, or a learner's files, to compiled circuits.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use go_arcade_emulator::Circuit;
use go_arcade_engine::Netlist;
use go_arcade_toolchain::{Toolchain, cache_key};
use rust_hdl_bsp_icestick::{Board, PinFile};

use super::project::Project;
use crate::{Catalog, Design};

const PIN_FILE: &str = "go_board.pcf";
/// The images' names, one a line.
const IMAGES_FILE: &str = "images.txt";

/// What the board's flash holds.
#[derive(Clone)]
pub(crate) struct Flash {
    pub names: Vec<String>,
    pub circuits: Vec<Circuit>,
    /// The user's files that it was read from. A design in Rust has none.
    pub files: Vec<PathBuf>,
}

/// Writes all that a design's circuits are made from.
pub(crate) fn export(catalog: &Catalog, design: &Design, folder: &Path) -> Result<()> {
    let names = Vec::from_iter(design.images.iter().map(|image| &image.name[..]));
    let pins = (catalog.pin_file)(Board::GoBoard);
    for (name, text) in [(PIN_FILE, pins), (IMAGES_FILE, &names.join("\n"))] {
        let path = folder.join(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    in_parallel(&names, |index| {
        (design.images[index].write_verilog)(Board::GoBoard, &verilog_path(folder, names[index]))
    })?;
    Ok(())
}

/// Changes with anything that [`export`] wrote.
pub(crate) fn key(folder: &Path) -> Result<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        files.push([
            entry.file_name().into_encoded_bytes(),
            fs::read(entry.path())?,
        ]);
    }
    files.sort();
    Ok(cache_key(files.concat()))
}

/// Compiles what [`export`] wrote, with or without the Rust's panics and prints.
pub(crate) fn import(folder: &Path, toolchain: Toolchain, has_checks: bool) -> Result<Flash> {
    let pins = fs::read_to_string(folder.join(PIN_FILE))?;
    let pins = PinFile::parse(&pins, "the Go Board's pin file")?;
    let names = fs::read_to_string(folder.join(IMAGES_FILE))?;
    let names = Vec::from_iter(names.lines());
    let defines = folder.join("defines.vh");
    let text = if has_checks {
        "`define GO_ARCADE_CHECKS\n"
    } else {
        ""
    };
    fs::write(&defines, text).with_context(|| format!("cannot write {}", defines.display()))?;
    let circuits = in_parallel(&names, |index| {
        let netlist = Netlist::from_generated(
            &toolchain,
            &[&defines, &verilog_path(folder, names[index])],
            "top",
        )?;
        Circuit::new(&netlist, &pins, true)
    })?;
    let names = names.into_iter().map(str::to_owned).collect();
    Ok(Flash {
        names,
        circuits,
        files: Vec::new(),
    })
}

fn verilog_path(folder: &Path, image: &str) -> PathBuf {
    folder.join(format!("{image}.v"))
}

/// `work` gets the index of each image.
fn in_parallel<T: Send>(
    names: &[&str],
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let work = &work;
    std::thread::scope(|scope| {
        let threads =
            Vec::from_iter((0..names.len()).map(|index| scope.spawn(move || work(index))));
        let finish = |(thread, name): (std::thread::ScopedJoinHandle<Result<T>>, &&str)| {
            let result = thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            result.with_context(|| format!("cannot load {name}"))
        };
        threads.into_iter().zip(names).map(finish).collect()
    })
}

/// A plain Verilog project.
pub(crate) fn verilog(project: &Project, toolchain: Toolchain) -> Result<Flash> {
    let folder = tempfile::tempdir()?;
    let generated = folder.path().join("generated.v");
    let mut sources = project.sources.clone();
    let (mut top, mut text) = (&project.top[..], project.defines.clone());
    let pins = match &project.pin_file {
        Some(path) => PinFile::read(path)?,
        None => {
            text += &include_str!("tiny_tapeout.v").replace("tt_um_design", top);
            top = "go_arcade_tiny_tapeout";
            PinFile::parse(include_str!("tiny_tapeout.pcf"), "Tiny Tapeout's pins")?
        }
    };
    if !text.is_empty() {
        fs::write(&generated, text)
            .with_context(|| format!("cannot write {}", generated.display()))?;
        sources.insert(0, generated);
    }
    let netlist = Netlist::from_verilog(&toolchain, &sources, top)?;
    let read = netlist
        .files()
        .iter()
        .filter(|file| !file.starts_with(&folder));
    Ok(Flash {
        names: vec![project.top.clone()],
        files: read
            .chain(&project.pin_file)
            .chain(&project.looked_at)
            .cloned()
            .collect(),
        circuits: vec![Circuit::new(&netlist, &pins, true)?],
    })
}

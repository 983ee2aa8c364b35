//! From a design, or a learner's files, to compiled circuits.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use go_arcade_emulator::Circuit;
use go_arcade_engine::Netlist;
use go_arcade_toolchain::Toolchain;
use rust_hdl_bsp_icestick::{Board, PinFile};

use crate::{Catalog, Design, Image};

/// Each image of a design, compiled in parallel.
pub(crate) fn design(
    catalog: &Catalog,
    design: &Design,
    toolchain: Toolchain,
    harsh: bool,
) -> Result<Vec<Circuit>> {
    let pins = PinFile::parse(
        (catalog.pin_file)(Board::GoBoard),
        "the Go Board's pin file",
    )?;
    let load = |image: &Image| -> Result<Circuit> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join(format!("{}.v", image.name));
        (image.write_verilog)(Board::GoBoard, &path)?;
        let netlist = Netlist::from_verilog(&toolchain, &[path], "top")?;
        Circuit::new(&netlist, &pins, harsh)
    };
    std::thread::scope(|scope| {
        let start = |image| scope.spawn(move || load(image));
        let threads: Vec<_> = design.images.iter().map(start).collect();
        let results = threads.into_iter().zip(&design.images);
        (results.map(|(thread, image)| {
            let result = thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            result.with_context(|| format!("cannot load {}", image.name))
        }))
        .collect()
    })
}

/// A plain Verilog project.
pub(crate) fn verilog(
    files: &[PathBuf],
    top: &str,
    pin_file: &Path,
    toolchain: Toolchain,
    harsh: bool,
) -> Result<Circuit> {
    let pins = PinFile::read(pin_file)?;
    let mut sources = Vec::new();
    for file in files {
        let name = file.to_string_lossy().to_lowercase();
        ensure!(
            !name.ends_with(".vhd") && !name.ends_with(".vhdl"),
            "{} is VHDL, and only Verilog and SystemVerilog can be run: convert it, for example \
             with `ghdl --synth --out=verilog`",
            file.display()
        );
        ensure!(
            !file.is_dir(),
            "{} is a folder: name the Verilog files in it",
            file.display()
        );
        // So that `--verilog *.v` works: Yosys cannot parse most test benches.
        if files.len() > 1 && is_test_bench(file) {
            eprintln!("note: skipping the test bench {}", file.display());
        } else {
            sources.push(file);
        }
    }
    let netlist = Netlist::from_verilog(&toolchain, &sources, top)?;
    Circuit::new(&netlist, &pins, harsh)
}

/// By the usual names: `vga_tb.v`, `tb_vga.v`, `testbench.sv`.
fn is_test_bench(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    let stem = stem.to_string_lossy().to_lowercase();
    let mut words = stem.split(['_', '-', '.', ' ']);
    words.any(|word| word == "tb" || word == "testbench")
}

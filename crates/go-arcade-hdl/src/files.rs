//! From a block to files on disk.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rust_hdl::prelude::{Block, SynthError};
use tempfile::NamedTempFile;

use crate::source::Design;
use crate::verilog::{self, Output};

/// Writes `block` as the Verilog module `top`, with the same behaviour as in RustHDL's simulator.
///
/// Each memory's contents go in a file beside it: `pong.v` loads `pong.game.tiles.hex` by that bare
/// name, so run Verilog tools in that folder.
///
/// # Errors
///
/// If the block cannot be exact, the error names the signal and a remedy, and nothing is written.
pub fn write_verilog<B: Block + ?Sized>(block: &B, path: &Path) -> Result<()> {
    let stem = path.file_stem().with_context(|| {
        format!(
            "{} is not a file name: give one such as design.v",
            path.display()
        )
    })?;
    let output = translate(block, Some(&portable(stem.as_encoded_bytes())))?;
    save(&output, path)
        .with_context(|| format!("cannot write {}", path.display()))
        .map_err(crate::one_line)
}

/// The Verilog of [`write_verilog`] as one string, with the memories' contents inside it.
///
/// # Panics
///
/// Where [`write_verilog`] returns an error, as RustHDL's function of this name does.
pub fn generate_verilog<B: Block>(block: &B) -> String {
    translate(block, None)
        .unwrap_or_else(|error| panic!("{error:#}"))
        .verilog
}

/// RustHDL's check of Verilog with the `yosys` on PATH, but in a folder of its own: RustHDL's
/// version first deletes whatever `name` points to.
///
/// # Errors
///
/// If `yosys` is missing or finds a fault.
pub fn yosys_validate(_name: &str, verilog: &str) -> Result<(), SynthError> {
    std::process::Command::new("yosys").arg("-V").output()?;
    let folder = tempfile::tempdir()?;
    let name = folder
        .path()
        .to_str()
        .ok_or_else(|| std::io::Error::other("the temporary folder's name is not Unicode"))?;
    rust_hdl::prelude::yosys_validate(name, verilog)
}

fn translate<B: Block + ?Sized>(block: &B, stem: Option<&str>) -> Result<Output> {
    let (design, circuit) = Design::read(std::any::type_name::<B>(), &|probe| {
        block.accept("top", probe)
    })?;
    Ok(verilog::print(&design, &circuit, stem))
}

/// Spells a stem in characters that every tool takes in a Verilog string, keeping stems distinct.
fn portable(stem: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' => char::from(byte).to_string(),
        _ => format!("+{byte:02x}"),
    };
    stem.iter().map(spell).collect()
}

/// Writes every file in full under a temporary name before any takes its place.
fn save(output: &Output, path: &Path) -> Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let memories = output
        .memories
        .iter()
        .map(|(name, text)| (folder.join(name), text));
    let mut staged = Vec::new();
    for (target, text) in memories.chain([(path.to_owned(), &output.verilog)]) {
        ensure!(
            !target.is_dir(),
            "{} is a folder: choose another name",
            target.display()
        );
        // Made by hand, because `tempfile`'s own files are readable by their owner alone.
        let mut file: NamedTempFile =
            tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        file.write_all(text.as_bytes())?;
        staged.push((file, target));
    }
    for (file, target) in staged {
        file.persist(target)?;
    }
    Ok(())
}

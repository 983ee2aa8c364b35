//! `synth` for plain Verilog. Each folder in the current one is a design, and each `.v` file in it
//! is an image, with the design's own name first. The pins are in `pins.pcf`.
//!
//! The tests of `synth` run this, as it lets them write any design that they like.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use go_arcade_tools::{Catalog, Design, Image};

fn main() -> Result<ExitCode> {
    let mut designs = Vec::new();
    for folder in sorted_entries(Path::new("."))? {
        let first = folder.join(stem(&folder)).with_extension("v");
        if first.is_file() && !folder.ends_with("build") {
            let mut files = sorted_entries(&folder)?;
            files.retain(|file| file.extension().is_some_and(|ending| ending == "v"));
            files.sort_by_key(|file| *file != first);
            designs.push(Design {
                name: stem(&folder),
                images: files.into_iter().map(image).collect(),
            });
        }
    }
    let pin_file = |_| &*fs::read_to_string("pins.pcf").unwrap_or_default().leak();
    Ok(go_arcade_tools::synth(&Catalog { designs, pin_file }))
}

/// The image that is `file` and the `.hex` files beside it.
fn image(file: PathBuf) -> Image {
    Image {
        name: stem(&file),
        write_verilog: Box::new(move |_board, path| {
            fs::copy(&file, path)?;
            for memory in sorted_entries(&file.with_file_name(""))? {
                if memory.extension().is_some_and(|ending| ending == "hex") {
                    fs::copy(&memory, path.with_file_name(stem(&memory) + ".hex"))?;
                }
            }
            Ok(())
        }),
        block: None,
        play_script: "1 press sw1",
        remedy: None,
        font: &[],
    }
}

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

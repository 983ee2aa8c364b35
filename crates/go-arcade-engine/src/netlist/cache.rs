//! Designs that have been read before.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use go_arcade_toolchain::{Toolchain, cache_folder, cache_key};

use super::sources::Sources;
use super::yosys::{self, Author, Reading};

/// The cache keeps this many of the newest netlists.
const CACHED_NETLISTS: usize = 200;

/// All the code that makes a netlist of the sources.
const METHOD: [&str; 6] = [
    env!("CARGO_PKG_VERSION"),
    include_str!("drivers.rs"),
    include_str!("memories.rs"),
    include_str!("respell.rs"),
    include_str!("sources.rs"),
    include_str!("yosys.rs"),
];

pub fn read(
    toolchain: Toolchain,
    sources: &mut Sources,
    top: &str,
    author: Author,
) -> Result<Reading> {
    let folder = cache_folder("netlists")?;
    let (tools, texts) = (toolchain.identity()?, sources.key());
    let manner = format!("{author:?}");
    let key = cache_key(METHOD.into_iter().chain([&tools, &texts, top, &manner]));
    let cached = folder.join(key).with_extension("json");
    // The files whose names are computed are known only from the entry, which has their key too.
    if let Ok(bytes) = fs::read(&cached)
        && let Ok((key, reading)) = serde_json::from_slice::<(String, Reading)>(&bytes)
    {
        for (name, asker, is_verilog) in &reading.supplied {
            if *asker < sources.all.len() {
                sources.supply(name, *asker, *is_verilog)?;
            }
        }
        if sources.key() == key {
            return Ok(reading);
        }
        *sources = Sources::gather(sources.listed)?;
    }

    let reading = yosys::read(toolchain, sources, top, author)?;
    let save = || -> Result<()> {
        let entry = tempfile::NamedTempFile::new_in(&folder)?;
        fs::write(&entry, serde_json::to_vec(&(sources.key(), &reading))?)?;
        entry.persist(&cached)?;
        forget_oldest(&folder)
    };
    save().with_context(|| format!("cannot write {}", cached.display()))?;
    Ok(reading)
}

fn forget_oldest(folder: &Path) -> Result<()> {
    let mut entries: Vec<_> = fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|end| end == "json"))
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    entries.sort();
    for (_, path) in entries.iter().rev().skip(CACHED_NETLISTS) {
        // Another process may have removed it first.
        let _ = fs::remove_file(path);
    }
    Ok(())
}

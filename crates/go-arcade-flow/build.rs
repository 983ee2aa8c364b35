//! Hashes all the code that decides a bitstream, so that a change to it outdates the cached ones.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

const CRATES: [&str; 4] = ["flow", "proof", "shrink", "toolchain"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for name in CRATES {
        let folder = format!("../go-arcade-{name}/src");
        println!("cargo::rerun-if-changed={folder}");
        hash(Path::new(&folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=FLOW_HASH={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        (path, fs::read(path)?).hash(hasher);
        return Ok(());
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash(entry, hasher))
}

//! A game's files, kept in its program so that its art can be linked with other games' later.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};

use crate::manifest::{FILE_NAME, Manifest};
use crate::source::{Source, flattened, locate};
use crate::{Cartridge, Mistakes, Module, cartridge};

/// The contents of a folder's files, by the names that its `art.txt` knows them by.
pub struct Bundle(BTreeMap<String, Vec<u8>>);

impl Bundle {
    /// From a game's `Art::files`.
    pub fn new(files: &[(&str, &[u8])]) -> Self {
        let file = |&(name, bytes): &(&str, &[u8])| (name.to_owned(), bytes.to_vec());
        Self(files.iter().map(file).collect())
    }

    /// Adds to the end of a file, which may be new.
    pub fn append(&mut self, name: &str, bytes: &[u8]) {
        self.0.entry(name.to_owned()).or_default().extend(bytes);
    }
}

/// `Art::files`, as Rust: the text files, any icon, and each file that `art.txt` names.
pub(crate) fn files_as_rust(folder: &Path) -> Result<String> {
    let source = Source::read(&locate(folder, FILE_NAME))?;
    let mut names = vec![FILE_NAME, "sounds.txt", "icon.png"];
    for words in source.lines().flat_map(|line| line.words()) {
        let place = match words
            .first()
            .map(|word| word.to_ascii_lowercase())
            .as_deref()
        {
            Some("font") => 1,
            Some("sprite" | "block") => 2,
            Some("picture") => 3,
            _ => continue,
        };
        names.extend(words.get(place));
    }
    names.sort();
    names.dedup();
    let literal = |name: &str| {
        let bytes = fs::read(locate(folder, name)).ok()?;
        Some(format!("({name:?}, b\"{}\")", bytes.escape_ascii()))
    };
    let files = Vec::from_iter(names.into_iter().filter_map(literal));
    Ok(format!("&[{}]", files.join(", ")))
}

/// Links folders, given by name, as if the first included the others. They are unpacked in `scratch`.
pub fn link_bundles(bundles: &[(&str, Bundle)], scratch: &Path) -> Result<(Cartridge, Module)> {
    let link = || {
        let (mut games, mut mistakes) = (Vec::new(), Mistakes::default());
        for (name, Bundle(files)) in bundles {
            let folder = scratch.join(name);
            fs::create_dir_all(&folder)?;
            for (name, bytes) in files {
                fs::write(folder.join(flattened(name)), bytes)?;
            }
            match Manifest::read_with_includes(&folder, &mut mistakes) {
                Ok(read) => games.extend(read),
                Err(error) => return Err(mistakes.ending_with(error)),
            }
        }
        cartridge::link(&games, &mut mistakes)
    };
    link().map_err(|error| {
        let scratch = scratch.join("").display().to_string();
        anyhow!(format!("{error:#}").replace(&scratch, ""))
    })
}

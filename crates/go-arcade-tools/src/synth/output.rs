//! The output folder. It may hold the user's own files, so it keeps a list of ours.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use go_arcade_emulator::OutputFile;
use go_arcade_toolchain::Progress;

use super::plan::Plan;
use crate::Design;

const LIST: &str = ".synth-files";

pub(super) struct OutputFolder {
    path: PathBuf,
}

impl OutputFolder {
    pub fn create(path: &Path) -> Result<Self> {
        let folder = Self {
            path: path.to_owned(),
        };
        folder.edit(|_| Ok(()))?;
        Ok(folder)
    }

    pub fn bitstream(&self, design: &Design) -> PathBuf {
        self.path.join(bitstream_name(design))
    }

    pub fn write_bitstream(&self, design: &Design, bytes: &[u8]) -> Result<()> {
        self.edit(|files| files.write(&bitstream_name(design), bytes))
    }

    /// Takes a bitstream away, so that it cannot pass for the result of a build that fails.
    pub fn withdraw_bitstream(&self, design: &Design) -> Result<()> {
        self.edit(|files| files.clear(&bitstream_name(design)))
    }

    /// Writes the Verilog and the memory files, and removes those that the design no longer has.
    pub fn write_sources(&self, plan: &Plan) -> Result<()> {
        self.edit(|files| {
            for image in &plan.images {
                let prefix = format!("{}.", image.image.name);
                let is_memory = |name: &str| name.starts_with(&prefix) && name.ends_with(".hex");
                let mut stale = files.ours.clone();
                stale.retain(|name| {
                    is_memory(name) && !image.sources.contains_key(OsStr::new(name))
                });
                stale
                    .iter()
                    .try_for_each(|name| files.clear(name.as_ref()))?;
                let mut sources = image.sources.iter();
                sources.try_for_each(|(name, bytes)| files.write(name, bytes))?;
            }
            Ok(())
        })
    }

    /// One thread of one process changes the folder at a time.
    fn edit(&self, change: impl FnOnce(&mut Files) -> Result<()>) -> Result<()> {
        let outcome = Files::lock(&self.path).and_then(|mut files| change(&mut files));
        outcome.with_context(|| format!("cannot write to {}", self.path.display()))
    }
}

fn bitstream_name(design: &Design) -> OsString {
    format!("{}.bin", design.name).into()
}

struct Files<'a> {
    folder: &'a Path,
    list: File,
    ours: Vec<String>,
}

impl<'a> Files<'a> {
    fn lock(folder: &'a Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let path = folder.join(LIST);
        let mut list = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)?;
        list.lock()?;
        let mut names = String::new();
        list.read_to_string(&mut names)?;
        let is_file_name = |name: &&str| Path::new(name).file_name() == Some(name.as_ref());
        let ours = names
            .lines()
            .filter(is_file_name)
            .map(String::from)
            .collect();
        Ok(Self { folder, list, ours })
    }

    fn is_ours(&self, name: &OsStr) -> bool {
        self.ours.iter().any(|ours| name == OsStr::new(ours))
    }

    fn write(&mut self, name: &OsStr, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        let is_current = fs::read(&path).is_ok_and(|old| old == bytes);
        if !self.is_ours(name) {
            if !is_current {
                self.clear(name)?;
            }
            writeln!(self.list, "{}", name.display())?;
        }
        if is_current {
            return Ok(());
        }
        let mut file = OutputFile::create(&path)?;
        file.write_all(bytes)?;
        file.finish()
    }

    /// Deletes a file of ours. Any other is only renamed.
    fn clear(&self, name: &OsStr) -> Result<()> {
        let path = self.folder.join(name);
        if path.symlink_metadata().is_err() {
            return Ok(());
        }
        if self.is_ours(name) {
            return Ok(fs::remove_file(path)?);
        }
        let mut backups = (1..).map(|number| path.with_added_extension(format!("{number}.bak")));
        let backup = backups
            .find(|backup| !backup.exists())
            .expect("numbers never run out");
        fs::rename(&path, &backup)?;
        let (path, backup) = (path.display(), backup.display());
        Progress::note(&format!(
            "synth did not write {path}, and keeps it as {backup}"
        ));
        Ok(())
    }
}

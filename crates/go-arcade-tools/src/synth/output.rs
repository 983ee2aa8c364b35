//! The output folder. It may hold the user's own files, so it keeps a hash of each of ours.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use go_arcade_emulator::OutputFile;
use go_arcade_toolchain::{Progress, cache_key};
use rust_hdl_bsp_icestick::Board;

use super::plan::Plan;
use crate::Design;

const LIST: &str = ".synth-files";

pub(super) struct OutputFolder {
    path: PathBuf,
}

impl OutputFolder {
    /// A bitstream loads without complaint on the wrong board, so the boards never share a folder.
    pub fn create(path: &Path, board: Board) -> Result<Self> {
        let path = match board {
            Board::GoBoard => path.to_owned(),
            other => path.join(other.to_string()),
        };
        let folder = Self { path };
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
    /// It tries every file, and gives the first failure.
    pub fn write_sources(&self, plan: &Plan) -> Result<()> {
        self.edit(|files| {
            let mut outcome = Ok(());
            for image in &plan.images {
                let prefix = format!("{}.", image.image.name);
                let is_memory = |name: &str| name.starts_with(&prefix) && name.ends_with(".hex");
                for (_, name) in &files.ours {
                    let is_stale = is_memory(name) && !image.sources.contains_key(OsStr::new(name));
                    if is_stale && files.is_ours(name.as_ref()) {
                        outcome = outcome.and(files.clear(name.as_ref()));
                    }
                }
                for (name, bytes) in &image.sources {
                    outcome = outcome.and(files.write(name, bytes));
                }
            }
            outcome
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
    /// The hash and the name of each file that `synth` wrote.
    ours: Vec<(String, String)>,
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
        let is_file_name = |name: &str| Path::new(name).file_name() == Some(name.as_ref());
        let entries = names.lines().filter_map(|line| line.split_once(' '));
        let entries = entries.filter(|(_, name)| is_file_name(name));
        let ours = entries
            .map(|(hash, name)| (hash.into(), name.into()))
            .collect();
        Ok(Self { folder, list, ours })
    }

    /// Whether the file is there, and as `synth` wrote it.
    fn is_ours(&self, name: &OsStr) -> bool {
        let Ok(bytes) = fs::read(self.folder.join(name)) else {
            return false;
        };
        self.ours
            .contains(&(cache_key([bytes]), name.display().to_string()))
    }

    fn write(&mut self, name: &OsStr, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        let context = || format!("cannot write {}", path.display());
        if !fs::read(&path).is_ok_and(|old| old == bytes) {
            if !self.is_ours(name) {
                self.clear(name).with_context(context)?;
            }
            let mut file = OutputFile::create(&path)?;
            file.write_all(bytes).with_context(context)?;
            file.finish()?;
        }
        self.enter((cache_key([bytes]), name.display().to_string()))
    }

    /// If this is interrupted, the worst that follows is a needless backup.
    fn enter(&mut self, entry: (String, String)) -> Result<()> {
        if self.ours.contains(&entry) {
            return Ok(());
        }
        self.ours.retain(|(_, name)| *name != entry.1);
        self.ours.push(entry);
        let lines = self
            .ours
            .iter()
            .map(|(hash, name)| format!("{hash} {name}\n"));
        self.list.set_len(0)?;
        let outcome = self.list.write_all(String::from_iter(lines).as_bytes());
        outcome.with_context(|| format!("cannot write {}", self.folder.join(LIST).display()))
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

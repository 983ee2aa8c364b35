//! Proved bitstreams in the per-user cache, a folder each.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use go_arcade_flow::{Bitstream, Figures};
use go_arcade_toolchain::{ToolFailure, cache_folder, cache_key};
use serde::{Deserialize, Serialize};

const KEPT_ENTRIES: usize = 200;
const ROOM_FOR_A_NETLIST: usize = 4 << 20;
const BITSTREAM: &str = "bitstream.bin";
const RECORD: &str = "record.json";
const LOCK: &str = "lock";

/// Written last. An entry whose bitstream does not match it is as good as none.
#[derive(Deserialize, Serialize)]
struct Record {
    digest: String,
    figures: Figures,
}

pub(super) struct Entry {
    folder: PathBuf,
}

impl Entry {
    pub fn new(key: &str) -> Result<Self> {
        let folder = cache_folder("bitstreams")?.join(key);
        Ok(Self { folder })
    }

    pub fn load(&self) -> Option<Bitstream> {
        let record = fs::read(self.folder.join(RECORD)).ok()?;
        let Record { digest, figures } = serde_json::from_slice(&record).ok()?;
        let bytes = fs::read(self.folder.join(BITSTREAM)).ok()?;
        (cache_key([&bytes]) == digest).then_some(Bitstream { bytes, figures })
    }

    /// Calls `make` with an empty work folder, unless this or another process has made it already.
    pub fn load_or_make(&self, make: impl FnOnce(&Path) -> Result<Bitstream>) -> Result<Bitstream> {
        if let Some(bitstream) = self.load() {
            return Ok(bitstream);
        }
        let context = || format!("cannot write to {}", self.folder.display());
        let _lock = self.lock().with_context(context)?;
        if let Some(bitstream) = self.load() {
            return Ok(bitstream);
        }
        self.tidy().with_context(context)?;

        // A new name each time, as the tools of a killed build may still be writing to the last.
        let work = tempfile::Builder::new()
            .prefix("work")
            .tempdir_in(&self.folder)
            .with_context(context)?;
        let outcome = make(work.path());
        if outcome.is_err() {
            // The tools say nothing of a full disk, and leave files that end too soon.
            write(&work.path().join("room"), &vec![0; ROOM_FOR_A_NETLIST])?;
            fs::remove_file(work.path().join("room"))?;
        }
        let bitstream = match outcome {
            Err(error) if error.is::<ToolFailure>() => {
                let logs = work.keep();
                return Err(anyhow!("{error:#}\nIts files are in {}", logs.display()));
            }
            outcome => outcome?,
        };
        let record = Record {
            digest: cache_key([&bitstream.bytes]),
            figures: bitstream.figures.clone(),
        };
        write(&self.folder.join(BITSTREAM), &bitstream.bytes)?;
        write(&self.folder.join(RECORD), &serde_json::to_vec(&record)?)?;
        Ok(bitstream)
    }

    fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(self.folder.join(LOCK))?;
        lock.lock()?;
        Ok(lock)
    }

    /// Removes what earlier tries left in this entry, and the oldest entries.
    fn tidy(&self) -> Result<()> {
        let folders = |parent: &Path| -> Result<Vec<PathBuf>> {
            let paths = fs::read_dir(parent)?.flatten().map(|entry| entry.path());
            Ok(paths.filter(|path| path.is_dir()).collect())
        };
        let mut entries = folders(&self.folder.join(".."))?;
        entries.retain(|entry| entry.join(LOCK).is_file());
        let made = |entry: &PathBuf| entry.join(LOCK).metadata().and_then(|m| m.modified()).ok();
        entries.sort_by_cached_key(|entry| Reverse(made(entry)));
        for folder in entries
            .into_iter()
            .skip(KEPT_ENTRIES)
            .chain(folders(&self.folder)?)
        {
            // Another build may be removing it too.
            fs::remove_dir_all(folder).ok();
        }
        Ok(())
    }
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

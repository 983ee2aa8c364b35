//! A file that appears whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Collects bytes out of sight, and takes its name only in [`OutputFile::finish`].
pub struct OutputFile {
    path: PathBuf,
    /// Has no name, so an interrupted run leaves nothing behind.
    draft: BufWriter<File>,
}

impl OutputFile {
    /// Fails now, not after a long run, if `path` cannot be written. Makes its folder.
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn open(path: &Path) -> Result<Self> {
        // Follow a link rather than replace it.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        ensure!(
            path.is_file() || !path.exists(),
            "it is a folder or a device: name a file"
        );
        std::fs::create_dir_all(folder(&path))?;
        let draft = BufWriter::new(tempfile::tempfile_in(folder(&path))?);
        Ok(Self { path, draft })
    }

    /// Gives the file its name, replacing any older one.
    pub fn finish(mut self) -> Result<()> {
        (self.publish()).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn publish(&mut self) -> Result<()> {
        self.draft.rewind()?;
        // A plain new file gets the user's usual permissions, which a temporary one would not.
        let mut whole =
            tempfile::Builder::new().make_in(folder(&self.path), |path| File::create_new(path))?;
        io::copy(self.draft.get_mut(), whole.as_file_mut())?;
        whole.persist(&self.path)?;
        Ok(())
    }

    pub(crate) fn named(&self, error: impl std::fmt::Display) -> io::Error {
        io::Error::other(format!("cannot write {}: {error}", self.path.display()))
    }

    /// A second handle on the draft, for an encoder that must own its writer.
    pub(crate) fn share(&self) -> io::Result<BufWriter<File>> {
        self.draft.get_ref().try_clone().map(BufWriter::new)
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush().map_err(|error| self.named(error))
    }
}

//! The per-user cache folder.

use std::path::PathBuf;
use std::{env, fs, path};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

/// The folder `name` in the per-user cache, created if need be.
///
/// `GO_ARCADE_CACHE` moves the whole cache. Anything in it can be deleted and is made again.
pub fn cache_folder(name: &str) -> Result<PathBuf> {
    let root = env::var_os("GO_ARCADE_CACHE")
        .filter(|root| !root.is_empty())
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("go-arcade")))
        .context("there is no home folder: set GO_ARCADE_CACHE to a folder for the cache")?;
    let folder = path::absolute(root.join(name))?;
    fs::create_dir_all(&folder).with_context(|| {
        format!(
            "cannot create {}: set GO_ARCADE_CACHE to a folder that you can write to",
            folder.display()
        )
    })?;
    Ok(folder)
}

/// A file name that changes whenever any of `parts` does.
pub fn cache_key(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.as_ref().len() as u64).to_le_bytes());
        hash.update(part);
    }
    let digest = hash.finalize();
    let hex = digest[..16].iter().map(|byte| format!("{byte:02x}"));
    hex.collect()
}

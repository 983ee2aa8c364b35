//! Watches a design's files, and loads it again when they change.
//!
//! A design in Rust is part of this program. Cargo builds the program anew and runs it with
//! [`EXPORT`] set, and the new program only writes its Verilog, for the old one to play.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use go_arcade_emulator::Waves;
use go_arcade_toolchain::Toolchain;

use super::load::{self, Flash};
use super::project::{Given, Project};

/// The variable that holds the folder to write a design to.
pub(super) const EXPORT: &str = "GO_ARCADE_EXPORT";

const POLL_TIME: Duration = Duration::from_millis(100);

/// Where a design comes from.
pub(super) enum Origin {
    Verilog(Given),
    Rust(CargoTarget),
}

pub(super) enum News {
    Loading,
    Loaded(Flash),
    Mistake(String),
}

/// This program, as `cargo run` started it.
pub(super) struct CargoTarget {
    cargo: PathBuf,
    manifest: PathBuf,
    program: PathBuf,
}

impl CargoTarget {
    pub fn of_this_program() -> Option<Self> {
        let target = Self {
            cargo: env::var_os("CARGO")?.into(),
            manifest: Path::new(&env::var_os("CARGO_MANIFEST_DIR")?).join("Cargo.toml"),
            program: env::current_exe().ok()?,
        };
        target
            .program
            .with_extension("d")
            .exists()
            .then_some(target)
    }

    /// The sources, and what build scripts read, from the list that Cargo leaves for `make`.
    pub fn files(&self) -> Vec<PathBuf> {
        let list = fs::read_to_string(self.program.with_extension("d")).unwrap_or_default();
        let (_, names) = list.split_once(": ").unwrap_or_default();
        let names = names.replace("\\ ", "\0");
        let mut pending = Vec::from_iter(
            names
                .split_whitespace()
                .map(|name| PathBuf::from(name.replace('\0', " "))),
        );
        // What the build itself writes is no edit.
        let built = self.profile_folder();
        pending.retain(|path| !path.starts_with(built));
        let mut files = vec![self.manifest.clone()];
        while let Some(path) = pending.pop() {
            match path.read_dir() {
                Ok(entries) if !path.is_symlink() => {
                    pending.extend(entries.flatten().map(|entry| entry.path()))
                }
                _ => files.push(path),
            }
        }
        files
    }

    fn is_example(&self) -> bool {
        self.program
            .parent()
            .is_some_and(|folder| folder.ends_with("examples"))
    }

    fn profile_folder(&self) -> &Path {
        let mut above = self.program.ancestors();
        above
            .nth(1 + usize::from(self.is_example()))
            .unwrap_or(&self.program)
    }

    fn load(&self, toolchain: Toolchain) -> Result<Flash> {
        let folder = tempfile::tempdir()?;
        let mut cargo = Command::new(&self.cargo);
        cargo
            .args(["run", "--quiet", "--color=never", "--manifest-path"])
            .arg(&self.manifest);
        cargo.arg(if self.is_example() {
            "--example"
        } else {
            "--bin"
        });
        cargo.args(self.program.file_stem());
        if let Some(profile) = self
            .profile_folder()
            .file_name()
            .filter(|&name| name != "debug")
        {
            cargo.arg("--profile").arg(profile);
        }
        cargo
            .arg("--")
            .args(env::args_os().skip(1))
            .env(EXPORT, folder.path());
        // Left set, what Cargo told this program would make some build scripts run again.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_")
                || text.starts_with("CARGO_MANIFEST_")
                || text == "OUT_DIR"
            {
                cargo.env_remove(name);
            }
        }
        if cfg!(windows) {
            self.move_aside();
        }
        let output = cargo
            .stdin(Stdio::null())
            .output()
            .context("cannot start Cargo")?;
        let said = String::from_utf8_lossy(&output.stderr);
        // The window has room for a few lines, so warnings are skipped.
        let first_error = said.find("\nerror").filter(|_| !said.starts_with("error"));
        ensure!(
            output.status.success(),
            "{}",
            said[first_error.unwrap_or(0)..].trim()
        );
        load::import(folder.path(), toolchain, true)
    }

    /// Windows lets a running program's file be renamed, but not replaced. Cargo keeps two links to it.
    fn move_aside(&self) {
        let name = self
            .program
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let link = self
            .profile_folder()
            .join("deps")
            .join(name.replace('-', "_"));
        for path in [&self.program, &link] {
            // A second try finds the new name taken by the running program, and need not move.
            let _ = fs::rename(path, path.with_extension("running"));
        }
    }
}

/// `files` are those that the running design was read from.
pub(super) fn watch(
    origin: Origin,
    mut files: Vec<PathBuf>,
    toolchain: Toolchain,
    waves: Option<Waves>,
) -> Receiver<News> {
    let (sender, receiver) = channel();
    let mut seen = origin.stamps(&files);
    thread::spawn(move || -> Option<()> {
        loop {
            thread::sleep(POLL_TIME);
            let now = origin.stamps(&files);
            if now == seen {
                continue;
            }
            sender.send(News::Loading).ok()?;
            let outcome = origin.load(toolchain).and_then(|mut flash| {
                waves
                    .iter()
                    .try_for_each(|waves| waves.probe(&mut flash.circuits))?;
                Ok(flash)
            });
            let is_current = origin
                .stamps(&files)
                .iter()
                .all(|stamp| now.iter().all(|old| old.0 != stamp.0 || old == stamp));
            if let Ok(flash) = &outcome {
                files.clone_from(&flash.files);
            }
            // An edit during the load, perhaps the rest of a half-saved file, starts another.
            seen = if is_current {
                origin.stamps(&files)
            } else {
                now
            };
            match outcome {
                Ok(flash) => sender.send(News::Loaded(flash)).ok()?,
                Err(error) if is_current => {
                    sender.send(News::Mistake(format!("{error:#}"))).ok()?
                }
                Err(_) => {}
            }
        }
    });
    receiver
}

type Stamp = (PathBuf, Option<(SystemTime, u64)>);

impl Origin {
    fn load(&self, toolchain: Toolchain) -> Result<Flash> {
        match self {
            Self::Verilog(given) => load::verilog(&Project::find(given)?, toolchain),
            Self::Rust(target) => target.load(toolchain),
        }
    }

    fn stamps(&self, read: &[PathBuf]) -> Vec<Stamp> {
        let mut files = match self {
            Self::Rust(target) => target.files(),
            // A source or memory file that a mistake calls missing will appear beside the others.
            Self::Verilog(_) => {
                let folders = std::collections::BTreeSet::from_iter(
                    read.iter().filter_map(|file| file.parent()),
                );
                let beside = folders
                    .into_iter()
                    .flat_map(|folder| Path::new(".").join(folder).read_dir());
                let beside = beside.flatten().flatten().map(|entry| entry.path());
                let is_source = |path: &PathBuf| super::arguments::is_source(path);
                beside
                    .filter(is_source)
                    .chain(read.iter().cloned())
                    .collect()
            }
        };
        files.sort();
        let stamp = |path: PathBuf| {
            let metadata = path.metadata().ok();
            (
                path,
                metadata.and_then(|metadata| Some((metadata.modified().ok()?, metadata.len()))),
            )
        };
        files.into_iter().map(stamp).collect()
    }
}

//! A copy of the project that can be edited, with its own build folder and an empty cache.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use go_arcade_toolchain::cache_folder;
use tempfile::TempDir;

pub struct Scratch {
    project: PathBuf,
    target: PathBuf,
    cache: TempDir,
}

pub fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    let [out, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    ensure!(output.status.success(), "{command:?}:\n{out}{errors}");
    Ok(())
}

/// In order, leaving out hidden files and build products.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if !path.is_dir() {
            files.push(path);
        } else if name != "target" && name != "build" && !name.to_string_lossy().starts_with('.') {
            files.extend(files_under(&path)?);
        }
    }
    files.sort();
    Ok(files)
}

impl Scratch {
    /// Files that are already right are left alone, so that Cargo need not build them again.
    pub fn new(folder: &Path) -> Result<Scratch> {
        eprintln!("Building a copy of the project, which takes minutes the first time");
        let (original, project) = (
            Path::new(env!("CARGO_MANIFEST_DIR")),
            folder.join("project"),
        );
        for file in files_under(original)? {
            let (copy, content) = (project.join(file.strip_prefix(original)?), fs::read(&file)?);
            if fs::read(&copy).ok().as_ref() != Some(&content) {
                fs::create_dir_all(copy.parent().context("no folder")?)?;
                fs::copy(&file, copy)?;
            }
        }
        for copy in files_under(&project)? {
            if !original.join(copy.strip_prefix(&project)?).exists() {
                fs::remove_file(copy)?;
            }
        }
        let cache = tempfile::tempdir_in(folder)?;
        std::os::unix::fs::symlink(cache_folder("toolchain")?, cache.path().join("toolchain"))?;
        let target = folder.join("target");
        Ok(Scratch {
            project,
            target,
            cache,
        })
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).current_dir(&self.project);
        cargo.env("CARGO_TARGET_DIR", &self.target);
        cargo.env("GO_ARCADE_CACHE", self.cache.path());
        cargo
    }

    pub fn cargo(&self, arguments: &str) -> Result<()> {
        succeed(&mut self.command(arguments))
    }

    /// Rises whenever a command meets a circuit that it has not seen.
    pub fn circuits_seen(&self) -> Result<usize> {
        let count = |kind| Ok(fs::read_dir(self.cache.path().join(kind))?.count());
        ["netlists", "bitstreams"].map(count).into_iter().sum()
    }

    /// Takes one from the first of a game's constants that is a plain number above 2.
    pub fn edit_rule(&self, game: &str) -> Result<()> {
        let mut files = files_under(&self.project.join("src/games").join(game))?;
        files.sort_by_key(|file| !file.ends_with("tuning.rs"));
        for file in files {
            let text = fs::read_to_string(&file)?;
            let lowered = text.lines().find_map(|line| {
                let (name, value) = line.strip_suffix(';')?.split_once(" = ")?;
                let value = value
                    .parse::<u64>()
                    .ok()
                    .filter(|&value| value > 2 && name.contains("const "))?;
                Some(text.replacen(line, &format!("{name} = {};", value - 1), 1))
            });
            if let Some(text) = lowered {
                return Ok(fs::write(file, text)?);
            }
        }
        anyhow::bail!("{game} has no constant to edit")
    }

    /// Turns a game's largest picture upside down.
    pub fn edit_picture(&self, game: &str) -> Result<()> {
        let files = files_under(&self.project.join("assets").join(game))?.into_iter();
        let file = files
            .filter(|file| file.extension().is_some_and(|end| end == "png"))
            .max_by_key(|file| file.metadata().map_or(0, |about| about.len()))
            .with_context(|| format!("{game} has no PNG to edit"))?;
        let mut decoder = png::Decoder::new(BufReader::new(File::open(&file)?));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info()?;
        let mut pixels = vec![0; reader.output_buffer_size().context("too large")?];
        let frame = reader.next_frame(&mut pixels)?;
        let flipped = Vec::from_iter(pixels.chunks(frame.line_size).rev()).concat();
        let mut encoder = png::Encoder::new(File::create(file)?, frame.width, frame.height);
        encoder.set_color(frame.color_type);
        encoder.set_depth(frame.bit_depth);
        Ok(encoder.write_header()?.write_image_data(&flipped)?)
    }
}

//! Finds a Verilog project's sources, top module and pin file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use go_arcade_emulator::pins::CLOCK;
use go_arcade_engine::{Outline, read_text};
use rust_hdl_bsp_icestick::PinFile;

use super::apio;

const MOST_ENTRIES: usize = 20_000;

/// What the command line says of a project.
#[derive(Clone, Default)]
pub(crate) struct Given {
    /// Searched if there are no `files`.
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    pub top: Option<String>,
    pub pin_file: Option<PathBuf>,
}

pub(crate) struct Project {
    pub sources: Vec<PathBuf>,
    pub top: String,
    /// A design for Tiny Tapeout needs none.
    pub pin_file: Option<PathBuf>,
    /// Verilog to read first.
    pub defines: String,
    /// Every file that was read to find all this.
    pub looked_at: Vec<PathBuf>,
}

struct Source {
    path: PathBuf,
    text: String,
    modules: Vec<Outline>,
}

impl Project {
    pub fn find(given: &Given) -> Result<Self> {
        let is_listed = !given.files.is_empty();
        let found = if is_listed {
            given.files.clone()
        } else {
            walk(&given.folder)?
        };
        let mut sources = Vec::new();
        for path in found
            .iter()
            .filter(|path| is_listed || has_extension(path, &["v", "sv"]))
        {
            ensure!(
                !path.is_dir(),
                "{} is a folder: leave out --verilog to run a folder",
                path.display()
            );
            refuse_vhdl(path)?;
            // So that `--verilog *.v` works: Yosys cannot parse most test benches.
            if found.len() > 1 && is_test_bench(path) {
                if is_listed {
                    eprintln!("note: skipping the test bench {}", path.display());
                }
                continue;
            }
            let text = read_text(path)?;
            sources.push(Source {
                path: path.clone(),
                modules: Outline::all(&text),
                text,
            });
        }
        if sources.is_empty() && !is_listed {
            found.iter().try_for_each(|path| refuse_vhdl(path))?;
            bail!("there is no .v or .sv file in {}", given.folder.display());
        }

        let settings_file = found.iter().find(|path| {
            !is_listed
                && path.parent() == Some(&given.folder)
                && path
                    .file_name()
                    .is_some_and(|name| name.eq_ignore_ascii_case("apio.ini"))
        });
        let settings =
            apio::options(&settings_file.map_or(Ok(String::new()), |path| read_text(path))?);
        let named = given.pin_file.clone().or(settings
            .get("constraint-file")
            .map(|name| given.folder.join(name)));
        let pin_files = match named.clone() {
            Some(path) => vec![path],
            None => found
                .iter()
                .filter(|path| has_extension(path, &["pcf"]))
                .cloned()
                .collect(),
        };
        let has = |name: &&str| {
            sources
                .iter()
                .flat_map(|source| &source.modules)
                .any(|module| module.name == *name)
        };
        let usual = [(is_listed, "top"), (settings_file.is_some(), "main")];
        let usual = usual
            .into_iter()
            .filter_map(|(applies, name)| applies.then_some(name))
            .find(has);
        let top = match given
            .top
            .as_deref()
            .or(settings.get("top-module").map(String::as_str))
            .or(usual)
        {
            Some(top) => top.to_owned(),
            None => choose_top(&sources, &pin_files)?,
        };
        if !is_listed && !has(&&top[..]) {
            let modules = sources.iter().flat_map(|source| &source.modules);
            let modules = Vec::from_iter(modules.map(|module| &module.name[..])).join(", ");
            bail!("there is no module `{top}` to be the top. The files have: {modules}");
        }
        let pin_file = match named {
            None if top.starts_with("tt_um_") => None,
            None => Some(choose_pin_file(&pin_files, &sources, &top)?),
            named => named,
        };
        let defines = settings
            .get("defines")
            .into_iter()
            .flat_map(|list| list.lines());
        let defines = defines.filter(|define| !define.is_empty());
        let paths = sources.iter().map(|source| source.path.clone());
        Ok(Self {
            sources: if is_listed {
                paths.clone().collect()
            } else {
                needed(&sources, &top)?
            },
            defines: defines
                .map(|define| format!("`define {}\n", define.replacen('=', " ", 1)))
                .collect(),
            looked_at: paths
                .chain(settings_file.cloned())
                .chain(pin_files)
                .collect(),
            top,
            pin_file,
        })
    }
}

/// The files in a folder and below it, but not those that are hidden or that tools made.
fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut pending, mut seen) = (Vec::new(), vec![folder.to_owned()], 0);
    while let Some(inner) = pending.pop() {
        let entries = inner
            .read_dir()
            .with_context(|| format!("cannot read {}", inner.display()))?;
        for entry in entries.flatten() {
            seen += 1;
            ensure!(
                seen <= MOST_ENTRIES,
                "{} is past the limit of {MOST_ENTRIES} files: name the project's own folder",
                folder.display()
            );
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if name.starts_with('.') {
            } else if !entry.file_type()?.is_dir() {
                files.push(entry.path());
            } else if !["_build", "build", "target", "obj_dir", "node_modules"].contains(&&name[..])
                && !name.ends_with("_implmnt")
            {
                pending.push(entry.path());
            }
        }
    }
    files.sort();
    Ok(files)
}

fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    wanted
        .iter()
        .any(|wanted| extension.eq_ignore_ascii_case(wanted))
}

fn refuse_vhdl(path: &Path) -> Result<()> {
    ensure!(
        !has_extension(path, &["vhd", "vhdl"]),
        "{} is VHDL, and only Verilog and SystemVerilog can be run: convert it, for example \
         with `ghdl --synth --out=verilog`",
        path.display()
    );
    Ok(())
}

/// By the usual names: `vga_tb.v`, `tb_vga.v`, `testbench.sv`.
fn is_test_bench(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    let stem = stem.to_string_lossy().to_lowercase();
    let mut words = stem.split(['_', '-', '.', ' ']);
    words.any(|word| word == "tb" || word == "testbench")
}

/// Those of `candidates` with the highest score.
fn best<T, S: Ord>(mut candidates: Vec<T>, score: impl Fn(&T) -> S) -> Vec<T> {
    let highest = candidates.iter().map(&score).max();
    candidates.retain(|candidate| Some(score(candidate)) == highest);
    candidates
}

/// Whether a pin file gives a module the board's clock, and how many of its ports it places.
fn fit(pin_file: &Path, module: &Outline) -> (bool, usize) {
    let mut pins = PinFile::read(pin_file).unwrap_or_default().pins;
    pins.retain(|pin| module.header.contains(&pin.port));
    (pins.iter().any(|pin| pin.number == CLOCK), pins.len())
}

/// The module that no other uses. Of several, those whose ports have pins.
fn choose_top(sources: &[Source], pin_files: &[PathBuf]) -> Result<String> {
    let modules = sources
        .iter()
        .flat_map(|source| source.modules.iter().map(move |module| (source, module)));
    // A module without ports is a test bench.
    let has_ports = |module: &Outline| {
        module
            .header
            .windows(2)
            .any(|pair| pair[0] == "(" && pair[1] != ")")
    };
    let mut candidates = Vec::from_iter(modules.filter(|(_, module)| has_ports(module)));
    let used = BTreeSet::from_iter(
        candidates
            .iter()
            .flat_map(|(_, module)| module.uses.iter().filter(|name| **name != module.name)),
    );
    candidates.retain(|(_, module)| !used.contains(&module.name));
    let candidates = best(candidates, |(_, module)| {
        // A clock alone makes no top module.
        let has_pins = pin_files.iter().any(|file| fit(file, module).1 > 1);
        (has_pins, module.name.starts_with("tt_um_"))
    });
    match candidates[..] {
        [(_, module)] => Ok(module.name.clone()),
        [] => bail!("no module looks like the top one: name it with --top"),
        _ => {
            let lines = candidates.iter().map(|(source, module)| {
                format!("\n  {} in {}", module.name, source.path.display())
            });
            bail!(
                "the top module could be any of these. Choose with --top:{}",
                String::from_iter(lines)
            )
        }
    }
}

fn choose_pin_file(pin_files: &[PathBuf], sources: &[Source], top: &str) -> Result<PathBuf> {
    let module = declarations(sources, top).next();
    let score = |file: &&PathBuf| {
        module.map(|(source, module)| (fit(file, module), nearness(file, &source.path)))
    };
    match best(pin_files.iter().collect(), score)[..] {
        [file] => Ok(file.clone()),
        [] => bail!("there is no pin file for `{top}`: name one with --pcf"),
        ref files => {
            let lines = files.iter().map(|file| format!("\n  {}", file.display()));
            bail!(
                "the pin file could be any of these. Choose with --pcf:{}",
                String::from_iter(lines)
            )
        }
    }
}

fn declarations<'a>(
    sources: &'a [Source],
    name: &'a str,
) -> impl Iterator<Item = (&'a Source, &'a Outline)> {
    sources.iter().filter_map(move |source| {
        Some((
            source,
            source.modules.iter().find(|module| module.name == name)?,
        ))
    })
}

/// Grows with the folders that two paths share, and shrinks with those that `path` adds.
fn nearness(path: &Path, other: &Path) -> (usize, isize) {
    let shared = path.iter().zip(other).take_while(|(a, b)| a == b).count();
    (shared, -(path.iter().count() as isize))
}

/// The files of `top` and of all that it uses, and those of definitions that no file includes.
fn needed(sources: &[Source], top: &str) -> Result<Vec<PathBuf>> {
    let (mut paths, mut seen, mut pending) = (Vec::<PathBuf>::new(), BTreeSet::new(), vec![top]);
    while let Some(name) = pending.pop() {
        let near = |(source, _): &(&Source, _)| {
            (
                paths.contains(&source.path),
                paths.first().map(|top| nearness(&source.path, top)),
            )
        };
        let places = best(declarations(sources, name).collect(), near);
        let Some(&(source, module)) = places.first().filter(|_| seen.insert(name)) else {
            continue;
        };
        ensure!(
            places.iter().all(|(other, _)| other.text == source.text),
            "module `{name}` is in more than one file. Run one project's folder, or list the files after --verilog:{}",
            String::from_iter(
                places
                    .iter()
                    .map(|(source, _)| format!("\n  {}", source.path.display()))
            )
        );
        if !paths.contains(&source.path) {
            paths.push(source.path.clone());
        }
        pending.extend(module.uses.iter().map(String::as_str));
    }
    let is_included = |path: &Path| {
        let name = format!("{}\"", path.file_name().unwrap_or_default().display()).to_lowercase();
        let mut lines = sources.iter().flat_map(|source| source.text.lines());
        lines.any(|line| line.contains("`include") && line.to_lowercase().contains(&name))
    };
    let others = sources
        .iter()
        .filter(|source| source.modules.is_empty() && !is_included(&source.path));
    paths.extend(others.map(|source| source.path.clone()));
    Ok(paths)
}

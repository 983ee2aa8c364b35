//! PNG art and plain-text levels as ROM tables for the go-arcade console.
//!
//! A build script calls [`build`]. Each folder of `assets/` that has an `art.txt` becomes one Rust
//! module, which `go_arcade::include_art!` includes. `docs/assets.md` describes the files.

mod bundle;
mod cartridge;
mod cells;
mod colour;
mod font;
mod image;
mod manifest;
mod mistakes;
mod module;
mod palettes;
mod placement;
mod rows;
mod sounds;
mod source;
mod sprites;
mod stand_in;
mod themes;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

pub use bundle::{Bundle, link_bundles};
pub use cartridge::Cartridge;
pub use font::glyph_shapes;
pub use mistakes::Mistakes;
pub use module::Module;
pub use sounds::{Decay, Kind, Note, Pitch, Sound, Timbre};
pub use source::{Line, Source};

/// Reads a game's own level files from its folder, and adds their tables to its module. If it adds
/// them even when it fails, empty or not, a mistake in a new game cannot stop the others.
pub type LevelCompiler = fn(&Path, &mut Module) -> Result<()>;

/// The whole of a build script: compiles `assets/`. A mistake stops only the game that has it.
///
/// `levels` pairs a folder's name with the reader of its level format, if it has one.
pub fn build(levels: &[(&str, LevelCompiler)]) {
    println!("cargo::rerun-if-changed=assets");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("call `build` from a build script"));
    match compile_folders(Path::new("assets"), &out, levels) {
        // `include_art!` goes by these variables, so it never finds what an earlier build left.
        Ok(modules) => {
            for Built {
                name,
                path,
                mistakes,
            } in modules
            {
                println!("cargo::rustc-env=GO_ARCADE_ART_{name}={}", path.display());
                (mistakes.lines()).for_each(|line| println!("cargo::warning={line}"));
            }
        }
        Err(error) => {
            for line in format!("{error:#}").lines() {
                println!("cargo::error={line}");
            }
        }
    }
}

/// Compiles one game's folder.
pub fn compile(folder: &Path) -> Result<(Cartridge, Module)> {
    let mut mistakes = Mistakes::default();
    match manifest::Manifest::read_with_includes(folder, &mut mistakes) {
        Ok(games) => cartridge::link(&games, &mut mistakes),
        Err(error) => Err(mistakes.ending_with(error)),
    }
}

/// The effects and tunes of one game's folder.
pub fn read_sounds(folder: &Path) -> Result<Vec<Sound>> {
    let mut mistakes = Mistakes::default();
    let sounds = sounds::read(folder, &mut mistakes);
    mistakes.check().map(|()| sounds)
}

/// A folder's module.
#[derive(Debug)]
struct Built {
    name: String,
    path: PathBuf,
    mistakes: String,
}

/// Writes each game's module into `out`.
fn compile_folders(
    assets: &Path,
    out: &Path,
    levels: &[(&str, LevelCompiler)],
) -> Result<Vec<Built>> {
    let listing = fs::read_dir(assets)
        .context("cannot read `assets` beside Cargo.toml; put the art in `assets/GAME/`")?;
    let mut folders = listing
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<PathBuf>>>()?;
    folders.retain(|folder| source::locate(folder, manifest::FILE_NAME).exists());
    folders.sort();
    let mut modules = Vec::new();
    for folder in folders {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        ensure!(
            !name.contains(['=', '\n']),
            "{folder:?}: a game's folder cannot have `=` or a line break in its name; rename it"
        );
        let mut mistakes = Mistakes::default();
        let art = mistakes.note(compile(&folder));
        let has_art = art.is_some();
        let mut module = art.map_or_else(|| stand_in::module(&folder), |(_, module)| module);
        for (_, compile_levels) in levels.iter().filter(|(game, _)| *game == name) {
            // Levels cannot be judged against a stand-in.
            if let Err(error) = compile_levels(&folder, &mut module)
                && has_art
            {
                mistakes.add(error);
            }
        }
        module.add_item(format!("const FOLDER: &str = {name:?};"));
        let files = mistakes.note(bundle::files_as_rust(&folder));
        let files = files.as_deref().unwrap_or("&[]");
        module.add_item(format!("const FILES: &[(&str, &[u8])] = {files};"));
        modules.push(write_module(name.into_owned(), &module, &mistakes, out)?);
    }
    Ok(modules)
}

/// A game with mistakes keeps the names of its last good art, if it has had any, so that the crate
/// still compiles and its other games run. The console refuses to play art that has mistakes.
fn write_module(name: String, module: &Module, mistakes: &Mistakes, out: &Path) -> Result<Built> {
    let [path, last_good] = ["rs", "good"].map(|end| out.join(format!("{name}.{end}")));
    let mistakes = match mistakes.check() {
        Ok(()) => fs::write(&last_good, module.to_string()).map(|()| String::new())?,
        Err(error) => format!("{error:#}"),
    };
    let names = fs::read_to_string(last_good).unwrap_or_else(|_| module.to_string());
    fs::write(
        &path,
        format!("{names}const MISTAKES: &str = {mistakes:?};\n"),
    )?;
    Ok(Built {
        name,
        path,
        mistakes,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renamed_folder_is_known_only_by_its_new_name() {
        let (assets, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let folder = |name| assets.path().join(name);
        let modules = || compile_folders(assets.path(), out.path(), &[]);
        fs::create_dir(folder("old")).unwrap();
        fs::write(folder("old/Art.TXT"), "palette p 000 777\nscreen s").unwrap();
        assert_eq!(modules().unwrap()[0].name, "old");
        fs::rename(folder("old"), folder("new")).unwrap();
        let names = Vec::from_iter(modules().unwrap().into_iter().map(|built| built.name));
        assert_eq!(names, ["new"]);
        fs::rename(folder("new"), folder("a=b")).unwrap();
        assert!(modules().unwrap_err().to_string().contains("rename it"));
    }

    #[test]
    fn a_mistake_marks_its_own_game_and_leaves_its_names() {
        let (assets, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let save = |game: &str, more: &str| {
            fs::create_dir_all(assets.path().join(game)).unwrap();
            let art = format!("palette p 000 777\nscreen s\n{more}");
            fs::write(assets.path().join(game).join("art.txt"), art).unwrap();
            let built = compile_folders(assets.path(), out.path(), &[]).unwrap();
            Vec::from_iter(
                built
                    .iter()
                    .map(|game| fs::read_to_string(&game.path).unwrap()),
            )
        };
        save("a", "");
        let good = save("b", "");
        let broken = save("a", "txet");
        assert!(broken[0].contains("pub const S:") && broken[0].contains("art.txt:3: `txet`"));
        assert_eq!(broken[1], good[1]);
        let never_built = &save("c", "sprit ball ball.png")[2];
        assert!(never_built.contains("pub const BALL:") && never_built.contains("pub const ART:"));
        assert!(never_built.contains("art.txt:3: `sprit`"));
        assert_eq!(save("a", "")[0], good[0]);
    }
}

//! Copies a design's files to a work folder, each under the name that the Verilog gives it.
//!
//! The copies are plain UTF-8, and are found as Windows would find them. A name that the Verilog
//! spells out is copied at once. One that it computes is copied when Yosys asks for it.

use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use go_arcade_toolchain::cache_key;

use super::respell::respell;
use super::tokens::{numbered_words, words};

/// Folders to stand in, so that a name which starts with `../` stays inside the work folder.
const PADDING: &str = "_/_/_/_/_/_";
const MOST_BYTES: u64 = 16 << 20;
const MOST_FILES: usize = 4096;

pub struct Source {
    pub original: PathBuf,
    /// From the folder that Yosys runs in.
    pub name: String,
    /// As Yosys is to read it.
    pub text: String,
    pub is_verilog: bool,
    /// Whether an `` `include `` names this file.
    pub is_included: bool,
    identity: PathBuf,
    /// From the top of the work folder.
    place: PathBuf,
}

impl Source {
    pub fn has(&self, word: &str) -> bool {
        self.is_verilog && words(&self.text).any(|other| other == word)
    }

    /// Yosys reads what it does not expect in a `$readmemh` file as digits, without a word.
    pub fn check_memory_file(&self) -> Result<()> {
        let is_digit = |letter: char| letter.is_ascii_hexdigit() || "xXzZ?_@".contains(letter);
        for (line, word) in numbered_words(&self.text) {
            ensure!(
                word.chars().all(is_digit),
                "{}:{line}: a memory file cannot hold `{}`. It has only numbers with spaces or new \
                 lines between them, `@ADDRESS` and `//` comments",
                self.original.display(),
                String::from_iter(word.chars().take(20))
            );
        }
        Ok(())
    }
}

/// The listed files, in order, then those that they name.
pub struct Sources<'a> {
    pub all: Vec<Source>,
    pub listed: &'a [&'a Path],
}

impl<'a> Sources<'a> {
    pub fn gather(listed: &'a [&'a Path]) -> Result<Self> {
        let mut sources = Sources {
            all: Vec::new(),
            listed,
        };
        for (index, file) in listed.iter().enumerate() {
            let folder = listed
                .iter()
                .position(|other| other.parent() == file.parent());
            let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter);
            let mut name = file.file_name().unwrap_or_default().to_string_lossy();
            // It goes into a script.
            if !name.chars().all(is_plain) {
                name = format!("-{index}-{}", name.replace(|letter| !is_plain(letter), "_")).into();
            }
            let name = format!("{}/{PADDING}/{name}", folder.unwrap_or(index));
            sources.add(file, name, true)?;
        }
        sources.follow_strings(0)?;
        Ok(sources)
    }

    /// Adds a file that Yosys could not open for the source `asker`. False if that cannot help.
    pub fn supply(&mut self, name: &str, asker: usize, is_verilog: bool) -> Result<bool> {
        let known = self.all.len();
        self.find(name, asker, is_verilog)?;
        self.follow_strings(known)?;
        Ok(self.all.len() > known)
    }

    fn follow_strings(&mut self, mut index: usize) -> Result<()> {
        while let Some(source) = self.all.get(index) {
            let words = words(if source.is_verilog { &source.text } else { "" });
            let words = Vec::from_iter(words.chain([""]));
            let strings = Vec::from_iter(words.windows(3).filter_map(|three| {
                let string = three[1].strip_prefix('"')?.strip_suffix('"')?;
                match three {
                    ["`include", ..] => Some((string.to_owned(), true)),
                    // It ends an attribute.
                    [.., "*"] => None,
                    _ => Some((string.replace("\\\\", "\\"), false)),
                }
            }));
            for (string, is_include) in strings {
                let extension = Path::new(&string).extension().unwrap_or_default();
                let is_header = ["v", "vh", "sv", "svh"]
                    .iter()
                    .any(|known| extension.eq_ignore_ascii_case(known));
                // Any other string is a guess. If Yosys does want the file, it will ask.
                match self.find(&string, index, is_include || is_header) {
                    Ok(Some(identity)) if is_include => {
                        let same = self
                            .all
                            .iter_mut()
                            .filter(|other| other.identity == identity);
                        same.for_each(|source| source.is_included = true);
                    }
                    Err(error) if is_include => return Err(error),
                    _ => {}
                }
            }
            index += 1;
        }
        Ok(())
    }

    /// Looks beside `asker`, in the current folder, then beside the listed files and one folder
    /// above them, where a project's Makefile would run. Returns the file's real path.
    fn find(&mut self, name: &str, asker: usize, is_verilog: bool) -> Result<Option<PathBuf>> {
        let asker = &self.all[asker];
        let beside = open_as_windows_would(asker.original.parent().unwrap_or(Path::new("")), name);
        let (found, name) = match beside.filter(|_| !Path::new(name).has_root()) {
            Some(found) => {
                let folder = asker.name.rfind('/').map_or("", |end| &asker.name[..=end]);
                (Some(found), format!("{folder}{name}"))
            }
            None => {
                let listed = self.listed.iter().filter_map(|file| file.parent());
                let above = listed.clone().map(|folder| folder.join(".."));
                let folders = [PathBuf::new()]
                    .into_iter()
                    .chain(listed.map(Path::to_path_buf));
                let mut folders = folders.chain(above);
                (
                    folders.find_map(|folder| open_as_windows_would(&folder, name)),
                    name.to_owned(),
                )
            }
        };
        let Some(found) = found.filter(|_| place(&name).is_some()) else {
            return Ok(None);
        };
        if self
            .all
            .iter()
            .all(|source| Some(&source.place) != place(&name).as_ref())
        {
            self.add(&found, name, is_verilog)?;
        }
        Ok(found.canonicalize().ok())
    }

    fn add(&mut self, original: &Path, name: String, is_verilog: bool) -> Result<()> {
        ensure!(
            self.all.len() < MOST_FILES,
            "the design is past the limit of {MOST_FILES} files"
        );
        let text = read_text(original)?;
        self.all.push(Source {
            original: original.to_owned(),
            identity: original.canonicalize()?,
            place: place(&name).unwrap_or_default(),
            name,
            text: if is_verilog { respell(&text) } else { text },
            is_verilog,
            is_included: false,
        });
        Ok(())
    }

    /// The source that Yosys calls `name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        let place = place(name)?;
        self.all.iter().position(|source| source.place == place)
    }

    /// Changes with any name or text.
    pub fn key(&self) -> String {
        cache_key(
            self.all
                .iter()
                .flat_map(|source| [&source.name, &source.text]),
        )
    }

    /// Returns the folder to run Yosys in.
    pub fn write(&self, work: &Path) -> Result<PathBuf> {
        for source in &self.all {
            let mut text = source.text.clone();
            // Modules are read once, however often their file is listed and included.
            if source.is_included && source.has("module") {
                let first = self
                    .all
                    .iter()
                    .position(|other| other.identity == source.identity);
                let guard = format!("GO_ARCADE_SOURCE_{}", first.unwrap_or_default());
                text = format!("`ifndef {guard} {text}\n`define {guard}\n`endif\n");
            }
            let path = work.join(&source.place);
            let write = || {
                // `a/../b` needs an `a`.
                let steps = Path::new(&source.name).ancestors().skip(1);
                for folder in steps.filter_map(|step| place(step.to_str()?)) {
                    fs::create_dir_all(work.join(folder))?;
                }
                fs::write(&path, text)
            };
            write().with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(work.join(PADDING))
    }

    /// Yosys's words, about the files where the user keeps them.
    pub fn with_own_names(&self, message: &str) -> String {
        let mut sources = Vec::from_iter(
            self.all
                .iter()
                .filter(|source| source.name.contains(PADDING)),
        );
        sources.sort_by_key(|source| std::cmp::Reverse(source.name.len()));
        sources.iter().fold(message.to_owned(), |text, source| {
            text.replace(&source.name, &source.original.to_string_lossy())
        })
    }
}

/// Where `name` leads from the top of the work folder, unless it leads out of it.
fn place(name: &str) -> Option<PathBuf> {
    let mut place = PathBuf::from(PADDING);
    for step in Path::new(name).components() {
        match step {
            Component::Normal(step) => place.push(step),
            Component::ParentDir => place.pop().then_some(())?,
            _ => {}
        }
    }
    Some(place)
}

/// A source or memory file, with its lines ended by `\n`.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() as u64 <= MOST_BYTES,
        "{} is past the limit of {} MB for a file",
        path.display(),
        MOST_BYTES >> 20
    );
    ensure!(
        !bytes.starts_with(&[0xff, 0xfe]) && !bytes.starts_with(&[0xfe, 0xff]),
        "{} is UTF-16 text; save it as UTF-8",
        path.display()
    );
    let text = String::from_utf8_lossy(&bytes);
    Ok(text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

/// With either kind of slash, and in any letter case.
fn open_as_windows_would(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = folder.to_path_buf();
    for step in Path::new(&name.replace('\\', "/")) {
        if path.join(step).exists() {
            path.push(step);
        } else {
            let entries = Path::new(".").join(&path).read_dir().ok()?.flatten();
            let mut names = entries.map(|entry| entry.file_name());
            path.push(names.find(|name| name.eq_ignore_ascii_case(step))?);
        }
    }
    path.is_file().then_some(path)
}

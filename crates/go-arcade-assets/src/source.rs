//! Plain-text asset files, read so that every error names its file and line.

use std::fmt::Display;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};

pub(crate) const MAX_BYTES: u64 = 1 << 20;

/// The file `name` of a folder, in any letter case, so that art from Windows builds everywhere.
pub fn locate(folder: &Path, name: &str) -> PathBuf {
    let bundled = folder.join(flattened(name));
    if bundled.exists() {
        return bundled;
    }
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let found = entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name));
    found.map_or(exact, |entry| entry.path())
}

/// The name that a file from another folder has when a [`crate::Bundle`] is unpacked.
pub(crate) fn flattened(name: &str) -> String {
    name.replace(['/', '\\', ':'], "%")
}

/// A text file.
pub struct Source {
    path: PathBuf,
    text: String,
}

/// One line of a [`Source`].
#[derive(Clone, Copy)]
pub struct Line<'a> {
    path: &'a Path,
    /// Counted from 1.
    pub number: usize,
    /// Without its line ending or trailing spaces.
    pub text: &'a str,
}

impl Source {
    /// Reads a UTF-8 file of at most 1 MiB.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let size = fs::metadata(path)
            .with_context(|| format!("cannot open {name}"))?
            .len();
        ensure!(
            size <= MAX_BYTES,
            "{name}: {size} bytes, and the limit is {MAX_BYTES}"
        );
        let text = fs::read_to_string(path)
            .with_context(|| format!("cannot read {name}; save it as UTF-8 text"))?;
        Ok(Self::new(path, &text))
    }

    /// Text that is reported as coming from `path`.
    pub fn new(path: &Path, text: &str) -> Self {
        let text = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        Self {
            path: path.to_owned(),
            text,
        }
    }

    /// The lines that are not blank.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let lines = self.text.lines().zip(1..);
        lines
            .map(|(text, number)| Line {
                path: &self.path,
                number,
                text: text.trim_end(),
            })
            .filter(|line| !line.text.is_empty())
    }

    /// The whole text.
    pub fn into_text(self) -> String {
        self.text
    }

    /// An error about the whole file.
    pub fn error(&self, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.path.display())
    }
}

impl<'a> Line<'a> {
    /// `file:line`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.path.display(), self.number)
    }

    /// An error at this line.
    pub fn error(&self, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.place())
    }

    /// The error for a name that no earlier line defines.
    pub(crate) fn undefined(&self, kind: &str, name: &str) -> Error {
        self.error(format!(
            "there is no {kind} `{name}`; define it above this line"
        ))
    }

    /// The words before any comment. Double quotes keep spaces and `#` in one word.
    ///
    /// A level may be drawn with `#`, so within a word it starts a comment only straight after a
    /// word or a number, as in `speed=3# note`.
    pub fn words(&self) -> Result<Vec<&'a str>> {
        self.words_keeping(|_, word| {
            let (before, after) = word.split_once('#').unwrap_or_default();
            let ends_word = after.is_empty() && before.chars().all(char::is_alphanumeric);
            let is_comment = ends_word || before.contains('=');
            if is_comment { 0 } else { word.len() }
        })
    }

    /// The words before any `#`. Given the earlier words and the next, `kept` says how many bytes
    /// at that one's start are no comment, whatever they hold.
    pub(crate) fn words_keeping(
        &self,
        kept: impl Fn(&[&str], &str) -> usize,
    ) -> Result<Vec<&'a str>> {
        let mut words = Vec::new();
        let mut rest = self.text.trim_start();
        while !rest.is_empty() && !rest.starts_with('#') {
            if rest.starts_with(['“', '”', '„']) {
                return Err(
                    self.error("these quotes are curly; write straight ones, as in \"TEXT\"")
                );
            }
            let (word, after) = match rest.strip_prefix('"') {
                Some(quoted) => quoted
                    .split_once('"')
                    .ok_or_else(|| self.error("the closing `\"` is missing"))?,
                None => {
                    let word = rest.split_whitespace().next().unwrap_or(rest);
                    let kept = kept(&words, word);
                    let comment = word[kept..].find('#');
                    rest.split_at(comment.map_or(word.len(), |at| kept + at))
                }
            };
            words.push(word);
            rest = after.trim_start();
        }
        Ok(words)
    }

    /// Reads `word` as a whole number within `range`; `what` names it in the error.
    pub fn integer(&self, word: &str, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        word.parse()
            .ok()
            .filter(|value| range.contains(value))
            .ok_or_else(|| {
                let (low, high) = range.into_inner();
                self.error(format!(
                    "{what} is `{word}`; write a whole number from {low} to {high}"
                ))
            })
    }

    /// Reads `word` as a name that can become a Rust constant, in lower case.
    pub fn name(&self, word: &str) -> Result<String> {
        let valid = word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !valid {
            let remedy = "start with a letter, and use letters, digits and `_`";
            return Err(self.error(format!("`{word}` cannot be a name; {remedy}")));
        }
        Ok(word.to_ascii_lowercase())
    }

    /// Reads `word` as a name that is not among `taken`.
    pub fn new_name<'b>(
        &self,
        word: &str,
        mut taken: impl Iterator<Item = &'b String>,
    ) -> Result<String> {
        let name = self.name(word)?;
        if taken.any(|other| *other == name) {
            return Err(self.error(format!("`{name}` is already defined; choose another name")));
        }
        Ok(name)
    }
}

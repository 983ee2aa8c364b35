//! Yosys's complaints, with the file and line that it leaves out and a remedy.

use anyhow::{Error, anyhow};

use super::sources::Sources;
use super::tokens::{Outline, numbered_words};

/// A failed run of Yosys.
pub struct Failure {
    pub error: Error,
    /// What it printed, unless it was stopped at a limit or never ran.
    pub output: Option<String>,
    pub log: String,
    pub is_from_slang: bool,
}

impl Failure {
    /// A file that could not be opened, and whether it is Verilog.
    pub fn missing_file(&self) -> Option<(&str, bool)> {
        let wordings = [
            ("Can not open file `", "` for", false),
            ("failed to open file '", "'\n", false),
            ("open include file `", "'!", true),
            ("ERROR: '", "': No such file", true),
        ];
        wordings
            .into_iter()
            .find_map(|(before, after, is_verilog)| {
                Some((between(self.output.as_ref()?, before, after)?, is_verilog))
            })
    }

    fn first_error(&self) -> Option<&str> {
        self.output
            .as_ref()?
            .lines()
            .find(|line| line.contains("ERROR"))
    }

    /// The source and the line of the first error.
    pub fn position(&self, sources: &Sources) -> Option<(usize, usize)> {
        let (name, rest) = self
            .first_error()?
            .split_once(": ERROR")?
            .0
            .rsplit_once(':')?;
        let line = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
        Some((sources.position(name)?, line.parse().ok()?))
    }
}

pub fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

/// The source and the line, from a `top.v:14` anywhere in `text`.
fn position(text: &str, sources: &Sources) -> Option<(usize, usize)> {
    sources.all.iter().enumerate().find_map(|(index, source)| {
        let rest = text.split_once(&format!("{}:", source.name))?.1;
        let line = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
        Some((index, line.parse().ok()?))
    })
}

/// The complaint of the dialect that got furthest. The others only say that the dialect is wrong.
pub fn explain(failures: Vec<Failure>, sources: &Sources, top: &str) -> Error {
    const PARSED: (usize, usize) = (usize::MAX, 0);
    let reach = |failure: &Failure| {
        let error = failure.first_error().unwrap_or_default();
        let is_syntax = error.contains("syntax error") || error.contains("SystemVerilog");
        match failure.is_from_slang {
            // Only the pinned Yosys has slang.
            true if error.contains("No such command") => (0, 0),
            true if !error.contains("expected") => PARSED,
            false if !is_syntax => PARSED,
            _ => failure.position(sources).unwrap_or_default(),
        }
    };
    let failure = failures
        .into_iter()
        .min_by_key(|failure| std::cmp::Reverse((reach(failure), !failure.is_from_slang)));
    let failure = failure.expect("a dialect was tried");
    let error = failure.first_error().unwrap_or_default();
    let modules = sources
        .all
        .iter()
        .flat_map(|source| Outline::all(&source.text));
    let modules = Vec::from_iter(modules.map(|module| module.name));
    if error.contains(&format!("Module `{top}' not found"))
        || error.contains("not a valid top-level")
    {
        return anyhow!(
            "there is no module `{top}` to be the top. The files have: {}",
            modules.join(", ")
        );
    }
    let message = reworded(&failure, sources).unwrap_or_else(|| format!("{:#}", failure.error));
    anyhow!(message)
}

fn reworded(failure: &Failure, sources: &Sources) -> Option<String> {
    if let Some((file, is_verilog)) = failure.missing_file() {
        let place = failure
            .position(sources)
            .map(|(index, line)| format!("{}:{line}", sources.all[index].name));
        let place =
            place.or_else(|| find_statement(sources, &["`include", &format!("\"{file}\"")]))?;
        let kind = if is_verilog { "include" } else { "memory" };
        return Some(format!(
            "{place}: cannot find the {kind} file `{file}`. Put it beside this file"
        ));
    }
    let error = failure.output.as_ref()?.rsplit_once("ERROR:")?.1;
    let quoted = Vec::from_iter(error.split(['`', '\'']).skip(1).step_by(2));
    match quoted[..] {
        [module, _, cell] if error.contains("is not part of the design") => {
            let (module, cell) = (last_step(module), last_step(cell));
            Some(format!(
                "{}: module `{module}`, used as `{cell}`, is missing. Add the file that has it",
                find_statement(sources, &[module, cell])?
            ))
        }
        [_, _, cell, port] if error.contains("does not have a port named") => {
            let cell = last_step(cell);
            Some(format!(
                "{}: `{cell}` has no port `{port}`. Spell it as its module does",
                find_statement(sources, &[cell, ".", port])?
            ))
        }
        _ if error.contains("Multiple edge sensitive events") => {
            let line = failure.log.rsplit_once("Creating register for signal `")?.1;
            let (signal, process) = line.split_once('\'')?;
            let (index, line) = position(process.lines().next()?, sources)?;
            Some(format!(
                "{}:{line}: `{}` is clocked by more than one edge. Keep only the clock's, \
                 or make the other a reset that the block's first `if` tests",
                sources.all[index].name,
                last_step(signal)
            ))
        }
        _ => None,
    }
}

/// `car` from `\lanes[2].car` or `\car[3]`.
fn last_step(name: &str) -> &str {
    let step = name.rsplit(['\\', '.']).next().unwrap_or(name);
    step.split([' ', '[']).next().unwrap_or(step)
}

/// The file and line of the last of `words`, in the first statement that has them in this order.
fn find_statement(sources: &Sources, words: &[&str]) -> Option<String> {
    sources.all.iter().find_map(|source| {
        let mut found = 0;
        let (line, _) = numbered_words(&source.text).find(|&(_, word)| {
            found = if word == ";" {
                0
            } else {
                found + usize::from(word == words[found])
            };
            found == words.len()
        })?;
        Some(format!("{}:{line}", source.name))
    })
}

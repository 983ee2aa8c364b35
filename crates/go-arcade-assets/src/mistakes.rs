//! Gathers a file's mistakes, so that one build reports them all.

use anyhow::{Error, Result, anyhow};

const MOST_SHOWN: usize = 30;

/// The mistakes found so far.
#[derive(Default)]
pub struct Mistakes(Vec<String>);

impl Mistakes {
    /// Adds one, unless it is already known.
    pub fn add(&mut self, error: Error) {
        let message = format!("{error:#}");
        if self.0.len() <= MOST_SHOWN && !self.0.contains(&message) {
            self.0.push(message);
        }
    }

    /// The value, or `None` with the error kept.
    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// All of them, with one after which nothing more could be checked.
    pub(crate) fn ending_with(mut self, last: Error) -> Error {
        self.add(last);
        self.check().expect_err("there is one")
    }

    /// Fails with one mistake on each line, if there are any.
    pub fn check(&self) -> Result<()> {
        let shown = &self.0[..self.0.len().min(MOST_SHOWN)];
        match self.0.len() {
            0 => Ok(()),
            1..=MOST_SHOWN => Err(anyhow!(shown.join("\n"))),
            _ => Err(anyhow!("{}\nand more", shown.join("\n"))),
        }
    }
}

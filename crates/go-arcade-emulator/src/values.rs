//! Signals' values as text.

use anyhow::{Result, anyhow};

use crate::GoBoard;

impl GoBoard {
    /// Fails if no image has anything of that name to [`GoBoard::show`].
    pub fn check_name(&self, name: &str) -> Result<()> {
        match self.machine().signal(name) {
            Err(error) if self.images().all(|machine| machine.signal(name).is_err()) => {
                Err(anyhow!("{error:#}\n--list-signals prints every name."))
            }
            _ => Ok(()),
        }
    }

    /// A signal's value, if the running image has it.
    pub fn show(&self, name: &str) -> Option<String> {
        let signal = self.machine().signal(name).ok()?;
        Some(self.machine().read(&signal).to_string())
    }
}

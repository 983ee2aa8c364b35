//! Progress on standard error.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

static LINES: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A slow step. A terminal shows a spinner until this is dropped; a log gets one line.
#[must_use = "the spinner disappears when this is dropped"]
pub struct Progress(ProgressBar);

impl Progress {
    /// Announces a step.
    pub fn start(message: impl Into<String>) -> Self {
        let message = message.into();
        if LINES.is_hidden() {
            eprintln!("{message}");
        }
        let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
        let spinner = LINES.add(ProgressBar::new_spinner());
        spinner.set_style(style.expect("the template is valid"));
        spinner.set_message(message);
        spinner.enable_steady_tick(Duration::from_millis(120));
        Self(spinner)
    }

    /// Prints a line that stays, above any spinners.
    pub fn note(message: &str) {
        LINES.suspend(|| eprintln!("{message}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
        LINES.remove(&self.0);
    }
}

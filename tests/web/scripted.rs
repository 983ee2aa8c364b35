//! Plays a page frame by frame. The benchmark shares it.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use go_arcade_emulator::Script;
use serde_json::json;

use super::browser::Browser;

/// Starts a game, and then holds one or two controls at a time. Its keys are not all those that
/// pages are planned with, and it holds them for longer.
pub fn mashing(seed: u64, frames: u64) -> Script {
    const CONTROLS: &str =
        "w a s d d j k sw1 sw3 sw4 enter space 4 7 9 0 pad_up pad_left pad_right pad_b";
    let controls = Vec::from_iter(CONTROLS.split(' '));
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = String::from("5 press enter\n8 release enter\n");
    for start in (12..frames).step_by(9) {
        let control = controls[random.usize(..controls.len())];
        let end = start + random.u64(0..18);
        writeln!(text, "{start} press {control}\n{end} release {control}").unwrap();
    }
    Script::parse(&text).unwrap()
}

impl Browser {
    /// A browser in which pages run only when they are told to.
    pub fn with_still_display() -> Self {
        let mut browser = Self::start();
        browser.prepare(include_str!("display.js"));
        browser
    }

    /// Opens a page, and waits until it can run.
    pub fn load(&mut self, page: &Path) {
        self.open(page);
        self.wait_for("globalThis.player");
    }

    pub fn play(&mut self, script: &Script, frames: Range<u64>) {
        let events = frames.clone().flat_map(|frame| script.at(frame));
        let events = events.map(|e| json!([e.frame, e.control.to_string(), e.is_down]));
        let events = json!(Vec::from_iter(events));
        self.eval(&format!("display.runTo({}, {events})", frames.end));
    }
}

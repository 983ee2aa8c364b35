//! Input scripts: one `FRAME press|release NAME` a line.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::{Control, PinChange, Stimulus};
use crate::{FRAME_CLOCKS, Settings};

/// One line of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// It happens just before this frame's first clock edge.
    pub frame: u64,
    /// A press, not a release.
    pub is_down: bool,
    /// What is pressed or released.
    pub control: Control,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = if self.is_down { "press" } else { "release" };
        write!(f, "{} {verb} {}", self.frame, self.control)
    }
}

/// Events in order of frame, and within a frame in the order written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    events: Vec<Event>,
}

impl Script {
    /// Reads a script file.
    pub fn load(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {} as UTF-8 text", path.display()))?;
        Self::parse(&text).with_context(|| format!("in the script {}", path.display()))
    }

    /// Reads a script's text. An error gives the line number.
    pub fn parse(text: &str) -> Result<Self> {
        let lines = text.trim_start_matches('\u{feff}').lines();
        let mut events = Vec::new();
        for (number, line) in (1..).zip(lines.flat_map(|line| line.split('\r'))) {
            events.extend(parse_line(line).with_context(|| format!("line {number}"))?);
        }
        events.sort_by_key(|event| event.frame);
        Ok(Self { events })
    }

    /// Every event.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The events of one frame.
    pub fn at(&self, frame: u64) -> &[Event] {
        let start = self.events.partition_point(|event| event.frame < frame);
        let end = self.events.partition_point(|event| event.frame <= frame);
        &self.events[start..end]
    }

    /// The frames that it takes to reach the last event and run that frame.
    pub fn frames(&self) -> u64 {
        self.events.last().map_or(0, |event| event.frame + 1)
    }

    /// The same play with W, A, D and S for SW1 to SW4, for a board without switches.
    pub fn switches_as_keys(mut self) -> Self {
        for event in &mut self.events {
            if let Control::Switch(number) = event.control {
                event.control = ["w", "a", "d", "s"][number].parse().expect("a key's name");
            }
        }
        self
    }

    /// What a board with these settings does to the input pins in the first `frames` frames,
    /// in order. Before that, [`Stimulus::IDLE_HIGH`] are 1 and the switches 0. What answers the
    /// FPGA, as the pad does, is left out.
    pub fn pin_changes(&self, frames: u64, settings: Settings) -> Vec<PinChange> {
        let mut stimulus = Stimulus::new(settings);
        let mut changes = Vec::new();
        for frame in 0..frames {
            let start = frame * FRAME_CLOCKS;
            for event in self.at(frame) {
                stimulus.set(start, event.control, event.is_down);
            }
            changes.extend(std::iter::from_fn(|| {
                stimulus.take_before(start + FRAME_CLOCKS)
            }));
        }
        changes
    }
}

fn parse_line(line: &str) -> Result<Option<Event>> {
    let line = line.split('#').next().unwrap_or_default().trim();
    let words: Vec<&str> = line.split_whitespace().collect();
    let [frame, verb, name] = words[..] else {
        if words.is_empty() {
            return Ok(None);
        }
        bail!("expected FRAME press|release NAME, as in \"10 press sw1\", but found {line:?}");
    };
    let frame: u32 = frame.parse().map_err(|_| {
        anyhow!(
            "{frame:?} is not a frame: use a whole number from 0 to {}",
            u32::MAX
        )
    })?;
    let is_down = match verb.to_lowercase().as_str() {
        "press" => true,
        "release" => false,
        _ => bail!("{verb:?} is not an action: use press or release"),
    };
    Ok(Some(Event {
        frame: frame.into(),
        is_down,
        control: name.parse()?,
    }))
}

//! The board on the desktop.

mod audio;
mod canvas;
mod desktop;
mod panel;
mod system;

use std::path::Path;

use anyhow::Result;
use minifb::Key as Host;

use crate::{Control, GoBoard, Key, OutputFile};
use canvas::Canvas;
use desktop::Desktop;
pub use panel::{SEGMENTS as SEGMENT_SHAPES, Status};

const SWITCH_KEYS: [Host; 4] = [Host::F1, Host::F2, Host::F3, Host::F4];

/// What the user asks of the emulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Press (true) or release.
    Set(Control, bool),
    /// Pause or resume.
    Pause,
    /// Pause, and run one frame.
    Step,
    /// Start (true) or stop going back in time.
    Rewind(bool),
    /// Save the picture.
    Screenshot,
    /// Stop.
    Quit,
}

/// The picture, with the digits, LEDs and switches beside it.
pub struct BoardWindow {
    desktop: Desktop,
    canvas: Canvas,
    switch_keys_down: [bool; 4],
    clicked: Option<usize>,
    audio: Option<audio::Audio>,
}

impl BoardWindow {
    /// Opens at `scale` times the natural size, with a column for the values in `status` if it has any.
    pub fn open(title: &str, scale: usize, status: &Status) -> Result<Self> {
        let canvas = Canvas::new(panel::canvas_size(status));
        Ok(Self {
            desktop: Desktop::open(title, &canvas, scale)?,
            canvas,
            switch_keys_down: [false; 4],
            clicked: None,
            audio: audio::Audio::open()
                .inspect_err(|error| eprintln!("warning: no sound: {error:#}"))
                .ok(),
        })
    }

    /// Shows the board, and returns what the user has done since the last call.
    pub fn update(&mut self, board: &GoBoard, status: &Status) -> Result<Vec<Command>> {
        panel::draw(&mut self.canvas, board, status);
        let mut commands = Vec::new();
        for (key, is_down) in self.desktop.show(&self.canvas)? {
            if let Some(number) = SWITCH_KEYS.iter().position(|&known| known == key) {
                self.switch_keys_down[number] = is_down;
                commands.push(self.switch(number));
            }
            commands.extend(match key {
                Host::F5 if is_down => Some(Command::Pause),
                Host::F6 if is_down => Some(Command::Step),
                Host::F7 if is_down => Some(Command::Screenshot),
                Host::F8 => Some(Command::Rewind(is_down)),
                Host::F12 if is_down => Some(Command::Quit),
                _ => Key::from_host(key).map(|key| Command::Set(Control::Key(key), is_down)),
            });
        }
        let clicked = self.desktop.click().and_then(panel::switch_at);
        let before = std::mem::replace(&mut self.clicked, clicked);
        if before != clicked {
            commands.extend(before.into_iter().chain(clicked).map(|n| self.switch(n)));
        }
        commands.extend((!self.desktop.is_open()).then_some(Command::Quit));
        Ok(commands)
    }

    fn switch(&self, number: usize) -> Command {
        let is_down = self.switch_keys_down[number] || self.clicked == Some(number);
        Command::Set(Control::Switch(number), is_down)
    }

    /// Plays a frame's samples, if the computer has a sound output.
    pub fn play(&self, samples: &[i16]) {
        if let Some(audio) = &self.audio {
            audio.play(samples);
        }
    }

    /// Saves what the window shows, at its natural size.
    pub fn screenshot(&self, path: &Path) -> Result<()> {
        self.canvas.write(OutputFile::create(path)?)
    }
}

/// A small window whose only job is to hear the keyboard.
pub struct KeyWindow {
    desktop: Desktop,
    canvas: Canvas,
}

impl KeyWindow {
    /// Opens it.
    pub fn open(title: &str) -> Result<Self> {
        let canvas = Canvas::new(panel::NOTICE_SIZE);
        let desktop = Desktop::open(title, &canvas, 1)?;
        Ok(Self { desktop, canvas })
    }

    /// Shows `text`, and returns the keys that went down (true) or up, in order. Losing the
    /// focus releases them all.
    pub fn update(&mut self, text: &str) -> Result<Vec<(Key, bool)>> {
        panel::draw_notice(&mut self.canvas, text);
        let keys = self.desktop.show(&self.canvas)?.into_iter();
        Ok((keys.filter_map(|(key, is_down)| Some((Key::from_host(key)?, is_down)))).collect())
    }

    /// False once the user has closed it.
    pub fn is_open(&self) -> bool {
        self.desktop.is_open()
    }
}

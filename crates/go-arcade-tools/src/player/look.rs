//! What a player sees and hears, and a look inside the circuit.

use std::path::Path;

use go_arcade_emulator::{Colour, Picture, Tone};

use super::{Player, or_panic};

impl Player {
    /// Whole frames since power-on.
    pub fn frame(&self) -> u64 {
        self.board.frame()
    }

    /// The name of the image that is running, or `None` during a warm boot.
    pub fn image(&self) -> Option<&str> {
        (!self.board.is_loading()).then(|| self.images[self.board.image()].0.as_str())
    }

    /// The two digits, with hex letters in upper case and a space for a dark one.
    pub fn digits(&self) -> String {
        self.board.lamps().digits()
    }

    /// D1 to D4.
    pub fn leds(&self) -> [bool; 4] {
        self.board.lamps().leds()
    }

    /// Whether the sound pin has moved since the last call.
    pub fn sounded(&mut self) -> bool {
        self.board.speaker().take_sounded()
    }

    /// What the game's `println!`s have printed since the last call.
    pub fn printed(&mut self) -> String {
        std::mem::take(&mut self.printed)
    }

    /// A signal, a field or a block, as `--show` shows it.
    #[track_caller]
    pub fn show(&self, name: &str) -> String {
        or_panic(self.board.check_name(name));
        or_panic(
            self.board
                .show(name)
                .ok_or(format!("this image has no `{name}`")),
        )
    }

    /// Runs `frames`, and gives what the speaker played, as `--wav` would write it.
    #[track_caller]
    pub fn listen(&mut self, frames: u64) -> Vec<i16> {
        self.board.sample_sound();
        self.run(frames).board.speaker().stop_sampling()
    }

    /// The commands that the PS/2 keyboard has taken.
    pub fn keyboard_commands(&self) -> &[u8] {
        self.board.keyboard_commands()
    }

    /// The tones heard since the last call. Voices that sound together make no tone: use `listen`.
    pub fn tones(&mut self) -> Vec<Tone> {
        self.board.speaker().take_tones()
    }

    /// The last complete picture. Keep it to read many pixels.
    #[track_caller]
    pub fn picture(&self) -> Picture {
        let picture = self.board.monitor().picture();
        picture.expect("the monitor has had no complete picture")
    }

    /// Red, green and blue, each 0 to 7, at a place in the 640x480 picture.
    #[track_caller]
    pub fn pixel(&self, x: usize, y: usize) -> Colour {
        self.picture().pixel(x, y)
    }

    /// The screen's 30 rows of 40 characters.
    #[track_caller]
    pub fn text(&self) -> Vec<String> {
        assert!(!self.font.is_empty(), "call with_font first");
        self.picture().text(&self.font)
    }

    /// Whether `text` is on the screen, in one row. It is not while there is no signal.
    #[track_caller]
    pub fn shows(&self, text: &str) -> bool {
        self.board.monitor().has_signal() && self.picture().find_text(&self.font, text).is_some()
    }

    /// Panics with the screen's text unless it includes `text`.
    #[track_caller]
    pub fn assert_shows(&self, text: &str) {
        assert!(self.shows(text), "no {text:?} with {}", self.describe());
    }

    /// Compares the picture with a PNG, and leaves `NAME.difference.png` beside it on failure.
    /// With `UPDATE_PICTURES=1` in the environment it writes the PNG instead.
    #[track_caller]
    pub fn assert_picture(&self, reference: impl AsRef<Path>) {
        let (picture, reference) = (self.picture(), reference.as_ref());
        if Self::is_updating_pictures() {
            or_panic(picture.save(reference));
        } else if let Err(error) = picture.compare(reference) {
            panic!("{error:#}\nIf the new picture is right, run the test with UPDATE_PICTURES=1.");
        }
    }

    /// Whether `UPDATE_PICTURES=1` is in the environment.
    pub fn is_updating_pictures() -> bool {
        std::env::var_os("UPDATE_PICTURES").is_some_and(|value| value == "1")
    }

    /// Writes the picture as a PNG.
    #[track_caller]
    pub fn save_picture(&self, path: impl AsRef<Path>) {
        or_panic(self.picture().save(path.as_ref()));
    }

    /// A signal, by its path of field names, such as `"game.ball.x"`.
    #[track_caller]
    pub fn signal(&self, name: &str) -> u64 {
        let machine = self.board.machine();
        machine.read(&or_panic(machine.signal(name)))
    }

    /// Overwrites a register.
    #[track_caller]
    pub fn set_signal(&mut self, name: &str, value: u64) -> &mut Self {
        let machine = self.board.machine_mut();
        let signal = or_panic(machine.signal(name));
        or_panic(machine.write(&signal, value));
        self
    }

    /// A word of a memory.
    #[track_caller]
    pub fn memory(&self, name: &str, address: usize) -> u64 {
        or_panic(self.board.machine().read_memory(name, address))
    }

    /// Overwrites a word of a memory.
    #[track_caller]
    pub fn set_memory(&mut self, name: &str, address: usize, value: u64) -> &mut Self {
        or_panic(self.board.machine_mut().write_memory(name, address, value));
        self
    }

    /// The board and the screen's text, for a failure's message.
    pub(super) fn describe(&self) -> String {
        let mut text = format!("digits {:?} at frame {}", self.digits(), self.frame());
        let picture = self.board.monitor().picture();
        let rows = picture.map_or(Vec::new(), |picture| picture.text(&self.font));
        for (number, row) in rows.iter().enumerate() {
            if !row.trim().is_empty() {
                text += &format!("\n{number:2} |{row}|");
            }
        }
        text
    }
}

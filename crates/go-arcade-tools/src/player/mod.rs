//! The test API: a player at a virtual Go Board.

mod lockstep;
mod look;
#[cfg(test)]
mod tests;
mod twin;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use go_arcade_emulator::{
    Circuit, Control, FRAME_CLOCKS, Font, GifOptions, GifRecorder, GoBoard, Line, Masher, Script,
    Settings,
};
use go_arcade_toolchain::Toolchain;

use crate::emulate::load;
use crate::{Catalog, MakeBlock};
use lockstep::Lockstep;

/// A tap outlasts the bounce and a debouncer, on the way down and on the way up.
const TAP_FRAMES: u64 = 2;

/// Plays a design through its pins, with bouncing switches and harsh block RAM.
///
/// Controls are named as in a script, with spaces between several: `"sw1"`, `"w enter"`.
/// Whatever goes wrong panics, a fault in the VGA signal and a panic in the game's rules included.
///
/// ```no_run
/// # fn example(catalog: &go_arcade_tools::Catalog) {
/// let mut player = go_arcade_tools::Player::new(catalog, "my_game");
/// player.tap("sw3").hold("left", 30);
/// player.run_until(600, |player| player.digits() == "01");
/// player.assert_picture("tests/pictures/first_point.png");
/// # }
/// ```
pub struct Player {
    board: GoBoard,
    images: Vec<(String, Option<MakeBlock>)>,
    /// Changes with anything that the circuits are made from.
    key: String,
    lockstep: Option<Lockstep>,
    font: Vec<(char, [u8; 8])>,
    gif: Option<GifRecorder>,
    printed: String,
}

impl Player {
    /// Powers on and runs one frame, so that there is a picture and the switches count.
    #[track_caller]
    pub fn new(catalog: &Catalog, design: &str) -> Self {
        let mut player = Self::at_power_on(catalog, design, 0);
        player.run(1);
        player
    }

    /// Stops before the first clock edge. `seed` decides how the switches bounce.
    #[track_caller]
    pub fn at_power_on(catalog: &Catalog, design: &str, seed: u64) -> Self {
        type Flash = Arc<OnceLock<Result<Vec<Circuit>>>>;
        static LOADED: Mutex<BTreeMap<String, Flash>> = Mutex::new(BTreeMap::new());

        let design = or_panic(catalog.design(design));
        let folder = or_panic(tempfile::tempdir());
        or_panic(load::export(catalog, design, folder.path()));
        let key = or_panic(load::key(folder.path()));
        let flash = LOADED
            .lock()
            .unwrap()
            .entry(key.clone())
            .or_default()
            .clone();
        let flash = flash
            .get_or_init(|| Ok(load::import(folder.path(), Toolchain::default(), true)?.circuits));
        let settings = Settings {
            harsh: true,
            seed,
            keyboard: Line::Ps2,
        };
        Self {
            board: GoBoard::new(or_panic(flash.as_ref()).clone(), settings),
            images: design
                .images
                .iter()
                .map(|i| (i.name.clone(), i.block.clone()))
                .collect(),
            key,
            lockstep: None,
            font: Vec::new(),
            gif: None,
            printed: String::new(),
        }
    }

    /// Gives the font for [`Player::text`] and [`Player::shows`].
    pub fn with_font(mut self, font: &Font) -> Self {
        self.font = font.to_vec();
        self
    }

    /// From now on, also runs the design's Rust in RustHDL's simulator, and panics where the two differ.
    ///
    /// That runs only around the clocks that change a register as no test of this process has yet.
    #[track_caller]
    pub fn in_lockstep(mut self) -> Self {
        self.lockstep = Some(or_panic(Lockstep::new(
            &self.board,
            &self.images,
            &self.key,
        )));
        self
    }

    /// How many clocks this player has run in RustHDL's simulator.
    pub fn clocks_in_lockstep(&self) -> u64 {
        self.lockstep.as_ref().map_or(0, |lockstep| lockstep.clocks)
    }

    /// Sends later keys over `line`; they start on PS/2.
    pub fn keys_over(&mut self, line: Line) -> &mut Self {
        self.board.plug_keyboard_into(line);
        self
    }

    /// Swaps the PS/2 keyboard for one that repeats `AA`, and sends no key, until it gets a command.
    pub fn plug_in_stubborn_keyboard(&mut self) -> &mut Self {
        self.board.plug_in_stubborn_keyboard();
        self
    }

    /// Presses, and runs nothing.
    #[track_caller]
    pub fn press(&mut self, controls: &str) -> &mut Self {
        self.set(controls, true)
    }

    /// Releases, and runs nothing.
    #[track_caller]
    pub fn release(&mut self, controls: &str) -> &mut Self {
        self.set(controls, false)
    }

    /// Releases whatever is held.
    pub fn release_all(&mut self) -> &mut Self {
        self.hold_only("")
    }

    /// Changes only what it must for exactly `controls` to be held, and runs nothing.
    #[track_caller]
    pub fn hold_only(&mut self, controls: &str) -> &mut Self {
        let (wanted, held) = (parse(controls), self.board.held().to_vec());
        for &control in held.iter().filter(|control| !wanted.contains(control)) {
            self.board.set(control, false);
        }
        for &control in wanted.iter().filter(|control| !held.contains(control)) {
            self.board.set(control, true);
        }
        self
    }

    /// Holds for `frames`, releases, and runs two frames more.
    #[track_caller]
    pub fn hold(&mut self, controls: &str, frames: u64) -> &mut Self {
        self.press(controls).run(frames);
        self.release(controls).run(TAP_FRAMES)
    }

    /// Holds for two frames, releases, and runs two frames more.
    #[track_caller]
    pub fn tap(&mut self, controls: &str) -> &mut Self {
        self.hold(controls, TAP_FRAMES)
    }

    /// Taps one control after another.
    #[track_caller]
    pub fn tap_each(&mut self, controls: &str) -> &mut Self {
        for control in controls.split_whitespace() {
            self.tap(control);
        }
        self
    }

    /// Queues well-formed bytes on a line.
    pub fn send(&mut self, line: Line, bytes: &[u8]) -> &mut Self {
        self.board.send(line, bytes);
        self
    }

    /// Queues about `clocks` of random levels on a line.
    pub fn send_noise(&mut self, line: Line, clocks: u64) -> &mut Self {
        self.board.send_noise(line, clocks);
        self
    }

    /// Runs to the end of the current frame, `frames` times.
    #[track_caller]
    pub fn run(&mut self, frames: u64) -> &mut Self {
        for _ in 0..frames {
            let before = self.lockstep.is_some().then(|| self.board.clone());
            self.board.run_frame();
            self.listen_to_checks();
            if let Some((lockstep, before)) = self.lockstep.as_mut().zip(before) {
                or_panic(lockstep.check(&before, &self.board));
            }
            if let Some(fault) = self.board.monitor().faults().first() {
                panic!("VGA fault by frame {}: {fault}", self.frame() - 1);
            }
            if let Some(gif) = &mut self.gif {
                or_panic(gif.add(self.board.monitor()));
            }
        }
        self
    }

    /// Runs single clocks, to press at any point of a frame.
    #[track_caller]
    pub fn run_clocks(&mut self, clocks: u64) -> &mut Self {
        let end = self.board.clock() + clocks;
        self.run(end / FRAME_CLOCKS - self.frame());
        self.board.run_clocks(end - self.board.clock());
        self.listen_to_checks();
        self
    }

    /// Runs frames until `is_done`, which may also press things, and returns how many it took.
    /// Panics if that is more than `most_frames`.
    #[track_caller]
    pub fn run_until(
        &mut self,
        most_frames: u64,
        mut is_done: impl FnMut(&mut Self) -> bool,
    ) -> u64 {
        let start = self.frame();
        while !is_done(self) {
            assert!(
                self.frame() - start < most_frames,
                "still waiting after {most_frames} frames, with {}",
                self.describe()
            );
            self.run(1);
        }
        self.frame() - start
    }

    /// Plays a script, whose frames count from now, to the end of its last event's frame.
    #[track_caller]
    pub fn play(&mut self, script: &str) -> &mut Self {
        let script = or_panic(Script::parse(script));
        for frame in 0..script.frames() {
            for event in script.at(frame) {
                self.board.set(event.control, event.is_down);
            }
            self.run(1);
        }
        self
    }

    /// Lets `masher` play, calling `check` after each frame, and then releases everything.
    #[track_caller]
    pub fn mash(
        &mut self,
        mut masher: Masher,
        frames: u64,
        mut check: impl FnMut(&mut Self),
    ) -> &mut Self {
        for _ in 0..frames {
            masher.mash(&mut self.board);
            check(self.run(1));
        }
        self.release_all()
    }

    /// Records every frame from now until [`Player::finish_gif`].
    #[track_caller]
    pub fn start_gif(&mut self, path: impl AsRef<Path>, options: GifOptions) -> &mut Self {
        self.gif = Some(or_panic(GifRecorder::create(path.as_ref(), options)));
        self
    }

    /// Writes the recording.
    #[track_caller]
    pub fn finish_gif(&mut self) {
        or_panic(self.gif.take().expect("call start_gif first").finish());
    }

    #[track_caller]
    fn listen_to_checks(&mut self) {
        let printed = self.board.take_printed();
        print!("{printed}");
        self.printed += &printed;
        if let Some(panic) = self.board.take_panic() {
            panic!("{panic}");
        }
    }

    #[track_caller]
    fn set(&mut self, controls: &str, is_down: bool) -> &mut Self {
        for control in parse(controls) {
            self.board.set(control, is_down);
        }
        self
    }
}

/// A snapshot, to try two things from one position. A recording stays with the original.
impl Clone for Player {
    fn clone(&self) -> Self {
        Self {
            board: self.board.clone(),
            images: self.images.clone(),
            key: self.key.clone(),
            lockstep: self.lockstep.clone(),
            font: self.font.clone(),
            gif: None,
            printed: String::new(),
        }
    }
}

#[track_caller]
fn parse(controls: &str) -> Vec<Control> {
    or_panic(Control::list(controls))
}

#[track_caller]
fn or_panic<T>(result: Result<T, impl std::fmt::Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error:#}"),
    }
}

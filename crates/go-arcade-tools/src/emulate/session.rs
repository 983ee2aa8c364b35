//! One run, in a window or not: the script that it plays and the files that it records.

use std::io::Write;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};
use go_arcade_emulator::{
    Control, FRAME_CLOCKS, GifRecorder, GoBoard, History, OutputFile, Script, VcdRecorder,
    WavRecorder, Waves,
};

use super::arguments::{Arguments, Keyboard};
use super::load::Flash;

pub(super) struct Session {
    pub board: GoBoard,
    pub image_names: Vec<String>,
    /// The clocks run and the time spent on them, without pauses, pacing and rewinding.
    pub clocks: u64,
    pub busy: Duration,
    /// Where the Rust would have panicked in the last frame.
    pub panic: Option<String>,
    /// Standard output is kept for the JSON object, if there is one.
    prints_to: Box<dyn Write>,
    history: History,
    script: Script,
    frames: Option<u64>,
    faults_reported: usize,
    png: Option<OutputFile>,
    gif: Option<GifRecorder>,
    wav: Option<WavRecorder>,
    vcd: Option<VcdRecorder>,
    vcd_frames: Range<u64>,
    recording: Option<OutputFile>,
    /// The options, other than the design, that a replay needs.
    replay_options: String,
    was_edited: bool,
    /// Why each output that has been given up failed, and how many of them have been told.
    failures: Vec<Error>,
    failures_reported: usize,
}

impl Session {
    pub fn new(
        mut board: GoBoard,
        image_names: Vec<String>,
        script: Script,
        waves: Option<&Waves>,
        arguments: &Arguments,
    ) -> Result<Self> {
        if arguments.wav.is_some() || !arguments.headless {
            board.sample_sound();
        }
        let gif = |path| GifRecorder::create(path, arguments.gif_options());
        let vcd = |(path, waves)| VcdRecorder::create(path, waves);
        Ok(Self {
            image_names,
            clocks: 0,
            busy: Duration::ZERO,
            panic: None,
            prints_to: match arguments.json {
                true => Box::new(std::io::stderr()),
                false => Box::new(std::io::stdout()),
            },
            history: History::new(&mut board, !arguments.headless),
            script,
            frames: arguments.frames.map(u64::from),
            faults_reported: 0,
            png: arguments
                .png
                .as_deref()
                .map(OutputFile::create)
                .transpose()?,
            gif: arguments.gif.as_deref().map(gif).transpose()?,
            wav: arguments
                .wav
                .as_deref()
                .map(WavRecorder::create)
                .transpose()?,
            vcd: arguments.vcd.as_deref().zip(waves).map(vcd).transpose()?,
            vcd_frames: arguments.vcd_frames.clone().unwrap_or(0..u64::MAX),
            recording: arguments
                .record
                .as_deref()
                .map(OutputFile::create)
                .transpose()?,
            replay_options: replay_options(arguments),
            was_edited: false,
            failures: Vec::new(),
            failures_reported: 0,
            board,
        })
    }

    pub fn is_over(&self) -> bool {
        self.frames.is_some_and(|end| self.board.frame() >= end)
    }

    /// Presses or releases just before the next frame.
    pub fn set(&mut self, control: Control, is_down: bool) {
        self.history.set(&mut self.board, control, is_down);
    }

    /// Runs a frame, and returns its sound if that is being sampled.
    pub fn run_frame(&mut self) -> Vec<i16> {
        let frame = self.board.frame();
        for event in self.script.at(frame).to_vec() {
            self.set(event.control, event.is_down);
        }
        let start = Instant::now();
        if self.vcd.is_some() && self.vcd_frames.contains(&frame) {
            record(&mut self.vcd, &mut self.failures, |vcd| {
                vcd.run_frame(&mut self.board)
            });
        } else {
            self.board.run_frame();
        }
        self.busy += start.elapsed();
        self.clocks += FRAME_CLOCKS;
        // A reader that stops early, such as `head`, is no error.
        let _ = self
            .prints_to
            .write_all(self.board.take_printed().as_bytes());
        self.panic = self.board.take_panic();

        let samples = self.board.speaker().take_samples();
        record(&mut self.wav, &mut self.failures, |wav| wav.add(&samples));
        record(&mut self.gif, &mut self.failures, |gif| {
            gif.add(self.board.monitor())
        });
        self.history.remember(&mut self.board);
        samples
    }

    /// Goes back a few frames. False at the oldest that is kept.
    pub fn rewind(&mut self) -> bool {
        self.history.rewind(&mut self.board)
    }

    /// Plays on with an edited design.
    pub fn reload(&mut self, flash: Flash) {
        self.was_edited = true;
        self.image_names = flash.names;
        self.board.reload(flash.circuits);
    }

    /// A warning for each kind of fault that the monitor has newly seen, and each output given up.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let faults = self.board.monitor().faults();
        let new = faults
            .iter()
            .skip(std::mem::replace(&mut self.faults_reported, faults.len()));
        let frame = self.board.frame().saturating_sub(1);
        let faults = new.map(|fault| format!("warning: VGA, frame {frame}: {fault}"));
        let new =
            &self.failures[std::mem::replace(&mut self.failures_reported, self.failures.len())..];
        let failures = new
            .iter()
            .map(|error| format!("warning: the run goes on without a file: {error:#}"));
        faults.chain(failures).collect()
    }

    /// Completes every file. One that fails does not cost the others.
    pub fn finish(self) -> Result<()> {
        let recording = self.recording.map(|mut file| {
            self.history
                .events()
                .iter()
                .try_for_each(|event| writeln!(file, "{event}"))?;
            if self.was_edited {
                let note = "the design was edited during this game, so a replay may go otherwise";
                writeln!(file, "# Note: {note}")?;
                eprintln!("warning: --record: {note}");
            }
            let (frames, options) = (self.board.frame(), self.replay_options);
            writeln!(file, "# Replay with --frames {frames}{options}")?;
            file.finish()
        });
        let png = self.png.map(|file| {
            let picture = self.board.monitor().picture().context(
                "no PNG was written, as the monitor got no complete picture: run more frames, \
                 and check that the design drives hsync on pin 26 and vsync on pin 27",
            )?;
            picture.write(file)
        });
        let gif = self.gif.map(GifRecorder::finish);
        let wav = self.wav.map(WavRecorder::finish);
        let vcd = self.vcd.map(VcdRecorder::finish);
        let last = [recording, png, gif, wav, vcd]
            .into_iter()
            .filter_map(|outcome| outcome?.err());
        let failures = Vec::from_iter(
            self.failures
                .into_iter()
                .chain(last)
                .map(|error| format!("{error:#}")),
        );
        ensure!(failures.is_empty(), failures.join("\nerror: "));
        Ok(())
    }
}

/// Gives up an output that fails, which also frees its part of a full disk.
fn record<T>(
    output: &mut Option<T>,
    failures: &mut Vec<Error>,
    add: impl FnOnce(&mut T) -> Result<()>,
) {
    if let Some(Err(error)) = output.as_mut().map(add) {
        failures.push(error);
        *output = None;
    }
}

fn replay_options(arguments: &Arguments) -> String {
    let mut options = String::new();
    if arguments.harsh {
        options += &format!(" --harsh --seed {}", arguments.seed);
    }
    if arguments.keyboard == Keyboard::Uart {
        options += " --keyboard uart";
    }
    if let Some(path) = &arguments.uart_in {
        options += &format!(" --uart-in {path:?}");
    }
    options
}

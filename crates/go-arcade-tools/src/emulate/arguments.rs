//! The command line of `emulate`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, ValueEnum};
use go_arcade_emulator::{GifOptions, Line, Settings};
use go_arcade_toolchain::Toolchain;

/// Plays a design on a virtual Go Board, clock for clock.
#[derive(Parser)]
#[command(name = "emulate", version)]
pub(crate) struct Arguments {
    /// The design to play, or the folder of a Verilog project [default: the last design]
    #[arg(conflicts_with = "verilog")]
    pub design: Option<String>,

    /// Run without a window, as fast as possible
    #[arg(long, requires = "frames")]
    pub headless: bool,
    /// Stop after this many frames of 420,000 clocks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Open the window at this many times its natural size
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=8))]
    pub scale: u8,
    /// Add switch bounce, and vary the keyboard's speed
    #[arg(long)]
    pub harsh: bool,
    /// Seed the switch bounce of --harsh
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Where Yosys comes from: pinned (installed on first use) or system (on PATH)
    #[arg(long, default_value_t)]
    pub toolchain: Toolchain,

    /// Run these Verilog or SystemVerilog files instead of a design
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Your own Verilog")]
    pub verilog: Vec<PathBuf>,
    /// The top module [default: top, or the one that no other uses]
    #[arg(long, value_name = "NAME", help_heading = "Your own Verilog")]
    pub top: Option<String>,
    /// The pin file [default: the one in the folder]
    #[arg(long, value_name = "FILE", help_heading = "Your own Verilog")]
    pub pcf: Option<PathBuf>,

    /// Play a script: one `FRAME press|release NAME` a line
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub script: Option<PathBuf>,
    /// The line that carries the keys' scan codes
    #[arg(
        long,
        value_name = "LINE",
        default_value = "ps2",
        help_heading = "Input"
    )]
    pub keyboard: Keyboard,
    /// Send this file's bytes to the UART from power-on
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub uart_in: Option<PathBuf>,

    /// Print the final state as one JSON object
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Save the last complete picture
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub png: Option<PathBuf>,
    /// Save the run as an animation
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub gif: Option<PathBuf>,
    /// Make the animation 320x240
    #[arg(long, requires = "gif", help_heading = "Output")]
    pub gif_half_size: bool,
    /// Keep one frame in N for the animation
    #[arg(
        long,
        value_name = "N",
        default_value_t = 2,
        requires = "gif",
        help_heading = "Output"
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(2..))]
    pub gif_every: u32,
    /// Save the sound pin
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub wav: Option<PathBuf>,
    /// Save what is pressed as a script, which replays exactly
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub record: Option<PathBuf>,
    /// Save waveforms
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub vcd: Option<PathBuf>,
    /// The signals or whole blocks to save, with commas between [default: the top module's]
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        requires = "vcd",
        help_heading = "Output"
    )]
    pub signals: Vec<String>,
    /// The frames to save waveforms of: 7, or 7..9 for frames 7 and 8 [default: all]
    #[arg(long, value_name = "RANGE", value_parser = frame_range, requires = "vcd", help_heading = "Output")]
    pub vcd_frames: Option<Range<u64>>,
    /// Save the design as one web page that plays it, and stop
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    #[arg(conflicts_with_all = [
        "headless", "frames", "scale", "seed", "uart_in", "json", "png", "gif", "wav", "record",
        "vcd", "list_signals", "show",
    ])]
    pub web: Option<PathBuf>,
    /// Show these signals' values beside the picture, or print them at the end, with commas between
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        help_heading = "Output"
    )]
    pub show: Vec<String>,
    /// Print the name and width of every signal, and stop
    #[arg(long, help_heading = "Output")]
    pub list_signals: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Keyboard {
    Ps2,
    Uart,
}

impl Arguments {
    pub fn settings(&self) -> Settings {
        Settings {
            harsh: self.harsh,
            seed: self.seed,
            keyboard: match self.keyboard {
                Keyboard::Ps2 => Line::Ps2,
                Keyboard::Uart => Line::Uart,
            },
        }
    }

    pub fn gif_options(&self) -> GifOptions {
        GifOptions {
            half_size: self.gif_half_size,
            every: self.gif_every.into(),
        }
    }

    /// Refuses, before anything runs, what would lose a file or record nothing.
    /// `read` are the files that the design is made from, as far as they are known.
    pub fn check(&self, read: &[PathBuf]) -> Result<()> {
        if let (Some(range), Some(frames)) = (&self.vcd_frames, self.frames) {
            ensure!(
                range.start < u64::from(frames),
                "--vcd-frames starts at frame {}, but the run ends with frame {}",
                range.start,
                frames - 1
            );
        }
        let inputs = self.verilog.iter().map(|path| ("verilog", Some(path)));
        let inputs = inputs.chain([
            ("pcf", self.pcf.as_ref()),
            ("script", self.script.as_ref()),
            ("uart-in", self.uart_in.as_ref()),
        ]);
        let mut taken: Vec<(&str, PathBuf)> = inputs
            .filter_map(|(option, path)| Some((option, identity(path?))))
            .collect();
        for (option, path) in [
            ("png", &self.png),
            ("gif", &self.gif),
            ("wav", &self.wav),
            ("vcd", &self.vcd),
            ("record", &self.record),
            ("web", &self.web),
        ] {
            let Some(path) = path else { continue };
            let file = identity(path);
            if let Some((other, _)) = taken.iter().find(|(_, known)| *known == file) {
                bail!(
                    "--{option} would overwrite {}, the file of --{other}: choose another name",
                    path.display()
                );
            }
            let exists = file.is_file();
            ensure!(
                !(exists && (is_source(path) || read.iter().any(|other| identity(other) == file))),
                "--{option} would overwrite the source file {}: choose another name",
                path.display()
            );
            taken.push((option, file));
        }
        Ok(())
    }
}

/// By its extension.
pub(super) fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["v", "vh", "sv", "svh", "hex", "mem", "bin", "pcf", "rs"]
        .iter()
        .any(|&known| extension == known)
}

/// One spelling of a path, whether or not the file exists yet.
fn identity(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut resolved = PathBuf::new();
    for part in absolute.components() {
        if part == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    resolved
}

fn frame_range(text: &str) -> Result<Range<u64>> {
    let number = |text: &str| {
        let number = text.parse::<u32>().map(u64::from);
        number.ok().context("write 7, 7..9, 7..=8 or 7..")
    };
    let range = match text.split_once("..") {
        None => number(text)?..number(text)? + 1,
        Some((first, "")) => number(first)?..u64::MAX,
        Some((first, end)) => match end.strip_prefix('=') {
            Some(last) => number(first)?..number(last)? + 1,
            None => number(first)?..number(end)?,
        },
    };
    ensure!(!range.is_empty(), "it holds no frame: 7..8 is frame 7");
    Ok(range)
}

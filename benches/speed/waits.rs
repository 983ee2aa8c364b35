//! How long a user waits, timed by the wall clock on the commands that they type.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::Subject;
use crate::display::{Display, wait_until};
use crate::scratch::Scratch;
use crate::verilator::{Model, Optimisation};

/// Each with its target.
const WAITS: [(&str, &str); 10] = [
    ("Edit a rule, to the first picture", "5"),
    ("Edit a PNG, to the first picture", "5"),
    ("Save a rule, to the running game", "3"),
    ("Save a PNG, to the running game", "3"),
    ("Edit a rule, to a picture by Verilator", "twice ours"),
    ("Start `emulate` with nothing changed", "1"),
    ("Edit a rule, to a proved bitstream", "15"),
    ("`synth` with nothing changed", "1"),
    ("Play 600 frames", ""),
    ("The same, with a few waveforms", "twice that"),
];

pub fn print_table(subjects: &[Subject], folder: &Path) -> Result<()> {
    let mut games = Vec::from_iter(subjects.iter().filter(|subject| subject.is_one_game));
    games.sort_by_key(|game| fs::metadata(&game.verilog).map_or(0, |about| about.len()));
    let smallest_and_largest = games.first().zip(games.last());
    let (small, large) = smallest_and_largest.context("no single game is chosen")?;

    let scratch = Scratch::new(folder)?;
    let columns = [measure(&scratch, small)?, measure(&scratch, large)?];

    let row = |wait: &str, small: &str, large: &str, target: &str| {
        println!("| {wait:38} | {small:>8} | {large:>8} | {target:>10} |");
    };
    row("Wait, in seconds", &small.name, &large.name, "Target");
    println!("|{:-<40}|{0:-<9}:|{0:-<9}:|{0:-<11}:|", "");
    for (index, (wait, target)) in WAITS.into_iter().enumerate() {
        let [small, large] = columns.map(|column| format!("{:.1}", column[index]));
        row(wait, &small, &large, target);
    }
    Ok(())
}

pub fn print_test_time(folder: &Path) -> Result<()> {
    let scratch = Scratch::new(folder)?;
    scratch.cargo("test --no-run")?;
    let wait = seconds(|| scratch.cargo("test"))?;
    println!("\n`cargo test`, once built: {wait:.0} s (target 120)");
    Ok(())
}

fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

/// With the game playing in a window.
fn reloads(scratch: &Scratch, game: &str) -> Result<[f64; 2]> {
    let (display, log) = (Display::start(), tempfile::NamedTempFile::new()?);
    let mut command = scratch.command(&format!("run --bin emulate -- {game}"));
    command.stderr(log.reopen()?);
    let _window = display.open(command, "on a Go Board");
    display.xdotool("sleep 1 key Return sleep 2");
    let loads = || fs::read_to_string(&log).map_or(0, |said| said.matches("Edit in").count());
    let after = |edit: fn(&Scratch, &str) -> Result<()>| {
        let before = loads();
        edit(scratch, game)?;
        seconds(|| {
            wait_until(|| loads() > before);
            Ok(())
        })
    };
    Ok([after(Scratch::edit_rule)?, after(Scratch::edit_picture)?])
}

/// In the order of `WAITS`.
fn measure(scratch: &Scratch, subject: &Subject) -> Result<[f64; 10]> {
    let game = &subject.name;
    let picture = format!("run --bin emulate -- {game} --headless --frames 2 --png picture.png");
    let bitstream = format!("run --bin synth -- {game}");
    let after = |edit: fn(&Scratch, &str) -> Result<()>, command: &str| {
        let before = scratch.circuits_seen()?;
        edit(scratch, game)?;
        let wait = seconds(|| scratch.cargo(command))?;
        let is_new = scratch.circuits_seen()? > before;
        ensure!(is_new, "the edit did not change {game}'s circuit");
        Ok(wait)
    };

    scratch.cargo(&bitstream)?;
    scratch.cargo(&picture)?;
    let unchanged_picture = seconds(|| scratch.cargo(&picture))?;
    let play = format!(
        "run --bin emulate -- {game} --headless --frames 600 --script assets/{game}/play.txt"
    );
    let plain_run = seconds(|| scratch.cargo(&play))?;
    let record = format!("{play} --vcd waves.vcd --signals game.port.controls,leds,vsync");
    let recorded_run = seconds(|| scratch.cargo(&record))?;
    let rule = after(Scratch::edit_rule, &picture)?;
    let art = after(Scratch::edit_picture, &picture)?;
    let [live_rule, live_art] = reloads(scratch, game)?;
    let proved = after(Scratch::edit_rule, &bitstream)?;
    let unchanged_bitstream = seconds(|| scratch.cargo(&bitstream))?;

    // Through Verilator, Cargo must still build the program that writes the Verilog.
    Model::build(subject, Optimisation::Plain)?;
    scratch.edit_rule(game)?;
    let verilator = seconds(|| {
        scratch.cargo("build --bin synth")?;
        let run = Model::build(subject, Optimisation::Plain)?.start(2, &[])?;
        run.seconds().map(drop)
    })?;
    Ok([
        rule,
        art,
        live_rule,
        live_art,
        verilator,
        unchanged_picture,
        proved,
        unchanged_bitstream,
        plain_run,
        recorded_run,
    ])
}

//! The `emulate` command.

mod apio;
mod arguments;
mod live;
pub(crate) mod load;
mod project;
mod reload;
mod session;
#[cfg(test)]
mod tests;
mod web;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Parser;
use go_arcade_emulator::{Circuit, GoBoard, Line, Script, Waves};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::{Catalog, Design, exit};
pub(crate) use arguments::Arguments;
use load::Flash;
use project::{Given, Project};
use reload::{CargoTarget, Origin};
use session::Session;

/// About six seconds at 115200 baud.
const MOST_UART_BYTES: usize = 1 << 16;

/// The board at the end of a run.
#[derive(Serialize)]
struct Report {
    frames: u64,
    digits: String,
    /// D1 to D4.
    leds: [bool; 4],
    simulated_mhz: f64,
    image: String,
    vga_signal: bool,
    vga_faults: Vec<String>,
    uart: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    shown: BTreeMap<String, String>,
}

/// Runs `emulate` with the process's arguments.
pub fn emulate(catalog: &Catalog) -> ExitCode {
    exit::status(run(catalog, &Arguments::parse(), &mut std::io::stdout()))
}

pub(crate) fn run(catalog: &Catalog, arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    if let Some(folder) = std::env::var_os(reload::EXPORT) {
        return load::export(
            catalog,
            named_design(catalog, arguments)?,
            Path::new(&folder),
        );
    }
    arguments.check(&[])?;
    let script = arguments.script.as_deref().map(Script::load).transpose()?;
    let uart_in = arguments.uart_in.as_deref().map(read_uart_in).transpose()?;
    let (mut flash, origin) = load_flash(catalog, arguments)?;
    arguments.check(&flash.files)?;
    warn(&flash);
    if let Some(path) = &arguments.web {
        let is_verilog = matches!(origin, Some(Origin::Verilog(_)));
        let design = named_design(catalog, arguments)
            .ok()
            .filter(|_| !is_verilog);
        return web::write(
            path,
            design,
            arguments,
            &flash.names,
            flash.circuits,
            script,
        );
    }
    let waves = arguments
        .vcd
        .as_ref()
        .map(|_| Waves::choose(&flash.circuits, &arguments.signals));
    let waves = waves.transpose()?;
    waves
        .iter()
        .try_for_each(|waves| waves.probe(&mut flash.circuits))?;
    let mut board = GoBoard::new(flash.circuits, arguments.settings());
    if arguments.list_signals {
        return print(out, &list_signals(&board));
    }
    for name in &arguments.show {
        board.check_name(name)?;
    }
    board.send(Line::Uart, &uart_in.unwrap_or_default());

    let mut session = Session::new(
        board,
        flash.names,
        script.unwrap_or_default(),
        waves.as_ref(),
        arguments,
    )?;
    let played = if arguments.headless {
        run_headless(&mut session, arguments.frames.unwrap_or_default().into())
    } else {
        let watch = |origin| reload::watch(origin, flash.files, arguments.toolchain, waves);
        live::play(&mut session, arguments, origin.map(watch))
    };
    // A window that never opened leaves no file, and one that breaks loses none.
    if session.clocks == 0 && played.is_err() {
        return played;
    }
    let report = report(&session, arguments);
    let saved = session.finish();
    if arguments.json {
        print(out, &serde_json::to_string(&report)?)?;
    } else if arguments.headless {
        print(out, &summary(&report))?;
    }
    match (played, saved) {
        (Err(first), Err(second)) => Err(anyhow!("{first:#}\nerror: {second:#}")),
        (played, saved) => played.and(saved),
    }
}

/// The design that the arguments name, and where to load it from again, if that is known.
fn load_flash(catalog: &Catalog, arguments: &Arguments) -> Result<(Flash, Option<Origin>)> {
    let design = named_design(catalog, arguments);
    let folder = Path::new(arguments.design.as_deref().unwrap_or_default());
    if !arguments.verilog.is_empty() || design.is_err() && folder.is_dir() {
        let given = Given {
            folder: folder.to_owned(),
            files: arguments.verilog.clone(),
            top: arguments.top.clone(),
            pin_file: arguments.pcf.clone(),
        };
        let flash = load::verilog(&Project::find(&given)?, arguments.toolchain)?;
        return Ok((flash, Some(Origin::Verilog(given))));
    }
    let design = design.map_err(|error| anyhow!("{error}, or name a Verilog project's folder"))?;
    ensure!(
        arguments.top.is_none() && arguments.pcf.is_none(),
        "--top and --pcf go with --verilog, or with a Verilog project's folder"
    );
    let folder = tempfile::tempdir()?;
    load::export(catalog, design, folder.path())?;
    let mut flash = load::import(folder.path(), arguments.toolchain, arguments.web.is_none())?;
    let target = CargoTarget::of_this_program();
    flash
        .files
        .extend(target.iter().flat_map(CargoTarget::files));
    Ok((flash, target.map(Origin::Rust)))
}

fn named_design<'a>(catalog: &'a Catalog, arguments: &Arguments) -> Result<&'a Design> {
    match &arguments.design {
        Some(name) => catalog.design(name),
        None => catalog.default_design(),
    }
}

fn warn(flash: &Flash) {
    for warning in flash.circuits.iter().flat_map(Circuit::warnings) {
        eprintln!("warning: {warning}");
    }
}

/// Each signal's name and value.
fn values(board: &GoBoard, names: &[String]) -> Vec<(String, String)> {
    let value = |name: &String| (name.clone(), board.show(name).unwrap_or("-".into()));
    names.iter().map(value).collect()
}

fn read_uart_in(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| {
            file.take(MOST_UART_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
        })
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= MOST_UART_BYTES,
        "{} is too long: --uart-in takes at most {MOST_UART_BYTES} bytes",
        path.display()
    );
    Ok(bytes)
}

fn run_headless(session: &mut Session, frames: u64) -> Result<()> {
    let style = ProgressStyle::with_template("frame {pos}/{len} {wide_bar} {eta} left")?;
    let progress = ProgressBar::new(frames).with_style(style);
    let mut next_line_seconds = 5;
    while !session.is_over() {
        session.run_frame();
        for warning in session.take_warnings() {
            progress.suspend(|| eprintln!("{warning}"));
        }
        if let Some(panic) = session.panic.take() {
            progress.finish_and_clear();
            bail!(panic);
        }
        progress.inc(1);
        // A log file gets a line now and then in place of the bar.
        if progress.is_hidden() && progress.elapsed().as_secs() >= next_line_seconds {
            eprintln!("frame {}/{frames}", session.board.frame());
            next_line_seconds += 5;
        }
    }
    progress.finish_and_clear();
    Ok(())
}

fn list_signals(board: &GoBoard) -> String {
    let signals = board.images().flat_map(|machine| machine.signals());
    let lines = signals.map(|signal| match signal.words {
        Some(words) => format!("{} {words}x{}", signal.name, signal.width),
        None => format!("{} {}", signal.name, signal.width),
    });
    Vec::from_iter(lines.collect::<BTreeSet<_>>()).join("\n")
}

fn report(session: &Session, arguments: &Arguments) -> Report {
    let board = &session.board;
    let mhz = session.clocks as f64 / session.busy.as_secs_f64().max(1e-9) / 1e6;
    let faults = board.monitor().faults().iter();
    Report {
        frames: board.frame(),
        digits: board.lamps().digits(),
        leds: board.lamps().leds(),
        simulated_mhz: (mhz * 10.0).round() / 10.0,
        image: session.image_names[board.image()].clone(),
        vga_signal: board.monitor().has_signal(),
        vga_faults: faults.map(ToString::to_string).collect(),
        uart: String::from_utf8_lossy(&board.uart_output()).into_owned(),
        shown: values(board, &arguments.show).into_iter().collect(),
    }
}

fn summary(report: &Report) -> String {
    let leds = String::from_iter(report.leds.map(|is_lit| if is_lit { '1' } else { '0' }));
    let mut text = format!(
        "{}: {} frames at {} simulated MHz, digits {:?}, LEDs {leds}",
        report.image, report.frames, report.simulated_mhz, report.digits
    );
    if !report.uart.is_empty() {
        text += &format!(", UART {:?}", report.uart);
    }
    text.extend(
        report
            .shown
            .iter()
            .map(|(name, value)| format!("\n{name} = {value}")),
    );
    text
}

/// A reader that stops early, such as `head`, is no error.
fn print(out: &mut dyn Write, text: &str) -> Result<()> {
    match writeln!(out, "{text}") {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}

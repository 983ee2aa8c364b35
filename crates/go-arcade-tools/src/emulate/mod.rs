//! The `emulate` command.

mod arguments;
mod live;
pub(crate) mod load;
mod session;
#[cfg(test)]
mod tests;
mod web;

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use go_arcade_emulator::{Circuit, GoBoard, Line, Script};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::{Catalog, exit};
pub(crate) use arguments::Arguments;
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
}

/// Runs `emulate` with the process's arguments.
pub fn emulate(catalog: &Catalog) -> ExitCode {
    exit::status(run(catalog, &Arguments::parse(), &mut std::io::stdout()))
}

pub(crate) fn run(catalog: &Catalog, arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    arguments.check()?;
    let script = arguments.script.as_deref().map(Script::load).transpose()?;
    let uart_in = arguments.uart_in.as_deref().map(read_uart_in).transpose()?;
    let (names, flash) = load_flash(catalog, arguments)?;
    for warning in flash.iter().flat_map(Circuit::warnings) {
        eprintln!("warning: {warning}");
    }
    if let Some(path) = &arguments.web {
        return web::write(path, catalog, arguments, &names, flash, script);
    }
    let mut board = GoBoard::new(flash, arguments.settings());
    if arguments.list_signals {
        return print(out, &list_signals(&board));
    }
    board.send(Line::Uart, &uart_in.unwrap_or_default());

    let mut session = Session::new(board, script.unwrap_or_default(), arguments)?;
    if arguments.headless {
        run_headless(&mut session, arguments.frames.unwrap_or_default().into())?;
    } else {
        let title = format!("{} on a Go Board", names[0]);
        live::play(&mut session, &title, arguments.scale.into())?;
    }
    let report = report(&session, &names);
    let saved = session.finish();
    if arguments.json {
        print(out, &serde_json::to_string(&report)?)?;
    } else if arguments.headless {
        print(out, &summary(&report))?;
    }
    saved
}

/// The name and the circuit of each image.
fn load_flash(catalog: &Catalog, arguments: &Arguments) -> Result<(Vec<String>, Vec<Circuit>)> {
    let (toolchain, harsh) = (arguments.toolchain, arguments.harsh);
    if let Some(pcf) = &arguments.pcf {
        let circuit = load::verilog(&arguments.verilog, &arguments.top, pcf, toolchain, harsh)?;
        return Ok((vec![arguments.top.clone()], vec![circuit]));
    }
    let design = match &arguments.design {
        Some(name) => catalog.design(name)?,
        None => catalog.default_design()?,
    };
    let names = design.images.iter().map(|image| image.name.clone());
    let flash = load::design(catalog, design, toolchain, harsh)?;
    Ok((names.collect(), flash))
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
        session.run_frame()?;
        for warning in session.take_warnings() {
            progress.suspend(|| eprintln!("{warning}"));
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

fn report(session: &Session, image_names: &[String]) -> Report {
    let board = &session.board;
    let mhz = board.clock() as f64 / session.busy.as_secs_f64().max(1e-9) / 1e6;
    let faults = board.monitor().faults().iter();
    Report {
        frames: board.frame(),
        digits: board.lamps().digits(),
        leds: board.lamps().leds(),
        simulated_mhz: (mhz * 10.0).round() / 10.0,
        image: image_names[board.image()].clone(),
        vga_signal: board.monitor().has_signal(),
        vga_faults: faults.map(ToString::to_string).collect(),
        uart: String::from_utf8_lossy(&board.uart_output()).into_owned(),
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
    text
}

/// A reader that stops early, such as `head`, is no error.
fn print(out: &mut dyn Write, text: &str) -> Result<()> {
    match writeln!(out, "{text}") {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}

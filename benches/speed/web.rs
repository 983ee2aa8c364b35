//! Each game's web page in Chromium, unpaced, beside tuned Verilator.

#[path = "../../tests/web/browser.rs"]
mod browser;
#[path = "../../tests/web/scripted.rs"]
mod scripted;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use go_arcade_emulator::{FRAME_CLOCKS, Script, Settings};
use serde_json::json;

use crate::Subject;
use crate::scratch::succeed;
use crate::verilator::{Model, Optimisation};
use browser::Browser;

const SECOND: u64 = 60;
const FRAMES: u64 = 60 * SECOND;
/// Verilator's speed hardly depends on the play.
const VERILATOR_FRAMES: u64 = 2 * SECOND;

/// Notes when the page first draws a whole picture.
const STOPWATCH: &str = "
    const put = CanvasRenderingContext2D.prototype.putImageData;
    CanvasRenderingContext2D.prototype.putImageData = function (...given) {
        put.apply(this, given);
        if (player.board.monitor.hasSignal) globalThis.pictureMs ??= performance.now();
    }";

pub fn print_table(subjects: &[Subject]) -> Result<()> {
    println!("The page in Chromium, in simulated MHz by processor time. Real time is 25.");
    println!("The mean counts every thread of the tab, and the worst second its main thread.\n");
    println!("| Design   |  kB | Picture, ms | Verilator | Page | Ratio | Worst second |");
    println!("|----------|----:|------------:|----------:|-----:|------:|-------------:|");
    let script = scripted::mashing(2, FRAMES);
    let catalog = go_arcade::catalog();
    for subject in subjects.iter().filter(|s| catalog.design(&s.name).is_ok()) {
        let page = subject.verilog.with_file_name("page.html");
        let mut emulate = Command::new(env!("CARGO_BIN_EXE_emulate"));
        succeed(emulate.arg(&subject.name).arg("--web").arg(&page))?;
        let kilobytes = page.metadata()?.len() / 1000;
        let picture = first_picture_ms(&page)?;
        let (mean, worst) = play(&page, &script);
        let verilator = verilate(subject, &script)?;
        println!(
            "| {:8} | {kilobytes:3} | {picture:11.0} | {verilator:9.1} | {mean:4.0} | {:4.1}x | {worst:12.0} |",
            subject.name,
            mean / verilator
        );
    }
    println!();
    Ok(())
}

fn megahertz(frames: u64, seconds: f64) -> f64 {
    (frames * FRAME_CLOCKS) as f64 / seconds / 1e6
}

fn first_picture_ms(page: &Path) -> Result<f64> {
    let mut browser = Browser::start();
    browser.prepare(STOPWATCH);
    browser.load(page);
    browser.wait_for("globalThis.pictureMs");
    browser.eval("pictureMs").as_f64().context("no time")
}

/// The mean speed, and that of the worst second.
fn play(page: &Path, script: &Script) -> (f64, f64) {
    let mut browser = Browser::with_still_display();
    browser.load(page);
    browser.call("Performance.enable", json!({}));
    let mut times = vec![processor_seconds(&mut browser)];
    for start in (0..FRAMES).step_by(SECOND as usize) {
        browser.play(script, start..start + SECOND);
        times.push(processor_seconds(&mut browser));
    }
    let seconds = times.windows(2).map(|pair| pair[1][1] - pair[0][1]);
    (
        megahertz(FRAMES, times[times.len() - 1][0] - times[0][0]),
        megahertz(SECOND, seconds.fold(0.0, f64::max)),
    )
}

/// Of the tab's process, and of its main thread.
fn processor_seconds(browser: &mut Browser) -> [f64; 2] {
    let answer = browser.call("Performance.getMetrics", json!({}));
    ["ProcessTime", "ThreadTime"].map(|name| {
        let mut metrics = answer["metrics"].as_array().into_iter().flatten();
        let metric = metrics.find(|metric| metric["name"] == name);
        (metric.and_then(|metric| metric["value"].as_f64())).expect("Chromium counts its time")
    })
}

fn verilate(subject: &Subject, script: &Script) -> Result<f64> {
    let changes = script.pin_changes(VERILATOR_FRAMES, Settings::default());
    let model = Model::build(subject, Optimisation::Tuned)?;
    let mut run = model.start(VERILATOR_FRAMES, &changes)?;
    std::io::copy(run.trace(), &mut std::io::sink())?;
    Ok(megahertz(VERILATOR_FRAMES, run.seconds()?))
}

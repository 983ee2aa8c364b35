//! Scripted play through the whole virtual board, and through tuned Verilator.

use std::io::Read;

use anyhow::{Context, Result, bail};
use go_arcade_emulator::pins::TRACED;
use go_arcade_emulator::{Circuit, FRAME_CLOCKS, GoBoard, Settings};
use go_arcade_engine::Netlist;

use crate::Subject;
use crate::verilator::{Model, Optimisation};

const FRAMES_IN_A_SECOND: usize = 60;

/// With `alone`, only the emulator runs, once.
pub fn print_table(subjects: &[Subject], frames: u64, alone: bool) -> Result<()> {
    println!("Simulated MHz on one core, by processor time. Real time is 25.");
    println!("The emulator's includes its profiling and compiling; Verilator's has no monitor.\n");
    println!("| Design   | Verilator | Emulator | Ratio | Worst second | With --harsh |");
    println!("|----------|----------:|---------:|------:|-------------:|-------------:|");
    for subject in subjects {
        let times = emulate(subject, frames, false)?;
        let mut worst = worst_second(times.get(FRAMES_IN_A_SECOND..).unwrap_or_default());
        for image in &subject.others {
            // A warm boot starts an image with no plan, so its first second counts.
            worst = worst.min(worst_second(&emulate(image, frames / 2, false)?));
        }
        let (mut verilator, mut harsh) = (f64::NAN, f64::NAN);
        if !alone {
            harsh = mean_speed(&emulate(subject, frames, true)?);
            verilator = verilate(subject, times.len() as u64 - 1)?;
        }
        let (name, emulator) = (&subject.name, mean_speed(&times));
        let ratio = emulator / verilator;
        println!(
            "| {name:8} | {verilator:9.1} | {emulator:8.0} | {ratio:4.1}x | {worst:12.0} | {harsh:12.0} |"
        );
    }
    if !alone {
        println!("\nThe pins agreed on every clock.\n");
    }
    Ok(())
}

fn mean_speed(times: &[f64]) -> f64 {
    megahertz(times.len() as u64 - 1, times[times.len() - 1])
}

fn worst_second(times: &[f64]) -> f64 {
    let seconds = times.windows(FRAMES_IN_A_SECOND + 1);
    let longest = seconds.map(|times| times[FRAMES_IN_A_SECOND] - times[0]);
    megahertz(FRAMES_IN_A_SECOND as u64, longest.fold(f64::NAN, f64::max))
}

fn megahertz(frames: u64, seconds: f64) -> f64 {
    (frames * FRAME_CLOCKS) as f64 / seconds / 1e6
}

/// Of all this process's threads.
fn processor_seconds() -> f64 {
    cpu_time::ProcessTime::now().as_duration().as_secs_f64()
}

/// The time spent by the start of each frame, and by the end of the last or a warm boot.
fn emulate(subject: &Subject, frames: u64, harsh: bool) -> Result<Vec<f64>> {
    // As in `emulate`, a game checks for what would make its Rust panic.
    let defines = subject.verilog.with_file_name("defines.vh");
    std::fs::write(&defines, "`define GO_ARCADE_CHECKS\n")?;
    let netlist = Netlist::from_verilog(&Default::default(), &[&defines, &subject.verilog], "top")?;
    let start = processor_seconds();
    let circuit = Circuit::new(&netlist, &subject.pins, harsh)?;
    let settings = Settings {
        harsh,
        ..Settings::default()
    };
    let mut board = GoBoard::new(vec![circuit], settings);
    let mut times = vec![processor_seconds() - start];
    for frame in 0..frames {
        for event in subject.script.at(frame) {
            board.set(event.control, event.is_down);
        }
        board.run_frame();
        if board.is_loading() {
            break;
        }
        times.push(processor_seconds() - start);
    }
    Ok(times)
}

/// Verilator's speed. A second emulator runs beside it, untimed, to check each of its clocks.
fn verilate(subject: &Subject, frames: u64) -> Result<f64> {
    let changes = subject.script.pin_changes(frames, Settings::default());
    let mut run = Model::build(subject, Optimisation::Tuned)?.start(frames, &changes)?;

    let circuit = Circuit::new(&subject.netlist, &subject.pins, false)?;
    let board = GoBoard::new(vec![circuit], Settings::default());
    let mut machine = board.machine().clone();
    let mut changes = changes.iter().peekable();
    let [mut ours, mut theirs] = [(); 2].map(|()| vec![0_u64; FRAME_CLOCKS as usize]);
    for start in (0..frames).map(|frame| frame * FRAME_CLOCKS) {
        let end = start + FRAME_CLOCKS;
        while let Some(change) = changes.next_if(|change| change.clock < end) {
            let done = machine.clocks() - start;
            machine.run(&mut ours[done as usize..(change.clock - start) as usize]);
            if let Some(port) = subject.port_on(change.pin) {
                machine.set(machine.input(&port)?, change.level);
            }
        }
        let done = machine.clocks() - start;
        machine.run(&mut ours[done as usize..]);

        let read = run
            .trace()
            .read_exact(bytemuck::cast_slice_mut(&mut theirs));
        read.context("Verilator's model stopped early")?;
        if ours != theirs {
            let mut differences = (start..).zip(ours.iter().zip(&theirs).map(|(a, b)| a ^ b));
            let (clock, bits) = differences
                .find(|(_, bits)| *bits != 0)
                .expect("they differ");
            let pin = TRACED[bits.trailing_zeros() as usize];
            bail!("{}: pin {pin} differs on clock {clock}", subject.name);
        }
    }
    Ok(megahertz(frames, run.seconds()?))
}

impl Subject {
    /// The design's port bit on one of the board's pins.
    pub fn port_on(&self, number: u8) -> Option<String> {
        let lines = self.pins.pins.iter().filter(|line| line.number == number);
        let mut ports = lines.filter_map(|line| self.netlist.pin(&line.signal()));
        Some(ports.next()?.name.clone())
    }
}

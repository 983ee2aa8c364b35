//! The `synth` command: designs to proved bitstreams.

mod cache;
mod output;
mod plan;
mod report;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, bail, ensure};
use clap::Parser;
use go_arcade_flow::Iceprog;
use go_arcade_toolchain::Toolchain;
use rust_hdl_bsp_icestick::Board;

use crate::{Catalog, Design, exit};
use output::OutputFolder;
use plan::Plan;
use report::Report;

pub use plan::{Build, build};

/// Builds proved bitstreams, and prints their sizes and the commands that flash them.
#[derive(Parser)]
#[command(name = "synth")]
pub(crate) struct Arguments {
    /// The designs to build [default: all]
    #[arg(value_name = "DESIGN")]
    designs: Vec<String>,
    /// Where the bitstreams and the Verilog go. Those for the iCEstick go to DIR/icestick
    #[arg(long, value_name = "DIR", default_value = "build")]
    out: PathBuf,
    /// go-board or icestick
    #[arg(long, default_value_t)]
    board: Board,
    /// Write the design to the board with iceprog [default design: the last in the list]
    #[arg(long)]
    flash: bool,
    /// Print a JSON array, with one object for each design
    #[arg(long)]
    json: bool,
    /// Break the cells down by block
    #[arg(long)]
    blocks: bool,
    /// How many levels of blocks to show
    #[arg(long, value_name = "N", default_value_t = 3, requires = "blocks")]
    depth: usize,
    /// pinned (installed on first use) or system (the tools on PATH)
    #[arg(long, default_value_t)]
    toolchain: Toolchain,
}

/// Runs the `synth` command on this process's arguments.
pub fn synth(catalog: &Catalog) -> ExitCode {
    exit::status(run(catalog, &Arguments::parse()))
}

pub(crate) fn run(catalog: &Catalog, arguments: &Arguments) -> Result<()> {
    let designs = choose(catalog, arguments)?;
    let out = OutputFolder::create(&arguments.out, arguments.board)?;
    let (mut reports, mut failures) = (Vec::new(), Vec::new());
    let outcomes = build_all(catalog, &designs, arguments, &out, &mut failures)?;
    for (design, outcome) in designs.iter().zip(outcomes) {
        match outcome {
            Ok(build) => {
                let file = out.bitstream(design);
                let iceprog = Iceprog::new(arguments.board, &file, build.bytes.len());
                reports.push(Report {
                    design: &design.name,
                    build,
                    file,
                    iceprog,
                });
            }
            Err(error) => failures.push(format!("{}: {error:#}", design.name)),
        }
    }
    let depth = arguments.blocks.then_some(arguments.depth);
    if arguments.json {
        report::print(&report::json(&reports, arguments.board, depth))?;
    } else if !reports.is_empty() {
        report::print(&report::tables(&reports, depth))?;
    }
    if !failures.is_empty() {
        bail!("{}", failures.join("\nerror: "));
    }
    let mut to_flash = reports.iter().filter(|_| arguments.flash);
    to_flash.try_for_each(|report| report.iceprog.run())
}

fn choose<'a>(catalog: &'a Catalog, arguments: &Arguments) -> Result<Vec<&'a Design>> {
    let mut designs: Vec<&Design> = Vec::new();
    for name in &arguments.designs {
        let design = catalog.design(name)?;
        if designs.iter().all(|chosen| chosen.name != design.name) {
            designs.push(design);
        }
    }
    if designs.is_empty() {
        let last = catalog.default_design()?;
        designs = match arguments.flash {
            true => vec![last],
            false => catalog.designs.iter().collect(),
        };
    }
    ensure!(
        !arguments.flash || designs.len() == 1,
        "a board holds one design at a time: name only one with --flash"
    );
    Ok(designs)
}

/// A design's old bitstream goes before its build begins, and the new one comes only when whole.
/// Verilog that cannot be written is one of the `failures`, and does not hold the bitstream up.
fn build_all(
    catalog: &Catalog,
    designs: &[&Design],
    arguments: &Arguments,
    out: &OutputFolder,
    failures: &mut Vec<String>,
) -> Result<Vec<Result<Build>>> {
    let plans = in_parallel(designs, |design| {
        let plan = Plan::new(catalog, design, arguments.board, arguments.toolchain);
        if !plan.as_ref().is_ok_and(Plan::is_cached) {
            out.withdraw_bitstream(design)?;
        }
        plan
    });
    for (plan, design) in plans.iter().zip(designs) {
        if let Ok(Err(error)) = plan.as_ref().map(|plan| out.write_sources(plan)) {
            failures.push(format!("{}: {error:#}", design.name));
        }
    }
    if plans.iter().flatten().any(|plan| !plan.is_cached()) {
        arguments.toolchain.install()?;
    }
    let images: Vec<_> = plans
        .iter()
        .flatten()
        .flat_map(|plan| &plan.images)
        .collect();
    let mut bitstreams = in_parallel(&images, |image| image.build()).into_iter();

    let finish = |(plan, design): (Result<Plan>, &&Design)| {
        let plan = plan?;
        let build = plan.assemble(bitstreams.by_ref().take(plan.images.len()).collect());
        match &build {
            Ok(build) => out.write_bitstream(design, &build.bytes)?,
            Err(_) => out.withdraw_bitstream(design)?,
        }
        build
    };
    Ok(plans.into_iter().zip(designs).map(finish).collect())
}

/// Maps `items` on one thread a core.
fn in_parallel<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().expect("taking an item cannot panic").next();
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        for _ in 0..cores.min(items.len()) {
            // A design is built on the stack, and a RustHDL block can be large.
            let worker = thread::Builder::new().stack_size(64 << 20);
            let started = worker.spawn_scoped(scope, || {
                while let Some((item, result)) = next() {
                    *result = Some(work(item));
                }
            });
            started.expect("a thread starts");
        }
    });
    results.into_iter().flatten().collect()
}

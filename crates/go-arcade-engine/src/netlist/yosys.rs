//! Verilog to a netlist, through Yosys or from the cache.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use go_arcade_toolchain::{Tool, Toolchain, cache_folder, cache_key};

use super::complaints::{Failure, explain, further};
use super::json::{Module, Net};
use super::sources;

/// No optimisation: the engine does its own, every name survives, and a netlist that synthesis
/// got wrong is compared with one that those passes never touched.
///
/// The buffers keep an inout port apart from a constant `z` that is assigned to it.
const PASSES: &str = "insbuf i:* o:* %i; proc; setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; \
                      flatten; memory_collect; write_json netlist.json";

/// Fails on a missing module or port. Yosys has not been told of the iCE40's cells.
const CHECK: &str = "design -push-copy; delete t:SB_*; hierarchy -check; design -pop;";

/// A buffer on every assignment, so that a constant counts as a driver like any other.
const SEPARATE_DRIVERS: &str = "proc -noopt; insbuf;";

/// The cache keeps this many of the newest netlists.
const CACHED_NETLISTS: usize = 200;

pub fn read(toolchain: &Toolchain, files: &[&Path], top: &str) -> Result<Module> {
    let in_name = |letter: char| letter.is_ascii_alphanumeric() || "_$".contains(letter);
    ensure!(
        !top.is_empty() && top.chars().all(in_name),
        "`{top}` is not a Verilog module name"
    );
    let sources = sources::gather(files)?;
    let mut listed = Vec::from_iter(&sources[..files.len()]);
    // Definitions come before their users, and an included module after the macros of its includer.
    listed.sort_by_key(
        |source| match (source.declares("module"), source.is_included) {
            _ if source.declares("package") => 1,
            (false, false) => 0,
            (true, true) => 3,
            _ => 2,
        },
    );
    let script = |all_system_verilog: bool, first_passes: &str| {
        let reads = listed.iter().map(|source| {
            let extension = source.original.extension().unwrap_or_default();
            let system_verilog = all_system_verilog || extension.eq_ignore_ascii_case("sv");
            let dialect = if system_verilog { "-sv" } else { "" };
            format!("read_verilog -defer {dialect} {}; ", source.name)
        });
        let reads = String::from_iter(reads);
        format!("{reads}hierarchy -top {top}; {CHECK} {first_passes} {PASSES}")
    };

    let settings = [
        env!("CARGO_PKG_VERSION"),
        &toolchain.identity()?,
        &script(false, ""),
    ]
    .join("\n");
    let texts = sources.iter().map(|source| source.text.as_bytes());
    let folder = cache_folder("netlists")?;
    let key = cache_key(texts.chain([settings.as_bytes()]));
    let cached = folder.join(key).with_extension("json");
    if let Ok(bytes) = fs::read(&cached)
        && let Ok(module) = serde_json::from_slice(&bytes)
    {
        return Ok(module);
    }

    toolchain.install()?;
    let work = tempfile::tempdir()?;
    for source in &sources {
        fs::write(work.path().join(&source.name), &source.text)?;
    }
    let run = |all_system_verilog: bool, first_passes: &str| {
        let script = script(all_system_verilog, first_passes);
        let arguments = ["-q", "-l", "log.txt", "-p", &script];
        toolchain
            .run(Tool::Yosys, work.path(), arguments)
            .map_err(|error| {
                let log = fs::read_to_string(work.path().join("log.txt")).unwrap_or_default();
                let message = format!("{error:#}");
                Failure { message, log }
            })
    };
    let elaborate = |first_passes: &str| {
        // Projects that are built with `-sv` often keep SystemVerilog in `.v` files.
        run(false, first_passes)
            .or_else(|plain| run(true, first_passes).map_err(|other| further(plain, other)))
            .map_err(|failure| explain(&failure, &sources, top))?;
        Module::read(&work.path().join("netlist.json"), top)
    };
    let mut module = elaborate("")?;
    if drives_a_constant(&module) {
        module = elaborate(SEPARATE_DRIVERS)?;
    }

    let entry = tempfile::NamedTempFile::new_in(&folder)
        .with_context(|| format!("cannot write in {}", folder.display()))?;
    fs::write(&entry, serde_json::to_vec(&module)?)?;
    entry.persist(cached)?;
    forget_oldest(&folder)?;
    Ok(module)
}

/// As after `wire w = 0; assign w = x;`, where the constant has silently won.
fn drives_a_constant(module: &Module) -> bool {
    let cells = module.cells.values();
    let mut outputs = cells.flat_map(|cell| ["Y", "Q", "RD_DATA"].map(|port| cell.port(port)));
    outputs.any(|nets| {
        nets.iter()
            .any(|net| matches!(net, Net::Constant('0' | '1')))
    })
}

fn forget_oldest(folder: &Path) -> Result<()> {
    let mut entries: Vec<_> = fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|end| end == "json"))
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    entries.sort();
    for (_, path) in entries.iter().rev().skip(CACHED_NETLISTS) {
        // Another process may have removed it first.
        let _ = fs::remove_file(path);
    }
    Ok(())
}

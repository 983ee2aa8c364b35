//! Mistakes in a design, explained in its own names.

use anyhow::{Result, bail};
use go_arcade_toolchain::json::Module;

use crate::netlist::{name_of, rust_name};

pub(crate) fn refuse_latches(source: &Module) -> Result<()> {
    let mut cells = source.cells.values();
    if let Some(latch) = cells.find(|cell| cell.kind.contains("latch")) {
        let name = latch.outputs().find_map(|bit| name_of(source, bit));
        bail!(
            "`{}` is a latch: some path through its block gives it no value. Give it a default \
             before the first `if` or `match`",
            name.as_deref().unwrap_or("a signal")
        );
    }
    Ok(())
}

/// Words the first fault that Yosys reported, if it is one that we know.
pub(crate) fn explain(yosys_output: &str) -> Option<String> {
    let between = |before: &str, after: &str| {
        let mut lines = yosys_output.lines();
        lines.find_map(|line| Some(line.split_once(before)?.1.split_once(after)?.0))
    };
    if let Some(name) = between("Identifier `", "' is implicitly declared").map(rust_name) {
        let place = between("", ": ERROR").unwrap_or_default();
        let place = place.trim_start_matches("./");
        return Some(format!("`{name}` is not declared ({place})"));
    }
    if let Some(name) = between("Wire top.", " is used but has no driver").map(rust_name) {
        return Some(format!("`{name}` is read but undriven: give it a value"));
    }
    if let Some(name) = between("multiple conflicting drivers for top.", ":").map(rust_name) {
        return Some(format!("`{name}` has more than one driver"));
    }
    let (_, cycle) = yosys_output.rsplit_once("found logic loop")?;
    let wires = cycle
        .lines()
        .skip(1)
        .take_while(|line| line.starts_with(' '));
    let mut names = wires.filter_map(|line| line.split_once("wire \\")?.1.split(' ').next());
    let name = names.next().map_or("a signal".into(), rust_name);
    Some(format!(
        "`{name}` depends on itself (a combinational loop): put a register in the loop"
    ))
}

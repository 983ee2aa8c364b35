//! What the flow asks of Yosys's netlists, and their names as the Rust source has them.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use go_arcade_toolchain::json::{Cell, Direction, Module, Net};

/// Module `top`, without what only Yosys has a use for.
pub(crate) fn read(path: &Path) -> Result<Module> {
    let mut top = Module::read(path, "top")?;
    top.cells.retain(|_, cell| cell.kind != "$scopeinfo");
    top.netnames.retain(|name, _| !name.starts_with('$'));
    top.netnames
        .values_mut()
        .for_each(|wire| wire.attributes.clear());
    Ok(top)
}

pub(crate) fn new_cell<'a>(
    kind: &str,
    inputs: impl IntoIterator<Item = (&'a str, Net)>,
    output: (&str, Net),
) -> Cell {
    let mut cell = Cell {
        kind: kind.to_owned(),
        ..Cell::default()
    };
    for (name, net) in inputs {
        cell.connect(name, Direction::Input, vec![net]);
    }
    cell.connect(output.0, Direction::Output, vec![output.1]);
    cell
}

/// Whether it is a LUT, a carry, or a flip-flop that only a rising clock edge changes.
pub(crate) fn is_logic(cell: &Cell) -> bool {
    let kinds = [
        "LUT4", "CARRY", "DFF", "DFFE", "DFFSR", "DFFSS", "DFFESR", "DFFESS",
    ];
    cell.kind
        .strip_prefix("SB_")
        .is_some_and(|kind| kinds.contains(&kind))
}

pub(crate) fn is_flip_flop(cell: &Cell) -> bool {
    cell.kind.starts_with("SB_DFF") || cell.kind.starts_with('$') && cell.kind.contains("dff")
}

pub(crate) fn is_memory(cell: &Cell) -> bool {
    cell.kind.starts_with("SB_RAM") || cell.kind.starts_with("$mem")
}

/// Each memory with its number of block RAMs, which Yosys calls `MEMORY.0.0` and so on.
pub(crate) fn block_rams(netlist: &Module) -> Vec<(String, usize)> {
    let mut counts = HashMap::new();
    for (name, _) in netlist.cells.iter().filter(|(_, cell)| is_memory(cell)) {
        let is_number = |part: &&str| part.parse::<u32>().is_ok();
        let parts = Vec::from_iter(name.split('.').filter(|part| !is_number(part)));
        *counts.entry(rust_name(&parts.join("."))).or_default() += 1;
    }
    counts.into_iter().collect()
}

/// How many cell inputs and ports each net goes to.
pub(crate) fn reader_counts(netlist: &Module) -> HashMap<Net, u32> {
    let port_bits = netlist.ports.values().flat_map(|port| &port.bits).copied();
    let mut counts = HashMap::new();
    for net in netlist
        .cells
        .values()
        .flat_map(Cell::inputs)
        .chain(port_bits)
    {
        *counts.entry(net).or_default() += 1;
    }
    counts
}

/// Visits each net where it goes to an output port or into a cell.
pub(crate) fn for_each_read(netlist: &mut Module, visit: impl FnMut(&mut Net)) {
    let ports = netlist
        .ports
        .values_mut()
        .filter(|port| port.direction != Direction::Input);
    let cell_inputs = netlist.cells.values_mut().flat_map(|cell| {
        let is_input = |name: &String| cell.port_directions.get(name) == Some(&Direction::Input);
        let connections = cell.connections.iter_mut();
        connections.filter_map(move |(name, bits)| is_input(name).then_some(bits))
    });
    let nets = ports
        .map(|port| &mut port.bits)
        .chain(cell_inputs)
        .flatten();
    nets.filter(|net| net.number().is_some()).for_each(visit);
}

/// The name of `net` that lies deepest in the hierarchy.
pub(crate) fn name_of(netlist: &Module, net: Net) -> Option<String> {
    let wires = netlist
        .netnames
        .iter()
        .filter(|(name, _)| !name.starts_with('$'));
    let names = wires.filter_map(|(name, wire)| wire.bits.contains(&net).then_some(&name[..]));
    names
        .max_by_key(|name| name.matches('.').count())
        .map(rust_name)
}

/// The instance that holds a flattened cell: `game.ball` of `$flatten\game.\ball.$add$top.v:9$1`.
pub(crate) fn instance_of(cell_name: &str) -> String {
    let cell_name = cell_name.trim_start_matches("$techmap");
    let path = match cell_name.strip_prefix("$flatten") {
        Some(name) => name.split_once(".$"),
        None if cell_name.starts_with('$') => None,
        None => cell_name.rsplit_once('.'),
    };
    path.map_or_else(String::new, |(path, _)| rust_name(path))
}

/// A name as the Rust source has it: `game.cars[2].x` of `\game.\cars$2$x`.
pub(crate) fn rust_name(verilog_name: &str) -> String {
    let plain = verilog_name.replace(['\\', ' '], "");
    let parts = plain
        .split(['.', '$'])
        .map(|part| match part.parse::<usize>() {
            Ok(index) => format!("[{index}]"),
            Err(_) => format!(".{part}"),
        });
    parts.collect::<String>().trim_start_matches('.').to_owned()
}

//! Wires with more than one driver, in a netlist that has a buffer on every assignment.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::json::{Cell, Direction, Module, Net};
use crate::lower::path;

/// What drives a net.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Driver {
    Pin,
    /// The same assignment written twice is one driver.
    Copy(Net),
    /// A cell, and the bit of its output.
    Logic(usize, usize),
}

/// Refuses two drivers that fight over what a pin shows, and warns of any others that can fight.
/// Returns whether the buffers must stay: several drivers share a wire that a pin depends on, or
/// there is a ring of inverters, which Yosys would cancel in pairs until nothing drove it.
pub fn check(module: &Module, warnings: &mut Vec<String>) -> Result<bool> {
    let cells = Vec::from_iter(module.cells.values());
    let mut drivers: BTreeMap<Net, BTreeSet<Driver>> = BTreeMap::new();
    let inputs = module
        .ports
        .values()
        .filter(|port| port.direction == Direction::Input);
    for &net in inputs.flat_map(|port| &port.bits) {
        drivers.entry(net).or_default().insert(Driver::Pin);
    }
    for (index, cell) in cells.iter().enumerate() {
        for (bit, net) in outputs(cell).enumerate() {
            let driver = match cell.port("A").get(bit) {
                Some(&source) if is_buffer(cell) => Driver::Copy(source),
                _ => Driver::Logic(index, bit),
            };
            drivers.entry(net).or_default().insert(driver);
        }
    }
    let is_shared = |net: &Net, drivers: &BTreeSet<Driver>| {
        drivers.len() > usize::from(matches!(net, Net::Number(_)))
    };
    drivers
        .retain(|net, drivers| is_shared(net, drivers) && !matches!(net, Net::Constant('x' | 'z')));
    let has_ring = has_ring(&cells);
    if drivers.is_empty() {
        return Ok(has_ring);
    }

    let (floating, needed) = (may_float(&cells), needed_by_pins(module, &cells));
    let is_integer = |wire: &&super::json::Wire| wire.signed != 0 && wire.bits.len() == 32;
    let integers = module.netnames.values().filter(is_integer);
    let integers = FxHashSet::from_iter(integers.flat_map(|wire| &wire.bits));
    let names = names(module);
    let mut fights = BTreeSet::new();
    for (net, drivers) in &drivers {
        let is_firm = |driver: &&Driver| match **driver {
            Driver::Pin => true,
            Driver::Copy(source) => !floating.contains(&source),
            Driver::Logic(cell, bit) => {
                cells[cell].kind != "$tribuf"
                    && !choices(cells[cell], bit).any(|net| floating.contains(&net))
            }
        };
        let firm = drivers.iter().filter(is_firm).count();
        let name = names
            .get(net)
            .map_or("an input that is tied to a constant".into(), |name| {
                format!("`{}`", path(name))
            });
        let message =
            format!("{name} is driven from more than one place. Assign it in one block only");
        if firm > 1 && needed.contains(net) {
            bail!(message);
        }
        // Loops in several blocks may share an `integer` that nothing else reads.
        if firm > 0 && (needed.contains(net) || !integers.contains(net)) {
            fights.insert(message);
        }
    }
    warnings.extend(fights);
    // A register that reads a wire with such a driver is made to read the `z`, and hides the need.
    let floating_driver = Driver::Copy(Net::Constant('z'));
    let matters = |(net, all): (&Net, &BTreeSet<Driver>)| {
        needed.contains(net) || all.contains(&floating_driver)
    };
    Ok(has_ring || drivers.iter().any(matters))
}

fn has_ring(cells: &[&Cell]) -> bool {
    let is_inverter = |cell: &Cell| matches!(&cell.kind[..], "$not" | "$logic_not");
    let links = cells
        .iter()
        .filter(|cell| is_buffer(cell) || is_inverter(cell));
    let links = links.filter(|cell| is_buffer(cell) || cell.port("A").len() == 1);
    let mut sources = BTreeMap::from_iter(links.flat_map(|cell| {
        let bits = cell.port("Y").iter().zip(cell.port("A"));
        bits.map(|(&net, &source)| (net, (source, is_inverter(cell))))
    }));
    while let Some(mut net) = sources.keys().next().copied() {
        let mut inverted = Vec::new();
        let mut chain = Vec::new();
        while let Some((source, inverts)) = sources.remove(&net) {
            chain.push(std::mem::replace(&mut net, source));
            inverted.push(inverts);
        }
        let start = chain.iter().position(|&link| link == net);
        if start.is_some_and(|start| inverted[start..].contains(&true)) {
            return true;
        }
    }
    false
}

fn is_buffer(cell: &Cell) -> bool {
    matches!(&cell.kind[..], "$_BUF_" | "$buf" | "$pos")
}

/// By name, as Yosys may not know the directions of an iCE40 cell.
const OUTPUTS: [&str; 8] = [
    "Y",
    "Q",
    "O",
    "CO",
    "RD_DATA",
    "RDATA",
    "D_IN_0",
    "GLOBAL_BUFFER_OUTPUT",
];

fn outputs(cell: &Cell) -> impl Iterator<Item = Net> {
    OUTPUTS.iter().flat_map(|port| cell.port(port)).copied()
}

/// The nets that a cell may pass on unchanged to one bit of its output.
fn choices(cell: &Cell, bit: usize) -> impl Iterator<Item = Net> {
    let passes = is_buffer(cell) || matches!(&cell.kind[..], "$mux" | "$pmux");
    let arms = cell.port("B").chunks(cell.port("A").len().max(1));
    let arms = arms.chain([cell.port("A")]).filter(move |_| passes);
    arms.filter_map(move |arm| arm.get(bit).copied())
}

fn may_float(cells: &[&Cell]) -> FxHashSet<Net> {
    let mut starts = vec![Net::Constant('z')];
    let mut followers: FxHashMap<Net, Vec<Net>> = FxHashMap::default();
    for cell in cells {
        for (bit, &net) in cell.port("Y").iter().enumerate() {
            starts.extend((cell.kind == "$tribuf").then_some(net));
            choices(cell, bit).for_each(|choice| followers.entry(choice).or_default().push(net));
        }
    }
    let mut floating = FxHashSet::default();
    while let Some(net) = starts.pop() {
        floating.insert(net);
        starts.extend(followers.remove(&net).unwrap_or_default());
    }
    floating
}

fn needed_by_pins(module: &Module, cells: &[&Cell]) -> FxHashSet<Net> {
    let mut makers: FxHashMap<Net, Vec<usize>> = FxHashMap::default();
    for (index, cell) in cells.iter().enumerate() {
        for net in outputs(cell).chain(cell.port("PACKAGE_PIN").iter().copied()) {
            makers.entry(net).or_default().push(index);
        }
    }
    let ports = module
        .ports
        .values()
        .filter(|port| port.direction != Direction::Input);
    let mut pending = Vec::from_iter(ports.flat_map(|port| &port.bits).copied());
    let (mut needed, mut seen) = (FxHashSet::default(), FxHashSet::default());
    while let Some(net) = pending.pop() {
        if net.number().is_none() || !needed.insert(net) {
            continue;
        }
        for index in makers.remove(&net).unwrap_or_default() {
            let inputs = cells[index]
                .connections
                .iter()
                .filter(|(port, _)| !OUTPUTS.contains(&&port[..]));
            if seen.insert(index) {
                pending.extend(inputs.flat_map(|(_, nets)| nets));
            }
        }
    }
    needed
}

/// The shortest of each net's names, of those that the Verilog gives.
fn names(module: &Module) -> FxHashMap<Net, &str> {
    let mut wires = Vec::from_iter(
        module
            .netnames
            .iter()
            .filter(|(name, _)| !name.starts_with('$')),
    );
    wires.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    let bits = wires
        .into_iter()
        .flat_map(|(name, wire)| wire.bits.iter().map(move |&net| (net, &name[..])));
    bits.filter(|(net, _)| net.number().is_some()).collect()
}

pub fn name_of(module: &Module, net: Net) -> String {
    names(module)
        .get(&net)
        .map_or("a signal".into(), |name| path(name))
}

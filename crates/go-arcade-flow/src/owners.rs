//! Finds the block of the source that each synthesised cell came from.
//!
//! Synthesis merges logic across blocks and loses its names, but registers keep theirs. So a cell
//! is described by the registers that feed it and those that it feeds, and belongs to the block
//! whose logic has the most similar description.

use std::collections::HashMap;

use go_arcade_toolchain::json::{Cell, Module, Net};

use crate::netlist::{instance_of, is_flip_flop, is_memory};

/// The instance path of each cell of `netlist`, in the order of its cells.
pub(crate) fn find(source: &Module, netlist: &Module) -> Vec<String> {
    let instances: Vec<_> = source.cells.keys().map(|name| instance_of(name)).collect();
    let numbered = source.cells.values().enumerate();
    let source_registers = numbered.map(|(index, cell)| holds_state(cell).then_some(index));
    let source_registers: Vec<_> = source_registers.collect();
    let registers = match_registers(source, netlist);

    let described = describe(source, &source_registers);
    let logic = (described.iter().zip(&instances).zip(&source_registers))
        .filter_map(|(candidate, register)| register.is_none().then_some(candidate));
    let logic: Vec<_> = logic.collect();

    let owner = |(cones, register): (&Cones, &Option<usize>)| match register {
        Some(register) => instances[*register].clone(),
        None => {
            let scores = logic
                .iter()
                .map(|(other, name)| (cones.likeness(other), name));
            let best = scores.max_by_key(|(likeness, _)| *likeness);
            best.map_or_else(String::new, |(_, name)| name.to_string())
        }
    };
    let described = describe(netlist, &registers);
    described.iter().zip(&registers).map(owner).collect()
}

fn holds_state(cell: &Cell) -> bool {
    // Yosys also makes memories of `case` statements, under names of its own.
    let name = cell.parameters.get("MEMID");
    is_flip_flop(cell) || is_memory(cell) && !name.is_some_and(|name| name.starts_with('$'))
}

/// For each cell of `netlist` that holds state, the index of the source's cell that held it.
fn match_registers(source: &Module, netlist: &Module) -> Vec<Option<usize>> {
    let mut source_of_bit = HashMap::new();
    for (index, cell) in source.cells.values().enumerate() {
        if is_flip_flop(cell) {
            source_of_bit.extend(cell.outputs().map(|bit| (bit, index)));
        }
    }
    let mut register_of_bit = HashMap::new();
    for (name, wire) in &netlist.netnames {
        let old_bits = source.netnames.get(name).map_or(&[][..], |old| &old.bits);
        // A state machine's register may have been given more bits than it had.
        for (bit, old_bit) in wire.bits.iter().zip(old_bits.iter().cycle()) {
            if let Some(&register) = source_of_bit.get(old_bit) {
                register_of_bit.entry(*bit).or_insert(register);
            }
        }
    }
    let register = |(name, cell): (&String, &Cell)| {
        if is_memory(cell) {
            let mut memories = source.cells.keys();
            return memories.position(|old| old == name || name.starts_with(&format!("{old}.")));
        }
        let output = cell.outputs().next().filter(|_| is_flip_flop(cell))?;
        register_of_bit.get(&output).copied()
    };
    netlist.cells.iter().map(register).collect()
}

/// A set of the source's registers and ports.
#[derive(Clone, Default)]
struct Set(Vec<u128>);

impl Set {
    fn of(member: usize) -> Self {
        let mut words = vec![0; member / 128];
        words.push(1 << (member % 128));
        Self(words)
    }

    fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        let pairs = self.0.iter_mut().zip(&other.0);
        pairs.for_each(|(word, other)| *word |= other);
    }

    /// The share of their members that both have, in thousandths.
    fn likeness(&self, other: &Self) -> u32 {
        let (mut both, mut either) = (0, 0);
        for index in 0..self.0.len().max(other.0.len()) {
            let left = *self.0.get(index).unwrap_or(&0);
            let right = *other.0.get(index).unwrap_or(&0);
            both += (left & right).count_ones();
            either += (left | right).count_ones();
        }
        1000 * both / either.max(1)
    }
}

struct Cones {
    fed_by: Set,
    feeds: Set,
}

impl Cones {
    fn likeness(&self, other: &Self) -> u32 {
        self.fed_by.likeness(&other.fed_by) + self.feeds.likeness(&other.feeds)
    }
}

/// The cones of each cell. `registers` says which of the source's registers each cell is.
fn describe(netlist: &Module, registers: &[Option<usize>]) -> Vec<Cones> {
    let cells: Vec<_> = netlist.cells.values().collect();
    let inputs: Vec<Vec<_>> = cells.iter().map(|cell| cell.inputs().collect()).collect();
    let outputs: Vec<Vec<_>> = cells.iter().map(|cell| cell.outputs().collect()).collect();
    let walk = |leaving: &[Vec<Net>], arriving: &[Vec<Net>]| {
        let mut cells_at: HashMap<Net, Vec<usize>> = HashMap::new();
        for (cell, bits) in arriving.iter().enumerate() {
            bits.iter()
                .for_each(|bit| cells_at.entry(*bit).or_default().push(cell));
        }
        let mut walk = Walk {
            netlist,
            registers,
            leaving,
            cells_at,
            reached: vec![None; cells.len()],
        };
        (0..cells.len())
            .map(|cell| walk.reach(cell))
            .collect::<Vec<_>>()
    };
    let cones = walk(&inputs, &outputs)
        .into_iter()
        .zip(walk(&outputs, &inputs));
    cones
        .map(|(fed_by, feeds)| Cones { fed_by, feeds })
        .collect()
}

/// Follows wires in one direction as far as the next registers or ports.
struct Walk<'a> {
    netlist: &'a Module,
    registers: &'a [Option<usize>],
    leaving: &'a [Vec<Net>],
    cells_at: HashMap<Net, Vec<usize>>,
    reached: Vec<Option<Set>>,
}

impl Walk<'_> {
    fn reach(&mut self, cell: usize) -> Set {
        if let Some(set) = &self.reached[cell] {
            return set.clone();
        }
        // A register that lost its name is walked through, which may lead back here.
        self.reached[cell] = Some(Set::default());
        let mut set = Set::default();
        let port_count = self.netlist.ports.len();
        for bit in &self.leaving[cell] {
            let mut ports = self.netlist.ports.iter();
            if let Some(port) = ports.position(|(_, port)| port.bits.contains(bit)) {
                set.add(&Set::of(port));
            }
            for next in self.cells_at.get(bit).cloned().unwrap_or_default() {
                match self.registers[next] {
                    Some(register) => set.add(&Set::of(port_count + register)),
                    None => set.add(&self.reach(next)),
                }
            }
        }
        self.reached[cell] = Some(set.clone());
        set
    }
}

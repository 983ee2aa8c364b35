//! A design as one function from its state to its state a clock later.

use std::collections::{BTreeMap, BTreeSet};

use crate::graph::{Bit, Graph, Node, Op, ones};
use crate::netlist::json::pack;

/// The widest value whose bits are put in order by a table.
const TABLE_BITS: usize = 10;

/// Where a word lies in a machine's state.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub offset: usize,
    /// 1, 2, 4 or 8.
    pub bytes: usize,
}

impl Slot {
    /// It has no place until [`Circuit::lay_out`].
    pub fn for_width(width: usize) -> Slot {
        Slot {
            offset: 0,
            bytes: width.div_ceil(8).next_power_of_two(),
        }
    }

    pub fn read(self, state: &[u8]) -> u64 {
        let word = state[self.offset..].first_chunk().expect("state is padded");
        u64::from_le_bytes(*word) & ones(8 * self.bytes)
    }

    pub fn write(self, state: &mut [u8], value: u64) {
        state[self.offset..][..self.bytes].copy_from_slice(&value.to_le_bytes()[..self.bytes]);
    }
}

/// Up to 64 flip-flops, or the level applied to a pin from outside.
#[derive(Clone)]
pub struct Register {
    pub slot: Slot,
    /// What it has stored.
    pub node: Node,
    /// What it shows, which differs once a change of the inputs has clocked or reset it.
    pub output: Node,
    pub next: Node,
    pub initial: u64,
}

/// A power of two of words of up to 64 bits.
#[derive(Clone)]
pub struct Memory {
    pub first: Slot,
    pub mask: u64,
    pub initial: Vec<u64>,
    /// Whether synthesis would put it in block RAM.
    pub block: bool,
    /// Whether the engine made it, so that it never changes.
    pub is_table: bool,
}

impl Memory {
    pub fn bytes(&self) -> std::ops::Range<usize> {
        self.first.offset..self.slot(self.initial.len() as u64).offset
    }

    pub fn slot(&self, address: u64) -> Slot {
        let offset = self.first.offset + address as usize * self.first.bytes;
        Slot {
            offset,
            ..self.first
        }
    }
}

/// A memory's write port.
#[derive(Clone, Copy)]
pub struct Write {
    pub memory: usize,
    pub enable: Node,
    pub address: Node,
    pub data: Node,
    /// The bits that are written.
    pub mask: Node,
}

impl Write {
    pub fn operands(self) -> [Node; 4] {
        [self.enable, self.address, self.data, self.mask]
    }

    pub fn apply(self, circuit: &Circuit, state: &mut [u8], values: &[u64]) {
        let [enable, address, data, mask] = self.operands().map(|node| values[node.index()]);
        if enable != 0 {
            let slot = circuit.memories[self.memory].slot(address);
            slot.write(state, slot.read(state) & !mask | data & mask);
        }
    }

    pub fn map(self, new: impl FnMut(Node) -> Node) -> Write {
        let [enable, address, data, mask] = self.operands().map(new);
        Write {
            memory: self.memory,
            enable,
            address,
            data,
            mask,
        }
    }
}

/// A memory as the Verilog declares it.
#[derive(Clone)]
pub struct NamedMemory {
    /// The memory that holds its lowest 64 bits.
    pub memory: usize,
    pub width: usize,
    pub addresses: std::ops::Range<usize>,
}

#[derive(Clone)]
pub struct Circuit {
    pub graph: Graph,
    /// The first are the pins' outside levels, in the netlist's order.
    pub registers: Vec<Register>,
    pub memories: Vec<Memory>,
    /// A later write wins over an earlier.
    pub writes: Vec<Write>,
    /// How many of the writes come from changes of the inputs, before the clock pin rises.
    pub early_writes: usize,
    /// For each pin that can act with no clock, the register that has its level on the clock before.
    pub seen_pins: BTreeMap<usize, usize>,
    /// Words with no bit in common, which together are the traced pins.
    pub trace: Vec<Node>,
    /// 1 when `SB_WARMBOOT` fires.
    pub boot: Node,
    pub boot_image: Node,
    pub signals: BTreeMap<String, Vec<Bit>>,
    pub named_memories: BTreeMap<String, NamedMemory>,
    /// What is probably a mistake in the design.
    pub warnings: Vec<String>,
    /// The registers fill this many bytes at the start of the state: a multiple of 16.
    pub register_bytes: usize,
    pub state_bytes: usize,
}

impl Circuit {
    pub fn new() -> Circuit {
        Circuit {
            graph: Graph::new(),
            registers: Vec::new(),
            memories: Vec::new(),
            writes: Vec::new(),
            early_writes: 0,
            seen_pins: BTreeMap::new(),
            trace: Vec::new(),
            boot: Node::ZERO,
            boot_image: Node::ZERO,
            signals: BTreeMap::new(),
            named_memories: BTreeMap::new(),
            warnings: Vec::new(),
            register_bytes: 0,
            state_bytes: 0,
        }
    }

    /// It holds its value until it is given a `next`.
    pub fn add_register(&mut self, width: usize, initial: u64) -> usize {
        let node = self.graph.register(self.registers.len(), ones(width));
        self.registers.push(Register {
            slot: Slot::for_width(width),
            node,
            output: node,
            next: node,
            initial,
        });
        self.registers.len() - 1
    }

    pub fn add_memory(&mut self, width: usize, initial: Vec<u64>, block: bool) -> usize {
        self.memories.push(Memory {
            first: Slot::for_width(width),
            mask: ones(width),
            initial,
            block,
            is_table: false,
        });
        self.memories.len() - 1
    }

    /// Where the pins scatter the bits of one value, as they often do a colour's, a table does it.
    pub fn set_trace(&mut self, pins: &[Bit]) {
        for node in BTreeSet::from_iter(pins.iter().map(|bit| bit.node)) {
            let own = |&bit: &Bit| if bit.node == node { bit } else { Bit::ZERO };
            let own = Vec::from_iter(pins.iter().map(own));
            let (terms, largest) = (self.graph.terms(&own), self.graph.may(node));
            if terms.len() < 2 || largest > ones(TABLE_BITS) {
                self.trace.extend(terms);
                continue;
            }
            let word = |value: u64| {
                pack(
                    own.iter()
                        .map(|bit| bit.node == node && value >> bit.index & 1 != 0),
                )
            };
            let table = Vec::from_iter((0..(largest + 1).next_power_of_two()).map(word));
            let term = self.look_up(table, node);
            self.trace.push(term);
        }
    }

    /// The word at `address` of a new table, whose length is a power of two.
    pub fn look_up(&mut self, table: Vec<u64>, address: Node) -> Node {
        let mask = table.iter().fold(0, |all, word| all | word);
        let memory = self.add_memory((mask | 1).ilog2() as usize + 1, table, false);
        self.memories[memory].is_table = true;
        self.graph.load(memory, 0, address, mask)
    }

    /// For each node, whether `roots` depend on it through any number of clocks.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = Node>) -> Vec<bool> {
        let mut needed = vec![false; self.graph.len()];
        let mut pending = Vec::from_iter(roots);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut needed[node.index()], true) {
                let op = self.graph.op(node);
                pending.extend(op.operands());
                if let Op::Register(index) = op {
                    pending.push(self.registers[index as usize].next);
                } else if let Op::Load { memory, .. } = op {
                    let own = self.writes.iter().filter(|w| w.memory == memory as usize);
                    pending.extend(own.flat_map(|write| write.operands()));
                }
            }
        }
        needed
    }

    /// Yosys leaves registers behind that nothing reads and that have no name.
    pub fn stop_unused_registers(&mut self) {
        let mut roots = Vec::from_iter(self.signals.values().flatten().map(|bit| bit.node));
        roots.extend(self.writes.iter().flat_map(|write| write.operands()));
        roots.extend(self.trace.iter().chain([&self.boot, &self.boot_image]));
        roots.extend(
            self.seen_pins
                .values()
                .map(|&seen| self.registers[seen].node),
        );
        let used = self.needed_by(roots);
        for register in self.registers.iter_mut().filter(|r| !used[r.node.index()]) {
            register.next = register.node;
        }
    }

    /// The results of a clock.
    pub fn roots(&self) -> impl Iterator<Item = Node> {
        let registers = self.registers.iter().map(|register| register.next);
        let writes = self.writes.iter().flat_map(|write| write.operands());
        registers
            .chain(writes)
            .chain(self.trace.iter().copied())
            .chain([self.boot])
    }

    pub fn replace_roots(&mut self, new: impl Fn(Node) -> Node) {
        let registers = self.registers.iter_mut().map(|register| &mut register.next);
        for root in registers.chain(&mut self.trace).chain([&mut self.boot]) {
            *root = new(*root);
        }
        self.writes
            .iter_mut()
            .for_each(|write| *write = write.map(&new));
    }

    /// Everything that a clock computes, operands first.
    pub fn logic(&self) -> Vec<Node> {
        let registers = self.registers.iter().map(|register| register.node);
        self.graph.cone(self.roots().chain(registers))
    }

    /// Gives every register and memory its place, each aligned to its size.
    pub fn lay_out(&mut self) {
        let mut slots: Vec<_> = self.registers.iter_mut().map(|r| &mut r.slot).collect();
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.bytes));
        let mut end = 0;
        for slot in slots {
            slot.offset = end;
            end += slot.bytes;
        }
        end = end.next_multiple_of(16);
        self.register_bytes = end;
        for memory in &mut self.memories {
            memory.first.offset = end;
            end += (memory.initial.len() * memory.first.bytes).next_multiple_of(8);
        }
        self.state_bytes = end + size_of::<u64>();
    }

    pub fn power_on_state(&self) -> Vec<u8> {
        let mut state = vec![0; self.state_bytes];
        for register in &self.registers {
            register.slot.write(&mut state, register.initial);
        }
        for memory in &self.memories {
            for (address, &word) in (0..).zip(&memory.initial) {
                memory.slot(address).write(&mut state, word);
            }
        }
        state
    }
}

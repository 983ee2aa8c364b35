//! Verilog's order of events, worked out ahead of time.
//!
//! A clock of the board has three causes: the inputs change, the clock pin rises, and it falls.
//! Each is followed by rounds of non-blocking assignments, until no round can start another. A
//! register acts in a round only if its clock or reset is a different node from the round before,
//! so a design with one clock comes out with one round, and a slower clock becomes an enable.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::circuit::{Circuit, Write};
use crate::graph::{Binary, Node, Op};

/// How a register changes. Every node is a function of the present state.
#[derive(Clone, Copy)]
pub struct Storage {
    /// When this rises, the register takes `clocked`.
    pub clock: Node,
    pub clocked: Node,
    /// When either of these changes, it takes `forced`: an asynchronous reset, a latch or a loop.
    /// They are what `forced` would be if the register held all zeros, and all ones.
    pub causes: [Node; 2],
    pub forced: Node,
}

impl Storage {
    fn triggers(&self) -> [Node; 3] {
        [self.clock, self.causes[0], self.causes[1]]
    }
}

/// The state between two rounds, as a function of the state at the start of the clock.
struct Moment {
    registers: Vec<Node>,
    /// How many of the clock's writes have happened.
    writes: usize,
    values: FxHashMap<Node, Node>,
}

impl Moment {
    fn with(&self, register: Option<usize>, value: Node) -> Moment {
        let mut registers = self.registers.clone();
        if let Some(register) = register {
            registers[register] = value;
        }
        Moment {
            registers,
            writes: self.writes,
            values: FxHashMap::default(),
        }
    }
}

/// What leads to a register's events.
#[derive(Clone, Copy, Default)]
struct Chain {
    /// It may act in this many rounds: enough to go round twice. Only an oscillator is cut short.
    rounds: usize,
    /// Whether the register itself is on it.
    is_closed: bool,
}

pub struct Events<'a> {
    pub circuit: &'a mut Circuit,
    pub storages: &'a BTreeMap<usize, Storage>,
    /// Each write port, with its clock.
    pub ports: &'a [(Node, Write)],
    /// The clock pin's register.
    pub clock: Option<usize>,
}

impl Events<'_> {
    /// Gives every register its `output` and its `next`, and the circuit its writes. Signals and
    /// `outputs` then show what changes of the inputs have already done.
    pub fn order(mut self, pins: usize, outputs: Vec<&mut Node>) {
        let chains = self.chains();
        self.remember_pins(pins);
        let mut stored = Moment {
            registers: self.circuit.registers.iter().map(|r| r.node).collect(),
            writes: 0,
            values: FxHashMap::default(),
        };
        stored = stored.with(self.clock, Node::ZERO);
        self.power_on(&stored, &chains);

        let mut earlier = stored.with(None, Node::ZERO);
        for (&pin, &seen) in &self.circuit.seen_pins {
            earlier.registers[pin] = stored.registers[seen];
            stored.registers[seen] = stored.registers[pin];
        }
        let mut now = self.settle(Some(earlier), stored, &chains);
        self.circuit.early_writes = now.writes;
        self.show(&now, outputs);
        for level in [Node::ONE, Node::ZERO] {
            let after = now.with(self.clock, level);
            now = self.settle(Some(now), after, &chains);
        }
        for (index, register) in self.circuit.registers.iter_mut().enumerate() {
            if Some(index) != self.clock {
                register.next = now.registers[index];
            }
        }
    }

    /// A pin that can start an event gets a register for its level on the clock before.
    fn remember_pins(&mut self, pins: usize) {
        let triggers = self.storages.values().flat_map(Storage::triggers);
        let triggers = triggers.chain(self.ports.iter().map(|port| port.0));
        for node in self.circuit.graph.cone(triggers) {
            if let Op::Register(pin) = self.circuit.graph.op(node)
                && (pin as usize) < pins
                && Some(pin as usize) != self.clock
            {
                let level = self.circuit.registers[pin as usize].initial;
                let seen = self.circuit.add_register(1, level);
                self.circuit.seen_pins.insert(pin as usize, seen);
            }
        }
    }

    fn chains(&self) -> Vec<Chain> {
        let graph = &self.circuit.graph;
        let links = |triggers: [Node; 3]| {
            let (mut pending, mut seen, mut links) = (triggers.to_vec(), FxHashSet::default(), 0);
            while let Some(node) = pending.pop() {
                if !seen.insert(node) {
                    continue;
                }
                pending.extend(graph.op(node).operands());
                if let Op::Load { .. } = graph.op(node) {
                    links += 1;
                    pending.extend(self.ports.iter().map(|port| port.0));
                } else if let Op::Register(index) = graph.op(node)
                    && let Some(storage) = self.storages.get(&(index as usize))
                {
                    // A word in a loop may settle one bit at a time.
                    let is_loop = storage.causes[0] == storage.forced;
                    let bits = graph.may(node).count_ones() as usize;
                    links += if is_loop { bits.div_ceil(2) } else { 1 };
                    pending.extend(storage.triggers());
                }
            }
            (links, seen)
        };
        let mut known = FxHashMap::default();
        let mut chains = vec![Chain::default(); self.circuit.registers.len()];
        for (&index, storage) in self.storages {
            let triggers = storage.triggers();
            let (links, nodes) = known.entry(triggers).or_insert_with(|| links(triggers));
            chains[index] = Chain {
                rounds: 2 + 2 * *links,
                is_closed: nodes.contains(&self.circuit.registers[index].node),
            };
        }
        chains
    }

    /// Resets, latches and loops act at once. No clock has an edge.
    fn power_on(&mut self, stored: &Moment, chains: &[Chain]) {
        let settled = self.settle(None, stored.with(None, Node::ZERO), chains);
        let Circuit {
            graph,
            registers,
            memories,
            ..
        } = &mut *self.circuit;
        let mut values = vec![0; graph.len()];
        for node in graph.cone(settled.registers.iter().copied()) {
            values[node.index()] = graph.op(node).apply(&values, |op| match op {
                Op::Register(index) => registers[index as usize].initial,
                Op::Load {
                    memory, address, ..
                } => memories[memory as usize].initial[values[address.index()] as usize],
                _ => unreachable!("only registers and loads read the state"),
            });
        }
        for (register, node) in registers.iter_mut().zip(settled.registers) {
            register.initial = values[node.index()];
        }
    }

    fn show(&mut self, now: &Moment, outputs: Vec<&mut Node>) {
        let clock = self.clock.map(|pin| self.circuit.registers[pin].node);
        let now = &mut now.with(self.clock, clock.unwrap_or(Node::ZERO));
        for (register, &output) in self.circuit.registers.iter_mut().zip(&now.registers) {
            register.output = output;
        }
        let mut signals = std::mem::take(&mut self.circuit.signals);
        let bits = signals.values_mut().flatten().map(|bit| &mut bit.node);
        for node in bits.chain(outputs) {
            *node = self.value(now, *node);
        }
        self.circuit.signals = signals;
        self.circuit.boot = self.value(now, self.circuit.boot);
        self.circuit.boot_image = self.value(now, self.circuit.boot_image);
    }

    /// Runs the rounds that follow the change from `before` to `now`, or that follow power-on.
    fn settle(&mut self, mut before: Option<Moment>, mut now: Moment, chains: &[Chain]) -> Moment {
        let has_edges = before.is_some();
        let rounds = chains.iter().map(|chain| chain.rounds).max().unwrap_or(0);
        for round in 0..rounds + 2 * self.ports.len() {
            let mut after = now.with(None, Node::ZERO);
            for (&index, storage) in self.storages {
                if round >= chains[index].rounds {
                    continue;
                }
                let is_forced = before.as_mut().is_none_or(|before| {
                    let changes =
                        |&cause: &Node| self.value(before, cause) != self.value(&mut now, cause);
                    storage.causes.iter().any(changes)
                });
                if is_forced {
                    after.registers[index] = self.value(&mut now, storage.forced);
                }
                if let (true, Some(before)) = (has_edges, &mut before)
                    && let Some(mut edge) = self.edge(before, &mut now, storage.clock)
                {
                    // A ripple counter's reset ends through a gate, so it outlasts the edges that it makes.
                    if chains[index].is_closed {
                        let [low, high] = storage.causes.map(|cause| self.value(before, cause));
                        let was_reset = self.circuit.graph.binary(Binary::Equal, low, high);
                        edge = self.circuit.graph.mux(was_reset, Node::ZERO, edge);
                    }

                    let (clocked, held) = (
                        self.value(&mut now, storage.clocked),
                        after.registers[index],
                    );
                    after.registers[index] = self.circuit.graph.mux(edge, clocked, held);
                }
            }
            for &(clock, port) in self.ports {
                if let (true, Some(before)) = (has_edges, &mut before)
                    && let Some(edge) = self.edge(before, &mut now, clock)
                {
                    let mut write = port.map(|node| self.value(&mut now, node));
                    write.enable = self.circuit.graph.binary(Binary::And, edge, write.enable);
                    self.circuit.writes.push(write);
                }
            }
            after.writes = self.circuit.writes.len();
            if (&after.registers, after.writes) == (&now.registers, now.writes) {
                break;
            }
            before = Some(std::mem::replace(&mut now, after));
        }
        now
    }

    /// 1 if `clock` rises between the two moments; `None` if it cannot.
    fn edge(&mut self, before: &mut Moment, now: &mut Moment, clock: Node) -> Option<Node> {
        let (was, is) = (self.value(before, clock), self.value(now, clock));
        Some(self.circuit.graph.mux(was, Node::ZERO, is)).filter(|&edge| edge != Node::ZERO)
    }

    fn value(&mut self, moment: &mut Moment, node: Node) -> Node {
        if let Some(&value) = moment.values.get(&node) {
            return value;
        }
        let op = self.circuit.graph.op(node);
        let mut is_same = true;
        for operand in op.operands() {
            is_same &= self.value(moment, operand) == operand;
        }
        let graph = &mut self.circuit.graph;
        let value = match op {
            Op::Register(index) => moment.registers[index as usize],
            // Memories are written at the end of the clock, so earlier writes go round them.
            Op::Load {
                memory, address, ..
            } => {
                let (memory, address) = (memory as usize, moment.values[&address]);
                let mut word = graph.load(memory, 0, address, graph.may(node));
                let writes = self.circuit.writes[..moment.writes].iter();
                for write in writes.filter(|write| write.memory == memory) {
                    let here = graph.binary(Binary::Equal, write.address, address);
                    let hit = graph.binary(Binary::And, write.enable, here);
                    let written = graph.blend(write.mask, write.data, word);
                    word = graph.mux(hit, written, word);
                }
                word
            }
            _ if is_same => node,
            op => graph.rebuild(op, |operand| moment.values[&operand]),
        };
        moment.values.insert(node, value);
        value
    }
}

//! Parts a circuit into a core that never rests, such as a CPU, and the rest.
//!
//! Unrolling gains a CPU nothing, and what it stores would spoil every check of a plan. So the
//! core runs ahead by itself, one clock at a time. Its trace words feed the rest, which can then
//! be planned as usual. Both have the circuit's own slots and nodes, and a few more nodes.

use std::ops::Range;

use crate::circuit::Circuit;
use crate::graph::{Binary, Graph, Node, Op};

/// More than this is too slow to save and restore.
const MOST_SHARED_BYTES: usize = 1 << 14;

pub struct Stages {
    pub core: Circuit,
    pub rest: Circuit,
    /// The state that both move on, which must be put back in between.
    pub shared: Vec<Range<usize>>,
}

/// Some of a circuit's registers and memories.
struct Share {
    registers: Vec<bool>,
    memories: Vec<bool>,
}

/// `next`, with each run of multiplexers that the core decides and that keep `present` made one.
fn joined(graph: &mut Graph, present: Node, next: Node, can_feed: &[bool]) -> Node {
    let (mut enable, mut value) = (Node::ONE, next);
    while let Op::Mux(condition, a, b) = graph.op(value)
        && (a == present || b == present)
    {
        if !can_feed[condition.index()] {
            let [a, b] = [a, b].map(|arm| joined(graph, present, arm, can_feed));
            value = graph.mux(condition, a, b);
            break;
        }
        let taken = graph.with_constant(Binary::Xor, condition, u64::from(a == present));
        (enable, value) = (
            graph.binary(Binary::And, enable, taken),
            if a == present { b } else { a },
        );
    }
    graph.mux(enable, value, present)
}

impl Circuit {
    /// `None` if the rest needs more of the core than a word holds.
    pub fn stages(&self, seeds: &[usize]) -> Option<Stages> {
        let mut circuit = self.clone();
        circuit.join_enables(seeds);
        circuit.part(seeds)
    }

    /// Gives each register that only the core writes a single enable, which costs the core nothing.
    fn join_enables(&mut self, seeds: &[usize]) {
        let core = self.share(&self.needed_by(seeds.iter().map(|&seed| self.registers[seed].node)));
        let can_feed = self.can_feed(seeds, &core);
        let others = self
            .registers
            .iter_mut()
            .filter(|register| !can_feed[register.node.index()]);
        for register in others {
            register.next = joined(&mut self.graph, register.node, register.next, &can_feed);
        }
    }

    fn part(&self, seeds: &[usize]) -> Option<Stages> {
        let needed = self.needed_by(seeds.iter().map(|&seed| self.registers[seed].node));
        let core = self.share(&needed);
        let can_feed = self.can_feed(seeds, &core);

        // The rest is all that the core leaves out, and whatever that needs and cannot be fed.
        let mut rest = self.clone();
        for node in self.graph.nodes().filter(|node| can_feed[node.index()]) {
            rest.graph.cut(node, Op::Fed(0, 0));
        }
        let registers = self.registers.iter().zip(&core.registers);
        let mut roots = Vec::from_iter(registers.filter(|(_, own)| !**own).map(|(r, _)| r.node));
        let writes = self.writes.iter().filter(|w| !core.memories[w.memory]);
        roots.extend(
            writes
                .flat_map(|write| write.operands())
                .chain(self.trace.clone()),
        );
        let mut others = rest.share(&rest.needed_by(roots));
        for (other, own) in others.memories.iter_mut().zip(&core.memories) {
            *other |= !own;
        }
        rest.keep(&others);

        let mut first = self.clone();
        first.keep(&core);
        first.feed(&mut rest)?;
        let shared = self.common_state(&core, &others);
        let bytes: usize = shared.iter().map(Range::len).sum();
        (bytes <= MOST_SHARED_BYTES && self.boot == Node::ZERO).then_some(Stages {
            core: first,
            rest,
            shared,
        })
    }

    fn share(&self, needed: &[bool]) -> Share {
        let mut share = Share {
            registers: vec![false; self.registers.len()],
            memories: vec![false; self.memories.len()],
        };
        for node in self.graph.nodes().filter(|node| needed[node.index()]) {
            match self.graph.op(node) {
                Op::Register(index) => share.registers[index as usize] = true,
                Op::Load { memory, .. } => share.memories[memory as usize] = true,
                _ => {}
            }
        }
        share
    }

    fn keep(&mut self, share: &Share) {
        self.writes.retain(|write| share.memories[write.memory]);
        for (register, _) in
            (self.registers.iter_mut().zip(&share.registers)).filter(|(_, own)| !**own)
        {
            (register.node, register.next) = (Node::ZERO, Node::ZERO);
        }
    }

    /// For each node, whether it comes from the seeds and from nothing but their own loop.
    fn can_feed(&self, seeds: &[usize], core: &Share) -> Vec<bool> {
        let is_seed = |op| matches!(op, Op::Register(index) if seeds.contains(&(index as usize)));
        let mut reached = self.graph.downstream(is_seed);
        loop {
            let further = self.graph.downstream(|op| match op {
                Op::Register(index) => {
                    is_seed(op) || reached[self.registers[index as usize].next.index()]
                }
                Op::Load { memory, .. } => {
                    let own = self.writes.iter().filter(|w| w.memory == memory as usize);
                    own.flat_map(|write| write.operands())
                        .any(|node| reached[node.index()])
                }
                _ => false,
            });
            if further == std::mem::replace(&mut reached, further.clone()) {
                break;
            }
        }
        let foreign = self.graph.downstream(|op| match op {
            Op::Register(index) => {
                !core.registers[index as usize]
                    || !reached[self.registers[index as usize].node.index()]
            }
            Op::Load { memory, .. } => !core.memories[memory as usize],
            _ => false,
        });
        let is_register = |op| matches!(op, Op::Register(_));
        let lively = self.graph.downstream(is_register);
        Vec::from_iter(self.graph.nodes().map(|node| {
            // A register is fed once, however many slices of it are used.
            let is_slice = matches!(self.graph.op(node), Op::Field(whole, _, 2..) if is_register(self.graph.op(whole)));
            lively[node.index()] && !foreign[node.index()] && !is_slice
        }))
    }

    /// Makes this core's trace what `rest` is fed. Each value is 0 on the clocks when the core can
    /// tell that it goes unused, so that most of the core's cases trace a constant.
    fn feed(&mut self, rest: &mut Circuit) -> Option<()> {
        let graph = &mut self.graph;
        let is_fed = |node| matches!(rest.graph.op(node), Op::Fed(..));
        let mut demands = vec![Node::ZERO; rest.graph.len()];
        let mut uses = Vec::from_iter(rest.registers.iter().map(|r| (r.next, Node::ONE)));
        uses.extend(rest.trace.iter().map(|&term| (term, Node::ONE)));
        for write in &rest.writes {
            let demand = if is_fed(write.enable) {
                write.enable
            } else {
                Node::ONE
            };
            uses.extend(
                write
                    .operands()
                    .into_iter()
                    .zip([Node::ONE, demand, demand, demand]),
            );
        }
        let mut fed = Vec::new();
        for node in rest.logic().into_iter().rev() {
            for (used, demand) in uses.drain(..) {
                demands[used.index()] = graph.binary(Binary::Or, demands[used.index()], demand);
            }
            let demand = demands[node.index()];
            match rest.graph.op(node) {
                Op::Fed(..) => fed.push((node, graph.mux(demand, node, Node::ZERO))),
                Op::Mux(condition, a, b) if is_fed(condition) => uses.extend([
                    (condition, demand),
                    (a, graph.mux(condition, demand, Node::ZERO)),
                    (b, graph.mux(condition, Node::ZERO, demand)),
                ]),
                op => uses.extend(op.operands().map(|operand| (operand, demand))),
            }
        }
        self.trace.clear();
        let mut place = 0;
        fed.sort_by_key(|&(node, _)| graph.may(node));
        for (node, value) in fed {
            let end = Some(place + graph.may(node).ilog2() + 1).filter(|&end| end <= 64)?;
            rest.graph.cut(node, Op::Fed(0, place as u8));
            self.trace.push(graph.field(value, place as i8, !0));
            place = end;
        }
        Some(())
    }

    fn common_state(&self, a: &Share, b: &Share) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        for (index, register) in self.registers.iter().enumerate() {
            if a.registers[index] && b.registers[index] && register.next != register.node {
                ranges.push(register.slot.offset..register.slot.offset + register.slot.bytes);
            }
        }
        for (index, memory) in self.memories.iter().enumerate() {
            if a.memories[index]
                && b.memories[index]
                && self.writes.iter().any(|w| w.memory == index)
            {
                ranges.push(memory.bytes());
            }
        }
        ranges
    }
}

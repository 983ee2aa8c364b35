//! Runs a circuit without compiling it: for profiles, for the first clocks, and to read signals.

use crate::circuit::Circuit;
use crate::graph::{Graph, Node, Op};

/// A circuit in one state.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub circuit: &'a Circuit,
    /// The circuit's own, or one made from it.
    pub graph: &'a Graph,
    pub state: &'a [u8],
    /// Whether block RAM still reads zero after power-on.
    pub waking: bool,
}

impl View<'_> {
    /// The values of the nodes in `cone`, indexed by node.
    pub fn evaluate(self, cone: &[Node]) -> Vec<u64> {
        let mut values = vec![0; cone.last().map_or(0, |last| last.index() + 1)];
        for &node in cone {
            values[node.index()] = self.value(node, &values);
        }
        values
    }

    /// The same for a kernel's graph, which may have vectors: whether each node is non-zero.
    pub fn levels(self, cone: &[Node], fed: &[u64]) -> Vec<bool> {
        let (mut words, mut all) = (vec![0; self.graph.len()], vec![0; self.graph.len()]);
        for &node in cone {
            let of = |operand: Node| all[operand.index()];
            all[node.index()] = match self.graph.op(node) {
                Op::Fed(clock, _) => fed[usize::from(clock)].into(),
                Op::Lanes(op, a, b) => op.apply(of(a), of(b)),
                Op::Mux(condition, a, b) | Op::Guard(condition, a, b) => {
                    of(if of(condition) != 0 { a } else { b })
                }
                _ => self.value(node, &words).into(),
            };
            words[node.index()] = all[node.index()] as u64;
        }
        all.into_iter().map(|value| value != 0).collect()
    }

    #[inline(always)]
    fn value(self, node: Node, values: &[u64]) -> u64 {
        self.graph.op(node).apply(values, |op| match op {
            Op::Register(index) => self.circuit.registers[index as usize].slot.read(self.state),
            Op::Load {
                memory, address, ..
            } => match &self.circuit.memories[memory as usize] {
                memory if memory.block && self.waking => 0,
                memory => memory.slot(values[address.index()]).read(self.state),
            },
            _ => unreachable!("only registers and loads read the state"),
        })
    }
}

/// What a run of the interpreter saw, indexed by node.
pub struct Observation {
    pub clocks: usize,
    /// Each value on the first clock.
    pub first: Vec<u64>,
    /// The bits that changed later. A register's include the last edge.
    pub toggled: Vec<u64>,
}

/// Works out again only what a change can reach.
pub struct Interpreter {
    pub logic: Vec<Node>,
    /// For each node, the places in `logic` of those that use it.
    users: Vec<Vec<u32>>,
    /// For each register and each memory, the places in `logic` of the nodes that read it.
    register_readers: Vec<u32>,
    memory_readers: Vec<Vec<u32>>,
}

impl Interpreter {
    pub fn new(circuit: &Circuit) -> Self {
        let mut interpreter = Interpreter {
            logic: circuit.logic(),
            users: vec![Vec::new(); circuit.graph.len()],
            register_readers: vec![0; circuit.registers.len()],
            memory_readers: vec![Vec::new(); circuit.memories.len()],
        };
        for (place, &node) in (0..).zip(&interpreter.logic) {
            let op = circuit.graph.op(node);
            for operand in op.operands() {
                interpreter.users[operand.index()].push(place);
            }
            match op {
                Op::Register(index) => interpreter.register_readers[index as usize] = place,
                Op::Load { memory, .. } => interpreter.memory_readers[memory as usize].push(place),
                _ => {}
            }
        }
        interpreter
    }

    /// One clock for each word of `trace`, or fewer if a warm boot fires.
    pub fn run(
        &self,
        circuit: &Circuit,
        state: &mut [u8],
        waking: bool,
        trace: &mut [u64],
    ) -> Observation {
        let view = View {
            circuit,
            graph: &circuit.graph,
            state,
            waking,
        };
        let mut values = view.evaluate(&self.logic);
        let mut seen = Observation {
            clocks: 0,
            first: values.clone(),
            toggled: vec![0; values.len()],
        };
        let mut stale = vec![0_u64; self.logic.len().div_ceil(64)];
        for word in trace {
            let view = View {
                circuit,
                graph: &circuit.graph,
                state,
                waking,
            };
            self.settle(view, &mut stale, &mut values, &mut seen.toggled);
            let of = |node: Node| values[node.index()];
            if of(circuit.boot) != 0 {
                break;
            }
            *word = circuit.trace.iter().fold(0, |word, &term| word | of(term));
            for (register, reader) in circuit.registers.iter().zip(&self.register_readers) {
                let changes = of(register.next) ^ of(register.node);
                if changes != 0 {
                    register.slot.write(state, of(register.next));
                    seen.toggled[register.node.index()] |= changes;
                    mark(&mut stale, &[*reader]);
                }
            }
            for write in circuit.writes.iter().filter(|write| of(write.enable) != 0) {
                write.apply(circuit, state, &values);
                mark(&mut stale, &self.memory_readers[write.memory]);
            }
            seen.clocks += 1;
        }
        seen
    }

    fn settle(&self, view: View, stale: &mut [u64], values: &mut [u64], toggled: &mut [u64]) {
        for group in 0..stale.len() {
            while stale[group] != 0 {
                let node = self.logic[group * 64 + stale[group].trailing_zeros() as usize];
                stale[group] &= stale[group] - 1;
                let changes = view.value(node, values) ^ values[node.index()];
                if changes != 0 {
                    values[node.index()] ^= changes;
                    toggled[node.index()] |= changes;
                    mark(stale, &self.users[node.index()]);
                }
            }
        }
    }
}

fn mark(stale: &mut [u64], places: &[u32]) {
    for &place in places {
        stale[place as usize / 64] |= 1 << (place % 64);
    }
}

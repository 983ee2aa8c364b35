//! Which operation of the circuit really makes a value, once pipelines and choices are seen through.

use crate::circuit::Circuit;
use crate::graph::{Graph, Node, Op};

/// A node of the circuit on one clock of a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lane {
    pub node: Node,
    pub clock: usize,
}

pub struct Origins<'a> {
    /// For each clock, the word of the unrolled pass that each node of the circuit is.
    words: Vec<&'a [Node]>,
    origins: Vec<Vec<Lane>>,
    /// For each clock, whether each node is a constant or part of the pass's first state.
    given: Vec<Vec<bool>>,
    /// Whether a node is needed clock by clock: by logic that feeds itself, or by a memory.
    recurrent: Vec<bool>,
    /// For each node, roughly what it costs as words, in operations for each clock.
    costs: Vec<f32>,
}

impl<'a> Origins<'a> {
    /// `is_stored` says whether the pass writes each memory.
    pub fn new(
        circuit: &Circuit,
        logic: &[Node],
        graph: &Graph,
        words: Vec<&'a [Node]>,
        is_stored: &[bool],
    ) -> Self {
        let source = &circuit.graph;
        let mut origins: Vec<Vec<Lane>> = Vec::new();
        let mut given = vec![vec![false; source.len()]; words.len()];
        let mut sources: Vec<Vec<Node>> = vec![Vec::new(); source.len()];
        let mut counts = vec![0.0; source.len()];
        for (clock, now) in words.iter().enumerate() {
            let mut own = Vec::from_iter(source.nodes().map(|node| Lane { node, clock }));
            for &node in logic {
                let (op, word) = (source.op(node), now[node.index()]);
                let is_same = |other: &Node| now[other.index()] == word;
                if let Op::Register(index) = op {
                    let next = circuit.registers[index as usize].next.index();
                    match origins.last().filter(|_| words[clock - 1][next] == word) {
                        Some(before) => own[node.index()] = before[next],
                        None => given[clock][node.index()] = true,
                    }
                } else if graph.value(word).is_some() {
                    given[clock][node.index()] = true;
                } else if let Some(operand) = op.operands().find(is_same) {
                    own[node.index()] = own[operand.index()];
                } else if clock == 0 || words[clock - 1][node.index()] != word {
                    // An offset from a shared base costs an address or a vector nothing.
                    let is_offset = super::words::offset(graph, word).1 != 0;
                    counts[node.index()] += if is_offset { 0.0 } else { 1.0 };
                    for origin in op.operands().map(|operand| own[operand.index()]) {
                        let is_new = !sources[node.index()].contains(&origin.node);
                        if is_new && !given[origin.clock][origin.node.index()] {
                            sources[node.index()].push(origin.node);
                        }
                    }
                }
            }
            origins.push(own);
        }

        // Taking away what nothing uses leaves the cycles, and what they use.
        let mut users = vec![0; source.len()];
        sources
            .iter()
            .flatten()
            .for_each(|node| users[node.index()] += 1);
        let mut order = Vec::from_iter(
            logic
                .iter()
                .copied()
                .filter(|node| users[node.index()] == 0),
        );
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            for &source in &sources[node.index()] {
                users[source.index()] -= 1;
                order.extend((users[source.index()] == 0).then_some(source));
            }
            done += 1;
        }
        let mut recurrent = Vec::from_iter(users.iter().map(|&users| users > 0));
        let mut costs = vec![0.0; source.len()];
        for &node in order.iter().rev() {
            let earlier: f32 = sources[node.index()]
                .iter()
                .map(|node| costs[node.index()])
                .sum();
            costs[node.index()] = earlier + counts[node.index()] / words.len() as f32;
            if let Op::Load { memory, .. } = source.op(node) {
                recurrent[node.index()] = is_stored[memory as usize];
            }
        }
        Origins {
            words,
            origins,
            given,
            recurrent,
            costs,
        }
    }

    pub fn word(&self, lane: Lane) -> Node {
        self.words[lane.clock][lane.node.index()]
    }

    pub fn of(&self, lane: Lane) -> Lane {
        self.origins[lane.clock][lane.node.index()]
    }

    pub fn is_given(&self, lane: Lane) -> bool {
        self.given[lane.clock][lane.node.index()]
    }

    pub fn is_recurrent(&self, node: Node) -> bool {
        self.recurrent[node.index()]
    }

    pub fn cost(&self, lane: Lane) -> f32 {
        self.costs[self.of(lane).node.index()]
    }
}

//! Turns a large `case` of constants, such as a sprite, into one load from a table.

use crate::circuit::Circuit;
use crate::graph::{Binary, Bit, Graph, Node, Op};

const MOST_ADDRESS_BITS: u32 = 12;
const FEWEST_OPERATIONS: usize = 40;

/// The few narrow values that decide a node, if it is a condition or a choice among constants.
fn deciders(graph: &Graph, node: Node, known: &[Option<Vec<Node>>]) -> Option<Vec<Node>> {
    let op = graph.op(node);
    let is_table = |arm: Node| known[arm.index()].is_some();
    match op {
        Op::Constant(_) => return Some(Vec::new()),
        Op::Mux(_, a, b) if is_table(a) && is_table(b) => {}
        Op::Binary(Binary::Equal | Binary::Less, ..) => {}
        Op::Binary(..) if graph.may(node) == 1 => {}
        _ => return None,
    }
    let mut all = Vec::new();
    for operand in op.operands() {
        let is_compared = matches!(op, Op::Binary(..)) && graph.may(operand) > 1;
        match &known[operand.index()] {
            Some(own) if own.is_empty() || !is_compared => all.extend(own),
            _ => all.push(operand),
        }
    }
    all.sort();
    all.dedup();
    let bits: u32 = all.iter().map(|&node| graph.may(node).count_ones()).sum();
    (bits <= MOST_ADDRESS_BITS).then_some(all)
}

impl Circuit {
    pub fn tabulate(&mut self) {
        let mut known = Vec::new();
        for node in self.graph.nodes() {
            known.push(deciders(&self.graph, node, &known));
        }
        // From the outputs back, so that only the largest table is made.
        let mut insides: Vec<Option<Vec<Node>>> = vec![None; known.len()];
        let mut is_used = vec![false; known.len()];
        self.roots().for_each(|root| is_used[root.index()] = true);
        for node in self.graph.nodes().rev() {
            if !is_used[node.index()] {
                continue;
            }
            let mut sources = Vec::from_iter(self.graph.op(node).operands());
            if let Some(deciders) = known[node.index()].as_ref().filter(|_| !sources.is_empty()) {
                let inside = self.graph.cone_within([node], deciders);
                let work = inside
                    .iter()
                    .filter(|&&node| self.graph.value(node).is_none());
                if work.count() >= FEWEST_OPERATIONS {
                    (insides[node.index()], sources) = (Some(inside), deciders.clone());
                }
            }
            sources
                .iter()
                .for_each(|source| is_used[source.index()] = true);
        }

        let mut new = Vec::from_iter(self.graph.nodes());
        for node in self.graph.nodes().filter(|node| is_used[node.index()]) {
            new[node.index()] = match insides[node.index()]
                .as_ref()
                .zip(known[node.index()].as_ref())
            {
                Some((inside, deciders)) => self.table(node, inside, deciders, &new),
                None => self
                    .graph
                    .replace_operands(node, |operand| new[operand.index()]),
            };
        }
        self.replace_roots(|node| new[node.index()]);
    }

    fn table(&mut self, node: Node, inside: &[Node], deciders: &[Node], new: &[Node]) -> Node {
        let graph = &self.graph;
        let mut bits = Vec::from_iter(deciders.iter().flat_map(|&node| Bit::all(node, 64)));
        bits.retain(|bit| graph.may(bit.node) >> bit.index & 1 != 0);
        let mut values = vec![0; node.index() + 1];
        let words = Vec::from_iter((0..1_u64 << bits.len()).map(|address| {
            deciders
                .iter()
                .for_each(|decider| values[decider.index()] = 0);
            for (place, bit) in bits.iter().enumerate() {
                values[bit.node.index()] |= (address >> place & 1) << bit.index;
            }
            for &node in inside {
                values[node.index()] = graph.op(node).apply(&values, |_| 0);
            }
            values[node.index()]
        }));
        bits.iter_mut()
            .for_each(|bit| bit.node = new[bit.node.index()]);
        let address = self.graph.word(&bits);
        self.look_up(words, address)
    }
}

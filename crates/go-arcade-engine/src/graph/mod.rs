//! Logic as a graph of operations on 64-bit words.
//!
//! Equal operations are one node, and a node always comes after its operands.

mod bits;
mod exhaustive;
mod lanes;
mod linear;
mod simplify;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub use bits::Bit;
pub use lanes::{LANES, Lanes, join_lanes};

/// A value in a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

impl Node {
    pub const ZERO: Node = Node(0);
    pub const ONE: Node = Node(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Unsigned and wrapping. Shift amounts are taken modulo 64, and a divisor of 0 counts as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    And,
    Or,
    Xor,
    Add,
    Subtract,
    Multiply,
    Divide,
    ShiftLeft,
    ShiftRight,
    Equal,
    Less,
}

impl Binary {
    #[inline]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Add => a.wrapping_add(b),
            Binary::Subtract => a.wrapping_sub(b),
            Binary::Multiply => a.wrapping_mul(b),
            Binary::Divide => a / b.max(1),
            Binary::ShiftLeft => a << (b % 64),
            Binary::ShiftRight => a >> (b % 64),
            Binary::Equal => u64::from(a == b),
            Binary::Less => u64::from(a < b),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(u64),
    Register(u32),
    /// The word that a core has traced on one clock of a pass, from some bit up.
    Fed(u8, u8),
    /// The value shifted left (right if negative), then masked.
    Field(Node, i8, u64),
    Parity(Node),
    /// The same value as a separate node, so that what follows is not shared with other copies.
    Copy(Node, u16),
    Binary(Binary, Node, Node),
    /// A condition of 0 or 1, the value for 1, the value for 0.
    Mux(Node, Node, Node),
    /// A memory's word after `version` of a kernel's stores to that memory.
    Load {
        memory: u16,
        version: u16,
        address: Node,
    },
    /// Only kernels have these two. A `Mux` in a kernel can also choose between vectors.
    Lanes(Lanes, Node, Node),
    /// A `Mux` of vectors that only saves work: its first value is always as good as its second.
    Guard(Node, Node, Node),
}

impl Op {
    /// Its value, given those of the earlier nodes. `state` gives that of a register or a load.
    /// It is 0 for an operation on vectors.
    #[inline(always)]
    pub fn apply(self, values: &[u64], state: impl FnOnce(Op) -> u64) -> u64 {
        let of = |operand: Node| values[operand.index()];
        match self {
            Op::Constant(value) => value,
            Op::Field(a, shift, mask) => shifted(of(a), shift) & mask,
            Op::Parity(a) => u64::from(of(a).count_ones() % 2),
            Op::Copy(a, _) => of(a),
            Op::Binary(op, a, b) => op.apply(of(a), of(b)),
            Op::Mux(condition, a, b) => of(if of(condition) != 0 { a } else { b }),
            Op::Register(_) | Op::Fed(..) | Op::Load { .. } => state(self),
            Op::Lanes(..) | Op::Guard(..) => 0,
        }
    }

    pub fn operands(self) -> impl Iterator<Item = Node> {
        let (nodes, count) = match self {
            Op::Constant(_) | Op::Register(_) | Op::Fed(..) => ([Node::ZERO; 3], 0),
            Op::Field(a, ..) | Op::Parity(a) | Op::Copy(a, _) => ([a; 3], 1),
            Op::Load { address, .. } => ([address; 3], 1),
            Op::Binary(_, a, b) | Op::Lanes(_, a, b) => ([a, b, b], 2),
            Op::Mux(condition, a, b) | Op::Guard(condition, a, b) => ([condition, a, b], 3),
        };
        nodes.into_iter().take(count)
    }
}

/// What is certain about a node's bits.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    /// The bits that can be 1, which is also the largest value.
    pub may: u64,
    /// The bits that are always 1, which is also the smallest value.
    pub must: u64,
}

#[derive(Clone)]
pub struct Graph {
    ops: Vec<Op>,
    known: Vec<Known>,
    vectors: Vec<bool>,
    nodes: FxHashMap<Op, Node>,
}

/// The lowest `width` bits.
pub fn ones(width: usize) -> u64 {
    if width >= 64 { !0 } else { (1 << width) - 1 }
}

/// `value` shifted left, or right if `shift` is negative.
pub fn shifted(value: u64, shift: i8) -> u64 {
    if shift >= 0 {
        value << shift
    } else {
        value >> -shift
    }
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Graph {
            ops: Vec::new(),
            known: Vec::new(),
            vectors: Vec::new(),
            nodes: FxHashMap::default(),
        };
        graph.constant(0);
        graph.constant(1);
        graph
    }

    pub fn len(&self) -> usize {
        self.ops.len()
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> + use<> {
        (0..self.ops.len() as u32).map(Node)
    }

    pub fn op(&self, node: Node) -> Op {
        self.ops[node.index()]
    }

    pub fn known(&self, node: Node) -> Known {
        self.known[node.index()]
    }

    pub fn may(&self, node: Node) -> u64 {
        self.known(node).may
    }

    pub fn value(&self, node: Node) -> Option<u64> {
        match self.op(node) {
            Op::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn constant(&mut self, value: u64) -> Node {
        self.add(Op::Constant(value), value, value)
    }

    pub fn register(&mut self, register: usize, mask: u64) -> Node {
        self.add(Op::Register(register as u32), mask, 0)
    }

    pub fn fed(&mut self, clock: usize) -> Node {
        self.add(Op::Fed(clock as u8, 0), !0, 0)
    }

    /// Says that a node's value comes from elsewhere. Nothing may be built on this graph afterwards.
    pub fn cut(&mut self, node: Node, source: Op) {
        self.ops[node.index()] = source;
    }

    pub fn load(&mut self, memory: usize, version: u16, address: Node, mask: u64) -> Node {
        let load = Op::Load {
            memory: memory as u16,
            version,
            address,
        };
        self.add(load, mask, 0)
    }

    pub fn copy(&mut self, node: Node, number: u16) -> Node {
        self.add(Op::Copy(node, number), self.may(node).max(1), 0)
    }

    /// `op`, which is no register or load, on other operands.
    pub fn rebuild(&mut self, op: Op, new: impl Fn(Node) -> Node) -> Node {
        match op {
            Op::Constant(value) => self.constant(value),
            Op::Field(a, shift, mask) => self.field(new(a), shift, mask),
            Op::Parity(a) => self.parity(new(a)),
            Op::Copy(a, number) => self.copy(new(a), number),
            Op::Binary(binary, a, b) => self.binary(binary, new(a), new(b)),
            Op::Mux(condition, a, b) => self.mux(new(condition), new(a), new(b)),
            Op::Lanes(op, a, b) => self.lanes(op, new(a), new(b)),
            Op::Guard(needed, value, _) => self.guard(new(needed), new(value)),
            Op::Register(_) | Op::Fed(..) | Op::Load { .. } => {
                unreachable!("state is the caller's to rebuild")
            }
        }
    }

    /// `node` on other operands.
    pub fn replace_operands(&mut self, node: Node, new: impl Fn(Node) -> Node) -> Node {
        match self.op(node) {
            op if op.operands().all(|operand| new(operand) == operand) => node,
            Op::Load {
                memory,
                version,
                address,
            } => self.load(memory.into(), version, new(address), self.may(node)),
            op => self.rebuild(op, new),
        }
    }

    /// The roots and all they are computed from, operands first.
    pub fn cone(&self, roots: impl IntoIterator<Item = Node>) -> Vec<Node> {
        let mut seen = vec![false; self.len()];
        let mut pending: Vec<Node> = roots.into_iter().collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut seen[node.index()], true) {
                pending.extend(self.op(node).operands());
            }
        }
        self.nodes().filter(|node| seen[node.index()]).collect()
    }

    /// The part of a small cone that comes after `edge`.
    pub fn cone_within(&self, roots: impl IntoIterator<Item = Node>, edge: &[Node]) -> Vec<Node> {
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(node) = pending.pop() {
            if !edge.contains(&node) && seen.insert(node) {
                pending.extend(self.op(node).operands());
            }
        }
        Vec::from_iter(seen)
    }

    /// For each node, whether it is computed from one that `marked` picks.
    pub fn downstream(&self, marked: impl Fn(Op) -> bool) -> Vec<bool> {
        let mut reached = Vec::with_capacity(self.len());
        for &op in &self.ops {
            let hit = marked(op) || op.operands().any(|operand| reached[operand.index()]);
            reached.push(hit);
        }
        reached
    }

    /// For each node, whether it depends on a load that follows a store.
    pub fn after_stores(&self) -> Vec<bool> {
        self.downstream(|op| matches!(op, Op::Load { version: 1.., .. }))
    }

    fn add(&mut self, op: Op, may: u64, must: u64) -> Node {
        let op = if may == must { Op::Constant(must) } else { op };
        *self.nodes.entry(op).or_insert_with(|| {
            self.vectors.push(match op {
                Op::Lanes(op, ..) => op.gives_vector(),
                Op::Mux(_, a, _) | Op::Guard(_, a, _) => self.vectors[a.index()],
                _ => false,
            });
            self.ops.push(op);
            self.known.push(Known { may, must });
            Node(self.ops.len() as u32 - 1)
        })
    }
}

//! Vectors of eight 16-bit lanes, which every processor and WebAssembly have.

use super::{Graph, Node, Op};

pub const LANES: usize = 8;

/// An operation with a vector as an operand or a result. One with a single operand ignores `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    /// Of two constant words, the low one first.
    Constant,
    /// A word's low bits in every lane.
    Splat,
    /// `a` with the low bits of the word `b` in one lane.
    Insert(u8),
    /// One lane, as a word.
    Extract(u8),
    /// The word 1 if any bit is set.
    Any,
    And,
    /// `a & !b`.
    AndNot,
    Or,
    Xor,
    Add,
    Subtract,
    Multiply,
    /// The upper half of each unsigned product.
    MultiplyHigh,
    ShiftLeft(u8),
    ShiftRight(u8),
    /// A comparison fills each lane in which it holds.
    Equal,
    SignedLess,
    /// Runs of so many lanes, from `a` and `b` in turn: their low halves, or their high halves.
    Zip(u8, bool),
}

pub fn join_lanes(lane: impl Fn(usize) -> u16) -> u128 {
    (0..LANES).map(|i| u128::from(lane(i)) << (16 * i)).sum()
}

impl Lanes {
    pub fn gives_vector(self) -> bool {
        !matches!(self, Lanes::Extract(_) | Lanes::Any)
    }

    /// Where a `Zip` takes each lane from, counting on from those of `a` into those of `b`.
    pub fn zipped(run: u8, high: bool, lane: usize) -> usize {
        let run = usize::from(run);
        lane / run % 2 * LANES + usize::from(high) * LANES / 2 + lane / (2 * run) * run + lane % run
    }

    pub fn apply(self, a: u128, b: u128) -> u128 {
        let lane = |vector: u128, index: usize| (vector >> (16 * index)) as u16;
        let each = |op: &dyn Fn(u16, u16) -> u16| join_lanes(|i| op(lane(a, i), lane(b, i)));
        match self {
            Lanes::Constant => a | b << 64,
            Lanes::Splat => join_lanes(|_| a as u16),
            Lanes::Insert(at) => join_lanes(|i| {
                if i == usize::from(at) {
                    b as u16
                } else {
                    lane(a, i)
                }
            }),
            Lanes::Extract(at) => lane(a, at.into()).into(),
            Lanes::Any => (a != 0).into(),
            Lanes::And => a & b,
            Lanes::AndNot => a & !b,
            Lanes::Or => a | b,
            Lanes::Xor => a ^ b,
            Lanes::Add => each(&u16::wrapping_add),
            Lanes::Subtract => each(&u16::wrapping_sub),
            Lanes::Multiply => each(&u16::wrapping_mul),
            Lanes::MultiplyHigh => each(&|a, b| ((u32::from(a) * u32::from(b)) >> 16) as u16),
            Lanes::ShiftLeft(places) => each(&|a, _| a << places),
            Lanes::ShiftRight(places) => each(&|a, _| a >> places),
            Lanes::Equal => each(&|a, b| u16::from(a == b).wrapping_neg()),
            Lanes::SignedLess => each(&|a, b| u16::from((a as i16) < b as i16).wrapping_neg()),
            Lanes::Zip(run, high) => join_lanes(|i| {
                let from = Lanes::zipped(run, high, i);
                lane(if from < LANES { a } else { b }, from % LANES)
            }),
        }
    }
}

impl Graph {
    pub fn is_vector(&self, node: Node) -> bool {
        self.vectors[node.index()]
    }

    pub fn vector(&mut self, value: u128) -> Node {
        let [low, high] = [value as u64, (value >> 64) as u64].map(|half| self.constant(half));
        self.add(Op::Lanes(Lanes::Constant, low, high), !0, 0)
    }

    /// The same constant in every lane.
    pub fn filled(&mut self, lane: u16) -> Node {
        self.vector(join_lanes(|_| lane))
    }

    /// The value of a constant, be it a word or a vector.
    pub fn vector_value(&self, node: Node) -> Option<u128> {
        match self.op(node) {
            Op::Lanes(Lanes::Constant, low, high) => {
                Some(u128::from(self.value(low)?) | u128::from(self.value(high)?) << 64)
            }
            _ => self.value(node).map(u128::from),
        }
    }

    pub fn unary(&mut self, op: Lanes, a: Node) -> Node {
        self.lanes(op, a, Node::ZERO)
    }

    pub fn inverse(&mut self, a: Node) -> Node {
        let all = self.filled(!0);
        self.lanes(Lanes::Xor, a, all)
    }

    /// What `node` is the inverse of.
    pub fn inverted(&self, node: Node) -> Option<Node> {
        match self.op(node) {
            Op::Lanes(Lanes::Xor, inner, all) if self.vector_value(all) == Some(!0) => Some(inner),
            _ => None,
        }
    }

    pub fn lanes(&mut self, op: Lanes, a: Node, b: Node) -> Node {
        use Lanes::*;
        let commutes = matches!(op, And | Or | Xor | Add | Multiply | MultiplyHigh | Equal);
        let rank = |node| (self.vector_value(node).is_some(), node);
        let (a, b) = if commutes && rank(a) > rank(b) {
            (b, a)
        } else {
            (a, b)
        };
        let (x, y) = (self.vector_value(a), self.vector_value(b));
        if let Some(value) = x.zip(y).map(|(x, y)| op.apply(x, y)) {
            return match op.gives_vector() {
                true => self.vector(value),
                false => self.constant(value as u64),
            };
        }
        match (op, y, self.inverted(a), self.inverted(b)) {
            (And | Multiply | MultiplyHigh, Some(0), ..) | (Or, Some(u128::MAX), ..) => b,
            (Or | Xor | Add | Subtract, Some(0), ..) | (And, Some(u128::MAX), ..) => a,
            (ShiftLeft(0) | ShiftRight(0), ..) => a,
            (And | Or, ..) if a == b => a,
            (AndNot, ..) if x == Some(0) => a,
            (AndNot, ..) if x == Some(!0) => self.inverse(b),
            (AndNot, Some(y), ..) => {
                let kept = self.vector(!y);
                self.lanes(And, a, kept)
            }
            (Xor, Some(u128::MAX), Some(inner), _) => inner,
            (And, _, _, Some(inner)) => self.lanes(AndNot, a, inner),
            (And, _, Some(inner), _) => self.lanes(AndNot, b, inner),
            (AndNot, _, _, Some(inner)) => self.lanes(And, a, inner),
            (Any, ..) => self.add(Op::Lanes(op, a, b), 1, 0),
            (Extract(_), ..) => self.add(Op::Lanes(op, a, b), 0xffff, 0),
            _ => self.add(Op::Lanes(op, a, b), !0, 0),
        }
    }

    /// `value`, a vector for which all zeros will do when `needed` is 0.
    pub fn guard(&mut self, needed: Node, value: Node) -> Node {
        let zeros = self.filled(0);
        match needed {
            Node::ZERO => zeros,
            _ if needed == Node::ONE || self.vector_value(value).is_some() => value,
            _ => self.add(Op::Guard(needed, value, zeros), !0, 0),
        }
    }
}

//! Signals of any width, as lists of bits picked from words.

use std::collections::BTreeMap;

use super::Binary::{self, *};
use super::simplify::smear;
use super::{Graph, Node, ones};

/// One bit of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bit {
    pub node: Node,
    pub index: u8,
}

impl Bit {
    pub const ZERO: Bit = Bit::lowest(Node::ZERO);

    pub const fn lowest(node: Node) -> Bit {
        Bit { node, index: 0 }
    }

    /// The lowest `width` bits of `node`, with zeros beyond its 64.
    pub fn all(node: Node, width: usize) -> Vec<Bit> {
        let word = (0..64).map(|index| Bit { node, index });
        word.chain(std::iter::repeat(Bit::ZERO))
            .take(width)
            .collect()
    }
}

/// Sums and products of wide signals go by limbs that leave room for the carry.
const LIMB: usize = 32;

/// Dividing less than this by a constant takes one 16-bit product.
const SMALL: u64 = 1 << 12;

impl Graph {
    /// Up to 64 bits as one word, least significant first.
    pub fn word(&mut self, bits: &[Bit]) -> Node {
        let terms = self.terms(bits);
        self.fold(Or, terms, Node::ZERO)
    }

    /// Words with no bit in common, which together are `bits`.
    pub fn terms(&mut self, bits: &[Bit]) -> Vec<Node> {
        let mut places: BTreeMap<Bit, u64> = BTreeMap::new();
        for (place, &bit) in bits.iter().enumerate() {
            if self.may(bit.node) >> bit.index & 1 != 0 {
                *places.entry(bit).or_default() |= 1 << place;
            }
        }
        let mut terms = Vec::new();
        let mut fields: BTreeMap<(Node, i8), u64> = BTreeMap::new();
        for (bit, mask) in places {
            if mask.is_power_of_two() {
                let shift = mask.trailing_zeros() as i8 - bit.index as i8;
                *fields.entry((bit.node, shift)).or_default() |= mask;
            } else {
                let (set, copies) = (self.bit(bit), self.constant(mask));
                terms.push(self.mux(set, copies, Node::ZERO));
            }
        }
        for ((node, shift), mask) in fields {
            terms.push(self.field(node, shift, mask));
        }
        terms
    }

    pub fn bit(&mut self, bit: Bit) -> Node {
        self.field(bit.node, -(bit.index as i8), 1)
    }

    pub fn words(&mut self, bits: &[Bit]) -> Vec<Node> {
        bits.chunks(64).map(|chunk| self.word(chunk)).collect()
    }

    pub fn fold(&mut self, op: Binary, nodes: Vec<Node>, start: Node) -> Node {
        nodes
            .into_iter()
            .fold(start, |all, node| self.binary(op, all, node))
    }

    /// Combines two signals of one width, word by word.
    pub fn zip(
        &mut self,
        a: &[Bit],
        b: &[Bit],
        combine: impl Fn(&mut Graph, Node, Node) -> Node,
    ) -> Vec<Bit> {
        let mut result = Vec::new();
        for (a, b) in a.chunks(64).zip(b.chunks(64)) {
            let (x, y) = (self.word(a), self.word(b));
            result.extend(Bit::all(combine(self, x, y), a.len()));
        }
        result
    }

    pub fn choose(&mut self, condition: Node, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        self.zip(a, b, |graph, a, b| graph.mux(condition, a, b))
    }

    /// The bits of `a` where `mask` is 1, and of `b` elsewhere.
    pub fn blend(&mut self, mask: Node, a: Node, b: Node) -> Node {
        let others = self.with_constant(Xor, mask, !0);
        let (a, b) = (self.binary(And, a, mask), self.binary(And, b, others));
        self.binary(Or, a, b)
    }

    pub fn invert(&mut self, a: &[Bit]) -> Vec<Bit> {
        let all_ones = vec![Bit::lowest(Node::ONE); a.len()];
        self.zip(a, &all_ones, |graph, a, b| graph.binary(Xor, a, b))
    }

    pub fn any(&mut self, a: &[Bit]) -> Node {
        // Conditions joined one by one stay separate conditions, which the tuner can judge.
        let words = if a.iter().all(|bit| self.may(bit.node) <= 1) {
            a.iter().map(|&bit| self.bit(bit)).collect()
        } else {
            self.words(a)
        };
        let all = self.fold(Or, words, Node::ZERO);
        self.is_nonzero(all)
    }

    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Node {
        let pairs = self.words(a).into_iter().zip(self.words(b));
        let same = pairs.map(|(a, b)| self.binary(Equal, a, b)).collect();
        self.fold(And, same, Node::ONE)
    }

    /// Unsigned.
    pub fn less(&mut self, a: &[Bit], b: &[Bit]) -> Node {
        let mut result = None;
        for (a, b) in self.words(a).into_iter().zip(self.words(b)) {
            let less = self.binary(Less, a, b);
            result = Some(result.map_or(less, |lower| {
                let same = self.binary(Equal, a, b);
                self.mux(same, lower, less)
            }));
        }
        result.unwrap_or(Node::ZERO)
    }

    /// `op` is `Add` or `Subtract`.
    pub fn sum(&mut self, op: Binary, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        if a.len() <= 64 {
            return self.zip(a, b, |graph, a, b| graph.binary(op, a, b));
        }
        let mut result = Vec::new();
        let mut carry = Node::ZERO;
        for (a, b) in a.chunks(LIMB).zip(b.chunks(LIMB)) {
            let (x, y) = (self.word(a), self.word(b));
            let limb = self.fold(op, vec![y, carry], x);
            carry = self.field(limb, -(LIMB as i8), 1);
            result.extend(Bit::all(limb, a.len()));
        }
        result
    }

    pub fn negate_if(&mut self, condition: Node, a: &[Bit]) -> Vec<Bit> {
        let negated = self.sum(Subtract, &vec![Bit::ZERO; a.len()], a);
        self.choose(condition, &negated, a)
    }

    pub fn product(&mut self, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
        let width = a.len();
        if width <= 64 {
            return self.zip(a, b, |graph, a, b| graph.binary(Multiply, a, b));
        }
        let mut total = vec![Bit::ZERO; width];
        for (i, a) in a.chunks(LIMB).enumerate() {
            for (j, b) in b[..width - i * LIMB].chunks(LIMB).enumerate() {
                let (x, y) = (self.word(a), self.word(b));
                let start = (i + j) * LIMB;
                let part = Bit::all(self.binary(Multiply, x, y), width - start);
                let upper = self.sum(Add, &total[start..], &part);
                total.splice(start.., upper);
            }
        }
        total
    }

    /// Unsigned quotient and remainder. Verilog leaves both undefined for a zero divisor.
    pub fn divide(&mut self, a: &[Bit], b: &[Bit]) -> (Vec<Bit>, Vec<Bit>) {
        let width = a.len();
        if width <= 64 {
            let (a, b) = (self.word(a), self.word(b));
            let mut quotient = self.binary(Divide, a, b);
            let divisor = self.value(b).filter(|&divisor| divisor > 0);
            if divisor.is_some_and(|divisor| !divisor.is_power_of_two()) {
                // `(x - 40) / 20` has 32 bits, but is small wherever it matters.
                let (is_small, small) = (
                    self.with_constant(Less, a, SMALL),
                    self.field(a, 0, SMALL - 1),
                );
                let quick = self.binary(Divide, small, b);
                quotient = self.mux(is_small, quick, quotient);
            }
            let whole = self.binary(Multiply, quotient, b);
            let remainder = match divisor {
                Some(divisor) if divisor.is_power_of_two() => a,
                _ => self.binary(Subtract, a, whole),
            };
            let remainder = self.field(remainder, 0, divisor.map_or(!0, |d| smear(d - 1)));
            return (Bit::all(quotient, width), Bit::all(remainder, width));
        }
        let divisor = [b, &[Bit::ZERO]].concat();
        let mut quotient = vec![Bit::ZERO; width];
        let mut remainder = vec![Bit::ZERO; width];
        for place in (0..width).rev() {
            remainder.insert(0, a[place]);
            let short = self.less(&remainder, &divisor);
            let reduced = self.sum(Subtract, &remainder, &divisor);
            remainder = self.choose(short, &remainder[..width], &reduced[..width]);
            quotient[place] = Bit::lowest(self.not(short));
        }
        (quotient, remainder)
    }

    /// `op` is `ShiftLeft` or `ShiftRight`. Zeros come in, and the amount is unsigned.
    pub fn shift(&mut self, op: Binary, a: &[Bit], amount: &[Bit]) -> Vec<Bit> {
        let width = a.len();
        let stages = width.max(64).next_power_of_two().ilog2() as usize;
        let (amount, excess) = amount.split_at(stages.min(amount.len()));
        let mut result = a.to_vec();
        if width <= 64 {
            let (a, amount) = (self.word(a), self.word(amount));
            let word = self.binary(op, a, amount);
            result = Bit::all(self.field(word, 0, ones(width)), width);
        } else {
            for (stage, &bit) in amount.iter().enumerate() {
                let zeros = vec![Bit::ZERO; 1 << stage];
                let moved = match op {
                    ShiftLeft => [&zeros, &result[..width - zeros.len()]].concat(),
                    _ => [&result[zeros.len()..], &zeros].concat(),
                };
                let condition = self.bit(bit);
                result = self.choose(condition, &moved, &result);
            }
        }
        let too_far = self.any(excess);
        self.choose(too_far, &vec![Bit::ZERO; width], &result)
    }
}

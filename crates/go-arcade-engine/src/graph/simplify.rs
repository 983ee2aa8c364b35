//! Builds each operation in its simplest form.
//!
//! Constant bits float to the outside, as `(rest | constant)`. A counter whose low bits are known
//! then steps, compares and forms addresses with no work on those bits.

use super::Binary::{self, *};
use super::{Graph, Known, Node, Op, ones, shifted};

/// Every bit up to the highest that is set.
pub fn smear(value: u64) -> u64 {
    ones(64 - value.leading_zeros() as usize)
}

impl Graph {
    /// `node` shifted left (right if negative), then masked.
    pub fn field(&mut self, node: Node, shift: i8, mask: u64) -> Node {
        let Known { may, must } = self.known(node);
        let mask = mask & shifted(may, shift);
        let must = mask & shifted(must, shift);
        if mask == must {
            return self.constant(must);
        }
        if shift == 0 && mask == may {
            return node;
        }
        let wanted = shifted(mask, -shift);
        match self.op(node) {
            Op::Field(inner, first, _) => return self.field(inner, first + shift, mask),
            Op::Binary(op @ (Or | Xor), a, b) => {
                let absent = |side| self.may(side) & wanted == 0;
                // To follow a bit back through the steps of a CRC would keep every step's word alive.
                let is_step = |side| {
                    matches!(self.op(side), Op::Field(word, 1 | -1, _)
                        if op == Xor && matches!(self.op(word), Op::Binary(Xor, ..)))
                };
                let is_chain = is_step(a) || is_step(b);
                if (absent(a) || absent(b)) && !is_chain || self.value(b).is_some() {
                    let (a, b) = (self.field(a, shift, mask), self.field(b, shift, mask));
                    return self.binary(op, a, b);
                }
            }
            // A sum's low bits do not need its operand wrapped first.
            Op::Binary(Add, a, b) if self.value(b).is_some() => {
                if let Op::Field(inner, 0, kept) = self.op(a)
                    && self.may(inner) & smear(wanted) & !kept == 0
                {
                    let sum = self.binary(Add, inner, b);
                    return self.field(sum, shift, mask);
                }
            }
            Op::Mux(condition, a, b) if self.value(a).and(self.value(b)).is_some() => {
                let (a, b) = (self.field(a, shift, mask), self.field(b, shift, mask));
                return self.mux(condition, a, b);
            }
            _ => {}
        }
        self.add(Op::Field(node, shift, mask), mask, must)
    }

    pub fn parity(&mut self, node: Node) -> Node {
        let Known { may, must } = self.known(node);
        if may == must {
            self.constant(u64::from(must.count_ones() % 2))
        } else if may.is_power_of_two() {
            self.field(node, -(may.trailing_zeros() as i8), 1)
        } else {
            self.add(Op::Parity(node), 1, 0)
        }
    }

    pub fn mux(&mut self, condition: Node, a: Node, b: Node) -> Node {
        if a == b || condition == Node::ONE {
            return a;
        }
        if condition == Node::ZERO {
            return b;
        }
        if let Op::Binary(Xor, inverse, Node::ONE) = self.op(condition) {
            return self.mux(inverse, b, a);
        }
        if a == condition || b == condition {
            let [a, b] = [(a, Node::ONE), (b, Node::ZERO)]
                .map(|(arm, level)| if arm == condition { level } else { arm });
            return self.mux(condition, a, b);
        }
        match (self.op(a), self.op(b)) {
            (Op::Mux(inner, a, _), _) if inner == condition => return self.mux(condition, a, b),
            (_, Op::Mux(inner, _, b)) if inner == condition => return self.mux(condition, a, b),
            (Op::Constant(1), Op::Constant(0)) => return condition,
            (Op::Constant(0), Op::Constant(1)) => return self.not(condition),
            _ => {}
        }
        if let (Some((x, first)), Some((y, second))) =
            (self.split_constant(Or, a), self.split_constant(Or, b))
            && first & second != 0
        {
            let [a, b] = [(x, first & !second), (y, second & !first)]
                .map(|(rest, own)| self.with_constant(Or, rest, own));
            let chosen = self.mux(condition, a, b);
            return self.with_constant(Or, chosen, first & second);
        }
        let (x, y) = (self.known(a), self.known(b));
        self.add(Op::Mux(condition, a, b), x.may | y.may, x.must & y.must)
    }

    /// The opposite of a value that is 0 or 1.
    pub fn not(&mut self, node: Node) -> Node {
        self.binary(Xor, node, Node::ONE)
    }

    pub fn is_nonzero(&mut self, node: Node) -> Node {
        let zero = self.binary(Equal, node, Node::ZERO);
        self.not(zero)
    }

    pub fn with_constant(&mut self, op: Binary, node: Node, value: u64) -> Node {
        let constant = self.constant(value);
        self.binary(op, node, constant)
    }

    pub fn binary(&mut self, op: Binary, a: Node, b: Node) -> Node {
        let commutes = matches!(op, And | Or | Xor | Add | Multiply | Equal);
        let rank = |node| (self.value(node).is_some(), node);
        let (a, b) = if commutes && rank(a) > rank(b) {
            (b, a)
        } else {
            (a, b)
        };
        let simpler = match (self.value(a), self.value(b)) {
            (Some(a), Some(b)) => Some(self.constant(op.apply(a, b))),
            (None, Some(b)) => self.simplify_with_constant(op, a, b),
            (Some(a), None) if op == Less && a != !0 => {
                let at_most = self.with_constant(Less, b, a + 1);
                Some(self.not(at_most))
            }
            _ => self.simplify_pair(op, a, b),
        };
        simpler.unwrap_or_else(|| {
            let (may, must) = known_result(op, self.known(a), self.known(b));
            self.add(Op::Binary(op, a, b), may, must)
        })
    }

    /// `(rest, c)` if `node` is `rest op c`.
    pub fn split_constant(&self, op: Binary, node: Node) -> Option<(Node, u64)> {
        match self.op(node) {
            Op::Binary(found, rest, constant) if found == op => Some((rest, self.value(constant)?)),
            _ => None,
        }
    }

    /// `(rest, c)` if `node` is `rest | c`, with every bit of `c` below those of `rest`.
    fn split_low_bits(&self, node: Node) -> Option<(Node, u64, u64)> {
        let (rest, low) = self.split_constant(Or, node)?;
        let below = ones(self.may(rest).trailing_zeros() as usize);
        (low <= below).then_some((rest, low, below))
    }

    fn simplify_with_constant(&mut self, op: Binary, a: Node, b: u64) -> Option<Node> {
        let Known { may, must } = self.known(a);
        if let Op::Mux(condition, x, y) = self.op(a)
            && let (Some(x), Some(y)) = (self.value(x), self.value(y))
        {
            let (x, y) = (self.constant(op.apply(x, b)), self.constant(op.apply(y, b)));
            return Some(self.mux(condition, x, y));
        }
        if let (Or | Xor | Add, Some((rest, first))) = (op, self.split_constant(op, a)) {
            return Some(self.with_constant(op, rest, op.apply(first, b)));
        }
        Some(match op {
            And => self.field(a, 0, b),
            Or if b & !must == 0 => a,
            Xor | Add if b & may == 0 => self.with_constant(Or, a, b),
            Xor => {
                let (rest, set) = self.split_constant(Or, a)?;
                let rest = self.field(rest, 0, !set);
                let flipped = self.with_constant(Xor, rest, b & self.may(rest));
                self.with_constant(Or, flipped, (set ^ b) & !self.may(rest))
            }
            Add => {
                let unsplit = (a, 0, ones(may.trailing_zeros() as usize));
                let (rest, low, below) = self.split_low_bits(a).unwrap_or(unsplit);
                let total = b.wrapping_add(low);
                if rest == a && total & below == 0 {
                    return None;
                }
                let high = self.with_constant(Add, rest, total & !below);
                self.with_constant(Or, high, total & below)
            }
            Subtract => self.with_constant(Add, a, b.wrapping_neg()),
            Multiply if b == 0 => Node::ZERO,
            Multiply if b.is_power_of_two() => self.field(a, b.trailing_zeros() as i8, !0),
            Divide if b.is_power_of_two() => self.field(a, -(b.trailing_zeros() as i8), !0),
            Divide if b > may => Node::ZERO,
            Divide if b > 0 => {
                // From 16 up, since vectors can take the upper half of a product.
                let exact =
                    |&shift: &u32| u128::from(b - (1 << shift) % b) * u128::from(may) < 1 << shift;
                let shift = (16..64).find(exact)?;
                let reciprocal = (1_u64 << shift).div_ceil(b);
                may.checked_mul(reciprocal)?;
                let product = self.with_constant(Multiply, a, reciprocal);
                self.field(product, -(shift as i8), smear(may / b))
            }
            ShiftLeft => self.field(a, (b % 64) as i8, !0),
            ShiftRight => self.field(a, -((b % 64) as i8), !0),
            Equal if b & !may != 0 || must & !b != 0 => Node::ZERO,
            Equal if may.is_power_of_two() => {
                let bit = self.parity(a);
                self.with_constant(Xor, bit, u64::from(b == 0))
            }
            Equal => {
                if let Some((rest, flipped)) = self.split_constant(Xor, a) {
                    return Some(self.with_constant(Equal, rest, b ^ flipped));
                }
                // The clocks of a pass then share the few low bits that say where a cell starts.
                if let Op::Field(sum, 0, mask @ (3 | 7 | 15)) = self.op(a)
                    && let Some((rest, step)) = self.split_constant(Add, sum)
                {
                    let low = self.field(rest, 0, mask);
                    return Some(self.with_constant(Equal, low, b.wrapping_sub(step) & mask));
                }
                let (rest, set) = self.split_constant(Or, a)?;
                let rest = self.field(rest, 0, !set);
                self.with_constant(Equal, rest, b & !set)
            }
            Less if may < b => Node::ONE,
            Less if must >= b => Node::ZERO,
            Less => {
                let unsplit = (a, 0, ones(may.trailing_zeros() as usize));
                let (rest, low, below) = self.split_low_bits(a).unwrap_or(unsplit);
                let bound = (b - low).checked_add(below)? & !below;
                if (rest, bound) == (a, b) {
                    return None;
                }
                self.with_constant(Less, rest, bound)
            }
            _ => return None,
        })
    }

    /// `a | b`, left as it is.
    fn join(&mut self, a: Node, b: Node) -> Node {
        let (may, must) = known_result(Or, self.known(a), self.known(b));
        self.add(Op::Binary(Or, a, b), may, must)
    }

    fn simplify_pair(&mut self, op: Binary, a: Node, b: Node) -> Option<Node> {
        match op {
            And | Or if a == b => return Some(a),
            Xor | Subtract | Less if a == b => return Some(Node::ZERO),
            Equal if a == b => return Some(Node::ONE),
            Equal if self.may(a) | self.may(b) == 1 => {
                let differ = self.binary(Xor, a, b);
                return Some(self.not(differ));
            }
            Xor | Add if self.may(a) & self.may(b) == 0 => return Some(self.binary(Or, a, b)),
            _ => {}
        }
        for (a, b) in [(a, b), (b, a)] {
            if let (Or | Xor | Add, Some((rest, constant))) = (op, self.split_constant(op, a)) {
                let inner = self.binary(op, rest, b);
                return Some(self.with_constant(op, inner, constant));
            }
            if op == Or && self.may(a) & self.may(b) == 0 {
                // The older parts of an address are joined first, since other clocks share them.
                if let Op::Binary(Or, old, new) = self.op(b)
                    && a < new
                    && self.value(new).is_none()
                    && self.may(old) & self.may(new) == 0
                {
                    let shared = self.binary(Or, a, old);
                    return Some(self.join(shared, new));
                }
                if let Some((rest, flipped)) = self.split_constant(Xor, b)
                    && let (Op::Field(x, ..), Op::Field(y, ..)) = (self.op(a), self.op(rest))
                    && x == y
                    && self.may(a) & (self.may(rest) | flipped) == 0
                {
                    let whole = self.binary(Or, a, rest);
                    return Some(self.with_constant(Xor, whole, flipped));
                }
            }
            if let (Add, Some((rest, low, _))) = (op, self.split_low_bits(a)) {
                let inner = self.binary(Add, rest, b);
                return Some(self.with_constant(Add, inner, low));
            }
        }
        if let (Or, Op::Field(x, first, low), Op::Field(y, second, high)) =
            (op, self.op(a), self.op(b))
            && (x, first) == (y, second)
        {
            return Some(self.field(x, first, low | high));
        }
        None
    }
}

/// The bits of `a op b` that may be 1, and those that must.
fn known_result(op: Binary, a: Known, b: Known) -> (u64, u64) {
    let differ = (a.must & !b.may) | (b.must & !a.may);
    let low_zeros = ones((a.may | b.may).trailing_zeros() as usize);
    match op {
        And => (a.may & b.may, a.must & b.must),
        Or => (a.may | b.may, a.must | b.must),
        Xor => ((a.may | b.may) & !(a.must & b.must), differ),
        Add => (smear(a.may.saturating_add(b.may)) & !low_zeros, 0),
        Subtract => (!low_zeros, 0),
        Multiply => (smear(a.may.saturating_mul(b.may)), 0),
        Divide | ShiftRight => (smear(a.may), 0),
        ShiftLeft => (smear(a.may.saturating_mul(1 << b.may.min(63))), 0),
        Equal => (u64::from(differ == 0), 0),
        Less => (u64::from(a.must < b.may), u64::from(a.may < b.must)),
    }
}

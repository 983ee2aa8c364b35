//! Each operation of the circuit, on vectors.

use std::collections::BTreeMap;

use super::{Form, LIMB, Lane, Pack, Vectoriser, distinct};
use crate::graph::Lanes::*;
use crate::graph::{Binary, Node, Op, shifted};

impl Vectoriser<'_> {
    /// Another node on the same clocks.
    pub(super) fn beside(pack: Pack, node: Node) -> Pack {
        pack.map(|lane| Some(Lane { node, ..lane? }))
    }

    /// `node` on the clocks of `pack`, from its operands. `None` if vectors cannot do it.
    pub(super) fn operation(&mut self, node: Node, pack: Pack, form: Form) -> Option<Node> {
        let of = |operand| Self::beside(pack, operand);
        let is_condition = |operand| self.may(of(operand)) <= 1;
        let op = self.circuit.graph.op(node);
        Some(match (op, form) {
            (Op::Mux(condition, a, b), _) => {
                self.choose(of(condition), [a, b].map(|arm| Some(of(arm))), form)
            }
            (Op::Binary(op @ (Binary::And | Binary::Or | Binary::Xor), a, b), Form::Mask)
                if is_condition(a) && is_condition(b) =>
            {
                self.logic(op, of(a), of(b))
            }
            (Op::Binary(Binary::Equal, a, b), Form::Mask) => self.equal(of(a), of(b)),
            (Op::Binary(Binary::Less, a, b), Form::Mask) => self.less(of(a), of(b)),
            (Op::Field(a, shift @ ..=0, 1), Form::Mask) => {
                let place = shift.unsigned_abs() as usize;
                let (limb, bit) = (
                    self.limb(of(a), place / LIMB),
                    self.graph.filled(1 << (place % LIMB)),
                );
                let found = self.graph.lanes(And, limb, bit);
                self.graph.lanes(Equal, found, bit)
            }
            (_, Form::Mask) => {
                let levels = self.operation(node, pack, Form::Limb(0))?;
                self.mask_of(levels)
            }
            (Op::Binary(op, a, b), Form::Limb(0))
                if matches!(op, Binary::Equal | Binary::Less)
                    || matches!(op, Binary::And | Binary::Or | Binary::Xor)
                        && is_condition(a)
                        && is_condition(b) =>
            {
                let mask = self.operation(node, pack, Form::Mask)?;
                self.graph.unary(ShiftRight(15), mask)
            }
            (Op::Binary(op, a, b), Form::Limb(limb)) => self.arithmetic(op, of(a), of(b), limb)?,
            (Op::Field(a, shift, mask), Form::Limb(limb)) => self.field(of(a), shift, mask, limb),
            (Op::Parity(a), Form::Limb(0)) => self.parity(of(a)),
            (
                Op::Load {
                    memory, address, ..
                },
                Form::Limb(limb),
            ) => {
                let mut all = self.graph.filled(0);
                for (shift, mask) in self.moved_bits(memory.into())? {
                    let part = self.field(of(address), shift, mask, limb);
                    all = self.graph.lanes(Or, all, part);
                }
                all
            }
            _ => return None,
        })
    }

    fn limb(&mut self, pack: Pack, limb: usize) -> Node {
        self.vector(pack, Form::Limb(limb))
    }

    fn limbs(&self, a: Pack, b: Pack) -> usize {
        ((self.may(a) | self.may(b) | 1).ilog2() as usize) / LIMB + 1
    }

    /// An arm that is missing is zero. Each is skipped when no lane takes it, if that pays.
    fn choose(&mut self, condition: Pack, arms: [Option<Pack>; 2], form: Form) -> Node {
        let zeros = self.graph.filled(0);
        if let [same] = distinct(self.words(condition))[..] {
            let [a, b] = arms.map(|arm| arm.map_or(zeros, |arm| self.vector(arm, form)));
            return self.graph.mux(same, a, b);
        }
        let mask = self.vector(condition, Form::Mask);
        let masks = [mask, self.graph.inverse(mask)];
        let [a, b] = [0, 1].map(|side| {
            let needed = self.graph.unary(Any, masks[side]);
            let arm = arms[side].map_or(zeros, |arm| self.vector(arm, form));
            let kept = self.graph.lanes(And, arm, masks[side]);
            match self.graph.vector_value(arm) {
                Some(_) => kept,
                None => self.graph.guard(needed, kept),
            }
        });
        self.graph.lanes(Or, a, b)
    }

    fn logic(&mut self, op: Binary, a: Pack, b: Pack) -> Node {
        if op == Binary::And {
            // The cheaper side decides whether the dearer is worked out.
            let cost = |pack: Pack| match distinct(self.words(pack)).len() {
                1 => -1.0,
                _ => (pack.iter().flatten())
                    .fold(0.0, |most, &lane| self.origins.cost(lane).max(most)),
            };
            let (first, second) = if cost(a) <= cost(b) { (a, b) } else { (b, a) };
            return self.choose(first, [Some(second), None], Form::Mask);
        }
        let [a, b] = [a, b].map(|side| self.vector(side, Form::Mask));
        self.graph
            .lanes(if op == Binary::Or { Or } else { Xor }, a, b)
    }

    pub(super) fn equal(&mut self, a: Pack, b: Pack) -> Node {
        let mut all = self.graph.filled(!0);
        for limb in 0..self.limbs(a, b) {
            let (a, b) = (self.limb(a, limb), self.limb(b, limb));
            let same = self.graph.lanes(Equal, a, b);
            all = self.graph.lanes(And, all, same);
        }
        all
    }

    fn less(&mut self, a: Pack, b: Pack) -> Node {
        let (mut below, may) = (self.graph.filled(0), self.may(a) | self.may(b));
        for limb in 0..self.limbs(a, b) {
            let (a, b) = (self.limb(a, limb), self.limb(b, limb));
            let same = self.graph.lanes(Equal, a, b);
            let earlier = self.graph.lanes(And, same, below);
            let here = self.below(a, b, may >> (LIMB * limb));
            below = self.graph.lanes(Or, here, earlier);
        }
        below
    }

    /// Unsigned. `may` holds the bits that either can have.
    fn below(&mut self, a: Node, b: Node, may: u64) -> Node {
        if self.graph.vector_value(b) == Some(0) {
            return b;
        }
        let sign = self.graph.filled(may as u16 & 0x8000);
        let [a, b] = [a, b].map(|side| self.graph.lanes(Xor, side, sign));
        self.graph.lanes(SignedLess, a, b)
    }

    fn arithmetic(&mut self, op: Binary, a: Pack, b: Pack, limb: usize) -> Option<Node> {
        let lanes = match op {
            Binary::And => And,
            Binary::Or => Or,
            Binary::Xor => Xor,
            Binary::Add if limb < 2 => Add,
            Binary::Subtract if limb < 2 => Subtract,
            Binary::Multiply if limb < 2 => Multiply,
            _ => return None,
        };
        let (x, y) = (self.limb(a, limb), self.limb(b, limb));
        if limb == 0 || matches!(lanes, And | Or | Xor) {
            return Some(self.graph.lanes(lanes, x, y));
        }
        let (x0, y0, may) = (self.limb(a, 0), self.limb(b, 0), self.may(a) | self.may(b));
        let (plain, low) = (
            self.graph.lanes(lanes, x, y),
            self.graph.lanes(lanes, x0, y0),
        );
        // A comparison that holds is -1.
        Some(match lanes {
            Add => {
                let carry = self.below(low, y0, !0);
                self.graph.lanes(Subtract, plain, carry)
            }
            Subtract => {
                let borrow = self.below(x0, y0, may);
                self.graph.lanes(Add, plain, borrow)
            }
            _ => {
                let mut sum = self.graph.lanes(MultiplyHigh, x0, y0);
                for (high, low) in [(x, y0), (y, x0)] {
                    let product = self.graph.lanes(Multiply, high, low);
                    sum = self.graph.lanes(Add, sum, product);
                }
                sum
            }
        })
    }

    fn field(&mut self, a: Pack, shift: i8, mask: u64, limb: usize) -> Node {
        let (wanted, may) = ((mask >> (LIMB * limb)) as u16, self.may(a));
        let (mut all, mut present) = (self.graph.filled(0), 0);
        for from in 0..4 {
            let places = i32::from(shift) + LIMB as i32 * (from as i32 - limb as i32);
            if places.abs() >= LIMB as i32 {
                continue;
            }
            let bits = shifted(may >> (LIMB * from) & 0xffff, places as i8) as u16;
            if bits & wanted != 0 {
                let (source, distance) = (self.limb(a, from), places.unsigned_abs() as u8);
                let op = if places < 0 {
                    ShiftRight(distance)
                } else {
                    ShiftLeft(distance)
                };
                let moved = self.graph.unary(op, source);
                (all, present) = (self.graph.lanes(Or, all, moved), present | bits);
            }
        }
        let kept = self
            .graph
            .filled(if present & !wanted == 0 { !0 } else { wanted });
        self.graph.lanes(And, all, kept)
    }

    fn parity(&mut self, a: Pack) -> Node {
        let mut all = self.graph.filled(0);
        for limb in 0..self.limbs(a, a) {
            let limb = self.limb(a, limb);
            all = self.graph.lanes(Xor, all, limb);
        }
        for places in [8, 4, 2, 1] {
            let moved = self.graph.unary(ShiftLeft(places), all);
            all = self.graph.lanes(Xor, all, moved);
        }
        self.graph.unary(ShiftRight(15), all)
    }

    /// The mask for each shift, if a memory is a table that only moves the bits of its address.
    fn moved_bits(&self, memory: usize) -> Option<BTreeMap<i8, u64>> {
        let memory = Some(&self.circuit.memories[memory]).filter(|memory| memory.is_table)?;
        let mut fields = BTreeMap::new();
        for bit in 0..memory.initial.len().ilog2() as i8 {
            for place in (0..64).filter(|place| memory.initial[1 << bit] >> place & 1 != 0) {
                *fields.entry(place - bit).or_default() |= 1 << place;
            }
        }
        let moved = |address| {
            (fields.iter()).fold(0, |all, (&shift, mask)| {
                all | shifted(address, shift) & mask
            })
        };
        let fits = (0..)
            .zip(&memory.initial)
            .all(|(address, &word)| moved(address) == word);
        fits.then_some(fields)
    }
}

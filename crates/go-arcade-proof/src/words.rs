//! Logic on words, whose least significant bit comes first.

use crate::graph::{Bit, Graph, HIGH, LOW};

pub(crate) fn constant(value: u64, width: usize) -> Vec<Bit> {
    let level = |place| place < 64 && value >> place & 1 == 1;
    (0..width).map(|place| LOW ^ level(place)).collect()
}

pub(crate) fn resized(word: &[Bit], width: usize, signed: bool) -> Vec<Bit> {
    let filling = word.last().filter(|_| signed).unwrap_or(&LOW);
    let bit = |place| *word.get(place).unwrap_or(filling);
    (0..width).map(bit).collect()
}

pub(crate) fn inverse(word: &[Bit]) -> Vec<Bit> {
    word.iter().map(|&bit| !bit).collect()
}

impl Graph {
    pub fn all(&mut self, bits: &[Bit]) -> Bit {
        bits.iter().fold(HIGH, |all, &bit| self.and(all, bit))
    }

    pub fn any(&mut self, bits: &[Bit]) -> Bit {
        !self.all(&inverse(bits))
    }

    pub fn bitwise(
        &mut self,
        a: &[Bit],
        b: &[Bit],
        gate: impl Fn(&mut Self, Bit, Bit) -> Bit,
    ) -> Vec<Bit> {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    pub fn choose(&mut self, select: Bit, high: &[Bit], low: &[Bit]) -> Vec<Bit> {
        self.bitwise(high, low, |graph, high, low| graph.mux(select, high, low))
    }

    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let differences = self.bitwise(a, b, Self::xor);
        !self.any(&differences)
    }

    pub fn spells(&mut self, word: &[Bit], value: usize) -> Bit {
        self.equal(word, &constant(value as u64, word.len()))
    }

    /// Compares unsigned words.
    pub fn less(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let pairs = a.iter().zip(b);
        pairs.fold(LOW, |less, (&a, &b)| self.majority(!a, b, less))
    }

    /// The sum, and the carry out of each bit.
    pub fn add(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> (Vec<Bit>, Vec<Bit>) {
        let place = |(&a, &b)| {
            let half = self.xor(a, b);
            let sum = self.xor(half, carry);
            carry = self.majority(a, b, carry);
            (sum, carry)
        };
        a.iter().zip(b).map(place).unzip()
    }

    /// Bit `n` of the result is bit `n + direction * amount` of `word`, or else `filling`.
    pub fn shift(
        &mut self,
        word: &[Bit],
        amount: &[Bit],
        direction: i64,
        filling: Bit,
    ) -> Vec<Bit> {
        let mut word = word.to_vec();
        for (place, &select) in amount.iter().enumerate() {
            let from = |to| usize::try_from(to + (direction << place.min(40))).ok();
            let bit = |to| *from(to).and_then(|from| word.get(from)).unwrap_or(&filling);
            let moved: Vec<_> = (0..word.len() as i64).map(bit).collect();
            word = self.choose(select, &moved, &word);
        }
        word
    }

    /// The entry that `index` names, where those past the end are 0.
    pub fn look_up(&mut self, entries: &[Bit], index: &[Bit]) -> Bit {
        let Some((&top, rest)) = index.split_last().filter(|_| !entries.is_empty()) else {
            return *entries.first().unwrap_or(&LOW);
        };
        let (low, high) = entries.split_at(entries.len().min(1 << rest.len().min(30)));
        let (high, low) = (self.look_up(high, rest), self.look_up(low, rest));
        self.mux(top, high, low)
    }
}

//! Logic as a graph of multiplexers, in which equal gates are made only once.

use std::ops::{BitXor, Not};

use rustc_hash::FxHashMap;

/// A node of a graph, or its inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bit(u32);

pub(crate) const LOW: Bit = Bit(0);
pub(crate) const HIGH: Bit = Bit(1);

impl Bit {
    pub fn of_node(node: usize) -> Self {
        Self(2 * node as u32)
    }

    pub fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    /// Its levels, given those of every node.
    pub fn levels(self, nodes: &[Levels]) -> Levels {
        nodes[self.node()] ^ everywhere(self.is_inverted())
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self ^ true
    }
}

impl BitXor<bool> for Bit {
    type Output = Self;

    fn bitxor(self, invert: bool) -> Self {
        Self(self.0 ^ u32::from(invert))
    }
}

/// A signal's level in each of many trials.
pub(crate) type Levels = u128;

pub(crate) fn everywhere(level: bool) -> Levels {
    Levels::from(level).wrapping_neg()
}

/// The select, the value while that is high, and the value while it is low.
pub(crate) type Gate = [Bit; 3];

/// Node 0 is the constant, and each gate comes after its inputs.
#[derive(Clone)]
pub(crate) struct Graph {
    /// `None` for a variable.
    pub gates: Vec<Option<Gate>>,
    known: FxHashMap<Gate, Bit>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            gates: vec![None],
            known: FxHashMap::default(),
        }
    }
}

impl Graph {
    pub fn variable(&mut self) -> Bit {
        self.gates.push(None);
        Bit::of_node(self.gates.len() - 1)
    }

    pub fn mux(&mut self, select: Bit, high: Bit, low: Bit) -> Bit {
        if select.is_inverted() {
            return self.mux(!select, low, high);
        }
        let given = |arm: Bit, level: Bit| match arm.node() == select.node() {
            true => level ^ arm.is_inverted(),
            false => arm,
        };
        match (given(high, HIGH), given(low, LOW)) {
            _ if select == LOW => low,
            (high, low) if high == low => low,
            (high, LOW) => self.and(select, high),
            (LOW, low) => self.and(!select, low),
            (high, HIGH) => self.or(!select, high),
            (HIGH, low) => self.or(select, low),
            (high, low) if high == !low => {
                let other = low ^ low.is_inverted();
                let (first, second) = (select.min(other), select.max(other));
                self.gate([first, !second, second]) ^ low.is_inverted()
            }
            (high, low) => {
                let invert = low.is_inverted();
                self.gate([select, high ^ invert, low ^ invert]) ^ invert
            }
        }
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a.min(b), a.max(b)) {
            (first, second) if first == LOW || first == !second => LOW,
            (first, second) if first == HIGH || first == second => second,
            (first, second) => self.gate([first, second, LOW]),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        self.mux(a, !b, b)
    }

    pub fn majority(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        let differ = self.xor(a, b);
        self.mux(differ, c, a.min(b))
    }

    fn gate(&mut self, gate: Gate) -> Bit {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(Some(gate));
            Bit::of_node(self.gates.len() - 1)
        })
    }

    /// Fills in the levels of the gates from those of the variables.
    pub fn simulate(&self, nodes: &mut [Levels]) {
        for (node, gate) in self.gates.iter().enumerate() {
            if let Some(gate) = gate {
                let [select, high, low] = gate.map(|bit| bit.levels(nodes));
                nodes[node] = low ^ (select & (high ^ low));
            }
        }
    }
}

/// What a variable stands for in a [`Transcript`].
#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    /// A bit of the new graph.
    Is(Bit),
    /// Another bit of the old graph.
    Follows(Bit),
    /// It is being copied, so to meet it again is to have gone round a loop.
    Open,
}

/// Copies logic from one graph to another, with its variables replaced.
pub(crate) struct Transcript {
    meanings: Vec<Option<Meaning>>,
}

impl Transcript {
    pub fn new() -> Self {
        Self {
            meanings: vec![Some(Meaning::Is(LOW))],
        }
    }

    pub fn define(&mut self, variable: Bit, meaning: Meaning) {
        *self.meaning(variable.node()) = Some(meaning);
    }

    pub fn meaning(&mut self, node: usize) -> &mut Option<Meaning> {
        if self.meanings.len() <= node {
            self.meanings.resize(node + 1, None);
        }
        &mut self.meanings[node]
    }

    /// `None` if `bit` depends on itself, or on a variable that has no meaning.
    pub fn copy(&mut self, bit: Bit, from: &Graph, to: &mut Graph) -> Option<Bit> {
        let node = bit.node();
        let copy = match self.meaning(node).replace(Meaning::Open) {
            Some(Meaning::Is(copy)) => copy,
            Some(Meaning::Follows(other)) => self.copy(other, from, to)?,
            Some(Meaning::Open) => return None,
            None => {
                let [select, high, low] = from.gates[node]?;
                match self.copy(select, from, to)? {
                    HIGH => self.copy(high, from, to)?,
                    LOW => self.copy(low, from, to)?,
                    select => {
                        let (high, low) = (self.copy(high, from, to)?, self.copy(low, from, to)?);
                        to.mux(select, high, low)
                    }
                }
            }
        };
        self.meanings[node] = Some(Meaning::Is(copy));
        Some(copy ^ bit.is_inverted())
    }
}

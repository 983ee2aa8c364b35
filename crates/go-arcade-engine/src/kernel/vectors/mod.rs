//! Works out eight clocks at once, where the same logic is applied to each.
//!
//! A pass has already been unrolled into words. Starting from the traced pins and the checks, this
//! follows eight clocks' values back together, through pipelines, for as long as they come from
//! the same node of the circuit. Counters and other logic that feeds itself stay as words.

mod operations;
mod origins;
mod words;

use rustc_hash::FxHashMap;

use crate::circuit::Circuit;
use crate::graph::{Binary, Graph, LANES, Lanes, Node};
pub use origins::{Lane, Origins};

/// A vector holds this many bits of each value. Wider ones take several: their limbs.
const LIMB: usize = 16;
/// Up to this many different values are cheaper as words.
const FEW: usize = 2;

/// Where each lane's value comes from. Nothing reads a lane that has none.
type Pack = [Option<Lane>; LANES];
/// The same values, as words of the unrolled pass.
type Words = [Option<Node>; LANES];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Limb(usize),
    /// A condition, as all ones or all zeros.
    Mask,
}

pub struct Vectoriser<'a> {
    circuit: &'a Circuit,
    graph: &'a mut Graph,
    origins: &'a Origins<'a>,
    made: FxHashMap<(Words, Form), Node>,
}

fn distinct(words: Words) -> Vec<Node> {
    let mut nodes = Vec::from_iter(words.into_iter().flatten());
    nodes.sort();
    nodes.dedup();
    nodes
}

impl<'a> Vectoriser<'a> {
    pub fn new(circuit: &'a Circuit, graph: &'a mut Graph, origins: &'a Origins) -> Self {
        Vectoriser {
            circuit,
            graph,
            origins,
            made: FxHashMap::default(),
        }
    }

    /// The trace words of eight clocks from `first`, two in each vector.
    pub fn trace(&mut self, first: usize) -> [Node; 4] {
        let (mut steady, mut moving) = (Vec::new(), Vec::new());
        for &node in &self.circuit.trace {
            let pack = std::array::from_fn(|lane| {
                Some(Lane {
                    node,
                    clock: first + lane,
                })
            });
            match distinct(self.words(pack))[..] {
                [word] => steady.push(word),
                _ => moving.push(pack),
            }
        }
        steady.sort();
        let steady = self.graph.fold(Binary::Or, steady, Node::ZERO);
        let [a, b, c, d] = [0, 1, 2, 3].map(|limb| {
            let start = self.gather([Some(steady); LANES], Form::Limb(limb));
            moving.iter().fold(start, |all, &pack| {
                let term = self.vector(pack, Form::Limb(limb));
                self.graph.lanes(Lanes::Or, all, term)
            })
        });
        [0, 1, 2, 3].map(|pair| {
            let low = self.graph.lanes(Lanes::Zip(1, pair >= 2), a, b);
            let high = self.graph.lanes(Lanes::Zip(1, pair >= 2), c, d);
            self.graph.lanes(Lanes::Zip(2, pair % 2 == 1), low, high)
        })
    }

    /// 1 if a condition has `level` on all of up to eight clocks, unless words would do as well.
    pub fn has_level(&mut self, node: Node, level: bool, clocks: &[usize]) -> Option<Node> {
        let pack = Self::pack(node, clocks);
        let mask = match self.origins.is_recurrent(node) {
            true => None,
            false => self.operation(node, pack, Form::Mask),
        }?;
        let wrong = if level {
            self.graph.inverse(mask)
        } else {
            mask
        };
        Some(self.none(wrong))
    }

    /// 1 if a register's next value is its present one on all of up to eight clocks.
    pub fn is_still(&mut self, register: usize, clocks: &[usize]) -> Node {
        let register = &self.circuit.registers[register];
        let [present, next] = [register.node, register.next].map(|node| Self::pack(node, clocks));
        let same = self.equal(present, next);
        let wrong = self.graph.inverse(same);
        self.none(wrong)
    }

    /// The last of `clocks` fills the lanes that are left.
    fn pack(node: Node, clocks: &[usize]) -> Pack {
        let clock = |lane: usize| clocks[lane.min(clocks.len() - 1)];
        std::array::from_fn(|lane| {
            Some(Lane {
                node,
                clock: clock(lane),
            })
        })
    }

    fn none(&mut self, mask: Node) -> Node {
        let any = self.graph.unary(Lanes::Any, mask);
        self.graph.not(any)
    }

    fn words(&self, pack: Pack) -> Words {
        pack.map(|lane| Some(self.origins.word(lane?)))
    }

    /// The bits that can be 1 in any lane.
    fn may(&self, pack: Pack) -> u64 {
        let words = self.words(pack).into_iter().flatten();
        words.fold(0, |all, word| all | self.graph.may(word))
    }

    fn vector(&mut self, pack: Pack, form: Form) -> Node {
        let words = self.words(pack);
        if let Some(&vector) = self.made.get(&(words, form)) {
            return vector;
        }
        let vector = match form {
            Form::Limb(limb) if limb > 3 || (self.may(pack) >> (LIMB * limb)) as u16 == 0 => {
                self.graph.filled(0)
            }
            _ if self.is_quickly_gathered(words, form) => self.gather(words, form),
            _ => self.by_origin(pack, form),
        };
        self.made.insert((words, form), vector);
        vector
    }

    /// Makes the lanes that share an origin together, and puts in the others as words.
    fn by_origin(&mut self, pack: Pack, form: Form) -> Node {
        let mut left = pack.map(|lane| Some(self.origins.of(lane?)));
        let mut nodes = Vec::from_iter(left.iter().flatten().map(|lane| lane.node));
        nodes.sort();
        nodes.dedup();
        let mut vector = None;
        for node in nodes {
            let is_own = |lane: &Lane| lane.node == node && !self.origins.is_given(*lane);
            let own = left.map(|lane| lane.filter(is_own));
            if self.origins.is_recurrent(node) || distinct(self.words(own)).len() <= FEW {
                continue;
            }
            let part = self.operation(node, own, form);
            let part = part.unwrap_or_else(|| self.lane_by_lane(node, own, form));
            vector = Some(self.overlay(vector, part, own.map(|lane| lane.is_some())));
            left = left.map(|lane| lane.filter(|lane| !own.contains(&Some(*lane))));
        }
        self.put_words(vector, self.words(left), form)
    }
}

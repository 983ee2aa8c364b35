//! One design in up to three forms, side by side and fed by the same pins.

use std::collections::BTreeMap;

use go_arcade_toolchain::json::Net;
use rustc_hash::FxHashMap;

use crate::graph::{Bit, Graph, Meaning, Transcript};

/// A form of the design.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Side {
    Source,
    /// A stepping stone. The proof needs to take nothing about it on trust.
    Retimed,
    Chip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Register,
    /// The level that a clock had a moment ago.
    Clock,
    /// One bit of a run of a RAM's words, as one read port sees it.
    Lane,
}

/// Something that the circuit remembers.
pub(crate) struct State {
    pub side: Side,
    pub kind: Kind,
    pub name: Option<String>,
    /// Whether it differs from what it was at power-on. For a lane, whether the word read does.
    pub variable: Bit,
    /// The variable stays 0 while the first of these does. Two states of a kind stay equal while
    /// all of these are. A register has only one: its variable's next value.
    pub causes: Vec<Bit>,
}

#[derive(Default)]
pub(crate) struct Model {
    pub graph: Graph,
    pub states: Vec<State>,
    /// What comes from outside, by name.
    pub inputs: BTreeMap<String, Bit>,
    /// What goes outside, by name: from the source, and from the chip. What one lacks is 0.
    pub outputs: BTreeMap<String, [Option<Bit>; 2]>,
    /// The source's registers that are read off the retimed form, and what must hold for that.
    pub retimings: Vec<(String, [Bit; 2])>,
    /// Each register of the source: its variable, inverted if it starts high.
    pub registers: FxHashMap<Net, Bit>,
    /// The node of every wire, as a place where the forms may agree, with the first that has it.
    pub wires: FxHashMap<usize, Side>,
}

impl Model {
    pub fn input(&mut self, name: &str) -> Bit {
        let input = self.inputs.entry(name.to_owned());
        *input.or_insert_with(|| self.graph.variable())
    }

    /// Replaces each register's variable, and leaves all else without a meaning.
    pub fn with_registers_as(&self, meaning: impl Fn(&State) -> Bit) -> Transcript {
        let mut transcript = Transcript::new();
        for state in self.states.iter().filter(|state| state.kind != Kind::Lane) {
            transcript.define(state.variable, Meaning::Is(meaning(state)));
        }
        transcript
    }

    /// For each node, whether one of the source's outputs depends on it.
    pub fn live_nodes(&self) -> Vec<bool> {
        let states = self.states.iter();
        let causes: FxHashMap<_, _> = states.map(|s| (s.variable.node(), &s.causes)).collect();
        let mut live = vec![false; self.graph.gates.len()];
        let mut waiting: Vec<_> = self.outputs.values().filter_map(|bits| bits[0]).collect();
        while let Some(node) = waiting.pop().map(Bit::node) {
            if !std::mem::replace(&mut live[node], true) {
                waiting.extend(self.graph.gates[node].iter().flatten());
                waiting.extend(causes.get(&node).copied().into_iter().flatten());
            }
        }
        live
    }
}

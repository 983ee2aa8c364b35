//! One step of a model, from any state in which the claims hold.
//!
//! Equal states share a variable here, so the forms are logic on the same inputs. Each wire that
//! proves equal to an earlier one is replaced by it, which keeps every question small.

use rustc_hash::FxHashMap;

use crate::claims::Claims;
use crate::graph::{Bit, Graph, HIGH, LOW};
use crate::model::{Model, Side};
use crate::ranges::Range;
use crate::solver::{Answer, Solver};
use crate::trials::Trials;

/// How many earlier wires a wire is compared with, and for how many conflicts each.
const LOOKALIKES: usize = 4;
const EFFORT_PER_WIRE: u32 = 1000;

pub(crate) struct Step<'a> {
    model: &'a Model,
    graph: Graph,
    copies: Vec<Option<Bit>>,
    /// The model's node for each variable of `graph`.
    originals: FxHashMap<usize, usize>,
    wires_by_print: FxHashMap<u64, Vec<Bit>>,
    solver: Solver,
}

impl<'a> Step<'a> {
    pub fn new(model: &'a Model, claims: &Claims) -> Self {
        let mut graph = Graph::default();
        let mut copies = vec![None; model.graph.gates.len()];
        let mut originals = FxHashMap::default();
        let mut variable = |original: Bit| {
            let variable = graph.variable();
            originals.insert(variable.node(), original.node());
            Some(variable)
        };
        copies[0] = Some(LOW);
        for &input in model.inputs.values() {
            copies[input.node()] = variable(input);
        }
        for (index, (state, leader)) in model.states.iter().zip(&claims.leaders).enumerate() {
            copies[state.variable.node()] = match *leader {
                None => Some(LOW),
                Some(leader) if leader == index => variable(state.variable),
                Some(leader) => copies[model.states[leader].variable.node()],
            };
        }
        let mut in_bounds = HIGH;
        for bound in &claims.bounds {
            let word = bound
                .now
                .iter()
                .filter_map(|bit| Some(copies[bit.node()]? ^ bit.is_inverted()));
            let holds = bound.range.holds(&mut graph, &Vec::from_iter(word));
            in_bounds = graph.and(in_bounds, holds);
        }
        Self {
            model,
            solver: Solver::new(&graph, in_bounds),
            graph,
            copies,
            originals,
            wires_by_print: [(0, vec![LOW])].into_iter().collect(),
        }
    }

    /// Whether two bits of the model are equal. If not, it gives the model's variables that are high.
    pub fn compare(&mut self, pair: [Bit; 2], trials: &Trials, effort: &mut u32) -> Answer {
        let [a, b] = pair.map(|bit| self.copy(bit, trials));
        self.ask(a, b, effort)
    }

    pub fn is_within(
        &mut self,
        range: &Range,
        word: &[Bit],
        trials: &Trials,
        effort: &mut u32,
    ) -> Answer {
        if range.says_nothing() {
            return Answer::Equal;
        }
        let word: Vec<_> = word.iter().map(|&bit| self.copy(bit, trials)).collect();
        let holds = range.holds(&mut self.graph, &word);
        self.ask(holds, HIGH, effort)
    }

    fn ask(&mut self, a: Bit, b: Bit, effort: &mut u32) -> Answer {
        match self.solver.compare(&self.graph, a, b, effort) {
            Answer::Differ(high) => Answer::Differ(
                high.iter()
                    .filter_map(|node| self.originals.get(node))
                    .copied()
                    .collect(),
            ),
            answer => answer,
        }
    }

    fn copy(&mut self, bit: Bit, trials: &Trials) -> Bit {
        let node = bit.node();
        let copy = self.copies[node].unwrap_or_else(|| {
            let [select, high, low] =
                self.model.graph.gates[node].expect("each variable has a copy");
            let copy = match self.copy(select, trials) {
                HIGH => self.copy(high, trials),
                LOW => self.copy(low, trials),
                select => {
                    let [high, low] = [high, low].map(|arm| self.copy(arm, trials));
                    self.graph.mux(select, high, low)
                }
            };
            match self.model.wires.get(&node) {
                Some(&side) => self.earliest_equal(copy, side, trials.print(node)),
                None => copy,
            }
        });
        self.copies[node] = Some(copy);
        copy ^ bit.is_inverted()
    }

    fn earliest_equal(&mut self, wire: Bit, side: Side, (print, invert): (u64, bool)) -> Bit {
        let wire = wire ^ invert;
        let lookalikes = self.wires_by_print.entry(print).or_default();
        if lookalikes.contains(&wire) {
            return wire ^ invert;
        }
        for &other in lookalikes
            .iter()
            .take(if side == Side::Source { 0 } else { LOOKALIKES })
        {
            if let Answer::Equal = self
                .solver
                .compare(&self.graph, wire, other, &mut { EFFORT_PER_WIRE })
            {
                return other ^ invert;
            }
        }
        lookalikes.push(wire);
        wire ^ invert
    }
}

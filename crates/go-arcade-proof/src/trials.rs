//! Disproves claims by simulation, which is far cheaper than a call of the solver.
//!
//! A trial is one step from any state in which the claims hold, reachable or not. Trials are made
//! by changing one that has just disproved something, since the next bit of a counter needs all the
//! rare conditions that the last did.

use fastrand::Rng;

use crate::claims::{Claims, Refuted};
use crate::graph::{Bit, Levels, everywhere};
use crate::model::Model;

/// How many rounds in a row may disprove nothing.
const PATIENCE: u32 = 2;

pub(crate) struct Trials<'a> {
    model: &'a Model,
    variables: Vec<usize>,
    nodes: Vec<Levels>,
    /// For each wire, a hash of all the levels that it has had, the same for its inverse.
    prints: Vec<u64>,
    at_start: Vec<bool>,
    rng: Rng,
}

impl<'a> Trials<'a> {
    pub fn new(model: &'a Model) -> Self {
        let gates = &model.graph.gates;
        let mut nodes = vec![0; gates.len()];
        model.graph.simulate(&mut nodes);
        Self {
            model,
            variables: (1..gates.len())
                .filter(|&node| gates[node].is_none())
                .collect(),
            prints: vec![0; gates.len()],
            at_start: nodes.iter().map(|&levels| levels != 0).collect(),
            nodes,
            rng: Rng::with_seed(1),
        }
    }

    /// Wires that are always equal have the same print, once each is inverted if this says so.
    pub fn print(&self, node: usize) -> (u64, bool) {
        (self.prints[node], self.at_start[node])
    }

    /// Weakens the claims by the trial in which just the variables `high` are, and by others like it.
    pub fn explore(&mut self, claims: &mut Claims, high: &[usize]) -> bool {
        let mut base = vec![false; self.nodes.len()];
        high.iter().for_each(|&node| base[node] = true);
        let (mut latest, mut idle_rounds, mut weakened) = (Refuted::default(), 0, false);
        while idle_rounds < PATIENCE {
            let valid = self.vary(claims, &base, &latest);
            self.model.graph.simulate(&mut self.nodes);
            self.take_prints(valid);
            let refuted = claims.weaken(self.model, &self.nodes, valid);
            idle_rounds += 1;
            if refuted.trials != 0 {
                let turn = self.rng.u32(..Levels::BITS);
                let trial =
                    (refuted.trials.rotate_right(turn).trailing_zeros() + turn) % Levels::BITS;
                for &node in &self.variables {
                    base[node] = self.nodes[node] >> trial & 1 == 1;
                }
                (latest, idle_rounds, weakened) = (refuted, 0, true);
            }
        }
        weakened
    }

    /// One in 2^`rarity` of the trials, but never the first, which stays as the base.
    fn some(&mut self, rarity: u32) -> Levels {
        (0..rarity).fold(!1, |trials, _| trials & self.rng.u128(..))
    }

    /// Sets the variables, and gives the trials in which the claims hold.
    fn vary(&mut self, claims: &Claims, base: &[bool], latest: &Refuted) -> Levels {
        const OFTEN: Levels = 0xffff_ffff << 96;
        const SOMETIMES: Levels = Levels::MAX << 48;
        let states = &self.model.states;
        for index in 0..self.variables.len() {
            let changes = self.some(1) & (OFTEN | self.some(2) & (SOMETIMES | self.some(2)));
            let node = self.variables[index];
            self.nodes[node] = everywhere(base[node]) ^ changes;
        }
        for &state in &latest.states {
            self.nodes[states[state].variable.node()] ^= self.some(1);
        }
        for (index, bound) in claims.bounds.iter().enumerate() {
            for limit in [bound.range.low, bound.range.high] {
                let trials = self.some(if latest.bounds.contains(&index) { 2 } else { 6 });
                for (place, bit) in bound.now.iter().enumerate() {
                    self.set(*bit, limit >> place & 1 == 1, trials);
                }
            }
        }
        self.follow_leaders(claims);
        for bound in &claims.bounds {
            let trials = bound.range.broken_in(&bound.now, &self.nodes);
            for node in bound.now.iter().map(|bit| bit.node()) {
                self.set(Bit::of_node(node), base[node], trials);
            }
        }
        self.follow_leaders(claims);
        let broken = claims
            .bounds
            .iter()
            .map(|bound| bound.range.broken_in(&bound.now, &self.nodes));
        broken.fold(Levels::MAX, |valid, broken| valid & !broken)
    }

    fn set(&mut self, bit: Bit, level: bool, trials: Levels) {
        self.nodes[bit.node()] ^= (bit.levels(&self.nodes) ^ everywhere(level)) & trials;
    }

    fn follow_leaders(&mut self, claims: &Claims) {
        let states = &self.model.states;
        for (state, leader) in states.iter().zip(&claims.leaders) {
            let levels = leader.map_or(0, |leader| states[leader].variable.levels(&self.nodes));
            self.nodes[state.variable.node()] = levels;
        }
    }

    /// Claims only weaken, so a trial that was ever valid stays so.
    fn take_prints(&mut self, valid: Levels) {
        let mix = |print: u64, levels: u64| {
            (print.rotate_left(23) ^ levels).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        for &node in self.model.wires.keys() {
            let levels = (self.nodes[node] ^ everywhere(self.at_start[node])) & valid;
            self.prints[node] = mix(mix(self.prints[node], levels as u64), (levels >> 64) as u64);
        }
    }
}

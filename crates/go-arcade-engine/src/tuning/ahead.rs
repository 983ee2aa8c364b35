//! Plans for a run that will have no tuner, such as one in a browser.

use super::Tuner;
use super::planner::{Planner, WORTH_A_RISK};
use super::profile::Candidates;
use crate::circuit::Circuit;
use crate::graph::Op;
use crate::kernel::{Assumption, Program};

/// What an operation adds to the page and to the browser's compiling, in operations of a mean pass.
const PRICE_OF_SIZE: f64 = 0.012;

/// A failure of fewer blocks than this is brief: well under a frame of VGA.
const BRIEF: f64 = 4096.0;

impl Tuner {
    /// Programs to try in turn on each block, the fastest first.
    ///
    /// The bold one takes later play to be like the play so far. The cautious one is for screens
    /// and levels that no sample has seen.
    pub fn programs_ahead(&mut self) -> Vec<Program> {
        let typical = self.known.profile.typical_passes(512);
        let planner = self.known.planner(&typical);
        if self.known.blocks == [0; 3] {
            return Vec::new();
        }
        let choices = if self.reckless {
            [(); 2].map(|()| planner.reckless(&mut self.random))
        } else {
            let cautious = planner.best_of(lasting_candidates(&planner), WORTH_A_RISK);
            let work = cautious
                .as_ref()
                .map_or(planner.miss_cost, |plan| plan.work);
            [planner.bold(work, PRICE_OF_SIZE), cautious]
        };
        let choices = choices.into_iter().flatten();
        choices.map(|choice| choice.program).collect()
    }
}

/// The assumptions that are likely to hold on any screen.
fn lasting_candidates(planner: &Planner) -> Candidates {
    let mut candidates = planner.profile.candidates(planner.circuit, planner.logic);
    let phase_bits = |assumption| match assumption {
        Assumption::Phase { mask, .. } => mask.count_ones(),
        _ => 0,
    };
    let widest = candidates.iter().map(|c| phase_bits(c.0)).max();
    candidates.retain(|&(assumption, _)| {
        let longest = planner.profile.longest_failure(assumption);
        match assumption {
            // The beam's counter, and not a sprite's place that happens to have been even.
            Assumption::Phase { register, .. } => {
                Some(phase_bits(assumption)) == widest || runs_free(planner.circuit, register)
            }
            Assumption::Still(_) => longest < BRIEF,
            // A level that has never failed may only be waiting for another screen.
            Assumption::Level(..) => longest > 0.0 && longest < BRIEF,
        }
    });
    candidates
}

/// Whether no pin or memory can ever affect a register.
fn runs_free(circuit: &Circuit, register: usize) -> bool {
    let mut seen = vec![false; circuit.graph.len()];
    let mut pending = vec![circuit.registers[register].node];
    while let Some(node) = pending.pop() {
        match circuit.graph.op(node) {
            _ if std::mem::replace(&mut seen[node.index()], true) => {}
            Op::Register(index) if circuit.registers[index as usize].next == node => return false,
            Op::Register(index) => pending.push(circuit.registers[index as usize].next),
            Op::Load { .. } => return false,
            op => pending.extend(op.operands()),
        }
    }
    true
}

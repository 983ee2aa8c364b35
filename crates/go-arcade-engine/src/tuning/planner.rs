//! Chooses the assumptions that make a block cheapest, counting the blocks that will break them.

use rustc_hash::FxHashSet;

use super::gates::useful;
use super::profile::{Candidates, Profile};
use super::{BLOCK, LARGEST_SPLIT};
use crate::circuit::Circuit;
use crate::graph::{Graph, Node};
use crate::interpreter::View;
use crate::kernel::{Assumption, Plan, Program, Schedule, split};

/// Plans are tried with each of these limits on the share of blocks that one assumption may fail.
const RISKS: [f64; 4] = [0.0003, 0.003, 0.02, 0.1];

/// A bolder plan must cost less than this share, since what has failed once will fail again.
const WORTH_A_RISK: f64 = 0.9;

/// A longer program takes too long to compile and overflows the instruction cache.
const LARGEST_PROGRAM: usize = 16_000;

pub struct Choice {
    pub plan: Plan,
    pub program: Program,
    /// The mean operations in a clock while the plan holds.
    pub work: f64,
    pub unsplit_work: f64,
    /// What the blocks that break the plan add to a mean clock.
    pub failures: f64,
    /// What a clock costs when it does not.
    pub step_cost: f64,
}

pub struct Planner<'a> {
    pub circuit: &'a Circuit,
    pub logic: &'a [Node],
    pub profile: &'a Profile,
    /// What a clock of the step kernel costs, in operations.
    pub step_cost: f64,
    /// Typical words from a core, if the circuit is fed by one.
    pub fed: &'a [u64],
}

impl Planner<'_> {
    /// The cheapest plan found.
    pub fn best(&self) -> Option<Choice> {
        self.best_of(self.profile.candidates(self.circuit, self.logic))
    }

    /// The cheapest plan found that assumes nothing but some of `candidates`.
    pub fn best_of(&self, mut candidates: Candidates) -> Option<Choice> {
        let cost = |choice: &Choice| choice.work + choice.failures;
        let mut best: Option<Choice> = None;
        let mut tried = None;
        for risk in RISKS {
            let assumptions = self.assumptions(&candidates, risk, BLOCK);
            if let Some(best) = &best {
                let added = self.profile.risk(&assumptions) * self.step_cost - best.failures;
                if added > best.work / 3.0 {
                    break;
                } else if tried.as_ref() == Some(&assumptions) {
                    continue;
                }
            }
            tried = Some(assumptions);
            let mut unrolled = Vec::new();
            for vectors in [false, true] {
                let is_settled = best
                    .as_ref()
                    .is_some_and(|best| best.plan.vectors != vectors && best.plan.clocks == BLOCK);
                if !is_settled {
                    unrolled.extend(self.plan(&mut candidates, risk, BLOCK, vectors));
                }
            }
            let unrolled = unrolled
                .into_iter()
                .min_by(|a, b| a.work.total_cmp(&b.work));
            let choice = unrolled
                .filter(|choice| choice.program.size() <= LARGEST_PROGRAM)
                .or_else(|| self.plan(&mut candidates, risk, 1, false))?;
            if best
                .as_ref()
                .is_none_or(|best| cost(&choice) < cost(best) * WORTH_A_RISK)
            {
                best = Some(choice);
            }
        }
        best
    }

    fn assumptions(
        &self,
        candidates: &Candidates,
        most_risk: f64,
        clocks: usize,
    ) -> Vec<Assumption> {
        let allowed = candidates.iter().filter(|(assumption, risk)| {
            let is_phase = matches!(assumption, Assumption::Phase { .. });
            *risk <= most_risk && (clocks == BLOCK || !is_phase)
        });
        useful(
            self.circuit,
            self.logic,
            allowed.map(|candidate| candidate.0).collect(),
        )
    }

    /// Any plan, however bad.
    pub fn reckless(&self, random: &mut fastrand::Rng) -> Option<Choice> {
        let mut candidates = self.profile.candidates(self.circuit, self.logic);
        candidates.retain(|_| random.u8(..8) != 0);
        let clocks = [1, 2, BLOCK, BLOCK][random.usize(..4)];
        let vectors = clocks == BLOCK && random.u8(..4) != 0;
        let choice = self.plan(&mut candidates, random.f64().powi(3), clocks, vectors)?;
        Some(self.split(choice, random.usize(..LARGEST_SPLIT / 4)))
    }

    /// Splits a program into cases, adding about `budget` operations at most.
    pub fn split(&self, choice: Choice, budget: usize) -> Choice {
        let samples = self.typical_levels(&choice.program);
        let (program, saved) = split(&choice.program, &samples, budget);
        Choice {
            work: choice.work - saved / program.clocks as f64,
            program,
            ..choice
        }
    }

    /// Looks at the state in which each of some typical passes starts.
    fn typical<T>(&self, graph: &Graph, mut look: impl FnMut(View) -> T) -> Vec<T> {
        let circuit = self.circuit;
        // Samples hold no memories, so those at power-on stand in. Only speed depends on it.
        let mut state = circuit.power_on_state();
        Vec::from_iter(self.profile.typical_registers().map(|values| {
            for (register, value) in circuit.registers.iter().zip(values) {
                register.slot.write(&mut state, value);
            }
            look(View {
                circuit,
                graph,
                state: &state,
                waking: false,
            })
        }))
    }

    /// For each of some typical passes, whether each node is non-zero.
    fn typical_levels(&self, program: &Program) -> Vec<Vec<bool>> {
        let (nodes, mut passes) = (program.cone(), 0);
        self.typical(&program.graph, |view| {
            passes += 1;
            view.levels(&nodes, |clock| self.fed[(passes + clock) % self.fed.len()])
        })
    }

    pub fn typical_trace(&self) -> Vec<u64> {
        self.typical(&self.circuit.graph, |view| {
            let (values, terms) = (view.evaluate(self.logic), self.circuit.trace.iter());
            terms.fold(0, |word, term| word | values[term.index()])
        })
    }

    pub fn weigh(&self, plan: Plan, mut program: Program) -> Choice {
        let samples = self.typical_levels(&program);
        for node in program
            .cone()
            .into_iter()
            .filter(|&node| program.graph.may(node) == 1)
        {
            let high = samples.iter().filter(|levels| levels[node.index()]).count();
            program
                .odds
                .insert(node, (high as f64 + 0.5) / (samples.len() + 1) as f64);
        }
        let work = Schedule::new(&program).work(&program) / plan.clocks as f64;
        Choice {
            failures: self.profile.risk(&plan.assumptions) * self.step_cost,
            plan,
            program,
            work,
            unsplit_work: work,
            step_cost: self.step_cost,
        }
    }

    /// Removes from `candidates` those that turn out to be uncheckable.
    pub fn plan(
        &self,
        candidates: &mut Candidates,
        most_risk: f64,
        clocks: usize,
        vectors: bool,
    ) -> Option<Choice> {
        loop {
            let assumptions = self.assumptions(candidates, most_risk, clocks);
            let plan = Plan {
                clocks,
                assumptions,
                vectors,
            };
            match plan.program(self.circuit, self.logic) {
                Ok(program) => return Some(self.weigh(plan, program)),
                Err(uncheckable) => {
                    let uncheckable = FxHashSet::from_iter(uncheckable);
                    let before = candidates.len();
                    candidates.retain(|(assumption, _)| !uncheckable.contains(assumption));
                    if candidates.len() == before {
                        return None;
                    }
                }
            }
        }
    }
}

//! Chooses the assumptions that make a block cheapest, counting the blocks that will break them.

use rustc_hash::FxHashSet;

use super::BLOCK;
use super::excerpt::Excerpt;
use super::gates::useful;
use super::profile::{Candidates, Profile};
use crate::circuit::Circuit;
use crate::graph::Node;
use crate::interpreter::View;
use crate::kernel::{Assumption, Plan, Prices, Program, Schedule, odds, split};

/// Plans are tried with each of these limits on the share of blocks that one assumption may fail.
const RISKS: [f64; 4] = [0.0003, 0.003, 0.02, 0.1];

/// A bolder plan must cost less than this share, since what has failed once will fail again.
pub const WORTH_A_RISK: f64 = 0.9;

/// So must a plan with vectors, since they hide the conditions that cases could be split on.
const WORTH_VECTORS: f64 = 0.75;

/// A longer program takes too long to compile and overflows the instruction cache.
const LARGEST_PROGRAM: usize = 16_000;

/// How many typical passes tell which way branches go.
const FOR_ODDS: usize = 64;

/// A block that a bold kernel leaves costs this many of the plain one's, as both start afresh.
pub const MISSED_BLOCK: f64 = 1.3;

/// What a clock of the step kernel costs, with the sampling and planning that it brings.
pub fn step_cost(step_size: usize) -> f64 {
    step_size as f64 * 0.8
}

pub struct Choice {
    pub plan: Plan,
    pub program: Program,
    /// The mean operations in a clock while the plan holds.
    pub work: f64,
    /// What the blocks that break the plan add to a mean clock.
    pub failures: f64,
}

impl Choice {
    pub fn cost(&self) -> f64 {
        self.work + self.failures
    }
}

pub struct Planner<'a> {
    pub circuit: &'a Circuit,
    pub logic: &'a [Node],
    pub profile: &'a Profile,
    /// What a clock costs when the plan does not hold, in operations.
    pub miss_cost: f64,
    pub typical: &'a [Pass],
}

/// How a pass starts.
#[derive(Clone)]
pub struct Pass {
    pub state: Excerpt,
    /// What a core goes on to trace, if the circuit is fed by one.
    pub fed: [u64; BLOCK],
}

impl Planner<'_> {
    /// The cheapest plan found.
    pub fn best(&self) -> Option<Choice> {
        self.best_of(
            self.profile.candidates(self.circuit, self.logic),
            WORTH_A_RISK,
        )
    }

    /// The cheapest plan found that assumes nothing but some of `candidates`.
    pub fn best_of(&self, mut candidates: Candidates, worth_a_risk: f64) -> Option<Choice> {
        let mut best: Option<Choice> = None;
        let mut tried = None;
        for risk in RISKS {
            let assumptions = self.assumptions(&candidates, risk, BLOCK);
            if let Some(best) = &best {
                let added = self.profile.risk(&assumptions) * self.miss_cost - best.failures;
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
            let rank = |plan: &Choice| {
                plan.work
                    / if plan.plan.vectors {
                        WORTH_VECTORS
                    } else {
                        1.0
                    }
            };
            let unrolled = unrolled
                .into_iter()
                .min_by(|a, b| rank(a).total_cmp(&rank(b)));
            let choice = unrolled
                .filter(|choice| choice.program.size() <= LARGEST_PROGRAM)
                .or_else(|| self.plan(&mut candidates, risk, 1, false))?;
            if best
                .as_ref()
                .is_none_or(|best| choice.cost() < best.cost() * worth_a_risk)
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
        let prices = Prices {
            size: random.f64() / 8.0,
            miss: choice.work * clocks as f64 * (1.0 + random.f64()),
        };
        Some(if random.bool() {
            self.split(choice, prices)
        } else {
            choice
        })
    }

    /// The cheapest plan found, in cases, for a kernel that leaves its failures to a plain one.
    pub fn bold(&self, plain_work: f64, price_of_size: f64) -> Option<Choice> {
        let planner = Planner {
            miss_cost: plain_work * MISSED_BLOCK,
            ..*self
        };
        let choice = planner.best_of(self.profile.candidates(self.circuit, self.logic), 1.0)?;
        let prices = Prices {
            size: price_of_size,
            miss: planner.miss_cost * choice.plan.clocks as f64,
        };
        Some(planner.split(choice, prices))
    }

    pub fn split(&self, choice: Choice, prices: Prices) -> Choice {
        let samples = self.typical_levels(&choice.program, usize::MAX);
        let (program, missed) = split(&choice.program, &samples, prices);
        Choice {
            work: Schedule::new(&program).work(&program) / program.clocks as f64,
            failures: missed * self.miss_cost,
            program,
            plan: choice.plan,
        }
    }

    /// For each of some typical passes, whether each node is non-zero.
    fn typical_levels(&self, program: &Program, most: usize) -> Vec<Vec<bool>> {
        let (nodes, mut state) = (program.cone(), self.circuit.power_on_state());
        let passes = self
            .typical
            .iter()
            .step_by((self.typical.len() / most).max(1));
        Vec::from_iter(passes.map(|pass| {
            pass.state.put_into(&mut state);
            let view = View {
                circuit: self.circuit,
                graph: &program.graph,
                state: &state,
                waking: false,
            };
            view.levels(&nodes, &pass.fed)
        }))
    }

    pub fn weigh(&self, plan: Plan, mut program: Program) -> Choice {
        let samples = self.typical_levels(&program, FOR_ODDS);
        for node in program
            .cone()
            .into_iter()
            .filter(|&node| program.graph.may(node) == 1)
        {
            program.odds.insert(node, odds(&samples, node));
        }
        let work = Schedule::new(&program).work(&program) / plan.clocks as f64;
        Choice {
            failures: self.profile.risk(&plan.assumptions) * self.miss_cost,
            plan,
            program,
            work,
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

//! Finds a core that never rests, and plans it and the rest of the circuit as two stages.

use std::ops::Range;

use anyhow::Result;

use super::BLOCK;
use super::planner::{Choice, Planner};
use crate::graph::{Graph, Node, Op};
use crate::kernel::{Assumption, Kernel, Plan, Statement};
use crate::stages::Stages;

/// A loop of registers is a core if its unrolled clocks each make this many choices.
const FEWEST_CHOICES: usize = 3;
/// The operations that a core's cases may add.
const CASES: usize = 3000;

/// The first stage of a plan.
pub struct CoreChoice {
    pub stages: Stages,
    pub choice: Choice,
}

impl Planner<'_> {
    /// The busy registers that feed each other, and whose choices `unrolled` could not settle.
    pub fn seeds(&self, unrolled: &Choice) -> Vec<usize> {
        let (circuit, program) = (self.circuit, &unrolled.program);
        let mut busy = Vec::new();
        for statement in &program.statements {
            statement.walk(&mut |statement| {
                if let Statement::Set(index, next) | Statement::SetLater(index, next) = *statement
                    && self.profile.risk(&[Assumption::Still(index)]) > 0.25
                {
                    let needed = circuit.needed_by([circuit.registers[index].next]);
                    busy.push((index, next, needed));
                }
            });
        }
        let node_of = |index: usize| circuit.registers[index].node.index();
        let mut seeds = Vec::new();
        for (index, _, needed) in &busy {
            let partners = busy
                .iter()
                .filter(|other| needed[node_of(other.0)] && other.2[node_of(*index)]);
            let (partners, nexts): (Vec<usize>, Vec<Node>) =
                partners.map(|other| (other.0, other.1)).unzip();
            if partners.first() == Some(index) && partners.iter().any(|other| other != index) {
                let cone = program.graph.cone(nexts).into_iter();
                let is_own = program.graph.downstream(
                    |op| matches!(op, Op::Register(r) if partners.contains(&(r as usize))),
                );
                let choices = cone.filter(|&node| matches!(program.graph.op(node), Op::Mux(condition, ..) if is_own[condition.index()]));
                if choices.count() >= FEWEST_CHOICES * program.clocks {
                    // So is what paces them, unless it is in step with the blocks, as a beam is.
                    let paces = |&other: &usize| {
                        needed[node_of(other)]
                            && self
                                .profile
                                .phase(other, circuit.graph.may(circuit.registers[other].node))
                                .is_none()
                    };
                    seeds.extend(partners);
                    seeds.extend(busy.iter().map(|other| other.0).filter(paces));
                }
            }
        }
        seeds
    }

    /// `plan` chooses the second stage, whose work then includes the core's.
    pub fn staged(
        &self,
        seeds: &[usize],
        plan: impl FnOnce(&Planner) -> Option<Choice>,
    ) -> Option<(CoreChoice, Choice)> {
        if seeds.is_empty() {
            return None;
        }
        let stages = self.circuit.stages(seeds)?;
        let (core_logic, rest_logic) = (stages.core.logic(), stages.rest.logic());
        let core = Planner {
            circuit: &stages.core,
            logic: &core_logic,
            ..*self
        };
        let flat = core.weigh(Plan::step(), Plan::flat_step(&stages.core));
        let size = flat.program.size() as f64;
        let choice = core.split(Choice { work: size, ..flat }, CASES);
        let fed = core.typical_trace();
        let step = Plan::step().program(&stages.rest, &rest_logic).ok()?;
        let mut rest = plan(&Planner {
            circuit: &stages.rest,
            logic: &rest_logic,
            profile: &self.profile.extended(&stages.core.graph),
            step_cost: super::step_cost(step.size()),
            fed: &fed,
        })?;
        rest.work += choice.work;
        rest.unsplit_work += choice.work;
        Some((CoreChoice { stages, choice }, rest))
    }
}

impl CoreChoice {
    pub fn compile(self) -> Result<Core> {
        let Stages { core, rest, shared } = self.stages;
        let step = Plan::step().program(&rest, &rest.logic());
        Ok(Core {
            kernel: Kernel::compile(&core, &self.choice.program)?,
            rest_step: Kernel::compile(&rest, &step.expect("a single clock stores last"))?,
            shared,
            graph: core.graph,
        })
    }
}

/// What runs a circuit as [`Stages`], beside the block kernel of the rest.
pub struct Core {
    kernel: Kernel,
    rest_step: Kernel,
    shared: Vec<Range<usize>>,
    /// It has every node that the plan of the rest is about.
    pub graph: Graph,
}

impl Core {
    /// Runs whole blocks, and says how many of them broke the plan of `rest`.
    pub fn run(&self, rest: &Kernel, state: &mut [u8], trace: &mut [u64]) -> usize {
        let saved = Vec::from_iter(
            self.shared
                .iter()
                .map(|range| state[range.clone()].to_vec()),
        );
        self.kernel.run(state, trace);
        for (range, bytes) in self.shared.iter().zip(saved) {
            state[range.clone()].copy_from_slice(&bytes);
        }
        let (mut done, mut failed) = (rest.run(state, trace), 0);
        while done < trace.len() {
            done += self
                .rest_step
                .run(state, &mut trace[done..][..BLOCK - done % BLOCK]);
            done += rest.run(state, &mut trace[done..]);
            failed += 1;
        }
        failed
    }
}

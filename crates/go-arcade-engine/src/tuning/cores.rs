//! Finds a core that never rests, and plans it and the rest of the circuit as two stages.

use std::io::Read;
use std::ops::Range;

use super::BLOCK;
use super::planner::{Choice, Planner, step_cost};
use crate::graph::{Graph, Node, Op};
use crate::interpreter::Interpreter;
use crate::kernel::{Assumption, Kernel, Plan, Prices, Statement};

/// A loop of registers is a core if its unrolled clocks each make this many choices.
const FEWEST_CHOICES: usize = 3;
/// How many typical clocks a core's cases are chosen from.
const CLOCKS: usize = 512;
/// A core has no other kernel to leave a clock to.
const PRICES: Prices = Prices {
    size: 0.001,
    miss: f64::INFINITY,
};

/// What runs a circuit as [`Stages`](crate::stages::Stages), beside the block kernels of the rest.
pub struct Core {
    pub seeds: Vec<usize>,
    kernel: Kernel,
    /// The mean operations in a clock.
    pub work: f64,
    pub rest_step: Kernel,
    shared: Vec<Range<usize>>,
    /// It has every node that a plan of the rest is about.
    pub graph: Graph,
}

impl Core {
    /// Leaves in `trace` what the rest is to be fed.
    pub fn run_ahead(&self, state: &mut [u8], trace: &mut [u64]) {
        let parts = self.shared.iter().map(|range| &state[range.clone()]);
        let saved = Vec::from_iter(parts).concat();
        self.kernel.run(state, trace);
        let mut saved = &saved[..];
        for range in &self.shared {
            saved
                .read_exact(&mut state[range.clone()])
                .expect("it was saved");
        }
    }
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

    /// `plan` chooses the second stage.
    pub fn staged(
        &self,
        seeds: &[usize],
        plan: impl FnOnce(&Planner) -> Option<Choice>,
    ) -> Option<(Core, Choice)> {
        if seeds.is_empty() {
            return None;
        }
        let stages = self.circuit.stages(seeds)?;
        let rest_logic = stages.rest.logic();
        let (interpreter, mut blocks) = (Interpreter::new(&stages.core), self.typical.to_vec());
        for block in &mut blocks {
            interpreter.run(
                &stages.core,
                &mut block.state.clone(),
                false,
                &mut block.fed,
            );
        }
        // A program's loop can be in step with the blocks, so the core is seen at any clock of them.
        let mut clocks = Vec::from_iter(self.typical.iter().cycle().take(CLOCKS).cloned());
        let mut random = fastrand::Rng::with_seed(0);
        for clock in &mut clocks {
            let trace = &mut [0; BLOCK][random.usize(..BLOCK)..];
            interpreter.run(&stages.core, &mut clock.state, false, trace);
        }
        let core = Planner {
            circuit: &stages.core,
            logic: &interpreter.logic,
            typical: &clocks,
            ..*self
        };
        let flat = core.weigh(Plan::step(), Plan::flat_step(&stages.core));
        let choice = core.split(flat, PRICES);
        let step = Plan::step().program(&stages.rest, &rest_logic).ok()?;
        let rest = plan(&Planner {
            circuit: &stages.rest,
            logic: &rest_logic,
            profile: &self.profile.extended(&stages.core.graph),
            miss_cost: step_cost(step.size()),
            typical: &blocks,
        })?;
        let core = Core {
            seeds: seeds.to_vec(),
            kernel: Kernel::compile(&stages.core, &choice.program).ok()?,
            work: choice.work,
            rest_step: Kernel::compile(&stages.rest, &step).ok()?,
            shared: stages.shared,
            graph: stages.core.graph,
        };
        Some((core, rest))
    }
}

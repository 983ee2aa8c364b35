//! Finds a core that never rests, and plans it and the rest of the circuit as two stages.

use std::ops::Range;
use std::sync::Arc;

use super::BLOCK;
use super::excerpt::Excerpt;
use super::planner::{Choice, Pass, Planner, step_cost};
use crate::graph::{Graph, Node, Op};
use crate::interpreter::Interpreter;
use crate::kernel::{Assumption, Kernel, Plan, Prices, Statement};

/// A loop of registers is a core if its unrolled clocks each make this many choices.
const FEWEST_CHOICES: usize = 3;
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
    shared: Arc<[Range<usize>]>,
    /// It has every node that a plan of the rest is about.
    pub graph: Graph,
}

impl Core {
    /// Leaves in `trace` what the rest is to be fed.
    pub fn run_ahead(&self, state: &mut [u8], trace: &mut [u64]) {
        let saved = Excerpt::new(self.shared.clone(), state);
        self.kernel.run(state, trace);
        saved.put_into(state);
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
        // A program's loop can be in step with the blocks, so the core is seen at other clocks too.
        let (interpreter, mut state) =
            (Interpreter::new(&stages.core), stages.core.power_on_state());
        let (mut blocks, mut clocks) = (self.typical.to_vec(), Vec::new());
        for (number, block) in blocks.iter_mut().enumerate() {
            block.state.put_into(&mut state);
            for words in block.fed.chunks_mut(5 + number % 7) {
                interpreter.run(&stages.core, &mut state, false, words);
                clocks.push(Pass {
                    state: block.state.of(&state),
                    fed: [0; BLOCK],
                });
            }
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
            shared: stages.shared.into(),
            graph: stages.core.graph,
        };
        Some((core, rest))
    }
}

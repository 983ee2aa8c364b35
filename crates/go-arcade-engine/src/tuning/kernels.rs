//! The block kernels of a circuit, and how one of them is replaced by a better.

use std::sync::Arc;

use super::cores::Core;
use super::planner::{Choice, MISSED_BLOCK, Pass, Planner, step_cost};
use super::profile::Profile;
use super::{BLOCK, Path};
use crate::circuit::Circuit;
use crate::graph::Node;
use crate::kernel::{Assumption, Kernel};

/// A new plan must cost less than this share of the old to be worth compiling.
const WORTH_COMPILING: f64 = 0.88;

/// To find and compile an operation takes as long as to run it this many times.
const COMPILING: f64 = 50_000.0;
/// A bold kernel is expected to last for as many blocks as have run so far, within these limits.
const LIFE: [f64; 2] = [3e6, 1e7];

/// A compiled plan.
struct Tuned {
    kernel: Kernel,
    assumptions: Vec<Assumption>,
    /// The mean operations in a clock that it runs.
    work: f64,
}

#[derive(Clone, Default)]
pub struct Kernels {
    /// With this, the others are only the second stage.
    pub core: Option<Arc<Core>>,
    bold: Option<Arc<Tuned>>,
    plain: Option<Arc<Tuned>>,
}

impl Kernels {
    /// There is a step kernel here only for what a core feeds.
    pub fn of(&self, path: Path) -> Option<&Kernel> {
        match path {
            Path::Bold => Some(&self.bold.as_ref()?.kernel),
            Path::Plain => Some(&self.plain.as_ref()?.kernel),
            Path::Step => Some(&self.core.as_ref()?.rest_step),
        }
    }

    fn seeds(&self) -> &[usize] {
        self.core.as_ref().map_or(&[], |core| &core.seeds)
    }
}

/// What a plan is made from. A clone goes to the thread that makes it.
#[derive(Clone)]
pub struct Knowledge {
    pub circuit: Arc<Circuit>,
    pub logic: Arc<[Node]>,
    pub step_size: usize,
    pub profile: Profile,
    /// The blocks that each path has run.
    pub blocks: [u64; 3],
    pub kernels: Kernels,
}

impl Knowledge {
    pub fn aged(&self) -> Knowledge {
        Knowledge {
            profile: self.profile.aged(),
            ..self.clone()
        }
    }

    pub fn planner<'a>(&'a self, typical: &'a [Pass]) -> Planner<'a> {
        Planner {
            circuit: &self.circuit,
            logic: &self.logic,
            profile: &self.profile,
            miss_cost: step_cost(self.step_size),
            typical,
        }
    }

    /// Kernels that leave less to `path`. Without them the run goes on as before, only slower.
    pub fn plan(&self, path: Path, reckless: Option<fastrand::Rng>) -> Option<Kernels> {
        match path {
            Path::Step => self.with_new_plain(reckless),
            _ => self.with_new_bold(reckless),
        }
    }

    fn compile(&self, choice: Choice) -> Option<Arc<Tuned>> {
        Some(Arc::new(Tuned {
            kernel: Kernel::compile(&self.circuit, &choice.program).ok()?,
            assumptions: choice.plan.assumptions,
            work: choice.work,
        }))
    }

    fn with_new_plain(&self, reckless: Option<fastrand::Rng>) -> Option<Kernels> {
        let typical = self.profile.typical_passes(64);
        let planner = self.planner(&typical);
        let (core, choice) = match reckless {
            None => self.better_plain(&planner)?,
            Some(mut random) => {
                let registers = self.circuit.registers.len();
                let seeds =
                    (0..random.usize(..4).min(registers)).map(|_| random.usize(..registers));
                match planner.staged(&Vec::from_iter(seeds), |rest| rest.reckless(&mut random)) {
                    Some((core, rest)) => (Some(core), rest),
                    None => (None, planner.reckless(&mut random)?),
                }
            }
        };
        let mut kernels = Kernels {
            core: core.map(Arc::new),
            bold: None,
            plain: Some(self.compile(choice)?),
        };
        if kernels.seeds() == self.kernels.seeds() {
            kernels.bold = self.kernels.bold.clone();
        }
        Some(kernels)
    }

    fn better_plain(&self, planner: &Planner) -> Option<(Option<Core>, Choice)> {
        let whole = planner.best()?;
        let (core, best) = match planner.staged(&planner.seeds(&whole), |rest| rest.best()) {
            Some((core, rest)) if core.work + rest.cost() < whole.cost() => (Some(core), rest),
            _ => (None, whole),
        };
        let (mut present, core_work) = (planner.miss_cost, |core: &Core| core.work);
        if let Some(plain) = &self.kernels.plain {
            let core = self.kernels.core.as_deref();
            let extended = core.map(|core| self.profile.extended(&core.graph));
            let risk = extended
                .as_ref()
                .unwrap_or(&self.profile)
                .risk(&plain.assumptions);
            present = core.map_or(0.0, core_work) + plain.work + risk * planner.miss_cost;
        }
        let cost = core.as_ref().map_or(0.0, core_work) + best.cost();
        (cost < present * WORTH_COMPILING).then_some((core, best))
    }

    /// What a clock of some passes now costs.
    fn present_cost(&self, passes: &[Pass], plain: &Tuned) -> f64 {
        let Some(bold) = &self.kernels.bold else {
            return plain.work;
        };
        let mut state = self.circuit.power_on_state();
        let costs = passes.iter().map(|pass| {
            pass.state.put_into(&mut state);
            match bold.kernel.run(&mut state, &mut pass.fed.clone()) {
                BLOCK => bold.work,
                _ => plain.work * MISSED_BLOCK,
            }
        });
        costs.sum::<f64>() / passes.len() as f64
    }

    fn with_new_bold(&self, mut reckless: Option<fastrand::Rng>) -> Option<Kernels> {
        let plain = self.kernels.plain.as_ref()?;
        let typical = self.profile.typical_passes(256);
        let life = (self.blocks.iter().sum::<u64>() as f64).clamp(LIFE[0], LIFE[1]);
        let mut choose = |planner: &Planner| match &mut reckless {
            Some(random) => planner.reckless(random),
            None => {
                let best = planner.bold(plain.work, COMPILING / life)?;
                (best.cost() < self.present_cost(planner.typical, plain) * WORTH_COMPILING)
                    .then_some(best)
            }
        };
        let (planner, mut kernels) = (self.planner(&typical), self.kernels.clone());
        let choice = match self.kernels.seeds() {
            [] => choose(&planner)?,
            // The same seeds feed the same words, so the plain kernel suits the new core too.
            seeds => {
                let (core, rest) = planner.staged(seeds, choose)?;
                kernels.core = Some(Arc::new(core));
                rest
            }
        };
        kernels.bold = Some(self.compile(choice)?);
        Some(kernels)
    }
}

//! Decides when to sample a running circuit, and when to compile a new block kernel for it.

mod ahead;
mod cores;
mod gates;
mod planner;
mod profile;

use std::sync::Arc;
use std::thread::JoinHandle;

use crate::circuit::Circuit;
use crate::graph::Node;
use crate::interpreter::Observation;
use crate::kernel::{Kernel, Plan};
use cores::{Core, CoreChoice};
use planner::{Choice, Planner};
use profile::Profile;

/// The clocks in a block. Blocks start at multiples of this.
pub const BLOCK: usize = 32;

/// The blocks that are watched before a plan is made or mended: over a frame of VGA.
const FIRST_WATCH: u64 = 1 << 14;

/// Failures that come this thick mean a new screen or tune, and count as if the run were no longer
/// than `MEMORY` blocks. Otherwise an hour's history would outvote them.
const THICK: u64 = 16;
const MEMORY: f64 = (1 << 19) as f64;

/// The blocks that a new plan must run before it is improved on.
const TRIAL: u64 = 1 << 20;

/// What a clock of the step kernel costs for each of its operations, with its share of the
/// sampling and planning that failed blocks bring.
const STEP_SHARE: f64 = 0.8;

/// A new plan must cost less than this share of the old to be worth compiling.
const WORTH_COMPILING: f64 = 0.88;

/// Cases may add one operation to a kernel for each so many that it has run, so that finding and
/// compiling them takes a small part of the time, and up to a limit.
const RUN_PER_OPERATION: f64 = 300_000.0;
const LARGEST_SPLIT: usize = 20_000;

/// How a machine makes itself faster. No choice changes what it computes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tuning {
    /// Plans from samples of the run, and plans again when the run changes.
    #[default]
    Measured,
    /// Keeps making seeded, reckless plans from a few samples, to test that none is unsound.
    Random(u64),
}

/// How a block was run.
#[derive(Clone, Copy)]
pub enum Path {
    Block,
    Step,
}

/// A compiled plan.
pub struct Tuned {
    pub kernel: Kernel,
    /// With this, `kernel` is only the second stage.
    pub core: Option<Core>,
    plan: Plan,
    /// The mean operations in a clock while the plan holds, with and without its cases.
    work: f64,
    unsplit_work: f64,
    /// What a clock costs when it does not.
    step_cost: f64,
}

fn step_cost(step_size: usize) -> f64 {
    step_size as f64 * STEP_SHARE
}

/// What a plan is made from. A clone goes to the thread that makes it.
#[derive(Clone)]
struct Knowledge {
    circuit: Arc<Circuit>,
    logic: Arc<[Node]>,
    step_cost: f64,
    profile: Profile,
    /// The blocks that each path has run.
    blocks: [u64; 2],
    tuned: Option<Arc<Tuned>>,
}

/// What all clones of a machine have learnt about their circuit.
pub struct Tuner {
    known: Knowledge,
    random: fastrand::Rng,
    reckless: bool,
    /// For each path, the count of blocks at which to plan again.
    deadlines: [u64; 2],
    /// The blocks that each path had run when a plan was last mended.
    mended_at: [u64; 2],
    /// The blocks that had held when one last failed.
    failed_at: u64,
    is_mending: bool,
    planning: Option<JoinHandle<Option<Tuned>>>,
}

impl Tuner {
    pub fn new(tuning: Tuning, circuit: Arc<Circuit>, logic: &[Node], step_size: usize) -> Tuner {
        let (reckless, seed, first_watch) = match tuning {
            Tuning::Measured => (false, 0, FIRST_WATCH),
            Tuning::Random(seed) => (true, seed, 1),
        };
        Tuner {
            known: Knowledge {
                circuit,
                logic: logic.into(),
                step_cost: step_cost(step_size),
                profile: Profile::default(),
                blocks: [0; 2],
                tuned: None,
            },
            random: fastrand::Rng::with_seed(seed),
            reckless,
            deadlines: [u64::MAX, first_watch],
            mended_at: [0; 2],
            failed_at: 0,
            is_mending: false,
            planning: None,
        }
    }

    pub fn tuned(&self) -> Option<Arc<Tuned>> {
        self.known.tuned.clone()
    }

    /// How many blocks `path` should run before its next sample. The gaps grow with the run, so
    /// that the profile stays small, and are uneven, so that they match no period of the circuit.
    pub fn gap(&mut self, path: Path) -> u64 {
        let blocks = self.known.blocks[path as usize];
        let mean = match path {
            _ if self.reckless => 4,
            Path::Block => (blocks / 64).max(256),
            // The plan that is on its way will not see these.
            Path::Step if self.planning.is_some() => 512,
            Path::Step => ((blocks - self.mended_at[Path::Step as usize]) / 256).max(48),
        };
        self.random.u64(mean / 2..mean + mean / 2)
    }

    /// Takes a sample that stands for the `unsampled` blocks of `path`, and plans again if it is time.
    ///
    /// Only the first plan is waited for: later ones must not make a game stutter.
    pub fn record(&mut self, path: Path, unsampled: [u64; 2], seen: &Observation) {
        let known = &mut self.known;
        let (weight, mut emphasis) = (unsampled[path as usize] + 1, 1.0);
        if let Path::Step = path {
            let held = known.blocks[Path::Block as usize] + unsampled[Path::Block as usize];
            if held.saturating_sub(std::mem::replace(&mut self.failed_at, held)) < THICK * weight {
                emphasis = (held as f64 / MEMORY).max(1.0);
            }
        }
        known
            .profile
            .add(&known.circuit, seen, weight as f64 * emphasis);
        known.blocks[path as usize] += weight;
        let [fast, slow] = known.blocks;
        let is_failing = slow >= self.deadlines[Path::Step as usize];
        if self.planning.is_none() && (is_failing || fast >= self.deadlines[Path::Block as usize]) {
            // A plan that mends failures is wanted soon, so cases wait until it has proved itself.
            let work = known.tuned.as_ref().map_or(0.0, |tuned| tuned.unsplit_work) * BLOCK as f64;
            let proven = fast - self.mended_at[Path::Block as usize];
            let (budget, wait) = match is_failing {
                true => (0, TRIAL),
                false => (
                    (proven as f64 * work / RUN_PER_OPERATION) as usize,
                    proven * 3,
                ),
            };
            self.deadlines[Path::Block as usize] = fast + wait;
            self.is_mending = is_failing;
            let (known, random) = (known.clone(), self.reckless.then(|| self.random.fork()));
            let plan = move || known.plan(budget.min(LARGEST_SPLIT), random);
            self.planning = crate::deep_thread().spawn(plan).ok();
        }
        let waits = self.reckless || known.tuned.is_none();
        if let Some(thread) = self
            .planning
            .take_if(|thread| waits || thread.is_finished())
        {
            if let Some(tuned) = thread.join().expect("planning does not panic") {
                known.tuned = Some(Arc::new(tuned));
                if self.is_mending {
                    self.mended_at = known.blocks;
                }
            }
            let patience = if self.reckless { 16 } else { FIRST_WATCH };
            self.deadlines[Path::Step as usize] =
                slow + (slow - self.mended_at[Path::Step as usize]).max(patience);
        }
    }
}

impl Knowledge {
    fn planner(&self) -> Planner<'_> {
        Planner {
            circuit: &self.circuit,
            logic: &self.logic,
            profile: &self.profile,
            step_cost: self.step_cost,
            fed: &[],
        }
    }

    /// Without a new kernel the run goes on as before, only slower.
    fn plan(&self, budget: usize, reckless: Option<fastrand::Rng>) -> Option<Tuned> {
        let (core, choice) = match reckless {
            None => self.better_choice(budget)?,
            Some(mut random) => self.reckless_choice(&mut random)?,
        };
        Some(Tuned {
            kernel: Kernel::compile(&self.circuit, &choice.program).ok()?,
            core: core.map(CoreChoice::compile).transpose().ok()?,
            plan: choice.plan,
            work: choice.work,
            unsplit_work: choice.unsplit_work,
            step_cost: choice.step_cost,
        })
    }

    fn reckless_choice(&self, random: &mut fastrand::Rng) -> Option<(Option<CoreChoice>, Choice)> {
        let (planner, registers) = (self.planner(), self.circuit.registers.len());
        let seeds = Vec::from_iter(
            (0..random.usize(..4).min(registers)).map(|_| random.usize(..registers)),
        );
        match planner.staged(&seeds, |rest| rest.reckless(random)) {
            Some((core, rest)) => Some((Some(core), rest)),
            None => Some((None, planner.reckless(random)?)),
        }
    }

    fn better_choice(&self, budget: usize) -> Option<(Option<CoreChoice>, Choice)> {
        let planner = self.planner();
        let cost_of = |choice: &Choice| choice.work + choice.failures;
        let splits = |choice: &Choice| budget > choice.program.size() / 2;
        let refined = |planner: &Planner, choice| match splits(&choice) {
            true => planner.split(choice, budget),
            false => choice,
        };
        let whole = planner.best()?;
        // To look for a core again is not worth holding up a repair.
        let has_none = budget == 0
            && self
                .tuned
                .as_ref()
                .is_some_and(|tuned| tuned.core.is_none());
        let seeds = if has_none {
            Vec::new()
        } else {
            planner.seeds(&whole)
        };
        let staged = planner.staged(&seeds, |rest| Some(refined(rest, rest.best()?)));
        let (core, best) = match staged.filter(|(_, rest)| cost_of(rest) < cost_of(&whole)) {
            Some((core, rest)) => (Some(core), rest),
            None => (None, refined(&planner, whole)),
        };
        let present = self.tuned.as_ref().map_or(self.step_cost, |tuned| {
            let is_split = best.work < best.unsplit_work;
            let extended = tuned
                .core
                .as_ref()
                .map(|core| self.profile.extended(&core.graph));
            let risk = extended
                .as_ref()
                .unwrap_or(&self.profile)
                .risk(&tuned.plan.assumptions);
            risk * tuned.step_cost
                + if is_split {
                    tuned.work
                } else {
                    tuned.unsplit_work
                }
        });
        (cost_of(&best) < present * WORTH_COMPILING).then_some((core, best))
    }
}

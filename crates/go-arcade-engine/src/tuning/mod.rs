//! Decides when to sample a running circuit, and when to compile a new block kernel for it.

mod ahead;
mod cores;
mod gates;
mod kernels;
mod planner;
mod profile;

use std::sync::Arc;
use std::thread::JoinHandle;

use crate::circuit::Circuit;
use crate::graph::Node;
use crate::interpreter::Observation;
pub use kernels::Kernels;
use kernels::Knowledge;
use profile::Profile;

/// The clocks in a block. Blocks start at multiples of this.
pub const BLOCK: usize = 32;

/// The blocks that each path runs before a faster kernel is planned. The step kernel's are just
/// over a frame of VGA, and the plain kernel's take about as long as it does to make a bold one.
const PATIENCE: [u64; 3] = [1 << 23, 1 << 18, 1 << 14];

/// Failures that come this thick mean a new screen or tune, and count as if the run were no longer
/// than `MEMORY` blocks. Otherwise an hour's history would outvote them.
const THICK: u64 = 16;
const MEMORY: f64 = (1 << 19) as f64;

/// How a machine makes itself faster. No choice changes what it computes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tuning {
    /// Plans from samples of the run, and plans again when the run changes.
    #[default]
    Measured,
    /// Keeps making seeded, reckless plans from a few samples, to test that none is unsound.
    Random(u64),
}

/// The kernel that ran a block. Each takes what the one before leaves.
#[derive(Clone, Copy, PartialEq)]
pub enum Path {
    Bold,
    Plain,
    Step,
}

impl Path {
    pub const ALL: [Path; 3] = [Path::Bold, Path::Plain, Path::Step];
}

/// What all clones of a machine have learnt about their circuit.
pub struct Tuner {
    known: Knowledge,
    random: fastrand::Rng,
    reckless: bool,
    /// For each path: its count of blocks at which to plan again, and when it last gained by that.
    deadlines: [u64; 3],
    helped_at: [u64; 3],
    /// For each path, the blocks that faster ones had run at its last sample.
    sampled_at: [u64; 3],
    /// With the path that asked for it.
    planning: Option<(Path, JoinHandle<Option<Kernels>>)>,
}

impl Tuner {
    pub fn new(tuning: Tuning, circuit: Arc<Circuit>, logic: &[Node], step_size: usize) -> Tuner {
        let (reckless, seed) = match tuning {
            Tuning::Measured => (false, 0),
            Tuning::Random(seed) => (true, seed),
        };
        Tuner {
            known: Knowledge {
                circuit,
                logic: logic.into(),
                step_size,
                profile: Profile::default(),
                blocks: [0; 3],
                kernels: Kernels::default(),
            },
            random: fastrand::Rng::with_seed(seed),
            reckless,
            deadlines: if reckless { [16, 4, 1] } else { PATIENCE },
            helped_at: [0; 3],
            sampled_at: [0; 3],
            planning: None,
        }
    }

    pub fn kernels(&self) -> &Kernels {
        &self.known.kernels
    }

    /// How many blocks `path` should run before its next sample. The gaps grow with the run, so
    /// that the profile stays small, and are uneven, so that they match no period of the circuit.
    pub fn gap(&mut self, path: Path) -> u64 {
        let blocks = self.known.blocks[path as usize] - self.helped_at[path as usize];
        let mean = match path {
            _ if self.reckless => 4,
            // The plan that is on its way will not see these.
            _ if self.planning.is_some() => 1024,
            Path::Bold => (blocks / 64).max(4096),
            Path::Plain => (blocks / 256).max(512),
            Path::Step => (blocks / 256).max(96),
        };
        self.random.u64(mean / 2..mean + mean / 2)
    }

    /// Takes a sample that stands for the `unsampled` blocks of `path`, and plans again if it is time.
    ///
    /// A plan is waited for only if the step kernel has most of the blocks, and would get through
    /// no more than a frame of a game meanwhile.
    pub fn record(&mut self, path: Path, unsampled: [u64; 3], seen: &Observation, state: &[u8]) {
        let (known, own) = (&mut self.known, path as usize);
        let (weight, mut emphasis) = (unsampled[own] + 1, 1.0);
        let held: u64 = known.blocks[..own].iter().chain(&unsampled[..own]).sum();
        let lately = held.saturating_sub(std::mem::replace(&mut self.sampled_at[own], held));
        if lately < THICK * weight {
            emphasis = (held as f64 / MEMORY).max(1.0);
        }
        (known.profile).add(&known.circuit, seen, state, weight as f64 * emphasis);
        known.blocks[own] += weight;

        if self.planning.is_none() && known.blocks[own] >= self.deadlines[own] {
            let (known, random) = (known.clone(), self.reckless.then(|| self.random.fork()));
            let thread = crate::deep_thread().spawn(move || known.plan(path, random));
            self.planning = thread.ok().map(|thread| (path, thread));
        }
        let is_stuck = path == Path::Step && lately < weight;
        let is_ready = |(asker, thread): &mut (Path, JoinHandle<_>)| {
            self.reckless || is_stuck && *asker == Path::Step || thread.is_finished()
        };
        if let Some((asker, thread)) = self.planning.take_if(is_ready) {
            let (asker, blocks) = (asker as usize, known.blocks);
            if let Some(kernels) = thread.join().expect("planning does not panic") {
                (known.kernels, self.helped_at[asker]) = (kernels, blocks[asker]);
            }
            // Each plan that brings nothing doubles the wait for the next.
            let patience = if self.reckless { 16 } else { PATIENCE[asker] };
            self.deadlines[asker] =
                blocks[asker] + (blocks[asker] - self.helped_at[asker]).max(patience);
        }
    }
}

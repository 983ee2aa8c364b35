//! Decides when to sample a running circuit, and when to compile a new block kernel for it.

mod ahead;
mod cores;
mod excerpt;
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

/// A design's first second has enough to plan without a bold kernel, and seldom lasts.
const FIRST_PATIENCE: [u64; 3] = [1 << 23, 3 << 18, 1 << 14];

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

/// What the tuner keeps of one path. All are counts of its blocks, but for `faster`.
#[derive(Clone, Copy, Default)]
struct Watch {
    /// When to plan again.
    deadline: u64,
    /// When a plan last helped, or the run last changed. The wait for the next grows from there.
    start: u64,
    /// The blocks that the faster paths had run at its last sample.
    faster: u64,
    /// Whether it had run more than they since the sample before.
    is_busiest: bool,
}

/// What all clones of a machine have learnt about their circuit.
pub struct Tuner {
    known: Knowledge,
    random: fastrand::Rng,
    reckless: bool,
    watches: [Watch; 3],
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
            watches: if reckless { [16, 4, 1] } else { FIRST_PATIENCE }.map(|deadline| Watch {
                deadline,
                is_busiest: true,
                ..Watch::default()
            }),
            planning: None,
        }
    }

    pub fn kernels(&self) -> &Kernels {
        &self.known.kernels
    }

    /// How many blocks `path` should run before its next sample. The gaps grow while nothing
    /// changes, and are uneven, so that they match no period of the circuit.
    pub fn gap(&mut self, path: Path) -> u64 {
        let blocks = self.known.blocks[path as usize] - self.watches[path as usize].start;
        let mean = match path {
            _ if self.reckless => 4,
            // The plan that is on its way will not see these.
            _ if self.planning.is_some() => 1024,
            Path::Bold => (blocks / 64).clamp(8192, 1 << 16),
            Path::Plain => (blocks / 256).clamp(1024, 1 << 14),
            Path::Step => (blocks / 256).clamp(96, 1024),
        };
        self.random.u64(mean / 2..mean + mean / 2)
    }

    /// Takes a sample that stands for the `unsampled` blocks of `path`, and plans again if it is time.
    ///
    /// A plan is waited for only if the step kernel has most of the blocks, and would get through
    /// no more than a frame of a game meanwhile.
    pub fn record(&mut self, path: Path, unsampled: [u64; 3], seen: &Observation, state: &[u8]) {
        let (known, own) = (&mut self.known, path as usize);
        let (watch, weight) = (&mut self.watches[own], unsampled[own] + 1);
        (known.profile).add(&known.circuit, path, seen, state, weight as f64);
        known.blocks[own] += weight;
        let faster: u64 = known.blocks[..own].iter().chain(&unsampled[..own]).sum();
        let is_busiest = faster < std::mem::replace(&mut watch.faster, faster) + weight;
        if !std::mem::replace(&mut watch.is_busiest, is_busiest) && is_busiest {
            // A new screen must not wait for as long as the last plans that brought nothing.
            watch.start = known.blocks[own];
            watch.deadline = watch.deadline.min(watch.start + PATIENCE[own]);
        }

        if self.planning.is_none() && known.blocks[own] >= watch.deadline {
            let (known, random) = (known.aged(), self.reckless.then(|| self.random.fork()));
            let thread = crate::deep_thread().spawn(move || known.plan(path, random));
            self.planning = thread.ok().map(|thread| (path, thread));
        }
        let is_ready = |(asker, thread): &mut (Path, JoinHandle<_>)| {
            let is_stuck = is_busiest && [path, *asker] == [Path::Step; 2];
            self.reckless || is_stuck || thread.is_finished()
        };
        if let Some((asker, thread)) = self.planning.take_if(is_ready) {
            let (watch, blocks) = (
                &mut self.watches[asker as usize],
                known.blocks[asker as usize],
            );
            if let Some(kernels) = thread.join().expect("planning does not panic") {
                (known.kernels, watch.start) = (kernels, blocks);
            }
            let patience = if self.reckless {
                16
            } else {
                PATIENCE[asker as usize]
            };
            watch.deadline = blocks + (blocks - watch.start).max(patience);
        }
    }
}

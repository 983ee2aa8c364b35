//! Sampled blocks, and how often each possible assumption would have been wrong.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::excerpt::Excerpt;
use super::planner::Pass;
use super::{BLOCK, Path};
use crate::circuit::Circuit;
use crate::graph::{Binary, Graph, Node, Op};
use crate::interpreter::Observation;
use crate::kernel::Assumption;

/// A sample leaves out larger memories. Only speed depends on it.
const LARGEST_MEMORY: usize = 4096;

/// When a path has more samples than this, every other one of the older half goes.
const MOST_SAMPLES: usize = 768;

/// A block counts half as much when it is this many blocks old, and a third at twice that. So a
/// new screen soon has a say however long the run, and an old one is long remembered.
const MEMORY: f64 = (1 << 17) as f64;

/// One block of clocks.
#[derive(Clone)]
struct Sample {
    path: Path,
    /// How many blocks it stands for.
    weight: f64,
    /// For each node, bit 0 is set if it was ever 0, and bit 1 if it was ever 1.
    levels: Arc<[u8]>,
    /// Each register's first value, and its bits that changed.
    registers: Arc<[(u64, u64)]>,
    /// The `moving_parts` of the state that it left.
    state: Excerpt,
}

fn moving_parts(circuit: &Circuit) -> impl Iterator<Item = Range<usize>> {
    let written = BTreeSet::from_iter(circuit.writes.iter().map(|write| write.memory));
    let memories = written.into_iter().map(|m| circuit.memories[m].bytes());
    let memories = memories.filter(|bytes| bytes.len() <= LARGEST_MEMORY);
    std::iter::once(0..circuit.register_bytes).chain(memories)
}

impl Sample {
    #[inline]
    fn breaks(&self, assumption: Assumption) -> bool {
        match assumption {
            Assumption::Level(node, level) => {
                self.levels[node.index()] & (2 >> u8::from(level)) != 0
            }
            Assumption::Still(register) => self.registers[register].1 != 0,
            Assumption::Phase {
                register,
                mask,
                value,
            } => self.registers[register].0 & mask != value,
        }
    }
}

#[derive(Clone, Default)]
pub struct Profile {
    samples: Vec<Sample>,
}

/// Assumptions, each with the share of blocks that break it.
pub type Candidates = Vec<(Assumption, f64)>;

impl Profile {
    pub fn add(
        &mut self,
        circuit: &Circuit,
        path: Path,
        seen: &Observation,
        state: &[u8],
        weight: f64,
    ) {
        let of = |node: Node| (seen.first[node.index()], seen.toggled[node.index()]);
        let levels =
            |(&first, &toggled): (&u64, &u64)| if toggled == 0 { 1 << (first & 1) } else { 3 };
        self.samples.push(Sample {
            path,
            weight,
            levels: seen.first.iter().zip(&seen.toggled).map(levels).collect(),
            registers: circuit.registers.iter().map(|r| of(r.node)).collect(),
            state: Excerpt::new(moving_parts(circuit).collect(), state),
        });

        let own = self.samples.iter_mut().filter(|sample| sample.path == path);
        let mut own = Vec::from_iter(own);
        if own.len() > MOST_SAMPLES {
            for [first, second] in own[..MOST_SAMPLES / 2].as_chunks_mut().0 {
                second.weight += std::mem::take(&mut first.weight);
            }
            self.samples.retain(|sample| sample.weight > 0.0);
        }
    }

    /// With less weight on what was longer ago.
    pub fn aged(&self) -> Profile {
        let (mut profile, mut age) = (self.clone(), MEMORY);
        for sample in profile.samples.iter_mut().rev() {
            let blocks = sample.weight;
            sample.weight = (blocks / age).ln_1p();
            age += blocks;
        }
        profile
    }

    /// With the levels that the conditions added to `graph` since may have had.
    pub fn extended(&self, graph: &Graph) -> Profile {
        let extend = |sample: &Sample| {
            let mut levels = sample.levels.to_vec();
            for node in graph.nodes().skip(levels.len()) {
                let of = |node: Node| {
                    graph
                        .value(node)
                        .map_or(levels[node.index()], |value| 1 << (value & 1))
                };
                levels.push(match graph.op(node) {
                    Op::Binary(Binary::And, a, b) => (of(a) | of(b)) & 1 | of(a) & of(b) & 2,
                    Op::Binary(Binary::Xor, a, Node::ONE) => of(a) >> 1 | of(a) << 1 & 2,
                    _ => 3,
                });
            }
            Sample {
                levels: levels.into(),
                ..sample.clone()
            }
        };
        Profile {
            samples: self.samples.iter().map(extend).collect(),
        }
    }

    /// The share of blocks that break any of `assumptions`.
    pub fn risk(&self, assumptions: &[Assumption]) -> f64 {
        self.share(|sample| assumptions.iter().any(|&a| sample.breaks(a)))
    }

    /// About the most blocks in a row that broke `assumption`.
    pub fn longest_failure(&self, assumption: Assumption) -> f64 {
        let (mut longest, mut present) = (0.0_f64, 0.0);
        for sample in &self.samples {
            present = if sample.breaks(assumption) {
                present + sample.weight
            } else {
                0.0
            };
            longest = longest.max(present);
        }
        longest
    }

    /// Some blocks, each standing for an equal share of the run.
    pub fn typical_passes(&self, count: u16) -> Vec<Pass> {
        let whole: f64 = self.samples.iter().map(|sample| sample.weight).sum();
        let (mut passes, mut position) = (Vec::new(), 0.0);
        for sample in &self.samples {
            position += sample.weight * f64::from(count) / whole;
            passes.resize_with(position as usize, || Pass {
                state: sample.state.clone(),
                fed: [0; BLOCK],
            });
        }
        passes
    }

    fn share(&self, counts: impl Fn(&Sample) -> bool) -> f64 {
        let (mut part, mut whole) = (0.0, f64::MIN_POSITIVE);
        for sample in &self.samples {
            whole += sample.weight;
            part += if counts(sample) { sample.weight } else { 0.0 };
        }
        part / whole
    }

    /// The safer level of each condition, each register's stillness, and the counters' phases.
    pub fn candidates(&self, circuit: &Circuit, logic: &[Node]) -> Candidates {
        let graph = &circuit.graph;
        let rated = |assumption| (assumption, self.risk(&[assumption]));
        let mut conditions = logic.to_vec();
        conditions.retain(|&node| graph.may(node) == 1 && graph.value(node).is_none());
        // For each condition, the share of blocks in which it is ever 0, and ever 1.
        let mut shares = vec![[0.0; 2]; conditions.len()];
        let whole: f64 = self.samples.iter().map(|sample| sample.weight).sum();
        let mut moving = vec![0.0; circuit.registers.len()];
        for sample in &self.samples {
            let share = sample.weight / whole;
            for (total, register) in moving.iter_mut().zip(sample.registers.iter()) {
                *total += if register.1 == 0 { 0.0 } else { share };
            }
            let parts = [[0.0, 0.0], [share, 0.0], [0.0, share], [share, share]];
            for (node, total) in conditions.iter().zip(&mut shares) {
                let part = parts[usize::from(sample.levels[node.index()] & 3)];
                *total = [total[0] + part[0], total[1] + part[1]];
            }
        }
        let mut candidates = Vec::new();
        for (node, [low, high]) in conditions.into_iter().zip(shares) {
            // A core feeds 0 in place of a 1 that goes unused.
            let level = low < high && !matches!(graph.op(node), Op::Fed(..));
            candidates.push((
                Assumption::Level(node, level),
                if level { low } else { high },
            ));
        }
        let registers = circuit.registers.iter().enumerate();
        for (index, register) in registers.filter(|(_, register)| register.node != Node::ZERO) {
            let still = (Assumption::Still(index), moving[index]);
            candidates.push(still);
            // A word that is only passed along may look regular by chance, and would gain little.
            let counts = || {
                graph.may(register.node) == 1
                    || graph.cone([register.next]).contains(&register.node)
            };
            if still.1 > 0.5 && counts() {
                candidates.extend(self.phase(index, graph.may(register.node)).map(rated));
            }
        }
        candidates
    }

    /// The bits that keep changing, yet start each block alike.
    pub fn phase(&self, register: usize, bits: u64) -> Option<Assumption> {
        let (mut mask, mut value) = (0, 0);
        let seen = self.samples.iter();
        let seen = Vec::from_iter(seen.map(|sample| (sample.weight, sample.registers[register])));
        let whole: f64 = seen.iter().map(|sample| sample.0).sum();
        for place in 0..bits.count_ones() {
            let (mut high, mut busy) = (0.0, 0.0);
            for (weight, (first, toggled)) in &seen {
                high += weight * f64::from((first >> place) as u8 & 1);
                busy += weight * f64::from((toggled >> place) as u8 & 1);
            }
            if busy > whole / 2.0 && high.min(whole - high) < whole / 100.0 {
                mask |= 1 << place;
                value |= u64::from(high > whole / 2.0) << place;
            }
        }
        (mask != 0).then_some(Assumption::Phase {
            register,
            mask,
            value,
        })
    }
}

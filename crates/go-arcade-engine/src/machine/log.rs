//! Reads what [`Netlist::with_log`](crate::Netlist::with_log) keeps.

use super::Machine;
use crate::circuit::Slot;

/// A log, for the machine that found it and that machine's clones.
#[derive(Clone, Debug)]
pub struct Log {
    time: Slot,
    count: Slot,
    /// The memories that hold each 64 bits of an entry.
    lanes: std::ops::Range<usize>,
}

impl Log {
    /// The most clocks that one call of [`Machine::run`] may take, if no entry is to be lost.
    pub const ENTRIES: usize = 2048;
    /// An entry's signals start at this bit.
    pub const TIME_BITS: usize = 16;

    /// How many words an entry has.
    pub fn words(&self) -> usize {
        self.lanes.len()
    }

    /// Where the log stands, for [`Log::read`].
    pub fn mark(&self, machine: &Machine) -> u16 {
        self.count.read(&machine.state) as u16
    }

    /// Visits each entry since `mark` with its words, and the rising edge that it was taken at.
    pub fn read(&self, machine: &Machine, mark: u16, mut visit: impl FnMut(u64, &[u64])) {
        let memories = &machine.compiled.circuit.memories[self.lanes.clone()];
        let now = self.time.read(&machine.state) as u16;
        let mut words = Vec::new();
        for step in 0..self.mark(machine).wrapping_sub(mark) {
            let address = u64::from(mark.wrapping_add(step)) % Self::ENTRIES as u64;
            words.clear();
            words.extend(
                memories
                    .iter()
                    .map(|memory| memory.slot(address).read(&machine.state)),
            );
            visit(
                machine.clocks - u64::from(now.wrapping_sub(words[0] as u16)),
                &words,
            );
        }
    }
}

impl Machine {
    /// The log of that name, if the netlist has one.
    pub fn log(&self, name: &str) -> Option<Log> {
        let circuit = &self.compiled.circuit;
        let counter = |part: &str| {
            let node = circuit.signals.get(&format!("_{name}_{part}"))?[0].node;
            Some(
                circuit
                    .registers
                    .iter()
                    .find(|register| register.output == node)?
                    .slot,
            )
        };
        let memory = circuit.named_memories.get(&format!("_{name}"))?;
        Some(Log {
            time: counter("time")?,
            count: counter("count")?,
            lanes: memory.memory..memory.memory + memory.width.div_ceil(64),
        })
    }
}

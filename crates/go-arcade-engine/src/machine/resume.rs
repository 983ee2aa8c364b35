//! Carries a running design's state over to an edited one.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Machine;
use crate::netlist::json::Wire;

impl Machine {
    /// Goes on from where `old` stands. Registers and RAMs of the same name and shape keep their
    /// values, but for words that `old` never changed, which start as they now would.
    pub fn resume_from(&mut self, old: &Machine) {
        self.clocks = old.clocks;
        self.take_registers(old);
        self.take_memories(old);
    }

    /// The bytes that a clone takes.
    pub fn state_bytes(&self) -> usize {
        self.state.len()
    }

    fn take_registers(&mut self, old: &Machine) {
        let (circuit, before) = (&self.compiled.circuit, &old.compiled.circuit);
        let registers = circuit.registers[self.compiled.netlist.pins().len()..].iter();
        let slots =
            FxHashMap::from_iter(registers.map(|register| (register.output, register.slot)));
        let values = old.view().evaluate(
            &before
                .graph
                .cone(before.signals.values().flatten().map(|bit| bit.node)),
        );
        let stored = FxHashSet::from_iter(before.registers.iter().map(|register| register.output));
        let (wires, old_wires) = (self.compiled.netlist.wires(), old.compiled.netlist.wires());
        let attribute = |wires: &BTreeMap<String, &Wire>, name: &str, attribute: &str| {
            wires.get(name)?.attributes.get(attribute).cloned()
        };
        let mut signals = Vec::from_iter(&circuit.signals);
        signals.retain(|(name, _)| {
            attribute(&wires, name, "rust_value") == attribute(&old_wires, name, "rust_value")
        });
        // A wire that shows a register may now show another, so registers' own names come last.
        signals.sort_by_cached_key(|(name, _)| attribute(&wires, name, "init").is_some());
        for (name, bits) in signals {
            let Some(old_bits) = before
                .signals
                .get(name)
                .filter(|old| old.len() == bits.len())
            else {
                continue;
            };
            for (bit, old_bit) in bits.iter().zip(old_bits) {
                if let Some(slot) = slots
                    .get(&bit.node)
                    .filter(|_| stored.contains(&old_bit.node))
                {
                    let level = values[old_bit.node.index()] >> old_bit.index & 1;
                    let others = slot.read(&self.state) & !(1 << bit.index);
                    slot.write(&mut self.state, others | level << bit.index);
                }
            }
        }
    }

    fn take_memories(&mut self, old: &Machine) {
        let (circuit, before) = (&self.compiled.circuit, &old.compiled.circuit);
        for (name, named) in &circuit.named_memories {
            let same = before.named_memories.get(name);
            let same =
                same.filter(|old| (old.width, &old.addresses) == (named.width, &named.addresses));
            let Some(same) = same.filter(|_| {
                circuit
                    .writes
                    .iter()
                    .any(|write| write.memory == named.memory)
            }) else {
                continue;
            };
            for lane in 0..named.width.div_ceil(64) {
                let (memory, old_memory) = (
                    &circuit.memories[named.memory + lane],
                    &before.memories[same.memory + lane],
                );
                for (address, &initial) in (0..).zip(&old_memory.initial) {
                    let word = old_memory.slot(address).read(&old.state);
                    if word != initial {
                        memory.slot(address).write(&mut self.state, word);
                    }
                }
            }
        }
    }
}

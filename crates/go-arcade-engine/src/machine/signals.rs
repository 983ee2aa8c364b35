//! Reading and writing a machine's signals by name. None of it slows the kernels.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::Machine;
use crate::circuit::Slot;
use crate::graph::{Bit, Node, ones};
use crate::netlist::json::pack;

/// A wire or register, for the machine that found it and that machine's clones.
#[derive(Clone, Debug)]
pub struct Signal {
    name: Arc<str>,
    bits: Arc<[Bit]>,
    cone: Arc<[Node]>,
    is_clock: bool,
}

impl Signal {
    /// As the design has it, which may differ from the name asked for by a final `.q`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In bits.
    pub fn width(&self) -> usize {
        self.bits.len()
    }

    /// Whether it is the clock pin under any name. That reads as 0, its level before each edge.
    pub fn is_clock(&self) -> bool {
        self.is_clock
    }
}

/// Something that can be read by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SignalInfo {
    /// The instances that lead to it and its own name, with dots between.
    pub name: String,
    /// In bits.
    pub width: usize,
    /// How many words it has, if it is a memory.
    pub words: Option<usize>,
}

impl Machine {
    /// Every wire, register and memory, by name, but for temporaries, which start with `_`.
    pub fn signals(&self) -> Vec<SignalInfo> {
        let circuit = &self.compiled.circuit;
        let wires = (circuit.signals.iter()).map(|(name, bits)| (name, bits.len(), None));
        let memories = (circuit.named_memories.iter())
            .map(|(name, memory)| (name, memory.width, Some(memory.addresses.len())));
        let mut all = Vec::from_iter(wires.chain(memories).map(|(name, width, words)| {
            let name = name.clone();
            SignalInfo { name, width, words }
        }));
        all.retain(|signal| !is_temporary(&signal.name));
        all.sort();
        all
    }

    /// What is probably a mistake in the design, though it runs.
    pub fn warnings(&self) -> Vec<String> {
        [
            self.compiled.netlist.warnings(),
            &self.compiled.circuit.warnings,
        ]
        .concat()
    }

    /// The pins, other than the clock pin, whose changes act with no clock: as a clock or a reset.
    pub fn asynchronous_pins(&self) -> impl Iterator<Item = &str> {
        let pins = self.compiled.circuit.seen_pins.keys();
        pins.map(|&pin| self.compiled.netlist.pins()[pin].name.as_str())
    }

    /// The signal at a dotted path. A register answers with or without a final `.q`.
    pub fn signal(&self, name: &str) -> Result<Signal> {
        let circuit = &self.compiled.circuit;
        let (name, bits) = (circuit.signals.get_key_value(name))
            .or_else(|| circuit.signals.get_key_value(&format!("{name}.q")))
            .or_else(|| circuit.signals.get_key_value(name.strip_suffix(".q")?))
            .ok_or_else(|| not_found("signal", name, circuit.signals.keys()))?;
        Ok(self.signal_of(name, bits.as_slice().into()))
    }

    /// Several signals end to end, the first lowest. One read of that is quicker than one of each.
    pub fn joined(&self, signals: &[Signal]) -> Signal {
        let bits = signals
            .iter()
            .flat_map(|signal| signal.bits.iter().copied());
        let names = Vec::from_iter(signals.iter().map(|signal| &*signal.name));
        self.signal_of(&names.join(", "), bits.collect())
    }

    fn signal_of(&self, name: &str, bits: Arc<[Bit]>) -> Signal {
        let circuit = &self.compiled.circuit;
        let clock = self.compiled.clock.map(|pin| circuit.registers[pin].node);
        Signal {
            name: name.into(),
            cone: circuit.graph.cone(bits.iter().map(|bit| bit.node)).into(),
            is_clock: clock.is_some_and(|node| *bits == [Bit::lowest(node)]),
            bits,
        }
    }

    /// The lowest 64 bits of a signal.
    pub fn read(&self, signal: &Signal) -> u64 {
        pack(self.read_bits(signal))
    }

    /// All of a signal, least significant bit first.
    pub fn read_bits(&self, signal: &Signal) -> Vec<bool> {
        let values = self.view().evaluate(&signal.cone);
        let level = |bit: &Bit| values[bit.node.index()] >> bit.index & 1 != 0;
        signal.bits.iter().map(level).collect()
    }

    /// Sets a register, as if it had been clocked to `value`.
    pub fn write(&mut self, signal: &Signal, value: u64) -> Result<()> {
        let Signal { name, bits, .. } = signal;
        check_fit(name, bits.len(), value)?;
        let registers = &self.compiled.circuit.registers[self.compiled.netlist.pins().len()..];
        let slot_of = |bit: &Bit| {
            let mut registers = registers.iter();
            Some(registers.find(|register| register.output == bit.node)?.slot)
        };
        let slots: Option<Vec<Slot>> = bits.iter().map(slot_of).collect();
        let slots = slots.with_context(|| format!("`{name}` is not a register"))?;
        for (place, (bit, slot)) in (0..).zip(bits.iter().zip(slots)) {
            let level = value.checked_shr(place).unwrap_or(0) & 1;
            let others = slot.read(&self.state) & !(1 << bit.index);
            slot.write(&mut self.state, others | level << bit.index);
        }
        Ok(())
    }

    /// The lowest 64 bits of a word of the memory at a dotted path.
    pub fn read_memory(&self, name: &str, address: usize) -> Result<u64> {
        Ok(self.memory_word(name, address)?.0.read(&self.state))
    }

    /// Sets the lowest 64 bits of a memory's word.
    pub fn write_memory(&mut self, name: &str, address: usize, value: u64) -> Result<()> {
        let (slot, width) = self.memory_word(name, address)?;
        check_fit(name, width, value)?;
        slot.write(&mut self.state, value);
        Ok(())
    }

    /// `name` is a memory, or a block that holds just one.
    fn memory_word(&self, name: &str, address: usize) -> Result<(Slot, usize)> {
        let circuit = &self.compiled.circuit;
        let memories = &circuit.named_memories;
        let only_one_inside = || {
            let prefix = format!("{name}.");
            let mut inside = memories.iter().filter(|(key, _)| key.starts_with(&prefix));
            Some(inside.next().filter(|_| inside.next().is_none())?.1)
        };
        let memory = (memories.get(name).or_else(only_one_inside))
            .ok_or_else(|| not_found("memory", name, memories.keys()))?;
        ensure!(
            memory.addresses.contains(&address),
            "memory `{name}` has addresses {:?}, not {address}",
            memory.addresses
        );
        let slot = circuit.memories[memory.memory].slot(address as u64);
        Ok((slot, memory.width))
    }
}

fn is_temporary(name: &str) -> bool {
    name.starts_with('_') || name.contains("._")
}

fn check_fit(name: &str, width: usize, value: u64) -> Result<()> {
    ensure!(
        value <= ones(width),
        "{value} does not fit in the {width} bits of `{name}`"
    );
    Ok(())
}

fn not_found<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a String>) -> anyhow::Error {
    let mut known: Vec<&str> = known.map(String::as_str).collect();
    known.retain(|other| !is_temporary(other));
    let last_steps = format!(".{}", name.trim_end_matches(".q"));
    known.sort_by_cached_key(|other| {
        let other = other.trim_end_matches(".q");
        (
            !other.ends_with(&last_steps),
            strsim::levenshtein(name, other),
        )
    });
    known.truncate(4);
    match known.as_slice() {
        [] => anyhow!("the design has no {kind} `{name}`, nor any other"),
        _ => anyhow!(
            "the design has no {kind} `{name}`. The nearest are {}",
            known.join(", ")
        ),
    }
}

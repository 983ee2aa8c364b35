//! What is refused, and what is warned of. Neither counts unless a pin depends on it, since
//! synthesis would drop it otherwise.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::Lowering;
use crate::graph::{Bit, Node, Op};

impl Lowering<'_> {
    /// Registers on the clock pin that also sample it.
    pub(super) fn doubt_races(&mut self) {
        let Some(pin) = self.clock else { return };
        let clock = self.circuit.registers[pin].node;
        let edges = [clock, self.graph().not(clock)];
        let from_clock = (self.circuit.graph).downstream(|op| op == Op::Register(pin as u32));
        for (&register, storage) in &self.storages {
            if edges.contains(&storage.clock) && from_clock[storage.clocked.index()] {
                let warning = format!(
                    "the clock `{}` is also data for a register that it clocks, which is a race \
                     on the chip. Use it only as a clock",
                    self.netlist.pins()[pin].name
                );
                self.doubts.insert(register, warning);
            }
        }
    }

    /// Fails if a pin depends on something refused, and hides the other signals that do.
    pub(super) fn judge(&mut self, pins: &[Bit]) -> Result<()> {
        let circuit = &mut self.circuit;
        let outputs = pins.iter().map(|bit| bit.node);
        let needed = circuit.needed_by(outputs.chain([circuit.boot, circuit.boot_image]));
        let is_needed = |register: &usize| needed[circuit.registers[*register].node.index()];
        if let Some((_, reason)) = self.refusals.iter().find(|entry| is_needed(entry.0)) {
            bail!("{reason}");
        }
        let doubts = self.doubts.iter().filter(|entry| is_needed(entry.0));
        let warnings = BTreeSet::from_iter(doubts.map(|(_, warning)| warning.clone()));
        circuit.warnings.extend(warnings);

        let mut is_wrong = vec![false; circuit.graph.len()];
        let is_miswritten = |memory: usize, is_wrong: &[bool]| {
            let writes = circuit.writes.iter().filter(|write| write.memory == memory);
            (writes.flat_map(|write| write.operands())).any(|node| is_wrong[node.index()])
        };
        let mut spreading = !self.refusals.is_empty();
        while std::mem::take(&mut spreading) {
            for node in circuit.graph.nodes() {
                let (op, wrong) = (circuit.graph.op(node), |node: Node| is_wrong[node.index()]);
                let from_state = match op {
                    Op::Register(index) => {
                        self.refusals.contains_key(&(index as usize))
                            || wrong(circuit.registers[index as usize].next)
                    }
                    Op::Load { memory, .. } => is_miswritten(memory.into(), &is_wrong),
                    _ => false,
                };
                if !wrong(node) && (from_state || op.operands().any(wrong)) {
                    (is_wrong[node.index()], spreading) = (true, true);
                }
            }
        }
        (circuit.signals).retain(|_, bits| bits.iter().all(|bit| !is_wrong[bit.node.index()]));
        (circuit.named_memories).retain(|_, named| !is_miswritten(named.memory, &is_wrong));
        Ok(())
    }
}

//! The design just after its memories were mapped, which is when registers move.
//!
//! A memory's output register may become several block RAMs' own and a multiplexer after them.
//! Mapping to LUTs then loses that multiplexer's output, so the proof picks it up here.

use go_arcade_toolchain::json::{Module, levels};

use crate::graph::{Bit, Graph, LOW};
use crate::model::Model;
use crate::read::Nets;

/// Hints from the middle of synthesis. Wrong ones can fail a proof, but never pass one.
#[derive(Clone, Copy)]
pub struct Retimed<'a> {
    /// The `$mem_v2` cells, just before they were mapped.
    pub memories: &'a Module,
    /// The whole design, just after.
    pub netlist: &'a Module,
}

impl Retimed<'_> {
    /// The address bits of each of a memory's block RAMs, if it has any.
    pub(crate) fn lane_bits(self, memory: &str) -> Option<usize> {
        let prefix = format!("{memory}.");
        let mut cells = self.netlist.cells.iter();
        let (_, ram) =
            cells.find(|(name, cell)| name.starts_with(&prefix) && cell.kind == "SB_RAM40_4K")?;
        Some(8 + ram.number("READ_MODE") % 4)
    }

    /// Whether Yosys writes a clock late, as it does to let a read give the word being overwritten.
    pub(crate) fn writes_late(self, memory: &str) -> bool {
        let Some(cell) = self.memories.cells.get(memory) else {
            return false;
        };
        let pairs = cell
            .port("RD_CLK")
            .iter()
            .flat_map(|read| cell.port("WR_CLK").iter().map(move |write| read == write));
        let [new, any] =
            ["RD_TRANSPARENCY_MASK", "RD_COLLISION_X_MASK"].map(|mask| levels(cell.text(mask)));
        pairs
            .zip(new.zip(any))
            .any(|(same_clock, (new, any))| same_clock && !new && !any)
    }

    /// The source's registers whose namesakes here are logic on registers. `nets` are those here.
    pub(crate) fn moved_registers(self, source: &Module, nets: &Nets, model: &Model) -> Nets {
        let cells = source.cells.values().filter(|cell| cell.kind == "$dff");
        let registers: rustc_hash::FxHashSet<_> = cells.flat_map(|cell| cell.port("Q")).collect();
        let is_logic = |bit: Bit| {
            let evaluate = || {
                model
                    .with_registers_as(|_| LOW)
                    .copy(bit, &model.graph, &mut Graph::default())
            };
            model.graph.gates[bit.node()].is_some() && evaluate().is_some()
        };
        let mut moved = Nets::default();
        for (name, wire) in source
            .netnames
            .iter()
            .filter(|(name, _)| !name.starts_with('$'))
        {
            let namesakes = self
                .netlist
                .netnames
                .get(name)
                .map_or(&[][..], |wire| &wire.bits);
            for (net, namesake) in wire
                .bits
                .iter()
                .zip(namesakes)
                .filter(|(net, _)| registers.contains(net))
            {
                moved.extend(
                    nets.get(namesake)
                        .filter(|&&bit| is_logic(bit))
                        .map(|&bit| (*net, bit)),
                );
            }
        }
        moved
    }
}

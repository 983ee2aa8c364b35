//! Flip-flops and latches: Yosys's and the iCE40's.

use std::ops::Range;

use super::events::Storage;
use super::nets::Part;
use super::{Lowered, Lowering};
use crate::graph::{Binary, Bit, Node, Op};
use crate::netlist::json::{Cell, Net, levels, pack};

/// While the condition is 1, the flip-flops take these bits.
type Override = (Node, Vec<Bit>);

/// What follows `SB_DFF`, `N` and `E` in a primitive's name: `SR`, `SS`, `R`, `S` or nothing.
fn ice40_reset(cell: &Cell) -> Option<&str> {
    let options = cell.kind.strip_prefix("SB_DFF")?;
    Some(options.trim_start_matches(['N', 'E']))
}

impl Lowering<'_> {
    /// The register that holds one field of a flip-flop or latch.
    fn field_register(&mut self, index: usize, bits: &Range<usize>) -> usize {
        let cell = self.cells[index].1;
        let nets = cell.port("Q")[bits.clone()].iter();
        let is_high = |net| ice40_reset(cell).is_none() && self.initial.get(net) == Some(&true);
        self.register(
            (index, "Q", bits.start),
            bits.len(),
            pack(nets.map(is_high)),
        )
    }

    pub(super) fn stored_bits(&mut self, index: usize, bits: &Range<usize>) -> Vec<Bit> {
        let register = self.field_register(index, bits);
        Bit::all(self.circuit.registers[register].node, bits.len())
    }

    fn fields(&self, index: usize) -> Vec<Range<usize>> {
        let width = self.cells[index].1.port("Q").len();
        let mut fields = Vec::from_iter((0..width).map(|bit| self.field(index, bit, width)));
        fields.dedup();
        fields
    }

    /// A node that rises when a clock input acts.
    pub(super) fn edge(&mut self, input: &[Net], falling: bool) -> Lowered<Node> {
        let level = self.word(input)?;
        Ok((self.graph()).with_constant(Binary::Xor, level, falling.into()))
    }

    /// Makes a register with no asynchronous input take `clocked` when `clock` rises.
    pub(super) fn clock_register(&mut self, register: usize, clocked: Node, clock: Node) {
        let forced = self.circuit.registers[register].node;
        let all = self.circuit.graph.may(forced);
        let storage = Storage {
            clock,
            clocked,
            causes: [Node::ZERO, self.graph().constant(all)],
            forced,
        };
        self.storages.insert(register, storage);
    }

    /// 1 while a control input is at its active level.
    fn active(&mut self, cell: &Cell, port: &str) -> Lowered<Node> {
        let level = self.word(cell.port(port))?;
        let active_low = !cell.flag(&format!("{port}_POLARITY"));
        Ok(self
            .graph()
            .with_constant(Binary::Xor, level, active_low.into()))
    }

    fn reset(&mut self, cell: &Cell, asynchronous: bool) -> Lowered<Option<Override>> {
        if let Some(reset) = ice40_reset(cell) {
            if reset.len() != if asynchronous { 1 } else { 2 } {
                return Ok(None);
            }
            let port = &reset[reset.len() - 1..];
            let value = Bit::lowest(if port == "S" { Node::ONE } else { Node::ZERO });
            return Ok(Some((self.level(cell, port, false)?, vec![value])));
        }
        if asynchronous && !cell.port("ALOAD").is_empty() {
            let load = self.active(cell, "ALOAD")?;
            return Ok(Some((load, self.bits(cell.port("AD"))?)));
        }
        let port = if asynchronous { "ARST" } else { "SRST" };
        if cell.port(port).is_empty() {
            return Ok(None);
        }
        let mut value: Vec<Bit> = levels(cell.text(&format!("{port}_VALUE")))
            .map(|level| Bit::lowest(if level { Node::ONE } else { Node::ZERO }))
            .collect();
        value.resize(cell.port("Q").len(), Bit::ZERO);
        Ok(Some((self.active(cell, port)?, value)))
    }

    /// `bits`, which stand for one field, unless an asynchronous input overrides them.
    fn overridden(
        &mut self,
        cell: &Cell,
        field: &Range<usize>,
        mut bits: Vec<Bit>,
    ) -> Lowered<Node> {
        if cell.kind.contains("dlatch") {
            let open = self.active(cell, "EN")?;
            let data = self.bits(&cell.port("D")[field.clone()])?;
            bits = self.graph().choose(open, &data, &bits);
        }
        if let Some((active, value)) = self.reset(cell, true)? {
            bits = self.graph().choose(active, &value[field.clone()], &bits);
        }
        for (port, op) in [("SET", Binary::Or), ("CLR", Binary::And)] {
            if let Some(nets) = cell.port(port).get(field.clone()) {
                let mut mask = self.bits(nets)?;
                if cell.flag(&format!("{port}_POLARITY")) == (op == Binary::And) {
                    mask = self.graph().invert(&mask);
                }
                bits = (self.graph()).zip(&bits, &mask, |graph, a, b| graph.binary(op, a, b));
            }
        }
        Ok(self.graph().word(&bits))
    }

    /// Tells `Events` how a field changes, and returns its register.
    fn store(
        &mut self,
        index: usize,
        field: &Range<usize>,
        clock: Node,
        next: Vec<Bit>,
    ) -> Lowered<usize> {
        let (cell, stored) = (self.cells[index].1, self.stored_bits(index, field));
        let [low, high] =
            [Node::ZERO, Node::ONE].map(|level| vec![Bit::lowest(level); field.len()]);
        let storage = Storage {
            clock,
            clocked: self.overridden(cell, field, next)?,
            causes: [
                self.overridden(cell, field, low)?,
                self.overridden(cell, field, high)?,
            ],
            forced: self.overridden(cell, field, stored)?,
        };
        let register = self.field_register(index, field);
        self.storages.insert(register, storage);
        Ok(register)
    }

    pub(super) fn connect_flip_flop(&mut self, index: usize) -> Lowered<()> {
        let cell = self.cells[index].1;
        let (mut yosys_enable, mut ice40_enable) = (Node::ONE, Node::ONE);
        let clock = if ice40_reset(cell).is_some() {
            ice40_enable = self.level(cell, "E", true)?;
            self.edge(cell.port("C"), cell.kind.starts_with("SB_DFFN"))?
        } else {
            if !cell.port("EN").is_empty() {
                yosys_enable = self.active(cell, "EN")?;
            }
            self.edge(cell.port("CLK"), !cell.flag("CLK_POLARITY"))?
        };
        for field in self.fields(index) {
            let stored = self.stored_bits(index, &field);
            let mut next = self.bits(cell.port("D").get(field.clone()).unwrap_or_default())?;
            next.resize(field.len(), Bit::ZERO);
            // The iCE40's synchronous reset waits for the enable; Yosys's does not.
            next = self.graph().choose(yosys_enable, &next, &stored);
            if let Some((active, value)) = self.reset(cell, false)? {
                next = self.graph().choose(active, &value[field.clone()], &next);
            }
            next = self.graph().choose(ice40_enable, &next, &stored);
            self.store(index, &field, clock, next)?;
        }
        Ok(())
    }

    /// Yosys makes a latch of `if (x < 5) .. else if (x >= 5) ..`, which never holds anything.
    fn is_always_open(&mut self, index: usize) -> Lowered<bool> {
        let latch = self.cells[index].1;
        if latch.kind != "$dlatch" {
            return Ok(false);
        }
        let open = self.active(latch, "EN")?;
        let (graph, refusals) = (&self.circuit.graph, &self.refusals);
        let is_stand_in = |node| matches!(graph.op(node), Op::Register(r) if refusals.contains_key(&(r as usize)));
        let prove = || !graph.cone([open]).into_iter().any(is_stand_in) && graph.always_holds(open);
        Ok(*self.tautologies.entry(open).or_insert_with(prove))
    }

    /// An open latch passes its input on within the round, as a blocking assignment does.
    pub(super) fn latch_output(&mut self, part: &Part) -> Lowered<Vec<Bit>> {
        let cell = self.cells[part.cell].1;
        if self.is_always_open(part.cell)? {
            return self.bits(&cell.port("D")[part.bits.clone()]);
        }
        let stored = self.stored_bits(part.cell, &part.bits);
        Ok(Bit::all(
            self.overridden(cell, &part.bits, stored)?,
            part.bits.len(),
        ))
    }

    pub(super) fn connect_latch(&mut self, index: usize) -> Lowered<()> {
        if self.is_always_open(index)? {
            return Ok(());
        }
        let warning = format!(
            "`{}` is a latch: some path through its block leaves it unassigned. It runs here, but \
             on the chip a glitch can open it. Give it a default at the top of the block",
            self.label(index)
        );
        for field in self.fields(index) {
            let stored = self.stored_bits(index, &field);
            let register = self.store(index, &field, Node::ZERO, stored)?;
            self.doubts.insert(register, warning.clone());
        }
        Ok(())
    }
}

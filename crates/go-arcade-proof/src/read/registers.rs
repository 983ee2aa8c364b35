//! Flip-flops. A step of the model is a moment, in which any of the clocks may have an edge.

use anyhow::Result;
use go_arcade_toolchain::json::{Cell, Module, Net, levels};

use super::{Moved, Reader};
use crate::graph::{Bit, Graph, HIGH, LOW};
use crate::model::{Kind, Side};

/// While the first is high, the value is the second.
type Override = [Bit; 2];
const NEVER: Override = [LOW; 2];

struct FlipFlop {
    loads: Bit,
    data: Bit,
    /// An asynchronous reset.
    forced: Override,
}

impl FlipFlop {
    fn next(&self, graph: &mut Graph, value: Bit) -> Bit {
        let clocked = graph.mux(self.loads, self.data, value);
        graph.mux(self.forced[0], self.forced[1], clocked)
    }
}

impl Reader<'_> {
    /// High in the steps in which `clock` has just risen.
    pub(super) fn edge(&mut self, clock: Bit) -> Bit {
        if let Some(&edge) = self.edges.get(&clock) {
            return edge;
        }
        let was_low = self.state(Kind::Clock, None, |_, _| vec![!clock]);
        let edge = self.graph.and(clock, was_low);
        self.edges.insert(clock, edge);
        edge
    }

    /// A register that starts at 0.
    pub(super) fn register(&mut self, name: Option<String>, loads: Bit, data: Bit) -> Bit {
        self.state(Kind::Register, name, |graph, value| {
            vec![graph.mux(loads, data, value)]
        })
    }

    fn flip_flop(&mut self, output: &[Net], start: bool, flip_flop: FlipFlop) -> Result<()> {
        let [net] = *output else { return Ok(()) };
        let name = self.names.get(&net).cloned();
        let held = if let Some(&value) = self.guide.and_then(|guide| guide.moved.get(&net)) {
            let held = self.borrow(value);
            self.moved.push(Moved {
                name: name.unwrap_or_default(),
                value,
                start,
                next: flip_flop.next(&mut self.graph, held),
            });
            held
        } else {
            let next =
                |graph: &mut Graph, changed| vec![flip_flop.next(graph, changed ^ start) ^ start];
            let held = self.state(Kind::Register, name, next) ^ start;
            if let (Side::Source, Some(state)) = (self.side, self.states.last()) {
                self.model.registers.insert(net, state.variable ^ start);
            }
            held
        };
        let value = self
            .graph
            .mux(flip_flop.forced[0], flip_flop.forced[1], held);
        self.drive(output, &[value])
    }

    /// Any of Yosys's cells from `$dff` to `$aldffe`.
    pub(super) fn flip_flops(&mut self, cell: &Cell) -> Result<()> {
        let active = |reader: &mut Self, port: &str, bit: usize| {
            let net = cell.port(port).get(bit)?;
            Some(reader.bit(*net) ^ !cell.flag(&format!("{port}_POLARITY")))
        };
        let value = |parameter, bit| LOW ^ (levels(cell.text(parameter)).nth(bit) == Some(true));
        let clock = active(self, "CLK", 0).unwrap_or(LOW);
        let edge = self.edge(clock);
        let mut enable = active(self, "EN", 0).unwrap_or(HIGH);
        let reset = active(self, "SRST", 0).unwrap_or(LOW);
        if cell.kind != "$sdffce" {
            enable = self.graph.or(enable, reset);
        }
        let loads = self.graph.and(edge, enable);
        for (bit, (output, data)) in cell.port("Q").iter().zip(self.word(cell, "D")).enumerate() {
            let forced = if let Some(reset) = active(self, "ARST", 0) {
                [reset, value("ARST_VALUE", bit)]
            } else if let Some(load) = active(self, "ALOAD", 0) {
                [load, self.bit(cell.port("AD")[bit])]
            } else if let Some((set, clear)) =
                active(self, "SET", bit).zip(active(self, "CLR", bit))
            {
                [self.graph.or(set, clear), !clear]
            } else {
                NEVER
            };
            let data = self.graph.mux(reset, value("SRST_VALUE", bit), data);
            let start = self.starts.get(output) == Some(&true);
            self.flip_flop(
                &[*output],
                start,
                FlipFlop {
                    loads,
                    data,
                    forced,
                },
            )?;
        }
        Ok(())
    }

    /// `SB_DFF`, then `N` for a falling edge, `E` for an enable, and `S` for a synchronous `R` or `S`.
    pub(super) fn chip_flip_flop(&mut self, cell: &Cell) -> Result<()> {
        let kind = &cell.kind["SB_DFF".len()..];
        let sets = kind.ends_with('S');
        let clock = self.pin(cell, "C") ^ kind.starts_with('N');
        let reset = [self.pin(cell, if sets { "S" } else { "R" }), LOW ^ sets];
        let (enable, data) = (self.pin_or(cell, "E", HIGH), self.pin(cell, "D"));
        let waits = kind.ends_with("SR") || kind.ends_with("SS");
        let flip_flop = self.with_controls([clock, enable, data], reset, waits);
        self.flip_flop(cell.port("Q"), false, flip_flop)
    }

    /// A LUT, a carry and a flip-flop, as nextpnr packs them.
    pub(super) fn logic_cell(&mut self, cell: &Cell, module: &Module) -> Result<()> {
        let data = self.lut(cell);
        self.drive(cell.port("LO"), &[data])?;
        if cell.flag("CARRY_ENABLE") {
            let [a, b, mut carry] = ["I1", "I2", "CIN"].map(|pin| self.pin(cell, pin));
            if cell.flag("CIN_CONST") {
                carry = LOW ^ cell.flag("CIN_SET");
            } else if cell.port("CIN").is_empty() && takes_carry_on_i3(cell, module) {
                carry = self.pin(cell, "I3");
            }
            let carry = self.graph.majority(a, b, carry);
            self.drive(cell.port("COUT"), &[carry])?;
        }
        if !cell.flag("DFF_ENABLE") {
            return self.drive(cell.port("O"), &[data]);
        }
        let clock = self.pin(cell, "CLK") ^ cell.flag("NEG_CLK");
        let reset = [self.pin(cell, "SR"), LOW ^ cell.flag("SET_NORESET")];
        let enable = self.pin_or(cell, "CEN", HIGH);
        let flip_flop = self.with_controls([clock, enable, data], reset, !cell.flag("ASYNC_SR"));
        self.flip_flop(cell.port("O"), false, flip_flop)
    }

    fn with_controls(&mut self, pins: [Bit; 3], reset: Override, reset_waits: bool) -> FlipFlop {
        let [clock, enable, data] = pins;
        let edge = self.edge(clock);
        let (clocked, forced) = if reset_waits {
            (reset, NEVER)
        } else {
            (NEVER, reset)
        };
        FlipFlop {
            loads: self.graph.and(edge, enable),
            data: self.graph.mux(clocked[0], clocked[1], data),
            forced,
        }
    }
}

/// Only the cell below can give I3 a carry, and the same wire is this cell's carry input. nextpnr
/// 0.4 relies on that, and leaves `CIN` out of the cell that leads a carry out of its chain.
fn takes_carry_on_i3(cell: &Cell, module: &Module) -> bool {
    let mut carries = module.cells.values().flat_map(|below| below.port("COUT"));
    let copies_i3 = cell.number("LUT_INIT") == 0xff00 && !cell.flag("DFF_ENABLE");
    copies_i3 && carries.any(|carry| cell.port("I3").contains(carry))
}

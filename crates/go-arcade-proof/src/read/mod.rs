//! Adds a netlist to a model. This is where each kind of cell gets its meaning.
//!
//! Cells come in no order, so each net is first a variable of a scratch graph. Copying that graph
//! into the model joins them up.

mod block_ram;
mod memories;
mod operators;
mod outside;
mod registers;

use anyhow::{Context, Result, bail, ensure};
use go_arcade_toolchain::json::{Cell, Module, Net};
use rustc_hash::FxHashMap;

use crate::graph::{Bit, Graph, LOW, Meaning, Transcript};
use crate::model::{Kind, Model, Side, State};
use crate::{Retimed, names};

/// The value of each net of a netlist.
pub(crate) type Nets = FxHashMap<Net, Bit>;

/// How synthesis rearranged the source.
pub(crate) struct Guide<'a> {
    pub retimed: Retimed<'a>,
    /// The registers of the source that have become logic, as bits of the model.
    pub moved: Nets,
}

/// A register of the source whose value is taken from the retimed form.
struct Moved {
    name: String,
    value: Bit,
    start: bool,
    next: Bit,
}

struct Reader<'a> {
    model: &'a mut Model,
    side: Side,
    guide: Option<&'a Guide<'a>>,
    graph: Graph,
    transcript: Transcript,
    nets: Nets,
    names: FxHashMap<Net, String>,
    starts: FxHashMap<Net, bool>,
    edges: FxHashMap<Bit, Bit>,
    /// The enable and the value of each net that is driven only at times.
    tristates: FxHashMap<Net, [Bit; 2]>,
    states: Vec<State>,
    outputs: Vec<(String, Bit)>,
    moved: Vec<Moved>,
}

pub(crate) fn read(
    model: &mut Model,
    module: &Module,
    side: Side,
    guide: Option<&Guide>,
) -> Result<Nets> {
    let mut reader = Reader {
        model,
        side,
        guide,
        graph: Graph::default(),
        transcript: Transcript::new(),
        nets: Nets::default(),
        names: names(module),
        starts: crate::settle::starts(module),
        edges: FxHashMap::default(),
        tristates: FxHashMap::default(),
        states: Vec::new(),
        outputs: Vec::new(),
        moved: Vec::new(),
    };
    for (name, cell) in &module.cells {
        reader.cell(name, cell, module)?;
    }
    reader.ports(module)?;
    reader.finish().context("a signal depends on itself")
}

impl Reader<'_> {
    fn cell(&mut self, name: &str, cell: &Cell, module: &Module) -> Result<()> {
        match cell.kind.as_str() {
            "$scopeinfo" | "$print" | "$check" => Ok(()),
            "$mem_v2" => self.memory(name, cell),
            "$tribuf" => self.tristate_buffer(cell),
            "SB_LUT4" => {
                let output = self.lut(cell);
                self.drive(cell.port("O"), &[output])
            }
            "SB_CARRY" => {
                let [a, b, c] = ["I0", "I1", "CI"].map(|pin| self.pin(cell, pin));
                let carry = self.graph.majority(a, b, c);
                self.drive(cell.port("CO"), &[carry])
            }
            "ICESTORM_LC" => self.logic_cell(cell, module),
            "SB_IO" | "SB_GB_IO" => self.pad(cell, module),
            "SB_GB" => self.global_buffer(cell),
            "SB_WARMBOOT" => self.warm_boot(cell),
            kind if kind.contains("PLL") => self.pll(cell),
            kind if kind.contains("_RAM") => self.block_ram(name, cell),
            kind if kind.starts_with("SB_DFF") => self.chip_flip_flop(cell),
            kind if kind.contains("dff") => self.flip_flops(cell),
            kind => match self.operator(cell) {
                Some(result) => self.drive(cell.port("Y"), &result),
                None => bail!("the proof does not know the cell `{name}`, a {kind}"),
            },
        }
    }

    /// What is undefined or undriven is 0, as it is on the chip.
    fn bit(&mut self, net: Net) -> Bit {
        match net {
            Net::Constant(level) => LOW ^ (level == '1'),
            _ => *self
                .nets
                .entry(net)
                .or_insert_with(|| self.graph.variable()),
        }
    }

    fn word(&mut self, cell: &Cell, port: &str) -> Vec<Bit> {
        cell.port(port).iter().map(|&net| self.bit(net)).collect()
    }

    fn pin(&mut self, cell: &Cell, port: &str) -> Bit {
        self.pin_or(cell, port, LOW)
    }

    fn pin_or(&mut self, cell: &Cell, port: &str, absent: Bit) -> Bit {
        cell.port(port).first().map_or(absent, |&net| self.bit(net))
    }

    fn lut(&mut self, cell: &Cell) -> Bit {
        let inputs = ["I0", "I1", "I2", "I3"].map(|pin| self.pin(cell, pin));
        let table = crate::words::constant(cell.number("LUT_INIT") as u64, 16);
        self.graph.look_up(&table, &inputs)
    }

    fn drive(&mut self, nets: &[Net], values: &[Bit]) -> Result<()> {
        for (&net, &value) in nets.iter().zip(values) {
            if net.number().is_some() {
                let node = self.bit(net).node();
                let earlier = self
                    .transcript
                    .meaning(node)
                    .replace(Meaning::Follows(value));
                ensure!(earlier.is_none(), "a signal has more than one driver");
            }
        }
        Ok(())
    }

    /// A bit of the model, in the scratch graph.
    fn borrow(&mut self, bit: Bit) -> Bit {
        let variable = self.graph.variable();
        self.transcript.define(variable, Meaning::Is(bit));
        variable
    }

    fn input(&mut self, name: &str) -> Bit {
        let input = self.model.input(name);
        self.borrow(input)
    }

    /// Adds a state and gives its variable, from which `causes` works out [`State::causes`].
    fn state(
        &mut self,
        kind: Kind,
        name: Option<String>,
        causes: impl FnOnce(&mut Graph, Bit) -> Vec<Bit>,
    ) -> Bit {
        let variable = self.model.graph.variable();
        let borrowed = self.borrow(variable);
        self.states.push(State {
            side: self.side,
            kind,
            name,
            variable,
            causes: causes(&mut self.graph, borrowed),
        });
        borrowed
    }

    fn finish(mut self) -> Option<Nets> {
        let model = self.model;
        let mut nets = Vec::from_iter(self.nets);
        nets.sort();
        for (_, bit) in &nets {
            self.transcript
                .meaning(bit.node())
                .get_or_insert(Meaning::Is(LOW));
        }
        let mut copy = |bit, to: &mut Graph| self.transcript.copy(bit, &self.graph, to);
        for (_, bit) in &mut nets {
            *bit = copy(*bit, &mut model.graph)?;
            let side = model.wires.entry(bit.node()).or_insert(self.side);
            *side = self.side.min(*side);
        }
        for mut state in self.states {
            for cause in &mut state.causes {
                *cause = copy(*cause, &mut model.graph)?;
            }
            model.states.push(state);
        }
        for (name, bit) in self
            .outputs
            .into_iter()
            .filter(|_| self.side != Side::Retimed)
        {
            let bit = copy(bit, &mut model.graph)?;
            model.outputs.entry(name).or_default()[usize::from(self.side == Side::Chip)] =
                Some(bit);
        }
        if !self.moved.is_empty() {
            let graph = model.graph.clone();
            let mut at_start = model.with_registers_as(|_| LOW);
            let mut a_step_later = model.with_registers_as(|state| state.causes[0]);
            for moved in self.moved {
                let to = &mut model.graph;
                let starts = [LOW ^ moved.start, at_start.copy(moved.value, &graph, to)?];
                let steps = [
                    copy(moved.next, to)?,
                    a_step_later.copy(moved.value, &graph, to)?,
                ];
                model
                    .retimings
                    .extend([(moved.name.clone(), starts), (moved.name, steps)]);
            }
        }
        Some(nets.into_iter().collect())
    }
}

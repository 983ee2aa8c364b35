//! From a netlist's cells to a [`Circuit`].
//!
//! Whatever cannot be run exactly becomes a register that carries a refusal. The design is refused
//! only if a pin depends on it, since synthesis would drop it otherwise.

mod doubts;
mod events;
mod fields;
mod flip_flops;
mod ice40;
mod logic;
mod memories;
mod names;
mod nets;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use crate::circuit::{Circuit, Write};
use crate::graph::{Bit, Graph, Node};
use crate::netlist::json::{Cell, Net};
use crate::{Direction, Netlist, Options};
use events::{Events, Storage};
pub use names::{is_public, path};
use nets::{Driver, Loop, Part};

/// What a cell is, as far as lowering goes.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Logic,
    FlipFlop,
    Latch,
    Memory,
    BlockRam,
    Io,
    WarmBoot,
    Inert,
}

impl Kind {
    fn of(cell: &Cell) -> Option<Kind> {
        Some(match cell.kind.as_str() {
            "$dff" | "$dffe" | "$adff" | "$adffe" | "$sdff" | "$sdffe" | "$aldff" | "$aldffe"
            | "$dffsr" | "$dffsre" => Kind::FlipFlop,
            "$dlatch" | "$adlatch" | "$dlatchsr" | "$sr" => Kind::Latch,
            "$mem_v2" => Kind::Memory,
            "SB_IO" | "SB_GB_IO" => Kind::Io,
            "SB_WARMBOOT" => Kind::WarmBoot,
            "$scopeinfo" | "$print" | "$check" | "$assert" | "$assume" | "$cover" => Kind::Inert,
            kind if kind.starts_with("SB_DFF") => Kind::FlipFlop,
            kind if kind.starts_with("SB_RAM40_4K") => Kind::BlockRam,
            kind if logic::is_logic(kind) => Kind::Logic,
            _ => return None,
        })
    }

    fn outputs(self) -> &'static [&'static str] {
        match self {
            Kind::Logic => &["Y", "O", "CO", "GLOBAL_BUFFER_OUTPUT"],
            Kind::FlipFlop | Kind::Latch => &["Q"],
            Kind::Memory => &["RD_DATA"],
            Kind::BlockRam => &["RDATA"],
            Kind::Io => &["PACKAGE_PIN", "D_IN_0", "D_IN_1", "GLOBAL_BUFFER_OUTPUT"],
            Kind::WarmBoot | Kind::Inert => &[],
        }
    }
}

struct Lowering<'a> {
    netlist: &'a Netlist,
    options: &'a Options,
    cells: Vec<(&'a str, &'a Cell, Kind)>,
    circuit: Circuit,
    drivers: FxHashMap<Net, Vec<Driver>>,
    /// The pins whose nets can be driven from outside.
    pin_of_net: FxHashMap<Net, usize>,
    /// The start values that the Verilog gives.
    initial: FxHashMap<Net, bool>,
    /// The levels that resistors give.
    pulls: FxHashMap<Net, bool>,
    resolved: FxHashMap<Net, Bit>,
    /// 0 while a net floats.
    enables: FxHashMap<Net, Node>,
    /// `None` while a part is being worked out.
    parts: FxHashMap<Part, Option<Vec<Bit>>>,
    /// Where a cell's output is cut into parts: between fields, or where some bits feed others.
    cuts: FxHashMap<usize, BTreeSet<usize>>,
    /// Parts that registers stand in for, to cut a true loop.
    loops: Vec<(Part, Vec<usize>)>,
    /// Whether each latch enable is 1 in every state.
    tautologies: FxHashMap<Node, bool>,
    /// Each cell's registers and memories, by a name of the cell's choosing and an index.
    owned: FxHashMap<(usize, &'static str, usize), usize>,
    /// By register: why it cannot be run, why it is probably a mistake, and how it changes.
    refusals: BTreeMap<usize, String>,
    doubts: BTreeMap<usize, String>,
    storages: BTreeMap<usize, Storage>,
    /// Each memory's write ports, with their clocks.
    ports: Vec<(Node, Write)>,
    /// The clock pin's index, which is also its register's.
    clock: Option<usize>,
}

pub fn lower(netlist: &Netlist, options: &Options) -> Result<Circuit> {
    let mut lowering = Lowering::new(netlist, options)?;
    lowering.cut_into_fields();
    let mut pins = lowering.connect_everything();
    lowering.name_signals();
    lowering.close_loops();
    lowering.doubt_races();
    lowering.circuit.warnings = lowering.undriven();
    let events = Events {
        circuit: &mut lowering.circuit,
        storages: &lowering.storages,
        ports: &lowering.ports,
        clock: lowering.clock,
    };
    events.order(
        pins.len(),
        pins.iter_mut().map(|bit| &mut bit.node).collect(),
    );
    lowering.judge(&pins)?;

    let mut traced = Vec::new();
    for name in &options.trace {
        traced.push(match name {
            Some(name) => pins[netlist.pin_index(name)?],
            None => Bit::ZERO,
        });
    }
    let mut circuit = lowering.circuit;
    circuit.set_trace(&traced);
    circuit.stop_unused_registers();
    circuit.tabulate();
    circuit.lay_out();
    Ok(circuit)
}

impl<'a> Lowering<'a> {
    fn new(netlist: &'a Netlist, options: &'a Options) -> Result<Self> {
        let mut cells = Vec::new();
        for (name, cell) in &netlist.module.cells {
            let Some(kind) = Kind::of(cell) else {
                bail!(unknown_cell(name, &cell.kind));
            };
            memories::check_limits(name, cell)?;
            cells.push((name.as_str(), cell, kind));
        }
        let mut initial = FxHashMap::default();
        for wire in netlist.module.netnames.values() {
            let digits = wire
                .attributes
                .get("init")
                .map_or("", String::as_str)
                .bytes()
                .rev();
            let given = wire
                .bits
                .iter()
                .zip(digits)
                .filter(|(_, digit)| *digit != b'x');
            initial.extend(given.map(|(&net, digit)| (net, digit == b'1')));
        }
        let clock = options.clock.as_deref().map(|name| netlist.pin_index(name));
        let mut lowering = Lowering {
            netlist,
            options,
            drivers: nets::drivers(&cells),
            cells,
            circuit: Circuit::new(),
            pin_of_net: FxHashMap::default(),
            initial,
            pulls: netlist.pulls().collect(),
            resolved: FxHashMap::default(),
            enables: FxHashMap::default(),
            parts: FxHashMap::default(),
            cuts: FxHashMap::default(),
            loops: Vec::new(),
            tautologies: FxHashMap::default(),
            owned: FxHashMap::default(),
            refusals: BTreeMap::new(),
            doubts: BTreeMap::new(),
            storages: BTreeMap::new(),
            ports: Vec::new(),
            clock: clock.transpose()?,
        };
        for (index, pin) in netlist.pins().iter().enumerate() {
            let is_pulled_up = lowering.pulls.get(&pin.net) == Some(&true);
            lowering.circuit.add_register(1, is_pulled_up.into());
            if pin.direction == Direction::Output {
                lowering.pin_of_net.entry(pin.net).or_insert(index);
            } else {
                lowering.pin_of_net.insert(pin.net, index);
            }
        }
        for name in &options.idle_high {
            lowering.circuit.registers[netlist.pin_index(name)?].initial = 1;
        }
        Ok(lowering)
    }

    /// Returns the level of each pin.
    fn connect_everything(&mut self) -> Vec<Bit> {
        // Once every net is resolved, no later step can meet a loop half-way through its work.
        for wire in self.netlist.module.netnames.values() {
            self.despite_loops(|lowering| lowering.bits(&wire.bits));
        }
        for index in 0..self.cells.len() {
            let (_, cell, kind) = self.cells[index];
            for nets in cell.connections.values() {
                self.despite_loops(|lowering| lowering.bits(nets));
            }
            self.despite_loops(|lowering| match kind {
                Kind::FlipFlop => lowering.connect_flip_flop(index),
                Kind::Latch => lowering.connect_latch(index),
                Kind::Memory => lowering.connect_memory(index),
                Kind::BlockRam => lowering.connect_block_ram(index),
                Kind::Io => lowering.connect_io(index),
                Kind::WarmBoot => lowering.connect_warm_boot(cell),
                _ => Ok(()),
            });
        }
        let pins = self.netlist.pins().iter().enumerate();
        pins.map(|(index, pin)| match pin.net {
            Net::Constant('z') => Bit::lowest(self.circuit.registers[index].node),
            net => self.despite_loops(|lowering| lowering.bit(net)),
        })
        .collect()
    }

    fn graph(&mut self) -> &mut Graph {
        &mut self.circuit.graph
    }

    /// The register that a cell knows by `key`, made on first use.
    fn register(&mut self, key: (usize, &'static str, usize), width: usize, initial: u64) -> usize {
        if !self.owned.contains_key(&key) {
            let register = self.circuit.add_register(width, initial);
            self.owned.insert(key, register);
        }
        self.owned[&key]
    }

    /// A stand-in for a signal that cannot be run.
    fn refused(&mut self, width: usize, reason: String) -> Vec<Bit> {
        let register = self.circuit.add_register(1, 0);
        self.refusals.insert(register, reason);
        vec![Bit::lowest(self.circuit.registers[register].node); width]
    }
}

type Lowered<T> = Result<T, Loop>;

fn unknown_cell(name: &str, kind: &str) -> String {
    if kind.starts_with("SB_PLL") {
        format!(
            "`{name}` is a PLL, and the Go Board's chip has none. Use the 25 MHz clock pin, \
             or a clock divided from it"
        )
    } else if kind.starts_with("SB_RAM") {
        format!(
            "`{name}` is an {kind}, which only iCEcube2 knows. Use SB_RAM40_4K or a `reg` array"
        )
    } else if kind.starts_with("SB_") {
        format!("`{name}` is an {kind}, which the iCE40 HX1K does not have. Use plain logic")
    } else if kind.starts_with('$') {
        format!("`{name}` is a {kind} cell, which the emulator cannot run. Use plain logic")
    } else {
        format!("module `{kind}`, used as `{name}`, is missing or empty. Add the file that has it")
    }
}

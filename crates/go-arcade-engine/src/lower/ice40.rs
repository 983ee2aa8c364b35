//! The iCE40's primitives, as Yosys's `cells_sim.v` describes them.

use super::memories::garbled;
use super::nets::Part;
use super::{Lowered, Lowering};
use crate::circuit::{NamedMemory, Write};
use crate::graph::Binary::*;
use crate::graph::{Bit, Graph, Node};
use crate::netlist::json::{Cell, Net, levels, pack};

/// For each width of a block RAM (16, 8, 4 or 2 bits): the bits of a 16-bit row that hold its
/// first word, and how far above those the data pins lie.
const WORD_LAYOUTS: [(u64, i8); 4] = [(0xffff, 0), (0x5555, 0), (0x1111, 1), (0x0101, 3)];

/// The rows of a four-input truth table in which each input is 1.
const INPUT_IS_ONE: [u16; 4] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];

/// The truth tables that remain with an input at 1, and at 0.
fn cofactors(table: u16, input: usize) -> (u16, u16) {
    let (high, low) = (table & INPUT_IS_ONE[input], table & !INPUT_IS_ONE[input]);
    (high | high >> (1 << input), low | low << (1 << input))
}

/// The fewest gates for a truth table, and the input to decide on first; none if it is constant.
fn cheapest_split(table: u16) -> Option<(u32, usize)> {
    let gates = |table| cheapest_split(table).map_or(0, |(gates, _)| gates);
    let splits = (0..4).filter_map(|input| match cofactors(table, input) {
        (high, low) if high == low => None,
        (high, low) if high == !low => Some((1 + gates(low), input)),
        (0 | 0xffff, rest) | (rest, 0 | 0xffff) => Some((1 + gates(rest), input)),
        (high, low) => Some((2 + gates(high) + gates(low), input)),
    });
    splits.min()
}

fn gates(graph: &mut Graph, table: u16, inputs: &[Node; 4]) -> Node {
    let Some((_, input)) = cheapest_split(table) else {
        return graph.constant(u64::from(table & 1));
    };
    let (high, low) = cofactors(table, input);
    let (select, otherwise) = (inputs[input], gates(graph, low, inputs));
    if high == !low {
        return graph.binary(Xor, select, otherwise);
    }
    let (chosen, inverse) = (gates(graph, high, inputs), graph.not(select));
    match (high, low) {
        (_, 0) => graph.binary(And, select, chosen),
        (0, _) => graph.binary(And, inverse, otherwise),
        (0xffff, _) => graph.binary(Or, select, otherwise),
        (_, 0xffff) => graph.binary(Or, inverse, chosen),
        _ => graph.mux(select, chosen, otherwise),
    }
}

/// A block RAM's clock input, and whether it is one of the falling-edge variants.
fn ram_clock<'a>(cell: &'a Cell, port: &str) -> (&'a [Net], bool) {
    match cell.port(&format!("{port}N")) {
        [] => (cell.port(port), false),
        inverted => (inverted, true),
    }
}

/// One side of a block RAM.
struct RamPort {
    enable: Node,
    row: Node,
    /// How far above the row's first word the addressed word lies.
    shift: Node,
    word_bits: u64,
    pin_offset: i8,
}

impl Lowering<'_> {
    pub(super) fn lut(&mut self, cell: &Cell) -> Lowered<Node> {
        let mut table = cell.number("LUT_INIT") as u16;
        let mut inputs = [Node::ZERO; 4];
        for (input, port) in ["I0", "I1", "I2", "I3"].into_iter().enumerate() {
            let (high, low) = cofactors(table, input);
            if high != low {
                inputs[input] = self.level(cell, port, false)?;
            }
            if inputs[input] == Node::ZERO {
                table = low;
            }
        }
        Ok(gates(self.graph(), table, &inputs))
    }

    pub(super) fn carry(&mut self, cell: &Cell) -> Lowered<Node> {
        let (a, b) = (self.word(cell.port("I0"))?, self.word(cell.port("I1"))?);
        let carry_in = self.word(cell.port("CI"))?;
        let graph = self.graph();
        let (both, either) = (graph.binary(And, a, b), graph.binary(Or, a, b));
        let passed = graph.binary(And, either, carry_in);
        Ok(graph.binary(Or, both, passed))
    }

    pub(super) fn connect_warm_boot(&mut self, cell: &Cell) -> Lowered<()> {
        let low = Bit::lowest(self.level(cell, "S0", false)?);
        let high = Bit::lowest(self.level(cell, "S1", false)?);
        self.circuit.boot = self.level(cell, "BOOT", false)?;
        self.circuit.boot_image = self.graph().word(&[low, high]);
        Ok(())
    }

    pub(super) fn block_ram_output(&mut self, index: usize) -> Vec<Bit> {
        let (word_bits, pin_offset) = WORD_LAYOUTS[self.cells[index].1.number("READ_MODE") % 4];
        let register = self.register((index, "RDATA", 0), 16, 0);
        let word = self.circuit.registers[register].node;
        Bit::all(
            self.graph()
                .field(word, pin_offset, word_bits << pin_offset),
            16,
        )
    }

    /// `side` is `R` or `W`.
    fn ram_port(&mut self, cell: &Cell, side: &str, mode: &str) -> Lowered<RamPort> {
        let mode = cell.number(mode) % 4;
        let clock_enable = self.level(cell, &format!("{side}CLKE"), true)?;
        let enable = self.level(cell, &format!("{side}E"), false)?;
        let mut address = cell.port(&format!("{side}ADDR")).to_vec();
        address.resize(11, Net::Constant('0'));
        Ok(RamPort {
            enable: self.graph().binary(And, clock_enable, enable),
            row: self.word(&address[..8])?,
            shift: self.word(&address[8..8 + mode])?,
            word_bits: WORD_LAYOUTS[mode].0,
            pin_offset: WORD_LAYOUTS[mode].1,
        })
    }

    pub(super) fn connect_block_ram(&mut self, index: usize) -> Lowered<()> {
        let (name, cell, _) = self.cells[index];
        let read = self.ram_port(cell, "R", "READ_MODE")?;
        let write = self.ram_port(cell, "W", "WRITE_MODE")?;
        let (data, kept) = (
            self.word(cell.port("WDATA"))?,
            self.word(cell.port("MASK"))?,
        );
        let (clock, falling) = ram_clock(cell, "RCLK");
        let read_edge = self.edge(clock, falling)?;
        let (clock, falling) = ram_clock(cell, "WCLK");
        let write_edge = self.edge(clock, falling)?;

        let mut rows = Vec::new();
        for page in 0..16 {
            let mut bits: Vec<bool> = levels(cell.text(&format!("INIT_{page:X}"))).collect();
            bits.resize(256, false);
            rows.extend(bits.chunks(16).map(|row| pack(row.iter().copied())));
        }
        let memory = self.circuit.add_memory(16, rows, true);
        let named = NamedMemory {
            memory,
            width: 16,
            addresses: 0..256,
        };
        self.circuit.named_memories.insert(name.into(), named);

        let graph = &mut self.circuit.graph;
        let data = graph.field(data, -write.pin_offset, write.word_bits);
        let [read_bits, written_bits] = [&read, &write].map(|port| {
            let first_word = graph.constant(port.word_bits);
            graph.binary(ShiftLeft, first_word, port.shift)
        });
        let write = Write {
            memory,
            enable: write.enable,
            address: write.row,
            data: graph.binary(ShiftLeft, data, write.shift),
            mask: match write.word_bits {
                0xffff => graph.with_constant(Xor, kept, 0xffff),
                _ => written_bits,
            },
        };
        let mut row = graph.load(memory, 0, read.row, 0xffff);
        let shared = graph.binary(And, read_bits, write.mask);
        let overlap = graph.is_nonzero(shared);
        if self.options.harsh && read_edge == write_edge {
            row = garbled(graph, row, read.row, &write, overlap);
        }
        self.ports.push((write_edge, write));

        let register = self.register((index, "RDATA", 0), 16, 0);
        let held = self.circuit.registers[register].node;
        let word = self.graph().binary(ShiftRight, row, read.shift);
        let next = self.graph().mux(read.enable, word, held);
        self.clock_register(register, next, read_edge);
        Ok(())
    }

    /// The register in an I/O cell that samples `port`.
    fn io_register(&mut self, index: usize, port: &'static str) -> Node {
        let register = self.register((index, port, 0), 1, 0);
        self.circuit.registers[register].node
    }

    pub(super) fn io_output(&mut self, part: &Part) -> Lowered<Vec<Bit>> {
        let (name, cell, _) = self.cells[part.cell];
        let pin_type = cell.number("PIN_TYPE");
        let latches = pin_type & 2 != 0 && self.word(cell.port("LATCH_INPUT_VALUE"))? != Node::ZERO;
        let level = match (part.port, pin_type >> 2 & 3) {
            ("GLOBAL_BUFFER_OUTPUT", _) => self.word(cell.port("PACKAGE_PIN"))?,
            ("D_IN_0", _) if !latches && pin_type & 1 != 0 => {
                self.word(cell.port("PACKAGE_PIN"))?
            }
            ("D_IN_0", _) if !latches => self.io_register(part.cell, "PACKAGE_PIN"),
            ("PACKAGE_PIN", 0b10) => self.word(cell.port("D_OUT_0"))?,
            ("PACKAGE_PIN", 0b01) => self.io_register(part.cell, "D_OUT_0"),
            ("PACKAGE_PIN", 0b11) => {
                let stored = self.io_register(part.cell, "D_OUT_0");
                self.graph().not(stored)
            }
            _ => {
                let reason = format!(
                    "I/O cell `{name}` latches its input or works on both clock edges. \
                     Choose a plain or registered PIN_TYPE"
                );
                return Ok(self.refused(1, reason));
            }
        };
        Ok(vec![Bit::lowest(level)])
    }

    pub(super) fn io_enable(&mut self, index: usize) -> Lowered<Node> {
        let cell = self.cells[index].1;
        match cell.number("PIN_TYPE") >> 4 {
            0b01 => Ok(Node::ONE),
            0b10 => self.level(cell, "OUTPUT_ENABLE", false),
            _ => Ok(self.io_register(index, "OUTPUT_ENABLE")),
        }
    }

    pub(super) fn connect_io(&mut self, index: usize) -> Lowered<()> {
        let cell = self.cells[index].1;
        let enable = self.level(cell, "CLOCK_ENABLE", true)?;
        for (port, clock) in [
            ("PACKAGE_PIN", "INPUT_CLK"),
            ("D_OUT_0", "OUTPUT_CLK"),
            ("OUTPUT_ENABLE", "OUTPUT_CLK"),
        ] {
            if let Some(&register) = self.owned.get(&(index, port, 0)) {
                let edge = self.edge(cell.port(clock), cell.flag("NEG_TRIGGER"))?;
                let level = self.level(cell, port, false)?;
                let held = self.circuit.registers[register].node;
                let next = self.graph().mux(enable, level, held);
                self.clock_register(register, next, edge);
            }
        }
        Ok(())
    }
}

//! Memories that Yosys found in the Verilog.

use anyhow::{Result, ensure};

use super::names::{is_public, path};
use super::nets::Part;
use super::{Kind, Lowered, Lowering};
use crate::circuit::{NamedMemory, Write};
use crate::graph::Binary::*;
use crate::graph::{Bit, Graph, Node, Op, ones};
use crate::netlist::json::{Cell, Net, levels, pack};

const MOST_WORDS: usize = 1 << 22;

/// From these sizes up, Yosys finds a block RAM cheaper than logic.
const SMALLEST_BLOCK_RAM_BITS: usize = 65;
const SMALLEST_BLOCK_ROM_BITS: usize = 1025;

pub fn check_limits(name: &str, cell: &Cell) -> Result<()> {
    if cell.kind == "$mem_v2" {
        ensure!(
            cell.number("SIZE").saturating_add(cell.number("OFFSET")) <= MOST_WORDS,
            "the addresses of memory `{name}` must lie between 0 and {MOST_WORDS}"
        );
        ensure!(
            !cell.flag("RD_CLK_ENABLE") && !cell.flag("WR_WIDE_CONTINUATION"),
            "memory `{name}` has been partly synthesised. Run `memory_nordff` and \
             `memory_narrow` before `write_json`"
        );
    }
    ensure!(
        !cell.kind.starts_with("SB_RAM") || !cell.text("INIT_FILE").contains(char::is_alphabetic),
        "block RAM `{name}` uses INIT_FILE. Set INIT_0 to INIT_F, or use an array and $readmemh"
    );
    Ok(())
}

/// The nets of one of a memory's several ports.
fn nth<'a>(cell: &'a Cell, port: &str, index: usize) -> &'a [Net] {
    let ports = cell.number(&format!("{}_PORTS", &port[..2]));
    let width = cell.port(port).len() / ports;
    &cell.port(port)[index * width..][..width]
}

/// 1 or 0, if `mask` is always either `all` or nothing.
fn whole_word_enable(graph: &mut Graph, mask: Node, all: u64) -> Option<Node> {
    match graph.op(mask) {
        _ if all == 1 => Some(mask),
        Op::Constant(0) => Some(Node::ZERO),
        Op::Constant(value) if value == all => Some(Node::ONE),
        Op::Mux(condition, a, b) => {
            let a = whole_word_enable(graph, a, all)?;
            let b = whole_word_enable(graph, b, all)?;
            Some(graph.mux(condition, a, b))
        }
        _ => None,
    }
}

impl Lowering<'_> {
    /// The memory that holds the cell's lowest 64 bits. Those for the higher bits follow it.
    fn first_lane(&mut self, index: usize) -> usize {
        if let Some(&memory) = self.owned.get(&(index, "memory", 0)) {
            return memory;
        }
        let (name, cell, _) = self.cells[index];
        let width = cell.number("WIDTH");
        let addresses = cell.number("OFFSET")..cell.number("OFFSET") + cell.number("SIZE");
        let contents: Vec<bool> = levels(cell.text("INIT")).collect();
        let block = self.is_block_ram(cell);
        let memory = self.circuit.memories.len();
        for low in (0..width).step_by(64) {
            let mut initial = vec![0; addresses.end.next_power_of_two()];
            for (address, word) in addresses.clone().zip(contents.chunks_exact(width)) {
                initial[address] = pack(word[low..].iter().copied());
            }
            self.circuit
                .add_memory((width - low).min(64), initial, block);
        }
        if is_public(name) {
            let named = NamedMemory {
                memory,
                width,
                addresses,
            };
            self.circuit.named_memories.insert(path(name), named);
        }
        self.owned.insert((index, "memory", 0), memory);
        memory
    }

    fn is_block_ram(&self, cell: &Cell) -> bool {
        let smallest = match cell.number("WR_PORTS") {
            0 => SMALLEST_BLOCK_ROM_BITS,
            _ => SMALLEST_BLOCK_RAM_BITS,
        };
        let style = ["ram_style", "rom_style"].map(|name| cell.attributes.get(name));
        let wanted = match style[0].or(style[1]).map(String::as_str) {
            None | Some("auto") => cell.number("WIDTH") * cell.number("SIZE") >= smallest,
            Some(style) => style == "block",
        };
        let from_flip_flop = |net: &Net| match self.drivers.get(net) {
            Some(drivers) => self.cells[drivers[0].cell].2 == Kind::FlipFlop,
            None => matches!(net, Net::Constant(_)),
        };
        let clocked = |port| {
            nth(cell, "RD_ADDR", port).iter().all(from_flip_flop)
                || self.only_feeds_flip_flops(nth(cell, "RD_DATA", port), 0)
        };
        self.options.harsh && wanted && (0..cell.number("RD_PORTS")).all(clocked)
    }

    /// Directly, or through the few multiplexers that make an enable or a reset.
    fn only_feeds_flip_flops(&self, nets: &[Net], multiplexers: usize) -> bool {
        self.cells.iter().all(|&(_, cell, kind)| {
            let reads = |(port, connected): (&String, &Vec<Net>)| {
                !kind.outputs().contains(&port.as_str())
                    && connected.iter().any(|net| nets.contains(net))
            };
            let passes_on = || {
                matches!(cell.kind.as_str(), "$mux" | "$pmux" | "$pos")
                    && multiplexers < 4
                    && self.only_feeds_flip_flops(cell.port("Y"), multiplexers + 1)
            };
            kind == Kind::FlipFlop || !cell.connections.iter().any(reads) || passes_on()
        })
    }

    /// Higher address bits are dropped, as on the chip; Verilog leaves such a read undefined.
    fn address(&mut self, memory: usize, nets: &[Net]) -> Lowered<Node> {
        let bits = self.circuit.memories[memory].initial.len().ilog2() as usize;
        self.word(&nets[..bits.min(nets.len())])
    }

    /// One for each 64 bits of a write port.
    fn port_writes(&mut self, index: usize, port: usize) -> Lowered<Vec<Write>> {
        let cell = self.cells[index].1;
        let first = self.first_lane(index);
        let address = self.address(first, nth(cell, "WR_ADDR", port))?;
        let whole_address = self.word(nth(cell, "WR_ADDR", port))?;
        let end = (cell.number("OFFSET") + cell.number("SIZE")) as u64;
        let inside = self.graph().with_constant(Less, whole_address, end);
        let lanes = nth(cell, "WR_DATA", port).chunks(64);
        let mut writes = Vec::new();
        for (memory, (data, mask)) in (first..).zip(lanes.zip(nth(cell, "WR_EN", port).chunks(64)))
        {
            let all = ones(data.len());
            let (data, mask) = (self.word(data)?, self.word(mask)?);
            let graph = self.graph();
            let (enable, mask) = match whole_word_enable(graph, mask, all) {
                Some(enable) => (enable, graph.constant(all)),
                None => (graph.is_nonzero(mask), mask),
            };
            writes.push(Write {
                memory,
                enable: graph.binary(And, enable, inside),
                address,
                data,
                mask,
            });
        }
        Ok(writes)
    }

    pub(super) fn memory_output(&mut self, part: &Part) -> Lowered<Vec<Bit>> {
        let cell = self.cells[part.cell].1;
        let port = part.bits.start / part.bits.len();
        let first = self.first_lane(part.cell);
        let address = self.address(first, nth(cell, "RD_ADDR", port))?;
        let unchecked = cell.attributes.get("no_rw_check");
        let mut writes = Vec::new();
        if self.circuit.memories[first].block && unchecked.is_some_and(|flag| flag.contains('1')) {
            for port in 0..cell.number("WR_PORTS") {
                writes.extend(self.port_writes(part.cell, port)?);
            }
        }
        let mut bits = Vec::new();
        for memory in first..first + part.bits.len().div_ceil(64) {
            let mask = self.circuit.memories[memory].mask;
            let mut word = self.graph().load(memory, 0, address, mask);
            for write in writes.iter().filter(|write| write.memory == memory) {
                word = garbled(self.graph(), word, address, write, Node::ONE);
            }
            bits.extend(Bit::all(word, 64));
        }
        Ok(bits)
    }

    pub(super) fn connect_memory(&mut self, index: usize) -> Lowered<()> {
        let cell = self.cells[index].1;
        self.first_lane(index);
        for port in 0..cell.number("WR_PORTS") {
            let falling = cell.number("WR_CLK_POLARITY") >> (port % 64) & 1 == 0;
            let edge = self.edge(nth(cell, "WR_CLK", port), falling)?;
            for write in self.port_writes(index, port)? {
                self.ports.push((edge, write));
            }
        }
        Ok(())
    }
}

/// `word`, or some other value while `write` is to the same address and `overlap` is 1.
pub fn garbled(graph: &mut Graph, word: Node, address: Node, write: &Write, overlap: Node) -> Node {
    let here = graph.binary(Equal, address, write.address);
    let collision = graph.fold(And, vec![overlap, write.enable], here);
    let seed = graph.fold(Add, vec![word, write.data, Node::ONE], address);
    let hash = graph.with_constant(Multiply, seed, 0x9e37_79b9_7f4a_7c15);
    let noise = graph.field(hash, -(graph.may(word).leading_zeros() as i8), !0);
    let unchanged = graph.binary(Equal, noise, word);
    let inverse = graph.with_constant(Xor, word, graph.may(word));
    let wrong = graph.mux(unchanged, inverse, noise);
    graph.mux(collision, wrong, word)
}

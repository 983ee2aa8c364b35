//! The source's memories.
//!
//! A ROM is logic. A RAM is that ROM, exclusive-or a RAM of differences that starts empty, so every
//! word of both takes part in the proof. The differences are cut into *lanes*, each as much as one
//! data pin of a block RAM holds. Two lanes that are written alike and read at one address agree,
//! whatever they hold.

use anyhow::{Result, ensure};
use go_arcade_toolchain::json::{Cell, Net, levels};

use super::Reader;
use crate::graph::{Bit, HIGH, LOW};
use crate::model::Kind;
use crate::words::resized;

/// The address bits of the longest lane.
const LONGEST_LANE: usize = 11;
/// More bits than this cannot be flip-flops on the chip.
const MOST_FLIP_FLOPS: usize = 2048;

/// One bit of a write port.
#[derive(Clone)]
pub(super) struct Write {
    pub edge: Bit,
    pub enable: Bit,
    pub address: Vec<Bit>,
    pub data: Bit,
}

impl Reader<'_> {
    /// The bit at `address` of a lane that starts with `contents`.
    pub(super) fn lane(
        &mut self,
        name: &str,
        contents: &[Bit],
        write: &Write,
        address: &[Bit],
    ) -> Bit {
        let at_start = self.graph.look_up(contents, address);
        let writes = self.graph.and(write.edge, write.enable);
        if writes == LOW {
            return at_start;
        }
        let difference = self.state(Kind::Lane, Some(name.into()), |graph, _| {
            let overwritten = graph.look_up(contents, &write.address);
            let stored = [graph.xor(write.data, overwritten), HIGH];
            let written = stored
                .into_iter()
                .chain(resized(&write.address, LONGEST_LANE, false));
            let written = written.map(|bit| graph.and(writes, bit));
            written
                .chain(resized(address, LONGEST_LANE, false))
                .collect()
        });
        self.graph.xor(at_start, difference)
    }

    pub(super) fn memory(&mut self, name: &str, cell: &Cell) -> Result<()> {
        ensure!(
            !cell.flag("RD_CLK_ENABLE"),
            "`{name}` has a register inside it"
        );
        let (width, address_bits) = (cell.number("WIDTH"), cell.number("ABITS"));
        let words: Vec<_> = levels(cell.text("INIT")).map(|level| LOW ^ level).collect();
        let all = self.word(cell, "RD_ADDR");
        let address = |port| &all[port * address_bits..][..address_bits];
        let addresses: Vec<_> = (0..cell.number("RD_PORTS")).map(address).collect();
        for bit in 0..width {
            let contents: Vec<_> = words.iter().copied().skip(bit).step_by(width).collect();
            let values = self.column(name, cell, bit, contents, &addresses);
            let outputs = cell
                .port("RD_DATA")
                .iter()
                .copied()
                .skip(bit)
                .step_by(width);
            self.drive(&Vec::from_iter(outputs), &values)?;
        }
        Ok(())
    }

    /// One bit of the word at each address, in the form that synthesis has given the memory.
    fn column(
        &mut self,
        name: &str,
        cell: &Cell,
        bit: usize,
        mut contents: Vec<Bit>,
        addresses: &[&[Bit]],
    ) -> Vec<Bit> {
        let writes = self.writes(cell, bit);
        let retimed = self.guide.map(|guide| guide.retimed);
        let lane_bits = retimed.and_then(|retimed| retimed.lane_bits(name));
        let is_small = cell.text("INIT").len() <= MOST_FLIP_FLOPS;
        let addresses = addresses.iter().copied();
        if writes.is_empty() || retimed.is_some() && lane_bits.is_none() && is_small {
            for (index, word) in contents
                .iter_mut()
                .enumerate()
                .filter(|_| !writes.is_empty())
            {
                *word = self.word_in_flip_flop(name, index, *word == HIGH, &writes);
            }
            return addresses
                .map(|address| self.graph.look_up(&contents, address))
                .collect();
        }
        let is_bare = cell.attributes.contains_key("no_rw_check") && cell.number("WR_PORTS") == 1;
        if retimed.is_none() && !is_bare {
            // The form is not known yet, and what is found now must be provable in that form.
            let ports = 0..addresses.len();
            return ports
                .map(|port| self.input(&format!("{name} {port} {bit}")))
                .collect();
        }

        let mut write = self.one_port(&format!("writing bit {bit} of {name}"), writes);
        let mut waits = LOW;
        if retimed.is_some_and(|retimed| retimed.writes_late(name)) {
            let bits = [&mut write.enable, &mut write.data].into_iter();
            for bit in bits.chain(&mut write.address) {
                *bit = self.register(Some(name.into()), write.edge, *bit);
            }
            waits = write.enable;
        }
        let read = |address: &[Bit]| {
            let stored = self.lanes(
                name,
                &contents,
                lane_bits.unwrap_or(LONGEST_LANE),
                &write,
                address,
            );
            let is_same_word = self.graph.equal(&write.address, address);
            let is_waiting = self.graph.and(waits, is_same_word);
            self.graph.mux(is_waiting, write.data, stored)
        };
        addresses.map(read).collect()
    }

    /// The ports that write one bit of the words. A later port overrides an earlier.
    fn writes(&mut self, cell: &Cell, bit: usize) -> Vec<Write> {
        let (width, address_bits) = (cell.number("WIDTH"), cell.number("ABITS"));
        let rises = levels(cell.text("WR_CLK_POLARITY"));
        let mut writes = Vec::new();
        for (port, (&clock, rises)) in cell.port("WR_CLK").iter().zip(rises).enumerate() {
            let [enable, data] =
                ["WR_EN", "WR_DATA"].map(|pins| cell.port(pins)[port * width + bit]);
            if enable != Net::Constant('0') {
                let clock = self.bit(clock) ^ !rises;
                writes.push(Write {
                    edge: self.edge(clock),
                    enable: self.bit(enable),
                    address: self.word(cell, "WR_ADDR")[port * address_bits..][..address_bits]
                        .into(),
                    data: self.bit(data),
                });
            }
        }
        writes
    }

    fn word_in_flip_flop(
        &mut self,
        name: &str,
        index: usize,
        start: bool,
        writes: &[Write],
    ) -> Bit {
        let changed = self.state(Kind::Register, Some(name.into()), |graph, changed| {
            let next = writes.iter().fold(changed, |value, write| {
                let chosen = [
                    write.edge,
                    write.enable,
                    graph.spells(&write.address, index),
                ];
                let chosen = graph.all(&chosen);
                graph.mux(chosen, write.data ^ start, value)
            });
            vec![next]
        });
        changed ^ start
    }

    /// A block RAM has one write port. The proof must show, as an output, that one is enough.
    fn one_port(&mut self, name: &str, writes: Vec<Write>) -> Write {
        let graph = &mut self.graph;
        let mut clash = LOW;
        let merged = writes.into_iter().reduce(|first, second| {
            let both = [
                first.enable,
                second.enable,
                !graph.equal(&first.address, &second.address),
            ];
            let clashes = [clash, graph.all(&both), graph.xor(first.edge, second.edge)];
            clash = graph.any(&clashes);
            Write {
                edge: first.edge,
                enable: graph.or(first.enable, second.enable),
                address: graph.choose(second.enable, &second.address, &first.address),
                data: graph.mux(second.enable, second.data, first.data),
            }
        });
        self.outputs.push((name.into(), clash));
        merged.expect("a RAM has a write port")
    }

    fn lanes(
        &mut self,
        name: &str,
        contents: &[Bit],
        bits: usize,
        write: &Write,
        address: &[Bit],
    ) -> Bit {
        let (within, choice) = address.split_at(bits.min(address.len()));
        let (write_within, write_choice) = write.address.split_at(within.len());
        let lane = |(index, contents)| {
            let is_chosen = self.graph.spells(write_choice, index);
            let write = Write {
                enable: self.graph.and(write.enable, is_chosen),
                address: write_within.into(),
                ..*write
            };
            self.lane(name, contents, &write, within)
        };
        let lanes: Vec<_> = contents.chunks(1 << bits).enumerate().map(lane).collect();
        self.graph.look_up(&lanes, choice)
    }
}

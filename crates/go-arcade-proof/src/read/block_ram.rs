//! The chip's block RAM, as Yosys's `cells_sim.v` describes it.
//!
//! It has 256 rows of 16 bits. In mode `m` a word takes one bit from each group of 2^`m` in a row,
//! and address bits 8 to 10 say which.

use anyhow::Result;
use go_arcade_toolchain::json::{Cell, Net, levels};

use super::Reader;
use super::memories::Write;
use crate::graph::{Bit, HIGH, LOW};

/// Which pin of its group carries the data, in each mode.
const DATA_PIN: [usize; 4] = [0, 0, 1, 3];

struct Port {
    mode: usize,
    edge: Bit,
    enable: Bit,
    /// The place in a lane.
    address: Vec<Bit>,
    /// Which lane of a group, if this port is narrower than the other.
    choice: Vec<Bit>,
}

/// nextpnr has a port for each bit.
fn net(cell: &Cell, port: &str, bit: usize) -> Net {
    let alone = || cell.port(&format!("{port}_{bit}")).first();
    *cell
        .port(port)
        .get(bit)
        .or_else(alone)
        .unwrap_or(&Net::Constant('0'))
}

impl Reader<'_> {
    pub(super) fn block_ram(&mut self, name: &str, cell: &Cell) -> Result<()> {
        let [read_mode, write_mode] = ["READ_MODE", "WRITE_MODE"].map(|mode| cell.number(mode) % 4);
        let lane_mode = read_mode.min(write_mode);
        let read = self.ram_port(cell, "R", read_mode, lane_mode);
        let write = self.ram_port(cell, "W", write_mode, lane_mode);
        let part = |part| {
            levels(cell.text(&format!("INIT_{part:X}")))
                .chain([false; 256])
                .take(256)
                .collect::<Vec<_>>()
        };
        let rows: Vec<_> = (0..16).flat_map(part).collect();

        let mut lanes = Vec::new();
        for first in (0..16).step_by(1 << lane_mode) {
            let level = |address: usize| {
                let place = (address as u8)
                    .reverse_bits()
                    .checked_shr(8 - lane_mode as u32);
                LOW ^ rows[(address >> lane_mode) * 16 + first + usize::from(place.unwrap_or(0))]
            };
            let contents: Vec<_> = (0..256 << lane_mode).map(level).collect();
            let is_chosen = match write.mode {
                0 => !self.bit(net(cell, "MASK", first)),
                _ => self.graph.spells(&write.choice, first >> lane_mode),
            };
            let pin = (first >> write.mode << write.mode) + DATA_PIN[write.mode];
            let write = Write {
                edge: write.edge,
                enable: self.graph.and(write.enable, is_chosen),
                address: write.address.clone(),
                data: self.bit(net(cell, "WDATA", pin)),
            };
            lanes.push(self.lane(name, &contents, &write, &read.address));
        }

        let loads = self.graph.and(read.edge, read.enable);
        for (group, lanes) in lanes.chunks(1 << read.choice.len()).enumerate() {
            let output = net(cell, "RDATA", (group << read.mode) + DATA_PIN[read.mode]);
            let data = self.graph.look_up(lanes, &read.choice);
            let value = self.register(Some(name.into()), loads, data);
            self.drive(&[output], &[value])?;
        }
        Ok(())
    }

    /// `side` is `R` or `W`.
    fn ram_port(&mut self, cell: &Cell, side: &str, mode: usize, lane_mode: usize) -> Port {
        let clock = match cell.port(&format!("{side}CLKN")) {
            [net] => !self.bit(*net),
            _ => self.pin(cell, &format!("{side}CLK")) ^ cell.flag(&format!("NEG_CLK_{side}")),
        };
        let enables = [
            self.pin_or(cell, &format!("{side}CLKE"), HIGH),
            self.pin(cell, &format!("{side}E")),
        ];
        let mut pin = |bit| self.bit(net(cell, &format!("{side}ADDR"), bit));
        // Any order would be sound. In that of `block_ram.v`, a lane is a run of the source's words.
        let address = (8..8 + lane_mode).rev().chain(0..8).map(&mut pin).collect();
        let choice = (8 + lane_mode..8 + mode).map(pin).collect();
        Port {
            mode,
            edge: self.edge(clock),
            enable: self.graph.all(&enables),
            address,
            choice,
        }
    }
}

//! Finds each net's value from its drivers, and finds loops on the way.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::events::Storage;
use super::{Kind, Lowered, Lowering, logic};
use crate::Direction;
use crate::graph::{Binary, Bit, Node};
use crate::netlist::json::{Cell, Net};

/// One bit of a cell's output.
#[derive(Clone, Copy)]
pub struct Driver {
    pub cell: usize,
    pub port: &'static str,
    pub index: usize,
}

/// Bits of a cell's output that are worked out together.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Part {
    pub cell: usize,
    pub port: &'static str,
    pub bits: Range<usize>,
}

/// Parts that each wait for the one before. It is whole once it ends with its first.
pub struct Loop(Vec<Part>);

pub fn drivers(cells: &[(&str, &Cell, Kind)]) -> FxHashMap<Net, Vec<Driver>> {
    let mut drivers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (cell, (_, definition, kind)) in cells.iter().enumerate() {
        for &port in kind.outputs() {
            if port == "PACKAGE_PIN" && definition.number("PIN_TYPE") >> 4 == 0 {
                continue;
            }
            for (index, &net) in definition.port(port).iter().enumerate() {
                let driver = Driver { cell, port, index };
                drivers.entry(net).or_default().push(driver);
            }
        }
    }
    drivers
}

impl Lowering<'_> {
    /// A warning for each named signal that something reads and nothing drives.
    pub(super) fn undriven(&self) -> Vec<String> {
        let cells = self.cells.iter().map(|(_, cell, _)| cell);
        let pins = self.netlist.pins().iter();
        let inputs = pins.filter(|pin| pin.direction != Direction::Output);
        let inputs = FxHashSet::from_iter(inputs.map(|pin| pin.net));
        let read = cells.flat_map(|cell| cell.connections.values().flatten());
        let read = read.chain(self.pin_of_net.keys()).filter(|net| {
            !(self.drivers.contains_key(net)
                || self.initial.contains_key(net)
                || self.pulls.contains_key(net)
                || inputs.contains(net))
        });
        let read = FxHashSet::from_iter(read.copied());
        let names = BTreeSet::from_iter(read.into_iter().filter_map(|net| self.name_of(&[net])));
        let warning = |name: String| {
            if name.starts_with('$') {
                format!(
                    "`{name}` works only in simulators, and reads as 0. Use a counter or an LFSR"
                )
            } else {
                format!("nothing drives `{name}`, so it reads as 0. Is it misspelt?")
            }
        };
        names.into_iter().map(warning).collect()
    }

    /// Repeats `work` until each loop that it meets has been untangled or cut.
    pub(super) fn despite_loops<T>(&mut self, work: impl Fn(&mut Self) -> Lowered<T>) -> T {
        loop {
            match work(self) {
                Ok(result) => return result,
                Err(Loop(parts)) => self.break_loop(parts),
            }
        }
    }

    fn break_loop(&mut self, parts: Vec<Part>) {
        let divisible =
            |part: &&Part| part.bits.len() > 1 && logic::is_bitwise(&self.cells[part.cell].1.kind);
        if parts.iter().any(|part| divisible(&part)) {
            for part in Vec::from_iter(parts.iter().filter(divisible)) {
                let own = self.cuts.entry(part.cell).or_default();
                own.extend(part.bits.clone().skip(1));
            }
            return;
        }
        let nets = |part: &Part| &self.cells[part.cell].1.port(part.port)[part.bits.clone()];
        let name = parts.iter().find_map(|part| self.name_of(nets(part)));
        let warning = format!(
            "`{}` depends on itself with no clock in between (a combinational loop), so its value \
             here may not be the chip's. Put a register in the loop",
            name.unwrap_or(self.cells[parts[0].cell].0.into())
        );
        let part = parts.into_iter().min_by_key(|part| part.bits.len());
        let part = part.expect("a loop has parts");
        let (mut bits, mut registers) = (Vec::new(), Vec::new());
        for low in (0..part.bits.len()).step_by(64) {
            let width = (part.bits.len() - low).min(64);
            let register = self.circuit.add_register(width, 0);
            self.doubts.insert(register, warning.clone());
            bits.extend(Bit::all(self.circuit.registers[register].node, width));
            registers.push(register);
        }
        self.parts.insert(part.clone(), Some(bits));
        self.loops.push((part, registers));
    }

    /// The registers that cut each loop follow what they stand for, a round later.
    pub(super) fn close_loops(&mut self) {
        while let Some((part, registers)) = self.loops.pop() {
            let mut bits = self.despite_loops(|lowering| lowering.output(&part));
            bits.resize(part.bits.len(), Bit::ZERO);
            for (register, forced) in registers.into_iter().zip(self.graph().words(&bits)) {
                let storage = Storage {
                    clock: Node::ZERO,
                    clocked: forced,
                    causes: [forced; 2],
                    forced,
                };
                self.storages.insert(register, storage);
            }
        }
    }

    pub(super) fn bits(&mut self, nets: &[Net]) -> Lowered<Vec<Bit>> {
        nets.iter().map(|&net| self.bit(net)).collect()
    }

    pub(super) fn word(&mut self, nets: &[Net]) -> Lowered<Node> {
        let bits = self.bits(&nets[..nets.len().min(64)])?;
        Ok(self.graph().word(&bits))
    }

    /// A one-bit input of a cell, which is `default` when left open.
    pub(super) fn level(&mut self, cell: &Cell, port: &str, default: bool) -> Lowered<Node> {
        match cell.port(port) {
            [] | [Net::Constant('x' | 'z')] => Ok(self.graph().constant(default.into())),
            nets => self.word(&nets[..1]),
        }
    }

    pub(super) fn bit(&mut self, net: Net) -> Lowered<Bit> {
        if let Net::Constant(level) = net {
            return Ok(Bit::lowest(self.graph().constant((level == '1').into())));
        }
        if let Some(&bit) = self.resolved.get(&net) {
            return Ok(bit);
        }
        let pin = self.pin_of_net.get(&net).copied();
        let pull = self.pulls.get(&net).copied();
        let floating = self.graph().constant(pull.unwrap_or(false).into());
        let mut bit = Bit::lowest(pin.map_or(floating, |pin| self.circuit.registers[pin].node));
        let is_input = |pin: usize| self.netlist.pins()[pin].direction == Direction::Input;
        let mut constant_drivers = usize::from(pin.is_some_and(is_input));
        let drivers = self.drivers.get(&net).cloned().unwrap_or_default();
        // A register that is never assigned has no cell, only a start value.
        if let (0, [], Some(&level)) = (constant_drivers, &drivers[..], self.initial.get(&net)) {
            bit = Bit::lowest(self.graph().constant(level.into()));
        }
        for &driver in &drivers {
            let driven = self.driven(driver)?;
            let enable = match (pin, drivers.len()) {
                (None, 1) if pull.is_none() => Node::ONE,
                _ => self.enable(driver, &mut Vec::new())?,
            };
            if enable == Node::ONE {
                constant_drivers += 1;
                bit = driven;
            } else {
                bit = self.graph().choose(enable, &[driven], &[bit])[0];
            }
        }
        if constant_drivers > 1 {
            let reason = format!(
                "`{}` is driven from more than one place. Assign it in one block only",
                self.name_of(&[net]).unwrap_or("a signal".into())
            );
            bit = self.refused(1, reason)[0];
        }
        self.resolved.insert(net, bit);
        Ok(bit)
    }

    fn driven(&mut self, driver: Driver) -> Lowered<Bit> {
        let Driver { cell, port, index } = driver;
        let (_, definition, kind) = self.cells[cell];
        let bits = match (kind, definition.number("WIDTH")) {
            (Kind::Memory, width) => index - index % width..index - index % width + width,
            _ => self.field(cell, index, definition.port(port).len()),
        };
        let (start, width) = (bits.start, bits.len());
        let part = Part { cell, port, bits };
        match self.parts.get(&part) {
            Some(Some(bits)) => return Ok(bits[index - start]),
            Some(None) => return Err(Loop(vec![part])),
            None => self.parts.insert(part.clone(), None),
        };
        match self.output(&part) {
            Ok(mut bits) => {
                bits.resize(width, Bit::ZERO);
                let bit = bits[index - start];
                self.parts.insert(part, Some(bits));
                Ok(bit)
            }
            Err(Loop(mut parts)) => {
                self.parts.remove(&part);
                if !parts[1..].ends_with(&parts[..1]) {
                    parts.push(part);
                }
                Err(Loop(parts))
            }
        }
    }

    fn output(&mut self, part: &Part) -> Lowered<Vec<Bit>> {
        let (_, cell, kind) = self.cells[part.cell];
        match kind {
            Kind::Logic => self.logic(cell, part.bits.clone()),
            Kind::FlipFlop => Ok(self.stored_bits(part.cell, &part.bits)),
            Kind::Latch => self.latch_output(part),
            Kind::Memory => self.memory_output(part),
            Kind::BlockRam => Ok(self.block_ram_output(part.cell)),
            Kind::Io => self.io_output(part),
            Kind::WarmBoot | Kind::Inert => unreachable!("they have no outputs"),
        }
    }

    /// 0 while `driver` leaves its net floating. `within` holds the nets that are asking.
    fn enable(&mut self, driver: Driver, within: &mut Vec<Net>) -> Lowered<Node> {
        let cell = self.cells[driver.cell].1;
        match cell.kind.as_str() {
            "$mux" | "$pmux" => {
                let arms = cell.port("B").chunks(cell.port("A").len());
                let mut enable = self.net_enable(cell.port("A")[driver.index], within)?;
                for (arm, &select) in arms.zip(cell.port("S")) {
                    let select = self.word(&[select])?;
                    let arm = self.net_enable(arm[driver.index], within)?;
                    enable = self.graph().mux(select, arm, enable);
                }
                Ok(enable)
            }
            "$pos" | "$buf" | "$_BUF_" if driver.index < cell.port("A").len() => {
                self.net_enable(cell.port("A")[driver.index], within)
            }
            "$tribuf" => self.word(cell.port("EN")),
            "$_TBUF_" => self.word(cell.port("E")),
            _ if driver.port == "PACKAGE_PIN" => self.io_enable(driver.cell),
            _ => Ok(Node::ONE),
        }
    }

    fn net_enable(&mut self, net: Net, within: &mut Vec<Net>) -> Lowered<Node> {
        if net == Net::Constant('z') {
            return Ok(Node::ZERO);
        }
        if let Some(&enable) = self.enables.get(&net) {
            return Ok(enable);
        }
        let drivers = self.drivers.get(&net).cloned().unwrap_or_default();
        let mut enable = Node::ONE;
        let has_level = self.pin_of_net.contains_key(&net) || self.pulls.contains_key(&net);
        if !drivers.is_empty() && !has_level && !within.contains(&net) {
            within.push(net);
            enable = Node::ZERO;
            for driver in drivers {
                let this = self.enable(driver, within)?;
                enable = self.graph().binary(Binary::Or, enable, this);
            }
            within.pop();
        }
        self.enables.insert(net, enable);
        Ok(enable)
    }
}

//! Adds a logic analyser to a netlist. Being logic, it is compiled and tuned with the design, and
//! costs next to nothing while nothing happens.

use std::sync::Arc;

use super::Netlist;
use super::json::{Cell, Module, Net, Wire};
use crate::Log;

/// When a log takes an entry.
#[derive(Clone, Copy)]
pub enum Trigger<'a> {
    /// At each clock that finds the signals changed.
    Change,
    /// At each clock that finds any of these signals at 1.
    AnyOf(&'a [String]),
}

struct Builder {
    module: Module,
    clock: Net,
    next_net: u32,
}

impl Netlist {
    /// A copy that keeps the [`Log`] `name` of `signals`, end to end from the lowest bit. Each has
    /// a width, and is 0 if the design has no signal of that name and width.
    pub fn with_log(
        &self,
        name: &str,
        clock: &str,
        signals: &[(String, usize)],
        trigger: Trigger,
    ) -> anyhow::Result<Netlist> {
        let mut builder = Builder {
            module: Module::clone(&self.module),
            clock: self.pins[self.pin_index(clock)?].net,
            next_net: self.module.unused_net(),
        };
        let wires = self.wires();
        let nets = |name: &str, width: usize| {
            let bits = wires.get(name).map(|wire| wire.bits.clone());
            bits.filter(|bits| bits.len() == width)
                .unwrap_or(vec![Net::Constant('0'); width])
        };
        let signals = Vec::from_iter(signals.iter().map(|(name, width)| nets(name, *width)));
        let causes = match trigger {
            Trigger::AnyOf(flags) => flags.iter().flat_map(|flag| nets(flag, 1)).collect(),
            Trigger::Change => signals
                .iter()
                .map(|signal| builder.has_changed(signal))
                .collect(),
        };
        let is_due = builder.operation("$reduce_or", [("A", causes)], 1)[0];
        let (time, count) = (builder.counter(Net::Constant('1')), builder.counter(is_due));
        let entry = [time.clone(), signals.concat()].concat();
        let address = count[..Log::ENTRIES.ilog2() as usize].to_vec();
        let numbers = [
            ("WIDTH", entry.len()),
            ("SIZE", Log::ENTRIES),
            ("ABITS", address.len()),
            ("WR_PORTS", 1),
            ("WR_CLK_ENABLE", 1),
            ("WR_CLK_POLARITY", 1),
        ];
        let ports = [
            ("WR_CLK", vec![builder.clock]),
            ("WR_EN", vec![is_due; entry.len()]),
            ("WR_ADDR", address),
            ("WR_DATA", entry),
        ];
        builder
            .module
            .cells
            .insert(format!("_{name}"), cell("$mem_v2", &numbers, ports));
        for (part, bits) in [("time", time), ("count", count)] {
            let wire = Wire {
                bits,
                ..Wire::default()
            };
            builder
                .module
                .netnames
                .insert(format!("_{name}_{part}"), wire);
        }
        Ok(Netlist {
            module: Arc::new(builder.module),
            ..self.clone()
        })
    }
}

fn cell<'a>(
    kind: &str,
    numbers: &[(&str, usize)],
    ports: impl IntoIterator<Item = (&'a str, Vec<Net>)>,
) -> Cell {
    Cell {
        kind: kind.into(),
        parameters: numbers
            .iter()
            .map(|&(name, number)| (name.into(), format!("{number:b}")))
            .collect(),
        connections: ports
            .into_iter()
            .map(|(name, nets)| (name.into(), nets))
            .collect(),
        ..Cell::default()
    }
}

impl Builder {
    fn new_nets(&mut self, width: usize) -> Vec<Net> {
        self.next_net += width as u32;
        (self.next_net - width as u32..self.next_net)
            .map(Net::Number)
            .collect()
    }

    fn add(&mut self, cell: Cell) {
        let name = format!("$log${}", self.module.cells.len());
        self.module.cells.insert(name, cell);
    }

    fn operation<const N: usize>(
        &mut self,
        kind: &str,
        inputs: [(&str, Vec<Net>); N],
        width: usize,
    ) -> Vec<Net> {
        let result = self.new_nets(width);
        self.add(cell(
            kind,
            &[],
            inputs.into_iter().chain([("Y", result.clone())]),
        ));
        result
    }

    fn register(&mut self, next: Vec<Net>, value: Vec<Net>) {
        let numbers = [("CLK_POLARITY", 1), ("WIDTH", value.len())];
        self.add(cell(
            "$dff",
            &numbers,
            [("CLK", vec![self.clock]), ("D", next), ("Q", value)],
        ));
    }

    fn has_changed(&mut self, signal: &[Net]) -> Net {
        let before = self.new_nets(signal.len());
        self.register(signal.to_vec(), before.clone());
        self.operation("$ne", [("A", signal.to_vec()), ("B", before)], 1)[0]
    }

    fn counter(&mut self, enable: Net) -> Vec<Net> {
        let value = self.new_nets(Log::TIME_BITS);
        let sum = self.operation(
            "$add",
            [("A", value.clone()), ("B", vec![Net::Constant('1')])],
            value.len(),
        );
        let next = self.operation(
            "$mux",
            [("A", value.clone()), ("B", sum), ("S", vec![enable])],
            value.len(),
        );
        self.register(next, value.clone());
        value
    }
}

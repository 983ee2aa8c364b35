//! Gives a value to all that the Verilog leaves undefined, before synthesis can choose another.

use go_arcade_toolchain::json::{Cell, Module, Net, Wire, levels};
use rustc_hash::{FxHashMap, FxHashSet};

const ZERO: Net = Net::Constant('0');

/// Makes 0 of each `x`, of each missing start value and of each word past a memory's end.
///
/// A register that a memory feeds keeps its freedom, as it could not otherwise be a block RAM's own.
/// It starts at 0 all the same.
pub fn settle(source: &mut Module) {
    source.cells.retain(|_, cell| cell.kind != "$scopeinfo");
    for cell in source.cells.values_mut() {
        match cell.kind.as_str() {
            "$mem_v2" => fill_memory(cell),
            "$shiftx" => {
                cell.kind = "$shift".into();
                set_number(cell, "A_SIGNED", 0);
            }
            _ => {}
        }
    }
    let connections = source
        .cells
        .values_mut()
        .flat_map(|cell| cell.connections.values_mut());
    let ports = source.ports.values_mut().map(|port| &mut port.bits);
    let undefined = connections
        .chain(ports)
        .flatten()
        .filter(|net| **net == Net::Constant('x'));
    undefined.for_each(|net| *net = ZERO);

    let (starts, fed) = (starts(source), fed_by_memories(source, false));
    let outputs = source.cells.values().flat_map(|cell| cell.port("Q"));
    let unset = outputs.filter(|net| !starts.contains_key(net) && !fed.contains(net));
    let bits: Vec<_> = unset.copied().collect();
    if !bits.is_empty() {
        let attributes = [("init".to_owned(), "0".repeat(bits.len()))].into();
        let wire = Wire {
            bits,
            attributes,
            ..Wire::default()
        };
        source.netnames.insert("$start_at_zero".into(), wire);
    }
}

/// The start value of each net that has one.
pub(crate) fn starts(module: &Module) -> FxHashMap<Net, bool> {
    let mut starts = FxHashMap::default();
    for wire in module.netnames.values() {
        let digits = wire.attributes.get("init").map_or("", String::as_str);
        let defined = wire
            .bits
            .iter()
            .zip(digits.bytes().rev())
            .filter(|(_, digit)| *digit != b'x');
        starts.extend(defined.map(|(net, digit)| (*net, digit == b'1')));
    }
    starts
}

/// The registers that load a memory's word through nothing but multiplexers.
///
/// One that can also load a constant has a reset, and Yosys would start it at that constant.
pub(crate) fn fed_by_memories(source: &Module, with_resets: bool) -> FxHashSet<Net> {
    let cells = || source.cells.values();
    let mut words: FxHashSet<_> = cells().flat_map(|cell| cell.port("RD_DATA")).collect();
    loop {
        let count = words.len();
        for cell in cells().filter(|cell| matches!(&cell.kind[..], "$mux" | "$pmux")) {
            let arms = cell.port("A").iter().chain(cell.port("B"));
            if !with_resets && arms.clone().any(|&arm| arm == Net::Constant('1')) {
                continue;
            }
            for (arm, output) in arms.zip(cell.port("Y").iter().cycle()) {
                if words.contains(arm) {
                    words.insert(output);
                }
            }
        }
        if words.len() == count {
            let bits = cells().flat_map(|cell| cell.port("D").iter().zip(cell.port("Q")));
            return bits
                .filter_map(|(data, &output)| words.contains(data).then_some(output))
                .collect();
        }
    }
}

/// Makes it start at address 0 and end at a power of two, round which addresses then wrap.
fn fill_memory(cell: &mut Cell) {
    let [width, offset, old_bits] = ["WIDTH", "OFFSET", "ABITS"].map(|name| cell.number(name));
    let size = (offset + cell.number("SIZE"))
        .min(1 << old_bits.min(24))
        .next_power_of_two()
        .max(2);
    let bits = size.ilog2() as usize;
    let mut contents = vec![false; width * offset.min(size)];
    contents.extend(levels(cell.text("INIT")));
    contents.resize(width * size, false);
    let digits = contents
        .iter()
        .rev()
        .map(|&level| if level { '1' } else { '0' });
    cell.parameters.insert("INIT".into(), digits.collect());
    for (ports, pins) in [("RD_PORTS", "RD_ADDR"), ("WR_PORTS", "WR_ADDR")] {
        let old = cell.port(pins);
        let pin = |port, bit| {
            if bit < old_bits {
                old[port * old_bits + bit]
            } else {
                ZERO
            }
        };
        let ports = 0..cell.number(ports);
        let nets = ports
            .flat_map(|port| (0..bits).map(move |bit| pin(port, bit)))
            .collect();
        cell.connections.insert(pins.into(), nets);
    }
    for (name, value) in [("OFFSET", 0), ("SIZE", size), ("ABITS", bits)] {
        set_number(cell, name, value);
    }
}

fn set_number(cell: &mut Cell, parameter: &str, value: usize) {
    cell.parameters
        .insert(parameter.into(), format!("{value:032b}"));
}

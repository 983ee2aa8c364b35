//! Memories as the language has them, where Yosys's netlist differs.

use std::collections::BTreeMap;

use super::json::{Cell, Direction, Module, Net, pack};
use crate::lower::path;

/// Words below a memory's first address are left unused, up to this many.
const MOST_UNUSED_WORDS: i32 = 1 << 12;

fn memories(module: &mut Module) -> impl Iterator<Item = (&String, &mut Cell)> {
    module
        .cells
        .iter_mut()
        .filter(|(_, cell)| cell.kind == "$mem_v2")
}

/// Gives the memories of `to` what those of `from` start with.
pub fn copy_contents(from: &Module, to: &mut Module) {
    for (name, memory) in memories(to) {
        if let Some(other) = from.cells.get(name) {
            memory
                .parameters
                .insert("INIT".into(), other.text("INIT").into());
        }
    }
}

/// Yosys loads files first and lets every assignment of an `initial` block win over them.
/// `fills` holds its `$meminit` cells.
pub fn fill_in_written_order(module: &mut Module, fills: &Module, warnings: &mut Vec<String>) {
    let mut by_memory: BTreeMap<&str, Vec<&Cell>> = BTreeMap::new();
    for fill in fills.cells.values() {
        by_memory.entry(fill.text("MEMID")).or_default().push(fill);
    }
    for (name, memory) in memories(module) {
        let mut fills = by_memory.remove(memory.text("MEMID")).unwrap_or_default();
        fills.sort_by_key(|fill| fill.number("PRIORITY"));
        // A file goes after the assignments that are written above it. Those keep their order,
        // which loops and tasks decide.
        let (files, mut order): (Vec<_>, Vec<_>) =
            fills.into_iter().partition(|fill| fill.number("WORDS") > 1);
        if files.is_empty() || order.is_empty() {
            continue;
        }
        // Older versions of Yosys do not say where a file is loaded.
        let is_order_known = files.iter().all(|file| position(file) > Some((0, 0)));
        for file in files {
            let last_above = order
                .iter()
                .rposition(|other| !is_order_known || position(other) <= position(file));
            order.insert(last_above.map_or(0, |place| place + 1), file);
        }
        let mut digits = Vec::from_iter(memory.text("INIT").chars().rev());
        let width = memory.number("WIDTH");
        for fill in order {
            let address = pack(
                fill.port("ADDR")
                    .iter()
                    .map(|&net| net == Net::Constant('1')),
            );
            let first = (address as u32).wrapping_sub(memory.number("OFFSET") as u32) as usize;
            let enables = fill.port("EN").iter().cycle();
            let bits = fill.port("DATA").iter().zip(enables);
            for (digit, bit) in digits
                .iter_mut()
                .skip(first.saturating_mul(width))
                .zip(bits)
            {
                if let (&Net::Constant(level), Net::Constant('1')) = bit {
                    *digit = level;
                }
            }
        }
        let contents = String::from_iter(digits.into_iter().rev());
        let differs = contents.replace('x', "0") != memory.text("INIT").replace('x', "0");
        if differs && !is_order_known {
            warnings.push(format!(
                "`{}` is both assigned and loaded from a file, and this Yosys lets the \
                 assignments win even if they come first",
                path(name)
            ));
        } else if differs {
            warnings.push(format!(
                "`{}` is assigned and then loaded from a file. The file wins here, as Verilog \
                 says, but Yosys would build the assigned values into the chip. Leave out the \
                 assignments: words that the file does not give start at 0",
                path(name)
            ));
            memory.parameters.insert("INIT".into(), contents);
        }
    }
}

/// The line and column where a cell's statement starts.
fn position(cell: &Cell) -> Option<(u32, u32)> {
    let (_, place) = cell.attributes.get("src")?.rsplit_once(':')?;
    let mut numbers = place.split(['.', '-']).map(|number| number.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}

/// Moves each memory whose addresses are negative or high down to address 0.
pub fn start_at_zero(module: &mut Module, warnings: &mut Vec<String>) {
    let mut next_net = module.unused_net();
    let signed = module.netnames.values().filter(|wire| wire.signed != 0);
    let signed = Vec::from_iter(signed.map(|wire| wire.bits.clone()));
    let mut subtractions = Vec::new();
    for (name, memory) in memories(module) {
        let first = memory.number("OFFSET") as i32;
        if (0..=MOST_UNUSED_WORDS).contains(&first) {
            continue;
        }
        let given = memory.number("ABITS");
        // Yosys has cut some addresses to the bits that tell the words apart.
        let width = match first {
            ..0 => memory.number("SIZE").next_power_of_two().ilog2().max(1) as usize,
            _ => 32,
        };
        for port in ["RD_ADDR", "WR_ADDR"] {
            let mut moved = Vec::new();
            for address in memory.port(port).chunks(given.max(1)) {
                let used = address.iter().rposition(|&net| net != Net::Constant('0'));
                let used = &address[..used.map_or(0, |last| last + 1)];
                let mut address = address.to_vec();
                let mut sign = Net::Constant('0');
                if first < 0 && used.len() < width && signed.iter().any(|bits| bits == used) {
                    warnings.push(format!(
                        "`{}` is indexed by a signed number of fewer than {width} bits, whose sign \
                         Yosys would drop from the chip. Widen the index",
                        path(name)
                    ));
                    (address, sign) = (used.to_vec(), used.last().copied().unwrap_or(sign));
                }
                address.resize(width, sign);
                let result = Vec::from_iter((next_net..).take(width).map(Net::Number));
                next_net += width as u32;
                moved.extend(&result);
                subtractions.push(subtract(address, first, result));
            }
            memory.connections.insert(port.into(), moved);
        }
        memory
            .parameters
            .insert("ABITS".into(), format!("{width:b}"));
        memory.parameters.insert("OFFSET".into(), "0".into());
    }
    let named = (0..).map(|number| format!("$address${number}"));
    module.cells.extend(named.zip(subtractions));
}

fn subtract(nets: Vec<Net>, number: i32, result: Vec<Net>) -> Cell {
    let digit = |place| Net::Constant(if number >> place & 1 == 0 { '0' } else { '1' });
    let mut cell = Cell {
        kind: "$sub".into(),
        ..Cell::default()
    };
    for width in ["A_WIDTH", "B_WIDTH", "Y_WIDTH"] {
        cell.parameters
            .insert(width.into(), format!("{:b}", nets.len()));
    }
    cell.connect("B", Direction::Input, (0..nets.len()).map(digit).collect());
    cell.connect("A", Direction::Input, nets);
    cell.connect("Y", Direction::Output, result);
    cell
}

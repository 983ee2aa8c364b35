//! Saves the cell that nextpnr would add to lead a signal into a carry chain.
//!
//! That cell needs only its carry, and two of its LUT's pins. So we add the carry ourselves, and give
//! the other two pins to a small LUT from elsewhere.

use std::collections::HashSet;

use go_arcade_toolchain::json::{Cell, Module, Net};

use crate::netlist::{for_each_read, is_flip_flop, new_cell, reader_counts};

const ZERO: Net = Net::Constant('0');
const PINS: [&str; 4] = ["I0", "I1", "I2", "I3"];

/// A carry with one signal on both operands, as in `x + x`, is that signal. The router of nextpnr
/// 0.4 would never finish with it.
pub(crate) fn bypass_doubled_carries(netlist: &mut Module) {
    let is_doubled = |cell: &Cell| {
        cell.kind == "SB_CARRY"
            && cell.port("I0") == cell.port("I1")
            && cell.port("I0")[0].number().is_some()
    };
    while let Some((name, carry)) = netlist.cells.iter().find(|(_, cell)| is_doubled(cell)) {
        let (name, signal, output) = (name.clone(), carry.port("I0")[0], carry.port("CO")[0]);
        netlist.cells.remove(&name);
        for_each_read(netlist, |net| {
            if *net == output {
                *net = signal;
            }
        });
    }
}

pub(crate) fn share_first_cells(netlist: &mut Module) {
    let carries = Vec::from_iter(
        netlist
            .cells
            .iter()
            .filter(|(_, cell)| cell.kind == "SB_CARRY"),
    );
    let chained: HashSet<_> = carries
        .iter()
        .flat_map(|(_, carry)| carry.outputs())
        .collect();
    // nextpnr pairs a carry with the one LUT that has its operands, so each signal can do this once.
    let mut signals = HashSet::new();
    let starts = carries.iter().filter(|(_, carry)| {
        let signal = carry.port("CI")[0];
        signal.number().is_some() && !chained.contains(&signal) && signals.insert(signal)
    });
    let starts = Vec::from_iter(starts.map(|&(name, carry)| (name.clone(), carry.clone())));

    let new_nets = (netlist.unused_net()..).map(Net::Number);
    for (((name, carry), guest), led_in) in starts
        .into_iter()
        .zip(guests(netlist, &chained))
        .zip(new_nets)
    {
        let signal = carry.port("CI")[0];
        let is_beside = |lut: &Cell| {
            ["I1", "I2", "I3"].map(|pin| lut.port(pin))
                == ["I0", "I1", "CI"].map(|pin| carry.port(pin))
        };
        for (cell_name, cell) in &mut netlist.cells {
            if *cell_name == name {
                cell.connections.insert("CI".into(), vec![led_in]);
            } else if *cell_name == guest {
                move_to_outer_pins(cell, signal);
            } else if cell.kind == "SB_LUT4" && is_beside(cell) {
                cell.connections.insert("I3".into(), vec![led_in]);
            }
        }
        // With `signal` on both operands, the router of nextpnr 0.4 would never finish.
        let inputs = [("I0", signal), ("I1", ZERO), ("CI", Net::Constant('1'))];
        netlist
            .cells
            .insert(name + "in", new_cell("SB_CARRY", inputs, ("CO", led_in)));
    }
}

/// The LUTs that have a cell to themselves and use only I2 and I3. They are also the last logic
/// before a flip-flop's own LUT, so their new pins cannot seem to close a loop.
fn guests(netlist: &Module, chained: &HashSet<Net>) -> Vec<String> {
    let (cells, readers) = (|| netlist.cells.values(), reader_counts(netlist));
    let data = cells()
        .filter(|cell| is_flip_flop(cell))
        .flat_map(|cell| cell.port("D"));
    let packed: HashSet<_> = data
        .copied()
        .filter(|net| readers.get(net) == Some(&1))
        .collect();
    let is_packed = |cell: &Cell| cell.outputs().any(|net| packed.contains(&net));
    let logic =
        cells().filter(|cell| matches!(&cell.kind[..], "SB_LUT4" | "SB_CARRY") && !is_packed(cell));
    let feeds_logic: HashSet<_> = logic.flat_map(Cell::inputs).collect();
    let guests = netlist.cells.iter().filter(|(_, lut)| {
        lut.kind == "SB_LUT4"
            && [lut.port("I0"), lut.port("I1")] == [[ZERO]; 2]
            && !is_packed(lut)
            && !lut.inputs().any(|net| chained.contains(&net))
            && !lut.outputs().any(|net| feeds_logic.contains(&net))
    });
    guests.map(|(name, _)| name.clone()).collect()
}

/// Moves I2 to I0, and ignores `signal` on I1.
fn move_to_outer_pins(lut: &mut Cell, signal: Net) {
    let table = lut.number("LUT_INIT");
    let level = |row: usize| table >> (row & 8 | (row & 1) << 2) & 1;
    let table: usize = (0..16).map(|row| level(row) << row).sum();
    lut.parameters
        .insert("LUT_INIT".into(), format!("{table:016b}"));
    let nets = [lut.port("I2")[0], signal, ZERO, lut.port("I3")[0]];
    for (pin, net) in PINS.into_iter().zip(nets) {
        lut.connections.insert(pin.into(), vec![net]);
    }
}

//! Which pin of the package each port is on. The proof compares pins, not ports.

use std::collections::BTreeMap;
use std::mem::take;

use anyhow::{Context, Result, bail, ensure};
use go_arcade_toolchain::json::{Direction, Module, Net, Port};
use rust_hdl_bsp_icestick::{Board, Pin, PinFile};

const PADS: &str = include_str!("pads.txt");

/// The pin of each port, named as nextpnr names the ports.
pub(crate) fn assign(source: &Module, file: &PinFile) -> Result<PinFile> {
    let mut assigned: BTreeMap<u8, Pin> = BTreeMap::new();
    for (name, port) in &source.ports {
        for (index, _) in port.indexed_bits() {
            let bit = bit_of(port, index);
            let alone = || file.find(name, None).filter(|_| port.bits.len() == 1);
            let Some(pin) = file.find(name, Some(index as u32)).or_else(alone) else {
                let name = bit.map_or(name.clone(), |bit| format!("{name}[{bit}]"));
                bail!("port `{name}` has no pin: add `set_io {name} PIN` to the pin file");
            };
            let pin = Pin { bit, ..pin.clone() };
            if let Some(other) = assigned.insert(pin.number, pin.clone()) {
                let (first, second) = (other.signal(), pin.signal());
                bail!(
                    "ports `{first}` and `{second}` are both on pin {}",
                    pin.number
                );
            }
        }
    }
    let pins = assigned.into_values().collect();
    Ok(PinFile { pins })
}

/// `None` for a scalar.
fn bit_of(port: &Port, index: i64) -> Option<u32> {
    (port.bits.len() > 1 || index != 0).then_some(index as u32)
}

fn label(pins: &PinFile, number: u8) -> String {
    match pins.pins.iter().find(|pin| pin.number == number) {
        Some(pin) => format!("pin {number} (`{}`)", pin.signal()),
        None => format!("pin {number}"),
    }
}

fn one_bit(direction: Direction, net: Net) -> Port {
    Port {
        direction,
        bits: vec![net],
        offset: 0,
        upto: 0,
    }
}

/// Cuts the design's ports into bits, and names each after its assigned pin.
pub(crate) fn name_ports(design: &mut Module, pins: &PinFile) {
    for (name, port) in take(&mut design.ports) {
        for (index, net) in port.indexed_bits() {
            let pin = pins.find(&name, bit_of(&port, index));
            let name = pin.map_or(name.clone(), |pin| label(pins, pin.number));
            design.ports.insert(name, one_bit(port.direction, net));
        }
    }
}

/// Gives the same names to ports called `pin_NUMBER`.
pub(crate) fn name_numbered_ports(chip: &mut Module, pins: &PinFile) {
    let rename = |(name, port): (String, Port)| {
        let number = name
            .strip_prefix("pin_")
            .and_then(|number| number.parse().ok());
        (number.map_or(name, |number| label(pins, number)), port)
    };
    chip.ports = take(&mut chip.ports).into_iter().map(rename).collect();
}

/// Replaces the ports of nextpnr's netlist by a `pin_NUMBER` for each pad, by where it was placed.
pub(crate) fn number_ports(placed: &mut Module, board: Board, pins: &PinFile) -> Result<()> {
    let lines = PADS
        .lines()
        .filter_map(|line| line.strip_prefix(board.package()));
    let pads = lines
        .flat_map(str::split_whitespace)
        .filter_map(|pad| pad.split_once('='));
    let numbers: BTreeMap<_, _> = pads.map(|(number, place)| (place, number)).collect();
    placed.ports.clear();
    for (name, pad) in placed.cells.iter().filter(|(_, cell)| cell.kind == "SB_IO") {
        let place = pad.attributes.get("NEXTPNR_BEL");
        let number = place.and_then(|place| numbers.get(&place[..]));
        let number: u8 = number
            .with_context(|| format!("nextpnr put `{name}` on no pin"))?
            .parse()?;
        let wants_pull_up = pins
            .pins
            .iter()
            .any(|pin| pin.number == number && pin.pull_up);
        ensure!(
            pad.flag("PULLUP") || !wants_pull_up,
            "{} has lost its pull-up",
            label(pins, number)
        );
        let net = *pad
            .port("PACKAGE_PIN")
            .first()
            .with_context(|| format!("`{name}` has no pin"))?;
        placed
            .ports
            .insert(format!("pin_{number}"), one_bit(Direction::Inout, net));
    }
    Ok(())
}

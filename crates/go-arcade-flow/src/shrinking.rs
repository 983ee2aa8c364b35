//! Hands a netlist's LUTs, carries and flip-flops to `go_arcade_shrink`, and takes them back.

use std::collections::{BTreeMap, HashMap, HashSet};

use go_arcade_shrink::{Cell as Node, Controls, FlipFlop, HIGH, LOW, LUT_DELAY, Lut, Signal};
use go_arcade_toolchain::json::{Cell, Direction, Module, Net};

use crate::netlist::{for_each_read, is_flip_flop, is_logic, is_memory, new_cell, reader_counts};

/// The same circuit in fewer logic cells. Registers, ports and other cells keep their nets.
///
/// Its registers never have all the levels of a set that is `impossible`.
pub(crate) fn shrink(netlist: &Module, impossible: &[Vec<(Net, bool)>]) -> Module {
    let mut circuit = Circuit::read(netlist);
    let register = |&(net, level): &(Net, bool)| {
        let signal = *circuit.signals.get(&net)?;
        circuit
            .kept_nets
            .contains_key(&signal)
            .then_some((signal, level))
    };
    let impossible = impossible
        .iter()
        .filter_map(|levels| levels.iter().map(register).collect());
    let impossible: Vec<_> = impossible.collect();
    let mut shrunk = netlist.clone();
    shrunk.cells.retain(|_, cell| !is_logic(cell));

    let first_output = circuit.nodes.len();
    for_each_read(&mut shrunk, |bit| circuit.add_output(*bit));
    circuit.nodes = go_arcade_shrink::shrink(&circuit.nodes, &impossible);

    let mut outputs = circuit.nodes[first_output..]
        .iter()
        .filter_map(|node| match node {
            Node::Output(signal) => Some(circuit.bit(*signal)),
            _ => None,
        });
    for_each_read(&mut shrunk, |bit| {
        *bit = outputs.next().expect("outputs are never removed")
    });
    circuit.write(&mut shrunk.cells);
    shrunk
}

struct Circuit {
    nodes: Vec<Node>,
    signals: HashMap<Net, Signal>,
    /// The nets of constants, inputs and registers.
    kept_nets: HashMap<Signal, Net>,
    clocks: HashMap<Signal, Net>,
    /// New nets are numbered from here.
    unused_net: u32,
}

impl Circuit {
    fn read(netlist: &Module) -> Self {
        let mut circuit = Self {
            nodes: Vec::new(),
            signals: HashMap::new(),
            kept_nets: HashMap::new(),
            clocks: HashMap::new(),
            unused_net: netlist.unused_net(),
        };
        for constant in ['0', '1'] {
            circuit.add_input(Net::Constant(constant), 0);
        }
        let driven: HashSet<_> = netlist.cells.values().flat_map(Cell::outputs).collect();
        let ports = netlist
            .ports
            .values()
            .filter(|port| port.direction != Direction::Output);
        let pins = ports.flat_map(|port| port.bits.iter().copied());
        for bit in pins.filter(|bit| bit.number().is_some() && !driven.contains(bit)) {
            circuit.add_input(bit, 0);
        }
        let mut drivers = HashMap::new();
        for cell in netlist.cells.values() {
            for bit in cell.outputs() {
                // A block RAM takes as long to give its word as two LUTs.
                circuit.add_input(bit, u16::from(is_memory(cell)) * 2 * LUT_DELAY);
                drivers.insert(bit, cell);
            }
        }
        let carries = netlist
            .cells
            .values()
            .filter(|cell| cell.kind == "SB_CARRY");
        let carries: Vec<_> = carries
            .map(|cell| circuit.signals_at(cell, ["I0", "I1", "CI"]))
            .collect();
        let lut = |circuit: &Self, cell: &Cell| {
            let pins @ [_, a, b, c] = circuit.signals_at(cell, ["I0", "I1", "I2", "I3"]);
            let follows_a_carry = drivers
                .get(&cell.port("I3")[0])
                .is_some_and(|d| d.kind == "SB_CARRY");
            let pinned = if carries.contains(&[a, b, c]) {
                3
            } else {
                u8::from(follows_a_carry)
            };
            read_lut(pins, cell.number("LUT_INIT") as u16, pinned)
        };

        let readers = reader_counts(netlist);
        for cell in netlist.cells.values().filter(|cell| is_logic(cell)) {
            let signal = circuit.signal(cell.outputs().next().expect("logic has an output"));
            if !is_flip_flop(cell) {
                circuit.kept_nets.remove(&signal);
            }
            circuit.nodes[signal as usize] = match cell.kind.as_str() {
                "SB_LUT4" => Node::Lut(lut(&circuit, cell)),
                "SB_CARRY" => Node::Carry(circuit.signals_at(cell, ["I0", "I1", "CI"])),
                _ => {
                    circuit.clocks.insert(signal, cell.port("C")[0]);
                    let data = cell.port("D")[0];
                    let own_lut = drivers
                        .get(&data)
                        .filter(|d| d.kind == "SB_LUT4" && readers[&data] == 1);
                    let pin = |name, absent| {
                        cell.port(name)
                            .first()
                            .map_or(absent, |bit| circuit.signal(*bit))
                    };
                    Node::FlipFlop(FlipFlop {
                        data: own_lut
                            .map_or(Lut::wire(circuit.signal(data)), |cell| lut(&circuit, cell)),
                        controls: Controls {
                            enable: pin("E", HIGH),
                            reset: pin("S", pin("R", LOW)),
                        },
                        reset_value: !cell.port("S").is_empty(),
                    })
                }
            };
        }
        circuit
    }

    fn add_input(&mut self, bit: Net, delay: u16) {
        let signal = self.nodes.len() as Signal;
        self.nodes.push(Node::Input { delay });
        self.signals.insert(bit, signal);
        self.kept_nets.insert(signal, bit);
    }

    fn add_output(&mut self, bit: Net) {
        self.nodes.push(Node::Output(self.signal(bit)));
    }

    /// An undefined value is 0, as it is to nextpnr.
    fn signal(&self, bit: Net) -> Signal {
        self.signals.get(&bit).copied().unwrap_or(LOW)
    }

    fn signals_at<const N: usize>(&self, cell: &Cell, pins: [&str; N]) -> [Signal; N] {
        pins.map(|pin| cell.port(pin).first().map_or(LOW, |bit| self.signal(*bit)))
    }

    fn bit(&self, signal: Signal) -> Net {
        let new_net = Net::Number(self.unused_net + signal);
        self.kept_nets.get(&signal).copied().unwrap_or(new_net)
    }

    fn write(&self, cells: &mut BTreeMap<String, Cell>) {
        for (signal, node) in (0..).zip(&self.nodes) {
            let new_net = Net::Number(self.unused_net + signal);
            let mut add = |role, cell| cells.insert(format!("${signal:05}{role}"), cell);
            match *node {
                Node::Lut(lut) => add("lut", self.write_lut(lut, new_net)),
                Node::Carry(inputs) => {
                    let pins = ["I0", "I1", "CI"]
                        .into_iter()
                        .zip(inputs.map(|input| self.bit(input)));
                    add("carry", new_cell("SB_CARRY", pins, ("CO", new_net)))
                }
                Node::FlipFlop(flip_flop) => {
                    let data = flip_flop.data.as_wire().map(|wire| self.bit(wire));
                    if data.is_none() {
                        add("lut", self.write_lut(flip_flop.data, new_net));
                    }
                    add(
                        "ff",
                        self.write_flip_flop(signal, flip_flop, data.unwrap_or(new_net)),
                    )
                }
                _ => None,
            };
        }
    }

    fn write_lut(&self, lut: Lut, output: Net) -> Cell {
        let order = pin_order(lut.pinned);
        let mut pins = [LOW; 4];
        for (pin, input) in order.into_iter().zip(lut.inputs()) {
            pins[pin] = *input;
        }
        let used = &order[..lut.inputs().len()];
        let digits = (0..16).rev().map(|row| {
            let index = used
                .iter()
                .rev()
                .fold(0, |index, pin| index << 1 | row >> pin & 1);
            if lut.table >> index & 1 == 1 {
                '1'
            } else {
                '0'
            }
        });
        let pins = ["I0", "I1", "I2", "I3"]
            .into_iter()
            .zip(pins.map(|signal| self.bit(signal)));
        let mut cell = new_cell("SB_LUT4", pins, ("O", output));
        cell.parameters.insert("LUT_INIT".into(), digits.collect());
        cell
    }

    fn write_flip_flop(&self, signal: Signal, flip_flop: FlipFlop, data: Net) -> Cell {
        let Controls { enable, reset } = flip_flop.controls;
        let mut kind = "SB_DFF".to_owned();
        let mut pins = vec![("C", self.clocks[&signal]), ("D", data)];
        if enable != HIGH {
            kind += "E";
            pins.push(("E", self.bit(enable)));
        }
        if reset != LOW {
            let pin = if flip_flop.reset_value { "S" } else { "R" };
            kind = format!("{kind}S{pin}");
            pins.push((pin, self.bit(reset)));
        }
        new_cell(&kind, pins, ("Q", self.bit(signal)))
    }
}

/// The pin of each input of a LUT. A carry's operands are on I1 and I2, and the carry is on I3.
fn pin_order(pinned: u8) -> [usize; 4] {
    if pinned == 3 {
        [1, 2, 3, 0]
    } else {
        [3, 2, 1, 0]
    }
}

fn read_lut(pins: [Signal; 4], table: u16, pinned: u8) -> Lut {
    let order = pin_order(pinned).into_iter().enumerate();
    let used = order.filter(|&(input, pin)| input < pinned.into() || pins[pin] != LOW);
    let used: Vec<_> = used.map(|(_, pin)| pin).collect();
    let table = (0..16).fold(0, |new_table, index| {
        let row: u16 = (0..)
            .zip(&used)
            .map(|(input, pin)| (index >> input & 1) << pin)
            .sum();
        new_table | (table >> row & 1) << index
    });
    let mut lut = Lut::new(
        &used.iter().map(|&pin| pins[pin]).collect::<Vec<_>>(),
        table,
    );
    lut.pinned = pinned;
    lut
}

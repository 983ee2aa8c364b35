//! Faults put into the netlist before and after placement.

use std::sync::LazyLock;

use fastrand::Rng;
use go_arcade_toolchain::json::{Cell, Module, Net};

use super::{Design, played, top};
use crate::netlist::{for_each_read, is_flip_flop, new_cell};

/// Every kind of cell, in which every bit matters.
const BODY: &str = "
    reg [8:0] address = 5; reg [7:0] word, stored, sum = 8'h81; integer i;
    reg [7:0] rom [0:511]; (* no_rw_check *) reg [7:0] ram [0:255];
    initial for (i = 0; i < 512; i = i + 1) rom[i] = i * i * 37 / 8;
    always @(posedge clock) begin
        if (in[0]) address <= {address[7:0], in[1]};
        if (in[2]) sum <= sum + word;
        word <= rom[address];
        stored <= ram[{1'b0, address[6:0]} ^ {8{in[3]}}];
        if (in[4]) ram[{1'b1, address[6:0]} ^ {8{in[3]}}] <= sum;
    end
    assign out = {stored, sum};";

static DESIGN: LazyLock<Design> = LazyLock::new(|| Design::new(&top(BODY)));

fn invert(digits: &mut String, place: usize) {
    let at = digits.len() - 1 - place;
    let digit = if &digits[at..=at] == "1" { "0" } else { "1" };
    digits.replace_range(at..=at, digit);
}

fn invert_all(digits: &mut String) {
    (0..digits.len()).for_each(|place| invert(digits, place));
}

fn parameter<'a>(cell: &'a mut Cell, name: &str) -> &'a mut String {
    cell.parameters.get_mut(name).unwrap()
}

type Fault = fn(&mut Cell);

#[test]
fn each_fault_in_the_placed_netlist_is_refused() {
    let synthesis = &DESIGN.synthesis;
    synthesis.lay_out().unwrap();
    let placed = synthesis.placed().unwrap();
    fn cut(cell: &mut Cell, port: &str) {
        cell.connections.remove(port);
    }
    fn is_written(cell: &Cell) -> bool {
        !cell.port("WADDR_3").is_empty()
    }
    type Site = fn(&Cell) -> bool;
    let faults: [(&str, Site, Fault); 9] = [
        (
            "LUT",
            |cell| cell.flag("DFF_ENABLE"),
            |cell| invert_all(parameter(cell, "LUT_INIT")),
        ),
        (
            "carry",
            |cell| !cell.port("CIN").is_empty() && cell.flag("CARRY_ENABLE"),
            |cell| cut(cell, "CIN"),
        ),
        (
            "enable",
            |cell| !cell.port("CEN").is_empty(),
            |cell| cut(cell, "CEN"),
        ),
        (
            "edge",
            |cell| cell.flag("DFF_ENABLE"),
            |cell| invert(parameter(cell, "NEG_CLK"), 0),
        ),
        (
            "read address",
            |cell| cell.kind == "ICESTORM_RAM",
            |cell| cut(cell, "RADDR_2"),
        ),
        ("write address", is_written, |cell| cut(cell, "WADDR_3")),
        ("write enable", is_written, |cell| cut(cell, "WCLKE")),
        (
            "word",
            |cell| cell.kind == "ICESTORM_RAM",
            |cell| invert(parameter(cell, "INIT_3"), 32),
        ),
        (
            "pad",
            |cell| !cell.port("D_OUT_0").is_empty(),
            |cell| invert(parameter(cell, "PIN_TYPE"), 2),
        ),
    ];
    for (fault, is_site, damage) in faults {
        let sites = Vec::from_iter(placed.cells.iter().filter(|(_, cell)| is_site(cell)));
        assert!(!sites.is_empty(), "there is no {fault}");
        for (name, _) in sites.into_iter().take(6) {
            let mut faulty = placed.clone();
            damage(faulty.cells.get_mut(name).unwrap());
            assert!(
                synthesis.reference.prove(faulty).is_err(),
                "{fault} of {name}"
            );
        }
    }
}

#[test]
fn a_random_fault_before_placement_is_refused_unless_it_changes_nothing() {
    let (sound, rng) = (&DESIGN.synthesis.netlist, &mut Rng::with_seed(1));
    let expected = played(sound);
    let registers = sound.cells.values().filter(|cell| is_flip_flop(cell));
    let mut sources: Vec<_> = registers.flat_map(Cell::outputs).collect();
    sources.extend(['0', '1'].map(Net::Constant));
    let mut refusals = 0;
    for trial in 0..100 {
        let mut faulty = sound.clone();
        let cell = faulty
            .cells
            .values_mut()
            .nth(rng.usize(..sound.cells.len()))
            .unwrap();
        if cell.kind == "SB_LUT4" && rng.bool() {
            invert(parameter(cell, "LUT_INIT"), rng.usize(..16));
        } else {
            let outputs = Vec::from_iter(cell.outputs());
            let pins = cell
                .connections
                .iter_mut()
                .filter(|(port, _)| *port != "C" && !port.ends_with("CLK"));
            let pins = Vec::from_iter(
                pins.flat_map(|(_, nets)| nets)
                    .filter(|net| !outputs.contains(net)),
            );
            *rng.choice(pins).unwrap() = *rng.choice(&sources).unwrap();
        }
        match DESIGN.prove(&faulty) {
            Ok(()) => assert!(played(&faulty) == expected, "trial {trial} was let through"),
            Err(_) => refusals += 1,
        }
    }
    assert!((50..100).contains(&refusals), "{refusals} were refused");
}

/// Puts an inverter on each side of a flip-flop, which leaves all but its start value.
fn invert_start(netlist: &mut Module, output: Net) {
    let [before, after] = [0, 1].map(|offset| Net::Number(netlist.unused_net() + offset));
    for_each_read(netlist, |net| {
        *net = if *net == output { after } else { *net }
    });
    let flip_flop = netlist
        .cells
        .values_mut()
        .find(|cell| cell.port("Q") == [output])
        .unwrap();
    let data = flip_flop
        .connections
        .insert("D".into(), vec![before])
        .unwrap()[0];
    for (name, from, to) in [("before", data, before), ("after", output, after)] {
        let mut inverter = new_cell("SB_LUT4", [("I0", from)], ("O", to));
        inverter.parameters.insert("LUT_INIT".into(), "01".into());
        netlist.cells.insert(name.into(), inverter);
    }
}

#[test]
fn a_wrong_start_value_or_two_swapped_pins_are_named() {
    let sound = &DESIGN.synthesis.netlist;
    let mut faulty = sound.clone();
    invert_start(&mut faulty, sound.netnames["address"].bits[4]);
    let error = DESIGN.prove(&faulty).unwrap_err().to_string();
    assert!(error.contains("`address[4]` is in doubt"), "{error}");

    let mut faulty = sound.clone();
    faulty.ports.get_mut("out").unwrap().bits.swap(2, 3);
    let error = DESIGN.prove(&faulty).unwrap_err().to_string();
    assert!(error.contains(": pin 20 (`out[2]`) is in doubt"), "{error}");
}

#[test]
fn a_fault_that_takes_hours_to_show_is_named() {
    let design = Design::new(&top(
        "reg [39:0] clocks = 0; reg late = 0; assign out = late;
         always @(posedge clock) begin clocks <= clocks + 1; if (&clocks) late <= in[0]; end",
    ));
    let mut faulty = design.synthesis.netlist.clone();
    design.prove(&faulty).unwrap();
    let [first, second] = [0, 1].map(|bit| faulty.ports["in"].bits[bit]);
    for_each_read(&mut faulty, |net| {
        *net = if *net == first { second } else { *net }
    });
    let error = design.prove(&faulty).unwrap_err().to_string();
    assert!(
        error.contains("`late` is in doubt, and with it pin 12 (`out[0]`)"),
        "{error}"
    );
}

//! Wires a netlist's ports to the board's devices, by pin number.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use go_arcade_engine::{Direction, Input, Machine, Netlist, Options, Trigger};
use rust_hdl_bsp_icestick::{PinFile, check_block_rams};

use crate::Stimulus;
use crate::checks::{CHECKS, Checks};
use crate::pins::{
    CLOCK, PAD_CLOCK, PAD_DATA, PAD_LATCH, PS2_CLOCK, PS2_DATA, SWITCHES, TRACED, UNDRIVEN,
};
use crate::probes::{Probes, WAVES};
use crate::values::{Shape, registers};

/// A compiled design at power-on. Clones share the compiled code.
#[derive(Clone)]
pub struct Circuit {
    pub(crate) machine: Machine,
    pub(crate) inputs: Vec<(u8, Input)>,
    /// The trace bits that read as 1 because no port drives their pin.
    pub(crate) undriven: u64,
    pub(crate) has_pad: bool,
    warnings: Vec<String>,
    pub(crate) probes: Probes,
    pub(crate) shapes: Arc<BTreeMap<String, Shape>>,
    pub(crate) registers: Arc<[String]>,
    netlist: Netlist,
    options: Arc<Options>,
}

/// One bit of a port, on its pin.
struct Placed<'a> {
    name: &'a str,
    direction: Direction,
    pin: u8,
    pull_up: bool,
}

impl Circuit {
    /// Compiles `netlist`. With `harsh`, its block RAMs misbehave as the chip's may.
    pub fn new(netlist: &Netlist, pin_file: &PinFile, harsh: bool) -> Result<Self> {
        let placed = place(netlist, pin_file)?;
        let on_pin = |pin, unless| {
            let mut ports = placed.iter().filter(|port| port.direction != unless);
            ports.find(|port| port.pin == pin).map(|port| port.name)
        };
        let trace = TRACED.map(|pin| on_pin(pin, Direction::Input).map(str::to_owned));
        let undriven = (0..trace.len()).filter(|&bit| trace[bit].is_none());
        let undriven = undriven.fold(0, |bits, bit| bits | 1 << bit) & UNDRIVEN;
        // Without its latch and its clock, an input on the pad's data pin is for something else.
        let has_pad =
            [PAD_LATCH, PAD_CLOCK].map(|pin| on_pin(pin, Direction::Input).is_some()) == [true; 2];
        let has_device =
            |pin: &u8| Stimulus::IDLE_HIGH.contains(pin) && (has_pad || *pin != PAD_DATA);
        let idle_high = placed.iter().filter(|port| {
            let is_pulled_up = port.pull_up && !SWITCHES.contains(&port.pin) && port.pin != CLOCK;
            port.direction != Direction::Output && (is_pulled_up || has_device(&port.pin))
        });
        let options = Options {
            clock: on_pin(CLOCK, Direction::Output).map(str::to_owned),
            trace: trace.to_vec(),
            idle_high: idle_high.map(|port| port.name.to_owned()).collect(),
            harsh,
            ..Options::default()
        };
        let shapes = Shape::all(netlist).collect();
        let checks = Checks::of(netlist, &shapes);
        let logged = match options.clock.as_ref().filter(|_| !checks.flags.is_empty()) {
            Some(clock) => netlist.with_log(
                CHECKS,
                clock,
                &checks.signals,
                Trigger::AnyOf(&checks.flags),
            )?,
            None => netlist.clone(),
        };
        let machine = Machine::new(&logged, &options)?;
        let probes = Probes::new(&machine, checks);
        let mut inputs = Vec::new();
        for pin in SWITCHES.into_iter().chain(Stimulus::IDLE_HIGH) {
            if let Some(name) = on_pin(pin, Direction::Output) {
                inputs.push((pin, machine.input(name)?));
            }
        }
        let is_wired = |name: &&str| {
            inputs
                .iter()
                .any(|&(pin, _)| on_pin(pin, Direction::Output) == Some(name))
        };
        if options.clock.is_none()
            && let Some(name) = machine.asynchronous_pins().find(|name| !is_wired(name))
        {
            bail!(
                "`{name}` is a clock or a reset, but the pin file puts no input on pin {CLOCK}, the board's clock"
            );
        }
        let mut warnings = [find_loose_ends(netlist, &placed), machine.warnings()].concat();
        warnings.extend(
            check_block_rams(netlist.block_rams())
                .err()
                .map(|error| error.to_string()),
        );
        Ok(Self {
            machine,
            inputs,
            undriven,
            has_pad,
            warnings,
            probes,
            shapes: Arc::new(shapes),
            registers: registers(netlist).collect(),
            netlist: logged,
            options: Arc::new(options),
        })
    }

    /// Compiles it again, with a log of these signals of these widths.
    pub(crate) fn log_waves(&mut self, signals: &[(String, usize)]) -> Result<()> {
        if let Some(clock) = &self.options.clock {
            let netlist = self
                .netlist
                .with_log(WAVES, clock, signals, Trigger::Change)?;
            self.machine = Machine::new(&netlist, &self.options)?;
        }
        self.probes.add_waves(&self.machine, signals);
        Ok(())
    }

    pub(crate) fn run(&mut self, trace: &mut [u64]) -> usize {
        self.probes.run(&mut self.machine, trace)
    }

    /// Ends with a warm boot.
    pub(crate) fn give_way_to(&mut self, mut next: Circuit) {
        self.probes.sample(&self.machine, false);
        next.probes.follow(&mut self.probes);
        *self = next;
    }

    /// Ports that are on no pin or point the wrong way for theirs, and undriven wires.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn drive(&mut self, pin: u8, level: bool) {
        if let Some(&(_, input)) = self.inputs.iter().find(|(wired, _)| *wired == pin) {
            self.probes.sample(&self.machine, false);
            self.machine.set(input, level);
            self.probes.sample(&self.machine, true);
        }
    }
}

fn place<'a>(netlist: &'a Netlist, pin_file: &PinFile) -> Result<Vec<Placed<'a>>> {
    let mut placed: Vec<Placed> = Vec::new();
    for line in &pin_file.pins {
        let Some(port) = netlist.pin(&line.signal()) else {
            continue;
        };
        if let Some(other) = placed.iter().find(|other| other.pin == line.number) {
            ensure!(
                other.name == port.name,
                "line {} of the pin file puts {} on pin {}, which {} already has",
                line.line,
                port.name,
                line.number,
                other.name
            );
        }
        placed.push(Placed {
            name: &port.name,
            direction: port.direction,
            pin: line.number,
            pull_up: line.pull_up,
        });
    }
    let ports = netlist.pins().iter().map(|port| port.name.as_str());
    ensure!(
        !placed.is_empty(),
        "the pin file names none of the top module's ports ({}): check --top and --pcf",
        ports.take(8).collect::<Vec<_>>().join(", ")
    );
    Ok(placed)
}

fn find_loose_ends(netlist: &Netlist, placed: &[Placed]) -> Vec<String> {
    let mut warnings = Vec::new();
    let ports = netlist.pins().iter().map(|port| port.name.as_str());
    let loose: Vec<&str> =
        (ports.filter(|&name| placed.iter().all(|port| port.name != name))).collect();
    if !loose.is_empty() {
        warnings.push(format!(
            "not connected, as the pin file has no set_io line spelt like them: {}",
            loose.join(", ")
        ));
    }
    for Placed { name, pin, .. } in placed.iter().filter(|port| is_backwards(port)) {
        warnings.push(format!(
            "{name} points the wrong way for the device on pin {pin}, so it is not connected"
        ));
    }
    // A keyboard has no use for PMOD pins 2 and 4, so the design expects buttons or the like.
    let inputs_on = |pins: [u8; 2]| {
        let inputs = placed
            .iter()
            .filter(|port| port.direction == Direction::Input);
        Vec::from_iter(
            inputs
                .filter(|port| pins.contains(&port.pin))
                .map(|port| port.name),
        )
    };
    let on_keyboard = inputs_on([PS2_DATA, PS2_CLOCK]);
    if !on_keyboard.is_empty() && !inputs_on([PAD_LATCH, PAD_CLOCK]).is_empty() {
        warnings.push(format!(
            "the PS/2 keyboard on the PMOD holds these at 1 while idle: {}. \
             If they are meant for something else, take them out of the pin file to read 0",
            on_keyboard.join(", ")
        ));
    }
    warnings
}

/// The PMOD's pins are left out: they serve either way, depending on what is plugged in.
fn is_backwards(port: &Placed) -> bool {
    let is_pmod = matches!(port.pin, 62..=65 | 78..=81);
    let mut inputs = SWITCHES.iter().chain(&Stimulus::IDLE_HIGH).chain(&[CLOCK]);
    !is_pmod
        && match port.direction {
            Direction::Input => TRACED.contains(&port.pin),
            Direction::Output => inputs.any(|&pin| pin == port.pin),
            Direction::Inout => false,
        }
}

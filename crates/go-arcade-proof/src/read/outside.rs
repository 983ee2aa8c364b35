//! Where the logic ends: pins, the PLL and the warm boot.

use anyhow::{Result, ensure};
use go_arcade_toolchain::json::{Cell, Direction, Module, Net};

use super::Reader;
use crate::graph::{HIGH, LOW};

const PLL_CLOCK: &str = "the PLL's clock";
const PLL_SETTINGS: [(&str, usize); 4] =
    [("DIVR", 4), ("DIVF", 7), ("DIVQ", 3), ("FILTER_RANGE", 3)];

impl Reader<'_> {
    /// Ports have one bit each. This comes after the cells, which say what is driven.
    pub(super) fn ports(&mut self, module: &Module) -> Result<()> {
        for (name, port) in &module.ports {
            let net = port.bits[0];
            let level = self.bit(net);
            let is_driven = self.transcript.meaning(level.node()).is_some();
            let always = match port.direction {
                Direction::Input => false,
                Direction::Inout => is_driven,
                Direction::Output => true,
            };
            let plain = [LOW ^ (always && net != Net::Constant('z')), level];
            let [enable, value] = self.tristates.get(&net).copied().unwrap_or(plain);
            if !is_driven && (!always || self.tristates.contains_key(&net)) {
                let level = if enable == HIGH {
                    value
                } else {
                    self.input(name)
                };
                self.drive(&[net], &[level])?;
            }
            let high = self.graph.and(enable, value);
            self.outputs
                .extend([(name.clone(), high), (format!("{name}'s enable"), enable)]);
        }
        Ok(())
    }

    pub(super) fn tristate_buffer(&mut self, cell: &Cell) -> Result<()> {
        let enable = self.pin(cell, "EN");
        for (net, value) in cell.port("Y").iter().zip(self.word(cell, "A")) {
            let earlier = self.tristates.insert(*net, [enable, value]);
            ensure!(earlier.is_none(), "a pin has more than one driver");
        }
        Ok(())
    }

    /// A pad with registers of its own is taken whole: set and fed alike, it acts alike.
    pub(super) fn pad(&mut self, cell: &Cell, module: &Module) -> Result<()> {
        let mut ports = module.ports.iter();
        let Some((name, port)) = ports.find(|(_, port)| port.bits == cell.port("PACKAGE_PIN"))
        else {
            return Ok(());
        };
        let (pin, mode) = (self.bit(port.bits[0]), cell.number("PIN_TYPE"));
        let enable = match mode {
            0b00_0001 => Some(LOW),
            0b01_1001 => Some(HIGH),
            0b10_1001 => Some(self.pin(cell, "OUTPUT_ENABLE")),
            _ => None,
        };
        let value = self.pin(cell, "D_OUT_0");
        self.tristates
            .insert(port.bits[0], [enable.unwrap_or(LOW), value]);
        self.drive(cell.port("GLOBAL_BUFFER_OUTPUT"), &[pin])?;
        if enable.is_some() {
            return self.drive(cell.port("D_IN_0"), &[pin]);
        }
        let owner = format!("{name}, in mode {mode:06b}");
        self.outputs.push((
            format!("{owner}, edge {}", cell.number("NEG_TRIGGER")),
            HIGH,
        ));
        let plain = [
            "OUTPUT_ENABLE",
            "D_OUT_0",
            "D_OUT_1",
            "INPUT_CLK",
            "OUTPUT_CLK",
            "LATCH_INPUT_VALUE",
        ];
        self.observe(&owner, cell, &plain);
        let enable = self.pin_or(cell, "CLOCK_ENABLE", HIGH);
        self.outputs
            .push((format!("CLOCK_ENABLE of {owner}"), enable));
        ["D_IN_0", "D_IN_1"].into_iter().try_for_each(|port| {
            let level = self.input(&format!("{port} of {name}"));
            self.drive(cell.port(port), &[level])
        })
    }

    /// nextpnr shows the PLL's own way into a global net as a buffer that has no input.
    pub(super) fn global_buffer(&mut self, cell: &Cell) -> Result<()> {
        let pll_clock = self.input(PLL_CLOCK);
        let level = self.pin_or(cell, "USER_SIGNAL_TO_GLOBAL_BUFFER", pll_clock);
        self.drive(cell.port("GLOBAL_BUFFER_OUTPUT"), &[level])
    }

    pub(super) fn warm_boot(&mut self, cell: &Cell) -> Result<()> {
        self.observe("the warm boot", cell, &["BOOT", "S0", "S1"]);
        Ok(())
    }

    pub(super) fn pll(&mut self, cell: &Cell) -> Result<()> {
        self.observe("the PLL", cell, &["REFERENCECLK", "RESETB", "BYPASS"]);
        for (setting, bits) in PLL_SETTINGS {
            let value = cell.number(setting) % (1 << bits);
            self.outputs
                .push((format!("the PLL's {setting} of {value}"), HIGH));
        }
        // nextpnr gives a number, and Yosys leaves out the default.
        let is_simple = matches!(cell.text("FEEDBACK_PATH"), "SIMPLE" | "" | "001");
        self.outputs
            .push(("the PLL's FEEDBACK_PATH".into(), LOW ^ is_simple));
        let [clock, lock] = [PLL_CLOCK, "the PLL's lock"].map(|name| self.input(name));
        for port in ["PLLOUTCORE", "PLLOUTGLOBAL", "PLLOUT_A"] {
            self.drive(cell.port(port), &[clock])?;
        }
        self.drive(cell.port("LOCK"), &[lock])
    }

    fn observe(&mut self, owner: &str, cell: &Cell, ports: &[&str]) {
        for port in ports {
            let level = self.pin(cell, port);
            self.outputs.push((format!("{port} of {owner}"), level));
        }
    }
}

//! A flattened design, as Yosys describes it.

mod complaints;
mod rewrite;
mod sources;
mod yosys;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use go_arcade_toolchain::Toolchain;

pub(crate) use go_arcade_toolchain::json;
pub use json::Direction;
use json::{Module, Net};

/// One bit of a top-level port.
#[derive(Clone, Debug)]
pub struct Pin {
    /// As a pin file spells it: `o_LED_1`, `o_red[2]`.
    pub name: String,
    /// Its port's direction.
    pub direction: Direction,
    pub(crate) net: Net,
    /// A one-bit port can also be named with its index.
    indexed_name: String,
}

/// A design's cells and wires. Clones share them.
#[derive(Clone)]
pub struct Netlist {
    pub(crate) module: Arc<Module>,
    pins: Arc<[Pin]>,
}

impl Netlist {
    /// Reads Verilog or SystemVerilog files with Yosys.
    ///
    /// The result is cached on the tool's version and the content of the files, and of those that
    /// they include or load into memories.
    pub fn from_verilog(
        toolchain: &Toolchain,
        files: &[impl AsRef<Path>],
        top: &str,
    ) -> Result<Netlist> {
        let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
        yosys::read(toolchain, &files, top).map(Netlist::new)
    }

    /// Reads what Yosys's `write_json` writes for a flattened design, as after `synth_ice40`.
    pub fn from_json(json: &str, top: &str) -> Result<Netlist> {
        Module::parse(json, top).map(Netlist::new)
    }

    /// Every bit of every port, by port name and then from the least significant bit.
    pub fn pins(&self) -> &[Pin] {
        &self.pins
    }

    /// The pin of that name. A one-bit port answers to both `x` and `x[0]`.
    pub fn pin(&self, name: &str) -> Option<&Pin> {
        self.pin_index(name).ok().map(|index| &self.pins[index])
    }

    pub(crate) fn pin_index(&self, name: &str) -> Result<usize> {
        self.pins
            .iter()
            .position(|pin| pin.name == name || pin.indexed_name == name)
            .with_context(|| format!("the design has no pin `{name}`"))
    }

    fn new(module: Module) -> Netlist {
        let mut pins = Vec::new();
        for (name, port) in &module.ports {
            for (index, net) in port.indexed_bits() {
                let indexed_name = format!("{name}[{index}]");
                pins.push(Pin {
                    name: if port.bits.len() == 1 {
                        name
                    } else {
                        &indexed_name
                    }
                    .clone(),
                    direction: port.direction,
                    net,
                    indexed_name,
                });
            }
        }
        Netlist {
            module: Arc::new(module),
            pins: pins.into(),
        }
    }
}

//! A flattened design, as Yosys describes it.

mod block_rams;
mod cache;
mod complaints;
mod drivers;
mod log;
mod memories;
mod respell;
mod size;
mod sources;
mod tokens;
mod yosys;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use go_arcade_toolchain::Toolchain;

use crate::lower::{is_public, path};
pub(crate) use go_arcade_toolchain::json;
pub use json::Direction;
use json::{Module, Net, Wire};
pub use log::Trigger;
use sources::Sources;
pub use sources::read_text;
pub use tokens::Outline;
use yosys::Author;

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
    files: Arc<[PathBuf]>,
    warnings: Arc<[String]>,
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
        Self::read(toolchain, files, top, Author::Person)
    }

    /// Likewise in half the time, if no wire is assigned twice and each memory is filled in one way.
    pub fn from_generated(
        toolchain: &Toolchain,
        files: &[impl AsRef<Path>],
        top: &str,
    ) -> Result<Netlist> {
        Self::read(toolchain, files, top, Author::Generator)
    }

    fn read(
        toolchain: &Toolchain,
        files: &[impl AsRef<Path>],
        top: &str,
        author: Author,
    ) -> Result<Netlist> {
        let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
        let mut sources = Sources::gather(&files)?;
        let reading = cache::read(*toolchain, &mut sources, top, author);
        let reading =
            reading.map_err(|error| anyhow!(sources.with_own_names(&format!("{error:#}"))))?;
        Ok(Netlist {
            files: (reading
                .opened
                .iter()
                .map(|&index| sources.all[index].original.clone()))
            .collect(),
            warnings: (reading
                .warnings
                .iter()
                .map(|text| sources.with_own_names(text)))
            .collect(),
            ..Netlist::new(reading.module)
        })
    }

    /// Reads what Yosys's `write_json` writes for a flattened design, as after `synth_ice40`.
    pub fn from_json(json: &str, top: &str) -> Result<Netlist> {
        Module::parse(json, top).map(Netlist::new)
    }

    /// The files that it was read from: sources, includes and the contents of memories.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What is probably a mistake in the Verilog, or would differ on the chip.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The wires that the Verilog names, by the names of their signals.
    pub fn wires(&self) -> BTreeMap<String, &Wire> {
        let wires = self
            .module
            .netnames
            .iter()
            .filter(|(name, _)| is_public(name));
        wires.map(|(name, wire)| (path(name), wire)).collect()
    }

    /// The nets that have a resistor, with the level that it gives while nothing else drives them.
    pub(crate) fn pulls(&self) -> impl Iterator<Item = (Net, bool)> {
        let kinds = [(respell::PULL_DOWN, false), (respell::PULL_UP, true)];
        kinds.into_iter().flat_map(|(attribute, level)| {
            let wires = self.module.netnames.values();
            let wires = wires.filter(move |wire| wire.attributes.contains_key(attribute));
            wires.flat_map(move |wire| wire.bits.iter().map(move |&net| (net, level)))
        })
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
            files: Arc::default(),
            warnings: Arc::default(),
        }
    }
}

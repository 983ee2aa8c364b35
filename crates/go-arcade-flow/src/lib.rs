//! From Verilog to a proved bitstream.
//!
//! Yosys reads the design, `go_arcade_proof` takes out the register bits that never change, and
//! Yosys maps the rest to LUTs. `go_arcade_shrink` rewrites those in fewer cells, nextpnr lays them
//! out and icepack makes the bitstream. What was laid out is then proved equal to what was read.

#![warn(missing_docs)]

mod chains;
mod checks;
mod flash;
mod layout;
mod netlist;
mod owners;
mod packing;
mod pins;
mod reference;
mod shrinking;
#[cfg(test)]
mod tests;
mod usage;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use go_arcade_toolchain::json::Module;
use go_arcade_toolchain::{Toolchain, cache_key};
use rust_hdl_bsp_icestick::{Board, PinFile, check_block_rams};

pub use flash::{Iceprog, MAX_IMAGES, flash_image};
pub use layout::{Bitstream, Figures};
pub use reference::Reference;
pub use usage::Usage;

/// How to build a design.
#[derive(Clone, Copy, Debug)]
pub struct Flow<'a> {
    /// The board to build for.
    pub board: Board,
    /// The tools to build with.
    pub toolchain: Toolchain,
    /// A pin for each port of module `top`.
    pub pins: &'a PinFile,
}

/// A synthesised design that is ready for [`Synthesis::lay_out`].
#[derive(Clone, Debug)]
pub struct Synthesis {
    board: Board,
    toolchain: Toolchain,
    folder: PathBuf,
    reference: Reference,
    netlist: Module,
    usage: Usage,
}

impl Flow<'_> {
    /// Changes with everything but the Verilog that decides the bitstream, this flow's code included.
    pub fn identity(&self) -> Result<String> {
        let (package, clock_mhz) = (self.board.package(), self.board.clock_mhz());
        let settings = format!("{package} {clock_mhz} {}", self.pins);
        let tools = self.toolchain.identity()?;
        Ok(cache_key([env!("FLOW_HASH"), &settings, &tools]))
    }

    /// Checks and synthesises module `top` of the file `verilog`.
    ///
    /// Its memory files lie beside it, and the tools' files and logs go to a folder `flow` there.
    pub fn synthesise(&self, verilog: &Path) -> Result<Synthesis> {
        let reference = Reference::read(self, verilog)?;
        let folder = verilog.with_file_name("flow");
        let mut mapped = netlist::read(&folder.join("netlist.json"))?;
        chains::bypass_doubled_carries(&mut mapped);
        check_block_rams(netlist::block_rams(&mapped))?;
        let mut netlist = shrinking::shrink(&mapped, &reference.impossible_in(&mapped));
        // Shrinking may have found two operands to be one.
        chains::bypass_doubled_carries(&mut netlist);
        chains::share_first_cells(&mut netlist);
        // The ports help to tell the blocks apart, so they must be as the source's are.
        let mut on_pins = netlist.clone();
        pins::name_ports(&mut on_pins, &reference.pins);
        let owners = owners::find(reference.source(), &on_pins);
        let usage = Usage::of(&netlist, &owners);
        name_cells_by_owner(&mut netlist, &owners);
        Ok(Synthesis {
            board: self.board,
            toolchain: self.toolchain,
            folder,
            reference,
            netlist,
            usage,
        })
    }
}

/// Names each cell `BLOCK#NUMBER`, so that whatever nextpnr says of a cell names its block.
fn name_cells_by_owner(netlist: &mut Module, owners: &[String]) {
    let cells = std::mem::take(&mut netlist.cells).into_values();
    for (number, (cell, owner)) in cells.zip(owners).enumerate() {
        let block = if owner.is_empty() { "top" } else { owner };
        netlist.cells.insert(format!("{block}#{number}"), cell);
    }
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

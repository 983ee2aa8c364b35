//! From Verilog to a bitstream.
//!
//! Yosys maps the design to LUTs, `go_arcade_shrink` rewrites them in fewer cells and Yosys proves
//! that rewrite, then nextpnr lays the cells out and icepack makes the bitstream.

mod checks;
mod layout;
mod memories;
mod netlist;
mod owners;
mod proof;
mod shrinking;
mod usage;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::{Board, PinFile};
use go_arcade_toolchain::{Tool, ToolFailure, Toolchain, cache_key};
use netlist::Netlist;

pub use layout::{Bitstream, Figures};
pub use usage::Usage;

const SCRIPT: &str = include_str!("synthesis.ys");
const SCRIPT_FILES: [(&str, &str); 3] = [
    ("block_ram.txt", include_str!("block_ram.txt")),
    ("block_ram.v", include_str!("block_ram.v")),
    ("plain_logic.v", include_str!("plain_logic.v")),
];

/// How to build a design.
#[derive(Clone, Copy, Debug)]
pub struct Flow<'a> {
    /// The board to build for.
    pub board: Board,
    /// The tools to build with.
    pub toolchain: Toolchain,
    /// A pin for each port of module `top`.
    pub pins: &'a PinFile,
    /// Extra `synth_ice40` flags, such as `-nocarry`.
    pub flags: &'a [&'a str],
}

/// A synthesised design that is ready for [`Synthesis::lay_out`].
#[derive(Clone, Debug)]
pub struct Synthesis {
    board: Board,
    toolchain: Toolchain,
    folder: PathBuf,
    pins: PinFile,
    netlist: Netlist,
    usage: Usage,
}

impl Flow<'_> {
    /// Changes with everything but the Verilog that decides the bitstream, this flow included.
    pub fn identity(&self) -> Result<String> {
        let settings = format!("{} {:?} {}", self.board, self.flags, self.pins);
        let tools = self.toolchain.identity()?;
        let flow = [
            SCRIPT,
            include_str!("mod.rs"),
            include_str!("layout.rs"),
            include_str!("shrinking.rs"),
        ];
        let parts = [env!("CARGO_PKG_VERSION"), &settings, &tools].into_iter();
        Ok(cache_key(
            parts.chain(flow).chain(SCRIPT_FILES.map(|(_, text)| text)),
        ))
    }

    /// Checks and synthesises module `top` of the file `verilog`.
    ///
    /// Its memory files lie beside it, and the tools' files and logs go to a folder `flow` there.
    pub fn synthesise(&self, verilog: &Path) -> Result<Synthesis> {
        let (parent, file_name) = (verilog.parent().zip(verilog.file_name()))
            .with_context(|| format!("{} is not a file", verilog.display()))?;
        let parent = &Path::new(".").join(parent);
        let folder = parent.join("flow");
        self.write_script(&folder)?;

        let arguments = ["-q", "-l", "flow/yosys.log", "-s", "flow/synthesis.ys"];
        let reader = ["-f", "verilog -defer -noautowire"];
        let arguments = arguments.into_iter().chain(reader).map(PathBuf::from);
        let arguments = arguments.chain([Path::new(".").join(file_name)]);
        let outcome = self.toolchain.run(Tool::Yosys, parent, arguments);

        let source = Netlist::read(&folder.join("source.json"));
        if let Err(error) = outcome {
            source.iter().try_for_each(checks::refuse_latches)?;
            let failure = error.downcast_ref::<ToolFailure>();
            let explanation = failure.and_then(|failure| checks::explain(&failure.output));
            return Err(explanation.map_or(error, |explanation| anyhow!(explanation)));
        }
        let source = source?;
        let pins = checks::assign_pins(&source, self.pins)?;
        let mapped = Netlist::read(&folder.join("netlist.json"))?;
        if let Err(error) = memories::check_contents(&source, &mapped) {
            let tools = self.toolchain.identity()?;
            return Err(error.context(format!("synthesis changed a memory's contents ({tools})")));
        }

        let mut netlist = shrinking::shrink(&mapped);
        proof::prove(self.toolchain, &folder, &mapped, &netlist)
            .context("cannot prove that the shrunk netlist is the same circuit")?;

        let owners = owners::find(&source, &netlist);
        let usage = Usage::of(&netlist, &owners);
        name_cells_by_owner(&mut netlist, &owners);
        Ok(Synthesis {
            board: self.board,
            toolchain: self.toolchain,
            folder,
            pins,
            netlist,
            usage,
        })
    }

    fn write_script(&self, folder: &Path) -> Result<()> {
        for flag in self.flags {
            let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_ ".contains(letter);
            ensure!(
                flag.chars().all(is_plain),
                "`{flag}` is not a flag of synth_ice40"
            );
        }
        fs::create_dir(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let script = SCRIPT.replace("FLAGS", &self.flags.join(" "));
        for (name, text) in SCRIPT_FILES
            .into_iter()
            .chain([("synthesis.ys", &script[..])])
        {
            fs::write(folder.join(name), text)?;
        }
        Ok(())
    }
}

/// Names each cell `BLOCK#NUMBER`, so that whatever nextpnr says of a cell names its block.
fn name_cells_by_owner(netlist: &mut Netlist, owners: &[String]) {
    let cells = std::mem::take(&mut netlist.cells).into_values();
    for (number, (cell, owner)) in cells.zip(owners).enumerate() {
        let block = if owner.is_empty() { "top" } else { owner };
        netlist.cells.insert(format!("{block}#{number}"), cell);
    }
}

impl Synthesis {
    /// The netlist that [`Synthesis::lay_out`] places, as Yosys JSON with module `top`.
    pub fn netlist_json(&self) -> String {
        self.netlist.to_json()
    }
}

//! What the commands know about the designs they build and play.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use go_arcade_hdl::rust_hdl::prelude::Block;
use rust_hdl_bsp_icestick::{Board, PinFile};

/// Writes module `top` for a board to a path, with its memory files beside it.
pub type WriteVerilog = Box<dyn Fn(Board, &Path) -> Result<()> + Send + Sync>;

/// Makes the Go Board's top block.
pub type MakeBlock = Arc<dyn Fn() -> Box<dyn Block> + Send + Sync>;

/// One FPGA configuration.
pub struct Image {
    /// The stem of its files. A design's first image has the design's name.
    pub name: String,
    /// Writes its Verilog.
    pub write_verilog: WriteVerilog,
    /// Its Rust, if it is written in Rust.
    pub block: Option<MakeBlock>,
    /// An input script that starts and plays it, for tests and benchmarks.
    pub play_script: &'static str,
    /// What to do if it does not fit the chip, where its maker knows.
    pub remedy: Option<String>,
    /// The glyphs in which it writes, for a test that reads its screen.
    pub font: &'static go_arcade_emulator::Font,
}

/// What a user names on the command line: one image, or up to four that share the flash.
pub struct Design {
    /// The name on the command line.
    pub name: String,
    /// In warm-boot order; the first is loaded at power-on.
    pub images: Vec<Image>,
}

/// Every design of a project, with the pins they use.
pub struct Catalog {
    /// `synth` builds them all by default, and `emulate` plays the last.
    pub designs: Vec<Design>,
    /// The text of a board's pin file.
    pub pin_file: fn(Board) -> &'static str,
}

impl Catalog {
    /// The design of this name, in any letter case.
    pub fn design(&self, name: &str) -> Result<&Design> {
        let mut designs = self.designs.iter();
        let design = designs.find(|design| design.name.eq_ignore_ascii_case(name));
        design.with_context(|| {
            let names: Vec<_> = self.designs.iter().map(|design| &design.name[..]).collect();
            format!(
                "there is no design named {name:?}: choose from {}",
                names.join(", ")
            )
        })
    }

    /// The design to play or flash when none is named: the last.
    pub fn default_design(&self) -> Result<&Design> {
        self.designs.last().context("there are no designs")
    }

    /// A board's pin file, parsed.
    pub fn pins(&self, board: Board) -> Result<PinFile> {
        let file_name = format!("{board}.pcf").replace('-', "_");
        PinFile::parse((self.pin_file)(board), &file_name)
    }
}

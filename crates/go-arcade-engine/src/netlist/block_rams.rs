//! How many of the chip's block RAMs the memories that ask for them will take.

use super::Netlist;
use super::json::{Cell, levels};
use crate::lower::path;

const BITS: usize = 4096;

impl Netlist {
    /// Each memory that must be block RAM, with how many it takes. Synthesis may find that some are
    /// never used.
    pub fn block_rams(&self) -> Vec<(String, usize)> {
        let is_block = |cell: &Cell| {
            let mut styles = ["ram_style", "rom_style"].into_iter();
            styles.any(|style| {
                cell.attributes
                    .get(style)
                    .is_some_and(|style| style == "block")
            })
        };
        let memories = self.module.cells.iter().filter(|(_, cell)| is_block(cell));
        let counts = memories.map(|(name, cell)| (path(name), count(cell)));
        counts.filter(|(_, count)| *count > 0).collect()
    }
}

/// In the best of a block RAM's widths. A ROM needs no room for a bit that all its words share, and
/// can put runs of its words side by side.
fn count(memory: &Cell) -> usize {
    let (size, width) = (memory.number("SIZE"), memory.number("WIDTH"));
    let contents = Vec::from_iter(levels(memory.text("INIT")));
    let varies = |&bit: &usize| {
        let mut column = contents.iter().skip(bit).step_by(width);
        column.any(|&level| level != contents[bit])
    };
    let varying = (0..width).filter(varies).count();
    let in_width = |pins: usize| match (size.div_ceil(BITS / pins), memory.flag("WR_PORTS")) {
        (runs, true) => runs * width.div_ceil(pins),
        (runs, false) => (runs * varying).div_ceil(pins),
    };
    let fewest = [2, 4, 8, 16].map(in_width).into_iter().min();
    fewest.unwrap_or(0) * memory.number("RD_PORTS")
}

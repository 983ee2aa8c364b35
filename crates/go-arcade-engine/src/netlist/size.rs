//! Limits on a design's size, far above what an iCE40 holds.

use std::path::Path;

use anyhow::{Result, ensure};

use super::drivers::name_of;
use super::json::Module;

const MOST_MEGABYTES: u64 = 48;
const MOST_CELLS: usize = 50_000;
const MOST_ARITHMETIC_BITS: usize = 1024;
const MOST_REGISTER_BITS: usize = 1 << 17;

const REMEDY: &str = "Look for a huge loop or width";

pub fn read(path: &Path, top: &str) -> Result<Module> {
    ensure!(
        path.metadata()?.len() >> 20 < MOST_MEGABYTES,
        "the design is past the limit of {MOST_MEGABYTES} MB for its netlist. {REMEDY}"
    );
    Module::read(path, top)
}

pub fn check(module: &Module) -> Result<()> {
    let cells = module.cells.values();
    ensure!(
        cells.len() <= MOST_CELLS,
        "the design is past the limit of {MOST_CELLS} operations. {REMEDY}"
    );
    ensure!(
        cells
            .clone()
            .map(|cell| cell.port("Q").len())
            .sum::<usize>()
            <= MOST_REGISTER_BITS,
        "the design is past the limit of {MOST_REGISTER_BITS} flip-flops. {REMEDY}"
    );
    for cell in cells {
        let is_arithmetic = matches!(
            &cell.kind[..],
            "$add" | "$sub" | "$mul" | "$div" | "$mod" | "$pow"
        );
        let result = cell.port("Y");
        ensure!(
            !is_arithmetic || result.len() <= MOST_ARITHMETIC_BITS,
            "{}: arithmetic on {} bits is past the limit of {MOST_ARITHMETIC_BITS}",
            cell.attributes
                .get("src")
                .cloned()
                .unwrap_or_else(|| name_of(module, result[0])),
            result.len()
        );
    }
    Ok(())
}

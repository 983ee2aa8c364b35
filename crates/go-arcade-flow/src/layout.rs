//! Placement, routing and packing, and the reasons that they fail.

use std::collections::BTreeMap;
use std::{fs, panic, thread};

use anyhow::{Context, Result, bail, ensure};
use go_arcade_toolchain::json::Module;
use go_arcade_toolchain::{Tool, ToolFailure};
use rust_hdl_bsp_icestick::LOGIC_CELLS;
use serde::{Deserialize, Serialize};

use crate::{Synthesis, Usage, packing, pins, write};

/// The size and speed of one bitstream.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Figures {
    /// Logic cells, as nextpnr counts them.
    pub cells: u32,
    /// Block RAMs.
    pub block_rams: u32,
    /// The fastest clock it could run on. `None` if no register feeds another.
    pub fmax_mhz: Option<f64>,
    /// The same by block. It lacks the few cells that nextpnr adds for carry chains and constants.
    pub usage: Usage,
}

/// A configuration of the chip.
#[derive(Clone, Debug, PartialEq)]
pub struct Bitstream {
    /// The contents of a `.bin` file.
    pub bytes: Vec<u8>,
    /// Its size and speed.
    pub figures: Figures,
}

#[derive(Deserialize)]
struct Report {
    utilization: BTreeMap<String, Resource>,
    fmax: BTreeMap<String, Clock>,
    critical_paths: Vec<CriticalPath>,
}

#[derive(Deserialize)]
struct Resource {
    used: u32,
}

#[derive(Deserialize)]
struct Clock {
    achieved: f64,
}

#[derive(Deserialize)]
struct CriticalPath {
    from: String,
    to: String,
    path: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    to: Place,
}

#[derive(Deserialize)]
struct Place {
    cell: String,
}

impl Synthesis {
    /// Places, routes, proves and packs the netlist. It fails if that does not fit or is too slow.
    pub fn lay_out(&self) -> Result<Bitstream> {
        let figures = self.place()?;
        thread::scope(|scope| {
            let packing = scope.spawn(|| packing::pack(self.toolchain, &self.folder));
            self.reference.prove(self.placed()?)?;
            let bytes = packing
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause))?;
            Ok(Bitstream { bytes, figures })
        })
    }

    /// The netlist as nextpnr placed it, with a port `pin_NUMBER` for each pad.
    pub(crate) fn placed(&self) -> Result<Module> {
        let mut placed = Module::read(&self.folder.join("placed.json"), "top")?;
        pins::number_ports(&mut placed, self.board, &self.reference.pins)?;
        Ok(placed)
    }

    pub(crate) fn place(&self) -> Result<Figures> {
        let folder = &self.folder;
        write(&folder.join("pins.pcf"), self.reference.pins.to_string())?;
        write(&folder.join("final.json"), self.netlist.to_json("top"))?;
        let (package, clock_mhz) = (self.board.package(), self.board.clock_mhz());
        let arguments = format!(
            "--hx1k --package {package} --freq {clock_mhz} --timing-allow-fail --seed 1 \
             --json final.json --pcf pins.pcf --write placed.json --asc routed.asc \
             --report report.json -l nextpnr.log"
        );
        if let Err(error) = self
            .toolchain
            .run(Tool::Nextpnr, folder, arguments.split(' '))
        {
            if let Some(failure) = error.downcast_ref::<ToolFailure>() {
                self.check_fit(&failure.output)?;
            }
            return Err(error);
        }
        let report = fs::read(folder.join("report.json")).context("nextpnr left no report")?;
        let report: Report = serde_json::from_slice(&report).context("in nextpnr's report")?;
        let fmax_mhz = report
            .fmax
            .values()
            .map(|clock| clock.achieved)
            .reduce(f64::min);
        if let Some(fmax_mhz) = fmax_mhz.filter(|&fmax_mhz| fmax_mhz < clock_mhz) {
            bail!(
                "missed timing: it reaches {fmax_mhz:.1} MHz and the clock is {clock_mhz} MHz. Put \
                 a register into the slowest path, which runs through {}",
                report.slowest_blocks().join(" -> ")
            );
        }

        let used = |resource: &str| report.utilization.get(resource).map_or(0, |r| r.used);
        Ok(Figures {
            cells: used("ICESTORM_LC"),
            block_rams: used("ICESTORM_RAM"),
            fmax_mhz: fmax_mhz.map(|mhz| (mhz * 100.0).floor() / 100.0),
            usage: self.usage.clone(),
        })
    }

    /// nextpnr writes no report when it fails, but has logged lines like `ICESTORM_LC: 9/ 1280`.
    fn check_fit(&self, log: &str) -> Result<()> {
        let count = |(_, rest): (_, &str)| rest.split_once('/')?.0.trim().parse().ok();
        let cells: u32 = log.split_once("ICESTORM_LC:").and_then(count).unwrap_or(0);
        ensure!(
            cells <= LOGIC_CELLS,
            "does not fit: it needs {cells} logic cells, {} more than the chip's {LOGIC_CELLS}. \
             Its largest blocks: {}",
            cells - LOGIC_CELLS,
            self.usage.largest()
        );
        ensure!(
            !log.contains("legal placement"),
            "does not fit: its {cells} logic cells cannot be placed, as the eight cells of a tile \
             share one enable and one reset. Its largest blocks: {}",
            self.usage.largest()
        );
        Ok(())
    }
}

impl Report {
    fn slowest_blocks(&self) -> Vec<&str> {
        let clocked = self
            .critical_paths
            .iter()
            .filter(|path| path.from == path.to);
        let steps = clocked
            .filter(|path| path.from != "<async>")
            .flat_map(|path| &path.path);
        let named = steps.filter_map(|step| step.to.cell.split_once('#'));
        let mut blocks: Vec<_> = named.map(|(block, _)| block).collect();
        blocks.dedup();
        blocks
    }
}

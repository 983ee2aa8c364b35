//! The design as Yosys reads it, which a bitstream must be proved equal to.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use go_arcade_proof::{Doubt, Facts, Retimed, prove, settle};
use go_arcade_toolchain::json::{Module, Net};
use go_arcade_toolchain::{Limits, Tool, ToolFailure, Toolchain};
use rust_hdl_bsp_icestick::PinFile;

use crate::netlist::rust_name;
use crate::{Flow, checks, pins, write};

const SCRIPTS: [(&str, &str); 6] = [
    ("reading.ys", include_str!("scripts/reading.ys")),
    ("products.v", include_str!("scripts/products.v")),
    ("synthesis.ys", include_str!("scripts/synthesis.ys")),
    ("block_ram.txt", include_str!("scripts/block_ram.txt")),
    ("block_ram.v", include_str!("scripts/block_ram.v")),
    ("plain_logic.v", include_str!("scripts/plain_logic.v")),
];

/// A design, with what the proof needs to know of its synthesis.
#[derive(Clone, Debug)]
pub struct Reference {
    toolchain: Toolchain,
    pub(crate) pins: PinFile,
    source: Module,
    facts: Facts,
    memories: Module,
    retimed: Module,
}

impl Reference {
    /// Reads module `top` of the file `verilog` and maps it to LUTs, in a new folder `flow` beside it.
    pub fn read(flow: &Flow, verilog: &Path) -> Result<Self> {
        let (parent, file_name) = (verilog.parent().zip(verilog.file_name()))
            .with_context(|| format!("{} is not a file", verilog.display()))?;
        let parent = &Path::new(".").join(parent);
        let folder = parent.join("flow");
        fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        for (name, text) in SCRIPTS {
            write(&folder.join(name), text)?;
        }
        let netlist = |name| Module::read(&folder.join(name), "top");

        let arguments = ["-q", "-l", "flow/reading.log", "-s", "flow/reading.ys"];
        let reader = match flow.toolchain {
            // Otherwise it refuses any loop that counts past 4,000, as one that fills a RAM does.
            Toolchain::Pinned => ["-f", "verilog -defer -noautowire -unroll-limit 2000000000"],
            Toolchain::System => ["-f", "verilog -defer -noautowire"],
        };
        let file = Path::new(".").join(file_name);
        let arguments = arguments
            .iter()
            .chain(&reader)
            .map(Path::new)
            .chain([&*file]);
        let limits = Some(Limits::for_reading());
        if let Err(error) = flow
            .toolchain
            .run_within(limits, Tool::Yosys, parent, arguments)
        {
            netlist("source.json")
                .iter()
                .try_for_each(checks::refuse_latches)?;
            let failure = error.downcast_ref::<ToolFailure>();
            let explanation = failure.and_then(|failure| checks::explain(&failure.output));
            return Err(explanation.map_or(error, |explanation| anyhow!(explanation)));
        }
        let mut source = netlist("source.json")?;
        let pins = pins::assign(&source, flow.pins)?;
        settle(&mut source);
        let ports = source.ports.clone();
        pins::name_ports(&mut source, &pins);
        let facts = Facts::of(&source)?;

        let narrowed = facts.narrow(&Module {
            ports,
            ..source.clone()
        });
        write(&folder.join("narrowed.json"), narrowed.to_json("top"))?;
        let arguments = ["-q", "-l", "flow/synthesis.log", "-s", "flow/synthesis.ys"];
        flow.toolchain.run(Tool::Yosys, parent, arguments)?;
        let mut retimed = netlist("retimed.json")?;
        pins::name_ports(&mut retimed, &pins);
        Ok(Self {
            toolchain: flow.toolchain,
            pins,
            source,
            facts,
            // With no memory, Yosys writes no module.
            memories: netlist("memories.json").unwrap_or_default(),
            retimed,
        })
    }

    pub(crate) fn source(&self) -> &Module {
        &self.source
    }

    /// The levels that the nets of a later netlist, found by their names, never have all at once.
    pub(crate) fn impossible_in(&self, later: &Module) -> Vec<Vec<(Net, bool)>> {
        let mut namesakes: HashMap<&Net, &Net> = HashMap::new();
        for (name, wire) in &later.netnames {
            let old_nets = self
                .source
                .netnames
                .get(name)
                .map_or(&[][..], |old| &old.bits);
            namesakes.extend(old_nets.iter().zip(&wire.bits));
        }
        let rename = |(net, level)| Some((**namesakes.get(&net)?, level));
        let sets = self.facts.impossible().into_iter();
        sets.filter_map(|levels| levels.into_iter().map(rename).collect())
            .collect()
    }

    /// Proves that `chip`, whose ports are called `pin_NUMBER`, is this design.
    pub fn prove(&self, mut chip: Module) -> Result<()> {
        pins::name_numbered_ports(&mut chip, &self.pins);
        let retimed = Retimed {
            memories: &self.memories,
            netlist: &self.retimed,
        };
        let outcome = prove(&self.source, &self.facts, retimed, &chip);
        let Err(mut error) = outcome else {
            return Ok(());
        };
        let mut cause = format!(
            "The tools are probably at fault ({})",
            self.toolchain.identity()?
        );
        if let Some(doubt) = error.downcast_mut::<Doubt>() {
            doubt.register = doubt.register.as_deref().map(rust_name);
            if doubt.gave_up {
                cause = "Its logic is too deep for the solver: put a register into it".into();
            }
        }
        Err(anyhow!(
            "cannot prove that the placed netlist is the circuit of the Verilog: {error:#}. {cause}"
        ))
    }
}

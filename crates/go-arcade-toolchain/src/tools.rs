//! Finds, installs and runs Yosys, nextpnr and IceStorm.

use std::ffi::OsStr;
use std::fmt;
use std::path::Path;
use std::process::Command;
use std::str::FromStr;

use anyhow::Result;

use crate::{Limits, pinned, process, system};

/// A program of the flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Synthesis.
    Yosys,
    /// Placement and routing.
    Nextpnr,
    /// Makes a bitstream of a routed design.
    Icepack,
    /// Turns a bitstream back into a routed design.
    Iceunpack,
    /// Joins bitstreams into one flash image.
    Icemulti,
}

impl Tool {
    pub(crate) fn program(self) -> &'static str {
        match self {
            Self::Yosys => "yosys",
            Self::Nextpnr => "nextpnr-ice40",
            Self::Icepack => "icepack",
            Self::Iceunpack => "iceunpack",
            Self::Icemulti => "icemulti",
        }
    }
}

/// A complete set of tools. Sets are never mixed, as a new netlist breaks an old nextpnr.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Toolchain {
    /// YoWASP at fixed versions, installed into the per-user cache on first use.
    #[default]
    Pinned,
    /// The tools on PATH.
    System,
}

impl Toolchain {
    /// The tools' versions on one line, for cache keys and messages.
    ///
    /// The pinned toolchain answers without installing or starting anything. A system Yosys that
    /// is known to misread Verilog is refused.
    pub fn identity(self) -> Result<String> {
        match self {
            Self::Pinned => Ok(pinned::TOOL_PACKAGES.join(", ")),
            Self::System => system::identity(),
        }
    }

    /// Installs the tools now, if [`Toolchain::run`] would have to.
    pub fn install(self) -> Result<()> {
        match self {
            Self::Pinned => pinned::install(),
            Self::System => Ok(()),
        }
    }

    /// Runs `tool` inside `folder` and returns all that it printed. It ends if this process does.
    ///
    /// Name files relative to `folder`: the pinned tools cannot see the system's temporary folder
    /// by its absolute path. If the tool exits non-zero, the error is a [`ToolFailure`](crate::ToolFailure).
    pub fn run(
        self,
        tool: Tool,
        folder: &Path,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<String> {
        self.run_within(None, tool, folder, arguments)
    }

    /// As [`Toolchain::run`], for input that may expand for ever.
    ///
    /// With limits, a pinned tool takes absolute paths to start at `folder`, and cannot run ABC.
    pub fn run_within(
        self,
        limits: Option<Limits>,
        tool: Tool,
        folder: &Path,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<String> {
        let arguments = Vec::from_iter(arguments);
        let run = |mut command: Command| {
            command.args(&arguments).current_dir(folder);
            process::run_tool(tool.program(), &mut command, limits)
        };
        let outcome = match self {
            Self::Pinned => pinned::run(tool, limits, run),
            Self::System => system::command(tool, limits).and_then(run),
        };
        process::blame_full_disk(folder, outcome)
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Pinned => "pinned",
            Self::System => "system",
        })
    }
}

impl FromStr for Toolchain {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        [Self::Pinned, Self::System]
            .into_iter()
            .find(|toolchain| toolchain.to_string().eq_ignore_ascii_case(name))
            .ok_or("the toolchains are pinned and system")
    }
}

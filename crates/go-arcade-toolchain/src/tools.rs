//! Finds, installs and runs Yosys, nextpnr and IceStorm.

use std::ffi::OsStr;
use std::fmt;
use std::path::Path;
use std::process::{Command, ExitStatus, Output, Stdio};
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::pinned;

/// A program of the flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Synthesis.
    Yosys,
    /// Placement and routing.
    Nextpnr,
    /// Makes a bitstream of a routed design.
    Icepack,
    /// Joins bitstreams into one flash image.
    Icemulti,
}

impl Tool {
    pub(crate) fn program(self) -> &'static str {
        match self {
            Self::Yosys => "yosys",
            Self::Nextpnr => "nextpnr-ice40",
            Self::Icepack => "icepack",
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
    /// The pinned toolchain answers without installing or starting anything.
    pub fn identity(self) -> Result<String> {
        match self {
            Self::Pinned => Ok(pinned::TOOL_PACKAGES.join(", ")),
            Self::System => {
                let version = |tool, flag| self.run(tool, Path::new("."), [flag]);
                let yosys = version(Tool::Yosys, "-V")?;
                let nextpnr = version(Tool::Nextpnr, "--version")?;
                Ok(format!("{}, {}", yosys.trim(), nextpnr.trim()))
            }
        }
    }

    /// Installs the tools now, if [`Toolchain::run`] would have to.
    pub fn install(self) -> Result<()> {
        match self {
            Self::Pinned => pinned::command(Tool::Yosys).map(drop),
            Self::System => Ok(()),
        }
    }

    /// Runs `tool` inside `folder` and returns all that it printed.
    ///
    /// Name files relative to `folder`: the pinned tools cannot see the system's temporary folder
    /// by its absolute path. If the tool exits non-zero, the error is a [`ToolFailure`].
    pub fn run(
        self,
        tool: Tool,
        folder: &Path,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<String> {
        let program = tool.program();
        let mut command = match self {
            Self::Pinned => pinned::command(tool)?,
            Self::System => Command::new(which::which(program).ok().with_context(|| {
                format!(
                    "{program} is not on PATH. Install it (on Debian: apt install yosys \
                     nextpnr-ice40 fpga-icestorm), or leave out --toolchain system"
                )
            })?),
        };
        command.args(arguments).current_dir(folder);
        run(program, command.stdin(Stdio::null()))
    }
}

pub(crate) fn run(program: &'static str, command: &mut Command) -> Result<String> {
    let Output {
        status,
        stdout,
        stderr,
    } = command
        .output()
        .with_context(|| format!("cannot start {program}"))?;
    let output = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
    if status.success() {
        return Ok(output);
    }
    Err(ToolFailure {
        program,
        status,
        output,
    }
    .into())
}

/// A program exited non-zero. It displays the program's first error, or else its last lines.
#[derive(Debug)]
pub struct ToolFailure {
    program: &'static str,
    status: ExitStatus,
    /// All that it printed.
    pub output: String,
}

impl fmt::Display for ToolFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN_LINES: usize = 8;
        let lines = self.output.lines().filter(|line| !line.trim().is_empty());
        let lines: Vec<_> = lines.collect();
        let first_error = lines.iter().position(|line| line.contains("ERROR"));
        let start = first_error.unwrap_or(lines.len().saturating_sub(SHOWN_LINES));
        write!(formatter, "{} failed ({})", self.program, self.status)?;
        let mut shown = lines[start..].iter().take(SHOWN_LINES);
        shown.try_for_each(|line| write!(formatter, "\n  {line}"))
    }
}

impl std::error::Error for ToolFailure {}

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

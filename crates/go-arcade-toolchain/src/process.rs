//! Runs a program, and says why it failed.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Output, Stdio};
use std::{env, fmt};

use anyhow::{Context, Result, bail};

/// The exit statuses of `launcher.py`.
const OUT_OF_MEMORY: i32 = 101;
const OUT_OF_TIME: i32 = 102;
const OUT_OF_STACK: i32 = 103;

/// What a tool may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Of memory.
    pub megabytes: u32,
    /// Of the processor's time, so that a busy computer refuses nothing more.
    pub seconds: u32,
}

impl Limits {
    /// For reading a design. `GO_ARCADE_READ_SECONDS` gives a slow computer more time.
    pub fn for_reading() -> Self {
        let seconds = env::var("GO_ARCADE_READ_SECONDS").ok();
        Self {
            megabytes: 640,
            seconds: seconds
                .and_then(|text| text.parse().ok())
                .filter(|&seconds| seconds > 0)
                .unwrap_or(6),
        }
    }
}

/// Runs a program that ends when its standard input closes with no line on it, as when we die.
pub(crate) fn run_tool(
    program: &'static str,
    command: &mut Command,
    limits: Option<Limits>,
) -> Result<String> {
    command.stdin(Stdio::piped());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = (command.spawn()).with_context(|| format!("cannot start {program}"))?;
    let mut lifeline = child.stdin.take().expect("it is piped");
    let output = child.wait_with_output()?;
    // Only a system tool's watcher is still listening.
    let _ = writeln!(lifeline);
    judge(program, output, limits)
}

pub(crate) fn run(program: &'static str, command: &mut Command) -> Result<String> {
    let output = (command.output()).with_context(|| format!("cannot start {program}"))?;
    judge(program, output, None)
}

fn judge(program: &'static str, output: Output, limits: Option<Limits>) -> Result<String> {
    let Output {
        status,
        stdout,
        stderr,
    } = output;
    let output = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
    if status.success() {
        return Ok(output);
    }
    const LOOK: &str = "Look for files that include each other, a macro, module or function \
                        that uses itself, and a huge loop or width";
    #[cfg(unix)]
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    let signal = None;
    const SIGXCPU: i32 = 24;
    match (status.code(), limits) {
        (Some(OUT_OF_STACK), _) => bail!(
            "the design is past the limit on nesting, which is some thousands of levels. {LOOK}"
        ),
        (code, Some(Limits { megabytes, .. }))
            if code == Some(OUT_OF_MEMORY) || output.contains("bad_alloc") =>
        {
            bail!("the design is past the limit of {megabytes} MB for reading it. {LOOK}")
        }
        (code, Some(Limits { seconds, .. }))
            if code == Some(OUT_OF_TIME) || signal == Some(SIGXCPU) =>
        {
            bail!(
                "the design is past the limit of {seconds} seconds for reading it. {LOOK}. On a \
                 slow computer, set GO_ARCADE_READ_SECONDS"
            )
        }
        _ => Err(ToolFailure {
            program,
            status,
            output,
        }
        .into()),
    }
}

/// The tools cut their files short on a full disk, and then succeed or blame something else.
pub(crate) fn blame_full_disk<T>(folder: &Path, outcome: Result<T>) -> Result<T> {
    let probe = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; 1 << 16]));
    let is_full = |kind| matches!(kind, ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
    // An installer deletes what it wrote, so only its words are left.
    let says_full = |error: &anyhow::Error| {
        let failure = error.downcast_ref::<ToolFailure>();
        let words = ["No space left", "not enough space", "quota exceeded"];
        failure.is_some_and(|failure| words.iter().any(|word| failure.output.contains(word)))
    };
    if probe.is_err_and(|error| is_full(error.kind())) {
        bail!(
            "the disk is full, so {} cannot be written. Free some space and try again",
            folder.display()
        );
    }
    match outcome {
        Err(error) if says_full(&error) => bail!(
            "the disk that holds {} or {} is full. Free some space (the FPGA tools take 600 MB) \
             and try again: {}",
            folder.display(),
            env::temp_dir().display(),
            error.root_cause()
        ),
        outcome => outcome,
    }
}

/// A program exited non-zero. It displays the program's first error, or else its last lines.
#[derive(Debug)]
pub struct ToolFailure {
    program: &'static str,
    pub(crate) status: ExitStatus,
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

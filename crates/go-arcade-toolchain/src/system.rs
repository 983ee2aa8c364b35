//! The tools on PATH.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{Limits, Tool, Toolchain};

/// Becomes the tool, beside a watcher that kills it if standard input closes with no line on it.
const WATCHED: &str =
    r#"exec 3<&0; (read line <&3 || kill -9 $$) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-"#;

/// The later assignment wins, so `y` becomes 2. Yosys 0.70 makes it 1.
const LATER_ASSIGNMENT: &str = "module top(input clock, input s, input t, output reg [1:0] y);
  always @(posedge clock) if (s) begin if (t) y <= 1; y <= 2; end
endmodule
";

pub(crate) fn command(tool: Tool, limits: Option<Limits>) -> Result<Command> {
    let program = tool.program();
    let path = which::which(program).ok().with_context(|| {
        format!(
            "{program} is not on PATH. Install it (on Debian: apt install yosys nextpnr-ice40 \
             fpga-icestorm), or leave out --toolchain system"
        )
    })?;
    if !cfg!(unix) {
        return Ok(Command::new(path));
    }
    let limits = limits.map_or(String::new(), |Limits { megabytes, seconds }| {
        let kilobytes = megabytes << 10;
        format!("{{ ulimit -c 0; ulimit -St {seconds}; ulimit -Sd {kilobytes}; ulimit -Ss 65000; }} 2>/dev/null;")
    });
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &(limits + WATCHED), program]).arg(path);
    Ok(command)
}

/// The versions of Yosys and nextpnr, unless that Yosys misreads Verilog.
pub(crate) fn identity() -> Result<String> {
    let folder = tempfile::tempdir()?;
    let run = |tool, arguments: &[&str]| Toolchain::System.run(tool, folder.path(), arguments);
    let yosys = run(Tool::Yosys, &["-V"])?;
    let nextpnr = run(Tool::Nextpnr, &["--version"])?;

    let probe = folder.path().join("probe.v");
    fs::write(&probe, LATER_ASSIGNMENT)
        .with_context(|| format!("cannot write {}", probe.display()))?;
    let script =
        "read_verilog probe.v; proc; sat -seq 2 -set s 1 -set t 1 -prove-skip 1 -prove y 2";
    // A Yosys that cannot even run this will say why when it is given the design.
    let verdict = run(Tool::Yosys, &["-p", script]).unwrap_or_default();
    ensure!(
        !verdict.contains("model found: FAIL"),
        "the system's {} lets an earlier `<=` override a later one, and would build the wrong \
         circuit. Update it to 0.72 or later, or leave out --toolchain system",
        yosys.trim()
    );
    Ok(format!("{}, {}", yosys.trim(), nextpnr.trim()))
}

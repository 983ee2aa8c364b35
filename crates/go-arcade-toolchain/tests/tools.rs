//! The pinned Yosys, as the other crates call it.

use std::fs;

use go_arcade_toolchain::{Limits, Tool, Toolchain};

fn read(verilog: &str, megabytes: u32) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.v"), verilog).unwrap();
    let limits = Some(Limits {
        megabytes,
        seconds: 1,
    });
    let outcome = Toolchain::Pinned.run_within(
        limits,
        Tool::Yosys,
        folder.path(),
        ["-q", "a.v", "-p", "hierarchy -top top"],
    );
    outcome.map_err(|error| format!("{error:#}"))
}

#[test]
fn what_expands_for_ever_is_stopped_at_a_named_limit() {
    for (verilog, megabytes, limit) in [
        ("`define A `A `A\n`A", 32, "limit of 32 MB"),
        ("`include \"a.v\"\n", 32, "limit of 1 seconds"),
        (
            "module top(input a, output y); function f(input x); f = f(x); endfunction
             assign y = f(a); endmodule",
            640,
            "limit o",
        ),
    ] {
        let error = read(verilog, megabytes).unwrap_err();
        assert!(error.contains(limit), "{verilog}: {error}");
    }
}

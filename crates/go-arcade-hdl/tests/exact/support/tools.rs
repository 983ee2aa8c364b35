//! Runs cases in Verilog tools, all at once, since starting a tool costs more than a case does.

use std::fs;
use std::path::Path;
use std::process::Command;

use go_arcade_engine::{Machine, Netlist, Options};
use go_arcade_hdl::prelude::clog2;
use go_arcade_toolchain::Toolchain;

use super::case::{Case, STEPS};

#[derive(Clone, Copy, Debug)]
pub enum Judge {
    /// The pinned Yosys's netlist in our emulator, which needs nothing else installed.
    Emulator,
    Icarus,
    /// Yosys's optimised netlist of words, in Icarus.
    Netlist,
    /// Yosys's netlist of gates, in Icarus, which takes ten times as long.
    Gates,
    /// Lint only.
    Verilator,
}

pub fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap_or_else(|error| panic!("{program}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{program} failed: {text}");
    text
}

pub fn assert_agree(cases: &[Case], judges: &[Judge]) {
    for &judge in judges {
        let found = differences(cases, judge);
        let mut ports = std::collections::BTreeSet::new();
        let first: Vec<_> = found
            .iter()
            .filter(|line| ports.insert(line.split(' ').nth(1)))
            .collect();
        assert!(first.is_empty(), "{judge:?} differs from Rust: {first:#?}");
    }
}

pub fn differences(cases: &[Case], judge: Judge) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_files(cases, folder);
    let icarus = |design| {
        run(
            folder,
            "iverilog",
            &["-o", "simulation", design, "checks.v", "clock.v"],
        );
        run(folder, "vvp", &["simulation"])
    };
    let netlist = |passes| {
        let script = format!(
            "read_verilog -noautowire blocks.v; proc; flatten; {passes}; check -assert; write_verilog -noattr netlist.v"
        );
        run(folder, "yosys", &["-p", &script]);
        icarus("netlist.v")
    };
    let output = match judge {
        Judge::Emulator => return emulate(folder),
        Judge::Icarus => icarus("blocks.v"),
        Judge::Netlist => netlist("opt; wreduce; memory; opt_clean"),
        Judge::Gates => netlist("synth -noabc -run coarse:"),
        Judge::Verilator => {
            run(
                folder,
                "verilator",
                &[
                    "--lint-only",
                    "--top-module",
                    "checks",
                    "blocks.v",
                    "checks.v",
                ],
            );
            return Vec::new();
        }
    };
    assert!(
        output.contains("LAST STEP"),
        "{judge:?} stopped early: {output}"
    );
    output
        .lines()
        .filter(|line| line.starts_with("DIFFERS"))
        .map(str::to_owned)
        .collect()
}

fn emulate(folder: &Path) -> Vec<String> {
    let files = ["blocks.v", "checks.v"].map(|name| folder.join(name));
    let netlist = Netlist::from_verilog(&Toolchain::Pinned, &files, "checks").unwrap();
    let options = Options {
        clock: Some("clock".into()),
        trace: vec![Some("failed".into())],
        ..Options::default()
    };
    let mut machine = Machine::new(&netlist, &options).unwrap();
    assert_eq!(machine.run(&mut [0; STEPS]), STEPS);
    let flags = machine
        .signals()
        .into_iter()
        .map(|signal| signal.name)
        .filter(|name| name.contains("differs_"));
    let raised = flags.filter(|name| machine.read(&machine.signal(name).unwrap()) == 1);
    let found: Vec<_> = raised
        .map(|name| format!("DIFFERS {}", name.replace("differs_", "")))
        .collect();
    assert_eq!(found.is_empty(), machine.outputs() == 0);
    found
}

fn write_files(cases: &[Case], folder: &Path) {
    let files = || cases.iter().flat_map(|case| &case.files);
    let joined = |ending| {
        files()
            .filter(|(name, _)| name.ends_with(ending))
            .map(|(_, text)| text.as_str())
            .collect::<String>()
    };
    let instances: String = cases
        .iter()
        .enumerate()
        .map(|(n, Case { name, .. })| format!("{name}_check {name}_ (clock, step, each[{n}]);\n"))
        .collect();
    let checks = format!(
        "{}module checks (input clock, output failed);
        wire [{}:0] each;
        assign failed = |each;
        reg [{}:0] step = 0;
        always @(posedge clock) step <= step + 1;
        `ifndef SYNTHESIS
        always @(posedge clock) if (&step) $display(\"LAST STEP\");
        `endif
        {instances}endmodule\n",
        joined(".check"),
        cases.len() - 1,
        clog2(STEPS) - 1,
    );
    let clock = format!(
        "module run; reg clock = 0; checks checks (.clock(clock)); initial repeat ({}) #1 clock = !clock; endmodule",
        2 * STEPS
    );
    let shared = [
        ("blocks.v", joined(".v")),
        ("checks.v", checks),
        ("clock.v", clock),
    ]
    .map(|(name, text)| (name.to_owned(), text));
    for (name, text) in files().chain(&shared) {
        fs::write(folder.join(name), text).unwrap();
    }
}

//! The quick reading of generated Verilog hands over whatever it cannot judge.

use std::fs;

use anyhow::Result;
use go_arcade_engine::{Machine, Netlist};

use crate::{options, run};

fn machine(body: &str) -> Result<Machine> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("top.v");
    let counter = "reg [1:0] n = 0; always @(posedge clk) n <= n + 1;";
    fs::write(
        &file,
        format!("module top(input clk, output out); {counter} {body} endmodule"),
    )?;
    let netlist = Netlist::from_generated(&Default::default(), &[file], "top")?;
    Machine::new(&netlist, &options(&netlist))
}

#[test]
fn a_bus_and_a_resistor_still_work() {
    for (body, trace) in [
        ("assign out = n[1];", [0, 0, 1, 1]),
        (
            "wire w; assign w = n[1] ? n[0] : 1'bz; assign w = n[1] ? 1'bz : !n[0]; assign out = w;",
            [1, 0, 0, 1],
        ),
        (
            "tri1 w; assign w = n[0] ? 1'b0 : 1'bz; assign out = w;",
            [1, 0, 1, 0],
        ),
    ] {
        assert_eq!(run(&mut machine(body).unwrap(), 4), trace, "{body}");
    }
}

#[test]
fn mistakes_are_still_explained() {
    for (body, words) in [
        ("debounce d(.a(n[0]), .b(out));", "module `debounce`"),
        ("assign out = ;", "top.v:1"),
    ] {
        let message = format!("{:#}", machine(body).err().expect(body));
        assert!(message.contains(words), "{message}");
    }
}

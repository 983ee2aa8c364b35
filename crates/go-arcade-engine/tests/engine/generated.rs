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
    let delayed = "reg r = 0; always @(posedge clk) r <= w; assign out = r;";
    let (high, low) = (
        "assign w = n[0] ? 1'bz : 1'b1;",
        "assign w = n[0] ? 1'b0 : 1'bz;",
    );
    for (drivers, trace) in [
        (format!("wire w; {high} {low}"), [0, 1, 0, 1]),
        (
            format!("wire w; assign w = 1'bz; {high} {low}"),
            [0, 1, 0, 1],
        ),
        (format!("tri1 w; {low}"), [0, 1, 0, 1]),
        ("tri1 w; assign w = 1'bz;".into(), [0, 1, 1, 1]),
        (
            "wire w; assign w = 1'bz; assign w = 1;".into(),
            [0, 1, 1, 1],
        ),
    ] {
        let mut machine = machine(&format!("{drivers} {delayed}")).unwrap();
        assert_eq!(run(&mut machine, 4), trace, "{drivers}");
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

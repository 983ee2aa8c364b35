//! Blocks mean the same in RustHDL's simulator and as Verilog, or are refused.

#[macro_use]
mod support;

mod bench;
mod cells;
mod compile_errors;
mod constants;
mod expressions;
mod files;
mod hierarchy;
mod memories;
mod plain_rust;
mod random;
mod refusals;
mod sizes;
mod statements;
mod widgets;

use support::tools::{self, Judge};

#[test]
#[ignore = "needs iverilog, verilator and yosys; run by make crosscheck"]
fn every_kind_agrees_in_icarus_and_as_a_netlist() {
    let kinds = [
        constants::cases(),
        expressions::cases(),
        hierarchy::cases(),
        memories::cases(),
        plain_rust::cases(),
        sizes::cases(),
        statements::cases(),
        widgets::cases(),
    ];
    tools::assert_agree(
        &kinds.concat(),
        &[Judge::Verilator, Judge::Icarus, Judge::Gates],
    );
}

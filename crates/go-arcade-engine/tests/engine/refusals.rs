//! What cannot be run exactly is refused by name.

use crate::{machine, run};

#[track_caller]
fn assert_refused(body: &str, words: &[&str]) {
    let verilog = format!("module top(input clk, input a, input b, output out); {body} endmodule");
    let message = format!("{:#}", machine(&verilog).err().expect("a refusal"));
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn two_drivers() {
    assert_refused(
        "reg r; always @(posedge clk) r <= a; always @(posedge clk) r <= b; assign out = !r;",
        &["`r` is driven from more than one place"],
    );
    assert_refused(
        "wire w = 0; assign w = a & b; assign out = !w;",
        &["`w` is driven from more than one place"],
    );
}

#[test]
fn a_missing_module_or_a_pll() {
    assert_refused("debounce d(a, out);", &["module `debounce`", "missing"]);
    assert_refused("SB_PLL40_CORE pll(.LOCK(out));", &["`pll` is a PLL"]);
}

#[test]
fn but_not_if_no_pin_depends_on_it() {
    let mut machine = machine(
        "module top(input clk, input a, output reg out = 0);
           reg twice; always @(posedge clk) twice <= a; always @(posedge clk) twice <= out;
           always @(posedge clk) out <= !out;
         endmodule",
    )
    .unwrap();
    assert_eq!(run(&mut machine, 3), [0, 1, 0]);
    assert!(machine.signal("twice").is_err());
}

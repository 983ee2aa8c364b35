//! What `emulate` makes of the attributes that describe a design's Rust.

use super::Folder;

const VERILOG: &str = r#"module top(input clk, output led);
  (* rust_value = "{'struct':'Ball','fields':[['x',0,4,'signed'],['phase',4,3,{'enum':'Phase','tag':1,'variants':[{'struct':'Title','fields':[]},{'struct':'Serve','fields':[['wait',1,2,'unsigned']]}]}]]}" *)
  reg [6:0] ball = 0;
  reg [19:0] clocks = 0;
  always @(posedge clk) begin clocks <= clocks + 1; if (clocks == 4) ball <= 7'b10_1_1101; end
  (* rust_panic = "src/ball.rs:3:9: lost" *) wire _panic0 = clocks == 500000;
  assign led = ball[0];
endmodule"#;

#[test]
fn a_panic_stops_the_run_and_its_waveforms_have_fields_and_variants() {
    let folder = Folder::new()
        .with("top.v", VERILOG)
        .with("a.pcf", "set_io clk 15\nset_io led 56");
    let printed = folder
        .emulate("./ --frames 1 --show ball,ball.phase.Serve.wait")
        .unwrap();
    let values = "\nball = Ball { x: -3, phase: Serve { wait: 2 } }\nball.phase.Serve.wait = 2\n";
    assert!(printed.ends_with(values), "{printed}");
    folder.assert_refuses("./ --frames 1 --show bell", "The nearest are ball");

    let panic = "in frame 1, the game panicked at src/ball.rs:3:9: lost";
    folder.assert_refuses("./ --frames 9 --vcd ./a.vcd --signals ball", panic);
    let vcd = String::from_utf8(folder.read("a.vcd")).unwrap();
    let expected = "$timescale 1 ns $end $scope module top $end $scope module ball $end \
        $var string 1 \" phase $end $scope module phase $end $scope module Serve $end \
        $var wire 2 # wait $end $upscope $end $upscope $end $var integer 4 ! x $end $upscope $end \
        $upscope $end $enddefinitions $end #0 b0000 ! sTitle \" b00 # \
        #180 b1101 ! sServe \" b10 # #33600000";
    assert_eq!(Vec::from_iter(vcd.split_whitespace()).join(" "), expected);
}

#[test]
fn a_block_shows_its_registers() {
    let folder = Folder::new().with("play", "0 press w");
    let report = folder.json("probe --frames 1 --script ./play --show keys");
    let shown = report["shown"]["keys"].as_str().unwrap();
    assert!(
        shown.starts_with("{ history: 29, last: 29, ps2_before: 1, "),
        "{shown}"
    );
}

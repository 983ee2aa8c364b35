//! Projects as people keep them.

use std::fs;

use go_arcade_engine::{Machine, Netlist};

use crate::{netlist, options, run};

#[test]
fn includes_and_memory_files_are_found_and_watched() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join("my game; v2").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
        path
    };
    let files = [
        write(
            "src/the top.sv",
            "// A stray \" does no harm.
             `include \"Inc\\step size.vh\"
             `include \"rom.v\"
             module top(input logic clk, output logic [7:0] out);
               logic [1:0] n = 0;
               always_ff @(posedge clk) n <= n + `STEP + sizes::NONE;
               rom #(.FILE(\"data/words.hex\")) rom(.*);
             endmodule\n",
        ),
        write(
            "src/rom.v",
            "module rom #(parameter FILE = \"\") (input [1:0] n, output logic [7:0] out);
               reg [7:0] words [0:3];
               initial $readmemh(FILE, words);
               always_comb out = words[n];
             endmodule\n",
        ),
        write(
            "src/z.sv",
            "package sizes; localparam NONE = 0; endpackage\n",
        ),
    ];
    let play = |step: &str, words: &str| {
        write(
            "src/inc/step size.vh",
            &format!("`define STEP \\\n{step}\n"),
        );
        write("data/words.hex", words);
        let netlist = Netlist::from_verilog(&Default::default(), &files, "top").unwrap();
        run(&mut Machine::new(&netlist, &options(&netlist)).unwrap(), 3)
    };
    assert_eq!(play("1", "0a\n0b\n0c\n0d\n"), [10, 11, 12]);
    assert_eq!(play("1", "01\n02\n03\n04\n"), [1, 2, 3]);
    assert_eq!(play("3", "01\n02\n03\n04\n"), [1, 4, 3]);
}

#[test]
fn the_order_of_files_and_repeated_includes_do_not_matter() {
    let folder = tempfile::tempdir().unwrap();
    let read = |step: &str| {
        let step = format!("module step(input [3:0] a, output [3:0] b);\n{step} endmodule");
        let files = [
            ("step.v", step.as_str()),
            (
                "count.v",
                "`include \"step.v\"
                 module count(input clk, output reg [3:0] n = `START);
                   wire [3:0] next; step step(n, next); always @(posedge clk) n <= next;
                 endmodule",
            ),
            (
                "top.v",
                "`include \"step.v\"\n`ifdef SIMULATION\n`include \"count.v\"\n`endif
                 module top(input clk, output [3:0] n); count count(clk, n); endmodule",
            ),
            ("values.v", "`define START 5\n`define STEP 2\n"),
        ];
        let paths = files.map(|(name, text)| {
            fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name)
        });
        Netlist::from_verilog(&Default::default(), &paths, "top")
    };
    let netlist = read("assign b = a + `STEP;").unwrap();
    let mut machine = Machine::new(&netlist, &options(&netlist)).unwrap();
    assert_eq!(run(&mut machine, 3), [5, 7, 9]);
    let error = read("assign b = ;").err().unwrap().to_string();
    assert!(error.contains("step.v:2:"), "{error}");
}

/// Loads the first of `files`, after writing them all.
fn project(folder: &tempfile::TempDir, files: &[(&str, &str)]) -> anyhow::Result<Netlist> {
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    Netlist::from_verilog(
        &Default::default(),
        &[folder.path().join(files[0].0)],
        "top",
    )
}

#[test]
fn strings_keep_their_value_and_any_of_them_can_name_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let verilog = format!(
        r#"module top(input clk, output [39:0] out);
             localparam [71:0] NOTE = "notes.txt";
             localparam [8 * 10 - 1:0] SIZED = "data/sized";
             reg [7:0] a [0:0], b [0:0], c [0:0], d [0:0];
             initial begin
               $readmemh({{"data/", "rom.txt"}}, a);
               $readmemh(SIZED, b);
               $readmemb("../above", c);
               $readmemh({:?}, d);
             end
             assign out = {{NOTE[71:64], a[0], b[0], c[0], d[0]}};
           endmodule"#,
        folder.path().join("absolute.hex")
    );
    for first in ["11", "12", "12"] {
        let files = [
            ("src/top.v", &verilog[..]),
            ("src/notes.txt", "Dear diary, hello."),
            ("data/ROM.txt", first),
            ("src/data/sized", "22 // and a comment, too"),
            ("above", "0011_0011"),
            ("absolute.hex", "44"),
        ];
        let netlist = project(&folder, &files).unwrap();
        let out = run(&mut Machine::new(&netlist, &options(&netlist)).unwrap(), 1)[0];
        assert_eq!(format!("{out:x}"), format!("6e{first}223344"));
        let read = |name| netlist.files().iter().any(|file| file.ends_with(name));
        assert!(read("ROM.txt") && read("above") && read("top.v") && !read("notes.txt"));
    }
}

#[test]
fn a_memory_file_with_commas_is_refused_by_line() {
    let verilog = r#"module top(input [1:0] a, output [7:0] out); reg [7:0] m [0:3];
                     initial $readmemh("rom.txt", m); assign out = m[a]; endmodule"#;
    let files = [("top.v", verilog), ("rom.txt", "/* a, b\n*/ 01\n02, 03")];
    let error = project(&tempfile::tempdir().unwrap(), &files)
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.contains("rom.txt:3: a memory file cannot hold `,`"),
        "{error}"
    );
}

#[test]
fn a_file_wins_over_the_assignments_above_it_with_a_warning() {
    let load = r#"$readmemh("two.hex", m, 0, 1);"#;
    let clear = "for (i = 0; i < 4; i = i + 1) m[i] = 9;";
    for (steps, expected, is_warned) in [
        (format!("{clear}\n{load} m[1] = 7;"), 0x9971, true),
        (
            format!("{load} m[1] = 7; m[2] = 5; m[3] = 6;"),
            0x6571,
            false,
        ),
    ] {
        let verilog = format!(
            "module top(input clk, input [1:0] a, output [19:0] out); reg [3:0] m [0:3]; integer i;
             initial begin {steps} end assign out = {{m[a], m[3], m[2], m[1], m[0]}}; endmodule"
        );
        let files = [("top.v", &verilog[..]), ("two.hex", "1 2")];
        let netlist = project(&tempfile::tempdir().unwrap(), &files).unwrap();
        let mut machine = Machine::new(&netlist, &options(&netlist)).unwrap();
        assert_eq!(run(&mut machine, 1), [0x10000 | expected]);
        assert_eq!(
            machine.warnings().concat().contains("Yosys would build"),
            is_warned
        );
    }
}

#[test]
fn a_syntax_error_names_the_file_and_line() {
    let error = netlist("module top;\nwire = 1;\nendmodule").err().unwrap();
    assert!(error.to_string().contains("top.v:2"), "{error}");
}

#[test]
fn what_is_missing_or_misspelt_is_named_with_its_line() {
    for (body, cause) in [
        (
            "\n debounce #(4) d(a);",
            "module `debounce`, used as `d`, is missing",
        ),
        ("part p(.x(a),\n .z(b));", "`p` has no port `z`"),
        (
            "\n`include \"sizes.vh\"\n",
            "cannot find the include file `sizes.vh`",
        ),
        (
            "\n always @(posedge a or posedge b) r <= !r;",
            "`r` is clocked by more than one edge",
        ),
        (
            "reg m [0:1];\n initial $readmemh(\"rom\", m);",
            "cannot find the memory file `rom`",
        ),
        (
            "localparam int A [2] = '{1, 2};\n assign r = nothing;",
            "nothing",
        ),
        ("logic in_system_verilog;\n wire = 1;", "syntax error"),
        ("wire logic;\n wire = 1;", "syntax error"),
    ] {
        let verilog = format!(
            "module part(input x, input y); wire w = x; endmodule
             module top(input a, input b, output reg r); {body} endmodule"
        );
        let error = netlist(&verilog).err().expect(body).to_string();
        assert!(
            error.contains("top.v:3: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_missing_top_lists_the_modules() {
    let verilog =
        "module pong(input a);\nendmodule\n module ball #(parameter W = 1) ();\nendmodule";
    let error = netlist(verilog).err().unwrap().to_string();
    assert!(error.ends_with("have: pong, ball"), "{error}");
}

#[test]
fn pins_are_named_as_declared() {
    let verilog =
        "module top(input [0:0] a, input [5:4] b, output [1:2] c); assign c = b; endmodule";
    let netlist = netlist(verilog).unwrap();
    let names = Vec::from_iter(netlist.pins().iter().map(|pin| pin.name.as_str()));
    assert_eq!(names, ["a", "b[4]", "b[5]", "c[2]", "c[1]"]);
    assert_eq!(netlist.pin("a[0]").unwrap().name, "a");
}

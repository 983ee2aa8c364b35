use std::fs;

use crate::project::{Project, counter, finish, top};

const BITSTREAM_BYTES: usize = 32_220;

#[test]
fn a_design_is_built_once_and_always_to_the_same_bytes() {
    let project = Project::new();
    project.add_design("my game", &counter(1));
    let runs = [project.start(&[]), project.start(&[])].map(finish);
    assert!(runs.iter().all(|run| run.succeeded), "{runs:#?}");
    assert_eq!(runs.iter().filter(|run| run.ran_yosys()).count(), 1);
    for phrase in [" / 1280", "0 / 16", " MHz", "iceprog 'build/my game.bin'"] {
        assert!(runs[0].output.contains(phrase), "{}", runs[0].output);
    }
    let bitstream = project.read("build/my game.bin");
    assert_eq!(bitstream.len(), BITSTREAM_BYTES);
    assert_eq!(project.text("build/my game.v"), counter(1));

    assert!(!project.succeed(&["MY GAME", "--out", "a b/c"]).ran_yosys());
    assert_eq!(project.read("a b/c/my game.bin"), bitstream);

    for entry in fs::read_dir(project.path("cache/bitstreams")).unwrap() {
        fs::write(entry.unwrap().path().join("bitstream.bin"), "damaged").unwrap();
    }
    assert!(project.succeed(&[]).ran_yosys());
    assert_eq!(project.read("build/my game.bin"), bitstream);

    project.write("pins.pcf", project.text("pins.pcf").replace("53", "51"));
    assert!(project.succeed(&[]).ran_yosys());
    assert_ne!(project.read("build/my game.bin"), bitstream);
}

#[test]
fn cells_are_counted_to_the_blocks_that_they_come_from() {
    let modules = "
        module shifter(input clock, input in, output reg [11:0] out = 0);
            always @(posedge clock) out <= {out, in};
        endmodule
        module parity(input [11:0] in, output out);
            assign out = ^in;
        endmodule
        module game(input clock, input in, output out);
            wire [11:0] bits;
            shifter history$1(clock, in, bits);
            parity judge(bits, out);
        endmodule";
    let project = Project::new();
    project.add_design(
        "a",
        &top(
            modules,
            "game game(clock, button, leds[0]); assign leds[3:1] = 0;",
        ),
    );

    let design = &project.succeed(&["--json", "--blocks"]).json()[0];
    assert_eq!(design["design"], "a");
    assert_eq!(design["block_rams"], 0);
    assert!(design["fmax_mhz"].as_f64().unwrap() > 100.0);
    assert!((16..=18).contains(&design["cells"].as_u64().unwrap()));
    let game = &design["images"][0]["blocks"][0];
    let sizes = |block: &serde_json::Value| {
        format!(
            "{} {} {}",
            block["name"], block["cells"], block["flip_flops"]
        )
    };
    assert_eq!(sizes(game), r#""game" 16 12"#);
    assert_eq!(sizes(&game["blocks"][0]), r#""history[1]" 12 12"#);
    assert_eq!(sizes(&game["blocks"][1]), r#""judge" 4 0"#);

    assert!(project.succeed(&["--blocks"]).output.contains("\n  judge "));
    assert!(
        !project
            .succeed(&["--blocks", "--depth", "1"])
            .output
            .contains("judge")
    );
}

#[test]
fn the_users_files_outlive_builds_and_failures() {
    let project = Project::new();
    let theirs = ["a.bin", "a.v", "a.font.hex", "notes.txt"];
    theirs
        .iter()
        .for_each(|name| project.write(&format!("build/{name}"), name));
    project.add_design("a", "not Verilog");
    project.write("a/a.old.hex", "0");
    project.fail(&[], &["did not write build/a.bin"]);
    assert!(project.has("build/a.old.hex") && !project.has("build/a.bin"));

    fs::remove_file(project.path("a/a.old.hex")).unwrap();
    project.fail(&[], &[]);
    assert!(!project.has("build/a.old.hex"));
    let kept = ["a.bin.1.bak", "a.v.1.bak", "a.font.hex", "notes.txt"];
    assert_eq!(
        kept.map(|name| project.text(&format!("build/{name}"))),
        theirs
    );
}

#[test]
fn a_file_is_known_by_its_contents_and_each_board_has_its_own() {
    let project = Project::new();
    project.add_design("a", &counter(1));
    let long = format!("a.{}.hex", "long".repeat(62));
    project.write(&format!("a/{long}"), "0");
    project.succeed(&[]);
    let bitstream = project.read("build/a.bin");

    // The first has no room in its name for a backup's ending, so it cannot be replaced.
    project.write(&format!("build/{long}"), "edited");
    project.write("build/a.v", "edited");
    fs::remove_file(project.path("build/a.bin")).unwrap();
    project.fail(
        &[],
        &[
            "keeps it as build/a.v.1.bak",
            &format!("cannot write build/{long}"),
        ],
    );
    assert_eq!(project.text(&format!("build/{long}")), "edited");
    assert_eq!(project.text("build/a.v.1.bak"), "edited");
    assert_eq!(project.text("build/a.v"), counter(1));

    let pins = "set_io clock 21\nset_io button 78\n".to_owned();
    let leds = (0..4).map(|led| format!("set_io leds[{led}] {}\n", 96 + led));
    project.write("pins.pcf", pins + &String::from_iter(leds));
    let run = project.succeed(&["--board", "icestick"]);
    assert!(run.output.contains("iceprog build/icestick/a.bin"));
    assert_ne!(project.read("build/icestick/a.bin"), bitstream);
    assert_eq!(project.read("build/a.bin"), bitstream);
}

#[test]
fn an_interrupted_build_leaves_no_bitstream_and_the_next_one_works() {
    let project = Project::new();
    project.add_system_tools();
    let arguments = ["--toolchain", "system"];
    project.add_design("a", &counter(1));
    project.succeed(&arguments);

    project.write("a/b.v", counter(3));
    for stage in ["yosys", "nextpnr-ice40", "icepack", "icemulti"] {
        project.write("build/a.bin", "an old one");
        project.interrupt_at(stage, &arguments);
        assert!(!project.has("build/a.bin"), "after {stage}");
    }
    project.succeed(&arguments);
    assert_eq!(project.read("build/a.bin").len(), 160 + 2 * BITSTREAM_BYTES);
}

#[test]
fn the_header_of_a_shared_flash_points_at_each_image() {
    let project = Project::new();
    project.add_design("both", &counter(1));
    project.write("both/alone.v", counter(3));
    project.add_design("alone", &counter(3));
    let run = project.succeed(&["--json"]);
    assert_eq!(run.errors.matches("Synthesising").count(), 2);
    let designs = run.json();
    assert_eq!(designs[1]["images"][1]["name"], "alone");
    assert_eq!(designs[0]["flash_command"], "iceprog build/alone.bin");
    assert_eq!(designs[1]["flash_command"], "iceprog -b build/both.bin");

    // The header has 32 bytes for power-on, then for each image. Bytes 9 to 11 are its offset.
    let flash = project.read("build/both.bin");
    let image = |entry: usize| {
        let offset = flash[32 * entry + 9..][..3]
            .iter()
            .fold(0, |n, &byte| n << 8 | usize::from(byte));
        &flash[offset..][..BITSTREAM_BYTES]
    };
    assert_eq!(image(0), image(1));
    assert_ne!(image(1), image(2));
    assert_eq!(image(2), project.read("build/alone.bin"));
}

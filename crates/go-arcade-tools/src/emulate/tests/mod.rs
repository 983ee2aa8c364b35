mod editing;
mod projects;
mod values;

use std::fs;

use clap::Parser;
use serde_json::{Value, json};

use super::{Arguments, Given, Project, run};
use crate::probe::{FIXTURES, catalog};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, text: &str) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn files(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    /// With `./` for this folder and `@` for the fixtures.
    fn parse(&self, arguments: &str) -> Result<Arguments, String> {
        let words = ["emulate"].into_iter();
        let words = words.chain(arguments.split_whitespace()).map(|word| {
            match (word.strip_prefix("./"), word.strip_prefix('@')) {
                (Some(name), _) => self.0.path().join(name).into_os_string(),
                (_, Some(name)) => format!("{FIXTURES}/{name}").into(),
                _ => word.into(),
            }
        });
        Arguments::try_parse_from(words).map_err(|error| error.to_string())
    }

    fn emulate(&self, arguments: &str) -> Result<String, String> {
        let arguments = self.parse(&format!("--headless {arguments}"))?;
        let mut printed = Vec::new();
        run(&catalog(), &arguments, &mut printed).map_err(|error| format!("{error:#}"))?;
        Ok(String::from_utf8(printed).unwrap())
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.emulate(&format!("{arguments} --json")).unwrap()).unwrap()
    }

    #[track_caller]
    fn assert_refuses(&self, arguments: &str, cause: &str) {
        let error = self.emulate(arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }

    fn png_pixel(&self, name: &str, x: usize, y: usize) -> [u8; 3] {
        let decoder = png::Decoder::new(std::io::Cursor::new(self.read(name)));
        let mut bytes = vec![0; 640 * 480 * 3];
        decoder.read_info().unwrap().next_frame(&mut bytes).unwrap();
        bytes.as_chunks().0[y * 640 + x]
    }
}

#[test]
fn a_script_gives_json_and_the_last_picture() {
    let folder = Folder::new().with("play", "1 press sw3\n2 press w\n3 press a");
    let report = folder.json("probe --frames 3 --script ./play --png ./a.png");
    assert_eq!(report["frames"], 3);
    assert_eq!(report["digits"], "1D");
    assert_eq!(report["leds"], json!([false, false, true, false]));
    assert_eq!(report["vga_faults"], json!([]));
    assert!(report["simulated_mhz"].as_f64().unwrap() > 0.0);
    assert_eq!(folder.png_pixel("a.png", 32, 16), [255, 0, 73]);
}

#[test]
fn the_last_design_is_the_default_and_follows_a_warm_boot() {
    let folder = Folder::new().with("play", "0 press sw3\n0 press sw4\n1 release sw3");
    let report = folder.json("--frames 7 --script ./play");
    assert_eq!(report["image"], "second");
    assert_eq!(report["vga_faults"], json!([]));
}

#[test]
fn a_wav_lasts_as_long_as_the_run_and_holds_the_tone() {
    let folder = Folder::new().with("play", "5 press sw2");
    folder.json("probe --frames 10 --script ./play --wav ./a.wav");
    let wav = folder.read("a.wav");
    let samples = wav[44..].as_chunks().0.iter();
    let samples = Vec::from_iter(samples.map(|&bytes| i16::from_le_bytes(bytes)));
    assert_eq!(wav[40..44], (2 * 8064_u32).to_le_bytes());
    let (silence, tone) = samples.split_at(8064 / 2);
    assert!(silence.iter().all(|&sample| sample == 0));
    let falls = tone.windows(2).filter(|pair| pair[0] > 0 && pair[1] <= 0);
    assert_eq!(falls.count(), 84, "1 kHz for 84 ms");
}

#[test]
fn a_vcd_holds_the_chosen_signals_in_the_chosen_frames() {
    let folder = Folder::new().with("play", "1 press sw1\n2 release sw1");
    folder.json(
        "probe --frames 3 --script ./play --vcd ./a.vcd --vcd-frames 1 --signals presses,keys.last",
    );
    let vcd = String::from_utf8(folder.read("a.vcd")).unwrap();
    let expected = "$timescale 1 ns $end $scope module top $end $scope module keys $end \
        $var wire 8 ! last $end $upscope $end $var wire 8 \" presses $end $upscope $end \
        $enddefinitions $end #16800000 b00000000 ! b00000000 \" #16800020 b00000001 \" #33600000";
    assert_eq!(Vec::from_iter(vcd.split_whitespace()).join(" "), expected);
    assert!((folder.emulate("probe --frames 1 --list-signals").unwrap()).contains("\ninks 4x3\n"));
}

#[test]
fn a_vcd_draws_the_clock_only_by_name() {
    let folder = Folder::new();
    folder.json("probe --frames 1 --vcd ./a.vcd --signals clock");
    let vcd = String::from_utf8(folder.read("a.vcd")).unwrap();
    assert!(vcd.contains("#0\n0!\n#20\n1!\n#40\n0!\n"));
    folder.json("probe --frames 1 --vcd ./a.vcd --signals keys");
    let vcd = String::from_utf8(folder.read("a.vcd")).unwrap();
    assert!(vcd.contains(" history $end") && !vcd.contains(" clock $end"));
}

#[test]
fn a_vcd_has_every_change_at_its_time_and_nothing_while_an_image_loads() {
    let folder = Folder::new().with("play", "1 press sw3\n1 press sw4\n2 release sw3");
    folder.json("pair --frames 7 --script ./play --vcd ./a.vcd --signals hsync,switches");
    let vcd = String::from_utf8(folder.read("a.vcd")).unwrap();
    let (mut time, mut changes) = (0, Vec::new());
    for line in vcd.lines().filter(|line| !line.starts_with('$')) {
        match line.strip_prefix('#') {
            Some(stamp) => time = stamp.parse::<u64>().unwrap(),
            None => changes.push((time, line)),
        }
    }
    assert!(changes.is_sorted_by_key(|&(time, _)| time));
    assert!(
        changes.contains(&(16_800_000, "b1100 \"")),
        "inputs change on the hour"
    );
    let falls = changes
        .iter()
        .filter(|change| change.1 == "0!" && (1..16_800_000).contains(&change.0));
    let falls = Vec::from_iter(falls.map(|change| change.0));
    assert_eq!(falls.len(), 525);
    assert!(
        falls
            .windows(2)
            .all(|pair| pair[1] - pair[0] == 800 * 40 && pair[0] % 40 == 20)
    );
    let unknown = changes.iter().position(|change| change.1 == "x!").unwrap();
    assert_eq!(changes[unknown + 2], (6 * 16_800_000, "0!"));
}

#[test]
fn mistakes_are_named_and_cost_no_file() {
    let folder = Folder::new()
        .with("play", "1 press w")
        .with("rom.hex", "00");
    let folder = folder.with("bad", "\n1 push w").with("old.png", "old");
    for (arguments, cause) in [
        ("pnog", "choose from probe, pair"),
        ("probe --script ./bad --png ./old.png", "bad: line 2: "),
        ("probe --script ./none", "cannot read"),
        ("probe --script ./play --record ./x/../play", "of --script"),
        ("probe --png ./a --gif ./a", "the file of --png"),
        ("probe --wav ./rom.hex", "overwrite the source file"),
        ("probe --png ./", "name a file"),
        ("probe --png ./old.png --vcd ./a --signals nope", "nope"),
        ("probe --vcd ./a --vcd-frames 1..3", "ends with frame 0"),
        ("probe --vcd ./a --vcd-frames 3..3", "holds no frame"),
        ("--verilog @probe.v", "--pcf"),
        ("--verilog ./a.VHD --pcf @dimmer/go-board.pcf", "is VHDL"),
        ("--verilog @dimmer --pcf @dimmer/go-board.pcf", "a folder"),
    ] {
        folder.assert_refuses(&format!("{arguments} --frames 1"), cause);
    }
    folder.assert_refuses("probe", "--frames");
    assert_eq!((folder.files(), folder.read("old.png")), (4, b"old".into()));
}

#[test]
fn a_project_in_nandlands_style_runs() {
    let folder = Folder::new().with("play", "0 press sw1");
    let bench = "module tb; initial @(posedge c); endmodule";
    let folder = folder.with("Top_TB.v", bench).with("tb_vga.v", bench);
    let folder = folder.with("testbench.sv", bench);
    let report = folder.json(
        "--verilog @pattern/src/Pattern_Top.v @pattern/src/VGA_Count.v \
         ./Top_TB.v ./tb_vga.v ./testbench.sv \
         --top Pattern_Top --pcf @pattern/Go_Board_Constraints.pcf \
         --frames 1 --script ./play --png ./a.png",
    );
    assert_eq!(report["digits"], "  ");
    assert_eq!(report["leds"], json!([true, false, false, false]));
    let fault = "hsync lasts 92 clocks; the standard is 96";
    assert_eq!(report["vga_faults"], json!([fault]));
    assert_eq!(folder.png_pixel("a.png", 127, 0), [255, 0, 0]);
    assert_eq!(folder.png_pixel("a.png", 128, 479), [0, 0, 255]);
}

#[test]
fn a_project_without_vga_shows_multiplexed_digits_and_talks() {
    let folder = Folder::new().with("hello", "Hello\r\n");
    let design = "--verilog @dimmer/dimmer.sv --top dimmer --frames 1";
    let report = folder.json(&format!(
        "{design} --pcf @dimmer/go-board.pcf --uart-in ./hello"
    ));
    assert_eq!(report["digits"], "42");
    assert_eq!(report["leds"], json!([true, false, false, true]));
    assert_eq!(report["uart"], "Hello\r\n");
    assert_eq!(report["vga_signal"], false);

    let folder = folder.with("clash.pcf", "set_io CLK 15\nset_io RX 73\nset_io TX 73");
    let folder = folder.with("unclocked.pcf", "set_io clk 15\nset_io RX 73");
    for (arguments, cause) in [
        ("@dimmer/go-board.pcf --png ./a.png", "no complete picture"),
        ("@pattern/Go_Board_Constraints.pcf", "names none of the"),
        ("./clash.pcf", "TX on pin 73, which RX already has"),
        ("./unclocked.pcf", "no input on pin 15"),
    ] {
        folder.assert_refuses(&format!("{design} --pcf {arguments}"), cause);
    }
    assert_eq!(folder.files(), 3);
}

#[test]
fn buttons_on_the_keyboards_pins_get_a_warning() {
    let verilog = "module pad(input up, input down, output lit); assign lit = up | down; endmodule";
    let warnings = |pin: u8| {
        let pins = format!("set_io up 65\nset_io down {pin}\nset_io lit 56");
        let folder = Folder::new().with("pad.v", verilog).with("pad.pcf", &pins);
        let project = Project::find(&Given {
            folder: folder.0.path().into(),
            ..Given::default()
        });
        let flash = super::load::verilog(&project.unwrap(), Default::default());
        flash.unwrap().circuits[0].warnings().concat()
    };
    assert!(warnings(64).contains("at 1 while idle: up."));
    assert_eq!(warnings(63), "");
}

#[test]
fn a_seventeenth_block_ram_gets_a_warning_that_lists_them_all() {
    let warnings = |top_bit: u8| {
        let verilog = format!(
            "module big(input clock, output lit);
             (* ram_style = \"block\" *) reg [{top_bit}:0] art [0:2047];
             (* ram_style = \"block\" *) reg [15:0] tune [0:255];
             reg [{top_bit}:0] a; reg [15:0] b; reg [10:0] n = 0; assign lit = ^{{a, b}};
             always @(posedge clock) begin
                 n <= n + 1; a <= art[n]; art[~n] <= b; b <= tune[n]; tune[~n] <= a;
             end endmodule"
        );
        let pins = "set_io clock 15\nset_io lit 56";
        let folder = Folder::new().with("big.v", &verilog).with("big.pcf", pins);
        let project = Project::find(&Given {
            folder: folder.0.path().into(),
            ..Given::default()
        });
        let flash = super::load::verilog(&project.unwrap(), Default::default());
        flash.unwrap().circuits[0].warnings().concat()
    };
    assert!(!warnings(29).contains("block RAMs"));
    assert!(warnings(30).contains(
        "needs 17 block RAMs, 1 more than the chip's 16. They hold:\n  16  art\n   1  tune"
    ));
}

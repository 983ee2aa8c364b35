//! Drives the windows of `emulate` and `keypad` with real key presses, on a virtual display.
#![cfg(target_os = "linux")]

mod display;
mod own_crate;

use std::fs;
use std::io::Read;
use std::process::Command;
use std::time::Duration;

use display::{Display, wait_until};
use serde_json::Value;
use serialport::{SerialPort, TTYPort};

const PROBE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/crates/go-arcade-tools/tests/fixtures/board/probe.v"
);
const PINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/pcf/go_board.pcf");

fn emulate(folder: &tempfile::TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_emulate"));
    command.args(["--verilog", PROBE, "--pcf", PINS, "--json"]);
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

#[test]
fn with_no_display_the_message_points_to_headless() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = emulate(&folder, "--record play.txt");
    let output = command.env_remove("DISPLAY").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--headless"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
#[ignore = "needs Xvfb and xdotool; run by make crosscheck"]
fn a_game_played_in_the_window_replays_exactly() {
    let (display, folder) = (Display::start(), tempfile::tempdir().unwrap());
    let outputs = "--harsh --scale 2 --record play.txt --png live.png --wav live.wav";
    let game = display.open(emulate(&folder, outputs), "on a Go Board");
    display.xdotool("key w Escape keydown F2 keydown Left sleep 0.7 keyup Left keyup F2");
    // The centre of SW3 is at (766, 192) before scaling.
    display.xdotool(&format!("mousemove --window {} 1532 384", game.window));
    // A screenshot on the disk shows that the window has caught up.
    display.xdotool("mousedown 1 key F7");
    wait_until(|| folder.path().join("screenshot-1.png").exists());
    display.xdotool("key F5 keydown F1 keydown k key F6 F6 F7");
    wait_until(|| folder.path().join("screenshot-2.png").exists());
    display.xdotool("key F12");
    let live: Value = serde_json::from_slice(&game.finish()).unwrap();
    assert_eq!(live["digits"], "42");
    assert_eq!(live["leds"], serde_json::json!([true, false, true, false]));

    let script = fs::read_to_string(folder.path().join("play.txt")).unwrap();
    let events = script.lines().map(|line| line.split_once(' ').unwrap());
    let (frames, events): (Vec<&str>, Vec<&str>) = events.unzip();
    let expected = "press w, release w, press esc, release esc, press sw2, press left, \
                    release left, release sw2, press sw3, press sw1, press k";
    assert_eq!(events[..11].join(", "), expected);
    let paused_at: u64 = frames[10].parse().unwrap();
    assert_eq!(live["frames"], paused_at + 2, "two steps");

    let options = events[11].strip_prefix("Replay with ").unwrap();
    let outputs = format!("--headless --script play.txt --png again.png --wav again.wav {options}");
    assert!(
        emulate(&folder, &outputs)
            .output()
            .unwrap()
            .status
            .success()
    );
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(read("live.png") == read("again.png"));
    assert!(read("live.wav") == read("again.wav"));
}

#[test]
#[ignore = "needs Xvfb and xdotool; run by make crosscheck"]
fn a_key_rewinds_and_a_saved_edit_reaches_the_window() {
    let (display, folder) = (Display::start(), tempfile::tempdir().unwrap());
    let probe = fs::read_to_string(PROBE).unwrap();
    fs::write(folder.path().join("probe.v"), &probe).unwrap();
    let log = folder.path().join("log");
    let mut command = Command::new(env!("CARGO_BIN_EXE_emulate"));
    command.args([
        ".", "--pcf", PINS, "--json", "--record", "play.txt", "--show", "presses",
    ]);
    command
        .current_dir(&folder)
        .stderr(fs::File::create(&log).unwrap());
    let game = display.open(command, "on a Go Board");
    // Of two presses, the second is undone.
    let steps = |count: usize| "F6 ".repeat(count);
    let (some, many) = (steps(2), steps(80));
    display.xdotool(&format!(
        "key --delay 10 F5 {some}F1 {many}F1 {some}F8 F8 F8 F7"
    ));
    wait_until(|| folder.path().join("screenshot-1.png").exists());
    for (leds, news) in [("", "probe.v:42"), ("~switches", "Edit in at frame")] {
        let edited = probe.replace("leds = switches", &format!("leds = {leds}"));
        fs::write(folder.path().join("probe.v"), edited).unwrap();
        wait_until(|| fs::read_to_string(&log).unwrap().contains(news));
    }
    display.xdotool(&format!("key --delay 30 {some}F12"));
    let report: Value = serde_json::from_slice(&game.finish()).unwrap();
    assert_eq!(report["leds"], serde_json::json!([true, true, true, true]));
    assert_eq!(report["shown"]["presses"], "1");
    let script = fs::read_to_string(folder.path().join("play.txt")).unwrap();
    assert_eq!(script.matches("press sw1").count(), 1, "{script}");
}

#[test]
#[ignore = "needs Xvfb and xdotool; run by make crosscheck"]
fn keypad_releases_its_keys_when_it_loses_the_focus_or_is_stopped() {
    let display = Display::start();
    let (mut board_end, computer_end) = TTYPort::pair().unwrap();
    board_end.set_timeout(Duration::from_secs(20)).unwrap();
    let mut expect = |expected: &[u8]| {
        let mut bytes = vec![0; expected.len()];
        board_end.read_exact(&mut bytes).unwrap();
        assert_eq!(bytes, expected);
    };
    let mut command = Command::new(env!("CARGO_BIN_EXE_keypad"));
    command.args(["--port", &computer_end.name().unwrap()]);
    let keypad = display.open(command, "keypad");

    display.xdotool("key Escape keydown Up");
    expect(&[0x76, 0xf0, 0x76, 0xe0, 0x75]);
    display.xdotool(&format!("windowunmap --sync {}", keypad.window));
    expect(&[0xe0, 0xf0, 0x75]);

    display.xdotool(&format!("keyup Up windowmap --sync {}", keypad.window));
    display.xdotool(&format!("windowfocus --sync {} keydown w", keypad.window));
    expect(&[0x1d]);
    keypad.process.terminate();
    expect(&[0xf0, 0x1d]);
    keypad.finish();
}

#[test]
#[ignore = "needs Xvfb and xdotool; run by make crosscheck"]
fn keys_choose_a_game_in_the_arcade_for_the_manuals_screenshot() {
    let (display, folder) = (Display::start(), tempfile::tempdir().unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_emulate"));
    command.arg("--json").current_dir(&folder);
    let game = display.open(command, "on a Go Board");
    // Frame steps, so that the result does not depend on how busy this computer is.
    let steps = |count: usize| "F6 ".repeat(count);
    let (few, many) = (steps(4), steps(12));
    display.xdotool(&format!(
        "key --delay 30 F5 {few}Down {few}Return {many}Return {few}F5"
    ));
    display.xdotool("sleep 1.5 keydown F2 sleep 0.5 key F7");
    let screenshot = folder.path().join("screenshot-1.png");
    wait_until(|| screenshot.exists());
    display.xdotool("key F12");
    let report: Value = serde_json::from_slice(&game.finish()).unwrap();
    assert_eq!(report["image"], "arcade-frogger");
    assert_eq!(
        report["leds"],
        serde_json::json!([true, true, true, false]),
        "three lives"
    );
    if go_arcade::Player::is_updating_pictures() {
        fs::copy(screenshot, "docs/pictures/emulator.png").unwrap();
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool; run by make crosscheck"]
fn azerty_types_digits_with_or_without_shift() {
    let (display, folder) = (Display::start(), tempfile::tempdir().unwrap());
    display.set_layout("fr");
    let game = display.open(emulate(&folder, "--record play.txt"), "on a Go Board");
    // Key codes: the digit row is 10 to 19, and 87 is the number pad's 1.
    display.xdotool("key 10 11 12 13 14 15 16 17 18 19 shift+11 Num_Lock 87 F7");
    wait_until(|| folder.path().join("screenshot-1.png").exists());
    display.xdotool("key F12");
    game.finish();
    let script = fs::read_to_string(folder.path().join("play.txt")).unwrap();
    let pressed = script
        .lines()
        .filter_map(|line| Some(line.split_once(" press ")?.1));
    let digits = pressed.filter(|key| key.ends_with(|c: char| c.is_ascii_digit()));
    assert_eq!(
        Vec::from_iter(digits).join(" "),
        "1 2 3 4 5 6 7 8 9 0 2 kp1"
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and ALSA; run by make crosscheck"]
fn sound_reaches_an_output_that_takes_only_stereo_floats() {
    let (display, folder) = (Display::start(), tempfile::tempdir().unwrap());
    let alsa = "pcm.plug { @args [ SLAVE ] @args.SLAVE.type string type plug \
                           slave { pcm $SLAVE format FLOAT_LE channels 2 } }
                pcm.default { type file file heard.raw slave.pcm { type null } }";
    fs::write(folder.path().join("alsa.conf"), alsa).unwrap();
    let mut command = emulate(&folder, "--scale 1");
    command.env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf"));
    let game = display.open(command, "on a Go Board");
    display.xdotool("keydown F2");
    wait_until(|| {
        let bytes = fs::read(folder.path().join("heard.raw")).unwrap_or_default();
        let samples = bytes.as_chunks::<8>().0.iter();
        let left = Vec::from_iter(samples.map(|both| f32::from_le_bytes(both.as_chunks().0[0])));
        let rises = (1..left.len()).filter(|&n| left[n - 1] < 0.1 && left[n] >= 0.1);
        // The probe's 1 kHz has a period of 48 samples.
        let rises = Vec::from_iter(rises);
        rises
            .windows(2)
            .filter(|pair| pair[1] - pair[0] == 48)
            .count()
            > 100
    });
    display.xdotool("key F12");
    game.finish();
}

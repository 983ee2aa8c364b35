//! The page that `emulate --web` writes, in Chromium. `make crosscheck` runs these.

mod browser;
mod command;
mod equality;
mod manners;
mod playing;
mod scripted;
mod timing;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use assert_cmd::Command;
use base64::prelude::{BASE64_STANDARD, Engine};
use go_arcade_emulator::{Script, replica};
use serde_json::{Value, json};

use browser::Browser;

/// A Verilog project, with a tone, a dimmed LED, and lamps that show its input pins.
const PROBE: [&str; 4] = [
    "--verilog",
    "tests/web/probe.v",
    "--pcf",
    "tests/web/probe.pcf",
];

static ARCADE_PAGE: LazyLock<PathBuf> = LazyLock::new(|| page("arcade", &["arcade"]));
static PROBE_PAGE: LazyLock<PathBuf> = LazyLock::new(|| page("probe", &PROBE));
/// A design that is just a wire from each switch to an LED.
static SWITCHES_PAGE: LazyLock<PathBuf> =
    LazyLock::new(|| page("switches", &[&PROBE[..], &["--top", "wires"]].concat()));

fn emulate(design: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_emulate"));
    command.args(design);
    command
}

fn page(name: &str, design: &[&str]) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("web/{name}.html"));
    emulate(design).arg("--web").arg(&path).assert().success();
    path
}

/// The width of a PNG, and its pixels.
fn decode(png: Vec<u8>) -> (usize, Vec<[u8; 3]>) {
    let decoder = png::Decoder::new(std::io::Cursor::new(png));
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let pixels = bytes.chunks(frame.color_type.samples());
    let pixels = pixels.map(|pixel| [pixel[0], pixel[1], pixel[2]]);
    (frame.width as usize, pixels.collect())
}

fn from_base64(text: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap()
}

fn differences(a: &[[u8; 3]], b: &[[u8; 3]]) -> usize {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).filter(|(a, b)| a != b).count()
}

impl Browser {
    fn frame(&mut self) -> u64 {
        self.eval("player.board.frame").as_u64().unwrap()
    }

    fn run(&mut self, frames: u64) {
        self.eval(&format!("display.runTo(player.board.frame + {frames})"));
    }

    fn picture(&mut self) -> Vec<[u8; 3]> {
        let png = self.eval("document.querySelector('canvas').toDataURL().split(',')[1]");
        decode(from_base64(&png)).1
    }

    /// How bright the page draws the four LEDs and the fourteen segments.
    fn lamps(&mut self) -> Vec<f32> {
        let lamps =
            "[...document.querySelectorAll('#leds li'), ...document.querySelectorAll('rect')]";
        let code = format!("{lamps}.map((lamp) => lamp.style.getPropertyValue('--lit') ** 2)");
        serde_json::from_value(self.eval(&code)).unwrap()
    }

    fn text(&mut self) -> String {
        let text = self.eval("document.body.innerText");
        text.as_str().unwrap().to_owned()
    }

    /// Presses or releases a physical key, which types something else, as on a foreign layout.
    fn key(&mut self, code: &str, is_down: bool) {
        let kind = if is_down { "keyDown" } else { "keyUp" };
        let event = json!({"type": kind, "code": code, "key": "ж"});
        self.call("Input.dispatchKeyEvent", event);
    }

    fn middle_of(&mut self, selector: &str) -> Value {
        self.eval(&format!(
            "(({{x, y, width, height}}) => ({{x: x + width / 2, y: y + height / 2}}))
             (document.querySelector({selector:?}).getBoundingClientRect())"
        ))
    }

    fn mouse(&mut self, selector: &str, is_down: bool) {
        let Value::Object(mut event) = self.middle_of(selector) else {
            unreachable!("a point is an object")
        };
        let kind = if is_down {
            "mousePressed"
        } else {
            "mouseReleased"
        };
        let details = [
            ("type", json!(kind)),
            ("button", json!("left")),
            ("clickCount", json!(1)),
        ];
        event.extend(details.map(|(name, value)| (name.to_owned(), value)));
        self.call("Input.dispatchMouseEvent", event.into());
    }

    fn click(&mut self, selector: &str) {
        self.mouse(selector, true);
        self.mouse(selector, false);
    }

    fn resize(&mut self, [width, height]: [u32; 2], density: f64, is_phone: bool) {
        let shape = json!({
            "width": width, "height": height, "deviceScaleFactor": density, "mobile": is_phone,
        });
        self.call("Emulation.setDeviceMetricsOverride", shape);
        let touch = json!({"enabled": is_phone, "maxTouchPoints": 5});
        self.call("Emulation.setTouchEmulationEnabled", touch);
    }

    /// The page has played `script` from power-on, after `display.listen()`.
    #[track_caller]
    fn assert_like_emulate(&mut self, design: &[&str], script: &Script) {
        let folder = tempfile::tempdir().unwrap();
        let [text, png, wav] = ["play.txt", "end.png", "all.wav"].map(|n| folder.path().join(n));
        let lines = script.events().iter().map(|event| format!("{event}\n"));
        fs::write(&text, String::from_iter(lines)).unwrap();
        let mut command = emulate(design);
        command.args([
            "--headless",
            "--json",
            "--frames",
            &self.frame().to_string(),
        ]);
        for (option, path) in [("--script", &text), ("--png", &png), ("--wav", &wav)] {
            command.args([OsStr::new(option), path.as_ref()]);
        }
        let output = command.assert().success();
        let report: Value = serde_json::from_slice(&output.get_output().stdout).unwrap();

        let expected = decode(fs::read(png).unwrap()).1;
        assert_eq!(differences(&self.picture(), &expected), 0, "{design:?}");

        let lamps = self.lamps();
        let leds = Vec::from_iter(lamps[..4].iter().map(|&brightness| brightness > 0.0));
        let digits = lamps[4..].as_chunks().0.iter().copied();
        let digits = String::from_iter(digits.map(replica::read_digit));
        let expected = json!([report["leds"], report["digits"]]);
        assert_eq!(json!([leds, digits]), expected, "{design:?}");

        const WAV_HEADER_BYTES: usize = 44;
        let wav = fs::read(wav).unwrap();
        let expected = wav[WAV_HEADER_BYTES..].as_chunks().0.iter();
        let heard: Vec<i16> = serde_json::from_value(self.eval("display.heard")).unwrap();
        assert_eq!(heard.len(), expected.len(), "{design:?}");
        let wrong = (heard.iter().zip(expected)).position(|(a, &b)| *a != i16::from_le_bytes(b));
        assert_eq!(wrong, None, "{design:?}: this sample differs");
    }
}

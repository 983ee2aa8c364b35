//! From the arcade's menu into every game and back, by keys, by fingers and by gamepad.

use std::fmt::Write;

use go_arcade_emulator::Script;
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::{ARCADE_PAGE, PROBE_PAGE, SWITCHES_PAGE, differences};

#[derive(Clone, Copy, PartialEq)]
enum Device {
    Keyboard,
    Fingers,
    Gamepad,
}

/// A pad's button, its number on a gamepad, and the control that it should work. Then the key
/// that does the same job, and the control that the key should work.
type Button = (
    &'static str,
    usize,
    &'static str,
    &'static str,
    &'static str,
);

const UP: Button = ("up", 12, "pad_up", "KeyW", "w");
const DOWN: Button = ("down", 13, "pad_down", "ArrowDown", "down");
const LEFT: Button = ("left", 14, "pad_left", "F2", "sw2");
const RIGHT: Button = ("right", 15, "pad_right", "ArrowRight", "right");
const A: Button = ("a", 0, "pad_a", "Space", "space");
const B: Button = ("b", 1, "pad_b", "Digit7", "7");
const START: Button = ("start", 9, "pad_start", "Enter", "enter");
const MENU: Button = ("select", 8, "esc", "Escape", "esc");

/// DevTools cannot plug a gamepad in, so this stands for the browser's list of them.
const GAMEPAD: &str = "
    globalThis.gamepad = {axes: [0, 0], buttons: Array.from({length: 17}, () => ({pressed: false}))};
    navigator.getGamepads = () => [null, gamepad]";

/// Someone at the page, and the script that their presses should amount to.
struct Visitor {
    browser: Browser,
    device: Device,
    fingers: Vec<Value>,
    script: String,
}

impl Visitor {
    fn new(device: Device) -> Self {
        let mut browser = Browser::with_still_display();
        browser.prepare(GAMEPAD);
        browser.resize([390, 664], 1.0, device == Device::Fingers);
        Self {
            browser,
            device,
            fingers: Vec::new(),
            script: String::new(),
        }
    }

    /// Presses or releases, and then lets some frames pass.
    fn set(&mut self, button: Button, is_down: bool, frames: u64) {
        let (name, number, mut control, code, key) = button;
        match self.device {
            Device::Keyboard => {
                control = key;
                self.browser.key(code, is_down);
            }
            Device::Fingers => self.touch(&format!("[data-button='{name}']"), number, is_down),
            Device::Gamepad => {
                let code = format!("gamepad.buttons[{number}].pressed = {is_down}");
                self.browser.eval(&code);
            }
        }
        let verb = if is_down { "press" } else { "release" };
        writeln!(self.script, "{} {verb} {control}", self.browser.frame()).unwrap();
        self.browser.run(frames);
    }

    fn touch(&mut self, selector: &str, id: usize, is_down: bool) {
        let mut finger = self.browser.middle_of(selector);
        finger["id"] = id.into();
        self.fingers.retain(|other| other["id"] != id);
        let event = if is_down {
            self.fingers.push(finger);
            json!({"type": "touchStart", "touchPoints": self.fingers})
        } else {
            json!({"type": "touchEnd", "touchPoints": [finger]})
        };
        self.browser.call("Input.dispatchTouchEvent", event);
    }

    fn tap(&mut self, button: Button, frames_after: u64) {
        self.set(button, true, 2);
        self.set(button, false, frames_after);
    }

    fn visit_every_game(mut self) {
        let designs = go_arcade::catalog().designs;
        let games = designs.iter().filter(|design| design.images.len() == 1);
        let mut seen = Vec::new();
        for entry in 0..games.count() {
            self.script.clear();
            self.browser.load(&ARCADE_PAGE);
            self.browser.eval("display.listen()");
            self.browser.run(4);
            let menu = self.browser.picture();
            (0..entry).for_each(|_| self.tap(DOWN, 2));
            self.tap(START, 12);
            let title = self.browser.picture();

            self.tap(START, 6);
            self.set(RIGHT, true, 3);
            self.tap(A, 3);
            self.set(RIGHT, false, 2);
            [UP, B, LEFT]
                .into_iter()
                .for_each(|button| self.tap(button, 3));
            let script = Script::parse(&self.script).unwrap();
            self.browser.assert_like_emulate(&["arcade"], &script);
            let game = self.browser.picture();
            for other in seen.iter().chain([&menu, &title]) {
                assert!(differences(&game, other) > 5000, "entry {entry}");
            }

            self.tap(MENU, 12);
            assert_eq!(self.browser.eval("player.board.image"), 0);
            let back = self.browser.picture();
            assert!(differences(&back, &menu) < differences(&back, &game) / 2);
            seen.push(game);
        }
    }
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn keys_lead_into_every_game_and_back() {
    Visitor::new(Device::Keyboard).visit_every_game();
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn two_fingers_lead_into_every_game_and_back() {
    Visitor::new(Device::Fingers).visit_every_game();
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn a_gamepad_leads_into_every_game_and_back() {
    Visitor::new(Device::Gamepad).visit_every_game();
}

/// Both small designs light D1 to D3 for SW1 to SW3.
fn switches(browser: &mut Browser) -> Vec<f32> {
    browser.run(2);
    browser.lamps()[..3].to_vec()
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn a_switch_is_down_while_anything_holds_it() {
    let mut visitor = Visitor::new(Device::Fingers);
    visitor.browser.load(&SWITCHES_PAGE);
    visitor.touch("[data-button='up left']", 0, true);
    assert_eq!(switches(&mut visitor.browser), [1.0, 1.0, 0.0]);
    let mut finger = visitor.browser.middle_of("[data-button='right']");
    finger["id"] = 0.into();
    let slide = json!({"type": "touchMove", "touchPoints": [finger]});
    visitor.browser.call("Input.dispatchTouchEvent", slide);
    assert_eq!(switches(&mut visitor.browser), [0.0, 0.0, 1.0]);
    visitor.browser.key("F3", true);
    visitor.touch("[data-button='right']", 0, false);
    assert_eq!(switches(&mut visitor.browser), [0.0, 0.0, 1.0]);

    let mut browser = visitor.browser;
    browser.key("F3", false);
    browser.mouse("[data-press='sw1']", true);
    browser.eval("gamepad.axes = [-0.9, 0.2]");
    assert_eq!(switches(&mut browser), [1.0, 1.0, 0.0]);
    browser.mouse("h1", false);
    browser.eval("gamepad.axes = [0.1, 0]");
    assert_eq!(switches(&mut browser), [0.0; 3]);
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn losing_the_focus_releases_every_key() {
    let mut browser = Browser::with_still_display();
    browser.load(&PROBE_PAGE);
    browser.key("F1", true);
    browser.key("F3", true);
    assert_eq!(switches(&mut browser), [1.0, 0.0, 1.0]);
    browser
        .eval("document.body.appendChild(document.createElement('iframe')).contentWindow.focus()");
    assert_eq!(switches(&mut browser), [0.0; 3]);
}

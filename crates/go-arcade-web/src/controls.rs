//! What the page's keys and buttons work, and what it says of them.

use std::collections::BTreeMap;

use go_arcade_emulator::{Line, replica};

use crate::Image;

/// What is known of a design's controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controls {
    /// It is a game on this project's console.
    Console,
    /// Only its pins.
    Unknown,
}

pub(crate) struct Layout {
    /// Controls, by a physical key's `code` in lower case.
    pub keys: BTreeMap<String, String>,
    /// Controls, by the name of a pad's button.
    pub buttons: BTreeMap<&'static str, String>,
    /// The label of the Select button.
    pub select: &'static str,
    /// The items of a description list.
    pub help: String,
}

const BUTTONS: [&str; 8] = ["up", "left", "right", "down", "a", "b", "start", "select"];
/// What stands for SW1 to SW4, twice over, in a design that has no keyboard.
const STEERING_KEYS: [&str; 8] = ["up", "left", "right", "down", "w", "a", "d", "s"];

impl Controls {
    pub(crate) fn layout(self, flash: &[Image], keyboard: Line) -> Layout {
        let circuit = &flash[0].circuit;
        let switches = || (1..=4).cycle().map(|number| format!("sw{number}"));
        let function_keys = (1..=4).map(|number| format!("f{number}"));
        let mut keys = BTreeMap::from_iter(function_keys.zip(switches()));
        let mut help = if replica::hears(circuit, keyboard) {
            keys.extend(replica::key_names().map(|name| (code(&name), name)));
            vec![("Keyboard", "Plugged into the board")]
        } else {
            keys.extend(STEERING_KEYS.map(code).into_iter().zip(switches()));
            vec![("SW1 to SW4", "[↑] [←] [→] [↓] or WADS")]
        };
        let mut buttons = BTreeMap::from_iter(BUTTONS.into_iter().zip(switches()));
        if replica::has_pad(circuit) {
            buttons.extend(BUTTONS.map(|button| (button, format!("pad_{button}"))));
        }

        let mut select = "Select";
        if self == Controls::Console {
            help = vec![
                ("Move", "[↑] [←] [↓] [→] or WASD"),
                ("Start", "[Enter]"),
                ("Title", "[R]"),
            ];
            let mut back = ("Title", "r");
            if flash.len() > 1 {
                help.push(("Menu", "[Esc]"));
                back = ("Menu", "esc");
            }
            help.push(("Others", "On each title screen"));
            select = back.0;
            buttons.insert("select", back.1.to_owned());
        }
        help.extend([
            ("Switches", "[F1] to [F4], or click"),
            ("Pause, mute", "[F8] [F9]"),
            ("Gamepad", "Press any button"),
        ]);
        let item = |(action, how): (&str, &str)| {
            let how = how.replace('[', "<kbd>").replace(']', "</kbd>");
            format!("<dt>{action}</dt><dd>{how}</dd>")
        };
        Layout {
            keys,
            buttons,
            select,
            help: help.into_iter().map(item).collect(),
        }
    }
}

/// A browser's `KeyboardEvent.code`, in lower case, for a key's name in a script.
fn code(name: &str) -> String {
    match name {
        "up" | "down" | "left" | "right" => format!("arrow{name}"),
        "esc" => "escape".into(),
        "shift" => "shiftleft".into(),
        "rightshift" => "shiftright".into(),
        "ctrl" => "controlleft".into(),
        "rightctrl" => "controlright".into(),
        "apostrophe" => "quote".into(),
        "leftbracket" => "bracketleft".into(),
        "rightbracket" => "bracketright".into(),
        _ => match name.as_bytes() {
            [b'0'..=b'9'] => format!("digit{name}"),
            [_] => format!("key{name}"),
            _ => name.replace("kp", "numpad"),
        },
    }
}

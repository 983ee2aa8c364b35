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
    pub buttons: BTreeMap<&'static str, &'static str>,
    /// The label of the Select button.
    pub select: &'static str,
    /// The items of a description list.
    pub help: String,
}

const BUTTONS: [&str; 8] = ["up", "left", "right", "down", "a", "b", "start", "select"];

impl Controls {
    pub(crate) fn layout(self, flash: &[Image], keyboard: Line) -> Layout {
        let hears_keys = replica::hears(&flash[0].circuit, keyboard);
        let has_menu = flash.len() > 1;
        let mut keys = BTreeMap::from_iter((1..=4).map(|n| (format!("f{n}"), format!("sw{n}"))));
        let mut help = Vec::new();
        let (select, controls);
        if self == Controls::Console {
            help.extend([
                ("Move", "[↑] [←] [↓] [→] or WASD"),
                ("Start", "[Enter]"),
                ("Title", "[R]"),
            ]);
            help.extend(has_menu.then_some(("Menu", "[Esc]")));
            help.push(("Others", "On each title screen"));
            let back;
            (select, back) = if has_menu {
                ("Menu", "esc")
            } else {
                ("Title", "r")
            };
            controls = ["up", "left", "right", "down", "sw1", "sw4", "enter", back];
        } else {
            select = "Select";
            controls = ["sw1", "sw2", "sw3", "sw4", "sw1", "sw2", "sw3", "sw4"];
            help.push(match hears_keys {
                true => ("Keyboard", "Plugged into the board"),
                false => ("SW1 to SW4", "[↑] [←] [→] [↓] or WADS"),
            });
        }
        if hears_keys {
            keys.extend(replica::key_names().map(|name| (code(&name), name)));
        } else {
            for (name, switch) in "up left right down w a d s"
                .split(' ')
                .zip(controls[..4].repeat(2))
            {
                keys.insert(code(name), switch.to_owned());
            }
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
            buttons: BUTTONS.into_iter().zip(controls).collect(),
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

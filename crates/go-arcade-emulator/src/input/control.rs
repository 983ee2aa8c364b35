//! The switches and keys, by name.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use minifb::Key as Host;

use super::pad::BUTTONS;

const EXTENDED: u8 = 0xe0;
const BREAK: u8 = 0xf0;

/// Each key's name, its code in scan-code set 2, and the computer's key that stands for it.
#[rustfmt::skip]
const KEYS: &[(&str, u16, Host)] = &[
    ("a", 0x1c, Host::A), ("b", 0x32, Host::B), ("c", 0x21, Host::C), ("d", 0x23, Host::D),
    ("e", 0x24, Host::E), ("f", 0x2b, Host::F), ("g", 0x34, Host::G), ("h", 0x33, Host::H),
    ("i", 0x43, Host::I), ("j", 0x3b, Host::J), ("k", 0x42, Host::K), ("l", 0x4b, Host::L),
    ("m", 0x3a, Host::M), ("n", 0x31, Host::N), ("o", 0x44, Host::O), ("p", 0x4d, Host::P),
    ("q", 0x15, Host::Q), ("r", 0x2d, Host::R), ("s", 0x1b, Host::S), ("t", 0x2c, Host::T),
    ("u", 0x3c, Host::U), ("v", 0x2a, Host::V), ("w", 0x1d, Host::W), ("x", 0x22, Host::X),
    ("y", 0x35, Host::Y), ("z", 0x1a, Host::Z),
    ("0", 0x45, Host::Key0), ("1", 0x16, Host::Key1), ("2", 0x1e, Host::Key2),
    ("3", 0x26, Host::Key3), ("4", 0x25, Host::Key4), ("5", 0x2e, Host::Key5),
    ("6", 0x36, Host::Key6), ("7", 0x3d, Host::Key7), ("8", 0x3e, Host::Key8),
    ("9", 0x46, Host::Key9),
    ("up", 0xe075, Host::Up), ("down", 0xe072, Host::Down),
    ("left", 0xe06b, Host::Left), ("right", 0xe074, Host::Right),
    ("enter", 0x5a, Host::Enter), ("space", 0x29, Host::Space), ("esc", 0x76, Host::Escape),
    ("backspace", 0x66, Host::Backspace), ("tab", 0x0d, Host::Tab),
    ("shift", 0x12, Host::LeftShift), ("rightshift", 0x59, Host::RightShift),
    ("ctrl", 0x14, Host::LeftCtrl), ("rightctrl", 0xe014, Host::RightCtrl),
    ("minus", 0x4e, Host::Minus), ("equal", 0x55, Host::Equal), ("comma", 0x41, Host::Comma),
    ("period", 0x49, Host::Period), ("slash", 0x4a, Host::Slash),
    ("semicolon", 0x4c, Host::Semicolon), ("apostrophe", 0x52, Host::Apostrophe),
    ("leftbracket", 0x54, Host::LeftBracket), ("rightbracket", 0x5b, Host::RightBracket),
    ("backslash", 0x5d, Host::Backslash), ("backquote", 0x0e, Host::Backquote),
    ("insert", 0xe070, Host::Insert), ("delete", 0xe071, Host::Delete),
    ("home", 0xe06c, Host::Home), ("end", 0xe069, Host::End),
    ("pageup", 0xe07d, Host::PageUp), ("pagedown", 0xe07a, Host::PageDown),
    ("kp0", 0x70, Host::NumPad0), ("kp1", 0x69, Host::NumPad1), ("kp2", 0x72, Host::NumPad2),
    ("kp3", 0x7a, Host::NumPad3), ("kp4", 0x6b, Host::NumPad4), ("kp5", 0x73, Host::NumPad5),
    ("kp6", 0x74, Host::NumPad6), ("kp7", 0x6c, Host::NumPad7), ("kp8", 0x75, Host::NumPad8),
    ("kp9", 0x7d, Host::NumPad9), ("kpenter", 0xe05a, Host::NumPadEnter),
];

/// A key of a PS/2 keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(usize);

impl Key {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..KEYS.len()).map(Self)
    }

    /// The key that a key of the computer stands for.
    pub fn from_host(host: Host) -> Option<Self> {
        KEYS.iter().position(|key| key.2 == host).map(Self)
    }

    /// The bytes that a keyboard sends when this key goes down or comes up.
    pub fn scan_codes(self, is_down: bool) -> Vec<u8> {
        let [prefix, code] = KEYS[self.0].1.to_be_bytes();
        let prefix = (prefix == EXTENDED).then_some(EXTENDED);
        let release = (!is_down).then_some(BREAK);
        prefix.into_iter().chain(release).chain([code]).collect()
    }
}

/// Something that a player presses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// 0 for SW1, to 3 for SW4.
    Switch(usize),
    /// A key of the keyboard.
    Key(Key),
    /// A button of the pad, in the order in which it sends them: 0 for A, to 7 for right.
    Pad(usize),
}

impl Control {
    /// Reads names with spaces between them.
    pub fn list(names: &str) -> Result<Vec<Self>> {
        names.split_whitespace().map(str::parse).collect()
    }
}

impl FromStr for Control {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let name = match lower.as_str() {
            "escape" => "esc",
            "return" => "enter",
            other => other,
        };
        let switch = ["sw1", "sw2", "sw3", "sw4"].iter().position(|&n| n == name);
        let key = KEYS.iter().position(|key| key.0 == name).map(Key);
        let button = BUTTONS.iter().position(|&n| n == name).map(Self::Pad);
        (switch.map(Self::Switch).or(key.map(Self::Key)).or(button)).ok_or_else(|| {
            let named = KEYS.iter().map(|key| key.0).filter(|name| name.len() > 1);
            anyhow!(
                "{text:?} is not a switch or a key: use sw1 to sw4, a letter, a digit, or one of {}",
                named.chain(BUTTONS).collect::<Vec<_>>().join(", ")
            )
        })
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Switch(number) => write!(f, "sw{}", number + 1),
            Self::Key(key) => f.write_str(KEYS[key.0].0),
            Self::Pad(button) => f.write_str(BUTTONS[*button]),
        }
    }
}

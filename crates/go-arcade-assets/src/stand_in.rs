//! Names for a game whose art has never built, so that its Rust compiles and other games run.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::cartridge::Cartridge;
use crate::module::Module;
use crate::source::{MAX_BYTES, locate};

/// Several times what any game has. The wrong file, in full, would keep the compiler busy for minutes.
const MOST_WORDS: usize = 8192;

const GROUPS: [&str; 8] = [
    "block",
    "field",
    "palette",
    "screen",
    "sound",
    "sprite",
    "sprite_palette",
    "theme",
];

/// Nothing in a faulty file can be trusted to be in its place, so every word names every kind of thing.
pub fn module(folder: &Path) -> Module {
    let mut bytes = Vec::from("silence");
    for name in [crate::manifest::FILE_NAME, "sounds.txt"] {
        bytes.push(b'\n');
        // Why it cannot be read is among the game's mistakes already.
        let file = fs::File::open(locate(folder, name));
        let _ = file.and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
    }
    // UTF-16 is such a fault.
    bytes.retain(|&byte| byte != 0);
    let mut module = Module::default();
    let text = String::from_utf8_lossy(&bytes);
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let words = words.filter(|word| word.starts_with(|first: char| first.is_ascii_alphabetic()));
    for word in words.take(MOST_WORDS) {
        GROUPS
            .iter()
            .for_each(|group| module.add_constant(group, word, 1));
    }
    Cartridge::default().write_into(&mut module, "");
    module
}

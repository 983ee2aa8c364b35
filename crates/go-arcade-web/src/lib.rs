//! A design and its virtual board as one web page.
//!
//! The circuit is WebAssembly from the engine. The devices on its pins are a short script, in
//! `page/`, which gets every constant and table from the emulator's own.

#![warn(missing_docs)]

mod controls;
mod rehearsal;

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::bufread::ZlibEncoder;
use go_arcade_emulator::{Circuit, Line, Script, replica};
use serde_json::{Value, json};

pub use controls::Controls;

const STYLES: [&str; 3] = [
    include_str!("../page/page.css"),
    include_str!("../page/board.css"),
    include_str!("../page/shapes.css"),
];

/// Each after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("../page/monitor.js"),
    include_str!("../page/lamps.js"),
    include_str!("../page/speaker.js"),
    include_str!("../page/stimulus.js"),
    include_str!("../page/pad.js"),
    include_str!("../page/board.js"),
    include_str!("../page/sound.js"),
    include_str!("../page/controls.js"),
    include_str!("../page/panel.js"),
    include_str!("../page/main.js"),
];

/// One image of the flash.
pub struct Image {
    /// The design, at power-on.
    pub circuit: Circuit,
    /// Typical play, from which the page's code is made fast. It changes nothing else.
    pub scripts: Vec<Script>,
}

/// What goes into a page.
pub struct Page<'a> {
    /// Any text.
    pub title: &'a str,
    /// In warm-boot order.
    pub flash: &'a [Image],
    /// What the page says of the controls, and what a gamepad works.
    pub controls: Controls,
    /// The line that carries the keys.
    pub keyboard: Line,
}

impl Page<'_> {
    /// Plays each image for some seconds, to learn what is worth assuming, and makes the page.
    pub fn to_html(&self) -> String {
        let (images, doubled): (Vec<Value>, Vec<bool>) = std::thread::scope(|scope| {
            let start = |image| scope.spawn(move || self.pack(image));
            let threads = Vec::from_iter(self.flash.iter().map(start));
            let results = threads.into_iter().map(|thread| thread.join());
            (results.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
                .unzip()
        });
        let layout = self.controls.layout(self.flash, self.keyboard);
        let design = json!({
            "board": replica::facts(self.keyboard),
            "images": images,
            "grain": if doubled.contains(&false) { 1 } else { 2 },
            "keys": layout.keys,
            "buttons": layout.buttons,
        });
        let segment = |(x, y, width, height)| {
            format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="3"/>"#)
        };
        let lines = MODULES
            .iter()
            .flat_map(|module| module.split_inclusive('\n'));
        format!(
            include_str!("../page/page.html"),
            title = self.title.replace('&', "&amp;").replace('<', "&lt;"),
            style = STYLES.concat(),
            digit = replica::SEGMENT_SHAPES.map(segment).concat(),
            help = layout.help,
            select = layout.select,
            design = design,
            script = String::from_iter(lines.filter(|line| !line.starts_with("import "))),
        )
    }

    /// Also says whether its pixels are doubled.
    fn pack(&self, image: &Image) -> (Value, bool) {
        let is_doubled = rehearsal::rehearse(image, self.keyboard);
        let (module, mut wiring) = replica::fpga(&image.circuit);
        let mut packed = Vec::new();
        let mut encoder = ZlibEncoder::new(&module[..], Compression::default());
        encoder.read_to_end(&mut packed).expect("it is in memory");
        wiring["module"] = BASE64_STANDARD.encode(packed).into();
        (wiring, is_doubled)
    }
}

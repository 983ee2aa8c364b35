//! Folders of art in, ROMs or messages out.

mod art;
mod sounds;
mod sprites;

use std::fs;

use go_arcade_assets::{Cartridge, Module, compile};
use png::{BitDepth, ColorType};
use tempfile::TempDir;

const HEAD: &str = "palette white 000 777 222\nscreen title\n";
const CLEAR: usize = 0o1000;
const GREYS: [u8; 8] = [0, 36, 73, 109, 146, 182, 219, 255];

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join("game").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// A PNG whose pixels are 9-bit board colours, or [`CLEAR`].
    fn png(
        self,
        name: &str,
        width: usize,
        height: usize,
        colour: impl Fn(usize, usize) -> usize,
    ) -> Self {
        let levels = |at: usize| {
            let colour = colour(at % width, at / width);
            let [red, green, blue] = [6, 3, 0].map(|shift| GREYS[colour >> shift & 7]);
            [red, green, blue, if colour == CLEAR { 0 } else { 255 }]
        };
        let data: Vec<u8> = (0..width * height).flat_map(levels).collect();
        self.file(
            name,
            encode(width, height, ColorType::Rgba, BitDepth::Eight, &data),
        )
    }

    fn compile(self, art: &str) -> Result<(Cartridge, Module), String> {
        let folder = self.file("art.txt", art);
        compile(&folder.0.path().join("game")).map_err(|error| format!("{error:#}"))
    }
}

fn encode(width: usize, height: usize, kind: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    if kind == ColorType::Indexed {
        encoder.set_palette([0, 0, 0, 255, 255, 255].as_slice());
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    bytes
}

/// Reads the ROMs as the console does.
fn colour_at(rom: &Cartridge, screen: usize, x: usize, y: usize) -> usize {
    let row = usize::from(rom.rows[screen * 32 + y / 8]);
    let blank = row >> 11 >> (x / 64) & 1 == 1;
    let code = rom.map[if blank { 0 } else { (row + x / 8) % 2048 }];
    let cell = usize::from(rom.cells[usize::from(code)]);
    let pixel = rom.tile_pixels[cell % 256 * 64 + y % 8 * 8 + x % 8];
    usize::from(rom.colours[(cell >> 8 & 15) * 4 + usize::from(pixel)])
}

#[track_caller]
fn assert_refused(folder: Folder, art: &str, parts: &[&str]) {
    let message = folder.compile(art).err().expect("it should be refused");
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
}

//! Links one or more games' manifests into the ROMs of one console.

use anyhow::{Result, ensure};

use crate::cells::{Cell, index_or_push, number_tiles};
use crate::font::Shape;
use crate::manifest::{FILE_NAME, Manifest, ROWS};
use crate::mistakes::Mistakes;
use crate::module::{Module, slice_as_rust};
use crate::placement::TILE_PIXELS;
use crate::sounds::Sound;
use crate::sounds::ram::{self, SoundRam};
use crate::sprites::Frames;
use crate::{rows, themes};

const MOST_PATTERNS: usize = 256;
/// Art that takes no more than this leaves four for the game.
const ROOMY_BLOCK_RAMS: usize = 12;
const PATTERNS_A_BLOCK_RAM: usize = 32;
const ROW_WORDS_A_SCREEN: usize = 32;
const COLOURS_A_THEME: usize = 64;

/// The contents of the console's ROMs. `go_arcade::Art` gives the layout of their words.
#[derive(Debug, Default, PartialEq)]
pub struct Cartridge {
    pub rows: Vec<u16>,
    pub map: Vec<u8>,
    pub cells: Vec<u16>,
    pub tile_pixels: Vec<u8>,
    pub sprite_pixels: Vec<u8>,
    pub sprite_frames: Vec<u16>,
    pub colours: Vec<u16>,
    pub sounds: SoundRam,
    pub start_screens: u16,
    pub has_big_cells: bool,
    pub font: Vec<Shape>,
}

/// Links `games[0]` and those it includes. The module names the things of the first, and says
/// where each of the others starts.
pub fn link(games: &[Manifest], mistakes: &mut Mistakes) -> Result<(Cartridge, Module)> {
    let has_big_cells = games
        .iter()
        .flat_map(|game| &game.tiles)
        .any(|tile| tile.big);
    let mut cartridge = Cartridge {
        has_big_cells,
        ..Cartridge::default()
    };
    let mut module = Module::default();
    let blank = Cell {
        pixels: vec![0; TILE_PIXELS],
        palette: 0,
        field: 0,
    };
    let mut blocks: Vec<Cell> = Vec::new();
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    let mut sounds: Vec<&Sound> = Vec::new();
    let mut frames = Frames::default();

    for (index, game) in games.iter().enumerate() {
        let mut names = Module::default();
        let group = game
            .folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let starts = [
            ("screens", rows.len() / ROW_WORDS_A_SCREEN),
            ("themes", cartridge.colours.len() / COLOURS_A_THEME),
            ("sprites", frames.count()),
            ("sounds", sounds.len()),
            ("blocks", blocks.len()),
        ];
        let (tile_palettes, cells) = number_tiles(game, has_big_cells, &mut names, mistakes);
        let cell = |tile: &Option<usize>| {
            tile.and_then(|tile| cells[tile].clone())
                .unwrap_or(blank.clone())
        };
        for (name, tiles) in &game.blocks {
            names.add_constant("block", name, blocks.len() as u64);
            blocks.extend(tiles.iter().map(|&tile| cell(&Some(tile))));
        }
        for (number, screen) in game.screens.iter().enumerate() {
            names.add_constant("screen", &screen.name, number as u64);
            let bit = 1_u16.checked_shl((rows.len() / ROW_WORDS_A_SCREEN) as u32);
            cartridge.start_screens |= bit.filter(|_| screen.pad_starts).unwrap_or(0);
            rows.extend(screen.rows.iter().map(|row| row.iter().map(cell).collect()));
            rows.resize(rows.len() + ROW_WORDS_A_SCREEN - ROWS, Vec::new());
        }
        for (sound, number) in game.sounds.iter().zip(1..) {
            names.add_constant("sound", &sound.name, number);
            sounds.push(sound);
        }
        for shape in game.font.shapes() {
            index_or_push(&mut cartridge.font, shape);
        }
        let palettes = game.sprite_palettes.clone();
        let sprite_palettes = frames.add(&game.sprites, palettes, &mut names, mistakes);
        cartridge.colours.extend(themes::rom(
            &game.themes,
            [&tile_palettes, &sprite_palettes],
            &mut names,
        ));
        if index == 0 {
            module = names;
        } else {
            starts
                .iter()
                .for_each(|&(name, start)| module.add_constant(&group, name, start as u64));
        }
    }

    cartridge.sounds = mistakes.note(ram::lay_out(&sounds)).unwrap_or_default();
    (cartridge.sprite_pixels, cartridge.sprite_frames) = frames.lay_out();
    let file = games[0].folder.join(FILE_NAME);
    let within = |used: usize, limit: usize, what: &str| -> Result<()> {
        ensure!(
            used <= limit,
            "{}: {used} {what}, and the ROM holds {limit}",
            file.display()
        );
        Ok(())
    };
    let themes = cartridge.colours.len() / COLOURS_A_THEME;
    mistakes.note(within(rows.len() / ROW_WORDS_A_SCREEN, 16, "screens"));
    mistakes.note(within(themes, 8, "themes, counting the colours as drawn"));
    mistakes.note(within(frames.count(), 64, "sprite frames"));
    mistakes.note(cartridge.add_cells(&blocks, &blank, &rows, &within));
    mistakes.check()?;
    cartridge.note_usage(&mut module);
    cartridge.share_patterns();
    cartridge.write_into(&mut module, &games[0].play_script);
    Ok((cartridge, module))
}

impl Cartridge {
    /// Moves the sprites' patterns into the tiles' ROM if that saves a block RAM and few are left.
    /// It costs a dozen logic cells.
    fn share_patterns(&mut self) {
        let [tiles, sprites] =
            [&self.tile_pixels, &self.sprite_pixels].map(|n| n.len() / TILE_PIXELS);
        let rams = |patterns: usize| patterns.div_ceil(PATTERNS_A_BLOCK_RAM);
        let wide = [&self.rows, &self.cells, &self.colours, &self.sounds.words];
        let wide: usize = wide.iter().map(|words| words.len().div_ceil(256)).sum();
        let all = wide + self.map.len().div_ceil(512) + rams(tiles) + rams(sprites) + 1;
        if all > ROOMY_BLOCK_RAMS
            && tiles + sprites <= MOST_PATTERNS
            && rams(tiles + sprites) < rams(tiles) + rams(sprites)
        {
            self.tile_pixels.splice(..0, self.sprite_pixels.drain(..));
            self.cells
                .iter_mut()
                .for_each(|cell| *cell += sprites as u16);
        }
    }

    fn add_cells(
        &mut self,
        blocks: &[Cell],
        blank: &Cell,
        rows: &[Vec<Cell>],
        within: &dyn Fn(usize, usize, &str) -> Result<()>,
    ) -> Result<()> {
        let all = || blocks.iter().chain([blank]).chain(rows.iter().flatten());
        // Longest first, so that a single glyph is found inside a run such as the digits.
        let mut runs: Vec<&[u8]> = all().map(|cell| cell.pixels.as_slice()).collect();
        runs.sort_by_key(|run| (std::cmp::Reverse(run.len()), *run));
        runs.dedup();
        let find = |rom: &[u8], run: &[u8]| {
            rom.windows(run.len())
                .step_by(TILE_PIXELS)
                .position(|at| at == run)
        };
        for run in runs {
            if find(&self.tile_pixels, run).is_none() {
                self.tile_pixels.extend(run);
            }
        }
        within(
            self.tile_pixels.len() / TILE_PIXELS,
            MOST_PATTERNS,
            "different 8x8 patterns",
        )?;

        let word = |cell: &Cell| {
            let pattern = find(&self.tile_pixels, &cell.pixels).expect("every run was stored");
            (cell.field << 12 | cell.palette << 8 | pattern) as u16
        };
        self.cells = blocks.iter().map(word).collect();
        let mut code = |cell: &Cell| index_or_push(&mut self.cells, word(cell)) as u8;
        let blank = code(blank);
        let rows: Vec<Vec<u8>> = rows
            .iter()
            .map(|row| row.iter().map(&mut code).collect())
            .collect();
        within(
            self.cells.len(),
            256,
            "different cells (a pattern with its palette and field)",
        )?;

        (self.rows, self.map) = rows::pack(&rows, blank);
        within(self.map.len(), rows::MAP_SIZE, "cells in rows that differ")
    }

    /// Eight pixels a word, leftmost in the low bits.
    pub fn pack(pixels: &[u8]) -> Vec<u16> {
        let word = |row: &[u8]| {
            row.iter()
                .rev()
                .fold(0, |word, &pixel| word << 2 | u16::from(pixel))
        };
        pixels.chunks(8).map(word).collect()
    }

    pub(crate) fn write_into(&self, module: &mut Module, play_script: &str) {
        let tables = [
            ("rows", self.rows.clone()),
            ("map", self.map.iter().map(|&code| code.into()).collect()),
            ("cells", self.cells.clone()),
            ("tile_pixels", Self::pack(&self.tile_pixels)),
            ("sprite_pixels", Self::pack(&self.sprite_pixels)),
            ("sprite_frames", self.sprite_frames.clone()),
            ("colours", self.colours.clone()),
            ("sounds", self.sounds.words.clone()),
        ];
        let tables = tables.map(|(name, words)| format!("{name}: {},\n", slice_as_rust(&words)));
        let glyph = |(sign, ink): &Shape| format!("({sign:?}, *b\"{}\"),", ink.escape_ascii());
        module.add_item(format!(
            "pub const ART: Art = Art {{\n{}font: &[{}],\ntunes: &{:?}, start_screens: {}, \
             has_big_cells: {}, play_script: {play_script:?},\n\
             folder: FOLDER, files: FILES, mistakes: MISTAKES }};",
            tables.concat(),
            String::from_iter(self.font.iter().map(glyph)),
            self.sounds.tunes,
            self.start_screens,
            self.has_big_cells,
        ));
    }

    fn note_usage(&self, module: &mut Module) {
        let usage = [
            ("patterns", self.tile_pixels.len() / TILE_PIXELS),
            ("cells", self.cells.len()),
            ("map", self.map.len()),
            ("sprite_frames", self.sprite_frames.len()),
            ("sprite_patterns", self.sprite_pixels.len() / TILE_PIXELS),
            ("sound_words", self.sounds.used),
        ];
        usage
            .iter()
            .for_each(|&(name, used)| module.add_constant("used", name, used as u64));
    }
}

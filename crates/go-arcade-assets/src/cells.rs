//! Gives each tile its palette and its field.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::manifest::Manifest;
use crate::mistakes::Mistakes;
use crate::module::Module;
use crate::palettes::Palettes;
use crate::placement::Tile;

/// Fields from here up are drawn at twice the size; the last is for big cells with no name.
const FIRST_BIG_FIELD: usize = 12;
const LAST_FIELD: usize = 15;

/// A tile in its final palette, before its pixels have a place in the ROM.
#[derive(Clone)]
pub struct Cell {
    pub pixels: Vec<u8>,
    pub palette: usize,
    pub field: usize,
}

/// Gives each tile that can be seen its palette and its field's number.
pub fn number_tiles(
    game: &Manifest,
    has_big: bool,
    names: &mut Module,
    mistakes: &mut Mistakes,
) -> (Palettes, Vec<Option<Cell>>) {
    let on_screens = game
        .screens
        .iter()
        .flat_map(|screen| &screen.rows)
        .flatten()
        .flatten();
    let seen: BTreeSet<usize> = on_screens
        .chain(game.blocks.iter().flat_map(|block| &block.1))
        .copied()
        .collect();
    let mut palettes = game.tile_palettes.clone();
    palettes.fit(seen.iter().map(|&tile| &game.tiles[tile].drawing), mistakes);
    for (name, number) in palettes.names.iter().zip(0..) {
        names.add_constant("palette", name, number);
    }
    let mut fields = Fields {
        has_big,
        ..Fields::default()
    };
    let mut cells = vec![None; game.tiles.len()];
    for index in seen {
        let tile = &game.tiles[index];
        let (palette, pixels) = palettes.number(&tile.drawing, mistakes);
        let field = mistakes.note(fields.number(tile)).unwrap_or(0);
        if let Some(name) = &tile.field {
            names.add_constant("field", name, field as u64);
        }
        // Plain backdrop is one cell whatever its palette or size, so that rows can leave it out.
        let backdrop = palettes.colours[0][0];
        let plain =
            pixels.iter().all(|&pixel| pixel == 0) && palettes.colours[palette][0] == backdrop;
        cells[index] = (tile.field.is_some() || !plain).then_some(Cell {
            pixels,
            palette,
            field,
        });
    }
    (palettes, cells)
}

/// Numbers fields in the order in which they are first used.
#[derive(Default)]
struct Fields {
    has_big: bool,
    small: Vec<String>,
    big: Vec<String>,
}

impl Fields {
    fn number(&mut self, tile: &Tile) -> Result<usize> {
        let Some(name) = &tile.field else {
            return Ok(if tile.big { LAST_FIELD } else { 0 });
        };
        let (same, other, first, end, size) = match (tile.big, self.has_big) {
            (true, _) => (
                &mut self.big,
                &self.small,
                FIRST_BIG_FIELD,
                LAST_FIELD,
                " of size 2",
            ),
            (false, true) => (&mut self.small, &self.big, 1, FIRST_BIG_FIELD, " of size 1"),
            (false, false) => (&mut self.small, &self.big, 1, LAST_FIELD + 1, ""),
        };
        let place = &tile.place;
        ensure!(
            !other.contains(name),
            "{place}: `{name}` has cells of both sizes; use two fields"
        );
        let number = first + index_or_push(same, name.clone());
        ensure!(
            number < end,
            "{place}: a game may have {} fields{size}; share one, and tell its cells apart by column or row",
            end - first
        );
        Ok(number)
    }
}

/// Where `item` is in `list`, which gains it if it is new.
pub fn index_or_push<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter()
        .position(|other| *other == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}

//! A list of games as one design with a menu.
//!
//! The flash holds four images. The three games with the most art get one each, which the menu
//! loads by a warm boot. Any others share the first image, and its ROMs, with the menu.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use go_arcade_assets::{Bundle, Cartridge};

use crate::Design;
use crate::console::Role;
use crate::console::game::Slot;
use crate::design::image;
use crate::games::arcade::{Arcade, FIRST_ROW, Listing, MOST_ENTRIES, Offsets, ROWS_AN_ENTRY, art};
use crate::prelude::{Art, Game};

const OTHER_IMAGES: usize = 3;
/// In tiles. A letter is two wide, and so is an icon, which has two more after it.
const SCREEN_COLUMNS: usize = 40;
const ICON_COLUMNS: usize = 4;
const LONGEST_NAME: usize = 16;
const TITLE_ROW: usize = 2;
const ICON: &str = "icon.png";

/// A game in an arcade's menu.
#[derive(Clone)]
pub struct Entry {
    name: String,
    art: &'static Art,
    make: fn() -> Box<dyn Game>,
}

/// The game `G`, listed as `name` beside the `icon.png` of its folder.
pub fn entry<G: Game + Default + 'static>(name: &str) -> Entry {
    Entry {
        name: name.to_owned(),
        art: G::default().art(),
        make: || Box::new(G::default()),
    }
}

/// The design `name`: a menu headed `title`, and up to five games, from the top.
pub fn arcade(name: &str, title: &str, entries: Vec<Entry>) -> Design {
    let mut by_size = Vec::from_iter(0..entries.len());
    by_size.sort_by_key(|&number| std::cmp::Reverse(words_of(entries[number].art)));
    let mut guests = Vec::from_iter(by_size.into_iter().take(OTHER_IMAGES));
    guests.sort();
    let image_of = |number| guests.iter().position(|&guest| guest == number);
    let numbers = (0..entries.len()).map(|number| image_of(number).map_or(0, |at| at as u8 + 1));
    let plan = Plan {
        title: title.to_owned(),
        images: numbers.collect(),
        entries: entries.clone(),
    };
    let remedy = plan.remedy();
    let mut images = vec![image(name, Role::Menu, &art::ART, move || plan.menu())];
    images[0].remedy = remedy;
    for Entry { art, make, .. } in guests.into_iter().map(|guest| entries[guest].clone()) {
        let name = format!("{name}-{}", art.folder);
        images.push(image(&name, Role::Guest, art, move || Ok(make())));
    }
    Design {
        name: name.to_owned(),
        images,
    }
}

fn words_of(art: &Art) -> usize {
    let tables = [art.cells, art.tile_pixels, art.sprite_pixels, art.sounds];
    tables.iter().map(|table| table.len()).sum::<usize>() + art.map.len() / 2
}

struct Plan {
    title: String,
    entries: Vec<Entry>,
    /// Each entry's image.
    images: Vec<u8>,
}

impl Plan {
    /// The entries in image 0, with their numbers.
    fn residents(&self) -> impl Iterator<Item = (u8, &Entry)> {
        let entries = (0..).zip(&self.entries);
        entries.filter(|&(number, _)| self.images[usize::from(number)] == 0)
    }

    /// What to do if image 0 overflows.
    fn remedy(&self) -> Option<String> {
        let names = Vec::from_iter(
            self.residents()
                .map(|(_, entry)| format!("{:?}", entry.name)),
        );
        Some(format!(
            "the flash has {OTHER_IMAGES} images beside the menu's, so the menu shares its own \
             with {}. Leave out {} or another game",
            names.join(" and "),
            names.last()?
        ))
    }

    fn check(&self) -> Result<()> {
        let count = self.entries.len();
        ensure!(
            count > 0,
            "an arcade needs a game: list one to {MOST_ENTRIES}"
        );
        let extra = Vec::from_iter(self.entries.iter().skip(MOST_ENTRIES).map(|e| &e.name));
        ensure!(
            extra.is_empty(),
            "the menu holds {MOST_ENTRIES} games, not {count}: leave out {extra:?}, or as many others"
        );
        for (number, entry) in self.entries.iter().enumerate() {
            ensure!(entry.art.mistakes.is_empty(), "{}", entry.art.mistakes);
            let folder = entry.art.folder;
            ensure!(
                self.entries[..number]
                    .iter()
                    .all(|e| e.art.folder != folder),
                "two games have the folder `assets/{folder}`: leave out {:?}, or rename its folder",
                entry.name
            );
        }
        for text in self.entries.iter().map(|e| &e.name).chain([&self.title]) {
            let is_drawn = |letter: char| {
                let mut glyphs = art::ART.font.iter();
                letter == ' ' || letter != '"' && glyphs.any(|g| g.0.eq_ignore_ascii_case(&letter))
            };
            ensure!(
                (1..=LONGEST_NAME).contains(&text.len()) && text.chars().all(is_drawn),
                "the menu cannot show {text:?}: use 1 to {LONGEST_NAME} letters, digits and spaces"
            );
        }
        Ok(())
    }

    /// The menu's art with this list drawn on it, and the columns of its bar.
    fn draw(&self) -> Result<(Bundle, std::ops::Range<u64>)> {
        let longest = self.entries.iter().map(|entry| entry.name.len()).max();
        let width = ICON_COLUMNS + 2 * longest.unwrap_or(0) + 1;
        let left = (SCREEN_COLUMNS - width) / 4 * 2;
        let mut bundle = Bundle::new(art::ART.files);
        let mut lines = format!("text centre {TITLE_ROW} gold \"{}\" size=2\n", self.title);
        for (number, entry) in (0..).zip(&self.entries) {
            let row = FIRST_ROW + number * ROWS_AN_ENTRY;
            let mut file = ICON.to_owned();
            if let Some((_, icon)) = entry.art.files.iter().find(|(name, _)| *name == ICON) {
                file = format!("icon of {}.png", entry.art.folder);
                bundle.append(&file, icon);
            }
            writeln!(lines, "picture {left} {row} \"{file}\" crop=0,0,2,2")?;
            let (column, name) = (left + ICON_COLUMNS, &entry.name);
            writeln!(lines, "text {column} {row} white \"{name}\" size=2")?;
        }
        bundle.append("art.txt", lines.as_bytes());
        Ok((
            bundle,
            (left + ICON_COLUMNS - 1) as u64..(left + width) as u64,
        ))
    }

    fn menu(&self) -> Result<Box<dyn Game>> {
        self.check()?;
        let (menu, bar) = self.draw()?;
        let mut bundles = vec![("the menu", menu)];
        bundles.extend((self.residents()).map(|(_, e)| (e.art.folder, Bundle::new(e.art.files))));
        let linked = go_arcade_assets::link_bundles(&bundles, tempfile::tempdir()?.path());
        let (cartridge, names) = match self.remedy() {
            Some(remedy) => linked.context(remedy)?,
            None => linked?,
        };
        let residents = self.residents().map(|(number, entry)| {
            let start = |name| {
                names
                    .constant(entry.art.folder, name)
                    .expect("it was linked")
            };
            let offsets = Offsets {
                screens: start("screens"),
                themes: start("themes"),
                blocks: start("blocks"),
                sprites: start("sprites"),
                sounds: start("sounds"),
            };
            (number, offsets)
        });
        let listing = Listing {
            images: self.images.clone(),
            residents: residents.collect(),
            bar,
        };
        let games = self.residents().map(|(_, entry)| Slot::new((entry.make)()));
        Ok(Box::new(Arcade::new(
            games.collect(),
            listing,
            art_of(cartridge),
        )))
    }
}

/// A few kilobytes, which last as long as a game's built-in art does.
fn art_of(cartridge: Cartridge) -> &'static Art {
    Box::leak(Box::new(Art {
        rows: cartridge.rows.leak(),
        map: Vec::from_iter(cartridge.map.into_iter().map(u16::from)).leak(),
        cells: cartridge.cells.leak(),
        tile_pixels: Cartridge::pack(&cartridge.tile_pixels).leak(),
        sprite_pixels: Cartridge::pack(&cartridge.sprite_pixels).leak(),
        sprite_frames: cartridge.sprite_frames.leak(),
        colours: cartridge.colours.leak(),
        sounds: cartridge.sounds.words.leak(),
        tunes: cartridge.sounds.tunes.leak(),
        start_screens: cartridge.start_screens,
        has_big_cells: cartridge.has_big_cells,
        ..art::ART
    }))
}

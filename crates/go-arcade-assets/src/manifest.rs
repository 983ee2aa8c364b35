//! Reads `art.txt`: a game's palettes, themes, sprites, blocks and screens.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::font::Font;
use crate::mistakes::Mistakes;
use crate::palettes::{Layer, Palettes};
use crate::placement::{Options, Stamp, Tile};
use crate::sounds::{self, Sound};
use crate::source::{Line, Source, locate};
use crate::sprites::Sprite;
use crate::themes::{Swap, Theme};

pub const FILE_NAME: &str = "art.txt";
pub const ROWS: usize = 30;
pub const COLUMNS: usize = 40;
const SCROLLING_COLUMNS: usize = 64;

/// Each kind of line, as an error shows it.
const FORMS: [&str; 12] = [
    "palette NAME COLOUR COLOUR [COLOUR] [COLOUR]",
    "sprite_palette NAME COLOUR [COLOUR] [COLOUR]",
    "theme NAME [COLOUR=COLOUR | PALETTE=COLOUR,COLOUR,...]...",
    "font FILE",
    "sprite NAME FILE [cut=W,H] [palette=NAME]",
    "block NAME FILE [crop=X,Y,W,H] [cut=W,H] [frames=N] [palette=NAME] [field=NAME]",
    "screen NAME [like=SCREEN] [pad=start|pause]",
    "scrolling ROW COUNT",
    "text COLUMN ROW PALETTE \"TEXT\" [size=2] [fill=W,H] [field=NAME]",
    "choice COLUMN ROW PALETTE \"CHARACTERS\" field=NAME [size=2] [fill=W,H]",
    "picture COLUMN ROW FILE [crop=X,Y,W,H] [frames=N] [size=2] [fill=W,H] [palette=NAME] [field=NAME]",
    "include FOLDER",
];

/// A grid of indices into [`Manifest::tiles`]; `None` is the backdrop.
pub struct Screen {
    pub name: String,
    pub rows: Vec<Vec<Option<usize>>>,
    /// A pad's Start starts the game here, and nothing pauses it.
    pub pad_starts: bool,
}

/// Everything that one folder describes.
pub struct Manifest {
    pub folder: PathBuf,
    pub tile_palettes: Palettes,
    pub sprite_palettes: Palettes,
    pub themes: Vec<Theme>,
    pub font: Font,
    pub sprites: Vec<Sprite>,
    pub tiles: Vec<Tile>,
    /// Tiles that the game places itself, by their codes.
    pub blocks: Vec<(String, Vec<usize>)>,
    pub screens: Vec<Screen>,
    pub sounds: Vec<Sound>,
    pub play_script: String,
    includes: Vec<String>,
}

impl Manifest {
    /// Reads a folder, and after it the neighbouring folders that it includes.
    ///
    /// A faulty line is left out, and its mistake noted. It fails only if nothing more can be checked.
    pub fn read_with_includes(folder: &Path, mistakes: &mut Mistakes) -> Result<Vec<Self>> {
        let mut manifests = vec![Self::read(folder, mistakes)?];
        for name in manifests[0].includes.clone() {
            manifests.push(Self::read(&folder.with_file_name(name), mistakes)?);
        }
        Ok(manifests)
    }

    fn read(folder: &Path, mistakes: &mut Mistakes) -> Result<Self> {
        let mut manifest = Self {
            folder: folder.to_owned(),
            tile_palettes: Palettes::new(Layer::Tile),
            sprite_palettes: Palettes::new(Layer::Sprite),
            themes: Vec::new(),
            font: Font::default(),
            sprites: Vec::new(),
            tiles: Vec::new(),
            blocks: Vec::new(),
            screens: Vec::new(),
            sounds: sounds::read(folder, mistakes),
            play_script: mistakes.note(play_script(folder)).unwrap_or_default(),
            includes: Vec::new(),
        };
        let source = Source::read(&locate(folder, FILE_NAME))?;
        for line in source.lines() {
            mistakes.note(manifest.add(&line));
        }
        if manifest.tile_palettes.names.is_empty() {
            return Err(
                source.error("no palette; start with one, such as `palette white 000 777 222`")
            );
        }
        if manifest.screens.is_empty() {
            return Err(source.error("no screen; add one, such as `screen title`"));
        }
        if !manifest.tile_palettes.are_whole() || !manifest.sprite_palettes.are_whole() {
            return Err(source.error("mend the palettes, and the pictures' colours can be checked"));
        }
        Ok(manifest)
    }

    fn add(&mut self, line: &Line) -> Result<()> {
        // A `#` may be part of a text or of a file's name.
        let words = line.words_keeping(|earlier, word| {
            let is_text = matches!(earlier, [keyword, _, _, _]
                if ["text", "choice"].contains(&keyword.to_ascii_lowercase().as_str()));
            let is_file = || word.contains('#') && locate(&self.folder, word).exists();
            if is_text || is_file() { word.len() } else { 0 }
        })?;
        let Some((keyword, words)) = words.split_first() else {
            return Ok(());
        };
        let keyword = &*keyword.to_ascii_lowercase();
        let Some(form) = FORMS
            .iter()
            .find(|form| form.split(' ').next() == Some(keyword))
        else {
            let known: Vec<&str> = FORMS
                .iter()
                .filter_map(|form| form.split(' ').next())
                .collect();
            return Err(line.error(format!("`{keyword}` is not one of: {}", known.join(", "))));
        };
        let options = |words: &[&str]| Options::parse(line, form, words);
        match (keyword, words) {
            ("palette", [name, colours @ ..]) => self.tile_palettes.declare(line, name, colours)?,
            ("sprite_palette", [name, colours @ ..]) => {
                self.sprite_palettes.declare(line, name, colours)?;
            }
            ("font", [file]) if self.screens.is_empty() => {
                let font = Font::read(&locate(&self.folder, file));
                self.font = font.map_err(|error| error.context(line.place()))?;
            }
            ("font", [_]) => return Err(line.error("put the `font` line above the first screen")),
            ("theme", [name, swaps @ ..]) => {
                let name = line.new_name(name, self.themes.iter().map(|theme| &theme.0))?;
                let swaps = swaps
                    .iter()
                    .map(|swap| {
                        Swap::parse(line, swap, [&self.tile_palettes, &self.sprite_palettes])
                    })
                    .collect::<Result<_>>()?;
                self.themes.push((name, swaps));
            }
            ("sprite", [name, file, rest @ ..]) => {
                let name = line.new_name(name, self.sprites.iter().map(|sprite| &sprite.name))?;
                let (path, palettes) = (locate(&self.folder, file), &self.sprite_palettes);
                (self.sprites).push(Sprite::read(line, name, &path, &options(rest)?, palettes)?);
            }
            ("block", [name, file, rest @ ..]) => {
                let name = line.new_name(name, self.blocks.iter().map(|block| &block.0))?;
                let options = options(rest)?;
                let stamp = Stamp::picture(
                    line,
                    &locate(&self.folder, file),
                    &options,
                    &self.tile_palettes,
                )?;
                let order = stamp.block_order(line, &options)?;
                self.blocks
                    .push((name, order.map(|index| self.tiles.len() + index).collect()));
                self.tiles.extend(stamp.tiles);
            }
            ("screen", [name, rest @ ..]) => self.add_screen(line, name, options(rest))?,
            ("scrolling", [row, count]) => {
                let row = line.integer(row, "the row", 0..=ROWS - 1)?;
                let count = line.integer(count, "the number of rows", 1..=ROWS - row)?;
                for cells in &mut self.current_screen(line)?.rows[row..row + count] {
                    cells.resize(SCROLLING_COLUMNS, None);
                }
            }
            ("text" | "choice", [column, row, palette, text, rest @ ..]) => {
                let options = options(rest)?;
                let pen = (&self.font, self.tile_palettes.named(line, palette)?);
                let stamp = Stamp::text(line, text, keyword == "choice", pen, &options)?;
                self.place(line, column, row, stamp, &options)?;
            }
            ("picture", [column, row, file, rest @ ..]) => {
                let options = options(rest)?;
                let stamp = Stamp::picture(
                    line,
                    &locate(&self.folder, file),
                    &options,
                    &self.tile_palettes,
                )?;
                self.place(line, column, row, stamp, &options)?;
            }
            ("include", [name]) => self
                .includes
                .push(line.new_name(name, self.includes.iter())?),
            _ => return Err(line.error(format!("write it as `{form}`"))),
        }
        Ok(())
    }

    /// A screen with a faulty line is added too, so that what is drawn on it is no mistake.
    fn add_screen(&mut self, line: &Line, name: &str, options: Result<Options>) -> Result<()> {
        self.screens.push(Screen {
            name: String::new(),
            rows: vec![vec![None; COLUMNS]; ROWS],
            pad_starts: false,
        });
        let (screen, earlier) = self.screens.split_last_mut().expect("it was just added");
        screen.name = line.new_name(name, earlier.iter().map(|screen| &screen.name))?;
        let options = options?;
        screen.pad_starts = options.pad_starts.unwrap_or(screen.name == "title");
        if let Some(like) = &options.like {
            let model = earlier.iter().find(|screen| screen.name == *like);
            screen.rows = (model.ok_or_else(|| line.undefined("screen", like))?.rows).clone();
        }
        Ok(())
    }

    fn current_screen(&mut self, line: &Line) -> Result<&mut Screen> {
        self.screens
            .last_mut()
            .ok_or_else(|| line.error("put a `screen NAME` line above this one"))
    }

    /// Draws a stamp on the current screen, repeated over any `fill` area.
    fn place(
        &mut self,
        line: &Line,
        column: &str,
        row: &str,
        stamp: Stamp,
        options: &Options,
    ) -> Result<()> {
        let size = options.size;
        let [width, height] = options
            .fill
            .unwrap_or([stamp.width * size, stamp.height * size]);
        let left = match column.to_ascii_lowercase().as_str() {
            "centre" | "center" => COLUMNS.saturating_sub(width) / 2 / size * size,
            _ => line.integer(column, "the column", 0..=SCROLLING_COLUMNS - 1)?,
        };
        let top = line.integer(row, "the row", 0..=ROWS - 1)?;
        if left % size != 0 || top % size != 0 {
            return Err(line.error("with size=2, start at an even column and an even row"));
        }
        let first = self.tiles.len();
        let screen = self.current_screen(line)?;
        for y in 0..height {
            let cells = screen
                .rows
                .get_mut(top + y)
                .and_then(|row| row.get_mut(left..left + width));
            let cells = cells.ok_or_else(|| {
                line.error(format!(
                    "{width}x{height} tiles at column {left}, row {top} leave the screen, which is \
                     {COLUMNS}x{ROWS}, or {SCROLLING_COLUMNS} wide in `scrolling` rows"
                ))
            })?;
            for (x, cell) in cells.iter_mut().enumerate() {
                *cell =
                    Some(first + y / size % stamp.height * stamp.width + x / size % stamp.width);
            }
        }
        self.tiles.extend(stamp.tiles);
        Ok(())
    }
}

/// The folder's `play.txt`, or a script that presses start and then each direction.
fn play_script(folder: &Path) -> Result<String> {
    let path = locate(folder, "play.txt");
    if path.exists() {
        return Ok(Source::read(&path)?.into_text());
    }
    let tap = |(control, frame): (&str, usize)| {
        format!("{frame} press {control}\n{} release {control}\n", frame + 1)
    };
    Ok(["enter", "sw1", "sw2", "sw4", "d"]
        .into_iter()
        .zip(1..)
        .map(tap)
        .collect())
}

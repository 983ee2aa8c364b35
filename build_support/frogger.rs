//! Reads Frogger's levels into the tables `LANES` and `STRIPS`, which `lanes.rs` describes.

use std::path::Path;

use anyhow::{Context, Result};
use go_arcade_assets::{Line, Mistakes, Module, Source};

const LEVELS: usize = 8;
/// The lanes that a level lists: those above the middle bank, then as many below.
const LISTED_LANES: usize = 10;
const STRIP_PIECES: usize = 20;
const MOST_STRIPS: usize = 1024 / STRIP_PIECES;
const TOP_SPEED: usize = 63;
const TILES_A_PIECE: u64 = 4;
const PIECES_A_SET: u64 = 16;

const SPEED_SHIFT: u64 = 8;
const RIGHTWARD: u64 = 1 << 14;
const NIGHT: u64 = 1 << 15;

/// A letter, its block in `art.txt`, and whether a run of it is one thing with a front and a back.
type Kind = (char, &'static str, bool);

const ROAD: &[Kind] = &[
    ('.', "road", false),
    ('c', "car", false),
    ('x', "taxi", false),
    ('v', "van", false),
    ('r', "racer", false),
    ('d', "digger", false),
    ('t', "truck", true),
    ('b', "bus", true),
];
const RIVER: &[Kind] = &[
    ('.', "water", false),
    ('l', "log", true),
    ('o', "turtle", false),
    ('u', "diver", false),
    ('p', "lily", false),
    ('a', "alligator", true),
];
/// Which of the grass's three pieces goes where.
const LAWN: [u64; STRIP_PIECES] = [0, 1, 0, 0, 2, 0, 1, 2, 0, 0, 0, 2, 0, 1, 0, 0, 2, 1, 0, 2];

/// Adds the levels in `arcade.txt` and `classic.txt` to the game's art.
pub fn compile(folder: &Path, module: &mut Module) -> Result<()> {
    let mut mistakes = Mistakes::default();
    let (mut lanes, mut strips) = (Vec::new(), Vec::new());
    if let Some(mut tables) = mistakes.note(Tables::new(module)) {
        for (file, classic) in [("arcade.txt", false), ("classic.txt", true)] {
            if let Some(source) = mistakes.note(Source::read(&folder.join(file))) {
                tables.add_mode(&source, classic, &mut mistakes);
            }
        }
        Tables { lanes, strips, .. } = tables;
    }
    module.add_table("lanes", lanes);
    module.add_table("strips", strips.concat());
    mistakes.check()
}

struct Tables<'a> {
    art: &'a Module,
    lanes: Vec<u64>,
    strips: Vec<Vec<u64>>,
}

impl<'a> Tables<'a> {
    const GRASS: u64 = lane_word(0);
    const HOMES: u64 = lane_word(1);

    fn new(art: &'a Module) -> Result<Self> {
        anyhow::ensure!(
            art.constant("block", "water") == Some(PIECES_A_SET * TILES_A_PIECE),
            "art.txt: the block `water` must follow exactly {PIECES_A_SET} pieces of 16x16"
        );
        let (grass, hedge) = (piece(art, "grass")?, piece(art, "hedge")?);
        let bay = [hedge + 1, hedge + 2, piece(art, "home")?, hedge];
        Ok(Self {
            art,
            lanes: Vec::new(),
            strips: vec![
                LAWN.map(|look| grass + look).to_vec(),
                bay.repeat(STRIP_PIECES / bay.len()),
            ],
        })
    }

    fn add_mode(&mut self, source: &Source, classic: bool, mistakes: &mut Mistakes) {
        let mut levels: Vec<(Line, u64, Vec<u64>)> = Vec::new();
        for line in source.lines() {
            let words = mistakes.note(line.words()).unwrap_or_default();
            let words = words.join(" ").to_lowercase();
            match words.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                ["level"] => levels.push((line, 0, Vec::new())),
                ["level", "night"] => levels.push((line, NIGHT, Vec::new())),
                [way @ ("left" | "right"), speed, row] => {
                    let Some((_, _, lanes)) = levels.last_mut() else {
                        mistakes.add(line.error("write `level` before the first lane"));
                        continue;
                    };
                    let speed = line.integer(speed, "the speed", 1..=TOP_SPEED);
                    let river = !classic && lanes.len() < LISTED_LANES / 2;
                    let strip = self.strip(&line, row, if river { RIVER } else { ROAD }, classic);
                    // A faulty lane still counts, so that the lanes after it keep their places.
                    let [speed, strip] =
                        [speed, strip].map(|read| mistakes.note(read).unwrap_or(0));
                    let way = if way == "right" { RIGHTWARD } else { 0 };
                    lanes.push(lane_word(strip) | (speed as u64) << SPEED_SHIFT | way);
                }
                _ => mistakes.add(line.error(
                    "write `level`, `level night`, or `left` or `right` with a speed and a row",
                )),
            }
        }
        for (line, night, listed) in &levels {
            if listed.len() != LISTED_LANES {
                let count = listed.len();
                mistakes.add(line.error(format!("{count} lanes; give this level {LISTED_LANES}")));
                continue;
            }
            let goal = if classic { Self::GRASS } else { Self::HOMES };
            let (far, near) = listed.split_at(LISTED_LANES / 2);
            let rows = [&[0, goal], far, &[Self::GRASS], near, &[Self::GRASS, 0, 0]].concat();
            self.lanes.extend(rows.iter().map(|word| word | night));
        }
        if levels.len() != LEVELS {
            mistakes.add(source.error(format!("{} levels; write {LEVELS}", levels.len())));
        }
    }

    /// Stores a row, unless an earlier lane has the same, and gives its number.
    fn strip(&mut self, line: &Line, row: &str, kinds: &[Kind], lone: bool) -> Result<usize> {
        let letters: Vec<char> = row.chars().collect();
        if letters.len() != STRIP_PIECES {
            let count = letters.len();
            return Err(line.error(format!("the row has {count} letters; write {STRIP_PIECES}")));
        }
        let (mut pieces, mut things) = (Vec::new(), 0);
        for run in letters.chunk_by(|a, b| a == b) {
            let &(letter, name, long) =
                kinds.iter().find(|kind| kind.0 == run[0]).ok_or_else(|| {
                    let known = kinds.iter().map(|kind| format!("`{}` {}", kind.0, kind.1));
                    let known = known.collect::<Vec<_>>().join(", ");
                    line.error(format!("`{}` is not for this lane; use {known}", run[0]))
                })?;
            let first = piece(self.art, name)?;
            if long && run.len() < 2 {
                return Err(
                    line.error(format!("the {name} is too short; write `{letter}{letter}`"))
                );
            } else if long {
                pieces.push(first);
                pieces.extend(vec![first + 1; run.len() - 2]);
                pieces.push(first + 2);
                things += 1;
            } else {
                pieces.extend(vec![first; run.len()]);
                things += if letter == '.' { 0 } else { run.len() };
            }
        }
        if lone && things != 1 {
            return Err(line.error(format!("{things} vehicles; a Classic lane has one")));
        }
        if let Some(number) = self.strips.iter().position(|other| *other == pieces) {
            return Ok(number);
        }
        if self.strips.len() == MOST_STRIPS {
            return Err(line.error(format!(
                "the two files may have {} different rows; use an earlier row again",
                MOST_STRIPS - 2
            )));
        }
        self.strips.push(pieces);
        Ok(self.strips.len() - 1)
    }
}

/// A still lane that shows strip `number`.
const fn lane_word(number: usize) -> u64 {
    (number * STRIP_PIECES / 4) as u64
}

/// A block's first piece, counted within its set.
fn piece(art: &Module, name: &str) -> Result<u64> {
    let block = art.constant("block", name);
    let block = block.with_context(|| format!("art.txt: add the block `{name}`"))?;
    Ok(block / TILES_A_PIECE % PIECES_A_SET)
}

//! Reads Bug Storm's `world.txt` and `waves.txt`. `docs/games/slug.md` describes them.

use std::path::Path;

use anyhow::Result;
use go_arcade_assets::{Line, Mistakes, Module, Source};

const COLUMNS: usize = 128;
const PIECE_PX: usize = 16;
const PIECES_A_SHEET: usize = 16;
/// The lines of the map, from the top of the screen.
const MAP: [&str; 8] = [
    "sky", "back", "back", "upper", "back", "back", "floor", "floor",
];

const WAVES: usize = 6;
const SLOTS: usize = 4;
/// In a mission. The very first holds the cover's monsters, and a mission's last holds none.
const CHECKPOINTS: usize = 8;
const COLUMNS_A_CHECKPOINT: usize = COLUMNS / CHECKPOINTS;
const KINDS: [&str; 4] = ["crawler", "wasp", "hopper", "queen"];
const LOOT: [&str; 3] = ["nothing", "heart", "gun"];
const TOP_SPEED: usize = 7;
const TOP_HEALTH: usize = 15;

/// Adds the tables `WORLD` and `MONSTER_*`.
pub fn compile(folder: &Path, module: &mut Module) -> Result<()> {
    let (mut world, mut mistakes) = (World::default(), Mistakes::default());
    if let Some(source) = mistakes.note(Source::read(&folder.join("world.txt"))) {
        world = World::read(&source, module, &mut mistakes);
    }
    // The circuit finds the sky's row after the floor's.
    let rows = world.rows.iter().cycle().skip(1).take(MAP.len());
    module.add_table("world", rows.flatten().copied().collect());
    module.add_constant("world", "first_platform", world.scenery.len() as u64);
    let source = mistakes.note(Source::read(&folder.join("waves.txt")));
    let waves = source.map(|source| read_waves(&source, &world.has_platform, &mut mistakes));
    add_monsters(waves.unwrap_or_default(), module);
    mistakes.check()
}

#[derive(Default)]
struct World {
    /// The signs of each sheet's pieces.
    scenery: Vec<char>,
    platforms: Vec<char>,
    ground: Vec<char>,
    rows: Vec<Vec<u64>>,
    /// By column.
    has_platform: Vec<bool>,
}

impl World {
    fn read(source: &Source, art: &Module, mistakes: &mut Mistakes) -> Self {
        let mut world = Self::default();
        for line in source.lines() {
            let words = mistakes.note(line.words()).unwrap_or_default();
            let Some((keyword, rest)) = words.split_first() else {
                continue;
            };
            let keyword = keyword.to_lowercase();
            let signs: Vec<char> = rest.concat().to_lowercase().chars().collect();
            match (keyword.as_str(), world.rows.len()) {
                ("scenery", 0) => world.scenery = signs,
                ("platforms", 0) => world.platforms = signs,
                ("ground", 0) => world.ground = signs,
                (keyword, number) if MAP.get(number) == Some(&keyword) => {
                    let row = world.row(&line, keyword, &signs);
                    world.rows.push(mistakes.note(row).unwrap_or_default());
                }
                _ => {
                    let fault = format!("`{keyword}` does not belong here; {}", order());
                    mistakes.add(line.error(fault));
                    // Every later row would be out of place too.
                    return world;
                }
            }
        }
        if world.rows.len() < MAP.len() {
            mistakes.add(source.error(format!("the map ends early; {}", order())));
        }
        if world.platforms.is_empty() {
            mistakes.add(source.error("`platforms` has no signs; give it at least one"));
        }
        let signs = [
            world.scenery.len() + world.platforms.len(),
            world.ground.len(),
        ];
        mistakes.note(check_sheets(source, art, signs));
        world
    }

    fn row(&mut self, line: &Line, keyword: &str, signs: &[char]) -> Result<Vec<u64>> {
        let legend = match keyword {
            "sky" | "floor" => self.ground.clone(),
            _ => [self.scenery.as_slice(), &self.platforms].concat(),
        };
        let row = read_row(line, signs, &legend)?;
        let is_platform = |sign: &char| self.platforms.contains(sign);
        if keyword == "upper" {
            self.has_platform = signs.iter().map(is_platform).collect();
        } else if keyword == "back" && signs.iter().any(is_platform) {
            return Err(line.error("nothing could stand here; move platforms to `upper`"));
        }
        Ok(row)
    }
}

fn order() -> String {
    let map = MAP.join(", ");
    format!("write the lines scenery, platforms and ground, and then {map}")
}

fn read_row(line: &Line, signs: &[char], legend: &[char]) -> Result<Vec<u64>> {
    if signs.len() != COLUMNS {
        return Err(line.error(format!("{} pieces; write {COLUMNS}", signs.len())));
    }
    let known: String = legend.iter().collect();
    let piece = |(column, sign): (usize, &char)| {
        let mut places = (0..).zip(legend).filter(|(_, other)| *other == sign);
        let fault = match (places.next(), places.next()) {
            (Some((piece, _)), None) => return Ok(piece),
            (None, _) => "is not a piece of this row; use one of",
            _ => "names two pieces; change one of them in",
        };
        Err(line.error(format!("`{sign}` in column {column} {fault} {known}")))
    };
    signs.iter().enumerate().map(piece).collect()
}

/// Each sheet's pieces end where the next block of `art.txt` starts.
fn check_sheets(source: &Source, module: &Module, signs: [usize; 2]) -> Result<()> {
    let start = |name| module.constant("block", name).unwrap_or_default() as usize;
    for ((sheet, next), signs) in [("scenery", "forest"), ("ground", "haze")]
        .into_iter()
        .zip(signs)
    {
        let pieces = (start(next).saturating_sub(start(sheet)) / 4).min(PIECES_A_SHEET);
        if signs > pieces {
            let fault = format!("{signs} signs for the {pieces} pieces of {sheet}.png");
            return Err(source.error(format!("{fault}; remove some")));
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Monster {
    kind: usize,
    high: bool,
    x: usize,
    left_column: usize,
    right_column: usize,
    speed: usize,
    health: usize,
    loot: usize,
}

impl Monster {
    /// As the tank meets it, if the file has no second mission.
    fn hardened(self) -> Self {
        Self {
            speed: (self.speed + 2).min(TOP_SPEED),
            health: (self.health + 2).min(TOP_HEALTH),
            ..self
        }
    }
}

/// A wave for each checkpoint.
fn read_waves(source: &Source, platforms: &[bool], mistakes: &mut Mistakes) -> Vec<Vec<Monster>> {
    let mut waves: Vec<Vec<Monster>> = Vec::new();
    let form = format!("write `cover`, then `wave` {WAVES} times for each of one or two missions");
    for line in source.lines() {
        let words = mistakes.note(line.words()).unwrap_or_default();
        let heading = if waves.is_empty() { "cover" } else { "wave" };
        let count = waves.len().saturating_sub(1);
        let checkpoint = if count > WAVES { count - WAVES } else { count };
        match (words.as_slice(), waves.last_mut()) {
            ([], _) => {}
            ([word], _) if count < 2 * WAVES => {
                if !word.eq_ignore_ascii_case(heading) {
                    mistakes.add(line.error(&form));
                }
                waves.push(Vec::new());
            }
            ([_], _) | (_, None) => {
                mistakes.add(line.error(&form));
                return Vec::new();
            }
            (_, Some(wave)) => {
                let monster = read_monster(&line, &words, platforms, checkpoint);
                let monster = mistakes.note(monster).unwrap_or_default();
                if wave.len() == SLOTS {
                    mistakes.add(line.error(format!("a wave has at most {SLOTS} monsters")));
                } else if KINDS[monster.kind] == "queen" && !wave.is_empty() {
                    mistakes.add(line.error("put the queen first in her wave, and have only one"));
                }
                wave.push(monster);
            }
        }
    }
    if waves.len() == 1 + WAVES {
        let harden = |wave: &Vec<Monster>| wave.iter().copied().map(Monster::hardened).collect();
        let second: Vec<_> = waves[1..].iter().map(harden).collect();
        waves.extend(second);
    }
    if waves.len() != 1 + 2 * WAVES {
        mistakes.add(source.error(format!("too few waves; {form}")));
        return Vec::new();
    }
    waves.splice(1 + WAVES..1 + WAVES, [Vec::new(), Vec::new()]);
    waves
}

fn add_monsters(mut waves: Vec<Vec<Monster>>, module: &mut Module) {
    waves.resize(2 * CHECKPOINTS, Vec::new());
    for wave in &mut waves {
        wave.resize(SLOTS, Monster::default());
    }
    let monsters = waves.concat();
    let mut add = |name: &str, number: fn(&Monster) -> usize| {
        let numbers = monsters.iter().map(|monster| number(monster) as u64);
        module.add_table(&format!("monster_{name}"), numbers.collect());
    };
    add("kind", |monster| monster.kind);
    add("high", |monster| monster.high.into());
    add("x", |monster| monster.x);
    add("left_column", |monster| monster.left_column);
    add("right_column", |monster| monster.right_column);
    add("speed", |monster| monster.speed);
    add("health", |monster| monster.health);
    add("loot", |monster| monster.loot);
}

fn read_monster(
    line: &Line,
    words: &[&str],
    platforms: &[bool],
    checkpoint: usize,
) -> Result<Monster> {
    let &[kind, level, x, from, to, speed, health, ref loot @ ..] = words else {
        return Err(line.error("write a monster as KIND LEVEL X FROM TO SPEED HEALTH [LOOT]"));
    };
    let choose = |word: &str, choices: &[&str]| {
        let found = choices.iter().position(|c| c.eq_ignore_ascii_case(word));
        found.ok_or_else(|| {
            line.error(format!(
                "`{word}` is unknown; write {}",
                choices.join(" or ")
            ))
        })
    };
    let (kind, high) = (choose(kind, &KINDS)?, choose(level, &["low", "high"])? == 1);
    if high && KINDS[kind] == "queen" {
        return Err(line.error("the queen stays on the ground; write `low`"));
    }
    let from = line.integer(from, "FROM", 16..=288)?;
    let to = line.integer(to, "TO", from + PIECE_PX..=304)?;
    if from % PIECE_PX != 0 || to % PIECE_PX != 0 {
        return Err(line.error(format!("make FROM and TO multiples of {PIECE_PX}")));
    }
    let columns = from / PIECE_PX..to / PIECE_PX;
    let has_platform = |column| {
        // A faulty map has no columns, and is no fault of the monster's.
        platforms.get(checkpoint * COLUMNS_A_CHECKPOINT + column) != Some(&false)
    };
    if high && KINDS[kind] != "wasp" && !columns.clone().all(has_platform) {
        let fault = format!("world.txt has no platform all the way from {from} to {to}");
        return Err(line.error(format!("{fault}; shorten the range, or write `low`")));
    }
    Ok(Monster {
        kind,
        high,
        x: line.integer(x, "X", from..=to)?,
        // A monster stops on entering these.
        left_column: columns.start - 1,
        right_column: columns.end,
        speed: line.integer(speed, "SPEED", 0..=TOP_SPEED)?,
        health: line.integer(health, "HEALTH", 1..=TOP_HEALTH)?,
        loot: if loot.is_empty() {
            0
        } else {
            choose(&loot.join(" "), &LOOT)?
        },
    })
}

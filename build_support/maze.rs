//! Reads `maze1.txt`, `maze2.txt` and so on into the duck maze's ROM. `docs/games/maze.md` gives
//! the format.

#[allow(dead_code)]
#[path = "../src/games/maze/tuning.rs"]
mod tuning;

use std::collections::VecDeque;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use go_arcade_assets::{Line, Module, Source};

const MAX_MAZES: usize = 8;
/// In characters. Rooms are at odd places, counting from 0, and posts at even ones.
const WIDTH: usize = 27;
const HEIGHT: usize = 19;
/// Words in a row of the ROM, and rows in a maze.
const ROM_SIDE: usize = 16;
/// The y of the maze on the screen.
const TOP_PIXEL: u64 = 16;

const HEDGE: char = '#';
const PATH: char = '.';
const START: char = 'S';
const GOAL: char = 'G';
/// In the order of `floors.png`.
const FLOORS: [(char, &str); 4] = [
    (PATH, "path"),
    ('*', "flowers"),
    (START, "nest"),
    (GOAL, "pond"),
];

/// Column and row, in characters.
pub type Place = (usize, usize);

/// A maze that can be solved.
pub struct Maze {
    grid: Vec<Vec<char>>,
    /// The rooms of a shortest way from the start to the goal, both included.
    pub route: Vec<Place>,
}

/// Adds the tables of rooms and nests, `count` and `floor`.
pub fn compile(folder: &Path, module: &mut Module) -> Result<()> {
    let mazes = read_all(folder)?;
    let mut add_rooms = |name, fact: fn(&Maze, Place) -> u64| {
        let rooms =
            || (0..ROM_SIDE * ROM_SIDE).map(|i| (i % ROM_SIDE * 2 + 1, i / ROM_SIDE * 2 + 1));
        let facts = mazes
            .iter()
            .flat_map(|maze| rooms().map(move |room| fact(maze, room)));
        module.add_table(name, facts.collect());
    };
    add_rooms("north_hedges", |maze, (x, y)| {
        maze.is_solid((x, y - 1)).into()
    });
    add_rooms("west_hedges", |maze, (x, y)| {
        maze.is_solid((x - 1, y)).into()
    });
    add_rooms("floors", |maze, room| {
        let floor = FLOORS.iter().position(|floor| floor.0 == maze.at(room));
        floor.unwrap_or(0) as u64
    });
    let (rights, bottoms) = mazes.iter().map(|maze| last_pixel(maze.route[0])).unzip();
    module.add_table("nest_rights", rights);
    module.add_table("nest_bottoms", bottoms);
    module.add_constant("count", "mazes", mazes.len() as u64);
    for ((_, name), number) in FLOORS.iter().zip(0..) {
        module.add_constant("floor", name, number);
    }
    Ok(())
}

/// The folder's mazes, in order.
pub fn read_all(folder: &Path) -> Result<Vec<Maze>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
        let name = name.to_string_lossy();
        let middle = name
            .strip_prefix("maze")
            .and_then(|n| n.strip_suffix(".txt"));
        if let Some(number) = middle.and_then(|number| number.parse::<usize>().ok()) {
            files.push((number, path));
        }
    }
    files.sort();
    ensure!(
        !files.is_empty(),
        "{}: there is no maze; add maze1.txt",
        folder.display()
    );
    if let Some((_, extra)) = files.get(MAX_MAZES) {
        let name = extra.display();
        bail!("{name}: the ROM holds {MAX_MAZES} mazes; remove this one or another");
    }
    let sources = files.iter().map(|(_, path)| Source::read(path));
    sources
        .map(|source| Maze::parse(&source?, tuning::START_SECONDS))
        .collect()
}

impl Maze {
    /// Refuses a maze that cannot be drawn, or walked in less than `seconds`.
    pub fn parse(source: &Source, seconds: u64) -> Result<Self> {
        let lines: Vec<Line> = source.lines().collect();
        let last = (lines.last()).ok_or_else(|| source.error("it is empty; copy another maze"))?;
        if lines.len() != HEIGHT {
            let message = format!("the maze has {} rows; make it {HEIGHT}", lines.len());
            return Err(lines.get(HEIGHT).unwrap_or(last).error(message));
        }
        let rows = lines.iter().enumerate().map(|(y, line)| read_row(line, y));
        let mut maze = Self {
            grid: rows.collect::<Result<_>>()?,
            route: Vec::new(),
        };
        let start = maze.only(START, "start", &lines)?;
        let goal = maze.only(GOAL, "goal", &lines)?;
        maze.route = maze.shortest_route(start, goal).ok_or_else(|| {
            lines[goal.1].error("no way leads from the start to this goal; open a hedge")
        })?;

        let frames = (maze.route.len() as u64 - 1) * tuning::ROOM_PIXELS / tuning::SPEED;
        let needed = 2 * frames / tuning::FRAMES_IN_TWO_SECONDS + 1;
        if needed > seconds {
            return Err(lines[goal.1].error(format!(
                "this goal is {needed} seconds away, and the duck has {seconds}; \
                 shorten the way, or raise START_SECONDS in tuning.rs"
            )));
        }
        Ok(maze)
    }

    /// Whether there is a hedge or a post here. Outside the grid there is none.
    pub fn is_solid(&self, (x, y): Place) -> bool {
        self.at((x, y)) == HEDGE
    }

    fn at(&self, (x, y): Place) -> char {
        *self.grid.get(y).and_then(|row| row.get(x)).unwrap_or(&PATH)
    }

    fn only(&self, mark: char, what: &str, lines: &[Line]) -> Result<Place> {
        let places = (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y)));
        let found: Vec<Place> = places.filter(|&place| self.at(place) == mark).collect();
        match found[..] {
            [place] => Ok(place),
            [] => Err(lines[0].error(format!("the maze has no {what}; put `{mark}` in a room"))),
            [_, (_, y), ..] => Err(lines[y].error(format!("a second {what}; keep one `{mark}`"))),
        }
    }

    fn shortest_route(&self, start: Place, goal: Place) -> Option<Vec<Place>> {
        let mut seen = vec![start];
        let mut routes = VecDeque::from([vec![start]]);
        while let Some(route) = routes.pop_front() {
            let (x, y) = route[route.len() - 1];
            if (x, y) == goal {
                return Some(route);
            }
            for side in [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)] {
                if self.is_solid(side) {
                    continue;
                }
                let room = (2 * side.0 - x, 2 * side.1 - y);
                if !seen.contains(&room) {
                    seen.push(room);
                    routes.push_back([&route[..], &[room]].concat());
                }
            }
        }
        None
    }
}

/// The screen's x and y of a room's bottom right pixel.
fn last_pixel((x, y): Place) -> (u64, u64) {
    let along = |place: usize| (place as u64 / 2 + 1) * tuning::ROOM_PIXELS - 1;
    (along(x), TOP_PIXEL + along(y))
}

fn read_row(line: &Line, y: usize) -> Result<Vec<char>> {
    let row = line.text.trim_start().to_ascii_uppercase();
    let row: Vec<char> = row.replace(' ', ".").chars().collect();
    if row.len() != WIDTH {
        let width = row.len();
        return Err(line.error(format!("the row has {width} characters; make it {WIDTH}")));
    }
    for (x, &mark) in row.iter().enumerate() {
        let (what, allowed) = if [0, WIDTH - 1].contains(&x) || [0, HEIGHT - 1].contains(&y) {
            ("on the border", vec![HEDGE])
        } else {
            match x % 2 + y % 2 {
                0 => ("a post", vec![HEDGE]),
                1 => ("between rooms", vec![HEDGE, PATH]),
                _ => ("a room", FLOORS.map(|floor| floor.0).to_vec()),
            }
        };
        if !allowed.contains(&mark) {
            let allowed: Vec<String> = allowed.iter().map(|mark| format!("`{mark}`")).collect();
            return Err(line.error(format!(
                "character {} is {what}; write {}, not `{mark}`",
                x + 1,
                allowed.join(" or ")
            )));
        }
    }
    Ok(row)
}

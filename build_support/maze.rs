//! Reads `maze1.txt`, `maze2.txt` and so on into the duck maze's ROM. `docs/games/maze.md` gives
//! the format.

#[allow(dead_code)]
#[path = "../src/games/maze/tuning.rs"]
mod tuning;

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use go_arcade_assets::{Line, Mistakes, Module, Source};

const MAX_MAZES: usize = 8;
/// In characters. Rooms are at odd places, counting from 0, and posts at even ones.
const WIDTH: usize = 27;
const HEIGHT: usize = 19;
/// Words in a row of the ROM, and rows in a maze.
const ROM_SIDE: usize = 16;
/// The y of the maze on the screen.
const TOP_PIXEL: u64 = 16;
/// Where the ducklings and foxes that a maze lacks are kept.
const OFF_SCREEN: (u64, u64) = (0, 255);

const HEDGE: char = '#';
const PATH: char = '.';
const START: char = 'S';
const GOAL: char = 'G';
const DUCKLING: char = 'D';
const FOX: char = 'F';
/// Each maze has sprites for its ducklings and the duck, then for its foxes and the duck again.
const SPRITES_A_KIND: usize = tuning::MOST_OF_A_KIND + 1;
const PROWL_ROOMS: usize = tuning::PROWL_ROOMS as usize;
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
    pub ducklings: Vec<Place>,
    /// The left end of each fox's beat.
    pub foxes: Vec<Place>,
    /// The rooms of a quickest way from the start, by every duckling and clear of the foxes, to the
    /// goal. A room that repeats is a wait.
    pub route: Vec<Place>,
}

/// Adds the tables of rooms, nests, ducklings and foxes, `count` and `floor`.
pub fn compile(folder: &Path, module: &mut Module) -> Result<()> {
    let mut mistakes = Mistakes::default();
    let mazes = mistakes.note(read_all(folder)).unwrap_or_default();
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
    let (xs, ys) = mazes.iter().flat_map(Maze::sprite_starts).unzip();
    module.add_table("start_xs", xs);
    module.add_table("start_ys", ys);
    let ducklings = mazes.iter().map(|maze| maze.ducklings.len() as u64);
    module.add_table("ducklings", ducklings.collect());
    // With no maze, the rule for the last one must still compile.
    module.add_constant("count", "mazes", mazes.len().max(1) as u64);
    for ((_, name), number) in FLOORS.iter().zip(0..) {
        module.add_constant("floor", name, number);
    }
    mistakes.check()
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
    let mut mistakes = Mistakes::default();
    let read = |path| Maze::parse(&Source::read(path)?, tuning::START_SECONDS);
    let mazes = Vec::from_iter(
        files
            .iter()
            .filter_map(|(_, path)| mistakes.note(read(path))),
    );
    mistakes.check().map(|()| mazes)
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
        let mut mistakes = Mistakes::default();
        let rows = lines.iter().enumerate().map(|(y, line)| read_row(line, y));
        let mut maze = Self {
            grid: rows.filter_map(|row| mistakes.note(row)).collect(),
            ducklings: Vec::new(),
            foxes: Vec::new(),
            route: Vec::new(),
        };
        mistakes.check()?;
        let start = maze.only(START, "start", &lines)?;
        let goal = maze.only(GOAL, "goal", &lines)?;
        (maze.ducklings, maze.foxes) = (maze.all(DUCKLING), maze.all(FOX));
        maze.check_company(&lines)?;
        maze.route = maze.quickest_route(start, goal).ok_or_else(|| {
            let way = match (maze.ducklings.is_empty(), maze.foxes.is_empty()) {
                (true, true) => "to this goal; open a hedge",
                (false, true) => "by every duckling to this goal; open a hedge",
                _ => {
                    "by every duckling and past the foxes to this goal; open a hedge, or move a fox"
                }
            };
            lines[goal.1].error(format!("no way leads from the start {way}"))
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

    fn all(&self, mark: char) -> Vec<Place> {
        let places = (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y)));
        places.filter(|&place| self.at(place) == mark).collect()
    }

    fn only(&self, mark: char, what: &str, lines: &[Line]) -> Result<Place> {
        match self.all(mark)[..] {
            [place] => Ok(place),
            [] => Err(lines[0].error(format!("the maze has no {what}; put `{mark}` in a room"))),
            [_, (_, y), ..] => Err(lines[y].error(format!("a second {what}; keep one `{mark}`"))),
        }
    }

    fn check_company(&self, lines: &[Line]) -> Result<()> {
        let (mut mistakes, most) = (Mistakes::default(), tuning::MOST_OF_A_KIND);
        for (places, kind) in [(&self.ducklings, "ducklings"), (&self.foxes, "foxes")] {
            if let Some(&(_, y)) = places.get(most) {
                mistakes.add(lines[y].error(format!("too many {kind}; keep at most {most}")));
            }
        }
        for &(x, y) in &self.foxes {
            if (x..=x + 2 * PROWL_ROOMS).any(|x| [HEDGE, START].contains(&self.at((x, y)))) {
                mistakes.add(lines[y].error(format!(
                    "the fox at character {} walks {PROWL_ROOMS} rooms to its right; \
                     keep hedges and the start out of its way",
                    x + 1
                )));
            }
        }
        mistakes.check()
    }

    /// Whether going from one room to another, as step number `step` of a route, meets a fox.
    fn meets_fox(&self, step: usize, from: Place, to: Place) -> bool {
        self.foxes.iter().any(|&(x, y)| {
            let fox = |step: usize| {
                let walked = step % (2 * PROWL_ROOMS);
                (x + 2 * walked.min(2 * PROWL_ROOMS - walked), y)
            };
            fox(step) == to || (fox(step - 1), fox(step)) == (to, from)
        })
    }

    fn quickest_route(&self, start: Place, goal: Place) -> Option<Vec<Place>> {
        let mut seen = HashSet::new();
        let mut routes = VecDeque::from([(vec![start], self.ducklings.clone())]);
        while let Some((route, lost)) = routes.pop_front() {
            let (x, y) = route[route.len() - 1];
            if (x, y) == goal && lost.is_empty() {
                return Some(route);
            }
            for side in [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1), (x, y)] {
                if self.is_solid(side) {
                    continue;
                }
                let (room, step) = ((2 * side.0 - x, 2 * side.1 - y), route.len());
                let lost = Vec::from_iter(lost.iter().copied().filter(|&place| place != room));
                if !self.meets_fox(step, (x, y), room)
                    && seen.insert((room, lost.clone(), step % (2 * PROWL_ROOMS)))
                {
                    routes.push_back(([&route[..], &[room]].concat(), lost));
                }
            }
        }
        None
    }

    /// As `company.rs` reads them.
    fn sprite_starts(&self) -> Vec<(u64, u64)> {
        let mut starts = Vec::from_iter(self.ducklings.iter().copied().map(last_pixel));
        starts.resize(SPRITES_A_KIND, OFF_SCREEN);
        let dens = self.foxes.iter().copied().map(last_pixel);
        starts.extend(dens.map(|(right, bottom)| (right - 16, bottom)));
        starts.resize(2 * SPRITES_A_KIND, OFF_SCREEN);
        starts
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
                _ => (
                    "a room",
                    [&FLOORS.map(|floor| floor.0)[..], &[DUCKLING, FOX]].concat(),
                ),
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

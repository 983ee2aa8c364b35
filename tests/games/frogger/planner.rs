//! Plans a frog's way with a model of the lanes, and then plays it on the switches alone.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use go_arcade::Player;
use go_arcade::games::frogger::art::{LANES, STRIPS, block};
use go_arcade::games::frogger::tuning::{DIVE, FIRST_SNAKE_LAYOUT, SNAKE_SPEED};

const FORESIGHT_FRAMES: usize = 900;
const HOP_FRAMES: usize = 4;
/// Waits after each hop of a crossing: five hops a second, which a thumb can match.
const HUMAN_RESTS: usize = 2;
/// A switch, and the cells that it hops across and down. With none, the frog waits as long.
const MOVES: [(&str, i64, i64); 5] = [
    ("sw1", 0, -1),
    ("", 0, 0),
    ("sw2", -1, 0),
    ("sw3", 1, 0),
    ("sw4", 0, 1),
];

/// A frog that has landed, `frame` frames from now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub frame: usize,
    pub lane: i64,
    pub x: i64,
}

/// Where the frog is.
pub fn frog(player: &Player) -> Spot {
    Spot {
        frame: 0,
        lane: player.signal("game.state.frog.y") as i64 / 4,
        x: player.signal("game.state.frog.x") as i64,
    }
}

/// What the lanes will do.
pub struct Forecast {
    classic: bool,
    first_frame: u64,
    /// Its x now, in a level that has one.
    snake: Option<i64>,
    words: &'static [u64],
    /// By lane, then frame; not wrapped round.
    scrolls: Vec<Vec<i64>>,
}

impl Forecast {
    pub fn new(player: &Player) -> Self {
        let classic = player.signal("game.state.classic");
        let level = 8 * classic + player.signal("game.state.level.layout");
        let words = &LANES[16 * level as usize..][..16];
        let first_frame = player.signal("frames");
        let scrolls = words.iter().enumerate().map(|(lane, word)| {
            let mut scrolls = vec![player.memory("game.scrolls", 16 + lane) as i64];
            for frame in 0..FORESIGHT_FRAMES + HOP_FRAMES {
                let eighths = ((first_frame as usize + frame) as u8).reverse_bits() >> 5;
                let pixels = ((word >> 8 & 63) as i64 + 7 - i64::from(eighths)) / 8;
                scrolls.push(scrolls[frame] + if word >> 14 & 1 == 1 { -pixels } else { pixels });
            }
            scrolls
        });
        Self {
            classic: classic == 1,
            snake: (FIRST_SNAKE_LAYOUT..8)
                .contains(&level)
                .then(|| player.signal("game.state.snake.x") as i64),
            first_frame,
            words,
            scrolls: scrolls.collect(),
        }
    }

    fn is_river(&self, lane: i64) -> bool {
        !self.classic && lane < 7
    }

    /// The block that is `right` pixels from the left edge of a frog at `spot`.
    pub fn block(&self, spot: Spot, right: i64) -> u64 {
        let word = self.words[spot.lane as usize];
        let x = spot.x + right + self.scrolls[spot.lane as usize][spot.frame];
        let x = if word >> 14 & 1 == 1 { -1 - x } else { x };
        let piece = STRIPS[4 * (word & 255) as usize + x.rem_euclid(320) as usize / 16];
        4 * piece + u64::from(self.is_river(spot.lane)) * block::WATER
    }

    pub fn turtles_are_under(&self, frame: usize) -> bool {
        DIVE[(self.first_frame as usize + frame) / 32 % 8] == 3
    }

    /// How far the snake's left edge is to the right of a frog's at `spot`.
    pub fn snake_from(&self, spot: Spot) -> Option<i64> {
        let x = self.snake? - SNAKE_SPEED as i64 * spot.frame as i64;
        Some((x - spot.x + 256).rem_euclid(512) - 256)
    }

    fn is_clear(&self, spot: Spot) -> bool {
        let under = [0, 15].map(|right| self.block(spot, right));
        (0..304).contains(&spot.x)
            && match (self.is_river(spot.lane), spot.lane) {
                (true, 1) => (spot.x % 64 - 24).abs() <= 6,
                (true, _) => !under.contains(&block::ALLIGATOR),
                (false, 7) => self.snake_from(spot).is_none_or(|far| far.abs() > 12),
                (false, _) => under.iter().all(|&b| b == block::ROAD || b >= block::GRASS),
            }
    }

    fn bears(&self, spot: Spot) -> bool {
        [5, 10].iter().all(|&right| match self.block(spot, right) {
            block::WATER => false,
            block::DIVER => !self.turtles_are_under(spot.frame),
            _ => true,
        })
    }

    /// Where a move ends, if the frog is sure to be alive until its last frame.
    fn after(&self, from: Spot, across: i64, down: i64) -> Option<Spot> {
        let lane = from.lane + down;
        let mut now = from;
        let unharmed = self.is_clear(from) && self.bears(from);
        let is_blocked = across < 0 && from.x < 16 || across > 0 && from.x > 280;
        if !unharmed || !(1..=13).contains(&lane) || is_blocked {
            return None;
        }
        for step in 1..=HOP_FRAMES {
            if self.is_river(from.lane) && (step == 1 || down == 0) {
                let scrolls = &self.scrolls[from.lane as usize];
                now.x -= scrolls[now.frame + 1] - scrolls[now.frame];
            }
            now.x += 4 * across;
            now.frame += 1;
            let safe = self.is_clear(now)
                && self.is_clear(Spot { lane, ..now })
                && ((across, down) != (0, 0) || self.bears(now));
            if step < HOP_FRAMES && !safe {
                return None;
            }
        }
        Some(Spot { lane, ..now })
    }

    /// Where a frog is once it has sat still for `rests` moves, if it is alive.
    fn after_resting(&self, landed: Spot, rests: usize) -> Option<Spot> {
        (0..rests).try_fold(landed, |spot, _| self.after(spot, 0, 0))
    }
}

/// Takes the frog, alive, to a spot that `is_goal`, which need not itself be safe.
pub fn travel(player: &mut Player, is_goal: impl Fn(&Forecast, Spot) -> bool) {
    travel_with_rests(player, 0, is_goal);
}

fn travel_with_rests(player: &mut Player, rests: usize, is_goal: impl Fn(&Forecast, Spot) -> bool) {
    let forecast = Forecast::new(player);
    let mut seen = HashSet::new();
    let mut open = BinaryHeap::from([Reverse((0, frog(player), Vec::new()))]);
    while let Some(Reverse((_, spot, switches))) = open.pop() {
        if is_goal(&forecast, spot) {
            for switch in switches {
                player.tap(switch);
            }
            return assert_eq!(frog(player), Spot { frame: 0, ..spot });
        }
        for (switch, across, down) in MOVES {
            let is_last_hop = spot.lane + down == 1;
            let rests = if switch.is_empty() || is_last_hop {
                0
            } else {
                rests
            };
            if spot.frame + HOP_FRAMES * rests < FORESIGHT_FRAMES
                && spot.lane > 1
                && let Some(landed) = forecast.after(spot, across, down)
                && let Some(next) = forecast.after_resting(landed, rests)
                && seen.insert(next)
            {
                let cost = next.frame as i64 + 12 * next.lane;
                let switches = [&switches[..], &[switch], &vec![""; rests]].concat();
                open.push(Reverse((cost, next, switches)));
            }
        }
    }
    panic!("there is no way on from {:?}", frog(player));
}

/// Crosses to the far bank or an empty home at a person's pace, and waits for the next frog.
pub fn cross(player: &mut Player) {
    let homes = player.signal("game.state.homes");
    travel_with_rests(player, HUMAN_RESTS, |forecast, spot| {
        spot.lane == 1 && forecast.is_clear(spot) && homes >> (spot.x / 64) & 1 == 0
    });
    player.run_until(40, |player| frog(player).lane == 13);
}

//! A player who watches the screen, and players who do not.

use std::collections::VecDeque;

use go_arcade::games::slug::actor::Kind;

use super::scene::{Hero, Thing};

pub const REACTION_FRAMES: usize = 15;

/// Knows where the hero is, but sees all else as it was a quarter of a second ago, and goes by
/// rules of thumb. It needs only the four keys that the switches stand for.
#[derive(Default)]
pub struct LatePlayer {
    seen: VecDeque<Vec<Thing>>,
}

impl LatePlayer {
    /// Of `w a d s`.
    pub fn keys(&mut self, hero: Hero, things: Vec<Thing>) -> String {
        self.seen.push_back(things);
        if self.seen.len() <= REACTION_FRAMES {
            return String::new();
        }
        let things = self.seen.pop_front().unwrap();
        let run = |rightward| if rightward { "d" } else { "a" };
        let distance = |thing: &Thing| (thing.x - hero.x).abs();
        let is_coming = |thing: &Thing| thing.rightward == (thing.x < hero.x);
        let is_level = |thing: &Thing| (thing.y - hero.y).abs() < 24;
        let monsters = || things.iter().filter(|thing| thing.is_monster());
        let shots = || things.iter().filter(|thing| thing.is_flying_shot());
        let level_shots =
            || shots().filter(|shot| shot.standing && is_level(shot) && is_coming(shot));
        let room = |rightward: bool| {
            let in_the_way = monsters().filter(|it| is_level(it) && (it.x > hero.x) == rightward);
            in_the_way
                .map(distance)
                .fold(if rightward { 304 - hero.x } else { hero.x - 16 }, i64::min)
        };

        let lob =
            shots().find(|shot| !shot.standing && shot.y < hero.y - 40 && distance(shot) < 20);
        let low_shot = level_shots()
            .any(|shot| shot.kind != Kind::Hopper && (30..84).contains(&distance(shot)));
        let high_shot = level_shots().any(|shot| shot.kind == Kind::Hopper && distance(shot) < 76);
        let target = monsters().min_by_key(|it| {
            distance(it)
                + if is_level(it) || it.kind.is_tall() {
                    0
                } else {
                    120
                }
        });
        let loot = things.iter().find(|thing| thing.is_loot());
        // Off a platform, by its nearer end or not.
        let get_down = run(hero.x < 24 || hero.rightward && hero.x < 296);

        let keys = match (lob, target) {
            (Some(lob), _) => {
                let away = if distance(lob) < 8 {
                    room(true) > room(false)
                } else {
                    lob.x < hero.x
                };
                format!("{}s", run(away))
            }
            _ if high_shot && !low_shot => "ad".into(),
            (_, _)
                if loot.is_some_and(|it| {
                    target.is_none() || distance(it) + 32 < room(it.x > hero.x)
                }) =>
            {
                if hero.y < 200 && hero.standing {
                    get_down
                } else {
                    run(loot.unwrap().x > hero.x)
                }
                .into()
            }
            (_, None) => run(true).into(),
            (_, Some(it)) => {
                let (towards, gap) = (it.x > hero.x, distance(it));
                let width = if it.kind == Kind::Queen { 16 } else { 0 };
                if it.standing && it.y > hero.y + 32 && hero.standing {
                    get_down.into()
                } else if !it.standing
                    && it.y < hero.y - 12
                    && is_coming(it)
                    && gap < 56 + width
                    && room(!towards) > 16
                {
                    run(!towards).into()
                } else if it.standing && it.y < hero.y - 32 && hero.standing {
                    let lead = if is_coming(it) { 44 } else { 0 };
                    if gap < lead { "ads" } else { run(towards) }.into()
                } else if hero.rightward != towards || gap > 150 {
                    run(towards).into()
                } else {
                    "s".into()
                }
            }
        };
        if low_shot { keys + "w" } else { keys }
    }
}

/// Keys that go down and up by the clock: each is `(key, period, first frame, frames down)`.
#[derive(Clone, Debug)]
pub struct Pattern(pub Vec<(char, u64, u64, u64)>);

impl Pattern {
    pub fn keys(&self, frame: u64) -> String {
        let is_down =
            |&&(_, period, first, frames): &&_| (frame + period - first) % period < frames;
        self.0.iter().filter(is_down).map(|(key, ..)| key).collect()
    }

    /// Runs right and left in turn, always attacking, and perhaps jumping and ducking too.
    pub fn random(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (right, left) = (rng.u64(20..260), rng.u64(0..120));
        let left = left.min(right - 10);
        let (both, still) = (
            rng.u64(0..2) * rng.u64(0..40),
            rng.u64(0..2) * rng.u64(0..60),
        );
        let period = right + both + left + still;
        let mut keys = vec![
            ('d', period, 0, right + both),
            ('a', period, right, both + left),
        ];
        keys.push(('w', rng.u64(20..150), 0, rng.u64(0..2) * 10));
        keys.extend(
            ["s", "k", "jk", "sk"][rng.usize(..4)]
                .chars()
                .map(|key| (key, 1, 0, 1)),
        );
        Self(keys)
    }
}

//! Bug Storm, played through its pins. The players read places out of the circuit.

mod balance;
mod fights;
mod levels;
mod missions;
mod moves;
mod players;
mod scene;
mod shots;

use go_arcade::games::slug::art;
use go_arcade::games::slug::tuning::*;
use go_arcade::{Picture, Player};

use self::scene::*;
use crate::power_on;

const UNIFORM: [u8; 3] = [2, 5, 6];
const HEART: [u8; 3] = [7, 1, 2];

fn hero(player: &Player) -> Hero {
    let read = |name| player.signal(&format!("game.battle.hero.{name}"));
    Hero {
        x: read("x") as i64,
        y: read("height.y") as i64,
        rightward: read("rightward") == 1,
        standing: read("height.standing") == 1,
        health: read("health"),
    }
}

fn camera(player: &Player) -> u64 {
    player.signal("game.battle.camera.x")
}

fn checkpoint(player: &Player) -> u64 {
    player.signal("game.battle.camera.checkpoint")
}

fn things(player: &Player) -> Vec<Thing> {
    things_in(checkpoint(player), |address| {
        player.memory("game.roster", address.index()).into()
    })
}

/// The living monsters.
fn monsters(player: &Player) -> Vec<Thing> {
    things(player)
        .into_iter()
        .filter(Thing::is_monster)
        .collect()
}

/// Its x and y, while it flies.
fn rocket(player: &Player) -> Option<(i64, i64)> {
    let place = player.signal("game.battle.weapons.rocket") as i64;
    (player.signal("game.battle.weapons.fuel.left") > 0).then_some((place & 511, place >> 9 & 255))
}

fn started() -> Player {
    let mut player = power_on("slug");
    player.tap("enter");
    player
}

/// Skips to the frame in which wave `number` arrives.
fn at_wave(number: u64) -> Player {
    let mut player = started();
    player.set_signal(
        "game.battle.camera.x",
        256 * (number % MISSION_CHECKPOINTS) - RUN_SPEED,
    );
    player.set_signal("game.battle.camera.checkpoint", number - 1);
    player
        .set_signal("game.battle.hero.x", FOLLOW_RIGHT_X)
        .run(1);
    player
}

/// Skips the warning too.
fn dropping(wave: u64) -> Player {
    let mut player = at_wave(wave);
    player
        .set_signal("game.battle.camera.warning.left", 0)
        .run(1);
    player
}

fn landed(wave: u64) -> Player {
    let mut player = dropping(wave);
    player.run_until(60, |player| monsters(player)[0].standing);
    player
}

/// The places in the 320x240 picture that have `colour`, on these rows.
fn pixels_of(picture: &Picture, colour: [u8; 3], rows: std::ops::Range<usize>) -> Vec<[usize; 2]> {
    rows.flat_map(|y| (0..320).map(move |x| [x, y]))
        .filter(|[x, y]| picture.pixel(2 * x, 2 * y) == colour)
        .collect()
}

fn uniform(player: &Player) -> Vec<[usize; 2]> {
    pixels_of(&player.picture(), UNIFORM, 64..240)
}

fn hearts(player: &Player) -> usize {
    let picture = player.picture();
    let is_full = |column: &usize| picture.pixel(16 * column + 6, 22) == HEART;
    (0..10).filter(is_full).count()
}

/// What must hold from any frame of a mission to the next.
struct Referee {
    camera: u64,
    health: u64,
    monsters: Vec<Thing>,
    kills: usize,
}

impl Referee {
    fn new(player: &Player) -> Self {
        Self {
            camera: camera(player),
            health: hero(player).health,
            monsters: monsters(player),
            kills: 0,
        }
    }

    fn check(&mut self, player: &Player) {
        let (hero, now) = (hero(player), Self::new(player));
        assert!(
            (12..=306).contains(&hero.x) && (48..=GROUND).contains(&hero.y),
            "{hero:?}"
        );
        assert!(
            !hero.standing || [GROUND, PLATFORM].contains(&hero.y),
            "{hero:?}"
        );
        assert!(now.health == FULL_HEALTH || (0..=1).contains(&(self.health - now.health)));

        for thing in things(player) {
            assert!((16..GROUND + 8).contains(&thing.y), "{thing:?}");
        }

        let most = if self.monsters.is_empty() {
            2 * RUN_SPEED
        } else {
            0
        };
        assert!(
            now.camera.abs_diff(self.camera) <= most,
            "the view ran on to {}",
            now.camera
        );
        if now.monsters.len() > self.monsters.len() {
            assert!(self.monsters.is_empty() && now.monsters.len() >= 2);
            assert_eq!(now.camera % 256, 0);
            assert!(now.monsters.iter().all(|monster| monster.y == SKY_Y as i64));
        }
        for monster in &now.monsters {
            let left = art::MONSTER_LEFT_COLUMN[monster.number] as i64 * 16 + 14;
            let right = art::MONSTER_RIGHT_COLUMN[monster.number] as i64 * 16 + 1;
            assert!(
                (left..=right).contains(&monster.x) && monster.y <= GROUND,
                "{monster:?}"
            );
        }

        let kills = self.kills + self.monsters.len().saturating_sub(now.monsters.len());
        let score = 10 * player.signal("game.battle.kills.digits[1]")
            + player.signal("game.battle.kills.digits[0]");
        assert_eq!(score, kills as u64);
        *self = Self { kills, ..now };
    }
}

//! The rules, called directly.

use super::actor::{Actor, Kind, Orders};
use super::battle::Wishes;
use super::camera::Camera;
use super::hero::Hero;
use super::monster::Cue;
use super::place::{Gap, Height, Place};
use super::tuning::*;
use crate::prelude::*;

fn place(x: u64, y: u64) -> Place {
    Place {
        x: bits(x),
        y: bits(y),
        rightward: true,
    }
}

#[test]
fn whatever_falls_lands_on_the_first_floor_below_it() {
    for y in 0..GROUND_Y {
        for has_platform in [false, true] {
            let mut height = Height {
                y: bits(y),
                ..Height::default()
            };
            for _ in 0..60 {
                height.fall();
                height.land(has_platform);
            }
            let is_caught = has_platform && y < PLATFORM_Y + TILE_PX;
            assert_eq!(
                height,
                Height::on(if is_caught { PLATFORM_Y } else { GROUND_Y }),
                "from {y}"
            );
        }
    }
}

#[test]
fn a_touch_is_as_near_as_the_tuning_says_to_within_four_pixels() {
    for (kind, reach) in [
        (Kind::Crawler, TOUCH_PX),
        (Kind::Queen, TOUCH_PX + QUEEN_EXTRA_PX),
    ] {
        for (hero, monster) in (0..320)
            .step_by(7)
            .flat_map(|x| (0..320).map(move |other| (x, other)))
        {
            let touches =
                Gap::between(place(hero, GROUND_Y), place(monster, GROUND_Y)).touches(kind);
            let distance = hero.abs_diff(monster) as i64;
            assert!(
                if touches {
                    distance < reach + 4
                } else {
                    distance > reach - 4
                },
                "{hero} {monster}"
            );
        }
    }
}

#[test]
fn a_hurt_hero_is_safe_for_a_while() {
    let mut hero = Hero::at_start();
    assert!(hero.suffer(true));
    for _ in 0..SAFE_FRAMES {
        assert!(!hero.suffer(true));
        hero.steer(Wishes::default());
        hero.stride();
        hero.land(false);
    }
    assert!(hero.x < bits(START_X) && !hero.knocked && hero.suffer(true));
    assert_eq!(hero.health, FULL_HEALTH - 2);
}

#[test]
fn the_view_keeps_the_heros_place_in_the_world_and_stops_at_each_checkpoint_once() {
    let (mut rng, mut camera, mut arrivals) = (fastrand::Rng::with_seed(1), Camera::default(), 0);
    while !camera.is_at_a_missions_end() {
        let mut x = bits(rng.u64(16..304));
        let in_world = camera.x.to_u64() + x.to_u64();
        camera.follow(&mut x);
        assert_eq!(camera.x.to_u64() + x.to_u64(), in_world);
        if camera.warning.is_running() {
            camera.count_down(false);
            arrivals += 1;
            assert_eq!(camera.x, arrivals * CHECKPOINT_PX);
        }
    }
}

#[test]
fn no_monster_leaves_its_range_however_it_is_wounded() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (kind, speed) in [Kind::Crawler, Kind::Hopper]
        .into_iter()
        .flat_map(|kind| (1..8).map(move |speed| (kind, speed)))
    {
        let orders = Orders {
            left_column: bits(3),
            right_column: bits(8),
            speed: bits(speed),
            high: false,
            kind,
        };
        let mut monster = Actor {
            x: bits(400),
            health: bits(15),
            ..Actor::default()
        };
        for frame in 0..1000 {
            monster.think(
                orders,
                frame / 200 % 2 == 0,
                Cue {
                    jump: rng.u8(..) < 9,
                    ..Cue::default()
                },
            );
            if !monster.hurt && monster.health > bits(1) && rng.u8(..) < 3 {
                assert!(!monster.wound(false));
            }
            if monster.can_walk(orders) {
                monster.stride(orders);
            }
            monster.height.fall();
            monster.recover();
            monster.height.land(false);
            assert!(
                (62..=129).contains(&monster.place().x.to_u64()),
                "{monster:?}"
            );
        }
    }
}

#[test]
fn the_rosters_words_hold_a_whole_monster() {
    for word in (0..1 << 16).step_by(7).map(bits) {
        let mut monster = Actor::default();
        monster.load_height(word);
        monster.load_track(!word);
        assert_eq!((monster.word(true), monster.word(false)), (word, !word));
        assert_eq!(Bits::<16>::from(Orders::from_word(word)), word);
    }
}

#[test]
fn a_heavy_wound_takes_two_points_but_no_more_than_there_are() {
    for (health, damage) in (1..16_u64).flat_map(|health| [(health, 1), (health, 2)]) {
        let mut monster = Actor {
            health: bits(health),
            ..Actor::default()
        };
        assert_eq!(monster.wound(damage == 2), health <= damage);
        assert_eq!(monster.health, health.saturating_sub(damage));
    }
}

#[test]
fn every_monster_shoots_and_only_after_winding_up() {
    for (slot, kind) in [
        (0, Kind::Queen),
        (0, Kind::Hopper),
        (1, Kind::Wasp),
        (2, Kind::Wasp),
        (3, Kind::Crawler),
    ] {
        let cue = |frames: u64| Cue::at(bits(frames % 256), bits(slot), kind);
        let times = (256..512).filter(|&frames| cue(frames).shoot);
        let count = times
            .inspect(|frames| assert!(cue(frames - 16).wind_up))
            .count();
        assert_eq!(count, if kind == Kind::Queen { 64 } else { 32 });
    }
}

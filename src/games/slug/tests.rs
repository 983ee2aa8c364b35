//! The rules, called directly.

use super::camera::Camera;
use super::hero::Hero;
use super::monster::{Kind, Monster, Orders};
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
        hero.steer(false, false);
        hero.stride();
        hero.land(false);
    }
    assert!(hero.x < bits(START_X) && !hero.knocked && hero.suffer(true));
    assert_eq!(hero.health, FULL_HEALTH - 2);
}

#[test]
fn the_view_keeps_the_heros_place_in_the_world_and_stops_at_each_checkpoint_once() {
    let (mut rng, mut camera, mut arrivals) = (fastrand::Rng::with_seed(1), Camera::default(), 0);
    while camera.checkpoint != LAST_CHECKPOINT {
        let mut x = bits(rng.u64(16..304));
        let in_world = camera.x.to_u64() + x.to_u64();
        camera.follow(&mut x);
        assert_eq!(camera.x.to_u64() + x.to_u64(), in_world);
        if std::mem::take(&mut camera.arrived) {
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
        let mut monster = Monster {
            x: bits(400),
            health: bits(15),
            ..Monster::default()
        };
        for frame in 0..1000 {
            monster.think(orders, frame / 200 % 2 == 0, rng.u8(..) < 9);
            if !monster.hurt && monster.health > bits(1) && rng.u8(..) < 3 {
                assert!(!monster.wound());
            }
            monster.stride(orders);
            monster.land(orders);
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
        let mut monster = Monster::default();
        monster.load_height(word);
        monster.load_track(!word);
        assert_eq!((monster.height_word(), monster.track_word()), (word, !word));
        assert_eq!(Bits::<16>::from(Orders::from_word(word)), word);
    }
}

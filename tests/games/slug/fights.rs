//! Weapons, monsters and health.

use std::collections::BTreeSet;

use super::*;

/// The first wave has landed, and the hero faces its first crawler from `distance` to the left.
fn facing_a_crawler(landed: &Player, distance: i64) -> Player {
    let mut player = landed.clone();
    let x = monsters(&player)[0].x - distance;
    player.set_signal("game.battle.hero.x", x as u64);
    player.set_signal("game.battle.hero.rightward", (distance > 0).into());
    player
}

#[test]
fn a_rocket_flies_level_until_its_range_ends() {
    for (x, turn, way) in [(32, "d", 1), (120, "a", -1)] {
        let mut player = started();
        player.set_signal("game.battle.hero.x", x).tap(turn);
        let mut flight = Vec::new();
        player.press("k").run(1).release("k").press("w");
        player.run_until(40, |player| {
            flight.extend(rocket(player));
            rocket(player).is_none()
        });
        assert!(flight.iter().all(|&(_, y)| y == GROUND));
        let step = way * ROCKET_SPEED as i64;
        assert!(flight.windows(2).all(|pair| pair[1].0 - pair[0].0 == step));
        // Going left, it meets the screen's edge first.
        assert_eq!(
            flight.len() as u64,
            if way > 0 { ROCKET_FRAMES.into() } else { 20 }
        );
    }
}

#[test]
fn either_weapon_kills_a_crawler_at_one_hit_in_either_direction() {
    let landed = landed(1);
    for (control, distance, is_rocket) in [
        ("j", 26, false),
        ("j", -26, false),
        ("k", 60, true),
        ("k", -40, true),
        ("sw4", 26, false),
        ("sw4", -26, false),
        ("sw4", 60, true),
        ("pad_b", 26, false),
        ("pad_b", 60, true),
    ] {
        let mut player = facing_a_crawler(&landed, distance);
        player.run(1).press(control).run(1).release(control);
        assert_eq!(rocket(&player).is_some(), is_rocket, "{control} {distance}");
        player.run_until(12, |player| monsters(player).len() == 1);
        assert_eq!(rocket(&player), None);
        player.run(2).assert_shows("SCORE 0100");
        assert_eq!((player.digits().as_str(), hearts(&player)), ("01", 7));
    }
}

#[test]
fn the_blade_misses_what_is_behind_or_too_far() {
    let landed = landed(1);
    for (distance, rightward) in [(48, 1), (-24, 1), (28, 0)] {
        let mut player = facing_a_crawler(&landed, distance);
        player
            .set_signal("game.battle.hero.rightward", rightward)
            .hold("j", 10);
        assert_eq!(player.digits(), "00", "{distance}");
    }
}

#[test]
fn crawlers_drop_straight_down_and_then_patrol_at_their_speeds() {
    let mut player = dropping(2);
    player.set_signal("game.battle.hero.x", 136);
    let dropped = monsters(&player);
    player.run(25);
    for (then, now) in dropped.iter().zip(monsters(&player)) {
        assert!(now.x == then.x && now.y > then.y && !now.standing);
    }
    let before = monsters(player.run(20));
    let after = monsters(player.run(8));
    let paces: Vec<_> = before
        .iter()
        .zip(&after)
        .map(|(a, b)| (a.x - b.x, b.y))
        .collect();
    assert_eq!(paces, [(8, GROUND), (4, PLATFORM), (6, GROUND)]);
}

#[test]
fn a_touch_costs_a_heart_knocks_back_and_leaves_the_hero_blinking_and_safe() {
    let landed = landed(1);
    for distance in [6, -6] {
        let mut player = facing_a_crawler(&landed, distance);
        let touched = hero(&player);

        player.press(if distance > 0 { "d" } else { "a" }).run(12);
        let now = hero(&player);
        assert!(
            now.y < GROUND && (now.x - touched.x) * distance < 0,
            "{now:?}"
        );

        assert_eq!(
            (hearts(&player), player.leds()),
            (6, [true, true, true, false])
        );

        player.release_all();
        let seen: BTreeSet<_> = (0..8).map(|_| uniform(player.run(1)).is_empty()).collect();
        assert_eq!(seen.len(), 2);
        let safe = player.run_until(100, |player| {
            player.set_signal("game.battle.hero.x", monsters(player)[0].x as u64);
            hero(player).health == 5
        });
        assert_eq!(12 + 8 + safe, u64::from(SAFE_FRAMES) + 1);
    }
}

#[test]
fn a_jump_clears_a_crawler() {
    let mut player = facing_a_crawler(&landed(1), 50);
    player.press("d").tap("w").run(30);
    assert!(hero(&player).x > monsters(&player)[0].x);
    assert_eq!(hero(&player).health, FULL_HEALTH);
}

#[test]
fn nothing_in_the_sky_wraps_round_to_below_the_ground() {
    let soil = |player: &Player| {
        let picture = player.picture();
        let places = (GROUND_Y as usize + 8..240).flat_map(|y| (0..320).map(move |x| (x, y)));
        Vec::from_iter(places.map(|(x, y)| picture.pixel(2 * x, 2 * y)))
    };
    let mut player = dropping(6);
    let mut empty = player.clone();
    empty.set_signal("game.battle.camera.checkpoint", 7).run(1);
    let empty = soil(&empty);
    player.press("a d k");
    for _ in 0..40 {
        assert!(soil(player.run(2)) == empty, "{:?}", things(&player));
    }
}

//! Weapons, monsters and health.

use std::collections::BTreeSet;

use super::*;
use crate::reference;

/// The first wave has landed, and the hero faces its first crawler from `distance` to the left.
fn facing_a_crawler(landed: &Player, distance: i64) -> Player {
    let mut player = landed.clone();
    let x = monsters(&player)[0].x - distance;
    player.set_signal("game.battle.hero.x", x as u64);
    player.set_signal("game.battle.hero.rightward", (distance > 0).into());
    player
}

fn landed(wave: u64) -> Player {
    let mut player = at_wave(wave);
    player.run_until(60, |player| monsters(player)[0].standing);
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
    assert!(started().tap("k").sounded());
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
    ] {
        let mut player = facing_a_crawler(&landed, distance);
        player.run(1).press(control).run(1).release(control);
        assert_eq!(rocket(&player).is_some(), is_rocket, "{control} {distance}");
        player.run_until(12, |player| monsters(player).len() == 1);
        assert_eq!(rocket(&player), None);
        player.run(9).sounded();
        player.run(2).assert_shows("SCORE 0100");
        assert!(player.sounded(), "the kill outlasts the attack's sound");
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
fn crawlers_drop_straight_down_and_then_patrol_their_ranges() {
    let mut player = at_wave(2);
    player.set_signal("game.battle.hero.x", 136);
    let dropped = monsters(&player);
    player.run(30);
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
    let patrol: BTreeSet<_> = (0..250).map(|_| monsters(player.run(1))[0].x).collect();
    assert_eq!((patrol.first(), patrol.last()), (Some(&159), Some(&304)));
}

#[test]
fn a_hopper_chases_jumps_and_takes_several_hits() {
    let mut player = landed(3);
    for (x, way) in [(100, -1), (300, 1)] {
        let mut player = player.clone();
        player.set_signal("game.battle.hero.x", x);
        player
            .run(1)
            .run_until(60, |player| monsters(player)[0].standing);
        let from = monsters(&player)[0].x;
        assert_eq!((monsters(player.run(8))[0].x - from).signum(), way);
    }
    player.run_until(130, |player| monsters(player)[0].y < PLATFORM);

    player
        .press("k")
        .run_until(200, |player| monsters(player)[0].health == 1);
    let hit = monsters(&player)[0];
    player.release("k").tones();
    assert!(monsters(player.run(10))[0].x > hit.x, "it is knocked back");
    assert!(
        player
            .tones()
            .iter()
            .any(|tone| (tone.hz - 659.0).abs() < 6.0),
        "the hit's E5"
    );
    assert_eq!((hit.number, player.digits().as_str()), (12, "00"));
    player
        .press("j k")
        .run_until(300, |player| player.digits() == "01");
    assert_eq!(monsters(&player)[0].number, 13);
}

#[test]
fn a_touch_costs_a_heart_knocks_back_and_leaves_the_hero_blinking_and_safe() {
    let landed = landed(1);
    for distance in [6, -6] {
        let mut player = facing_a_crawler(&landed, distance);
        let touched = hero(&player);
        assert!(!player.sounded());
        player.press(if distance > 0 { "d" } else { "a" }).run(12);
        let now = hero(&player);
        assert!(
            now.y < GROUND && (now.x - touched.x) * distance < 0,
            "{now:?}"
        );
        assert!(player.sounded());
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
fn the_queen_spits_acid_that_hurts_unless_it_is_jumped() {
    let mut player = at_wave(6);
    // Only she is left, once the others have no health.
    for number in 25..28 {
        player.set_memory("game.roster", 8 * number + 1, 0);
    }
    player.set_signal("game.battle.hero.x", 64);
    player.run_until(200, |player| acid(player).is_some_and(|x| x < 100));
    assert!(monsters(&player)[0].x > 160 && hero(&player).health == FULL_HEALTH);
    assert_eq!(hero(player.clone().run(12)).health, FULL_HEALTH - 1);
    player
        .tap("w")
        .run(8)
        .assert_picture(reference("slug-queen"));
    player.run_until(40, |player| acid(player).is_none_or(|x| x > 100));
    assert_eq!(hero(&player).health, FULL_HEALTH);
}

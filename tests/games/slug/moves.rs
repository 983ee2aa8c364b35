//! Running, jumping and the view.

use std::collections::BTreeSet;

use super::*;

/// How many different shapes the uniform takes in the next frames, wherever it is.
fn poses(player: &mut Player, frames: u64) -> usize {
    let pose = |_| {
        let pixels = uniform(player.run(1));
        let [left, top] = pixels[0];
        let moved = pixels
            .iter()
            .map(|[x, y]| (*x as i64 - left as i64, y - top));
        moved.collect::<Vec<_>>()
    };
    (0..frames).map(pose).collect::<BTreeSet<_>>().len()
}

#[test]
fn the_hero_runs_and_faces_both_ways() {
    let start = started();
    for (control, way) in [
        ("a", -1),
        ("sw2", -1),
        ("d", 1),
        ("sw3", 1),
        ("pad_left", -1),
        ("pad_right", 1),
    ] {
        let now = hero(start.clone().hold(control, 5));
        let expected = START_X as i64 + way * 5 * RUN_SPEED as i64;
        assert_eq!((now.x, now.rightward), (expected, way > 0), "{control}");
    }
    assert_eq!(hero(start.clone().hold("a d", 5)), hero(&start));

    let mut turned = start.clone();
    turned.tap("d").tap("a");
    let mirrored = uniform(&turned)
        .into_iter()
        .map(|[x, y]| [2 * START_X as usize - 1 - x, y]);
    assert_eq!(
        BTreeSet::from_iter(mirrored),
        BTreeSet::from_iter(uniform(&start))
    );
}

#[test]
fn running_jumping_and_attacking_are_animated() {
    let start = started();
    assert_eq!(poses(&mut start.clone(), 16), 1);
    assert_eq!(poses(start.clone().press("d").run(1), 16), 4);
    for control in ["w", "j", "a d", "pad_up"] {
        let pose = |player: &Player| pixels_of(&player.picture(), [7, 7, 7], 160..240);
        assert_ne!(
            pose(start.clone().press(control).run(3)),
            pose(&start),
            "{control}"
        );
    }
}

#[test]
fn the_hero_stays_on_the_screen_and_a_live_wave_holds_the_view() {
    let mut player = started();
    player.hold("a", 40);
    assert_eq!((hero(&player).x, camera(&player)), (14, 0));
    let mut player = at_wave(2);
    player.set_signal("game.battle.hero.x", 280).hold("d", 20);
    assert_eq!((hero(&player).x, camera(&player)), (304, 512));
    player.set_signal("game.battle.hero.x", 24).hold("a", 8);
    assert_eq!((hero(&player).x, camera(&player)), (14, 512));
}

#[test]
fn a_jump_rises_ever_slower_and_falls_back() {
    let start = started();
    for control in ["w", "space", "sw1", "pad_a"] {
        let mut player = start.clone();

        let mut heights = vec![0];
        player.press(control).run(1).release(control);
        player.run_until(60, |player| {
            heights.push(GROUND - hero(player).y);
            hero(player).standing
        });
        assert_eq!(
            (heights.iter().max(), heights.last()),
            (Some(&60), Some(&0))
        );
        let speeds: Vec<_> = heights.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(speeds.is_sorted_by(|a, b| a >= b), "{speeds:?}");
    }
}

#[test]
fn a_platform_is_passed_from_below_stood_on_and_run_off() {
    let mut player = started();
    player.hold("d", 52);
    assert_eq!(hero(&player).y, GROUND);
    player.tap("w").run(50);
    assert_eq!((hero(&player).y, hero(&player).standing), (PLATFORM, true));
    player
        .press("a")
        .run_until(30, |player| !hero(player).standing);
    let edge = camera(&player) as i64 + hero(&player).x;
    assert!((140..=146).contains(&edge), "it starts at 144, not {edge}");
    assert_eq!(hero(player.run(30)).y, GROUND);
}

#[test]
fn the_hero_ducks_and_fires_upwards() {
    let start = started();
    let top = |player: &Player| uniform(player)[0][1];
    for (controls, ducks, aims) in [
        ("a d", true, true),
        ("sw2 sw3", true, true),
        ("pad_down", true, false),
        ("pad_up", false, true),
    ] {
        let mut player = start.clone();
        player.press(controls).run(3);
        assert_eq!(
            (top(&player) > top(&start) + 8, hero(&player)),
            (ducks, hero(&start)),
            "{controls}"
        );
        assert_eq!(rocket(&player), None);
        let fire = if controls.starts_with("pad") {
            "pad_b"
        } else {
            "sw4"
        };
        let (x, y) = rocket(player.press(fire).run(4)).unwrap();
        assert_eq!(
            (x == START_X as i64, y < GROUND),
            (aims, aims),
            "{controls}"
        );
    }
}

#[test]
fn keys_work_together() {
    let mut player = started();
    player.press("d w k").run(4);
    let hero = hero(&player);
    assert!(hero.x > START_X as i64 && hero.y < GROUND && rocket(&player).is_some());
}

#[test]
fn the_view_follows_smoothly_and_distant_bands_move_less() {
    let mut player = started();
    player.press("d").run_until(60, |player| camera(player) > 0);
    let before = player.run(1).picture();
    for _ in 0..8 {
        let left = camera(&player);
        assert_eq!(camera(player.run(1)), left + RUN_SPEED);
    }
    let after = player.picture();
    for (y, pixels) in [(136, 16), (100, 8), (84, 4), (44, 2)] {
        let row = |picture: &Picture, from: usize| -> Vec<_> {
            (from..from + 280)
                .map(|x| picture.pixel(2 * x, 2 * y))
                .collect()
        };
        assert!(row(&after, 0) == row(&before, pixels), "row {y}");
        assert!(row(&after, 0) != row(&before, 0), "row {y}");
    }
}

#[test]
fn the_view_goes_back_to_the_start_and_a_cleared_wave_stays_cleared() {
    let mut player = dropping(1);
    player
        .press("k")
        .run_until(200, |player| player.digits() == "02");
    player
        .hold_only("a")
        .run_until(350, |player| hero(player).x == 14);
    assert_eq!(camera(&player), 0);
    player
        .hold_only("d")
        .run_until(250, |player| camera(player) > 280);
    assert!(monsters(&player).is_empty());
    player.run_until(20, |player| player.shows("GO>>"));
}

//! Whole missions, won, lost and mashed.

use go_arcade::Masher;

use super::*;
use crate::{film, finish_film, reference};

struct Controls {
    left: &'static str,
    right: &'static str,
    jump: &'static str,
    strike: &'static str,
    fire: &'static str,
}

const KEYBOARD: Controls = Controls {
    left: "a",
    right: "d",
    jump: "w",
    strike: "j",
    fire: "k",
};
const SWITCHES: Controls = Controls {
    left: "sw2",
    right: "sw3",
    jump: "sw1",
    strike: "sw4",
    fire: "sw4",
};

/// Runs on when the way is clear, and otherwise turns on the nearest monster.
fn fight(player: &mut Player, controls: &Controls) {
    let hero = hero(player);
    let nearest = monsters(player)
        .into_iter()
        .min_by_key(|monster| (monster.x - hero.x).abs() + 2 * (monster.y - hero.y).abs());
    let Some(target) = nearest else {
        player.hold_only(controls.right);
        return;
    };
    let run = |rightward| {
        if rightward {
            controls.right
        } else {
            controls.left
        }
    };
    let (distance, below) = ((target.x - hero.x).abs(), target.y - hero.y);
    let mut held = Vec::new();
    if target.standing && below > 32 && hero.standing {
        held.push(run(hero.x < 24 || hero.rightward && hero.x < 296));
    } else if hero.rightward != (target.x > hero.x) || distance > 128 {
        held.push(run(target.x > hero.x));
    } else if (-16..12).contains(&below) {
        held.push(if distance < 28 {
            controls.strike
        } else {
            controls.fire
        });
    } else if target.standing && below < 0 && distance > 32 {
        held.push(controls.jump);
    }
    if acid(player).is_some_and(|x| (x - hero.x).abs() < 40) {
        held.push(controls.jump);
    }
    player.hold_only(&held.join(" "));
}

fn fight_until(
    player: &mut Player,
    referee: &mut Referee,
    controls: &Controls,
    is_done: impl Fn(&Player) -> bool,
) {
    player.run_until(3000, |player| {
        referee.check(player);
        assert!(hero(player).health > 0, "dead at {}", camera(player));
        fight(player, controls);
        is_done(player)
    });
}

fn assert_complete(player: &mut Player) {
    player.release_all().tones();
    player.run(2);
    assert_eq!(player.digits(), "20");
    player.assert_shows("RESTART");
    let words = pixels_of(&player.picture(), [7, 6, 0], 96..160);
    for (axis, centre) in [(0, 160), (1, 120)] {
        let places = || words.iter().map(|place| place[axis]);
        assert!((places().min().unwrap() + places().max().unwrap()).abs_diff(2 * centre) <= 6);
    }
}

#[test]
fn a_player_finishes_on_the_keyboard_and_drives_the_tank() {
    let mut player = started();
    let mut referee = Referee::new(&player);
    for (checkpoint, name) in [(2, "river"), (4, "temple"), (6, "hive")] {
        fight_until(&mut player, &mut referee, &KEYBOARD, |player| {
            camera(player) == 256 * checkpoint
        });
        let frame = player.frame();
        fight_until(&mut player, &mut referee, &KEYBOARD, |player| {
            player.frame() == frame + 64
        });
        player.assert_picture(reference(&format!("slug-{name}")));
    }
    fight_until(&mut player, &mut referee, &KEYBOARD, |player| {
        camera(player) >= 256 * LAST_CHECKPOINT
    });
    assert_complete(&mut player);
    player.run(120).assert_picture(reference("slug-won"));
    assert!(player.tones().len() > 6, "a fanfare");

    let parked = hero(&player).x;
    let across: Vec<_> = uniform(&player).iter().map(|[x, _]| *x).collect();
    assert!(across.iter().max().unwrap() - across.iter().min().unwrap() > 24);
    assert!(hero(player.hold("a", 10)).x < parked);
    player
        .set_signal("game.battle.camera.x", 2040)
        .hold("sw3", 160);
    assert!((258..400).contains(&camera(&player)) && monsters(&player).is_empty());
    player.tap("enter").assert_shows("START");
}

#[test]
fn a_player_finishes_on_the_switches() {
    let mut player = power_on("slug");
    player.tap("sw3");
    let mut referee = Referee::new(&player);
    let mut fight_to = |player: &mut Player, x: u64| {
        fight_until(player, &mut referee, &SWITCHES, |player| {
            camera(player) >= x
        });
    };
    fight_to(&mut player, 730);
    film(&mut player, "slug");
    fight_to(&mut player, 1040);
    finish_film(&mut player);
    fight_to(&mut player, 256 * LAST_CHECKPOINT);
    assert_complete(&mut player);
    player.tap("sw1 sw2 sw3 sw4").assert_shows("START");
}

#[test]
fn a_player_who_never_attacks_loses_and_can_restart() {
    let mut player = at_wave(1);
    let mut referee = Referee::new(&player);
    player.run_until(1200, |player| {
        referee.check(player);
        let on_right = monsters(player)[0].x > hero(player).x;
        player.hold_only(if on_right { "d" } else { "a" });
        hero(player).health == 0
    });
    player
        .release_all()
        .run_until(40, |player| player.shows("SW3 OR ENTER"));
    player.tones();
    player
        .hold("a w k", 60)
        .assert_picture(reference("slug-lost"));
    assert!(player.tones().len() > 3, "a tune");
    assert_eq!((hearts(&player), player.leds()), (0, [false; 4]));
    assert!(uniform(&player).is_empty() && rocket(&player).is_none());

    for restart in ["r", "sw3"] {
        let mut player = player.clone();
        player.tap(restart).assert_shows("START");
        player.tap("sw3");
        assert_eq!((hearts(&player), camera(&player)), (7, 0));
        assert!(monsters(&player).is_empty());
    }
}

#[test]
fn mashing_breaks_no_rule() {
    for (wave, controls) in [(4, "a d w j k space"), (6, "sw1 sw3 sw4 a left k")] {
        let mut player = at_wave(wave);
        let mut referee = Referee::new(&player);
        player.mash(Masher::new(wave, controls), 450, |player| {
            referee.check(player)
        });
    }
}

#[test]
fn the_cover_names_the_controls_and_r_returns_to_it() {
    let mut player = power_on("slug");
    player.run(1).assert_picture(reference("slug-title"));
    player.assert_shows("START  RUN      JUMP  STRIKE  FIRE");
    let waiting = hero(&player);
    assert_eq!(hero(player.hold("a w k", 4)), waiting);

    let mut player = at_wave(1);
    player
        .press("k")
        .run_until(120, |player| player.digits() == "01");
    player.release_all().tap("r").assert_shows("START");
    assert_eq!((player.digits().as_str(), hero(&player)), ("00", waiting));
    player.tap("enter").press("d");
    player.run_until(200, |player| monsters(player).len() == 2);
    assert_eq!(camera(&player), 256);
}

//! Shots, loot and the queen, by the rules alone.

use go_arcade::prelude::bits;

use super::*;

/// Monster `number` of `waves.txt`, alone and landed.
fn duel(number: usize) -> Rehearsal {
    let mut game = Rehearsal::at_wave(number as u64 / 4, 0);
    game.keep_only(number);
    until(&mut game, "", |game| {
        find(game, Thing::is_monster).is_some_and(|it| it.standing)
    });
    game
}

fn find(game: &Rehearsal, test: fn(&Thing) -> bool) -> Option<Thing> {
    game.things().into_iter().find(test)
}

/// Holds `keys`, and gives the frames that it took.
#[track_caller]
fn until(game: &mut Rehearsal, keys: &str, is_done: impl Fn(&Rehearsal) -> bool) -> usize {
    let step = |_: &usize| {
        game.hold(keys);
        is_done(game)
    };
    (1..700).find(step).expect("it never happened")
}

fn is_hurt(game: &Rehearsal) -> bool {
    game.hero().health < FULL_HEALTH
}

fn shot_is_near(game: &Rehearsal) -> bool {
    find(game, Thing::is_flying_shot).is_some_and(|shot| (shot.x - game.hero().x).abs() < 36)
}

/// Whether the hero is hurt by the shot that is coming.
fn is_hit(game: &Rehearsal, keys: &str) -> bool {
    let mut game = game.clone();
    (0..40).for_each(|_| game.hold(keys));
    is_hurt(&game)
}

#[test]
fn a_wave_hangs_in_the_sky_for_a_second_where_nothing_wounds_it() {
    let mut game = Rehearsal::at_wave(2, 0);
    game.hold("");
    let arrived = game.things();
    game.battle.hero.x = bits(arrived[0].x as u64);
    let frames = until(&mut game, "adk", |game| game.things() != arrived);
    assert!(frames >= 60 && game.things()[0].health == arrived[0].health);
}

#[test]
fn a_low_shot_is_jumped_and_a_high_one_is_ducked() {
    for (number, is_high) in [(4, false), (12, true)] {
        let mut game = duel(number);
        game.battle.hero.x = bits(20);
        until(&mut game, "", shot_is_near);
        assert!(is_hit(&game, "") && !is_hit(&game, "w"));
        assert_eq!(is_hit(&game, "ad"), !is_high);
    }
}

#[test]
fn a_lob_drops_on_a_hero_who_stays_still_and_ducking_is_no_help() {
    let mut game = duel(14);
    game.battle.hero.x = bits(280);
    until(&mut game, "", shot_is_near);
    until(&mut game, "", |game| {
        find(game, Thing::is_flying_shot).is_some_and(|shot| shot.y > 100)
    });
    assert!(is_hit(&game, "") && is_hit(&game, "ad") && !is_hit(&game, "a"));
}

#[test]
fn no_spot_is_safe_for_ever_from_any_kind_of_monster() {
    for number in [4, 9, 12, 14, 24] {
        let start = duel(number);
        for (x, y, keys) in [
            (14, GROUND, "ad"),
            (304, GROUND, ""),
            (60, PLATFORM, "ad"),
            (290, PLATFORM, ""),
        ] {
            let mut game = start.clone();
            (game.battle.hero.x, game.battle.hero.height.y) = (bits(x), bits(y as u64));
            until(&mut game, keys, is_hurt);
        }
    }
}

#[test]
fn a_rocket_fired_upwards_wounds_a_wasp() {
    let mut game = duel(14);
    let wasp = game.things()[0];
    game.battle.hero.x = bits(wasp.x as u64 - 8);
    let frames = until(&mut game, "ads", |game| {
        game.things()[0].health < wasp.health
    });
    assert!(frames < 10 && game.hero().y == GROUND);
}

#[test]
fn a_hopper_chases_jumps_and_is_knocked_back() {
    let mut game = duel(12);
    let start = game.things()[0];
    until(&mut game, "", |game| game.things()[0].y < PLATFORM);
    until(&mut game, "k", |game| {
        game.things()[0].health < start.health
    });
    let hit = game.things()[0];
    (0..10).for_each(|_| game.hold(""));
    assert!(hit.x < start.x && game.things()[0].x > hit.x);
}

/// Wounds the one monster to death, and walks to what it leaves.
fn plunder(number: usize) -> Rehearsal {
    let mut game = duel(number);
    while let Some(monster) = find(&game, Thing::is_monster) {
        game.battle.hero.safety.start();
        (game.battle.hero.x, game.battle.hero.height.y) =
            (bits(monster.x as u64 - 24), bits(monster.y as u64));
        game.hold("j");
    }
    (game.battle.hero.x, game.battle.hero.health) = (bits(150), bits(2));
    let view = game.battle.camera.x;
    (0..80).for_each(|_| game.hold(""));
    let loot = find(&game, Thing::is_loot).unwrap();
    assert_eq!((loot.y, game.battle.camera.x), (GROUND, view));
    until(&mut game, if loot.x > 150 { "d" } else { "a" }, |game| {
        game.things().is_empty()
    });
    game
}

#[test]
fn a_heart_heals_and_a_gun_gives_heavy_rockets_until_the_next_hurt() {
    let first_with = |loot| art::MONSTER_LOOT.iter().position(|&it| it == loot).unwrap();
    let (healed, armed) = (plunder(first_with(1)), plunder(first_with(2)));
    assert_eq!(
        (healed.hero().health, healed.battle.weapons.heavy),
        (FULL_HEALTH, false)
    );
    assert_eq!((armed.hero().health, armed.battle.weapons.heavy), (2, true));

    let mut game = duel(24);
    let health = game.things()[0].health;
    game.battle.weapons = armed.battle.weapons;
    until(&mut game, "k", |game| game.things()[0].health < health);
    assert!(game.things()[0].health == health - 2 && game.battle.weapons.fuel.is_running());
    until(&mut game, "", is_hurt);
    assert!(!game.battle.weapons.heavy);
}

#[test]
fn each_event_has_its_sound() {
    use art::sound::*;
    let heard = |game: &Rehearsal, sounds: &[u64]| {
        sounds.iter().filter(|it| game.heard.contains(it)).count()
    };
    let mut game = duel(4);
    assert_eq!(
        (
            heard(&game, &[ALARM, MARCH]),
            heard(&game, &[JUMP, SHOT, STRIKE, SPIT, HURT])
        ),
        (2, 0)
    );
    until(&mut game, "", is_hurt);
    assert_eq!(
        (
            heard(&game, &[SPIT, HURT]),
            heard(&game, &[HIT, KILL, LOOT])
        ),
        (2, 0)
    );
    until(&mut game, "wk", |game| heard(game, &[JUMP, SHOT]) == 2);
    assert_eq!(heard(&plunder(13), &[STRIKE, HIT, KILL, LOOT]), 4);
}

#[test]
fn the_queen_spits_then_rains_and_then_rages() {
    for (health, lobs, pace) in [
        (15, false, 6),
        (RAIN_HEALTH, true, 6),
        (RAGE_HEALTH, false, 12),
    ] {
        let mut game = Rehearsal::at_wave(6, 0);
        game.keep_only(24);
        game.set_health(24, health);
        game.hold("");
        game.battle.hero.x = bits(20);
        until(&mut game, "", |game| {
            find(game, Thing::is_flying_shot).is_some()
        });
        assert_eq!(find(&game, Thing::is_flying_shot).unwrap().standing, !lobs);
        let from = game.things()[0].x;
        (0..8).for_each(|_| game.hold(""));
        assert_eq!(
            (
                from - game.things()[0].x,
                game.battle.queens_health.to_u64()
            ),
            (pace, health)
        );
    }
}

//! The game must be watched, and can be won by watching it.

use super::players::{LatePlayer, Pattern};
use super::*;

const TWO_MINUTES: u64 = 7200;

fn assert_few_kills(pattern: &Pattern, start: u8) {
    let mut game = Rehearsal::started(start);
    for frame in 0..TWO_MINUTES {
        game.hold(&pattern.keys(frame));
        if game.is_lost() {
            break;
        }
    }
    let kills = game.battle.kills.value();
    assert!(kills <= 10, "{kills} kills by {pattern:?}");
}

#[test]
fn no_fixed_pattern_of_keys_gets_more_than_ten_kills() {
    let held = |keys: &str| Vec::from_iter(keys.chars().map(|key| (key, 1, 0, 1)));
    let (sweep, hop) = (
        vec![('d', 260, 0, 170), ('a', 260, 170, 90)],
        vec![('w', 55, 30, 10)],
    );
    for keys in [
        held("ds"),
        [held("dk"), hop.clone()].concat(),
        [held("s"), sweep.clone()].concat(),
        [held("jk"), sweep.clone(), hop.clone()].concat(),
        [held("s"), sweep, hop].concat(),
    ] {
        assert_few_kills(&Pattern(keys), 5);
    }
}

#[test]
#[ignore = "takes half a minute; run by make crosscheck"]
fn random_patterns_get_few_kills() {
    (0..30).for_each(|seed| assert_few_kills(&Pattern::random(seed), (37 * seed) as u8));
}

#[test]
fn a_player_who_reacts_late_finishes_the_first_mission() {
    let (mut game, mut player) = (Rehearsal::started(0), LatePlayer::default());
    for _ in 0..TWO_MINUTES {
        game.hold(&player.keys(game.hero(), game.things()));
        if game.checkpoint() == 7 {
            break;
        }
    }
    assert_eq!((game.checkpoint(), game.battle.kills.value()), (7, 20));
}

#[test]
fn the_second_mission_is_harder() {
    let health = |mission: usize| {
        art::MONSTER_HEALTH[32 * mission + 4..32 * mission + 32]
            .iter()
            .sum::<u64>()
    };
    assert!(health(1) > health(0));
    let hearts_lost_to = |wave| {
        let (mut game, mut player) = (Rehearsal::at_wave(wave, 0), LatePlayer::default());
        let mut lost = 0;
        for _ in 0..600 {
            let hero = game.hero();
            game.hold(&player.keys(hero, game.things()));
            lost += hero.health.saturating_sub(game.hero().health);
        }
        lost
    };
    assert!(hearts_lost_to(9) > hearts_lost_to(1));
}

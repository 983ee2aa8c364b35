//! Whole missions, won, lost and mashed.

use go_arcade::Masher;

use super::players::LatePlayer;
use super::*;
use crate::ear::assert_plays_tune;
use crate::{film, finish_film, reference};

/// What stands for the keys `w a d s`.
type Buttons = [&'static str; 4];
const SWITCHES: Buttons = ["sw1", "sw2", "sw3", "sw4"];
const PAD: Buttons = ["pad_a", "pad_left", "pad_right", "pad_b"];

/// A [`LatePlayer`] at the board, under the referee's eye.
struct Match {
    player: Player,
    late: LatePlayer,
    referee: Referee,
    buttons: Buttons,
}

impl Match {
    fn new(player: Player, buttons: Buttons) -> Self {
        Self {
            referee: Referee::new(&player),
            late: LatePlayer::default(),
            player,
            buttons,
        }
    }

    fn play_until(&mut self, is_done: impl Fn(&Player) -> bool) -> &mut Player {
        self.player.run_until(9000, |player| {
            self.referee.check(player);
            assert!(hero(player).health > 0, "dead at {}", camera(player));
            let keys = self.late.keys(hero(player), things(player));
            let held = "wads"
                .chars()
                .zip(self.buttons)
                .filter(|(key, _)| keys.contains(*key));
            let held = Vec::from_iter(held.map(|(_, button)| button)).join(" ");
            let stance = if keys.contains('s') {
                "pad_up"
            } else {
                "pad_down"
            };
            player.hold_only(&held.replace("pad_left pad_right", stance));
            is_done(player)
        });
        &mut self.player
    }

    fn play_for(&mut self, frames: u64) -> &mut Player {
        let end = self.player.frame() + frames;
        self.play_until(|player| player.frame() == end)
    }
}

#[test]
#[ignore = "takes half a minute; run by make crosscheck"]
fn a_late_player_finishes_the_first_mission_on_the_switches() {
    let mut player = power_on("slug");
    player.tap("sw3");
    let mut game = Match::new(player, SWITCHES);
    let player = game.play_until(|player| checkpoint(player) == 7);
    player.release_all().run(2);
    assert_eq!((player.digits().as_str(), hearts(player)), ("20", 7));
}

#[test]
fn a_player_fights_on_the_switches() {
    let mut game = Match::new(dropping(2), SWITCHES);
    game.play_until(|player| player.digits() == "01")
        .assert_picture(reference("slug-river"));
}

#[test]
fn a_player_wins_loot_on_the_pad() {
    let mut game = Match::new(dropping(5), PAD);
    let has_loot = |player: &Player| {
        things(player)
            .iter()
            .any(|it| it.is_loot() && it.number == 20)
    };
    game.play_until(has_loot)
        .release_all()
        .run(24)
        .assert_picture(reference("slug-loot"));
}

#[test]
fn a_wave_is_announced_before_it_drops() {
    let mut game = Match::new(at_wave(4), SWITCHES);
    film(&mut game.player, "slug");
    game.play_for(20).assert_picture(reference("slug-temple"));
    game.player.assert_shows("DANGER");
    if Player::is_updating_pictures() {
        finish_film(game.play_for(700));
    }
}

#[test]
fn the_tank_drives_on_to_a_second_mission_and_after_that_has_peace() {
    let mut player = at_wave(7);
    player.run(1).assert_picture(reference("slug-won"));
    let across: Vec<_> = uniform(&player).iter().map(|[x, _]| *x).collect();
    assert!(across.iter().max().unwrap() - across.iter().min().unwrap() > 24);
    player
        .set_signal("game.battle.camera.x", 2040)
        .press("sw3")
        .run(12);
    assert_eq!(checkpoint(&player), 8);
    player
        .set_signal("game.battle.camera.x", 240)
        .run_until(20, |player| monsters(player).len() == 4);
    assert_eq!((camera(&player), checkpoint(&player)), (256, 9));
    player
        .release_all()
        .set_signal("game.battle.camera.warning.left", 0);
    player
        .run(45)
        .press("a d k")
        .run(8)
        .assert_picture(reference("slug-tank"));

    let mut player = at_wave(LAST_CHECKPOINT);
    player.run(1).assert_picture(reference("slug-end"));
    player
        .set_signal("game.battle.camera.x", 2040)
        .hold("sw3", 20);
    assert_eq!(checkpoint(&player), LAST_CHECKPOINT);
    assert!((2..40).contains(&camera(&player)) && things(&player).is_empty());
    player.tap("sw1 sw2 sw3 sw4").assert_shows("KEYS");
}

#[test]
fn the_queens_bar_shows_her_health() {
    let mut player = landed(6);
    let bar = |player: &Player| pixels_of(&player.picture(), HEART, 28..29).len() / 7;
    let full = monsters(&player)[0].health;
    assert_eq!(bar(&player) as u64, full);
    player
        .press("k")
        .run_until(300, |player| monsters(player)[0].health == full - 2);
    assert_eq!(bar(player.run(2)) as u64, full - 2);
    player.assert_picture(reference("slug-queen"));
}

#[test]
fn a_player_who_never_attacks_loses_and_can_restart() {
    let mut player = dropping(1);
    player.set_signal("game.battle.hero.health", 2);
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
    player.sounded();
    player
        .hold("a w k", 60)
        .assert_picture(reference("slug-lost"));
    assert!(player.sounded(), "a tune");
    assert_eq!((hearts(&player), player.leds()), (0, [false; 4]));
    assert!(uniform(&player).is_empty() && rocket(&player).is_none());

    for restart in ["r", "sw3", "pad_start"] {
        let mut player = player.clone();
        player.tap(restart).assert_shows("START");
        player.tap("sw3");
        assert_eq!((hearts(&player), camera(&player)), (7, 0));
        assert!(things(&player).is_empty());
    }
}

#[test]
fn mashing_breaks_no_rule() {
    for (wave, controls) in [
        (4, "a d w j k space pad_up pad_down"),
        (6, "sw1 sw3 sw4 a left k"),
    ] {
        let mut player = dropping(wave);
        let mut referee = Referee::new(&player);
        player.mash(Masher::new(wave, controls), 200, |player| {
            referee.check(player)
        });
    }
}

#[test]
fn the_cover_names_the_controls_and_r_returns_to_it() {
    let mut player = power_on("slug");
    player.run(1).assert_picture(reference("slug-title"));
    player.assert_shows("START RUN JUMP ATTACK DUCK AIM");
    let waiting = hero(&player);
    assert_eq!(hero(player.hold("a w k", 4)), waiting);

    let mut player = dropping(1);
    player
        .press("k")
        .run_until(120, |player| player.digits() == "01");
    player.release_all().tap("r").assert_shows("START");
    assert_eq!((player.digits().as_str(), hero(&player)), ("00", waiting));
    player.tap("enter").press("d");
    player.run_until(200, |player| monsters(player).len() == 2);
    assert_eq!(camera(&player), 256);
}

#[test]
fn the_cover_and_the_mission_have_tunes_and_effects_play_over_them() {
    assert_plays_tune(&mut power_on("slug"), "slug", "title");
    let mut player = started();
    assert!(player.clone().press("w").listen(8) != player.clone().listen(8));
    assert_plays_tune(&mut player, "slug", "march");
}

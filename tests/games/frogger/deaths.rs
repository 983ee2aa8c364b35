//! Each way to lose a frog, and the near misses.

use go_arcade::Player;
use go_arcade::games::frogger::art::block;
use go_arcade::games::frogger::tuning::DAZE_FRAMES;

use super::planner::{Spot, cross, frog, travel};
use super::{START, arcade, classic, lives};
use crate::reference;

const SQUASH: [u8; 3] = [7, 4, 1];
const SPLASH: [u8; 3] = [4, 6, 7];

/// Whether the frog's square has `colour` in it.
fn frog_shows(player: &Player, colour: [u8; 3]) -> bool {
    let (picture, Spot { lane, x, .. }) = (player.picture(), frog(player));
    let mut square = (0..256).map(|at| ((x + at % 16) % 512, 16 * lane + at / 16));
    square.any(|(x, y)| x < 320 && picture.pixel(2 * x as usize, 2 * y as usize) == colour)
}

/// Sees the death that has `colour` within `frames`, and then the next frog.
#[track_caller]
fn assert_dies(player: &mut Player, frames: u64, colour: [u8; 3]) {
    let before = lives(player);
    player.run_until(frames, |player| player.signal("game.state.waited") == 2);
    assert!(frog_shows(player, colour));
    // The tune has stopped, so this is the effect.
    player.run(2).sounded();
    assert!(player.run(2).sounded());
    assert_eq!(lives(player.run(28)), before - 1);
    if before > 1 {
        assert_eq!(frog(player), START);
        // Cuts short the daze, which has a test of its own.
        player.set_signal("game.state.daze.left", 0).run(1);
    }
}

#[test]
fn three_collisions_end_an_arcade_game() {
    let mut player = arcade(3);
    for _ in 0..3 {
        assert!(!player.shows("GAME"));
        travel(&mut player, |_, spot| spot.lane == 12);
        assert_dies(&mut player, 200, SQUASH);
    }
    player.assert_picture(reference("frogger-game-over"));
    player.tap("sw1").assert_shows("SW3 OR ENTER");
    player.tap("sw3").assert_shows("> ARCADE");
    assert_eq!(lives(player.tap("enter")), 3);
}

#[test]
fn the_fastest_vehicle_ends_a_classic_game_as_it_touches_the_frog() {
    let mut player = classic(7);
    travel(&mut player, |lanes, spot| {
        spot.lane == 4 && [0, 15].map(|right| lanes.block(spot, right)) == [block::ROAD; 2]
    });
    assert_dies(&mut player, 60, SQUASH);
    player.assert_shows("SW3 OR ENTER");
}

#[test]
fn a_slow_vehicle_kills_when_it_overlaps_the_frog_and_no_sooner() {
    let mut player = arcade(0);
    travel(&mut player, |lanes, spot| {
        spot.lane == 12
            && lanes.block(spot, 20) == block::TAXI
            && lanes.block(spot, 18) == block::ROAD
    });
    // The taxi's outline is the only black in the lane, and the frog is drawn over it.
    let outline = |player: &Player| {
        let (black, x) = (
            player.picture().find([0, 0, 0]),
            2 * frog(player).x as usize,
        );
        let near = |&&(at, y): &&(usize, usize)| y / 32 == 12 && (x..x + 80).contains(&at);
        black.iter().filter(near).count()
    };
    let whole = outline(player.run(1));
    let frames = player.run_until(60, |player| outline(player) < whole);
    assert!(frames > 4);
    assert!(!frog_shows(&player, SQUASH));
    assert!(frog_shows(player.run(1), SQUASH));
}

#[test]
fn the_river_drowns_a_frog_or_carries_it_off_either_edge() {
    let mut bank = arcade(3);
    travel(&mut bank, |_, spot| spot.lane == 7);

    let mut player = bank.clone();
    travel(&mut player, |lanes, spot| {
        spot.lane == 6 && [4, 11].map(|right| lanes.block(spot, right)) == [block::WATER; 2]
    });
    assert_dies(&mut player, 4, SPLASH);

    for (lane, x, ride, ends) in [
        (6, 8..24, block::TURTLE, 500..512),
        (5, 280..296, block::LOG + 4, 304..308),
    ] {
        let mut player = bank.clone();
        travel(&mut player, |lanes, spot| {
            spot.lane == lane && x.contains(&spot.x) && lanes.block(spot, 8) == ride
        });
        player.run_until(50, |player| ends.contains(&frog(player).x));
        assert_dies(&mut player, 4, SPLASH);
    }
}

#[test]
fn a_diving_turtle_drowns_its_rider() {
    let mut player = arcade(0);
    travel(&mut player, |lanes, spot| {
        spot.lane == 6
            && spot.x > 40
            && [4, 11].map(|right| lanes.block(spot, right)) == [block::DIVER; 2]
            && !lanes.turtles_are_under(spot.frame + 8)
            && lanes.turtles_are_under(spot.frame + 20)
    });
    assert_eq!(player.run(8).signal("game.state.waited"), 0);
    assert_dies(&mut player, 16, SPLASH);
}

#[test]
fn an_alligator_bears_a_frog_on_its_back_and_bites_at_its_head() {
    let mut player = arcade(3);
    travel(&mut player, |lanes, spot| {
        spot.lane == 2
            && spot.x < 240
            && lanes.block(spot, 15) == block::TAIL
            && lanes.block(spot, 22) == block::ALLIGATOR
    });
    assert_eq!(player.run(8).signal("game.state.waited"), 0);
    assert_dies(player.press("sw3"), 8, SQUASH);
}

#[test]
fn the_hedge_and_a_full_home_are_fatal() {
    let mut player = arcade(0);
    cross(&mut player);
    let homes = player.signal("game.state.homes");
    travel(&mut player, |_, spot| {
        spot.lane == 1 && homes >> (spot.x / 64) & 1 == 1
    });
    assert_dies(&mut player, 4, SQUASH);
    travel(&mut player, |lanes, spot| {
        spot.lane == 2
            && (52..60).contains(&(spot.x % 64))
            && lanes.block(spot, 8) == block::LOG + 4
    });
    assert_dies(player.press("sw1"), 8, SQUASH);
    assert_eq!(player.signal("game.state.homes"), homes);
}

#[test]
fn time_runs_out_in_arcade_but_only_costs_the_bonus_in_classic() {
    let mut player = arcade(0);
    let steps = player.signal("game.state.time.left");
    assert_eq!(player.run(64).signal("game.state.time.left"), steps - 2);
    let calm = player.clone().listen(32);
    assert!(
        player.set_signal("game.state.time.left", 2).listen(32) != calm,
        "no warning"
    );
    assert_dies(&mut player, 36, SQUASH);

    let mut player = classic(0);
    player.set_signal("game.state.time.left", 1).run(80);
    assert_eq!(
        (player.signal("game.state.time.left"), lives(&player)),
        (0, 1)
    );
}

#[test]
fn the_snake_bites_a_frog_that_waits_for_it() {
    let mut player = arcade(3);
    travel(&mut player, |lanes, spot| {
        spot.lane == 7 && (20..50).contains(&lanes.snake_from(spot).unwrap())
    });
    player.run(1).assert_picture(reference("frogger-snake"));
    assert_dies(&mut player, 50, SQUASH);
}

#[test]
fn presses_after_a_death_are_dropped() {
    let mut player = arcade(0);
    player.set_signal("game.state.time.left", 0);
    player.run_until(40, |player| lives(player) == 2);
    for _ in 0..DAZE_FRAMES / 4 - 1 {
        assert_eq!(frog(player.tap("sw1")), START);
    }
    assert_eq!(frog(player.run(8).tap("sw2")).x, START.x - 16);
    assert_eq!(lives(&player), 2);
}

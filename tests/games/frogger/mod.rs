mod deaths;
mod levels;
mod planner;

use go_arcade::games::frogger::art::block;
use go_arcade::{Masher, Player};

use self::planner::{Spot, cross, frog, travel};
use crate::ear::assert_plays_tune;
use crate::{film, finish_film, power_on, reference};

const START: Spot = Spot {
    frame: 0,
    lane: 13,
    x: 152,
};

fn arcade(layout: u64) -> Player {
    start(power_on("frogger"), layout)
}

fn classic(layout: u64) -> Player {
    let mut player = power_on("frogger");
    player.tap("sw4");
    start(player, layout)
}

fn start(mut player: Player, layout: u64) -> Player {
    player
        .tap("sw3")
        .set_signal("game.state.level.layout", layout);
    player
        .set_signal("game.state.level.number.digits[0]", layout)
        .run(1);
    player
}

fn lives(player: &Player) -> usize {
    player.leds().iter().filter(|&&lit| lit).count()
}

/// The score and the best score, read off the screen.
fn scores(player: &Player) -> [u64; 2] {
    let row = &player.text()[1];
    [8, 32].map(|column| row[column..column + 5].parse().expect(row))
}

/// Wins `count` levels in a row without losing a frog.
fn win(player: &mut Player, count: u64, crossings: usize) {
    for _ in 0..count {
        let (level, frogs) = (player.digits(), lives(player));
        for _ in 0..crossings {
            assert_eq!(player.digits(), level);
            cross(player);
            assert!(lives(player.run(1)) >= frogs, "in level {level}");
        }
        let next = format!("{:02}", (level.parse::<u64>().unwrap() + 1) % 100);
        assert_eq!(player.digits(), next);
        player.assert_shows(&format!("LEVEL {next}"));
    }
}

#[test]
fn the_title_chooses_the_mode() {
    let mut player = power_on("frogger");
    player.run(1).assert_picture(reference("frogger-title"));
    for (down, up) in [("sw4", "sw1"), ("down", "w")] {
        player.tap(down).assert_shows("> CLASSIC");
        player.tap(up).assert_shows("> ARCADE");
    }

    player.tap("sw3").assert_shows("TIME");
    assert_eq!((frog(&player), lives(&player)), (START, 3));
}

#[test]
fn a_press_is_one_hop_and_the_frog_stays_on_the_screen() {
    let mut player = classic(0);
    assert_eq!(frog(player.tap("sw4")), START);
    assert_eq!(frog(player.hold("sw2", 30)).x, START.x - 16);
    assert_eq!(frog(player.tap_each("a left d")).x, START.x - 32);
    assert_eq!(frog(player.tap_each(&"sw2 ".repeat(9))).x, 8);
    assert_eq!(frog(player.tap_each(&"sw3 ".repeat(20))).x, 296);
    assert_eq!((lives(&player), scores(&player)), (1, [0, 0]));
}

#[test]
fn the_frog_leaps_and_faces_where_it_hops() {
    let mut player = classic(0);
    travel(&mut player, |_, spot| spot.lane == 7);
    let bottom = |player: &Player| player.signal("game.state.frog.y") as i64 * 4 + 3;
    for (switch, way) in [
        ("sw1", [0, -1]),
        ("sw2", [-1, 0]),
        ("sw3", [1, 0]),
        ("sw4", [0, 1]),
    ] {
        let mut player = player.clone();
        let sitting = player.clone().listen(4);
        assert!(
            player.clone().press(switch).listen(4) != sitting,
            "a silent hop"
        );
        player.press(switch).run(1);
        let middle = [2 * frog(&player).x + 16, 2 * bottom(&player) - 14];
        let picture = player.run(1).picture();
        let eyes = picture.find([7, 7, 7]).into_iter();
        let eyes = eyes.map(|(x, y)| [x as i64 - middle[0], y as i64 - middle[1]]);
        let ahead: Vec<i64> = eyes
            .filter(|[x, y]| x.abs() < 10 && y.abs() < 16 || x.abs() < 16 && y.abs() < 10)
            .map(|[x, y]| x * way[0] + y * way[1])
            .collect();
        // A sitting frog's eyes come no further forward than 12.
        assert!(ahead.iter().all(|&far| far > 8), "{switch}: {ahead:?}");
        assert!(ahead.iter().any(|&far| far > 12), "{switch}: {ahead:?}");
    }
}

#[test]
fn arcade_levels_0_and_1_can_be_won() {
    win(&mut arcade(0), 2, 5);
}

#[test]
fn arcade_levels_2_and_3_can_be_won() {
    let mut player = arcade(2);
    win(&mut player, 1, 5);
    cross(&mut player);
    film(&mut player, "frogger");
    cross(player.run(30));
    finish_film(&mut player);
    player.run(1).assert_picture(reference("frogger-arcade"));
    win(&mut player, 1, 3);
}

#[test]
fn arcade_levels_4_and_5_can_be_won() {
    win(&mut arcade(4), 2, 5);
}

#[test]
fn arcade_levels_6_and_7_can_be_won_and_the_hard_ones_repeat() {
    let mut player = arcade(6);
    win(&mut player, 2, 5);
    assert_eq!(player.signal("game.state.level.layout"), 4);
    player.assert_picture(reference("frogger-night"));
}

#[test]
fn every_classic_level_can_be_won() {
    let mut player = classic(0);
    win(&mut player, 3, 1);
    player.assert_picture(reference("frogger-classic"));
    win(&mut player, 7, 1);
    assert_eq!(player.digits(), "10");
}

#[test]
fn level_99_wraps_to_the_first() {
    let mut player = classic(7);
    player.set_signal("game.state.level.number.digits[1]", 9);
    player
        .set_signal("game.state.level.number.digits[0]", 9)
        .run(1);
    win(&mut player, 1, 1);
    assert_eq!(player.signal("game.state.level.layout"), 0);
}

#[test]
fn new_lanes_and_spare_time_score_and_the_best_outlives_a_reset() {
    let mut player = classic(0);
    travel(&mut player, |_, spot| spot.lane == 7);
    travel(&mut player, |_, spot| spot.lane == 8);
    travel(&mut player, |_, spot| spot.lane == 7);
    assert_eq!(scores(&player), [60, 60]);
    travel(&mut player, |_, spot| spot.lane == 1);
    let best = 120 + 10 * player.signal("game.state.time.left");
    assert_eq!(scores(player.run(35)), [best, best]);
    assert_eq!(player.digits(), "01");

    for reset in ["sw1 sw2 sw3 sw4", "r"] {
        let mut player = player.clone();
        player.tap(reset).assert_shows("> ARCADE");
        assert_eq!((player.digits().as_str(), lives(&player)), ("00", 0));
        assert_eq!(frog(player.tap("sw3")), START);
        travel(&mut player, |_, spot| spot.lane == 7);
        assert_eq!(scores(player.run(1)), [60, best]);
    }
}

#[test]
fn the_score_stops_at_its_top() {
    let mut player = classic(0);
    player.set_signal("game.state.score.tens", 0x9997);
    player.set_signal("game.state.score.best", 0x9998);
    travel(&mut player, |_, spot| spot.lane == 7);
    assert_eq!(scores(player.run(1)), [99_990, 99_990]);
}

#[test]
fn mashing_breaks_no_invariant() {
    for (seed, mut player) in [(1, arcade(0)), (2, classic(5))] {
        let mut best = 0;
        player.mash(
            Masher::new(seed, "sw1 sw2 sw3 sw4 w up enter"),
            700,
            |player| {
                let (spot, [score, new_best]) = (frog(player), scores(player));
                assert!((1..=13).contains(&spot.lane), "{spot:?}");
                assert!(spot.x < 320 || spot.x > 496, "{spot:?}");
                assert!(score <= new_best && best <= new_best);
                best = new_best;
                assert!(player.leds().is_sorted_by(|a, b| a >= b));
                assert!((0..32).all(|word| player.memory("game.scrolls", word) < 320));
            },
        );
        assert!(best > 0);
    }
}

#[test]
fn the_title_and_the_crossing_have_their_tunes() {
    let mut player = power_on("frogger");
    assert_plays_tune(&mut player, "frogger", "title");
    assert_plays_tune(player.tap("sw3").run(40), "frogger", "crossing");
}

#[test]
fn the_pad_chooses_starts_hops_and_pauses() {
    let mut player = power_on("frogger");
    player.tap("pad_down").assert_shows("> CLASSIC");
    player.tap("pad_start").assert_shows("BONUS");
    assert_eq!(
        frog(player.tap_each("pad_left pad_left pad_right")).x,
        START.x - 16
    );
    let paused = player.tap("pad_start").picture();
    assert_eq!(player.run(8).picture().differences(&paused), 0);
    assert_eq!(frog(player.tap_each("pad_start pad_right")), START);
    assert!(player.tap("pad_up").signal("game.state.frog.y") < 4 * 13 + 3);
}

#[test]
fn the_fly_shows_in_its_home_and_points_earn_a_frog() {
    let mut player = arcade(0);
    travel(&mut player, |lanes, spot| {
        spot.lane == 2
            && (22..=26).contains(&(spot.x % 64))
            && lanes.block(spot, 8) == block::LOG + 4
    });
    let home = frog(&player).x as u64 / 64;
    player
        .set_signal("game.state.fly.stay.left", 5)
        .set_signal("game.state.fly.home", home);
    player
        .set_signal("game.state.score.tens", 0x0490)
        .set_signal("game.state.score.best", 0x0490)
        .press("sw1")
        .run(1);
    player.assert_picture(reference("frogger-fly"));
    let time = player.run(3).signal("game.state.time.left");
    let score = scores(player.run(34))[0];
    assert!(
        [time, time - 1]
            .map(|time| 4910 + 200 + 10 * time)
            .contains(&score),
        "{score}"
    );
    assert_eq!(lives(&player), 4);
}

//! What all designs have in common.

use go_arcade::{Line, Masher, Picture, Player};
use go_arcade_toolchain::Toolchain;
use rust_hdl_bsp_icestick::Board;

use crate::power_on;

const GAMES: [&str; 5] = ["pong", "frogger", "wordle", "maze", "slug"];
const CHORD: &str = "sw1 sw2 sw3 sw4";
const CONTROLS: &str = "sw1 sw2 sw3 sw4 w a s d j k up down left right space enter backspace 1 5 9";
const FRAMES_IN_TEN_MINUTES: u64 = 35_715;

/// Whether the screen is the game's title. Titles move and blink, so most of the picture must do.
fn is_at(title: &Picture, player: &Player) -> bool {
    player.picture().differences(title) < 640 * 480 / 8
}

/// A game's title, and the game once it has been started.
fn started(game: &str) -> (Picture, Player) {
    let mut player = power_on(game);
    let title = player.run(2).picture();
    player.tap("enter").run(70);
    assert!(!is_at(&title, &player), "{game} did not start");
    (title, player)
}

#[test]
fn each_game_fits_its_budget_at_40_mhz() {
    let catalog = go_arcade::catalog();
    for (design, budget) in [
        ("pong", 615),
        ("frogger", 850),
        ("wordle", 750),
        ("maze", 790),
        ("slug", 1120),
    ] {
        let build = go_arcade::build(&catalog, design, Board::GoBoard, Toolchain::Pinned).unwrap();
        assert!(
            build.cells() <= budget,
            "{design} takes {} cells",
            build.cells()
        );
        assert!(
            build.fmax_mhz() >= 40.0,
            "{design} reaches {} MHz",
            build.fmax_mhz()
        );
    }
    let arcade = go_arcade::build(&catalog, "arcade", Board::GoBoard, Toolchain::Pinned).unwrap();
    assert!(arcade.fmax_mhz() >= 40.0, "{} MHz", arcade.fmax_mhz());
}

#[test]
fn the_chord_and_r_return_to_the_title_and_leave_nothing_pressed() {
    for game in GAMES {
        let (title, player) = started(game);
        assert!(is_at(&title, player.clone().tap("r").run(2)), "R in {game}");
        let mut player = player.clone();
        player.press(CHORD).run(3).release("sw1 sw2 sw4").run(70);
        assert!(is_at(&title, &player), "the chord in {game}");
    }
}

#[test]
fn a_switch_that_is_down_at_power_on_starts_nothing() {
    for game in GAMES {
        let (title, _) = started(game);
        let mut player = Player::at_power_on(&go_arcade::catalog(), game, 1);
        assert!(is_at(&title, player.press("sw3").run(70)), "{game}");
        assert!(
            !is_at(&title, player.release("sw3").run(2).tap("sw3").run(70)),
            "{game}"
        );
    }
}

#[test]
fn a_game_on_its_own_never_warm_boots() {
    for game in GAMES {
        let mut player = power_on(game);
        player.tap("esc").press(CHORD).run_until(131, |player| {
            assert_eq!(player.image(), Some(game));
            player.frame() == 135
        });
    }
}

/// The player fails the test by itself if a sync slips or colour is driven in blanking.
fn hold_up(game: &str, rounds: u64, frames: u64) {
    let (title, mut player) = started(game);
    for round in 0..rounds {
        player.keys_over(if round % 2 == 0 {
            Line::Ps2
        } else {
            Line::Uart
        });
        player.mash(Masher::new(round, CONTROLS).with_garbage(), frames, |_| {});
        player.run(10).hold(CHORD, 3).run(4);
        assert!(
            is_at(&title, &player),
            "{game} did not reset in round {round}"
        );
        assert_eq!(
            player.signal("controls.keyboard.held"),
            0,
            "a key stuck in {game}, round {round}"
        );
        player.tap("sw3");
    }
}

#[test]
fn each_game_holds_up_to_mashing_and_line_noise() {
    GAMES.iter().for_each(|game| hold_up(game, 2, 150));
}

#[test]
#[ignore = "takes minutes; run by make soak"]
fn each_game_holds_up_for_ten_minutes() {
    std::thread::scope(|threads| {
        for game in GAMES {
            threads.spawn(move || hold_up(game, 15, FRAMES_IN_TEN_MINUTES / 15));
        }
    });
}

use std::collections::BTreeMap;

use go_arcade::games::wordle::tuning::{self, REVEAL_FRAMES, WIPE_FRAMES};
use go_arcade::{Colour, Line, Masher, Picture, Player};

use crate::ear::assert_plays_tune;
use crate::{film, finish_film, power_on, reference};

const LONG_PRESS_FRAMES: u64 = tuning::LONG_PRESS_FRAMES as u64;
const SECRET: &str = "game.state.secret.digits";

/// The big digit that starts at a cell, or a space.
fn big_digit(picture: &Picture, column: usize, row: usize) -> char {
    let pixel = |x: usize, y: usize| picture.pixel(16 * column + 4 * x, 16 * row + 4 * y);
    let is_drawn = |(_, rows): &(char, [u8; 8])| {
        let is_ink = |at: &usize| rows[at / 8] << (at % 8) >= 0x80;
        let colour = |at: usize| pixel(at % 8, at / 8);
        let ink = (0..64).find(is_ink).map(colour);
        (0..64).all(|at| is_ink(&at) == (Some(colour(at)) == ink))
    };
    let glyphs = go_arcade_assets::glyph_shapes().into_iter();
    let mut digits = glyphs.filter(|(glyph, _)| glyph.is_ascii_digit());
    digits.find(is_drawn).map_or(' ', |(digit, _)| digit)
}

/// A row of the grid: its digits, and `G`, `Y` or `-` for each tile that has been marked.
fn grid_row(player: &Player, row: usize) -> (String, String) {
    let picture = player.picture();
    let tile = |place: usize| {
        let (column, row) = (4 + 4 * place, 2 + 4 * row);
        let mark = match picture.pixel(16 * column + 16, 16 * row - 4) {
            [1, 5, 1] => 'G',
            [6, 5, 0] => 'Y',
            [2, 2, 2] => '-',
            _ => ' ',
        };
        (big_digit(&picture, column, row), mark)
    };
    (0..4).map(tile).unzip()
}

/// The strip, in the same letters.
fn strip(player: &Player) -> String {
    const INKS: [(Colour, char); 3] = [([2, 7, 2], 'G'), ([7, 6, 0], 'Y'), ([3, 3, 4], '-')];
    let picture = player.picture();
    let mark = |digit: usize| {
        let ink = picture.pixel(160 + 32 * digit + 12, 16 * 28 + 4);
        let known = INKS.iter().find(|(colour, _)| *colour == ink);
        known.map_or(' ', |&(_, mark)| mark)
    };
    (0..10).map(mark).collect()
}

fn big_number(player: &Player, column: usize, row: usize, length: usize) -> String {
    let picture = player.picture();
    let digit = |place| big_digit(&picture, column + 2 * place, row);
    (0..length).map(digit).collect()
}

fn sum(digits: &str) -> String {
    let sum: u32 = digits.chars().filter_map(|digit| digit.to_digit(10)).sum();
    format!("{sum:02}")
}

fn is_secret(digits: &str) -> bool {
    let once = |digit: char| digit.is_ascii_digit() && digits.matches(digit).count() == 1;
    digits.chars().all(once)
}

fn marks(secret: &str, guess: &str) -> String {
    let (secret, guess) = (secret.as_bytes(), guess.as_bytes());
    let mark = |place: usize| match secret.iter().position(|&digit| digit == guess[place]) {
        Some(home) if home == place => 'G',
        Some(home) if guess[home] != secret[home] && !guess[..place].contains(&guess[place]) => 'Y',
        _ => '-',
    };
    (0..4).map(mark).collect()
}

fn peek_secret(player: &Player) -> String {
    let nibbles = format!("{:04x}", player.signal(SECRET));
    nibbles.chars().rev().collect()
}

/// A game past its wipe, with the secret 4071. The hint is still that of the one that was drawn.
fn rigged(start: &str) -> Player {
    let mut player = power_on("wordle");
    player.tap(start).run(WIPE_FRAMES);
    player.set_signal(SECRET, 0x1704);
    player
}

fn type_guess(player: &mut Player, guess: &str) {
    for digit in guess.chars() {
        player.tap(&digit.to_string());
    }
    player.tap("enter").run(4 * REVEAL_FRAMES);
}

fn dial_guess(player: &mut Player, guess: &str) {
    for digit in guess.chars().filter_map(|digit| digit.to_digit(10)) {
        let (switch, taps) = if digit <= 5 {
            ("sw1 ", digit)
        } else {
            ("sw4 ", 10 - digit)
        };
        player.tap_each(&switch.repeat(taps as usize)).tap("sw3");
    }
    player.hold("sw3", LONG_PRESS_FRAMES + 2);
    player.run(4 * REVEAL_FRAMES);
}

/// Guesses only what fits the hint and the marks on the screen.
fn solve(player: &mut Player, enter_guess: fn(&mut Player, &str)) {
    let hint = big_number(player, 28, 4, 2);
    assert_eq!(hint, player.digits());
    let numbers = (0..10_000).map(|number| format!("{:04}", number * 7919 % 10_000));
    let mut possible: Vec<_> = numbers.filter(|n| is_secret(n) && sum(n) == hint).collect();
    for row in 0..6 {
        let guess = possible[0].clone();
        enter_guess(player, &guess);
        if player.shows("IT WAS") {
            assert_eq!(big_number(player, 26, 18, 4), guess);
            assert_eq!(player.leds(), [true; 4]);
            return;
        }
        let (shown, seen) = grid_row(player, row);
        assert_eq!(shown, guess);
        possible.retain(|secret| marks(secret, &guess) == seen);
    }
    panic!("the game did not end");
}

#[test]
fn a_player_who_reads_the_screen_wins_on_the_keyboard() {
    let mut player = power_on("wordle");
    player.run(1).assert_picture(reference("wordle-title"));
    film(&mut player, "wordle");
    player.run(50).tap("enter").run(4).sounded();
    player.run(10);
    player.assert_picture(reference("wordle-wipe"));
    assert!(player.sounded());
    player.run(WIPE_FRAMES - 14);
    solve(&mut player, type_guess);
    player.run(42).assert_picture(reference("wordle-won"));
    player.run(70);
    finish_film(&mut player);
}

#[test]
fn a_player_who_reads_the_screen_wins_on_the_switches() {
    let mut player = power_on("wordle");
    // The starting press outlasts the wipe, and neither locks nor submits.
    player.hold("sw3", WIPE_FRAMES + LONG_PRESS_FRAMES);
    assert_eq!(grid_row(&player, 0).0, "0   ");
    assert!(!player.shows("NEEDS 4 DIGITS"));
    player.assert_picture(reference("wordle-grid"));
    solve(&mut player, dial_guess);
    player.tap("sw3").assert_shows("FIND 4 DIFFERENT DIGITS");
}

#[test]
fn six_misses_show_the_secret_and_the_next_game_is_clean() {
    let mut player = power_on("wordle");
    player.tap("enter").run(WIPE_FRAMES);
    let (secret, clean) = (peek_secret(&player), grid_row(&player, 0));
    let guesses = ["0123", "4567", "8899", "5150", "7337", "2462"];
    for (row, guess) in guesses.into_iter().enumerate() {
        assert!(!player.shows("IT WAS"));
        type_guess(&mut player, guess);
        assert_eq!(
            grid_row(&player, row),
            (guess.into(), marks(&secret, guess))
        );
    }
    assert_eq!(big_number(&player, 26, 18, 4), secret);
    assert_eq!((player.digits(), player.leds()), (sum(&secret), [false; 4]));
    player.assert_picture(reference("wordle-lost"));

    player.tap_each("enter enter").run(WIPE_FRAMES);
    assert!((0..6).all(|row| grid_row(&player, row) == clean));
    assert_eq!(strip(&player).trim(), "");
    assert_ne!(peek_secret(&player), secret);
}

#[test]
fn the_dial_wraps_and_going_back_unlocks() {
    let mut player = rigged("sw3");
    for (switches, shown) in [
        ("sw2 sw4", "9   "),
        ("sw1 sw1 sw1 sw3", "20  "),
        ("sw4 sw3 sw2", "29  "),
        ("sw4 sw3 sw3 sw1 sw3 sw3 sw1", "2801"),
        ("sw2 sw1", "2802"),
        ("backspace", "28  "),
        ("right up", "2801"),
    ] {
        assert_eq!(
            grid_row(player.tap_each(switches), 0).0,
            shown,
            "{switches}"
        );
    }
    assert_eq!(grid_row(player.press("sw1").run(2), 0).0, "2802");
    // A key that comes while a picture is being drawn waits for the next.
    assert_eq!(grid_row(player.press("5").run(1), 0).0, "2802");
    assert_eq!(grid_row(player.run(1), 0).0, "2805");
}

#[test]
fn an_incomplete_row_is_refused_and_costs_nothing() {
    let mut player = rigged("enter");
    player
        .tap_each("4 0 1 enter")
        .assert_shows("NEEDS 4 DIGITS");
    player.assert_picture(reference("wordle-refused"));
    assert!(!player.run(50).shows("NEEDS 4 DIGITS"));
    player.hold("sw3", LONG_PRESS_FRAMES + 2);
    player.assert_shows("NEEDS 4 DIGITS");
    type_guess(&mut player, "95");
    assert_eq!(grid_row(&player, 0), ("4019".into(), "GGY-".into()));
}

#[test]
fn the_strip_keeps_the_best_that_is_known() {
    let mut player = rigged("enter");
    for (guess, known) in [
        ("7744", "    Y  Y  "),
        ("4429", "  - G  Y -"),
        ("0477", "Y - G  G -"),
    ] {
        type_guess(&mut player, guess);
        assert_eq!(strip(&player), known, "{guess}");
    }
}

#[test]
fn keys_that_all_come_in_one_frame_are_obeyed_in_order() {
    let mut player = power_on("wordle");
    player.keys_over(Line::Uart);
    for key in "enter 1 1 9 backspace 2 3 enter 5 6 7 7 enter".split(' ') {
        player.press(key).release(key);
    }
    player.run(WIPE_FRAMES + 8 * REVEAL_FRAMES + 17);
    for (row, guess) in ["1123", "5677"].into_iter().enumerate() {
        let marks = marks(&peek_secret(&player), guess);
        assert_eq!(grid_row(&player, row), (guess.into(), marks));
    }
}

#[test]
fn a_restart_at_any_moment_gives_a_clean_game() {
    let mut player = rigged("enter");
    for (seed, restart) in [(1, "r"), (2, "sw1 sw2 sw3 sw4"), (3, "r")] {
        player.tap_each("1 2 3 4 enter");
        let masher = Masher::new(seed, "sw1 sw2 sw3 0 4 7 9 enter backspace");
        player.mash(masher, 20 * seed * seed, |_| {}).run(3);
        player.tap(restart).assert_shows("FIND 4 DIFFERENT DIGITS");
        assert_eq!(player.digits(), "00");
        player.tap("enter").run(WIPE_FRAMES);
        assert!((0..6).all(|row| grid_row(&player, row) == ("    ".into(), "    ".into())));
        assert_eq!(strip(&player).trim(), "");
    }
}

#[test]
fn each_frame_and_each_clock_of_the_start_gives_another_secret() {
    let mut title = power_on("wordle");
    let mut secrets = Vec::new();
    for _ in 0..6 {
        title.run(1);
        for clock in [1000, 1001] {
            let mut player = title.clone();
            secrets.push(peek_secret(player.run_clocks(clock).press("sw3").run(2)));
        }
    }
    secrets.sort();
    secrets.dedup();
    assert_eq!(secrets.len(), 12, "{secrets:?}");
}

/// A frame and the LFSR's period share no factor, so real starts meet all of its states, as these
/// draws in quick succession do.
#[test]
fn every_secret_comes_up_about_equally_often() {
    const EACH: usize = 14;
    let mut player = rigged("enter");
    let mut counts = BTreeMap::new();
    for _ in 0..5040 * EACH {
        player.set_signal(SECRET, 0xffff).run_clocks(256);
        while player.signal(SECRET) % 16 > 9 {
            player.run_clocks(128);
        }
        *counts.entry(peek_secret(&player)).or_insert(0.0) += 1.0;
    }
    assert!(counts.keys().all(|digits| is_secret(digits)));
    assert_eq!(counts.len(), 5040);
    // For a fair draw, chi-squared is 5,039 give or take 100.
    let deviation = |count: &f64| (count - EACH as f64).powi(2) / EACH as f64;
    let chi_squared: f64 = counts.values().map(deviation).sum();
    assert!(chi_squared < 5500.0, "{chi_squared}");
}

#[test]
fn the_title_has_a_tune_and_the_game_is_quiet() {
    let mut player = power_on("wordle");
    assert_plays_tune(&mut player, "wordle", "title");
    player.tap("enter").run(60).sounded();
    assert!(!player.run(20).sounded());
}

#[test]
fn a_game_is_won_on_the_pad() {
    let mut player = rigged("pad_start");
    player.set_signal(SECRET, 0x2910);
    player.tap_each("pad_a pad_up pad_right pad_a pad_b pad_down pad_a pad_up pad_up pad_a");
    assert_eq!(grid_row(&player, 0).0, "0192");
    player
        .hold("pad_a", LONG_PRESS_FRAMES + 2)
        .run(4 * REVEAL_FRAMES);
    assert_eq!(player.leds(), [true; 4]);
    player
        .tap("pad_start")
        .assert_shows("FIND 4 DIFFERENT DIGITS");
}

#[test]
fn wins_make_a_streak_which_a_loss_or_giving_up_ends() {
    let play = |player: &mut Player, wins: bool| {
        player.tap("enter").run(WIPE_FRAMES);
        let secret = peek_secret(player);
        // On the last row, one miss loses.
        player.set_signal("game.state.row", 5);
        type_guess(player, if wins { &secret } else { "0000" });
        player.assert_shows("WIN STREAK");
        big_number(player, 28, 4, 2)
    };
    let mut player = power_on("wordle");
    assert_eq!(play(&mut player, true), "01");
    assert_eq!(play(player.tap("r"), true), "02");
    assert_eq!(play(player.tap("enter"), false), "00");
    assert_eq!(play(player.tap("enter"), true), "01");
    assert_eq!(play(player.tap_each("enter enter r"), true), "01");
}

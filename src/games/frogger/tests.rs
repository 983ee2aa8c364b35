//! The rules, called directly.

use super::art::sound;
use super::frog::Frog;
use super::lanes::*;
use super::score::{Level, Score};
use super::tuning::*;
use super::*;

const FLY_AWAY: u64 = 7;
const SAFE: Touch = Touch {
    struck: false,
    footing: true,
};

fn pressing(way: usize) -> Controls {
    Controls {
        up_pressed: way == 0,
        down_pressed: way == 1,
        left_pressed: way == 2,
        right_pressed: way == 3,
        start: way == 4,
        ..Controls::default()
    }
}

/// A tick, and the clocks after it.
fn frame(game: &mut Game, controls: Controls, touch: Touch) -> u64 {
    let sound = game.play(controls, touch, bits(FLY_AWAY));
    for clock in 0..30 {
        game.count_points(clock % 10 == 9);
        game.set_up(game.phase);
    }
    sound.to_u64()
}

fn idle(game: &mut Game) -> u64 {
    frame(game, Controls::default(), SAFE)
}

fn started(classic: bool) -> Game {
    let mut game = Game::default();
    game.reset();
    game.set_up(Phase::Title);
    game.classic = classic;
    frame(&mut game, pressing(4), SAFE);
    game
}

/// Hops straight up from under `home`, and gives the sound of the crossing's end.
fn cross_to(game: &mut Game, home: u64) -> u64 {
    game.frog.x = bits(home * HOME_SPACING + 24);
    loop {
        let sound = frame(game, pressing(0), SAFE);
        if game.phase != Phase::Crossing {
            return sound;
        }
    }
}

fn frames_until(game: &mut Game, phase: Phase) -> u64 {
    let arrives = |_: &u64| {
        idle(game);
        game.phase == phase
    };
    (1..100_000).find(arrives).unwrap()
}

#[test]
fn a_frog_lands_on_whole_cells_and_never_hops_off_the_screen() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut frog, mut hops) = (Frog::at_start(), 0);
    for _ in 0..50_000 {
        hops += u32::from(frog.hop(pressing(random.usize(..6))));
        assert!(
            !frog.is_overboard() && frog.lane() <= START_LANE,
            "{frog:?}"
        );
        if !frog.is_leaping() {
            assert_eq!((frog.x.to_u64() % CELL, frog.y.to_u64() % 4), (8, 3));
        }
        if frog.has_crossed() {
            frog = Frog::at_start();
        }
    }
    assert!(hops > 10_000, "{hops}");
}

#[test]
fn the_river_carries_a_frog_in_its_lane_unless_it_is_leaving() {
    for (way, lane, carried) in [(5, 13, 1), (5, 12, 0), (2, 13, 1), (0, 13, 0)] {
        let mut frog = Frog::at_start();
        frog.hop(pressing(way));
        let x = frog.x;
        frog.drift(bits(lane), true);
        assert_eq!(frog.x - x, carried, "way {way}, lane {lane}");
    }
}

#[test]
fn a_lane_moves_at_its_speed_and_comes_round_in_a_screen() {
    for speed in 0..64 {
        let lane = Lane::from(&(speed << 8));
        let moves = (0..8 * 1024).filter(|clock| {
            let beam = Beam {
                line: bits(63),
                line_clock: bits(clock % 1024),
                ..Beam::default()
            };
            lane.moves(beam, bits(clock / 1024))
        });
        assert_eq!(moves.count() as u64, speed);
    }
    let (left, right) = (Lane::from(&0), Lane::from(&(1 << 14)));
    for scroll in 0..SCREEN_WIDTH {
        assert_eq!(left.moved(bits(scroll)), (scroll + 1) % SCREEN_WIDTH);
        assert_eq!(right.moved(left.moved(bits(scroll))), scroll);
    }
}

#[test]
fn the_best_score_is_the_highest_so_far() {
    let (mut score, mut best) = (Score::default(), 0);
    for earnings in [30, 7, 31, 1200, 0, 999, 10_050] {
        score.tens = Decimal::of(0);
        for tens in 1..=earnings {
            score.earn();
            best = tens.clamp(best, 9999);
            assert_eq!(score.tens.value(), tens.min(9999));
            assert_eq!(score.best.value(), best);
        }
    }
}

#[test]
fn the_last_layouts_repeat_until_the_level_wraps() {
    let mut level = Level::default();
    for number in (0..100).chain(0..100) {
        let first = FIRST_REPEATED_LAYOUT;
        let layout = number.min(first) + number.saturating_sub(first) % (8 - first);
        assert_eq!(level.number.value(), number);
        assert_eq!(level.layout, layout);
        level.advance();
    }
}

#[test]
fn a_crossing_has_63_steps_of_time() {
    let frames = frames_until(&mut started(false), Phase::Squashed);
    assert_eq!(frames, 63 * u64::from(FRAMES_A_TIME_STEP) + 1);
}

#[test]
fn five_different_homes_win_a_level_and_a_full_one_is_fatal() {
    let mut game = started(false);
    for (home, heard) in [4, 0, 0, 2, 1, 3].into_iter().zip([0, 0, 1, 0, 0, 0]) {
        assert_eq!(game.level.number.value(), 0);
        assert_eq!(
            cross_to(&mut game, home),
            [sound::HOME, sound::SQUASH][heard]
        );
        frames_until(&mut game, Phase::Crossing);
    }
    assert_eq!((game.level.number.value(), game.homes), (1, [false; HOMES]));
    assert_eq!(game.lives, LIVES - 1);
}

#[test]
fn an_arrival_scores_its_lanes_and_all_of_its_time() {
    let mut game = started(true);
    let time = u64::from(game.time.left());
    cross_to(&mut game, 2);
    let spent = 50 / u64::from(FRAMES_A_TIME_STEP);
    assert_eq!(
        frames_until(&mut game, Phase::Crossing),
        u64::from(PAUSE_FRAMES)
    );
    assert_eq!(game.score.tens.value(), 12 + time - spent);
}

#[test]
fn the_fly_is_worth_its_points_in_its_own_home_and_only_in_arcade() {
    let score = |classic: bool, fly: u64| {
        let mut game = started(classic);
        game.fly.home = bits(fly);
        let heard = cross_to(&mut game, 3);
        frames_until(&mut game, Phase::Crossing);
        (10 * game.score.tens.value(), heard)
    };
    let plain = score(false, FLY_AWAY);
    assert_eq!(
        score(false, 3),
        (plain.0 + u64::from(FLY_POINTS), sound::FLY)
    );
    assert_eq!([score(false, 2), score(true, 3)], [plain; 2]);
}

#[test]
fn the_snake_bites_a_frog_that_waits_on_the_bank_in_later_arcade_levels() {
    for (classic, layout) in (0..8).flat_map(|layout| [(false, layout), (true, layout)]) {
        let mut game = started(classic);
        game.level.layout = bits(layout);
        game.frog.y = bits(4 * MIDDLE_LANE + 3);
        let is_bitten = (0..512).any(|_| idle(&mut game) == sound::SQUASH);
        assert_eq!(is_bitten, !classic && layout >= FIRST_SNAKE_LAYOUT);
        let distance = game.snake.x.abs_diff(game.frog.x);
        assert_eq!(is_bitten, distance < CELL);
    }
}

#[test]
fn points_earn_frogs_in_arcade_while_there_is_an_led_for_them() {
    for classic in [false, true] {
        let mut game = started(classic);
        game.lives = bits(1);
        game.phase = Phase::Arrived;
        for tens in 1..3000 {
            game.time.start();
            game.count_points(true);
            let earned = if classic {
                0
            } else {
                10 * tens / EXTRA_FROG_POINTS
            };
            assert_eq!(game.lives, (1 + earned).min(4), "at {tens} tens");
        }
    }
}

#[test]
fn after_a_death_presses_are_dropped_and_no_time_passes() {
    let mut game = started(false);
    frame(
        &mut game,
        pressing(0),
        Touch {
            struck: true,
            ..SAFE
        },
    );
    for _ in 0..u16::from(PAUSE_FRAMES) + DAZE_FRAMES {
        assert_ne!(frame(&mut game, pressing(0), SAFE), sound::HOP);
    }
    assert_eq!((game.frog, game.time.left()), (Frog::at_start(), 63));
    assert_eq!(frame(&mut game, pressing(0), SAFE), sound::HOP);
}

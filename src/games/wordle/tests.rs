//! The rules, called directly, and the sharing of the memory, clock by clock.

use go_arcade_hdl::Bench;

use super::keypad::{BACK, ENTER, LOCK};
use super::secret::{Marker, Secret};
use super::tuning::LONG_PRESS_FRAMES;
use super::*;

type Digits = [u64; 4];

fn guesses() -> impl Iterator<Item = Digits> {
    (0..10_000).map(|number| [1000, 100, 10, 1].map(|unit| number / unit % 10))
}

fn secrets() -> impl Iterator<Item = Digits> {
    guesses().filter(|digits| (1..4).all(|place| !digits[..place].contains(&digits[place])))
}

fn plain_marks(secret: Digits, guess: Digits) -> [Look; 4] {
    let mut unmatched: Vec<u64> = (0..4)
        .filter(|&place| secret[place] != guess[place])
        .map(|place| secret[place])
        .collect();
    std::array::from_fn(|place| {
        if secret[place] == guess[place] {
            Look::Correct
        } else if let Some(index) = unmatched.iter().position(|&digit| digit == guess[place]) {
            unmatched.remove(index);
            Look::Present
        } else {
            Look::Absent
        }
    })
}

fn drawn(numbers: impl IntoIterator<Item = u64>) -> Secret {
    let mut secret = Secret::undrawn();
    for number in numbers.into_iter().map(bits) {
        secret.offer(number, secret.find(number));
    }
    secret
}

fn assert_scores(games: impl Iterator<Item = (Digits, Digits)>) {
    for (digits, guess) in games {
        let (secret, mut marker) = (drawn(digits), Marker::default());
        let found = guess.map(|digit| secret.find(bits(digit)));
        (0..4).for_each(|place| marker.count(found[place], place, true));
        let marks = std::array::from_fn(|place| {
            let mark = marker.mark(found[place], place);
            marker.count(found[place], place, false);
            mark
        });
        assert_eq!(
            (marks, marker.has_missed),
            (plain_marks(digits, guess), digits != guess),
            "{guess:?} against {digits:?}"
        );
    }
}

#[test]
fn a_secret_is_the_first_four_different_digits_and_its_hint_is_their_sum() {
    for digits @ [a, b, c, d] in secrets() {
        let secret = drawn([15, a, a, 10, b, a, c, 12, b, d, (d + 1) % 10]);
        assert_eq!(secret.digits, digits.map(bits));
        assert_eq!(secret.hint().value(), a + b + c + d);
        assert!(secret.is_drawn() && !drawn([a, b, c, c]).is_drawn());
    }
}

#[test]
fn an_exact_digit_leaves_nothing_for_its_repeats() {
    use Look::{Absent, Correct, Present};
    assert_eq!(
        plain_marks([1, 2, 3, 4], [3, 1, 3, 1]),
        [Absent, Present, Correct, Absent]
    );
    assert_scores([([1, 2, 3, 4], [3, 1, 3, 1])].into_iter());
}

#[test]
fn every_secret_scores_a_sample_of_guesses() {
    assert_eq!(secrets().count(), 5040);
    let mut random = fastrand::Rng::with_seed(1);
    assert_scores(secrets().flat_map(|secret| {
        let any = secret.map(|_| random.u64(..10));
        let near = secret.map(|_| secret[random.usize(..4)]);
        [any, near].map(|guess| (secret, guess))
    }));
}

#[test]
fn every_guess_scores_against_a_few_secrets() {
    let secrets = [[0, 1, 2, 3], [9, 4, 8, 6], [7, 0, 5, 9]];
    assert_scores(guesses().flat_map(|guess| secrets.map(|secret| (secret, guess))));
}

/// The keys that come of holding SW3 for `frames`.
fn keys_of_sw3(frames: u64, in_play: bool) -> Vec<u64> {
    let mut keypad = Keypad::default();
    let keys = (0..frames + 40).filter_map(|frame| {
        let controls = Controls {
            sw3: frame < frames,
            right: frame < frames,
            right_pressed: frame == 0,
            start: frame == 0,
            ..Controls::default()
        };
        // The press itself starts the game.
        keypad.switched(controls, in_play || frame > 0)
    });
    keys.map(|key| key.to_u64()).collect()
}

#[test]
fn a_press_of_sw3_is_one_key_however_long_it_is() {
    for frames in 1..100 {
        let short = frames < u64::from(LONG_PRESS_FRAMES);
        let in_play = if short { LOCK } else { ENTER };
        assert_eq!(keys_of_sw3(frames, true), [in_play], "{frames} frames");
        assert_eq!(keys_of_sw3(frames, false), [ENTER], "{frames} frames");
    }
}

/// A frame of 24 clocks, with `controls` on its tick and perhaps a key on one of its clocks.
fn frame(game: &mut Bench<Wordle>, controls: Controls, typed: Option<(u64, u64)>) {
    game.port.controls.next = controls;
    game.port.beam.next.blanking = true;
    for clock in 0..24 {
        game.port.tick.next = clock == 2;
        game.port.typing.next.typed = false;
        if let Some((_, key)) = typed.filter(|&(when, _)| when == clock) {
            game.port.typing.next.typed = true;
            game.port.typing.next.key = key.into();
        }
        game.tick();
    }
}

/// What the beam would find in the first row.
fn first_row(game: &mut Bench<Wordle>) -> [(u64, Look); 4] {
    game.port.beam.next.blanking = false;
    game.port.beam.next.row = 2.into();
    [4, 8, 12, 16].map(|column| {
        game.port.column.next = column.into();
        game.tick();
        let square = game.memory.read_data.val();
        (square.digit.to_u64(), square.look)
    })
}

#[test]
fn a_key_typed_on_any_clock_is_kept_while_a_switch_is_obeyed() {
    let idle = Controls::default();
    let up = Controls {
        up_pressed: true,
        ..idle
    };
    let mut game = Bench::new(Wordle::default(), |b| &mut b.clock);
    frame(&mut game, idle, Some((0, ENTER)));
    while game.state.q.val().phase != Phase::Entry {
        frame(&mut game, idle, None);
    }
    for clock in 0..20 {
        let digit = clock % 10;
        frame(&mut game, up, Some((clock, digit)));
        frame(&mut game, idle, None);
        assert_eq!(first_row(&mut game)[0], (digit, Look::Locked), "{clock}");
        frame(&mut game, idle, Some((0, BACK)));
        assert_eq!(game.state.q.val().address(), 0);
    }
}

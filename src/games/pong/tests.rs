//! Each rule, by calling it. A frame is four clocks here.

use super::art::sound;
use super::ball::{Ball, Side};
use super::computer::Computer;
use super::paddle::{Paddle, slope_at};
use super::tuning::*;
use super::*;

#[derive(Default)]
struct Table {
    court: Court,
    keys: Keys,
    frames: u64,
    sounds: Vec<u64>,
}

impl Table {
    fn start(two_players: bool) -> Self {
        let mut table = Self::default();
        table.frame(Controls {
            down: two_players,
            ..Controls::default()
        });
        table.frame(Controls {
            start: true,
            ..Controls::default()
        });
        table
    }

    fn frame(&mut self, controls: Controls) {
        self.frames += 1;
        for clock in 0..4 {
            let toss = self.frames.is_multiple_of(2);
            let sound = self.court.play(clock == 0, controls, self.keys, toss);
            let is_effect = ![0, sound::TITLE, sound::SILENCE].contains(&sound);
            self.sounds.extend(is_effect.then_some(sound));
        }
    }

    fn ball(&self) -> (i64, i64) {
        let ball = self.court.ball;
        (ball.left().index() as i64, ball.bottom().into())
    }

    /// The y of their middles.
    fn paddles(&self) -> (i64, i64) {
        let middle = |paddle: Paddle| i64::from(paddle.y + PADDLE_HEIGHT / 2);
        (middle(self.court.left), middle(self.court.right))
    }

    fn score(&self) -> (u64, u64) {
        let panel = self.court.panel();
        (panel.left_digit.to_u64(), panel.right_digit.to_u64())
    }

    /// Moves each paddle that has an aim so that the ball meets it that many pixels below its middle.
    fn follow(&mut self, left_aim: Option<i64>, right_aim: Option<i64>) {
        let error =
            |aim: Option<i64>, paddle: i64| aim.map_or(0, |aim| self.ball().1 - 4 - aim - paddle);
        let (left, right) = (
            error(left_aim, self.paddles().0),
            error(right_aim, self.paddles().1),
        );
        self.frame(Controls {
            sw1: left < -2,
            sw2: left > 2,
            sw3: right < -2,
            sw4: right > 2,
            ..Controls::default()
        });
    }

    fn follow_until(&mut self, left: Option<i64>, right: Option<i64>, sound: u64) {
        self.sounds.clear();
        let heard = (0..20_000).any(|_| {
            self.follow(left, right);
            self.sounds.contains(&sound)
        });
        assert!(heard, "sound {sound} never came");
    }

    /// The ball's travel in four frames, which is its speed in quarter pixels.
    fn velocity(&mut self) -> (i64, i64) {
        let from = self.ball();
        (0..4).for_each(|_| self.follow(Some(0), Some(0)));
        (self.ball().0 - from.0, self.ball().1 - from.1)
    }

    fn serve_velocity(&mut self) -> (i64, i64) {
        (0..=SERVE_WAIT_FRAMES).for_each(|_| self.follow(None, None));
        self.velocity()
    }

    /// Rallies until the chosen side has scored, by having the other dodge.
    fn give_point(&mut self, to_left: bool) {
        let (left, right) = if to_left { (0, 60) } else { (60, 0) };
        self.follow_until(Some(left), Some(right), sound::POINT);
    }
}

#[test]
fn a_match_starts_centred_and_the_ball_waits_then_moves_evenly() {
    let mut table = Table::start(true);
    for _ in 0..=SERVE_WAIT_FRAMES {
        assert_eq!((table.ball(), table.paddles()), ((156, 139), (135, 135)));
        table.frame(Controls::default());
    }
    for frame in 1..30 {
        table.frame(Controls::default());
        assert_eq!(table.ball().0, 156 - 2 * frame);
    }
}

#[test]
fn each_paddle_follows_its_own_controls_and_stops_at_the_walls() {
    let (none, no_keys) = (Controls::default(), Keys::default());
    for (controls, keys, paddles) in [
        (Controls { sw1: true, ..none }, no_keys, (55, 135)),
        (Controls { sw2: true, ..none }, no_keys, (215, 135)),
        (Controls { sw3: true, ..none }, no_keys, (135, 55)),
        (Controls { sw4: true, ..none }, no_keys, (135, 215)),
        (
            none,
            Keys {
                w: true,
                down: true,
                ..no_keys
            },
            (55, 215),
        ),
        (
            none,
            Keys {
                s: true,
                up: true,
                ..no_keys
            },
            (215, 55),
        ),
        (
            Controls {
                sw1: true,
                sw2: true,
                ..none
            },
            no_keys,
            (135, 135),
        ),
    ] {
        let mut table = Table::start(true);
        table.keys = keys;
        (0..40).for_each(|_| table.frame(controls));
        assert_eq!(table.paddles(), paddles, "{controls:?} {keys:?}");
    }
}

#[test]
fn the_press_that_starts_the_match_does_not_move_the_paddle() {
    let mut table = Table::default();
    table.frame(Controls {
        down: true,
        ..Controls::default()
    });
    (0..10).for_each(|frame| {
        table.frame(Controls {
            sw3: true,
            start: frame == 0,
            ..Controls::default()
        })
    });
    assert_eq!(table.paddles(), (135, 135));
}

#[test]
fn each_hit_reverses_the_ball_and_adds_a_step_up_to_the_cap() {
    let mut table = Table::start(true);
    for hits in 1..=24 {
        table.follow_until(Some(0), Some(0), sound::HIT);
        let speed = (SERVE_SPEED + hits * SPEED_STEP).min(TOP_SPEED) as i64;
        assert_eq!(
            table.velocity().0,
            if hits % 2 == 1 { speed } else { -speed },
            "hit {hits}"
        );
    }
    assert_eq!(table.score(), (0, 0));
}

#[test]
fn where_the_ball_meets_the_paddle_sets_its_slope() {
    let slopes: Vec<_> = (-4..44).map(slope_at).collect();
    let zones = [&[None], &SLOPES.map(Some)[..], &[None]].concat();
    assert!(slopes.chunks(4).eq(zones.iter().map(|&zone| [zone; 4])));
}

#[test]
fn no_ball_jumps_over_a_paddle_or_leaves_by_a_wall() {
    for (speed, slope) in (SERVE_SPEED..=TOP_SPEED).flat_map(|v| SLOPES.map(|slope| (v, slope))) {
        for heading in [Side::Left, Side::Right] {
            let mut ball = Ball::served(heading, true);
            ball.come_back(slope);
            ball.speed = bits(speed as u64);
            let mut was_at_paddle = false;
            while !ball.is_out() {
                ball.fly();
                was_at_paddle |= ball.is_at_paddle();
                if ball.is_at_wall() {
                    ball.bounce();
                }
                assert!((44..=234).contains(&ball.bottom()), "{ball:?}");
            }
            assert!(was_at_paddle, "{ball:?}");
        }
    }
}

#[test]
fn the_ball_bounces_off_both_walls_with_a_sound() {
    let mut table = Table::start(true);
    table.follow_until(Some(17), None, sound::HIT);
    let mut walls = Vec::new();
    for _ in 0..2 {
        table.follow_until(Some(0), Some(0), sound::WALL);
        walls.push((table.ball().1, table.velocity().1));
    }
    assert!(
        matches!(walls[..], [(231..=234, ..0), (44..=47, 1..)]),
        "{walls:?}"
    );
}

#[test]
fn a_miss_scores_for_the_other_side_and_the_serve_goes_slowly_to_whoever_trails() {
    let mut table = Table::start(true);
    let speed = SERVE_SPEED as i64;
    for (to_left, score, serve) in [
        (true, (1, 0), speed),
        (true, (2, 0), speed),
        (false, (2, 1), speed),
        (false, (2, 2), -speed),
        (false, (2, 3), -speed),
    ] {
        table.give_point(to_left);
        assert_eq!((table.score(), table.ball()), (score, (156, 139)));
        assert_eq!(table.serve_velocity().0, serve, "at {score:?}");
    }
}

#[test]
fn the_first_to_four_wins_and_start_leads_back_to_the_title() {
    for (to_left, score, leds) in [(true, (4, 0), 0b0011), (false, (0, 4), 0b1100)] {
        let mut table = Table::start(true);
        (0..4).for_each(|_| table.give_point(to_left));
        assert_eq!(table.sounds.last(), Some(&sound::WIN));
        (0..300).for_each(|_| table.frame(Controls::default()));
        assert_eq!(table.court.view().screen, art::screen::WINNER);
        assert_eq!(
            (table.score(), table.court.panel().leds),
            (score, leds.into())
        );
        table.frame(Controls {
            start: true,
            ..Controls::default()
        });
        assert_eq!(table.court.view().screen, art::screen::TITLE);
        assert_eq!(table.score(), (0, 0));
    }
}

#[test]
fn a_late_press_of_the_right_paddles_switch_does_not_skip_the_winner() {
    let mut table = Table::start(true);
    (0..4).for_each(|_| table.give_point(true));
    let mut frames = 0;
    while table.court.view().screen != art::screen::TITLE && frames < 100 {
        frames += 1;
        table.frame(Controls {
            start: true,
            ..Controls::default()
        });
    }
    assert_eq!(frames, 33);
}

#[test]
fn the_computer_beats_a_paddle_that_stands_still_anywhere() {
    for frames_down in (0..=40).step_by(4) {
        let mut table = Table::start(false);
        (0..20).for_each(|_| {
            table.frame(Controls {
                sw1: true,
                ..Controls::default()
            })
        });
        (0..frames_down).for_each(|_| {
            table.frame(Controls {
                sw2: true,
                ..Controls::default()
            })
        });
        table.follow_until(None, None, sound::WIN);
        assert_eq!(table.score().1, 4, "paddle at {frames_down}");
    }
}

#[test]
fn the_computer_loses_to_a_player_who_varies_their_shots() {
    let mut table = Table::start(false);
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let aim = rng.i64(-12..=12);
        (0..60).for_each(|_| table.follow(Some(aim), None));
    }
    assert_eq!(table.score().0, 4);
}

#[test]
fn reset_returns_to_the_title_and_to_one_player() {
    let mut table = Table::start(true);
    table.give_point(true);
    let mut pong = go_arcade_hdl::Bench::new(Pong::default(), |pong| &mut pong.clock);
    pong.court.q.next = table.court;
    pong.settle();
    assert_eq!(pong.port.panel.val().left_digit, 1);
    pong.port.reset.next = true;
    pong.ticks(2);
    assert_eq!(pong.port.view.val().screen, art::screen::TITLE);
    assert_eq!(pong.port.panel.val().left_digit, 0);
    assert!(!pong.court.q.val().two_players);
}

/// The score, and the frames, of a match in which `aim` gives `follow` the left player's aim.
fn play_against(computer: Computer, mut aim: impl FnMut(&Table) -> i64) -> ((u64, u64), u64) {
    let mut table = Table::start(false);
    table.court.computer = computer;
    while table.court.score.winner().is_none() && table.frames < 30_000 {
        table.follow(Some(aim(&table)), None);
    }
    (table.score(), table.frames)
}

#[test]
fn following_the_ball_beats_all_but_the_hard_computer() {
    let [easy, fair, hard] =
        [Computer::Easy, Computer::Fair, Computer::Hard].map(|cpu| play_against(cpu, |_| 0));
    assert_eq!((easy.0.0, fair.0.0, hard.0.1), (4, 4, 4));
    assert!(easy.1 < fair.1, "{easy:?} {fair:?}");
}

#[test]
fn foresight_and_good_angles_beat_the_hard_computer() {
    let (score, _) = play_against(Computer::Hard, |table| {
        let mut ball = table.court.ball;
        while ball.heading == Side::Left && !ball.is_at_paddle() && !ball.is_out() {
            ball.fly();
            if ball.is_at_wall() {
                ball.bounce();
            }
        }
        let landing = i64::from(ball.bottom());
        let edge = if landing < 139 { 14 } else { -14 };
        table.ball().1 - landing + edge
    });
    assert_eq!(score.0, 4, "{score:?}");
}

use go_arcade::{Line, Masher, Picture, Player};

use crate::{power_on, reference};

const LEFT_PADDLE: (usize, [u8; 3]) = (18, [2, 6, 7]);
const RIGHT_PADDLE: (usize, [u8; 3]) = (301, [7, 4, 1]);

/// The y of a paddle's middle, read off the picture.
fn paddle(picture: &Picture, (x, colour): (usize, [u8; 3])) -> i64 {
    let rows: Vec<_> = (40..232)
        .filter(|&y| picture.pixel(2 * x, 2 * y) == colour)
        .collect();
    (rows[0] + rows[rows.len() - 1]) as i64 / 2
}

/// Plays one frame, steering a paddle so that the ball meets it `aim` pixels below its middle.
fn follow(player: &mut Player, side: (usize, [u8; 3]), [up, down]: [&str; 2], aim: i64) {
    let ball = player.signal("game.court.ball.y") as i64 / 4 - 4;
    let error = ball - aim - paddle(&player.picture(), side);
    player.hold_only(if error < -5 {
        up
    } else if error > 5 {
        down
    } else {
        ""
    });
}

fn play_to_the_end(player: &mut Player, mut steer: impl FnMut(&mut Player)) {
    player.run_until(12_000, |player| {
        steer(player);
        player.digits().contains('4')
    });
    player.release_all().run(2);
}

#[test]
fn the_title_names_the_controls_and_chooses_the_players() {
    let mut player = power_on("pong");
    player.run(1).assert_picture(reference("pong-title"));
    player.assert_shows("> 1 PLAYER");
    for (down, up) in [("sw4", "sw1"), ("down", "up"), ("s", "w")] {
        player.tap(down).assert_shows("> 2 PLAYERS");
        player.tap(up).assert_shows("> 1 PLAYER");
    }
    player.tap("sw3").assert_shows("1P");
    player.assert_picture(reference("pong-serve"));
}

#[test]
fn a_press_shows_within_two_frames() {
    let mut started = power_on("pong");
    started.tap("enter");
    for (control, line) in [("sw1", Line::Ps2), ("w", Line::Ps2), ("w", Line::Uart)] {
        let mut player = started.clone();
        player.keys_over(line).press(control).run(2);
        assert!(
            paddle(&player.picture(), LEFT_PADDLE) < paddle(&started.picture(), LEFT_PADDLE),
            "{control}"
        );
    }
}

#[test]
fn the_computer_wins_a_match_against_a_paddle_that_stands_still() {
    let mut player = power_on("pong");
    player.tap("sw3").run(2).sounded();
    assert!(!player.run(20).sounded(), "the title's tune has stopped");
    play_to_the_end(&mut player, |_| {});
    assert_eq!(
        (player.digits().as_str(), player.leds()),
        ("04", [false, false, true, true])
    );
    assert!(player.sounded());
    player.assert_shows("CPU WINS");
    player.assert_picture(reference("pong-computer-wins"));
    player.run(32).tap("sw3").assert_shows("1 PLAYER");
    assert_eq!(player.digits(), "00");
}

#[test]
fn the_left_player_wins_a_match_on_the_keyboard() {
    let mut player = power_on("pong");
    player.tap("down").tap("enter").assert_shows("2P");
    play_to_the_end(&mut player, |player| {
        follow(player, LEFT_PADDLE, ["w", "s"], 0)
    });
    assert_eq!(&player.digits()[..1], "4");
    assert_eq!(player.leds(), [true, true, false, false]);
    player.assert_shows("1P  WINS");
    player.assert_picture(reference("pong-left-wins"));
}

#[test]
fn the_right_player_returns_the_ball_on_the_switches() {
    let mut player = power_on("pong");
    player.tap("sw4").tap("sw3").run(4).sounded();
    player.run_until(600, |player| {
        follow(player, LEFT_PADDLE, ["sw1", "sw2"], 0);
        player.sounded()
    });
    player.run(10).sounded();
    player.run_until(600, |player| {
        follow(player, RIGHT_PADDLE, ["sw3", "sw4"], 0);
        player.sounded()
    });
    assert_eq!(player.digits(), "00");
    assert_eq!(player.signal("game.court.ball.heading"), 0);
}

#[test]
fn mashing_keeps_the_ball_and_paddles_on_the_court() {
    let mut player = power_on("pong");
    player.tap("sw4").tap("sw3");
    player.mash(Masher::new(1, "sw1 sw2 sw4 w s up down"), 400, |player| {
        assert!((44..=234).contains(&(player.signal("game.court.ball.y") / 4)));
        for paddle in ["game.court.left.y", "game.court.right.y"] {
            assert!((39..=199).contains(&player.signal(paddle)));
        }
    });
}

#[test]
fn the_manual_shows_a_rally() {
    let mut player = power_on("pong");
    crate::film(&mut player, "pong");
    player.run(70).tap("sw3");
    for _ in 0..520 {
        follow(&mut player, LEFT_PADDLE, ["sw1", "sw2"], 7);
        player.run(1);
    }
    assert!(player.sounded());
    assert_eq!(&player.digits()[1..], "0");
    crate::finish_film(&mut player);
}

#[test]
fn left_and_right_choose_the_computer_and_the_hard_one_beats_a_follower() {
    let mut player = power_on("pong");
    player.assert_shows("> FAIR");
    for (control, chosen) in [
        ("right", "HARD"),
        ("pad_left", "FAIR"),
        ("sw2", "EASY"),
        ("sw2", "HARD"),
    ] {
        player.tap(control).assert_shows(&format!("> {chosen}"));
    }
    player.tap("sw3");
    play_to_the_end(&mut player, |player| {
        follow(player, LEFT_PADDLE, ["up", "down"], 0)
    });
    player.assert_shows("CPU WINS");
}

#[test]
fn the_pad_moves_the_left_paddle_and_so_do_the_arrows_of_a_lone_player() {
    for (choice, control, left, right) in [
        ("up", "pad_up", 39, 119),
        ("up", "up", 39, 119),
        ("up", "down", 199, 119),
        ("pad_down", "pad_down", 199, 119),
        ("down", "down", 119, 199),
    ] {
        let mut player = power_on("pong");
        player.tap(choice).tap("pad_a").hold(control, 25);
        let paddles = ["left", "right"].map(|side| player.signal(&format!("game.court.{side}.y")));
        assert_eq!(paddles, [left, right], "{control} after {choice}");
    }
}

#[test]
fn the_title_has_its_tune() {
    crate::ear::assert_plays_tune(&mut power_on("pong"), "pong", "title");
}

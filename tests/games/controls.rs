//! The pad, pausing and awkward keyboards, in every game.

use go_arcade::{Line, Player};

use crate::power_on;

const GAMES: [&str; 5] = ["pong", "frogger", "wordle", "maze", "slug"];
const ENABLE: u8 = 0xf4;

fn is_paused(player: &Player) -> bool {
    player.signal("controls.paused") == 1
}

#[test]
fn start_begins_each_game_and_then_pauses_it_as_p_does() {
    for game in GAMES {
        let mut player = power_on(game);
        let title = player.tap("p").picture();
        assert!(!is_paused(player.hold("pad_start", 20).run(60)), "{game}");
        assert!(
            player.picture().differences(&title) > 640 * 480 / 8,
            "{game} did not start"
        );
        for button in ["p", "pad_start"] {
            let still = player.tap(button).picture();
            player.sounded();
            player.tap_each("w d 5 sw3 pad_left enter");
            assert!(
                player.picture() == still && !player.sounded(),
                "{button} in {game}"
            );
            assert!(!is_paused(player.tap(button)), "{button} in {game}");
        }
        player.tap("p").hold("pad_select pad_start", 3).run(2);
        assert!(
            !is_paused(&player) && player.picture().differences(&title) < 640 * 480 / 8,
            "{game}"
        );
    }
}

#[test]
fn a_pause_costs_the_game_nothing_but_time() {
    let mut straight = power_on("pong");
    let mut paused = straight.tap("enter").run(70).clone();
    paused.tap("p").run(33).tap("p").run(20);
    assert!(paused.picture() == straight.run(24).picture());
}

#[test]
fn the_pad_alone_chooses_a_game_and_leaves_it() {
    let mut player = power_on("arcade");
    player
        .tap_each("pad_down pad_down pad_up")
        .hold("pad_a", 20);
    assert_eq!(player.image(), Some("arcade-frogger"));
    player.assert_shows("CLASSIC");
    player.hold("pad_select pad_start", 130).run(5);
    player.assert_shows("GO ARCADE");
}

#[test]
fn enter_held_in_the_menu_leaves_the_game_at_its_title() {
    let mut player = power_on("arcade");
    player.tap("sw4").hold("enter", 40).run(20);
    assert_eq!(player.image(), Some("arcade-frogger"));
    player.assert_shows("CLASSIC");
}

#[test]
fn a_keyboard_that_waits_for_a_command_gets_one_and_then_plays() {
    let mut player = power_on("pong");
    let title = player.plug_in_stubborn_keyboard().run(20).picture();
    assert_eq!(player.keyboard_commands(), [ENABLE]);
    assert!(player.tap("enter").picture().differences(&title) > 640 * 480 / 8);
}

#[test]
fn a_key_straight_after_the_self_test_waits_for_the_answer() {
    let mut player = power_on("pong");
    player.send(Line::Uart, &[0xaa]).run(1);
    assert!(player.keyboard_commands().is_empty());
    player.send(Line::Ps2, &[0xaa]).press("w").run(2);
    assert_eq!(player.keyboard_commands(), [ENABLE]);
    assert_ne!(player.signal("controls.keyboard.held"), 0);
}

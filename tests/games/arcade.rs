use go_arcade::Player;
use go_arcade_toolchain::Toolchain;
use rust_hdl_bsp_icestick::Board;

use crate::ear::assert_plays_tune;
use crate::{power_on, reference};

/// From the top of the menu: each game's own design, and the image that holds it in the arcade.
const ENTRIES: [(&str, &str); 5] = [
    ("pong", "arcade"),
    ("frogger", "arcade-frogger"),
    ("wordle", "arcade"),
    ("maze", "arcade-maze"),
    ("slug", "arcade-slug"),
];
const CHORD: &str = "sw1 sw2 sw3 sw4";
const MENU_TEXT: &str = "SW1/SW4 CHOOSE  SW3 PLAY";

/// Chooses the entry with a long press. After Enter, a game loads only when the key comes up.
fn launch(player: &mut Player, entry: usize, down: &str, start: &str) {
    (0..entry).for_each(|_| _ = player.tap(down));
    player.hold(start, 20).run(6);
    assert_eq!(player.image(), Some(ENTRIES[entry].1));
}

/// The text is that of the game's own bitstream. The pictures differ, as titles move.
fn assert_title(player: &Player, game: &str) {
    assert_eq!(player.text(), power_on(game).run(2).text(), "{game}");
}

#[test]
fn the_menu_shows_five_games_and_its_cursor_wraps_round() {
    let mut player = power_on("arcade");
    player.run(1).assert_picture(reference("arcade-menu"));
    let top = player.picture();
    for name in ["PONG", "FROGGER", "NUMBER WORDLE", "DUCK MAZE", "BUG STORM"] {
        player.assert_shows(name);
    }
    assert_ne!(player.tap("sw1").picture().differences(&top), 0);
    assert!(player.sounded());
    assert_eq!(player.tap("sw4").picture().differences(&top), 0);
}

#[test]
fn the_switches_lead_into_each_game_and_back() {
    for (entry, (game, image)) in ENTRIES.into_iter().enumerate() {
        let mut player = power_on("arcade");
        launch(&mut player, entry, "sw4", "sw3");
        assert_title(&player, game);
        player.tap("sw3").run(30).press(CHORD).run(115);
        assert_eq!(
            player.image(),
            Some(image),
            "{game} left before two seconds"
        );
        assert!(!player.shows(MENU_TEXT));
        // Letting go one at a time must not choose anything.
        player
            .run(20)
            .release("sw1 sw2")
            .run(4)
            .release("sw4")
            .run(4)
            .release_all()
            .run(10);
        player.assert_shows(MENU_TEXT);
    }
}

#[test]
fn the_keyboard_leads_into_each_game_and_back() {
    for (entry, (game, _)) in ENTRIES.into_iter().enumerate() {
        let mut player = power_on("arcade");
        launch(&mut player, entry, "down", "enter");
        assert_title(&player, game);
        player.tap("enter").run(30).tap("esc").run(10);
        player.assert_shows(MENU_TEXT);
    }
}

#[test]
fn the_games_in_the_menus_image_play_as_they_do_alone() {
    for (entry, moves) in [(0, "sw4 sw3 w w up"), (2, "enter 1 2 backspace sw1 sw3")] {
        let (mut alone, mut inside) = (power_on(ENTRIES[entry].0), power_on("arcade"));
        launch(&mut inside, entry, "sw4", "sw3");
        assert_plays_tune(&mut inside, ENTRIES[entry].0, "title");
        alone.run(inside.frame() - alone.frame());
        let mut is_on_title = true;
        for control in moves.split(' ') {
            let [alone, inside] =
                [&mut alone, &mut inside].map(|player| player.tap(control).run(60));
            // Wordle's hint, two large digits, depends on its secret, which is drawn at random.
            let hint = if ENTRIES[entry].0 == "wordle" {
                2 * 32 * 32
            } else {
                0
            };
            assert!(
                inside.picture().differences(&alone.picture()) <= hint,
                "entry {entry}, after {control}"
            );
            // The two titles' tunes began at different times.
            let [alone, inside] = [alone, inside].map(|player| player.tones().len());
            assert!(
                is_on_title || inside == alone,
                "entry {entry}, after {control}: {inside}, not {alone}"
            );
            is_on_title &= !["sw3", "enter"].contains(&control);
        }
    }
}

#[test]
fn the_flash_images_header_leads_to_each_bitstream() {
    let build = go_arcade::build(
        &go_arcade::catalog(),
        "arcade",
        Board::GoBoard,
        Toolchain::Pinned,
    )
    .unwrap();
    assert!(build.bytes.len() <= 131_072);
    let names: Vec<_> = build.images.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(
        names,
        ["arcade", "arcade-frogger", "arcade-maze", "arcade-slug"]
    );
    // Five entries of 32 bytes: power-on, then images 0 to 3. Command 44 03 precedes each address.
    for (entry, image) in build.bytes.chunks(32).zip([0, 0, 1, 2, 3]) {
        assert_eq!(entry[7..9], [0x44, 0x03]);
        let offset = u32::from_be_bytes([0, entry[9], entry[10], entry[11]]) as usize;
        assert!(
            build.bytes[offset..].starts_with(&build.images[image].1.bytes),
            "image {image}"
        );
    }
}

#[test]
fn the_menu_plays_its_tune() {
    crate::ear::assert_plays_tune(&mut power_on("arcade"), "arcade", "menu");
}

#[test]
fn the_pad_leads_into_a_game_and_back() {
    let mut player = power_on("arcade");
    launch(&mut player, 1, "pad_down", "pad_start");
    assert_title(&player, ENTRIES[1].0);
    player.hold("pad_select pad_start", 135).run(10);
    player.assert_shows(MENU_TEXT);
}

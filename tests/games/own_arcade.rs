//! An arcade from a user's list of games.

use go_arcade::games::{frogger::Frogger, maze::Maze, pong::Pong, slug::Slug, wordle::Wordle};
use go_arcade::{Entry, arcade, catalog_of, entry, player};
use rust_hdl_bsp_icestick::Board;

use self::{catch::Catch, grid::Grid};

/// A game that shows its first screen, and one number on the left digit.
macro_rules! still_game {
    ($module:ident, $game:ident, $folder:literal, $digit:literal) => {
        mod $module {
            use go_arcade::prelude::*;

            game!($game, $folder);

            #[derive(LogicBlock, Default)]
            pub struct $game {
                clock: Signal<In, Clock>,
                port: GamePort,
            }

            impl Logic for $game {
                #[hdl_gen]
                fn update(&mut self) {
                    self.port.view.next = View::default();
                    self.port.tile.next = Tile::default();
                    self.port.sprite.next = Sprite::default();
                    self.port.sound.next = 0;
                    self.port.panel.next = Panel::default();
                    self.port.panel.next.left_digit = $digit;
                }
            }
        }
    };
}
still_game!(catch, Catch, "catch", 12);
still_game!(grid, Grid, "grid", 6);

fn refusal(title: &str, entries: Vec<Entry>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let write = &arcade("mine", title, entries).images[0].write_verilog;
    let error = write(Board::GoBoard, &folder.path().join("mine.v")).unwrap_err();
    format!("{error:#}")
}

#[test]
fn a_short_list_gives_each_game_an_image() {
    let entries = vec![entry::<Grid>("Grid #1"), entry::<Catch>("CATCH")];
    let catalog = catalog_of(vec![arcade("mine", "MY GAMES", entries)]);
    let mut player = player(&catalog, "mine");
    for text in ["MY GAMES", "GRID", "CATCH"] {
        player.run(1).assert_shows(text);
    }
    player.tap("up").tap("enter").run(12);
    assert_eq!(
        (player.image(), player.digits()),
        (Some("mine-catch"), "C0".into())
    );
    player
        .tap("esc")
        .run(12)
        .tap("down")
        .tap("down")
        .tap("enter")
        .run(12);
    assert_eq!(
        (player.image(), player.digits()),
        (Some("mine-grid"), "60".into())
    );
}

#[test]
fn the_smallest_games_share_the_menus_image() {
    let entries = vec![
        entry::<Grid>("GRID"),
        entry::<Frogger>("FROGGER"),
        entry::<Maze>("MAZE"),
        entry::<Catch>("CATCH"),
        entry::<Slug>("BUG STORM"),
    ];
    let mut design = arcade("mine", "MY GAMES", entries);
    let names = Vec::from_iter(design.images.iter().map(|image| image.name.as_str()));
    assert_eq!(names, ["mine", "mine-frogger", "mine-maze", "mine-slug"]);

    design.images.truncate(1);
    let catalog = catalog_of(vec![design, go_arcade::design::<Catch>("alone")]);
    let [mut inside, mut alone] = ["mine", "alone"].map(|name| player(&catalog, name));
    inside.tap("up").tap("up").tap("enter").run(2);
    assert_eq!(inside.digits(), "C0");
    assert_eq!(inside.picture(), alone.run(2).picture());
}

#[test]
fn what_does_not_fit_is_refused_with_what_to_leave_out() {
    let ours = || {
        vec![
            entry::<Pong>("PONG"),
            entry::<Frogger>("FROGGER"),
            entry::<Wordle>("WORDLE"),
            entry::<Maze>("MAZE"),
            entry::<Slug>("BUG STORM"),
        ]
    };
    let one = |name| vec![entry::<Catch>(name)];
    for (title, entries, advice) in [
        (
            "SIX",
            [ours(), one("CATCH")].concat(),
            "leave out [\"CATCH\"]",
        ),
        ("TWICE", [one("A"), one("B")].concat(), "leave out \"B\""),
        ("NONE", Vec::new(), "needs a game"),
        ("LONG", one("SEVENTEEN LETTERS"), "1 to 16 letters"),
        ("A\"\nscreen b", one("A"), "cannot show"),
        ("ÉTÉ", one("A"), "cannot show"),
    ] {
        let refusal = refusal(title, entries);
        assert!(refusal.contains(advice), "{refusal}");
    }
}

use std::path::Path;

use go_arcade::{Line, Masher, Player};

use crate::ear::assert_plays_tune;
use crate::maze_files::reader::{self, Maze};
use crate::{film, finish_film, power_on, reference};

const FRAMES_A_ROOM: u64 = 24;
/// The number of `Phase::Cleared`.
const CLEARED: u64 = 4;
const SWITCHES: [&str; 4] = ["sw1", "sw2", "sw3", "sw4"];
const KEYS: [&str; 4] = ["w", "a", "d", "s"];

const PAD: [&str; 4] = ["pad_up", "pad_left", "pad_right", "pad_down"];

fn mazes() -> Vec<Maze> {
    reader::read_all(Path::new("assets/maze")).unwrap()
}

fn started() -> Player {
    let mut player = power_on("maze");
    player.tap("enter");
    player
}

/// The duck's top left pixel, counted from that of the first room.
fn duck(player: &Player) -> (i64, i64) {
    let signal = |name| player.signal(name) as i64;
    (
        signal("game.outing.duck.right") - 23,
        signal("game.outing.duck.bottom") - 39,
    )
}

/// The character of a maze's file that covers a pixel, counted as `duck` does.
fn character_at(pixel: i64) -> usize {
    let from_border = (pixel + 8) as usize;
    2 * (from_border / 24) + usize::from(from_border % 24 >= 8)
}

/// Walks the shortest way by the clock, and returns the seconds that should be left.
fn walk(player: &mut Player, maze: &Maze, [up, left, right, down]: [&str; 4]) -> u64 {
    for pair in maze.route.windows(2) {
        let control = match (pair[0], pair[1]) {
            (from, to) if from == to => "",
            ((x, _), (to, _)) if to < x => left,
            ((x, _), (to, _)) if to > x => right,
            ((_, y), (_, to)) if to < y => up,
            _ => down,
        };
        player.hold_only(control).run(FRAMES_A_ROOM);
    }
    player.release_all().run(2);
    // Three frames of the tap that started the maze count too.
    let frames = (maze.route.len() as u64 - 1) * FRAMES_A_ROOM + 3;
    90 - (frames as f64 * 0.0168) as u64
}

fn assert_drawn_as_in_its_file(player: &Player, maze: &Maze) {
    let picture = player.picture();
    let colour = |x: i64, y: i64| picture.pixel(2 * (x + 8) as usize, 2 * (y + 24) as usize);
    let leaves: Vec<_> = (0..16).map(|i| colour(i % 4 - 6, i / 4 - 6)).collect();
    for y in (-4..216).step_by(8) {
        for x in (-4..312).step_by(8) {
            let solid = maze.is_solid((character_at(x), character_at(y)));
            assert_eq!(leaves.contains(&colour(x, y)), solid, "at {x}, {y}");
        }
    }
}

#[test]
fn the_title_names_the_controls_and_shows_scan_codes() {
    let mut player = power_on("maze");
    player.run(1).assert_picture(reference("maze-title"));
    player.assert_shows("RIGHT SW3 D");
    for (key, code) in [("w", "1D"), ("7", "3D"), ("left", "6B")] {
        assert_eq!(player.tap(key).digits(), code);
    }
    assert_eq!(player.hold("sw3", 10).digits(), "90");
    assert_eq!(duck(&player), (0, 0), "the press that starts is no move");
}

#[test]
fn a_player_on_the_switches_finishes_three_mazes_and_sees_the_rest() {
    tour(3);
}

#[test]
#[ignore = "takes a minute; run by make crosscheck"]
fn a_player_on_the_switches_finishes_every_maze() {
    tour(8);
}

/// Goes through all the mazes, and walks the first few.
fn tour(walked: usize) {
    let (mut player, mazes) = (power_on("maze"), mazes());
    assert_eq!(mazes.len(), 8);
    assert!(mazes.is_sorted_by(|one, next| one.route.len() < next.route.len()));
    let mut score = 0;
    for (maze, number) in mazes.iter().zip(1..) {
        player.tap("sw3").assert_shows(&format!("MAZE {number}"));
        assert_eq!(player.digits(), "90");
        assert_drawn_as_in_its_file(&player, maze);
        if number % 2 == 0 && walked < mazes.len() {
            player.assert_picture(reference(&format!("maze-{number}")));
        }
        if number > walked {
            player.set_signal("game.outing.phase", CLEARED).run(1);
            continue;
        }
        score += walk(&mut player, maze, SWITCHES);
        player.run_until(90, |player| player.digits() == "00");
        player.run(1).assert_shows(&format!("SCORE {score:03}"));
    }
    player.run(30).sounded();
    player.tap("sw3").assert_shows("ALL MAZES CLEARED");
    if walked < mazes.len() {
        player.assert_picture(reference("maze-finished"));
    }
    assert!(player.sounded());
    player.tap("sw3").assert_shows("FIND THE POND");
    player.tap("sw3").assert_shows("MAZE 1");
    player.assert_shows("SCORE 000");
}

#[test]
fn a_player_on_the_keyboard_finishes_the_first_maze() {
    let mut player = power_on("maze");
    player.run(60).tap("enter");
    let left = walk(&mut player, &mazes()[0], KEYS);
    player
        .tap("enter")
        .assert_picture(reference("maze-swimming"));
    player
        .run(left + 30)
        .assert_shows(&format!("SCORE {left:03}"));
    player.assert_picture(reference("maze-cleared"));
    player.tap("enter").run(60).assert_shows("MAZE 2");
    player.tap("r").assert_shows("FIND THE POND");
}

#[test]
fn the_duck_moves_a_pixel_a_frame_while_a_direction_is_held() {
    for (control, line) in [("sw3", Line::Ps2), ("d", Line::Ps2), ("d", Line::Uart)] {
        let mut player = started();
        player.keys_over(line).press(control);
        for x in 1..=5 {
            assert_eq!(duck(player.run(1)), (x, 0), "{control}");
        }
        assert_eq!(duck(player.release(control).run(4)), (5, 0), "{control}");
    }
}

#[test]
fn the_duck_faces_its_way_and_waddles() {
    const FEATHERS: [u8; 3] = [7, 7, 2];
    let shape = |player: &Player| -> Vec<u16> {
        let ((x, y), picture) = (duck(player), player.picture());
        let (left, top) = (x as usize + 8, y as usize + 24);
        let feather = |x, y| u16::from(picture.pixel(2 * (left + x), 2 * (top + y)) == FEATHERS);
        let row = |y| (0..16).map(|x| feather(x, y) << x).sum();
        (0..16).map(row).collect()
    };
    let mut player = started();
    let [right, left, down, up] =
        ["sw3", "sw2", "sw4", "sw1"].map(|control| shape(player.hold(control, 3)));
    let mirrored: Vec<u16> = right.iter().map(|row| row.reverse_bits()).collect();
    assert_eq!(left, mirrored);
    assert!(right != left && right != down && down != up);

    // The picture is a frame behind the position, so look on the frame that the duck stops.
    let steps = [0, 8].map(|wait| {
        let mut player = player.clone();
        shape(player.run(wait).press("sw3").run(3).release_all().run(1))
    });
    assert!(steps.contains(&right) && steps[0] != steps[1]);
}

#[test]
fn a_release_code_is_no_move() {
    let mut player = started();
    player.send(Line::Ps2, &[0xf0, 0x23, 0xf0, 0x1c]).run(4);
    assert_eq!((duck(&player), player.digits().as_str()), ((0, 0), "90"));
}

#[test]
fn a_turn_may_be_half_a_room_early_or_late() {
    // The first opening below the top row is 48 pixels along.
    let mut approaching = started();
    approaching.press("sw3").run(37);
    for (further, glide) in [(0, 11), (11, 0), (23, 12)] {
        let mut player = approaching.clone();
        player.run(further).hold_only("sw4").run(glide + 3);
        assert_eq!(duck(&player), (48, 3));
        assert_eq!(player.leds(), [false; 4]);
    }
    approaching.press("sw4").run(14);
    assert_eq!(duck(&approaching), (48, 4), "with both held");
    assert_eq!(approaching.digits(), "90");
}

#[test]
fn a_hedge_costs_five_seconds_once_for_each_press() {
    let mut player = started();
    player.run(38);
    player.press("sw2").run(2);
    assert_eq!((player.digits().as_str(), player.leds()), ("85", [true; 4]));
    player.assert_picture(reference("maze-hit"));
    assert_eq!(player.run(30).digits(), "84", "one second has passed");
    assert_eq!((duck(&player), player.leds()), ((0, 0), [false; 4]));
    assert_eq!(player.release_all().run(2).tap("w").digits(), "79");
}

#[test]
fn the_game_ends_at_zero_and_never_goes_below() {
    let mut player = started();
    for _ in 0..17 {
        player.tap("sw2");
    }
    assert_eq!(player.digits(), "04");
    let mut waiting = player.clone();
    let frames = waiting.run_until(240, |player| player.digits() == "00");
    assert!(frames > 3 * 59, "{frames} frames");
    waiting.run(1).assert_shows("SW3 OR ENTER");

    player.tap("sw2").assert_shows("SW3 OR ENTER");
    // SW3 also walks right, and the player may not have stopped yet.
    player.run(16).tap("sw3").assert_shows("SCORE 000");
    player.tap("sw2").hold("sw4", 40);
    assert_eq!((duck(&player), player.digits().as_str()), ((0, 0), "00"));
    player.assert_picture(reference("maze-time-up"));
    player.tap("sw3").assert_shows("FIND THE POND");
}

#[test]
fn mashing_never_puts_the_duck_in_a_hedge() {
    let (mut player, maze) = (started(), &mazes()[0]);
    let mut places = Vec::new();
    player.mash(Masher::new(6, "sw1 sw2 sw4 d s right"), 600, |player| {
        let (x, y) = duck(player);
        for (right, down) in (0..9).map(|i| ([0, 8, 15][i % 3], [0, 8, 15][i / 3])) {
            let place = (character_at(x + right), character_at(y + down));
            assert!(!maze.is_solid(place), "the duck is at {x}, {y}");
        }
        places.push((x, y));
        player.set_signal("game.outing.timer.seconds.digits[1]", 8);
    });
    places.sort();
    places.dedup();
    assert!(places.len() > 60, "it saw only {} places", places.len());
}

/// At the start of a later maze, counted from 0.
fn skip_to(player: &mut Player, maze: u64) {
    player.set_signal("game.outing.maze", maze - 1);
    player.set_signal("game.outing.phase", CLEARED).tap("pad_a");
}

#[test]
fn a_player_on_the_pad_fetches_the_ducklings_who_follow() {
    let (mut player, mut maze) = (power_on("maze"), mazes().remove(3));
    film(&mut player, "maze");
    skip_to(player.run(60).tap("pad_a"), 3);
    let goal = maze.route.pop().unwrap();
    walk(&mut player, &maze, PAD);
    player.assert_picture(reference("maze-following"));
    maze.route = vec![maze.route[maze.route.len() - 1], goal];
    walk(&mut player, &maze, PAD);
    player.run(100).assert_shows("DODGE THE FOXES");
    finish_film(&mut player);
}

#[test]
fn a_fox_sends_the_duck_back_to_its_nest() {
    let (mut player, mut maze) = (started(), mazes().remove(2));
    skip_to(&mut player, 2);
    let (nest, (x, y)) = (duck(&player), maze.foxes[0]);
    let on_beat = |room: &(usize, usize)| room.1 == y && (x..=x + 6).contains(&room.0);
    maze.route
        .truncate(maze.route.iter().position(on_beat).unwrap() + 1);
    walk(&mut player, &maze, SWITCHES);
    assert_ne!(duck(&player), nest);
    player.run_until(144, |player| duck(player) == nest);
    assert_eq!(player.leds(), [true; 4]);
}

#[test]
fn the_title_and_the_mazes_have_their_tunes() {
    assert_plays_tune(&mut power_on("maze"), "maze", "title");
    assert_plays_tune(&mut started(), "maze", "tiptoe");
}

//! Plays an image before it goes into a page, where there will be no tuner to watch it.

use go_arcade_emulator::{GoBoard, HEIGHT, Line, Masher, Picture, Script, Settings, WIDTH};

use crate::Image;

/// Each script is played up to this frame at most, and then mashing takes over for a while.
const MOST_SCRIPTED_FRAMES: u64 = 1200;
const MASHED_FRAMES: u64 = 120;
/// Games that are mashed from power-on, so that they take several ways through a menu.
const UNSCRIPTED_GAMES: usize = 4;
const MASHED: &str =
    "sw1 sw2 sw3 sw4 up down left right enter space 1 2 3 backspace pad_right pad_a pad_b";

/// Says whether every picture that it looked at was drawn in squares of four pixels.
pub(crate) fn rehearse(image: &Image, keyboard: Line) -> bool {
    let unscripted = vec![Script::default(); UNSCRIPTED_GAMES];
    let mut is_doubled = true;
    for (seed, script) in (0..).zip(image.scripts.iter().chain(&unscripted)) {
        let settings = Settings {
            keyboard,
            ..Settings::default()
        };
        let mut board = GoBoard::new(vec![image.circuit.clone()], settings);
        let mut masher = Masher::new(seed, MASHED);
        let scripted = script.frames().min(MOST_SCRIPTED_FRAMES);
        for frame in 0..scripted + MASHED_FRAMES {
            for event in script.at(frame) {
                board.set(event.control, event.is_down);
            }
            if frame >= scripted {
                masher.mash(&mut board);
            }
            board.run_frame();
        }
        is_doubled &= board
            .monitor()
            .picture()
            .as_ref()
            .is_none_or(has_big_pixels);
    }
    is_doubled
}

fn has_big_pixels(picture: &Picture) -> bool {
    let is_like_its_corner = |x, y| picture.pixel(x, y) == picture.pixel(x & !1, y & !1);
    (0..HEIGHT).all(|y| (0..WIDTH).all(|x| is_like_its_corner(x, y)))
}

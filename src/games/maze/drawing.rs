//! Answers the console's questions about what to show.

use super::art::{self, field, screen};
use super::garden::{Room, STATUS_ROWS, Spot};
use super::rules::{Outing, Phase};
use crate::prelude::*;

/// The rows that the messages in `art.txt` take from the maze.
const BANNER_ROWS: std::ops::Range<u8> = 11..21;

// The frames of `duck.png`. The first three have a second step after them.
const SIDE: u64 = art::sprite::DUCK;
const FRONT: u64 = SIDE + 2;
const BACK: u64 = SIDE + 4;
const DAZED: u64 = SIDE + 6;
const SWIMMING: u64 = SIDE + 7;

#[hdl_gen]
impl Outing {
    pub fn view(self) -> View {
        View {
            screen: match self.phase {
                Phase::Title => screen::TITLE,
                Phase::Enter | Phase::Play | Phase::Bonus => screen::PLAY,
                Phase::Cleared => screen::CLEARED,
                Phase::TimeUp => screen::TIME_UP,
                Phase::Finished => screen::FINISHED,
            },
            // A new season every two mazes.
            theme: self.maze / 2,
            scroll: 0,
        }
    }

    pub fn shows_maze_on(self, row: u8) -> bool {
        match self.phase {
            Phase::Title | Phase::Finished => false,
            Phase::Cleared | Phase::TimeUp if BANNER_ROWS.contains(&row) => false,
            _ => row >= STATUS_ROWS,
        }
    }

    pub fn tile(
        self,
        asked: Bits<4>,
        column: u8,
        blink: bool,
        in_maze: bool,
        spot: Spot,
        room: Room,
    ) -> Tile {
        // A large digit takes two columns.
        let frame = match (asked, column / 2 % 4) {
            (field::TIME, 2) => self.timer.seconds.digit(1),
            (field::TIME, _) => self.timer.seconds.digit(0),
            (field::HUNDREDS, _) | (field::FINAL_SCORE, 2) => self.score.digit(2),
            (field::TENS, _) | (field::FINAL_SCORE, 3) => self.score.digit(1),
            (field::ONES | field::FINAL_SCORE, _) => self.score.digit(0),
            (field::MAZE, _) => self.maze as Bits<4>,
            (field::RIPPLES, _) => blink as Bits<4>,
            _ => 0,
        };
        // Whatever lights up has its other palette next in `art.txt`.
        let is_lit = match asked {
            field::BLINKING => blink,
            field::TIME => self.flash.is_running(),
            _ => self.flash.is_running() && in_maze && spot.is_solid(room),
        };
        Tile {
            frame: frame as Bits<8>,
            recolour: is_lit as Bits<4>,
            use_block: in_maze,
            block: spot.block(room) as Bits<8>,
            flip_x: false,
        }
    }

    pub fn duck_sprite(self, visible: bool, mid_stride: bool) -> Sprite {
        let (facing, step) = (self.duck.facing, (self.duck.moved && mid_stride) as u64);
        let frame = match self.phase {
            Phase::Bonus | Phase::Cleared => SWIMMING,
            _ if self.phase == Phase::TimeUp || self.flash.is_running() => DAZED,
            _ if !facing.vertical => SIDE + step,
            _ if facing.backward => BACK + step,
            _ => FRONT + step,
        };
        Sprite {
            visible,
            left: self.duck.right - 15,
            bottom: self.duck.bottom,
            frame: frame as Bits<6>,
            palette: art::sprite_palette::DUCK,
            flip_x: facing.backward,
            flip_y: false,
        }
    }

    /// The time left or, on the title, the last key's scan code.
    pub fn panel(self, scan_code: Bits<8>) -> Panel {
        let [right_digit, left_digit] = match self.phase {
            Phase::Title => [(scan_code % 16) as Bits<4>, (scan_code / 16) as Bits<4>],
            _ => self.timer.seconds.digits,
        };
        Panel {
            left_digit,
            right_digit,
            leds: if self.flash.is_running() { 0b1111 } else { 0 },
            launch: 0,
        }
    }
}

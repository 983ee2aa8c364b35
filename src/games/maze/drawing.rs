//! Answers the console's questions about what to show.

use super::art::{self, field, screen};
use super::company::{Footprint, Role};
use super::garden::{Room, STATUS_ROWS, Spot};
use super::rules::{Outing, Phase};
use crate::prelude::*;

/// The rows that the messages in `art.txt` take from the maze.
const BANNER_ROWS: std::ops::Range<u8> = 8..21;

// The frames of `duck.png`.
const SIDE: u64 = art::sprite::DUCK;
const SIDE_STEPPING: u64 = SIDE + 1;
const FRONT: u64 = SIDE + 2;
const BACK: u64 = SIDE + 3;
const DAZED: u64 = SIDE + 4;
const SWIMMING: u64 = SIDE + 5;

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

    pub fn tile(self, asked: Bits<4>, blink: bool, in_maze: bool, spot: Spot, room: Room) -> Tile {
        let frame = match asked {
            field::TIME_TENS => self.timer.seconds.digit(1),
            field::TIME_ONES => self.timer.seconds.digit(0),
            field::HUNDREDS | field::LARGE_HUNDREDS => self.score.digit(2),
            field::TENS | field::LARGE_TENS => self.score.digit(1),
            field::ONES | field::LARGE_ONES => self.score.digit(0),
            field::MAZE => self.maze as Bits<4>,
            field::RIPPLES => blink as Bits<4>,
            _ => 0,
        };
        // Whatever lights up has its other palette next in `art.txt`.
        let is_lit = match asked {
            field::BLINKING => blink,
            field::TIME_TENS | field::TIME_ONES => self.flash.is_running(),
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

    /// `print` is this sprite's word of the RAM of footprints.
    pub fn sprite(self, role: Role, print: Footprint, visible: bool, mid_stride: bool) -> Sprite {
        let (x, bottom) = match role {
            Role::Duck => (self.duck.right, self.duck.bottom),
            _ => print.place(),
        };
        let (frame, flip_x) = match role {
            Role::Duck => self.duck_pose(self.duck.moved && mid_stride),
            Role::Duckling => (art::sprite::DUCKLING, print.faces_left),
            Role::Fox => (art::sprite::FOX, self.prowl.returning),
        };
        // A fox's place is the left end of its beat.
        let left = if role == Role::Fox {
            x + self.prowl.along as Bits<9>
        } else {
            x - 15
        };
        let hops = role != Role::Duck && mid_stride;
        Sprite {
            visible,
            left,
            bottom: if hops { bottom / 2 * 2 } else { bottom },
            frame: frame as Bits<6>,
            flip_x,
            ..Sprite::default()
        }
    }

    /// Its frame, and whether that is flipped. From the front or the back, a flip is a step.
    fn duck_pose(self, stepping: bool) -> (u64, bool) {
        let facing = self.duck.facing;
        match self.phase {
            Phase::Bonus | Phase::Cleared => (SWIMMING, facing.backward),
            _ if self.phase == Phase::TimeUp || self.flash.is_running() => (DAZED, facing.backward),
            _ if facing.vertical => (if facing.backward { BACK } else { FRONT }, stepping),
            _ => (if stepping { SIDE_STEPPING } else { SIDE }, facing.backward),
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

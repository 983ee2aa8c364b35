//! How the game looks. Nothing here changes it.

use super::art::{field, screen, sprite, sprite_palette, theme};
use super::frog::Way;
use super::lanes::{CELL, GOAL_LANE, MIDDLE_LANE, START_LANE, group_at};
use super::rules::{Game, Phase};
use super::tuning::*;
use super::visitors::SNAKE_BOTTOM;
use crate::prelude::*;

/// Each tile of the bar shows this many steps.
const STEPS_A_TILE: u16 = 4;
/// Where `art.txt` puts the best score.
const BEST_COLUMN: u64 = 32;
/// The frames of `home.png`, after the empty one.
const FULL_HOME: u8 = 1;
const FLY: u8 = 2;

#[hdl_gen]
impl Game {
    /// The title and the end have text in place of some lanes.
    pub fn shows(self, lane: Bits<4>) -> bool {
        match self.phase {
            Phase::Title => matches!(lane, 5..=7 | 12..=13),
            Phase::GameOver => matches!(lane, 1..=5 | 9..=13),
            _ => matches!(lane, GOAL_LANE..=START_LANE),
        }
    }

    pub fn screen(self) -> Bits<4> {
        match self.phase {
            Phase::Title => screen::TITLE,
            Phase::GameOver => screen::GAME_OVER,
            _ if self.classic => screen::CLASSIC,
            _ => screen::ARCADE,
        }
    }

    /// Fills in a cell that `art.txt` gives a field.
    pub fn tile(self, field: Bits<4>, column: Bits<9>, frames: Bits<8>) -> Tile {
        let stroke = frames / 16 % 2 == 1;
        let dive = DIVE[frames as usize / 32];
        let is_best = column % 64 >= BEST_COLUMN;
        let score = if is_best {
            self.score.best
        } else {
            self.score.tens
        };
        let frame = match field {
            field::SCORE => score.digit(3 - column as usize % 4) as u8,
            field::LEVEL => self.level.number.digit(1 - column as usize % 2) as u8,
            field::TIME => self.bar(column as u16 % 16),
            field::DIVING if dive != 0 => dive,
            field::DIVING | field::SWIMMING => stroke as u8,
            field::ARCADE => !self.classic as u8,
            field::CLASSIC => self.classic as u8,
            field::LIFE => (column as Bits<3> % 4 < self.lives) as u8,
            field::HOME if self.homes[group_at(column) as usize] => FULL_HOME,
            field::HOME if group_at(column) == self.fly.home as Bits<4> => FLY,
            _ => 0,
        };
        let blinks = field == field::BLINKING || field == field::TIME && self.must_hurry();
        Tile {
            frame: frame as Bits<8>,
            recolour: (blinks && stroke) as Bits<4>,
            ..Tile::default()
        }
    }

    /// The steps of time that the bar shows in its tile number `place`.
    fn bar(self, place: u16) -> u8 {
        let (time, full_tiles) = (self.time.left(), self.time.left() / STEPS_A_TILE);
        if place == full_tiles {
            (time % STEPS_A_TILE) as u8
        } else if place < full_tiles {
            STEPS_A_TILE as u8
        } else {
            0
        }
    }

    /// The snake, and in front of it the frog's body and its back, or what is left of the frog.
    pub fn sprite(self, number: Bits<4>) -> Sprite {
        if number == 0 {
            return Sprite {
                visible: self.phase != Phase::GameOver,
                left: self.snake.x,
                bottom: SNAKE_BOTTOM,
                frame: sprite::SNAKE,
                palette: sprite_palette::HURT,
                flip_x: false,
                flip_y: self.snake.x / 8 % 2 == 1,
            };
        }
        let frog = self.frog;
        let pose = 2 * frog.is_sideways() as u8 + frog.is_leaping() as u8;
        let is_turned = matches!(frog.facing, Way::Down | Way::Right);
        let twitches = self.waited / 4 % 2 == 1;
        let (frame, palette, is_flipped): (Bits<6>, Bits<3>, bool) = match self.phase {
            Phase::Squashed | Phase::Drowned if self.waited >= PAUSE_FRAMES / 2 => {
                (sprite::SKULL, sprite_palette::HURT, false)
            }
            Phase::Squashed => (sprite::SQUASH, sprite_palette::HURT, twitches),
            Phase::Drowned => (sprite::SQUASH, sprite_palette::FOAM, twitches),
            _ if number % 2 == 1 => (sprite::BACK, sprite_palette::BACK, false),
            _ => (
                sprite::FROG + pose as Bits<6>,
                sprite_palette::FROG,
                is_turned,
            ),
        };
        // In Arcade, a frog that has arrived is part of its home's picture.
        let is_home = self.phase == Phase::Arrived && !self.classic;
        let blinks = self.daze.left() / 4 % 2 == 1;
        Sprite {
            visible: self.phase != Phase::GameOver && !is_home && !blinks,
            left: frog.x,
            bottom: frog.bottom(),
            frame,
            palette,
            flip_x: is_flipped,
            flip_y: is_flipped,
        }
    }

    pub fn panel(self) -> Panel {
        Panel {
            left_digit: self.level.number.digit(1),
            right_digit: self.level.number.digit(0),
            leds: match self.lives {
                0 => 0b0000,
                1 => 0b0001,
                2 => 0b0011,
                3 => 0b0111,
                _ => 0b1111,
            },
            ..Panel::default()
        }
    }
}

/// The road's tiles scroll, so its markings are a change of colours along a lane's top row.
#[hdl_gen]
pub fn theme_at(beam: Beam, is_night: bool) -> Bits<3> {
    let lane = beam.y / CELL;
    let is_kerb = lane == GOAL_LANE + 1 || lane == MIDDLE_LANE + 1;
    let is_painted = beam.y % CELL == 0 && beam.line_clock / 16 % 2 == 1 && !is_kerb;
    match (is_night, is_painted) {
        (false, false) => 0,
        (false, true) => theme::DAY_PAINT,
        (true, false) => theme::NIGHT,
        (true, true) => theme::NIGHT_PAINT,
    }
}

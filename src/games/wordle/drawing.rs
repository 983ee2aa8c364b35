//! How the game looks. The places here are those of `art.txt`.

use super::art::*;
use super::memory::*;
use super::rules::{Game, Phase};
use crate::prelude::*;

const BANNER_ROWS: u64 = 8;
const CONTROLS_ROW: u64 = 16;
const CONTROLS_COLUMN: u64 = 16;
const GRID_COLUMN: u64 = 3;
const GRID_ROW: u64 = 1;
const PANEL_COLUMN: u64 = 24;
const STRIP_COLUMN: u64 = 10;
const STRIP_ROW: u64 = 26;
const SECRET_COLUMN: u64 = 26;
const SECRET_ROW: u64 = 16;

/// The field of large text that names none.
const BIG_TEXT: u64 = 15;
/// The last frame of a tile's digit.
const NO_DIGIT: u64 = 10;
/// The frames of `tile.png`, after the square.
const CIRCLE: u64 = 1;
const STAR: u64 = 2;

/// An 8x8 cell of the screen.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    pub column: Bits<6>,
    pub row: Bits<5>,
}

#[hdl_gen]
impl Cell {
    fn is_in_strip(self) -> bool {
        self.row >= STRIP_ROW
    }

    /// The square that it is part of.
    pub fn address(self) -> Address {
        if self.is_in_strip() {
            return in_strip(((self.column - STRIP_COLUMN) / 2) as Bits<4>);
        }
        let (row, place) = ((self.row - GRID_ROW) / 4, (self.column - GRID_COLUMN) / 4);
        in_grid(row as Bits<3>, place as Bits<2>)
    }

    /// How far it is ahead of the wipe, which moves two cells a frame.
    fn lead(self, game: Game) -> i8 {
        (self.column as i8 + self.row as i8) - 2 * game.age as i8
    }

    fn is_on_title(self, game: Game) -> bool {
        game.phase == Phase::Title || game.phase == Phase::Wipe && self.lead(game) >= 0
    }

    pub fn view(self, game: Game) -> View {
        // The wipe's band of light also sweeps over a win.
        let is_lit = matches!(game.phase, Phase::Wipe | Phase::Won)
            && matches!(self.lead(game), 0..4)
            || self.is_on_title(game) && self.row < BANNER_ROWS;
        let is_grid = if self.is_in_strip() {
            !game.is_refusing
        } else {
            self.column < PANEL_COLUMN
        };
        View {
            screen: if self.is_on_title(game) {
                screen::TITLE
            } else if is_grid {
                screen::GRID
            } else if game.is_over() {
                screen::RESULT
            } else {
                screen::PANEL
            },
            theme: if is_lit { theme::SHINE } else { 0 },
            scroll: 0,
        }
    }

    /// A digit of the secret, or above that of the hint, which gives way to the streak at the end.
    fn number(self, game: Game) -> Bits<4> {
        if self.row >= SECRET_ROW {
            game.secret.digits[(self.column - SECRET_COLUMN) as usize / 2 % 4]
        } else {
            let number = if game.is_over() {
                game.streak
            } else {
                game.secret.hint()
            };
            number.digit(1 - self.column as usize / 2 % 2)
        }
    }

    pub fn tile(self, game: Game, field: Bits<4>, square: Square, is_dialling: bool) -> Tile {
        let (is_on_title, blinks) = (self.is_on_title(game), game.age / 16 % 2 == 1);
        let look = match self.column {
            _ if !is_on_title => square.look,
            8..14 | 26..32 => Look::Present,
            14..20 => Look::Absent,
            _ => Look::Correct,
        };
        let look_number: Bits<3> = look.into();
        let shade = match look {
            Look::Locked | Look::Cursor if game.is_refusing => palette::REFUSED - palette::EMPTY,
            Look::Cursor if !blinks => palette::BLINK - palette::EMPTY,
            _ => look_number as Bits<4>,
        };
        let frame = match (field, look) {
            (field::TILE, Look::Correct) => STAR,
            (field::TILE, Look::Present) => CIRCLE,
            (field::DIGIT, _) if is_on_title => 0,
            (field::DIGIT, _) if self.is_in_strip() => look_number as Bits<4>,
            (field::DIGIT, Look::Empty) => NO_DIGIT,
            (field::DIGIT, Look::Cursor) if !is_dialling => NO_DIGIT,
            (field::DIGIT, _) => square.digit,
            (field::NUMBER, _) => self.number(game),
            (field::OUTCOME, _) if game.phase == Phase::Won => 1,
            _ => 0,
        };
        let is_control = is_on_title && self.row >= CONTROLS_ROW && self.column < CONTROLS_COLUMN;
        let is_gold = field == field::BLINKING && blinks || field == 0 && is_control;
        Tile {
            frame: frame as Bits<8>,
            recolour: match field {
                field::TILE | field::DIGIT => shade,
                BIG_TEXT if self.is_in_strip() => shade,
                _ if is_gold => palette::GOLD - palette::WHITE,
                _ => 0,
            },
            ..Tile::default()
        }
    }
}

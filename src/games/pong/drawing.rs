//! Answers the console's questions about what to show.

use super::art::{field, screen, sprite, sprite_palette};
use super::ball::Side;
use super::computer::Computer;
use super::court::{Court, Phase};
use super::tuning::*;
use crate::prelude::*;

// The frames of the players' names in `art.txt`.
const FIRST_PLAYER: u8 = 0;
const SECOND_PLAYER: u8 = 1;
const COMPUTER: u8 = 2;

#[hdl_gen]
impl Court {
    pub fn view(self) -> View {
        View {
            screen: match self.phase {
                Phase::Title => screen::TITLE,
                Phase::Serve(_) | Phase::Rally => screen::COURT,
                Phase::Won(_) => screen::WINNER,
            },
            ..View::default()
        }
    }

    pub fn tile(self, asked: Bits<4>, blink: bool) -> Tile {
        let frame = match asked {
            field::ONE_PLAYER => !self.two_players as u8,
            field::TWO_PLAYERS => self.two_players as u8,
            field::EASY => (self.computer == Computer::Easy) as u8,
            field::FAIR => (self.computer == Computer::Fair) as u8,
            field::HARD => (self.computer == Computer::Hard) as u8,
            field::LEFT_SCORE => self.score.left as u8,
            field::RIGHT_SCORE => self.score.right as u8,
            field::WINNER if self.score.winner() == Some(Side::Left) => FIRST_PLAYER,
            field::WINNER | field::RIGHT_NAME if self.two_players => SECOND_PLAYER,
            field::WINNER | field::RIGHT_NAME => COMPUTER,
            _ => 0,
        };
        // Gold is the palette after white.
        Tile {
            frame: frame as Bits<8>,
            recolour: (asked == field::BLINKING && blink) as Bits<4>,
            ..Tile::default()
        }
    }

    /// Each paddle is two sprites, its upper half and its lower. The rest show the ball.
    pub fn sprite(self, number: Bits<4>) -> Sprite {
        let (is_right, is_lower) = (number >= 2, number % 2 == 1);
        let (paddle, left, palette): (_, Bits<9>, Bits<3>) = if is_right {
            // Flipped, the paddle is in the right half of its sprite.
            (self.right, RIGHT_PADDLE_X - 8, sprite_palette::RIGHT)
        } else {
            (self.left, LEFT_PADDLE_X, sprite_palette::LEFT)
        };
        if number >= 4 {
            return Sprite {
                visible: self.is_in_play(),
                left: self.ball.left(),
                bottom: self.ball.bottom() as Bits<8>,
                frame: sprite::BALL,
                ..Sprite::default()
            };
        }
        let height: u8 = if is_lower { 32 } else { 16 };
        Sprite {
            visible: true,
            left,
            bottom: (paddle.y + height) as Bits<8>,
            frame: sprite::PADDLE,
            palette,
            flip_x: is_right,
            flip_y: is_lower,
        }
    }

    /// The score, and the winner's two LEDs.
    pub fn panel(self) -> Panel {
        Panel {
            left_digit: self.score.left,
            right_digit: self.score.right,
            leds: match self.score.winner() {
                Some(Side::Left) => 0b0011,
                Some(Side::Right) => 0b1100,
                None => 0,
            },
            ..Panel::default()
        }
    }
}

//! The tile layer: bands of scenery that scroll at their own speeds, and the text over them.

use super::art::{block, field, palette, screen, theme, world};
use super::battle::{Battle, Phase};
use super::cast::blinks;
use super::tuning::*;
use crate::prelude::*;

/// The line of the world's ROM that holds the clouds.
const CLOUDS_LINE: u64 = 7;
/// The first row of the cover's table of controls.
const HEADINGS_ROW: u64 = 13;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Band {
    /// Whatever `art.txt` puts on the screen.
    Text,
    Haze,
    Mountains,
    Forest,
    World,
    Ground,
    Clouds,
}

/// What the beam is passing.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Scenery {
    band: Band,
    scroll: Bits<11>,
    /// The last picture had a platform at the hero's x.
    pub has_platform: bool,
}

/// Where the world's ROM, of 8 lines of 128 pieces, has the piece that covers this tile.
#[hdl_gen]
pub fn piece_address(row: Bits<5>, column: Bits<9>) -> Bits<10> {
    let line = if row < 16 {
        CLOUDS_LINE
    } else {
        (row / 2) as Bits<3>
    };
    line as Bits<10> * 128 + (column / 2 % 128) as Bits<10>
}

/// Whether this row is in the dark stripe behind a message.
#[hdl_gen]
fn is_banner(battle: Battle, row: Bits<5>) -> bool {
    match battle.phase {
        Phase::Title => matches!(row, 12..=20),
        Phase::Mission if !battle.camera.is_at_a_missions_end() => false,
        _ => matches!(row, 12..=19),
    }
}

/// A tile's number within a picture that repeats. Its sides, in tiles, are powers of two.
#[hdl_gen]
fn place_in<const WIDTH: u64, const HEIGHT: u64>(row: Bits<8>, column: Bits<8>) -> Bits<8> {
    row % HEIGHT * WIDTH + column % WIDTH
}

#[hdl_gen]
impl Scenery {
    /// `piece` is the one that the beam has reached.
    pub fn follow(&mut self, beam: Beam, piece: Bits<4>, battle: Battle) {
        let x = battle.camera.x;
        self.scroll = match self.band {
            Band::Text | Band::Haze => 0,
            Band::Clouds => x / 8,
            Band::Mountains => x / 4,
            Band::Forest => x / 2,
            Band::World | Band::Ground => x,
        };
        self.band = match beam.row {
            _ if is_banner(battle, beam.row) => Band::Text,
            0..=5 if battle.phase == Phase::Title => Band::Text,
            0..=3 => Band::Text,
            4..=5 => Band::Clouds,
            6..=7 => Band::Haze,
            8..=11 => Band::Mountains,
            12..=15 => Band::Forest,
            16..=25 => Band::World,
            _ => Band::Ground,
        };
        // The beam looks up every piece anyway, so watch it pass the hero. A pixel takes two clocks.
        let is_at_hero = (beam.line_clock / 4) as Bits<9> == battle.hero.x / 2;
        if beam.row == PLATFORM_Y / TILE_PX && is_at_hero {
            self.has_platform = piece >= world::FIRST_PLATFORM;
        }
    }

    pub fn view(self, row: Bits<5>, battle: Battle, frames: Bits<8>) -> View {
        let area = battle.camera.checkpoint % MISSION_CHECKPOINTS;
        View {
            screen: match battle.phase {
                Phase::Title => screen::TITLE,
                Phase::Lost => screen::LOST,
                _ if battle.camera.checkpoint == LAST_CHECKPOINT => screen::END,
                _ if battle.camera.is_at_a_missions_end() => screen::WON,
                _ if battle.camera.warning.is_running() => screen::DANGER,
                _ if battle.queens_health != 0 => screen::QUEEN,
                _ if !battle.in_a_fight && blinks::<16>(frames) => screen::GO,
                _ => screen::MISSION,
            },
            theme: match battle.phase {
                _ if is_banner(battle, row) => theme::NIGHT,
                Phase::Title => theme::DUSK,

                // The day passes in four themes.
                _ => (area / 2) as Bits<3>,
            },
            scroll: self.scroll as Bits<12>,
        }
    }

    pub fn tile(
        self,
        row: Bits<5>,
        column: Bits<9>,
        field: Bits<4>,
        piece: Bits<4>,
        battle: Battle,
    ) -> Tile {
        let is_heading = self.band == Band::Text && row == HEADINGS_ROW;
        let (row, column) = (row as Bits<8>, column as Bits<8>);
        // The hearts start in column 1, and the queen's bar 16 columns on.
        let health = if field == field::HEART {
            battle.hero.health as Bits<4>
        } else {
            battle.queens_health
        };
        let in_piece = piece as Bits<8> * 4 + place_in::<2, 2>(row, column);
        Tile {
            use_block: self.band != Band::Text,
            block: match self.band {
                Band::Text | Band::Haze => row % 2 + block::HAZE,
                Band::Mountains => place_in::<16, 4>(row, column) + block::MOUNTAINS,
                Band::Forest => place_in::<4, 4>(row, column) + block::FOREST,
                Band::World => in_piece + block::SCENERY,
                Band::Ground | Band::Clouds => in_piece + block::GROUND,
            },
            frame: match field {
                field::HEART | field::BAR => ((column as Bits<4>) > health) as Bits<8>,
                field::TENS => battle.kills.digit(1) as Bits<8>,
                field::UNITS => battle.kills.digit(0) as Bits<8>,
                field::AREA => (battle.camera.checkpoint % MISSION_CHECKPOINTS) as Bits<8>,
                _ => 0,
            },
            recolour: if is_heading {
                palette::GOLD - palette::WHITE
            } else {
                0
            },
            flip_x: false,
        }
    }
}

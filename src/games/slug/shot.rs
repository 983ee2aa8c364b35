//! How a shot behaves. It starts as a copy of its monster.
//!
//! | The copy is | So it is | And |
//! |---|---|---|
//! | Standing | A level shot | Crosses the screen |
//! | Thrown upwards | A lob | Hangs in the sky until it is over the hero, and then drops |
//! | Dead | Loot | Falls to the ground, and waits to be picked up |

use super::actor::{Actor, Kind};
use super::place::Gap;
use super::tuning::*;
use crate::prelude::*;

/// What a monster leaves when it dies.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Loot {
    Nothing,
    /// Fills every heart.
    Heart,
    /// Heavy weapons, until the hero is next hurt.
    Gun,
}

#[hdl_gen]
impl Actor {
    /// A shot is aimed as it leaves, and a lob all the way up.
    pub fn aim(&mut self, is_leaving: bool, gap: Gap, must_lob: bool) {
        if is_leaving || !self.height.standing {
            self.rightward = !gap.is_to_the_right();
        }
        if is_leaving && must_lob {
            self.height.leap::<LOB_SPEED>();
        }
    }

    /// Whether it moves sideways.
    pub fn can_fly(self, gap: Gap) -> bool {
        self.is_alive() && (self.height.standing || self.height.is_rising() && !gap.is_in_line())
    }

    pub fn can_drop(self, gap: Gap) -> bool {
        let is_at_the_top = self.is_alive() && self.height.speed == -1;
        !self.height.standing && (!is_at_the_top || gap.is_in_line())
    }

    /// Whether it passes over a hero who ducks.
    pub fn flies_high(self, kind: Kind) -> bool {
        self.height.standing && self.is_alive() && kind.is_tall()
    }

    /// Whether it has left the screen or hit the ground, or is loot that is not worth having.
    pub fn is_spent(self, loot: Loot) -> bool {
        if self.is_alive() {
            self.place().x >= SCREEN_WIDTH
                || self.height.speed > 0 && self.height.y >= GROUND_Y - TILE_PX
        } else {
            loot == Loot::Nothing
        }
    }
}

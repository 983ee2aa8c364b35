//! What monsters, their shots and their loot have in common, so that one circuit moves them all.

use super::place::{Height, Place, shift};
use crate::prelude::*;

/// An actor's x is kept in quarter pixels.
pub const QUARTERS: u64 = 4;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Patrols the ground or a platform.
    Crawler,
    /// Patrols the air.
    Wasp,
    /// Chases, jumps and shoots high.
    Hopper,
    /// A hopper twice as wide, who shoots low.
    Queen,
}

#[hdl_gen]
impl Kind {
    /// The tall ones chase, and the others patrol.
    pub fn is_tall(self) -> bool {
        matches!(self, Self::Hopper | Self::Queen)
    }
}

/// What `waves.txt` says of an actor, and never changes.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Orders {
    /// A monster stops on entering this column of pieces,
    pub left_column: Bits<5>,
    /// or this one.
    pub right_column: Bits<5>,
    /// Quarter pixels a stride.
    pub speed: Bits<3>,
    /// Its floor is at the platforms' height.
    pub high: bool,
    /// A shot is as large as a hopper if it flies high, and otherwise as a crawler.
    pub kind: Kind,
}

/// A monster or a shot. `monster.rs` and `shot.rs` have their rules.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Actor {
    pub height: Height,
    /// It is flying backwards from a wound, and nothing wounds it meanwhile. With no health left,
    /// a monster is an explosion and its shot is loot.
    pub hurt: bool,
    /// In quarter pixels.
    pub x: Bits<11>,
    pub rightward: bool,
    pub health: Bits<4>,
}

#[hdl_gen]
impl Actor {
    pub fn place(self) -> Place {
        Place {
            x: (self.x / QUARTERS) as Bits<9>,
            y: self.height.y,
            rightward: self.rightward,
        }
    }

    pub fn is_alive(self) -> bool {
        self.health != 0
    }

    /// It is there, if only as an explosion or as loot.
    pub fn is_present(self) -> bool {
        self.is_alive() || self.hurt
    }

    pub fn is_moving_right(self) -> bool {
        self.rightward != self.hurt
    }

    pub fn stride(&mut self, orders: Orders) {
        let rightward = self.is_moving_right();
        shift(&mut self.x, rightward, orders.speed as Bits<11>);
    }

    pub fn vanish(&mut self) {
        self.health = 0;
        self.hurt = false;
    }
}

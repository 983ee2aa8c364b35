//! How a monster behaves.

use super::place::{Height, Place, shift};
use super::tuning::*;
use crate::prelude::*;

/// A monster's x is kept in quarter pixels.
pub const QUARTERS: u64 = 4;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Patrols the ground or a platform.
    Crawler,
    /// Patrols the air.
    Wasp,
    /// Chases and jumps.
    Hopper,
    /// A hopper twice as wide, who spits.
    Queen,
}

#[hdl_gen]
impl Kind {
    /// The tall ones chase, and the others patrol.
    pub fn is_tall(self) -> bool {
        matches!(self, Self::Hopper | Self::Queen)
    }
}

/// What `waves.txt` says of a monster, and never changes.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Orders {
    /// It stops on entering this column of pieces,
    pub left_column: Bits<5>,
    /// or this one.
    pub right_column: Bits<5>,
    /// Quarter pixels a frame.
    pub speed: Bits<3>,
    /// Its floor is at the platforms' height.
    pub high: bool,
    pub kind: Kind,
}

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Monster {
    pub height: Height,
    /// It is flying backwards from a wound or, with no health left, exploding.
    /// Nothing wounds it meanwhile.
    pub hurt: bool,
    /// In quarter pixels.
    pub x: Bits<11>,
    pub rightward: bool,
    pub health: Bits<4>,
}

#[hdl_gen]
impl Monster {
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

    /// It is there, if only as an explosion.
    pub fn is_present(self) -> bool {
        self.is_alive() || self.hurt
    }

    /// Chooses which way to go. At the end of its range a patrol turns round, and a chaser waits.
    pub fn think(&mut self, orders: Orders, hero_is_right: bool, is_restless: bool) {
        if !self.height.standing {
            return;
        }
        if orders.kind.is_tall() {
            self.rightward = hero_is_right;
            if is_restless && !self.hurt {
                self.height.leap::<JUMP_SPEED>();
            }
        } else if self.is_at_limit(orders) {
            self.rightward = !self.rightward;
        }
    }

    /// True if that killed it.
    pub fn wound(&mut self) -> bool {
        let is_fatal = self.health == 1;
        self.health -= 1;
        self.hurt = true;
        self.height.leap::<HOP_SPEED>();
        is_fatal
    }

    /// Moves by one frame.
    pub fn stride(&mut self, orders: Orders) {
        let rightward = self.is_moving_right();
        if !self.is_at_limit(orders) && (self.height.standing || orders.kind.is_tall()) {
            shift(&mut self.x, rightward, orders.speed as Bits<11>);
        }
        self.height.fall();
    }

    /// A wound lasts until it has landed, and an explosion until the top of the hop.
    pub fn land(&mut self, orders: Orders) {
        if self.height.standing || !self.is_alive() && !self.height.is_rising() {
            self.hurt = false;
        }
        self.height.land(orders.high);
    }

    fn is_moving_right(self) -> bool {
        self.rightward != self.hurt
    }

    fn is_at_limit(self, orders: Orders) -> bool {
        let limit = if self.is_moving_right() {
            orders.right_column
        } else {
            orders.left_column
        };
        (self.place().x / PIECE_PX) as Bits<5> == limit
    }
}

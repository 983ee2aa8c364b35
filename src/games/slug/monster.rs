//! How a monster behaves.

use super::actor::{Actor, Kind, Orders};
use super::tuning::*;
use crate::prelude::*;

/// Time goes round in four beats of this many frames. Each of a wave's four slots jumps on its own
/// beat, and shoots two beats later. The queen, in slot 0, shoots on the beat after that too.
const BEAT_FRAMES: u64 = 32;

/// What the time tells the monster in one slot to do.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Cue {
    pub jump: bool,
    /// Flash, as a warning.
    pub wind_up: bool,
    pub shoot: bool,
}

#[hdl_gen]
impl Cue {
    pub fn at(frames: Bits<8>, slot: Bits<2>, kind: Kind) -> Self {
        let beat = (frames / BEAT_FRAMES) as Bits<2>;
        let is_due = beat == slot + 2 || kind == Kind::Queen && beat >= 2;
        let is_late = frames % BEAT_FRAMES >= BEAT_FRAMES / 2;
        Self {
            jump: beat == slot,
            wind_up: is_due && !is_late,
            shoot: is_due && is_late,
        }
    }
}

#[hdl_gen]
impl Actor {
    /// Chooses which way to go. At the end of its range a patrol turns round, and a chaser waits.
    pub fn think(&mut self, orders: Orders, hero_is_right: bool, cue: Cue) {
        if !self.height.standing {
            return;
        }
        if orders.kind.is_tall() {
            self.rightward = hero_is_right;
            if cue.jump && !self.hurt {
                self.height.leap::<JUMP_SPEED>();
            }
        } else if self.is_at_limit(orders) {
            self.rightward = !self.rightward;
        }
    }

    /// Takes one point of health, or two. True if that killed it.
    pub fn wound(&mut self, is_heavy: bool) -> bool {
        let is_fatal = self.health == 1 || is_heavy && self.health == 2;
        if is_heavy && self.health != 1 {
            self.health -= 2
        } else {
            self.health -= 1
        }
        self.hurt = true;
        self.height.leap::<HOP_SPEED>();
        is_fatal
    }

    pub fn can_walk(self, orders: Orders) -> bool {
        !self.is_at_limit(orders) && (self.height.standing || orders.kind.is_tall())
    }

    pub fn can_shoot(self) -> bool {
        self.is_alive() && self.height.standing && !self.hurt
    }

    /// A wound lasts until it has landed, and an explosion until the top of the hop.
    pub fn recover(&mut self) {
        if self.height.standing || !self.is_alive() && !self.height.is_rising() {
            self.hurt = false;
        }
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

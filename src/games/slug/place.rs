//! Where things are, how they fall, and how near they are to each other.

use super::actor::Kind;
use super::tuning::*;
use crate::prelude::*;

/// Pixels a frame. It is less than a tile, so that nothing falls through a floor.
const TOP_FALL_SPEED: i64 = 7;
/// Gaps are measured in steps of this many pixels.
const GRAIN_PX: i64 = 4;

/// A place on the screen. The view stands still while there are monsters, so only the camera
/// needs to know about places in the world.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// The x of its middle. Left of the screen it wraps round, and so is right of the screen.
    pub x: Bits<9>,
    /// The y of its feet.
    pub y: Bits<8>,
    /// It faces to the right.
    pub rightward: bool,
}

/// Moves `x` to the right or to the left.
#[hdl_gen]
pub fn shift<const N: usize>(x: &mut Bits<N>, rightward: bool, distance: Bits<N>) {
    if rightward {
        *x += distance
    } else {
        *x -= distance
    }
}

/// How high something is, and how that is changing. Each frame takes a `fall` and then a `land`.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Height {
    /// The y of its feet.
    pub y: Bits<8>,
    /// Downwards, in quarter pixels a frame.
    pub speed: Signed<6>,
    /// It is on the ground or on a platform.
    pub standing: bool,
}

impl Height {
    /// At rest at `y`.
    pub fn on(y: u64) -> Self {
        Self {
            y: bits(y),
            standing: true,
            ..Self::default()
        }
    }
}

#[hdl_gen]
impl Height {
    pub fn is_rising(self) -> bool {
        self.speed < 0
    }

    /// Is thrown into the air, even from mid-air.
    pub fn leap<const SPEED: i64>(&mut self) {
        self.speed = -SPEED;
        self.standing = false;
    }

    pub fn fall(&mut self) {
        let whole_pixels = self.speed >> 2;
        self.y += whole_pixels as Bits<8>;
        if whole_pixels != TOP_FALL_SPEED {
            self.speed += 1;
        }
    }

    /// Comes to rest on a floor that the feet have just entered.
    pub fn land(&mut self, has_platform: bool) {
        let row = self.y / TILE_PX;
        let is_floor = row == GROUND_Y / TILE_PX || has_platform && row == PLATFORM_Y / TILE_PX;
        self.standing = is_floor && !self.is_rising();
        if self.standing {
            self.y = row * TILE_PX;
            self.speed = 0;
        }
    }
}

/// From the hero or the rocket to an actor, in steps of `GRAIN_PX`.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Gap {
    across: Signed<8>,
    down: Signed<6>,
}

#[hdl_gen]
impl Gap {
    pub fn between(from: Place, monster: Place) -> Self {
        Self {
            across: (monster.x / GRAIN_PX - from.x / GRAIN_PX) as Signed<8>,
            down: (monster.y / GRAIN_PX - from.y / GRAIN_PX) as Signed<6>,
        }
    }

    pub fn is_to_the_right(self) -> bool {
        self.across >= 0
    }

    pub fn touches(self, kind: Kind) -> bool {
        self.is_level(kind) && self.is_within::<TOUCH_PX>(kind)
    }

    /// Whether the blade of a hero who faces this way would cut it.
    pub fn is_in_reach(self, kind: Kind, rightward: bool) -> bool {
        self.is_level(kind)
            && self.is_within::<BLADE_PX>(kind)
            && self.is_to_the_right() == rightward
    }

    /// Whether one is straight above the other.
    pub fn is_in_line(self) -> bool {
        self.across == 0
    }

    pub fn is_level(self, kind: Kind) -> bool {
        self.down >= -HEADROOM_PX / GRAIN_PX
            && (self.down < SHORT_MONSTER_PX / GRAIN_PX
                || kind.is_tall() && self.down < TALL_MONSTER_PX / GRAIN_PX)
    }

    fn is_within<const PX: i64>(self, kind: Kind) -> bool {
        let (reach, queens_reach) = (PX / GRAIN_PX, (PX + QUEEN_EXTRA_PX) / GRAIN_PX);
        (-reach..reach).contains(&self.across)
            || kind == Kind::Queen && (-queens_reach..queens_reach).contains(&self.across)
    }
}

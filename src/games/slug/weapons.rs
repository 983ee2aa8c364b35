//! The blade and the rocket.

use super::place::{Place, shift};
use super::tuning::*;
use crate::prelude::*;

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Weapons {
    /// Until the next attack.
    recovery: Countdown<ATTACK_FRAMES>,
    /// The last attack was a strike.
    with_blade: bool,
    /// Its y is that of the feet of whoever fired it.
    pub rocket: Place,
    /// It was fired straight up.
    pub upwards: bool,
    /// Every wound counts twice, and rockets go through monsters.
    pub heavy: bool,
    /// The rocket flies while this runs.
    pub fuel: Countdown<ROCKET_FRAMES>,
}

#[hdl_gen]
impl Weapons {
    /// Lets a frame pass, in which the hero may want to attack. True if an attack starts.
    pub fn wield(&mut self, hero: Place, strike: bool, fire: bool, upwards: bool) -> bool {
        let is_loaded = !self.fuel.is_running();
        let attacks = !self.recovery.is_running() && (strike || fire && is_loaded);
        if is_loaded {
            self.rocket = hero;
            self.upwards = upwards;
        } else if self.upwards {
            self.rocket.y -= ROCKET_SPEED;
        } else {
            shift(&mut self.rocket.x, self.rocket.rightward, ROCKET_SPEED);
        }
        self.recovery.step();
        self.fuel.step();
        if attacks {
            self.recovery.start();
            self.with_blade = strike;
            if !strike {
                self.fuel.start();
            }
        }
        attacks
    }

    pub fn lose_stray_rocket(&mut self) {
        if self.rocket.x >= SCREEN_WIDTH || self.rocket.y < 2 * PIECE_PX {
            self.fuel.stop();
        }
    }

    pub fn is_striking(self) -> bool {
        self.with_blade && self.recovery.left() > ATTACK_FRAMES - SWING_FRAMES
    }
}

//! The four LEDs and two seven-segment digits, as an eye sees them.

use crate::FRAME_CLOCKS;
use crate::pins::{FIRST_LED_BIT, LEDS, SEGMENTS};

const LAMPS: usize = 18;
/// A lamp that changes in each third of a frame is dimmed or multiplexed. A burst of changes, such
/// as a bouncing switch or a score that counts up, just leaves it at its last level.
const THIRD_CLOCKS: u64 = FRAME_CLOCKS / 3;

/// Segments A (bit 0) to G, and what they read as. 6, 7 and 9 are each drawn in two ways.
#[rustfmt::skip]
const SHAPES: [(u8, char); 32] = [
    (0x3f, '0'), (0x06, '1'), (0x5b, '2'), (0x4f, '3'), (0x66, '4'), (0x6d, '5'), (0x7d, '6'),
    (0x07, '7'), (0x27, '7'), (0x7f, '8'), (0x6f, '9'), (0x67, '9'), (0x77, 'A'), (0x7c, 'B'),
    (0x39, 'C'), (0x5e, 'D'), (0x79, 'E'), (0x71, 'F'), (0x3d, 'G'), (0x76, 'H'), (0x1e, 'J'),
    (0x38, 'L'), (0x73, 'P'), (0x3e, 'U'), (0x54, 'n'), (0x5c, 'o'), (0x50, 'r'), (0x78, 't'),
    (0x6e, 'y'), (0x40, '-'), (0x08, '_'), (0x00, ' '),
];

#[derive(Clone, Copy, Default)]
struct Lamp {
    is_on: bool,
    counted_until: u64,
    clocks_on: u64,
    changed_in_third: [bool; 3],
    /// The share of the last frame for which it was on, if it flickers.
    duty: Option<f32>,
}

impl Lamp {
    fn count(&mut self, clock: u64) {
        if self.is_on {
            self.clocks_on += clock - self.counted_until;
        }
        self.counted_until = clock;
    }

    fn brightness(&self) -> f32 {
        self.duty.unwrap_or(f32::from(self.is_on))
    }
}

/// The LEDs and digits.
#[derive(Clone, Default)]
pub struct Lamps {
    lamps: [Lamp; LAMPS],
    /// One bit for each lamp that is on.
    lit: u64,
}

impl Lamps {
    /// How bright D1 to D4 are, from 0 to 1.
    pub fn led_brightness(&self) -> [f32; 4] {
        std::array::from_fn(|led| self.lamps[led].brightness())
    }

    /// How bright segments A to G of the left and right digits are, from 0 to 1.
    pub fn segment_brightness(&self) -> [[f32; 7]; 2] {
        [4, 11].map(|first| std::array::from_fn(|n| self.lamps[first + n].brightness()))
    }

    /// Whether D1 to D4 are lit, however dimly.
    pub fn leds(&self) -> [bool; 4] {
        self.led_brightness().map(|brightness| brightness > 0.0)
    }

    /// The two digits: a space for a dark one, and `?` for a shape that is no character.
    pub fn digits(&self) -> String {
        self.segment_brightness().map(read_digit).iter().collect()
    }

    /// For a [`crate::replica`].
    pub(crate) fn facts() -> serde_json::Value {
        serde_json::json!({
            "count": LAMPS,
            "pins": LEDS | SEGMENTS,
            "activeLow": SEGMENTS,
            "firstBit": FIRST_LED_BIT,
        })
    }

    pub(crate) fn change(&mut self, clock: u64, pins: u64) {
        let lit = ((pins ^ SEGMENTS) & (LEDS | SEGMENTS)) >> FIRST_LED_BIT;
        let mut changed = lit ^ std::mem::replace(&mut self.lit, lit);
        while changed != 0 {
            let lamp = &mut self.lamps[changed.trailing_zeros() as usize];
            lamp.count(clock);
            lamp.is_on = !lamp.is_on;
            lamp.changed_in_third[(clock / THIRD_CLOCKS % 3) as usize] = true;
            changed &= changed - 1;
        }
    }

    pub(crate) fn end_frame(&mut self, clock: u64) {
        for lamp in &mut self.lamps {
            lamp.count(clock);
            let duty = std::mem::take(&mut lamp.clocks_on) as f32 / FRAME_CLOCKS as f32;
            let flickers = std::mem::take(&mut lamp.changed_in_third) == [true; 3];
            lamp.duty = flickers.then_some(duty);
        }
    }
}

/// Reads segments A to G. Those much dimmer than the brightest are the ghost of a multiplexed neighbour.
pub fn read_digit(segments: [f32; 7]) -> char {
    let brightest = segments.iter().copied().fold(0.0, f32::max);
    let shape = (segments.iter().rev()).fold(0, |shape, &brightness| {
        shape << 1 | u8::from(brightness > brightest / 4.0)
    });
    let known = SHAPES.iter().find(|(known, _)| *known == shape);
    known.map_or('?', |&(_, character)| character)
}

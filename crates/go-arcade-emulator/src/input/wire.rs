//! Bytes as waveforms on the PS/2 and serial lines.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::PinChange;
use crate::pins::{PS2_CLOCK, PS2_DATA, UART_IN};

/// 115200 baud.
pub(crate) const UART_BIT_CLOCKS: u64 = 217;
/// 12.5 kHz, and the range that keyboards use.
pub(super) const PS2_HALF_BIT_CLOCKS: u64 = 1000;
pub(super) const PS2_HALF_BIT_RANGE: RangeInclusive<u64> = 750..=1250;
/// The lines rest for 100 microseconds after power-on, and between PS/2 bytes.
pub(super) const REST_CLOCKS: u64 = 2500;

/// The changes to come on one device's pins, which sends one thing at a time.
#[derive(Clone, Default)]
pub(super) struct Wire {
    pub changes: VecDeque<PinChange>,
    pub busy_until: u64,
}

impl Wire {
    pub fn push(&mut self, clock: u64, pin: u8, level: bool) {
        self.changes.push_back(PinChange { clock, pin, level });
    }

    /// ```text
    /// data   ‾‾\___0___X__bit 0__X ... X_parity_/‾stop‾‾
    /// clock  ‾‾‾‾\___/‾‾‾‾\___/‾‾  ...  ‾\___/‾‾‾‾\___/‾
    /// ```
    pub fn send_ps2(&mut self, now: u64, byte: u8, half_bit: u64) {
        let odd_parity = u16::from(byte.count_ones().is_multiple_of(2));
        let bits = u16::from(byte) << 1 | odd_parity << 9 | 1 << 10;
        let mut clock = self.busy_until.max(now) + REST_CLOCKS;
        for bit in 0..11 {
            self.push(clock, PS2_DATA, bits >> bit & 1 == 1);
            self.push(clock + half_bit / 2, PS2_CLOCK, false);
            self.push(clock + half_bit / 2 + half_bit, PS2_CLOCK, true);
            clock += 2 * half_bit;
        }
        self.busy_until = clock;
    }

    /// Puts off what is to come, so that none of it is before `clock`.
    pub fn hold_until(&mut self, clock: u64) {
        let delay = self
            .changes
            .front()
            .map_or(0, |first| clock.saturating_sub(first.clock));
        self.changes
            .iter_mut()
            .for_each(|change| change.clock += delay);
        self.busy_until = (self.busy_until + delay).max(clock);
    }

    pub fn send_uart(&mut self, now: u64, byte: u8) {
        let bits = u16::from(byte) << 1 | 1 << 9;
        let mut clock = self.busy_until.max(now).max(REST_CLOCKS);
        for bit in 0..10 {
            self.push(clock, UART_IN, bits >> bit & 1 == 1);
            clock += UART_BIT_CLOCKS;
        }
        self.busy_until = clock;
    }

    /// Random levels for random times, from glitches to whole bits, and then the lines rest.
    pub fn send_noise(&mut self, now: u64, pins: &[u8], clocks: u64, rng: &mut fastrand::Rng) {
        let mut clock = self.busy_until.max(now);
        let end = clock + clocks;
        while clock < end {
            self.push(clock, pins[rng.usize(..pins.len())], rng.bool());
            let longest = 1 << rng.u32(2..12);
            clock += rng.u64(1..longest);
        }
        for &pin in pins {
            self.push(clock, pin, true);
        }
        self.busy_until = clock + REST_CLOCKS;
    }
}

//! A wait of so many frames.

use go_arcade_hdl::prelude::*;

/// Counts from `STEPS` down to 0 and rests there, as it does at power-on. It takes only as many
/// flip-flops as `STEPS` needs.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Countdown<const STEPS: u16> {
    left: u16,
}

#[hdl_gen]
impl<const STEPS: u16> Countdown<STEPS> {
    const USED_BITS: u16 = {
        assert!(STEPS > 0, "a countdown needs at least one step");
        u16::MAX >> STEPS.leading_zeros()
    };

    /// One that has just been started.
    pub fn started() -> Self {
        Self { left: STEPS }
    }

    /// Starts again from the top.
    pub fn start(&mut self) {
        self.left = STEPS;
    }

    /// Goes straight to 0.
    pub fn stop(&mut self) {
        self.left = 0;
    }

    /// The steps to go.
    pub fn left(self) -> u16 {
        self.left & Self::USED_BITS
    }

    /// Whether it has not reached 0.
    pub fn is_running(self) -> bool {
        self.left() > 0
    }

    /// Takes a step, if there is one. True if that was the last.
    pub fn step(&mut self) -> bool {
        let was_last = self.left() == 1;
        if self.is_running() {
            self.left = (self.left - 1) & Self::USED_BITS;
        }
        was_last
    }

    /// Goes round and round: true at once if it is at rest, and then once in every `STEPS` calls.
    pub fn repeat(&mut self) -> bool {
        let is_due = !self.is_running();
        self.left = if is_due {
            STEPS - 1
        } else {
            (self.left - 1) & Self::USED_BITS
        };
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<const STEPS: u16>() {
        let calls = 1..=3 * STEPS;
        let mut countdown = Countdown::<STEPS>::started();
        let ends: Vec<_> = calls.clone().filter(|_| countdown.step()).collect();
        assert_eq!(ends, [STEPS]);
        assert!(!countdown.is_running());
        let beats: Vec<_> = calls.filter(|_| countdown.repeat()).collect();
        assert_eq!(beats, [1, STEPS + 1, 2 * STEPS + 1]);
    }

    #[test]
    fn it_takes_its_steps_at_any_length() {
        check::<1>();
        check::<30>();
        check::<32>();
        check::<5400>();
    }
}

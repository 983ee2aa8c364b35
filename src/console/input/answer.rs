//! Answers a PS/2 keyboard's self-test, `AA`, with "enable", `F4`.
//!
//! Some keyboards repeat `AA`, and send no key, until they have had a command.
//!
//! ```text
//! clock  _/‾ AA ‾\____ 128 us or more ____/‾‾‾\_/‾\_/ ...   then the keyboard's 11 pulses
//! data                           ‾‾‾\____0____X 0 0 1 0 1 1 1 1, parity 0, stop, acknowledgement
//! ```

use go_arcade_hdl::prelude::*;

/// The lines are only ever pulled low, or let go.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Answer {
    pub pulls_clock: Bit,
    pub pulls_data: Bit,
    is_sending: Bit,
}

#[hdl_gen]
impl Answer {
    /// Any frame ends an answer, its own echo included.
    pub fn frame_ends(&mut self, is_self_test: bool) {
        self.pulls_clock = is_self_test;
        self.is_sending = false;
    }

    /// The start bit goes out once the lines have been quiet, and the clock is let go 32 us later.
    pub fn wait(&mut self, timed_out: bool, line_end: bool) {
        if self.pulls_clock && timed_out {
            self.is_sending = true;
        } else if self.is_sending && line_end {
            self.pulls_clock = false;
        }
    }

    /// The receiver hears what we send, so how far its start bit has got says which bit is next.
    pub fn send(&mut self, frame: Bits<9>, parity_read: bool) {
        let is_zero = if frame.get_bit(0) {
            !parity_read
        } else {
            frame % 32 == 0 && (frame.get_bit(5) || !frame.get_bit(6))
        };
        self.pulls_data = self.is_sending && is_zero;
    }
}

//! Reads an NES or SNES pad once a frame, a button on each of the picture's last eight lines.
//!
//! ```text
//! line    | 472            | 473       ...  | 479
//! latch   _/‾13 us‾\______________________________
//! clock   ‾‾‾‾‾‾‾‾‾‾‾‾\___/‾‾‾‾‾‾‾\___/ ... ‾\___/‾
//! data     A              X B         X ... right
//! ```

use go_arcade_hdl::prelude::*;

use crate::port::{Beam, Pad};

const FIRST_LINE: u64 = 472;
const LATCH_CLOCKS: u64 = 320;

/// Everything that is down.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Buttons {
    pub pad: Pad,
    pub select: Bit,
    pub start: Bit,
}

/// `buttons` counts only on the picture's last clock.
#[derive(LogicBlock, Default)]
pub struct PadReader {
    pub clock: Signal<In, Clock>,
    pub beam: Signal<In, Beam>,
    /// High on each line's last clock.
    pub line_end: Signal<In, Bit>,
    /// The pin; 0 is pressed. It needs no synchroniser, as it moves only when our own pins do.
    pub data: Signal<In, Bit>,
    /// The pin.
    pub latch: Signal<Out, Bit>,
    /// The pad's clock pin.
    pub shift: Signal<Out, Bit>,
    pub buttons: Signal<Out, Buttons>,
    latch_pin: DFF<Bit>,
    shift_pin: DFF<Bit>,
    earlier: DFF<Bits<7>>,
}

impl Logic for PadReader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, latch_pin, shift_pin, earlier);
        let beam = self.beam.val();
        self.latch_pin.d.next = beam.line == FIRST_LINE && beam.line_clock < LATCH_CLOCKS;
        self.shift_pin.d.next = !(beam.line / 8 == FIRST_LINE / 8 && beam.line_clock / 256 == 2);
        self.latch.next = self.latch_pin.q.val();
        self.shift.next = self.shift_pin.q.val();

        let (earlier, right) = (self.earlier.q.val(), !self.data.val());
        if self.line_end.val() {
            self.earlier.d.next = (earlier >> 1).replace_bit(6, right);
        }
        self.buttons.next = Buttons {
            pad: Pad {
                a: earlier.get_bit(0),
                b: earlier.get_bit(1),
                up: earlier.get_bit(4),
                down: earlier.get_bit(5),
                left: earlier.get_bit(6),
                right,
            },
            select: earlier.get_bit(2),
            start: earlier.get_bit(3),
        };
    }
}

//! Synchronises and debounces the four switches.
//!
//! A switch bounces for under 10 ms and is read once in 16.8 ms. At most one reading falls in a
//! bounce, and whichever way it comes out, the switch has changed once.

use go_arcade_hdl::prelude::*;

const MENU_HOLD_FRAMES: u64 = 119;

/// Its outputs count only together with `sample`. No switch is down at power-on.
#[derive(LogicBlock, Default)]
pub struct Switches {
    pub clock: Signal<In, Clock>,
    /// High for one clock a frame.
    pub sample: Signal<In, Bit>,
    /// SW1 to SW4.
    pub pins: Signal<In, Bits<4>>,
    /// The pad's Select and Start are down.
    pub pad_chord: Signal<In, Bit>,
    /// The switches that are down, less those down since power-on or the chord.
    pub down: Signal<Out, Bits<4>>,
    /// All four are down, or those two.
    pub chord: Signal<Out, Bit>,
    /// They have been for two seconds.
    pub long_chord: Signal<Out, Bit>,
    /// SW3 is down, on any clock and bounces included: the one timing that no circuit can predict.
    pub raw_start: Signal<Out, Bit>,
    unsettled: DFF<Bits<4>>,
    settled: DFF<Bits<4>>,
    seen_released: DFF<Bits<4>>,
    chord_frames: DFF<Bits<7>>,
}

impl Logic for Switches {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, unsettled, settled, seen_released, chord_frames);
        let (settled, seen_released) = (self.settled.q.val(), self.seen_released.q.val());
        let frames = self.chord_frames.q.val();
        self.unsettled.d.next = self.pins.val();
        self.settled.d.next = self.unsettled.q.val();

        let chord = settled.all() || self.pad_chord.val();
        self.raw_start.next = settled.get_bit(2);
        self.chord.next = chord;
        self.long_chord.next = chord && frames == MENU_HOLD_FRAMES;
        self.down.next = if chord { 0 } else { settled & seen_released };
        if self.sample.val() {
            self.seen_released.d.next = if chord { 0 } else { seen_released | !settled };
            self.chord_frames.d.next = if chord { frames + 1 } else { 0 };
        }
    }
}

//! The switches, a PS/2 keyboard, the UART and a pad, as one set of controls.

mod answer;
mod keyboard;
mod pad;
mod receiver;
mod switches;
#[cfg(test)]
mod tests;

use go_arcade_hdl::prelude::*;

use self::keyboard::Keyboard;
use self::pad::PadReader;
use self::receiver::Receiver;
use self::switches::Switches;
use super::port::{Beam, Controls, Keys, Pad, Typing};

#[hdl_gen]
impl Controls {
    /// The next frame's controls, but for `start` and `menu`.
    fn followed_by(self, switches: Bits<4>, keys: Keys, pad: Pad) -> Self {
        let (sw1, sw2) = (switches.get_bit(0), switches.get_bit(1));
        let (sw3, sw4) = (switches.get_bit(2), switches.get_bit(3));
        let up = sw1 || keys.w || keys.up || pad.up;
        let left = sw2 || keys.a || keys.left || pad.left;
        let right = sw3 || keys.d || keys.right || pad.right;
        let down = sw4 || keys.s || keys.down || pad.down;
        Self {
            up,
            left,
            right,
            down,
            up_pressed: up && !self.up,
            left_pressed: left && !self.left,
            right_pressed: right && !self.right,
            down_pressed: down && !self.down,
            sw1,
            sw2,
            sw3,
            sw4,
            pad,
            ..Self::default()
        }
    }
}

/// Reads the controls on `sample`, and gives them one clock later with `tick`.
#[derive(LogicBlock, Default)]
pub struct Input {
    pub clock: Signal<In, Clock>,
    /// High for one clock in 32.
    pub strobe: Signal<In, Bit>,
    /// High once a line, together with `strobe`.
    pub line_end: Signal<In, Bit>,
    /// High once a frame.
    pub sample: Signal<In, Bit>,
    /// SW1 to SW4.
    pub switch_pins: Signal<In, Bits<4>>,
    /// The pin.
    pub ps2_clock: Signal<In, Bit>,
    /// The pin.
    pub ps2_data: Signal<In, Bit>,
    /// The pin.
    pub uart_rx: Signal<In, Bit>,
    /// The pin.
    pub pad_data: Signal<In, Bit>,
    /// It times the pad.
    pub beam: Signal<In, Beam>,
    /// High now and then in a frame whose screen waits for `start`.
    pub start_screen: Signal<In, Bit>,
    /// The pin.
    pub pad_latch: Signal<Out, Bit>,
    /// The pin.
    pub pad_clock: Signal<Out, Bit>,
    /// Pull the PS/2 clock low.
    pub pull_clock: Signal<Out, Bit>,
    /// Pull the PS/2 data line low.
    pub pull_data: Signal<Out, Bit>,
    /// P or Start has stopped `tick`.
    pub paused: Signal<Out, Bit>,
    /// M has stopped the sound.
    pub muted: Signal<Out, Bit>,
    /// One clock after `sample`, unless paused.
    pub tick: Signal<Out, Bit>,
    /// High until the first `tick`, and for a frame after the chord or R.
    pub reset: Signal<Out, Bit>,
    /// The controls of this frame.
    pub controls: Signal<Out, Controls>,
    /// The keys that are down.
    pub keys: Signal<Out, Keys>,
    /// Digits as they are typed.
    pub typing: Signal<Out, Typing>,
    /// SW3 or Enter is down, timed to the clock and not to the frame.
    pub raw_start: Signal<Out, Bit>,
    switches: Switches,
    receiver: Receiver,
    keyboard: Keyboard,
    pad: PadReader,
    sampled: DFF<Controls>,
    ticking: DFF<Bit>,
    running: DFF<Bit>,
    /// False at power-on, so that a button held through a warm boot starts nothing.
    start_is_up: DFF<Bit>,
    pause_is_down: DFF<Bit>,
    pause: DFF<Bit>,
    awaits_start: DFF<Bit>,
}

impl Logic for Input {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sampled, ticking, running, start_is_up);
        dff_setup!(self, clock, pause_is_down, pause, awaits_start);
        clock!(self, clock, switches, receiver, keyboard, pad);
        let (sample, paused) = (self.sample.val(), self.pause.q.val());
        let (keys, wishes) = (self.keyboard.keys.val(), self.keyboard.wishes.val());
        let buttons = self.pad.buttons.val();
        let restarts = self.switches.chord.val() || wishes.restart;

        self.switches.sample.next = sample;
        self.switches.pins.next = self.switch_pins.val();
        self.switches.pad_chord.next = buttons.select && buttons.start;
        self.receiver.strobe.next = self.strobe.val();
        self.receiver.line_end.next = self.line_end.val();
        self.receiver.ps2_clock.next = self.ps2_clock.val();
        self.receiver.ps2_data.next = self.ps2_data.val();
        self.receiver.uart_rx.next = self.uart_rx.val();
        self.pull_clock.next = self.receiver.answer.val().pulls_clock;
        self.pull_data.next = self.receiver.answer.val().pulls_data;
        self.keyboard.finished.next = self.receiver.finished.val();
        self.keyboard.valid.next = self.receiver.valid.val();
        self.keyboard.byte.next = self.receiver.byte.val();
        self.keyboard.sample.next = sample;
        self.keyboard.clear.next = sample && restarts;
        self.pad.beam.next = self.beam.val();
        self.pad.line_end.next = self.line_end.val();
        self.pad.data.next = self.pad_data.val();
        self.pad_latch.next = self.pad.latch.val();
        self.pad_clock.next = self.pad.shift.val();

        self.ticking.d.next = sample;
        self.awaits_start.d.next =
            !sample && (self.awaits_start.q.val() || self.start_screen.val());
        if sample {
            let before = self.sampled.q.val();
            let mut now = before.followed_by(self.switches.down.val(), keys, buttons.pad);
            let start_is_down = now.sw3 || keys.enter || buttons.pad.a || buttons.start;
            now.start = start_is_down && self.start_is_up.q.val() && !paused;
            now.menu = self.switches.long_chord.val() || wishes.menu;
            self.sampled.d.next = now;
            self.start_is_up.d.next = !start_is_down;
            self.running.d.next = !restarts;

            let pause_is_down = wishes.p_is_down || buttons.start;
            let toggles = pause_is_down && !self.pause_is_down.q.val();
            let must_run = self.awaits_start.q.val() || restarts || wishes.menu;
            self.pause_is_down.d.next = pause_is_down;
            self.pause.d.next = paused != toggles && !must_run;
        }

        self.tick.next = self.ticking.q.val() && !paused;
        self.reset.next = !self.running.q.val();
        self.controls.next = self.sampled.q.val();
        self.keys.next = keys;
        self.typing.next = self.keyboard.typing.val();
        self.typing.next.typed &= !paused;
        self.raw_start.next = self.switches.raw_start.val() || keys.enter;
        self.paused.next = paused;
        self.muted.next = wishes.muted;
    }
}

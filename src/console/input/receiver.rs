//! Receives scan codes from a PS/2 keyboard or over the UART, through one shift register.
//!
//! ```text
//! PS/2   start 0 | 8 bits, lowest first | odd parity | stop 1     read as its clock falls
//! UART   start 0 | 8 bits, lowest first | stop 1                  115,200 baud
//! ```
//!
//! The lines are read on each `strobe`, 1.28 us apart. A UART bit lasts 6.8 strobes and is timed
//! as 7, so the first is read early, and all ten then fall in the middle half of their bits.

use go_arcade_hdl::prelude::*;

use super::answer::Answer;

const STROBES_A_BIT: u64 = 7;
const SAMPLE_STROBE: u64 = 1;
const SELF_TEST: u64 = 0xaa;

/// The last readings of a line, inverted, as flip-flops start at 0 and the lines idle at 1.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Line {
    /// Never used: it may not have settled.
    newest: Bit,
    is_low: Bit,
    was_low: Bit,
}

#[hdl_gen]
impl Line {
    fn read(self, pin: bool) -> Self {
        Self {
            newest: !pin,
            is_low: self.newest,
            was_low: self.is_low,
        }
    }

    fn falls(self) -> bool {
        self.is_low && !self.was_low
    }
}

/// A frame so far.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
struct Frame {
    /// Inverted. It is full when the start bit reaches bit 0.
    lows: Bits<9>,
    odd_zeros: Bit,
    parity_read: Bit,
    from_uart: Bit,
}

#[hdl_gen]
impl Frame {
    fn awaits_stop(self) -> bool {
        self.lows.get_bit(0) && (self.from_uart || self.parity_read)
    }

    fn take(&mut self, is_low: bool) {
        self.odd_zeros ^= is_low;
        self.parity_read = self.lows.get_bit(0);
        if !self.parity_read {
            self.lows = (self.lows >> 1).replace_bit(8, is_low);
        }
    }
}

/// One byte at a time: a UART byte cuts off a PS/2 frame. Idle at power-on.
#[derive(LogicBlock, Default)]
pub struct Receiver {
    pub clock: Signal<In, Clock>,
    /// High for one clock in 32.
    pub strobe: Signal<In, Bit>,
    /// High once in 32 us, together with `strobe`.
    pub line_end: Signal<In, Bit>,
    /// The pin.
    pub ps2_clock: Signal<In, Bit>,
    /// The pin.
    pub ps2_data: Signal<In, Bit>,
    /// The pin.
    pub uart_rx: Signal<In, Bit>,
    /// High for one clock as a frame ends, good or bad.
    pub finished: Signal<Out, Bit>,
    /// With `finished`: its parity and its stop bit are right.
    pub valid: Signal<Out, Bit>,
    /// With `finished`: the byte.
    pub byte: Signal<Out, Bits<8>>,
    /// The PS/2 lines to pull low.
    pub answer: Signal<Out, Answer>,
    clock_line: DFF<Line>,
    data_line: DFF<Line>,
    uart_line: DFF<Line>,
    frame: DFF<Frame>,
    answering: DFF<Answer>,
    bit_timer: DFF<Bits<3>>,
    quiet_lines: DFF<Bits<2>>,
}

impl Logic for Receiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, clock_line, data_line, uart_line);
        dff_setup!(self, clock, frame, answering, bit_timer, quiet_lines);
        let (clock, data) = (self.clock_line.q.val(), self.data_line.q.val());
        let (uart, frame) = (self.uart_line.q.val(), self.frame.q.val());
        let (timer, quiet) = (self.bit_timer.q.val(), self.quiet_lines.q.val());
        let line_end = self.line_end.val();

        let uart_starts = !frame.from_uart && uart.falls();
        let is_active = uart_starts || clock.is_low != clock.was_low;
        // After 96 us: longer than a UART byte, or than the PS/2 clock rests within a frame.
        let timed_out = line_end && quiet == 3 && !is_active;
        let (has_bit, is_low) = if frame.from_uart {
            (timer == SAMPLE_STROBE, uart.is_low)
        } else {
            (clock.falls(), data.is_low)
        };
        let finished = has_bit && frame.awaits_stop();
        let byte = !frame.lows.get_bits::<8>(1);
        self.finished.next = self.strobe.val() && finished;
        self.valid.next = !is_low && (frame.from_uart || frame.odd_zeros);
        self.byte.next = byte;
        self.answer.next = self.answering.q.val();

        if self.strobe.val() {
            self.clock_line.d.next = clock.read(self.ps2_clock.val());
            self.data_line.d.next = data.read(self.ps2_data.val());
            self.uart_line.d.next = uart.read(self.uart_rx.val());
            self.quiet_lines.d.next = if is_active { 0 } else { quiet + line_end };
            let is_timing = frame.from_uart && timer != STROBES_A_BIT - 1;
            self.bit_timer.d.next = if is_timing { timer + 1 } else { 0 };

            if finished || timed_out || uart_starts {
                self.frame.d.next = Frame {
                    from_uart: uart_starts,
                    ..Frame::default()
                };
            } else if has_bit {
                self.frame.d.next.take(is_low);
            }

            self.answering.d.next.send(frame.lows, frame.parity_read);
            if finished {
                // Whatever its parity: some keyboards get it wrong on purpose, to draw an answer.
                (self.answering.d.next).frame_ends(byte == SELF_TEST && !frame.from_uart);
            } else {
                self.answering.d.next.wait(timed_out, line_end);
            }
        }
    }
}

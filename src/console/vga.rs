//! VGA timing: 640x480 at 25 MHz, 800 clocks a line and 525 lines a frame.
//!
//! Both counters run from below zero, so that most of the timing is read off their top bits.
//!
//! ```text
//! line_clock  -32 ...... 15 | 16 ....... 655 | 656 ..... 671 | 672 ... 767
//!              back porch   |    picture     |  front porch  |    sync
//! line          0 ..... 479 | -45 ...... -36 | -35, -34      | -33 .... -1
//!               picture     |  front porch   |  sync         |  back porch
//! ```

use go_arcade_hdl::prelude::*;

use super::port::Beam;

const LAST_CLOCK: u64 = 767;
const FIRST_CLOCK: u64 = 1024 - 32;
const LAST_PICTURE_LINE: u64 = 479;
const FIRST_BLANK_LINE: u64 = 1024 - 45;
const FIRST_SYNC_LINE: u64 = FIRST_BLANK_LINE + 10;

/// In sixteens of clocks.
const PICTURE_START: u64 = 1;
const FRONT_PORCH_START: u64 = 41;
const SYNC_START: u64 = 42;
const SYNC_END: u64 = 48;

/// The beam's position and the syncs. At power-on the first line's picture is 16 clocks away.
#[derive(LogicBlock, Default)]
pub struct Vga {
    pub clock: Signal<In, Clock>,
    /// Where the beam is.
    pub beam: Signal<Out, Beam>,
    /// High for one clock in 32.
    pub strobe: Signal<Out, Bit>,
    /// High on each line's last clock, which is also a `strobe`.
    pub line_end: Signal<Out, Bit>,
    /// High on the last clock of the picture's last line.
    pub picture_end: Signal<Out, Bit>,
    /// Inside the picture; one clock behind `beam`, as the syncs are.
    pub visible: Signal<Out, Bit>,
    /// During the horizontal sync pulse.
    pub in_hsync: Signal<Out, Bit>,
    /// During the vertical sync pulse.
    pub in_vsync: Signal<Out, Bit>,
    line_clock: DFF<Bits<10>>,
    line: DFF<Bits<10>>,
    strobing: DFF<Bit>,
    showing: DFF<Bit>,
    hsync_pulse: DFF<Bit>,
    vsync_pulse: DFF<Bit>,
}

impl Logic for Vga {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, line_clock, line, strobing);
        dff_setup!(self, clock, showing, hsync_pulse, vsync_pulse);
        let (line_clock, line) = (self.line_clock.q.val(), self.line.q.val());
        let blanking = line.get_bit(9);
        self.beam.next = Beam {
            line_clock,
            line,
            y: (line / 2) as Bits<8>,
            row: (line / 16) as Bits<5>,
            sprite: (line_clock / 32) as Bits<4>,
            blanking,
        };

        let strobe = self.strobing.q.val();
        let line_end = strobe && line_clock / 32 == LAST_CLOCK / 32;
        let picture_end = line_end && line == LAST_PICTURE_LINE;
        self.strobing.d.next = line_clock % 32 == 30;
        self.strobe.next = strobe;
        self.line_end.next = line_end;
        self.picture_end.next = picture_end;
        self.line_clock.d.next = if line_end {
            FIRST_CLOCK
        } else {
            line_clock + 1
        };
        if line_end {
            self.line.d.next = if picture_end {
                FIRST_BLANK_LINE
            } else {
                line + 1
            };
        }

        let sixteens = line_clock / 16;
        let is_across_picture = sixteens >= PICTURE_START && sixteens < FRONT_PORCH_START;
        self.showing.d.next = is_across_picture && !blanking;
        self.hsync_pulse.d.next = sixteens >= SYNC_START && sixteens < SYNC_END;
        // The standard starts and ends this pulse with a line's first pixel.
        if is_across_picture {
            self.vsync_pulse.d.next = line == FIRST_SYNC_LINE || line == FIRST_SYNC_LINE + 1;
        }
        self.visible.next = self.showing.q.val();
        self.in_hsync.next = self.hsync_pulse.q.val();
        self.in_vsync.next = self.vsync_pulse.q.val();
    }
}

#[cfg(test)]
mod tests {
    use go_arcade_hdl::Bench;

    use super::*;

    #[test]
    fn a_frame_follows_the_standard_on_every_clock() {
        let mut vga = Bench::new(Vga::default(), |b| &mut b.clock);
        vga.tick_until(20, |vga| vga.visible.val());
        let mut picture_ends = Vec::new();
        for clock in 0..420_000 + 1600 {
            let (x, line) = (clock % 800, clock / 800 % 525);
            assert_eq!(
                vga.visible.val(),
                x < 640 && line < 480,
                "picture at {x}, {line}"
            );
            assert_eq!(
                vga.in_hsync.val(),
                (656..752).contains(&x),
                "hsync at {x}, {line}"
            );
            assert_eq!(
                vga.in_vsync.val(),
                (490..492).contains(&line),
                "vsync at {x}, {line}"
            );
            assert_eq!(vga.strobe.val(), x % 32 == 14, "strobe at {x}");
            if vga.picture_end.val() {
                picture_ends.push((x, line));
            }
            vga.tick();
        }
        assert_eq!(picture_ends, [(750, 479)]);
    }
}

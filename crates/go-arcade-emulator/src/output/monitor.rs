//! A VGA monitor that knows only the colour and sync pins.
//!
//! Colours go into a ring as they come. The syncs say where in the ring each line began, and
//! pixels are copied out only when someone asks for the picture.

use std::mem::discriminant;
use std::ops::Range;

use super::Fault;
use crate::picture::{HEIGHT, Picture, WIDTH};
use crate::pins::{HSYNC, VSYNC};
use crate::scan::{copy_colours, next_change};

const LINE_CLOCKS: u64 = 800;
const HSYNC_CLOCKS: u64 = 96;
/// A line is placed by the middle of its pulse, which Nandland's narrower pulse shares.
const LINE_START_TO_MID_HSYNC: u64 = 704;
const FRAME_LINES: usize = 525;
const LINES_BEFORE_VSYNC: usize = 490;
const FRONT_PORCH_LINES: usize = LINES_BEFORE_VSYNC - HEIGHT;

/// A level held for this many clocks is a pulse; a longer one is the gap between pulses.
const HSYNC_PULSE: Range<u64> = 8..LINE_CLOCKS / 2;
const VSYNC_PULSE: Range<u64> = LINE_CLOCKS / 2..50 * LINE_CLOCKS;
/// The longest wait for a vsync before the signal counts as lost.
const PATIENCE_CLOCKS: u64 = 640_000;

/// Holds the last picture and the wait for the next.
const RING: usize = 1 << 20;
const MOST_PER_STEP: usize = 8192;

/// Rebuilds pictures from a trace (see [`crate::pins`]) and checks its timing.
#[derive(Clone)]
pub struct Monitor {
    ring: Vec<u16>,
    /// Starts at `RING`, so that a line which began before power-on reads as black.
    clock: u64,
    lock: Lock,
    /// The clock at which each row of the last complete picture began, while it is in the ring.
    rows: Vec<u64>,
    /// The last complete picture, once it is not.
    kept: Option<Picture>,
    faults: Vec<Fault>,
}

/// What has been learnt of the syncs since the signal began.
#[derive(Clone, Default)]
struct Lock {
    levels: u64,
    /// When each pin last changed; the level it powered on with is no pulse.
    hsync_edge: Option<u64>,
    vsync_edge: Option<u64>,
    /// When the last pulse began.
    last_hsync: Option<u64>,
    last_vsync: Option<u64>,
    line_clocks: Option<u64>,
    frame_lines: Option<usize>,
    /// When each line since the last vsync began.
    lines: Vec<u64>,
}

impl Default for Monitor {
    fn default() -> Self {
        Self {
            ring: vec![0; RING],
            clock: RING as u64,
            lock: Lock::default(),
            rows: Vec::new(),
            kept: None,
            faults: Vec::new(),
        }
    }
}

impl Monitor {
    /// Watches the next clocks.
    pub fn feed(&mut self, mut trace: &[u64]) {
        while !trace.is_empty() {
            let at = self.clock as usize % RING;
            let (step, rest) = trace.split_at(trace.len().min(MOST_PER_STEP).min(RING - at));
            copy_colours(step, &mut self.ring[at..]);
            self.follow_syncs(step);
            self.clock += step.len() as u64;
            self.check_for_loss();
            trace = rest;
        }
    }

    /// The last complete picture, if there has been one.
    pub fn picture(&self) -> Option<Picture> {
        if self.rows.is_empty() {
            return self.kept.clone();
        }
        let mut pixels = Vec::with_capacity(WIDTH * HEIGHT);
        for &row in &self.rows {
            for part in self.colours(row..row + WIDTH as u64) {
                pixels.extend_from_slice(part);
            }
        }
        Some(Picture::from_pins(pixels))
    }

    /// Whether pictures are arriving now.
    pub fn has_signal(&self) -> bool {
        !self.rows.is_empty()
    }

    /// The first fault of each kind.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Exchanges the bulk of the monitor, so that a copy can be made without it.
    pub(crate) fn swap_pixels(
        &mut self,
        pixels: (Vec<u16>, Option<Picture>),
    ) -> (Vec<u16>, Option<Picture>) {
        let ring = std::mem::replace(&mut self.ring, pixels.0);
        (ring, std::mem::replace(&mut self.kept, pixels.1))
    }

    /// Forgets the syncs, as when the FPGA loads another image.
    pub(crate) fn unlock(&mut self) {
        self.keep_picture();
        self.lock = Lock::default();
    }

    fn keep_picture(&mut self) {
        self.kept = self.picture();
        self.rows.clear();
    }

    fn check_for_loss(&mut self) {
        let older_than = |age| {
            let now = self.clock;
            move |&then: &u64| now - then > age
        };
        let is_overwritten = older_than((RING - MOST_PER_STEP) as u64);
        let is_overdue = older_than(PATIENCE_CLOCKS);
        let waiting_since = self.lock.last_vsync.or(self.lock.lines.first().copied());
        if waiting_since.as_ref().is_some_and(is_overdue) {
            self.report(Fault::SignalLost);
            self.unlock();
        } else if self.rows.first().is_some_and(is_overwritten) {
            self.keep_picture();
        }
    }

    fn follow_syncs(&mut self, trace: &[u64]) {
        let mut at = 0;
        while let Some(skip) = next_change(&trace[at..], self.lock.levels, HSYNC | VSYNC) {
            at += skip;
            let now = self.clock + at as u64;
            let before = std::mem::replace(&mut self.lock.levels, trace[at]);
            let changed = before ^ trace[at];
            if changed & HSYNC != 0
                && let Some(start) = self.lock.hsync_edge.replace(now)
                && HSYNC_PULSE.contains(&(now - start))
            {
                self.end_line(start..now, before & HSYNC != 0);
            }
            if changed & VSYNC != 0
                && let Some(start) = self.lock.vsync_edge.replace(now)
                && VSYNC_PULSE.contains(&(now - start))
                && self.lock.last_hsync.is_some_and(|hsync| hsync + 8 >= start)
            {
                self.end_frame(start..now, before & VSYNC != 0);
            }
        }
    }

    fn end_line(&mut self, pulse: Range<u64>, is_high: bool) {
        let width = pulse.end - pulse.start;
        self.report_if(is_high, Fault::HsyncPolarity);
        self.report_if(width != HSYNC_CLOCKS, Fault::HsyncWidth(width));
        if let Some(last) = self.lock.last_hsync.replace(pulse.start) {
            let length = pulse.start - last;
            self.lock.line_clocks = Some(length);
            self.report_if(length != LINE_CLOCKS, Fault::LineLength(length));
        }
        let middle = pulse.start + width / 2;
        self.lock.lines.push(middle - LINE_START_TO_MID_HSYNC);

        // Once locked, a picture is complete with its last row, and need not wait for the vsync.
        let expected = self.lock.frame_lines.unwrap_or(FRAME_LINES);
        let seen = self.lock.lines.len();
        if self.lock.last_vsync.is_some() && seen + FRONT_PORCH_LINES == expected {
            self.take_rows(seen);
        }
    }

    fn end_frame(&mut self, pulse: Range<u64>, is_high: bool) {
        let width = pulse.end - pulse.start;
        let line_clocks = self.lock.line_clocks.unwrap_or(LINE_CLOCKS);
        self.report_if(is_high, Fault::VsyncPolarity);
        self.report_if(width != 2 * line_clocks, Fault::VsyncWidth(width));

        // Designs step their line counter at the first pixel or at the hsync: take the nearest line.
        let is_before = |&line: &u64| line + LINE_CLOCKS / 2 < pulse.start;
        let lines = self.lock.lines.partition_point(is_before);
        let previous = self.lock.last_vsync.replace(pulse.start);
        if previous.is_some() {
            self.lock.frame_lines = Some(lines);
            self.report_if(lines != FRAME_LINES, Fault::FrameLength(lines));
        }
        if self.take_rows(lines.saturating_sub(FRONT_PORCH_LINES)) {
            self.check_blanking(previous.unwrap_or(self.rows[0])..pulse.start);
        }
        self.lock.lines.drain(..lines);
    }

    /// Makes the picture of the lines before line `end`, if there are enough of them.
    fn take_rows(&mut self, end: usize) -> bool {
        let Some(start) = end.checked_sub(HEIGHT) else {
            return false;
        };
        self.rows = self.lock.lines[start..end].to_vec();
        true
    }

    fn check_blanking(&mut self, frame: Range<u64>) {
        let row_ends = self.rows.iter().map(|row| row + WIDTH as u64);
        let starts = std::iter::once(frame.start).chain(row_ends);
        let ends = self.rows.iter().copied().chain([frame.end]);
        let lit = starts.zip(ends).find_map(|(start, end)| {
            let [head, tail] = self.colours(start..end.max(start));
            let any = |part: &[u16]| part.iter().fold(0, |any, colour| any | colour);
            if any(head) | any(tail) == 0 {
                return None;
            }
            Some(start + head.iter().chain(tail).position(|&c| c != 0)? as u64)
        });
        if let Some(clock) = lit {
            let line_clocks = self.lock.line_clocks.unwrap_or(LINE_CLOCKS);
            let frame_clocks = line_clocks * FRAME_LINES as u64;
            let offset = (clock + frame_clocks - self.rows[0] % frame_clocks) % frame_clocks;
            let (x, y) = (offset % line_clocks, offset / line_clocks);
            self.report(Fault::ColourInBlanking { x, y });
        }
    }

    /// The colours of a span of clocks, in two parts because the ring wraps.
    fn colours(&self, clocks: Range<u64>) -> [&[u16]; 2] {
        let start = clocks.start as usize % RING;
        let end = start + (clocks.end - clocks.start) as usize;
        let wrapped = end.saturating_sub(RING);
        [&self.ring[start..end - wrapped], &self.ring[..wrapped]]
    }

    fn report_if(&mut self, is_wrong: bool, fault: Fault) {
        if is_wrong {
            self.report(fault);
        }
    }

    fn report(&mut self, fault: Fault) {
        let is_same_kind = |known| discriminant(known) == discriminant(&fault);
        if !self.faults.iter().any(is_same_kind) {
            self.faults.push(fault);
        }
    }
}

impl Monitor {
    /// For a [`crate::replica`].
    pub(crate) fn facts() -> serde_json::Value {
        let rgba = |[red, green, blue]: [u8; 3]| u32::from_le_bytes([red, green, blue, 255]);
        let colours = (0..=crate::pins::COLOUR as u16).map(crate::picture::rgb);
        serde_json::json!({
            "colour": crate::pins::COLOUR,
            "hsync": HSYNC,
            "vsync": VSYNC,
            "palette": Vec::from_iter(colours.map(rgba)),
            "width": WIDTH,
            "height": HEIGHT,
            "lineClocks": LINE_CLOCKS,
            "frameLines": FRAME_LINES,
            "frontPorchLines": FRONT_PORCH_LINES,
            "lineStartToMidHsync": LINE_START_TO_MID_HSYNC,
            "hsyncPulse": [HSYNC_PULSE.start, HSYNC_PULSE.end],
            "vsyncPulse": [VSYNC_PULSE.start, VSYNC_PULSE.end],
            "patience": PATIENCE_CLOCKS,
            "ring": RING,
            "oldestRow": RING - MOST_PER_STEP,
        })
    }
}

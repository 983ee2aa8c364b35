//! Going back in time, and changing the design on the way.

use std::collections::VecDeque;
use std::sync::Arc;

use super::GoBoard;
use crate::{Circuit, Control, Event};

/// 34 seconds.
const FRAMES_KEPT: u64 = 2048;
const MOST_BYTES: usize = 128 << 20;
/// What a snapshot takes beside the FPGA's state, with the UART's record full.
const BOARD_BYTES: usize = 96 << 10;
/// A snapshot has no pixels, and this many frames bring back a whole picture.
const PICTURE_FRAMES: u64 = 2;

impl GoBoard {
    /// Swaps the flash for an edited one, and goes on from where the old design stood.
    pub fn reload(&mut self, flash: impl Into<Arc<[Circuit]>>) {
        self.flash = flash.into();
        if self.image >= self.flash.len() {
            return self.warm_boot(0);
        }
        let mut fpga = self.flash[self.image].clone();
        for (&pin, &level) in &self.input_levels {
            fpga.drive(pin, level);
        }
        fpga.machine.resume_from(&self.fpga.machine);
        self.fpga = fpga;
    }

    fn without_pixels(&mut self) -> Self {
        let pixels = self.monitor.swap_pixels(Default::default());
        let snapshot = self.clone();
        self.monitor.swap_pixels(pixels);
        snapshot
    }
}

/// All that has been pressed, and the board's recent past.
pub struct History {
    events: Vec<Event>,
    /// Oldest first. Each is from the start of a frame, before its events.
    snapshots: VecDeque<GoBoard>,
    /// The frames from one snapshot to the next, or `None` to take none.
    spacing: Option<u64>,
}

impl History {
    /// Starts where `board` stands. Only a history that `can_rewind` takes snapshots.
    pub fn new(board: &mut GoBoard, can_rewind: bool) -> Self {
        let largest = board.images().map(|machine| machine.state_bytes()).max();
        let affordable = MOST_BYTES / (largest.unwrap_or_default() + BOARD_BYTES);
        let spacing = FRAMES_KEPT
            .div_ceil(affordable.max(1) as u64)
            .max(PICTURE_FRAMES);
        let mut history = Self {
            events: Vec::new(),
            snapshots: VecDeque::new(),
            spacing: can_rewind.then_some(spacing),
        };
        history.remember(board);
        history
    }

    /// Presses or releases just before the next frame.
    pub fn set(&mut self, board: &mut GoBoard, control: Control, is_down: bool) {
        board.set(control, is_down);
        let frame = board.frame();
        self.events.push(Event {
            frame,
            is_down,
            control,
        });
    }

    /// What leads from power-on to now, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Call after each frame.
    pub fn remember(&mut self, board: &mut GoBoard) {
        if let Some(spacing) = self
            .spacing
            .filter(|&spacing| board.frame().is_multiple_of(spacing))
        {
            if self.snapshots.len() as u64 > FRAMES_KEPT.div_ceil(spacing) + 1 {
                self.snapshots.pop_front();
            }
            self.snapshots.push_back(board.without_pixels());
        }
    }

    /// Goes back a few frames, with the design as it is now, and forgets what came after.
    /// False at the oldest frame that is kept.
    pub fn rewind(&mut self, board: &mut GoBoard) -> bool {
        let earlier = self
            .snapshots
            .partition_point(|snapshot| snapshot.frame() < board.frame());
        if earlier < 2 {
            return false;
        }
        let end = self.snapshots[earlier - 1].frame();
        self.snapshots.truncate(earlier - 1);
        self.events
            .truncate(self.events.partition_point(|event| event.frame < end));

        let mut past = self.snapshots[earlier - 2].clone();
        past.monitor
            .swap_pixels(board.monitor.swap_pixels(Default::default()));
        if !Arc::ptr_eq(&past.flash, &board.flash) {
            past.reload(Arc::clone(&board.flash));
        }
        *board = past;
        while board.frame() < end {
            let first = self
                .events
                .partition_point(|event| event.frame < board.frame());
            let frame = board.frame();
            for event in self.events[first..]
                .iter()
                .take_while(|event| event.frame == frame)
            {
                board.set(event.control, event.is_down);
            }
            board.run_frame();
        }
        board.speaker.take_samples();
        board.fpga.probes.said = Default::default();
        self.remember(board);
        true
    }
}

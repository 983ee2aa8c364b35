//! An NES pad: a latch loads its eight buttons, and each rising clock edge gives the next.

/// The buttons' names, in the order in which a pad sends them.
pub(super) const BUTTONS: [&str; 8] = [
    "pad_a",
    "pad_b",
    "pad_select",
    "pad_start",
    "pad_up",
    "pad_down",
    "pad_left",
    "pad_right",
];

/// Its data line is low for a button that is down, and high after the eighth, as an SNES pad's is.
#[derive(Clone, Default)]
pub(crate) struct Pad {
    /// One bit for each of [`BUTTONS`].
    pub down: u8,
    /// The button on the data line, once there has been a latch.
    place: Option<u32>,
    clock_was_low: bool,
}

impl Pad {
    /// While a button is down, it looks at its lines at the multiples of this: every 5 us.
    pub const LOOK_CLOCKS: u64 = 128;

    /// For a [`crate::replica`].
    pub fn facts() -> serde_json::Value {
        serde_json::json!({
            "buttons": BUTTONS,
            "lookClocks": Self::LOOK_CLOCKS,
            "dataPin": crate::pins::PAD_DATA,
            "latchBit": crate::pins::PAD_LATCH_LINE.ilog2(),
            "clockBit": crate::pins::PAD_CLOCK_LINE.ilog2(),
        })
    }

    /// Returns the level of the data line.
    pub fn look(&mut self, latch: bool, clock: bool) -> bool {
        if latch {
            self.place = Some(0);
        } else if clock && self.clock_was_low {
            self.place = self.place.map(|place| place + 1).filter(|&place| place < 8);
        }
        self.clock_was_low = !clock;
        self.place.is_none_or(|place| self.down >> place & 1 == 0)
    }
}

//! The switches, the pad and the keyboard, as one stream of keys.

use super::tuning::LONG_PRESS_FRAMES;
use crate::prelude::*;

/// A digit, or one of the constants below.
pub type Key = Bits<4>;
pub const BACK: u64 = Typing::BACKSPACE;
pub const ENTER: u64 = Typing::ENTER;
pub const UP: u64 = 12;
pub const DOWN: u64 = 13;
pub const LOCK: u64 = 14;

#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Keypad {
    /// Frames since SW3 was pressed in play; 0 when its release would mean nothing.
    held_frames: u8,
    /// A typed key waits for a clock on which the memory is free.
    pub has_typed: bool,
    switched_last: bool,
    was_b_down: bool,
    /// The last key came from a switch, so the cursor shows its digit.
    pub is_dialling: bool,
}

#[hdl_gen]
impl Keypad {
    /// This frame's key from the switches or the pad, whose A and B stand for SW3 and SW2. Out of
    /// play, SW3 is Enter as soon as it is pressed.
    pub fn switched(&mut self, controls: Controls, in_play: bool) -> Option<Key> {
        let (is_held, is_long) = (self.held_frames > 0, self.held_frames == LONG_PRESS_FRAMES);
        let locks = controls.right || controls.pad.a;
        let begins_lock = controls.right_pressed || controls.start && controls.pad.a;
        let goes_back = controls.left_pressed || controls.pad.b && !self.was_b_down;
        self.was_b_down = controls.pad.b;
        if in_play && locks && (begins_lock || is_held) && !is_long {
            self.held_frames += 1;
        } else {
            self.held_frames = 0;
        }
        let key: Option<Key> = if is_long || !in_play && controls.start {
            Some(ENTER)
        } else if goes_back {
            Some(BACK)
        } else if controls.up_pressed {
            Some(UP)
        } else if controls.down_pressed {
            Some(DOWN)
        } else if is_held && !locks {
            Some(LOCK)
        } else {
            None
        };
        self.switched_last |= key.is_some();
        self.is_dialling = self.switched_last;
        key
    }

    /// The key that has been typed, if any.
    pub fn typed(&mut self, typing: Typing) -> Option<Key> {
        let key = self.has_typed.then_some(typing.key);
        self.switched_last &= !self.has_typed;
        self.has_typed = false;
        key
    }
}

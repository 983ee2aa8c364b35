//! The switches and the keyboard, as one stream of keys.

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
    /// The last key came from a switch, so the cursor shows its digit.
    pub is_dialling: bool,
}

#[hdl_gen]
impl Keypad {
    /// This frame's key from the switches. Out of play, SW3 is Enter as soon as it is pressed.
    pub fn switched(&mut self, controls: Controls, in_play: bool) -> Option<Key> {
        let (is_held, is_long) = (self.held_frames > 0, self.held_frames == LONG_PRESS_FRAMES);
        if in_play && controls.right && (controls.right_pressed || is_held) && !is_long {
            self.held_frames += 1;
        } else {
            self.held_frames = 0;
        }
        let key: Option<Key> = if is_long || !in_play && controls.right_pressed && controls.sw3 {
            Some(ENTER)
        } else if controls.left_pressed {
            Some(BACK)
        } else if controls.up_pressed {
            Some(UP)
        } else if controls.down_pressed {
            Some(DOWN)
        } else if is_held && !controls.right {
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

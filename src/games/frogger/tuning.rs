//! The numbers that set how Frogger feels. The lanes and their speeds are in `assets/frogger/`.

/// Frogs in an Arcade game.
pub const LIVES: u64 = 3;
/// Frames in each of the time bar's 63 steps.
pub const FRAMES_A_TIME_STEP: u16 = 32;
/// The bar changes colour and beeps when it has fewer steps than this.
pub const HURRY_STEPS: u16 = 16;
/// Frames from the end of a crossing to the next frog.
pub const PAUSE_FRAMES: u8 = 32;
/// After the eighth level, the layouts repeat from this one, counted from 0.
pub const FIRST_REPEATED_LAYOUT: u64 = 4;
/// The diving turtles' frame in each 32 frames of their round: 0 swims, 2 sinks and 3 is under.
pub const DIVE: [u8; 8] = [0, 0, 0, 0, 0, 2, 3, 2];

const _: () = {
    assert!(matches!(LIVES, 1..=4), "each frog needs an LED");
    assert!(PAUSE_FRAMES > 21, "the bonus takes 21 frames to count");
    assert!(FIRST_REPEATED_LAYOUT < 8, "there are eight layouts");
};

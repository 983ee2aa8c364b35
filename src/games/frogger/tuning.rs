//! The numbers that set how Frogger feels. The lanes and their speeds are in `assets/frogger/`.

/// Frogs in an Arcade game.
pub const LIVES: u64 = 3;
/// Frames in each of the time bar's 63 steps.
pub const FRAMES_A_TIME_STEP: u16 = 32;
/// The bar changes colour and beeps when it has fewer steps than this.
pub const HURRY_STEPS: u16 = 16;
/// Frames from the end of a crossing to the next frog.
pub const PAUSE_FRAMES: u8 = 32;
/// Frames after a death in which the next frog blinks, and takes no presses and no time.
pub const DAZE_FRAMES: u16 = 60;
/// Steps of time until the fly moves to another home, or leaves.
pub const FLY_TIME_STEPS: u16 = 9;
/// Points for landing in the fly's home.
pub const FLY_POINTS: u16 = 200;
/// Points for each extra frog.
pub const EXTRA_FROG_POINTS: u64 = 5000;
/// The snake is in this layout, counted from 0, and in those after it.
pub const FIRST_SNAKE_LAYOUT: u64 = 3;
/// In pixels a frame.
pub const SNAKE_SPEED: u64 = 1;
/// After the eighth level, the layouts repeat from this one, counted from 0.
pub const FIRST_REPEATED_LAYOUT: u64 = 4;
/// The diving turtles' frame in each 32 frames of their round: 0 swims, 2 sinks and 3 is under.
pub const DIVE: [u8; 8] = [0, 0, 0, 0, 0, 2, 3, 2];

const _: () = {
    assert!(matches!(LIVES, 1..=4), "each frog needs an LED");
    assert!(PAUSE_FRAMES > 21, "the bonus takes 21 frames to count");
    assert!(
        FIRST_REPEATED_LAYOUT < 8 && FIRST_SNAKE_LAYOUT < 8,
        "there are eight layouts"
    );
    assert!(FLY_POINTS.is_multiple_of(10), "the score counts in tens");
    assert!(
        matches!(EXTRA_FROG_POINTS, 1000 | 2000 | 5000 | 10_000),
        "the thousands digit alone tells when a frog is due"
    );
    assert!(
        matches!(SNAKE_SPEED, 1..=16),
        "the snake must move, and not jump over the frog"
    );
};

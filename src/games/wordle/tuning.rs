//! The numbers that set how Wordle feels.

/// Guesses in a game.
pub const GUESSES: u64 = 6;
/// Frames that SW3 is held to submit a guess.
pub const LONG_PRESS_FRAMES: u8 = 31;
/// Frames between one tile's mark and the next.
pub const REVEAL_FRAMES: u64 = 8;
/// Frames that a refusal shows, unless a key ends it.
pub const REFUSAL_FRAMES: u64 = 48;
/// Frames from the start to the first key. The wipe takes 36 to cross the screen.
pub const WIPE_FRAMES: u64 = 36;

const _: () = {
    assert!(matches!(GUESSES, 1..=6), "the grid has six rows");
    assert!(LONG_PRESS_FRAMES > 1, "a short press must be shorter");
    assert!(
        matches!(
            (3 * REVEAL_FRAMES, REFUSAL_FRAMES, WIPE_FRAMES),
            (1..64, 1..64, 1..64)
        ),
        "each wait, and a whole row's marks, must take from 1 to 63 frames"
    );
};

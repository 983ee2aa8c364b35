//! The numbers that set how the maze feels. The build checks each maze against them.

/// The countdown at the start of each maze.
pub const START_SECONDS: u64 = 90;
/// What hitting a wall takes off.
pub const PENALTY_SECONDS: u8 = 5;
/// Pixels a frame.
pub const SPEED: u64 = 1;
/// How long the hedges flash after a hit.
pub const FLASH_FRAMES: u16 = 15;
/// Frames before TIME IS UP can be left, as SW3 also walks.
pub const TIME_UP_WAIT_FRAMES: u16 = 32;

/// How many of the duck's steps each duckling keeps behind the one in front.
pub const DUCKLING_GAP_STEPS: u8 = 16;
/// The rooms that a fox walks before it turns round.
pub const PROWL_ROOMS: u64 = 3;

/// The ducklings, and the foxes, that a maze has sprites for.
pub const MOST_OF_A_KIND: usize = 3;
/// There are 59.52 frames a second, so seconds last 59 and 60 frames by turns.
pub const FRAMES_IN_TWO_SECONDS: u64 = 119;
/// From the middle of one room to the next: 16 pixels of path and 8 of hedge.
pub const ROOM_PIXELS: u64 = 24;

const _: () = assert!(START_SECONDS < 100, "the countdown has two digits");
const _: () = assert!(PENALTY_SECONDS <= 10, "a penalty is at most 10 seconds");
const _: () = assert!(
    SPEED <= 8 && ROOM_PIXELS.is_multiple_of(SPEED),
    "the duck would step past the openings, or through a hedge"
);
const _: () = assert!(TIME_UP_WAIT_FRAMES < 64, "the wait has six bits");

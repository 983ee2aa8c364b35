//! The numbers that set how Pong feels. Speeds of the ball are in quarter pixels a frame.

/// Points that win a match.
pub const WINNING_SCORE: u8 = 4;
/// Frames that the ball waits in the middle.
pub const SERVE_WAIT_FRAMES: u16 = 63;
/// Frames before the winner's screen can be left, as SW3 also moves a paddle.
pub const WINNER_WAIT_FRAMES: u16 = 32;

/// The ball's speed across the court at a serve.
pub const SERVE_SPEED: i16 = 8;
/// What each hit adds to it.
pub const SPEED_STEP: i16 = 1;
/// Hits add nothing once it is this fast.
pub const TOP_SPEED: i16 = 24;
/// The ball's speed up or down at a serve: enough to miss a paddle that has not moved.
pub const SERVE_SLOPE: i8 = 2;
/// Its speed downwards after a hit, for each zone of the paddle from the top.
pub const SLOPES: [i8; 10] = [-13, -10, -7, -4, -1, 1, 4, 7, 10, 13];

/// Pixels a frame.
pub const PADDLE_SPEED: u8 = 4;
/// The computer moves once the ball has come this far, so a fast, wide shot beats it.
pub const EASY_WAKES_X: i16 = 256;
pub const FAIR_WAKES_X: i16 = 224;
pub const HARD_WAKES_X: i16 = 192;
/// The hard one's speed up or down after a hit: more than a paddle can follow.
pub const SMASH_SLOPE: i8 = 20;
/// It rests while the ball is within this many pixels of its paddle's middle.
pub const COMPUTER_SLACK: i16 = 8;

// The court, in pixels, as `assets/pong/` draws it.
pub const COURT_WIDTH: i16 = 320;
/// The last row of the upper wall.
pub const COURT_TOP: u8 = 39;
/// The last row above the lower wall.
pub const COURT_BOTTOM: u8 = 231;
/// Also a paddle's width.
pub const BALL_SIZE: i16 = 8;
pub const PADDLE_HEIGHT: u8 = 32;
pub const LEFT_PADDLE_X: i16 = 16;
pub const RIGHT_PADDLE_X: i16 = 296;

const _: () = assert!(matches!(WINNING_SCORE, 1..=9), "a score is one digit");
const _: () = assert!(
    0 < SERVE_SPEED && SERVE_SPEED <= TOP_SPEED && TOP_SPEED + SPEED_STEP <= 4 * BALL_SIZE,
    "the ball would stand still, or jump over a paddle"
);
const _: () = {
    let (mut zone, mut steepest) = (0, SMASH_SLOPE.abs() | SERVE_SLOPE.abs());
    while zone < SLOPES.len() {
        steepest |= SLOPES[zone].abs();
        zone += 1;
    }
    assert!(steepest < 32, "the ball would jump through a wall");
};

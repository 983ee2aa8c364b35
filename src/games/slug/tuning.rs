//! The numbers that set how Bug Storm feels. The monsters' own are in `assets/slug/waves.txt`.

/// Pixels a frame, for the hero and for the view.
pub const RUN_SPEED: u64 = 2;
/// Upwards, in quarter pixels a frame. Gravity takes one off each frame, so 20 rises 60 pixels.
pub const JUMP_SPEED: i64 = 20;
/// The same, for whoever is hurt. They fly backwards until they land.
pub const HOP_SPEED: i64 = 12;

/// The hero's hearts.
pub const FULL_HEALTH: u64 = 7;
/// Frames of blinking safety after a touch.
pub const SAFE_FRAMES: u16 = 96;

/// Frames from one attack to the next.
pub const ATTACK_FRAMES: u16 = 15;
/// The first of them, in which the blade cuts.
pub const SWING_FRAMES: u16 = 8;
/// Pixels a frame.
pub const ROCKET_SPEED: u64 = 6;
/// Frames that a rocket flies.
pub const ROCKET_FRAMES: u16 = 28;

/// Frames for which a wave hangs flashing in the sky before it drops.
pub const WARNING_FRAMES: u16 = 63;
/// Where it hangs.
pub const SKY_Y: u64 = 64;
/// Half pixels a frame, for the monsters' shots in each mission.
pub const SHOT_SPEEDS: [u64; 2] = [5, 7];
/// Upwards, in quarter pixels a frame, for a shot that is lobbed.
pub const LOB_SPEED: i64 = 30;
/// While the queen has no more health than this, every shot is a lob,
pub const RAIN_HEALTH: u64 = 11;
/// until she has only this, turns red and runs twice as fast.
pub const RAGE_HEALTH: u64 = 5;

/// A monster touches what is nearer than this. Reaches are between middles, to four pixels.
pub const TOUCH_PX: i64 = 12;
/// The blade cuts a monster that is nearer than this.
pub const BLADE_PX: i64 = 32;
/// What the queen's width adds to both.
pub const QUEEN_EXTRA_PX: i64 = 8;
/// Feet this far above a crawler's or a wasp's pass over it.
pub const SHORT_MONSTER_PX: i64 = 16;
/// The same for a hopper or the queen.
pub const TALL_MONSTER_PX: i64 = 28;
/// Feet more than this far below a monster's pass under it.
pub const HEADROOM_PX: i64 = 20;

/// Where on the screen the hero starts.
pub const START_X: u64 = 64;
/// The hero stops this near to the screen's edges.
pub const MARGIN_PX: u64 = 16;
/// The view moves on while the hero is this far across it.
pub const FOLLOW_RIGHT_X: u64 = 144;
/// It moves back while the hero is not yet this far.
pub const FOLLOW_LEFT_X: u64 = 96;

/// Pixels. Whatever flies this far, or left of 0, is gone.
pub const SCREEN_WIDTH: u64 = 320;
/// The side of a tile.
pub const TILE_PX: u64 = 8;
/// The side of a sprite, and of a piece of the world.
pub const PIECE_PX: u64 = 16;
/// The y of the ground in `world.txt`. Feet rest on this row of pixels.
pub const GROUND_Y: u64 = 208;
/// The y of its platforms.
pub const PLATFORM_Y: u64 = 160;
/// From one checkpoint to the next.
pub const CHECKPOINT_PX: u64 = 256;
/// A mission goes once round the world. Its first and last checkpoints have no wave.
pub const MISSION_CHECKPOINTS: u64 = 8;
/// The end of the second mission.
pub const LAST_CHECKPOINT: u64 = 2 * MISSION_CHECKPOINTS - 1;

const _: () = {
    assert!(
        matches!(SHOT_SPEEDS, [1..=7, 1..=7]),
        "a lob would skip over the hero"
    );
    assert!(
        matches!(LOB_SPEED, 20..=32),
        "a lob would miss the platforms or leave the screen"
    );
    assert!(
        matches!(SKY_Y, 32..=72),
        "a wave would be hidden, or would touch a jumping hero"
    );
    let hop_px = (HOP_SPEED * (HOP_SPEED + 4) / 8) as u64;
    assert!(
        SKY_Y >= hop_px + PIECE_PX,
        "a monster wounded in the sky would leave the screen"
    );
    assert!(
        WARNING_FRAMES > 1,
        "the alarm sounds in the warning's second frame"
    );
    assert!(RAGE_HEALTH <= RAIN_HEALTH, "the rain comes first");
    assert!(
        matches!(RUN_SPEED, 1 | 2 | 4 | 8),
        "the view would miss its checkpoints"
    );
    assert!(
        matches!(JUMP_SPEED, 1..=24),
        "a jump would leave the screen"
    );
    assert!(matches!(HOP_SPEED, 1..=20), "a hop would leave the screen");
    assert!(matches!(FULL_HEALTH, 1..=7), "the screen has seven hearts");
    assert!(
        SWING_FRAMES <= ATTACK_FRAMES,
        "a swing is part of an attack"
    );
    assert!(
        ROCKET_SPEED < 2 * TOUCH_PX as u64,
        "a rocket would jump over a monster"
    );
    assert!(
        FOLLOW_LEFT_X + RUN_SPEED <= FOLLOW_RIGHT_X,
        "the view would shake"
    );
    assert!(RUN_SPEED <= MARGIN_PX, "the hero would leave the screen");
};

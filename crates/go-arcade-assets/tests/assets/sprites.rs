//! Sprites of every size.

use super::*;

/// Reads the ROMs as the console does: `x` and `y` are within the frame.
fn sprite_colour(rom: &Cartridge, frame: u64, x: usize, y: usize) -> usize {
    let word = usize::from(rom.sprite_frames[frame as usize]);
    let pixels = if rom.sprite_pixels.is_empty() {
        &rom.tile_pixels
    } else {
        &rom.sprite_pixels
    };
    match pixels[(word % 256 + y / 8 * 2 + x / 8) * 64 + y % 8 * 8 + x % 8] {
        0 => CLEAR,
        pixel => rom.colours[(12 + (word >> 8 & 3)) * 4 + usize::from(pixel)].into(),
    }
}

fn speckles(x: usize, y: usize) -> usize {
    [CLEAR, 0o700, 0o070, 0o007][fastrand::Rng::with_seed((x * 99 + y) as u64).usize(..4)]
}

#[test]
fn small_odd_and_large_sprites_come_back_in_their_own_colours() {
    let folder = Folder::new()
        .png("shot.png", 3, 2, |_, _| 0o770)
        .png("odd.png", 12, 10, speckles)
        .png("strip.png", 24, 8, speckles)
        .png("big.png", 64, 32, speckles);
    let art = "sprite shot shot.png\nsprite odd odd.png\nsprite strip strip.png cut=1,1\nsprite big big.png cut=4,4";
    let (rom, names) = folder.compile(&format!("{HEAD}{art}")).unwrap();
    assert_eq!(
        names.constant("used", "sprite_patterns"),
        Some(1 + 4 + 3 + 32)
    );
    let at = |name, frame: usize, x, y| {
        sprite_colour(
            &rom,
            names.constant("sprite", name).unwrap() + frame as u64,
            x,
            y,
        )
    };
    for (x, y) in (0..256).map(|n| (n % 16, n / 16)) {
        let odd = if x < 12 && y >= 6 {
            speckles(x, y - 6)
        } else {
            CLEAR
        };
        assert_eq!(at("odd", 0, x, y), odd);
        assert_eq!(at("big", 4 + 2, x, y), speckles(32 + x, 16 + y));
        let (x, y) = (x % 8, y % 8);
        assert_eq!(at("shot", 0, x, y) == 0o770, x < 3 && y >= 6);
        assert_eq!(at("strip", 2, x, y), speckles(16 + x, y));
    }
}

#[test]
fn sprites_share_the_tiles_rom_only_when_that_frees_a_scarce_block_ram() {
    let tiles = |x: usize, y: usize| ((x / 8 + y / 8 * 40) >> (x % 8) & 1) * 0o777;
    for (rows, frames, shares) in [(1, 1, false), (5, 1, true), (4, 24, false)] {
        let folder = Folder::new().png("t.png", 320, rows * 8, tiles).png(
            "s.png",
            16 * frames,
            16,
            speckles,
        );
        let art = format!("{HEAD}picture 0 0 t.png\nsprite s s.png");
        let (rom, _) = folder.file("sounds.txt", "hit C4").compile(&art).unwrap();
        assert_eq!(rom.sprite_pixels.is_empty(), shares, "{rows} rows");
        for (x, y) in (0..256).map(|n| (n % 16, n / 16)) {
            assert_eq!(sprite_colour(&rom, 0, x, y), speckles(x, y));
            assert_eq!(
                colour_at(&rom, 0, 20 * x + y, y % 8),
                tiles(20 * x + y, y % 8)
            );
        }
    }
}

#[test]
fn a_sheet_that_does_not_divide_is_refused() {
    for (option, remedy) in [("", "frames of 16x16"), ("cut=3,2", "even numbers")] {
        let folder = Folder::new().png("a.png", 24, 16, speckles);
        assert_refused(
            folder,
            &format!("{HEAD}sprite s a.png {option}"),
            &["art.txt:3", remedy],
        );
    }
}

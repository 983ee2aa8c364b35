//! The picture unit's pins against a plain description of the picture.

use go_arcade_hdl::Bench;

use super::*;

/// Clocks from power-on to the first pixel on the pins.
const FIRST_PIXEL: u64 = 19;

/// Three large frames and three small ones.
const FRAMES: [u16; 6] = [0x100, 0x304, 0x008, 0x60c, 0x50d, 0x70f];

struct Scene {
    art: Art,
    scrolls: Vec<u64>,
    sprites: Vec<Sprite>,
}

fn random_words(rng: &mut fastrand::Rng, count: usize, mask: u16) -> &'static [u16] {
    (0..count)
        .map(|_| rng.u16(..) & mask)
        .collect::<Vec<_>>()
        .leak()
}

/// Odd seeds keep the sprites' patterns in the tiles' ROM.
fn random_scene(seed: u64) -> Scene {
    let mut rng = fastrand::Rng::with_seed(seed);
    let sprite = |rng: &mut fastrand::Rng| Sprite {
        visible: rng.u8(..8) > 0,
        left: (rng.u64(497..512 + 320) % 512).into(),
        bottom: rng.u64(0..36).into(),
        frame: rng.u64(0..FRAMES.len() as u64).into(),
        palette: rng.u64(0..=Sprite::OWN_PALETTE).into(),
        flip_x: rng.bool(),
        flip_y: rng.bool(),
    };
    Scene {
        art: Art {
            rows: random_words(&mut rng, 32, 0x50ff),
            map: random_words(&mut rng, 512, 0xff),
            cells: random_words(&mut rng, 256, 0xf70f),
            tile_pixels: random_words(&mut rng, 32 * 8, 0xffff),
            sprite_pixels: random_words(&mut rng, [16 * 8, 0][seed as usize % 2], 0xffff),
            sprite_frames: &FRAMES,
            colours: (1..=64).collect::<Vec<_>>().leak(),
            has_big_cells: true,
            ..Art::default()
        },
        scrolls: (0..32).map(|_| rng.u64(0..4096)).collect(),
        sprites: (0..16).map(|_| sprite(&mut rng)).collect(),
    }
}

/// The game's answer: every fifth column is a block, and a cell's field picks its frame.
fn answer(column: u64, field: u64) -> Tile {
    Tile {
        frame: field.into(),
        recolour: (field % 4).into(),
        use_block: column.is_multiple_of(5),
        block: (column % 256).into(),
        flip_x: column.is_multiple_of(3),
    }
}

fn pixel_of(words: &[u16], index: u64) -> u64 {
    u64::from(words[index as usize / 8] >> (index % 8 * 2) & 3)
}

fn expected(scene: &Scene, x: u64, y: u64) -> u64 {
    let art = &scene.art;
    for sprite in scene.sprites.iter().rev().filter(|sprite| sprite.visible) {
        let frame = u64::from(FRAMES[sprite.frame.index()]);
        let last = if frame >> 10 == 1 { 7 } else { 15 };
        let across = (x + 512 - sprite.left.to_u64()) % 512;
        let down = (y + 256 + last - sprite.bottom.to_u64()) % 256;
        if across <= last && down <= last {
            let across = if sprite.flip_x { last - across } else { across };
            let down = if sprite.flip_y { last - down } else { down };
            let pattern = frame % 256 + down / 8 * 2 + across / 8;
            let rom = if art.sprite_pixels.is_empty() {
                art.tile_pixels
            } else {
                art.sprite_pixels
            };
            let colour = pixel_of(rom, pattern * 64 + down % 8 * 8 + across % 8);
            let palette = match sprite.palette.to_u64() {
                Sprite::OWN_PALETTE => frame >> 8 & 3,
                given => given,
            };
            if colour != 0 {
                return 1 + (12 + palette) * 4 + colour;
            }
        }
    }
    let x = (x + scene.scrolls[y as usize / 8]) % 4096;
    let (row, column) = (u64::from(art.rows[y as usize / 8]), x / 8 % 64);
    let blank = row >> 11 >> (column / 8) & 1 == 1;
    let mut code = u64::from(art.map[if blank { 0 } else { row % 2048 + column } as usize]);
    if answer(x / 8, 0).use_block {
        code = answer(x / 8, 0).block.to_u64();
    }
    let cell = u64::from(art.cells[code as usize]);
    let field = cell >> 12;
    let size = if field >= 12 { 2 } else { 1 };
    let flip = if answer(x / 8, 0).flip_x { 7 } else { 0 };
    let within = y / size % 8 * 8 + ((x / size % 8) ^ flip);
    1 + ((cell >> 8 & 15) + field % 4) * 4
        + pixel_of(art.tile_pixels, (cell % 256 + field) * 64 + within)
}

#[test]
fn random_scenes_come_out_pixel_for_pixel_with_black_blanking() {
    for seed in 0..2 {
        let scene = random_scene(seed);
        let mut picture = Bench::new(Picture::new(&scene.art), |b| &mut b.clock);
        picture.ready.next = true;
        for clock in 0..48 * 800 {
            let beam = picture.beam.val();
            picture.view.next.scroll = scene.scrolls[beam.row.index()].into();
            picture.sprite.next = scene.sprites[beam.sprite.index()];
            picture.tile.next = answer(picture.column.val().to_u64(), picture.field.val().to_u64());
            // The first row of all has had no line before it in which to be prepared.
            if clock >= FIRST_PIXEL + 1600 {
                let (x, line) = ((clock - FIRST_PIXEL) % 800, (clock - FIRST_PIXEL) / 800);
                let colour = if x < 640 {
                    expected(&scene, x / 2, line / 2)
                } else {
                    0
                };
                assert_eq!(picture.colour.val(), colour, "seed {seed}, at {x}, {line}");
                assert_eq!(
                    picture.hsync.val(),
                    !(656..752).contains(&x),
                    "hsync at {x}"
                );
            }
            assert!(picture.vsync.val());
            picture.tick();
        }
    }
}

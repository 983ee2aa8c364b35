//! `art.txt` and its pictures.

use super::*;

#[test]
fn random_screens_come_back_pixel_for_pixel() {
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let palettes: Vec<[usize; 4]> = (0..5)
            .map(|_| std::array::from_fn(|_| rng.usize(..512)))
            .collect();
        let mut tiles: Vec<Vec<usize>> = vec![vec![0; 64]];
        tiles.extend((0..40).map(|tile| {
            (0..64)
                .map(|_| palettes[tile % 5][rng.usize(..4)])
                .collect()
        }));
        let mut grid = [[0; 40]; 30];
        for row in &mut grid {
            let (from, length) = (rng.usize(..40), rng.usize(..40));
            row.iter_mut()
                .skip(from)
                .take(length)
                .for_each(|cell| *cell = rng.usize(..tiles.len()));
        }
        let drawn = |x: usize, y: usize| tiles[grid[y / 8][x / 8]][y % 8 * 8 + x % 8];
        let folder = Folder::new().png("all.png", 320, 240, drawn);
        let (rom, _) = folder
            .compile(&format!("{HEAD}screen second\npicture 0 0 all.png"))
            .unwrap();
        for (x, y) in (0..320 * 240).map(|at| (at % 320, at / 320)) {
            assert_eq!(
                (colour_at(&rom, 0, x, y), colour_at(&rom, 1, x, y)),
                (0, drawn(x, y)),
                "seed {seed}: {x}, {y}"
            );
        }
    }
}

#[test]
fn repeated_tiles_rows_and_glyphs_are_stored_once() {
    let folder = Folder::new().png("floor.png", 320, 80, |x, _| x % 2 * 0o700);
    let art = format!(
        "{HEAD}picture 0 0 floor.png\ntext 8 20 white \"7007\"\nchoice 9 22 white 0123456789 field=n"
    );
    let (rom, _) = folder.compile(&art).unwrap();
    assert_eq!(rom.tile_pixels.len() / 64, 10 + 2);
    assert!(rom.map.len() <= 1 + 40 + 8 + 8, "{}", rom.map.len());
}

#[test]
fn every_png_colour_type_and_depth_gives_the_same_roms() {
    let art = format!("{HEAD}picture 0 0 stripes.png");
    let (expected, _) = Folder::new()
        .png("stripes.png", 8, 8, |_, y| y % 2 * 0o777)
        .compile(&art)
        .unwrap();
    for (kind, depth, black) in [
        (ColorType::Grayscale, BitDepth::One, vec![0]),
        (ColorType::Grayscale, BitDepth::Sixteen, vec![0; 16]),
        (
            ColorType::GrayscaleAlpha,
            BitDepth::Eight,
            [0, 255].repeat(8),
        ),
        (ColorType::Indexed, BitDepth::One, vec![0]),
        (ColorType::Rgb, BitDepth::Sixteen, vec![3; 48]),
        (ColorType::Rgba, BitDepth::Eight, [90, 20, 200, 0].repeat(8)),
    ] {
        let data = [black.clone(), vec![255; black.len()]].concat().repeat(4);
        let folder = Folder::new().file("stripes.png", encode(8, 8, kind, depth, &data));
        assert_eq!(
            folder.compile(&art).unwrap().0,
            expected,
            "{kind:?} {depth:?}"
        );
    }
}

#[test]
fn text_as_editors_save_it_gives_the_same_module() {
    let module = |art: &str, sounds: &str| {
        Folder::new()
            .file("sounds.txt", sounds)
            .compile(art)
            .unwrap()
            .1
            .to_string()
    };
    let clean = module(
        &format!("{HEAD}text centre 3 white \"A #1\" field=name"),
        "hit C#5 -*2 A4",
    );
    let untidy = "\u{feff}PALETTE\tWhite 000  777 222 # note\r\n\r\n  Screen TITLE\rText Center 3 WHITE \"a #1\" Field=Name  \r\n";
    assert_eq!(
        module(untidy, "\u{feff}\r\nHIT c#5\t-*2 a4 # note\r\n"),
        clean
    );
}

#[test]
fn file_names_in_another_case_and_flats_give_the_same_module() {
    let module = |picture: &str, sounds: &str, notes: &str| {
        let folder = Folder::new()
            .png(picture, 16, 16, |x, _| x / 8)
            .file(sounds, notes);
        let art = format!("{HEAD}picture 0 0 a.png\nblock b a.png\nsprite s a.png");
        folder.compile(&art).unwrap().1.to_string()
    };
    assert_eq!(
        module("A.PNG", "Sounds.txt", "tune Db4 eb4 Gb6 Ab4 bb4 b4"),
        module("a.png", "sounds.txt", "tune C#4 D#4 F#6 G#4 A#4 B4")
    );
}

#[test]
fn a_comment_may_follow_any_word_but_a_text_or_a_file_keeps_its_hash() {
    let module = |art: &str, sounds: &str| {
        let folder = Folder::new().png("a#1.png", 8, 8, |x, _| x % 2 * 0o777);
        let folder = folder.file("sounds.txt", sounds);
        folder.compile(art).unwrap().1.to_string()
    };
    assert_eq!(
        module(
            "palette white 000 777 222#ink\nscreen title# one\ntext 0 0 white C#\n\
             picture 0 1 a#1.png palette=white# note",
            "hit C#5 D#5*2# note"
        ),
        module(
            &format!("{HEAD}text 0 0 white \"C#\"\npicture 0 1 a#1.png palette=white"),
            "hit Db5 Eb5*2"
        )
    );
}

#[test]
fn a_font_of_ones_own_draws_both_cases() {
    // Each glyph is one dot, whose place is its number; `b` is left undrawn.
    let dot = |x: usize, y: usize| {
        let glyph = y / 8 * 16 + x / 8;
        usize::from(![0, 66].contains(&glyph) && y % 8 * 8 + x % 8 == glyph % 64) * 0o777
    };
    let art = format!("font f.png\n{HEAD}text 0 0 white Aab");
    let (rom, _) = Folder::new()
        .png("f.png", 128, 48, dot)
        .compile(&art)
        .unwrap();
    let inked =
        |cell: usize| (0..64).find(|at| colour_at(&rom, 0, cell * 8 + at % 8, at / 8) == 0o777);
    assert_eq!([0, 1, 2].map(inked), [Some(33), Some(1), Some(34)]);
    assert!(rom.font.contains(&('a', [0x40, 0, 0, 0, 0, 0, 0, 0])));
    assert_refused(
        Folder::new().png("f.png", 64, 48, dot),
        &art,
        &["art.txt:1", "128 wide"],
    );
    assert_refused(
        Folder::new().png("f.png", 128, 48, |_, _| 0o777),
        &art,
        &["white on a black"],
    );
}

#[test]
fn start_begins_the_game_on_the_title_and_on_screens_that_say_so() {
    let art = format!("{HEAD}screen play like=title\nscreen over pad=Start");
    assert_eq!(Folder::new().compile(&art).unwrap().0.start_screens, 0b101);
}

#[test]
fn all_of_a_folders_mistakes_are_reported_together_and_each_once() {
    let folder = Folder::new()
        .png("a.png", 8, 8, |x, _| x % 5 * 0o101)
        .file("sounds.txt", "p = H4\nhit p C4\nlow C1");
    let art =
        format!("{HEAD}txet\nscreen two like=none\ntext 39 0 white AB\npicture 0 0 a.png fill=9,9");
    let message = folder.compile(&art).err().unwrap();
    let places = message.lines().map(|line| line.split(": ").next().unwrap());
    let places = Vec::from_iter(places.map(|place| place.rsplit(['/', '\\']).next().unwrap()));
    assert_eq!(
        places.join(" "),
        "sounds.txt:1 sounds.txt:3 art.txt:3 art.txt:4 art.txt:5 art.txt:6"
    );
}

#[test]
fn too_many_colours_get_the_remedy_for_their_cause() {
    let refuse = |line: &str, width, colours: &[usize], remedy: &str| {
        let colour = |x: usize, y: usize| {
            colours[x / 8 * colours.len() * 8 / width + y % (colours.len() * 8 / width)]
        };
        let folder = Folder::new().png("a.png", width, 8, colour);
        assert_refused(folder, &format!("{HEAD}{line}"), &[remedy]);
    };
    let picture = "picture 0 0 a.png";
    refuse(
        "picture 0 0 a.png frames=2",
        16,
        &[0o700, 0o070, 0o007, 0o770, 0o077, 0o707],
        "`tile.recolour`",
    );
    refuse(
        picture,
        8,
        &[0o700, 0o700, 0o007, 0o007, 0o070, 0o770, 0o304, 0o502],
        "smoothing",
    );
    refuse(
        picture,
        8,
        &[0o700, 0o070, 0o007, 0o770, 0o077],
        "least used (077)",
    );
    refuse(
        picture,
        8,
        &[0o700, 0o070, 0o007, 0o770, CLEAR],
        "transparent pixels count",
    );
    refuse(
        "sprite s a.png",
        8,
        &[0o700, 0o070, 0o007, 0o770],
        "background transparent",
    );
}

#[test]
fn themes_change_single_colours_or_whole_palettes() {
    let (rom, names) = Folder::new()
        .compile(&format!(
            "{HEAD}theme red 777=700\ntheme other white=111,333"
        ))
        .unwrap();
    let theme =
        |name: &str| &rom.colours[names.constant("theme", name).unwrap() as usize * 64..][..3];
    assert_eq!(
        [&rom.colours[..3], theme("red"), theme("other")],
        [[0, 0o777, 0o222], [0, 0o700, 0o222], [0o111, 0o333, 0o222]]
    );
}

#[test]
fn an_included_game_follows_this_one() {
    let folder = Folder::new()
        .file("../guest/art.txt", "palette blue 007 777\nscreen only")
        .file("sounds.txt", "a C4\nb D4");
    let (rom, names) = folder
        .compile(&format!("include guest\n{HEAD}screen second"))
        .unwrap();
    let starts = ["screens", "themes", "sounds"].map(|name| names.constant("guest", name).unwrap());
    assert_eq!((starts, rom.colours[64]), ([2, 1, 2], 0o007));
}

#[test]
fn no_two_characters_look_alike() {
    let font = Folder::new().compile(HEAD).unwrap().0.font;
    let mut shapes: Vec<[u8; 8]> = font.into_iter().map(|(_, shape)| shape).collect();
    shapes.sort();
    shapes.dedup();
    assert_eq!(shapes.len(), 63);
}

#[test]
fn bad_pictures_are_refused_with_the_file_the_place_and_the_limit() {
    let picture = format!("{HEAD}picture 0 0 a.png");
    let five_colours = |x: usize, y: usize| if x >= 8 && y >= 16 { x % 5 } else { 0 };
    assert_refused(
        Folder::new().png("a.png", 16, 24, five_colours),
        &picture,
        &[
            "art.txt:3",
            "a.png at pixel 8,16",
            "5 colours",
            "may have 4",
        ],
    );
    assert_refused(
        Folder::new().png("a.png", 12, 8, |_, _| 0),
        &picture,
        &["art.txt:3", "a.png is 12x8", "multiples of 8"],
    );
    assert_refused(
        Folder::new().png("a.png", 4096, 8, |_, _| 0),
        &picture,
        &["a.png", "limit is 2048"],
    );
    assert_refused(
        Folder::new().file("a.png", "GIF89a"),
        &picture,
        &["cannot use", "a.png as a PNG", "export it"],
    );
    assert_refused(
        Folder::new(),
        &picture,
        &["art.txt:3", "cannot open", "a.png"],
    );
    assert_refused(
        Folder::new().png("a.png", 104, 8, |x, _| 8 + x / 2),
        &picture,
        &["a.png at pixel 88,0", "all 12 tile palettes"],
    );
    let noise = |x: usize, y: usize| ((x / 8 + y / 8 * 40) >> (x % 8 + y % 2 * 8) & 1) * 0o777;
    assert_refused(
        Folder::new().png("a.png", 320, 64, noise),
        &picture,
        &["art.txt", "320 different 8x8 patterns", "holds 256"],
    );
    let sprite = format!("{HEAD}sprite s a.png");
    assert_refused(
        Folder::new().png("a.png", 16, 16, |x, _| x % 4),
        &sprite,
        &["a.png", "4 colours", "may have 3", "transparent"],
    );
    assert_refused(
        Folder::new().png("a.png", 16, 65 * 16, |_, _| 1),
        &sprite,
        &["65 sprite frames", "holds 64"],
    );
    assert_refused(
        Folder::new().png("a.png", 8, 8, |_, _| 0o123),
        &format!("{picture} palette=white"),
        &["colour 123", "`white`"],
    );
}

#[test]
fn bad_lines_are_refused_with_a_remedy() {
    for (line, remedy) in [
        ("txet 0 0 white A", "not one of: palette"),
        ("text 0 0 white", "write it as `text COLUMN"),
        ("text 0 0 white TWO WORDS", "`WORDS` does not belong"),
        ("text 0 0 white TWO WORDS", "put quotes round"),
        ("text 0 0 white “TWO WORDS”", "curly"),
        ("text 0 0 white \"OPEN", "closing"),
        ("text 0 30 white A", "from 0 to 29"),
        ("text 38 0 white ABC", "leave the screen"),
        ("text 0 0 blue A", "no tile palette `blue`"),
        ("text 0 0 white é", "the font has no `é`"),
        ("text 1 0 white A size=2", "even column"),
        ("text 0 0 white A fill=0,1", "from 1 to"),
        ("choice 0 0 white AB", "add field="),
        ("palette red 000 #ff0000", "three digits from 0 to 7"),
        ("palette red 000 800", "three digits from 0 to 7"),
        ("screen title", "already defined"),
        ("screen 2nd", "start with a letter"),
    ] {
        assert_refused(
            Folder::new(),
            &format!("{HEAD}{line}"),
            &["art.txt:3", remedy],
        );
    }
    assert_refused(Folder::new(), "", &["art.txt", "no palette"]);
}

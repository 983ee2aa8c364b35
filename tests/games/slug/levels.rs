//! The reader of `world.txt` and `waves.txt`.

#[path = "../../../build_support/slug.rs"]
mod reader;

use std::fs;
use std::path::Path;

use super::art;

/// Reads the game's own files after `edit`, and gives their tables.
fn read(edit: impl Fn(&str, String) -> String) -> Result<go_arcade_assets::Module, String> {
    let (assets, folder) = (Path::new("assets/slug"), tempfile::tempdir().unwrap());
    for name in ["world.txt", "waves.txt"] {
        let text = fs::read_to_string(assets.join(name)).unwrap();
        fs::write(folder.path().join(name), edit(name, text)).unwrap();
    }
    let mut module = go_arcade_assets::Module::default();
    for (name, start) in [
        ("scenery", art::block::SCENERY),
        ("forest", art::block::FOREST),
        ("ground", art::block::GROUND),
        ("haze", art::block::HAZE),
    ] {
        module.add_constant("block", name, start);
    }
    reader::compile(folder.path(), &mut module).map_err(|error| format!("{error:#}"))?;
    Ok(module)
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let edits: [fn(String) -> String; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.to_uppercase(),
        |text| text.replace('\n', " \n\n").replace(' ', "\t"),
        |text| text.trim_end().to_owned(),
    ];
    for edit in edits {
        let module = read(|_, text| edit(text)).unwrap();
        for (name, table) in [
            ("world", art::WORLD),
            ("monster_x", art::MONSTER_X),
            ("monster_loot", art::MONSTER_LOOT),
        ] {
            assert_eq!(module.table(name), Some(table));
        }
    }
}

#[test]
fn a_file_of_six_waves_opens_whole_and_the_tank_meets_them_hardened() {
    let six = include_str!("six_waves.txt");
    let module = read(|name, text| {
        if name == "waves.txt" {
            six.into()
        } else {
            text
        }
    })
    .unwrap();
    let column = |name: &str| module.table(&format!("monster_{name}")).unwrap();
    let lines = six
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| Vec::from_iter(line.split_whitespace()));
    let numbers = (0..32).filter(|&number| column("health")[number] > 0);
    let monsters: Vec<_> = lines
        .filter(|words| words.len() == 7)
        .zip(numbers)
        .collect();
    assert_eq!(monsters.len(), 24);
    for (words, number) in monsters {
        let at = |name| column(name)[number];
        let found = format!(
            "{} {} {} {} {} {} {}",
            ["crawler", "wasp", "hopper", "queen"][at("kind") as usize],
            ["low", "high"][at("high") as usize],
            at("x"),
            16 * at("left_column") + 16,
            16 * at("right_column"),
            at("speed"),
            at("health")
        );
        assert_eq!((found, at("loot")), (words.join(" "), 0));
        if number >= 4 {
            let again = |name| column(name)[number + 32];
            assert!(
                again("x") == at("x")
                    && again("health") > at("health")
                    && again("speed") > at("speed")
            );
        }
    }
}

#[test]
fn a_mistake_is_named_with_its_place_and_remedy() {
    let crawler = "crawler  low    224  176  272  2     1\n";
    let four = crawler.repeat(4);
    let world = [
        (
            "sky   ..(",
            "sky   .(",
            "world.txt:10: 127 pieces; write 128",
        ),
        (
            "sky   ..(",
            "sky   .?(",
            ":10: `?` in column 1 is not a piece",
        ),
        (
            "sky   .",
            "cloud .",
            ":10: `cloud` does not belong here; write",
        ),
        ("back  ()", "back  --", ":11: nothing could stand here"),
        ("x o\n", "x t\n", "`t` in column 0 names two pieces"),
        (
            "~ =\n",
            "~ = +\n",
            "17 signs for the 16 pieces of scenery.png",
        ),
        ("o\nplatforms - ~ =", "o - ~ =", "`platforms` has no signs"),
        ("floor ddd", "# ddd", "world.txt: the map ends early"),
    ];
    let waves = [
        (
            crawler,
            "crawler low 224\n",
            "waves.txt:12: write a monster as KIND",
        ),
        (
            crawler,
            "moth low 224 176 272 2 1\n",
            ":12: `moth` is unknown; write crawler",
        ),
        (crawler, "wasp top 224 176 272 2 1\n", "write low or high"),
        (
            crawler,
            "wasp low 100 176 272 2 1\n",
            "X is `100`; write a whole number from 176",
        ),
        (crawler, "wasp low 224 170 272 2 1\n", "multiples of 16"),
        (crawler, "wasp low 224 176 320 2 1\n", "TO is `320`"),
        (crawler, "wasp low 224 176 272 8 1\n", "SPEED is `8`"),
        (crawler, "wasp low 224 176 272 2 0\n", "HEALTH is `0`"),
        (
            crawler,
            "crawler high 224 176 272 2 1\n",
            ":12: world.txt has no platform",
        ),
        (
            crawler,
            "wasp low 224 176 272 2 1 cake\n",
            "`cake` is unknown; write nothing or heart or gun",
        ),
        (crawler, &four, ":16: a wave has at most 4 monsters"),
        (
            "crawler  low    288",
            "queen low 288",
            ":13: put the queen first",
        ),
        (
            "queen    low",
            "queen high",
            ":6: the queen stays on the ground",
        ),
        ("cover\n", "", ":5: write `cover`, then `wave` 6 times"),
        (
            "wasp     high   96   16   304  7     4",
            "wave",
            "write `cover`, then `wave` 6 times",
        ),
    ];
    for (file, mistakes) in [("world.txt", &world[..]), ("waves.txt", &waves)] {
        for (right, wrong, message) in mistakes {
            let spoil =
                |name: &str, text: String| text.replacen(right, wrong, usize::from(name == file));
            let error = read(spoil).err().expect(wrong);
            assert!(error.contains(message), "{error}");
        }
        let error = read(|name, text| if name == file { String::new() } else { text })
            .err()
            .unwrap();
        assert!(error.contains(file) && error.contains("; write"), "{error}");
    }
}

#[test]
fn all_the_mistakes_of_both_files_are_reported_together() {
    let error = read(|_, text| {
        let text = text.replacen("sky   ..(", "sky   .(", 1);
        let text = text.replacen("back  ()", "back  --", 1);
        let text = text.replacen("crawler  low    224", "moth low 224", 1);
        text.replacen("queen    low", "queen high", 1)
    });
    let error = error.err().unwrap();
    let places = [
        "world.txt:10:",
        "world.txt:11:",
        "waves.txt:6:",
        "waves.txt:12:",
    ];
    assert_eq!(error.lines().count(), places.len(), "{error}");
    assert!(places.iter().all(|place| error.contains(place)), "{error}");
}

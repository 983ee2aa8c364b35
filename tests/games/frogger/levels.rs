//! The level files and their reader.

#[path = "../../../build_support/frogger.rs"]
mod reader;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use go_arcade::games::frogger::art::{LANES, STRIPS, block};

const FOLDER: &str = "assets/frogger";

/// The tables, or the error, after `edit` to the text of `file`.
fn read(file: &str, edit: impl Fn(&str) -> String) -> Result<[Vec<u64>; 2], String> {
    let folder = tempfile::tempdir().unwrap();
    for name in ["arcade.txt", "classic.txt"] {
        let text = fs::read_to_string(Path::new(FOLDER).join(name)).unwrap();
        let text = if name == file { edit(&text) } else { text };
        fs::write(folder.path().join(name), text).unwrap();
    }
    let (_, mut module) = go_arcade_assets::compile(Path::new(FOLDER)).unwrap();
    reader::compile(folder.path(), &mut module).map_err(|error| format!("{error:#}"))?;
    Ok(["lanes", "strips"].map(|name| module.table(name).unwrap().to_vec()))
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let saved = |text: &str| {
        format!(
            "\u{feff}{}",
            text.to_uppercase().replace('\n', " \r\n\r\n\t")
        )
    };
    assert_eq!(
        read("arcade.txt", saved),
        Ok([LANES.to_vec(), STRIPS.to_vec()])
    );
}

#[test]
fn a_mistake_is_reported_with_its_place_and_remedy() {
    for (start, message) in [
        ("left 5 llll................", ":1: write `level` before"),
        ("level dusk", ":1: write `level`, `level night`, or"),
        (
            "level\nleft 64 llll................",
            ":2: the speed is `64`",
        ),
        ("level\nleft 5 llll", ":2: the row has 4 letters; write 20"),
        (
            "level\nleft 5 c...................",
            ":2: `c` is not for this lane; use `.` water, `l` log",
        ),
        (
            "level\nleft 5 l...................",
            ":2: the log is too short",
        ),
        (
            "level\nleft 5 ll..................",
            ":1: 1 lanes; give this level 10",
        ),
    ] {
        let error = read("arcade.txt", |text| format!("{start}\n{text}")).unwrap_err();
        assert!(error.contains(&format!("arcade.txt{message}")), "{error}");
    }
    let row = |at: usize| format!("left 5 {}r{}\n", ".".repeat(at), ".".repeat(19 - at));
    for (text, message) in [
        (
            "level\nleft 5 cc..................".to_owned(),
            ":2: 2 vehicles; a Classic lane has one",
        ),
        (
            format!("level\n{}", row(0).repeat(10)),
            ": 1 levels; write 8",
        ),
        (
            format!("level\n{}", (0..20).map(row).collect::<String>()),
            "may have 49 different rows",
        ),
    ] {
        let error = read("classic.txt", |_| text.clone()).unwrap_err();
        assert!(
            error.contains("classic.txt") && error.contains(message),
            "{error}"
        );
    }
}

/// How many pieces of these lanes are one of `fronts`, which belong to one set.
fn count(lanes: &[u64], fronts: &[u64]) -> usize {
    let pieces = lanes
        .iter()
        .flat_map(|word| &STRIPS[4 * (word & 255) as usize..][..20]);
    pieces
        .filter(|&piece| fronts.iter().any(|front| front / 4 % 16 == *piece))
        .count()
}

#[test]
fn levels_get_faster_and_fuller_and_each_lane_has_its_own_pace() {
    use block::*;
    for mode in LANES.chunks(8 * 16) {
        let pace = |level: &[u64]| level.iter().map(|word| word >> 8 & 63).sum::<u64>();
        assert!(mode.chunks(16).map(pace).is_sorted_by(|a, b| a < b));
        for lanes in mode
            .chunks(16)
            .flat_map(|level| [&level[2..7], &level[8..13]])
        {
            let paces: HashSet<_> = lanes.iter().map(|word| word >> 8 & 127).collect();
            assert_eq!(paces.len(), lanes.len());
        }
    }
    for level in LANES.chunks(16).take(8).skip(3) {
        let vehicles = count(&level[8..13], &[CAR, TAXI, VAN, RACER, DIGGER, TRUCK, BUS]);
        let floats = count(&level[2..7], &[LOG, TURTLE, DIVER, LILY, ALLIGATOR]);
        assert!(
            vehicles >= 16 && vehicles + floats >= 32,
            "{vehicles} and {floats}"
        );
    }
}

#[test]
fn every_lane_of_the_files_is_in_the_tables_whole() {
    const ROAD: &[u8] = b".cxvrdtttbbb";
    const RIVER: &[u8] = b".llloupaaa";
    for (file, mode) in ["arcade.txt", "classic.txt"]
        .iter()
        .zip(LANES.chunks(8 * 16))
    {
        let mut rebuilt = Vec::new();
        for level in mode.chunks(16) {
            rebuilt.push(["level", "level night"][level[0] as usize >> 15].to_owned());
            for lane in (2..7).chain(8..13) {
                let word = level[lane] as usize;
                let letters = if lane < 7 && *file == "arcade.txt" {
                    RIVER
                } else {
                    ROAD
                };
                let pieces = STRIPS[4 * (word & 255)..][..20].iter();
                let row = String::from_iter(pieces.map(|&piece| letters[piece as usize] as char));
                let way = ["left ", "right"][word >> 14 & 1];
                rebuilt.push(format!("{way} {:2}  {row}", word >> 8 & 63));
            }
        }
        let text = fs::read_to_string(Path::new(FOLDER).join(file)).unwrap();
        let lines = text.lines().filter(|line| line.starts_with(['l', 'r']));
        assert_eq!(rebuilt, Vec::from_iter(lines));
    }
}

#[test]
fn all_of_a_files_mistakes_are_reported_together() {
    let spoil = |text: &str| {
        text.replacen("right  5", "right 99", 1)
            .replacen("..x.", "..?.", 1)
    };
    let error = read("arcade.txt", spoil).unwrap_err();
    assert_eq!(error.lines().count(), 2, "{error}");
    assert!(
        error.contains(":6: the speed") && error.contains(":15: `?`"),
        "{error}"
    );
}

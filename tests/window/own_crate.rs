//! Catch in a crate of its own, set up as the manual says, and edited while it runs.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::display::{Display, wait_until};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

fn new_crate(folder: &Path) {
    let manual = read("docs/your-own-game.md");
    let steps = manual.split_once("## In a crate of your own").unwrap().1;
    let block = |start| {
        steps
            .split_once(start)
            .unwrap()
            .1
            .split("```")
            .next()
            .unwrap()
    };
    let dependencies = block("```toml").split_once("[profile").unwrap().0;
    let dependencies = dependencies.replace("../go-arcade", REPOSITORY);
    // With this repository's profile and versions, the other crates need not be built again.
    let ours = read("Cargo.toml");
    let profile = &ours[ours.find("[profile").unwrap()..];
    let package = "[package]\nname = \"own\"\nedition = \"2024\"\n[workspace]";
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::create_dir_all(folder.join("assets/catch")).unwrap();
    for (name, text) in [
        (
            "Cargo.toml",
            &format!("{package}{dependencies}{profile}")[..],
        ),
        ("Cargo.lock", &read("Cargo.lock")),
        ("build.rs", block("```rust,ignore")),
        ("src/main.rs", &read("examples/catch.rs")),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    for file in fs::read_dir(Path::new(REPOSITORY).join("assets/catch")).unwrap() {
        let file = file.unwrap();
        fs::copy(
            file.path(),
            folder.join("assets/catch").join(file.file_name()),
        )
        .unwrap();
    }
}

#[test]
#[ignore = "starts Cargo, and needs Xvfb and xdotool; run by make crosscheck"]
fn saved_rules_and_art_reach_a_game_in_a_crate_of_ones_own() {
    let folder = tempfile::Builder::new()
        .prefix("my game")
        .tempdir()
        .unwrap();
    new_crate(folder.path());
    let cargo = |arguments: &str| {
        let mut command = Command::new(env!("CARGO"));
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        command.args(arguments.split(' ')).current_dir(&folder);
        command.env("CARGO_TARGET_DIR", target);
        command
    };
    let built = cargo("build").output().unwrap();
    assert!(
        built.status.success(),
        "{}",
        String::from_utf8_lossy(&built.stderr)
    );

    let (display, log) = (Display::start(), folder.path().join("log"));
    let mut command = cargo("run -- emulate --json --png end.png --show game.night");
    command.stderr(File::create(&log).unwrap());
    let game = display.open(command, "on a Go Board");
    // Paused, and then stepped by frames, so that no star lands while Cargo works.
    let steps = |count: usize| "F6 ".repeat(count);
    let (few, frames_held) = (steps(4), 5);
    display.xdotool(&format!("key --delay 30 F5 {few}Return {few}F7"));
    wait_until(|| folder.path().join("screenshot-1.png").exists());
    let save = |file: &str, old: &str, new: &str, news: &str| {
        let (path, seen) = (folder.path().join(file), read(&log).len());
        assert!(read(&path).contains(old), "{old}");
        fs::write(&path, read(&path).replacen(old, new, 1)).unwrap();
        wait_until(|| read(&log)[seen..].contains(news));
    };
    save(
        "src/main.rs",
        "SPEED: i16 = 4",
        "SPEED: i16 = ?",
        "src/main.rs:",
    );
    save(
        "src/main.rs",
        "SPEED: i16 = ?",
        "SPEED: i16 = 7",
        "Edit in at",
    );
    let art = "assets/catch/art.txt";
    save(art, "white 001", "white 800", "art.txt:");
    save(art, "white 800", "white 700", "Edit in at");
    let held = steps(frames_held);
    display.xdotool(&format!("keydown F3 key --delay 30 {held}F12"));

    let report: Value = serde_json::from_slice(&game.finish()).unwrap();
    let night = report["shown"]["game.night"].as_str().unwrap();
    let moved = format!("playing: true, basket_x: {},", 152 + 7 * frames_held);
    assert!(night.contains(&moved), "{night}");
    let file = BufReader::new(File::open(folder.path().join("end.png")).unwrap());
    let mut picture = png::Decoder::new(file);
    picture.set_transformations(png::Transformations::EXPAND);
    let mut picture = picture.read_info().unwrap();
    let top_row = picture.next_row().unwrap().unwrap();
    assert_eq!(top_row.data()[..3], [255, 0, 0], "the new backdrop");
}

//! The reader of the duck maze's text files.

#[path = "../../build_support/maze.rs"]
pub mod reader;

use std::fs;
use std::path::Path;

use go_arcade_assets::{Module, Source};

/// A garden with no hedges inside, the start at the top left and the goal at the bottom right.
fn open_garden() -> Vec<String> {
    let row = |y| match y {
        0 | 18 => "#".repeat(27),
        1 => format!("#S{}#", ".".repeat(24)),
        17 => format!("#{}G#", ".".repeat(24)),
        _ if y % 2 == 0 => "#.".repeat(13) + "#",
        _ => format!("#{}#", ".".repeat(25)),
    };
    (0..19).map(row).collect()
}

fn refusal(rows: &[String], seconds: u64) -> String {
    let source = Source::new(Path::new("m.txt"), &rows.join("\n"));
    let error = reader::Maze::parse(&source, seconds).err();
    error.expect("the maze was accepted").to_string()
}

fn compile(files: &[(String, String)]) -> anyhow::Result<String> {
    let (folder, mut module) = (tempfile::tempdir()?, Module::default());
    for (name, text) in files {
        fs::write(folder.path().join(name), text)?;
    }
    reader::compile(folder.path(), &mut module)?;
    Ok(module.to_string())
}

#[test]
fn a_wrong_character_is_refused_with_its_line() {
    for (x, y, with, message) in [
        (5, 3, "", "m.txt:4: the row has 26 characters"),
        (5, 3, "..", "m.txt:4: the row has 28 characters"),
        (1, 1, ".", "m.txt:1: the maze has no start"),
        (25, 17, ".", "m.txt:1: the maze has no goal"),
        (5, 3, "S", "m.txt:4: a second start"),
        (5, 3, "G", "m.txt:18: a second goal"),
        (26, 3, ".", "m.txt:4: character 27 is on the border"),
        (3, 18, ".", "m.txt:19: character 4 is on the border"),
        (2, 2, ".", "m.txt:3: character 3 is a post"),
        (2, 1, "G", "m.txt:2: character 3 is between rooms"),
        (3, 3, "#", "m.txt:4: character 4 is a room"),
        (3, 3, "é", "m.txt:4: character 4 is a room"),
    ] {
        let mut rows = open_garden();
        rows[y].replace_range(x..=x, with);
        let refusal = refusal(&rows, 90);
        assert!(refusal.starts_with(message), "{refusal}");
    }
}

#[test]
fn a_maze_has_nineteen_rows() {
    let rows = [open_garden(), open_garden()].concat();
    assert!(refusal(&[], 90).starts_with("m.txt: it is empty"));
    assert!(refusal(&rows[..18], 90).starts_with("m.txt:18: the maze has 18 rows"));
    assert!(refusal(&rows, 90).starts_with("m.txt:20: the maze has 38 rows"));
}

#[test]
fn a_goal_out_of_reach_is_refused() {
    let mut rows = open_garden();
    // 20 rooms are 480 frames.
    assert!(refusal(&rows, 8).starts_with("m.txt:18: this goal is 9 seconds away"));
    rows[8] = "#".repeat(27);
    assert!(refusal(&rows, 90).starts_with("m.txt:18: no way leads"));
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let clean = open_garden().join("\n");
    let expected = compile(&[("maze1.txt".into(), clean.clone())]).unwrap();
    for text in [
        format!("\u{feff}{}\r\n\r\n", clean.replace('\n', " \r\n")),
        clean.to_lowercase().replace('.', " "),
        clean.replace('\n', "\n\n\t"),
    ] {
        assert_eq!(compile(&[("Maze1.TXT".into(), text)]).unwrap(), expected);
    }
}

#[test]
fn a_game_has_one_to_eight_mazes() {
    let file = |number| (format!("maze{number}.txt"), open_garden().join("\n"));
    let files: Vec<_> = (2..=10).map(file).collect();
    let refusal = |files| compile(files).unwrap_err().to_string();
    assert!(refusal(&[]).contains("add maze1.txt"));
    assert!(refusal(&files).contains("maze10.txt: the ROM holds 8 mazes"));
}

#[test]
fn ducklings_and_foxes_count_towards_the_time() {
    let with = |marks: &[(usize, usize, &str)]| {
        let mut rows = open_garden();
        for &(x, y, text) in marks {
            rows[y].replace_range(x..x + text.len(), text);
        }
        rows
    };
    let corridor = format!("#.{}", "#".repeat(25));
    let lane = format!("{}.{}", "#".repeat(7), "#".repeat(19));
    for (marks, message) in [
        (
            &[(25, 1, "D"), (1, 17, "d")][..],
            "m.txt:18: this goal is 15 seconds away",
        ),
        (
            &[(24, 1, "#D"), (25, 2, "#")],
            "m.txt:18: no way leads from the start by every",
        ),
        (&[(3, 3, "D.D.D.D")], "m.txt:4: too many ducklings"),
        (&[(3, 3, "F.F.F.F")], "m.txt:4: too many foxes"),
        (&[(21, 3, "F")], "m.txt:4: the fox at character 22 walks"),
        (
            &[(0, 2, &corridor), (1, 3, "F"), (8, 3, "#"), (0, 4, &lane)],
            "m.txt:18: no way leads from the start by every duckling and past the foxes",
        ),
    ] {
        let refusal = refusal(&with(marks), 9);
        assert!(refusal.starts_with(message), "{refusal}");
    }
}

#[test]
fn a_maze_of_the_first_release_opens_whole() {
    let mazes = reader::read_all(Path::new("tests/games/first_mazes")).unwrap();
    let text = fs::read_to_string("tests/games/first_mazes/maze8.txt").unwrap();
    for (y, row) in text.lines().enumerate() {
        for (x, mark) in row.chars().enumerate() {
            assert_eq!(mazes[0].is_solid((x, y)), mark == '#');
        }
    }
    assert!(mazes[0].ducklings.is_empty() && mazes[0].foxes.is_empty());
    assert_eq!(mazes[0].route.len(), 71);
}

//! What the manual shows is what the repository holds.

use std::fs;
use std::process::Command;

fn blocks(language: &str) -> Vec<String> {
    let page = fs::read_to_string("docs/your-own-game.md").unwrap();
    let steps = page.split("## Adding it").next().unwrap();
    let fenced = steps.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language))
        .map(str::to_owned)
        .collect()
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_tutorial_quotes_the_examples() {
    let files = [
        "examples/hello.rs",
        "examples/catch.rs",
        "examples/grid.rs",
        "assets/grid/art.txt",
        "assets/catch/art.txt",
        "assets/catch/sounds.txt",
    ];
    let sources = files.map(|file| words(&fs::read_to_string(file).unwrap()));
    let quotes = [blocks("rust"), blocks("text")].concat();
    assert_eq!(quotes.len(), 11);
    for quote in quotes {
        assert!(
            sources.iter().any(|source| source.contains(&words(&quote))),
            "not in the examples:{quote}"
        );
    }
}

#[test]
fn the_readme_quotes_a_real_rule() {
    let read = |file| words(&fs::read_to_string(file).unwrap());
    let readme = read("README.md");
    let rule = readme.split("```rust").nth(1).unwrap().split("```").next();
    assert!(read("src/games/pong/paddle.rs").contains(rule.unwrap()));
}

#[test]
#[ignore = "starts Cargo; run by make crosscheck"]
fn the_tutorials_commands_work() {
    let commands = blocks("sh");
    assert_eq!(commands.len(), 4);
    for command in commands {
        let arguments = command.trim().strip_prefix("cargo ").unwrap().split(' ');
        let output = Command::new(env!("CARGO"))
            .args(arguments)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{command}{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    assert!(fs::read("build/title.png").unwrap().starts_with(b"\x89PNG"));
    let page = fs::read_to_string("build/catch.html").unwrap();
    assert!(page.contains("<title>catch</title>"));
    assert_eq!(fs::read("build/catch.bin").unwrap().len(), 32_220);
}

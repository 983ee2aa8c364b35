//! `sounds.txt`. How it sounds is tested with the console, in `tests/games/sound.rs`.

use super::*;

fn words_used(sounds: &str) -> usize {
    let folder = Folder::new().file("sounds.txt", sounds);
    folder.compile(HEAD).unwrap().0.sounds.used
}

#[test]
fn a_pattern_is_stored_once_for_each_transposition() {
    let tune = |melody: &str| {
        words_used(&format!(
            "p = C4 D4 E4 F4 G4 A4 B4 C5\n[t] step=8\nmelody: {melody}"
        ))
    };
    let one = tune("p");
    assert_eq!(tune("p*64"), one);
    assert_eq!(tune("p p+2"), one + 8);
    assert_eq!(tune("p p+2 p p p+2 p+2 p"), one + 8 + 8);
}

#[test]
fn the_most_that_a_file_of_effects_could_ever_hold_still_fits() {
    let note = |n: usize| format!("{}{}", &"CDEFGAB"[n % 7..][..1], 2 + n / 7 % 4);
    let names = ["tune", "melody", "silence", "kick", "c4"].map(String::from);
    let names = names.into_iter().chain((5..31).map(|n| format!("s{n}")));
    let effect = |(n, name): (usize, String)| {
        let notes = (0..if n < 7 { 9 } else { 8 }).map(|step| note(n + step * (1 + n / 28)));
        format!("{name} {}\n", Vec::from_iter(notes).join(" "))
    };
    assert!(words_used(&String::from_iter(names.enumerate().map(effect))) > 255);
}

#[test]
fn bad_sounds_are_refused_with_the_line_and_a_remedy() {
    let long = String::from_iter((0..600).map(|n| [" C4", " D4", " E4"][n % 3]));
    for (text, remedy) in [
        ("hit H4", "`H4` is not a note"),
        ("hit C#7", "outside C2 to C7"),
        ("hit", "has no notes"),
        ("hit C4*65", "from 1 to 64"),
        ("hit p+99", "outside C2 to C7"),
        ("q=C4", "put spaces"),
        ("b2 = C4", "another name"),
        ("melody: C4", "put a heading"),
        ("[t]", "[NAME] step=FRAMES"),
        ("[t] step=10", "multiple of 4"),
        ("[t] step=8", "has no notes"),
        ("[t] step=8\nbass: p\nsilence C4", "rename yours"),
        ("[t] step=8\nlead: C4", "melody: bass: drums:"),
        ("[t] step=8\nmelody: C4*8\nbass: C3*3", "the bass 3"),
        ("q = p*64\nr = q*64\nhit r*64", "over 4096 notes"),
        (&format!("hit {long}"), "room for 512"),
    ] {
        let folder = Folder::new().file("sounds.txt", format!("p = C4\n{text}"));
        assert_refused(folder, HEAD, &["sounds.txt:", remedy]);
    }
    assert_refused(
        Folder::new().file("sounds.txt", [0xff, 0xfe, b'a', 0]),
        HEAD,
        &["sounds.txt", "UTF-8"],
    );
}

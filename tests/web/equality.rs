//! For the same script, the page gives the same pixels, digits and sound as `emulate`.

use std::path::Path;

use go_arcade_emulator::{Script, replica};

use crate::browser::Browser;
use crate::scripted::mashing;
use crate::{PROBE, PROBE_PAGE, page};

fn assert_same(browser: &mut Browser, page: &Path, design: &[&str], script: &Script) {
    browser.load(page);
    browser.eval("display.listen()");
    browser.play(script, 0..script.frames() + 2);
    browser.assert_like_emulate(design, script);
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn every_game_plays_as_in_emulate() {
    let mut browser = Browser::with_still_display();
    let designs = go_arcade::catalog().designs;
    for design in designs.iter().filter(|design| design.images.len() == 1) {
        let name = design.name.as_str();
        assert_same(
            &mut browser,
            &page(name, &[name]),
            &[name],
            &mashing(1, 240),
        );
        assert_eq!(browser.eval("display.heard.some(Boolean)"), true, "{name}");
    }
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn every_control_reaches_a_verilog_design_on_the_same_clock() {
    // Taps within a frame, a key that repeats, and keys that queue on their line.
    let mut text = String::from(
        "0 press sw1\n0 release sw1\n0 press sw1\n0 press up\n0 release up\n1 press sw4\n1 press sw4
         2 press left\n50 release left\n51 press sw2\n51 press sw3\n53 release sw2\n",
    );
    for (frame, key) in (110..).zip(replica::key_names()) {
        text += &format!(
            "{0} press {key}\n{1} release {key}\n",
            frame / 2,
            frame / 2 + 1
        );
    }
    for (frame, button) in (3..)
        .step_by(2)
        .zip("a b select start up down left right".split(' '))
    {
        for (delay, verb) in [(0, "press"), (0, "release"), (0, "press"), (3, "release")] {
            text += &format!("{} {verb} pad_{button}\n", frame + delay);
        }
    }
    let script = Script::parse(&text).unwrap();
    let mut browser = Browser::with_still_display();
    assert_same(&mut browser, &PROBE_PAGE, &PROBE, &script);
    assert_eq!(browser.lamps()[..4], [1.0, 0.0, 1.0, 0.25]);

    let over_uart = [&PROBE[..], &["--keyboard", "uart"]].concat();
    assert_same(&mut browser, &page("uart", &over_uart), &over_uart, &script);
}

//! The page's pace, and its sound.

use serde_json::json;

use crate::browser::Browser;
use crate::{ARCADE_PAGE, PROBE_PAGE};

/// A sound card that runs `display.skew` times as fast as the display, and renders afterwards.
const SOUND_CARD: &str = "
    globalThis.AudioContext = class extends OfflineAudioContext {
        constructor({sampleRate}) { super(1, 24 * sampleRate, sampleRate); globalThis.card = this; }
        get state() { return 'running'; }
        get currentTime() { return Math.floor(display.ms * display.skew * 48 / 512) * 512 / 48000; }
        resume() {}
    }";

fn refresh(browser: &mut Browser, hz: u32, seconds: f64) {
    let code = format!("for (let n = 0; n < {hz} * {seconds}; n++) display.refresh(1000 / {hz})");
    browser.eval(&code);
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn the_pace_is_the_boards_on_any_display() {
    let mut browser = Browser::with_still_display();
    browser.load(&PROBE_PAGE);
    browser.run(1);
    for hz in [30, 60, 144] {
        let start = browser.frame();
        refresh(&mut browser, hz, 6.0);
        // Six seconds are 357.14 frames.
        assert!((357..=358).contains(&(browser.frame() - start)), "{hz} Hz");
    }
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn sound_has_no_gap_though_its_clock_drifts_and_fades_when_it_stops() {
    let mut browser = Browser::with_still_display();
    browser.prepare(SOUND_CARD);
    browser.load(&PROBE_PAGE);
    // Over these 20 seconds, the drift alone would empty the queue.
    browser.eval("display.skew = 1.003; display.listen()");
    browser.key("KeyA", true);
    refresh(&mut browser, 60, 20.0);
    let lead = browser.eval("player.sound.end / 48000 - card.currentTime");
    assert!((0.04..0.12).contains(&lead.as_f64().unwrap()), "{lead}");
    browser.click("#mute");
    refresh(&mut browser, 60, 1.0);
    let found = browser.eval(
        "card.startRendering().then((buffer) => {
            const [played, {heard}] = [buffer.getChannelData(0), display];
            const start = player.sound.end - heard.length;
            const gain = (n) => played[start + n] * 32768 / heard[n];
            const places = [...heard.keys()].filter((n) => Math.abs(heard[n]) > 100);
            const middle = places.filter((n) => n > 2000 && n < heard.length - 2000);
            return {
                steady: middle.length > 900000 && middle.every((n) => Math.abs(gain(n) - 1) < 1e-4),
                fadesOut: gain(places.at(-1)) < 0.01,
                thenSilent: !played.subarray(player.sound.end).some(Boolean),
            };
        })",
    );
    let expected = json!({"steady": true, "fadesOut": true, "thenSilent": true});
    assert_eq!(found, expected);
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn sound_starts_at_the_first_press_and_a_hidden_tab_pauses() {
    let mut browser = Browser::start();
    browser.load(&PROBE_PAGE);
    browser.wait_for("player.board.frame > 3");
    assert_eq!(browser.eval("player.sound.fader === undefined"), true);
    browser.key("F1", true);
    browser.wait_for("player.sound.fader.context.state == 'running' && player.sound.end > 0");

    browser.call("Target.createTarget", json!({"url": "about:blank"}));
    browser.wait_for("document.hidden");
    let frame = browser.frame();
    browser.call("Page.bringToFront", json!({}));
    browser.eval("new Promise((done) => setTimeout(() => requestAnimationFrame(done), 200))");
    assert_eq!(browser.frame(), frame);
    assert!(browser.text().contains("PAUSED"));
    browser.key("F2", true);
    browser.wait_for(&format!("player.board.frame > {frame} + 2"));
    assert_eq!(browser.lamps()[..2], [0.0, 1.0]);
}

#[test]
#[ignore = "needs chromium; run by make crosscheck"]
fn a_slow_machine_says_so_and_keeps_answering() {
    let mut browser = Browser::with_still_display();
    browser.load(&ARCADE_PAGE);
    // Here a frame takes 100 ms.
    browser.eval(
        "const run = player.board.run.bind(player.board);
         player.board.run = (clocks) => {
             const start = player.board.clock;
             run(clocks);
             display.ms += (player.board.clock - start) / 4200;
         }",
    );
    let longest_turn = browser.eval(
        "Math.max(...Array.from({length: 70}, () => {
            const start = display.ms;
            display.refresh(0);
            return display.ms - start;
        }))",
    );
    assert!(longest_turn.as_f64().unwrap() < 50.0, "{longest_turn}");
    let text = browser.text();
    assert!(
        text.contains("too slow: 16%") || text.contains("too slow: 17%"),
        "{text}"
    );

    browser.eval("delete player.board.run");
    refresh(&mut browser, 60, 4.0);
    assert!(!browser.text().contains("too slow"));
}

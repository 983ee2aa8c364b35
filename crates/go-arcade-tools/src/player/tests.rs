use go_arcade_emulator::{FRAME_CLOCKS, GifOptions, Line, Masher};

use super::Player;
use crate::probe::catalog;

fn probe() -> Player {
    let letter = [0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0xff];
    Player::new(&catalog(), "probe").with_font(&[('L', letter)])
}

#[test]
fn the_first_frame_can_be_read() {
    let player = probe();
    assert_eq!(player.pixel(32, 16), [7, 0, 0]);
    assert_eq!(player.pixel(31, 16), [0, 0, 0]);
    assert_eq!(player.text()[1].trim_end(), "  L");
    assert!(player.shows(" L ") && !player.shows("LL"));
    assert_eq!((player.frame(), player.digits().as_str()), (1, "00"));
}

#[test]
fn switches_reach_their_pins_and_bounce() {
    let mut player = probe();
    player.press("sw1 sw4").run(1);
    assert_eq!(player.leds(), [true, false, false, true]);
    assert!(player.signal("presses") > 1);
    player.hold_only("sw2 sw4").run(1);
    assert_eq!(player.leds(), [false, true, false, true]);
    assert_eq!(player.release_all().run(1).leds(), [false; 4]);
}

#[test]
fn a_press_lands_on_the_very_next_clock() {
    let mut player = probe();
    player.run_clocks(FRAME_CLOCKS + 1234).press("sw1");
    assert_eq!((player.frame(), player.signal("x")), (2, 1234 % 800));
    assert_eq!(player.signal("presses"), 0);
    assert_eq!(player.run_clocks(1).signal("presses"), 1);
    assert_eq!(player.run(1).signal("x"), 0);
}

#[test]
fn keys_arrive_over_either_line() {
    for line in [Line::Ps2, Line::Uart] {
        let mut player = probe();
        player.keys_over(line).tap_each("w up");
        assert_eq!(player.signal("keys.history"), 0x1df0_1de0_75e0_f075);
        assert_eq!(player.send(line, &[0xbd]).run(1).digits(), "BD");
    }
}

#[test]
fn a_tone_is_heard_at_its_pitch() {
    let mut player = probe();
    assert!(!player.sounded());
    player.hold("sw2", 3);
    let tone = *player.tones().iter().max_by_key(|t| t.cycles).unwrap();
    assert_eq!(tone.hz, 1000.0);
    assert!((44..56).contains(&tone.cycles), "{tone:?}");
    assert!(player.sounded());
    assert!(!player.run(1).sounded());
}

#[test]
fn registers_and_memories_can_be_written() {
    let mut player = probe();
    let untouched = player.clone();
    player.set_signal("frames", 5).set_memory("inks", 0, 3);
    assert_eq!(player.run(1).pixel(32, 16), [3, 0, 5]);
    assert_eq!(untouched.memory("inks", 0), 7);
}

#[test]
fn a_warm_boot_loads_the_named_image_with_the_switches_held() {
    let mut player = Player::new(&catalog(), "pair");
    player.tap("w").press("sw4").run(1);
    player.press("sw3").run(1).release("sw3").run(1);
    assert_eq!((player.image(), player.digits().as_str()), (None, "  "));
    player.run_until(4, |player| player.image() == Some("second"));
    player.run(1);
    assert_eq!(player.leds(), [false, false, false, true]);
    assert_eq!((player.signal("frames"), player.digits()), (1, "00".into()));
    assert_eq!(player.pixel(32, 16), [7, 0, 0]);

    player.tap("sw3");
    player.run_until(4, |player| player.image() == Some("pair"));
}

#[test]
fn mashing_depends_only_on_the_seed() {
    let history = |seed| {
        let mut seen = Vec::new();
        let masher = Masher::new(seed, "sw1 sw2 a").with_garbage();
        let mut player = probe();
        player.mash(masher, 20, |p| seen.push((p.leds(), p.digits())));
        assert_eq!(player.run(2).leds(), [false; 4]);
        seen
    };
    assert_eq!(history(1), history(1));
    assert_ne!(history(1), history(2));
}

#[test]
fn noise_reaches_the_line_and_then_stops() {
    let mut player = probe();
    player.send_noise(Line::Uart, 50_000).run(1);
    assert_ne!(player.signal("keys.history"), 0);
    assert_eq!(player.send(Line::Uart, &[0x42]).run(1).digits(), "42");
}

#[test]
fn a_script_is_played_and_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let mut player = probe();
    player.start_gif(&path, GifOptions::default());
    player.play("0 press sw1\n3 press k").finish_gif();
    assert_eq!((player.frame(), player.digits().as_str()), (5, "42"));
    assert!(std::fs::read(path).unwrap().starts_with(b"GIF89a"));
}

#[test]
#[should_panic(expected = "colour is driven in blanking")]
fn a_vga_fault_fails_the_test() {
    probe().set_signal("leak", 1).run(1);
}

#[test]
#[should_panic(expected = "after 2 frames, with digits \"00\" at frame 3\n 1 |  L ")]
fn a_wait_that_never_ends_shows_the_screen() {
    probe().run_until(2, |player| player.digits() == "99");
}

#[test]
fn two_designs_of_one_name_are_two_circuits() {
    let mut other = catalog();
    other.designs[0].images[0].write_verilog = Box::new(|_, path| {
        let verilog = "module top(output [3:0] leds); assign leds = 9; endmodule";
        Ok(std::fs::write(path, verilog)?)
    });
    assert_eq!(probe().leds(), [false; 4]);
    assert_eq!(
        Player::new(&other, "probe").leds(),
        [true, false, false, true]
    );
}

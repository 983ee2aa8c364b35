//! The console's sound, from `sounds.txt` to the speaker.

use std::fs;
use std::sync::LazyLock;

use go_arcade::Player;
use go_arcade::prelude::*;
use go_arcade_assets::Pitch;

use crate::ear::{AUDIBLE, Recording};

/// Each is started by typing its number, and Backspace is `silence`.
const SOUNDS: &str = "
blip  A5*2 - E6
long  D5*30
noise snare*8 -*4 hat*8
twelve = C2 C#2 D2 D#2 E2 F2 F#2 G2 G#2 A2 A#2 B2
[scale] step=12 once
melody: hold twelve twelve+12 twelve+24 twelve+36 twelve+48 C7
[band] step=16
melody: hold A4*2 C5*2
bass:   hold E3*4
drums:  hold G6*4
[styles] step=64 once
melody: hold A4 pulse A4 square fade A4 pluck A4
up   = C5 E5 G5
down = D6 B5
[form] step=4
melody: hold up*2 down up+2 down down up
[rests] step=8 once
bass:   C3 -*3
";

/// Plays the sound whose number is typed, and lights D1 when no tune is playing.
#[derive(LogicBlock, Default)]
struct Jukebox {
    clock: Signal<In, Clock>,
    port: GamePort,
}

impl Logic for Jukebox {
    #[hdl_gen]
    fn update(&mut self) {
        self.port.view.next = View::default();
        self.port.tile.next = Tile::default();
        self.port.sprite.next = Sprite::default();
        self.port.panel.next = Panel::default();
        self.port.panel.next.leds = self.port.tune_ended.val() as Bits<4>;
        self.port.sound.next = 0;
        if self.port.typing.val().typed {
            self.port.sound.next = self.port.typing.val().key as Bits<5>;
        }
    }
}

impl Game for Jukebox {
    fn art(&self) -> &'static Art {
        static ART: LazyLock<Art> = LazyLock::new(|| {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("art.txt"), "palette p 000 777\nscreen s").unwrap();
            // Too long for one block RAM, so that some of the others are in the second.
            let sounds = format!("{SOUNDS}filler {}", "C4 D4 ".repeat(110));
            fs::write(folder.path().join("sounds.txt"), sounds).unwrap();
            let sounds = go_arcade_assets::compile(folder.path()).unwrap().0.sounds;
            Art {
                sounds: sounds.words.leak(),
                tunes: sounds.tunes.leak(),
                ..Art::default()
            }
        });
        &ART
    }

    fn plug(&mut self) -> (&mut Signal<In, Clock>, &mut GamePort) {
        (&mut self.clock, &mut self.port)
    }
}

/// About to start a sound, in a frame from which a tune's ticks are counted.
fn starting(key: &str) -> Player {
    let catalog = go_arcade::catalog_of(vec![go_arcade::design::<Jukebox>("jukebox")]);
    let mut player = Player::new(&catalog, "jukebox");
    assert!(!player.run(3).sounded(), "it is silent from power-on");
    player.press(key).release(key);
    player
}

fn hertz(key: i32) -> f64 {
    Pitch::Key(key).hertz().unwrap()
}

#[test]
fn every_note_is_within_ten_cents_and_the_game_hears_when_the_tune_ends() {
    let mut player = starting("4");
    assert!(player.leds()[0]);
    for key in 36..=96 {
        let mut note = Recording::of(&mut player, 12);
        let cents = note.cents_from(hertz(key), 1..11);
        assert!(cents.abs() < 10.0, "key {key} is {cents} cents out");
        assert!(
            note.loudness(hertz(key), 1..11) > 3.0 * AUDIBLE,
            "key {key}"
        );
        assert_eq!(player.leds()[0], key == 96, "after key {key}");
    }
    player.sounded();
    assert!(!player.run(80).sounded());
}

#[test]
fn a_tune_with_no_melody_ends_on_time_too() {
    let mut player = starting("8");
    assert_eq!(player.run(1).run_until(99, |player| player.leds()[0]), 31);
}

#[test]
fn an_effect_keeps_its_steps_of_two_frames_and_replaces_another() {
    let mut player = starting("2");
    player.run(5).press("1");
    let mut heard = Recording::of(&mut player, 10);
    let mut frames_of =
        |key| Vec::from_iter((1..10).filter(|&n| heard.loudness(hertz(key), n..n + 1) > 2500.0));
    assert_eq!(
        [74, 81, 88].map(&mut frames_of),
        [vec![], vec![1, 2, 3], vec![6, 7]]
    );
    let tones = Vec::from_iter(player.tones().iter().map(|tone| tone.hz));
    assert_eq!(tones.len(), 3, "{tones:?}");
    for (hz, key) in tones.into_iter().zip([74, 81, 88]) {
        assert!((hz / hertz(key) - 1.0).abs() < 0.01, "{hz} Hz");
    }
}

#[test]
fn an_effect_borrows_the_third_voice_and_the_tune_keeps_time() {
    let mut player = starting("5");
    let voices = |player: &mut Player| {
        let mut heard = Recording::of(player, 32);
        [69, 72, 52, 91, 74].map(|key| heard.loudness(hertz(key), 2..26) > 3.0 * AUDIBLE)
    };
    assert_eq!(voices(&mut player), [true, false, true, true, false]);
    assert_eq!(voices(player.press("2")), [false, true, true, false, true]);
    assert_eq!(
        voices(player.release("2")),
        [true, false, true, false, true]
    );
    // Asking for the tune that is playing does not start it again.
    assert_eq!(voices(player.press("5")), [false, true, true, true, false]);
    player.tap("backspace").sounded();
    assert!(!player.run(20).sounded() && player.leds()[0]);
}

#[test]
fn patterns_repeat_transpose_and_loop_without_losing_a_frame() {
    let keys = [
        72, 76, 79, 72, 76, 79, 86, 83, 74, 78, 81, 86, 83, 86, 83, 72, 76, 79,
    ];
    let mut heard = Recording::of(&mut starting("7"), 3 * 4 * keys.len() as u64);
    for (step, key) in keys.repeat(3).into_iter().enumerate() {
        assert!(
            heard.loudness(hertz(key), 4 * step + 1..4 * step + 4) > 2000.0,
            "step {step}"
        );
    }
}

#[test]
fn each_timbre_and_decay_has_its_shape() {
    let mut player = starting("6");
    let [mut square, mut pulse, mut fade, mut pluck] =
        [(); 4].map(|()| Recording::of(&mut player, 64));
    assert!(square.loudness(880.0, 1..9) < 100.0 && pulse.loudness(880.0, 1..9) > 1000.0);
    let sixths = |note: &mut Recording| {
        [0, 5, 17, 33, 61].map(|n| (note.loudness(440.0, n..n + 2) / 424.0).round())
    };
    assert_eq!(sixths(&mut square)[1..], [6.0; 4]);
    assert_eq!(sixths(&mut fade), [6.0, 5.0, 3.0, 2.0, 1.0]);
    assert!(sixths(&mut pluck)[0] >= 5.0 && sixths(&mut pluck)[2..] == [0.0; 3]);
}

#[test]
fn noise_has_no_pitch_and_a_hat_is_brighter_than_a_snare() {
    let mut player = starting("3");
    let [snare, hat] = [(); 2].map(|()| {
        let mut noise = Recording::of(&mut player, 14);
        player.run(11);
        assert!((48..108).all(|key| noise.loudness(hertz(key), 2..14) < AUDIBLE));
        let power = |samples: &mut dyn Iterator<Item = i16>| {
            samples.map(|n| f64::from(n).powi(2)).sum::<f64>()
        };
        let all = power(&mut noise.samples.iter().copied());
        assert!(all / noise.samples.len() as f64 > AUDIBLE * AUDIBLE);
        power(&mut noise.samples.windows(2).map(|pair| pair[1] - pair[0])) / all
    });
    assert!(hat > 1.5 * snare, "{hat} and {snare}");
}

#[test]
fn m_mutes_and_the_tune_goes_on_while_a_pause_stops_it() {
    for (key, note_after) in [("m", 72), ("p", 69), ("pad_start", 69)] {
        let mut player = starting("5");
        // Held for long enough that the keyboard repeats it.
        player.run(4).press(key).run(2).sounded();
        assert!(!player.run(88).release(key).run(6).sounded(), "{key}");
        let mut heard = Recording::of(player.press(key), 16);
        assert!(
            heard.loudness(hertz(note_after), 2..16) > 3.0 * AUDIBLE,
            "{key}"
        );
    }
}

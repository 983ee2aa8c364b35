//! Waveforms on the input pins. A strobe comes on every clock here, so a clock stands for 1.28 us.

use go_arcade_hdl::Bench;

use super::*;

const RELEASE: u8 = 0xf0;
const EXTENDED: u8 = 0xe0;
const W: u8 = 0x1d;
const D: u8 = 0x23;

struct Pins {
    input: Bench<Input>,
    typed: Vec<u64>,
}

impl Pins {
    fn at_power_on() -> Self {
        let mut input = Bench::new(Input::default(), |b| &mut b.clock);
        input.strobe.next = true;
        input.ps2_clock.next = true;
        input.ps2_data.next = true;
        input.uart_rx.next = true;
        input.pad_data.next = true;
        Self {
            input,
            typed: Vec::new(),
        }
    }

    fn new() -> Self {
        let mut pins = Self::at_power_on();
        pins.frame();
        pins
    }

    fn wait(&mut self, strobes: u64) {
        for _ in 0..strobes {
            self.input.line_end.next = self.input.clocks().is_multiple_of(25);
            self.input.tick();
            let typing = self.input.typing.val();
            self.typed
                .extend(typing.typed.then_some(typing.key.to_u64()));
        }
    }

    fn frame(&mut self) -> Controls {
        self.wait(3);
        self.input.sample.next = true;
        self.wait(1);
        self.input.sample.next = false;
        assert!(self.input.tick.val());
        self.input.controls.val()
    }

    fn switches(&mut self, levels: u64) -> Controls {
        self.input.switch_pins.next = levels.into();
        self.frame()
    }

    /// Half a clock period is 23 strobes at 16.7 kHz, and 39 at 10 kHz.
    fn ps2_bits(&mut self, frame: u16, count: usize, half_period: u64) {
        for bit in 0..count {
            self.input.ps2_data.next = frame >> bit & 1 == 1;
            self.wait(half_period / 2);
            self.input.ps2_clock.next = false;
            self.wait(half_period);
            self.input.ps2_clock.next = true;
            self.wait(half_period - half_period / 2);
        }
        self.input.ps2_data.next = true;
    }

    fn ps2(&mut self, bytes: &[u8]) -> Keys {
        for &byte in bytes {
            self.ps2_bits(ps2_frame(byte), 11, 30);
        }
        self.input.keys.val()
    }

    /// Back to back, from a sender whose bit lasts `bit_clocks` of the real 25 MHz clock.
    fn uart(&mut self, bytes: &[u8], bit_clocks: usize, phase: usize) -> Keys {
        let bits: Vec<bool> = bytes
            .iter()
            .flat_map(|&byte| {
                (0..10).map(move |bit| (0x200 | u16::from(byte) << 1) >> bit & 1 == 1)
            })
            .collect();
        for clock in (phase..bits.len() * bit_clocks).step_by(32) {
            self.input.uart_rx.next = bits[clock / bit_clocks];
            self.wait(1);
        }
        self.wait(4);
        self.input.keys.val()
    }
}

fn ps2_frame(byte: u8) -> u16 {
    0x400 | u16::from(byte.count_ones().is_multiple_of(2)) << 9 | u16::from(byte) << 1
}

#[test]
fn a_switch_is_pressed_for_one_frame_and_held_until_released() {
    let mut pins = Pins::new();
    let none = Controls::default();
    assert_eq!(
        pins.switches(0b0001),
        Controls {
            sw1: true,
            up: true,
            up_pressed: true,
            ..none
        }
    );
    assert_eq!(
        pins.switches(0b0001),
        Controls {
            sw1: true,
            up: true,
            ..none
        }
    );
    assert_eq!(
        pins.switches(0b0010),
        Controls {
            sw2: true,
            left: true,
            left_pressed: true,
            ..none
        }
    );
    assert_eq!(
        pins.switches(0b0100),
        Controls {
            sw3: true,
            right: true,
            right_pressed: true,
            start: true,
            ..none
        }
    );
    assert_eq!(
        pins.switches(0b1000),
        Controls {
            sw4: true,
            down: true,
            down_pressed: true,
            ..none
        }
    );
    assert_eq!(pins.switches(0), none);
}

#[test]
fn a_bounce_counts_once_wherever_the_frame_falls_in_it() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pins = Pins::new();
    for _ in 0..100 {
        let mut presses = 0;
        for level in [1, 0] {
            let sampled = rng.usize(..10);
            for bounce in 0..10 {
                pins.input.switch_pins.next = rng.u64(0..2).into();
                pins.wait(1);
                presses += usize::from(bounce == sampled && pins.frame().up_pressed);
            }
            presses += usize::from(pins.switches(level).up_pressed);
        }
        assert_eq!(presses, 1);
    }
}

#[test]
fn a_switch_down_at_power_on_does_nothing_until_released() {
    let mut pins = Pins::at_power_on();
    assert!(pins.input.reset.val());
    assert_eq!(pins.switches(0b0100), Controls::default());
    assert!(!pins.input.reset.val());
    let others = pins.switches(0b0101);
    assert!(others.up && !others.right && !others.start);
    pins.switches(0);
    assert!(pins.switches(0b0100).start);
}

#[test]
fn the_chord_resets_and_what_is_left_of_it_does_nothing() {
    let mut pins = Pins::new();
    pins.ps2(&[W]);
    pins.switches(0b1111);
    assert!(pins.input.reset.val());
    assert_eq!(pins.switches(0b0110), Controls::default());
    assert!(!pins.input.reset.val());
    pins.switches(0b0010);
    assert!(pins.switches(0b0110).start);
}

#[test]
fn two_seconds_of_the_chord_or_escape_ask_for_the_menu() {
    let mut pins = Pins::new();
    assert!((0..100).all(|_| !pins.switches(0b1111).menu));
    pins.switches(0);
    assert_eq!((1..200).find(|_| pins.switches(0b1111).menu), Some(120));
    pins.switches(0);
    pins.ps2(&[0x76, RELEASE, 0x76]);
    assert!(pins.frame().menu);
    assert!(!pins.frame().menu);
}

#[test]
fn r_resets_for_one_frame_and_lets_go_of_every_key() {
    let mut pins = Pins::new();
    pins.ps2(&[W, 0x2d]);
    pins.frame();
    assert!(pins.input.reset.val());
    assert_eq!(pins.ps2(&[RELEASE, 0x2d]), Keys::default());
    pins.frame();
    assert!(!pins.input.reset.val());
}

#[test]
fn each_key_sets_its_own_flag_until_its_release() {
    let none = Keys::default();
    let keys: [(&[u8], u8, Keys); 13] = [
        (&[], W, Keys { w: true, ..none }),
        (&[], 0x1c, Keys { a: true, ..none }),
        (&[], 0x1b, Keys { s: true, ..none }),
        (&[], D, Keys { d: true, ..none }),
        (&[], 0x3b, Keys { j: true, ..none }),
        (&[], 0x42, Keys { k: true, ..none }),
        (
            &[],
            0x29,
            Keys {
                space: true,
                ..none
            },
        ),
        (
            &[],
            0x5a,
            Keys {
                enter: true,
                ..none
            },
        ),
        (
            &[EXTENDED],
            0x5a,
            Keys {
                enter: true,
                ..none
            },
        ),
        (&[EXTENDED], 0x75, Keys { up: true, ..none }),
        (&[EXTENDED], 0x72, Keys { down: true, ..none }),
        (&[EXTENDED], 0x6b, Keys { left: true, ..none }),
        (
            &[EXTENDED],
            0x74,
            Keys {
                right: true,
                ..none
            },
        ),
    ];
    let mut pins = Pins::new();
    for (prefix, code, held) in keys {
        assert_eq!(pins.ps2(&[prefix, &[code]].concat()), held);
        assert_eq!(pins.ps2(&[prefix, &[RELEASE, code]].concat()), none);
    }
}

#[test]
fn codes_that_only_resemble_keys_do_nothing() {
    // An acknowledgement, an overrun, a dummy shift, Mute (E0 and D's code), and the keypad's 8.
    let bytes = [0xfa, 0x00, EXTENDED, 0x12, EXTENDED, D, 0x75];
    assert_eq!(Pins::new().ps2(&bytes), Keys::default());
}

#[test]
fn keys_are_held_together_and_a_repeat_is_not_a_press() {
    let mut pins = Pins::new();
    pins.ps2(&[W, D]);
    let first = pins.frame();
    assert!(first.up_pressed && first.right_pressed && !first.start);
    pins.ps2(&[D, D]);
    assert_eq!(
        pins.frame(),
        Controls {
            up: true,
            right: true,
            ..Controls::default()
        }
    );
}

#[test]
fn digits_are_typed_once_each_even_when_they_overlap_or_repeat() {
    let mut pins = Pins::new();
    pins.ps2(&[
        0x16, 0x16, 0x1e, RELEASE, 0x16, 0x1e, RELEASE, 0x1e, 0x1e, 0x66, 0x5a, RELEASE, W,
    ]);
    assert_eq!(pins.typed, [1, 2, 2, Typing::BACKSPACE, Typing::ENTER]);
    assert_eq!(pins.input.typing.val().scan_code, u64::from(W));
}

#[test]
fn the_number_pad_types_digits_and_the_arrows_that_share_its_codes_do_not() {
    let mut pins = Pins::new();
    for code in [0x70, 0x69, 0x72, 0x7a, 0x6b, 0x73, 0x74, 0x6c, 0x75, 0x7d] {
        pins.ps2(&[code, RELEASE, code, EXTENDED, code, EXTENDED, RELEASE, code]);
    }
    assert_eq!(pins.typed, Vec::from_iter(0..10));
}

#[test]
fn a_self_test_of_either_parity_is_answered_with_enable() {
    for (wrong_parity, half_period) in [(0, 23), (1 << 9, 39)] {
        let mut pins = Pins::new();
        pins.ps2_bits(ps2_frame(0xaa) ^ wrong_parity, 11, half_period);
        let step = |pins: &mut Pins, clock: bool, data: bool, strobes: u64| {
            for _ in 0..strobes {
                pins.input.ps2_clock.next = clock && !pins.input.pull_clock.val();
                pins.input.ps2_data.next = data && !pins.input.pull_data.val();
                pins.wait(1);
            }
            pins.input.ps2_data.next
        };
        // `ps2_bits` let the clock rise, which on a real line the host would have kept low.
        let mut inhibited = 0;
        while pins.input.pull_clock.val() {
            step(&mut pins, true, true, 1);
            inhibited += 1;
        }
        assert!(
            (79..200).contains(&inhibited),
            "100 us is 79 strobes: {inhibited}"
        );
        assert!(
            !step(&mut pins, true, true, 3000),
            "the start bit waits for a slow keyboard"
        );
        let mut sent = 0;
        for bit in 1..=11 {
            sent |= u16::from(step(&mut pins, false, bit < 11, half_period)) << bit;
            step(&mut pins, true, bit < 10, half_period);
        }
        assert_eq!(sent, ps2_frame(0xf4));
        assert!(step(&mut pins, true, true, 200));
        assert!(pins.ps2(&[0xfa, W]).w && !pins.input.pull_clock.val());
    }
}

#[test]
fn the_slowest_and_fastest_keyboards_work() {
    for half_period in [23, 39] {
        let mut pins = Pins::new();
        pins.ps2_bits(ps2_frame(W), 11, half_period);
        assert!(pins.input.keys.val().w, "half period {half_period}");
    }
}

#[test]
fn a_bad_parity_or_stop_bit_is_dropped_with_its_prefix() {
    for flipped in [9, 10] {
        let mut pins = Pins::new();
        pins.ps2_bits(ps2_frame(W) ^ 1 << flipped, 11, 30);
        assert_eq!(pins.input.keys.val(), Keys::default(), "bit {flipped}");
        pins.ps2(&[RELEASE]);
        pins.ps2_bits(ps2_frame(W) ^ 1 << flipped, 11, 30);
        assert_eq!(
            pins.ps2(&[D]),
            Keys {
                d: true,
                ..Keys::default()
            },
            "bit {flipped}"
        );
    }
}

#[test]
fn a_frame_cut_short_anywhere_is_forgotten() {
    for bits in 1..11 {
        let mut pins = Pins::new();
        pins.ps2_bits(ps2_frame(W), bits, 30);
        pins.wait(100);
        assert_eq!(
            pins.ps2(&[D]),
            Keys {
                d: true,
                ..Keys::default()
            },
            "{bits} bits"
        );
    }
}

#[test]
fn the_uart_carries_the_same_codes_at_any_phase_and_two_percent_off() {
    for bit_clocks in [213, 217, 221] {
        for phase in (0..32).step_by(3) {
            let mut pins = Pins::new();
            let keys = pins.uart(&[W, EXTENDED, 0x6b, D, RELEASE, W], bit_clocks, phase);
            assert_eq!(
                keys,
                Keys {
                    left: true,
                    d: true,
                    ..Keys::default()
                },
                "{bit_clocks}, {phase}"
            );
        }
    }
}

#[test]
fn a_line_stuck_low_does_not_block_the_other() {
    let mut pins = Pins::new();
    pins.input.uart_rx.next = false;
    pins.wait(200);
    assert!(pins.ps2(&[W]).w);
    pins.input.uart_rx.next = true;
    pins.input.ps2_clock.next = false;
    pins.input.ps2_data.next = false;
    pins.wait(10);
    assert!(pins.uart(&[D], 217, 0).d);
}

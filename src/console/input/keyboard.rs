//! Turns scan codes (set 2) into keys. A release is `F0` and the code; arrows begin with `E0`.

use go_arcade_hdl::prelude::*;

use crate::port::{Keys, Typing};

const EXTENDED: u64 = 0xe0;
const RELEASE: u64 = 0xf0;

const W: u64 = 0x1d;
const A: u64 = 0x1c;
const S: u64 = 0x1b;
const D: u64 = 0x23;
const J: u64 = 0x3b;
const K: u64 = 0x42;
const M: u64 = 0x3a;
const P: u64 = 0x4d;
const R: u64 = 0x2d;
const SPACE: u64 = 0x29;
const ENTER: u64 = 0x5a;
const BACKSPACE: u64 = 0x66;
const ESCAPE: u64 = 0x76;
const UP: u64 = 0x75;
const DOWN: u64 = 0x72;
const LEFT: u64 = 0x6b;
const RIGHT: u64 = 0x74;

/// In the order of [`Typing::key`].
const TYPED: [u64; 12] = [
    0x45, 0x16, 0x1e, 0x26, 0x25, 0x2e, 0x36, 0x3d, 0x3e, 0x46, BACKSPACE, ENTER,
];

/// The number pad's digits. With `E0`, these are the arrows and the keys above them.
const NUMBER_PAD: [u64; 10] = [0x70, 0x69, 0x72, 0x7a, 0x6b, 0x73, 0x74, 0x6c, 0x75, 0x7d];

/// The [`Typing::key`] that a code stands for.
#[hdl_gen]
fn typed_key(code: Bits<8>, is_extended: bool) -> Option<Bits<4>> {
    let mut found = None;
    for key in 0..TYPED.len() {
        let on_number_pad = key < 10 && code == NUMBER_PAD[key % 10] && !is_extended;
        if code == TYPED[key] || on_number_pad {
            found = Some(key as Bits<4>);
        }
    }
    found
}

#[hdl_gen]
impl Keys {
    fn follow(&mut self, code: Bits<8>, is_extended: bool, is_down: bool) {
        match (code as u64, is_extended) {
            (ENTER, _) => self.enter = is_down,
            (UP, true) => self.up = is_down,
            (DOWN, true) => self.down = is_down,
            (LEFT, true) => self.left = is_down,
            (RIGHT, true) => self.right = is_down,
            (W, false) => self.w = is_down,
            (A, false) => self.a = is_down,
            (S, false) => self.s = is_down,
            (D, false) => self.d = is_down,
            (J, false) => self.j = is_down,
            (K, false) => self.k = is_down,
            (SPACE, false) => self.space = is_down,
            _ => {}
        }
    }
}

/// What the console's own keys ask for.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Wishes {
    /// R has been pressed in this frame.
    pub restart: Bit,
    /// Esc has.
    pub menu: Bit,
    pub p_is_down: Bit,
    /// M has been pressed an odd number of times.
    pub muted: Bit,
    m_is_down: Bit,
}

#[hdl_gen]
impl Wishes {
    fn follow(&mut self, code: Bits<8>, is_down: bool) {
        self.restart |= code == R && is_down;
        self.menu |= code == ESCAPE && is_down;
        if code == P {
            self.p_is_down = is_down;
        }
        if code == M {
            self.muted ^= is_down && !self.m_is_down;
            self.m_is_down = is_down;
        }
    }
}

/// Follows a key one clock after its last byte. No key is down at power-on.
#[derive(LogicBlock, Default)]
pub struct Keyboard {
    pub clock: Signal<In, Clock>,
    /// A frame has ended.
    pub finished: Signal<In, Bit>,
    /// That frame is good.
    pub valid: Signal<In, Bit>,
    /// Its byte.
    pub byte: Signal<In, Bits<8>>,
    /// High once a frame, as `wishes` is read.
    pub sample: Signal<In, Bit>,
    /// Lets go of every key, in case a release was lost.
    pub clear: Signal<In, Bit>,
    /// The keys that are down.
    pub keys: Signal<Out, Keys>,
    /// Digits as they are typed.
    pub typing: Signal<Out, Typing>,
    pub wishes: Signal<Out, Wishes>,
    extended: DFF<Bit>,
    releasing: DFF<Bit>,
    held: DFF<Keys>,
    wished: DFF<Wishes>,
    last: DFF<Typing>,
    /// `last.key` is still down, so another press of it is the keyboard repeating.
    last_is_down: DFF<Bit>,
}

impl Logic for Keyboard {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            extended,
            releasing,
            held,
            wished,
            last,
            last_is_down
        );
        let (code, is_valid) = (self.byte.val(), self.valid.val());
        let (is_extended, is_down) = (self.extended.q.val(), !self.releasing.q.val());
        let (mut keys, mut wishes) = (self.held.q.val(), self.wished.q.val());
        let mut last = self.last.q.val();
        (self.keys.next, self.wishes.next, self.typing.next) = (keys, wishes, last);

        // A bad frame forgets the prefixes, so that they cannot attach to the next key.
        let is_prefix = is_valid && (code == EXTENDED || code == RELEASE);
        if self.finished.val() {
            self.extended.d.next = is_prefix && (is_extended || code == EXTENDED);
            self.releasing.d.next = is_prefix && code == RELEASE;
        }

        last.typed = false;
        if self.sample.val() {
            (wishes.restart, wishes.menu) = (false, false);
        }
        if self.finished.val() && is_valid && !is_prefix {
            last.scan_code = code;
            keys.follow(code, is_extended, is_down);
            if !is_extended {
                wishes.follow(code, is_down);
            }
            match typed_key(code, is_extended) {
                Some(key) if is_down => {
                    last.typed = !(key == last.key && self.last_is_down.q.val());
                    last.key = key;
                    self.last_is_down.d.next = true;
                }
                Some(key) if key == last.key => self.last_is_down.d.next = false,
                _ => {}
            }
        }
        if self.clear.val() {
            keys = Keys::default();
            wishes.p_is_down = false;
            self.last_is_down.d.next = false;
        }
        (self.held.d.next, self.wished.d.next, self.last.d.next) = (keys, wishes, last);
    }
}

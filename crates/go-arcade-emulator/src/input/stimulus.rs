//! Turns presses and releases into changes of the input pins, each at its clock.

use std::collections::HashMap;
use std::ops::Range;

use super::listener::{Listener, SELF_TEST_PASSED};
use super::wire::{PS2_HALF_BIT_CLOCKS, PS2_HALF_BIT_RANGE, Wire};
use super::{Control, Key, Pad};
use crate::pins::{PAD_DATA, PS2_CLOCK, PS2_DATA, SWITCHES, UART_IN};
use crate::{CLOCK_HZ, FRAME_CLOCKS, Line, Settings};

/// 5 ms.
const LONGEST_BOUNCE_CLOCKS: u64 = CLOCK_HZ / 200;
/// A PS/2 keyboard repeats the last key pressed after 500 ms, 10.9 times a second.
const REPEAT_DELAY_CLOCKS: u64 = CLOCK_HZ / 2;
const REPEAT_PERIOD_CLOCKS: u64 = CLOCK_HZ * 10 / 109;
/// Half a bit of a command: 41 us.
const LISTEN_CLOCKS: u64 = 1024;
const GREETING_PERIOD_CLOCKS: u64 = CLOCK_HZ / 10;

/// Places in `Stimulus::wires`, after the switches.
const PS2: usize = 4;
const UART: usize = 5;
/// What the keyboard does while it takes a command.
const LISTENING: usize = 6;

/// An input pin takes a level just before a rising edge of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PinChange {
    /// The edge, counted from 0 at power-on.
    pub clock: u64,
    /// The FPGA's pin number.
    pub pin: u8,
    /// The new level.
    pub level: bool,
}

/// The switches, the keyboard and the computer at the far end of the UART.
#[derive(Clone)]
pub struct Stimulus {
    pub(crate) settings: Settings,
    rng: fastrand::Rng,
    wires: [Wire; 7],
    held: Vec<Control>,
    /// The clocks over which each key's last move is sent.
    last_sent: HashMap<Key, Range<u64>>,
    /// The key that will repeat, and when.
    repeat: Option<(Key, u64)>,
    /// When a keyboard that waits for a command next says that it has passed its self-test.
    greeting: Option<u64>,
    listener: Listener,
    pub(crate) commands: Vec<u8>,
    pub(crate) pad: Pad,
    /// When each button is next to change.
    button_moves: Vec<(u64, usize)>,
}

impl Stimulus {
    /// The input pins that rest at 1.
    pub const IDLE_HIGH: [u8; 4] = [PS2_DATA, PS2_CLOCK, UART_IN, PAD_DATA];

    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            settings,
            rng: fastrand::Rng::with_seed(settings.seed),
            wires: Default::default(),
            held: Vec::new(),
            last_sent: HashMap::new(),
            repeat: None,
            greeting: None,
            listener: Listener::Idle,
            commands: Vec::new(),
            pad: Pad::default(),
            button_moves: Vec::new(),
        }
    }

    pub(crate) fn held(&self) -> &[Control] {
        &self.held
    }

    pub(crate) fn set(&mut self, now: u64, control: Control, is_down: bool) {
        let was_down = self.held.contains(&control);
        self.held.retain(|&held| held != control);
        self.held.extend(is_down.then_some(control));
        match control {
            Control::Switch(_) if is_down == was_down => {}
            Control::Switch(number) => self.move_switch(now, number, is_down),
            Control::Key(key) => self.move_key(now, key, is_down),
            Control::Pad(_) if is_down == was_down => {}
            Control::Pad(button) => self.move_button(now, button),
        }
    }

    /// As with a switch, a second move on one clock waits for a frame.
    fn move_button(&mut self, now: u64, button: usize) {
        let last = self.button_moves.iter().rfind(|queued| queued.1 == button);
        let clock = last.map_or(now, |queued| queued.0 + FRAME_CLOCKS);
        self.button_moves.push((clock, button));
    }

    /// Plugs in a keyboard that sends no key until it has had a command.
    pub(crate) fn wait_for_command(&mut self, now: u64) {
        (self.greeting, self.repeat) = (Some(now), None);
    }

    /// The devices look at the FPGA's pins at each multiple of this many clocks.
    pub(crate) fn look_clocks(&self) -> u64 {
        match (self.pad.down, self.listener) {
            (1.., _) => Pad::LOOK_CLOCKS,
            (0, Listener::Idle) => 2 * LISTEN_CLOCKS,
            (0, _) => LISTEN_CLOCKS,
        }
    }

    /// Lets the keyboard see which of its lines the FPGA pulls low, and says whether it reacts.
    pub(crate) fn listen(&mut self, now: u64, clock_pulled: bool, data_pulled: bool) -> bool {
        if !now.is_multiple_of(LISTEN_CLOCKS) || self.listener == Listener::Idle && !clock_pulled {
            return false;
        }
        let reaction = self.listener.look(clock_pulled, data_pulled);
        // Told to wait, it lets go of any bit that it had begun to send.
        let (pin, level) = reaction.drives.unwrap_or((PS2_DATA, true));
        self.wires[LISTENING].push(now, pin, level);
        if let Some(command) = reaction.command {
            self.greeting = None;
            self.commands.push(command);
        }
        let mut waiting = std::mem::take(&mut self.wires[PS2]);
        self.send(now, Line::Ps2, &reaction.reply);
        let wire = &mut self.wires[PS2];
        waiting.hold_until(wire.busy_until.max(now) + 3 * LISTEN_CLOCKS);
        wire.changes.append(&mut waiting.changes);
        wire.busy_until = waiting.busy_until;
        true
    }

    fn move_switch(&mut self, now: u64, number: usize, is_down: bool) {
        let (wire, pin) = (&mut self.wires[number], SWITCHES[number]);
        // A change that would cancel the last one before any clock saw it waits for a frame.
        let is_queued = now < wire.busy_until;
        let mut clock = if is_queued {
            wire.busy_until - 1 + FRAME_CLOCKS
        } else {
            now
        };
        wire.busy_until = clock + 1;
        wire.changes.retain(|bounce| bounce.clock < clock);
        wire.push(clock, pin, is_down);
        if self.settings.harsh {
            let bounces = self.rng.u64(1..=5);
            for level in (0..bounces).flat_map(|_| [!is_down, is_down]) {
                clock += self.rng.u64(1..=LONGEST_BOUNCE_CLOCKS / (2 * bounces));
                wire.push(clock, pin, level);
            }
        }
    }

    fn move_key(&mut self, now: u64, key: Key, is_down: bool) {
        let line = self.settings.keyboard;
        if line == Line::Ps2 && self.greeting.is_some() {
            return;
        }
        if is_down && line == Line::Ps2 {
            self.repeat = Some((key, now + REPEAT_DELAY_CLOCKS));
        } else {
            self.repeat.take_if(|(repeating, _)| *repeating == key);
        }
        // As with a switch, a tap too quick for any finger lasts a frame, or a game could miss it.
        let wire = if line == Line::Ps2 { PS2 } else { UART };
        let earliest = match self.last_sent.get(&key) {
            Some(last) if now <= last.start => last.end + FRAME_CLOCKS,
            _ => now,
        };
        let start = earliest.max(self.wires[wire].busy_until);
        self.send(start, line, &key.scan_codes(is_down));
        let end = self.wires[wire].busy_until;
        self.last_sent.insert(key, start..end);
    }

    pub(crate) fn send(&mut self, now: u64, line: Line, bytes: &[u8]) {
        for &byte in bytes {
            match line {
                Line::Uart => self.wires[UART].send_uart(now, byte),
                Line::Ps2 if self.settings.harsh => {
                    self.wires[PS2].send_ps2(now, byte, self.rng.u64(PS2_HALF_BIT_RANGE));
                }
                Line::Ps2 => self.wires[PS2].send_ps2(now, byte, PS2_HALF_BIT_CLOCKS),
            }
        }
    }

    pub(crate) fn send_noise(&mut self, now: u64, line: Line, clocks: u64) {
        let (wire, pins) = match line {
            Line::Ps2 => (PS2, &[PS2_DATA, PS2_CLOCK][..]),
            Line::Uart => (UART, &[UART_IN][..]),
        };
        self.wires[wire].send_noise(now, pins, clocks, &mut self.rng);
    }

    /// Moves the pad's buttons that are due, and says whether the last has just come up.
    pub(crate) fn move_buttons(&mut self, now: u64) -> bool {
        let was_down = self.pad.down != 0;
        for (_, button) in self.button_moves.extract_if(.., |queued| queued.0 <= now) {
            self.pad.down ^= 1 << button;
        }
        let is_let_go = was_down && self.pad.down == 0;
        if is_let_go {
            self.pad = Pad::default();
        }
        is_let_go
    }

    /// The clock of the next change, if it comes before `end`.
    pub(crate) fn next_before(&mut self, end: u64) -> Option<u64> {
        while let Some((key, due)) = self.repeat.filter(|&(_, due)| due < end) {
            self.repeat = Some((key, due + REPEAT_PERIOD_CLOCKS));
            self.send(due, Line::Ps2, &key.scan_codes(true));
        }
        while let Some(due) = self.greeting.filter(|&due| due < end) {
            self.greeting = Some(due + GREETING_PERIOD_CLOCKS);
            self.send(due, Line::Ps2, &[SELF_TEST_PASSED]);
        }
        let firsts = self.wires.iter().filter_map(|wire| wire.changes.front());
        firsts.map(|change| change.clock).filter(|&n| n < end).min()
    }

    /// Takes the next change, if it comes before `end`.
    pub(crate) fn take_before(&mut self, end: u64) -> Option<PinChange> {
        let clock = self.next_before(end)?;
        let mut wires = self.wires.iter_mut();
        wires.find_map(|wire| wire.changes.pop_front_if(|change| change.clock == clock))
    }
}

impl Stimulus {
    /// For a [`crate::replica`], whose keys go over `line`.
    pub(crate) fn facts(line: Line) -> serde_json::Value {
        use super::wire::REST_CLOCKS;
        use serde_json::{Map, json};

        let (mut scan_codes, mut waveforms) = (Map::new(), Map::new());
        for key in Key::all() {
            let codes = [false, true].map(|is_down| key.scan_codes(is_down));
            for &byte in codes.iter().flatten() {
                let mut stimulus = Self::new(Settings::default());
                stimulus.send(REST_CLOCKS, line, &[byte]);
                let wire = &stimulus.wires[if line == Line::Ps2 { PS2 } else { UART }];
                let row = |c: &PinChange| [c.clock - REST_CLOCKS, c.pin.into(), c.level.into()];
                let changes = Vec::from_iter(wire.changes.iter().map(row));
                let waveform = json!({"changes": changes, "clocks": wire.busy_until - REST_CLOCKS});
                waveforms.insert(byte.to_string(), waveform);
            }
            scan_codes.insert(Control::Key(key).to_string(), json!(codes));
        }
        let switches = (0..4).map(|n| (Control::Switch(n).to_string(), SWITCHES[n].into()));
        json!({
            "switches": Map::from_iter(switches),
            "scanCodes": scan_codes,
            "waveforms": waveforms,
            "firstSend": if line == Line::Uart { REST_CLOCKS } else { 0 },
            "repeatDelay": (line == Line::Ps2).then_some(REPEAT_DELAY_CLOCKS),
            "repeatPeriod": REPEAT_PERIOD_CLOCKS,
        })
    }
}

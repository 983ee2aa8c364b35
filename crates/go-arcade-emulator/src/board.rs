//! The FPGA and everything around it, run clock for clock.

mod history;

use std::collections::BTreeMap;
use std::sync::Arc;

use go_arcade_engine::Machine;

use crate::output::Terminal;
use crate::pins::{
    LEDS, PAD_CLOCK_LINE, PAD_DATA, PAD_LATCH_LINE, PS2_CLOCK, PS2_CLOCK_LINE, PS2_DATA,
    PS2_DATA_LINE, SEGMENTS, SOUND, UART_OUT, UNDRIVEN,
};
use crate::scan::next_change;
use crate::{CLOCK_HZ, Circuit, Control, FRAME_CLOCKS, Lamps, Monitor, Speaker, Stimulus};
pub use history::History;

/// The trace is read while it is still in the processor's nearest cache.
const TRACE_CLOCKS: usize = 2048;
/// The chip takes about 53 ms to load an image.
pub(crate) const LOAD_CLOCKS: u64 = CLOCK_HZ * 53 / 1000;

/// One of the two serial lines into the FPGA.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Line {
    /// A PS/2 keyboard on the PMOD.
    #[default]
    Ps2,
    /// The USB serial port, at 115200 8N1.
    Uart,
}

/// How the switches and the keyboard behave.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Switches bounce, and the keyboard's speed varies.
    pub harsh: bool,
    /// Seeds the bounces and the noise.
    pub seed: u64,
    /// The line that carries the keys.
    pub keyboard: Line,
}

/// A Go Board with a monitor, a keyboard, a pad and a speaker plugged in. A clone is a snapshot.
#[derive(Clone)]
pub struct GoBoard {
    pub(crate) flash: Arc<[Circuit]>,
    image: usize,
    pub(crate) fpga: Circuit,
    /// Until this clock the FPGA is loading `image`, and drives nothing.
    loaded_at: u64,
    clock: u64,
    stimulus: Stimulus,
    /// Each input pin that has changed, for the next image.
    input_levels: BTreeMap<u8, bool>,
    trace: Vec<u64>,
    /// The last trace word that `lamps`, `speaker` and `terminal` were told of.
    slow_pins: u64,
    monitor: Monitor,
    lamps: Lamps,
    speaker: Speaker,
    terminal: Terminal,
}

impl GoBoard {
    /// Powers on with the first of the images in `flash`, of which there must be one.
    pub fn new(flash: Vec<Circuit>, settings: Settings) -> Self {
        Self {
            fpga: flash[0].clone(),
            flash: flash.into(),
            image: 0,
            loaded_at: 0,
            clock: 0,
            stimulus: Stimulus::new(settings),
            input_levels: BTreeMap::new(),
            trace: vec![0; TRACE_CLOCKS],
            slow_pins: UNDRIVEN,
            monitor: Monitor::default(),
            lamps: Lamps::default(),
            speaker: Speaker::default(),
            terminal: Terminal::default(),
        }
    }

    /// Presses or releases, just before the next clock edge. Keys queue on their line, and a
    /// switch or key whose last move has not yet begun moves again a frame after it.
    pub fn set(&mut self, control: Control, is_down: bool) {
        self.stimulus.set(self.clock, control, is_down);
    }

    /// What is held down, in the order pressed.
    pub fn held(&self) -> &[Control] {
        self.stimulus.held()
    }

    /// Sends later keys over `line`.
    pub fn plug_keyboard_into(&mut self, line: Line) {
        self.stimulus.settings.keyboard = line;
    }

    /// Swaps the PS/2 keyboard for one that repeats `AA`, and sends no key, until it gets a command.
    pub fn plug_in_stubborn_keyboard(&mut self) {
        self.stimulus.wait_for_command(self.clock);
    }

    /// The commands that the PS/2 keyboard has taken.
    pub fn keyboard_commands(&self) -> &[u8] {
        &self.stimulus.commands
    }

    /// Queues well-formed bytes on a line.
    pub fn send(&mut self, line: Line, bytes: &[u8]) {
        self.stimulus.send(self.clock, line, bytes);
    }

    /// Queues about `clocks` of random levels on a line.
    pub fn send_noise(&mut self, line: Line, clocks: u64) {
        self.stimulus.send_noise(self.clock, line, clocks);
    }

    /// Runs to the end of the current frame.
    pub fn run_frame(&mut self) {
        self.run_clocks(FRAME_CLOCKS - self.clock % FRAME_CLOCKS);
    }

    /// Runs some clocks.
    pub fn run_clocks(&mut self, clocks: u64) {
        let end = self.clock + clocks;
        while self.clock < end {
            self.drive_inputs();
            let frame_end = (self.frame() + 1) * FRAME_CLOCKS;
            let stop = end.min(frame_end);
            let stop = self.stimulus.next_before(stop).unwrap_or(stop);
            if self.is_loading() {
                self.change_slow_pins(self.clock, UNDRIVEN);
                self.clock = stop;
            } else {
                self.run_fpga(stop);
            }
            self.speaker.run_to(self.clock);
            self.terminal.run_to(self.clock);
            if self.clock == frame_end {
                self.lamps.end_frame(self.clock);
            }
        }
    }

    /// Makes the input changes that are due before the next clock edge.
    pub fn drive_inputs(&mut self) {
        while let Some(change) = self.stimulus.take_before(self.clock + 1) {
            self.drive(change.pin, change.level);
        }
        if self.stimulus.move_buttons(self.clock) {
            self.drive(PAD_DATA, true);
        }
    }

    fn drive(&mut self, pin: u8, level: bool) {
        if self.input_levels.insert(pin, level) != Some(level) {
            self.fpga.drive(pin, level);
        }
    }

    /// Lets the pad and the keyboard see the FPGA's pins, and says whether the keyboard has reacted.
    fn answer(&mut self, pins: u64) -> bool {
        let is_high = |line: u64| pins & line != 0;
        if self.stimulus.pad.down != 0 {
            let level = (self.stimulus.pad).look(is_high(PAD_LATCH_LINE), is_high(PAD_CLOCK_LINE));
            self.drive(PAD_DATA, level);
        }
        let is_pulled = |line, pin| !is_high(line) && self.input_levels.get(&pin) != Some(&false);
        let (clock, data) = (
            is_pulled(PS2_CLOCK_LINE, PS2_CLOCK),
            is_pulled(PS2_DATA_LINE, PS2_DATA),
        );
        self.stimulus.listen(self.clock, clock, data)
    }

    fn run_fpga(&mut self, stop: u64) {
        let mut buffer = std::mem::take(&mut self.trace);
        while self.clock < stop && !self.is_loading() {
            let next_look = (self.clock + 1).next_multiple_of(self.stimulus.look_clocks());
            let wanted = TRACE_CLOCKS.min((stop.min(next_look) - self.clock) as usize);
            let clocks = self.fpga.run(&mut buffer[..wanted]);
            self.watch(&buffer[..clocks]);
            self.clock += clocks as u64;
            if let Some(request) = self.fpga.machine.warm_boot() {
                self.warm_boot(request.image.into());
            } else if self.clock == next_look
                && self.answer(buffer[clocks - 1] | self.fpga.undriven)
            {
                break;
            }
        }
        self.trace = buffer;
    }

    fn watch(&mut self, trace: &[u64]) {
        const SLOW: u64 = LEDS | SEGMENTS | SOUND | UART_OUT;
        self.monitor.feed(trace);
        let undriven = self.fpga.undriven;
        let mut last = self.slow_pins & !undriven;
        let mut at = 0;
        while let Some(skip) = next_change(&trace[at..], last, SLOW) {
            at += skip;
            last = trace[at];
            self.change_slow_pins(self.clock + at as u64, last | undriven);
        }
    }

    fn change_slow_pins(&mut self, clock: u64, pins: u64) {
        self.slow_pins = pins;
        self.lamps.change(clock, pins);
        self.speaker.change(clock, pins & SOUND != 0);
        self.terminal.change(clock, pins & UART_OUT != 0);
    }

    fn warm_boot(&mut self, image: usize) {
        // icemulti points the slots that it has no image for at the power-on image.
        self.image = if image < self.flash.len() { image } else { 0 };
        self.fpga.give_way_to(self.flash[self.image].clone());
        for (&pin, &level) in &self.input_levels {
            self.fpga.drive(pin, level);
        }
        // Starting on a frame keeps scripts and tests in step with the new image's picture.
        self.loaded_at = (self.clock + LOAD_CLOCKS).next_multiple_of(FRAME_CLOCKS);
        self.monitor.unlock();
    }

    /// Clocks since power-on.
    pub fn clock(&self) -> u64 {
        self.clock
    }

    /// Whole frames since power-on, which is also the number of the current one.
    pub fn frame(&self) -> u64 {
        self.clock / FRAME_CLOCKS
    }

    /// The image that is running or being loaded.
    pub fn image(&self) -> usize {
        self.image
    }

    /// Whether a warm boot is under way.
    pub fn is_loading(&self) -> bool {
        self.clock < self.loaded_at
    }

    /// The VGA monitor.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// The LEDs and digits.
    pub fn lamps(&self) -> &Lamps {
        &self.lamps
    }

    /// The speaker.
    pub fn speaker(&mut self) -> &mut Speaker {
        &mut self.speaker
    }

    /// From now on the speaker makes samples, which the caller must keep taking.
    pub fn sample_sound(&mut self) {
        self.speaker.start_sampling(self.clock);
    }

    /// The last 64 KiB that the FPGA sent over the UART.
    pub fn uart_output(&self) -> Vec<u8> {
        self.terminal.received()
    }

    /// The inside of the FPGA, for reading signals.
    pub fn machine(&self) -> &Machine {
        &self.fpga.machine
    }

    /// The inside of the FPGA, for writing registers and memories.
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.fpga.machine
    }

    /// The inside of each image at power-on.
    pub fn images(&self) -> impl Iterator<Item = &Machine> {
        self.flash.iter().map(|circuit| &circuit.machine)
    }
}

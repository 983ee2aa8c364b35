//! The console that every game shares: picture, controls, sound and digits around one game.

pub mod art;
pub mod game;
mod input;
mod picture;
pub mod port;
mod power_on;
mod random;
pub mod rom;
mod seven_segment;
mod sound;
mod sprite;
mod vga;

use go_arcade_hdl::prelude::*;
use rust_hdl_bsp_icestick::WarmBoot;

use self::game::{Game, Slot};
use self::input::Input;
use self::picture::Picture;
use self::power_on::PowerOn;
use self::random::Random;
use self::seven_segment::SevenSegment;
use self::sound::Sound;

/// How an image shares the flash.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It is the only one, and never warm-boots.
    Alone,
    /// It is image 0, and loads the image that its game launches.
    Menu,
    /// It loads image 0 when the player asks for the menu.
    Guest,
}

/// The top level: a game and everything between it and the pins.
#[derive(LogicBlock)]
pub struct Console {
    /// 25 MHz.
    pub clock: Signal<In, Clock>,
    /// SW1 to SW4; 1 is pressed.
    pub switches: Signal<In, Bits<4>>,
    /// To and from a PS/2 keyboard; only ever pulled low.
    pub ps2_clock: Signal<InOut, Bit>,
    /// To and from a PS/2 keyboard; only ever pulled low.
    pub ps2_data: Signal<InOut, Bit>,
    /// To an NES or SNES pad.
    pub pad_latch: Signal<Out, Bit>,
    /// To the pad.
    pub pad_clock: Signal<Out, Bit>,
    /// From the pad; 0 is pressed.
    pub pad_data: Signal<In, Bit>,
    /// The same scan codes at 115,200 baud.
    pub uart_rx: Signal<In, Bit>,
    /// VGA.
    pub red: Signal<Out, Bits<3>>,
    /// VGA.
    pub green: Signal<Out, Bits<3>>,
    /// VGA.
    pub blue: Signal<Out, Bits<3>>,
    /// VGA; low during the pulse.
    pub hsync: Signal<Out, Bit>,
    /// VGA; low during the pulse.
    pub vsync: Signal<Out, Bit>,
    /// Segments A to G; 0 is lit.
    pub left_digit: Signal<Out, Bits<7>>,
    /// Segments A to G; 0 is lit.
    pub right_digit: Signal<Out, Bits<7>>,
    /// D1 to D4; 1 is lit.
    pub leds: Signal<Out, Bits<4>>,
    /// The voices, in turns too quick to hear.
    pub audio: Signal<Out, Bit>,
    /// Always 1: an amplifier's lower gain.
    pub amp_quiet: Signal<Out, Bit>,
    /// Always 1: keeps an amplifier on.
    pub amp_on: Signal<Out, Bit>,
    game: Slot,
    picture: Picture,
    controls: Input,
    ps2_clock_line: TristateBuffer<Bit>,
    ps2_data_line: TristateBuffer<Bit>,
    sound: Sound,
    random: Random,
    power_on: PowerOn,
    left_segments: SevenSegment,
    right_segments: SevenSegment,
    frames: DFF<Bits<8>>,
    /// One, or none for [`Role::Alone`].
    warm_boot: Vec<WarmBoot>,
    is_guest: Constant<Bit>,
}

impl Console {
    /// A console around `game`, connected and ready to simulate or to write as Verilog.
    pub fn new(game: Box<dyn Game>, role: Role) -> Self {
        let art = game.art();
        let mut console = Self {
            clock: Signal::default(),
            switches: Signal::default(),
            ps2_clock: Signal::default(),
            ps2_data: Signal::default(),
            pad_latch: Signal::default(),
            pad_clock: Signal::default(),
            pad_data: Signal::default(),
            uart_rx: Signal::default(),
            red: Signal::default(),
            green: Signal::default(),
            blue: Signal::default(),
            hsync: Signal::default(),
            vsync: Signal::default(),
            left_digit: Signal::default(),
            right_digit: Signal::default(),
            leds: Signal::default(),
            audio: Signal::default(),
            amp_quiet: Signal::default(),
            amp_on: Signal::default(),
            game: Slot::new(game),
            picture: Picture::new(art),
            controls: Input::default(),
            ps2_clock_line: TristateBuffer::default(),
            ps2_data_line: TristateBuffer::default(),
            sound: Sound::new(art),
            random: Random::default(),
            power_on: PowerOn::default(),
            left_segments: SevenSegment::default(),
            right_segments: SevenSegment::default(),
            frames: DFF::default(),
            warm_boot: (role != Role::Alone)
                .then(WarmBoot::default)
                .into_iter()
                .collect(),
            is_guest: Constant::new(role == Role::Guest),
        };
        console.connect_all();
        console
    }
}

impl Logic for Console {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, frames);
        clock!(
            self, clock, game, picture, controls, sound, random, power_on
        );

        self.power_on.line_end.next = self.picture.line_end.val();
        self.picture.ready.next = self.power_on.ready.val();
        self.picture.view.next = self.game.port.view.val();
        self.picture.tile.next = self.game.port.tile.val();
        self.picture.sprite.next = self.game.port.sprite.val();
        self.game.port.beam.next = self.picture.beam.val();
        self.game.port.column.next = self.picture.column.val();
        self.game.port.field.next = self.picture.field.val();
        self.game.port.pixel.next = self.picture.pixel.val();
        self.red.next = self.picture.colour.val().get_bits::<3>(6);
        self.green.next = self.picture.colour.val().get_bits::<3>(3);
        self.blue.next = self.picture.colour.val().get_bits::<3>(0);
        self.hsync.next = self.picture.hsync.val();
        self.vsync.next = self.picture.vsync.val();

        self.controls.strobe.next = self.picture.strobe.val();
        self.controls.line_end.next = self.picture.line_end.val();
        self.controls.sample.next = self.picture.picture_end.val();
        self.controls.switch_pins.next = self.switches.val();
        Signal::<InOut, Bit>::link(&mut self.ps2_clock, &mut self.ps2_clock_line.bus);
        Signal::<InOut, Bit>::link(&mut self.ps2_data, &mut self.ps2_data_line.bus);
        self.ps2_clock_line.write_data.next = false;
        self.ps2_data_line.write_data.next = false;
        self.ps2_clock_line.write_enable.next = self.controls.pull_clock.val();
        self.ps2_data_line.write_enable.next = self.controls.pull_data.val();
        self.controls.ps2_clock.next = self.ps2_clock_line.read_data.val();
        self.controls.ps2_data.next = self.ps2_data_line.read_data.val();
        self.controls.beam.next = self.picture.beam.val();
        self.controls.pad_data.next = self.pad_data.val();
        self.pad_latch.next = self.controls.pad_latch.val();
        self.pad_clock.next = self.controls.pad_clock.val();
        self.controls.start_screen.next = self.picture.start_screen.val();
        self.picture.dimmed.next = self.controls.paused.val();
        self.controls.uart_rx.next = self.uart_rx.val();
        self.game.port.reset.next = self.controls.reset.val();
        self.game.port.paused.next = self.controls.paused.val();
        self.game.port.tick.next = self.controls.tick.val();
        self.game.port.controls.next = self.controls.controls.val();
        self.game.port.keys.next = self.controls.keys.val();
        self.game.port.typing.next = self.controls.typing.val();

        if self.picture.picture_end.val() && !self.controls.paused.val() {
            self.frames.d.next = self.frames.q.val() + 1;
        }
        self.game.port.frames.next = self.frames.q.val();
        self.random.stir.next = self.controls.raw_start.val();
        self.game.port.random.next = self.random.value.val();

        self.sound.ready.next = self.power_on.ready.val();
        self.sound.beam.next = self.picture.beam.val();
        self.sound.frame.next = self.frames.q.val() as Bits<2>;
        self.sound.silent.next = self.controls.paused.val() || self.controls.muted.val();
        self.game.port.tune_ended.next = self.sound.tune_ended.val();
        self.sound.tick.next = self.controls.tick.val();
        self.sound.start.next = self.game.port.sound.val();
        self.audio.next = self.sound.audio.val();
        self.amp_quiet.next = true;
        self.amp_on.next = true;

        self.left_segments.value.next = self.game.port.panel.val().left_digit;
        self.right_segments.value.next = self.game.port.panel.val().right_digit;
        self.left_digit.next = self.left_segments.segments.val();
        self.right_digit.next = self.right_segments.segments.val();
        self.leds.next = self.game.port.panel.val().leds;

        // A key's repeats would reach the next image as a new press, so Enter must come up first.
        let launch = self.game.port.panel.val().launch;
        let (image, boot) = if self.is_guest.val() {
            (bits(0), self.controls.controls.val().menu)
        } else {
            (launch, launch != 0 && !self.controls.keys.val().enter)
        };
        for only in 0..self.warm_boot.len() {
            self.warm_boot[only].clock.next = self.clock.val();
            self.warm_boot[only].image.next = image;
            self.warm_boot[only].boot.next = boot;
        }
    }
}

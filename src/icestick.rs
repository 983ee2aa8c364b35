//! The console on an iCEstick, which has a 12 MHz clock and no switches or digits.

use go_arcade_hdl::prelude::*;
use rust_hdl_bsp_icestick::IceStickPll;

use crate::console::Console;

/// The top level for `pcf/icestick.pcf`. Its pins are the console's, apart from those described.
#[derive(LogicBlock)]
pub struct IceStick {
    /// 12 MHz.
    pub clock: Signal<In, Clock>,
    pub ps2_clock: Signal<InOut, Bit>,
    pub ps2_data: Signal<InOut, Bit>,
    pub pad_latch: Signal<Out, Bit>,
    pub pad_clock: Signal<Out, Bit>,
    pub pad_data: Signal<In, Bit>,
    pub uart_rx: Signal<In, Bit>,
    pub red: Signal<Out, Bits<3>>,
    pub green: Signal<Out, Bits<3>>,
    pub blue: Signal<Out, Bits<3>>,
    pub hsync: Signal<Out, Bit>,
    pub vsync: Signal<Out, Bit>,
    /// The game's four, and the green one when the PLL has locked.
    pub leds: Signal<Out, Bits<5>>,
    pub audio: Signal<Out, Bit>,
    pub amp_quiet: Signal<Out, Bit>,
    pub amp_on: Signal<Out, Bit>,
    pll: IceStickPll,
    console: Console,
}

impl IceStick {
    /// Connected and ready to write as Verilog.
    pub fn new(console: Console) -> Self {
        let mut stick = Self {
            clock: Signal::default(),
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
            leds: Signal::default(),
            audio: Signal::default(),
            amp_quiet: Signal::default(),
            amp_on: Signal::default(),
            pll: IceStickPll::default(),
            console,
        };
        stick.connect_all();
        stick
    }
}

impl Logic for IceStick {
    #[hdl_gen]
    fn update(&mut self) {
        self.pll.clock_in.next = self.clock.val();
        self.console.clock.next = self.pll.clock_out.val();
        self.console.switches.next = 0;
        Signal::<InOut, Bit>::link(&mut self.ps2_clock, &mut self.console.ps2_clock);
        Signal::<InOut, Bit>::link(&mut self.ps2_data, &mut self.console.ps2_data);
        self.pad_latch.next = self.console.pad_latch.val();
        self.pad_clock.next = self.console.pad_clock.val();
        self.console.pad_data.next = self.pad_data.val();
        self.console.uart_rx.next = self.uart_rx.val();
        self.red.next = self.console.red.val();
        self.green.next = self.console.green.val();
        self.blue.next = self.console.blue.val();
        self.hsync.next = self.console.hsync.val();
        self.vsync.next = self.console.vsync.val();
        self.leds.next =
            join_bits::<5, 1, 4>(self.pll.locked.val().into(), self.console.leds.val());
        self.audio.next = self.console.audio.val();
        self.amp_quiet.next = self.console.amp_quiet.val();
        self.amp_on.next = self.console.amp_on.val();
    }
}

//! Which FPGA pin each device of the Go Board is soldered to, and the layout of a trace.
//!
//! A trace is one word for each clock, holding the output pins just before the rising edge:
//!
//! | Bits | Pins | Bits | Pins |
//! |---|---|---|---|
//! | 0-8 | Red, green, blue | 29 | Sound |
//! | 9, 10 | Hsync, vsync | 30 | UART |
//! | 11-14 | LEDs | 31, 32 | The pad's latch and clock |
//! | 15-28 | Left digit, right digit | 33, 34 | PS/2 clock and data |

/// The 25 MHz oscillator.
pub const CLOCK: u8 = 15;
/// SW1 to SW4.
pub const SWITCHES: [u8; 4] = [53, 51, 54, 52];
/// The keyboard's data line, on PMOD pin 1.
pub const PS2_DATA: u8 = 65;
/// The keyboard's clock line, on PMOD pin 3.
pub const PS2_CLOCK: u8 = 63;
/// The pad's latch, on PMOD pin 2.
pub const PAD_LATCH: u8 = 64;
/// The pad's clock, on PMOD pin 4.
pub const PAD_CLOCK: u8 = 62;
/// The pad's data line, on PMOD pin 9.
pub const PAD_DATA: u8 = 80;
/// The serial line from the computer.
pub const UART_IN: u8 = 73;

/// The pin in each bit of a trace word.
#[rustfmt::skip]
pub const TRACED: [u8; 35] = [
    36, 37, 40, 29, 30, 33, 28, 41, 42,
    26, 27,
    56, 57, 59, 60,
    3, 4, 93, 91, 90, 1, 2,
    100, 99, 97, 95, 94, 8, 96,
    78,
    74,
    PAD_LATCH, PAD_CLOCK,
    PS2_CLOCK, PS2_DATA,
];

pub(crate) const COLOUR: u64 = 0x1ff;
pub(crate) const HSYNC: u64 = 1 << 9;
pub(crate) const VSYNC: u64 = 1 << 10;
pub(crate) const FIRST_LED_BIT: u32 = 11;
pub(crate) const LEDS: u64 = 0xf << FIRST_LED_BIT;
pub(crate) const SEGMENTS: u64 = 0x3fff << 15;
pub(crate) const SOUND: u64 = 1 << 29;
pub(crate) const UART_OUT: u64 = 1 << 30;
pub(crate) const PAD_LATCH_LINE: u64 = 1 << 31;
pub(crate) const PAD_CLOCK_LINE: u64 = 1 << 32;
pub(crate) const PS2_CLOCK_LINE: u64 = 1 << 33;
pub(crate) const PS2_DATA_LINE: u64 = 1 << 34;

/// What the devices see of pins that nothing drives: all is dark and silent.
pub(crate) const UNDRIVEN: u64 = SEGMENTS | UART_OUT | PS2_CLOCK_LINE | PS2_DATA_LINE;

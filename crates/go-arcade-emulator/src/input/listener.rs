//! The side of a PS/2 keyboard that takes commands.
//!
//! ```text
//! clock  ‾‾\__100 us__/‾‾\_/‾\_ ... _/‾\_/‾‾\_/‾‾    the host's, then the keyboard's
//! data   ‾‾‾‾‾‾‾‾‾‾\___0___X_bit 0 ... stop‾\_ack/‾  the host's, read as the clock rises
//! ```

use crate::pins::{PS2_CLOCK, PS2_DATA};

const ACKNOWLEDGE: u8 = 0xfa;
const ECHO: u8 = 0xee;
const RESEND: u8 = 0xfe;
const RESET: u8 = 0xff;
pub(super) const SELF_TEST_PASSED: u8 = 0xaa;

/// Each look at the lines is one step.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Listener {
    #[default]
    Idle,
    /// The host holds the clock low.
    Inhibited,
    /// Halves of a clock period so far, and the bits that they have brought.
    Receiving { halves: u8, bits: u16 },
}

/// What the keyboard does after a look.
#[derive(Default)]
pub(super) struct Reaction {
    pub drives: Option<(u8, bool)>,
    /// A command that arrived whole.
    pub command: Option<u8>,
    pub reply: Vec<u8>,
}

impl Listener {
    /// A line is "pulled" when it is low and the keyboard is not what holds it there.
    pub fn look(&mut self, clock_pulled: bool, data_pulled: bool) -> Reaction {
        let mut reaction = Reaction::default();
        *self = match *self {
            Self::Idle | Self::Inhibited if clock_pulled => Self::Inhibited,
            Self::Inhibited if data_pulled => Self::Receiving { halves: 0, bits: 0 },
            Self::Idle | Self::Inhibited => Self::Idle,
            Self::Receiving { halves: 23, bits } => {
                let is_whole = bits >> 9 == 1 && (bits & 0x1ff).count_ones() % 2 == 1;
                reaction.drives = Some((PS2_DATA, true));
                reaction.command = is_whole.then_some(bits as u8);
                reaction.reply = match reaction.command {
                    None => vec![RESEND],
                    Some(ECHO) => vec![ECHO],
                    Some(RESET) => vec![ACKNOWLEDGE, SELF_TEST_PASSED],
                    Some(_) => vec![ACKNOWLEDGE],
                };
                Self::Idle
            }
            Self::Receiving { halves, mut bits } => {
                if halves < 20 && halves % 2 == 1 {
                    bits |= u16::from(!data_pulled) << (halves / 2);
                }
                reaction.drives = Some(match halves {
                    0..20 => (PS2_CLOCK, halves % 2 == 1),
                    20 => (PS2_DATA, false),
                    _ => (PS2_CLOCK, halves == 22),
                });
                let halves = halves + 1;
                Self::Receiving { halves, bits }
            }
        };
        reaction
    }
}

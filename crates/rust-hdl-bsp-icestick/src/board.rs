//! The boards this crate builds for.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use anyhow::{Result, ensure};

/// Logic cells in an iCE40 HX1K.
pub const LOGIC_CELLS: u32 = 1280;
/// Block RAMs, of 4 kbit each, in an iCE40 HX1K.
pub const BLOCK_RAMS: u32 = 16;

/// Fails, and lists them, if the named memories take more block RAMs than the chip has.
pub fn check_block_rams(mut memories: Vec<(String, usize)>) -> Result<()> {
    let needed: usize = memories.iter().map(|(_, count)| count).sum();
    memories.sort_by_key(|(name, count)| (Reverse(*count), name.clone()));
    let line = |(name, count): &(String, usize)| {
        format!("\n  {count:2}  {}", name.trim_end_matches(".words"))
    };
    ensure!(
        needed <= BLOCK_RAMS as usize,
        "the design does not fit: it needs {needed} block RAMs, {} more than the chip's {BLOCK_RAMS}. They hold:{}",
        needed - BLOCK_RAMS as usize,
        String::from_iter(memories.iter().map(line))
    );
    Ok(())
}

/// An iCE40 HX1K board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Board {
    /// Nandland Go Board: VQ100 package, 25 MHz, no PLL.
    #[default]
    GoBoard,
    /// Lattice iCEstick: TQ144 package, 12 MHz, one PLL.
    IceStick,
}

impl Board {
    /// The chip's package, as nextpnr names it.
    pub fn package(self) -> &'static str {
        match self {
            Self::GoBoard => "vq100",
            Self::IceStick => "tq144",
        }
    }

    /// The clock that the logic runs on: the oscillator's, or the PLL's on the iCEstick.
    pub fn clock_mhz(self) -> f64 {
        match self {
            Self::GoBoard => 25.0,
            Self::IceStick => 25.125,
        }
    }

    /// The size of the configuration flash.
    pub fn flash_bytes(self) -> usize {
        match self {
            Self::GoBoard => 128 << 10,
            Self::IceStick => 4 << 20,
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::GoBoard => "go-board",
            Self::IceStick => "icestick",
        })
    }
}

impl FromStr for Board {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        [Self::GoBoard, Self::IceStick]
            .into_iter()
            .find(|board| board.to_string().eq_ignore_ascii_case(name))
            .ok_or("the boards are go-board and icestick")
    }
}

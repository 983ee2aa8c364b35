//! Loading another image from the flash.

use go_arcade_hdl::prelude::*;

/// Reconfigures the chip from one of the four images in the flash.
///
/// The select pins settle one clock before BOOT rises, and all three come from registers:
///
/// ```text
/// clock    _/¯\_/¯\_/¯\_
/// boot     ¯¯\__________
/// S1:S0    0X image
/// BOOT     _____/¯¯¯¯¯¯¯
/// ```
///
/// It takes four cells, or two when `image` is always 0.
#[derive(Clone, Debug, Default, LogicBlock)]
pub struct WarmBoot {
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// The image to load. Keep it steady while `boot` is high.
    pub image: Signal<In, Bits<2>>,
    /// High for one clock or more starts the load.
    pub boot: Signal<In, Bit>,
    selected: DFF<Bits<2>>,
    requested: DFF<Bit>,
    started: DFF<Bit>,
    pins: WarmBootPins,
}

impl WarmBoot {
    /// In a simulation, the image that the chip would now be loading.
    pub fn loading(&self) -> Option<usize> {
        self.pins.boot.val().then(|| self.pins.select.val().index())
    }
}

impl Logic for WarmBoot {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, selected, requested, started);
        if self.boot.val() {
            self.selected.d.next = self.image.val();
        }
        self.requested.d.next = self.boot.val();
        self.started.d.next = self.started.q.val() | self.requested.q.val();
        self.pins.select.next = self.selected.q.val();
        self.pins.boot.next = self.started.q.val();
    }
}

/// The `SB_WARMBOOT` cell.
#[derive(Clone, Debug, Default, LogicBlock)]
struct WarmBootPins {
    select: Signal<In, Bits<2>>,
    boot: Signal<In, Bit>,
}

impl Logic for WarmBootPins {
    fn update(&mut self) {}

    fn hdl(&self) -> Verilog {
        Verilog::Wrapper(Wrapper {
            code: "SB_WARMBOOT core (.BOOT(boot), .S1(select[1]), .S0(select[0]));".into(),
            cores: String::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock_once(block: &mut WarmBoot, image: u64, boot: bool) {
        block.image.next = image.into();
        block.boot.next = boot;
        for level in [false, true] {
            block.clock.next = level.into();
            assert!(simulate(block, 10));
        }
    }

    #[test]
    fn the_select_pins_settle_a_clock_before_boot_rises_and_then_hold() {
        let mut block = WarmBoot::default();
        clock_once(&mut block, 1, false);
        clock_once(&mut block, 2, true);
        assert_eq!(block.pins.select.val(), 2);
        assert_eq!(block.loading(), None);
        for _ in 0..3 {
            clock_once(&mut block, 3, false);
            assert_eq!(block.loading(), Some(2));
        }
    }
}

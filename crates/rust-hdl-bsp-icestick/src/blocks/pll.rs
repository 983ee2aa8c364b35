//! The iCEstick's pixel clock.

use go_arcade_hdl::prelude::*;

/// Makes 25.125 MHz of the iCEstick's 12 MHz: 12 x (DIVF + 1) / 2^DIVQ.
///
/// Every simulator treats it as a wire that is locked from power-on.
#[derive(Clone, Debug, Default, LogicBlock)]
pub struct IceStickPll {
    /// The 12 MHz oscillator.
    pub clock_in: Signal<In, Clock>,
    /// 25.125 MHz, on a global clock net.
    pub clock_out: Signal<Out, Clock>,
    /// High once `clock_out` is steady. It is not synchronous with `clock_out`.
    pub locked: Signal<Out, Bit>,
}

impl Logic for IceStickPll {
    fn update(&mut self) {
        self.clock_out.next = self.clock_in.val();
        self.locked.next = true;
    }

    fn connect(&mut self) {
        self.clock_out.connect();
        self.locked.connect();
    }

    fn hdl(&self) -> Verilog {
        let code = r#"SB_PLL40_CORE #(
    .FEEDBACK_PATH("SIMPLE"), .DIVR(4'd0), .DIVF(7'd66), .DIVQ(3'd5), .FILTER_RANGE(3'd1)
) core (
    .REFERENCECLK(clock_in), .PLLOUTGLOBAL(clock_out), .LOCK(locked), .RESETB(1'b1), .BYPASS(1'b0)
);"#;
        Verilog::Wrapper(Wrapper {
            code: code.into(),
            cores: String::new(),
        })
    }
}

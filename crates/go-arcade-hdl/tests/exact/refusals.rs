//! Blocks that compile and simulate, but that a chip would run differently.

use go_arcade_hdl::prelude::*;

use crate::support::{assert_mentions, refusal};

/// A test that a block with an output `y` is refused, with its type and these words.
macro_rules! refused {
    ($test:ident, $words:expr, { $($fields:tt)* } $($update:tt)*) => {
        #[test]
        fn $test() {
            block! { Faulty { y: Signal<Out, Bits<8>>, $($fields)* } $($update)* }
            let mut block = Faulty::default();
            block.connect_all();
            let message = refusal(&block);
            assert_mentions(&message, &[concat!(stringify!($test), "::Faulty")]);
            assert_mentions(&message, &$words);
        }
    };
}

#[derive(LogicBlock, Default)]
pub struct Relay {
    clock: Signal<In, Clock>,
    passed: Signal<Out, Clock>,
    inner: Signal<Local, Bits<8>>,
}

impl Logic for Relay {
    #[hdl_gen]
    fn update(&mut self) {
        self.passed.next = self.clock.val();
        self.inner.next = 1.into();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Only {
    One,
}

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Side {
    Left,
    Right,
}

impl From<Side> for Bits<8> {
    fn from(side: Side) -> Self {
        if side == Side::Left { 40 } else { 90 }.into()
    }
}

impl std::ops::Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        self
    }
}

refused! {
    a_latch,
    ["`y`", "latch", "give it a default"],
    {}
    #[hdl_gen]
    fn update(&mut self) {
        if self.flag.val() {
            self.y.next = self.a.val();
        }
    }
}

refused! {
    a_register_with_no_default,
    ["`r.d`", "latch", "dff_setup!"],
    { r: DFF<Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, r);
        self.y.next = self.r.q.val();
        if self.flag.val() {
            self.r.d.next = self.a.val();
        }
    }
}

refused! {
    an_unconnected_clock,
    ["nothing drives `r.clock`", "clock!"],
    { r: DFF<Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        self.r.d.next = self.a.val();
        self.y.next = self.r.q.val();
    }
}

refused! {
    a_local_that_is_never_assigned,
    ["nothing drives `t`", "assign `self.t.next`"],
    { t: Signal<Local, Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.t.val();
    }
}

refused! {
    a_missing_attribute,
    ["nothing drives `y`", "#[hdl_gen]"],
    {}
    fn update(&mut self) {
        self.y.next = self.a.val();
    }
}

refused! {
    clamping_a_registers_input,
    ["`top.r.d` is computed from `top.r.d`", "`Local`"],
    { r: DFF<Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, r);
        self.r.d.next = self.a.val();
        if self.r.d.val() > 9 {
            self.r.d.next = 9.into();
        }
        self.y.next = self.r.q.val();
    }
}

refused! {
    a_loop_through_a_child,
    ["combinational loop", "`top.relay.passed`", "put a `DFF` in it"],
    { relay: Relay }
    #[hdl_gen]
    fn update(&mut self) {
        self.relay.clock.next = !self.relay.passed.val();
        self.y.next = self.a.val();
    }
}

refused! {
    a_clock_through_another_block,
    ["`top.late.clock` arrives after `top.late.d`", "from the same signal"],
    { relay: Relay, early: DFF<Bits<8>>, late: DFF<Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, relay, early);
        self.late.clock.next = self.relay.passed.val();
        self.early.d.next = self.a.val();
        self.late.d.next = self.early.q.val();
        self.y.next = self.late.q.val();
    }
}

refused! {
    a_read_clock_through_another_block,
    ["`top.ram.read_clock` arrives after `write_clock`", "from the same signal"],
    { relay: Relay, ram: RAM<Bits<8>, 3> }
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, relay);
        self.ram.read_clock.next = self.relay.passed.val();
        self.ram.write_clock.next = self.clock.val();
        self.ram.read_address.next = self.n.val();
        self.ram.write_address.next = self.n.val();
        self.ram.write_data.next = self.a.val();
        self.ram.write_enable.next = true;
        self.y.next = self.ram.read_data.val();
    }
}

refused! {
    a_clock_made_by_logic,
    ["`top.r.clock` is made by logic", "in an `if`"],
    { r: DFF<Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        self.r.clock.next = !self.clock.val();
        self.r.d.next = self.a.val();
        self.y.next = self.r.q.val();
    }
}

refused! {
    a_clock_as_data,
    ["`top.r.d` is computed from its own clock", "toggles"],
    { r: DFF<Clock> }
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, r);
        self.r.d.next = self.clock.val();
        self.y.next = self.a.val();
    }
}

refused! {
    driving_an_input,
    ["its own input `a`", "refusals.rs:", "Signal<Out, _>"],
    {}
    #[hdl_gen]
    fn update(&mut self) {
        self.a.next = self.b.val();
        self.y.next = self.a.val();
    }
}

refused! {
    driving_a_childs_output,
    ["child's output `r.q`", "child's inputs"],
    { r: DFF<Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, r);
        self.r.q.next = self.a.val();
        self.y.next = self.a.val();
    }
}

refused! {
    reaching_into_a_child,
    ["`relay.inner` is inside a child", "give the child a"],
    { relay: Relay }
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, relay);
        self.y.next = self.relay.inner.val();
    }
}

refused! {
    a_hidden_signal,
    ["`_t` is hidden", "rename it"],
    { _t: Signal<Local, Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        self._t.next = self.a.val();
        self.y.next = self._t.val();
    }
}

refused! {
    a_literal_beside_narrow_bits,
    ["refusals.rs:", "8 does not fit in 3 bits", "widen the signal"],
    {}
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.a.val();
        if self.n.val() < 8 {
            self.y.next = self.b.val();
        }
    }
}

refused! {
    a_converted_literal_that_is_too_large,
    ["refusals.rs:", "0x12c does not fit", "widen the signal"],
    {}
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = 300.into();
    }
}

refused! {
    a_bit_past_the_top,
    ["refusals.rs:", "bit 8 of a value with 8 bits", "below 8"],
    {}
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.a.val().replace_bit(8, true);
    }
}

refused! {
    a_one_variant_enum,
    ["`only` has no bits", "second variant"],
    { only: Signal<Local, Only> }
    #[hdl_gen]
    fn update(&mut self) {
        self.only.next = Only::One;
        self.y.next = self.a.val();
    }
}

refused! {
    a_conversion_of_the_users_own,
    ["refusals.rs:", "Rust code of your own", "`match`"],
    { side: Signal<In, Side> }
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.side.val().into();
    }
}

refused! {
    an_operator_of_the_users_own,
    ["refusals.rs:", "Rust code of your own", "`match`"],
    { side: Signal<In, Side> }
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.a.val();
        if !self.side.val() == Side::Left {
            self.y.next = self.b.val();
        }
    }
}

refused! {
    a_port_that_verilator_cannot_name,
    ["port called `top`", "rename it"],
    { top: Signal<In, Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.top.val();
    }
}

refused! {
    a_name_that_is_not_ascii,
    ["rename `größe`"],
    { größe: Signal<In, Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = self.größe.val();
    }
}

refused! {
    every_mistake_at_once,
    ["nothing drives `y`", "nothing drives `r.clock`", "`r.d` is not assigned on every path", "bit 9", "divides by zero"],
    { r: DFF<Bits<8>> }
    #[hdl_gen]
    fn update(&mut self) {
        if self.a.val().get_bit(9) {
            self.r.d.next = self.a.val() / 0;
        }
    }
}

#[hdl_gen]
fn halved_for_ever(x: u8) -> u8 {
    if x == 0 {
        0
    } else {
        halved_for_ever(x / 2) + halved_for_ever(x - 1)
    }
}

refused! {
    a_function_that_calls_itself_for_ever,
    ["never ends", "use `for`"],
    {}
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = halved_for_ever(self.a.val() as u8) as Bits<8>;
    }
}

refused! {
    a_loop_with_no_end,
    ["more than 100000 turns"],
    {}
    #[hdl_gen]
    fn update(&mut self) {
        self.y.next = 0;
        for _ in 0..1 << 30 {
            self.y.next = 1;
        }
    }
}

mod stock {
    use rust_hdl::prelude::*;

    use crate::support::{assert_mentions, refusal};

    refused! {
        a_block_under_rusthdls_own_macro,
        ["drops `..=`", "go_arcade::prelude"],
        {}
        #[hdl_gen]
        fn update(&mut self) {
            self.y.next = 0.into();
            for i in 0..=7 {
                self.y.next = self.y.val().replace_bit(i, true);
            }
        }
    }
}

//! Each output is one kind of expression that RustHDL's own Verilog gets wrong or cannot write.

use go_arcade_hdl::prelude::*;

use crate::support::case::Case;
use crate::support::tools::{Judge, assert_agree, differences};

block! {
    Precedence {
        and_then_compare: Signal<Out, Bit>,
        xor_then_compare: Signal<Out, Bit>,
        or_then_compare: Signal<Out, Bit>,
        on_bits: Signal<Out, Bit>,
        double_not: Signal<Out, Bits<8>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        self.and_then_compare.next = self.a.val() & 4 != 0;
        self.xor_then_compare.next = self.a.val() ^ self.b.val() == 1;
        self.or_then_compare.next = self.a.val() | self.b.val() < 16;
        self.on_bits.next = self.flag.val() ^ self.a.val().any() == self.b.val().xor();
        self.double_not.next = !!self.a.val();
    }
}

block! {
    Wrapping {
        sum: Signal<Out, Bit>,
        difference: Signal<Out, Bit>,
        shifted: Signal<Out, Bit>,
        sized_literal: Signal<Out, Bit>,
        literal_first: Signal<Out, Bit>,
        average: Signal<Out, Bits<8>>,
        shift_amount: Signal<Out, Bits<8>>,
        inverse: Signal<Out, Bit>,
        shifted_inverse: Signal<Out, Bits<8>>,
        product: Signal<Out, Bits<32>>,
        one_hot: Signal<Out, Bits<8>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        self.sum.next = self.a.val() + 1 == 0;
        self.difference.next = self.a.val() - self.b.val() < 16;
        self.shifted.next = (self.a.val() << 4) == 0;
        self.sized_literal.next = self.a.val() + bits::<8>(16) > self.b.val();
        self.literal_first.next = 3 - self.a.val() < self.b.val();
        self.average.next = (self.a.val() + self.b.val() + 1) >> 1;
        self.shift_amount.next = self.a.val() >> (self.n.val() + 1);
        self.inverse.next = !self.a.val() == 0;
        self.shifted_inverse.next = (!self.a.val() >> 4) + 1;
        self.product.next = (self.w.val() - 9) * self.w.val();
        self.one_hot.next = bit_cast::<8, 64>(1 << self.n.val());
    }
}

block! {
    CastsAndReductions {
        widened: Signal<Out, Bits<16>>,
        narrowed_sum: Signal<Out, Bits<8>>,
        narrowed_all: Signal<Out, Bit>,
        plus_flag: Signal<Out, Bits<8>>,
        widened_flag: Signal<Out, Bits<8>>,
        all: Signal<Out, Bit>,
        any: Signal<Out, Bit>,
        parity: Signal<Out, Bit>,
        inverse_parity: Signal<Out, Bit>,
        very_wide: Signal<Out, Bits<80>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        self.widened.next = bit_cast::<16, 8>(self.a.val() - self.b.val());
        self.narrowed_sum.next = bit_cast::<8, 4>(bit_cast::<4, 8>(self.a.val()) + 9);
        self.narrowed_all.next = bit_cast::<4, 8>(self.a.val()).all();
        self.plus_flag.next = self.a.val() + !self.flag.val();
        self.widened_flag.next = bit_cast::<8, 1>((!self.flag.val()).into());
        self.all.next = (self.a.val() | 15).all();
        self.any.next = (self.a.val() + 1).any();
        self.parity.next = (self.a.val() + 1).xor();
        self.inverse_parity.next = (!self.n.val()).xor();
        self.very_wide.next = (bit_cast::<80, 16>(self.w.val()) << 60) - 0x1_0000_0000_u64;
    }
}

block! {
    Selections {
        toggled: Signal<Out, Bits<8>>,
        replaced_all: Signal<Out, Bit>,
        index_sum: Signal<Out, Bit>,
        index_wraps: Signal<Out, Bit>,
        index_product: Signal<Out, Bits<2>>,
        past_the_top: Signal<Out, Bits<4>>,
        fixed_past_the_top: Signal<Out, Bits<4>>,
        of_a_sum: Signal<Out, Bits<3>>,
        of_a_cast: Signal<Out, Bit>,
        of_a_slice: Signal<Out, Bit>,
        of_one_bit: Signal<Out, Bit>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        self.toggled.next = self.a.val().replace_bit(self.n.val().index(), !self.flag.val());
        self.replaced_all.next = self.a.val().replace_bit(0, true).all();
        self.index_sum.next = self.w.val().get_bit(self.n.val().index() + self.n.val().index());
        self.index_wraps.next = self.a.val().get_bit((self.n.val() + 1).index());
        self.index_product.next = self.w.val().get_bits::<2>(self.n.val().index() * 2);
        self.past_the_top.next = self.a.val().get_bits::<4>(self.n.val().index());
        self.fixed_past_the_top.next = self.a.val().get_bits::<4>(6);
        self.of_a_sum.next = (self.a.val() + self.b.val()).get_bits::<3>(5);
        self.of_a_cast.next = bit_cast::<12, 16>(self.w.val()).get_bit(11);
        self.of_a_slice.next = self.w.val().get_bits::<8>(4).get_bit(self.n.val().index());
        self.of_one_bit.next = self.a.val().get_bits::<1>(7).get_bit(0);
    }
}

block! {
    Signs {
        step: Signal<Local, Signed<3>>,
        speed: Signal<Local, Signed<16>>,
        negative: Signal<Out, Bit>,
        above_five: Signal<Out, Bit>,
        minus_one: Signal<Out, Bit>,
        negated: Signal<Out, Signed<8>>,
        slice: Signal<Out, Bit>,
        product: Signal<Out, Signed<32>>,
        extended: Signal<Out, Bits<16>>,
        narrowed: Signal<Out, Bit>,
        unsigned_again: Signal<Out, Bit>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        // Both are odd, as RustHDL's `signed_bit_cast` cannot take the most negative number.
        self.step.next = signed_cast(self.n.val() | 1);
        self.speed.next = signed_cast(self.w.val() | 1);
        self.negative.next = self.sa.val() < 0.into();
        self.above_five.next = self.sa.val() > 5.into();
        self.minus_one.next = self.sa.val() == (-1).into();
        self.negated.next = -self.sa.val();
        self.slice.next = self.sa.val().get_bits::<4>(2) < 0.into();
        self.product.next = (signed_cast(self.w.val()) - 9.into()) * signed_cast(!self.w.val());
        self.extended.next =
            self.w.val() + unsigned_cast(signed_bit_cast::<16, 3>(self.step.val()));
        self.narrowed.next = signed_bit_cast::<3, 16>(self.speed.val()) < self.step.val();
        self.unsigned_again.next = unsigned_cast(self.sa.val()) > 127;
    }
}

fn basic_cases() -> Vec<Case> {
    vec![
        case!(Precedence::default()),
        case!(Wrapping::default()),
        case!(CastsAndReductions::default()),
        case!(Selections::default()),
        case!(Signs::default()),
    ]
}

block! {
    BeyondRustHdl {
        most_negative: Signal<Out, Signed<12>>,
        beside_a_literal: Signal<Out, Bits<16>>,
        zero_extended: Signal<Out, Bits<12>>,
        inferred_cast: Signal<Out, Bits<16>>,
        inferred_slice: Signal<Out, Bits<3>>,
        joined: Signal<Out, Bits<12>>,
        joined_wide: Signal<Out, Bits<72>>,
        to_bit: Signal<Out, Bit>,
        large_literal: Signal<Out, Bits<40>>,
        signed_literal: Signal<Out, Bit>,
        sign: Signal<Out, Bit>,
        inner: Signal<Out, Bits<8>>,
        integer_sum: Signal<Out, Bit>,
        integer_mask: Signal<Out, Bits<8>>,
        integer_cast: Signal<Out, Bits<8>>,
        integer_sign: Signal<Out, Signed<8>>,
        integer_flag: Signal<Out, Bits<8>>,
        chosen: Signal<Out, Bits<8>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        self.most_negative.next = signed_bit_cast(self.sa.val());
        self.beside_a_literal.next = unsigned_cast(signed_bit_cast::<16, _>(self.sa.val())) + 1;
        self.zero_extended.next = unsigned_bit_cast(self.sa.val());
        self.inferred_cast.next = self.w.val() + bit_cast(self.a.val() - self.b.val());
        self.inferred_slice.next = self.n.val() ^ self.a.val().get_bits(5);
        self.joined.next =
            join_bits(self.a.val(), join_bits::<4, _, 1>(self.n.val(), self.flag.val().into()));
        self.joined_wide.next = join_bits(self.a.val(), bit_cast::<64, _>(self.w.val()) - 1);
        self.to_bit.next = self.a.val().get_bits::<1>(3).into();
        self.large_literal.next = bit_cast::<40, _>(self.a.val()) + 0xff_ffff_fff0;
        self.signed_literal.next = self.sa.val() <= signed(-128);
        self.sign.next = self.sa.val().sign_bit();
        self.inner.next = self.sa.val().inner() >> 1;
        self.integer_sum.next = self.a.val().index() + 1 > 255;
        self.integer_mask.next = (!self.a.val().to_u64() >> 60).into();
        self.integer_cast.next = (self.w.val().to_u64() as u8).to_bits();
        self.integer_sign.next =
            (((self.a.val().to_u8() as i8) >> self.n.val().index()) as i64).into();
        self.integer_flag.next = self.a.val() + u64::from(self.flag.val());
        self.chosen.next = if self.flag.val() { self.a.val() - self.b.val() } else { 7.into() } + 1;
    }
}

pub fn cases() -> Vec<Case> {
    [basic_cases(), vec![case!(BeyondRustHdl::default())]].concat()
}

#[test]
fn expressions_mean_what_rust_means() {
    assert_agree(&cases(), &[Judge::Emulator]);
}

#[test]
fn the_comparison_notices_wrong_verilog() {
    let mut case = case!(Wrapping::default());
    for (_, text) in &mut case.files {
        *text = text.replace("(a - b) < 8'd16", "(a - b) < 16");
    }
    let found = differences(&[case], Judge::Emulator);
    assert!(!found.is_empty() && found.iter().all(|line| line.contains(".difference")));
}

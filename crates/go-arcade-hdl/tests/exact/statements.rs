//! Loops, patterns, structs, registers and names.

use go_arcade_hdl::prelude::*;

use crate::support::case::Case;
use crate::support::tools::{Judge, assert_agree};

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Light {
    Red,
    Amber,
    Green,
}
use Light::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Lamp {
    pub level: Bits<4>,
    pub light: Light,
    pub on: Bit,
}

block! {
    Patterns {
        light: DFF<Light>,
        exhaustive: Signal<Out, Bits<2>>,
        computed: Signal<Out, Bits<2>>,
        covered: Signal<Out, Bits<2>>,
        boolean: Signal<Out, Bits<8>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, light);
        match self.light.q.val() {
            Red => self.exhaustive.next = 3.into(),
            Light::Amber => self.exhaustive.next = 1.into(),
            self::Light::Green => self.exhaustive.next = 2.into(),
        }
        self.computed.next = 0.into();
        match (self.a.val() + self.b.val()).index() {
            0x01 => self.computed.next = 1.into(),
            0b1111_1111 => self.computed.next = 2.into(),
            300 => self.computed.next = 3.into(),
            _ => {}
        }
        match (!self.n.val()).get_bits::<1>(1).index() {
            0 => self.covered.next = 1.into(),
            1 => self.covered.next = 2.into(),
            _ => {}
        }
        match self.flag.val() {
            true => {
                self.boolean.next = self.a.val();
                self.light.d.next = Amber;
            }
            false => {
                self.boolean.next = self.b.val();
                self.light.d.next = Green;
            }
        }
        assert!(
            self.a.val().index() + self.b.val().index() + self.n.val().index() < 1000,
            "an assertion is for the simulator alone, however many lines it takes"
        );
    }
}

block! {
    Storage {
        lamp: DFF<Lamp>,
        preset: DFF<Bits<4>>,
        shown: Signal<Out, Lamp>,
        level_bit: Signal<Out, Bit>,
        count: Signal<Out, Bits<4>>,
        next_count: Signal<Out, Bits<4>>,
        grid: [[Signal<Out, Bit>; 2]; 2],
        fixed: Signal<Out, Bits<8>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, lamp, preset);
        // A child's input reads as its final value, even before the assignment.
        self.next_count.next = self.preset.d.val();
        self.count.next = self.preset.q.val();
        if self.flag.val() {
            self.preset.d.next = self.preset.q.val() + 1;
            self.lamp.d.next.level = self.lamp.q.val().level - 3;
        } else if self.lamp.q.val().light == Red {
            self.lamp.d.next.light = Green;
        }
        self.shown.next.level = self.lamp.q.val().level;
        self.shown.next.light = self.lamp.q.val().light;
        self.shown.next.on = self.shown.val().level.any();
        self.level_bit.next = self.lamp.q.val().level.get_bit(2);
        for row in 0..2 {
            for column in 0..2 {
                self.grid[row][column].next = self.a.val().get_bit(row * 2 + column);
            }
        }
        self.fixed.next = 42.into();
    }
}

block! {
    Keywords {
        begin: Signal<Local, Bits<8>>,
        table: DFF<Bits<8>>,
        end: Signal<Out, Bits<8>>,
        signed: Signal<Out, Bit>,
        new: Signal<Out, Bit>,
        process: Signal<Local, Bit>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, table);
        self.begin.next = self.a.val() + 1;
        self.table.d.next = self.begin.val();
        self.end.next = self.table.q.val();
        self.process.next = self.begin.val().get_bit(0);
        self.signed.next = self.process.val();
        self.new.next = !self.process.val();
    }
}

fn basic_cases() -> Vec<Case> {
    let mut storage = Storage::default();
    storage.preset.q = Signal::new_with_default(7.into());
    vec![
        case!(Patterns::default()),
        case!(storage),
        case!(Keywords::default()),
    ]
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Firefly {
    lamp: Lamp,
    speed: Signed<8>,
}

block! {
    Loops {
        inclusive: Signal<Out, Bits<4>>,
        reversed: Signal<Out, Bits<8>>,
        rising: Signal<Out, Bits<8>>,
        first: Signal<Out, Bits<3>>,
        slots: [DFF<Bits<8>>; 4],
        slot: Signal<Out, Bits<8>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        self.inclusive.next = 0.into();
        self.rising.next = 0.into();
        for b in 0..=7 {
            self.inclusive.next = self.inclusive.val() + self.b.val().get_bit(b);
            self.reversed.next = self.reversed.val().replace_bit(7 - b, self.a.val().get_bit(b));
            if b > 0 && self.a.val().get_bit(b) && !self.a.val().get_bit(b - 1) {
                self.rising.next = self.rising.val() | 1 << b;
            }
        }
        self.first.next = 0.into();
        for (position, limit) in [10, 100, 200].into_iter().enumerate().rev() {
            if self.a.val() < limit {
                self.first.next = (position + 1).to_bits();
            }
        }
        for i in 0..self.slots.len() {
            self.slots[i].clock.next = self.clock.val();
            match i {
                0 => self.slots[i].d.next = self.slots[i].q.val(),
                _ => self.slots[i].d.next = self.slots[i - 1].q.val(),
            }
        }
        for i in 0..4 {
            if self.flag.val() && i > 0 {
                self.slots[i - 1].d.next = self.b.val();
            }
        }
        self.slots[self.n.val().index() >> 1].d.next = self.a.val();
        self.slot.next = self.slots[self.b.val().get_bits::<2>(0).index()].q.val();
    }
}

block! {
    Choices {
        guarded: Signal<Out, Bits<2>>,
        paired: Signal<Out, Light>,
        lit: Signal<Out, Bit>,
        scratch: Signal<Local, Bits<8>>,
        early: Signal<Out, Bits<8>>,
        myself: Signal<Local, Bits<8>>,
        edge: Signal<Out, Firefly>,
        r#type: Signal<Out, Bit>,
        packed: Signal<Out, Bits<15>>,
    }
    #[hdl_gen]
    fn update(&mut self) {
        self.early.next = self.myself.val();
        self.myself.next = self.a.val() ^ self.b.val();
        match self.n.val().index() {
            0 if self.b.val() > 100 => self.guarded.next = 1.into(),
            0 | 2..4 => {
                // A local needs a value only where it is read.
                self.scratch.next = self.a.val() + self.b.val();
                self.guarded.next = self.scratch.val().get_bits(6);
            }
            8.. => unreachable!(),
            _ => self.guarded.next = 3.into(),
        }
        self.paired.next = match (self.flag.val(), self.n.val().to_u64()) {
            (true, 0..=3) => Light::Red,
            (false, _) if self.a.val().any() => Light::Amber,
            _ => Light::Green,
        };
        self.lit.next = matches!(self.paired.val(), Light::Red | Light::Amber if self.b.val().xor());
        self.edge.next = Firefly { speed: self.sa.val(), ..Default::default() };
        if let Light::Green = self.paired.val() {
            self.edge.next.lamp.level = self.a.val().get_bits(1);
        }
        self.r#type.next = self.edge.val().speed < 0.into();
        self.packed.next = self.edge.val().into();
    }
}

block! {
    Ranges { overlapping: Signal<Out, Bits<8>>, with_a_gap: Signal<Out, Bits<2>> }
    #[hdl_gen]
    fn update(&mut self) {
        if self.n.val() < 4 {
            self.overlapping.next = self.a.val();
        } else if self.n.val() < 6 {
            self.overlapping.next = self.b.val();
        } else {
            self.overlapping.next = self.a.val();
        }
        match self.n.val().index() {
            0..=2 => self.with_a_gap.next = 1.into(),
            4.. => self.with_a_gap.next = 2.into(),
            _ => self.with_a_gap.next = 3.into(),
        }
    }
}

macro_rules! scaled {
    ($name:ident, $scale:expr) => {
        block! {
            $name { y: Signal<Out, Bits<8>> }
            #[hdl_gen]
            fn update(&mut self) {
                self.y.next = self.a.val() + $scale * 2;
            }
        }
    };
}
scaled!(FromAMacro, 1 + 2);

#[derive(LogicBlock)]
struct PowerOn {
    clock: Signal<In, Clock>,
    light: DFFWithInit<Light>,
    count: DFF<Bits<4>>,
    shown: Signal<Out, Lamp>,
}

impl Logic for PowerOn {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, light, count);
        self.light.d.next = Light::Amber;
        self.count.d.next = self.count.q.val() + 1;
        self.shown.next = Lamp {
            level: self.count.q.val(),
            light: self.light.q.val(),
            on: true,
        };
    }
}

pub fn cases() -> Vec<Case> {
    let mut power_on = PowerOn {
        clock: Signal::default(),
        light: DFFWithInit::new(Light::Green),
        count: DFF::default(),
        shown: Signal::default(),
    };
    power_on.count.q.next = 5.into();
    let more = vec![
        case!(Loops::default()),
        case!(Choices::default()),
        case!(Ranges::default()),
        case!(FromAMacro::default()),
        case!(power_on, [clock], []),
    ];
    [basic_cases(), more].concat()
}

#[test]
fn statements_mean_what_rust_means() {
    assert_agree(&cases(), &[Judge::Emulator]);
}

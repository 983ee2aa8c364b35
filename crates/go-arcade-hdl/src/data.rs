//! The Rust types that hardware has, and their bits.

use std::ops::{Range, RangeInclusive};

use num_bigint::BigUint;
use rust_hdl::prelude::{Bits, Synth, TypeDescriptor, TypeKind, VCDValue, VerilogLiteral, clog2};

use crate::source::number;
use crate::source::types::{ARRAY, Type};

/// Three times the chip's flip-flops.
const WIDEST: usize = 4096;

/// A type that hardware has. `Kind` only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that hardware has: use `bool`, an integer, `Bits`, `Signed`, an array, a tuple, an `Option`, or derive `LogicStruct` or `LogicState`"
)]
pub trait Data<Kind> {
    const WIDTH: usize;
    fn layout() -> TypeDescriptor;
    fn number(&self) -> BigUint;

    fn waveform(&self) -> VCDValue {
        waveform_value(self)
    }
}

pub struct SynthKind;
pub struct IntegerKind;

impl<T: Synth> Data<SynthKind> for T {
    const WIDTH: usize = T::BITS;

    fn layout() -> TypeDescriptor {
        T::descriptor()
    }

    fn number(&self) -> BigUint {
        number(&self.verilog())
    }

    fn waveform(&self) -> VCDValue {
        self.vcd()
    }
}

macro_rules! integers {
    ($kind:ident: $($integer:ident as $unsigned:ty),*) => {$(
        impl Data<IntegerKind> for $integer {
            const WIDTH: usize = Self::BITS as usize;

            fn layout() -> TypeDescriptor {
                let name = stringify!($integer).to_owned();
                TypeDescriptor { name, kind: TypeKind::$kind(Self::BITS as usize) }
            }

            fn number(&self) -> BigUint {
                (*self as $unsigned).into()
            }
        }
    )*};
}

integers!(Bits: u8 as u8, u16 as u16, u32 as u32, u64 as u64, u128 as u128, usize as usize);
integers!(Signed: i8 as u8, i16 as u16, i32 as u32, i64 as u64, i128 as u128, isize as usize);

impl<T: Data<K>, K> Data<*const K> for &T {
    const WIDTH: usize = T::WIDTH;

    fn layout() -> TypeDescriptor {
        T::layout()
    }

    fn number(&self) -> BigUint {
        T::number(self)
    }
}

impl<T: Data<K>, K, const N: usize> Data<[K; 1]> for [T; N] {
    const WIDTH: usize = N * T::WIDTH;

    fn layout() -> TypeDescriptor {
        Type::describe_struct(ARRAY, (0..N).map(|n| (n.to_string(), T::layout())))
    }

    fn number(&self) -> BigUint {
        self.iter().fold(Packed::default(), Packed::with).number
    }
}

impl<T: Data<K>, K> Data<Option<K>> for Option<T> {
    const WIDTH: usize = 1 + T::WIDTH;

    fn layout() -> TypeDescriptor {
        enum_descriptor("Option", &[("None", &[]), ("Some", &[("0", T::layout)])])
    }

    fn number(&self) -> BigUint {
        let tag = Packed::variant(usize::from(self.is_some()), 2);
        self.iter().fold(tag, Packed::with).number
    }
}

macro_rules! tuples {
    ($(($($position:tt: $part:ident $kind:ident),*))*) => {$(
        impl<$($part: Data<$kind>, $kind),*> Data<($($kind,)*)> for ($($part,)*) {
            const WIDTH: usize = 0 $(+ $part::WIDTH)*;

            fn layout() -> TypeDescriptor {
                struct_descriptor("", &[$((stringify!($position), $part::layout)),*])
            }

            fn number(&self) -> BigUint {
                Packed::default() $(.with(&self.$position))* .number
            }
        }
    )*};
}

tuples! {
    ()
    (0: A KA)
    (0: A KA, 1: B KB)
    (0: A KA, 1: B KB, 2: C KC)
    (0: A KA, 1: B KB, 2: C KC, 3: D KD)
    (0: A KA, 1: B KB, 2: C KC, 3: D KD, 4: E KE)
    (0: A KA, 1: B KB, 2: C KC, 3: D KD, 4: E KE, 5: F KF)
}

macro_rules! ranges {
    ($($range:ident: $ends:expr),*) => {$(
        impl<T: Data<K>, K> Data<$range<K>> for $range<T> {
            const WIDTH: usize = 2 * T::WIDTH;

            fn layout() -> TypeDescriptor {
                struct_descriptor(stringify!($range), &[("start", T::layout), ("end", T::layout)])
            }

            fn number(&self) -> BigUint {
                let ends: fn(&Self) -> [&T; 2] = $ends;
                ends(self).into_iter().fold(Packed::default(), Packed::with).number
            }
        }
    )*};
}

ranges!(Range: |range| [&range.start, &range.end], RangeInclusive: |range| [range.start(), range.end()]);

/// Fields as one number, the first in the lowest bits.
#[derive(Default)]
pub struct Packed {
    number: BigUint,
    width: usize,
}

impl Packed {
    pub fn variant(code: usize, count: usize) -> Self {
        Self {
            number: code.into(),
            width: clog2(count),
        }
    }

    pub fn with<T: Data<K>, K>(self, field: &T) -> Self {
        Self {
            number: self.number | field.number() << self.width,
            width: self.width + T::WIDTH,
        }
    }

    pub fn literal(self) -> VerilogLiteral {
        assert!(
            self.width <= WIDEST,
            "a signal has more than {WIDEST} bits: keep large arrays in a `BlockRam`"
        );
        u128::try_from(&self.number)
            .map_or_else(|_| Bits::<WIDEST>::from(self.number).into(), Into::into)
    }
}

type Fields<'a> = &'a [(&'a str, fn() -> TypeDescriptor)];

pub fn struct_descriptor(name: &str, fields: Fields) -> TypeDescriptor {
    let fields = fields.iter().map(|&(name, layout)| (name.into(), layout()));
    Type::describe_struct(name, fields)
}

pub fn enum_descriptor(name: &str, variants: &[(&str, Fields)]) -> TypeDescriptor {
    let describe = |&(name, fields): &(&str, Fields)| struct_descriptor(name, fields);
    Type::describe_enum(name, variants.iter().map(describe).collect())
}

/// The width of an enum whose variants' fields have these widths.
pub const fn enum_width(variants: &[usize]) -> usize {
    let (mut widest, mut position) = (0, 0);
    while position < variants.len() {
        if variants[position] > widest {
            widest = variants[position];
        }
        position += 1;
    }
    clog2(variants.len()) + widest
}

pub fn waveform_value<T: Data<K> + ?Sized, K>(value: &T) -> VCDValue {
    bits_as_waveform(&Type::of(&T::layout()), &value.number())
}

fn bits_as_waveform(ty: &Type, number: &BigUint) -> VCDValue {
    let fields = |fields: &[crate::source::types::Field]| {
        let values = fields.iter();
        let values = values.map(|field| bits_as_waveform(&field.ty, &(number >> field.low)).into());
        VCDValue::Composite(values.collect())
    };
    match ty {
        Type::Struct(record) => fields(&record.fields),
        Type::Enum(enumeration) => {
            let code = number.iter_u32_digits().next().unwrap_or(0) as usize;
            let variant = enumeration
                .variants
                .get(code % (1 << enumeration.tag_width()));
            let name = VCDValue::String(variant.map_or("?", |variant| &variant.name).to_owned());
            let all = enumeration.variants.iter().map(|each| fields(&each.fields));
            match enumeration.has_data() {
                true => VCDValue::Composite([name].into_iter().chain(all).map(Box::new).collect()),
                false => name,
            }
        }
        _ if ty.width() == 1 => number.bit(0).into(),
        _ => {
            let positions = (0..ty.width() as u64).rev();
            VCDValue::Vector(positions.map(|bit| number.bit(bit).into()).collect())
        }
    }
}

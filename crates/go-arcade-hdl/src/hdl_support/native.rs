//! For the Rust that `#[hdl_gen]` rewrites, so that `Bits` and `Signed` can stand for integers.
//!
//! The macro cannot see types, so method lookup chooses: it prefers a type's own method, then a
//! trait's that takes `self`, then a trait's that takes `&self`. The last changes nothing.

use std::ops::{Div, Mul, Rem, Shl, Shr};

use rust_hdl::prelude::{Bits, Signed};

use crate::numbers::{Integer, Number};

#[diagnostic::on_unimplemented(
    message = "this constant is a `{Source}`, where a `{Self}` is needed: convert it with `as`"
)]
pub trait Fit<Source> {
    fn fit(constant: Source) -> Self;
}

/// [`Fit`] from one integer type alone, so that a literal's own type can be inferred.
#[diagnostic::on_unimplemented(message = "a number is not a `{Self}`")]
pub trait FitLiteral<Source> {
    fn fit(literal: Source) -> Self;
}

#[track_caller]
#[inline(always)]
pub fn fit<T: Fit<S>, S>(constant: S) -> T {
    T::fit(constant)
}

#[track_caller]
#[inline(always)]
pub fn fit_literal<T: FitLiteral<S>, S>(literal: S) -> T {
    T::fit(literal)
}

pub fn cast<T: Number>(value: i128) -> T {
    T::wrap(value)
}

#[track_caller]
fn to_bits<const N: usize>(value: i128) -> Bits<N> {
    assert!(
        value >= 0 && value >> N.min(64) == 0,
        "the constant {value} does not fit in {N} bits"
    );
    (value as u64).into()
}

#[track_caller]
fn to_signed<const N: usize>(value: i128) -> Signed<N> {
    match Signed::checked(value) {
        Some(fitted) => fitted,
        None => panic!("the constant {value} does not fit in {N} bits with a sign"),
    }
}

macro_rules! fits {
    ($name:ident: $($source:ty),* => $target:ident by $convert:ident) => {$(
        impl<const N: usize> $name<$source> for $target<N> {
            #[track_caller]
            fn fit(constant: $source) -> Self {
                $convert(constant as i128)
            }
        }
    )*};
    ($($name:ident),*) => {$(
        impl<T> $name<T> for T {
            #[inline(always)]
            fn fit(constant: T) -> T {
                constant
            }
        }
    )*};
}

fits!(Fit, FitLiteral);
fits!(Fit: u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => Bits by to_bits);
fits!(Fit: u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => Signed by to_signed);
fits!(FitLiteral: u64 => Bits by to_bits);
fits!(FitLiteral: i64 => Signed by to_signed);

pub struct Operand<T>(pub T);
pub struct Operands<L, R>(pub L, pub R);
/// A left operand with the operators that RustHDL lacks.
pub struct Lifted<T>(T);
/// A field of a block: one child, or an array of them.
pub struct Children<'a, T>(pub &'a mut T);

macro_rules! numbers {
    ($($number:ident: $literal:ty, $convert:ident);*) => {$(
        impl<const N: usize> Operand<$number<N>> {
            pub fn lifted(self) -> Lifted<$number<N>> {
                Lifted(self.0)
            }

            pub fn matchable(self) -> $literal {
                self.0.get() as $literal
            }
        }

        impl<const N: usize> Operands<$number<N>, $literal> {
            #[track_caller]
            pub fn alike(self) -> ($number<N>, $number<N>) {
                (self.0, $convert(self.1.get()))
            }
        }

        impl<const N: usize> Operands<$literal, $number<N>> {
            #[track_caller]
            pub fn alike(self) -> ($number<N>, $number<N>) {
                ($convert(self.0.get()), self.1)
            }
        }

        impl<I: Integer, const N: usize> Mixed<$number<N>> for Operands<$number<N>, I> {
            #[track_caller]
            fn alike(self) -> ($number<N>, $number<N>) {
                (self.0, $convert(self.1.get()))
            }
        }

        impl<I: Integer, const N: usize> Mixed<$number<N>> for Operands<I, $number<N>> {
            #[track_caller]
            fn alike(self) -> ($number<N>, $number<N>) {
                ($convert(self.0.get()), self.1)
            }
        }

        impl Operands<$number<16>, $number<16>> {
            /// RustHDL's own product, which has 32 bits.
            pub fn factors(self) -> ($number<16>, $number<16>) {
                (self.0, self.1)
            }
        }

        impl<const N: usize> Factors<$number<N>> for Operands<$number<N>, $number<N>> {
            fn factors(self) -> (Lifted<$number<N>>, $number<N>) {
                (Lifted(self.0), self.1)
            }
        }
    )*};
}

numbers!(Bits: u64, to_bits; Signed: i64, to_signed);

macro_rules! arithmetic {
    ($($name:ident $method:ident $operation:ident),*) => {$(
        impl<T: Number> $name<T> for Lifted<T> {
            type Output = T;

            fn $method(self, other: T) -> T {
                T::wrap(self.0.get().$operation(other.get()))
            }
        }
    )*};
}

arithmetic!(Mul mul wrapping_mul, Div div wrapping_div, Rem rem wrapping_rem);

macro_rules! shifts {
    ($($name:ident $method:ident),*) => {$(
        impl<R: Number, const N: usize> $name<R> for Lifted<Bits<N>> {
            type Output = Bits<N>;

            fn $method(self, amount: R) -> Bits<N> {
                let amount = (amount.get() as u64).min(N as u64);
                // RustHDL's own shift allocates, which would slow every simulation.
                match N {
                    ..64 => (u128::from(self.0.to_u64()).$method(amount) as u64 & !(!0 << (N % 64))).into(),
                    _ => self.0.$method(amount),
                }
            }
        }

        impl<R: Number, const N: usize> $name<R> for Lifted<Signed<N>> {
            type Output = Signed<N>;

            fn $method(self, amount: R) -> Signed<N> {
                Signed::wrap(self.0.get().$method((amount.get() as u64).min(N as u64)))
            }
        }
    )*};
}

shifts!(Shl shl, Shr shr);

impl<'a, T, const M: usize, const N: usize> Children<'a, [[T; M]; N]> {
    pub fn each(self) -> &'a mut [T] {
        self.0.as_flattened_mut()
    }
}

pub trait Mixed<T> {
    fn alike(self) -> (T, T);
}

pub trait Factors<T> {
    fn factors(self) -> (Lifted<T>, T);
}

pub trait PlainOperands<L, R> {
    fn alike(&self) -> (L, R);
    fn factors(&self) -> (L, R);
}

impl<L: Copy, R: Copy> PlainOperands<L, R> for Operands<L, R> {
    #[inline(always)]
    fn alike(&self) -> (L, R) {
        (self.0, self.1)
    }

    #[inline(always)]
    fn factors(&self) -> (L, R) {
        (self.0, self.1)
    }
}

pub trait PlainOperand<T> {
    fn lifted(self) -> T;
    fn matchable(self) -> T;
}

impl<T> PlainOperand<T> for Operand<T> {
    #[inline(always)]
    fn lifted(self) -> T {
        self.0
    }

    #[inline(always)]
    fn matchable(self) -> T {
        self.0
    }
}

pub trait ManyChildren<'a, T> {
    fn each(self) -> &'a mut [T];
}

impl<'a, T, const N: usize> ManyChildren<'a, T> for Children<'a, [T; N]> {
    fn each(self) -> &'a mut [T] {
        self.0
    }
}

impl<'a, T> ManyChildren<'a, T> for Children<'a, Vec<T>> {
    fn each(self) -> &'a mut [T] {
        self.0
    }
}

pub trait OneChild<T> {
    fn each(&mut self) -> Only<'_, T>;
}

impl<T> OneChild<T> for Children<'_, T> {
    #[inline(always)]
    fn each(&mut self) -> Only<'_, T> {
        Only(Some(self.0))
    }
}

/// `std::iter::Once`, but inlined in a build that does not optimise.
pub struct Only<'a, T>(Option<&'a mut T>);

impl<'a, T> Iterator for Only<'a, T> {
    type Item = &'a mut T;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a mut T> {
        self.0.take()
    }
}

/// The traits among which method lookup chooses, with no names that could hide a user's.
pub mod conveniences {
    pub use super::{
        Factors as _, ManyChildren as _, Mixed as _, OneChild as _, PlainOperand as _,
        PlainOperands as _,
    };
}

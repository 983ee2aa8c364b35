//! The twins of the built-in methods. The function itself has already been checked, so these may
//! accept more than the real ones do.

// A twin takes `self` whatever its name, to be found before the one that refuses.
#![allow(clippy::wrong_self_convention)]

use std::marker::PhantomData;

use rust_hdl::prelude::{Bits, Block, Signed};

use super::twin::{BuiltIn, Twin};
use crate::data::Data;

/// These traits, with no names that could hide a user's.
pub mod twins {
    pub use super::{
        BoolTwins as _, CollectionTwins as _, Hardware as _, NumberTwins as _, OptionTwins as _,
    };
}

/// Takes a receiver out of its references, so that its own twin is found before any other.
pub trait Hardware<Kind>: Sized {
    fn as_hardware(&self) -> Self {
        unreachable!("this is only type-checked")
    }
}

impl<T: Data<K>, K> Hardware<(K,)> for T {}
impl<B: Block> Hardware<()> for B {}

macro_rules! twins {
    ($($name:ident $(<const $width:ident>)? ($($argument:ty),*) -> $result:ty;)*) => {$(
        fn $name<$(const $width: usize)?>(self, _: ($($argument,)*))
            -> Twin<$result, BuiltIn<$result>>
        {
            Twin(PhantomData)
        }
    )*};
}

pub trait NumberTwins: Sized {
    type Unsigned;
    type Signed;
    /// What a part of its bits is.
    type Part<const M: usize>;

    twins! {
        min_with_hdl_gen(Self) -> Self;
        max_with_hdl_gen(Self) -> Self;
        clamp_with_hdl_gen(Self, Self) -> Self;
        abs_with_hdl_gen() -> Self;
        signum_with_hdl_gen() -> Self;
        unsigned_abs_with_hdl_gen() -> Self::Unsigned;
        abs_diff_with_hdl_gen(Self) -> Self::Unsigned;
        wrapping_add_with_hdl_gen(Self) -> Self;
        wrapping_add_signed_with_hdl_gen(Self::Signed) -> Self;
        wrapping_sub_with_hdl_gen(Self) -> Self;
        wrapping_mul_with_hdl_gen(Self) -> Self;
        wrapping_neg_with_hdl_gen() -> Self;
        wrapping_abs_with_hdl_gen() -> Self;
        wrapping_shl_with_hdl_gen(u32) -> Self;
        wrapping_shr_with_hdl_gen(u32) -> Self;
        saturating_add_with_hdl_gen(Self) -> Self;
        saturating_add_signed_with_hdl_gen(Self::Signed) -> Self;
        saturating_sub_with_hdl_gen(Self) -> Self;
        saturating_mul_with_hdl_gen(Self) -> Self;
        saturating_neg_with_hdl_gen() -> Self;
        saturating_abs_with_hdl_gen() -> Self;
        checked_add_with_hdl_gen(Self) -> Option<Self>;
        checked_sub_with_hdl_gen(Self) -> Option<Self>;
        is_multiple_of_with_hdl_gen(Self) -> bool;
        count_ones_with_hdl_gen() -> u32;
        any_with_hdl_gen() -> bool;
        all_with_hdl_gen() -> bool;
        xor_with_hdl_gen() -> bool;
        sign_bit_with_hdl_gen() -> bool;
        get_bit_with_hdl_gen(usize) -> bool;
        get_bits_with_hdl_gen<const M>(usize) -> Self::Part<M>;
        replace_bit_with_hdl_gen(usize, bool) -> Self;
        inner_with_hdl_gen() -> Self::Unsigned;
        index_with_hdl_gen() -> usize;
        to_bits_with_hdl_gen<const M>() -> Bits<M>;
        to_signed_bits_with_hdl_gen<const M>() -> Signed<M>;
        to_u8_with_hdl_gen() -> u8;
        to_u16_with_hdl_gen() -> u16;
        to_u32_with_hdl_gen() -> u32;
        to_u64_with_hdl_gen() -> u64;
        to_u128_with_hdl_gen() -> u128;
    }
}

macro_rules! numbers {
    ($([$($generics:tt)*] $unsigned:ty, $signed:ty;)*) => {$(
        impl<$($generics)*> NumberTwins for $unsigned {
            type Unsigned = Self;
            type Signed = $signed;
            type Part<const M: usize> = Bits<M>;
        }

        impl<$($generics)*> NumberTwins for $signed {
            type Unsigned = $unsigned;
            type Signed = Self;
            type Part<const M: usize> = Signed<M>;
        }
    )*};
}

numbers! {
    [] u8, i8; [] u16, i16; [] u32, i32; [] u64, i64; [] u128, i128; [] usize, isize;
    [const N: usize] Bits<N>, Signed<N>;
}

pub trait OptionTwins<T>: Sized {
    twins! {
        is_some_with_hdl_gen() -> bool;
        is_none_with_hdl_gen() -> bool;
        unwrap_with_hdl_gen() -> T;
        unwrap_or_with_hdl_gen(T) -> T;
        or_with_hdl_gen(Self) -> Self;
        take_with_hdl_gen() -> Self;
    }
}

impl<T> OptionTwins<T> for Option<T> {}

pub trait BoolTwins: Sized {
    fn then_some_with_hdl_gen<T>(self, _: (T,)) -> Twin<Option<T>, BuiltIn<Option<T>>> {
        Twin(PhantomData)
    }
}

impl BoolTwins for bool {}

pub trait CollectionTwins: Sized {
    twins! {
        len_with_hdl_gen() -> usize;
        is_empty_with_hdl_gen() -> bool;
    }

    fn contains_with_hdl_gen<T>(self, _: (&T,)) -> Twin<bool, BuiltIn<bool>> {
        Twin(PhantomData)
    }
}

impl<T, const N: usize> CollectionTwins for [T; N] {}
impl<T> CollectionTwins for Vec<T> {}
impl<T> CollectionTwins for std::ops::Range<T> {}
impl<T> CollectionTwins for std::ops::RangeInclusive<T> {}

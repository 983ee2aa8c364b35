//! Puts a block in RustHDL's simulator into a state that is given as bits, such as the emulator's.
//!
//! RustHDL's only way to reach every block mutably is `connect_all`, so `#[derive(LogicBlock)]`
//! restores its fields there, from values that travel in a thread-local variable.

use std::cell::RefCell;
use std::collections::HashMap;

use rust_hdl::prelude::{Atom, Direction, signed_cast};

use crate::prelude::*;
use crate::source::number;

/// Levels, least significant first, by the `id` of their signal. The words of a [`BlockRam`] are end
/// to end, under its `write_data`.
pub type Values = HashMap<usize, Vec<bool>>;

thread_local!(static VALUES: RefCell<Option<Values>> = const { RefCell::new(None) });

/// Sets registers, memories and inputs, and gives back the values that nothing took. Settle it next.
///
/// It reaches the fields of blocks that derive `LogicBlock` from this crate's prelude, but not those
/// whose type is a parameter of the block.
pub fn restore(block: &mut dyn Block, values: Values) -> Values {
    VALUES.set(Some(values));
    block.connect_all();
    VALUES.take().unwrap_or_default()
}

/// A signal's levels, least significant first.
pub fn levels(signal: &dyn Atom) -> Vec<bool> {
    let number = number(&signal.verilog());
    (0..signal.bits() as u64)
        .map(|bit| number.bit(bit))
        .collect()
}

fn take(id: usize) -> Option<Vec<bool>> {
    VALUES.with_borrow_mut(|values| values.as_mut()?.remove(&id))
}

/// A type that can be made from its bits.
pub trait Unpack: Sized {
    const PACKED_BITS: usize;
    fn unpack(bits: Fields) -> Self;
}

/// Bits to be read off field by field.
pub struct Fields<'a>(&'a [bool]);

impl Fields<'_> {
    pub fn field<T: Unpack>(&mut self) -> T {
        T::unpack(Fields(
            self.0.split_off(..T::PACKED_BITS).unwrap_or_default(),
        ))
    }

    /// The number of an enum's variant.
    pub fn variant(&mut self, count: usize) -> usize {
        usize::unpack(Fields(self.0.split_off(..clog2(count)).unwrap_or_default()))
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Unpack for $integer {
            const PACKED_BITS: usize = Self::BITS as usize;
            fn unpack(bits: Fields) -> Self {
                bits.0.iter().rev().fold(0, |number, &level| number << 1 | Self::from(level))
            }
        }
    )*};
}

integers!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);

impl Unpack for bool {
    const PACKED_BITS: usize = 1;
    fn unpack(bits: Fields) -> Self {
        bits.0 == [true]
    }
}

impl Unpack for Clock {
    const PACKED_BITS: usize = 1;
    fn unpack(bits: Fields) -> Self {
        bool::unpack(bits).into()
    }
}

impl<const N: usize> Unpack for Bits<N> {
    const PACKED_BITS: usize = N;
    fn unpack(bits: Fields) -> Self {
        let ones = (0..N).filter(|&place| bits.0.get(place) == Some(&true));
        ones.fold(Self::default(), |word, place| word.replace_bit(place, true))
    }
}

impl<const N: usize> Unpack for Signed<N> {
    const PACKED_BITS: usize = N;
    fn unpack(bits: Fields) -> Self {
        signed_cast(Bits::unpack(bits))
    }
}

impl<T: Unpack, const N: usize> Unpack for [T; N] {
    const PACKED_BITS: usize = N * T::PACKED_BITS;
    fn unpack(mut bits: Fields) -> Self {
        std::array::from_fn(|_| bits.field())
    }
}

impl<T: Unpack> Unpack for Option<T> {
    const PACKED_BITS: usize = 1 + T::PACKED_BITS;
    fn unpack(mut bits: Fields) -> Self {
        (bits.variant(2) == 1).then(|| T::unpack(bits))
    }
}

macro_rules! tuples {
    ($(($($part:ident),*))*) => {$(
        impl<$($part: Unpack),*> Unpack for ($($part,)*) {
            const PACKED_BITS: usize = 0 $(+ $part::PACKED_BITS)*;
            fn unpack(mut bits: Fields) -> Self {
                ($(bits.field::<$part>(),)*)
            }
        }
    )*};
}

tuples!((A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(
    A, B, C, D, E, F
));

/// A field of a block that holds a value.
pub trait Restore {
    fn restore_field(&mut self);
}

/// Method lookup falls back to this for a field that is not [`Restore`].
pub trait NotRestored {
    fn restore_field(&self) {}
}

impl<T> NotRestored for &mut T {}

impl<D: Direction, T: Synth + Unpack> Restore for Signal<D, T> {
    fn restore_field(&mut self) {
        if let Some(bits) = take(self.id()) {
            self.next = T::unpack(Fields(&bits));
        }
    }
}

impl<T: Synth + Unpack> Restore for DFF<T> {
    fn restore_field(&mut self) {
        self.q.restore_field();
    }
}

impl<T: Synth + Unpack> Restore for DFFWithInit<T> {
    fn restore_field(&mut self) {
        self.q.restore_field();
    }
}

impl<D: Synth + Unpack, const N: usize> Restore for BlockRom<D, N> {
    fn restore_field(&mut self) {
        self.data.restore_field();
    }
}

impl<D: Synth + Unpack, const N: usize> Restore for BlockRam<D, N> {
    fn restore_field(&mut self) {
        self.read_data.restore_field();
        if let Some(bits) = take(self.write_data.id()) {
            self.set_words(bits.chunks(D::BITS).map(|word| D::unpack(Fields(word))));
        }
    }
}

impl<R: Restore, const N: usize> Restore for [R; N] {
    fn restore_field(&mut self) {
        self.iter_mut().for_each(R::restore_field);
    }
}

impl<R: Restore> Restore for Vec<R> {
    fn restore_field(&mut self) {
        self.iter_mut().for_each(R::restore_field);
    }
}

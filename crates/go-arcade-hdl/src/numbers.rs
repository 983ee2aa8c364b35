//! What Rust's integers have and RustHDL's `Bits` and `Signed` lack.

use rust_hdl::prelude::{Bits, Signed, signed_cast};

/// An integer, or `Bits` or `Signed` of at most 64 bits.
pub trait Number: Copy {
    const LEAST: i128;
    const MOST: i128;
    fn get(self) -> i128;
    /// Drops the top bits, as `as` does.
    fn wrap(value: i128) -> Self;

    fn saturate(value: i128) -> Self {
        Self::wrap(value.clamp(Self::LEAST, Self::MOST))
    }

    fn checked(value: i128) -> Option<Self> {
        let fits = (Self::LEAST..=Self::MOST).contains(&value);
        fits.then(|| Self::wrap(value))
    }
}

impl<const N: usize> Number for Bits<N> {
    const LEAST: i128 = 0;
    const MOST: i128 = {
        assert!(N <= 64, "this takes at most 64 bits: use `get_bits` first");
        (1 << N) - 1
    };

    fn get(self) -> i128 {
        i128::from(self.to_u64()) & Self::MOST
    }

    fn wrap(value: i128) -> Self {
        ((value & Self::MOST) as u64).into()
    }
}

impl<const N: usize> Number for Signed<N> {
    const LEAST: i128 = -Self::MOST - 1;
    const MOST: i128 = Bits::<N>::MOST >> 1;

    fn get(self) -> i128 {
        self.inner().get() << (128 - N) >> (128 - N)
    }

    fn wrap(value: i128) -> Self {
        signed_cast(Bits::wrap(value))
    }
}

/// One of Rust's own integers.
pub trait Integer: Number {}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Integer for $integer {}

        impl Number for $integer {
            const LEAST: i128 = Self::MIN as i128;
            const MOST: i128 = Self::MAX as i128;

            fn get(self) -> i128 {
                self as i128
            }

            fn wrap(value: i128) -> Self {
                value as Self
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize);

/// Gives `Bits` and `Signed` the arithmetic methods of Rust's integers.
pub trait IntegerMethods: Number {
    /// The type of a distance.
    type Unsigned: Number;

    /// The distance between the two.
    fn abs_diff(self, other: Self) -> Self::Unsigned {
        Number::wrap((self.get() - other.get()).abs())
    }

    /// The same as `+`.
    fn wrapping_add(self, other: Self) -> Self {
        Self::wrap(self.get() + other.get())
    }

    /// The same as `-`.
    fn wrapping_sub(self, other: Self) -> Self {
        Self::wrap(self.get() - other.get())
    }

    /// The low bits of the product.
    fn wrapping_mul(self, other: Self) -> Self {
        Self::wrap(self.get().wrapping_mul(other.get()))
    }

    /// Zero minus this.
    fn wrapping_neg(self) -> Self {
        Self::wrap(-self.get())
    }

    /// The sum, or the nearest number that fits.
    fn saturating_add(self, other: Self) -> Self {
        Self::saturate(self.get() + other.get())
    }

    /// The difference, or the nearest number that fits.
    fn saturating_sub(self, other: Self) -> Self {
        Self::saturate(self.get() - other.get())
    }

    /// The product, or the nearest number that fits.
    fn saturating_mul(self, other: Self) -> Self {
        Self::saturate(self.get().saturating_mul(other.get()))
    }

    /// The sum, if it fits.
    fn checked_add(self, other: Self) -> Option<Self> {
        Self::checked(self.get() + other.get())
    }

    /// The difference, if it fits.
    fn checked_sub(self, other: Self) -> Option<Self> {
        Self::checked(self.get() - other.get())
    }

    /// Whether `divisor` leaves no remainder.
    fn is_multiple_of(self, divisor: Self) -> bool {
        self.get().checked_rem(divisor.get()).unwrap_or(self.get()) == 0
    }
}

impl<const N: usize> IntegerMethods for Bits<N> {
    type Unsigned = Self;
}

impl<const N: usize> IntegerMethods for Signed<N> {
    type Unsigned = Bits<N>;
}

/// The methods of Rust's signed integers, and of `Ord`, which `Signed` does not have.
pub trait SignedMethods: IntegerMethods {
    /// The smaller.
    fn min(self, other: Self) -> Self {
        Self::wrap(self.get().min(other.get()))
    }

    /// The larger.
    fn max(self, other: Self) -> Self {
        Self::wrap(self.get().max(other.get()))
    }

    /// The nearest number from `low` to `high`.
    fn clamp(self, low: Self, high: Self) -> Self {
        Self::wrap(self.get().clamp(low.get(), high.get()))
    }

    /// The size. That of the most negative number wraps round to itself.
    fn abs(self) -> Self {
        Self::wrap(self.get().abs())
    }

    /// The size, which always fits.
    fn unsigned_abs(self) -> Self::Unsigned {
        Number::wrap(self.get().abs())
    }

    /// -1, 0 or 1.
    fn signum(self) -> Self {
        Self::wrap(self.get().signum())
    }
}

impl<const N: usize> SignedMethods for Signed<N> {}

//! A number in decimal digits, which can be shown with no division.

use go_arcade_hdl::prelude::*;

/// From 0 to the largest number of `DIGITS` digits. Each digit takes four flip-flops.
#[derive(LogicStruct, Clone, Copy, Debug, PartialEq)]
pub struct Decimal<const DIGITS: usize> {
    /// The ones come first.
    pub digits: [Bits<4>; DIGITS],
}

impl<const DIGITS: usize> Default for Decimal<DIGITS> {
    fn default() -> Self {
        Self::of(0)
    }
}

impl<const DIGITS: usize> Decimal<DIGITS> {
    /// A constant. Panics if it has too many digits.
    pub fn of(number: u64) -> Self {
        let power = |place: usize| 10_u64.pow(place as u32);
        assert!(
            number < power(DIGITS),
            "{number} has more than {DIGITS} digits"
        );
        let digits = std::array::from_fn(|place| bits(number / power(place) % 10));
        Self { digits }
    }

    /// The number, for tests. This is not hardware.
    pub fn value(self) -> u64 {
        let digits = self.digits.iter().rev();
        digits.fold(0, |number, digit| 10 * number + digit.to_u64())
    }
}

#[hdl_gen]
impl<const DIGITS: usize> Decimal<DIGITS> {
    /// The digit that counts `place` powers of ten: 0 for the ones, 1 for the tens.
    pub fn digit(self, place: usize) -> Bits<4> {
        self.digits[place]
    }

    /// Whether it is 0.
    pub fn is_zero(self) -> bool {
        self.digits.iter().all(|&digit| digit == 0)
    }

    /// Whether every digit is 9.
    pub fn is_full(self) -> bool {
        self.digits.iter().all(|&digit| is_nine(digit))
    }

    /// Whether it is the larger.
    pub fn exceeds(self, other: Self) -> bool {
        self.packed() > other.packed()
    }

    /// Adds 1. After the largest number comes 0.
    pub fn increment(&mut self) {
        for digit in &mut self.digits {
            let carries = is_nine(*digit);
            *digit = if carries { 0 } else { *digit + 1 };
            if !carries {
                break;
            }
        }
    }

    /// Adds 1, but stops at the largest number.
    pub fn count_up(&mut self) {
        if !self.is_full() {
            self.increment();
        }
    }

    /// Takes away `amount`, which is at most 10, but stops at 0.
    pub fn count_down(&mut self, amount: u8) {
        let mut owed = amount as Bits<4>;
        for digit in &mut self.digits {
            let borrows = *digit < owed;
            *digit -= if borrows { owed - 10 } else { owed };
            if !borrows {
                return;
            }
            owed = 1;
        }
        *self = Self::of(0);
    }

    fn packed(self) -> u64 {
        let mut number = 0;
        for digit in self.digits.iter().rev() {
            number = number << 4 | digit.to_u64();
        }
        number
    }
}

/// No other digit has both of nine's bits.
#[hdl_gen]
fn is_nine(digit: Bits<4>) -> bool {
    digit & 9 == 9
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_of_three_digits_counts_as_an_integer_does() {
        for number in 0..1000 {
            let after = |change: &dyn Fn(&mut Decimal<3>)| {
                let mut decimal = Decimal::of(number);
                change(&mut decimal);
                decimal.value()
            };
            assert_eq!(after(&Decimal::increment), (number + 1) % 1000);
            assert_eq!(after(&Decimal::count_up), (number + 1).min(999));
            for amount in 0..=10 {
                let left = number.saturating_sub(amount.into());
                assert_eq!(after(&|decimal| decimal.count_down(amount)), left);
            }
            let (decimal, other) = (Decimal::<3>::of(number), number * 37 % 1000);
            assert_eq!(decimal.exceeds(Decimal::of(other)), number > other);
            assert_eq!(decimal.is_zero(), number == 0);
            assert_eq!(decimal.digit(1), number / 10 % 10);
        }
    }
}

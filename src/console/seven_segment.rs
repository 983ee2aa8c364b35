//! One seven-segment digit.

use go_arcade_hdl::prelude::*;

/// The lit segments of 0 to F. Bit 0 is A, the top; they run clockwise, and G is the middle.
const SHAPES: [u64; 16] = [
    0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f, 0x77, 0x7c, 0x39, 0x5e, 0x79, 0x71,
];

/// Shows a hexadecimal digit, with no delay.
#[derive(LogicBlock, Default)]
pub struct SevenSegment {
    /// The digit.
    pub value: Signal<In, Bits<4>>,
    /// The pins of segments A to G; 0 is lit.
    pub segments: Signal<Out, Bits<7>>,
}

impl Logic for SevenSegment {
    #[hdl_gen]
    fn update(&mut self) {
        self.segments.next = !(SHAPES[self.value.val() as usize] as Bits<7>);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_digit_pulls_its_segments_low() {
        let shapes = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg abcefg cdefg adef bcdeg adefg aefg";
        let mut digit = SevenSegment::default();
        for (value, shape) in shapes.split(' ').enumerate() {
            digit.value.next = value.to_bits();
            assert!(simulate(&mut digit, 10));
            let lit: String = ('a'..='g')
                .zip(0..)
                .filter(|&(_, pin)| !digit.segments.val().get_bit(pin))
                .map(|(name, _)| name)
                .collect();
            assert_eq!(lit, shape, "digit {value:x}");
        }
    }
}

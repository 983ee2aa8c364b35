//! Whether two things touch.

use go_arcade_hdl::prelude::*;

/// A box on the screen, placed as a `Sprite` is. Constant sizes cost least.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Hitbox {
    /// The x of its left column. It wraps round, so 511 is just off the left edge.
    pub left: Bits<9>,
    /// The y of its bottom row.
    pub bottom: Bits<8>,
    /// In pixels, at least 1.
    pub width: u8,
    /// In pixels, at least 1.
    pub height: u8,
}

#[hdl_gen]
impl Hitbox {
    /// Whether they have a pixel in common.
    pub fn overlaps(self, other: Self) -> bool {
        let rise = other.bottom as Bits<9> - self.bottom as Bits<9>;
        meet(self.left - other.left, self.width, other.width)
            && meet(rise, self.height, other.height)
    }
}

/// Whether two spans meet, when the first starts `ahead` of the other. The inverse of a negative
/// number is its size less 1, so one subtraction serves both ways.
#[hdl_gen]
fn meet(ahead: Bits<9>, own_size: u8, other_size: u8) -> bool {
    ahead < other_size as Bits<9> || !ahead < own_size as Bits<9> - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_overlap_when_they_share_a_pixel() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut touching = 0;
        for _ in 0..20_000 {
            let [a, b] = [(); 2].map(|()| {
                let (x, y) = (rng.i32(-30..30), rng.i32(0..40) * [1, 6][rng.usize(..2)]);
                (x, y, rng.i32(1..20), rng.i32(1..20))
            });
            let hitbox = |(x, y, width, height): (i32, i32, i32, i32)| Hitbox {
                left: bits(x as u64 % 512),
                bottom: bits(y as u64),
                width: width as u8,
                height: height as u8,
            };
            let expected = a.0 < b.0 + b.2 && b.0 < a.0 + a.2 && a.1 - a.3 < b.1 && b.1 - b.3 < a.1;
            assert_eq!(hitbox(a).overlaps(hitbox(b)), expected, "{a:?} {b:?}");
            touching += usize::from(expected);
        }
        assert!(touching > 500);
    }
}

//! Cuts a register that holds a struct into its fields, so that a busy field does not keep the
//! others busy, and nothing is joined only to be sliced again.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::nets::Driver;
use super::{Kind, Lowering};
use crate::netlist::json::Net;

/// A register this narrow stays whole if it never holds its value: a colour, an address.
const NARROW: usize = 16;
/// Bits that move this far or less within their register are a shift register, which stays whole.
const LONGEST_SHIFT: usize = 4;

/// What feeds one register. Bit `i` of `apart` and `together` is about its bits `i - 1` and `i`.
struct Sources {
    register: usize,
    apart: Vec<bool>,
    together: Vec<bool>,
    holds: bool,
    /// Runs of a multiplexer's bits: the cell, its first bit, that of the register, and how many.
    multiplexers: FxHashSet<[usize; 4]>,
}

impl Lowering<'_> {
    /// Fills `cuts`, for each flip-flop and for the multiplexers that lead to it.
    pub(super) fn cut_into_fields(&mut self) {
        for register in 0..self.cells.len() {
            let (_, cell, kind) = self.cells[register];
            if !matches!(kind, Kind::FlipFlop | Kind::Latch) {
                continue;
            }
            let width = cell.port("Q").len();
            let mut sources = Sources {
                register,
                apart: vec![false; width],
                together: vec![false; width],
                holds: !cell.port("EN").is_empty(),
                multiplexers: FxHashSet::default(),
            };
            self.follow(&mut sources, cell.port("D"), 0);
            let is_struct = sources.holds || width > NARROW;
            let (mut cuts, mut last) = (BTreeSet::new(), 0);
            for bit in 1..width {
                if is_struct && sources.apart[bit] && !sources.together[bit] || bit == last + 64 {
                    cuts.insert(bit);
                    last = bit;
                }
            }
            for [cell, first, place, bits] in sources.multiplexers {
                let inside = cuts.range(place + 1..place + bits);
                let own = self.cuts.entry(cell).or_default();
                own.extend(inside.map(|cut| cut - place + first));
            }
            self.cuts.insert(register, cuts);
        }
    }

    /// `nets` can become the register's bits from `place` up.
    fn follow(&self, sources: &mut Sources, nets: &[Net], mut place: usize) {
        let driver = |net: &Net| self.drivers.get(net).map(|drivers| drivers[0]);
        let are_neighbours = |low: &Net, high: &Net| match (driver(low), driver(high)) {
            (Some(low), Some(high)) => (low.cell, low.index + 1) == (high.cell, high.index),
            (low, high) => low.is_none() && high.is_none(),
        };
        for (number, run) in nets.chunk_by(are_neighbours).enumerate() {
            sources.apart[place] |= number > 0;
            if let Some(driver) = driver(&run[0]) {
                self.follow_run(sources, driver, place, run.len());
            }
            place += run.len();
        }
    }

    fn follow_run(&self, sources: &mut Sources, first: Driver, place: usize, bits: usize) {
        let (_, cell, kind) = self.cells[first.cell];
        if first.cell == sources.register {
            sources.holds |= first.index == place;
            if (1..=LONGEST_SHIFT).contains(&first.index.abs_diff(place)) {
                sources.together[place.min(first.index) + 1..place.max(first.index) + bits]
                    .fill(true);
            }
        } else if matches!(cell.kind.as_str(), "$mux" | "$pmux" | "$pos" | "$buf")
            && cell.port("A").len() == cell.port("Y").len()
        {
            if (sources.multiplexers).insert([first.cell, first.index, place, bits]) {
                let arms = cell.port("B").chunks(cell.port("A").len());
                for arm in arms.chain([cell.port("A")]) {
                    self.follow(sources, &arm[first.index..][..bits], place);
                }
            }
        } else if kind == Kind::Logic && !super::logic::is_bitwise(&cell.kind) {
            sources.together[place + 1..place + bits].fill(true);
        }
    }

    /// The run of a cell's `width` output bits that holds bit `index`.
    pub(super) fn field(&self, cell: usize, index: usize, width: usize) -> std::ops::Range<usize> {
        let Some(cuts) = self.cuts.get(&cell) else {
            return 0..width;
        };
        let start = cuts.range(..=index).next_back().map_or(0, |cut| *cut);
        start..cuts.range(index + 1..).next().map_or(width, |cut| *cut)
    }
}

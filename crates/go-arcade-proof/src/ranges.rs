//! Claims that a word of registers stays between two bounds.
//!
//! That the top bits of a counter stay 0 does not follow from itself: it takes knowing that the
//! counter never passes the value at which it starts again.

use std::collections::BTreeSet;

use go_arcade_toolchain::json::{Cell, Module, Net, pack};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Bit, Graph, Levels, everywhere};
use crate::words::constant;

const WIDEST: usize = 32;

/// A signed word is counted from its least value, by inverting its sign.
#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub nets: Vec<Net>,
    pub signed: bool,
    pub low: u64,
    pub high: u64,
    /// The bounds that are worth a try.
    pub stops: BTreeSet<u64>,
}

impl Range {
    pub fn most(&self) -> u64 {
        (1 << self.nets.len()) - 1
    }

    pub fn says_nothing(&self) -> bool {
        self.low == 0 && self.high == self.most()
    }

    pub fn widen_to(&mut self, value: u64) {
        let (below, above) = (
            self.stops.range(..=value).last(),
            self.stops.range(value..).next(),
        );
        (self.low, self.high) = (
            self.low.min(*below.unwrap_or(&0)),
            self.high.max(*above.unwrap_or(&self.most())),
        );
    }

    pub fn holds(&self, graph: &mut Graph, word: &[Bit]) -> Bit {
        let under = graph.less(word, &constant(self.low, word.len()));
        let over = graph.less(&constant(self.high, word.len()), word);
        graph.and(!under, !over)
    }

    /// The levels that would put the word out of bounds. It is too high if it has a 1 where the
    /// bound has a 0, and each of the bound's 1s above that.
    pub fn ways_out(&self) -> Vec<Vec<(Net, bool)>> {
        let width = self.nets.len();
        let mut ways = Vec::new();
        for (bound, level) in [(self.high, true), (self.low, false)] {
            let has_level = |place: &usize| (bound >> place & 1 == 1) == level;
            let bit = |place| {
                (
                    self.nets[place],
                    level ^ (self.signed && place == width - 1),
                )
            };
            for place in (0..width).filter(|place| !has_level(place)) {
                let places = [place]
                    .into_iter()
                    .chain((place + 1..width).filter(has_level));
                ways.push(places.map(bit).collect());
            }
        }
        ways
    }

    /// The trials in which `word` is out of bounds.
    pub fn broken_in(&self, word: &[Bit], nodes: &[Levels]) -> Levels {
        let (mut under, mut over) = (0, 0);
        for (place, bit) in word.iter().enumerate() {
            let level = bit.levels(nodes);
            let [low, high] =
                [self.low, self.high].map(|bound| everywhere(bound >> place & 1 == 1));
            under = !level & low | (!level | low) & under;
            over = level & !high | (level | !high) & over;
        }
        under | over
    }
}

/// An empty range for each word of `registers` that is compared with a constant, perhaps after some sums.
pub(crate) fn candidates(source: &Module, registers: &FxHashSet<Net>) -> Vec<Range> {
    let mut readers: FxHashMap<Net, Vec<&Cell>> = FxHashMap::default();
    let mut words = BTreeSet::new();
    for cell in source.cells.values() {
        for net in ["A", "B"].iter().flat_map(|port| cell.port(port)) {
            readers.entry(*net).or_default().push(cell);
        }
        if is_comparison(cell) || is_sum(cell) || cell.kind == "$mux" {
            words.extend(["A", "B"].map(|port| without_extension(cell.port(port))));
        }
    }
    words.extend(source.netnames.values().map(|wire| &wire.bits[..]));
    words.retain(|word| {
        (2..=WIDEST).contains(&word.len()) && word.iter().all(|net| registers.contains(net))
    });

    let mut ranges = Vec::new();
    for word in words {
        let (most, sign) = ((1u64 << word.len()) - 1, 1u64 << (word.len() - 1));
        let limits = limits(word[0], &readers);
        let may_be_signed = limits
            .iter()
            .any(|&(limit, signed)| signed || limit & sign != 0);
        for signed in [false, true] {
            if limits.is_empty() || signed && !may_be_signed {
                continue;
            }
            let near = limits
                .iter()
                .flat_map(|&(limit, _)| [limit.wrapping_sub(1), limit, limit.wrapping_add(1)]);
            let powers = (0..word.len()).flat_map(|bits| {
                [
                    (1u64 << bits) - 1,
                    (1u64 << bits).wrapping_neg() * u64::from(signed),
                ]
            });
            ranges.push(Range {
                nets: word.to_vec(),
                signed,
                low: most,
                high: 0,
                stops: near
                    .chain(powers)
                    .map(|stop| stop & most ^ (sign * u64::from(signed)))
                    .collect(),
            });
        }
    }
    ranges
}

fn is_comparison(cell: &Cell) -> bool {
    matches!(
        &cell.kind[..],
        "$eq" | "$ne" | "$lt" | "$le" | "$gt" | "$ge" | "$logic_not" | "$reduce_bool"
    )
}

fn is_sum(cell: &Cell) -> bool {
    matches!(&cell.kind[..], "$add" | "$sub")
}

/// Without the zeros, or the copies of its sign, at its top.
fn without_extension(mut word: &[Net]) -> &[Net] {
    while let [rest @ .., top] = word
        && (top.number().is_none() || rest.last() == Some(top))
    {
        word = rest;
    }
    word
}

/// The constants that the word which starts with `first` is compared with, and whether as signed.
fn limits(first: Net, readers: &FxHashMap<Net, Vec<&Cell>>) -> BTreeSet<(u64, bool)> {
    let mut limits = BTreeSet::new();
    let (mut waiting, mut seen) = (vec![first], FxHashSet::default());
    while let Some(net) = waiting.pop() {
        for cell in readers.get(&net).into_iter().flatten() {
            let (a, b, result) = (cell.port("A"), cell.port("B"), cell.port("Y"));
            if is_comparison(cell) {
                let other = if a.first() == Some(&net) { b } else { a };
                if other.iter().all(|net| net.number().is_none()) {
                    let signed = cell.flag("A_SIGNED");
                    let extension = std::iter::repeat(other.last().filter(|_| signed));
                    let digits = other.iter().map(Some).chain(extension);
                    limits.insert((
                        pack(digits.map(|net| net == Some(&Net::Constant('1')))),
                        signed,
                    ));
                }
            } else if is_sum(cell) || cell.kind.ends_with("mux") {
                let operands = a
                    .iter()
                    .zip(result)
                    .chain(b.iter().zip(result.iter().cycle()));
                let results = operands
                    .filter(|&(operand, _)| *operand == net)
                    .map(|(_, &result)| result);
                waiting.extend(results.filter(|&result| seen.insert(result)));
            }
        }
    }
    limits
}

//! One random change to a circuit that keeps what it does.

use fastrand::Rng;

use crate::cell::{Cell, Controls, FlipFlop, HIGH, LOW, LUT_DELAY, Lut, Signal};
use crate::circuit::Circuit;
use crate::split::{Split, split};
use crate::support::{Search, Support, Wanted, any_member, members};
use crate::truth::Truth;
use crate::window::{Places, Window};

/// No path may grow longer than this, which is about 17 ns.
pub(crate) const LONGEST_PATH: u16 = 14 * LUT_DELAY;
const SPLIT_TRIES: u32 = 12;

/// Rewrites the cell in the centre of an open window, on trial.
pub(crate) struct Rewrite<'a> {
    pub circuit: &'a mut Circuit,
    pub window: &'a Window,
    pub centre: Signal,
    pub rng: &'a mut Rng,
}

impl Rewrite<'_> {
    /// `None` if it found no other way to compute the cell.
    pub fn apply(&mut self) -> Option<()> {
        match self.circuit.cell(self.centre) {
            Cell::Lut(lut) => self.rewrite_lut(lut),
            Cell::FlipFlop(flip_flop) => self.rewrite_flip_flop(flip_flop),
            _ => None,
        }
    }

    fn rewrite_lut(&mut self, old: Lut) -> Option<()> {
        let matters = self.window.where_it_matters(self.circuit, self.centre);
        let wanted = Wanted::new(
            *self.window.truth(self.centre),
            matters & self.window.possible,
        );
        let lut = self.compute(wanted, old, self.window.delay_after(self.centre), true)?;
        match lut.as_wire() {
            Some(signal) => self.circuit.bypass(self.centre, signal),
            None => self.circuit.replace(self.centre, Cell::Lut(lut)),
        }
        Some(())
    }

    fn rewrite_flip_flop(&mut self, old: FlipFlop) -> Option<()> {
        let truth = |signal| *self.window.truth(signal);
        let (enable, reset) = (truth(old.controls.enable), truth(old.controls.reset));
        let data = self.window.output_of(old.data);
        let loaded = if old.reset_value {
            data | reset
        } else {
            data & !reset
        };
        let next = enable & loaded | !enable & truth(self.centre);

        let mut new = old;
        // The flip-flops along a carry chain share tiles, so they must keep sharing their controls.
        if old.data.pinned == 0 && self.rng.bool() {
            new.reset_value = self.rng.bool();
            new.controls = self.choose_controls(next, old.controls, new.reset_value);
        }
        let wanted = Wanted::new(next, self.window.loads(new.controls) & self.window.possible);
        new.data = self.compute(wanted, old.data, 0, new.controls == old.controls)?;
        self.circuit.replace(self.centre, Cell::FlipFlop(new));
        Some(())
    }

    /// Any enable that is high wherever the value changes, and any reset that agrees with `next`.
    fn choose_controls(&mut self, next: Truth, old: Controls, reset_value: bool) -> Controls {
        let (window, usable) = (self.window, self.usable(0));
        let mut choose = |old: Signal, none: Signal, suits: &dyn Fn(Truth) -> bool| {
            if self.rng.bool() && suits(*window.truth(old)) {
                return old;
            }
            let suitable = members(usable).filter(|&place| suits(window.truths[place]));
            let options = suitable.fold(1 << none, |set, place| set | 1 << place);
            window.signals[any_member(options, self.rng)]
        };
        let changes = (next ^ *window.truth(self.centre)) & window.possible;
        let enable = choose(old.enable, HIGH, &|enable| (changes & !enable).is_never());
        let forbidden =
            window.possible & *window.truth(enable) & if reset_value { !next } else { next };
        let reset = choose(old.reset, LOW, &|reset| (reset & forbidden).is_never());
        Controls { enable, reset }
    }

    /// A LUT for `wanted` to take the place of `old`, perhaps with a new LUT before it.
    fn compute(
        &mut self,
        wanted: Wanted,
        old: Lut,
        delay_after: u16,
        must_differ: bool,
    ) -> Option<Lut> {
        let window = self.window;
        let mut allowed = self.usable(delay_after);
        let mut freed = None;
        if let Some(&dropped) = self
            .rng
            .choice(&old.inputs()[old.pinned.into()..])
            .filter(|_| must_differ)
        {
            allowed &= !(1 << window.place(dropped)?);
            let is_only_reader = self.circuit.readers[dropped as usize].len() == 1;
            freed = self
                .circuit
                .cell(dropped)
                .logic()
                .filter(|_| is_only_reader);
        }
        // The only reader of a sum can take its place beside the carry.
        let in_chain = freed.filter(|_| old.pinned == 0).unwrap_or(old);
        let pinned = in_chain.inputs()[..in_chain.pinned.into()].iter();
        let fixed: Vec<_> = pinned
            .map(|&signal| window.place(signal))
            .collect::<Option<_>>()?;

        let mut search = Search::new(&window.truths, wanted, self.rng);
        if let Some(support) = search.find(&fixed, allowed, 4, self.rng) {
            let mut lut = self.single_lut(&support);
            lut.pinned = in_chain.pinned;
            return Some(lut);
        }
        // A LUT more is seldom kept, so it is seldom tried.
        if !fixed.is_empty() || freed.is_none() && self.rng.u8(..10) != 0 {
            return None;
        }
        let support = search.find(&[], allowed, self.rng.usize(5..=7), self.rng)?;
        match support.places.len() {
            ..=4 => Some(self.single_lut(&support)),
            _ => self.two_luts(&support, delay_after),
        }
    }

    /// Adds the first to the circuit, and gives the second.
    fn two_luts(&mut self, support: &Support, delay_after: u16) -> Option<Lut> {
        let early = self.usable(delay_after + LUT_DELAY);
        let is_early = |place: &usize| early >> place & 1 == 1;
        let mut splits = (0..SPLIT_TRIES).filter_map(|_| split(support, self.rng));
        let Split { inner, outer } = splits.find(|split| split.inner.0.iter().all(is_early))?;
        let mut inputs = self.signals(&outer.0);
        inputs.push(self.circuit.add(Lut::new(&self.signals(&inner.0), inner.1)));
        Some(Lut::new(&inputs, outer.1))
    }

    fn single_lut(&mut self, support: &Support) -> Lut {
        let free = !(support.ones | support.zeros) as u16;
        let filling = [0, !0, self.rng.u16(..)][self.rng.usize(..3)];
        Lut::new(
            &self.signals(&support.places),
            support.ones as u16 | free & filling,
        )
    }

    fn signals(&self, places: &[usize]) -> Vec<Signal> {
        places
            .iter()
            .map(|&place| self.window.signals[place])
            .collect()
    }

    /// The signals that the centre may read without making a loop, a slow path or a break in a chain.
    fn usable(&self, delay_after: u16) -> Places {
        let cell = self.circuit.cell(self.centre);
        let own_delay = cell
            .logic()
            .map_or(0, |_| self.window.delay_after(self.centre));
        let present = self.circuit.latest_input(cell) + own_delay;
        let limit = present.max(LONGEST_PATH - LUT_DELAY);
        let signals = self.window.signals.iter().enumerate().skip(2);
        let usable = signals.filter(|&(_, &signal)| {
            !self.window.is_downstream(signal)
                && !matches!(self.circuit.cell(signal), Cell::Carry(_))
                && self.circuit.arrival[signal as usize] + delay_after <= limit
        });
        usable.fold(0, |set, (place, _)| set | 1 << place)
    }
}

//! The logic around one cell, with the truth table of each of its signals.
//!
//! The window's inputs take every combination of values, so what holds in it holds in the circuit.

use fastrand::Rng;

use crate::cell::{Cell, Controls, HIGH, Impossible, LOW, Lut, Signal};
use crate::circuit::Circuit;
use crate::truth::{Truth, VARIABLES};

/// A set of a window's signals, by their places in it.
pub(crate) type Places = u64;
const CAPACITY: usize = Places::BITS as usize;

/// What the last window found out about a signal of the circuit.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// The number of the last window that it was in.
    inside: u32,
    place: u8,
    /// The number of the last window whose centre it depended on.
    downstream: u32,
    /// The delay from it to the clock edge, if it is downstream.
    delay_after: u16,
}

pub(crate) struct Window {
    pub signals: Vec<Signal>,
    pub truths: Vec<Truth>,
    /// The rows that can occur.
    pub possible: Truth,
    /// By the first signal of each.
    impossible: Vec<Vec<Impossible>>,
    /// Whether it holds all that decides if the centre's readers notice a change of the centre.
    sees_readers: bool,
    inputs: Vec<Signal>,
    marks: Vec<Mark>,
    number: u32,
}

impl Window {
    pub fn new(impossible: &[Impossible]) -> Self {
        let mut by_signal = Vec::new();
        for levels in impossible {
            if let Some(&(first, _)) = levels.first() {
                by_signal.resize(by_signal.len().max(first as usize + 1), Vec::new());
                by_signal[first as usize].push(levels.clone());
            }
        }
        Self {
            signals: Vec::new(),
            truths: Vec::new(),
            possible: Truth::ALWAYS,
            impossible: by_signal,
            sees_readers: false,
            inputs: Vec::new(),
            marks: Vec::new(),
            number: 0,
        }
    }

    /// Surrounds `centre`, a LUT or a flip-flop.
    pub fn open(&mut self, circuit: &Circuit, centre: Signal, rng: &mut Rng) {
        self.number += 1;
        self.marks.resize(circuit.cells.len(), Mark::default());
        self.signals.clear();
        self.inputs.clear();
        for constant in [LOW, HIGH] {
            self.include(constant);
        }
        self.inputs.clear();

        let cell = circuit.cell(centre);
        self.include(centre);
        self.sees_readers = false;
        if let Cell::Lut(_) = cell {
            self.mark_downstream(circuit, centre);
            self.inputs.clear();
        }
        cell.reads().for_each(|input| self.include(input));
        // Leaving the readers out now and then makes room to look further upstream.
        if matches!(cell, Cell::Lut(_)) && rng.u8(..10) != 0 {
            self.include_readers_inputs(circuit, centre);
        }
        self.grow_upstream(circuit, rng);
        self.simulate(circuit);
        self.possible = self.possible_rows();
        self.grow_sideways(circuit);
    }

    fn possible_rows(&self) -> Truth {
        let lists = self
            .inputs
            .iter()
            .filter_map(|&input| self.impossible.get(input as usize));
        let rows = lists.flatten().filter_map(|levels| {
            levels
                .iter()
                .try_fold(Truth::ALWAYS, |rows, &(signal, level)| {
                    let high = self.truths[self.place(signal)?];
                    Some(rows & if level { high } else { !high })
                })
        });
        rows.fold(Truth::ALWAYS, |possible, rows| possible & !rows)
    }

    pub fn place(&self, signal: Signal) -> Option<usize> {
        let mark = self.marks[signal as usize];
        (mark.inside == self.number).then_some(mark.place.into())
    }

    pub fn truth(&self, signal: Signal) -> &Truth {
        &self.truths[usize::from(self.marks[signal as usize].place)]
    }

    /// Whether it is the centre, a LUT, or follows it within a clock.
    pub fn is_downstream(&self, signal: Signal) -> bool {
        self.marks[signal as usize].downstream == self.number
    }

    /// The longest delay from a downstream signal to the clock edge.
    pub fn delay_after(&self, signal: Signal) -> u16 {
        self.marks[signal as usize].delay_after
    }

    pub fn output_of(&self, lut: Lut) -> Truth {
        self.output_with(lut, LOW, &Truth::NEVER)
    }

    /// Where a flip-flop loads its data.
    pub fn loads(&self, controls: Controls) -> Truth {
        *self.truth(controls.enable) & !*self.truth(controls.reset)
    }

    /// Where the value of the centre, a LUT, makes a difference to anything.
    pub fn where_it_matters(&self, circuit: &Circuit, centre: Signal) -> Truth {
        if !self.sees_readers {
            return Truth::ALWAYS;
        }
        let opposite = !*self.truth(centre);
        let notices = |lut| self.output_of(lut) ^ self.output_with(lut, centre, &opposite);
        let readers = circuit.readers[centre as usize].iter();
        readers.fold(Truth::NEVER, |matters, &reader| {
            match circuit.cell(reader) {
                Cell::Lut(lut) => matters | notices(lut),
                Cell::FlipFlop(flip_flop) => {
                    let Controls { enable, reset } = flip_flop.controls;
                    match enable == centre || reset == centre {
                        true => Truth::ALWAYS,
                        false => matters | notices(flip_flop.data) & self.loads(flip_flop.controls),
                    }
                }
                _ => Truth::ALWAYS,
            }
        })
    }

    fn output_with(&self, lut: Lut, changed: Signal, value: &Truth) -> Truth {
        let input = |number: usize| match lut.inputs().get(number) {
            None => &Truth::NEVER,
            Some(&signal) if signal == changed => value,
            Some(&signal) => self.truth(signal),
        };
        Truth::look_up(lut.table, [0, 1, 2, 3].map(input))
    }

    fn mark_downstream(&mut self, circuit: &Circuit, signal: Signal) -> u16 {
        if !self.is_downstream(signal) {
            let mut longest = 0;
            for &reader in &circuit.readers[signal as usize] {
                let cell = circuit.cell(reader);
                let after = cell
                    .logic()
                    .map_or(0, |_| self.mark_downstream(circuit, reader));
                longest = longest.max(cell.delay() + after);
            }
            self.marks[signal as usize].downstream = self.number;
            self.marks[signal as usize].delay_after = longest;
        }
        self.delay_after(signal)
    }

    fn include(&mut self, signal: Signal) {
        if self.place(signal).is_none() {
            let mark = &mut self.marks[signal as usize];
            (mark.inside, mark.place) = (self.number, self.signals.len() as u8);
            self.signals.push(signal);
            self.inputs.push(signal);
        }
    }

    fn count_missing(&self, signals: impl Iterator<Item = Signal>) -> usize {
        signals
            .filter(|&signal| self.place(signal).is_none())
            .count()
    }

    fn include_readers_inputs(&mut self, circuit: &Circuit, centre: Signal) {
        let readers = &circuit.readers[centre as usize];
        let (signals, inputs) = (self.signals.len(), self.inputs.len());
        for input in readers
            .iter()
            .flat_map(|&reader| circuit.cell(reader).reads())
        {
            self.include(input);
            if self.inputs.len() > VARIABLES {
                for signal in self.signals.drain(signals..) {
                    self.marks[signal as usize].inside = 0;
                }
                return self.inputs.truncate(inputs);
            }
        }
        self.sees_readers = true;
    }

    /// Replaces inputs of the window by their own inputs, those that add fewest first.
    fn grow_upstream(&mut self, circuit: &Circuit, rng: &mut Rng) {
        while self.signals.len() + 4 <= CAPACITY / 2 {
            let options = self
                .inputs
                .iter()
                .enumerate()
                .filter_map(|(index, &signal)| {
                    let lut = circuit.cell(signal).logic()?;
                    let added = self.count_missing(lut.inputs().iter().copied());
                    let fits = self.inputs.len() - 1 + added <= VARIABLES;
                    fits.then(|| (8 * added + rng.usize(..24), index, lut))
                });
            let Some((_, index, lut)) = options.min_by_key(|(rank, ..)| *rank) else {
                break;
            };
            self.inputs.swap_remove(index);
            lut.inputs().iter().for_each(|&input| self.include(input));
        }
    }

    fn simulate(&mut self, circuit: &Circuit) {
        self.signals[2..]
            .sort_unstable_by_key(|&signal| (circuit.arrival[signal as usize], signal));
        self.truths.clear();
        self.truths.extend([Truth::NEVER, Truth::ALWAYS]);
        for place in 2..self.signals.len() {
            let signal = self.signals[place];
            self.marks[signal as usize].place = place as u8;
            let truth = match self.inputs.iter().position(|&input| input == signal) {
                Some(number) => Truth::variable(number),
                None => self.output_of(circuit.cell(signal).logic().expect("only logic is opened")),
            };
            self.truths.push(truth);
        }
    }

    /// Adds the LUTs elsewhere that read only signals of the window.
    fn grow_sideways(&mut self, circuit: &Circuit) {
        let mut place = 2;
        while let Some(&signal) = self.signals.get(place) {
            for &reader in &circuit.readers[signal as usize] {
                if let Cell::Lut(lut) = circuit.cell(reader)
                    && self.signals.len() < CAPACITY
                    && self.place(reader).is_none()
                    && !self.is_downstream(reader)
                    && self.count_missing(lut.inputs().iter().copied()) == 0
                {
                    self.truths.push(self.output_of(lut));
                    self.include(reader);
                }
            }
            place += 1;
        }
    }
}

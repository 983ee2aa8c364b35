//! Rewrites an iCE40 netlist in fewer logic cells.
//!
//! A LUT mapper counts LUTs, but the chip counts cells: each flip-flop comes with a free LUT, an
//! enable and a reset, and its LUT does not matter while it is disabled or reset. This crate uses
//! all of that, by simulated annealing:
//!
//! 1. Open a *window* on the logic around one cell, and tabulate all of its signals.
//! 2. Find another *support*: other signals from which one or two LUTs compute that cell.
//! 3. Keep the *rewrite* if the circuit got cheaper, or dearer by less than a falling tolerance.
//!
//! Registers stay as they are, and each gets the same next value in every possible state.

mod cell;
mod circuit;
mod rewrite;
mod split;
mod support;
#[cfg(test)]
mod tests;
mod truth;
mod window;

use fastrand::Rng;

pub use cell::{Cell, Controls, FlipFlop, HIGH, Impossible, LOW, LUT_DELAY, Lut, Signal};
use circuit::Circuit;
use rewrite::Rewrite;
use window::Window;

/// How often each cell is visited. Four times as many rounds gain about 1%.
const ROUNDS: usize = 600;
/// A large circuit gets fewer rounds, which keeps it to a few seconds.
const MOST_VISITS: usize = 500_000;
const TRIES_PER_VISIT: u32 = 4;
/// A rise in cost of this much is half as likely to be kept as none, at the start and at the end.
const HEAT: [usize; 2] = [20, 4];

/// The same circuit in fewer cells. The same `cells` always give the same result.
///
/// `cells` starts with the inputs [`LOW`] and [`HIGH`], and has no loop that lacks a flip-flop.
/// Inputs, outputs and flip-flops keep their indices.
pub fn shrink(cells: &[Cell], impossible: &[Impossible]) -> Vec<Cell> {
    let mut circuit = Circuit::new(cells);
    let mut window = Window::new(impossible);
    let rng = &mut Rng::with_seed(1);
    let rounds = ROUNDS.min(MOST_VISITS / cells.len());
    for rounds_left in (1..=rounds).rev() {
        // Whole numbers, in sixteenths, give the same result on every computer.
        let [hot, cold] = HEAT.map(|heat| 16 * heat);
        let heat = (cold + (hot - cold) * rounds_left / rounds) as i32;
        for centre in 0..circuit.cells.len() as Signal {
            if matches!(circuit.cell(centre), Cell::Lut(_) | Cell::FlipFlop(_)) {
                window.open(&circuit, centre, rng);
                visit(&mut circuit, &window, centre, heat, rng);
            }
        }
    }
    circuit.cells
}

fn visit(circuit: &mut Circuit, window: &Window, centre: Signal, heat: i32, rng: &mut Rng) {
    for _ in 0..TRIES_PER_VISIT {
        let halvings = 16 * rng.u32(..).leading_zeros() as i32 + rng.i32(0..16);
        let limit = circuit.cost + heat * halvings / 256;
        let mut rewrite = Rewrite {
            circuit,
            window,
            centre,
            rng,
        };
        if rewrite.apply().is_some() && circuit.cost <= limit {
            return circuit.keep_changes();
        }
        circuit.undo_changes();
    }
}

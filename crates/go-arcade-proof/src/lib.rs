//! Proves that an iCE40 netlist is the circuit of its source, for all inputs and for ever from power-on.
//!
//! # Method
//!
//! 1. Both netlists become one graph of multiplexers (`read`, `model`). Clocks are signals like any
//!    other, and every word of every memory takes part.
//! 2. The **claims** start as "no register ever changes" and "each word keeps its start value".
//! 3. Simulation (`trials`) and a SAT solver (`step`) look for a state in which the claims hold, and
//!    a step after which they do not. Each such step weakens them: to "these registers are equal",
//!    and "this word stays between these bounds".
//! 4. When there is no such step, the claims hold for ever, by `induction`. It remains to show that
//!    they make each pin of the chip equal to the source's.
//!
//! Names play no part, except in messages and [`Retimed`]'s hints. Run on the source alone, the same
//! induction gives the [`Facts`] that let synthesis leave out register bits that never change.

#![warn(missing_docs)]

mod claims;
mod doubt;
mod facts;
mod graph;
mod induction;
mod model;
mod ranges;
mod read;
mod retimed;
mod settle;
mod solver;
mod step;
mod trials;
mod words;

use anyhow::Result;
use go_arcade_toolchain::json::{Module, Net};
use rustc_hash::FxHashMap;

use claims::Claims;
use graph::LOW;
use induction::{Effort, Induction};
use model::{Model, Side};
use read::{Guide, read};

pub use doubt::Doubt;
pub use facts::Facts;
pub use retimed::Retimed;
pub use settle::settle;

/// About a minute's worth in all. The largest game needs under a twentieth.
const EFFORT: Effort = Effort {
    on_each: 400_000,
    in_all: 1_500_000,
};

/// Fails with a [`Doubt`] unless `chip` drives each pin as the [settled](settle) `source` does.
///
/// Each port of the netlists has one bit, and the same name in all. `facts` are proved again.
pub fn prove(source: &Module, facts: &Facts, retimed: Retimed, chip: &Module) -> Result<()> {
    with_deep_stack(|| {
        let mut model = Model::default();
        let nets = read(&mut model, retimed.netlist, Side::Retimed, None)?;
        let moved = retimed.moved_registers(source, &nets, &model);
        read(
            &mut model,
            source,
            Side::Source,
            Some(&Guide { retimed, moved }),
        )?;
        read(&mut model, chip, Side::Chip, None)?;
        model.states.sort_by_key(|state| state.side);

        let mut induction = Induction::run(&model, Claims::new(&model, &facts.ranges), EFFORT);
        let outputs = model
            .outputs
            .iter()
            .map(|(name, bits)| (name, bits.map(|bit| bit.unwrap_or(LOW))));
        let output = { outputs }.find(|(_, pair)| !induction.are_equal(*pair));
        let moved = model
            .retimings
            .iter()
            .find(|(_, pair)| !induction.are_equal(*pair));
        if output.is_none() && moved.is_none() {
            return Ok(());
        }
        let register = moved.map(|(name, _)| name.clone());
        Err(Doubt {
            register: doubt::first_register(&model, &induction.claims).or(register),
            output: output.map(|(name, _)| name.clone()),
            gave_up: induction.gave_up,
        }
        .into())
    })
}

/// The name of each net that has one: that deepest in the hierarchy, on the narrowest wire.
fn names(module: &Module) -> FxHashMap<Net, String> {
    let mut wires = Vec::from_iter(
        module
            .netnames
            .iter()
            .filter(|(name, _)| !name.starts_with('$')),
    );
    wires.sort_by_key(|(name, wire)| {
        (
            name.matches(['.', '$']).count(),
            usize::MAX - wire.bits.len(),
        )
    });
    let mut names = FxHashMap::default();
    for (name, wire) in wires {
        for (index, &net) in (wire.offset..).zip(&wire.bits) {
            let is_scalar = wire.bits.len() == 1;
            names.insert(
                net,
                if is_scalar {
                    name.clone()
                } else {
                    format!("{name}[{index}]")
                },
            );
        }
    }
    names
}

/// Gives room to recurse along the longest chain of logic.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(256 << 20)
            .spawn_scoped(scope, work);
        let outcome = thread.expect("a thread can be started").join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

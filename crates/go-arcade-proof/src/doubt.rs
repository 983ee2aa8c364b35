//! Why there is no proof.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::claims::Claims;
use crate::model::{Kind, Model, Side, State};

/// The netlists may differ. Names are those of the netlists.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// The first register or memory that could not be kept in step.
    pub register: Option<String>,
    /// The first output that could not.
    pub output: Option<String>,
    /// Whether the solver found a question too hard, so that the netlists may well be the same.
    pub gave_up: bool,
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.register, &self.output) {
            (Some(register), Some(output)) => {
                write!(formatter, "`{register}` is in doubt, and with it {output}")
            }
            (Some(register), None) => write!(formatter, "`{register}` is in doubt"),
            (None, output) => write!(
                formatter,
                "{} is in doubt",
                output.as_deref().unwrap_or("it")
            ),
        }
    }
}

impl std::error::Error for Doubt {}

/// Replays the claims' history to where a register first parted from its namesake in the other
/// form or, as the chip has few of the names, from its last equal there.
pub(crate) fn first_register(model: &Model, claims: &Claims) -> Option<String> {
    let (states, live) = (&model.states, model.live_nodes());
    let registers = |side| {
        let all = states.iter().enumerate();
        let registers =
            all.filter(move |(_, state)| (state.side, state.kind) == (side, Kind::Register));
        registers.filter_map(|(index, state)| Some((state.name.as_ref()?, index)))
    };
    let sources: FxHashMap<_, _> = registers(Side::Source).collect();
    let namesakes =
        registers(Side::Chip).filter_map(|(name, chip)| Some((chip, *sources.get(name)?)));
    let namesakes = Vec::from_iter(namesakes);

    let mut leaders = vec![None; states.len()];
    for moves in &claims.history {
        for &(state, leader) in moves {
            leaders[state] = Some(leader);
        }
        let parted = namesakes
            .iter()
            .filter(|&&(chip, source)| leaders[chip] != leaders[source]);
        let groups: FxHashSet<_> = states
            .iter()
            .map(|state| state.side)
            .zip(&leaders)
            .collect();
        let is_alone = |(state, leader): &(&State, &Option<usize>)| {
            let lacks = |side| leader.is_some() && !groups.contains(&(side, *leader));
            match state.side {
                Side::Source => lacks(Side::Chip) && live[state.variable.node()],
                Side::Retimed => false,
                Side::Chip => lacks(Side::Source) && lacks(Side::Retimed),
            }
        };
        let alone = states
            .iter()
            .zip(&leaders)
            .filter(is_alone)
            .map(|(state, _)| state);
        let mut suspects = parted.map(|&(chip, _)| &states[chip]).chain(alone);
        if let Some(name) = suspects.find_map(|state| state.name.clone()) {
            return Some(name);
        }
    }
    None
}

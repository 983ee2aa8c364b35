//! What is always true of the source's registers, and the smaller design that this allows.

use std::collections::BTreeSet;

use anyhow::Result;
use go_arcade_toolchain::json::{Module, Net, Wire};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::claims::Claims;
use crate::induction::{Effort, Induction};
use crate::model::{Model, Side};
use crate::ranges::{self, Range};
use crate::read::read;
use crate::settle::{fed_by_memories, starts};
use crate::with_deep_stack;

/// Far less than the proof has, which must find all of this again.
const EFFORT: Effort = Effort {
    on_each: 2_000,
    in_all: 100_000,
};

/// What holds of a design's registers for ever from power-on, whatever its inputs do.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// Each register bit that always equals a constant or another bit.
    equals: FxHashMap<Net, Net>,
    pub(crate) ranges: Vec<Range>,
}

impl Facts {
    /// Studies a [settled](crate::settle) source.
    pub fn of(source: &Module) -> Result<Self> {
        with_deep_stack(|| {
            let mut model = Model::default();
            read(&mut model, source, Side::Source, None)?;
            // Synthesis may move these into a block RAM, where no claim can follow them.
            let movable = fed_by_memories(source, true);
            // An asynchronous reset comes between these and their outputs.
            let cells = source.cells.values().filter(|cell| cell.kind == "$dff");
            let plain: FxHashSet<_> = cells.flat_map(|cell| cell.port("Q")).copied().collect();
            let fixed = plain.difference(&movable).copied().collect();
            let nets: FxHashMap<_, _> = (model.registers.iter())
                .map(|(&net, bit)| (bit.node(), (net, bit.is_inverted())))
                .collect();
            let register = |state: usize| nets.get(&model.states[state].variable.node()).copied();

            let mut claims = Claims::new(&model, &ranges::candidates(source, &fixed));
            for (state, alone) in claims.loners.iter_mut().enumerate() {
                *alone = register(state).is_some_and(|(net, _)| !fixed.contains(&net));
            }
            let claims = Induction::run(&model, claims, EFFORT).claims;

            let (mut equals, mut firsts) = (FxHashMap::default(), FxHashMap::default());
            for (state, leader) in claims.leaders.iter().enumerate() {
                if let Some((net, start)) = register(state).filter(|(net, _)| plain.contains(net)) {
                    let same = match leader {
                        None => Net::Constant(if start { '1' } else { '0' }),
                        Some(leader) => *firsts.entry((leader, start)).or_insert(net),
                    };
                    equals.extend((same != net).then_some((net, same)));
                }
            }
            let ranges = claims.bounds.into_iter().map(|bound| bound.range);
            let ranges = ranges.filter(|range| !range.says_nothing()).collect();
            Ok(Self { equals, ranges })
        })
    }

    /// Sets of register bits, each with a level, that never have those levels all at once.
    pub fn impossible(&self) -> Vec<Vec<(Net, bool)>> {
        let simplify = |levels: Vec<(Net, bool)>| {
            let levels = levels
                .into_iter()
                .map(|(net, level)| (*self.equals.get(&net).unwrap_or(&net), level));
            let (levels, constants): (BTreeSet<_>, _) =
                levels.partition(|(net, _)| net.number().is_some());
            let is_met = |&(net, level): &(Net, bool)| level == (net == Net::Constant('1'));
            constants.iter().all(is_met).then(|| Vec::from_iter(levels))
        };
        let all = self
            .ranges
            .iter()
            .flat_map(Range::ways_out)
            .filter_map(simplify);
        Vec::from_iter(BTreeSet::from_iter(all))
    }

    /// The source, with nothing left that reads a register bit which is constant or a duplicate.
    pub fn narrow(&self, source: &Module) -> Module {
        let mut narrowed = source.clone();
        let replace = |net: &mut Net| *net = *self.equals.get(net).unwrap_or(net);
        for cell in narrowed.cells.values_mut() {
            let inputs = cell
                .connections
                .iter_mut()
                .filter(|(port, _)| cell.kind != "$dff" || *port != "Q");
            inputs.flat_map(|(_, nets)| nets).for_each(replace);
        }
        narrowed
            .ports
            .values_mut()
            .flat_map(|port| &mut port.bits)
            .for_each(replace);
        for wire in narrowed.netnames.values_mut() {
            wire.attributes.remove("init");
            wire.bits.iter_mut().for_each(replace);
        }
        let mut starts = Vec::from_iter(starts(source));
        starts.retain(|(net, _)| net.number().is_some());
        starts.sort();
        if !starts.is_empty() {
            let digits = starts
                .iter()
                .rev()
                .map(|&(_, start)| if start { '1' } else { '0' });
            let wire = Wire {
                attributes: [("init".to_owned(), digits.collect())].into(),
                bits: starts.into_iter().map(|(net, _)| net).collect(),
                ..Wire::default()
            };
            narrowed.netnames.insert("$starts".into(), wire);
        }
        narrowed
    }
}

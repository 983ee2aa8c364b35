//! What may be true of a model at every step. Claims start as bold as can be, and only weaken.

use go_arcade_toolchain::json::pack;
use rustc_hash::FxHashMap;

use crate::graph::{Bit, Levels};
use crate::model::Model;
use crate::ranges::Range;

/// A range, with its word in the model at this step and at the next.
pub(crate) struct Bound {
    pub range: Range,
    pub now: Vec<Bit>,
    pub next: Vec<Bit>,
}

pub(crate) struct Claims {
    /// For each state, the first that it always equals, or `None` if it never changes.
    pub leaders: Vec<Option<usize>>,
    /// The states that must not be claimed equal to another.
    pub loners: Vec<bool>,
    pub bounds: Vec<Bound>,
    /// Each state that got a new leader, with that leader, in the order in which they did.
    pub history: Vec<Vec<(usize, usize)>>,
}

/// What some trials disproved.
#[derive(Default)]
pub(crate) struct Refuted {
    /// The trials that did.
    pub trials: Levels,
    pub states: Vec<usize>,
    pub bounds: Vec<usize>,
}

impl Claims {
    /// That nothing ever changes. This holds at power-on, as must all that is weaker.
    pub fn new(model: &Model, ranges: &[Range]) -> Self {
        let states = model.states.iter();
        let next: FxHashMap<_, _> = states.map(|s| (s.variable.node(), s.causes[0])).collect();
        let bound = |range: &Range| {
            let now = range
                .nets
                .iter()
                .map(|net| model.registers.get(net).copied());
            let mut now: Vec<_> = now.collect::<Option<_>>()?;
            *now.last_mut()? = *now.last()? ^ range.signed;
            let mut range = range.clone();
            let start = pack(now.iter().map(|bit| bit.is_inverted()));
            (range.low, range.high) = (range.low.min(start), range.high.max(start));
            let next = now
                .iter()
                .map(|bit| next[&bit.node()] ^ bit.is_inverted())
                .collect();
            Some(Bound { range, now, next })
        };
        Self {
            leaders: vec![None; model.states.len()],
            loners: vec![false; model.states.len()],
            bounds: ranges.iter().filter_map(bound).collect(),
            history: Vec::new(),
        }
    }

    /// Weakens the claims to fit the step from each of the `valid` trials.
    pub fn weaken(&mut self, model: &Model, nodes: &[Levels], valid: Levels) -> Refuted {
        let mut refuted = Refuted::default();
        let causes = |state: usize| {
            model.states[state]
                .causes
                .iter()
                .map(|bit| bit.levels(nodes) & valid)
        };
        let (mut new_leaders, mut moves) = (FxHashMap::default(), Vec::new());
        for (state, leader) in self.leaders.iter_mut().enumerate() {
            let trials = match *leader {
                Some(leader) => causes(state)
                    .zip(causes(leader))
                    .fold(0, |trials, (a, b)| trials | a ^ b),
                None => causes(state).next().unwrap_or(0),
            };
            if trials != 0 {
                let alone = self.loners[state].then_some(state);
                let key = (
                    *leader,
                    model.states[state].kind,
                    alone,
                    Vec::from_iter(causes(state)),
                );
                moves.push((
                    state,
                    *leader.insert(*new_leaders.entry(key).or_insert(state)),
                ));
                refuted.trials |= trials;
                refuted.states.push(state);
            }
        }
        self.history.extend((!moves.is_empty()).then_some(moves));
        for (index, Bound { range, next, .. }) in self.bounds.iter_mut().enumerate() {
            while let trials @ 1.. = range.broken_in(next, nodes) & valid {
                let trial = trials.trailing_zeros();
                range.widen_to(pack(
                    next.iter().map(|bit| bit.levels(nodes) >> trial & 1 == 1),
                ));
                refuted.trials |= trials;
                refuted.bounds.push(index);
            }
        }
        refuted
    }

    /// Claims no more of a state, other than a leader.
    pub fn give_up_state(&mut self, state: usize) {
        self.leaders[state] = Some(state);
        self.history.push(vec![(state, state)]);
    }

    pub fn give_up_bound(&mut self, index: usize) {
        let range = &mut self.bounds[index].range;
        (range.low, range.high) = (0, range.most());
    }
}

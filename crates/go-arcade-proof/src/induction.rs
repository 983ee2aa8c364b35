//! Weakens claims until they follow from themselves. As they hold at power-on, they then always do.

use crate::claims::Claims;
use crate::graph::{Bit, LOW};
use crate::model::{Model, Side};
use crate::solver::Answer;
use crate::step::Step;
use crate::trials::Trials;

/// The conflicts that the solver may spend. What it cannot settle is not claimed.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub on_each: u32,
    pub in_all: u32,
}

pub(crate) struct Induction<'a> {
    model: &'a Model,
    pub claims: Claims,
    /// Whether any question was too hard.
    pub gave_up: bool,
    effort: Effort,
    trials: Trials<'a>,
    step: Step<'a>,
}

impl<'a> Induction<'a> {
    /// The model's states are in order of their sides.
    pub fn run(model: &'a Model, mut claims: Claims, effort: Effort) -> Self {
        let mut trials = Trials::new(model);
        trials.explore(&mut claims, &[]);
        let mut induction = Self {
            model,
            step: Step::new(model, &claims),
            claims,
            gave_up: false,
            effort,
            trials,
        };
        // The source goes first. Its counterexamples sort the other forms' states too, so that the
        // dear questions, between the forms, are asked only once.
        let mut upheld = 0;
        for side in [Side::Source, Side::Retimed, Side::Chip] {
            let states = model.states.partition_point(|state| state.side <= side);
            let count = induction.claims.bounds.len() + states;
            let mut claim = upheld;
            while upheld < count {
                if induction.upholds(claim % count) {
                    (claim, upheld) = (claim + 1, upheld + 1);
                } else {
                    (induction.step, upheld) = (Step::new(model, &induction.claims), 0);
                }
            }
        }
        induction
    }

    /// Whether two bits are equal at every step.
    pub fn are_equal(&mut self, pair: [Bit; 2]) -> bool {
        let answer = self
            .effort
            .spend(|effort| self.step.compare(pair, &self.trials, effort));
        self.gave_up |= matches!(answer, Answer::TooHard);
        matches!(answer, Answer::Equal)
    }

    /// Checks one claim, counting the bounds and then the states, and weakens the claims if it fails.
    fn upholds(&mut self, claim: usize) -> bool {
        let Self {
            model,
            claims,
            effort,
            trials,
            step,
            gave_up,
        } = self;
        let state = claim.checked_sub(claims.bounds.len());
        let answer = effort.spend(|effort| {
            let Some(state) = state else {
                let bound = &claims.bounds[claim];
                return step.is_within(&bound.range, &bound.next, trials, effort);
            };
            let expected =
                claims.leaders[state].map_or(&[LOW][..], |leader| &model.states[leader].causes);
            let pairs = expected
                .iter()
                .zip(&model.states[state].causes)
                .filter(|(a, b)| a != b);
            let mut answers = pairs.map(|(&a, &b)| step.compare([a, b], trials, effort));
            answers
                .find(|answer| !matches!(answer, Answer::Equal))
                .unwrap_or(Answer::Equal)
        });
        *gave_up |= matches!(answer, Answer::TooHard);
        match (answer, state) {
            (Answer::Equal, _) => return true,
            (Answer::Differ(high), _) => assert!(
                trials.explore(claims, &high),
                "a counterexample refutes a claim"
            ),
            (Answer::TooHard, Some(state)) => claims.give_up_state(state),
            (Answer::TooHard, None) => claims.give_up_bound(claim),
        }
        false
    }
}

impl Effort {
    fn spend(&mut self, question: impl FnOnce(&mut u32) -> Answer) -> Answer {
        let allowed = self.on_each.min(self.in_all);
        let mut left = allowed;
        let answer = question(&mut left);
        self.in_all -= allowed - left;
        answer
    }
}

//! Plans for a run that will have no tuner, such as one in a browser.

use super::Tuner;
use crate::kernel::{Assumption, Program};

/// The operations that cases may add to the bold plan, and to the cautious one.
const SPLITS: [usize; 2] = [12_000, 6_000];

impl Tuner {
    /// Programs to try in turn on each block, the fastest first.
    ///
    /// The bold one takes later play to be like the play so far. The cautious one is for screens
    /// and levels that no sample has seen: what has always held may only have been waiting for
    /// them, so it assumes just what it has seen to fail, and soon hold again.
    pub fn programs_ahead(&mut self) -> Vec<Program> {
        let planner = self.known.planner();
        if self.known.blocks == [0; 2] {
            return Vec::new();
        }
        let choices = if self.reckless {
            [(); 2].map(|()| planner.reckless(&mut self.random))
        } else {
            let mut proven = planner.profile.candidates(planner.circuit, planner.logic);
            proven.retain(|&(assumption, _)| {
                matches!(assumption, Assumption::Phase { .. })
                    || planner.profile.fails_briefly(assumption)
            });
            let split = |choice: Option<_>, budget| Some(planner.split(choice?, budget));
            [
                split(planner.best(), SPLITS[0]),
                split(planner.best_of(proven), SPLITS[1]),
            ]
        };
        let choices = choices.into_iter().flatten();
        choices.map(|choice| choice.program).collect()
    }
}

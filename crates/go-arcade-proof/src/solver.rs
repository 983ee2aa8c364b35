//! Asks a SAT solver about a graph, and gives it only the gates that the questions depend on.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

use crate::graph::{Bit, Graph, LOW};

/// The gates of earlier questions slow later ones down, so the solver starts afresh past this many.
const MOST_STALE_GATES: usize = 1500;

pub(crate) enum Answer {
    Equal,
    /// They differ when just these nodes are high.
    Differ(Vec<usize>),
    TooHard,
}

/// Counts conflicts, which unlike seconds are the same on every computer.
#[derive(Default)]
struct Effort {
    left: u32,
}

impl Callbacks for Effort {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.left = self.left.saturating_sub(1);
        }
    }

    fn stop(&self) -> bool {
        self.left == 0
    }
}

pub(crate) struct Solver {
    solver: batsat::Solver<Effort>,
    literals: FxHashMap<usize, Lit>,
    given: Bit,
    /// How many gates `given` has.
    given_gates: usize,
}

impl Solver {
    /// It considers only the cases in which `given` is high.
    pub fn new(graph: &Graph, given: Bit) -> Self {
        let mut solver = Self {
            solver: batsat::Solver::new(SolverOpts::default(), Effort::default()),
            literals: FxHashMap::default(),
            given,
            given_gates: 0,
        };
        for bit in [!LOW, given] {
            let literal = solver.literal(graph, bit);
            solver.solver.add_clause_reuse(&mut vec![literal]);
        }
        solver.given_gates = solver.literals.len();
        solver
    }

    /// Takes the conflicts that it meets from `effort`.
    pub fn compare(&mut self, graph: &Graph, a: Bit, b: Bit, effort: &mut u32) -> Answer {
        if a == b {
            return Answer::Equal;
        }
        if self.literals.len() > self.given_gates + MOST_STALE_GATES {
            *self = Self::new(graph, self.given);
        }
        let [a, b] = [a, b].map(|bit| self.literal(graph, bit));
        for case in [[a, !b], [!a, b]] {
            self.solver.cb_mut().left = *effort;
            let outcome = self.solver.solve_limited(&case);
            *effort = self.solver.cb().left;
            if outcome == lbool::TRUE {
                let literals = self.literals.iter();
                let high =
                    literals.filter(|(_, literal)| self.solver.value_lit(**literal) == lbool::TRUE);
                return Answer::Differ(high.map(|(&node, _)| node).collect());
            } else if outcome != lbool::FALSE {
                return Answer::TooHard;
            }
        }
        Answer::Equal
    }

    fn literal(&mut self, graph: &Graph, bit: Bit) -> Lit {
        let literal = match self.literals.get(&bit.node()) {
            Some(&literal) => literal,
            None => self.add(graph, bit.node()),
        };
        if bit.is_inverted() { !literal } else { literal }
    }

    fn add(&mut self, graph: &Graph, node: usize) -> Lit {
        let inputs = graph.gates[node].map(|gate| (gate, gate.map(|bit| self.literal(graph, bit))));
        let out = Lit::new(self.solver.new_var_default(), true);
        self.literals.insert(node, out);
        let clauses: &[&[Lit]] = match inputs {
            None => &[],
            Some(([_, _, LOW], [a, b, _])) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Some((_, [select, high, low])) => &[
                &[!select, !high, out],
                &[!select, high, !out],
                &[select, !low, out],
                &[select, low, !out],
                &[!high, !low, out],
                &[high, low, !out],
            ],
        };
        let mut buffer = Vec::with_capacity(3);
        for &clause in clauses {
            clause.clone_into(&mut buffer);
            self.solver.add_clause_reuse(&mut buffer);
        }
        out
    }
}

//! Choices and jumps.
//!
//! A function, a loop, one turn of it and a choice are all *regions*. `return`, `break`, `continue`
//! and the end of an arm all leave a region: each notes its condition and the state so far. At the
//! region's end those states are merged, and the earliest exit that was taken wins.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::places::Place;
use super::{Handle, Line, MISSING, Recorder, Run, Term, UNIT, truth};
use crate::circuit::choice::Cases;
use crate::circuit::graph::{Arithmetic, Node, NodeId};
use crate::circuit::operators::Value;
use crate::source::NetId;

/// Far more than fits on any chip.
const MOST_TURNS: usize = 100_000;

#[derive(Clone, Default)]
pub(super) struct State {
    /// Those that can change. Any other is just a handle.
    pub variables: Vec<Term>,
    pub assigned: BTreeMap<NetId, NodeId>,
}

pub(super) struct Flow {
    pub is_reached: bool,
    regions: Vec<Region>,
    arms: Vec<Arm>,
    /// The `&&`s and `||`s whose right side this is: which it is, its left side, and whether the
    /// right is needed.
    logical: Vec<(bool, Handle, bool)>,
    turns: usize,
}

impl Default for Flow {
    fn default() -> Self {
        Self {
            is_reached: true,
            regions: Vec::new(),
            arms: Vec::new(),
            logical: Vec::new(),
            turns: 0,
        }
    }
}

/// Names an open region.
#[derive(Clone, Copy)]
pub struct RegionId(usize);

struct Region {
    /// How many arms and variables there were outside it.
    arms: usize,
    variables: usize,
    exits: Vec<Exit>,
    /// The conditions of its earlier arms.
    refuted: Vec<Cases>,
}

struct Exit {
    condition: NodeId,
    state: Rc<State>,
    value: Term,
}

struct Arm {
    condition: NodeId,
    before: Rc<State>,
}

impl Recorder {
    pub fn is_reached(&self) -> bool {
        self.0.borrow().flow.is_reached
    }

    pub fn open(&self) -> RegionId {
        self.0.borrow_mut().open()
    }

    pub fn begin_function(&self, file: &'static str, number: u32) -> RegionId {
        let run = &mut *self.0.borrow_mut();
        run.line = Line { file, number };
        run.start.get_or_insert(run.line);
        run.open()
    }

    /// Opens one turn of a loop, unless the loop is over.
    pub fn begin_turn(&self) -> Option<RegionId> {
        let run = &mut *self.0.borrow_mut();
        run.flow.turns += 1;
        if run.flow.turns == MOST_TURNS {
            run.refuse(&format!(
                "loops are unrolled, and these take more than {MOST_TURNS} turns: take one step each clock"
            ));
        }
        (run.flow.is_reached && run.flow.turns < MOST_TURNS).then(|| run.open())
    }

    /// Ends the innermost region. `value` is what it gives when nothing leaves it early.
    pub fn close(&self, value: Handle) -> Handle {
        self.term(|run| {
            let value = run.term(value);
            Ok(run.close(value))
        })
    }

    /// Whether the arm can be taken at all. If so, [`Self::end_arm`] must follow.
    pub fn begin_arm(&self, condition: Handle) -> bool {
        let run = &mut *self.0.borrow_mut();
        let condition = match run.value(condition) {
            Ok(condition) => condition.node,
            // Nothing will be written, and any unknown bit lets the search for mistakes go on.
            Err(_) => run.circuit.graph.add(Node::Net(NetId::MAX), 1),
        };
        run.begin_arm(condition)
    }

    pub fn end_arm(&self, value: Handle) {
        let run = &mut *self.0.borrow_mut();
        let value = run.term(value);
        run.end_arm(value);
    }

    pub fn jump(&self, region: RegionId, value: Handle) -> Handle {
        let run = &mut *self.0.borrow_mut();
        let value = run.term(value);
        run.exit(region.0, value);
        MISSING
    }

    /// Rust never gets here, so the hardware may do anything.
    pub fn never(&self) -> Handle {
        self.0.borrow_mut().flow.is_reached = false;
        MISSING
    }

    /// Whether the right side of `&&` or `||` can be needed.
    pub fn begin_logical(&self, is_and: bool, left: Handle) -> bool {
        self.open();
        let is_needed = self.begin_arm(if is_and { left } else { self.not(left) });
        let logical = &mut self.0.borrow_mut().flow.logical;
        logical.push((is_and, left, is_needed));
        is_needed
    }

    pub fn end_logical(&self, right: Handle) -> Handle {
        let begun = self.0.borrow_mut().flow.logical.pop();
        let (is_and, left, is_needed) = begun.expect("the macro begins what it ends");
        let has_right = is_needed && self.is_reached();
        if is_needed {
            self.end_arm(UNIT);
        }
        self.close(UNIT);
        match (has_right, is_and) {
            (false, _) => truth(!is_and),
            (true, true) => self.all(&[left, right]),
            (true, false) => self.any(&[left, right]),
        }
    }
}

impl Run {
    pub(super) fn open(&mut self) -> RegionId {
        self.flow.regions.push(Region {
            arms: self.flow.arms.len(),
            variables: self.state.variables.len(),
            exits: Vec::new(),
            refuted: Vec::new(),
        });
        RegionId(self.flow.regions.len() - 1)
    }

    pub(super) fn depth(&self) -> usize {
        self.flow.regions.len()
    }

    pub(super) fn begin_arm(&mut self, mut condition: NodeId) -> bool {
        let graph = &mut self.circuit.graph;
        if !self.flow.is_reached || graph.small_value(condition) == Some(0) {
            return false;
        }
        // Rust demands a `_` arm for a `Bits` even when the others cover every value.
        let cases = graph.cases(condition);
        let codes = 1u64.checked_shl(graph.width(cases.subject) as u32);
        let variants = self.variant_counts.get(&cases.subject);
        let count = variants.map_or(codes.unwrap_or(u64::MAX), |&count| count as u64);
        let regions = self.flow.regions.iter();
        if cases.completes(regions.flat_map(|region| &region.refuted), count) {
            condition = graph.constant(true, 1);
        }
        let before = self.state.clone();
        self.flow.arms.push(Arm { condition, before });
        true
    }

    pub(super) fn end_arm(&mut self, value: Term) {
        let innermost = self.flow.regions.len() - 1;
        self.exit(innermost, value);
        let Arm { condition, before } = self.flow.arms.pop().expect("an arm is open");
        self.state = before;
        self.flow.is_reached = self.circuit.graph.value(condition).is_none();
        let cases = self.circuit.graph.cases(condition);
        self.flow.regions[innermost].refuted.push(cases);
    }

    /// The condition for getting here from the start of the region, but for its own exits.
    fn reached_within(&mut self, region: usize) -> NodeId {
        let (graph, regions) = (&mut self.circuit.graph, &self.flow.regions);
        let mut reached = graph.constant(true, 1);
        for arm in &self.flow.arms[regions[region].arms..] {
            reached = graph.arithmetic(Arithmetic::And, reached, arm.condition);
        }
        for exit in regions[region + 1..].iter().flat_map(|inner| &inner.exits) {
            let stayed = graph.not(exit.condition);
            reached = graph.arithmetic(Arithmetic::And, reached, stayed);
        }
        reached
    }

    /// The condition for getting here at all.
    pub(super) fn reached(&mut self) -> NodeId {
        let mut reached = self.reached_within(0);
        for exit in &self.flow.regions[0].exits {
            let stayed = self.circuit.graph.not(exit.condition);
            reached = self
                .circuit
                .graph
                .arithmetic(Arithmetic::And, reached, stayed);
        }
        reached
    }

    fn exit(&mut self, region: usize, value: Term) {
        if std::mem::take(&mut self.flow.is_reached) {
            let (condition, state) = (self.reached_within(region), self.state.clone());
            self.flow.regions[region].exits.push(Exit {
                condition,
                state,
                value,
            });
        }
    }

    pub(super) fn close(&mut self, mut value: Term) -> Term {
        let region = self.flow.regions.pop().expect("a region is open");
        for exit in region.exits.into_iter().rev() {
            if std::mem::replace(&mut self.flow.is_reached, true) {
                self.merge_state(exit.condition, &exit.state, region.variables);
                value = self.merge(exit.condition, &exit.value, &value);
            } else {
                (self.state, value) = (exit.state, exit.value);
            }
        }
        if self.state.variables.len() > region.variables {
            let variables = &mut Rc::make_mut(&mut self.state).variables;
            variables.truncate(region.variables);
        }
        value
    }

    /// Makes the state `then` where `condition` holds.
    fn merge_state(&mut self, condition: NodeId, then: &Rc<State>, variables: usize) {
        if Rc::ptr_eq(then, &self.state) {
            return;
        }
        let (otherwise, mut merged) = (self.state.clone(), State::default());
        for (a, b) in then
            .variables
            .iter()
            .zip(&otherwise.variables)
            .take(variables)
        {
            merged.variables.push(self.merge(condition, a, b));
        }
        for &net in then.assigned.keys().chain(otherwise.assigned.keys()) {
            merged.assigned.entry(net).or_insert_with(|| {
                let [a, b] = [then, &otherwise].map(|state| self.so_far(state, net));
                self.operators().choose(condition, &a, &b).node
            });
        }
        self.state = merged.into();
    }

    pub(super) fn merge(&mut self, condition: NodeId, then: &Term, otherwise: &Term) -> Term {
        match (then, otherwise) {
            (Term::Value(a), Term::Value(b)) => {
                Term::Value(self.operators().choose(condition, a, b))
            }
            (Term::Reference(a), Term::Reference(b)) if a != b => Term::Reference(Place::Picked {
                index: condition,
                options: [b.clone(), a.clone()].into(),
            }),
            (Term::Group(a), Term::Group(b)) => {
                let pairs = a.iter().zip(b.iter());
                Term::Group(pairs.map(|(a, b)| self.merge(condition, a, b)).collect())
            }
            (Term::Missing, only) | (only, _) => only.clone(),
        }
    }

    /// What has been assigned to a net, or else the value that it settles to.
    pub(super) fn so_far(&mut self, state: &State, net: NetId) -> Value {
        match state.assigned.get(&net) {
            Some(&node) => Value {
                node,
                ty: self.design.nets[net].ty.clone(),
            },
            None => self.settled(net),
        }
    }
}

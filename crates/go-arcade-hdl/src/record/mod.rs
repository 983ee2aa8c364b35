//! Runs one block's `update` on symbols, which leaves an expression for each signal that it drives.
//!
//! A function's twin calls the [`Recorder`], and the tree of a RustHDL widget is walked by `stock`.
//! A mistake is noted, and its result is [`MISSING`], which goes through whatever follows without
//! a word. So one run finds every mistake once.

mod calls;
mod failures;
mod flow;
mod patterns;
mod places;
mod signals;
mod stock;
mod stock_expression;
mod values;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::Result;
pub use patterns::Key;

use crate::circuit::Circuit;
use crate::circuit::graph::NodeId;
use crate::circuit::operators::{Operators, Value};
use crate::source::types::Type;
use crate::source::{Design, InstanceId, NetId};
use flow::{Flow, State};
use places::Place;

/// What a twin holds in place of a value.
#[derive(Clone, Copy)]
pub struct Handle(usize);

pub const MISSING: Handle = Handle(0);
pub const UNIT: Handle = Handle(1);

pub const fn truth(value: bool) -> Handle {
    Handle(2 + value as usize)
}

#[derive(Clone)]
enum Term {
    Value(Value),
    /// A `&mut`, or any reference to signals.
    Reference(Place),
    /// A tuple or array with references in it, or the items of a loop.
    Group(Rc<[Term]>),
    Missing,
}

#[derive(Clone)]
enum Operand {
    Term(Term),
    Place(Place),
}

/// The error of an operation on what is [`MISSING`].
#[derive(Debug)]
struct Skipped;

impl std::fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a variable is read before it has a value")
    }
}

impl std::error::Error for Skipped {}

#[derive(Clone, Copy, Default)]
pub struct Line {
    /// Empty in a RustHDL widget.
    pub file: &'static str,
    pub number: u32,
}

impl std::fmt::Display for Line {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.file {
            "" => write!(formatter, "in `update`"),
            file => write!(formatter, "{file}:{}", self.number),
        }
    }
}

pub struct Recorder(RefCell<Run>);

struct Run {
    design: Design,
    circuit: Circuit,
    instance: InstanceId,
    names: BTreeMap<String, NetId>,
    operands: Vec<Operand>,
    state: Rc<State>,
    flow: Flow,
    /// How many variants the enums have that conditions test.
    variant_counts: HashMap<NodeId, usize>,
    line: Line,
    /// Where `update` starts, and where each net is first assigned.
    start: Option<Line>,
    assigned_at: HashMap<NetId, Line>,
    faults: Vec<String>,
}

impl Recorder {
    /// Takes the design and the circuit until [`Self::finish`] gives them back.
    pub(crate) fn new(design: Design, mut circuit: Circuit, instance: InstanceId) -> Self {
        let mut constant = |value: u8, ty: Type| {
            let node = circuit.graph.constant(value, ty.width());
            Term::Value(Value { node, ty })
        };
        let fixed = [
            Term::Missing,
            constant(0, Type::numbered("", [])),
            constant(0, Type::Bool),
            constant(1, Type::Bool),
        ];
        circuit.make_room(&design);
        let nets = design.visible_nets(instance);
        Self(RefCell::new(Run {
            names: nets
                .map(|net| (design.local_name(instance, net), net))
                .collect(),
            design,
            circuit,
            instance,
            operands: fixed.map(Operand::Term).into(),
            state: Rc::default(),
            flow: Flow::default(),
            variant_counts: HashMap::new(),
            line: Line::default(),
            start: None,
            assigned_at: HashMap::new(),
            faults: Vec::new(),
        }))
    }

    /// The block itself.
    pub(crate) fn block(&self) -> Handle {
        self.term(|_| Ok(Term::Reference(Place::Signals(String::new()))))
    }

    pub(crate) fn line(&self) -> Line {
        self.0.borrow().line
    }

    /// Sets the drivers of the nets that were assigned, and returns the mistakes too. `is_whole`
    /// says that the run came to its end.
    pub(crate) fn finish(self, is_whole: bool) -> (Design, Circuit, Vec<String>) {
        let mut run = self.0.into_inner();
        if is_whole {
            run.drive();
        }
        (run.design, run.circuit, run.faults)
    }

    pub fn at(&self, line: u32) -> &Self {
        self.0.borrow_mut().line.number = line;
        self
    }

    fn operand(&self, step: impl FnOnce(&mut Run) -> Result<Operand>) -> Handle {
        let run = &mut *self.0.borrow_mut();
        let result = step(run);
        run.noting(result).map_or(MISSING, |operand| {
            run.operands.push(operand);
            Handle(run.operands.len() - 1)
        })
    }

    fn term(&self, step: impl FnOnce(&mut Run) -> Result<Term>) -> Handle {
        self.operand(|run| step(run).map(Operand::Term))
    }

    fn value(&self, step: impl FnOnce(&mut Run) -> Result<Value>) -> Handle {
        self.term(|run| step(run).map(Term::Value))
    }

    fn effect(&self, step: impl FnOnce(&mut Run) -> Result<()>) -> Handle {
        let run = &mut *self.0.borrow_mut();
        let result = step(run);
        run.noting(result);
        UNIT
    }
}

impl Run {
    fn operators(&mut self) -> Operators<'_> {
        Operators {
            graph: &mut self.circuit.graph,
            is_stock: self.line.file.is_empty(),
        }
    }

    fn noting<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result
            && self.flow.is_reached
            && (!error.is::<Skipped>() || self.faults.is_empty())
        {
            self.refuse(&format!("{error:#}"));
        }
        result.ok()
    }

    fn refuse(&mut self, message: &str) {
        let fault = format!("{}: {message}", self.line);
        // A loop comes to the same line again.
        if !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }
}

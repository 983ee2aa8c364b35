//! What can be read, assigned and borrowed: variables, signals, and their fields and elements.

use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::{Handle, Operand, Recorder, Run, Skipped, Term};
use crate::circuit::graph::{Arithmetic, Comparison, NodeId};
use crate::circuit::operators::{Binary, Value};
use crate::source::NetId;
use crate::source::types::{Field, Type};

#[derive(Clone, PartialEq)]
pub(super) enum Place {
    /// A whole variable, which may hold a reference.
    Variable(usize),
    /// The bits of a variable or of a signal's `.next`, from `low` up.
    Part { of: Holder, low: usize, ty: Type },
    /// The block, or a signal, child, interface or array inside it: `cars$2$x`.
    Signals(String),
    /// Whichever option `index` names.
    Picked { index: NodeId, options: Rc<[Place]> },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Variable(usize),
    Net(NetId),
}

impl Recorder {
    /// A new variable that can change.
    pub fn variable(&self, value: Handle) -> Handle {
        self.operand(|run| {
            let value = run.term(value);
            Ok(Operand::Place(run.allocate(value)))
        })
    }

    pub fn read(&self, place: Handle) -> Handle {
        self.term(|run| Ok(run.term(place)))
    }

    /// Like [`Self::read`], but through any references.
    pub fn load(&self, place: Handle) -> Handle {
        self.term(|run| Ok(run.load(place)))
    }

    pub fn pointee(&self, reference: Handle) -> Handle {
        self.operand(|run| Ok(run.pointee(run.operands[reference.0].clone())))
    }

    pub fn borrow(&self, place: Handle) -> Handle {
        self.term(|run| {
            Ok(match run.operands[place.0].clone() {
                Operand::Place(place) => Term::Reference(place),
                Operand::Term(Term::Missing) => Term::Missing,
                Operand::Term(temporary) => Term::Reference(run.allocate(temporary)),
            })
        })
    }

    /// `path` is one name, or several with dots between.
    pub fn field(&self, base: Handle, path: &str) -> Handle {
        self.operand(|run| {
            let whole = run.operands[base.0].clone();
            path.split('.').try_fold(whole, |base, name| {
                let base = run.pointee(base);
                run.project(&base, name)
            })
        })
    }

    pub fn read_field(&self, base: Handle, path: &str) -> Handle {
        self.read(self.field(base, path))
    }

    pub fn index(&self, line: u32, array: Handle, index: Handle) -> Handle {
        self.at(line).operand(|run| {
            let (array, index) = (
                run.pointee(run.operands[array.0].clone()),
                run.value(index)?,
            );
            let length = run.length(&array)?;
            if let Some(fixed) = run.circuit.graph.small_value(index.node) {
                ensure!(
                    fixed < length,
                    "the index {fixed} is past the end of an array of {length}: use a smaller one"
                );
                return run.project(&array, &fixed.to_string());
            }
            ensure!(
                length > 0,
                "a signal indexes an empty array: give it an entry"
            );
            run.require_below(
                index.node,
                length,
                &format!("index out of bounds: the length is {length}"),
            );
            let index = run.circuit.graph.trim(index.node);
            let elements = run.elements(&array)?;
            let places = elements.iter().map(|element| match element {
                Operand::Place(place) => Some(place.clone()),
                Operand::Term(_) => None,
            });
            Ok(match places.collect() {
                Some(options) => Operand::Place(Place::Picked { index, options }),
                None => {
                    let terms: Vec<_> = elements.iter().map(|each| run.read(each)).collect();
                    Operand::Term(run.pick(index, &terms))
                }
            })
        })
    }

    pub fn assign(&self, line: u32, value: Handle, place: Handle) -> Handle {
        self.at(line).effect(|run| {
            let value = run.term(value);
            run.assign(place, &value)
        })
    }

    /// `+=` and its kin.
    pub fn modify(&self, line: u32, operator: Binary, value: Handle, place: Handle) -> Handle {
        let result = self.binary(line, operator, self.read(place), value);
        self.assign(line, result, place)
    }
}

impl Run {
    fn allocate(&mut self, value: Term) -> Place {
        let variables = &mut Rc::make_mut(&mut self.state).variables;
        variables.push(value);
        Place::Variable(variables.len() - 1)
    }

    fn variable(&self, slot: usize) -> Term {
        self.state
            .variables
            .get(slot)
            .cloned()
            .unwrap_or(Term::Missing)
    }

    pub(super) fn term(&mut self, handle: Handle) -> Term {
        self.read(&self.operands[handle.0].clone())
    }

    pub(super) fn load(&mut self, handle: Handle) -> Term {
        let pointee = self.pointee(self.operands[handle.0].clone());
        self.read(&pointee)
    }

    pub(super) fn value(&mut self, handle: Handle) -> Result<Value> {
        match self.load(handle) {
            Term::Value(value) => Ok(value),
            Term::Missing => Err(Skipped.into()),
            _ => bail!("signals and references are not values: read a signal with `.val()`"),
        }
    }

    pub(super) fn pointee(&mut self, operand: Operand) -> Operand {
        let held = match &operand {
            Operand::Term(term) => term.clone(),
            Operand::Place(Place::Variable(slot)) => self.variable(*slot),
            Operand::Place(_) => return operand,
        };
        match held {
            Term::Reference(place) => self.pointee(Operand::Place(place)),
            Term::Value(_) => operand,
            other => Operand::Term(other),
        }
    }

    pub(super) fn read(&mut self, operand: &Operand) -> Term {
        match operand {
            Operand::Term(term) => term.clone(),
            Operand::Place(place) => self.read_place(place),
        }
    }

    fn read_place(&mut self, place: &Place) -> Term {
        match place {
            Place::Variable(slot) => self.variable(*slot),
            Place::Part { of, low, ty } => self.whole(*of).map_or(Term::Missing, |whole| {
                Term::Value(self.operators().part(&whole, *low, ty))
            }),
            Place::Signals(_) => Term::Reference(place.clone()),
            Place::Picked { index, options } => {
                let terms: Vec<_> = options.iter().map(|each| self.read_place(each)).collect();
                self.pick(*index, &terms)
            }
        }
    }

    /// The entry that `index` names. Past the end, where Rust panics, it is whichever is cheapest.
    pub(super) fn pick(&mut self, index: NodeId, entries: &[Term]) -> Term {
        let references = entries.iter().map(|entry| match entry {
            Term::Reference(place) => Some(place.clone()),
            _ => None,
        });
        if let Some(options) = references.collect() {
            return Term::Reference(Place::Picked { index, options });
        }
        let mut level = entries.to_vec();
        for position in 0..self.circuit.graph.width(index) {
            if level.len() > 1 {
                let (bit, pairs) = (
                    self.circuit.graph.slice(index, position, 1),
                    level.chunks(2),
                );
                level = pairs
                    .map(|pair| self.merge(bit, &pair[pair.len() - 1], &pair[0]))
                    .collect();
            }
        }
        level.swap_remove(0)
    }

    fn whole(&mut self, holder: Holder) -> Option<Value> {
        match holder {
            Holder::Net(net) => Some(self.so_far(&self.state.clone(), net)),
            Holder::Variable(slot) => match self.variable(slot) {
                Term::Value(value) => Some(value),
                _ => None,
            },
        }
    }

    /// A field or an element, by its name or number.
    pub(super) fn project(&mut self, base: &Operand, name: &str) -> Result<Operand> {
        let find = |ty: &Type| -> Result<(usize, Type)> {
            let Field { low, ty, .. } = (ty.fields().iter().find(|field| field.name == name))
                .with_context(|| {
                    format!("`.{name}` is not a field of a `LogicStruct`: use the whole value")
                })?;
            Ok((*low, ty.clone()))
        };
        Ok(match base {
            Operand::Place(place) => Operand::Place(self.narrow(place, Some(name), &find)?),
            Operand::Term(Term::Value(value)) => {
                let (low, ty) = find(&value.ty)?;
                Operand::Term(Term::Value(self.operators().part(value, low, &ty)))
            }
            Operand::Term(Term::Group(parts)) => {
                Operand::Term(parts[name.parse::<usize>()?].clone())
            }
            Operand::Term(_) => bail!(Skipped),
        })
    }

    /// The part of a place that `find` finds in its type, or among signals, the one called `name`.
    pub(super) fn narrow(
        &mut self,
        place: &Place,
        name: Option<&str>,
        find: &dyn Fn(&Type) -> Result<(usize, Type)>,
    ) -> Result<Place> {
        let (of, start, whole) = match place {
            Place::Signals(path) => {
                return self.inside(
                    path,
                    name.context("signals cannot be matched: use `.val()`")?,
                );
            }
            Place::Picked { index, options } => {
                let options = options.iter().map(|each| self.narrow(each, name, find));
                let (index, options) = (*index, options.collect::<Result<_>>()?);
                return Ok(Place::Picked { index, options });
            }
            Place::Part { of, low, ty } => (*of, *low, ty.clone()),
            &Place::Variable(slot) => {
                let of = Holder::Variable(slot);
                (of, 0, self.whole(of).ok_or(Skipped)?.ty)
            }
        };
        let (low, ty) = find(&whole)?;
        let low = start + low;
        Ok(Place::Part { of, low, ty })
    }

    pub(super) fn length(&mut self, array: &Operand) -> Result<usize> {
        Ok(match array {
            Operand::Place(Place::Signals(path)) => self.count_signals(path)?,
            Operand::Place(Place::Picked { options, .. }) => {
                self.length(&Operand::Place(options[0].clone()))?
            }
            _ => match self.read(array) {
                Term::Value(value) => value.ty.fields().len(),
                Term::Group(parts) => parts.len(),
                _ => bail!(Skipped),
            },
        })
    }

    pub(super) fn elements(&mut self, array: &Operand) -> Result<Vec<Operand>> {
        let positions = 0..self.length(array)?;
        positions
            .map(|position| self.project(array, &position.to_string()))
            .collect()
    }

    pub(super) fn assign(&mut self, place: Handle, value: &Term) -> Result<()> {
        let always = self.circuit.graph.constant(true, 1);
        match self.operands[place.0].clone() {
            Operand::Place(place) => self.write(&place, value, always),
            Operand::Term(Term::Missing) => Err(Skipped.into()),
            Operand::Term(_) => {
                bail!("this is a copy, so assigning it is not hardware: use `let mut`")
            }
        }
    }

    /// Assigns `value` if `condition` holds.
    pub(super) fn write(&mut self, place: &Place, value: &Term, condition: NodeId) -> Result<()> {
        match place {
            &Place::Variable(slot) => {
                let new = self.merge(condition, value, &self.variable(slot));
                let variables = &mut Rc::make_mut(&mut self.state).variables;
                *variables.get_mut(slot).ok_or(Skipped)? = new;
            }
            Place::Part { of, low, ty } => {
                if let Holder::Net(net) = *of {
                    self.require_drivable(net)?;
                }
                let whole = self.whole(*of).ok_or(Skipped)?;
                let mut operators = self.operators();
                let (old, ty) = (operators.part(&whole, *low, ty), ty.clone());
                let new = match value {
                    Term::Value(value) => operators.convert(value, &ty)?,
                    // Any value will do after a mistake, so long as the signal counts as driven.
                    _ => operators.constant(0u8, &ty),
                };
                let new = operators.choose(condition, &new, &old);
                let node = operators.graph.replace(whole.node, *low, new.node);
                let state = Rc::make_mut(&mut self.state);
                match *of {
                    Holder::Net(net) => drop(state.assigned.insert(net, node)),
                    Holder::Variable(slot) => {
                        state.variables[slot] = Term::Value(Value { node, ..whole })
                    }
                }
            }
            Place::Signals(_) => bail!("assign a signal's `.next`, and not the signal"),
            Place::Picked { index, options } => {
                let width = self.circuit.graph.width(*index);
                for (position, option) in options.iter().enumerate().take(1 << width.min(32)) {
                    let graph = &mut self.circuit.graph;
                    let wanted = graph.constant(position, width);
                    let here = graph.compare(Comparison::Equal, false, *index, wanted);
                    let both = graph.arithmetic(Arithmetic::And, condition, here);
                    self.write(option, value, both)?;
                }
            }
        }
        Ok(())
    }
}

//! Calls of twins, the methods that are built in, and the items of a loop.

use std::marker::PhantomData;

use anyhow::{Result, bail};

use super::{Handle, Key, Line, MISSING, Operand, Recorder, Run, Skipped, Term};
use crate::circuit::graph::Arithmetic;
use crate::circuit::operators::{Binary, Operator, Value};
use crate::hdl_support::Record;
use crate::source::types::{ARRAY, Type};

/// In regions. Enough for any function that does not call itself for ever.
const DEEPEST: usize = 200;

impl Recorder {
    /// For a method, `given` starts with the receiver as a place, then as a value.
    pub fn call<F: Record<Owner, K>, Owner, K>(
        &self,
        line: u32,
        _twin: PhantomData<F>,
        name: &str,
        this: Option<&Owner>,
        given: &[Handle],
    ) -> Handle {
        let caller = self.at(line).line();
        let result = match self.may_call() {
            true => F::record(self, name, this, given),
            false => MISSING,
        };
        self.return_to(caller);
        result
    }

    fn return_to(&self, caller: Line) {
        self.0.borrow_mut().line = caller;
    }

    fn may_call(&self) -> bool {
        let run = &mut *self.0.borrow_mut();
        if run.depth() > DEEPEST {
            run.refuse("a call is unrolled, and this one never ends: use `for`, or take one step each clock");
        }
        run.flow.is_reached && !run.faults.iter().any(|fault| fault.contains("never ends"))
    }

    pub(crate) fn built_in(&self, name: &str, result: Type, given: &[Handle]) -> Handle {
        self.value(|run| run.built_in(name, result, given[0], &given[1..]))
    }

    /// An array's elements, or for a `&mut` or an array of signals, references to them.
    pub fn items(&self, array: Handle) -> Handle {
        self.term(|run| {
            let array = match run.term(array) {
                Term::Reference(place) => run.pointee(Operand::Place(place)),
                other => Operand::Term(other),
            };
            let items = run.elements(&array)?.into_iter().map(|item| match item {
                Operand::Place(place) => Term::Reference(place),
                Operand::Term(term) => term,
            });
            Ok(Term::Group(items.collect()))
        })
    }

    /// Applies a method of `Iterator` to items.
    pub fn adapt(&self, method: &str, items: Handle, argument: Handle) -> Handle {
        let count = || self.count(argument);
        let (all, others) = (self.each(items).into_iter(), self.each(argument));
        let position = |n: usize| self.constant(PhantomData, &n, "");
        let adapted: Vec<_> = match method {
            "enumerate" => all
                .enumerate()
                .map(|(n, item)| self.tuple(&[position(n), item]))
                .collect(),
            "zip" => all.zip(others).map(|(a, b)| self.tuple(&[a, b])).collect(),
            "rev" => all.rev().collect(),
            "skip" => all.skip(count()).collect(),
            "take" => all.take(count()).collect(),
            "step_by" => all.step_by(count().max(1)).collect(),
            _ => all.map(|item| self.load(item)).collect(),
        };
        self.term(|run| {
            Ok(Term::Group(
                adapted.iter().map(|&item| run.term(item)).collect(),
            ))
        })
    }

    pub fn each(&self, items: Handle) -> Vec<Handle> {
        let Term::Group(items) = self.0.borrow_mut().term(items) else {
            return Vec::new();
        };
        let handle = |item: &Term| self.term(|_| Ok(item.clone()));
        items.iter().map(handle).collect()
    }
}

impl Run {
    fn built_in(&mut self, name: &str, ty: Type, place: Handle, given: &[Handle]) -> Result<Value> {
        if let "len" | "is_empty" = name {
            let array = self.pointee(self.operands[place.0].clone());
            let length = self.length(&array)?;
            let number = if name == "len" {
                length
            } else {
                usize::from(length == 0)
            };
            return Ok(self.operators().constant(number, &ty));
        }
        let operator = match name {
            "any" => Operator::Any,
            "all" => Operator::All,
            "xor" => Operator::Parity,
            "sign_bit" => Operator::SignBit,
            "get_bit" => Operator::GetBit,
            "get_bits" => Operator::GetBits,
            "replace_bit" => Operator::ReplaceBit,
            _ if name.starts_with("to_") || name == "inner" || name == "index" => Operator::Fit,
            _ => {
                let given = given.iter().map(|&operand| self.value(operand));
                let given = given.collect::<Result<Vec<_>>>()?;
                return self.method(name, ty, place, &given);
            }
        };
        self.apply(operator, given, Some(&ty))
    }

    fn method(&mut self, name: &str, ty: Type, place: Handle, given: &[Value]) -> Result<Value> {
        Ok(match (name, given) {
            ("is_some", [option]) => self.is_variant(option, "Some")?,
            ("is_none", [option]) => self.is_variant(option, "None")?,
            ("unwrap", [option]) => {
                let is_none = self.is_variant(option, "None")?.node;
                self.panic_if(is_none, "called `unwrap` on a `None`");
                self.contents(option)?
            }
            ("abs", [only]) => {
                self.check_negation(only);
                self.operators().method(name, given, &ty)?
            }
            ("unwrap_or" | "or", [option, other]) => {
                let is_some = self.is_variant(option, "Some")?.node;
                let first = if name == "or" {
                    option.clone()
                } else {
                    self.contents(option)?
                };
                self.operators().choose(is_some, &first, other)
            }
            ("take", [option]) => {
                let none = Term::Value(self.operators().constant(0u8, &ty));
                self.operands[place.0] = self.pointee(self.operands[place.0].clone());
                if let Operand::Place(_) = self.operands[place.0] {
                    self.assign(place, &none)?;
                }
                option.clone()
            }
            ("then_some", [condition, value]) => {
                self.operators().option(condition.node, value, &ty)
            }
            ("contains", [collection, item]) => self.contains(collection, item)?,
            _ => self.operators().method(name, given, &ty)?,
        })
    }

    fn contents(&mut self, option: &Value) -> Result<Value> {
        match self.part(Term::Value(option.clone()), "Some", Key::Position(0))? {
            Term::Value(value) => Ok(value),
            _ => Err(Skipped.into()),
        }
    }

    fn contains(&mut self, collection: &Value, item: &Value) -> Result<Value> {
        let Type::Struct(record) = &collection.ty else {
            bail!(Skipped)
        };
        let (joint, tests) = match &*record.name {
            ARRAY => (Arithmetic::Or, vec![Binary::Equal; record.fields.len()]),
            "Range" => (Arithmetic::And, vec![Binary::GreaterOrEqual, Binary::Less]),
            _ => (
                Arithmetic::And,
                vec![Binary::GreaterOrEqual, Binary::LessOrEqual],
            ),
        };
        let mut operators = self.operators();
        let mut node = operators.graph.constant(joint == Arithmetic::And, 1);
        for (field, test) in record.fields.iter().zip(tests) {
            let part = operators.part(collection, field.low, &field.ty);
            let holds = operators.binary(test, item, &part)?.node;
            node = operators.graph.arithmetic(joint, node, holds);
        }
        Ok(Value::bit(node))
    }
}

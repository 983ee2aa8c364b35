//! Constants, operators, and values that are built from others.

use std::marker::PhantomData;

use anyhow::{Context, Result, bail, ensure};
use num_bigint::BigUint;

use super::{Handle, Recorder, Run, Term};
use crate::circuit::graph::{Arithmetic, Node};
use crate::circuit::operators::{Binary, Operator, Value};
use crate::data::Data;
use crate::numbers::Number;
use crate::source::types::{ARRAY, Type};

type Layout = fn() -> rust_hdl::prelude::TypeDescriptor;

// A generic method only hands its types on, which keeps a twin quick to compile.
impl Recorder {
    /// `name` is what the source calls it, or empty.
    pub fn constant<T: Data<K>, K>(&self, _ty: PhantomData<T>, value: &T, name: &str) -> Handle {
        self.number(value.number(), T::layout, name)
    }

    pub(super) fn number(&self, number: BigUint, layout: Layout, name: &str) -> Handle {
        let ty = Type::of(&layout());
        self.value(|run| {
            let node = run
                .circuit
                .graph
                .add(Node::Constant(number, name.into()), ty.width());
            Ok(Value { node, ty })
        })
    }

    pub fn table<T: Data<K>, K>(
        &self,
        line: u32,
        _ty: PhantomData<T>,
        entries: &[T],
        index: Handle,
    ) -> Handle {
        let entry = |position: usize| entries[position].number();
        self.look_up(line, T::layout, entries.len(), &entry, index)
    }

    fn look_up(
        &self,
        line: u32,
        layout: Layout,
        length: usize,
        entry: &dyn Fn(usize) -> BigUint,
        index: Handle,
    ) -> Handle {
        let table = self.term(|run| {
            let ty = Type::of(&layout());
            let entries = (0..length).map(|n| Term::Value(run.operators().constant(entry(n), &ty)));
            Ok(Term::Group(entries.collect()))
        });
        self.index(line, table, index)
    }

    /// The end of a loop's range.
    pub fn known<T: Number>(&self, _ty: PhantomData<T>, value: Handle) -> T {
        T::wrap(self.count(value) as i128)
    }

    pub(super) fn count(&self, value: Handle) -> usize {
        let run = &mut *self.0.borrow_mut();
        let count = run.value(value).and_then(|value| {
            let count = run.circuit.graph.small_value(value.node);
            count.context(
                "a loop is unrolled, so a signal cannot set its length: put an `if` inside",
            )
        });
        run.noting(count).unwrap_or(0)
    }

    pub fn unary(&self, line: u32, operator: Operator, operand: Handle) -> Handle {
        self.at(line)
            .value(|run| run.apply(operator, &[operand], None))
    }

    pub fn not(&self, operand: Handle) -> Handle {
        self.value(|run| run.apply(Operator::Not, &[operand], None))
    }

    pub fn binary(&self, line: u32, operator: Binary, left: Handle, right: Handle) -> Handle {
        self.at(line).value(|run| {
            let (left, right) = (run.value(left)?, run.value(right)?);
            run.check_overflow(operator, &left, &right)?;
            run.binary(operator, &left, &right)
        })
    }

    /// `*`, whose result RustHDL may widen.
    pub fn product<T: Data<K>, K>(
        &self,
        ty: PhantomData<T>,
        line: u32,
        operator: Binary,
        left: Handle,
        right: Handle,
    ) -> Handle {
        let [left, right] =
            [left, right].map(|side| self.convert(line, Operator::Fit, ty, &[side]));
        self.binary(line, operator, left, right)
    }

    pub fn convert<T: Data<K>, K>(
        &self,
        line: u32,
        operator: Operator,
        _ty: PhantomData<T>,
        operands: &[Handle],
    ) -> Handle {
        self.at(line).apply_as(operator, T::layout, operands)
    }

    fn apply_as(&self, operator: Operator, layout: Layout, operands: &[Handle]) -> Handle {
        self.value(|run| run.apply(operator, operands, Some(&Type::of(&layout()))))
    }

    pub fn all(&self, conditions: &[Handle]) -> Handle {
        self.combine(Arithmetic::And, conditions)
    }

    pub fn any(&self, conditions: &[Handle]) -> Handle {
        self.combine(Arithmetic::Or, conditions)
    }

    fn combine(&self, operator: Arithmetic, conditions: &[Handle]) -> Handle {
        self.value(|run| {
            let mut node = run.circuit.graph.constant(operator == Arithmetic::And, 1);
            for &condition in conditions {
                let condition = run.value(condition)?.node;
                node = run.circuit.graph.arithmetic(operator, node, condition);
            }
            Ok(Value::bit(node))
        })
    }

    pub fn tuple(&self, parts: &[Handle]) -> Handle {
        self.numbered("", parts)
    }

    pub fn array(&self, elements: &[Handle]) -> Handle {
        self.numbered(ARRAY, elements)
    }

    pub fn repeat<T, const N: usize>(&self, _ty: PhantomData<[T; N]>, element: Handle) -> Handle {
        self.array(&vec![element; N])
    }

    fn numbered(&self, name: &str, parts: &[Handle]) -> Handle {
        self.term(|run| {
            let parts = parts.iter().map(|&part| run.term(part)).collect();
            Ok(run.numbered(name, parts))
        })
    }

    /// A struct, or the variant called `name`. One value more than there are fields is its `..base`.
    pub fn build<T: Data<K>, K>(
        &self,
        _ty: PhantomData<T>,
        name: &str,
        fields: &[&str],
        values: &[Handle],
    ) -> Handle {
        self.build_as(T::layout, name, fields, values)
    }

    fn build_as(&self, layout: Layout, name: &str, fields: &[&str], values: &[Handle]) -> Handle {
        self.value(|run| {
            let values = values.iter().map(|&value| run.value(value));
            let values = values.collect::<Result<Vec<_>>>()?;
            run.build(Type::of(&layout()), name, fields, &values)
        })
    }
}

impl Run {
    pub(super) fn apply(
        &mut self,
        operator: Operator,
        operands: &[Handle],
        result: Option<&Type>,
    ) -> Result<Value> {
        let operands = operands.iter().map(|&operand| self.value(operand));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        match (operator, &operands[..], result) {
            (Operator::Negate, [only], _) => self.check_negation(only),
            (Operator::GetBit | Operator::ReplaceBit, [bits, index, ..], _) => {
                self.require_below(index.node, bits.ty.width(), "the bit is past the top");
            }
            (Operator::Fit | Operator::Into, [only], Some(&Type::Bits(width @ ..64)))
                if only.ty.is_integer() =>
            {
                self.require_below(
                    only.node,
                    1 << width,
                    &format!("the number does not fit in {width} bits"),
                );
            }
            _ => {}
        }
        self.operators().apply(operator, &operands, result)
    }

    pub(super) fn binary(
        &mut self,
        operator: Binary,
        left: &Value,
        right: &Value,
    ) -> Result<Value> {
        if let Type::Enum(enumeration) = &left.ty {
            let tag = self
                .circuit
                .graph
                .slice(left.node, 0, enumeration.tag_width());
            self.variant_counts.insert(tag, enumeration.variants.len());
        }
        self.operators().binary(operator, left, right)
    }

    /// A tuple or an array: one value, unless there are references in it.
    pub(super) fn numbered(&mut self, name: &str, parts: Vec<Term>) -> Term {
        let values = parts.iter().map(|part| match part {
            Term::Value(value) => Some((value.node, value.ty.clone())),
            _ => None,
        });
        match values.collect::<Option<(Vec<_>, Vec<_>)>>() {
            Some((nodes, types)) => Term::Value(Value {
                node: self.circuit.graph.concat(nodes),
                ty: Type::numbered(name, types),
            }),
            None => Term::Group(parts.into()),
        }
    }

    pub(super) fn build(
        &mut self,
        ty: Type,
        name: &str,
        fields: &[&str],
        values: &[Value],
    ) -> Result<Value> {
        let graph = &mut self.circuit.graph;
        let (record, mut parts) = match &ty {
            Type::Struct(record) => (&**record, Vec::new()),
            Type::Enum(enumeration) => {
                let (code, variant) = super::patterns::variant(enumeration, name)?;
                (variant, vec![graph.constant(code, enumeration.tag_width())])
            }
            _ => bail!("`{name}` is named like a type: give the function a name in lower case"),
        };
        for field in &record.fields {
            let given = fields.iter().position(|name| *name == field.name);
            let value = values.get(given.unwrap_or(fields.len()));
            ensure!(
                value.is_some_and(|value| value.ty == *if given.is_some() { &field.ty } else { &ty }),
                "`{name}` is named like a type: give the function a name in lower case"
            );
            parts.push(match given {
                Some(given) => values[given].node,
                None => graph.slice(values[fields.len()].node, field.low, field.ty.width()),
            });
        }
        let node = graph.concat(parts);
        let node = graph.resize(node, ty.width(), false);
        Ok(Value { node, ty })
    }
}

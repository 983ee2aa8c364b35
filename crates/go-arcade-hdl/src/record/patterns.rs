//! The tests and the parts that a pattern takes from a value.

use anyhow::{Context, Result, bail};

use super::{Handle, Operand, Recorder, Run, Skipped, Term, truth};
use crate::circuit::graph::Comparison;
use crate::circuit::operators::{Binary, Value};
use crate::data::Data;
use crate::source::types::{Enumeration, Record, Type};

/// How a pattern names a field.
#[derive(Clone, Copy)]
pub enum Key {
    Name(&'static str),
    Position(usize),
    /// After a `..`: 0 is the last.
    FromEnd(usize),
}

impl Key {
    fn name(self, count: usize) -> String {
        match self {
            Self::Name(name) => name.to_owned(),
            Self::Position(position) => position.to_string(),
            Self::FromEnd(after) => (count - 1 - after).to_string(),
        }
    }
}

pub(super) fn variant<'a>(enumeration: &'a Enumeration, name: &str) -> Result<(usize, &'a Record)> {
    enumeration.variant(name).with_context(|| {
        format!(
            "`{name}` is no variant of `{}`: call it by its own name",
            enumeration.name
        )
    })
}

impl Recorder {
    /// A subject whose patterns are numbers: `Bits` becomes a `u64`, and `Signed` an `i64`.
    pub fn matchable(&self, subject: Handle) -> Handle {
        self.term(|run| match run.term(subject) {
            Term::Value(value) if matches!(value.ty, Type::Bits(_) | Type::Signed(_)) => {
                let (width, signed) = (64, value.ty.is_signed());
                Ok(Term::Value(
                    run.operators()
                        .cast(&value, &Type::Integer { width, signed }),
                ))
            }
            other => Ok(other),
        })
    }

    pub fn compare<T: Data<K>, K>(&self, subject: Handle, operator: Binary, value: &T) -> Handle {
        self.compare_with(
            subject,
            operator,
            self.number(value.number(), T::layout, ""),
        )
    }

    fn compare_with(&self, subject: Handle, operator: Binary, constant: Handle) -> Handle {
        self.value(|run| {
            let (subject, constant) = (run.value(subject)?, run.value(constant)?);
            // A literal comes as an `i128`, and Rust has checked that it fits.
            let constant = run.operators().cast(&constant, &subject.ty);
            run.binary(operator, &subject, &constant)
        })
    }

    /// True also for a struct, which has no variants to choose among.
    pub fn is_variant(&self, subject: Handle, name: &str) -> Handle {
        if let Term::Value(Value {
            ty: Type::Struct(_),
            ..
        }) = self.0.borrow_mut().load(subject)
        {
            return truth(true);
        }
        self.value(|run| {
            let subject = run.value(subject)?;
            run.is_variant(&subject, name)
        })
    }

    /// A field of a struct or of the variant called `name`. That of a `&mut` is a `&mut` too.
    pub fn part(&self, subject: Handle, name: &str, key: Key) -> Handle {
        self.term(|run| {
            let subject = run.term(subject);
            run.part(subject, name, key)
        })
    }

    pub fn either(&self, condition: Handle, then: Handle, otherwise: Handle) -> Handle {
        self.term(|run| {
            let (condition, then) = (run.value(condition)?.node, run.term(then));
            let otherwise = run.term(otherwise);
            Ok(run.merge(condition, &then, &otherwise))
        })
    }
}

impl Run {
    pub(super) fn is_variant(&mut self, subject: &Value, name: &str) -> Result<Value> {
        let Type::Enum(enumeration) = &subject.ty else {
            bail!("this pattern is not hardware: test with `if`");
        };
        let (graph, width) = (&mut self.circuit.graph, enumeration.tag_width());
        let (tag, code) = (
            graph.slice(subject.node, 0, width),
            variant(enumeration, name)?.0,
        );
        self.variant_counts.insert(tag, enumeration.variants.len());
        let code = graph.named_constant(code, width, name);
        Ok(Value::bit(graph.compare(
            Comparison::Equal,
            false,
            tag,
            code,
        )))
    }

    pub(super) fn part(&mut self, subject: Term, name: &str, key: Key) -> Result<Term> {
        let find = |ty: &Type| {
            let record = match ty {
                Type::Enum(enumeration) => variant(enumeration, name)?.1,
                Type::Struct(record) => record,
                _ => bail!("this pattern is not hardware: test with `if`"),
            };
            let field = record.field(&key.name(record.fields.len()));
            let field = field.context("this pattern is not hardware: test with `if`")?;
            Ok((field.low, field.ty.clone()))
        };
        Ok(match subject {
            Term::Value(value) => {
                let (low, ty) = find(&value.ty)?;
                let mut part = self.operators().part(&value, low, &ty);
                if let Type::Enum(enumeration) = &value.ty {
                    let (graph, code) = (&mut self.circuit.graph, variant(enumeration, name)?.0);
                    let tag = graph.slice(value.node, 0, enumeration.tag_width());
                    part.node = graph.assuming(tag, code, part.node);
                }
                Term::Value(part)
            }
            Term::Reference(place) => match self.pointee(Operand::Place(place)) {
                Operand::Place(place) => Term::Reference(self.narrow(&place, None, &find)?),
                Operand::Term(term) => self.part(term, name, key)?,
            },
            Term::Group(parts) => parts[key.name(parts.len()).parse::<usize>()?].clone(),
            Term::Missing => bail!(Skipped),
        })
    }
}

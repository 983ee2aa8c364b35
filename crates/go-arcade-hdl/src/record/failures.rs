//! Where the Rust would panic or print. Only the emulator is told: the chip has none of this.

use anyhow::Result;

use super::{Handle, Recorder, Run, Term};
use crate::circuit::graph::{Arithmetic, Comparison, NodeId};
use crate::circuit::operators::{Binary, Value};
use crate::circuit::{Effect, EffectKind};
use crate::source::types::Type;

impl Recorder {
    pub fn panic(&self, line: u32, message: &str) -> Handle {
        self.at(line).effect(|run| {
            let always = run.circuit.graph.constant(true, 1);
            run.panic_if(always, message);
            Ok(())
        });
        self.never()
    }

    /// Each piece is text that is ready, or the format for one value.
    pub fn print(&self, pieces: &[(&str, Option<Handle>)]) -> Handle {
        self.effect(|run| {
            let (mut format, mut arguments) = (String::new(), Vec::new());
            for &(text, value) in pieces {
                match value.map(|value| run.load(value)) {
                    None => format += &text.replace('{', "{{").replace('}', "}}"),
                    Some(Term::Value(value)) if value.ty.width() > 0 => {
                        format += text;
                        arguments.push(value);
                    }
                    Some(_) => format += "_",
                }
            }
            if run.flow.is_reached {
                let (condition, instance) = (run.reached(), run.instance);
                let kind = EffectKind::Print(format, arguments);
                run.circuit.effects.push(Effect {
                    instance,
                    condition,
                    kind,
                });
            }
            Ok(())
        })
    }
}

impl Run {
    pub(super) fn panic_if(&mut self, fails: NodeId, message: &str) {
        let is_ours = !self.line.file.is_empty();
        if !is_ours || !self.flow.is_reached || self.circuit.graph.small_value(fails) == Some(0) {
            return;
        }
        let (reached, instance) = (self.reached(), self.instance);
        let (graph, effects) = (&mut self.circuit.graph, &mut self.circuit.effects);
        let (condition, message) = (
            graph.arithmetic(Arithmetic::And, reached, fails),
            format!("{}: {message}", self.line),
        );
        let is_same = |effect: &&mut Effect| {
            effect.instance == instance
                && matches!(&effect.kind, EffectKind::Panic(known) if *known == message)
        };
        match effects.iter_mut().rfind(is_same) {
            Some(same) => {
                same.condition = graph.arithmetic(Arithmetic::Or, same.condition, condition)
            }
            None => effects.push(Effect {
                instance,
                condition,
                kind: EffectKind::Panic(message),
            }),
        }
    }

    /// Panics unless `value`, read with no sign, is less than `limit`.
    pub(super) fn require_below(&mut self, value: NodeId, limit: usize, message: &str) {
        let graph = &mut self.circuit.graph;
        let value = graph.trim(value);
        let width = graph.width(value);
        if graph.most(value) >= limit.into() {
            let limit = graph.constant(limit, width);
            let fails = graph.compare(Comparison::GreaterOrEqual, false, value, limit);
            self.panic_if(fails, message);
        }
    }

    /// Rust's own integers panic where `Bits` and `Signed` wrap round.
    pub(super) fn check_overflow(
        &mut self,
        operator: Binary,
        left: &Value,
        right: &Value,
    ) -> Result<()> {
        if !left.ty.is_integer() || !right.ty.is_integer() {
            return Ok(());
        }
        let (operator, verb) = match operator {
            Binary::Add => (Arithmetic::Add, "add"),
            Binary::Subtract => (Arithmetic::Subtract, "subtract"),
            Binary::Multiply => (Arithmetic::Multiply, "multiply"),
            Binary::ShiftLeft | Binary::ShiftRight => {
                self.require_below(
                    right.node,
                    left.ty.width(),
                    "attempt to shift with overflow",
                );
                return Ok(());
            }
            _ => return Ok(()),
        };
        let [below, above] = self.operators().overflow(operator, left, right)?;
        let fails = self.circuit.graph.arithmetic(Arithmetic::Or, below, above);
        self.panic_if(fails, &format!("attempt to {verb} with overflow"));
        Ok(())
    }

    pub(super) fn check_negation(&mut self, value: &Value) {
        if let Type::Integer {
            width,
            signed: true,
        } = value.ty
        {
            let graph = &mut self.circuit.graph;
            let least = graph.constant(num_bigint::BigUint::from(1u8) << (width - 1), width);
            let fails = graph.compare(Comparison::Equal, false, value.node, least);
            self.panic_if(fails, "attempt to negate with overflow");
        }
    }
}

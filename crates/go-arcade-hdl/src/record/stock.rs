//! Runs the tree that RustHDL's own `#[hdl_gen]` built for one of RustHDL's widgets.
//!
//! That macro drops `self.`, `.into()` and `.index()`, so names and integers are recovered from
//! where they stand. It also drops `..=` and guards without a trace, which the widgets do not use.

use anyhow::{Context, Result, bail};
use evalexpr::{ContextWithMutableVariables, HashMapContext};
use num_bigint::BigUint;
use rust_hdl::prelude::ast::{
    VerilogBlockOrConditional as Else, VerilogExpression as Stock, VerilogLink, VerilogMatch,
    VerilogStatement,
};

use super::places::{Holder, Place};
use super::{Recorder, Run, Term};
use crate::circuit::operators::{Binary, Value};
use crate::source::number;
use crate::source::types::Type;

impl Recorder {
    pub(crate) fn run_stock(&self, code: &[VerilogStatement]) {
        self.open();
        self.effect(|run| {
            let counters = Vec::new();
            Widget { run, counters }.block(code)
        });
    }
}

pub(super) struct Widget<'a> {
    pub run: &'a mut Run,
    /// The loop variables, outermost first.
    counters: Vec<(String, usize)>,
}

impl Widget<'_> {
    fn block(&mut self, code: &[VerilogStatement]) -> Result<()> {
        code.iter()
            .try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &VerilogStatement) -> Result<()> {
        match statement {
            VerilogStatement::Assignment(Stock::Signal(target), value) => {
                let net = self
                    .run
                    .net(&self.path(target.trim_end_matches("$next"))?)?;
                self.assign(self.run.next(net), value)
            }
            VerilogStatement::SliceAssignment {
                base: Stock::Signal(target),
                width,
                offset: Stock::Literal(low),
                replacement,
            } => {
                let net = self
                    .run
                    .net(&self.path(target.trim_end_matches("$next"))?)?;
                let (of, low, ty) = (
                    Holder::Net(net),
                    number(low).try_into()?,
                    Type::Bits(*width),
                );
                self.assign(Place::Part { of, low, ty }, replacement)
            }
            VerilogStatement::If(choice) => {
                self.run.open();
                let condition = self.expression(&choice.test)?;
                self.arm(&condition, &choice.then)?;
                match &choice.otherwise {
                    Else::Block(code) if self.run.flow.is_reached => self.block(code)?,
                    Else::Conditional(inner) if self.run.flow.is_reached => {
                        self.statement(inner)?
                    }
                    _ => {}
                }
                self.run.close(Term::Missing);
                Ok(())
            }
            VerilogStatement::Match(choice) => self.match_arms(choice),
            VerilogStatement::Loop(repeat) => {
                let (from, to) = (number(&repeat.from), number(&repeat.to));
                for value in usize::try_from(from)?..usize::try_from(to)? {
                    self.counters.push((repeat.index.clone(), value));
                    self.block(&repeat.block)?;
                    self.counters.pop();
                }
                Ok(())
            }
            VerilogStatement::Link(links) => links.iter().try_for_each(|link| self.link(link)),
            VerilogStatement::Macro(code) => self.block(code),
            VerilogStatement::Comment(_) => Ok(()),
            _ => bail!("an assignment has no signal as its target"),
        }
    }

    fn assign(&mut self, target: Place, value: &Stock) -> Result<()> {
        let (value, always) = (
            self.expression(value)?,
            self.run.circuit.graph.constant(true, 1),
        );
        self.run.write(&target, &Term::Value(value), always)
    }

    fn arm(&mut self, condition: &Value, code: &[VerilogStatement]) -> Result<()> {
        let condition = self.run.operators().convert(condition, &Type::Bool)?;
        if self.run.begin_arm(condition.node) {
            self.block(code)?;
            self.run.end_arm(Term::Missing);
        }
        Ok(())
    }

    fn link(&mut self, link: &VerilogLink) -> Result<()> {
        let (VerilogLink::Forward(ends)
        | VerilogLink::Backward(ends)
        | VerilogLink::Bidirectional(ends)) = link;
        let end = |name: &str| self.path(&format!("{name}{}", ends.my_name.replace('.', "$")));
        let (this, other) = (end(&ends.owner_name)?, end(&ends.other_name)?);
        let (near, far) = (self.run.net(&this)?, self.run.net(&other)?);
        match link {
            VerilogLink::Forward(_) => self.run.connect(far, near),
            VerilogLink::Backward(_) => self.run.connect(near, far),
            VerilogLink::Bidirectional(_) => self.run.wire(true, &this, &other),
        }
    }

    fn match_arms(&mut self, choice: &VerilogMatch) -> Result<()> {
        let subject = self.integer(&choice.test)?;
        self.run.open();
        for case in &choice.cases {
            let condition = match self.pattern(&case.condition)? {
                Some(pattern) => self.run.binary(Binary::Equal, &subject, &pattern)?,
                None => self.run.operators().constant(true, &Type::Bool),
            };
            self.arm(&condition, &case.block)?;
        }
        self.run.flow.is_reached = false;
        self.run.close(Term::Missing);
        Ok(())
    }

    /// The value that a pattern matches, or `None` for `_`.
    fn pattern(&mut self, text: &str) -> Result<Option<Value>> {
        let digits = text.replace('_', "");
        let mut radixes = [("0x", 16), ("0b", 2), ("", 10)].into_iter();
        let number = radixes.find_map(|(prefix, radix)| {
            BigUint::parse_bytes(digits.strip_prefix(prefix)?.as_bytes(), radix)
        });
        Ok(match (text, number) {
            ("default", _) => None,
            ("true" | "false", _) => {
                Some(self.run.operators().constant(text == "true", &Type::Bool))
            }
            (_, Some(number)) => Some(self.literal(number)),
            _ => Some(
                self.variant(text)
                    .with_context(|| format!("`{text}` is no variant"))?,
            ),
        })
    }

    /// The enum variant that `State$Idle` names.
    fn variant(&mut self, name: &str) -> Option<Value> {
        let (enum_name, variant) = name.rsplit_once('$')?;
        let mut found = None;
        for &net in self.run.names.values() {
            self.run.design.nets[net].ty.for_each_leaf(&mut |_, ty, _| {
                if let Type::Enum(enumeration) = ty
                    && enum_name.rsplit('$').next() == Some(&enumeration.name)
                {
                    found = enumeration
                        .variant(variant)
                        .map(|(code, _)| (code, ty.clone()));
                }
            });
        }
        let (code, ty) = found?;
        let node = self
            .run
            .circuit
            .graph
            .named_constant(code, ty.width(), variant);
        Some(Value { node, ty })
    }

    /// Turns `cars[i+1]$x` into `cars$3$x`.
    fn path(&self, name: &str) -> Result<String> {
        let mut variables = HashMapContext::new();
        for (counter, value) in &self.counters {
            variables.set_value(counter.clone(), i64::try_from(*value)?.into())?;
        }
        let (mut path, mut rest) = (String::new(), name);
        while let Some((before, tail)) = rest.split_once('[')
            && let Some((index, after)) = tail.split_once(']')
        {
            let index = evalexpr::eval_int_with_context(index, &variables)?;
            path += &format!("{before}${index}");
            rest = after;
        }
        Ok(path + rest)
    }

    pub fn name(&mut self, name: &str) -> Result<Value> {
        if let Some(&(_, value)) = self.counters.iter().rfind(|(counter, _)| counter == name) {
            return Ok(self.literal(value.into()));
        }
        match self.run.net(&self.path(name)?) {
            Ok(net) => Ok(self.run.read_net(net)),
            Err(error) => self.variant(name).ok_or(error),
        }
    }

    pub fn literal(&mut self, value: BigUint) -> Value {
        let (width, signed) = (if value.bits() > 64 { 128 } else { 64 }, false);
        self.run
            .operators()
            .constant(value, &Type::Integer { width, signed })
    }
}

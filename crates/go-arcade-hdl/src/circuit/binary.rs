//! Rust's operators between two values.

use anyhow::{Result, ensure};

use super::graph::{Arithmetic, Comparison};
use super::operators::{Binary, Operators, Value, require_width, unknown_width};
use crate::source::types::Type;

impl Operators<'_> {
    pub fn binary(&mut self, binary: Binary, left: &Value, right: &Value) -> Result<Value> {
        let operator = match binary {
            Binary::Equal => return self.compare(Comparison::Equal, left, right),
            Binary::NotEqual => return self.compare(Comparison::NotEqual, left, right),
            Binary::Less => return self.compare(Comparison::Less, left, right),
            Binary::LessOrEqual => return self.compare(Comparison::LessOrEqual, left, right),
            Binary::Greater => return self.compare(Comparison::Greater, left, right),
            Binary::GreaterOrEqual => return self.compare(Comparison::GreaterOrEqual, left, right),
            Binary::Divide | Binary::Remainder => {
                let [left, right] = self.unify(left, right)?;
                let [quotient, remainder] = self.divide(&left, &right)?;
                return Ok(if binary == Binary::Divide {
                    quotient
                } else {
                    remainder
                });
            }
            Binary::Add => Arithmetic::Add,
            Binary::Subtract => Arithmetic::Subtract,
            Binary::Multiply => Arithmetic::Multiply,
            Binary::And => Arithmetic::And,
            Binary::Or => Arithmetic::Or,
            Binary::Xor => Arithmetic::Xor,
            Binary::ShiftLeft => Arithmetic::ShiftLeft,
            Binary::ShiftRight => Arithmetic::ShiftRight,
        };
        [left, right]
            .into_iter()
            .try_for_each(|operand| self.require_number(operand))?;
        match operator {
            Arithmetic::ShiftLeft | Arithmetic::ShiftRight => self.shift(operator, left, right),
            Arithmetic::Multiply if self.is_stock => self.stock_product(left, right),
            _ => {
                let [left, right] = self.unify(left, right)?;
                Ok(self.arithmetic(operator, &left, &right))
            }
        }
    }

    /// An integer beside `Bits` takes their type, and so does a `bool` that is added to them.
    pub fn unify(&mut self, left: &Value, right: &Value) -> Result<[Value; 2]> {
        let rank = |ty: &Type| (!ty.is_integer(), ty.width());
        let ty = if rank(&right.ty) > rank(&left.ty) {
            &right.ty
        } else {
            &left.ty
        };
        if matches!(ty, Type::Unsized { .. }) {
            return Err(unknown_width());
        }
        Ok([self.convert(left, ty)?, self.convert(right, ty)?])
    }

    /// Between operands of one type. Unsigned integers use only the bits that the result can need.
    pub fn arithmetic(&mut self, operator: Arithmetic, left: &Value, right: &Value) -> Value {
        let operator = match operator {
            Arithmetic::Multiply if left.ty.is_signed() => Arithmetic::SignedMultiply,
            _ => operator,
        };
        let nodes = [left, right].map(|value| self.significant(value));
        let [a, b] = nodes.map(|node| self.graph.width(node));
        let may_borrow = operator == Arithmetic::Subtract && !self.graph.covers(nodes[0], nodes[1]);
        let needed = match operator {
            Arithmetic::Add => a.max(b) + 1,
            Arithmetic::Subtract => a.max(b) + usize::from(may_borrow),
            Arithmetic::Multiply => a + b,
            _ => a.max(b),
        };
        let [a, b] = nodes.map(|node| self.graph.resize(node, needed.min(left.ty.width()), false));
        let node = self.graph.arithmetic(operator, a, b);
        Value {
            node: self.graph.resize(node, left.ty.width(), may_borrow),
            ty: left.ty.clone(),
        }
    }

    /// RustHDL multiplies 16 bits by 16 into 32. Any other product is between Rust integers.
    fn stock_product(&mut self, left: &Value, right: &Value) -> Result<Value> {
        let is_sixteen = |value: &Value| matches!(value.ty, Type::Bits(16) | Type::Unsized { .. });
        let ty = match (
            left.ty.is_signed() || right.ty.is_signed(),
            left.ty.is_integer() && right.ty.is_integer(),
        ) {
            (_, true) => left.ty.clone(),
            (true, false) => Type::Signed(32),
            _ if is_sixteen(left) || is_sixteen(right) => Type::Bits(32),
            _ => Type::U64,
        };
        let mut widen = |value: &Value| match value.ty {
            Type::Unsized { signed } => {
                let sized = self.convert(
                    value,
                    &if signed {
                        Type::Signed(16)
                    } else {
                        Type::Bits(16)
                    },
                )?;
                self.convert(&sized, &ty)
            }
            _ => self.convert(value, &ty),
        };
        let (left, right) = (widen(left)?, widen(right)?);
        Ok(self.arithmetic(Arithmetic::Multiply, &left, &right))
    }

    pub fn shift(&mut self, operator: Arithmetic, left: &Value, right: &Value) -> Result<Value> {
        [left, right].into_iter().try_for_each(require_width)?;
        // RustHDL makes `1 << bits` a `Bits<64>`. A stock tree cannot tell that from `1 << bits.index()`.
        let becomes_bits = left.ty.is_integer() && !right.ty.is_integer() && !self.is_stock;
        let ty = if becomes_bits {
            Type::Bits(64)
        } else {
            left.ty.clone()
        };
        let (source, amount) = (self.significant(left), self.graph.trim(right.node));
        let furthest = self
            .graph
            .small_value(amount)
            .unwrap_or_else(|| (1 << self.graph.width(amount).min(16)) - 1);
        let growth = if operator == Arithmetic::ShiftLeft {
            furthest
        } else {
            0
        };
        let source = self.graph.resize(
            source,
            self.graph
                .width(source)
                .saturating_add(growth)
                .min(ty.width()),
            false,
        );
        let mut node = self.graph.arithmetic(operator, source, amount);
        if let (Arithmetic::ShiftRight, true, Some(amount)) =
            (operator, ty.is_signed(), self.graph.small_value(amount))
        {
            let amount = amount.min(ty.width() - 1);
            let kept = self.graph.slice(source, amount, ty.width() - amount);
            node = self.graph.resize(kept, ty.width(), true);
        } else if operator == Arithmetic::ShiftRight && ty.is_signed() {
            let (sign, inverse) = (
                self.graph.slice(source, ty.width() - 1, 1),
                self.graph.not(source),
            );
            let shifted = self.graph.arithmetic(operator, inverse, amount);
            let negative = self.graph.not(shifted);
            node = self.graph.mux(sign, negative, node);
        }
        Ok(Value {
            node: self.graph.resize(node, ty.width(), false),
            ty,
        })
    }

    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: &Value,
        right: &Value,
    ) -> Result<Value> {
        let is_ordering = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let has_data = matches!(&left.ty, Type::Enum(enumeration) if enumeration.has_data());
        ensure!(
            !is_ordering || !has_data && !matches!(left.ty, Type::Struct(_)),
            "what has fields has no order in hardware: compare the fields"
        );
        // Where one side is a variant with no fields, the variants' numbers decide.
        if let Type::Enum(enumeration) = &left.ty {
            let is_bare = |side: &&Value| {
                let variant = self
                    .graph
                    .small_value(side.node)
                    .and_then(|code| enumeration.variants.get(code));
                variant.is_some_and(|variant| variant.fields.is_empty())
            };
            if [left, right].iter().any(is_bare) {
                let [a, b] = [left, right]
                    .map(|side| self.graph.slice(side.node, 0, enumeration.tag_width()));
                return Ok(Value::bit(self.graph.compare(comparison, false, a, b)));
            }
        }
        let [left, right] = match self.unify(left, right) {
            // A constant that does not fit shows that RustHDL's macro has dropped an `.index()`.
            Err(_)
                if self.is_stock
                    && [left, right]
                        .iter()
                        .all(|value| matches!(value.ty, Type::Bits(_) | Type::Integer { .. })) =>
            {
                [left.clone(), right.clone()]
            }
            unified => unified?,
        };
        let [a, b] = self.level([&left, &right]);
        Ok(Value::bit(self.graph.compare(
            comparison,
            left.ty.is_signed(),
            a,
            b,
        )))
    }
}

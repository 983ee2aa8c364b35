//! The expressions in the tree of a RustHDL widget.

use anyhow::Result;
use rust_hdl::prelude::ast::{VerilogExpression as Stock, VerilogOp, VerilogOpUnary};

use super::stock::Widget;
use crate::circuit::operators::{Binary, Operator, Value};
use crate::source::number;
use crate::source::types::Type;

impl Widget<'_> {
    pub fn expression(&mut self, stock: &Stock) -> Result<Value> {
        let (operator, first, width) = match stock {
            Stock::Signal(name) => return self.name(name),
            Stock::Literal(literal) => return Ok(self.literal(number(literal))),
            Stock::Paren(inner) => return self.expression(inner),
            Stock::Binary(left, operator, right) => {
                let (left, right) = (self.expression(left)?, self.expression(right)?);
                return self.run.binary(binary(operator), &left, &right);
            }
            Stock::Cast(inner, width) => (Operator::Fit, inner, Some(width)),
            Stock::Signed(inner) => (Operator::StockSigned, inner, None),
            Stock::Unsigned(inner) => (Operator::StockUnsigned, inner, None),
            Stock::Unary(VerilogOpUnary::Not, inner) => (Operator::Not, inner, None),
            Stock::Unary(VerilogOpUnary::Neg, inner) => (Operator::Negate, inner, None),
            Stock::Unary(VerilogOpUnary::All, inner) => (Operator::All, inner, None),
            Stock::Unary(VerilogOpUnary::Any, inner) => (Operator::Any, inner, None),
            Stock::Unary(VerilogOpUnary::Xor, inner) => (Operator::Parity, inner, None),
            Stock::Index(value, _) => (Operator::GetBit, value, None),
            Stock::Slice(value, width, _) => (Operator::GetBits, value, Some(width)),
            Stock::IndexReplace(value, ..) => (Operator::ReplaceBit, value, None),
        };
        let mut operands = vec![self.expression(first)?];
        if let Stock::Index(_, index)
        | Stock::Slice(_, _, index)
        | Stock::IndexReplace(_, index, _) = stock
        {
            operands.push(self.integer(index)?);
        }
        if let Stock::IndexReplace(_, _, bit) = stock {
            operands.push(self.expression(bit)?);
        }
        let result = width.copied().map(Type::Bits);
        self.run
            .operators()
            .apply(operator, &operands, result.as_ref())
    }

    /// An index or the subject of a `match`. Bare arithmetic there is between Rust integers, as in
    /// `i.index() + j.index()`, because `(i + j).index()` keeps its brackets.
    pub fn integer(&mut self, stock: &Stock) -> Result<Value> {
        use VerilogOp::{Add, Mul, Shl, Sub};
        let Stock::Binary(left, operator @ (Add | Sub | Mul | Shl), right) = stock else {
            return self.expression(stock);
        };
        let sides = [self.integer(left)?, self.integer(right)?];
        let [left, right] = sides.map(|side| self.run.operators().cast(&side, &Type::U64));
        self.run.binary(binary(operator), &left, &right)
    }
}

fn binary(operator: &VerilogOp) -> Binary {
    match operator {
        VerilogOp::Add => Binary::Add,
        VerilogOp::Sub => Binary::Subtract,
        VerilogOp::Mul => Binary::Multiply,
        VerilogOp::LogicalAnd | VerilogOp::BitAnd => Binary::And,
        VerilogOp::LogicalOr | VerilogOp::BitOr => Binary::Or,
        VerilogOp::BitXor => Binary::Xor,
        VerilogOp::Shl => Binary::ShiftLeft,
        VerilogOp::Shr => Binary::ShiftRight,
        VerilogOp::Eq => Binary::Equal,
        VerilogOp::Ne => Binary::NotEqual,
        VerilogOp::Lt => Binary::Less,
        VerilogOp::Le => Binary::LessOrEqual,
        VerilogOp::Gt => Binary::Greater,
        VerilogOp::Ge => Binary::GreaterOrEqual,
    }
}

//! What each Rust operator computes, as nodes of exact widths.

use anyhow::{Result, bail, ensure};
use num_bigint::{BigInt, BigUint};

use super::graph::{Arithmetic, Graph, NodeId, Reduction};
use crate::source::types::Type;

/// An operator between two values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// Any other operation. Its operands are in the order of the Rust source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Not,
    Negate,
    Any,
    All,
    Parity,
    SignBit,
    GetBit,
    GetBits,
    ReplaceBit,
    Join,
    /// `as`: drops top bits, or extends by the operand's own sign.
    Cast,
    /// The same, but a constant integer must fit.
    Fit,
    /// `.into()`, which is a [`Operator::Fit`] unless the user wrote the conversion.
    Into,
    ZeroExtend,
    /// RustHDL's macro turns `signed_cast` and `signed_bit_cast` alike into this.
    StockSigned,
    /// `unsigned_cast` under RustHDL's macro.
    StockUnsigned,
}

/// A node and its Rust type.
#[derive(Clone)]
pub struct Value {
    pub node: NodeId,
    pub ty: Type,
}

impl Value {
    pub fn bit(node: NodeId) -> Self {
        Self {
            node,
            ty: Type::Bool,
        }
    }
}

pub struct Operators<'a> {
    pub graph: &'a mut Graph,
    /// Whether the tree came from RustHDL's macro, and so lacks conversions.
    pub is_stock: bool,
}

impl Operators<'_> {
    pub fn apply(
        &mut self,
        operator: Operator,
        operands: &[Value],
        result: Option<&Type>,
    ) -> Result<Value> {
        if !matches!(operator, Operator::StockSigned | Operator::StockUnsigned) {
            operands.iter().try_for_each(require_width)?;
        }
        if !matches!(operator, Operator::Into | Operator::Cast) {
            operands
                .iter()
                .try_for_each(|operand| self.require_number(operand))?;
        }
        Ok(match (operator, operands, result) {
            (Operator::Not, [operand], _) => Value {
                node: self.graph.not(operand.node),
                ty: operand.ty.clone(),
            },
            (Operator::Negate, [operand], _) => self.negate(operand),
            (Operator::Any, [operand], _) => self.reduce(Reduction::Any, operand),
            (Operator::All, [operand], _) => self.reduce(Reduction::All, operand),
            (Operator::Parity, [operand], _) => self.reduce(Reduction::Parity, operand),
            (Operator::SignBit, [operand], _) => {
                Value::bit(self.graph.slice(operand.node, operand.ty.width() - 1, 1))
            }
            (Operator::GetBit, [source, index], _) => {
                self.require_bit(source, index, "get_bit")?;
                Value::bit(self.window(source, index, 1))
            }
            (Operator::GetBits, [source, low], Some(ty)) => {
                let (limit, start) = (
                    source.ty.width(),
                    self.graph.small_value(low.node).unwrap_or(0),
                );
                ensure!(
                    start <= limit,
                    "`get_bits` starts at bit {start} of a value with {limit} bits: start below {limit}"
                );
                // RustHDL's macro also reads a struct's field this way.
                let ty = match source.ty.fields().iter().rfind(|field| field.low == start) {
                    Some(field) => field.ty.clone(),
                    None if source.ty.is_signed() => Type::Signed(ty.width()),
                    None => ty.clone(),
                };
                Value {
                    node: self.window(source, low, ty.width()),
                    ty,
                }
            }
            (Operator::ReplaceBit, [source, index, bit], _) => {
                self.replace_bit(source, index, bit)?
            }
            (Operator::Join, [high, low], Some(ty)) => Value {
                node: self.graph.concat([low.node, high.node]),
                ty: ty.clone(),
            },
            (Operator::Cast, [operand], Some(ty)) => self.cast(operand, ty),
            (Operator::Fit, [operand], Some(ty)) => self.convert(operand, ty)?,
            (Operator::Into, [operand], Some(ty)) => {
                let is_derived = operand.ty == *ty || *ty == Type::Bits(operand.ty.width());
                ensure!(
                    is_derived || operand.ty.is_number() && ty.is_number(),
                    "this conversion runs Rust code of your own, which is not hardware: write it as a `#[hdl_gen]` function or a `match`"
                );
                self.convert(operand, ty)?
            }
            (Operator::ZeroExtend, [operand], Some(ty)) => Value {
                node: self.graph.resize(operand.node, ty.width(), false),
                ty: ty.clone(),
            },
            (Operator::StockSigned | Operator::StockUnsigned, [operand], _) => {
                let signed = operator == Operator::StockSigned;
                let ty = match operand.ty {
                    Type::Integer { .. } => operand.ty.clone(),
                    Type::Unsized { signed: true } if !signed => Type::Unsized { signed },
                    Type::Unsized { .. } => return Err(unknown_width()),
                    Type::Signed(_) if signed => Type::Unsized { signed },
                    _ if signed => Type::Signed(operand.ty.width()),
                    _ => Type::Bits(operand.ty.width()),
                };
                Value {
                    node: operand.node,
                    ty,
                }
            }
            _ => unreachable!("{operator:?} was recorded with {} operands", operands.len()),
        })
    }

    pub fn constant(&mut self, value: impl Into<BigUint>, ty: &Type) -> Value {
        let (node, ty) = (self.graph.constant(value, ty.width()), ty.clone());
        Value { node, ty }
    }

    pub fn part(&mut self, whole: &Value, low: usize, ty: &Type) -> Value {
        let (node, ty) = (self.graph.slice(whole.node, low, ty.width()), ty.clone());
        Value { node, ty }
    }

    pub fn cast(&mut self, value: &Value, ty: &Type) -> Value {
        // A stock tree has one type for all its literals, so there a negative one has wrapped round.
        let has_wrapped = self.is_stock && value.ty.is_integer() && ty.is_signed();
        let extends_sign =
            has_wrapped || value.ty.is_signed() || matches!(value.ty, Type::Unsized { .. });
        let (node, ty) = (
            self.graph.resize(value.node, ty.width(), extends_sign),
            ty.clone(),
        );
        Value { node, ty }
    }

    /// Gives a value another type. As in Rust, a constant integer must fit in `Bits` or `Signed`.
    pub fn convert(&mut self, value: &Value, ty: &Type) -> Result<Value> {
        let (converted, width) = (self.cast(value, ty), ty.width());
        if let Some(number) = self.integer(value).filter(|_| value.ty.is_integer()) {
            ensure!(
                self.is_stock && ty.is_signed()
                    || ty.is_integer()
                    || self.integer(&converted) == Some(number.clone()),
                "the constant {number} does not fit in {width} bits: make it smaller, or widen the signal with `as`"
            );
        }
        Ok(converted)
    }

    /// A constant's value, with its sign.
    pub fn integer(&self, value: &Value) -> Option<BigInt> {
        let (number, width) = (self.graph.value(value.node)?, self.graph.width(value.node));
        let is_negative = value.ty.is_signed() && number.bit(width as u64 - 1);
        Some(BigInt::from(number.clone()) - (BigInt::from(is_negative) << width))
    }

    /// A choice for each field, so that a branch that changes one field leaves the others alone.
    pub fn choose(&mut self, condition: NodeId, then: &Value, otherwise: &Value) -> Value {
        match self.graph.small_value(condition) {
            Some(0) => return otherwise.clone(),
            None if then.node != otherwise.node => {}
            _ => return then.clone(),
        }
        let mut leaves = Vec::new();
        then.ty.for_each_leaf(&mut |low, ty, _| {
            let [a, b] = [then, otherwise].map(|whole| self.part(whole, low, ty));
            let [a, b] = self.level([&a, &b]);
            let chosen = self.graph.mux(condition, a, b);
            leaves.push(self.graph.resize(chosen, ty.width(), false));
        });
        let (node, ty) = (self.graph.concat(leaves), then.ty.clone());
        Value { node, ty }
    }

    /// `Some(value)` if `condition` holds.
    pub fn option(&mut self, condition: NodeId, value: &Value, ty: &Type) -> Value {
        let (tag, none) = (self.graph.constant(true, 1), self.constant(0u8, ty));
        let (node, ty) = (self.graph.concat([tag, value.node]), ty.clone());
        self.choose(condition, &Value { node, ty }, &none)
    }

    pub fn negate(&mut self, value: &Value) -> Value {
        let zero = self.graph.constant(0u8, value.ty.width());
        let node = self
            .graph
            .arithmetic(Arithmetic::Subtract, zero, value.node);
        Value {
            node,
            ty: value.ty.clone(),
        }
    }

    /// The node with no more bits than its value needs, if it is an unsigned integer.
    pub fn significant(&mut self, value: &Value) -> NodeId {
        if value.ty.is_integer() && !value.ty.is_signed() {
            self.graph.trim(value.node)
        } else {
            value.node
        }
    }

    /// Two nodes of one width.
    pub fn level(&mut self, values: [&Value; 2]) -> [NodeId; 2] {
        let nodes = values.map(|value| self.significant(value));
        let width = self.graph.width(nodes[0]).max(self.graph.width(nodes[1]));
        nodes.map(|node| self.graph.resize(node, width, false))
    }

    pub fn require_number(&self, value: &Value) -> Result<()> {
        if !self.is_stock && !value.ty.is_number() {
            bail!(
                "this operation on an enum or a struct runs Rust code of your own, which is not hardware: use `==`, `match` or the struct's fields"
            );
        }
        Ok(())
    }

    fn require_bit(&self, source: &Value, index: &Value, method: &str) -> Result<()> {
        let (limit, position) = (
            source.ty.width(),
            self.graph.small_value(index.node).unwrap_or(0),
        );
        ensure!(
            position < limit,
            "`{method}` names bit {position} of a value with {limit} bits: use an index below {limit}"
        );
        Ok(())
    }

    fn reduce(&mut self, reduction: Reduction, operand: &Value) -> Value {
        Value::bit(self.graph.reduce(reduction, operand.node))
    }

    /// `width` bits from `low` up, with zeros past the top.
    fn window(&mut self, source: &Value, low: &Value, width: usize) -> NodeId {
        let (source, low) = (source.node, self.graph.trim(low.node));
        let shifted = self.graph.arithmetic(Arithmetic::ShiftRight, source, low);
        self.graph.resize(shifted, width, false)
    }

    fn replace_bit(&mut self, source: &Value, index: &Value, bit: &Value) -> Result<Value> {
        self.require_bit(source, index, "replace_bit")?;
        let (width, old, bit) = (
            source.ty.width(),
            source.node,
            self.convert(bit, &Type::Bool)?.node,
        );
        let (graph, index) = (&mut *self.graph, index.node);
        let node = if let Some(position) = graph.small_value(index) {
            graph.replace(old, position, bit)
        } else {
            let (one, index) = (graph.constant(1u8, width), graph.trim(index));
            let chosen = graph.arithmetic(Arithmetic::ShiftLeft, one, index);
            let (others, copies) = (graph.not(chosen), graph.resize(bit, width, true));
            let (kept, new) = (
                graph.arithmetic(Arithmetic::And, old, others),
                graph.arithmetic(Arithmetic::And, copies, chosen),
            );
            graph.arithmetic(Arithmetic::Or, kept, new)
        };
        Ok(Value {
            node,
            ty: source.ty.clone(),
        })
    }
}

pub fn require_width(value: &Value) -> Result<()> {
    if matches!(value.ty, Type::Unsized { .. }) {
        Err(unknown_width())
    } else {
        Ok(())
    }
}

pub fn unknown_width() -> anyhow::Error {
    anyhow::anyhow!("RustHDL's own `#[hdl_gen]` has forgotten the width of a `signed_bit_cast`")
}

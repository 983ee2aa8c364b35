//! Division, and the arithmetic methods of Rust's integers.

use anyhow::{Context, Result, bail, ensure};
use num_bigint::{BigInt, BigUint, Sign};

use super::graph::{Arithmetic, Comparison, NodeId, ones};
use super::operators::{Operators, Value};
use crate::source::types::Type;

impl Operators<'_> {
    /// `given` starts with the receiver, and `ty` is the type of the result.
    pub fn method(&mut self, name: &str, given: &[Value], ty: &Type) -> Result<Value> {
        let (style, verb) = name.split_once('_').unwrap_or(("", name));
        let operator = match verb {
            "add" | "add_signed" => Some(Arithmetic::Add),
            "sub" | "neg" => Some(Arithmetic::Subtract),
            "mul" => Some(Arithmetic::Multiply),
            _ => None,
        };
        let zero = self.constant(0u8, &given[0].ty);
        let result = match (style, verb, operator, given) {
            (_, "neg", _, [only]) => {
                return self.method(&format!("{style}_sub"), &[zero, only.clone()], ty);
            }
            ("wrapping", _, Some(operator), [a, b]) => {
                let b = self.cast(b, &a.ty);
                self.arithmetic(operator, a, &b)
            }
            ("saturating", _, Some(operator), [a, b]) => self.saturate(operator, a, b)?,
            ("checked", _, Some(operator), [a, b]) => {
                let [below, above] = self.overflow(operator, a, b)?;
                let outside = self.graph.arithmetic(Arithmetic::Or, below, above);
                let (fits, result) = (self.graph.not(outside), self.arithmetic(operator, a, b));
                return Ok(self.option(fits, &result, ty));
            }
            (_, "shl" | "shr", _, [a, amount]) => {
                let mask = self.constant(a.ty.width() - 1, &amount.ty);
                let amount = self.arithmetic(Arithmetic::And, amount, &mask);
                let way = if verb == "shl" {
                    Arithmetic::ShiftLeft
                } else {
                    Arithmetic::ShiftRight
                };
                self.shift(way, a, &amount)?
            }
            (_, "min", _, [a, b]) => self.either(Comparison::Less, b, a, [b, a])?,
            (_, "max", _, [a, b]) => self.either(Comparison::Greater, b, a, [b, a])?,
            (_, "clamp", _, [a, low, high]) => {
                let capped = self.either(Comparison::Greater, a, high, [high, a])?;
                self.either(Comparison::Less, a, low, [low, &capped])?
            }
            (_, "abs", _, [only]) => {
                let style = if style == "saturating" {
                    style
                } else {
                    "wrapping"
                };
                let opposite = self.method(&format!("{style}_neg"), given, &only.ty)?;
                self.either(Comparison::Less, only, &zero, [&opposite, only])?
            }
            (_, "signum", _, [only]) => {
                let [one, minus_one] = [1u8.into(), ones(ty.width())].map(|n| self.constant(n, ty));
                let size = self.either(Comparison::Equal, only, &zero, [&zero, &one])?;
                self.either(Comparison::Less, only, &zero, [&minus_one, &size])?
            }
            ("abs", "diff", _, [a, b]) => {
                let [up, down] =
                    [[b, a], [a, b]].map(|[x, y]| self.arithmetic(Arithmetic::Subtract, x, y));
                self.either(Comparison::Less, a, b, [&up, &down])?
            }
            ("is", "multiple_of", _, [a, b]) => {
                let [_, remainder] = self.divide(a, b)?;
                self.compare(Comparison::Equal, &remainder, &zero)?
            }
            ("count", "ones", _, [only]) => {
                let width = only.ty.width().ilog2() as usize + 1;
                let mut node = self.graph.constant(0u8, width);
                for position in 0..only.ty.width() {
                    let bit = self.graph.slice(only.node, position, 1);
                    let bit = self.graph.resize(bit, width, false);
                    node = self.graph.arithmetic(Arithmetic::Add, node, bit);
                }
                Value {
                    node,
                    ty: Type::Bits(width),
                }
            }
            _ => bail!("`{name}` is not hardware: write its logic out"),
        };
        Ok(self.cast(&result, ty))
    }

    /// The first option if the comparison holds, and otherwise the second.
    fn either(
        &mut self,
        comparison: Comparison,
        a: &Value,
        b: &Value,
        options: [&Value; 2],
    ) -> Result<Value> {
        let holds = self.compare(comparison, a, b)?.node;
        Ok(self.choose(holds, options[0], options[1]))
    }

    /// The least and the greatest value of a type.
    fn limits(ty: &Type) -> [BigInt; 2] {
        let most = BigInt::from(ones(ty.width() - usize::from(ty.is_signed())));
        [
            if ty.is_signed() {
                -&most - 1
            } else {
                BigInt::ZERO
            },
            most,
        ]
    }

    fn signed_constant(&mut self, value: &BigInt, ty: &Type) -> Value {
        let bits = value & BigInt::from(ones(ty.width()));
        self.constant(bits.magnitude().clone(), ty)
    }

    /// Whether the true result is below, and whether it is above, what `a`'s type can hold.
    pub fn overflow(&mut self, operator: Arithmetic, a: &Value, b: &Value) -> Result<[NodeId; 2]> {
        let ([least, most], width) = (Self::limits(&a.ty), a.ty.width());
        let never = self.graph.constant(false, 1);
        let is_unsigned = !a.ty.is_signed() && !b.ty.is_signed();
        let [a_bits, b_bits] = [a, b].map(|side| {
            let node = self.significant(side);
            self.graph.width(node)
        });
        let most_bits = if operator == Arithmetic::Multiply {
            a_bits + b_bits
        } else {
            a_bits.max(b_bits) + 1
        };
        if is_unsigned && operator != Arithmetic::Subtract && most_bits <= width {
            return Ok([never; 2]);
        }
        if is_unsigned && operator == Arithmetic::Subtract && self.graph.covers(a.node, b.node) {
            return Ok([never; 2]);
        }
        // Beside a constant, a comparison is cheaper than a carry.
        if let (Some(constant), Arithmetic::Add | Arithmetic::Subtract) =
            (self.integer(b), operator)
        {
            let step = if operator == Arithmetic::Add {
                constant
            } else {
                -constant
            };
            let (comparison, limit) = match step.sign() {
                Sign::Minus => (Comparison::Less, least - &step),
                _ => (Comparison::Greater, most - &step),
            };
            let limit = self.signed_constant(&limit, &a.ty);
            let passes = self.compare(comparison, a, &limit)?.node;
            return Ok(if step.sign() == Sign::Minus {
                [passes, never]
            } else {
                [never, passes]
            });
        }
        if is_unsigned && operator == Arithmetic::Subtract {
            return Ok([self.compare(Comparison::Less, a, b)?.node, never]);
        }
        let extra = if operator == Arithmetic::Multiply {
            width
        } else {
            1
        };
        let wide = Type::Integer {
            width: width + extra + usize::from(a.ty.is_signed() != b.ty.is_signed()),
            signed: !is_unsigned,
        };
        let [a, b] = [a, b].map(|side| self.cast(side, &wide));
        let result = self.arithmetic(operator, &a, &b);
        let [least, most] = [least, most].map(|limit| self.signed_constant(&limit, &wide));
        let below = if is_unsigned {
            never
        } else {
            self.compare(Comparison::Less, &result, &least)?.node
        };
        Ok([
            below,
            self.compare(Comparison::Greater, &result, &most)?.node,
        ])
    }

    fn saturate(&mut self, operator: Arithmetic, a: &Value, b: &Value) -> Result<Value> {
        let (overflow, step) = (self.overflow(operator, a, b)?, self.cast(b, &a.ty));
        // One step from a limit stays where it is, which a register's enable does for nothing.
        let is_one_step = operator != Arithmetic::Multiply && self.integer(b) == Some(1.into());
        let mut result = self.arithmetic(operator, a, &step);
        for (passes, limit) in overflow.into_iter().zip(Self::limits(&a.ty)) {
            let limit = if is_one_step {
                a.clone()
            } else {
                self.signed_constant(&limit, &a.ty)
            };
            result = self.choose(passes, &limit, &result);
        }
        Ok(result)
    }

    /// The quotient and the remainder. As in Rust, the quotient is rounded towards zero.
    pub fn divide(&mut self, dividend: &Value, divisor: &Value) -> Result<[Value; 2]> {
        let constant = self.integer(divisor);
        let constant = constant.context(
            "the chip has no divider: divide by a constant, or use a counter or a table",
        )?;
        ensure!(
            constant != BigInt::ZERO,
            "this divides by zero: change the constant"
        );
        let (ty, zero) = (&dividend.ty, self.constant(0u8, &dividend.ty));
        let is_negative = match ty.is_signed() {
            true => self.compare(Comparison::Less, dividend, &zero)?.node,
            false => self.graph.constant(false, 1),
        };
        let opposite = self.negate(dividend);
        let size = self.choose(is_negative, &opposite, dividend).node;
        let size = self.graph.trim(size);
        let flips = if constant.sign() == Sign::Minus {
            self.graph.not(is_negative)
        } else {
            is_negative
        };
        let [quotient, remainder] = self.long_division(size, constant.magnitude());
        Ok(
            [(quotient, flips), (remainder, is_negative)].map(|(node, is_negative)| {
                let size = Value {
                    node: self.graph.resize(node, ty.width(), false),
                    ty: ty.clone(),
                };
                let opposite = self.negate(&size);
                self.choose(is_negative, &opposite, &size)
            }),
        )
    }

    /// The divisor's powers of two cost nothing, and the rest a subtraction for each bit.
    fn long_division(&mut self, dividend: NodeId, divisor: &BigUint) -> [NodeId; 2] {
        let graph = &mut *self.graph;
        let zeros = divisor.trailing_zeros().unwrap_or(0) as usize;
        let (odd, low) = (divisor >> zeros, zeros.min(graph.width(dividend)));
        let (width, rest) = (odd.bits() as usize, graph.width(dividend) - low);
        let dropped = graph.slice(dividend, 0, low);
        if width == 1 {
            return [graph.slice(dividend, low, rest), dropped];
        }
        let (odd, mut remainder) = (graph.constant(odd, width + 1), graph.constant(0u8, width));
        let mut quotient = Vec::new();
        for position in (low..low + rest).rev() {
            let bit = graph.slice(dividend, position, 1);
            let tried = graph.concat([bit, remainder]);
            let fits = graph.compare(Comparison::GreaterOrEqual, false, tried, odd);
            let [tried, odd] = [tried, odd].map(|node| graph.slice(node, 0, width));
            let less = graph.arithmetic(Arithmetic::Subtract, tried, odd);
            remainder = graph.mux(fits, less, tried);
            quotient.insert(0, fits);
        }
        [graph.concat(quotient), graph.concat([dropped, remainder])]
    }
}

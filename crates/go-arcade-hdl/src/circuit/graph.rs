//! Expressions over nets. Equal expressions are one node, and operands come before their users.

use std::collections::HashMap;
use std::ops::Index;
use std::rc::Rc;

use num_bigint::BigUint;

use crate::source::NetId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(usize);

/// Both operands have the width of the result, except for the amount of a shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    /// The same bits as `Multiply`, but Yosys can trim its sign-extended operands.
    SignedMultiply,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Any,
    All,
    Parity,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A value, and its name in the source or an empty one.
    Constant(BigUint, Rc<str>),
    /// The value that a net settles to.
    Net(NetId),
    Not(NodeId),
    Arithmetic(Arithmetic, NodeId, NodeId),
    /// The operands have one width.
    Compare {
        comparison: Comparison,
        signed: bool,
        left: NodeId,
        right: NodeId,
    },
    Reduce(Reduction, NodeId),
    /// The bits from this one up.
    Slice(NodeId, usize),
    /// The parts, from the lowest bits up.
    Concat(Vec<NodeId>),
    /// Copies of one bit.
    Repeat(NodeId),
    Mux {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
}

impl Node {
    pub fn with_operands(&self, new: impl Fn(NodeId) -> NodeId) -> Self {
        let mut node = self.clone();
        let operands = match &mut node {
            Self::Constant(..) | Self::Net(_) => Vec::new(),
            Self::Not(only) | Self::Reduce(_, only) | Self::Slice(only, _) | Self::Repeat(only) => {
                vec![only]
            }
            Self::Arithmetic(_, left, right) | Self::Compare { left, right, .. } => {
                vec![left, right]
            }
            Self::Concat(parts) => parts.iter_mut().collect(),
            Self::Mux {
                condition,
                then,
                otherwise,
            } => vec![condition, then, otherwise],
        };
        for operand in operands {
            *operand = new(*operand);
        }
        node
    }

    pub fn operands(&self) -> Vec<NodeId> {
        match *self {
            Self::Constant(..) | Self::Net(_) => Vec::new(),
            Self::Not(only) | Self::Reduce(_, only) | Self::Slice(only, _) | Self::Repeat(only) => {
                vec![only]
            }
            Self::Arithmetic(_, left, right) | Self::Compare { left, right, .. } => {
                vec![left, right]
            }
            Self::Concat(ref parts) => parts.clone(),
            Self::Mux {
                condition,
                then,
                otherwise,
            } => vec![condition, then, otherwise],
        }
    }
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<(Node, usize)>,
    known: HashMap<(Node, usize), NodeId>,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0].0
    }
}

pub fn ones(width: usize) -> BigUint {
    (BigUint::from(1u8) << width) - 1u8
}

impl Graph {
    pub fn add(&mut self, node: Node, width: usize) -> NodeId {
        *self.known.entry((node, width)).or_insert_with_key(|key| {
            self.nodes.push(key.clone());
            NodeId(self.nodes.len() - 1)
        })
    }

    pub fn width(&self, id: NodeId) -> usize {
        self.nodes[id.0].1
    }

    pub fn value(&self, id: NodeId) -> Option<&BigUint> {
        match &self[id] {
            Node::Constant(value, _) => Some(value),
            _ => None,
        }
    }

    /// A constant's value, with anything huge read as `usize::MAX`.
    pub fn small_value(&self, id: NodeId) -> Option<usize> {
        self.value(id)
            .map(|value| value.try_into().unwrap_or(usize::MAX))
    }

    /// Everything that `roots` are computed from, operands first.
    pub fn cone(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut pending: std::collections::BinaryHeap<_> = roots.into_iter().collect();
        let mut found = Vec::new();
        while let Some(id) = pending.pop() {
            if found.last() != Some(&id) {
                found.push(id);
                pending.extend(self[id].operands());
            }
        }
        found.reverse();
        found
    }

    pub fn nets_read(&self, root: NodeId) -> Vec<NetId> {
        let net = |id| {
            if let Node::Net(net) = self[id] {
                Some(net)
            } else {
                None
            }
        };
        self.cone([root]).into_iter().filter_map(net).collect()
    }

    /// The low `width` bits of `value`.
    pub fn constant(&mut self, value: impl Into<BigUint>, width: usize) -> NodeId {
        self.add(Node::Constant(value.into() & ones(width), "".into()), width)
    }

    /// A constant that fits, with its name in the source.
    pub fn named_constant(&mut self, value: usize, width: usize, name: &str) -> NodeId {
        self.add(Node::Constant(value.into(), name.into()), width)
    }

    pub fn not(&mut self, operand: NodeId) -> NodeId {
        let width = self.width(operand);
        match &self[operand] {
            Node::Constant(value, _) => self.constant(value ^ ones(width), width),
            Node::Not(inner) => *inner,
            _ => self.add(Node::Not(operand), width),
        }
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, left: NodeId, right: NodeId) -> NodeId {
        use Arithmetic::*;
        let width = self.width(left);
        if let (ShiftLeft | ShiftRight, Some(amount)) = (operator, self.small_value(right)) {
            let amount = amount.min(width);
            let zeros = self.constant(0u8, amount);
            let kept = self.slice(
                left,
                if operator == ShiftLeft { 0 } else { amount },
                width - amount,
            );
            return self.concat(if operator == ShiftLeft {
                [zeros, kept]
            } else {
                [kept, zeros]
            });
        }
        // A product by a power of two is a shift, and a sum of separate bits has no carry.
        for (value, factor) in [(left, right), (right, left)] {
            if let (Multiply | SignedMultiply, Some(factor)) = (operator, self.value(factor))
                && factor.count_ones() == 1
            {
                let amount = self.constant(factor.bits() - 1, 32);
                return self.arithmetic(ShiftLeft, value, amount);
            }
        }
        if operator == Add && self.may_be_set(left) & self.may_be_set(right) == BigUint::ZERO {
            return self.arithmetic(Or, left, right);
        }
        let is_zero = |value: &BigUint| *value == BigUint::ZERO;
        let folded = match (operator, self.value(left), self.value(right)) {
            (Add, Some(a), Some(b)) => a + b,
            (Subtract, Some(a), Some(b)) => a + ones(width) + 1u8 - b,
            (Multiply | SignedMultiply, Some(a), Some(b)) => a * b,
            (And, Some(a), Some(b)) => a & b,
            (Or, Some(a), Some(b)) => a | b,
            (Xor, Some(a), Some(b)) => a ^ b,
            (Add | Subtract | Or | Xor, _, Some(b)) if is_zero(b) => return left,
            (Add | Or | Xor, Some(a), _) if is_zero(a) => return right,
            (And, _, Some(b)) if *b == ones(width) => return left,
            (And, Some(a), _) if *a == ones(width) => return right,
            (Or, Some(all), _) | (Or, _, Some(all)) if *all == ones(width) => ones(width),
            (And, Some(zero), _) | (And, _, Some(zero)) if is_zero(zero) => BigUint::ZERO,
            _ => return self.add(Node::Arithmetic(operator, left, right), width),
        };
        self.constant(folded, width)
    }

    pub fn compare(
        &mut self,
        comparison: Comparison,
        signed: bool,
        left: NodeId,
        right: NodeId,
    ) -> NodeId {
        use Comparison::*;
        let (width, signed) = (
            self.width(left),
            signed && !matches!(comparison, Equal | NotEqual),
        );
        let rank = |value: &BigUint| {
            if signed {
                value ^ (BigUint::from(1u8) << (width - 1))
            } else {
                value.clone()
            }
        };
        let order = match (self.value(left), self.value(right)) {
            (Some(a), Some(b)) => rank(a).cmp(&rank(b)),
            _ if left == right => std::cmp::Ordering::Equal,
            (_, Some(bit)) if width == 1 && matches!(comparison, Equal | NotEqual) => {
                return if bit.bit(0) == (comparison == Equal) {
                    left
                } else {
                    self.not(left)
                };
            }
            _ => {
                return self.add(
                    Node::Compare {
                        comparison,
                        signed,
                        left,
                        right,
                    },
                    1,
                );
            }
        };
        let holds = match comparison {
            Equal => order.is_eq(),
            NotEqual => order.is_ne(),
            Less => order.is_lt(),
            LessOrEqual => order.is_le(),
            Greater => order.is_gt(),
            GreaterOrEqual => order.is_ge(),
        };
        self.constant(holds, 1)
    }

    pub fn reduce(&mut self, reduction: Reduction, operand: NodeId) -> NodeId {
        let width = self.width(operand) as u64;
        match (reduction, self.value(operand).map(BigUint::count_ones)) {
            (Reduction::Any, Some(set)) => self.constant(set > 0, 1),
            (Reduction::All, Some(set)) => self.constant(set == width, 1),
            (Reduction::Parity, Some(set)) => self.constant(set % 2, 1),
            _ if width == 1 => operand,
            _ => self.add(Node::Reduce(reduction, operand), 1),
        }
    }
}

//! Multiplexers, and what a chain of them says about the value that it tests.
//!
//! Choices stay multiplexers and never become gates, because that is the form in which Yosys finds
//! a register's enable and synchronous reset.

use super::graph::{Arithmetic, Comparison, Graph, Node, NodeId};

/// The values of `subject` for which a condition holds, as ranges that leave out their ends.
pub struct Cases {
    pub subject: NodeId,
    ranges: Vec<(u64, u64)>,
}

impl Cases {
    fn overlap(&self, other: &Self) -> Vec<(u64, u64)> {
        let pairs = self
            .ranges
            .iter()
            .flat_map(|a| other.ranges.iter().map(|b| (a.0.max(b.0), a.1.min(b.1))));
        pairs.filter(|(start, end)| start < end).collect()
    }

    /// Whether this and the `earlier` cases between them hold for every value below `count`.
    pub fn completes<'a>(&'a self, earlier: impl Iterator<Item = &'a Cases>, count: u64) -> bool {
        let related = earlier
            .chain([self])
            .filter(|cases| cases.subject == self.subject);
        let mut ranges: Vec<_> = related.flat_map(|cases| &cases.ranges).collect();
        ranges.sort();
        ranges.iter().fold(0, |reached, &&(start, end)| {
            if start <= reached {
                reached.max(end)
            } else {
                reached
            }
        }) >= count
    }
}

impl Graph {
    /// The cases of a condition that compares one value with constants, or else of the bit itself.
    pub fn cases(&self, condition: NodeId) -> Cases {
        self.cases_within(condition, 64)
            .unwrap_or_else(|| match self[condition] {
                Node::Not(subject) => Cases {
                    subject,
                    ranges: vec![(0, 1)],
                },
                _ => Cases {
                    subject: condition,
                    ranges: vec![(1, 2)],
                },
            })
    }

    fn cases_within(&self, condition: NodeId, depth: usize) -> Option<Cases> {
        let Node::Compare {
            comparison,
            signed: false,
            left: subject,
            right,
        } = self[condition]
        else {
            let Node::Arithmetic(operator @ (Arithmetic::And | Arithmetic::Or), left, right) =
                self[condition]
            else {
                return None;
            };
            // Patterns nest to the left. Bounding the right keeps shared logic from being walked again and again.
            let right = self.cases_within(right, depth.checked_sub(1)?.min(1))?;
            let left = self
                .cases_within(left, depth - 1)
                .filter(|left| left.subject == right.subject)?;
            let ranges = if operator == Arithmetic::And {
                left.overlap(&right)
            } else {
                [left.ranges, right.ranges].concat()
            };
            return Some(Cases {
                subject: right.subject,
                ranges,
            });
        };
        let value = u64::from(u32::try_from(self.value(right)?).ok()?);
        let ranges = match comparison {
            Comparison::Equal => vec![(value, value + 1)],
            Comparison::NotEqual => vec![(0, value), (value + 1, u64::MAX)],
            Comparison::Less => vec![(0, value)],
            Comparison::LessOrEqual => vec![(0, value + 1)],
            Comparison::Greater => vec![(value + 1, u64::MAX)],
            Comparison::GreaterOrEqual => vec![(value, u64::MAX)],
        };
        Some(Cases { subject, ranges })
    }

    pub fn mux(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        if let Some(holds) = self.value(condition) {
            return if holds.bit(0) { then } else { otherwise };
        }
        if self.is_same(then, otherwise) || self.falls_through(condition, then, otherwise) {
            return otherwise;
        }
        match (&self[then], &self[otherwise]) {
            (
                &Node::Mux {
                    condition: inner,
                    then,
                    ..
                },
                _,
            ) if inner == condition => self.mux(condition, then, otherwise),
            (
                _,
                &Node::Mux {
                    condition: inner,
                    otherwise,
                    ..
                },
            ) if inner == condition => self.mux(condition, then, otherwise),
            (
                &Node::Mux {
                    condition: inner,
                    then,
                    otherwise: shared,
                },
                _,
            ) if shared == otherwise => {
                let both = self.arithmetic(Arithmetic::And, condition, inner);
                self.mux(both, then, otherwise)
            }
            (Node::Constant(value, _), Node::Constant(..)) if self.width(then) == 1 => {
                if value.bit(0) {
                    condition
                } else {
                    self.not(condition)
                }
            }
            _ => self.add(
                Node::Mux {
                    condition,
                    then,
                    otherwise,
                },
                self.width(then),
            ),
        }
    }

    fn is_same(&self, a: NodeId, b: NodeId) -> bool {
        a == b
            || self
                .value(a)
                .is_some_and(|value| Some(value) == self.value(b))
    }

    /// Whether `chain` gives `wanted` anyway when `condition` holds, as the later arms of a `match`
    /// do for a signal that this arm leaves alone.
    fn falls_through(&self, condition: NodeId, wanted: NodeId, mut chain: NodeId) -> bool {
        let cases = self.cases(condition);
        while let Node::Mux {
            condition: later,
            otherwise,
            ..
        } = self[chain]
        {
            let later = self.cases(later);
            if later.subject != cases.subject || !later.overlap(&cases).is_empty() {
                return false;
            }
            chain = otherwise;
            if self.is_same(chain, wanted) {
                return true;
            }
        }
        false
    }

    /// `part` of an enum, for use only when its `tag` is `code`. A choice between variants that was
    /// made on the way then has only one side that matters.
    pub fn assuming(&mut self, tag: NodeId, code: usize, part: NodeId) -> NodeId {
        match self[part].clone() {
            Node::Concat(pieces) => {
                let pieces = pieces
                    .into_iter()
                    .map(|piece| self.assuming(tag, code, piece));
                let pieces: Vec<_> = pieces.collect();
                self.concat(pieces)
            }
            Node::Mux {
                condition,
                then,
                otherwise,
            } => {
                let [if_true, if_false] = match self[tag].clone() {
                    Node::Mux {
                        condition: same,
                        then,
                        otherwise,
                    } if same == condition => [then, otherwise],
                    _ if tag == condition => [true, false].map(|bit| self.constant(bit, 1)),
                    _ if tag == self.not(condition) => {
                        [false, true].map(|bit| self.constant(bit, 1))
                    }
                    _ => return part,
                };
                let is_other = |tag| self.small_value(tag).is_some_and(|other| other != code);
                match (is_other(if_true), is_other(if_false)) {
                    (true, _) => self.assuming(if_false, code, otherwise),
                    (_, true) => self.assuming(if_true, code, then),
                    _ => part,
                }
            }
            _ => part,
        }
    }
}

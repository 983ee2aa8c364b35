//! Nodes that only rearrange bits, simplified as they are made.

use num_bigint::BigUint;

use super::graph::{Graph, Node, NodeId, ones};

impl Graph {
    /// `width` bits from `low` up, all of which exist.
    pub fn slice(&mut self, source: NodeId, low: usize, width: usize) -> NodeId {
        match self[source].clone() {
            _ if width == self.width(source) => source,
            _ if width == 0 => self.constant(0u8, 0),
            Node::Constant(value, name) if value.bits() <= width as u64 && low == 0 => {
                self.add(Node::Constant(value, name), width)
            }
            Node::Constant(value, _) => self.constant(value >> low, width),
            Node::Slice(inner, offset) => self.slice(inner, offset + low, width),
            Node::Repeat(bit) => self.repeat(bit, width),
            Node::Concat(parts) => {
                let (mut kept, mut start) = (Vec::new(), 0);
                for part in parts {
                    let end = start + self.width(part);
                    let (from, to) = (low.max(start), (low + width).min(end));
                    if from < to {
                        kept.push(self.slice(part, from - start, to - from));
                    }
                    start = end;
                }
                self.concat(kept)
            }
            _ => self.add(Node::Slice(source, low), width),
        }
    }

    /// `whole`, with `part` in place of its bits from `low` up.
    pub fn replace(&mut self, whole: NodeId, low: usize, part: NodeId) -> NodeId {
        let end = low + self.width(part);
        let (below, above) = (
            self.slice(whole, 0, low),
            self.slice(whole, end, self.width(whole) - end),
        );
        self.concat([below, part, above])
    }

    /// Joins `parts`, the first of which takes the lowest bits.
    pub fn concat(&mut self, parts: impl IntoIterator<Item = NodeId>) -> NodeId {
        let mut joined: Vec<NodeId> = Vec::new();
        for part in parts {
            let pieces = if let Node::Concat(pieces) = &self[part] {
                pieces.clone()
            } else {
                vec![part]
            };
            for piece in pieces {
                match joined.last().and_then(|&below| self.merge(below, piece)) {
                    Some(both) => *joined.last_mut().expect("it was just read") = both,
                    None if self.width(piece) > 0 => joined.push(piece),
                    None => {}
                }
            }
        }
        let width = joined.iter().map(|&part| self.width(part)).sum();
        match joined[..] {
            [] => self.constant(0u8, 0),
            [only] => only,
            _ => self.add(Node::Concat(joined), width),
        }
    }

    /// One node for two neighbours in a concatenation, if there is one.
    fn merge(&mut self, low: NodeId, high: NodeId) -> Option<NodeId> {
        let (low_width, width) = (self.width(low), self.width(low) + self.width(high));
        match (&self[low], &self[high]) {
            (Node::Constant(value, name), Node::Constant(above, _)) if *above == BigUint::ZERO => {
                Some(self.add(Node::Constant(value.clone(), name.clone()), width))
            }
            (Node::Constant(below, _), Node::Constant(above, _)) => {
                Some(self.constant(above << low_width | below, width))
            }
            (&Node::Slice(source, start), &Node::Slice(other, next))
                if source == other && next == start + low_width =>
            {
                Some(self.slice(source, start, width))
            }
            _ => None,
        }
    }

    fn repeat(&mut self, bit: NodeId, count: usize) -> NodeId {
        match self.value(bit) {
            Some(value) => self.constant(value * ones(count), count),
            None if count == 1 => bit,
            None => self.add(Node::Repeat(bit), count),
        }
    }

    /// Drops top bits, or adds zeros or copies of the sign.
    pub fn resize(&mut self, source: NodeId, width: usize, signed: bool) -> NodeId {
        let own = self.width(source);
        if width <= own {
            return self.slice(source, 0, width);
        }
        let fill = if signed {
            self.slice(source, own - 1, 1)
        } else {
            self.constant(0u8, 1)
        };
        let above = self.repeat(fill, width - own);
        self.concat([source, above])
    }

    /// The bits that are not known to be zero.
    pub fn may_be_set(&self, source: NodeId) -> BigUint {
        match &self[source] {
            Node::Constant(value, _) => value.clone(),
            Node::Concat(parts) => parts.iter().rfold(BigUint::ZERO, |above, &part| {
                above << self.width(part) | self.may_be_set(part)
            }),
            _ => ones(self.width(source)),
        }
    }

    /// A number that the node never exceeds, read with no sign.
    pub fn most(&self, source: NodeId) -> BigUint {
        self.most_within(source, 10)
    }

    fn most_within(&self, source: NodeId, depth: usize) -> BigUint {
        let (all, inner) = (ones(self.width(source)), |id| {
            self.most_within(id, depth - 1)
        });
        match self[source] {
            Node::Constant(ref value, _) => value.clone(),
            _ if depth == 0 => all,
            Node::Mux {
                then, otherwise, ..
            } => inner(then).max(inner(otherwise)),
            Node::Slice(whole, low) => (inner(whole) >> low).min(all),
            Node::Concat(ref parts) => parts.iter().rfold(BigUint::ZERO, |above, &part| {
                above << self.width(part) | inner(part)
            }),
            _ => all,
        }
    }

    /// Whether `left - right` cannot fall below zero.
    pub fn covers(&self, left: NodeId, right: NodeId) -> bool {
        self.value(left)
            .is_some_and(|value| *value >= self.most(right))
    }

    /// Drops top bits that are known to be zero, but keeps at least one bit.
    pub fn trim(&mut self, source: NodeId) -> NodeId {
        let top = if let Node::Concat(parts) = &self[source] {
            parts[parts.len() - 1]
        } else {
            source
        };
        let spare = self
            .value(top)
            .map_or(0, |value| self.width(top) - value.bits() as usize);
        let width = (self.width(source) - spare).max(1);
        self.resize(source, width, false)
    }
}

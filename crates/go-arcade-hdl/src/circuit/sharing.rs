//! One adder for sums of which only one is ever chosen.
//!
//! `if up { y -= 2 } else if down { y += step }` is a tree of choices with two sums at its leaves.
//! It becomes `y + if up { -2 } else { step }`: choose the operands, then add once.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::graph::{Arithmetic, Graph, Node, NodeId};

/// Steps that follow one another are merged only while the choice among their totals stays small.
const MOST_STEPS: usize = 8;

/// A sum as `base + amount`, or as `base - amount`.
#[derive(Clone, Copy)]
struct Sum {
    node: NodeId,
    amount: NodeId,
    subtracts: bool,
}

impl Graph {
    pub fn share_adders(&mut self, roots: &mut [NodeId]) {
        self.merge_steps(roots);
        let uses = self.uses(roots);
        let (mut seen, mut trees) = (BTreeSet::new(), HashMap::new());
        for id in self.cone(roots.iter().copied()).into_iter().rev() {
            if matches!(self[id], Node::Mux { .. }) && !seen.contains(&id) {
                let owned = self.owned_by(id, &uses);
                seen.extend(owned.iter().copied());
                trees.insert(id, owned);
            }
        }
        self.rewrite(roots, |graph, id, new| {
            let owned = trees.get(&id)?;
            let shared = graph.share(id, owned, new);
            (!shared.is_empty()).then(|| {
                let leaf =
                    |_: &mut Graph, leaf| Some(shared.get(&leaf).copied().unwrap_or(new[&leaf]));
                graph.replant(id, owned, new, &leaf)
            })?
        });
    }

    /// How many times each node is an operand or a root.
    fn uses(&self, roots: &[NodeId]) -> HashMap<NodeId, usize> {
        let cone = self.cone(roots.iter().copied());
        let operands = cone.into_iter().flat_map(|id| self[id].operands());
        let mut uses = HashMap::new();
        for id in operands.chain(roots.iter().copied()) {
            *uses.entry(id).or_default() += 1;
        }
        uses
    }

    /// A choice, and the choices and values below it that nothing else reads.
    fn owned_by(&self, top: NodeId, uses: &HashMap<NodeId, usize>) -> BTreeSet<NodeId> {
        let (mut owned, mut pending) = (BTreeSet::new(), BTreeMap::from([(top, uses[&top])]));
        while let Some((id, found)) = pending.pop_last() {
            if found == uses[&id] {
                owned.insert(id);
                if let Node::Mux {
                    then, otherwise, ..
                } = self[id]
                {
                    for side in [then, otherwise] {
                        *pending.entry(side).or_default() += 1;
                    }
                }
            }
        }
        owned
    }

    /// Rebuilds everything under `roots`, operands first. `change` may give a node's new form, from
    /// the new forms so far.
    fn rewrite(
        &mut self,
        roots: &mut [NodeId],
        mut change: impl FnMut(&mut Self, NodeId, &HashMap<NodeId, NodeId>) -> Option<NodeId>,
    ) {
        let mut new = HashMap::new();
        for id in self.cone(roots.iter().copied()) {
            let node = change(self, id, &new).unwrap_or_else(|| {
                let node = self[id].with_operands(|operand| new[&operand]);
                self.add(node, self.width(id))
            });
            new.insert(id, node);
        }
        for root in roots {
            *root = new[root];
        }
    }

    /// The tree of the choices in `owned`, with other leaves. A leaf that is `None` does not matter.
    fn replant(
        &mut self,
        top: NodeId,
        owned: &BTreeSet<NodeId>,
        new: &HashMap<NodeId, NodeId>,
        leaf: &dyn Fn(&mut Self, NodeId) -> Option<NodeId>,
    ) -> Option<NodeId> {
        let mut planted: HashMap<NodeId, Option<NodeId>> = HashMap::new();
        for &id in owned {
            if let Node::Mux {
                condition,
                then,
                otherwise,
            } = self[id]
            {
                let sides = [then, otherwise].map(|side| {
                    planted
                        .get(&side)
                        .copied()
                        .unwrap_or_else(|| leaf(self, side))
                });
                let node = match sides {
                    [Some(then), Some(otherwise)] => {
                        Some(self.mux(new[&condition], then, otherwise))
                    }
                    [then, otherwise] => then.or(otherwise),
                };
                planted.insert(id, node);
            }
        }
        planted[&top]
    }

    /// The one sum that stands for each leaf which has an operand in common with others.
    fn share(
        &mut self,
        top: NodeId,
        owned: &BTreeSet<NodeId>,
        new: &HashMap<NodeId, NodeId>,
    ) -> HashMap<NodeId, NodeId> {
        let mut by_base: BTreeMap<NodeId, Vec<Sum>> = BTreeMap::new();
        for &node in owned {
            let forms = match self[node] {
                Node::Arithmetic(Arithmetic::Add, a, b) if a != b => {
                    vec![(a, b, false), (b, a, false)]
                }
                Node::Arithmetic(Arithmetic::Subtract, a, b) => vec![(a, b, true)],
                _ => Vec::new(),
            };
            for (base, amount, subtracts) in forms {
                let (base, amount) = (new[&base], new[&amount]);
                by_base.entry(base).or_default().push(Sum {
                    node,
                    amount,
                    subtracts,
                });
            }
        }
        let mut groups: Vec<_> = by_base.into_iter().collect();
        groups.sort_by_key(|(base, sums)| (self.value(*base).is_some(), usize::MAX - sums.len()));
        let mut shared = HashMap::new();
        for (base, mut sums) in groups {
            sums.retain(|sum| !shared.contains_key(&sum.node));
            if sums.len() < 2 {
                continue;
            }
            let width = self.width(base);
            let find = |leaf| sums.iter().find(|sum| sum.node == leaf);
            // Subtracting is adding the inverse and a carry, which a constant can hold itself.
            let carries =
                |graph: &Self, sum: &Sum| sum.subtracts && graph.value(sum.amount).is_none();
            let amount = self.replant(top, owned, new, &|graph, leaf| {
                let (sum, zero) = (find(leaf)?, graph.constant(0u8, width));
                Some(match sum.subtracts {
                    true if carries(graph, sum) => graph.not(sum.amount),
                    true => graph.arithmetic(Arithmetic::Subtract, zero, sum.amount),
                    false => sum.amount,
                })
            });
            let carry = self.replant(top, owned, new, &|graph, leaf| {
                Some(graph.constant(carries(graph, find(leaf)?), 1))
            });
            let (Some(amount), Some(carry)) = (amount, carry) else {
                unreachable!("the sums are leaves of this tree")
            };
            let (total, carry) = (
                self.arithmetic(Arithmetic::Add, base, amount),
                self.resize(carry, width, false),
            );
            let total = self.arithmetic(Arithmetic::Add, total, carry);
            shared.extend(sums.iter().map(|sum| (sum.node, total)));
        }
        shared
    }

    /// `if left { x -= 1 } if right { x += 1 }` adds to a choice of sums. With constant steps, that
    /// is a choice among their totals.
    fn merge_steps(&mut self, roots: &mut [NodeId]) {
        let mut needed_whole: BTreeSet<_> = roots.iter().copied().collect();
        for id in self.cone(roots.iter().copied()) {
            match self[id] {
                Node::Mux { condition, .. } => drop(needed_whole.insert(condition)),
                _ if self.step(id).is_some() => {}
                ref other => needed_whole.extend(other.operands()),
            }
        }
        self.rewrite(roots, |graph, id, new| {
            let (base, step) = graph.step(id)?;
            let leaves = graph.leaves(new[&base], &needed_whole)?;
            let origin = |leaf: &NodeId| graph.step(*leaf).map_or(*leaf, |(base, _)| base);
            let has_one_origin = leaves.iter().all(|leaf| origin(leaf) == origin(&leaves[0]));
            let is_free = !needed_whole.contains(&id) && !needed_whole.contains(&base);
            (is_free && leaves.len() > 1 && has_one_origin)
                .then(|| graph.add_to_leaves(new[&base], step, &leaves))
        });
    }

    /// The base of `base + constant` or `base - constant`, and the constant to add.
    fn step(&self, id: NodeId) -> Option<(NodeId, Sum)> {
        let Node::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), base, amount) =
            self[id]
        else {
            return None;
        };
        let subtracts = operator == Arithmetic::Subtract;
        self.value(amount).map(|_| {
            (
                base,
                Sum {
                    node: id,
                    amount,
                    subtracts,
                },
            )
        })
    }

    fn leaves(&self, top: NodeId, opaque: &BTreeSet<NodeId>) -> Option<Vec<NodeId>> {
        let (mut leaves, mut pending) = (Vec::new(), vec![top]);
        while let Some(id) = pending.pop() {
            match self[id] {
                _ if leaves.len() == MOST_STEPS => return None,
                Node::Mux {
                    then, otherwise, ..
                } if !opaque.contains(&id) => pending.extend([then, otherwise]),
                _ => leaves.push(id),
            }
        }
        Some(leaves)
    }

    fn add_to_leaves(&mut self, id: NodeId, step: Sum, leaves: &[NodeId]) -> NodeId {
        if let (
            Node::Mux {
                condition,
                then,
                otherwise,
            },
            false,
        ) = (self[id].clone(), leaves.contains(&id))
        {
            let [then, otherwise] =
                [then, otherwise].map(|side| self.add_to_leaves(side, step, leaves));
            return self.mux(condition, then, otherwise);
        }
        let (earlier, mut total) = (self.step(id), self.constant(0u8, self.width(id)));
        for sum in earlier.map(|(_, sum)| sum).into_iter().chain([step]) {
            let operator = if sum.subtracts {
                Arithmetic::Subtract
            } else {
                Arithmetic::Add
            };
            total = self.arithmetic(operator, total, sum.amount);
        }
        self.arithmetic(Arithmetic::Add, earlier.map_or(id, |(base, _)| base), total)
    }
}

//! Replaces a check on every clock of a pass with one for them all, which may be a little stricter.

use std::collections::{BTreeMap, BTreeSet};

use crate::graph::Binary::*;
use crate::graph::{Graph, Node, Op};

/// A count that moves further than this in a pass is too likely to step over its limit.
const LONGEST_SPAN: i64 = 128;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    Differs,
    Below,
    AtLeast,
    Above,
    AtMost,
}

/// `(start + step) & mask` stands in `relation` to `limit`, for several steps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Count {
    start: Node,
    mask: u64,
    relation: Relation,
    limit: Node,
}

fn as_count(graph: &Graph, check: Node) -> Option<(Count, i64)> {
    let (test, holds) = match graph.split_constant(Xor, check) {
        Some((test, 1)) => (test, false),
        _ => (check, true),
    };
    let Op::Binary(op, a, b) = graph.op(test) else {
        return None;
    };
    let relations = match (op, holds) {
        (Equal, false) => [Relation::Differs; 2],
        (Less, true) => [Relation::Below, Relation::Above],
        (Less, false) => [Relation::AtLeast, Relation::AtMost],
        _ => return None,
    };
    [(a, b), (b, a)]
        .into_iter()
        .zip(relations)
        .find_map(|((count, limit), relation)| {
            let Op::Field(sum, 0, mask) = graph.op(count) else {
                return None;
            };
            let (start, step) = graph.split_constant(Add, sum)?;
            let spare = mask.leading_zeros();
            let count = Count {
                start,
                mask,
                relation,
                limit,
            };
            (spare > 1 && mask & (mask + 1) == 0)
                .then_some((count, (step << spare) as i64 >> spare))
        })
}

/// 1 only if `count` holds for every step from `first` to `first + span`.
fn over_span(graph: &mut Graph, count: Count, first: i64, span: u64) -> Node {
    let Count {
        start,
        mask,
        relation,
        limit,
    } = count;
    let sum = graph.with_constant(Add, start, first as u64);
    let low = graph.field(sum, 0, mask);
    let high = graph.with_constant(Add, low, span);
    let stays_whole = graph.with_constant(Less, high, mask + 1);
    let (a, b, holds, also) = match relation {
        Relation::Differs => {
            let ahead = graph.binary(Subtract, limit, sum);
            (
                graph.constant(span),
                graph.field(ahead, 0, mask),
                true,
                Node::ONE,
            )
        }
        Relation::Below => (high, limit, true, Node::ONE),
        Relation::AtMost => (limit, high, false, Node::ONE),
        Relation::Above => (limit, low, true, stays_whole),
        Relation::AtLeast => (low, limit, false, stays_whole),
    };
    let less = graph.binary(Less, a, b);
    let test = graph.with_constant(Xor, less, u64::from(!holds));
    graph.binary(And, test, also)
}

/// The fed word and its bit, if `check` is that the bit is 0.
fn as_fed_bit(graph: &Graph, check: Node) -> Option<(Node, u64)> {
    let (bit, _) = graph.split_constant(Xor, check)?;
    match graph.op(bit) {
        Op::Field(word, shift, 1) if matches!(graph.op(word), Op::Fed(..)) => {
            Some((word, 1 << -shift))
        }
        _ => None,
    }
}

/// What stands for each of `checks` that is about a timer, or about a bit that a core feeds.
pub fn merge(graph: &mut Graph, checks: BTreeSet<Node>) -> BTreeMap<Node, Node> {
    let mut counts: BTreeMap<Count, Vec<(i64, Node)>> = BTreeMap::new();
    let (mut words, mut bits, mut fed) = (BTreeSet::new(), 0, Vec::new());
    for check in checks {
        if let Some((count, step)) = as_count(graph, check) {
            counts.entry(count).or_default().push((step, check));
        } else if let Some((word, bit)) = as_fed_bit(graph, check) {
            words.insert(word);
            bits |= bit;
            fed.push(check);
        }
    }
    let any = graph.fold(Or, Vec::from_iter(words), Node::ZERO);
    let any = graph.field(any, 0, bits);
    let none = graph.binary(Equal, any, Node::ZERO);
    let mut merged = BTreeMap::from_iter(fed.into_iter().map(|check| (check, none)));
    for (count, mut steps) in counts {
        steps.sort();
        let (first, span) = (steps[0].0, steps[steps.len() - 1].0 - steps[0].0);
        if steps.len() > 2 && span <= LONGEST_SPAN && span as u64 <= count.mask / 4 {
            let all = over_span(graph, count, first, span as u64);
            merged.extend(steps.into_iter().map(|(_, check)| (check, all)));
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_merged_check_holds_only_if_each_does_and_seldom_fails_otherwise() {
        for (op, swapped, holds) in [
            (Equal, false, false),
            (Less, false, true),
            (Less, false, false),
            (Less, true, true),
            (Less, true, false),
        ] {
            for direction in [1, u64::MAX] {
                let mut graph = Graph::new();
                let (count, limit) = (graph.register(0, 0x3f), graph.register(1, 0x7f));
                let checks = BTreeSet::from_iter((1..8).map(|step| {
                    let sum = graph.with_constant(Add, count, direction.wrapping_mul(step));
                    let now = graph.field(sum, 0, 0x3f);
                    let test = if swapped {
                        graph.binary(op, limit, now)
                    } else {
                        graph.binary(op, now, limit)
                    };
                    graph.with_constant(Xor, test, u64::from(!holds))
                }));
                let all = merge(&mut graph, checks.clone())[checks.first().unwrap()];
                let mut needless = 0;
                for state in 0..64 * 128 {
                    let mut values = Vec::new();
                    for node in graph.nodes() {
                        let register = |op| {
                            if op == Op::Register(0) {
                                state % 64
                            } else {
                                state / 64
                            }
                        };
                        values.push(graph.op(node).apply(&values, register));
                    }
                    let each = checks.iter().all(|check| values[check.index()] == 1);
                    assert!(
                        each || values[all.index()] == 0,
                        "{op:?} {swapped} {holds} {state}"
                    );
                    needless += usize::from(each && values[all.index()] == 0);
                }
                assert!(needless < 500, "{op:?} {swapped} {holds}: {needless}");
            }
        }
    }
}

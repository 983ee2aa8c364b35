//! Vectors made from words, and words taken from vectors.

use super::{FEW, Form, LIMB, Pack, Vectoriser, Words, distinct};
use crate::graph::{Binary, Graph, LANES, Lanes, Node, Op, join_lanes};

/// An operand that costs more than this as words is made as a vector, and taken apart.
const DEAR: f32 = 2.5;

/// A word as some other plus a constant.
pub fn offset(graph: &Graph, word: Node) -> (Node, u64) {
    let is_apart = |&(rest, low): &(Node, u64)| graph.may(rest) & low == 0;
    (graph.value(word).map(|value| (Node::ZERO, value)))
        .or(graph.split_constant(Binary::Add, word))
        .or(graph.split_constant(Binary::Or, word).filter(is_apart))
        .unwrap_or((word, 0))
}

impl Vectoriser<'_> {
    pub(super) fn is_quickly_gathered(&self, words: Words, form: Form) -> bool {
        let bases = words.map(|word| Some(offset(self.graph, word?).0));
        distinct(words).len() <= FEW
            || form == Form::Limb(0) && distinct(bases).len() == 1
            || form == Form::Mask && self.bits_of_one_word(words).is_some()
            || distinct(bases) == [Node::ZERO]
    }

    pub(super) fn gather(&mut self, words: Words, form: Form) -> Node {
        self.put_words(None, words, form)
    }

    /// `vector`, if there is one, with `words` in their lanes.
    pub(super) fn put_words(&mut self, vector: Option<Node>, words: Words, form: Form) -> Node {
        if form == Form::Mask
            && let Some((word, bits)) = self.bits_of_one_word(words)
        {
            let (all, bits) = (
                self.graph.unary(Lanes::Splat, word),
                self.graph.vector(bits),
            );
            let found = self.graph.lanes(Lanes::And, all, bits);
            let mask = self.graph.lanes(Lanes::Equal, found, bits);
            return self.overlay(vector, mask, words.map(|word| word.is_some()));
        }
        if form == Form::Mask && vector.is_none() && distinct(words).len() > FEW {
            let levels = self.gather(words, Form::Limb(0));
            return self.mask_of(levels);
        }
        let words = words.map(|word| {
            Some(match form {
                Form::Limb(0) => word?,
                Form::Limb(limb) => self.graph.field(word?, -((LIMB * limb) as i8), !0),
                Form::Mask => self.graph.binary(Binary::Subtract, Node::ZERO, word?),
            })
        });
        let parts = words.map(|word| Some(offset(self.graph, word?)));
        let bases = parts.map(|part| Some(part?.0));
        if vector.is_some() || distinct(bases).len() == distinct(words).len() {
            return self.put_each(vector, words);
        }
        let offsets = (self.graph).vector(join_lanes(|lane| {
            parts[lane].map_or(0, |part| part.1 as u16)
        }));
        let bases = self.put_each(None, bases);
        self.graph.lanes(Lanes::Add, bases, offsets)
    }

    /// The commonest word goes first, since it can fill the whole vector.
    fn put_each(&mut self, mut vector: Option<Node>, words: Words) -> Node {
        let lanes_of = |word: Node| (0..LANES).filter(move |&lane| words[lane] == Some(word));
        let mut nodes = distinct(words);
        nodes.sort_by_key(|&word| std::cmp::Reverse(lanes_of(word).count()));
        for word in nodes {
            vector = Some(match vector {
                Some(vector) if lanes_of(word).count() <= 2 => lanes_of(word)
                    .fold(vector, |all, lane| {
                        self.graph.lanes(Lanes::Insert(lane as u8), all, word)
                    }),
                _ => {
                    let all = self.graph.unary(Lanes::Splat, word);
                    self.overlay(vector, all, words.map(|own| own == Some(word)))
                }
            });
        }
        vector.expect("a pack has a lane")
    }

    /// `part` in the lanes that are `chosen`, and `vector` in the others.
    pub(super) fn overlay(
        &mut self,
        vector: Option<Node>,
        part: Node,
        chosen: [bool; LANES],
    ) -> Node {
        let Some(vector) = vector else { return part };
        let mask = (self.graph).vector(join_lanes(|lane| u16::from(chosen[lane]).wrapping_neg()));
        let (new, old) = (
            self.graph.lanes(Lanes::And, part, mask),
            self.graph.lanes(Lanes::AndNot, vector, mask),
        );
        self.graph.lanes(Lanes::Or, new, old)
    }

    /// Of lanes that are 0 or 1.
    pub(super) fn mask_of(&mut self, levels: Node) -> Node {
        let zeros = self.graph.filled(0);
        self.graph.lanes(Lanes::Subtract, zeros, levels)
    }

    /// As in a row of a glyph: the word, and the bit of it that each lane tests.
    fn bits_of_one_word(&self, words: Words) -> Option<(Node, u128)> {
        let (mut whole, mut bits) = (None, 0);
        for (lane, word) in words.into_iter().enumerate() {
            match word.map(|word| self.graph.op(word)) {
                None => {}
                Some(Op::Field(of, shift @ -15..=0, 1)) if *whole.get_or_insert(of) == of => {
                    bits |= 1 << -shift << (LIMB * lane);
                }
                _ => return None,
            }
        }
        Some((whole?, bits)).filter(|_| distinct(words).len() > 1)
    }

    /// For an operation that vectors lack, such as a load. `pack` holds `node` on several clocks.
    pub(super) fn lane_by_lane(&mut self, node: Node, pack: Pack, form: Form) -> Node {
        let (op, words) = (self.circuit.graph.op(node), self.words(pack));
        let mut vectors = Vec::new();
        for operand in op.operands() {
            let own = Self::beside(pack, operand);
            let is_dear = own
                .iter()
                .flatten()
                .any(|&lane| self.origins.cost(lane) > DEAR);
            if is_dear && self.may(own) >> LIMB == 0 && distinct(self.words(own)).len() > FEW {
                vectors.push((operand, self.vector(own, Form::Limb(0)), self.may(own)));
            }
        }
        if vectors.is_empty() {
            return self.gather(words, form);
        }
        let results = words.map(|word| {
            let lane = words.iter().position(|other| *other == word)?;
            let mut operands = Vec::new();
            for operand in op.operands() {
                let own = match vectors.iter().find(|vector| vector.0 == operand) {
                    Some(&(_, vector, may)) => {
                        let taken = self.graph.unary(Lanes::Extract(lane as u8), vector);
                        self.graph.field(taken, 0, may)
                    }
                    None => self.origins.word(Self::beside(pack, operand)[lane]?),
                };
                operands.push((operand, own));
            }
            let new = |operand| {
                operands
                    .iter()
                    .find(|pair| pair.0 == operand)
                    .expect("it is listed")
                    .1
            };
            Some(match op {
                Op::Load {
                    memory, address, ..
                } => self
                    .graph
                    .load(memory.into(), 0, new(address), self.circuit.graph.may(node)),
                op => self.graph.rebuild(op, new),
            })
            .filter(|_| word.is_some())
        });
        self.gather(results, form)
    }
}

//! The instructions that work out each kind of node.

use super::{Address, Base, Emitter, Place, Target};
use crate::graph::{Binary, Lanes, Node, Op, shifted};
use crate::kernel::schedule::is_leaf;

impl<T: Target> Emitter<'_, T> {
    pub(super) fn value(&mut self, node: Node) -> T::Value {
        match self.places[node.index()] {
            Place::Value(value) => return value,
            Place::Parked(place) => return self.target.load(place.at(0), self.parked_bytes(node)),
            Place::Nowhere => {}
        }
        let value = match self.program.graph.op(node) {
            Op::Constant(value) => return self.target.constant(value),
            Op::Register(index) => {
                let slot = self.circuit.registers[index as usize].slot;
                return self.target.load(Base::State.at(slot.offset), slot.bytes);
            }
            Op::Fed(clock, _) => {
                let fed = self.fed.expect("copied when the pass starts");
                return self.target.load(fed.at(8 * usize::from(clock)), 8);
            }
            Op::Copy(a, _) => return self.value(a),
            Op::Field(a, shift, mask) => self.field(a, shift, mask),
            Op::Parity(a) => {
                let a = self.value(a);
                let count = self.target.count_ones(a);
                self.with_constant(Binary::And, count, 1)
            }
            Op::Binary(op, a, b) => self.binary(op, a, b),
            Op::Lanes(Lanes::Constant, ..) => {
                let value = self.program.graph.vector_value(node);
                return self.target.vector(value.expect("its halves are constants"));
            }
            Op::Lanes(op, a, b) => {
                let [a, b] = self.values([a, b]);
                self.target.lanes(op, a, b)
            }
            Op::Guard(_, value, _) if !self.schedule.branches.contains_key(&node) => {
                self.value(value)
            }
            Op::Mux(condition, a, b) | Op::Guard(condition, a, b) => {
                match self.schedule.branches.get(&node) {
                    Some(&region) => {
                        self.multiplexers(condition, region);
                        return self.value(node);
                    }
                    None => self.select(condition, a, b),
                }
            }
            Op::Load { memory, .. }
                if self.waking && self.circuit.memories[memory as usize].block =>
            {
                self.target.constant(0)
            }
            Op::Load {
                memory, address, ..
            } => {
                let address = self.address(memory as usize, address);
                let bytes = self.circuit.memories[memory as usize].first.bytes;
                self.target.load(address, bytes)
            }
        };
        self.places[node.index()] = Place::Value(value);
        value
    }

    /// Whether it is fetched afresh wherever it is used.
    pub(super) fn is_fetched(&self, node: Node) -> bool {
        match self.program.graph.op(node) {
            Op::Copy(inner, _) => self.is_fetched(inner),
            op => is_leaf(op) || matches!(self.places[node.index()], Place::Parked(_)),
        }
    }

    /// What is only fetched comes last, so that it holds no register while the rest is worked out.
    fn values<const N: usize>(&mut self, nodes: [Node; N]) -> [T::Value; N] {
        let worked = nodes.map(|node| (!self.is_fetched(node)).then(|| self.value(node)));
        std::array::from_fn(|index| worked[index].unwrap_or_else(|| self.value(nodes[index])))
    }

    fn field(&mut self, node: Node, shift: i8, mask: u64) -> T::Value {
        let mut value = self.value(node);
        if shift > 0 {
            value = self.with_constant(Binary::ShiftLeft, value, shift as u64);
        } else if shift < 0 {
            value = self.with_constant(Binary::ShiftRight, value, -shift as u64);
        }
        if shifted(self.program.graph.may(node), shift) != mask {
            value = self.with_constant(Binary::And, value, mask);
        }
        value
    }

    fn binary(&mut self, op: Binary, a: Node, b: Node) -> T::Value {
        let [a, b] = self.values([a, b]);
        self.target.binary(op, a, b)
    }

    fn with_constant(&mut self, op: Binary, value: T::Value, constant: u64) -> T::Value {
        let constant = self.target.constant(constant);
        self.target.binary(op, value, constant)
    }

    fn select(&mut self, condition: Node, a: Node, b: Node) -> T::Value {
        let graph = &self.program.graph;
        if b == Node::ZERO && graph.may(a) == 1 {
            return self.binary(Binary::And, condition, a);
        }
        if a == Node::ONE && graph.may(b) == 1 {
            return self.binary(Binary::Or, condition, b);
        }
        let [a, b, condition] = self.values([a, b, condition]);
        self.target.select(condition, a, b)
    }

    pub(super) fn address(&mut self, memory: usize, index: Node) -> Address<T::Value> {
        let (graph, memory) = (&self.program.graph, &self.circuit.memories[memory]);
        let last = memory.initial.len() as u64 - 1;
        let is_inside = graph.may(index) <= last;
        // A constant part of the index goes into the instruction.
        let (mut index, mut first) = (index, 0);
        while is_inside && matches!(self.places[index.index()], Place::Nowhere) {
            match (graph.op(index), graph.split_constant(Binary::Or, index)) {
                (Op::Constant(low), _) => {
                    return Base::State.at(memory.slot(first + low).offset);
                }
                (Op::Copy(inner, _), _) => index = inner,
                (_, Some((rest, low))) if graph.may(rest) & low == 0 => {
                    (index, first) = (rest, first + low)
                }
                _ => break,
            }
        }
        let mut value = self.value(index);
        if !is_inside {
            value = self.with_constant(Binary::And, value, last);
        }
        let scale = u64::from(memory.first.bytes.ilog2());
        if scale > 0 {
            value = self.with_constant(Binary::ShiftLeft, value, scale);
        }
        Address {
            index: Some(value),
            ..Base::State.at(memory.slot(first).offset)
        }
    }

    /// Works out all the multiplexers that share a branch.
    fn multiplexers(&mut self, condition: Node, first_region: usize) {
        let (graph, nodes) = (
            &self.program.graph,
            &self.schedule.regions[first_region].multiplexers,
        );
        let values = self.either(condition, first_region, |emitter, arm| {
            let arms = nodes
                .iter()
                .flat_map(|&node| graph.op(node).operands().nth(1 + arm));
            arms.map(|node| emitter.value(node)).collect()
        });
        for (node, value) in nodes.iter().zip(values) {
            self.places[node.index()] = Place::Value(value);
        }
    }
}

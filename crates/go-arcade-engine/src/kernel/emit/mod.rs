//! Walks a scheduled program, and has a [`Target`] write its instructions.

pub mod cranelift;
mod target;
mod values;
pub mod wasm;

use super::program::{Program, Statement};
use super::schedule::{LOOP, Schedule, runs_once};
use crate::circuit::{Circuit, Slot, Write};
use crate::graph::{Binary, Node, Op};
use target::{Address, Base, Condition, Target};

/// An arm that is taken less often than this is moved out of the way.
const RARE: f64 = 0.15;

#[derive(Clone, Copy)]
enum Place<V> {
    Nowhere,
    Value(V),
    /// Worked out before the loop, and kept out of the way of the register allocator.
    Parked(Base),
}

struct Emitter<'a, T: Target> {
    circuit: &'a Circuit,
    program: &'a Program,
    schedule: &'a Schedule,
    target: &'a mut T,
    /// Whether block RAM reads zero, as it does just after power-on.
    waking: bool,
    places: Vec<Place<T::Value>>,
    next_if_region: usize,
    /// Register values to store at the end of the pass.
    sets: Vec<(Slot, T::Value)>,
    /// The copy of the registers that `SetLater` writes. The flag says whether this pass has.
    copy: Option<Base>,
    /// What a core has left in the pass's trace, kept from being written over.
    fed: Option<Base>,
}

fn emit<T: Target>(circuit: &Circuit, program: &Program, waking: bool, target: &mut T) {
    let mut emitter = Emitter {
        circuit,
        program,
        schedule: &Schedule::new(program),
        target,
        waking,
        places: vec![Place::Nowhere; program.graph.len()],
        next_if_region: LOOP + 1,
        sets: Vec::new(),
        copy: None,
        fed: None,
    };
    emitter.before_loop();
    emitter.passes();
}

impl<T: Target> Emitter<'_, T> {
    fn before_loop(&mut self) {
        for statement in &self.program.statements {
            if runs_once(self.program, statement) {
                self.statement(statement);
            }
        }
        for &node in self.schedule.regions[LOOP].imports.iter().rev() {
            let bytes = self.parked_bytes(node);
            let (value, place) = (self.value(node), self.target.scratch(bytes.max(8)));
            self.target.store(place.at(0), bytes, value);
            self.places[node.index()] = Place::Parked(place);
        }
        if self.program.sets_later() {
            let bytes = self.circuit.register_bytes;
            let copy = self.target.scratch(bytes);
            self.target.copy(Base::State, copy, bytes);
            self.copy = Some(copy);
        }
    }

    fn parked_bytes(&self, node: Node) -> usize {
        let is_narrow = u32::try_from(self.program.graph.may(node)).is_ok();
        if is_narrow {
            T::NARROW_BYTES
        } else {
            self.bytes(node)
        }
    }

    fn bytes(&self, node: Node) -> usize {
        if self.program.graph.is_vector(node) {
            16
        } else {
            8
        }
    }

    fn passes(&mut self) {
        self.target.start_pass();
        let graph = &self.program.graph;
        if graph
            .nodes()
            .any(|node| matches!(graph.op(node), Op::Fed(..)))
        {
            let bytes = self.program.clocks * size_of::<u64>();
            let fed = *self.fed.insert(self.target.scratch(bytes));
            for offset in (0..bytes).step_by(16) {
                let words = self.target.load(Base::Trace.at(offset), bytes.min(16));
                self.target.store(fed.at(offset), bytes.min(16), words);
            }
        }
        if self.copy.is_some() {
            self.target.set_flag(false);
        }
        for statement in &self.program.statements {
            if !runs_once(self.program, statement) {
                self.statement(statement);
            }
        }
        self.target.end_pass(self.program.clocks * size_of::<u64>());
    }

    fn commit(&mut self) {
        if let Some(copy) = self.copy {
            let written = Condition {
                value: self.target.flag(),
                inverted: false,
            };
            let mut branch = self.target.branch(written, [false; 2]);
            (self.target).copy(copy, Base::State, self.circuit.register_bytes);
            self.target.otherwise(&mut branch, &[]);
            self.target.join(branch, &[]);
        }
        for (slot, value) in std::mem::take(&mut self.sets) {
            (self.target).store(Base::State.at(slot.offset), slot.bytes, value);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Require(condition) => {
                let condition = self.condition(condition);
                self.target.require(condition);
            }
            Statement::Trace(clock, word) => {
                let (bytes, word) = (self.bytes(word), self.value(word));
                self.target.store(Base::Trace.at(8 * clock), bytes, word);
            }
            Statement::Commit => self.commit(),
            Statement::Store(write, _) => self.write(write),
            Statement::Set(register, next) => {
                let next = self.value(next);
                self.sets
                    .push((self.circuit.registers[register].slot, next));
            }
            Statement::SetLater(register, next) => {
                let copy = self.copy.expect("made before the loop");
                let (slot, next) = (self.circuit.registers[register].slot, self.value(next));
                self.target.store(copy.at(slot.offset), slot.bytes, next);
                self.target.set_flag(true);
            }
            Statement::If(condition, ref arms) => {
                self.next_if_region += 2;
                self.either(condition, self.next_if_region - 2, |emitter, arm| {
                    arms[arm].iter().for_each(|inner| emitter.statement(inner));
                    Vec::new()
                });
            }
            Statement::Evaluate(node) => drop(self.value(node)),
        }
    }

    fn condition(&mut self, mut node: Node) -> Condition<T::Value> {
        let mut inverted = false;
        while let Op::Binary(Binary::Xor, inverse, Node::ONE) = self.program.graph.op(node)
            && matches!(self.places[node.index()], Place::Nowhere)
        {
            (node, inverted) = (inverse, !inverted);
        }
        let value = self.value(node);
        Condition { value, inverted }
    }

    /// Emits arm 0 for when `condition` is 1 and arm 1 for when it is 0, and joins their results.
    fn either(
        &mut self,
        condition: Node,
        first_region: usize,
        mut arm: impl FnMut(&mut Self, usize) -> Vec<T::Value>,
    ) -> Vec<T::Value> {
        for region in &self.schedule.regions[first_region..][..2] {
            for &node in region.imports.iter().rev() {
                if !self.is_fetched(node) {
                    self.value(node);
                }
            }
        }
        let rare = self.program.odds(condition).map(|odds| odds < RARE);
        let condition = self.condition(condition);
        let mut branch = self.target.branch(condition, rare);
        let results = arm(self, 0);
        self.target.otherwise(&mut branch, &results);
        let results = arm(self, 1);
        self.target.join(branch, &results)
    }

    fn write(&mut self, write: Write) {
        let memory = &self.circuit.memories[write.memory];
        let mut word = self.value(write.data);
        let address = self.address(write.memory, write.address);
        if self.program.graph.value(write.mask) != Some(memory.mask) {
            let mask = self.value(write.mask);
            let old = self.target.load(address, memory.first.bytes);
            let differences = self.target.binary(Binary::Xor, old, word);
            let changes = self.target.binary(Binary::And, differences, mask);
            word = self.target.binary(Binary::Xor, old, changes);
        }
        self.target.store(address, memory.first.bytes, word);
    }
}

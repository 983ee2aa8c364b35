//! A kernel as a WebAssembly function.
//!
//! Its steps are listed first and encoded afterwards, when it is known which values need a local
//! and which locals can be used again. A browser compiles a function of many locals very slowly.

mod encode;

use wasm_encoder::{BranchHint, Function, MemArg};

use super::target::{Address, Base, Condition, Target};
use crate::circuit::Circuit;
use crate::graph::{Binary, Lanes};
use crate::kernel::Program;

/// `(trace: i32, end: i32) -> i32`, which runs as `kernel::Entry` does with its state at 0.
pub struct WasmKernel {
    pub function: Function,
    pub hints: Vec<BranchHint>,
    /// The end of the memory that it uses for itself.
    pub scratch_end: usize,
}

impl WasmKernel {
    /// With `waking`, block RAM reads zero. It recurses along the logic, so it needs a deep stack.
    pub fn new(circuit: &Circuit, program: &Program, waking: bool, scratch: usize) -> WasmKernel {
        let mut listing = Listing {
            steps: Vec::new(),
            widths: Vec::new(),
            scratch_end: scratch,
        };
        super::emit(circuit, program, waking, &mut listing);
        encode::encode(&listing)
    }
}

/// The constant part of a load's or a store's address.
pub fn immediate(offset: usize) -> MemArg {
    MemArg {
        offset: offset as u64,
        align: 0,
        target: Default::default(),
        ordering: None,
    }
}

/// The place of the step that makes it.
type Value = usize;

#[derive(Clone, Copy)]
enum Step {
    Constant(u64),
    Binary(Binary, Value, Value),
    CountOnes(Value),
    Select(Value, Value, Value),
    Vector(u128),
    Lanes(Lanes, Value, Value),
    Load(Address<Value>, usize),
    Flag,
    /// A branch's result, which each arm assigns.
    Joined,
    Assign {
        joined: Value,
        value: Value,
    },
    Store(Address<Value>, usize, Value),
    Copy(Base, Base, usize),
    SetFlag(bool),
    Require(Condition<Value>),
    If(Condition<Value>, [bool; 2]),
    Else,
    End,
    StartPass,
    EndPass(usize),
}

impl Step {
    fn operands(self) -> Vec<Value> {
        match self {
            Step::Binary(_, a, b) => vec![a, b],
            // Each is used twice, so it needs a local.
            Step::Lanes(Lanes::MultiplyHigh, a, b) => vec![a, a, b, b],
            Step::Lanes(_, a, b) => vec![a, b],
            Step::CountOnes(value) | Step::Assign { value, .. } => vec![value],
            Step::Select(condition, a, b) => vec![condition, a, b],
            Step::Load(address, _) => address.index.into_iter().collect(),
            Step::Store(address, _, value) => address.index.into_iter().chain([value]).collect(),
            Step::Require(condition) | Step::If(condition, _) => vec![condition.value],
            _ => Vec::new(),
        }
    }
}

struct Listing {
    steps: Vec<Step>,
    /// For each step that makes a value, the most bits that it can have. Up to 32 make an `i32`,
    /// and 128 a vector.
    widths: Vec<Option<u32>>,
    scratch_end: usize,
}

impl Listing {
    fn act(&mut self, step: Step) {
        self.steps.push(step);
        self.widths.push(None);
    }

    fn make(&mut self, step: Step, width: u32) -> Value {
        self.steps.push(step);
        self.widths.push(Some(if matches!(step, Step::Binary(..)) {
            width.min(64)
        } else {
            width
        }));
        self.steps.len() - 1
    }

    fn width(&self, value: Value) -> u32 {
        self.widths[value].expect("an operand is a value")
    }

    /// The places that a shift by `amount` moves, if that is fixed.
    fn places(&self, amount: Value) -> Option<u32> {
        match self.steps[amount] {
            Step::Constant(places) => Some((places % 64) as u32),
            _ => None,
        }
    }

    fn assign(&mut self, joined: &[Value], results: &[Value]) {
        for (&joined, &value) in joined.iter().zip(results) {
            self.widths[joined] = self.widths[joined].max(self.widths[value]);
            self.act(Step::Assign { joined, value });
        }
    }
}

impl Target for Listing {
    type Value = Value;
    type Branch = Vec<Value>;

    const NARROW_BYTES: usize = 4;

    fn constant(&mut self, value: u64) -> Value {
        self.make(Step::Constant(value), 64 - value.leading_zeros())
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let (left, right) = (self.width(a), self.width(b));
        let width = match op {
            Binary::And => left.min(right),
            Binary::Or | Binary::Xor => left.max(right),
            Binary::Add => left.max(right) + 1,
            Binary::Subtract => 64,
            Binary::Multiply => left + right,
            Binary::Divide => left,
            Binary::ShiftLeft => left + self.places(b).unwrap_or(64),
            Binary::ShiftRight => left.saturating_sub(self.places(b).unwrap_or(0)),
            Binary::Equal | Binary::Less => 1,
        };
        self.make(Step::Binary(op, a, b), width)
    }

    fn count_ones(&mut self, value: Value) -> Value {
        self.make(Step::CountOnes(value), 7)
    }

    fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        let width = self.width(a).max(self.width(b));
        self.make(Step::Select(condition, a, b), width)
    }

    fn vector(&mut self, value: u128) -> Value {
        self.make(Step::Vector(value), 128)
    }

    fn lanes(&mut self, op: Lanes, a: Value, b: Value) -> Value {
        self.make(
            Step::Lanes(op, a, b),
            if op.gives_vector() { 128 } else { 16 },
        )
    }

    fn scratch(&mut self, bytes: usize) -> Base {
        self.scratch_end += bytes;
        Base::Scratch((self.scratch_end - bytes) as u32)
    }

    fn load(&mut self, address: Address<Value>, bytes: usize) -> Value {
        self.make(Step::Load(address, bytes), 8 * bytes as u32)
    }

    fn store(&mut self, address: Address<Value>, bytes: usize, value: Value) {
        self.act(Step::Store(address, bytes, value));
    }

    fn copy(&mut self, from: Base, to: Base, bytes: usize) {
        self.act(Step::Copy(from, to, bytes));
    }

    fn set_flag(&mut self, level: bool) {
        self.act(Step::SetFlag(level));
    }

    fn flag(&mut self) -> Value {
        self.make(Step::Flag, 1)
    }

    fn require(&mut self, condition: Condition<Value>) {
        self.act(Step::Require(condition));
    }

    fn branch(&mut self, condition: Condition<Value>, rare: [bool; 2]) -> Vec<Value> {
        self.act(Step::If(condition, rare));
        Vec::new()
    }

    fn otherwise(&mut self, joined: &mut Vec<Value>, results: &[Value]) {
        joined.extend(results.iter().map(|_| self.make(Step::Joined, 0)));
        self.assign(joined, results);
        self.act(Step::Else);
    }

    fn join(&mut self, joined: Vec<Value>, results: &[Value]) -> Vec<Value> {
        self.assign(&joined, results);
        self.act(Step::End);
        joined
    }

    fn start_pass(&mut self) {
        self.act(Step::StartPass);
    }

    fn end_pass(&mut self, bytes: usize) {
        self.act(Step::EndPass(bytes));
    }
}

//! A kernel as a Cranelift function.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8X16, I16, I16X8, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, ConstantData, Endianness, Function, InstBuilder, MemFlagsData,
    StackSlot, StackSlotData, StackSlotKind, Type, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::target::{Address, Base, Condition, Target};
use crate::circuit::Circuit;
use crate::graph::{Binary, Lanes};
use crate::kernel::Program;

const ACCESS: MemFlagsData = MemFlagsData::new().with_notrap();

struct Native<'a> {
    builder: FunctionBuilder<'a>,
    state: Value,
    trace: Value,
    end: Value,
    pass: Block,
    /// Returns the trace pointer that it is given.
    exit: Block,
    flag: Variable,
}

/// Fills `function`, with the signature of `kernel::Entry`.
pub fn fill(
    circuit: &Circuit,
    program: &Program,
    function: &mut Function,
    target: TargetFrontendConfig,
) {
    assert_eq!(target.pointer_type(), I64, "a 64-bit host is needed");
    function.signature.params = vec![AbiParam::new(I64); 3];
    function.signature.returns = vec![AbiParam::new(I64)];
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let [entry, pass, exit] = [(); 3].map(|()| builder.create_block());
    builder.append_block_params_for_function_params(entry);
    let stop = builder.append_block_param(exit, I64);
    builder.switch_to_block(entry);
    let [state, trace, end] = [0, 1, 2].map(|index| builder.block_params(entry)[index]);
    let mut native = Native {
        flag: builder.declare_var(I64),
        builder,
        state,
        trace,
        end,
        pass,
        exit,
    };
    super::emit(circuit, program, false, &mut native);
    let mut builder = native.builder;
    builder.switch_to_block(exit);
    builder.ins().return_(&[stop]);
    builder.seal_all_blocks();
    builder.finalize(target);
}

impl Native<'_> {
    /// A pointer, and a constant to add to it.
    fn pointer(&mut self, address: Address<Value>) -> (Value, i32) {
        let (ins, offset) = (self.builder.ins(), address.offset as i32);
        match (address.base, address.index) {
            (Base::State, Some(index)) => (ins.iadd(self.state, index), offset),
            (Base::State, None) => (self.state, offset),
            (Base::Trace, _) => (self.trace, offset),
            (Base::Scratch(slot), _) => (ins.stack_addr(I64, StackSlot::from_u32(slot), offset), 0),
        }
    }

    fn jump_on(&mut self, condition: Condition<Value>, mut arms: [(Block, &[BlockArg]); 2]) {
        if condition.inverted {
            arms.reverse();
        }
        let [yes, no] = arms;
        (self.builder.ins()).brif(condition.value, yes.0, yes.1, no.0, no.1);
    }

    /// Takes each lane from `a` and `b`, whatever their types, by its number in the two together.
    fn shuffle(&mut self, a: Value, b: Value, from: impl Fn(usize) -> usize) -> Value {
        let order = MemFlagsData::new().with_endianness(Endianness::Little);
        let [a, b] = [a, b].map(|vector| self.builder.ins().bitcast(I8X16, order, vector));
        let bytes = (0..16).map(|byte| (2 * from(byte / 2) + byte % 2) as u8);
        let bytes = self.builder.func.dfg.immediates.push(bytes.collect());
        let shuffled = self.builder.ins().shuffle(a, b, bytes);
        self.builder.ins().bitcast(I16X8, order, shuffled)
    }

    fn end_arm(&mut self, join: Block, results: &[Value], next: Block) {
        let results = Vec::from_iter(results.iter().copied().map(BlockArg::from));
        self.builder.ins().jump(join, &results);
        self.builder.switch_to_block(next);
    }
}

impl Target for Native<'_> {
    type Value = Value;
    /// The second arm, and the join.
    type Branch = [Block; 2];

    const NARROW_BYTES: usize = 8;

    fn constant(&mut self, value: u64) -> Value {
        self.builder.ins().iconst(I64, value as i64)
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let ins = self.builder.ins();
        let flag = match op {
            Binary::And => return ins.band(a, b),
            Binary::Or => return ins.bor(a, b),
            Binary::Xor => return ins.bxor(a, b),
            Binary::Add => return ins.iadd(a, b),
            Binary::Subtract => return ins.isub(a, b),
            Binary::Multiply => return ins.imul(a, b),
            Binary::ShiftLeft => return ins.ishl(a, b),
            Binary::ShiftRight => return ins.ushr(a, b),
            Binary::Divide => {
                let one = ins.iconst(I64, 1);
                let divisor = self.builder.ins().umax(b, one);
                return self.builder.ins().udiv(a, divisor);
            }
            Binary::Equal => ins.icmp(IntCC::Equal, a, b),
            Binary::Less => ins.icmp(IntCC::UnsignedLessThan, a, b),
        };
        self.builder.ins().uextend(I64, flag)
    }

    fn count_ones(&mut self, value: Value) -> Value {
        self.builder.ins().popcnt(value)
    }

    fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.builder.ins().select(condition, a, b)
    }

    fn vector(&mut self, value: u128) -> Value {
        let bytes = ConstantData::from(&value.to_le_bytes()[..]);
        let constant = self.builder.func.dfg.constants.insert(bytes);
        self.builder.ins().vconst(I16X8, constant)
    }

    fn lanes(&mut self, op: Lanes, a: Value, b: Value) -> Value {
        let ins = self.builder.ins();
        match op {
            Lanes::Constant => unreachable!("it comes by `vector`"),
            Lanes::Splat => {
                let lane = ins.ireduce(I16, a);
                self.builder.ins().splat(I16X8, lane)
            }
            Lanes::Insert(at) => {
                let lane = ins.ireduce(I16, b);
                self.builder.ins().insertlane(a, lane, at)
            }
            Lanes::Extract(at) => {
                let lane = ins.extractlane(a, at);
                self.builder.ins().uextend(I64, lane)
            }
            Lanes::Any => {
                let any = ins.vany_true(a);
                self.builder.ins().uextend(I64, any)
            }
            Lanes::And => ins.band(a, b),
            Lanes::AndNot => {
                let others = ins.bnot(b);
                self.builder.ins().band(a, others)
            }
            Lanes::Or => ins.bor(a, b),
            Lanes::Xor => ins.bxor(a, b),
            Lanes::Add => ins.iadd(a, b),
            Lanes::Subtract => ins.isub(a, b),
            Lanes::Multiply => ins.imul(a, b),
            Lanes::MultiplyHigh => {
                let [x, y] = [a, b].map(|side| self.builder.ins().uwiden_low(side));
                let low = self.builder.ins().imul(x, y);
                let [x, y] = [a, b].map(|side| self.builder.ins().uwiden_high(side));
                let high = self.builder.ins().imul(x, y);
                self.shuffle(low, high, |lane| 2 * lane + 1)
            }
            Lanes::ShiftLeft(places) => ins.ishl_imm_s(a, i64::from(places)),
            Lanes::ShiftRight(places) => ins.ushr_imm_s(a, i64::from(places)),
            Lanes::Equal => ins.icmp(IntCC::Equal, a, b),
            Lanes::SignedLess => ins.icmp(IntCC::SignedLessThan, a, b),
            Lanes::Zip(run, high) => self.shuffle(a, b, |lane| Lanes::zipped(run, high, lane)),
        }
    }

    fn scratch(&mut self, bytes: usize) -> Base {
        let data = StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            bytes as u32,
            4 - u8::from(bytes < 16),
        );
        Base::Scratch(self.builder.create_sized_stack_slot(data).as_u32())
    }

    fn load(&mut self, address: Address<Value>, bytes: usize) -> Value {
        let (base, offset) = self.pointer(address);
        let ins = self.builder.ins();
        match bytes {
            1 => ins.uload8(I64, ACCESS, base, offset),
            2 => ins.uload16(I64, ACCESS, base, offset),
            4 => ins.uload32(ACCESS, base, offset),
            8 => ins.load(I64, ACCESS, base, offset),
            _ => ins.load(I16X8, ACCESS, base, offset),
        }
    }

    fn store(&mut self, address: Address<Value>, bytes: usize, mut value: Value) {
        let (base, offset) = self.pointer(address);
        if let Some(narrow) = Type::int_with_byte_size(bytes as u16).filter(|_| bytes < 8) {
            value = self.builder.ins().ireduce(narrow, value);
        }
        self.builder.ins().store(ACCESS, value, base, offset);
    }

    fn copy(&mut self, from: Base, to: Base, bytes: usize) {
        let [from, to] = [from, to].map(|base| self.pointer(base.at(0)).0);
        for offset in (0..bytes as i32).step_by(16) {
            let chunk = self.builder.ins().load(I8X16, ACCESS, from, offset);
            self.builder.ins().store(ACCESS, chunk, to, offset);
        }
    }

    fn set_flag(&mut self, level: bool) {
        let level = self.constant(level.into());
        self.builder.def_var(self.flag, level);
    }

    fn flag(&mut self) -> Value {
        self.builder.use_var(self.flag)
    }

    fn require(&mut self, condition: Condition<Value>) {
        let onward = self.builder.create_block();
        self.jump_on(
            condition,
            [(onward, &[]), (self.exit, &[self.trace.into()])],
        );
        self.builder.switch_to_block(onward);
    }

    fn branch(&mut self, condition: Condition<Value>, rare: [bool; 2]) -> [Block; 2] {
        let [yes, no, join] = [(); 3].map(|()| self.builder.create_block());
        self.jump_on(condition, [(yes, &[]), (no, &[])]);
        for (block, is_rare) in [yes, no].into_iter().zip(rare) {
            if is_rare {
                self.builder.set_cold_block(block);
            }
        }
        self.builder.switch_to_block(yes);
        [no, join]
    }

    fn otherwise(&mut self, &mut [no, join]: &mut [Block; 2], results: &[Value]) {
        self.end_arm(join, results, no);
    }

    fn join(&mut self, [_, join]: [Block; 2], results: &[Value]) -> Vec<Value> {
        self.end_arm(join, results, join);
        let joined = |&result| {
            let kind = self.builder.func.dfg.value_type(result);
            self.builder.append_block_param(join, kind)
        };
        results.iter().map(joined).collect()
    }

    fn start_pass(&mut self) {
        self.builder.ins().jump(self.pass, &[self.trace.into()]);
        self.trace = self.builder.append_block_param(self.pass, I64);
        self.builder.switch_to_block(self.pass);
    }

    fn end_pass(&mut self, bytes: usize) {
        let next = self.builder.ins().iadd_imm_s(self.trace, bytes as i64);
        let more = self.builder.ins().icmp(IntCC::NotEqual, next, self.end);
        let next = [next.into()];
        (self.builder.ins()).brif(more, self.pass, &next, self.exit, &next);
    }
}

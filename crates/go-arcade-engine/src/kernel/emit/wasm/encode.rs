//! Gives a listing's values their locals, and writes its instructions.

use wasm_encoder::{BlockType, BranchHint, Function, InstructionSink, MemArg, ValType};

use super::{Address, Base, Condition, Listing, Step, Value, WasmKernel, immediate};
use crate::graph::{Binary, Lanes};

const TRACE: u32 = 0;
const END: u32 = 1;
const FLAG: u32 = 2;
const DIVISOR: u32 = 3;
const FIRST_FREE: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Home {
    Unused,
    /// It is worked out where it is used.
    Inline,
    /// It has a local until this step.
    Until(usize),
}

struct Encoder<'a> {
    listing: &'a Listing,
    locals: Vec<Option<u32>>,
    function: Function,
    hints: Vec<BranchHint>,
    /// The labels inside the block that leads out of the kernel.
    depth: u32,
}

pub(super) fn encode(listing: &Listing) -> WasmKernel {
    let homes = find_homes(listing);
    let (locals, types) = allocate(listing, &homes);
    let types = [ValType::I32, ValType::I64].into_iter().chain(types);
    let mut encoder = Encoder {
        listing,
        locals,
        function: Function::new_with_locals_types(types),
        hints: Vec::new(),
        depth: 0,
    };
    encoder.code().block(BlockType::Empty);
    for (place, &step) in listing.steps.iter().enumerate() {
        match (step, encoder.locals[place]) {
            (Step::Joined, _) => {}
            (_, Some(local)) => {
                encoder.compute(place, listing.is_wide(place));
                encoder.code().local_set(local);
            }
            _ => encoder.act(step),
        }
    }
    encoder.code().end().local_get(TRACE).end();
    WasmKernel {
        function: encoder.function,
        hints: encoder.hints,
        scratch_end: listing.scratch_end,
    }
}

/// A value with one use goes inline, unless it reads what may have changed by then.
fn find_homes(listing: &Listing) -> Vec<Home> {
    let steps = &listing.steps;
    let pass = steps.iter().position(|s| matches!(s, Step::StartPass));
    let pass = pass.expect("a kernel has a loop");
    let mut homes = vec![Home::Unused; steps.len()];
    // For each value, how many steps use it, and the last place at which one of them is written.
    let mut uses = vec![(0, 0); steps.len()];
    let mut next_change = steps.len();
    for (place, &step) in steps.iter().enumerate().rev() {
        let (count, last) = uses[place];
        let enters_loop = place < pass && last > pass;
        let goes_stale = matches!(step, Step::Load(..) | Step::Flag) && last > next_change;
        homes[place] = match step {
            Step::Assign { joined, .. } if uses[joined].0 == 0 => continue,
            _ if listing.widths[place].is_none() => Home::Unused,
            _ if count == 0 => continue,
            Step::Constant(_) | Step::Vector(_) => Home::Inline,
            _ if enters_loop => Home::Until(steps.len() - 1),
            Step::Joined => Home::Until(last),
            _ if count == 1 && !goes_stale => Home::Inline,
            _ => Home::Until(last),
        };
        let written_at = if homes[place] == Home::Inline {
            last
        } else {
            place
        };
        for operand in step.operands() {
            uses[operand] = (uses[operand].0 + 1, uses[operand].1.max(written_at));
        }
        match step {
            Step::Store(
                Address {
                    base: Base::Trace, ..
                },
                ..,
            ) => {}
            Step::Store(..) | Step::Copy(..) | Step::SetFlag(_) => next_change = place,
            _ => {}
        }
    }
    homes
}

/// Each value's local, and the type of each local from `FIRST_FREE`.
fn allocate(listing: &Listing, homes: &[Home]) -> (Vec<Option<u32>>, Vec<ValType>) {
    let (mut locals, mut types) = (vec![None; homes.len()], Vec::new());
    let mut free: [Vec<u32>; 3] = Default::default();
    let mut ending: Vec<Vec<(usize, u32)>> = vec![Vec::new(); homes.len()];
    for (place, &home) in homes.iter().enumerate() {
        for (kind, local) in std::mem::take(&mut ending[place]) {
            free[kind].push(local);
        }
        if let Home::Until(last) = home {
            let kind = usize::from(listing.is_wide(place)) + usize::from(listing.width(place) > 64);
            let local = free[kind].pop().unwrap_or_else(|| {
                types.push([ValType::I32, ValType::I64, ValType::V128][kind]);
                FIRST_FREE + types.len() as u32 - 1
            });
            locals[place] = Some(local);
            ending[last].push((kind, local));
        }
    }
    (locals, types)
}

impl Listing {
    fn is_wide(&self, value: Value) -> bool {
        self.width(value) > 32
    }
}

impl Encoder<'_> {
    fn code(&mut self) -> InstructionSink<'_> {
        self.function.instructions()
    }

    /// Pushes a value as an `i64`, or its low half as an `i32`. A vector is always `wide`.
    fn push(&mut self, value: Value, wide: bool) {
        match self.locals[value] {
            Some(local) => {
                self.code().local_get(local);
                self.convert(self.listing.is_wide(value), wide);
            }
            None => self.compute(value, wide),
        }
    }

    fn convert(&mut self, is_wide: bool, wide: bool) {
        match (is_wide, wide) {
            (false, true) => _ = self.code().i64_extend_i32_u(),
            (true, false) => _ = self.code().i32_wrap_i64(),
            _ => {}
        }
    }

    fn compute(&mut self, value: Value, wide: bool) {
        let needs_all = wide && self.listing.is_wide(value);
        let is_wide = match self.listing.steps[value] {
            Step::Constant(value) => {
                match wide {
                    true => self.code().i64_const(value as i64),
                    false => self.code().i32_const(value as i32),
                };
                wide
            }
            Step::Binary(op, a, b) => self.binary(op, a, b, needs_all),
            Step::Vector(value) => {
                self.code().v128_const(value as i128);
                true
            }
            Step::Lanes(op, a, b) => {
                self.lanes(op, a, b);
                op.gives_vector()
            }
            Step::CountOnes(a) => {
                self.push(a, true);
                self.code().i64_popcnt();
                true
            }
            Step::Select(condition, a, b) => {
                self.push(a, needs_all);
                self.push(b, needs_all);
                self.push(condition, false);
                self.code().select();
                needs_all
            }
            Step::Load(address, bytes) => {
                let (place, mut code) = (self.address(address), self.code());
                match bytes {
                    1 => code.i32_load8_u(place),
                    2 => code.i32_load16_u(place),
                    16 => code.v128_load(place),
                    _ if needs_all => code.i64_load(place),
                    _ => code.i32_load(place),
                };
                needs_all
            }
            Step::Flag => {
                self.code().local_get(FLAG);
                false
            }
            _ => unreachable!("it is no value, or has a local"),
        };
        self.convert(is_wide, wide);
    }

    /// Says whether it leaves an `i64`. Without `needs_all`, only the low half need be right.
    fn binary(&mut self, op: Binary, a: Value, b: Value, needs_all: bool) -> bool {
        let listing = self.listing;
        let is_far = listing.places(b).is_none_or(|places| places >= 32);
        let wide = match op {
            Binary::ShiftLeft => needs_all || is_far,
            Binary::ShiftRight => listing.is_wide(a) || is_far,
            Binary::Equal | Binary::Less => listing.is_wide(a) || listing.is_wide(b),
            Binary::Divide => true,
            _ => needs_all,
        };
        self.push(a, wide);
        self.push(b, wide);
        let mut code = self.code();
        match (op, wide) {
            (Binary::And, false) => code.i32_and(),
            (Binary::And, true) => code.i64_and(),
            (Binary::Or, false) => code.i32_or(),
            (Binary::Or, true) => code.i64_or(),
            (Binary::Xor, false) => code.i32_xor(),
            (Binary::Xor, true) => code.i64_xor(),
            (Binary::Add, false) => code.i32_add(),
            (Binary::Add, true) => code.i64_add(),
            (Binary::Subtract, false) => code.i32_sub(),
            (Binary::Subtract, true) => code.i64_sub(),
            (Binary::Multiply, false) => code.i32_mul(),
            (Binary::Multiply, true) => code.i64_mul(),
            (Binary::ShiftLeft, false) => code.i32_shl(),
            (Binary::ShiftLeft, true) => code.i64_shl(),
            (Binary::ShiftRight, false) => code.i32_shr_u(),
            (Binary::ShiftRight, true) => code.i64_shr_u(),
            (Binary::Equal, false) => code.i32_eq(),
            (Binary::Equal, true) => code.i64_eq(),
            (Binary::Less, false) => code.i32_lt_u(),
            (Binary::Less, true) => code.i64_lt_u(),
            (Binary::Divide, _) => {
                code.local_tee(DIVISOR).local_get(DIVISOR).i64_eqz();
                code.i64_extend_i32_u().i64_or().i64_div_u()
            }
        };
        wide && !matches!(op, Binary::Equal | Binary::Less)
    }

    fn lanes(&mut self, op: Lanes, a: Value, b: Value) {
        let shuffle = |from: &dyn Fn(usize) -> usize| {
            std::array::from_fn(|byte| (2 * from(byte / 2) + byte % 2) as u8)
        };
        self.push(a, op != Lanes::Splat);
        match op {
            Lanes::Splat | Lanes::Extract(_) | Lanes::Any => {}
            Lanes::ShiftLeft(places) | Lanes::ShiftRight(places) => {
                _ = self.code().i32_const(places.into())
            }
            _ => self.push(b, !matches!(op, Lanes::Insert(_))),
        }
        if op == Lanes::MultiplyHigh {
            self.code().i32x4_extmul_low_i16x8_u();
            self.push(a, true);
            self.push(b, true);
        }
        let mut code = self.code();
        match op {
            Lanes::Constant => unreachable!("it is a step of its own"),
            Lanes::Splat => code.i16x8_splat(),
            Lanes::Insert(at) => code.i16x8_replace_lane(at),
            Lanes::Extract(at) => code.i16x8_extract_lane_u(at),
            Lanes::Any => code.v128_any_true(),
            Lanes::And => code.v128_and(),
            Lanes::AndNot => code.v128_andnot(),
            Lanes::Or => code.v128_or(),
            Lanes::Xor => code.v128_xor(),
            Lanes::Add => code.i16x8_add(),
            Lanes::Subtract => code.i16x8_sub(),
            Lanes::Multiply => code.i16x8_mul(),
            Lanes::MultiplyHigh => {
                (code.i32x4_extmul_high_i16x8_u()).i8x16_shuffle(shuffle(&|lane| 2 * lane + 1))
            }
            Lanes::ShiftLeft(_) => code.i16x8_shl(),
            Lanes::ShiftRight(_) => code.i16x8_shr_u(),
            Lanes::Equal => code.i16x8_eq(),
            Lanes::SignedLess => code.i16x8_lt_s(),
            Lanes::Zip(run, high) => {
                code.i8x16_shuffle(shuffle(&|lane| Lanes::zipped(run, high, lane)))
            }
        };
    }

    /// Pushes the part of an address that varies, and gives the rest.
    fn address(&mut self, address: Address<Value>) -> MemArg {
        let mut offset = address.offset;
        match (address.base, address.index) {
            (Base::State, Some(index)) => self.push(index, false),
            (Base::State, None) => _ = self.code().i32_const(0),
            (Base::Trace, _) => _ = self.code().local_get(TRACE),
            (Base::Scratch(start), _) => {
                offset += start as usize;
                self.code().i32_const(0);
            }
        }
        immediate(offset)
    }

    /// Pushes 1 if the condition is `level`, for a jump that is `likely` or not, if that is known.
    fn test(&mut self, condition: Condition<Value>, level: bool, likely: Option<bool>) {
        self.push(condition.value, false);
        if condition.inverted == level {
            self.code().i32_eqz();
        }
        self.hints.extend(likely.map(|likely| BranchHint {
            branch_func_offset: self.function.byte_len() as u32,
            branch_hint_value: likely.into(),
        }));
    }

    fn act(&mut self, step: Step) {
        match step {
            Step::Assign { joined, value } => {
                if let Some(local) = self.locals[joined] {
                    self.push(value, self.listing.is_wide(joined));
                    self.code().local_set(local);
                }
            }
            Step::Store(address, bytes, value) => {
                let place = self.address(address);
                self.push(value, bytes >= 8);
                let mut code = self.code();
                match bytes {
                    1 => code.i32_store8(place),
                    2 => code.i32_store16(place),
                    4 => code.i32_store(place),
                    8 => code.i64_store(place),
                    _ => code.v128_store(place),
                };
            }
            Step::Copy(from, to, bytes) => {
                for offset in (0..bytes).step_by(8) {
                    let [to, from] = [to, from].map(|base| self.address(base.at(offset)));
                    self.code().i64_load(from).i64_store(to);
                }
            }
            Step::SetFlag(level) => _ = self.code().i32_const(level.into()).local_set(FLAG),
            Step::Require(condition) => {
                self.test(condition, false, Some(false));
                self.function.instructions().br_if(self.depth);
            }
            Step::If(condition, [yes, no]) => {
                self.test(condition, true, (yes != no).then_some(no));
                self.code().if_(BlockType::Empty);
                self.depth += 1;
            }
            Step::Else => _ = self.code().else_(),
            Step::End => {
                self.code().end();
                self.depth -= 1;
            }
            Step::StartPass => {
                self.code().loop_(BlockType::Empty);
                self.depth += 1;
            }
            Step::EndPass(bytes) => {
                let mut code = self.code();
                code.local_get(TRACE).i32_const(bytes as i32).i32_add();
                code.local_tee(TRACE).local_get(END).i32_ne().br_if(0).end();
            }
            _ => {}
        }
    }
}

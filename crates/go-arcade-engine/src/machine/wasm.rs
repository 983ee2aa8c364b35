//! A machine as a WebAssembly module, which runs it as `Machine` does.

use wasm_encoder::BlockType::Empty;
use wasm_encoder::ValType::I32;
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, DataCountSection, DataSection, ExportKind, ExportSection,
    Function, FunctionSection, GlobalSection, GlobalType, InstructionSink, MemorySection,
    MemoryType, Module, TypeSection, ValType,
};

use super::{Input, Machine, WAKING_CLOCKS};
use crate::circuit::Circuit;
use crate::kernel::{Plan, Program, Statement, WasmKernel, immediate};
use crate::tuning::BLOCK;

const WORD: i32 = size_of::<u64>() as i32;
const BLOCK_BYTES: i32 = BLOCK as i32 * WORD;
const TRACE_BYTES: i32 = Machine::WASM_TRACE_CLOCKS as i32 * WORD;

/// The kernels, by function number. The block kernels follow them.
const STEP: u32 = 0;
const WAKING_STEP: u32 = 1;
const AFTER_INPUTS: u32 = 2;
const BOOT_IMAGE: u32 = 3;
const FIRST_BLOCK_KERNEL: u32 = 4;

/// The globals. `AGE` is the bytes of trace since power-on, and may wrap.
const AGE: u32 = 0;
const WAKING_LEFT: u32 = 1;
/// The bytes of trace that a slower plan may run before the fastest is tried again.
const STINT: u32 = 2;
const TRACE_START: u32 = 3;

impl Machine {
    /// The most clocks in one `run` of a WebAssembly module.
    pub const WASM_TRACE_CLOCKS: usize = 2048;

    /// What stands for `input` in a WebAssembly module's `set`.
    pub fn wasm_input(&self, input: Input) -> usize {
        self.compiled.circuit.registers[input.0].slot.offset
    }

    /// The design as a WebAssembly module, planned from all that this machine and its clones have
    /// run so far. It imports nothing, and exports these:
    ///
    /// | Export | |
    /// |---|---|
    /// | `power_on()` | Comes first. Every input goes to its idle level |
    /// | `set(input, level)` | As [`Machine::set`] |
    /// | `run(clocks) -> clocks` | As [`Machine::run`] |
    /// | `memory`, `trace` | Where `run` leaves its words, little-endian |
    /// | `boot_image() -> image` | What the warm boot that has stopped `run` asks for |
    pub fn to_wasm(&self) -> Vec<u8> {
        let compiled = &*self.compiled;
        let circuit = &*compiled.circuit;
        let trace = circuit.state_bytes.next_multiple_of(64);
        let spare = trace + TRACE_BYTES as usize;
        let kernels = crate::with_deep_stack(|| {
            let step = Plan::step().program(circuit, &compiled.interpreter.logic);
            let step = step.expect("a single clock stores last");
            let inputs = Program::after_inputs(circuit);
            let image = unclocked(circuit, [Statement::Trace(0, circuit.boot_image)]);
            let mut tuner = compiled.tuner.lock().expect("the tuner does not panic");
            let blocks = tuner.programs_ahead();
            let programs = [&step, &step, &inputs, &image].into_iter().chain(&blocks);
            Vec::from_iter((0..).zip(programs).map(|(number, program)| {
                WasmKernel::new(circuit, program, number == WAKING_STEP, spare + 64)
            }))
        });
        let waking = if compiled.harsh { WAKING_CLOCKS } else { 0 };
        let exports: [Export; 4] = [
            ("power_on", 0, &[], power_on(circuit, waking)),
            ("set", 2, &[], set(spare)),
            ("run", 1, &[I32], run(kernels.len() as u32)),
            ("boot_image", 0, &[I32], boot_image(spare)),
        ];
        assemble(&circuit.power_on_state(), trace, kernels, exports)
    }
}

/// One pass that does just these things.
fn unclocked(circuit: &Circuit, statements: impl IntoIterator<Item = Statement>) -> Program {
    let statements = statements.into_iter().chain([Statement::Commit]);
    Program::new(circuit.graph.clone(), 1, statements.collect())
}

/// A function's name, how many `i32`s it takes, its results and its code.
type Export = (&'static str, usize, &'static [ValType], Function);

fn assemble(state: &[u8], trace: usize, kernels: Vec<WasmKernel>, all: [Export; 4]) -> Vec<u8> {
    let (mut types, mut functions) = (TypeSection::new(), FunctionSection::new());
    let (mut code, mut hints) = (CodeSection::new(), BranchHints::new());
    let mut bytes = 0;
    types.ty().function([I32; 2], [I32]);
    for kernel in kernels {
        hints.function_hints(functions.len(), kernel.hints);
        functions.function(0);
        code.function(&kernel.function);
        bytes = bytes.max(kernel.scratch_end as u64);
    }
    let mut exports = ExportSection::new();
    for (name, parameters, results, function) in all {
        exports.export(name, ExportKind::Func, functions.len());
        functions.function(types.len());
        types.ty().function(vec![I32; parameters], results.to_vec());
        code.function(&function);
    }
    exports.export("memory", ExportKind::Memory, 0);
    exports.export("trace", ExportKind::Global, TRACE_START);

    let mut memories = MemorySection::new();
    let pages = bytes.div_ceil(1 << 16);
    memories.memory(MemoryType {
        minimum: pages,
        maximum: Some(pages),
        memory64: false,
        shared: false,
        page_size_log2: None,
    });
    let mut globals = GlobalSection::new();
    for (number, value) in (0..).zip([0, 0, BLOCK_BYTES, trace as i32]) {
        let kind = GlobalType {
            val_type: I32,
            mutable: number != TRACE_START,
            shared: false,
        };
        globals.global(kind, &ConstExpr::i32_const(value));
    }
    let mut data = DataSection::new();
    data.passive(state.iter().copied());

    let mut module = Module::new();
    module.section(&types).section(&functions);
    module.section(&memories).section(&globals);
    module.section(&exports);
    module.section(&DataCountSection { count: 1 });
    module.section(&hints).section(&code).section(&data);
    module.finish()
}

fn power_on(circuit: &Circuit, waking_clocks: u64) -> Function {
    let mut function = Function::new([]);
    let code = &mut function.instructions();
    code.i32_const(0).i32_const(0);
    code.i32_const(circuit.state_bytes as i32).memory_init(0, 0);
    code.i32_const(waking_clocks as i32).global_set(WAKING_LEFT);
    code.i32_const(0).global_set(AGE).end();
    function
}

/// Runs one pass of `kernel`, whose trace word goes to `spare`.
fn run_once(code: &mut InstructionSink, kernel: u32, spare: usize) {
    code.i32_const(spare as i32).i32_const(spare as i32 + WORD);
    code.call(kernel).drop();
}

fn set(spare: usize) -> Function {
    let mut function = Function::new([]);
    let code = &mut function.instructions();
    run_once(code, AFTER_INPUTS, spare);
    code.local_get(0)
        .local_get(1)
        .i32_store8(immediate(0))
        .end();
    function
}

fn boot_image(spare: usize) -> Function {
    let mut function = Function::new([]);
    let code = &mut function.instructions();
    run_once(code, BOOT_IMAGE, spare);
    code.i32_const(0).i32_load(immediate(spare)).end();
    function
}

/// Gives each block to the first kernel whose plan holds for it.
fn run(kernels: u32) -> Function {
    // Its locals. All but `NEXT`, the first block kernel to try, count bytes of trace.
    const END: u32 = 0;
    const AT: u32 = 1;
    const FROM: u32 = 2;
    const LIMIT: u32 = 3;
    const NEXT: u32 = 4;
    const MOST: u32 = 5;
    // Takes a length from the stack, and cuts `LIMIT` to that far from `AT`.
    let limit_to = |code: &mut InstructionSink| {
        code.local_get(AT).i32_add().local_tee(MOST);
        code.local_get(LIMIT).local_get(MOST).local_get(LIMIT);
        code.i32_lt_u().select().local_set(LIMIT);
    };
    let call = |code: &mut InstructionSink, kernel| {
        code.local_get(AT).local_get(LIMIT);
        code.call(kernel).local_set(AT);
    };
    let mut function = Function::new([(5, I32)]);
    let code = &mut function.instructions();
    code.local_get(END).i32_const(WORD).i32_mul();
    code.global_get(TRACE_START).local_tee(AT);
    code.i32_add().local_set(END);

    code.loop_(Empty).local_get(AT).local_tee(FROM);
    code.local_get(END).local_tee(LIMIT).i32_ne().if_(Empty);
    // Leaving this block ends one stretch of clocks.
    code.block(Empty);

    code.global_get(WAKING_LEFT).if_(Empty).i32_const(WORD);
    limit_to(code);
    call(code, WAKING_STEP);
    code.global_get(WAKING_LEFT).i32_const(1).i32_sub();
    code.global_set(WAKING_LEFT).br(1).end();

    code.global_get(AGE).i32_const(BLOCK_BYTES - 1).i32_and();
    code.i32_eqz().local_get(END).local_get(AT).i32_sub();
    code.i32_const(BLOCK_BYTES).i32_ge_u().i32_and().if_(Empty);
    code.local_get(END).local_get(AT).i32_sub();
    code.i32_const(-BLOCK_BYTES).i32_and();
    limit_to(code);
    for kernel in FIRST_BLOCK_KERNEL..kernels {
        if kernel == FIRST_BLOCK_KERNEL + 1 {
            // The longer the fastest plan keeps failing, the less often it is tried.
            code.global_get(STINT);
            limit_to(code);
            code.global_get(STINT).global_get(STINT);
            code.i32_const(TRACE_BYTES).i32_lt_u().i32_shl();
            code.global_set(STINT);
        }
        code.local_get(NEXT).i32_const(kernel as i32);
        code.i32_le_u().if_(Empty);
        call(code, kernel);
        code.i32_const(0).i32_const(kernel as i32 + 1).local_get(AT);
        code.local_get(LIMIT).i32_eq().select().local_set(NEXT);
        code.local_get(AT).local_get(FROM).i32_ne().if_(Empty);
        if kernel == FIRST_BLOCK_KERNEL {
            code.i32_const(BLOCK_BYTES).global_set(STINT);
        }
        code.br(3).end().end();
    }
    code.end();

    code.i32_const(0).local_set(NEXT).i32_const(BLOCK_BYTES);
    code.global_get(AGE).i32_const(BLOCK_BYTES - 1).i32_and();
    code.i32_sub();
    limit_to(code);
    call(code, STEP);
    code.end();

    // Only a warm boot stops the step kernel.
    code.global_get(AGE).local_get(AT).i32_add();
    code.local_get(FROM).i32_sub().global_set(AGE);
    code.local_get(AT).local_get(FROM).i32_ne().br_if(1);
    code.end().end();
    code.local_get(AT).global_get(TRACE_START).i32_sub();
    code.i32_const(WORD).i32_div_u().end();
    function
}

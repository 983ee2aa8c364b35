//! Native code, or WebAssembly, that runs a circuit.

mod cases;
mod checks;
mod emit;
mod program;
mod schedule;
mod unroll;
mod vectors;

use anyhow::Result;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::circuit::Circuit;
pub use cases::{Prices, odds, split};
pub use emit::wasm::{WasmKernel, immediate};
pub use program::{Program, Statement};
pub use schedule::Schedule;
pub use unroll::{Assumption, Plan};

/// Runs from `trace` until `end`, and returns where it stopped.
type Entry = unsafe extern "C" fn(state: *mut u8, trace: *mut u64, end: *mut u64) -> *mut u64;

pub struct Kernel {
    entry: Entry,
    clocks: usize,
    state_bytes: usize,
    /// Owns the code. The lock only makes it shareable: nothing uses it before `drop`.
    module: std::sync::Mutex<Option<JITModule>>,
}

impl Kernel {
    /// It recurses along the logic, so it needs a deep stack.
    pub fn compile(circuit: &Circuit, program: &Program) -> Result<Kernel> {
        // The graph is already simplified and scheduled, so Cranelift's optimiser only adds time.
        let flags = [
            ("opt_level", "none"),
            ("enable_verifier", "false"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ];
        let mut module = JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names())?);
        let mut context = module.make_context();
        let target = module.target_config();
        emit::cranelift::fill(circuit, program, &mut context.func, target);
        let id = module.declare_anonymous_function(&context.func.signature)?;
        module.define_function(id, &mut context)?;
        module.finalize_definitions()?;
        let code = module.get_finalized_function(id);
        Ok(Kernel {
            // SAFETY: `fill` gives the function this signature, in the host's C convention.
            entry: unsafe { std::mem::transmute::<*const u8, Entry>(code) },
            clocks: program.clocks,
            state_bytes: circuit.state_bytes,
            module: Some(module).into(),
        })
    }

    /// Runs whole passes while they fit in `trace` and their requirements hold. Returns the clocks.
    pub fn run(&self, state: &mut [u8], trace: &mut [u64]) -> usize {
        assert_eq!(state.len(), self.state_bytes);
        let length = trace.len() / self.clocks * self.clocks;
        if length == 0 {
            return 0;
        }
        let span = trace[..length].as_mut_ptr_range();
        // SAFETY: the code writes whole passes within `span`. In `state` it touches the circuit's
        // slots alone, with each memory address masked to that memory's size.
        unsafe {
            let stop = (self.entry)(state.as_mut_ptr(), span.start, span.end);
            stop.offset_from_unsigned(span.start)
        }
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: `entry` is the only pointer into the code, and it goes with `self`.
            unsafe { module.free_memory() };
        }
    }
}

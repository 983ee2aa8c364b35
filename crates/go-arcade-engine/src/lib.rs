//! Compiles Verilog to native code and runs it clock for clock.
//!
//! ```no_run
//! use go_arcade_engine::{Machine, Netlist, Options};
//!
//! # fn main() -> anyhow::Result<()> {
//! let netlist = Netlist::from_verilog(&Default::default(), &["blink.v"], "blink")?;
//! let options = Options {
//!     clock: Some("clk".into()),
//!     trace: vec![Some("led".into())],
//!     ..Default::default()
//! };
//! let mut machine = Machine::new(&netlist, &options)?;
//! let mut trace = [0; 4096];
//! machine.run(&mut trace);
//! println!("{}", machine.read(&machine.signal("timer.count")?));
//! # Ok(())
//! # }
//! ```
//!
//! # Method
//!
//! 1. Yosys parses and flattens the Verilog, and optimises nothing (`netlist`).
//! 2. Its cells become a graph of 64-bit operations that takes the state from one clock to the
//!    next (`lower`, `graph`). Values have two levels: an `x` is 0, as the chip's power-on state is.
//!    Derived clocks, resets, latches and loops are all ordered within that clock (`lower::events`).
//! 3. Cranelift compiles that graph as the **step kernel**, which is right in every state. Logic
//!    that only one arm of a multiplexer or enable needs runs only when that arm is taken (`kernel`).
//! 4. Now and then an interpreter runs a block of 32 clocks in its place and notes what changed.
//!    From those samples the tuner makes a **plan** of what nearly always holds: this enable is off,
//!    that register is still, the low bits of that counter start each block at 5 (`tuning`).
//! 5. The **plain kernel** is 32 clocks unrolled and simplified under the plan. Rules that run once
//!    a frame fold away, pipelines become wires, and logic on still registers leaves the loop.
//!    A timer is checked once for the whole block, and logic that follows the beam is worked out for
//!    eight clocks at once, in 128-bit vectors (`kernel::vectors`).
//! 6. In a longer run a **bold kernel** goes in front of that. It assumes more, and is split into
//!    **cases** on what its clocks share, such as blanking or the low bits of a scroll. Each case is
//!    simplified again, and the rare ones are left out (`kernel::cases`).
//! 7. A CPU that never rests runs ahead as a **core** of its own, split into cases on its state and
//!    opcode, and feeds the kernels of the rest (`stages`).
//!
//! A kernel checks its plan before it changes anything, and hands a block that breaks it to the
//! next: bold, plain, step. So a wrong plan costs time, never correctness. When such blocks add up,
//! as when a game starts or a tune plays, the tuner plans again, on a thread of its own.

#![warn(missing_docs)]

mod circuit;
mod graph;
mod interpreter;
mod kernel;
mod lower;
mod machine;
mod netlist;
mod stages;
mod tables;
mod tuning;

pub use lower::path as signal_path;
pub use machine::{Input, Log, Machine, Options, Signal, SignalInfo, WarmBoot};
pub use netlist::{Direction, Netlist, Outline, Pin, Trigger, read_text};
pub use tuning::Tuning;

/// A thread with room to recurse along the longest chain of logic.
fn deep_thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(256 << 20)
}

fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = deep_thread().spawn_scoped(scope, work);
        let outcome = thread.expect("a thread can be started").join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

//! How our macros and blocks tell the writer about themselves.
//!
//! RustHDL's traits carry neither type names nor a `Recorder`, so both travel beside them, in
//! thread-local variables.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};
use num_bigint::BigUint;
use rust_hdl::prelude::{Block, Verilog, VerilogLiteral};

use super::{Body, number};
use crate::record::{Handle, Recorder};

thread_local! {
    static ANNOUNCED_TYPE: Cell<&'static str> = const { Cell::new("") };
    static REGISTERS: RefCell<Option<HashMap<usize, BigUint>>> = const { RefCell::new(None) };
    static LISTENER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
    static HANDED_OVER: RefCell<Option<Result<Body>>> = const { RefCell::new(None) };
}

/// Names the type of the block that is about to be visited.
pub fn announce_type(name: &'static str) {
    ANNOUNCED_TYPE.set(name);
}

pub(super) fn take_announced_type() -> &'static str {
    ANNOUNCED_TYPE.take()
}

/// Gives the value that a register's output, the signal `id`, is about to take.
pub fn announce_register(id: usize, next: &dyn Fn() -> VerilogLiteral) {
    REGISTERS.with_borrow_mut(|registers| {
        if let Some(registers) = registers {
            registers.insert(id, number(&next()));
        }
    });
}

/// The registers that are announced during `walk`.
pub(super) fn collect_registers(walk: impl FnOnce()) -> HashMap<usize, BigUint> {
    REGISTERS.set(Some(HashMap::new()));
    walk();
    REGISTERS.take().unwrap_or_default()
}

pub(super) enum Answer {
    Ours(Body),
    Stock(Verilog),
}

/// Asks a block for its hardware. An `update` of ours is run on `recorder`.
pub(super) fn ask(block: &dyn Block, recorder: Recorder) -> (Result<Answer>, Recorder) {
    LISTENER.set(Some(recorder));
    let stock = catch(|| block.hdl());
    let answer = match HANDED_OVER.take() {
        Some(body) => body.map(Answer::Ours),
        None => stock
            .map(Answer::Stock)
            .map_err(|panic| anyhow!("`hdl` panicked ({panic})")),
    };
    (answer, LISTENER.take().expect("it was just set"))
}

fn catch<T>(work: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        anyhow!(
            "{}",
            text.or(panic.downcast_ref::<&str>().copied())
                .unwrap_or("a panic")
        )
    })
}

/// The body of `Logic::hdl` for our blocks. RustHDL's own writer gets text that no tool accepts.
pub(crate) fn hand_over(body: &dyn Fn() -> Result<Body>) -> Verilog {
    if LISTENER.with_borrow(Option::is_some) {
        HANDED_OVER.set(Some(body()));
    }
    Verilog::Custom("`this_block_needs_write_verilog_from_go_arcade".to_owned())
}

/// The body of `Logic::hdl` under `#[hdl_gen]`.
pub fn describe<B>(
    block: &B,
    record: impl Fn(&Recorder, Option<&B>, &[Handle]) -> Handle,
) -> Verilog {
    run_update(std::any::type_name::<B>(), &|recorder| {
        record(recorder, Some(block), &[recorder.block(); 2]);
    })
}

fn run_update(type_name: &'static str, record: &dyn Fn(&Recorder)) -> Verilog {
    hand_over(&|| {
        announce_type(type_name);
        LISTENER.with_borrow(|recorder| {
            let recorder = recorder.as_ref().expect("the writer is listening");
            catch(|| record(recorder)).map(|()| Body::Logic).map_err(|panic| {
                anyhow!("{}: a constant cannot be computed ({panic}): keep it within its type, or widen the signal", recorder.line())
            })
        })
    })
}

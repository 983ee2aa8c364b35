//! For a function's twin. Most of this is only ever type-checked.

use std::marker::PhantomData;

use rust_hdl::prelude::{Constant, Synth};

use crate::data::Data;
use crate::record::{Handle, Recorder};
use crate::source::types::Type;

/// Gives the variable the type of the value.
pub fn tie<T>(_variable: PhantomData<T>, value: T) -> T {
    value
}

/// Carries the type that a function returns, and the type of the closure that records it.
pub struct Twin<Result, Closure>(pub(super) PhantomData<(Result, Closure)>);

pub fn twin<R, Owner, F>(_record: F) -> Twin<R, F>
where
    F: Fn(&Recorder, Option<&Owner>, &[Handle]) -> Handle + Copy,
{
    Twin(PhantomData)
}

/// Gives the variable the type of the closure, and stands for the function's result.
pub fn called<R, F>(_variable: PhantomData<F>, _twin: Twin<R, F>) -> R {
    unreachable!("this is only type-checked")
}

/// What records a call. `Owner` is the type of a method's `self`.
pub trait Record<Owner, Kind = ()> {
    fn record(recorder: &Recorder, name: &str, this: Option<&Owner>, given: &[Handle]) -> Handle;
}

impl<Owner, F> Record<Owner> for F
where
    F: Fn(&Recorder, Option<&Owner>, &[Handle]) -> Handle + Copy,
{
    fn record(recorder: &Recorder, _name: &str, this: Option<&Owner>, given: &[Handle]) -> Handle {
        const { assert!(size_of::<F>() == 0) };
        // SAFETY: `F` is a closure that captures nothing, so it has exactly one value, of no bytes.
        let record: F = unsafe { std::mem::zeroed() };
        record(recorder, this, given)
    }
}

/// Records one of the methods that the `Recorder` knows itself.
pub struct BuiltIn<Result>(PhantomData<Result>);

impl<Owner, R: Data<K>, K> Record<Owner, (K,)> for BuiltIn<R> {
    fn record(recorder: &Recorder, name: &str, _this: Option<&Owner>, given: &[Handle]) -> Handle {
        recorder.built_in(name, Type::of(&R::layout()), given)
    }
}

pub fn absent<'a, Owner>(_owner: PhantomData<Owner>) -> Option<&'a Owner> {
    None
}

/// The block whose plain fields a twin reads.
#[track_caller]
pub fn block<Owner>(this: Option<&Owner>) -> &Owner {
    this.expect("a method that reads a `_` field must be called on `self`")
}

#[diagnostic::on_unimplemented(
    message = "this call is not hardware: put `#[hdl_gen]` on the function or on its `impl`, or write its logic out (docs/blocks.md lists the calls that are built in)",
    label = "something that varies goes into it"
)]
pub trait NeedsTwin {}

/// Stands in for the twin that a function lacks.
pub struct NoTwin;

impl NoTwin {
    pub fn twin<A: NeedsTwin, R>(_arguments: A) -> Twin<R, BuiltIn<()>> {
        Twin(PhantomData)
    }
}

#[diagnostic::on_unimplemented(
    message = "a signal cannot be a divisor or set a loop's range: divide by a constant, or write `for i in 0..N` with an `if` inside"
)]
pub trait Fixed {}

impl<T: Synth> Fixed for Constant<T> {}

/// Checks a field that a divisor or a loop's range reads.
pub fn require_fixed<T: Fixed>(field: &T) -> &T {
    field
}

//! What the emitter needs of an instruction set.

use crate::graph::{Binary, Lanes};

/// A stretch of memory.
#[derive(Clone, Copy)]
pub enum Base {
    State,
    /// The words of the present pass.
    Trace,
    /// The kernel's own, by the target's numbering.
    Scratch(u32),
}

#[derive(Clone, Copy)]
pub struct Address<V> {
    pub base: Base,
    /// Bytes to add. Only `Base::State` takes them.
    pub index: Option<V>,
    pub offset: usize,
}

impl Base {
    pub fn at<V>(self, offset: usize) -> Address<V> {
        Address {
            base: self,
            index: None,
            offset,
        }
    }
}

/// It holds if the value is 1, or with `inverted` if it is 0.
#[derive(Clone, Copy)]
pub struct Condition<V> {
    pub value: V,
    pub inverted: bool,
}

/// Writes one kernel: some code, then a loop of passes that fills the trace.
pub trait Target {
    /// An unsigned 64-bit word, or a vector, which takes 16 bytes.
    type Value: Copy;
    /// A branch whose arms are being written.
    type Branch;

    /// The bytes in which a value of up to 32 bits is best kept.
    const NARROW_BYTES: usize;

    fn constant(&mut self, value: u64) -> Self::Value;
    fn binary(&mut self, op: Binary, a: Self::Value, b: Self::Value) -> Self::Value;
    fn count_ones(&mut self, value: Self::Value) -> Self::Value;
    fn select(&mut self, condition: Self::Value, a: Self::Value, b: Self::Value) -> Self::Value;
    fn vector(&mut self, value: u128) -> Self::Value;
    fn lanes(&mut self, op: Lanes, a: Self::Value, b: Self::Value) -> Self::Value;

    fn scratch(&mut self, bytes: usize) -> Base;
    fn load(&mut self, address: Address<Self::Value>, bytes: usize) -> Self::Value;
    fn store(&mut self, address: Address<Self::Value>, bytes: usize, value: Self::Value);
    /// `bytes` is a multiple of 16.
    fn copy(&mut self, from: Base, to: Base, bytes: usize);

    /// The kernel's one variable.
    fn set_flag(&mut self, level: bool);
    fn flag(&mut self) -> Self::Value;

    /// Unless `condition` holds, returns the start of the present pass.
    fn require(&mut self, condition: Condition<Self::Value>);
    /// Starts the arm for when `condition` holds. `rare` is for that arm, and for the other.
    fn branch(&mut self, condition: Condition<Self::Value>, rare: [bool; 2]) -> Self::Branch;
    /// Ends the first arm with its results, and starts the other.
    fn otherwise(&mut self, branch: &mut Self::Branch, results: &[Self::Value]);
    /// Ends the second arm with its results, and gives those of whichever arm ran.
    fn join(&mut self, branch: Self::Branch, results: &[Self::Value]) -> Vec<Self::Value>;

    fn start_pass(&mut self);
    /// Moves on by `bytes` of trace, and runs another pass unless that is the end.
    fn end_pass(&mut self, bytes: usize);
}

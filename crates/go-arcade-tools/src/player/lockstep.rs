//! Runs a design's Rust in RustHDL's simulator beside the emulator, on the clocks that matter.
//!
//! RustHDL's simulator would need minutes for one frame. So when a frame leaves some register bits
//! as they have never been before, the emulator finds the clock on which they changed. The Rust takes
//! over its state a little earlier, and the two are compared on each clock from there.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use anyhow::{Context, Result};
use go_arcade_emulator::{FRAME_CLOCKS, GoBoard};
use go_arcade_engine::{Machine, Signal};

use super::twin::Twin;
use crate::MakeBlock;

const CLOCKS_BEFORE: u64 = 4;
const CLOCKS_AFTER: u64 = 8;
/// Block RAM is dead on the chip for a while, and RustHDL's is not.
const FIRST_CLOCK: u64 = 128;

/// A register bit that has changed, with the levels that it and the next two then had.
type Change = (usize, [bool; 3]);

/// What has been checked of each image, by all the tests of this process.
static CHECKED: Mutex<BTreeMap<String, HashSet<Change>>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
pub(super) struct Lockstep {
    /// For each image: its name in [`CHECKED`], its Rust, and all its registers end to end.
    images: Vec<(String, MakeBlock, Signal)>,
    /// How many clocks have been compared.
    pub clocks: u64,
}

impl Lockstep {
    pub fn new(board: &GoBoard, images: &[(String, Option<MakeBlock>)], key: &str) -> Result<Self> {
        let mut lockstep = Self {
            images: Vec::new(),
            clocks: 0,
        };
        for ((name, make), machine) in images.iter().zip(board.images()) {
            let make = make
                .clone()
                .with_context(|| format!("{name} is not written in Rust"))?;
            let registers = Twin::new(make(), machine)?.registers(machine);
            lockstep
                .images
                .push((format!("{key} {name}"), make, registers));
        }
        Ok(lockstep)
    }

    /// Checks the frame that led from `before` to `after`.
    pub fn check(&mut self, before: &GoBoard, after: &GoBoard) -> Result<()> {
        if before.is_loading() || after.is_loading() {
            return Ok(());
        }
        let (name, make, registers) = &self.images[before.image()];
        let read = |machine: &Machine| machine.read_bits(registers);
        let (old, new) = (read(before.machine()), read(after.machine()));
        let level = |bit| new.get(bit) == Some(&true);
        let mut bits = Vec::from_iter((0..new.len()).filter(|&bit| old[bit] != new[bit]));
        {
            let mut checked = CHECKED.lock().unwrap();
            let checked = checked.entry(name.clone()).or_default();
            bits.retain(|&bit| checked.insert((bit, [bit, bit + 1, bit + 2].map(level))));
        }
        if bits.is_empty() {
            return Ok(());
        }

        // What only pulses, as most of the drawing does, is met at a different clock each time.
        let anywhere = before.clock() + before.frame() * 259_573 % FRAME_CLOCKS;
        let mut starts = vec![anywhere.min(after.clock())];
        find_changes(
            before,
            after.clock(),
            &bits,
            &|board| read(board.machine()),
            &mut starts,
        );
        starts.sort();
        let (mut twin, mut board) = (Twin::new(make(), before.machine())?, before.clone());
        let booted = before.clock() - before.machine().clocks();
        for clock in starts {
            let start = clock
                .saturating_sub(CLOCKS_BEFORE)
                .max(booted + FIRST_CLOCK);
            board.run_clocks(start.saturating_sub(board.clock()));
            let clocks = (clock + CLOCKS_AFTER).saturating_sub(board.clock());
            twin.follow(&mut board, clocks)?;
            self.clocks += clocks;
        }
        Ok(())
    }
}

/// For each of `bits`, which differ between `board` and the clock `end`, a clock that changes it.
fn find_changes(
    board: &GoBoard,
    end: u64,
    bits: &[usize],
    read: &impl Fn(&GoBoard) -> Vec<bool>,
    clocks: &mut Vec<u64>,
) {
    if bits.is_empty() {
        return;
    }
    if end - board.clock() <= 1 {
        return clocks.push(board.clock());
    }
    let mut middle = board.clone();
    middle.run_clocks((end - board.clock()) / 2);
    let (old, new) = (read(board), read(&middle));
    let (early, late): (Vec<_>, Vec<_>) = bits.iter().partition(|&&bit| old[bit] != new[bit]);
    find_changes(board, middle.clock(), &early, read, clocks);
    find_changes(&middle, end, &late, read, clocks);
}

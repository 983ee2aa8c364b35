//! A design's top block in RustHDL's simulator, with each of its signals paired to the emulator's.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use go_arcade_emulator::GoBoard;
use go_arcade_engine::{Machine, Signal, signal_path};
use go_arcade_hdl::rust_hdl::prelude::{Atom, AtomKind, Block, Probe};
use go_arcade_hdl::{Values, levels, restore};

/// A change moves along by one signal in each pass.
const MOST_PASSES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Clock,
    Input,
    /// A register, or the word that a memory has read.
    State,
    /// A pin, or a memory's input.
    Output,
}

struct Pair {
    name: String,
    id: usize,
    role: Role,
    signal: Signal,
}

pub(super) struct Twin {
    block: Box<dyn Block>,
    pairs: Vec<Pair>,
    /// The signals of all pairs, end to end.
    all: Signal,
}

/// Calls a function with each signal and its path.
struct Walk<F> {
    path: Vec<String>,
    visit: F,
}

impl<F: FnMut(&[String], &str, &dyn Atom)> Probe for Walk<F> {
    fn visit_start_scope(&mut self, name: &str, _: &dyn Block) {
        self.path.push(name.into());
    }

    fn visit_end_scope(&mut self, _: &str, _: &dyn Block) {
        self.path.pop();
    }

    fn visit_start_namespace(&mut self, name: &str, block: &dyn Block) {
        self.visit_start_scope(name, block);
    }

    fn visit_end_namespace(&mut self, name: &str, block: &dyn Block) {
        self.visit_end_scope(name, block);
    }

    fn visit_atom(&mut self, name: &str, signal: &dyn Atom) {
        (self.visit)(&self.path[1..], name, signal);
    }
}

fn walk(block: &dyn Block, visit: impl FnMut(&[String], &str, &dyn Atom)) {
    block.accept(
        "top",
        &mut Walk {
            path: Vec::new(),
            visit,
        },
    );
}

impl Twin {
    pub fn new(block: Box<dyn Block>, machine: &Machine) -> Result<Self> {
        let memories = machine
            .signals()
            .into_iter()
            .filter(|signal| signal.words.is_some());
        let memories = Vec::from_iter(memories.map(|memory| memory.name));
        let mut pairs = Vec::new();
        walk(&*block, |path, name, atom| {
            let owner = signal_path(&path.join("$"));
            let is_memory = || memories.contains(&format!("{owner}.words"));
            let role = match (atom.kind(), name) {
                (AtomKind::InputParameter, "clock") if path.is_empty() => Role::Clock,
                (AtomKind::InputParameter | AtomKind::InOutParameter, _) if path.is_empty() => {
                    Role::Input
                }
                (AtomKind::OutputParameter, _) if path.is_empty() => Role::Output,
                (AtomKind::OutputParameter, "q") => Role::State,
                (AtomKind::OutputParameter, _) if is_memory() => Role::State,
                (AtomKind::InputParameter, _) if name != "clock" && is_memory() => Role::Output,
                _ => return,
            };
            let name = signal_path(&[path, &[name.into()]].concat().join("$"));
            let pair = |signal| Pair {
                name: name.clone(),
                id: atom.id(),
                role,
                signal,
            };
            pairs.extend((atom.bits() > 0).then(|| machine.signal(&name).map(pair)));
        });
        let pairs = pairs.into_iter().collect::<Result<Vec<_>>>()?;
        let all = machine.joined(&Vec::from_iter(
            pairs.iter().map(|pair| pair.signal.clone()),
        ));
        Ok(Self { block, pairs, all })
    }

    pub fn registers(&self, machine: &Machine) -> Signal {
        let states = self.pairs.iter().filter(|pair| pair.role == Role::State);
        machine.joined(&Vec::from_iter(states.map(|pair| pair.signal.clone())))
    }

    /// Takes the board's state, and then runs both for some clocks. It fails where they differ.
    pub fn follow(&mut self, board: &mut GoBoard, clocks: u64) -> Result<()> {
        let mut reached: Option<Values> = None;
        for _ in 0..=clocks {
            if board.is_loading() {
                break;
            }
            board.drive_inputs();
            let expected = self.read(board.machine());
            let mut values = if reached.is_some() {
                Values::new()
            } else {
                self.ram_words(board.machine())
            };
            let taken = self.pairs.iter().filter(|pair| pair.role != Role::Output);
            values.extend(taken.map(|pair| (pair.id, expected[&pair.id].clone())));
            let left = self.settle_with(values)?;

            // A state is compared as Rust sees it, without the bits that its enums do not use.
            let now = self.levels();
            for Pair { name, id, role, .. } in &self.pairs {
                let (rust, verilog) = match (
                    role,
                    reached.as_ref().and_then(|values| values.get(id)),
                ) {
                    (Role::State, _) if left.contains_key(id) => bail!(
                        "lockstep cannot set `{name}`: give it a plain type, in a block that uses this project's prelude"
                    ),
                    (Role::State, Some(rust)) => (rust, &now[id]),
                    (Role::Output, _) => (&now[id], &expected[id]),
                    _ => continue,
                };
                let digits = |levels: &[bool]| {
                    String::from_iter(
                        levels
                            .iter()
                            .rev()
                            .map(|&level| if level { '1' } else { '0' }),
                    )
                };
                ensure!(
                    rust == verilog,
                    "on clock {}, `{name}` is 0b{} in RustHDL's simulator and 0b{} in the emulator",
                    board.clock(),
                    digits(rust),
                    digits(verilog)
                );
            }

            let clock = self.pairs.iter().filter(|pair| pair.role == Role::Clock);
            self.settle_with(clock.map(|pair| (pair.id, vec![true])).collect())?;
            let mut next = self.levels();
            next.retain(|id, _| !self.is_undefined(*id, &now));
            reached = Some(next);
            board.run_clocks(1);
        }
        Ok(())
    }

    fn settle_with(&mut self, values: Values) -> Result<Values> {
        let left = restore(&mut *self.block, values);
        let mut passes = (0..MOST_PASSES).map(|_| {
            self.block.update_all();
            self.block.has_changed()
        });
        passes
            .find(|changed| !changed)
            .context("the block never settles")?;
        Ok(left)
    }

    fn read(&self, machine: &Machine) -> Values {
        let mut bits = machine.read_bits(&self.all).into_iter();
        let value = |pair: &Pair| (pair.id, bits.by_ref().take(pair.signal.width()).collect());
        self.pairs.iter().map(value).collect()
    }

    fn levels(&self) -> Values {
        let mut values: HashMap<_, _> = self
            .pairs
            .iter()
            .map(|pair| (pair.id, Vec::new()))
            .collect();
        walk(&*self.block, |_, _, atom| {
            values
                .entry(atom.id())
                .and_modify(|value| *value = levels(atom));
        });
        values
    }

    fn ram_words(&self, machine: &Machine) -> Values {
        let words = |pair: &Pair| {
            let memory = format!("{}.words", pair.name.strip_suffix(".write_data")?);
            let words = (0..).map_while(|address| machine.read_memory(&memory, address).ok());
            let bits = |word: u64| (0..pair.signal.width()).map(move |bit| word >> bit & 1 == 1);
            Some((pair.id, words.flat_map(bits).collect()))
        };
        self.pairs.iter().filter_map(words).collect()
    }

    /// Whether it is the output of a RAM that is about to read the word that it writes.
    fn is_undefined(&self, id: usize, now: &Values) -> bool {
        let pair = self.pairs.iter().find(|pair| pair.id == id);
        let Some(ram) = pair.and_then(|pair| pair.name.strip_suffix("read_data")) else {
            return false;
        };
        let port = |port| {
            let pair = self
                .pairs
                .iter()
                .find(|pair| pair.name.strip_prefix(ram) == Some(port));
            pair.map(|pair| &now[&pair.id][..])
        };
        port("write_enable") == Some(&[true]) && port("read_address") == port("write_address")
    }
}

//! What each block of a design uses of the chip.

use std::cmp::Reverse;
use std::collections::HashSet;

use go_arcade_toolchain::json::{Cell, Module, Net};
use serde::{Deserialize, Serialize};

use crate::netlist::{is_flip_flop, is_memory, reader_counts};

/// What a block uses, with the blocks inside it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Usage {
    /// Its field name in its parent.
    pub name: String,
    /// Logic cells. One holds a LUT, the flip-flop that only this LUT feeds, and a carry.
    pub cells: u32,
    /// How many of those cells hold a flip-flop.
    pub flip_flops: u32,
    /// Block RAMs.
    pub block_rams: u32,
    /// The blocks inside it, largest first.
    pub blocks: Vec<Usage>,
}

impl Usage {
    /// Adds up `netlist`, whose cells belong to the instance paths `owners`.
    pub(crate) fn of(netlist: &Module, owners: &[String]) -> Self {
        let packing = Packing::of(netlist);
        let mut top = Self::default();
        for (cell, owner) in netlist.cells.values().zip(owners) {
            let used = [
                packing.needs_cell(cell),
                is_flip_flop(cell),
                is_memory(cell),
            ];
            if used != [false; 3] {
                let path: Vec<_> = owner.split('.').filter(|name| !name.is_empty()).collect();
                top.add(&path, used.map(u32::from));
            }
        }
        top.sort();
        top
    }

    /// The block at a path such as `game.ball`.
    pub fn block(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |parent, name| {
            parent.blocks.iter().find(|block| block.name == name)
        })
    }

    /// Keeps only `depth` levels of the blocks inside it.
    pub fn to_depth(mut self, depth: usize) -> Self {
        let blocks = self.blocks.into_iter().filter(|_| depth > 0);
        self.blocks = blocks.map(|block| block.to_depth(depth - 1)).collect();
        self
    }

    /// Names the blocks that use most cells, opening any that holds over a third of them.
    pub(crate) fn largest(&self) -> String {
        let mut listed = Vec::new();
        let mut waiting: Vec<_> = self.blocks.iter().map(|b| (b.name.clone(), b)).collect();
        while let Some((path, block)) = waiting.pop() {
            let inside: u32 = block.blocks.iter().map(|inner| inner.cells).sum();
            if 3 * block.cells > self.cells && 2 * inside > block.cells {
                let children = block.blocks.iter();
                waiting.extend(children.map(|child| (format!("{path}.{}", child.name), child)));
            } else if block.cells > 0 {
                listed.push((Reverse(block.cells), path));
            }
        }
        listed.sort();
        let shown = listed.iter().take(5);
        let shown: Vec<_> = shown
            .map(|(used, path)| format!("{path} {}", used.0))
            .collect();
        match shown.is_empty() {
            true => format!("top {}", self.cells),
            false => shown.join(", "),
        }
    }

    fn add(&mut self, path: &[&str], used @ [cells, flip_flops, block_rams]: [u32; 3]) {
        self.cells += cells;
        self.flip_flops += flip_flops;
        self.block_rams += block_rams;
        let Some((&name, rest)) = path.split_first() else {
            return;
        };
        match self.blocks.iter_mut().find(|block| block.name == name) {
            Some(block) => block.add(rest, used),
            None => {
                let mut block = Self {
                    name: name.to_owned(),
                    ..Self::default()
                };
                block.add(rest, used);
                self.blocks.push(block);
            }
        }
    }

    fn sort(&mut self) {
        let key = |block: &Self| (Reverse(block.cells), block.name.clone());
        self.blocks.sort_by_key(key);
        self.blocks.iter_mut().for_each(Self::sort);
    }
}

/// Which LUTs and carries nextpnr will put into another's logic cell.
struct Packing<'a> {
    packed_outputs: HashSet<Net>,
    lut_middle_inputs: HashSet<[&'a [Net]; 2]>,
}

impl<'a> Packing<'a> {
    fn of(netlist: &'a Module) -> Self {
        let cells = || netlist.cells.values();
        let readers = reader_counts(netlist);
        let data = cells()
            .filter(|cell| is_flip_flop(cell))
            .flat_map(|cell| cell.port("D"));
        let luts = cells().filter(|cell| cell.kind == "SB_LUT4");
        Self {
            packed_outputs: data
                .filter(|bit| readers.get(bit) == Some(&1))
                .copied()
                .collect(),
            lut_middle_inputs: luts.map(|lut| [lut.port("I1"), lut.port("I2")]).collect(),
        }
    }

    fn needs_cell(&self, cell: &Cell) -> bool {
        match cell.kind.as_str() {
            "SB_LUT4" => !cell.outputs().any(|bit| self.packed_outputs.contains(&bit)),
            "SB_CARRY" => !self
                .lut_middle_inputs
                .contains(&[cell.port("I0"), cell.port("I1")]),
            _ => is_flip_flop(cell),
        }
    }
}

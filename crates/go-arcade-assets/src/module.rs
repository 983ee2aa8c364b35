//! The Rust module that is generated for a game.

use std::any::type_name;
use std::collections::BTreeMap;
use std::fmt;

use bytemuck::Pod;

/// Named numbers and ROM tables, which `Display` writes as Rust.
#[derive(Default)]
pub struct Module {
    groups: BTreeMap<String, BTreeMap<String, u64>>,
    tables: BTreeMap<String, Vec<u64>>,
    items: Vec<String>,
}

impl Module {
    /// Adds `group::NAME`, a `u64`.
    pub fn add_constant(&mut self, group: &str, name: &str, value: u64) {
        self.groups
            .entry(group.to_owned())
            .or_default()
            .insert(name.to_ascii_uppercase(), value);
    }

    /// The value of `group::NAME`, such as the code of a `block`.
    pub fn constant(&self, group: &str, name: &str) -> Option<u64> {
        self.groups
            .get(group)?
            .get(&name.to_ascii_uppercase())
            .copied()
    }

    /// Adds `NAME`, a `&[u64]`.
    pub fn add_table(&mut self, name: &str, words: Vec<u64>) {
        self.tables.insert(name.to_ascii_uppercase(), words);
    }

    /// The words of the table `NAME`.
    pub fn table(&self, name: &str) -> Option<&[u64]> {
        self.tables
            .get(&name.to_ascii_uppercase())
            .map(Vec::as_slice)
    }

    /// Adds some Rust.
    pub(crate) fn add_item(&mut self, item: String) {
        self.items.push(item);
    }
}

/// A slice of `u16` or `u64` as Rust. One string of bytes compiles far faster than many numbers.
pub(crate) fn slice_as_rust<T: Pod>(words: &[T]) -> String {
    let bytes = bytemuck::cast_slice::<T, u8>(words).escape_ascii();
    let (kind, length) = (type_name::<T>(), words.len());
    format!("&must_cast::<_, [{kind}; {length}]>(*b\"{bytes}\")")
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (group, constants) in &self.groups {
            writeln!(f, "pub mod r#{group} {{")?;
            for (name, value) in constants {
                writeln!(f, "    pub const {name}: u64 = {value};")?;
            }
            writeln!(f, "}}")?;
        }
        for (name, words) in &self.tables {
            writeln!(f, "pub const {name}: &[u64] = {};", slice_as_rust(words))?;
        }
        self.items.iter().try_for_each(|item| writeln!(f, "{item}"))
    }
}

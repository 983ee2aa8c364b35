//! The Rust module that is generated for a game.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};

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

    /// Adds a constant of the struct `kind`, from its fields' values. `last` is one more, as Rust.
    pub(crate) fn add_struct(
        &mut self,
        name: &str,
        kind: &str,
        fields: &[(&str, &dyn Debug)],
        last: &str,
    ) {
        let fields: String = fields
            .iter()
            .map(|(field, value)| format!("    {field}: {value:?},\n"))
            .map(|line| line.replacen(": [", ": &[", usize::from(line.ends_with("],\n"))))
            .collect();
        self.items.push(format!(
            "pub const {name}: {kind} = {kind} {{\n{fields}    {last}\n}};"
        ));
    }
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
            writeln!(f, "pub const {name}: &[u64] = &{words:?};")?;
        }
        self.items.iter().try_for_each(|item| writeln!(f, "{item}"))
    }
}

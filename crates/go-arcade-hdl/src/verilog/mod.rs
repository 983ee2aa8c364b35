//! The circuit as Verilog: one module for each distinct block, with `DFF`s as plain registers.

mod effects;
mod expression;
mod logic;
mod names;
mod primitives;
mod registers;

use std::collections::HashMap;

use crate::circuit::Circuit;
use crate::source::{Body, Design, InstanceId, NetId, Role};
pub use names::BUILT_IN;
use names::{identifier, range, short_type};

const HEADER: &str = "\
// Generated from RustHDL blocks by go-arcade. Change the Rust, not this file.

// Rust allows names that C++ reserves, and comparisons that always come out the same.
/* verilator lint_off SYMRSVDWORD */
/* verilator lint_off CMPCONST */
/* verilator lint_off UNSIGNED */
";

pub struct Output {
    pub verilog: String,
    /// The name and text of each memory file.
    pub memories: Vec<(String, String)>,
}

/// Memory files are named from `stem`. Without one, their contents go in the Verilog.
pub fn print(design: &Design, circuit: &Circuit, stem: Option<&str>) -> Output {
    let mut writer = Writer {
        design,
        circuit,
        stem,
        names: HashMap::new(),
        modules: Vec::new(),
        foreign: Vec::new(),
        memories: Vec::new(),
    };
    writer.module(0);
    let sections: Vec<_> = [HEADER]
        .into_iter()
        .chain(writer.modules.iter().rev().map(String::as_str))
        .chain(writer.foreign)
        .collect();
    Output {
        verilog: sections.join("\n"),
        memories: writer.memories,
    }
}

struct Writer<'a> {
    design: &'a Design,
    circuit: &'a Circuit,
    stem: Option<&'a str>,
    /// The name of each module, by its Rust type and text.
    names: HashMap<(&'a str, String), String>,
    /// Children first.
    modules: Vec<String>,
    /// Verilog that blocks bring with them.
    foreign: Vec<&'a str>,
    memories: Vec<(String, String)>,
}

impl<'a> Writer<'a> {
    /// Writes a block's module, unless an equal one exists, and returns its name.
    fn module(&mut self, instance: InstanceId) -> String {
        let block = &self.design.instances[instance];
        let text = match &block.body {
            Body::Logic => self.logic(instance),
            Body::Register(initial) => self.lone_register(instance, initial),
            Body::Memory(memory) => self.memory(instance, memory),
            Body::Custom(code) => self.custom(instance, code),
            Body::Wrapper(wrapper) => {
                self.include(&wrapper.cores);
                self.wrapper(instance, &wrapper.code)
            }
            Body::BlackBox(black_box) => {
                self.include(&black_box.code);
                if block.parent.is_some() {
                    return black_box.name.clone();
                }
                let body = self.instantiate(&black_box.name, instance, "_core", |net| {
                    identifier(&self.design.nets[net].name)
                });
                self.ports(instance, |_| "wire ") + &body
            }
        };
        let key = (block.rust_type, text);
        if let Some(name) = self.names.get(&key) {
            return name.clone();
        }
        let name = if block.parent.is_none() {
            "top".to_owned()
        } else {
            self.fresh_name(instance)
        };
        let attribute = if block.rust_type.is_empty() {
            String::new()
        } else {
            format!(
                "(* rust_type = \"{}\" *)\n",
                block.rust_type.replace(['"', '\\'], "")
            )
        };
        self.modules
            .push(format!("{attribute}module {name} {}endmodule\n", key.1));
        self.names.insert(key, name.clone());
        name
    }

    /// The prefix keeps a Rust type from taking the name of a primitive that it wraps.
    fn fresh_name(&self, instance: InstanceId) -> String {
        let block = &self.design.instances[instance];
        let base = format!(
            "top${}",
            if block.rust_type.is_empty() {
                block.name.clone()
            } else {
                short_type(block.rust_type)
            }
        );
        let mut candidates = [base.clone()]
            .into_iter()
            .chain((2..).map(|copy| format!("{base}${copy}")));
        candidates
            .find(|name| !self.names.values().any(|taken| taken == name))
            .expect("the numbers never run out")
    }

    fn include(&mut self, code: &'a str) {
        if !code.trim().is_empty() && !self.foreign.contains(&code) {
            self.foreign.push(code);
        }
    }

    fn port_nets(&self, instance: InstanceId) -> impl Iterator<Item = NetId> + use<'a> {
        let design = self.design;
        design.instances[instance]
            .nets
            .iter()
            .copied()
            .filter(|&net| design.nets[net].role.is_port())
    }

    /// The port list. `kind` gives the words between a port's direction and its range.
    fn ports(&self, instance: InstanceId, kind: impl Fn(NetId) -> &'static str) -> String {
        let declare = |net: NetId| {
            let signal = &self.design.nets[net];
            let direction = match signal.role {
                Role::In => "input",
                Role::Out => "output",
                _ => "inout",
            };
            format!(
                "\n    {}{direction} {}{}{}",
                effects::type_attribute(&signal.ty),
                kind(net),
                range(signal.ty.width()),
                identifier(&signal.name)
            )
        };
        format!(
            "({}\n);\n",
            self.port_nets(instance)
                .map(declare)
                .collect::<Vec<_>>()
                .join(",")
        )
    }

    fn instantiate(
        &self,
        module: &str,
        instance: InstanceId,
        name: &str,
        connection: impl Fn(NetId) -> String,
    ) -> String {
        let connect = |net: NetId| {
            format!(
                "\n        .{}({})",
                identifier(&self.design.nets[net].name),
                connection(net)
            )
        };
        format!(
            "    {module} {} ({}\n    );\n",
            identifier(name),
            self.port_nets(instance)
                .map(connect)
                .collect::<Vec<_>>()
                .join(",")
        )
    }
}

/// Joins the parts of a module that are not empty, with blank lines between.
fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

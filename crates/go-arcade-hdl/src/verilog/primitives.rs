//! The modules of memories, and of blocks that bring their own Verilog.

use std::collections::BTreeSet;
use std::fmt::Write;

use num_bigint::BigUint;

use super::names::{identifier, literal, range};
use super::{Writer, paragraphs};
use crate::source::types::Type;
use crate::source::{InstanceId, Memory, MemoryPorts, NetId, Role};

impl Writer<'_> {
    /// A `DFF` with no parent to hold it.
    pub(super) fn lone_register(&self, instance: InstanceId, initial: &BigUint) -> String {
        let q = self.design.port(instance, "q");
        let initial = literal(initial, self.design.nets[q].ty.width());
        self.ports(instance, |net| if net == q { "reg " } else { "wire " })
            + &format!("    initial q = {initial};\n    always @(posedge clock) q <= d;\n")
    }

    pub(super) fn memory(&mut self, instance: InstanceId, memory: &Memory) -> String {
        let MemoryPorts {
            address,
            data,
            read_clock,
            write_clock,
            bare,
        } = memory.ports;
        let (used, all) = (
            memory.words.len().ilog2() as usize,
            self.design.nets[self.design.port(instance, address)]
                .ty
                .width(),
        );
        let address = if used < all {
            format!("{address}[{}:0]", used - 1)
        } else {
            address.to_owned()
        };
        let output = self.design.port(instance, data);
        let width = self.design.nets[output].ty.width();
        let mut text = self.ports(instance, |net| {
            if net == output && read_clock.is_some() {
                "reg "
            } else {
                "wire "
            }
        });
        if bare {
            text += if write_clock.is_some() {
                "    (* ram_style = \"block\", no_rw_check *)\n"
            } else {
                "    (* rom_style = \"block\" *)\n"
            };
        }
        text += &format!(
            "    reg [{}:0] words [0:{}];\n",
            width - 1,
            memory.words.len() - 1
        );
        text += &self.contents(instance, &memory.words, width);
        let first_read = format!(
            "    initial {data} = {};\n",
            literal(&memory.first_read, width)
        );
        text += &match read_clock {
            None => format!("    assign {data} = words[{address}];\n"),
            Some(clock) => {
                // Block RAM has no power-on output, and Yosys would spend cells to give it one.
                let first_read = if bare {
                    format!("`ifndef SYNTHESIS\n{first_read}`endif\n")
                } else {
                    first_read
                };
                format!("{first_read}    always @(posedge {clock}) {data} <= words[{address}];\n")
            }
        };
        if let Some(clock) = write_clock {
            text += &format!(
                "    always @(posedge {clock}) if (write_enable) words[write_address] <= write_data;\n"
            );
        }
        text
    }

    fn contents(&mut self, instance: InstanceId, words: &[BigUint], width: usize) -> String {
        let Some(stem) = self.stem else {
            let set =
                |(address, word)| format!("        words[{address}] = {};\n", literal(word, width));
            return format!(
                "    initial begin\n{}    end\n",
                words.iter().enumerate().map(set).collect::<String>()
            );
        };
        let path = self.design.path(instance);
        let file = format!(
            "{stem}.{}.hex",
            path.strip_prefix("top$").unwrap_or(&path).replace('$', ".")
        );
        let (mut hex, digits) = (String::new(), width.div_ceil(4));
        for word in words {
            writeln!(hex, "{word:0digits$x}").expect("a string takes any text");
        }
        let load = format!("    initial $readmemh(\"{file}\", words);\n");
        self.memories.push((file, hex));
        load
    }

    /// `Verilog::Wrapper`: the code sees ports that are wires, and constants.
    pub(super) fn wrapper(&self, instance: InstanceId, code: &str) -> String {
        self.ports(instance, |net| self.kind(net, false))
            + &paragraphs([self.constants(instance), format!("{code}\n")])
    }

    /// `Verilog::Custom`: the code sees what RustHDL would declare, where all it can drive is a `reg`.
    pub(super) fn custom(&mut self, instance: InstanceId, code: &str) -> String {
        let design = self.design;
        let name = |net: NetId| identifier(&design.local_name(instance, net));
        let is_own = |net: NetId| design.nets[net].owner == instance;
        let is_reg = |net: NetId| {
            matches!(
                (design.nets[net].role, is_own(net)),
                (Role::Out | Role::Local, true) | (Role::In, false)
            ) && !is_continuously_assigned(code, &name(net))
        };
        let inner = design
            .visible_nets(instance)
            .filter(|&net| !is_own(net) || design.nets[net].role == Role::Local);
        let declarations = inner
            .map(|net| {
                format!(
                    "    {}{}{};\n",
                    self.kind(net, is_reg(net)),
                    range(design.nets[net].ty.width()),
                    name(net)
                )
            })
            .collect();
        let mut variants = BTreeSet::new();
        for net in design.visible_nets(instance) {
            design.nets[net].ty.for_each_leaf(&mut |_, ty, _| {
                if let Type::Enum(enumeration) = ty {
                    let numbered = enumeration.variants.iter().enumerate();
                    variants.extend(numbered.map(|(code, variant)| {
                        format!(
                            "    localparam {}${} = {code};\n",
                            enumeration.name, variant.name
                        )
                    }));
                }
            });
        }
        let mut parts = vec![
            self.constants(instance),
            variants.into_iter().collect(),
            declarations,
        ];
        for &child in &design.instances[instance].children {
            let module = self.module(child);
            parts.push(self.instantiate(&module, child, &design.instances[child].name, name));
        }
        self.ports(instance, |net| self.kind(net, is_reg(net)))
            + &paragraphs(parts.into_iter().chain([format!("{code}\n")]))
    }

    fn kind(&self, net: NetId, is_reg: bool) -> &'static str {
        match (is_reg, self.design.nets[net].ty.is_signed()) {
            (true, true) => "reg signed ",
            (true, false) => "reg ",
            (false, true) => "wire signed ",
            (false, false) => "wire ",
        }
    }

    fn constants(&self, instance: InstanceId) -> String {
        let nets = self.design.instances[instance]
            .nets
            .iter()
            .map(|&net| &self.design.nets[net]);
        let declare = |net: &crate::source::Net| {
            let (width, sign) = (
                net.ty.width(),
                if net.ty.is_signed() { "signed " } else { "" },
            );
            format!(
                "    localparam {sign}[{}:0] {} = {};\n",
                width - 1,
                identifier(&net.name),
                literal(&net.value, width)
            )
        };
        nets.filter(|net| net.role == Role::Constant)
            .map(declare)
            .collect()
    }
}

/// Whether `code` has `assign name`, which Icarus allows only for a wire.
fn is_continuously_assigned(code: &str, name: &str) -> bool {
    let words: Vec<_> = code
        .split(|letter: char| letter.is_whitespace() || "=[;".contains(letter))
        .filter(|word| !word.is_empty())
        .collect();
    words.windows(2).any(|pair| pair == ["assign", name])
}

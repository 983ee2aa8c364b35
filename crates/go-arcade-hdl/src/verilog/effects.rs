//! What only the emulator reads, as attributes: each signal's Rust type, and where Rust would panic
//! or print. `GO_ARCADE_CHECKS` is defined for it alone.

use std::collections::HashMap;

use super::expression::Printer;
use super::names::range;
use super::registers::Register;
use crate::circuit::graph::{Graph, NodeId};
use crate::circuit::{Effect, EffectKind};
use crate::source::NetId;
use crate::source::types::{Record, Type};

pub fn roots(effect: &Effect) -> impl Iterator<Item = NodeId> {
    let arguments = match &effect.kind {
        EffectKind::Print(_, arguments) => &arguments[..],
        EffectKind::Panic(_) => &[],
    };
    arguments
        .iter()
        .map(|value| value.node)
        .chain([effect.condition])
}

/// A wire for each effect, which is 1 on the clocks when it happens.
pub fn wires(
    graph: &Graph,
    nets: &HashMap<NetId, String>,
    registers: &[Register],
    effects: &[&Effect],
) -> String {
    if effects.is_empty() {
        return String::new();
    }
    let all: Vec<_> = effects.iter().flat_map(|effect| roots(effect)).collect();
    let printer = Printer::new(graph, nets, registers, "_check", &all, &[]);
    let wire = |attribute: String, name: &str, node: NodeId| {
        let (range, value) = (range(graph.width(node)), printer.assigned("", node));
        format!("    {attribute}wire {range}{name} ={value};\n")
    };
    let mut text = printer.temporaries();
    for (number, effect) in effects.iter().enumerate() {
        let (kind, words, arguments) = match &effect.kind {
            EffectKind::Panic(message) => ("panic", message, &[][..]),
            EffectKind::Print(format, arguments) => ("print", format, &arguments[..]),
        };
        let name = format!("_{kind}{number}");
        text += &wire(attribute(kind, words), &name, effect.condition);
        for (position, value) in arguments.iter().enumerate() {
            text += &wire(
                type_attribute(&value.ty),
                &format!("{name}_{position}"),
                value.node,
            );
        }
    }
    format!("`ifdef GO_ARCADE_CHECKS\n{text}`endif\n")
}

/// A user's words stay words: any byte that could end the string or the attribute is in octal.
fn attribute(kind: &str, words: &str) -> String {
    let spell = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\*`".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let text: String = words.bytes().map(spell).collect();
    format!("(* rust_{kind} = \"{text}\" *) ")
}

/// Nothing for a number with no sign, which is what a wire is taken for.
pub fn type_attribute(ty: &Type) -> String {
    match ty {
        Type::Bits(_) | Type::Integer { signed: false, .. } => String::new(),
        _ => attribute("value", &describe(ty)),
    }
}

/// JSON, with `'` for `"`.
fn describe(ty: &Type) -> String {
    let record = |record: &Record| {
        let fields = record.fields.iter().map(|field| {
            let (name, low, ty) = (&field.name, field.low, &field.ty);
            format!("['{name}',{low},{},{}]", ty.width(), describe(ty))
        });
        let fields = fields.collect::<Vec<_>>().join(",");
        format!("{{'struct':'{}','fields':[{fields}]}}", record.name)
    };
    match ty {
        Type::Bool => "'bool'".to_owned(),
        Type::Struct(fields) => record(fields),
        Type::Enum(enumeration) => {
            let variants: Vec<_> = enumeration.variants.iter().map(record).collect();
            let (name, tag) = (&enumeration.name, enumeration.tag_width());
            format!(
                "{{'enum':'{name}','tag':{tag},'variants':[{}]}}",
                variants.join(",")
            )
        }
        _ if ty.is_signed() => "'signed'".to_owned(),
        _ => "'unsigned'".to_owned(),
    }
}

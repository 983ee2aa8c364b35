//! A `DFF` as one `reg` for each field, so that tools know a field by its Rust name: `court$ball$x`.

use num_bigint::BigUint;

use super::effects::type_attribute;
use super::expression::Printer;
use super::names::{identifier, literal, range, select};
use crate::circuit::Circuit;
use crate::circuit::graph::{NodeId, ones};
use crate::source::types::Type;
use crate::source::{Body, Design, InstanceId, NetId};

pub struct Register<'a> {
    pub name: &'a str,
    pub d: NetId,
    pub q: NetId,
    pub clock: NetId,
    ty: &'a Type,
    initial: &'a BigUint,
    fields: Vec<Field>,
}

struct Field {
    name: String,
    low: usize,
    width: usize,
    attribute: String,
    next: NodeId,
}

/// The registers among a block's children.
pub fn registers<'a>(
    design: &'a Design,
    circuit: &Circuit,
    parent: InstanceId,
) -> Vec<Register<'a>> {
    let register = |&child: &InstanceId| {
        let Body::Register(initial) = &design.instances[child].body else {
            return None;
        };
        let [d, q, clock] = ["d", "q", "clock"].map(|name| design.port(child, name));
        let (name, ty) = (&*design.instances[child].name, &design.nets[q].ty);
        let mut fields = Vec::new();
        ty.for_each_leaf(&mut |low, ty, path| {
            fields.push(Field {
                name: [&[name], path].concat().join("$"),
                low,
                width: ty.width(),
                attribute: type_attribute(ty),
                next: circuit.fields[&d][fields.len()],
            });
        });
        Some(Register {
            name,
            d,
            q,
            clock,
            ty,
            initial,
            fields,
        })
    };
    design.instances[parent]
        .children
        .iter()
        .filter_map(register)
        .collect()
}

impl Register<'_> {
    pub fn has_field(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name == name)
    }

    pub fn next_values(&self) -> impl Iterator<Item = NodeId> {
        self.fields.iter().map(|field| field.next)
    }

    /// These bits by the name of the field that holds them, if one does.
    pub fn field(&self, low: usize, width: usize) -> Option<String> {
        let holds = |field: &&Field| field.low <= low && low + width <= field.low + field.width;
        let field = self.fields.iter().find(holds)?;
        let name = identifier(&field.name);
        Some(if width == field.width {
            name
        } else {
            select(&name, low - field.low, width)
        })
    }

    /// Each field's `reg`, then a wire for the whole and for every other part that has a name.
    pub fn declarations(&self) -> String {
        let declare = |field: &Field| {
            let initial = literal(
                &(self.initial >> field.low & ones(field.width)),
                field.width,
            );
            format!(
                "    {}reg {}{} = {initial};\n",
                field.attribute,
                range(field.width),
                identifier(&field.name)
            )
        };
        let mut text: String = self.fields.iter().map(declare).collect();
        self.declare_wires(self.name, 0, self.ty, &mut text);
        text
    }

    fn declare_wires(&self, name: &str, low: usize, ty: &Type, text: &mut String) {
        let end = low + ty.width();
        if end > low && !self.has_field(name) {
            let overlaps = self.fields.iter().rev().filter_map(|field| {
                let (from, to) = (low.max(field.low), end.min(field.low + field.width));
                (from < to).then(|| self.field(from, to - from))?
            });
            let parts = overlaps.collect::<Vec<_>>().join(", ");
            *text += &format!(
                "    {}wire {}{} = {{{parts}}};\n",
                type_attribute(ty),
                range(ty.width()),
                identifier(name)
            );
        }
        for field in ty.fields() {
            self.declare_wires(
                &format!("{name}${}", field.name),
                low + field.low,
                &field.ty,
                text,
            );
        }
        if let Type::Enum(enumeration) = ty {
            for variant in &enumeration.variants {
                for field in &variant.fields {
                    let name = format!("{name}${}${}", variant.name, field.name);
                    self.declare_wires(&name, low + field.low, &field.ty, text);
                }
            }
        }
    }

    pub fn stores(&self, clock: &str, printer: &Printer) -> String {
        let store = |field: &Field| {
            let (name, next) = (identifier(&field.name), printer.assigned("", field.next));
            format!("    always @(posedge {clock}) {name} <={next};\n")
        };
        self.fields.iter().map(store).collect()
    }
}

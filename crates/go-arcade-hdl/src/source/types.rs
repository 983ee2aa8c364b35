//! The Rust type of a value, as far as hardware cares, and where its parts lie.

use std::rc::Rc;

use rust_hdl::prelude::{TypeDescriptor, TypeField, TypeKind, clog2};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Also a `Clock`.
    Bool,
    Bits(usize),
    Signed(usize),
    Integer {
        width: usize,
        signed: bool,
    },
    /// The variant's number takes the lowest bits, and its fields follow, with zeros above them.
    Enum(Rc<Enumeration>),
    /// Also a tuple, whose name is empty, and an array, whose name is [`ARRAY`].
    Struct(Rc<Record>),
    /// The result of `signed_bit_cast` under RustHDL's own macro, which forgets the width.
    Unsized {
        signed: bool,
    },
}

pub const ARRAY: &str = "[]";
/// Starts the name in the descriptor of an enum with data, which RustHDL has no kind for.
const WITH_DATA: &str = "enum ";

#[derive(Debug, PartialEq)]
pub struct Enumeration {
    pub name: String,
    pub variants: Vec<Record>,
}

/// A struct or a variant.
#[derive(Debug, PartialEq)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    /// The bit above the last field.
    pub end: usize,
}

#[derive(Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub low: usize,
    pub ty: Type,
}

impl Record {
    fn new(name: &str, start: usize, fields: impl IntoIterator<Item = (String, Type)>) -> Self {
        let mut end = start;
        let place = |(name, ty): (String, Type)| {
            let low = end;
            end += ty.width();
            Field { name, low, ty }
        };
        Self {
            name: name.to_owned(),
            fields: fields.into_iter().map(place).collect(),
            end,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

impl Enumeration {
    pub fn tag_width(&self) -> usize {
        clog2(self.variants.len())
    }

    pub fn widest(&self) -> &Record {
        let widest = self.variants.iter().rev().max_by_key(|variant| variant.end);
        widest.expect("an enum has a variant")
    }

    fn without_data(&self) -> Type {
        let bare = |variant: &Record| Record::new(&variant.name, self.tag_width(), []);
        let (name, variants) = (self.name.clone(), self.variants.iter().map(bare).collect());
        Type::Enum(Rc::new(Self { name, variants }))
    }

    pub fn has_data(&self) -> bool {
        self.widest().end > self.tag_width()
    }

    /// A variant's number and fields.
    pub fn variant(&self, name: &str) -> Option<(usize, &Record)> {
        let mut numbered = self.variants.iter().enumerate();
        numbered.find(|(_, variant)| variant.name == name)
    }
}

impl Type {
    pub const U64: Self = Self::Integer {
        width: 64,
        signed: false,
    };

    /// A tuple or an array.
    pub fn numbered(name: &str, parts: impl IntoIterator<Item = Type>) -> Self {
        let numbered = parts.into_iter().enumerate();
        let fields = numbered.map(|(position, ty)| (position.to_string(), ty));
        Self::Struct(Record::new(name, 0, fields).into())
    }

    pub fn of(descriptor: &TypeDescriptor) -> Self {
        let name = &*descriptor.name;
        let fields = |all: &[Box<TypeField>]| -> Vec<_> {
            let named =
                |field: &TypeField| (field.fieldname.replace("r#", ""), Self::of(&field.kind));
            all.iter().map(|field| named(field)).collect()
        };
        let enumeration = |name: &str, variants: Vec<(&str, Vec<_>)>| {
            let tag_width = clog2(variants.len());
            let record = |(name, fields)| Record::new(name, tag_width, fields);
            Self::Enum(Rc::new(Enumeration {
                name: name.to_owned(),
                variants: variants.into_iter().map(record).collect(),
            }))
        };
        match (&descriptor.kind, name.strip_prefix(WITH_DATA)) {
            (TypeKind::Bits(1), _) if !name.starts_with("Bits") => Self::Bool,
            (&TypeKind::Bits(width) | &TypeKind::Signed(width), _)
                if name.starts_with(['u', 'i']) =>
            {
                let signed = name.starts_with('i');
                Self::Integer { width, signed }
            }
            (&TypeKind::Bits(width), _) => Self::Bits(width),
            (&TypeKind::Signed(width), _) => Self::Signed(width),
            (TypeKind::Enum(variants), _) => {
                let names = variants.iter().filter_map(|full| full.rsplit(':').next());
                enumeration(name, names.map(|name| (name, Vec::new())).collect())
            }
            (TypeKind::Composite(all), None) => {
                Self::Struct(Record::new(name, 0, fields(all)).into())
            }
            (TypeKind::Composite(all), Some(name)) => {
                let variants = all.iter().filter_map(|variant| match &variant.kind.kind {
                    TypeKind::Composite(own) => Some((&*variant.fieldname, fields(own))),
                    _ => None,
                });
                enumeration(name, variants.collect())
            }
        }
    }

    /// The descriptor of an enum, from those of its variants' fields. With data it is a struct: the
    /// variant's name, then the fields of every variant.
    pub fn describe_enum(name: &str, variants: Vec<TypeDescriptor>) -> TypeDescriptor {
        let names = variants.iter().map(|each| format!("{name}::{}", each.name));
        let tag = TypeDescriptor {
            name: name.to_owned(),
            kind: TypeKind::Enum(names.collect()),
        };
        let is_bare = |each: &TypeDescriptor| matches!(&each.kind, TypeKind::Composite(all) if all.is_empty());
        if variants.iter().all(is_bare) {
            return tag;
        }
        let variants = variants.into_iter().map(|each| (each.name.clone(), each));
        let fields = [("variant".to_owned(), tag)].into_iter().chain(variants);
        Self::describe_struct(&format!("{WITH_DATA}{name}"), fields)
    }

    pub fn describe_struct(
        name: &str,
        fields: impl IntoIterator<Item = (String, TypeDescriptor)>,
    ) -> TypeDescriptor {
        let field = |(fieldname, kind)| Box::new(TypeField { fieldname, kind });
        TypeDescriptor {
            name: name.to_owned(),
            kind: TypeKind::Composite(fields.into_iter().map(field).collect()),
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Bits(width) | Self::Signed(width) | Self::Integer { width, .. } => *width,
            Self::Enum(enumeration) => enumeration.widest().end,
            Self::Struct(record) => record.end,
            Self::Unsized { .. } => 0,
        }
    }

    pub fn is_signed(&self) -> bool {
        matches!(
            self,
            Self::Signed(_) | Self::Integer { signed: true, .. } | Self::Unsized { signed: true }
        )
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Integer { .. })
    }

    pub fn is_number(&self) -> bool {
        !matches!(self, Self::Enum(_) | Self::Struct(_))
    }

    /// The fields of a struct, and none for any other type.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Struct(record) => &record.fields,
            _ => &[],
        }
    }

    /// Calls `visit` for what is left when structs are taken apart, from the lowest bits up, with
    /// its lowest bit and the names that lead to it. An enum with data comes apart as its variant's
    /// number and its widest variant.
    pub fn for_each_leaf(&self, visit: &mut dyn FnMut(usize, &Type, &[&str])) {
        self.walk(0, &mut Vec::new(), visit);
    }

    fn walk<'a>(
        &'a self,
        start: usize,
        path: &mut Vec<&'a str>,
        visit: &mut dyn FnMut(usize, &Type, &[&str]),
    ) {
        let depth = path.len();
        let fields = match self {
            _ if self.width() == 0 => return,
            Self::Struct(record) => &record.fields,
            Self::Enum(enumeration) if enumeration.has_data() => {
                path.push("variant");
                if enumeration.tag_width() > 0 {
                    visit(start, &enumeration.without_data(), path);
                }
                path[depth] = &enumeration.widest().name;
                &enumeration.widest().fields
            }
            _ => return visit(start, self, path),
        };
        for field in fields {
            path.push(&field.name);
            field.ty.walk(start + field.low, path, visit);
            path.pop();
        }
        path.truncate(depth);
    }
}

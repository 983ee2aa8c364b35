//! The blocks of a design, their signals, and what each block says it does.

pub mod channel;
mod stock_widgets;
pub mod types;
mod walk;

use num_bigint::BigUint;
use rust_hdl::prelude::{BlackBox, VerilogLiteral, Wrapper};

use types::Type;

/// Keeps a mistyped width from filling the disk.
pub const MAX_ADDRESS_BITS: usize = 20;

/// An index into [`Design::nets`].
pub type NetId = usize;
/// An index into [`Design::instances`].
pub type InstanceId = usize;

/// Parents come before their children, so the top block is first.
#[derive(Default)]
pub struct Design {
    pub instances: Vec<Instance>,
    pub nets: Vec<Net>,
}

/// One block. Names here use `$` for Rust's `.` and `[]`, as RustHDL does.
pub struct Instance {
    pub name: String,
    /// Empty when only RustHDL's own macros have seen the block.
    pub rust_type: &'static str,
    pub parent: Option<InstanceId>,
    pub children: Vec<InstanceId>,
    pub nets: Vec<NetId>,
    pub body: Body,
}

/// One `Signal` or `Constant`.
pub struct Net {
    pub name: String,
    pub owner: InstanceId,
    pub role: Role,
    pub ty: Type,
    /// The value that it had when the design was read.
    pub value: BigUint,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    In,
    Out,
    InOut,
    Local,
    Constant,
}

pub enum Body {
    /// An `update`, whose expressions are in the circuit.
    Logic,
    /// A `DFF`, with its power-on value.
    Register(BigUint),
    Memory(Memory),
    Custom(String),
    Wrapper(Wrapper),
    BlackBox(BlackBox),
}

pub struct Memory {
    pub ports: MemoryPorts,
    /// Every word at power-on. If there are fewer than addresses, the top address bits are ignored.
    pub words: Vec<BigUint>,
    /// What the simulator reads before the first edge.
    pub first_read: BigUint,
}

/// The names of a memory's ports. Those that write are `write_address`, `write_data` and
/// `write_enable`.
#[derive(Clone, Copy)]
pub struct MemoryPorts {
    pub address: &'static str,
    pub data: &'static str,
    pub read_clock: Option<&'static str>,
    pub write_clock: Option<&'static str>,
    /// Whether it must be bare block RAM, at the price of that RAM's undefined cases.
    pub bare: bool,
}

impl MemoryPorts {
    const ROM: Self = Self {
        address: "address",
        data: "data",
        read_clock: None,
        write_clock: None,
        bare: false,
    };
    const SYNC_ROM: Self = Self {
        read_clock: Some("clock"),
        ..Self::ROM
    };
    const RAM: Self = Self {
        address: "read_address",
        data: "read_data",
        read_clock: Some("read_clock"),
        write_clock: Some("write_clock"),
        bare: false,
    };
    pub const BLOCK_ROM: Self = Self {
        bare: true,
        ..Self::SYNC_ROM
    };
    pub const BLOCK_RAM: Self = Self {
        read_clock: Some("clock"),
        write_clock: Some("clock"),
        bare: true,
        ..Self::RAM
    };
}

impl Role {
    pub fn is_port(self) -> bool {
        matches!(self, Self::In | Self::Out | Self::InOut)
    }
}

impl Design {
    pub fn find_net(&self, instance: InstanceId, name: &str) -> Option<NetId> {
        self.instances[instance]
            .nets
            .iter()
            .copied()
            .find(|&net| self.nets[net].name == name)
    }

    /// A port that this kind of body always has.
    pub fn port(&self, instance: InstanceId, name: &str) -> NetId {
        self.find_net(instance, name)
            .expect("registers and memories are known by their ports")
    }

    /// A block's own nets, then the ports of its children.
    pub fn visible_nets(&self, instance: InstanceId) -> impl Iterator<Item = NetId> {
        let block = &self.instances[instance];
        let theirs = block
            .children
            .iter()
            .flat_map(|&child| &self.instances[child].nets);
        block
            .nets
            .iter()
            .chain(theirs.filter(|&&net| self.nets[net].role.is_port()))
            .copied()
    }

    /// What one of [`Self::visible_nets`] is called in `instance`.
    pub fn local_name(&self, instance: InstanceId, net: NetId) -> String {
        let Net { name, owner, .. } = &self.nets[net];
        if *owner == instance {
            name.clone()
        } else {
            format!("{}${name}", self.instances[*owner].name)
        }
    }

    /// The field names that lead to a block, starting with `top`.
    pub fn path(&self, instance: InstanceId) -> String {
        let Instance { name, parent, .. } = &self.instances[instance];
        parent.map_or_else(
            || name.clone(),
            |parent| format!("{}${name}", self.path(parent)),
        )
    }

    /// How a refusal of this block begins.
    pub fn refusal(&self, instance: InstanceId) -> String {
        format!("cannot write {} as Verilog", self.describe(instance))
    }

    fn describe(&self, instance: InstanceId) -> String {
        let (block, path) = (
            &self.instances[instance],
            rust_spelling(&self.path(instance)),
        );
        match (block.rust_type, block.parent) {
            ("", Some(parent)) => format!("`{path}`, a part of {}", self.describe(parent)),
            (rust_type, _) => format!("`{rust_type}` (at `{path}`)"),
        }
    }

    /// A net, for a message.
    pub fn describe_net(&self, net: NetId) -> String {
        let Net { name, owner, .. } = &self.nets[net];
        format!(
            "`{}`",
            rust_spelling(&format!("{}${name}", self.path(*owner)))
        )
    }
}

/// `cars$2$x` as `cars[2].x`.
pub fn rust_spelling(name: &str) -> String {
    let spell = |part: &str| match part {
        "#" => "[..]".to_owned(),
        _ if part.starts_with(|first: char| first.is_ascii_digit()) => format!("[{part}]"),
        _ => format!(".{part}"),
    };
    name.split('$')
        .map(spell)
        .collect::<String>()
        .trim_start_matches('.')
        .to_owned()
}

/// The value of a literal, which RustHDL shows only as text.
pub fn number(literal: &VerilogLiteral) -> BigUint {
    parse_literal(&format!("{literal:x}")).expect("RustHDL prints literals as Verilog")
}

/// Reads `8'h2a` or `3'b101`. A negative number, which only an `i32` gives, wraps at 64 bits.
fn parse_literal(text: &str) -> Option<BigUint> {
    let (radix, digits) = text.split_once('\'')?.1.split_at_checked(1)?;
    let radix = if radix == "b" { 2 } else { 16 };
    match digits.strip_prefix('-') {
        Some(size) => Some(u64::from_str_radix(size, radix).ok()?.wrapping_neg().into()),
        None => BigUint::parse_bytes(digits.as_bytes(), radix),
    }
}

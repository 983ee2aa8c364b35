//! RustHDL's register and memories describe themselves only as Verilog text, which leaves out
//! power-on values. This reads that text back.

use anyhow::{Result, ensure};
use num_bigint::BigUint;

use super::types::Type;
use super::{Body, Design, InstanceId, MAX_ADDRESS_BITS, Memory, MemoryPorts, Role, parse_literal};

/// Clues that tell a power-on value from one that a simulation left behind.
pub struct History {
    /// RustHDL numbers signals as they are made.
    signal_ids: Vec<usize>,
    was_simulated: bool,
}

impl History {
    pub fn new(design: &Design, signal_ids: Vec<usize>) -> Self {
        // Only an output or a struct can be made with a value other than zero.
        let mut plain = design.nets.iter().filter(|net| {
            matches!(net.role, Role::In | Role::Local) && !matches!(net.ty, Type::Struct(_))
        });
        Self {
            signal_ids,
            was_simulated: plain.any(|net| net.value != BigUint::ZERO),
        }
    }
}

/// The register or memory that `text` stands for, if any.
pub fn recognise(
    design: &Design,
    instance: InstanceId,
    text: &str,
    history: &History,
) -> Result<Option<Body>> {
    let block = &design.instances[instance];
    let names: Vec<_> = block
        .nets
        .iter()
        .map(|&net| design.nets[net].name.as_str())
        .collect();
    let lines: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(|line| !matches!(*line, "" | ";"))
        .collect();
    let is_declaration = |line: &str| line.starts_with("reg[");
    let (ports, entries, default) = match (names.as_slice(), lines.as_slice()) {
        _ if !block.children.is_empty() => return Ok(None),
        (
            ["d", "q", "clock"],
            [
                "initial begin",
                initial,
                "end",
                "always @(posedge clock) begin",
                "q <= d;",
                "end",
            ],
        ) => {
            return assigned_value(initial)
                .map(|default| register(design, instance, default, history))
                .transpose();
        }
        (
            ["address", "data"],
            [
                "always @*",
                "case (address)",
                entries @ ..,
                default,
                "endcase",
            ],
        ) if default.starts_with("default:") => {
            (MemoryPorts::ROM, entries, assigned_value(default))
        }
        (
            ["address", "clock", "data"],
            [
                declaration,
                "initial begin",
                entries @ ..,
                "end",
                "always @(posedge clock) begin",
                "data <= mem[address];",
                "end",
            ],
        ) if is_declaration(declaration) => (MemoryPorts::SYNC_ROM, entries, None),
        (
            [
                "read_address",
                "read_clock",
                "read_data",
                "write_address",
                "write_clock",
                "write_data",
                "write_enable",
            ],
            [declaration, rest @ ..],
        ) if is_declaration(declaration) => match rest.strip_suffix(RAM_PORTS) {
            Some(["initial begin", entries @ .., "end"] | entries @ []) => {
                (MemoryPorts::RAM, entries, None)
            }
            _ => return Ok(None),
        },
        _ => return Ok(None),
    };
    let [address, data] =
        [ports.address, ports.data].map(|name| &design.nets[design.port(instance, name)]);
    let address_bits = address.ty.width();
    if address_bits > MAX_ADDRESS_BITS && ports.read_clock.is_none() {
        // A sparse `ROM`, whose own `case` is exact.
        return Ok(None);
    }
    ensure!(
        address_bits <= MAX_ADDRESS_BITS,
        "`{}` has {address_bits} bits, which is more memory than any chip has: use at most {MAX_ADDRESS_BITS}",
        address.name
    );
    // A missing word is `D::default()`, which is what `data` holds before a simulation.
    let first_read = if history.was_simulated {
        BigUint::ZERO
    } else {
        data.value.clone()
    };
    let mut words = vec![default.unwrap_or_else(|| first_read.clone()); 1 << address_bits];
    for entry in entries {
        let address = entry
            .trim_start_matches("mem[")
            .split([']', ':'])
            .next()
            .and_then(parse_literal);
        let word = address.and_then(|address| words.get_mut(usize::try_from(address).ok()?));
        match (word, assigned_value(entry)) {
            (Some(word), Some(value)) => *word = value,
            _ => return Ok(None),
        }
    }
    Ok(Some(Body::Memory(Memory {
        ports,
        words,
        first_read,
    })))
}

const RAM_PORTS: &[&str] = &[
    "always @(posedge read_clock) begin",
    "read_data <= mem[read_address];",
    "end",
    "always @(posedge write_clock) begin",
    "if (write_enable) begin",
    "mem[write_address] <= write_data;",
    "end",
    "end",
];

/// The literal in `name = literal;`.
fn assigned_value(line: &str) -> Option<BigUint> {
    parse_literal(line.rsplit_once("= ")?.1.strip_suffix(';')?)
}

fn register(
    design: &Design,
    instance: InstanceId,
    default: BigUint,
    history: &History,
) -> Result<Body> {
    let [d, q, clock] = ["d", "q", "clock"].map(|name| design.port(instance, name));
    if !history.was_simulated {
        return Ok(Body::Register(design.nets[q].value.clone()));
    }
    ensure!(
        [d, q, clock].map(|net| history.signal_ids[net]).is_sorted(),
        "`q` was replaced, and a simulation has since run over its power-on value: use `DFFWithInit::new(value)`"
    );
    Ok(Body::Register(default))
}

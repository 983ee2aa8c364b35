//! The design as one expression for each net, checked to behave on a chip as it does in Rust.

mod binary;
pub mod checks;
pub mod choice;
pub mod graph;
mod methods;
pub mod operators;
mod sharing;
mod wiring;

use std::collections::HashMap;

use anyhow::{Result, ensure};

use crate::source::{Body, Design, InstanceId, NetId};
use graph::{Graph, NodeId};

#[derive(Default)]
pub struct Circuit {
    pub graph: Graph,
    /// For each net that some `update` assigns, its value.
    pub drivers: Vec<Option<NodeId>>,
    /// The same field by field, for a register's input.
    pub fields: HashMap<NetId, Vec<NodeId>>,
    pub effects: Vec<Effect>,
    /// For each child's `InOut` port, the net in the parent that it is part of. Otherwise itself.
    pub shorted_to: Vec<NetId>,
}

/// Something that a block's Rust does on the clocks when `condition` holds, and the chip does not.
pub struct Effect {
    pub instance: InstanceId,
    pub condition: NodeId,
    pub kind: EffectKind,
}

pub enum EffectKind {
    /// With its file and line.
    Panic(String),
    /// A format, and its arguments.
    Print(String, Vec<operators::Value>),
}

impl Circuit {
    /// Makes room for the nets that the design has gained.
    pub fn make_room(&mut self, design: &Design) {
        self.drivers.resize(design.nets.len(), None);
        self.shorted_to
            .extend(self.shorted_to.len()..design.nets.len());
    }

    /// Takes apart what goes into each register.
    pub fn split_registers(&mut self, design: &Design) {
        for (instance, block) in design.instances.iter().enumerate() {
            if let Body::Register(_) = block.body
                && let d = design.port(instance, "d")
                && let Some(driver) = self.drivers[d]
            {
                let fields = self.fields.entry(d).or_default();
                design.nets[d].ty.for_each_leaf(&mut |low, ty, _| {
                    fields.push(self.graph.slice(driver, low, ty.width()));
                });
            }
        }
    }

    /// Makes two `InOut` nets that `instance` sees into one wire.
    pub fn short(
        &mut self,
        design: &Design,
        instance: InstanceId,
        a: NetId,
        b: NetId,
    ) -> Result<()> {
        let is_own = |net: NetId| design.nets[net].owner == instance;
        let [a, b] = [a, b].map(|net| {
            if is_own(net) {
                net
            } else {
                self.shorted_to[net]
            }
        });
        let (kept, merged) = if is_own(b) { (b, a) } else { (a, b) };
        ensure!(
            kept == merged || !is_own(merged),
            "two of a block's own `InOut` ports cannot be one wire: keep only one"
        );
        for net in design.visible_nets(instance).filter(|&net| !is_own(net)) {
            if self.shorted_to[net] == merged {
                self.shorted_to[net] = kept;
            }
        }
        Ok(())
    }
}

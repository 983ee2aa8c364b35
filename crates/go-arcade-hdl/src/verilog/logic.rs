//! The module of a block with an `update`.
//!
//! Each signal is one continuous assignment, so no tool sees an order or a loop that is not there.

use std::collections::{BTreeSet, HashMap};

use super::effects::{self, type_attribute};
use super::expression::Printer;
use super::names::{identifier, range};
use super::registers::{Register, registers};
use super::{Writer, paragraphs};
use crate::circuit::graph::Node;
use crate::source::{Body, InstanceId, NetId, Role};

impl Writer<'_> {
    pub(super) fn logic(&mut self, instance: InstanceId) -> String {
        let (design, circuit) = (self.design, self.circuit);
        let is_own = |net: NetId| design.nets[net].owner == instance;
        let registers = registers(design, circuit, instance);
        let register = |net: NetId| registers.iter().find(|register| register.q == net);
        let name = |net: NetId| match register(net) {
            Some(register) => identifier(register.name),
            // A register's field may be called `d` or `clock`.
            None if registers
                .iter()
                .any(|each| each.has_field(&design.local_name(instance, net))) =>
            {
                format!("{}$", design.local_name(instance, net))
            }
            None => identifier(&design.local_name(
                instance,
                if is_own(net) {
                    net
                } else {
                    circuit.shorted_to[net]
                },
            )),
        };
        let names: HashMap<_, _> = design
            .visible_nets(instance)
            .map(|net| (net, name(net)))
            .collect();

        let drives = |&net: &NetId| (design.nets[net].role == Role::In) != is_own(net);
        let driven: Vec<_> = design
            .visible_nets(instance)
            .filter(drives)
            .filter_map(|net| Some((circuit.drivers[net]?, net)))
            .collect();
        let is_stored = |net: NetId| registers.iter().any(|register| register.d == net);
        let fields = registers.iter().flat_map(Register::next_values);
        let mut roots: Vec<_> = driven
            .iter()
            .filter(|(_, net)| !is_stored(*net))
            .map(|&(node, _)| node)
            .chain(fields)
            .collect();
        // A local that only some branches assign has no wire for an effect to read.
        let is_spare =
            |net: NetId| design.nets[net].role == Role::Local && circuit.drivers[net].is_none();
        let can_see = |root| !circuit.graph.nets_read(root).into_iter().any(is_spare);
        let own_effects = circuit
            .effects
            .iter()
            .filter(|effect| effect.instance == instance);
        let own_effects: Vec<_> = own_effects
            .filter(|effect| effects::roots(effect).all(can_see))
            .collect();
        let watched = own_effects.iter().flat_map(|effect| effects::roots(effect));
        let read: BTreeSet<_> = circuit
            .graph
            .cone(watched.chain(roots.iter().copied()))
            .into_iter()
            .filter_map(|id| {
                if let Node::Net(net) = circuit.graph[id] {
                    Some(net)
                } else {
                    None
                }
            })
            .collect();
        // A child's input is written where it is used, unless something else reads it.
        let mut wires: Vec<_> = driven
            .iter()
            .copied()
            .filter(|(_, net)| is_own(*net) || read.contains(net))
            .collect();
        wires.sort_by_key(|&(_, net)| design.nets[net].role != Role::Local);
        roots.extend(
            wires
                .iter()
                .filter(|(_, net)| is_stored(*net))
                .map(|&(node, _)| node),
        );
        let has_wire = |net: NetId| wires.iter().any(|&(_, wire)| wire == net);
        let printer = Printer::new(&circuit.graph, &names, &registers, "_", &roots, &wires);
        let inline_driver = |net: NetId| {
            circuit.drivers[net].filter(|_| design.nets[net].role == Role::In && !has_wire(net))
        };
        let connection = |net: NetId| {
            inline_driver(net).map_or_else(|| names[&net].clone(), |node| printer.inline(node))
        };

        let declare = |net: NetId| {
            let (signal, name) = (&design.nets[net], &names[&net]);
            let range = range(signal.ty.width());
            let is_declared = match signal.role {
                Role::Out | Role::InOut => !is_own(net) && circuit.shorted_to[net] == net,
                _ => has_wire(net) && drives(&net),
            };
            is_declared.then(|| match register(net) {
                Some(register) => register.declarations(),
                None => format!("    {}wire {range}{name};\n", type_attribute(&signal.ty)),
            })
        };
        let declarations = design.visible_nets(instance).filter_map(declare).collect();
        let assignments = wires
            .iter()
            .map(|(node, net)| {
                format!(
                    "    assign {} ={};\n",
                    names[net],
                    printer.assigned(&names[net], *node)
                )
            })
            .collect();

        let store = |register: &Register| register.stores(&connection(register.clock), &printer);
        let stores = registers.iter().map(store).collect();
        let mut children = Vec::new();
        for &child in &design.instances[instance].children {
            if !matches!(design.instances[child].body, Body::Register(_)) {
                let (module, name) = (self.module(child), &design.instances[child].name);
                children.push(self.instantiate(&module, child, name, connection));
            }
        }
        let parts = [declarations, printer.temporaries(), assignments, stores];
        let checks = effects::wires(&circuit.graph, &names, &registers, &own_effects);
        let body = paragraphs(parts.into_iter().chain(children).chain([checks]));
        // Yosys takes a module with nothing in it for a missing one.
        let body = if body.is_empty() {
            "    wire _nothing = 1'b0;\n"
        } else {
            &body
        };
        self.ports(instance, |_| "wire ") + body
    }
}

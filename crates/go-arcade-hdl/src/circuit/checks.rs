//! Circuits that RustHDL's simulator runs but a chip would run differently.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow, ensure};

use super::Circuit;
use super::graph::{Graph, Node, NodeId};
use crate::source::{Body, Design, InstanceId, NetId, Role, rust_spelling};

/// Finds the latches and undriven signals, and forgets locals that only some branches use.
pub fn find_undriven(
    design: &Design,
    instance: InstanceId,
    circuit: &mut Circuit,
) -> Vec<(NetId, String)> {
    let mut faults = Vec::new();
    let is_own = |net: NetId| design.nets[net].owner == instance;
    let is_local = |net: NetId| {
        design
            .nets
            .get(net)
            .is_some_and(|net| net.role == Role::Local)
    };
    let leaves_block =
        |&net: &NetId| design.nets[net].role == if is_own(net) { Role::Out } else { Role::In };
    let mut pending: Vec<_> = design.visible_nets(instance).filter(leaves_block).collect();
    pending.reverse();
    let mut needed = BTreeSet::new();
    while let Some(net) = pending.pop() {
        if needed.insert(net) {
            let name = rust_spelling(&design.local_name(instance, net));
            let Some(driver) = circuit.drivers[net] else {
                faults.push((net, format!(
                    "nothing drives `{name}`: assign `self.{name}.next` in `update` (`dff_setup!` and `clock!` connect clocks)"
                )));
                continue;
            };
            let read = circuit.graph.nets_read(driver);
            if read.contains(&net) && holds_old_value(&circuit.graph, driver, net) {
                faults.push((net, format!(
                    "`{name}` is not assigned on every path, so it would be a latch: give it a default at the top of `update` (`dff_setup!` does so for a register)"
                )));
            }
            pending.extend(read.into_iter().filter(|&net| is_local(net)));
        }
    }
    for &net in &design.instances[instance].nets {
        let is_spare = |net: NetId| is_local(net) && !needed.contains(&net);
        if is_spare(net)
            && circuit.drivers[net]
                .is_some_and(|driver| circuit.graph.nets_read(driver).into_iter().any(is_spare))
        {
            circuit.drivers[net] = None;
        }
    }
    faults
}

/// Whether some bits of `driver` can be `net` itself.
fn holds_old_value(graph: &Graph, driver: NodeId, net: NetId) -> bool {
    let mut holding = BTreeSet::new();
    for id in graph.cone([driver]) {
        let holds = match &graph[id] {
            Node::Net(read) => *read == net,
            Node::Mux {
                then, otherwise, ..
            } => holding.contains(then) || holding.contains(otherwise),
            node @ (Node::Slice(..) | Node::Concat(_)) => {
                node.operands().iter().any(|part| holding.contains(part))
            }
            _ => false,
        };
        if holds {
            holding.insert(id);
        }
    }
    holding.contains(&driver)
}

/// A register or one port of a memory.
struct Clocked {
    clock: NetId,
    inputs: Vec<NetId>,
    output: Option<NetId>,
}

/// Refuses combinational loops, clocks made by logic, and clocks that arrive after their data.
pub fn require_synchronous(design: &Design, circuit: &Circuit) -> Result<()> {
    let mut reads: Vec<_> = circuit
        .drivers
        .iter()
        .map(|driver| {
            driver
                .map(|driver| circuit.graph.nets_read(driver))
                .unwrap_or_default()
        })
        .collect();
    let mut clocked = Vec::new();
    for (instance, block) in design.instances.iter().enumerate() {
        let port = |name| design.port(instance, name);
        match &block.body {
            Body::Register(_) => clocked.push(Clocked {
                clock: port("clock"),
                inputs: vec![port("d")],
                output: Some(port("q")),
            }),
            Body::Memory(memory) => {
                let (address, data) = (port(memory.ports.address), port(memory.ports.data));
                match memory.ports.read_clock {
                    Some(clock) => clocked.push(Clocked {
                        clock: port(clock),
                        inputs: vec![address],
                        output: Some(data),
                    }),
                    None => reads[data] = vec![address],
                }
                if let Some(clock) = memory.ports.write_clock {
                    let read_clock = port(memory.ports.read_clock.unwrap_or(clock));
                    require_read_first(design, circuit, read_clock, port(clock))
                        .with_context(|| design.refusal(driving_block(design, read_clock)))?;
                    clocked.push(Clocked {
                        clock: port(clock),
                        inputs: ["write_address", "write_data", "write_enable"]
                            .map(port)
                            .into(),
                        output: None,
                    });
                }
            }
            _ => {}
        }
    }
    let order = sort(design, &reads)?;
    let mut domains: BTreeMap<NetId, Vec<_>> = BTreeMap::new();
    for element in &clocked {
        let (source, delay) = trace_clock(design, circuit, element.clock)
            .with_context(|| design.refusal(driving_block(design, element.clock)))?;
        domains.entry(source).or_default().push((element, delay));
    }
    domains.iter().try_for_each(|(&source, elements)| {
        require_clock_first(design, &reads, &order, source, elements)
    })
}

/// The block whose `update` assigns a net.
fn driving_block(design: &Design, net: NetId) -> InstanceId {
    let owner = design.nets[net].owner;
    design.instances[owner]
        .parent
        .filter(|_| design.nets[net].role == Role::In)
        .unwrap_or(owner)
}

/// Every net, after those that it reads.
fn sort(design: &Design, reads: &[Vec<NetId>]) -> Result<Vec<NetId>> {
    let (mut order, mut done, mut open) = (
        Vec::new(),
        vec![false; reads.len()],
        vec![false; reads.len()],
    );
    for start in 0..reads.len() {
        let mut trail = vec![start];
        while let Some(&net) = trail.last() {
            open[net] = true;
            match reads[net].iter().find(|&&read| !done[read]) {
                Some(&read) if open[read] => {
                    let ring: Vec<_> = trail
                        .into_iter()
                        .skip_while(|&net| net != read)
                        .chain([read])
                        .collect();
                    let outermost = ring
                        .iter()
                        .map(|&net| driving_block(design, net))
                        .min()
                        .unwrap_or(0);
                    let names: Vec<_> = ring.iter().map(|&net| design.describe_net(net)).collect();
                    let error = anyhow!(
                        "a combinational loop, in which {}: put a `DFF` in it, read a register's `.q`, or compute in a `Local` that is assigned before it is read",
                        names.join(" is computed from ")
                    );
                    return Err(error.context(design.refusal(outermost)));
                }
                Some(&read) => trail.push(read),
                None => {
                    if !std::mem::replace(&mut done[net], true) {
                        order.push(net);
                    }
                    trail.pop();
                }
            }
        }
    }
    Ok(order)
}

/// The pin or primitive that a clock comes from, and how many nets lie between.
fn trace_clock(design: &Design, circuit: &Circuit, clock: NetId) -> Result<(NetId, usize)> {
    let (mut net, mut delay) = (clock, 0);
    while let Some(&Node::Net(source)) = circuit.drivers[net].map(|driver| &circuit.graph[driver]) {
        (net, delay) = (source, delay + 1);
    }
    let is_stored = design.nets[net].role == Role::Out
        && matches!(
            design.instances[design.nets[net].owner].body,
            Body::Register(_) | Body::Memory(_)
        );
    ensure!(
        circuit.drivers[net].is_none() && !is_stored,
        "the clock {} is made by logic, whose timing differs on a chip: use the block's own clock, and put the condition in an `if` round the assignment",
        design.describe_net(clock)
    );
    Ok((net, delay))
}

fn require_read_first(
    design: &Design,
    circuit: &Circuit,
    read_clock: NetId,
    write_clock: NetId,
) -> Result<()> {
    let (read, write) = (
        trace_clock(design, circuit, read_clock)?,
        trace_clock(design, circuit, write_clock)?,
    );
    ensure!(
        read.0 != write.0 || read.1 <= write.1,
        "in Rust {} arrives after `write_clock`, which it would not on a chip: drive both from the same signal",
        design.describe_net(read_clock)
    );
    Ok(())
}

/// The simulator moves a change along by one net in each pass. A register whose clock takes a
/// longer way than its data would see, in Rust alone, data that the same edge has already changed.
fn require_clock_first(
    design: &Design,
    reads: &[Vec<NetId>],
    order: &[NetId],
    source: NetId,
    elements: &[(&Clocked, usize)],
) -> Result<()> {
    let mut first_change: Vec<Option<usize>> = vec![None; reads.len()];
    for (element, delay) in elements {
        if let Some(output) = element.output {
            first_change[output] = Some(delay + 1);
        }
    }
    let mut follows_clock = vec![false; reads.len()];
    for &net in order {
        follows_clock[net] = net == source || reads[net].iter().any(|&read| follows_clock[read]);
        if let Some(earliest) = reads[net]
            .iter()
            .filter_map(|&read| first_change[read])
            .min()
        {
            first_change[net] = Some(earliest + 1);
        }
    }
    for (element, delay) in elements {
        for &input in &element.inputs {
            let (clock, data) = (
                || design.describe_net(element.clock),
                || design.describe_net(input),
            );
            let error = if follows_clock[input] {
                anyhow!(
                    "{} is computed from its own clock, so it changes as it is stored: use a register that toggles",
                    data()
                )
            } else if first_change[input].is_some_and(|change| change <= *delay) {
                anyhow!(
                    "in Rust the clock {} arrives after {} has changed, which it would not on a chip: clock all registers from the same signal, not through another block's output",
                    clock(),
                    data()
                )
            } else {
                continue;
            };
            return Err(error.context(design.refusal(driving_block(design, input))));
        }
    }
    Ok(())
}

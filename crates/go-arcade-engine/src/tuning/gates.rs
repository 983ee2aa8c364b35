//! Finds which of a circuit's usual levels are worth assuming.

use crate::circuit::Circuit;
use crate::graph::{Binary, Graph, Node, Op};
use crate::kernel::Assumption;

/// A counter that goes further than this restarts in few blocks.
const LONG_COUNT: u64 = 4096;

/// Drops the levels that hold back no busy logic. A score that has so far been 0 is worked out
/// before the loop anyway, and to assume it would only make the plan fail later.
pub fn useful(
    circuit: &Circuit,
    logic: &[Node],
    mut assumptions: Vec<Assumption>,
) -> Vec<Assumption> {
    let graph = &circuit.graph;
    let mut levels = vec![None; graph.len()];
    let mut still = vec![false; circuit.registers.len()];
    assumptions.retain(|&assumption| {
        match assumption {
            Assumption::Level(node, level) => levels[node.index()] = Some(level),
            Assumption::Still(register) => still[register] = true,
            Assumption::Phase { .. } => {}
        }
        !matches!(assumption, Assumption::Level(..))
    });
    let level = |node: Node| levels[node.index()];
    let may_write = |enable: Node| level(enable) != Some(false);

    // A gate is a condition whose usual level cuts a node off from some of its operands.
    let mut busy = vec![false; graph.len()];
    let mut gates: Vec<Option<(Node, Option<Node>)>> = vec![None; graph.len()];
    for &node in logic {
        let op = graph.op(node);
        let mut is_busy = op.operands().any(|operand| busy[operand.index()]);
        let gate = match op {
            Op::Register(index) => {
                is_busy = !still[index as usize];
                None
            }
            Op::Fed(..) => {
                is_busy = true;
                None
            }
            Op::Load { memory, .. } => {
                let mut writes = circuit.writes.iter();
                is_busy |= writes.any(|w| w.memory == memory as usize && may_write(w.enable));
                None
            }
            Op::Mux(condition, a, b) => {
                level(condition).map(|high| (condition, Some(if high { a } else { b })))
            }
            Op::Binary(op @ (Binary::And | Binary::Or), a, b) if graph.may(node) == 1 => {
                let mut sides = [a, b];
                sides.sort_by_key(|side| busy[side.index()]);
                let decides = |side: &Node| level(*side) == Some(op == Binary::Or);
                sides.into_iter().find(decides).map(|side| (side, None))
            }
            _ => None,
        };
        if let (true, Some((_, passed))) = (is_busy, gate) {
            gates[node.index()] = gate;
            is_busy = passed.is_some_and(|passed| busy[passed.index()]);
        }
        busy[node.index()] = is_busy;
    }

    // A gate pays where it keeps a register still or a memory unwritten: in the logic that is marked
    // `QUIET`. One that is not checked on every clock also pays where it keeps a counter `IN_STEP`.
    // So does the end of a long count, which is checked once for a whole block.
    // The others are likely to change with the screen, and are left to a bold kernel's cases.
    const USED: u8 = 1;
    const QUIET: u8 = 2;
    const IN_STEP: u8 = 4;
    let mut roles = vec![0; graph.len()];
    let mut assumed = vec![false; graph.len()];
    for (register, &still) in circuit.registers.iter().zip(&still) {
        roles[register.next.index()] |= if still { QUIET } else { USED };
    }
    for assumption in &assumptions {
        if let Assumption::Phase { register, .. } = *assumption {
            roles[circuit.registers[register].next.index()] |= IN_STEP;
        }
    }
    for node in &circuit.trace {
        roles[node.index()] |= USED;
    }
    for write in &circuit.writes {
        if may_write(write.enable) {
            write
                .operands()
                .iter()
                .for_each(|node| roles[node.index()] |= USED);
        } else {
            roles[write.enable.index()] |= QUIET;
            assumed[write.enable.index()] = true;
        }
    }
    for &node in logic.iter().rev() {
        let role = roles[node.index()];
        let pays = |&(gate, _): &(Node, _)| {
            role & QUIET != 0
                || role & IN_STEP != 0 && !busy[gate.index()]
                || ends_long_count(graph, gate)
        };
        if role == 0 {
            continue;
        } else if let Some((gate, passed)) = gates[node.index()].filter(pays) {
            assumed[gate.index()] = true;
            roles[gate.index()] |= QUIET;
            roles[passed.unwrap_or(gate).index()] |= role;
        } else {
            for operand in graph.op(node).operands() {
                roles[operand.index()] |= role;
            }
        }
        if let (true, Some(level)) = (assumed[node.index()], level(node)) {
            assumptions.push(Assumption::Level(node, level));
        }
    }
    assumptions
}

fn ends_long_count(graph: &Graph, gate: Node) -> bool {
    matches!(graph.op(gate), Op::Binary(Binary::Equal | Binary::Less, count, last)
        if matches!(graph.op(count), Op::Register(_)) && graph.value(last) > Some(LONG_COUNT))
}

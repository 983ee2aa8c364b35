//! What one pass of a kernel does, in order.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::circuit::{Circuit, Write};
use crate::graph::{Graph, Node, Op};

#[derive(Clone)]
pub enum Statement {
    /// Leaves the kernel unless the value is 1. These come first, so nothing has changed yet.
    Require(Node),
    /// The word for one of the pass's clocks, or a vector of that and the next.
    Trace(usize, Node),
    /// A write whose enable is known to be on, and the version of the memory that it ends.
    Store(Write, u16),
    /// Gives a register its value for the next pass, unconditionally.
    Set(usize, Node),
    /// The same inside an `If`, by way of a copy of the registers.
    SetLater(usize, Node),
    If(Node, [Vec<Statement>; 2]),
    /// Makes a load happen before a store changes what it reads.
    Evaluate(Node),
    /// Ends the pass: the registers take their new values.
    Commit,
}

impl Statement {
    /// An `If`, or one of its arms if the condition is a constant.
    pub fn choose(condition: Node, [yes, no]: [Vec<Statement>; 2]) -> Vec<Statement> {
        match condition {
            Node::ONE => yes,
            Node::ZERO => no,
            _ => vec![Statement::If(condition, [yes, no])],
        }
    }

    /// Not counting those of the statements inside it.
    pub fn operands(&self) -> Vec<Node> {
        match *self {
            Statement::Commit => Vec::new(),
            Statement::Store(write, _) => vec![write.address, write.data, write.mask],
            Statement::Require(node)
            | Statement::Trace(_, node)
            | Statement::Set(_, node)
            | Statement::SetLater(_, node)
            | Statement::If(node, _)
            | Statement::Evaluate(node) => vec![node],
        }
    }

    pub fn all_operands(&self) -> Vec<Node> {
        let mut operands = Vec::new();
        self.walk(&mut |statement| operands.extend(statement.operands()));
        operands
    }

    /// Visits this statement and those inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Statement)) {
        visit(self);
        if let Statement::If(_, arms) = self {
            arms.iter().flatten().for_each(|inner| inner.walk(visit));
        }
    }
}

pub struct Program {
    pub graph: Graph,
    /// How many clocks a pass runs.
    pub clocks: usize,
    pub statements: Vec<Statement>,
    /// For each node, whether it can differ from one pass to the next.
    pub varies: Vec<bool>,
    /// For each condition that has been measured, the share of passes in which it is 1.
    pub odds: FxHashMap<Node, f64>,
}

impl Program {
    pub fn new(graph: Graph, clocks: usize, statements: Vec<Statement>) -> Program {
        let (mut registers, mut memories) = (FxHashSet::default(), FxHashSet::default());
        for statement in &statements {
            statement.walk(&mut |statement| match *statement {
                Statement::Set(index, _) | Statement::SetLater(index, _) => {
                    registers.insert(index as u32);
                }
                Statement::Store(write, _) => memories.extend([write.memory as u16]),
                _ => {}
            });
        }
        let varies = graph.downstream(|op| match op {
            Op::Register(index) => registers.contains(&index),
            Op::Load { memory, .. } => memories.contains(&memory),
            Op::Fed(..) => true,
            _ => false,
        });
        Program {
            graph,
            clocks,
            statements,
            varies,
            odds: FxHashMap::default(),
        }
    }

    /// Stores what changes of the inputs have done with no clock.
    pub fn after_inputs(circuit: &Circuit) -> Program {
        let registers = circuit.registers.iter().enumerate();
        let changed = registers.filter(|(_, register)| register.output != register.node);
        let mut statements =
            Vec::from_iter(changed.map(|(r, register)| Statement::Set(r, register.output)));
        for &write in &circuit.writes[..circuit.early_writes] {
            let store = vec![Statement::Store(write, 0)];
            statements.extend(Statement::choose(write.enable, [store, Vec::new()]));
        }
        statements.push(Statement::Commit);
        Program::new(
            circuit.graph.clone(),
            1,
            order_loads(&circuit.graph, statements),
        )
    }

    /// The share of passes in which a condition is 1, and in which it is 0.
    pub fn odds(&self, condition: Node) -> [f64; 2] {
        let high = self.odds.get(&condition).copied().unwrap_or(0.5);
        [high, 1.0 - high]
    }

    /// Simplifies each register's next value as a whole.
    pub fn collapse_updates(self) -> Program {
        let Program {
            mut graph,
            clocks,
            mut statements,
            varies,
            ..
        } = self;
        for statement in &mut statements {
            if let Statement::Set(_, next) = statement {
                *next = graph.collapse(*next, |node| !varies[node.index()]);
            }
        }
        Program::new(graph, clocks, statements)
    }

    pub fn sets_later(&self) -> bool {
        let mut found = false;
        for statement in &self.statements {
            statement.walk(&mut |inner| found |= matches!(inner, Statement::SetLater(..)));
        }
        found
    }

    /// Every node that the statements use, operands first.
    pub fn cone(&self) -> Vec<Node> {
        (self.graph).cone(self.statements.iter().flat_map(Statement::all_operands))
    }

    /// Roughly the instructions in the loop, whether they run or not.
    pub fn size(&self) -> usize {
        let (mut roots, mut statements) = (Vec::new(), 0);
        for statement in &self.statements {
            statement.walk(&mut |statement| {
                let operands = statement.operands();
                let varies = operands.iter().any(|node| self.varies[node.index()]);
                statements += usize::from(varies || !matches!(statement, Statement::Require(_)));
                roots.extend(operands);
            });
        }
        let cone = self.graph.cone(roots).into_iter();
        statements + cone.filter(|node| self.varies[node.index()]).count()
    }
}

/// Puts an `Evaluate` for each load before the store that ends its version, if it is needed later.
pub fn order_loads(graph: &Graph, statements: Vec<Statement>) -> Vec<Statement> {
    let mut last_use = vec![0; graph.len()];
    let mut stores = Vec::new();
    for (place, statement) in statements.iter().enumerate() {
        statement.walk(&mut |statement| {
            for node in statement.operands() {
                last_use[node.index()] = place;
            }
            if let Statement::Store(write, ended) = *statement {
                stores.push((write.memory as u16, ended, place));
            }
        });
    }
    let mut early = vec![Vec::new(); statements.len()];
    for node in graph.nodes().rev() {
        let (op, last) = (graph.op(node), last_use[node.index()]);
        for operand in op.operands() {
            last_use[operand.index()] = last_use[operand.index()].max(last);
        }
        if let Op::Load {
            memory, version, ..
        } = op
            && let Some(&(.., end)) = stores
                .iter()
                .find(|store| store.0 == memory && store.1 >= version)
            && last > end
        {
            early[end].push(node);
        }
    }
    let mut ordered = Vec::new();
    for (statement, loads) in statements.into_iter().zip(early) {
        ordered.extend(loads.into_iter().map(Statement::Evaluate));
        ordered.push(statement);
    }
    ordered
}

/// A register, its present value and its next.
pub type Update = (usize, Node, Node);

/// Groups register updates under their enables, so that idle registers cost one shared test.
pub fn under_enables(graph: &mut Graph, updates: Vec<Update>, nested: bool) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut groups: BTreeMap<Node, [Vec<Update>; 2]> = BTreeMap::new();
    let mut enabled: BTreeMap<Node, Vec<Statement>> = BTreeMap::new();
    for (register, present, next) in updates {
        match graph.op(next) {
            _ if next == present => {}
            Op::Mux(condition, a, b) if a == present || b == present => {
                let [taken, otherwise] = groups.entry(condition).or_default();
                taken.push((register, present, a));
                otherwise.push((register, present, b));
            }
            _ => match enable_of(graph, present, next, &mut FxHashMap::default()) {
                Node::ONE if nested => statements.push(Statement::SetLater(register, next)),
                Node::ONE => statements.push(Statement::Set(register, next)),
                enable => {
                    let set = Statement::SetLater(register, next);
                    enabled.entry(enable).or_default().push(set);
                }
            },
        }
    }
    let mut conditional = Vec::new();
    for (condition, arms) in groups {
        let arms = arms.map(|updates| under_enables(graph, updates, true));
        conditional.push(Statement::If(condition, arms));
    }
    for (enable, sets) in enabled {
        conditional.push(Statement::If(enable, [sets, Vec::new()]));
    }
    conditional.extend(statements);
    conditional
}

/// 0 when the multiplexers of `next` lead back to `present`.
fn enable_of(
    graph: &mut Graph,
    present: Node,
    next: Node,
    found: &mut FxHashMap<Node, Node>,
) -> Node {
    match graph.op(next) {
        _ if next == present => Node::ZERO,
        _ if found.contains_key(&next) => found[&next],
        Op::Mux(condition, a, b) => {
            let [a, b] = [a, b].map(|arm| enable_of(graph, present, arm, found));
            let enable = graph.mux(condition, a, b);
            found.insert(next, enable);
            enable
        }
        _ => Node::ONE,
    }
}

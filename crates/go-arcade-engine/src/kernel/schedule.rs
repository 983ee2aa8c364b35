//! Gives each node the innermost branch that holds all its uses.

use rustc_hash::FxHashMap;

use super::program::{Program, Statement};
use crate::graph::{Lanes, Node, Op};

/// The code before the loop, which holds everything else.
const ENTRY: usize = 0;
/// One pass.
pub const LOOP: usize = 1;

/// A multiplexer becomes a branch if that skips this many operations on average.
const WORTH_A_BRANCH: f64 = 2.5;
/// A guard must also pay for its test, which is harder to predict.
const WORTH_A_GUARD: f64 = 8.0;

/// A stretch of code that runs as a whole or not at all.
#[derive(Default)]
pub struct Region {
    parent: usize,
    depth: usize,
    /// The operations in it, those of inner regions included.
    weight: usize,
    /// How often it runs in a mean pass.
    frequency: f64,
    /// The parent's nodes that it uses, which must be ready before it starts.
    pub imports: Vec<Node>,
    /// In a branch's first region, the multiplexers that share the branch, the latest first.
    pub multiplexers: Vec<Node>,
}

pub struct Schedule {
    /// After `LOOP` come two for each `If`, in the order in which the `If`s start.
    pub regions: Vec<Region>,
    /// For each multiplexer that branches, the first of its two regions.
    pub branches: FxHashMap<Node, usize>,
    /// How often each node is worked out in a mean pass.
    pub frequencies: Vec<f64>,
    /// The statements that a mean pass runs.
    statements: f64,
    uses: Vec<Vec<usize>>,
}

/// Constants and registers are fetched wherever they are needed.
pub fn is_leaf(op: Op) -> bool {
    matches!(
        op,
        Op::Constant(_) | Op::Register(_) | Op::Fed(..) | Op::Lanes(Lanes::Constant, ..)
    )
}

/// Whether a statement runs once, before the loop.
pub fn runs_once(program: &Program, statement: &Statement) -> bool {
    matches!(statement, Statement::Require(node) if !program.varies[node.index()])
}

impl Schedule {
    pub fn new(program: &Program) -> Schedule {
        let trial = Schedule::with_branches(program, |_| true);
        Schedule::with_branches(program, |node| {
            let arms = &trial.regions[trial.branches[&node]..][..2];
            let condition = program.graph.op(node).operands().next();
            let [high, low] = program.odds(condition.expect("a multiplexer has operands"));
            let skipped = arms[0].weight as f64 * low + arms[1].weight as f64 * high;
            match program.graph.op(node) {
                Op::Guard(..) => skipped >= WORTH_A_GUARD,
                _ => skipped >= WORTH_A_BRANCH || program.graph.is_vector(node),
            }
        })
    }

    /// Roughly the instructions that a mean pass runs.
    pub fn work(&self, program: &Program) -> f64 {
        let nodes = program.graph.nodes();
        let nodes = nodes.filter(|&node| !matches!(program.graph.op(node), Op::Copy(..)));
        nodes
            .map(|node| self.frequencies[node.index()])
            .sum::<f64>()
            + self.statements
    }

    fn with_branches(program: &Program, branches: impl Fn(Node) -> bool) -> Schedule {
        let graph = &program.graph;
        let mut schedule = Schedule {
            regions: vec![Region::default()],
            branches: FxHashMap::default(),
            frequencies: vec![0.0; graph.len()],
            statements: 0.0,
            uses: vec![Vec::new(); graph.len()],
        };
        schedule.add_region(ENTRY, 1.0);
        for statement in &program.statements {
            let once = runs_once(program, statement);
            schedule.add_statement(program, statement, if once { ENTRY } else { LOOP });
        }
        // Sharing a branch can bring work forward, which must not move a load before a store.
        let after_store = graph.after_stores();
        let mut open = FxHashMap::default();
        let mut first_users: Vec<Option<Node>> = vec![None; graph.len()];
        for node in graph.nodes().rev() {
            let op = graph.op(node);
            if is_leaf(op) || schedule.uses[node.index()].is_empty() {
                continue;
            }
            let home = schedule.place(node, program.varies[node.index()]);
            let mut regions = [home; 3];
            if let Op::Guard(_, value, _) = op
                && !branches(node)
            {
                schedule.frequencies[node.index()] = 0.0;
                schedule.uses[value.index()].push(home);
                first_users[value.index()] = Some(node);
                continue;
            }
            if let Op::Mux(condition, ..) | Op::Guard(condition, ..) = op
                && branches(node)
            {
                // It can share a later multiplexer's branch if nothing between them uses it.
                let first_user = first_users[node.index()];
                let joins = |&arm: &usize| {
                    let latest = schedule.regions[arm].multiplexers[0];
                    !after_store[latest.index()] && first_user.is_none_or(|user| user > latest)
                };
                let shared = open.get(&(condition, home)).copied().filter(joins);
                let arm = shared
                    .filter(|_| !after_store[node.index()])
                    .unwrap_or_else(|| schedule.add_arms(home, program.odds(condition))[0]);
                open.insert((condition, home), arm);
                schedule.regions[arm].multiplexers.push(node);
                schedule.branches.insert(node, arm);
                regions = [home, arm, arm + 1];
            }
            for (operand, region) in op.operands().zip(regions) {
                schedule.uses[operand.index()].push(region);
                first_users[operand.index()] = Some(node);
            }
        }
        for region in (1..schedule.regions.len()).rev() {
            let Region { parent, weight, .. } = schedule.regions[region];
            schedule.regions[parent].weight += weight;
        }
        schedule
    }

    fn add_arms(&mut self, parent: usize, odds: [f64; 2]) -> [usize; 2] {
        odds.map(|odds| self.add_region(parent, self.regions[parent].frequency * odds))
    }

    fn add_region(&mut self, parent: usize, frequency: f64) -> usize {
        self.regions.push(Region {
            parent,
            frequency,
            depth: self.regions[parent].depth + 1,
            ..Region::default()
        });
        self.regions.len() - 1
    }

    fn add_statement(&mut self, program: &Program, statement: &Statement, region: usize) {
        self.statements += self.regions[region].frequency;
        for node in statement.operands() {
            self.uses[node.index()].push(region);
        }
        if let Statement::If(condition, arms) = statement {
            let regions = self.add_arms(region, program.odds(*condition));
            for (arm, region) in arms.iter().zip(regions) {
                for inner in arm {
                    self.add_statement(program, inner, region);
                }
            }
        }
    }

    /// Chooses a node's region, now that all its uses have theirs.
    fn place(&mut self, node: Node, varies: bool) -> usize {
        let uses = std::mem::take(&mut self.uses[node.index()]);
        let mut home = uses[0];
        for &region in &uses {
            home = self.common_ancestor(home, region);
        }
        if !varies && self.common_ancestor(home, LOOP) == LOOP {
            home = ENTRY;
        }
        self.regions[home].weight += 1;
        self.frequencies[node.index()] = self.regions[home].frequency;
        for mut region in uses.into_iter().filter(|&region| region != home) {
            while self.regions[region].parent != home {
                region = self.regions[region].parent;
            }
            let imports = &mut self.regions[region].imports;
            if imports.last() != Some(&node) {
                imports.push(node);
            }
        }
        home
    }

    fn common_ancestor(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            if self.regions[a].depth > self.regions[b].depth {
                a = self.regions[a].parent;
            } else {
                b = self.regions[b].parent;
            }
        }
        a
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Graph;

    /// Whether two multiplexers on one condition share a branch, if they read these memory versions.
    fn share_a_branch(versions: [u16; 2]) -> bool {
        let mut graph = Graph::new();
        let (condition, address) = (graph.register(0, 1), graph.register(1, 0xff));
        let multiplexers = [0, 1].map(|memory| {
            let word = graph.load(memory, versions[memory], address, 0xff);
            graph.mux(condition, word, address)
        });
        let statements = multiplexers.map(|node| Statement::Trace(0, node));
        let program = Program::new(graph, 1, statements.into());
        let branches = Schedule::with_branches(&program, |_| true).branches;
        branches[&multiplexers[0]] == branches[&multiplexers[1]]
    }

    #[test]
    fn a_load_that_follows_a_store_shares_no_branch() {
        let shared = [[0, 0], [0, 1], [1, 0], [1, 1]].map(share_a_branch);
        assert_eq!(shared, [true, false, false, false]);
    }
}

//! Splits a pass into cases, on conditions that many of its clocks share.
//!
//! In a video circuit those are such as "in blanking" and "no sprite here", and in a CPU they are
//! its state and its opcode. Each case is the whole pass again, simplified for one set of answers,
//! so a few branches replace dozens of multiplexers.

use rustc_hash::FxHashMap;

use super::program::{Program, Statement, order_loads};
use super::schedule::Schedule;
use crate::graph::{Binary, Graph, Node, Op};

/// How many conditions are tried for each split.
const CONDITIONS: usize = 12;
/// In a pass of many clocks, the fewest users that a condition must have.
const FEWEST_USERS: usize = 4;
/// A split must save this many operations of a mean pass for each one that it adds.
const WORTH_A_SPLIT: f64 = 0.006;
const COST_OF_A_TEST: f64 = 3.0;

/// Some conditions, with their levels.
type Answers = Vec<(Node, bool)>;

/// The operations in some code, and how many of them a mean pass runs.
#[derive(Clone, Copy)]
struct Cost {
    size: usize,
    work: f64,
}

#[derive(Clone, Copy)]
struct Split {
    condition: Node,
    cases: [Cost; 2],
    saved: f64,
    added: usize,
}

impl Split {
    fn merit(self) -> f64 {
        self.saved / self.added as f64
    }
}

struct Splitter<'a> {
    program: &'a Program,
    /// For each of some typical passes, whether each node is non-zero.
    samples: &'a [Vec<bool>],
    frequencies: Vec<f64>,
    /// The program's graph and its odds, with what each trial has added.
    graph: Graph,
    odds: FxHashMap<Node, f64>,
    /// The nodes that vary and that the pass needs.
    cone: Vec<Node>,
    conditions: Vec<Node>,
    /// The node of each register whose `Set` may be left out. A copy of them all would undo that.
    presents: FxHashMap<usize, Node>,
}

/// Grows `program` by about `budget` operations at most, and says how many a mean pass is spared.
///
/// Each of `samples` tells which nodes are non-zero in a typical pass.
pub fn split(program: &Program, samples: &[Vec<bool>], mut budget: usize) -> (Program, f64) {
    let mut splitter = Splitter::new(program, samples);
    let whole = splitter.cost(&Vec::new());
    let mut cases = vec![(Vec::new(), splitter.best_split(&Vec::new(), whole))];
    let mut saved = 0.0;
    loop {
        let splits = cases.iter().enumerate();
        let splits = splits.filter_map(|(index, (_, split))| Some((index, (*split)?)));
        let affordable = splits.filter(|(_, split)| split.added <= budget);
        let Some((index, split)) = affordable.max_by(|a, b| a.1.merit().total_cmp(&b.1.merit()))
        else {
            break;
        };
        budget -= split.added;
        saved += split.saved;
        let (answers, _) = cases.swap_remove(index);
        for (level, cost) in [true, false].into_iter().zip(split.cases) {
            let answers = [&answers[..], &[(split.condition, level)]].concat();
            let split = splitter.best_split(&answers, cost);
            cases.push((answers, split));
        }
    }

    splitter.graph = program.graph.clone();
    splitter.odds = program.odds.clone();
    let checks = program.statements.iter().filter(|s| is_check(s));
    let mut statements = Vec::from_iter(checks.cloned());
    let cases = Vec::from_iter((0..).zip(cases.iter().map(|case| &case.0)));
    statements.extend(splitter.tree(&cases, 0));
    let mut program = Program::new(splitter.graph, program.clocks, statements);
    program.odds = splitter.odds;
    (program, saved)
}

impl<'a> Splitter<'a> {
    fn new(program: &'a Program, samples: &'a [Vec<bool>]) -> Self {
        let graph = &program.graph;
        let mut cone = graph.cone(body(program).flat_map(Statement::all_operands));
        cone.retain(|node| program.varies[node.index()]);
        let after_store = graph.after_stores();
        let mut conditions = cone.clone();
        conditions.retain(|&node| graph.may(node) == 1 && !after_store[node.index()]);
        // One clock has so many multiplexers that their own branches save little.
        let frequencies = match program.clocks {
            1 => vec![1.0; graph.len()],
            _ => Schedule::new(program).frequencies,
        };
        let sets_later = program.sets_later();
        let present = |&node: &Node| match graph.op(node) {
            Op::Register(index) => Some((index as usize, node)),
            _ => None,
        };
        Splitter {
            presents: cone
                .iter()
                .filter(|_| !sets_later)
                .filter_map(present)
                .collect(),
            program,
            samples,
            frequencies,
            graph: graph.clone(),
            odds: FxHashMap::default(),
            cone,
            conditions,
        }
    }

    /// The share of passes that give these answers.
    fn share(&self, answers: &Answers) -> f64 {
        let fits = |levels: &&Vec<bool>| agree(levels, answers);
        self.samples.iter().filter(fits).count() as f64 / self.samples.len() as f64
    }

    /// The conditions that decide most in a case.
    fn open_conditions(&mut self, answers: &Answers) -> Vec<Node> {
        self.graph = self.program.graph.clone();
        let new = self.specialise(answers, None);
        let roots = Vec::from_iter(
            self.renamed(body(self.program), &new)
                .iter()
                .flat_map(Statement::all_operands),
        );
        let mut users = vec![0; self.graph.len()];
        let cone = self.graph.cone(roots.clone()).into_iter();
        for node in cone
            .flat_map(|node| self.graph.op(node).operands())
            .chain(roots)
        {
            users[node.index()] += 1;
        }
        let fewest = FEWEST_USERS.min(self.program.clocks);
        let mut ranked = Vec::new();
        for &node in &self.conditions {
            let count = std::mem::take(&mut users[new[node.index()].index()]);
            if count >= fewest && self.graph.value(new[node.index()]).is_none() {
                // Of many opcodes, the commonest are tried.
                let share = self.share(&[&answers[..], &[(node, true)]].concat());
                ranked.push((
                    node,
                    count as f64 * if fewest == 1 { share + 0.01 } else { 1.0 },
                ));
            }
        }
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
            .iter()
            .take(CONDITIONS)
            .map(|entry| entry.0)
            .collect()
    }

    fn best_split(&mut self, answers: &Answers, whole: Cost) -> Option<Split> {
        let work = self.share(answers) * (whole.work - COST_OF_A_TEST);
        if work < 4.0 * WORTH_A_SPLIT * whole.size as f64 {
            return None;
        }
        let mut splits = Vec::new();
        for condition in self.open_conditions(answers) {
            let mut saved = work;
            let cases = [true, false].map(|level| {
                let answers = [&answers[..], &[(condition, level)]].concat();
                let cost = self.cost(&answers);
                saved -= self.share(&answers) * cost.work;
                cost
            });
            let added = (cases[0].size + cases[1].size)
                .saturating_sub(whole.size)
                .max(1);
            splits.push(Split {
                condition,
                cases,
                saved,
                added,
            });
        }
        splits.retain(|split| split.merit() > WORTH_A_SPLIT);
        splits
            .into_iter()
            .max_by(|a, b| a.saved.total_cmp(&b.saved))
    }

    /// Takes each node to run as often as the one that it was made from.
    fn cost(&mut self, answers: &Answers) -> Cost {
        let new = self.specialise(answers, None);
        let statements = self.renamed(body(self.program), &new);
        let mut frequencies = vec![None; self.graph.len()];
        for node in self.cone.iter().rev() {
            frequencies[new[node.index()].index()] = Some(self.frequencies[node.index()]);
        }
        let operands = statements.iter().flat_map(Statement::all_operands);
        let mut cone = self.graph.cone(operands);
        cone.retain(|&node| {
            self.program.varies.get(node.index()) != Some(&false)
                && self.graph.value(node).is_none()
        });
        let work = cone.iter().filter_map(|node| frequencies[node.index()]);
        Cost {
            size: statements.len() + cone.len(),
            work: statements.len() as f64 + work.sum::<f64>(),
        }
    }

    /// `cases` are numbered, and agree on their first `depth` answers.
    fn tree(&mut self, cases: &[(u16, &Answers)], depth: usize) -> Vec<Statement> {
        if let [(number, answers)] = cases {
            let new = self.specialise(answers, Some(*number).filter(|_| depth > 0));
            let fits = |levels: &&Vec<bool>| agree(levels, answers);
            let samples = Vec::from_iter(self.samples.iter().filter(fits));
            for &node in self
                .cone
                .iter()
                .filter(|&node| self.program.odds.contains_key(node))
            {
                let high = samples.iter().filter(|levels| levels[node.index()]).count();
                let odds = (high as f64 + 0.5) / (samples.len() + 1) as f64;
                self.odds.insert(new[node.index()], odds);
            }
            return order_loads(&self.graph, self.renamed(body(self.program), &new));
        }
        let arms = [true, false].map(|level| {
            let chosen = cases
                .iter()
                .filter(|(_, answers)| answers[depth].1 == level);
            self.tree(&Vec::from_iter(chosen.copied()), depth + 1)
        });
        vec![Statement::If(cases[0].1[depth].0, arms)]
    }

    /// What each node becomes for some answers. With a `number`, none that varies is shared with
    /// another case.
    fn specialise(&mut self, answers: &Answers, number: Option<u16>) -> Vec<Node> {
        let graph = &mut self.graph;
        let mut new = Vec::from_iter(self.program.graph.nodes());
        let (mut known, mut known_bits) = (FxHashMap::default(), FxHashMap::default());
        for &(condition, level) in answers {
            known.insert(condition, graph.constant(level.into()));
            if let (Op::Binary(Binary::Equal, a, b), true) = (graph.op(condition), level)
                && graph.value(b).is_some()
            {
                known.insert(a, b);
                if let (Op::Field(whole, 0, mask), Some(value)) = (graph.op(a), graph.value(b)) {
                    known_bits.insert(whole, (mask, value));
                }
            }
        }
        for &node in &self.cone {
            let op = graph.op(node);
            new[node.index()] = match (op, known.get(&node), number) {
                (_, Some(&value), _) => value,
                (Op::Register(_) | Op::Fed(..), _, Some(number)) => graph.copy(node, number),
                (
                    Op::Load {
                        memory,
                        version,
                        address,
                    },
                    ..,
                ) => {
                    let mut address = new[address.index()];
                    if let Some(number) = number {
                        address = graph.copy(address, number);
                    }
                    graph.load(memory.into(), version, address, graph.may(node))
                }
                _ if op.operands().all(|operand| new[operand.index()] == operand) => node,
                _ => graph.rebuild(op, |operand| new[operand.index()]),
            };
            if let Some(&(mask, value)) = known_bits.get(&node) {
                let others = graph.field(new[node.index()], 0, !mask);
                new[node.index()] = graph.with_constant(Binary::Or, others, value);
            }
        }
        new
    }

    fn renamed<'b>(
        &self,
        statements: impl Iterator<Item = &'b Statement>,
        new: &[Node],
    ) -> Vec<Statement> {
        let of = |node: Node| new[node.index()];
        let mut result = Vec::new();
        for statement in statements {
            result.push(match *statement {
                Statement::Trace(clock, word) => Statement::Trace(clock, of(word)),
                Statement::Store(write, ended) => Statement::Store(write.map(of), ended),
                Statement::Set(register, next)
                    if self.presents.get(&register).map(|&node| of(node)) == Some(of(next)) =>
                {
                    continue;
                }
                Statement::Set(register, next) => Statement::Set(register, of(next)),
                Statement::SetLater(register, next) => Statement::SetLater(register, of(next)),
                Statement::If(condition, ref arms) => {
                    let arms = arms.each_ref().map(|arm| self.renamed(arm.iter(), new));
                    result.extend(Statement::choose(of(condition), arms));
                    continue;
                }
                Statement::Commit => Statement::Commit,
                Statement::Require(_) | Statement::Evaluate(_) => {
                    unreachable!("not part of a body")
                }
            });
        }
        result
    }
}

fn agree(levels: &[bool], answers: &Answers) -> bool {
    answers
        .iter()
        .all(|(node, level)| levels[node.index()] == *level)
}

fn is_check(statement: &Statement) -> bool {
    matches!(statement, Statement::Require(_))
}

fn body(program: &Program) -> impl Iterator<Item = &Statement> {
    let is_work = |s: &&Statement| !is_check(s) && !matches!(s, Statement::Evaluate(_));
    program.statements.iter().filter(is_work)
}

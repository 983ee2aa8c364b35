//! Splits a pass into cases, on conditions that many of its clocks share.
//!
//! In a video circuit those are such as "in blanking" and "the scroll ends in 3", and in a CPU they
//! are its state and its opcode. Each case is the whole pass again, simplified for one set of
//! answers, so a few branches replace dozens of multiplexers. A rare case is left to another kernel.

use rustc_hash::FxHashMap;

use super::program::{Program, Statement, order_loads};
use super::schedule::{Schedule, runs_once};
use crate::graph::{Binary, Graph, Node, Op};

/// How many conditions are tried for each split.
const CONDITIONS: usize = 10;
/// In a pass of many clocks, the fewest users that a condition must have.
const FEWEST_USERS: usize = 4;
const COST_OF_A_TEST: f64 = 2.0;
/// The odds that a condition which has always had one level will take the other.
const SURPRISE: f64 = 0.02;

/// What a split is weighed against, in operations of a mean pass.
#[derive(Clone, Copy)]
pub struct Prices {
    /// Of each operation in the program, whether it runs or not.
    pub size: f64,
    /// Of a pass that no case takes.
    pub miss: f64,
}

/// The passes in which some conditions have certain levels.
#[derive(Clone, Default)]
struct Case<'a> {
    answers: Vec<(Node, bool)>,
    samples: Vec<&'a [bool]>,
    /// The operations that such a pass runs.
    work: f64,
    /// What it costs a mean pass, by the `Prices`.
    cost: f64,
    is_missed: bool,
}

struct Splitter<'a> {
    program: &'a Program,
    prices: Prices,
    sample_count: f64,
    frequencies: Vec<f64>,
    /// The program's graph, with what each trial has added.
    graph: Graph,
    /// The nodes that vary and that the pass needs.
    cone: Vec<Node>,
    conditions: Vec<Node>,
    /// The node of each register whose `Set` may be left out. A copy of them all would undo that.
    presents: FxHashMap<usize, Node>,
    /// The cases so far, and the odds of their own nodes.
    count: u16,
    odds: FxHashMap<Node, f64>,
}

/// The program in cases, and the share of passes that none of them takes.
///
/// Each of `samples` tells which nodes are non-zero in a typical pass.
pub fn split(program: &Program, samples: &[Vec<bool>], prices: Prices) -> (Program, f64) {
    let holds = |levels: &&[bool]| {
        let mut statements = program.statements.iter();
        statements.all(|s| !matches!(s, Statement::Require(check) if !levels[check.index()]))
    };
    let held = Vec::from_iter(samples.iter().map(Vec::as_slice).filter(holds));
    let mut splitter = Splitter::new(program, prices, samples.len());
    let (mut open, mut cases) = (vec![splitter.case(Vec::new(), held)], Vec::new());
    while let Some(case) = open.pop() {
        match splitter.best_split(&case) {
            Some(parts) => open.extend(parts),
            None => cases.push(case),
        }
    }

    splitter.graph = program.graph.clone();
    let once = program.statements.iter().filter(|s| runs_once(program, s));
    let mut statements = Vec::from_iter(once.cloned());
    statements.extend(splitter.tree(&Vec::from_iter(&cases), 0));
    let mut program = Program::new(splitter.graph, program.clocks, statements);
    program.odds = splitter.odds;
    let taken = cases.iter().filter(|case| !case.is_missed);
    let taken: usize = taken.map(|case| case.samples.len()).sum();
    (program, 1.0 - taken as f64 / splitter.sample_count)
}

impl<'a> Splitter<'a> {
    fn new(program: &'a Program, prices: Prices, sample_count: usize) -> Self {
        let graph = &program.graph;
        let mut cone = graph.cone(body(program).flat_map(Statement::all_operands));
        let after_store = graph.after_stores();
        let mut conditions = cone.clone();
        conditions.retain(|&node| graph.may(node) == 1 && !after_store[node.index()]);
        cone.retain(|node| program.varies[node.index()]);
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
            prices,
            sample_count: sample_count as f64,
            frequencies,
            graph: graph.clone(),
            cone,
            conditions,
            count: 0,
            odds: FxHashMap::default(),
        }
    }

    /// Takes each node to run as often as the one that it was made from.
    fn case(&mut self, answers: Vec<(Node, bool)>, samples: Vec<&'a [bool]>) -> Case<'a> {
        let share = samples.len() as f64 / self.sample_count;
        let mut case = Case {
            cost: share.max(f64::MIN_POSITIVE) * self.prices.miss,
            is_missed: true,
            answers,
            samples,
            ..Case::default()
        };
        if share == 0.0 && case.cost.is_finite() {
            return case;
        }
        let new = self.specialise(&case.answers, None);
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
        let tests = case.answers.len() as f64 * COST_OF_A_TEST;
        case.work = tests + statements.len() as f64 + work.sum::<f64>();
        let cost = share * case.work + (statements.len() + cone.len()) as f64 * self.prices.size;
        (case.is_missed, case.cost) = (case.cost < cost, cost.min(case.cost));
        case
    }

    /// The conditions that decide most in a case.
    fn open_conditions(&mut self, case: &Case) -> Vec<Node> {
        self.graph = self.program.graph.clone();
        let new = self.specialise(&case.answers, None);
        let roots = Vec::from_iter(
            self.renamed(body(self.program), &new)
                .iter()
                .flat_map(Statement::all_operands),
        );
        let mut users = vec![0; self.graph.len()];
        let cone = self.graph.cone(roots.clone()).into_iter();
        for node in cone
            .filter(|node| self.program.varies.get(node.index()) != Some(&false))
            .flat_map(|node| self.graph.op(node).operands())
            .chain(roots)
        {
            users[node.index()] += 1;
        }
        let mut ranked = Vec::new();
        for &node in &self.conditions {
            let now = new[node.index()];
            let mut count = std::mem::take(&mut users[now.index()]) as f64;
            if count == 0.0 || self.graph.value(now).is_some() {
                continue;
            }
            // To know a value is to know every comparison with it.
            let (high, all) = (high(&case.samples, node), case.samples.len() as f64);
            if let Some((compared, _)) = self.graph.split_constant(Binary::Equal, now) {
                let known = count.max((users[compared.index()] as f64).powi(2));
                count = known * high / all + count * f64::from(self.program.clocks == 1);
            }
            if count >= FEWEST_USERS as f64 || self.program.clocks == 1 && count > 0.0 {
                ranked.push((node, count));
            }
        }
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.truncate(CONDITIONS);
        Vec::from_iter(ranked.into_iter().map(|entry| entry.0))
    }

    fn best_split(&mut self, whole: &Case<'a>) -> Option<[Case<'a>; 2]> {
        if whole.samples.is_empty() {
            return None;
        }
        let share = whole.samples.len() as f64 / self.sample_count;
        let mut best = (whole.cost, None);
        for condition in self.open_conditions(whole) {
            let parts = [true, false].map(|level| {
                let samples = whole.samples.iter().copied();
                let samples = samples.filter(|levels| levels[condition.index()] == level);
                let answers = [&whole.answers[..], &[(condition, level)]].concat();
                self.case(answers, samples.collect())
            });
            let mut cost = parts[0].cost + parts[1].cost;
            if parts.iter().any(|part| part.is_missed) {
                cost += (share * SURPRISE + 0.5 / self.sample_count) * self.prices.miss;
            }
            if cost < best.0 {
                best = (cost, Some(parts));
            }
        }
        best.1
    }

    /// `cases` agree on their first `depth` answers.
    fn tree(&mut self, cases: &[&Case], depth: usize) -> Vec<Statement> {
        if cases.iter().all(|case| case.is_missed) {
            return vec![Statement::Require(Node::ZERO)];
        }
        self.count += 1;
        let answers = &cases[0].answers;
        let new = self.specialise(&answers[..depth], Some(self.count));
        let samples = Vec::from_iter(cases.iter().flat_map(|case| case.samples.clone()));
        for &node in self.program.odds.keys() {
            let odds = odds(&samples, node);
            self.odds.entry(new[node.index()]).or_insert(odds);
        }
        let Some(&(condition, _)) = answers.get(depth) else {
            return order_loads(&self.graph, self.renamed(body(self.program), &new));
        };
        let arms = [true, false].map(|level| {
            let chosen = cases.iter().filter(|case| case.answers[depth].1 == level);
            self.tree(&Vec::from_iter(chosen.copied()), depth + 1)
        });
        Statement::choose(new[condition.index()], arms)
    }

    /// What each node becomes for some answers. With a `number`, none that varies is shared with
    /// another case.
    fn specialise(&mut self, answers: &[(Node, bool)], number: Option<u16>) -> Vec<Node> {
        let graph = &mut self.graph;
        let mut new = Vec::from_iter(self.program.graph.nodes());
        let (mut known, mut known_bits) = (FxHashMap::default(), FxHashMap::default());
        for &(condition, level) in answers {
            new[condition.index()] = graph.constant(level.into());
            known.insert(condition, new[condition.index()]);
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
                Statement::Require(check) if of(check) == Node::ONE => continue,
                Statement::Require(check) => Statement::Require(of(check)),
                Statement::Evaluate(_) => unreachable!("not part of a body"),
            });
        }
        result
    }
}

/// In how many of `samples` a condition is 1.
fn high(samples: &[impl AsRef<[bool]>], condition: Node) -> f64 {
    let levels = samples
        .iter()
        .map(|levels| levels.as_ref()[condition.index()]);
    levels.filter(|&level| level).count() as f64
}

/// The odds that a condition is 1, which no number of `samples` makes certain.
pub fn odds(samples: &[impl AsRef<[bool]>], condition: Node) -> f64 {
    (high(samples, condition) + 0.5) / (samples.len() + 1) as f64
}

fn body(program: &Program) -> impl Iterator<Item = &Statement> {
    let is_work = |s: &&Statement| !runs_once(program, s) && !matches!(s, Statement::Evaluate(_));
    program.statements.iter().filter(is_work)
}

//! Several clocks of a circuit as one program, simplified by what is assumed of them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::checks::merge;
use super::program::{self, Program, Statement};
use super::vectors::{Origins, Vectoriser};
use crate::circuit::Circuit;
use crate::graph::{Binary, Graph, LANES, Node, Op};

/// Something taken to be true of a pass, and checked before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// A condition has this level on every clock.
    Level(Node, bool),
    /// A register keeps its value.
    Still(usize),
    /// Some bits of a register start the pass with these values.
    Phase {
        register: usize,
        mask: u64,
        value: u64,
    },
}

#[derive(Clone, PartialEq)]
pub struct Plan {
    /// How many clocks a pass runs.
    pub clocks: usize,
    pub assumptions: Vec<Assumption>,
    /// Whether to work out eight clocks at once. There must be a multiple of that.
    pub vectors: bool,
}

struct Unroller<'a> {
    circuit: &'a Circuit,
    graph: Graph,
    /// What each of the circuit's nodes is on the present clock.
    now: Vec<Node>,
    registers: Vec<Node>,
    versions: Vec<u16>,
    /// The `x < LAST` by which each counter with a phase wraps, and that phase.
    wraps: FxHashMap<Node, Assumption>,
    /// Each with its clock.
    checks: Vec<(Node, Assumption, usize)>,
    /// For each clock so far, `now` and the check of each assumed level.
    history: Vec<(Vec<Node>, FxHashMap<Node, Node>)>,
}

impl Plan {
    /// Assumes only what every kernel does: that no warm boot fires.
    pub fn step() -> Plan {
        Plan {
            clocks: 1,
            assumptions: Vec::new(),
            vectors: false,
        }
    }

    /// One clock, with no register under an enable, so that cases can leave out those that hold.
    pub fn flat_step(circuit: &Circuit) -> Program {
        let program = Plan::step().unroll(circuit, &circuit.logic(), false);
        program.expect("a single clock stores last")
    }

    /// Fails with the assumptions that depend on what the pass itself stores in a memory, since
    /// those cannot be checked beforehand.
    pub fn program(&self, circuit: &Circuit, logic: &[Node]) -> Result<Program, Vec<Assumption>> {
        self.unroll(circuit, logic, self.clocks == 1)
    }

    fn unroll(
        &self,
        circuit: &Circuit,
        logic: &[Node],
        by_enable: bool,
    ) -> Result<Program, Vec<Assumption>> {
        let mut unroller = Unroller::new(circuit);
        let start = unroller.registers.clone();
        let mut levels = vec![None; circuit.graph.len()];
        let mut still = vec![false; start.len()];
        levels[circuit.boot.index()] = Some(false).filter(|_| circuit.boot != Node::ZERO);
        for &assumption in &self.assumptions {
            match assumption {
                Assumption::Level(node, level) => drop(levels[node.index()].get_or_insert(level)),
                Assumption::Still(register) => still[register] = true,
                Assumption::Phase { .. } => unroller.fix_phase(assumption),
            }
        }

        while unroller.fix_constants(logic, &levels, &still) {}

        let mut body = Vec::new();
        for clock in 0..self.clocks {
            unroller.settle(logic, &levels);
            body.push(Statement::Trace(clock, unroller.trace()));
            unroller.clock_registers(&still);
            if clock + 1 == self.clocks {
                body.extend(unroller.updates(&start, &still, by_enable));
            }
            body.extend(unroller.stores());
        }
        body.push(Statement::Commit);

        unroller.check_levels_that_matter(logic, &levels, &still);
        let late = unroller.graph.after_stores();
        let uncheckable = unroller.checks.iter().filter(|check| late[check.0.index()]);
        let uncheckable = Vec::from_iter(uncheckable.map(|check| check.1));
        if !uncheckable.is_empty() {
            return Err(uncheckable);
        }
        let checks = unroller.checks.iter().map(|check| check.0).collect();
        let merged = merge(&mut unroller.graph, checks);
        for (check, ..) in &mut unroller.checks {
            *check = *merged.get(check).unwrap_or(check);
        }
        if self.vectors {
            body = unroller.use_vectors(logic, body);
        }
        let Unroller { graph, checks, .. } = unroller;
        let checks = BTreeSet::from_iter(checks.iter().map(|check| check.0));
        let checks = checks.into_iter().filter(|&check| check != Node::ONE);
        let mut statements: Vec<_> = checks.map(Statement::Require).collect();
        statements.extend(body);
        let mut program = Program::new(graph, self.clocks, statements).collapse_updates();
        program.statements = program::order_loads(&program.graph, program.statements);
        Ok(program)
    }
}

impl<'a> Unroller<'a> {
    fn new(circuit: &'a Circuit) -> Self {
        let mut graph = Graph::new();
        let registers = circuit.registers.iter().enumerate();
        let registers = registers
            .map(|(index, register)| graph.register(index, circuit.graph.may(register.node)))
            .collect();
        Unroller {
            circuit,
            graph,
            now: vec![Node::ZERO; circuit.graph.len()],
            registers,
            versions: vec![0; circuit.memories.len()],
            wraps: FxHashMap::default(),
            checks: Vec::new(),
            history: Vec::new(),
        }
    }

    /// Replaces the trace words, and the checks that differ from clock to clock.
    fn use_vectors(&mut self, logic: &[Node], words: Vec<Statement>) -> Vec<Statement> {
        let history = self.history.iter().map(|clock| &clock.0[..]).collect();
        let is_stored = Vec::from_iter(self.versions.iter().map(|&version| version > 0));
        let origins = Origins::new(self.circuit, logic, &self.graph, history, &is_stored);
        let mut vectoriser = Vectoriser::new(self.circuit, &mut self.graph, &origins);
        let mut body = Vec::new();
        for statement in words {
            match statement {
                Statement::Trace(clock, _) if clock % LANES < LANES - 1 => {}
                Statement::Trace(last, _) => {
                    let first = last + 1 - LANES;
                    let pairs = (first..).step_by(2).zip(vectoriser.trace(first));
                    body.extend(pairs.map(|(clock, pair)| Statement::Trace(clock, pair)));
                }
                other => body.push(other),
            }
        }

        self.checks.sort_by_key(|check| check.2);
        let mut seen = FxHashSet::from_iter([Node::ONE]);
        let mut places: FxHashMap<Assumption, Vec<usize>> = FxHashMap::default();
        for (place, &(check, assumption, _)) in self.checks.iter().enumerate() {
            if seen.insert(check) {
                places.entry(assumption).or_default().push(place);
            }
        }
        let mut replaced = FxHashMap::default();
        for (assumption, places) in &places {
            for places in places.chunks(LANES).filter(|places| places.len() > 3) {
                let clocks = Vec::from_iter(places.iter().map(|&place| self.checks[place].2));
                let all = match *assumption {
                    Assumption::Level(node, level) => vectoriser.has_level(node, level, &clocks),
                    Assumption::Still(register) => Some(vectoriser.is_still(register, &clocks)),
                    Assumption::Phase { .. } => None,
                };
                replaced.extend(
                    places
                        .iter()
                        .filter_map(|&place| Some((self.checks[place].0, all?))),
                );
            }
        }
        let late = self.graph.after_stores();
        for (check, ..) in &mut self.checks {
            *check = *replaced
                .get(check)
                .filter(|all| !late[all.index()])
                .unwrap_or(check);
        }
        body
    }

    fn fix_phase(&mut self, assumption: Assumption) {
        if let Assumption::Phase {
            register,
            mask,
            value,
        } = assumption
        {
            let graph = &mut self.graph;
            let fixed = graph.field(self.registers[register], 0, mask);
            let free = graph.field(self.registers[register], 0, !mask);
            let check = graph.with_constant(Binary::Equal, fixed, value);
            self.checks.push((check, assumption, 0));
            self.registers[register] = graph.with_constant(Binary::Or, free, value);

            let (source, counter) = (&self.circuit.graph, &self.circuit.registers[register]);
            for node in source.cone([counter.next]) {
                if let Op::Mux(condition, _, restart) = source.op(node)
                    && let Some((compared, _)) = source.split_constant(Binary::Less, condition)
                    && compared == counter.node
                    && source.value(restart).is_some()
                {
                    self.wraps.insert(condition, assumption);
                }
            }
        }
    }

    /// A still register that is given a constant must hold it already. Says whether there were any.
    fn fix_constants(&mut self, logic: &[Node], levels: &[Option<bool>], still: &[bool]) -> bool {
        self.settle(logic, levels);
        self.history.clear();
        let checks = self.checks.len();
        for index in (0..still.len()).filter(|&index| still[index]) {
            let next = self.now[self.circuit.registers[index].next.index()];
            let present = &mut self.registers[index];
            if self.graph.value(next).is_some() && self.graph.value(*present).is_none() {
                let check = self.graph.binary(Binary::Equal, *present, next);
                self.checks.push((check, Assumption::Still(index), 0));
                *present = next;
            }
        }
        self.checks.len() > checks
    }

    fn settle(&mut self, logic: &[Node], levels: &[Option<bool>]) {
        let (source, graph) = (&self.circuit.graph, &mut self.graph);
        let mut checks = self
            .history
            .last()
            .map(|last| last.1.clone())
            .unwrap_or_default();
        let mut changed = vec![false; source.len()];
        for &node in logic {
            let op = source.op(node);
            let is_state = matches!(op, Op::Register(_) | Op::Fed(..) | Op::Load { .. });
            let same_operands = !op.operands().any(|operand| changed[operand.index()]);
            if !is_state && same_operands && !self.history.is_empty() {
                continue;
            }
            let mut value = match op {
                Op::Register(index) => self.registers[index as usize],
                Op::Fed(_, place) => {
                    let word = graph.fed(self.history.len());
                    graph.field(word, -(place as i8), source.may(node))
                }
                Op::Load {
                    memory, address, ..
                } => {
                    let (memory, address) = (memory as usize, self.now[address.index()]);
                    graph.load(memory, self.versions[memory], address, source.may(node))
                }
                // A count that never passes its last value can only wrap on one clock of a pass.
                Op::Binary(Binary::Less, count, last) if self.wraps.contains_key(&node) => {
                    let [count, last] = [count, last].map(|side| self.now[side.index()]);
                    let is_past = graph.binary(Binary::Less, last, count);
                    let check = graph.not(is_past);
                    (self.checks).push((check, self.wraps[&node], self.history.len()));
                    let is_last = graph.binary(Binary::Equal, count, last);
                    graph.not(is_last)
                }
                op => graph.rebuild(op, |operand| self.now[operand.index()]),
            };
            if let Some(level) = levels[node.index()] {
                let check = graph.with_constant(Binary::Xor, value, u64::from(!level));
                checks.insert(node, check);
                value = graph.constant(level.into());
            }
            changed[node.index()] = value != self.now[node.index()];
            self.now[node.index()] = value;
        }
        self.history.push((self.now.clone(), checks));
    }

    /// Works backwards through the pass, since a value that no later clock uses may be wrong.
    fn check_levels_that_matter(
        &mut self,
        logic: &[Node],
        levels: &[Option<bool>],
        still: &[bool],
    ) {
        let circuit = self.circuit;
        let mut registers_matter = vec![true; still.len()];
        for (clock, (now, checks)) in self.history.iter().enumerate().rev() {
            let of = |node: Node| now[node.index()];
            let mut matters = vec![false; now.len()];
            let registers = (0..still.len()).filter(|&r| still[r] || registers_matter[r]);
            let writes = circuit.writes.iter().flat_map(|write| {
                let used = if of(write.enable) == Node::ZERO { 1 } else { 4 };
                write.operands().into_iter().take(used)
            });
            let roots = registers.map(|r| circuit.registers[r].next).chain(writes);
            for node in roots.chain(circuit.trace.iter().copied()) {
                matters[node.index()] = true;
            }
            matters[circuit.boot.index()] = true;
            for &node in logic.iter().rev() {
                if !matters[node.index()] {
                    continue;
                }
                if let Some(level) = levels[node.index()] {
                    let assumption = Assumption::Level(node, level);
                    self.checks.push((checks[&node], assumption, clock));
                }
                let op = circuit.graph.op(node);
                let deciding = match op {
                    Op::Mux(condition, a, _) if of(condition) == Node::ONE => Some([condition, a]),
                    Op::Mux(condition, _, b) if of(condition) == Node::ZERO => Some([condition, b]),
                    Op::Mux(_, a, b) if of(a) == of(b) => Some([a, b]),
                    Op::Binary(Binary::And, a, b) => [a, b]
                        .into_iter()
                        .filter(|&side| of(side) == Node::ZERO)
                        .min_by_key(|side| levels[side.index()].is_some())
                        .map(|side| [side; 2]),
                    _ => None,
                };
                for operand in op.operands() {
                    matters[operand.index()] |= deciding.is_none_or(|only| only.contains(&operand));
                }
            }
            let registers = circuit.registers.iter();
            registers_matter = registers.map(|r| matters[r.node.index()]).collect();
        }
    }

    /// The oldest terms go first, so that clocks share the part of the word that stays the same.
    fn trace(&mut self) -> Node {
        let terms = self.circuit.trace.iter();
        let mut terms: Vec<Node> = terms.map(|term| self.now[term.index()]).collect();
        terms.sort();
        self.graph.fold(Binary::Or, terms, Node::ZERO)
    }

    fn clock_registers(&mut self, still: &[bool]) {
        for (index, register) in self.circuit.registers.iter().enumerate() {
            let next = self.now[register.next.index()];
            if still[index] {
                let present = self.now[register.node.index()];
                let check = self.graph.binary(Binary::Equal, next, present);
                self.checks
                    .push((check, Assumption::Still(index), self.history.len() - 1));
            } else {
                self.registers[index] = next;
            }
        }
    }

    fn updates(&mut self, start: &[Node], still: &[bool], by_enable: bool) -> Vec<Statement> {
        let updates = (0..start.len()).map(|index| (index, start[index], self.registers[index]));
        let updates = updates.filter(|&(index, present, next)| present != next && !still[index]);
        if by_enable {
            program::under_enables(&mut self.graph, updates.collect(), false)
        } else {
            let set = |(register, _, next)| Statement::Set(register, next);
            updates.map(set).collect()
        }
    }

    fn stores(&mut self) -> Vec<Statement> {
        let ended = self.versions.clone();
        let mut stores = Vec::new();
        for write in &self.circuit.writes {
            let write = write.map(|node| self.now[node.index()]);
            if write.enable != Node::ZERO {
                let store = vec![Statement::Store(write, ended[write.memory])];
                stores.extend(Statement::choose(write.enable, [store, Vec::new()]));
                self.versions[write.memory] = ended[write.memory] + 1;
            }
        }
        stores
    }
}

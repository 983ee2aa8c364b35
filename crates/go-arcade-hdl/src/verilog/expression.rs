//! Nodes as Verilog expressions.
//!
//! Every wire is unsigned, and every operator's operands have the width of its result. Verilog
//! therefore never widens anything, and each step wraps round as it does in Rust.

use std::collections::HashMap;

use super::names::{literal, range, select};
use super::registers::Register;
use crate::circuit::graph::{Arithmetic, Comparison, Graph, Node, NodeId, Reduction};
use crate::source::NetId;

/// An expression of more nodes than this gets a wire of its own.
const LARGEST_INLINE: usize = 40;

/// Prints the expressions of one module.
pub struct Printer<'a> {
    graph: &'a Graph,
    nets: &'a HashMap<NetId, String>,
    registers: &'a [Register<'a>],
    named: HashMap<NodeId, String>,
    /// Nodes that need a wire but are no signal's value, operands first.
    temporaries: Vec<NodeId>,
}

impl<'a> Printer<'a> {
    /// `roots` are all the expressions that will be printed. `wires` are those that are the value
    /// of a declared wire, whose name can stand for them. Wires that it adds are named from `prefix`.
    pub fn new(
        graph: &'a Graph,
        nets: &'a HashMap<NetId, String>,
        registers: &'a [Register<'a>],
        prefix: &str,
        roots: &[NodeId],
        wires: &[(NodeId, NetId)],
    ) -> Self {
        let mut printer = Self {
            graph,
            nets,
            registers,
            named: HashMap::new(),
            temporaries: Vec::new(),
        };
        let is_simple = |id: NodeId| matches!(graph[id], Node::Constant(..) | Node::Net(_));
        for &(node, net) in wires.iter().filter(|(node, _)| !is_simple(*node)) {
            printer
                .named
                .entry(node)
                .or_insert_with(|| nets[&net].clone());
        }
        let nodes = graph.cone(roots.iter().copied());
        // Verilog selects bits only from a name, so that counts as more than one use.
        let mut uses: HashMap<NodeId, usize> = HashMap::new();
        roots
            .iter()
            .for_each(|&root| *uses.entry(root).or_default() += 1);
        for &id in &nodes {
            let (operands, selected) = match graph[id] {
                Node::Slice(source, _) => printer
                    .selection(id)
                    .map_or((vec![source], Some(source)), |(word, index)| {
                        (vec![word, index], Some(word))
                    }),
                ref node => (node.operands(), None),
            };
            operands
                .into_iter()
                .chain(selected)
                .for_each(|operand| *uses.entry(operand).or_default() += 1);
        }
        let mut sizes: HashMap<NodeId, usize> = HashMap::new();
        for id in nodes.into_iter().filter(|&id| !is_simple(id)) {
            let size = 1 + graph[id]
                .operands()
                .iter()
                .map(|operand| sizes.get(operand).unwrap_or(&1))
                .sum::<usize>();
            let reads_better_inline = match graph[id] {
                Node::Slice(..) => printer.selection(id).is_none(),
                Node::Compare { right, .. } => size <= 4 && graph.value(right).is_some(),
                _ => false,
            };
            let is_shared = uses.get(&id).is_some_and(|&count| count > 1) && !reads_better_inline;
            if printer.named.contains_key(&id) {
                continue;
            } else if is_shared
                || size > LARGEST_INLINE && !roots.contains(&id) && uses.contains_key(&id)
            {
                printer.temporaries.push(id);
                printer
                    .named
                    .insert(id, format!("{prefix}{}", printer.temporaries.len()));
            } else {
                sizes.insert(id, size);
            }
        }
        printer
    }

    /// The word and index of a bit that can be written `word[index]`, which is never out of range.
    fn selection(&self, id: NodeId) -> Option<(NodeId, NodeId)> {
        let graph = self.graph;
        let Node::Slice(shifted, 0) = graph[id] else {
            return None;
        };
        let Node::Arithmetic(Arithmetic::ShiftRight, word, index) = graph[shifted] else {
            return None;
        };
        let is_exact = graph.width(index) < 16 && graph.width(word) == 1 << graph.width(index);
        (graph.width(id) == 1
            && is_exact
            && graph.value(word).is_none()
            && !matches!(graph[word], Node::Slice(..)))
        .then_some((word, index))
    }

    /// The declarations of the wires that the printer has added.
    pub fn temporaries(&self) -> String {
        let declare = |&id: &NodeId| {
            format!(
                "    wire {}{} ={};\n",
                range(self.graph.width(id)),
                self.named[&id],
                self.layout(id, 2)
            )
        };
        self.temporaries.iter().map(declare).collect()
    }

    /// What follows the `=` that gives `target` the value `id`.
    pub fn assigned(&self, target: &str, id: NodeId) -> String {
        match self.named.get(&id) {
            Some(name) if name != target => format!(" {name}"),
            _ => self.layout(id, 2),
        }
    }

    /// A node's own definition after a space, or for a chain of choices, on a line for each.
    fn layout(&self, id: NodeId, indent: usize) -> String {
        let inner_mux = |id: NodeId| {
            matches!(self.graph[id], Node::Mux { .. }) && !self.named.contains_key(&id)
        };
        let flat = self.definition(id);
        if let Node::Concat(parts) = &self.graph[id]
            && parts.iter().any(|&part| inner_mux(part))
        {
            let margin = format!("\n{}", "    ".repeat(indent));
            let line = |&part: &NodeId| {
                let text = if inner_mux(part) {
                    self.layout(part, indent)
                } else {
                    self.inline(part)
                };
                format!("{margin}{}", text.trim_start())
            };
            return format!(
                " {{{}}}",
                parts.iter().rev().map(line).collect::<Vec<_>>().join(",\n")
            );
        }
        let Node::Mux {
            then, otherwise, ..
        } = self.graph[id]
        else {
            return format!(" {flat}");
        };
        if !inner_mux(then) && !inner_mux(otherwise) && flat.len() < 60 {
            return format!(" {flat}");
        }
        let (margin, mut text, mut rest) = ("    ".repeat(indent), String::new(), id);
        while let (
            Node::Mux {
                condition,
                then,
                otherwise,
            },
            true,
        ) = (&self.graph[rest], rest == id || inner_mux(rest))
        {
            let value = if inner_mux(*then) {
                format!(
                    "({})",
                    self.layout(*then, indent + 1).trim_start_matches(' ')
                )
            } else {
                self.branch(*then)
            };
            text += &format!("\n{margin}{} ? {value} :", self.branch(*condition));
            rest = *otherwise;
        }
        format!("{text}\n{margin}{}", self.branch(rest))
    }

    /// A whole expression, on one line.
    pub fn inline(&self, id: NodeId) -> String {
        self.named
            .get(&id)
            .cloned()
            .unwrap_or_else(|| self.definition(id))
    }

    /// An operand of `?:`, which binds less tightly than any other operator.
    fn branch(&self, id: NodeId) -> String {
        if matches!(self.graph[id], Node::Mux { .. }) {
            self.operand(id)
        } else {
            self.inline(id)
        }
    }

    /// An operand, in brackets if it has an operator of its own.
    fn operand(&self, id: NodeId) -> String {
        let has_operator = matches!(
            self.graph[id],
            Node::Arithmetic(..) | Node::Compare { .. } | Node::Reduce(..) | Node::Mux { .. }
        );
        if has_operator && !self.named.contains_key(&id) {
            format!("({})", self.definition(id))
        } else {
            self.inline(id)
        }
    }

    fn definition(&self, id: NodeId) -> String {
        let width = self.graph.width(id);
        let signed = |id| format!("$signed({})", self.inline(id));
        match self.graph[id] {
            Node::Constant(ref value, ref name) if name.is_empty() => literal(value, width),
            Node::Constant(ref value, ref name) => format!(
                "{} /* = {} */",
                literal(value, width),
                name.escape_default()
            ),
            Node::Net(net) => self.nets[&net].clone(),
            Node::Not(operand) => format!("~{}", self.operand(operand)),
            Node::Arithmetic(Arithmetic::SignedMultiply, left, right) => {
                format!("$unsigned({} * {})", signed(left), signed(right))
            }
            Node::Arithmetic(operator, left, right) => {
                let continues = |id: NodeId| matches!(self.graph[id], Node::Arithmetic(inner, ..) if inner == operator);
                let is_associative =
                    matches!(operator, Arithmetic::And | Arithmetic::Or | Arithmetic::Xor);
                let left = if continues(left) {
                    self.inline(left)
                } else {
                    self.operand(left)
                };
                let right = if continues(right) && is_associative {
                    self.inline(right)
                } else {
                    self.operand(right)
                };
                format!("{left} {} {right}", arithmetic_symbol(operator))
            }
            Node::Compare {
                comparison,
                signed: true,
                left,
                right,
            } => format!(
                "{} {} {}",
                signed(left),
                comparison_symbol(comparison),
                signed(right)
            ),
            Node::Compare {
                comparison,
                left,
                right,
                ..
            } => format!(
                "{} {} {}",
                self.operand(left),
                comparison_symbol(comparison),
                self.operand(right)
            ),
            Node::Reduce(reduction, operand) => {
                let symbol = match reduction {
                    Reduction::Any => '|',
                    Reduction::All => '&',
                    Reduction::Parity => '^',
                };
                // `^~x` would be another operator.
                if matches!(self.graph[operand], Node::Not(_)) {
                    format!("{symbol}({})", self.inline(operand))
                } else {
                    format!("{symbol}{}", self.operand(operand))
                }
            }
            Node::Slice(source, low) => match self.selection(id) {
                Some((word, index)) => format!("{}[{}]", self.inline(word), self.inline(index)),
                None => {
                    let holds = |register: &&Register| self.graph[source] == Node::Net(register.q);
                    let field = self
                        .registers
                        .iter()
                        .find(holds)
                        .and_then(|it| it.field(low, width));
                    field.unwrap_or_else(|| select(&self.inline(source), low, width))
                }
            },
            Node::Concat(ref parts) => format!(
                "{{{}}}",
                parts
                    .iter()
                    .rev()
                    .map(|&part| self.inline(part))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            Node::Repeat(bit) => format!("{{{width}{{{}}}}}", self.inline(bit)),
            Node::Mux {
                condition,
                then,
                otherwise,
            } => format!(
                "{} ? {} : {}",
                self.branch(condition),
                self.branch(then),
                self.branch(otherwise)
            ),
        }
    }
}

fn arithmetic_symbol(operator: Arithmetic) -> &'static str {
    match operator {
        Arithmetic::Add => "+",
        Arithmetic::Subtract => "-",
        Arithmetic::Multiply | Arithmetic::SignedMultiply => "*",
        Arithmetic::And => "&",
        Arithmetic::Or => "|",
        Arithmetic::Xor => "^",
        Arithmetic::ShiftLeft => "<<",
        Arithmetic::ShiftRight => ">>",
    }
}

fn comparison_symbol(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    }
}

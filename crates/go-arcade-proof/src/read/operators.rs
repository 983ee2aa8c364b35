//! Yosys's cells that remember nothing, as its `simlib.v` describes them.

use go_arcade_toolchain::json::Cell;

use super::Reader;
use crate::graph::{Bit, Graph, HIGH, LOW};
use crate::words::{inverse, resized};

impl Reader<'_> {
    /// The value of port `Y`, if the kind is known.
    pub(super) fn operator(&mut self, cell: &Cell) -> Option<Vec<Bit>> {
        let [a, b, select] = ["A", "B", "S"].map(|port| self.word(cell, port));
        let width = cell.port("Y").len();
        let signed = cell.flag("A_SIGNED") && (b.is_empty() || cell.flag("B_SIGNED"));
        let (left, right) = (resized(&a, width, signed), resized(&b, width, signed));
        let graph = &mut self.graph;
        Some(match cell.kind.as_str() {
            "$pos" | "$buf" => left,
            "$not" => inverse(&left),
            "$and" => graph.bitwise(&left, &right, Graph::and),
            "$or" => graph.bitwise(&left, &right, Graph::or),
            "$xor" => graph.bitwise(&left, &right, Graph::xor),
            "$xnor" => inverse(&graph.bitwise(&left, &right, Graph::xor)),
            "$add" => graph.add(&left, &right, LOW).0,
            "$sub" => graph.add(&left, &inverse(&right), HIGH).0,
            "$neg" => graph.add(&right, &inverse(&left), HIGH).0,
            "$alu" => return self.adder(cell, &left, &right),
            "$mux" => graph.choose(select[0], &b, &a),
            "$pmux" => {
                let cases = select.iter().zip(b.chunks(width.max(1)));
                cases.fold(a, |rest, (&select, case)| graph.choose(select, case, &rest))
            }
            "$bmux" => {
                let column = |bit| a.iter().copied().skip(bit).step_by(width).collect();
                let columns: Vec<Vec<_>> = (0..width).map(column).collect();
                columns
                    .iter()
                    .map(|column| graph.look_up(column, &select))
                    .collect()
            }
            "$demux" => {
                let word = |index| {
                    let chosen = graph.spells(&select, index);
                    graph.choose(chosen, &a, &vec![LOW; a.len()])
                };
                (0..1 << select.len()).flat_map(word).collect()
            }
            "$shl" | "$sshl" | "$shr" | "$sshr" | "$shift" | "$shiftx" => {
                shift(graph, cell, &a, &b)
            }
            kind => resized(&[test(graph, kind, &a, &b, signed)?], width, false),
        })
    }

    fn adder(&mut self, cell: &Cell, left: &[Bit], right: &[Bit]) -> Option<Vec<Bit>> {
        let [carry, invert] = ["CI", "BI"].map(|pin| self.pin(cell, pin));
        let right = self.graph.choose(invert, &inverse(right), right);
        let (sum, carries) = self.graph.add(left, &right, carry);
        let differences = self.graph.bitwise(left, &right, Graph::xor);
        self.drive(cell.port("CO"), &carries).ok()?;
        self.drive(cell.port("X"), &differences).ok()?;
        Some(sum)
    }
}

/// The operators whose result is one bit.
fn test(graph: &mut Graph, kind: &str, a: &[Bit], b: &[Bit], signed: bool) -> Option<Bit> {
    // With its sign inverted, a signed number compares as an unsigned one.
    let [left, right] = [a, b].map(|word| {
        let width = a.len().max(b.len()).max(1);
        let mut word = resized(word, width, signed);
        word[width - 1] = word[width - 1] ^ signed;
        word
    });
    Some(match kind {
        "$eq" | "$eqx" => graph.equal(&left, &right),
        "$ne" | "$nex" => !graph.equal(&left, &right),
        "$lt" => graph.less(&left, &right),
        "$ge" => !graph.less(&left, &right),
        "$gt" => graph.less(&right, &left),
        "$le" => !graph.less(&right, &left),
        "$reduce_and" => graph.all(a),
        "$reduce_or" | "$reduce_bool" => graph.any(a),
        "$reduce_xor" => a.iter().fold(LOW, |odd, &bit| graph.xor(odd, bit)),
        "$reduce_xnor" => a.iter().fold(HIGH, |even, &bit| graph.xor(even, bit)),
        "$logic_not" => !graph.any(a),
        "$logic_or" => graph.any(&[a, b].concat()),
        "$logic_and" => {
            let both = [graph.any(a), graph.any(b)];
            graph.all(&both)
        }
        _ => return None,
    })
}

fn shift(graph: &mut Graph, cell: &Cell, a: &[Bit], amount: &[Bit]) -> Vec<Bit> {
    let kind = cell.kind.as_str();
    let signed = cell.flag("A_SIGNED") && kind != "$shiftx";
    let word = resized(a, a.len().max(cell.port("Y").len()), signed);
    match (kind, amount.last()) {
        ("$shl" | "$sshl", _) => graph.shift(&word, amount, -1, LOW),
        ("$sshr", _) if signed => graph.shift(&word, amount, 1, *word.last().unwrap_or(&LOW)),
        ("$shift" | "$shiftx", Some(&is_negative)) if cell.flag("B_SIGNED") => {
            let negated = graph
                .add(&vec![LOW; amount.len()], &inverse(amount), HIGH)
                .0;
            let left = graph.shift(&word, &negated, -1, LOW);
            let right = graph.shift(&word, amount, 1, LOW);
            graph.choose(is_negative, &left, &right)
        }
        _ => graph.shift(&word, amount, 1, LOW),
    }
}

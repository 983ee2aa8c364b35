//! Seeded random blocks, compiled with the real macros. Every other one is in plain Rust.
//! Set `FIRST_SEED` to try other blocks.

use std::fmt::Write;
use std::ops::Range;

use crate::support::case::Case;
use crate::support::generator::{Generator, Type};
use crate::support::plain_generator;
use crate::support::rustc::compile;
use crate::support::tools::{Judge, assert_agree, run};

const SHARED_ITEMS: &str = "
    #[derive(Clone, Copy, Debug, PartialEq, LogicState)]
    pub enum Mode { Rest, Walk, Run }
    #[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
    pub struct Pair { low: Bits<3>, on: Bit, high: Bits<8> }
    const ONE: u64 = 1;";

const MAIN: &str = r#"
    mod support { #[macro_use] pub mod case { include!("case.rs"); } }
    fn save(case: support::case::Case) {
        std::fs::create_dir_all(format!("cases/{}", case.name)).unwrap();
        for (file, text) in &case.files {
            std::fs::write(format!("cases/{}/{file}", case.name), text).unwrap();
        }
    }"#;

struct BlockWriter {
    source: Generator,
    /// What may be assigned, as source text.
    targets: Vec<(String, Type)>,
}

impl BlockWriter {
    fn block(seed: u64) -> String {
        let inputs = [
            ("a", Type::Bits(8)),
            ("b", Type::Bits(8)),
            ("n", Type::Bits(3)),
            ("flag", Type::Bit),
            ("sa", Type::Signed(8)),
            ("w", Type::Bits(16)),
            ("row[1].q", Type::Bits(4)),
        ];
        let mut values: Vec<_> = inputs
            .map(|(name, ty)| (format!("self.{name}.val()"), ty))
            .into();
        let fields = [
            ("low", Type::Bits(3)),
            ("on", Type::Bit),
            ("high", Type::Bits(8)),
        ];
        values.extend(fields.map(|(name, ty)| (format!("self.pair.q.val().{name}"), ty)));
        let source = Generator {
            rng: fastrand::Rng::with_seed(seed),
            values,
            in_loop: false,
        };
        let mut writer = Self {
            source,
            targets: fields
                .map(|(name, ty)| (format!("self.pair.d.next.{name}"), ty))
                .into(),
        };

        let mut fields = "mode: DFF<Mode>, pair: DFF<Pair>, row: [DFF<Bits<4>>; 3], shown_mode: Signal<Out, Mode>, shown_pair: Signal<Out, Pair>, shown_row: [Signal<Out, Bits<4>>; 3],".to_owned();
        let mut body = "dff_setup!(self, clock, mode, pair, r);
            self.shown_mode.next = self.mode.q.val();
            self.shown_pair.next = self.pair.q.val();
            self.shown_r.next = self.r.q.val();
            for i in 0..3 {
                self.row[i].clock.next = self.clock.val();
                self.row[i].d.next = self.row[i].q.val();
                self.shown_row[i].next = self.row[i].q.val();
            }\n"
        .to_owned();
        let ty = writer.source.any_type();
        write!(fields, "r: DFF<{ty}>, shown_r: Signal<Out, {ty}>,").unwrap();
        writer.source.values.push(("self.r.q.val()".to_owned(), ty));
        writer.targets.push(("self.r.d.next".to_owned(), ty));
        for (name, direction) in [("t", "Local"), ("x", "Out"), ("y", "Out"), ("z", "Out")] {
            let ty = writer.source.any_type();
            write!(fields, "{name}: Signal<{direction}, {ty}>,").unwrap();
            writeln!(
                body,
                "self.{name}.next = {};",
                writer.source.expression(ty, 3).0
            )
            .unwrap();
            writer
                .source
                .values
                .push((format!("self.{name}.val()"), ty));
            writer.targets.push((format!("self.{name}.next"), ty));
        }
        body += &writer.statements(3, 2);
        format!(
            "block! {{ Seed{seed} {{ {fields} }}\n#[hdl_gen] fn update(&mut self) {{\n{body}}} }}\n"
        )
    }

    fn statements(&mut self, count: usize, depth: usize) -> String {
        (0..count).map(|_| self.statement(depth)).collect()
    }

    fn branch(&mut self, depth: usize) -> String {
        let count = self.source.pick(&[0, 1, 1, 1, 2]);
        format!("{{\n{}}}", self.statements(count, depth - 1))
    }

    fn condition(&mut self) -> String {
        self.source.expression(Type::Bit, 2).0
    }

    fn statement(&mut self, depth: usize) -> String {
        match self.source.rng.u8(if depth == 0 { 6..14 } else { 0..8 }) {
            0 => format!("if {} {}\n", self.condition(), self.branch(depth)),
            1 => format!(
                "if {} {} else if {} {} else {}\n",
                self.condition(),
                self.branch(depth),
                self.condition(),
                self.branch(depth),
                self.branch(depth)
            ),
            2 => {
                let subject = self.source.bits(2, 2).method("index()").0;
                let patterns = self.source.pick(&[
                    ["0x0", "1 | 2", "3"],
                    ["1..=2", "0..2", "9"],
                    ["2..", "3", "0"],
                ]);
                self.match_arms(&subject, &patterns, "_", depth)
            }
            3 => self.match_arms(
                "self.mode.q.val()",
                &["Mode::Walk", "Mode::Rest"],
                "_",
                depth,
            ),
            4 if !self.source.in_loop => {
                self.source.in_loop = true;
                let body = self.statements(2, depth - 1);
                self.source.in_loop = false;
                format!("for i in {} {{\n{body}}}\n", "1..=2_usize")
            }
            6 => format!(
                "if {} {{ self.mode.d.next = Mode::{}; }}\n",
                self.condition(),
                self.source.pick(&["Rest", "Walk", "Run"])
            ),
            7 => {
                let chosen = self.source.bits(1, 1).method("index()").0;
                format!(
                    "self.row[{}].d.next = {};\n",
                    if self.source.in_loop { "i" } else { &chosen },
                    self.source.bits(4, 2).0
                )
            }
            _ => {
                let (target, ty) =
                    self.targets[self.source.rng.usize(..self.targets.len())].clone();
                format!("{target} = {};\n", self.source.expression(ty, 2).0)
            }
        }
    }

    fn match_arms(&mut self, subject: &str, patterns: &[&str], last: &str, depth: usize) -> String {
        let mut arms = String::new();
        for pattern in patterns {
            let guard = if self.source.rng.u8(..4) == 0 {
                format!("if {}", self.condition())
            } else {
                String::new()
            };
            writeln!(arms, "{pattern} {guard} => {}", self.branch(depth)).unwrap();
        }
        format!(
            "match {subject} {{\n{arms}{last} => {}\n}}\n",
            self.branch(depth)
        )
    }
}

fn cases(seeds: Range<u64>) -> Vec<Case> {
    let mut program = format!("#![allow(warnings)]\n#[macro_use]{MAIN}");
    let mut calls = String::new();
    writeln!(program, "use go_arcade_hdl::prelude::*; {SHARED_ITEMS}").unwrap();
    program += plain_generator::SHARED_ITEMS;
    for seed in seeds.clone() {
        program += &[BlockWriter::block, plain_generator::Writer::block][seed as usize % 2](seed);
        writeln!(calls, "save(case!(Seed{seed}::default()));").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(
        folder.join("case.rs"),
        include_str!("support/case.rs").replace("//!", "//"),
    )
    .unwrap();
    let libraries = ["go_arcade_hdl", "fastrand", "tempfile"];
    let output = compile(
        folder,
        &format!("{program}fn main() {{ {calls} }}"),
        &libraries,
        &["-Ccodegen-units=4"],
    );
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    run(folder, folder.join("user").to_str().unwrap(), &[]);

    let entries = |folder: std::path::PathBuf| {
        folder.read_dir().unwrap().map(|entry| {
            entry
                .map(|entry| (entry.file_name().into_string().unwrap(), entry.path()))
                .unwrap()
        })
    };
    let read = |(name, folder)| Case {
        name,
        files: entries(folder)
            .map(|(name, path)| (name, std::fs::read_to_string(path).unwrap()))
            .collect(),
    };
    let mut cases: Vec<_> = entries(folder.join("cases")).map(read).collect();
    cases.sort_by_key(|case| case.name.clone());
    assert_eq!(cases.len(), seeds.count());
    cases
}

#[test]
fn a_few_random_blocks_agree() {
    assert_agree(&cases(0..16), &[Judge::Emulator]);
}

#[test]
#[ignore = "needs iverilog, verilator and yosys; run by make crosscheck"]
fn hundreds_of_random_blocks_agree() {
    const HALF: u64 = 160;
    let first = std::env::var("FIRST_SEED").map_or(16, |seed| seed.parse().unwrap());
    std::thread::scope(|threads| {
        for start in [first, first + HALF] {
            threads.spawn(move || {
                let cases = cases(start..start + HALF);
                // Yosys goes over every module again until the last stops changing.
                for batch in cases.chunks(20) {
                    assert_agree(batch, &[Judge::Verilator, Judge::Icarus, Judge::Netlist]);
                }
                assert_agree(&cases[..12], &[Judge::Gates]);
            });
        }
    });
}

//! What the source alone shows to be wrong is refused by the compiler, at its line.

use crate::support::rustc::compile;
use crate::support::tools::run;

const BLOCK: &str = "#[derive(LogicBlock)] struct Block {
    a: Signal<In, Bits<8>>, s: Signal<In, Signed<8>>, flag: Signal<In, Bit>, _count: u8,
    y: Signal<Out, Bits<8>>, z: Signal<Out, Signed<8>>, lit: Signal<Out, Bit> }
    fn double(x: Bits<8>) -> Bits<8> { x + x }
    impl Block { fn triple(x: Bits<8>) -> Bits<8> { x + x + x } fn help(&mut self, _: bool) {} }
    impl Logic for Block { #[hdl_gen] fn update(&mut self) {";

/// Statements, and the remedy that each is given.
const STATEMENTS: &[(&str, &str)] = &[
    (
        "self.y.next = self.a.val() / self.a.val();",
        "divide by a constant",
    ),
    (
        "self.y.next = double(self.a.val());",
        "put `#[hdl_gen]` on the function",
    ),
    (
        "self.y.next = Block::triple(self.a.val());",
        "put `#[hdl_gen]` on the function",
    ),
    (
        "self.help(self.flag.val());",
        "put `#[hdl_gen]` on the function",
    ),
    (
        "let _ = (self.a.val() as u8).pow(2);",
        "write its logic out",
    ),
    ("self._count = 1;", "keep state in a `DFF`"),
    (
        "for i in 0..self.a.val().index() {}",
        "write `for i in 0..N`",
    ),
    (
        "let n = self.a.val() as u8; for i in 0..n {}",
        "write `for i in 0..N`",
    ),
    (
        "while self.flag.val() {}",
        "use `for` over a constant range",
    ),
    (
        "#[cfg(test)] { self.lit.next = true; }",
        "write `if cfg!(...)`",
    ),
    (
        "let row = [self.a.val() as u8; 4]; let _ = row[1..].len();",
        "loop over the indices",
    ),
    (
        "let row = [self.a.val() as u8; 4]; let _: u8 = row.iter().sum();",
        "write a `for` loop",
    ),
    (
        "let row = [self.a.val() as u8; 4]; for x in row.iter().filter(|x| **x > 1) {}",
        "with an `if` inside",
    ),
    (
        "let f = |x: u8| self.a.val();",
        "write a `for`, a `match` or",
    ),
    ("let _ = vec![self.a.val()];", "write it out"),
    (
        "let mut speed = 1.5; self.y.next = 0;",
        "not a type that hardware has",
    ),
    (
        "let mut x = Some(self.a.val()); if let Some(ref mut y) = x {}",
        "match on `&mut value`",
    ),
    (
        "const BIG: u64 = 3; let mut x: u8 = BIG;",
        "convert it with `as`",
    ),
];

const STATE: &str = "#[derive(Clone, Copy, Debug, PartialEq, LogicState)]";
const STRUCT: &str = "#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]";

/// A derive, an item, and its remedy.
const ITEMS: &[(&str, &str, &str)] = &[
    (STATE, "enum E { A = 1, B }", "remove the `= ...`"),
    (
        STATE,
        "enum E { A(f32), B }",
        "not a type that hardware has",
    ),
    (STRUCT, "struct S { _a: Bit }", "rename it"),
    (
        STATE,
        "enum E<const N: usize> { A(Bits<N>) }",
        "use a `const`",
    ),
    (
        "#[derive(LogicBlock)]",
        "struct B(Signal<In, Bit>);",
        "a struct with named fields",
    ),
];

#[test]
fn every_refusal_comes_in_one_compile_with_its_line_and_a_remedy() {
    let mut source = format!("use go_arcade_hdl::prelude::*; {BLOCK}\n");
    let mut expected = Vec::new();
    for (code, remedy) in STATEMENTS {
        source += &format!("{{ {code} }}\n");
        expected.push((format!("user.rs:{}:", source.lines().count()), remedy));
    }
    source += "} }\n";
    for (number, (derive, code, remedy)) in ITEMS.iter().enumerate() {
        source += &format!("mod m{number} {{ use go_arcade_hdl::prelude::*; {derive} {code} }}\n");
        expected.push((format!("user.rs:{}:", source.lines().count()), remedy));
    }
    let folder = tempfile::tempdir().unwrap();
    let arguments = [
        "--crate-type=lib",
        "--emit=metadata",
        "--error-format=short",
    ];
    let errors = compile(folder.path(), &source, &["go_arcade_hdl"], &arguments).stderr;
    let errors = String::from_utf8(errors).unwrap();
    for (place, remedy) in expected {
        let is_found = errors
            .lines()
            .any(|line| line.starts_with(&place) && line.contains(remedy));
        assert!(is_found, "no `{remedy}` at {place} in:\n{errors}");
    }
}

#[test]
fn a_crate_with_no_other_dependency_compiles_without_warnings() {
    let source = "#![deny(warnings, missing_docs)] //! A user's crate.
        use go_arcade_hdl::prelude::*;
        #[derive(Clone, Copy, Debug, PartialEq, LogicState)] enum Way { Up, Down }
        #[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)] struct Move { way: Way }
        /// A block.
        #[derive(LogicBlock)] pub struct Lift { clock: Signal<In, Clock>, last: DFF<Move> }
        impl Logic for Lift { #[hdl_gen] fn update(&mut self) {
            dff_setup!(self, clock, last);
            self.last.d.next.way = if self.last.q.val().way == Way::Up { Way::Down } else { Way::Up };
        } }";
    let folder = tempfile::tempdir().unwrap();
    let output = compile(
        folder.path(),
        source,
        &["go_arcade_hdl"],
        &["--crate-type=lib", "--emit=metadata"],
    );
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_example_in_the_docs_runs() {
    let page = include_str!("../../../../docs/blocks.md");
    let example = page.split("```").nth(1).unwrap().trim_start_matches("rust");
    let source = format!("use go_arcade_hdl as go_arcade; fn main() {{ {example} }}");
    let folder = tempfile::tempdir().unwrap();
    let output = compile(folder.path(), &source, &["go_arcade_hdl"], &[]);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    run(
        folder.path(),
        folder.path().join("user").to_str().unwrap(),
        &[],
    );
}

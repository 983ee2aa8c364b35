//! Random blocks in plain Rust: variables, calls, jumps, arrays, patterns and integers. None panics.

mod values;

use fastrand::Rng;

pub const SHARED_ITEMS: &str = "
    #[derive(Clone, Copy, Debug, PartialEq, LogicState)]
    pub enum Shape { Dot, Line(u8), Frame { size: i8, filled: bool } }
    #[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
    pub struct State {
        byte: u8, signed: i16, wide: u32, on: bool, row: [u8; 3], maybe: Option<u8>, shape: Shape,
        bits: Bits<5>, lean: Signed<6>,
    }
    const STEP: u8 = 3;";

const FIELDS: [(&str, &str); 9] = [
    ("byte", "u8"),
    ("signed", "i16"),
    ("wide", "u32"),
    ("on", "bool"),
    ("row", ROW),
    ("maybe", MAYBE),
    ("shape", "Shape"),
    ("bits", "Bits<5>"),
    ("lean", "Signed<6>"),
];
const ROW: &str = "[u8; 3]";
const MAYBE: &str = "Option<u8>";
const NUMBERS: [&str; 11] = [
    "u8",
    "u8",
    "u8",
    "u16",
    "u32",
    "usize",
    "i8",
    "i16",
    "i32",
    "Bits<5>",
    "Signed<6>",
];

#[derive(Clone)]
struct Variable {
    name: String,
    ty: &'static str,
    is_mutable: bool,
}

pub struct Writer {
    rng: Rng,
    variables: Vec<Variable>,
    /// The statements that leave the loops and the function that this is in.
    jumps: Vec<String>,
    /// The seed, once the free function that it names may be called.
    function: Option<u64>,
    names: usize,
}

impl Writer {
    pub fn block(seed: u64) -> String {
        let mut writer = Self {
            rng: Rng::with_seed(seed),
            variables: Vec::new(),
            jumps: Vec::new(),
            function: None,
            names: 0,
        };
        writer.start(&[("a", "u8"), ("(N as u8)", "u8")], None, "return Some(a)");
        writer.declare("(*total)", "u8", true);
        let function = writer.body(2, MAYBE, 2);
        writer.function = Some(seed);
        writer.start(&[("a", "u8"), ("s", "i8")], Some("self"), "return a > 99");
        let method = writer.body(3, "bool", 2);
        let inputs = [
            ("a", "u8"),
            ("s", "i8"),
            ("w", "u16"),
            ("self.flag.val()", "bool"),
        ];
        writer.start(&inputs, Some("state"), "return");
        let (argument, statements) = (writer.value("u8", 1), writer.statements(3, 2));
        format!(
            "#[hdl_gen] fn function{seed}<const N: usize>(a: u8, total: &mut u8) -> {MAYBE} {function}
            #[hdl_gen] impl State {{ fn method{seed}(&mut self, a: u8, s: i8) -> bool {method} }}
            #[hdl_gen] impl Seed{seed} {{
                fn keep(&mut self, state: &State) {{ self.state.d.next = *state; self.shown.next = *state; }}
            }}
            block! {{ Seed{seed} {{ state: DFF<State>, shown: Signal<Out, State> }}
            #[hdl_gen] fn update(&mut self) {{
                dff_setup!(self, clock, state);
                let (a, s, w) = (self.a.val() as u8, self.sa.val() as i8, self.w.val() as u16);
                let mut state = self.state.q.val();
                let argument = {argument};
                state.on ^= state.method{seed}(argument, s);
                self.keep(&state);
                {statements}
                self.keep(&state);
            }} }}\n"
        )
    }

    fn start(&mut self, parameters: &[(&str, &'static str)], state: Option<&str>, exit: &str) {
        self.variables.clear();
        self.jumps = vec![exit.to_owned()];
        for (name, ty) in parameters {
            self.declare(name, ty, false);
        }
        for (state, (field, ty)) in state.into_iter().cycle().zip(FIELDS) {
            self.declare(&format!("{state}.{field}"), ty, true);
        }
    }

    fn declare(&mut self, name: &str, ty: &'static str, is_mutable: bool) {
        self.variables.retain(|hidden| hidden.name != name);
        let name = name.to_owned();
        self.variables.push(Variable {
            name,
            ty,
            is_mutable,
        });
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn find(&mut self, wanted: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let found: Vec<_> = self
            .variables
            .iter()
            .filter(|each| wanted(each))
            .cloned()
            .collect();
        (!found.is_empty()).then(|| self.pick(&found))
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// Runs `write` with more names in scope.
    fn scoped(
        &mut self,
        names: &[(&str, &'static str, bool)],
        write: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let outside = (self.variables.clone(), self.jumps.clone());
        for &(name, ty, is_mutable) in names {
            self.declare(name, ty, is_mutable);
        }
        let code = write(self);
        (self.variables, self.jumps) = outside;
        code
    }

    fn body(&mut self, count: usize, ty: &'static str, depth: usize) -> String {
        self.scoped(&[], |writer| {
            format!(
                "{{ {} {} }}",
                writer.statements(count, depth),
                writer.value(ty, depth)
            )
        })
    }

    fn statements(&mut self, count: usize, depth: usize) -> String {
        (0..count).map(|_| self.statement(depth) + "\n").collect()
    }

    fn branch(&mut self, names: &[(&str, &'static str, bool)], depth: usize) -> String {
        let count = self.rng.usize(1..=2);
        self.scoped(names, |writer| {
            format!("{{ {} }}", writer.statements(count, depth - 1))
        })
    }

    /// A branch that may not name what is borrowed for it.
    fn borrowing(
        &mut self,
        owner: &str,
        borrow: (&str, &'static str, bool),
        depth: usize,
    ) -> String {
        self.scoped(&[], |writer| {
            writer.variables.retain(|variable| variable.name != owner);
            writer.branch(&[borrow], depth)
        })
    }

    fn statement(&mut self, depth: usize) -> String {
        let (name, jumps) = (self.fresh(), self.jumps.clone());
        let (jump, pointee) = (self.pick(&jumps), format!("(*{name})"));
        let target = self
            .find(|variable| variable.is_mutable)
            .expect("something can change");
        let Variable {
            name: place, ty, ..
        } = &target;
        match (self.rng.u8(if depth == 0 { 8..16 } else { 0..16 }), *ty) {
            (0, _) => format!(
                "if {} {} else {}",
                self.value("bool", 2),
                self.branch(&[], depth),
                self.branch(&[], depth)
            ),
            (1, _) => format!(
                "if let Some({name} @ 3..=200) = {} && {} {}",
                self.value(MAYBE, 1),
                self.value("bool", 1),
                self.branch(&[(&name, "u8", false)], depth)
            ),
            (2, _) => {
                let arms = [("u8", false), ("i8", true)]
                    .map(|(ty, is_mutable)| self.branch(&[(&name, ty, is_mutable)], depth));
                format!(
                    "match {} {{ Shape::Line({name}) if {name} > {} => {} Shape::Frame {{ size: mut {name}, filled: true }} => {} _ => {} }}",
                    self.value("Shape", 1),
                    self.value("u8", 0),
                    arms[0],
                    arms[1],
                    self.branch(&[], depth)
                )
            }
            (3 | 4, _) => self.scoped(&[], |writer| {
                writer
                    .jumps
                    .extend(["break", "continue"].map(|jump| format!("{jump} '{name}")));
                let items = writer.value(ROW, 1);
                let items =
                    writer.pick(&["0..2_u8".to_owned(), format!("{items}.into_iter().rev()")]);
                format!(
                    "'{name}: for {name} in {items} {}",
                    writer.branch(&[(&name, "u8", false)], depth)
                )
            }),
            (5..8, ROW) => format!(
                "for {name} in &mut {place} {}",
                self.borrowing(place, (&pointee, "u8", true), depth)
            ),
            (5..8, MAYBE) => format!(
                "if let Some({name}) = &mut {place} {}",
                self.borrowing(place, (&pointee, "u8", true), depth)
            ),
            (5..8, "u8" | "i16" | "Bits<5>") => {
                let steps = ["wrapping_add(3)", "wrapping_sub(1)"].map(str::to_owned);
                let varying = format!(
                    "wrapping_{}({})",
                    self.pick(&["add", "sub"]),
                    self.value(ty, 0)
                );
                let [first, second] = [(); 2].map(|()| {
                    let step = self.pick(&[&steps[0], &steps[1], &varying]);
                    format!(
                        "if {} {{ {place} = {place}.{step}; }}",
                        self.value("bool", 1)
                    )
                });
                format!("{first} {} {second}", self.pick(&["", "else"]))
            }
            (8, _) => format!("if {} {{ {jump}; }}", self.value("bool", 1)),
            (9, _) => {
                let source = self.value(MAYBE, 1);
                self.declare(&name, "u8", false);
                format!("let Some({name}) = ({source}) else {{ {jump} }};")
            }
            (10, _) => {
                let other = self.pick(&NUMBERS);
                let values = [self.value(ty, 1), self.value(other, 1)];
                self.declare(&name, ty, true);
                // Each of these hides the last.
                self.declare("again", other, false);
                format!(
                    "let (mut {name}, again): ({ty}, {other}) = ({}, {});",
                    values[0], values[1]
                )
            }
            (11 | 12, "u8") if self.function.is_some() => {
                let (argument, seed) = (self.value("u8", 1), self.function.unwrap());
                self.declare(&name, MAYBE, false);
                format!(
                    "let {name} = function{seed}::<{}>({argument}, &mut {place});",
                    self.rng.u8(..)
                )
            }
            (11..14, ROW) => format!(
                "{place}[{} % 3] ^= {};",
                self.value("usize", 0),
                self.value("u8", 1)
            ),
            (11..14, "Bits<5>" | "Signed<6>") => {
                let operand = [self.value(ty, 1), "STEP".to_owned(), "2".to_owned()];
                format!(
                    "{place} {} {};",
                    self.pick(&["+=", "-=", "*="]),
                    self.pick(&operand)
                )
            }
            (13, _) if NUMBERS.contains(ty) => format!(
                "{place} {};",
                self.pick(&["/= 3", "%= 10", ">>= 1", "<<= 2", "|= 9"])
            ),
            _ => format!("{place} = {};", self.value(ty, 2)),
        }
    }
}

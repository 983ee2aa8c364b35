//! Random expressions as Rust source, with only the brackets that Rust needs.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Bit,
    Bits(usize),
    Signed(usize),
}

impl std::fmt::Display for Type {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Bit => write!(formatter, "Bit"),
            Self::Bits(width) => write!(formatter, "Bits<{width}>"),
            Self::Signed(width) => write!(formatter, "Signed<{width}>"),
        }
    }
}

/// Rust's operators, from those that bind least.
const LEVELS: [&[&str]; 10] = [
    &["if"],
    &["||"],
    &["&&"],
    COMPARISONS,
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*"],
];
const COMPARISONS: &[&str] = &["==", "!=", "<", "<=", ">", ">="];
const PREFIX: usize = LEVELS.len();
const ATOM: usize = PREFIX + 1;

/// Source text, and how tightly its outermost operator binds.
pub struct Code(pub String, usize);

impl Code {
    fn at_least(self, level: usize) -> String {
        if self.1 < level {
            format!("({})", self.0)
        } else {
            self.0
        }
    }

    pub fn method(self, call: &str) -> Self {
        Self(format!("{}.{call}", self.at_least(ATOM)), ATOM)
    }

    fn prefix(self, operator: &str) -> Self {
        Self(format!("{operator}{}", self.at_least(PREFIX)), PREFIX)
    }

    fn inside(self, function: &str) -> Self {
        Self(format!("{function}({})", self.0), ATOM)
    }

    fn binary(self, operator: &str, right: Self) -> Self {
        let level = LEVELS
            .iter()
            .position(|level| level.contains(&operator))
            .unwrap();
        let left = self.at_least(level + usize::from(COMPARISONS.contains(&operator)));
        Self(
            format!("{left} {operator} {}", right.at_least(level + 1)),
            level,
        )
    }
}

pub struct Generator {
    pub rng: Rng,
    /// What may be read, as source text.
    pub values: Vec<(String, Type)>,
    /// Whether `i`, which is below 3, is in scope.
    pub in_loop: bool,
}

impl Generator {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn width(&mut self) -> usize {
        self.pick(&[1, 2, 3, 4, 8, 8, 8, 9, 16, 16, 32, 40])
    }

    pub fn any_type(&mut self) -> Type {
        match self.rng.u8(..6) {
            0 => Type::Bit,
            1 => Type::Signed(self.pick(&[4, 8, 16])),
            _ => Type::Bits(self.width()),
        }
    }

    pub fn expression(&mut self, ty: Type, depth: usize) -> Code {
        let known: Vec<_> = self
            .values
            .iter()
            .filter(|(_, other)| *other == ty)
            .collect();
        if !known.is_empty() && (depth == 0 || self.rng.u8(..6) == 0) {
            return Code(known[self.rng.usize(..known.len())].0.clone(), ATOM);
        }
        let below = depth.saturating_sub(1);
        if depth > 0 && self.rng.u8(..16) == 0 {
            let [condition, then, otherwise] =
                [Type::Bit, ty, ty].map(|ty| self.expression(ty, below).0);
            return Code(
                format!("if {condition} {{ {then} }} else {{ {otherwise} }}"),
                0,
            );
        }
        match ty {
            Type::Bit => self.bit(below),
            Type::Bits(width) if depth == 0 => {
                let source = self.pick(&[8, 16]);
                self.bits(source, 0)
                    .inside(&format!("bit_cast::<{width}, {source}>"))
            }
            Type::Bits(width) => self.bits_operation(width, below),
            Type::Signed(width) if depth == 0 => self.bits(width, 0).inside("signed_cast"),
            Type::Signed(width) => self.signed_operation(width, below),
        }
    }

    pub fn bits(&mut self, width: usize, depth: usize) -> Code {
        self.expression(Type::Bits(width), depth)
    }

    fn literal(&mut self, width: usize) -> Code {
        let top = (1u64 << width.min(63)) - 1;
        let any = self.rng.u64(..=top);
        let value = self.pick(&[0, 1, top, top / 2 + 1, any, any]);
        let text = match self.rng.u8(..6) {
            0 => format!("{value:#x}"),
            1 => format!("(ONE * {value})"),
            2 if self.in_loop && width > 1 => "(i as u64)".to_owned(),
            _ => value.to_string(),
        };
        Code(text, ATOM)
    }

    fn operand(&mut self, width: usize, depth: usize) -> Code {
        if self.rng.u8(..5) < 2 {
            self.literal(width)
        } else {
            self.bits(width, depth)
        }
    }

    /// A `usize` below `limit`.
    fn index(&mut self, limit: usize, depth: usize) -> String {
        let width = limit.ilog2() as usize;
        match self.rng.u8(..5) {
            0 if self.in_loop && limit >= 3 => "i".to_owned(),
            1 if width > 1 => format!(
                "{}.index() + {}.index()",
                self.plain(width - 1),
                self.plain(width - 1)
            ),
            2 if width > 0 => self.bits(width, depth).method("index()").0,
            _ => self.rng.usize(..limit).to_string(),
        }
    }

    fn plain(&mut self, width: usize) -> String {
        self.bits(width, 0).0
    }

    fn bit(&mut self, depth: usize) -> Code {
        let (width, comparison) = (self.width(), self.pick(COMPARISONS));
        match self.rng.u8(..10) {
            0 => self.expression(Type::Bit, depth).prefix("!"),
            1 | 2 => {
                let operator = self.pick(&["&&", "||", "&", "|", "^", "==", "!="]);
                self.expression(Type::Bit, depth)
                    .binary(operator, self.expression(Type::Bit, depth))
            }
            3 => self
                .bits(width, depth)
                .method(self.pick(&["any()", "all()", "xor()"])),
            4 => self
                .bits(width, depth)
                .method(&format!("get_bit({})", self.index(width, depth))),
            5 => {
                let ty = Type::Signed(self.pick(&[4, 8, 16]));
                let literal = Code(format!("({}).into()", self.rng.i8(-7..8)), ATOM);
                let right = if self.rng.bool() {
                    literal
                } else {
                    self.expression(ty, depth)
                };
                self.expression(ty, depth).binary(comparison, right)
            }
            6 => {
                let [left, right] = [8, 4].map(|width| self.bits(width, depth).method("to_u64()"));
                left.binary(self.pick(&["+", "*", "<<", ">>", "^", "&"]), right)
                    .binary(comparison, self.literal(9))
            }
            _ => self
                .bits(width, depth)
                .binary(comparison, self.operand(width, depth)),
        }
    }

    fn bits_operation(&mut self, width: usize, depth: usize) -> Code {
        let (other, operator) = (
            self.width(),
            self.pick(&["+", "+", "-", "-", "&", "|", "^"]),
        );
        match self.rng.u8(..15) {
            0 => self.bits(width, depth).prefix("!"),
            1 => self
                .bits(other, depth)
                .inside(&format!("bit_cast::<{width}, {other}>")),
            2 => self.bits(other, depth).method(&format!(
                "get_bits::<{width}>({})",
                self.index(other, depth)
            )),
            3 => {
                let (index, bit) = (
                    self.index(width, depth),
                    self.expression(Type::Bit, depth).0,
                );
                self.bits(width, depth)
                    .method(&format!("replace_bit({index}, {bit})"))
            }
            4 | 5 => {
                let amount_width = self.pick(&[1, 3, 4]);
                self.bits(width, depth)
                    .binary(self.pick(&["<<", ">>"]), self.operand(amount_width, depth))
            }
            6 => self
                .bits(width, depth)
                .binary("+", self.expression(Type::Bit, depth)),
            7 => self
                .expression(Type::Signed(width), depth)
                .inside("unsigned_cast"),
            8 if width > 1 => {
                let low = self.rng.usize(1..width);
                Code(
                    format!(
                        "join_bits::<{width}, _, _>({}, {})",
                        self.bits(width - low, depth).0,
                        self.bits(low, depth).0
                    ),
                    ATOM,
                )
            }
            9 if width == 32 => self.bits(16, depth).binary("*", self.bits(16, depth)),
            10 => self
                .literal(width)
                .inside(&format!("bits::<{width}>"))
                .binary(operator, self.bits(width, depth)),
            _ => self
                .bits(width, depth)
                .binary(operator, self.operand(width, depth)),
        }
    }

    fn signed_operation(&mut self, width: usize, depth: usize) -> Code {
        let (ty, other) = (Type::Signed(width), self.pick(&[4, 8, 16]));
        match self.rng.u8(..7) {
            0 => self.expression(ty, depth).prefix("-"),
            1 => self.bits(width, depth).inside("signed_cast"),
            2 | 3 => self
                .expression(Type::Signed(other), depth)
                .inside(&format!("signed_bit_cast::<{width}, {other}>")),
            4 => self.expression(Type::Signed(other), depth).method(&format!(
                "get_bits::<{width}>({})",
                self.index(other, depth)
            )),
            5 if width == 32 => self
                .expression(Type::Signed(16), depth)
                .binary("*", self.expression(Type::Signed(16), depth)),
            _ => self
                .expression(ty, depth)
                .binary(self.pick(&["+", "-"]), self.expression(ty, depth)),
        }
    }
}

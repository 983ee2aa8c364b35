//! Random expressions of a given type.

use super::{MAYBE, NUMBERS, ROW, Writer};

impl Writer {
    /// An expression that needs no brackets round it.
    pub(super) fn value(&mut self, ty: &'static str, depth: usize) -> String {
        if (depth == 0 || self.rng.u8(..5) == 0)
            && let Some(known) = self.find(|variable| variable.ty == ty)
        {
            return known.name;
        }
        let below = depth.saturating_sub(1);
        match (self.rng.u8(..if depth == 0 { 1 } else { 12 }), ty) {
            (9, _) => format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.value("bool", below),
                self.value(ty, below),
                self.value(ty, below)
            ),
            (10, _) => {
                let [some, none] = [&[("found", "u8", false)][..], &[]]
                    .map(|names| self.scoped(names, |it| it.value(ty, below)));
                format!(
                    "(match {} {{ Some(found) if found != 7 => {some}, _ => {none} }})",
                    self.value(MAYBE, below)
                )
            }
            (11, _) => {
                let (name, value) = (self.fresh(), self.value("u8", below));
                let result = self.scoped(&[(&name, "u8", false)], |it| it.value(ty, below));
                format!("({{ let {name} = {value}; {result} }})")
            }
            (_, "bool") => self.condition(below, depth == 0),
            (_, ROW) => format!(
                "[{}, STEP, {}]",
                self.value("u8", below),
                self.value("u8", below)
            ),
            (0..4, MAYBE) => format!(
                "{}.then_some({})",
                self.value("bool", below),
                self.value("u8", below)
            ),
            (4..6, MAYBE) => format!("Some({})", self.value("u8", below)),
            (_, MAYBE) => format!(
                "{}.checked_{}({})",
                self.value("u8", below),
                self.pick(&["add", "sub"]),
                self.value("u8", below)
            ),
            (0..4, "Shape") => format!("Shape::Line({})", self.value("u8", below)),
            (4, "Shape") => "Shape::Dot".to_owned(),
            (_, "Shape") => format!(
                "(Shape::Frame {{ size: {}, filled: {} }})",
                self.value("i8", below),
                self.value("bool", below)
            ),
            (0, _) => {
                let source = self
                    .find(|variable| NUMBERS.contains(&variable.ty))
                    .expect("there is `a`");
                format!("({} as {ty})", source.name)
            }
            (1, "u8") => format!("{}[{} % 3]", self.value(ROW, below), self.value("usize", 0)),
            (2, "u8") => format!("{}.unwrap_or(STEP)", self.value(MAYBE, below)),
            _ => self.arithmetic(ty, below),
        }
    }

    fn arithmetic(&mut self, ty: &'static str, depth: usize) -> String {
        let (left, is_signed) = (self.value(ty, depth), ty.starts_with(['i', 'S']));
        let right = if self.rng.bool() {
            self.value(ty, depth)
        } else {
            format!("({} as {ty})", self.rng.u8(..16))
        };
        // A wide product is slow to check, and no different.
        let verbs = if ["u8", "i8", "Bits<5>", "Signed<6>"].contains(&ty) {
            &["add", "sub", "mul"][..]
        } else {
            &["add", "sub"]
        };
        match self.rng.u8(..10) {
            0 => format!("{left}.{}({right})", self.pick(&["min", "max"])),
            1 => format!("{left}.clamp({}, 20)", if is_signed { -9 } else { 2 }),
            2 => format!("({left}.abs_diff({right}) as {ty})"),
            3 => format!(
                "({left} {} {})",
                self.pick(&["/", "%"]),
                self.pick(&[1, 2, 3, 8, 10, 12])
            ),
            4 => format!(
                "({left} {} ({} & 7))",
                self.pick(&["<<", ">>"]),
                self.value("u8", 0)
            ),
            5 if is_signed => format!(
                "({left} / 2).{}()",
                self.pick(&["abs", "signum", "wrapping_neg"])
            ),
            6 => format!("({left} % 8 * 3 + {right} / 16 % 2)"),
            _ => format!(
                "{left}.{}_{}({right})",
                self.pick(&["wrapping", "saturating"]),
                self.pick(verbs)
            ),
        }
    }

    fn condition(&mut self, depth: usize, is_leaf: bool) -> String {
        let ty = self.pick(&NUMBERS);
        match self.rng.u8(..if is_leaf { 3 } else { 9 }) {
            0 => format!(
                "({} {} {})",
                self.value(ty, depth),
                self.pick(&["<", ">=", "!="]),
                self.rng.u8(..30)
            ),
            1 => format!(
                "({} {} {})",
                self.value(ty, depth),
                self.pick(&["<", "<=", ">"]),
                self.value(ty, depth)
            ),
            2 => format!(
                "({}).contains(&{})",
                self.pick(&["2..20", "5..=30", "9.."]),
                self.value(ty, depth)
            ),
            3 => {
                let test = self.scoped(&[("each", "u8", false)], |it| {
                    format!("each > {}", it.value("u8", depth))
                });
                format!(
                    "{}.iter().{}(|&each| {test})",
                    self.value(ROW, depth),
                    self.pick(&["any", "all"])
                )
            }
            4 => format!(
                "matches!({}, Shape::Dot | Shape::Frame {{ size: ..0, .. }})",
                self.value("Shape", depth)
            ),
            5 => format!("matches!({}, 0 | 4..=17)", self.value(ty, depth)),
            6 => {
                let ty = self.pick(&[MAYBE, "Shape", ROW]);
                format!("({} != {})", self.value(ty, depth), self.value(ty, depth))
            }
            _ => format!(
                "({} {} !{})",
                self.value("bool", depth),
                self.pick(&["&&", "||"]),
                self.value("bool", depth)
            ),
        }
    }
}

//! Lets `Bits` and `Signed` stand where Rust's integers do. They are RustHDL's types, so the source
//! has to change instead: constants are fitted to them here, and operators are marked for
//! `operators`. For any other type, each change compiles to what was written.

use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    BinOp, Block, Expr, ExprBinary, ExprMatch, ExprMethodCall, Ident, Lit, Local, Macro, Pat,
    RangeLimits, Stmt, Type, parse_quote,
};

use crate::names::Names;
use crate::operators::{self, Mark};
use crate::shapes::{
    builds_a_value, cases, gives_a_bool, is_number_pattern, is_primitive_type, is_untyped,
    starts_with_a_call,
};
use crate::syntax::{
    arguments, assigning, bindings, ends_in_into, expand_matches, hidden, last_name,
    macro_as_expression, without_brackets, wrap,
};

/// How the names start of the methods whose arguments have the receiver's type.
const ARITHMETIC: [&str; 7] = [
    "min",
    "max",
    "clamp",
    "abs",
    "wrapping",
    "saturating",
    "checked",
];

/// Which parts of a value have a type from the place where it stands: a bit for each of a tuple's.
#[derive(Clone, Copy, PartialEq)]
struct Typed(u64);

const TYPED: Typed = Typed(!0);
const UNTYPED: Typed = Typed(0);

impl Typed {
    fn when(is_typed: bool) -> Self {
        if is_typed { TYPED } else { UNTYPED }
    }

    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn part(self, position: usize) -> Self {
        Self::when(self.0 >> (position % 64) & 1 == 1)
    }
}

pub struct Conveniences {
    names: Names,
    /// Constant variables that may be `Bits` or `Signed`, so that sums of them need help too.
    unusual: Vec<Ident>,
}

impl Conveniences {
    pub fn apply(names: Names, body: &mut Block) {
        let unusual = Vec::new();
        Self { names, unusual }.block(body, TYPED);
    }

    fn has_unusual(&self, number: &Expr) -> bool {
        match without_brackets(number) {
            Expr::Path(name) => self.unusual.iter().any(|each| name.path.is_ident(each)),
            Expr::Binary(both) => self.has_unusual(&both.left) || self.has_unusual(&both.right),
            Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Index(syn::ExprIndex { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. }) => self.has_unusual(expr),
            _ => false,
        }
    }

    /// Whether this is a constant that may be an integer. A call's type may depend on where it
    /// stands, so it is left alone.
    fn is_number(&self, expr: &Expr) -> bool {
        let has_shape = match without_brackets(expr) {
            Expr::Lit(literal) => matches!(literal.lit, Lit::Int(_)),
            Expr::Path(name) => {
                let is_variable = |name| self.names.lookup(name).is_some();
                name.path.get_ident().is_some_and(is_variable)
                    || !last_name(&name.path).contains(char::is_lowercase)
            }
            Expr::Unary(unary) => self.is_number(&unary.expr),
            Expr::Binary(binary) => !gives_a_bool(binary.op) && self.is_number(&binary.left),
            Expr::Field(field) => self.is_number(&field.base),
            Expr::Index(element) => self.is_number(&element.expr),
            Expr::Cast(cast) => is_primitive_type(&cast.ty),
            Expr::MethodCall(call) => call.method == "len",
            _ => false,
        };
        has_shape && self.names.is_constant(expr)
    }

    fn expr(&mut self, expr: &mut Expr, typed: Typed) {
        if let Some(plainer) = self.plainer(expr) {
            *expr = plainer;
        }
        if !self.is_number(expr) {
            return self.inside(expr, typed);
        }
        if self.has_unusual(expr) {
            self.inside(expr, UNTYPED);
        }
        if typed != UNTYPED {
            let function = if is_untyped(expr) {
                "fit_literal"
            } else {
                "fit"
            };
            wrap(expr, function, None);
        }
    }

    fn inside(&mut self, expr: &mut Expr, typed: Typed) {
        let (scope, varies) = (self.names.enter(), !self.names.is_constant(expr));
        match expr {
            Expr::Paren(inner) => self.expr(&mut inner.expr, typed),
            Expr::Block(inner) => self.block(&mut inner.block, typed),
            Expr::Tuple(tuple) => {
                for (position, part) in tuple.elems.iter_mut().enumerate() {
                    self.expr(part, typed.part(position));
                }
            }
            Expr::Array(array) => self.each(&mut array.elems, typed),
            Expr::Repeat(array) => self.expr(&mut array.expr, typed),
            Expr::Return(exit) => self.each(exit.expr.as_deref_mut(), TYPED),
            Expr::Assign(assignment) => {
                self.expr(&mut assignment.left, UNTYPED);
                self.expr(&mut assignment.right, TYPED);
            }
            Expr::Struct(literal) => {
                for field in &mut literal.fields {
                    field.colon_token = Some(Default::default());
                    self.expr(&mut field.expr, TYPED);
                }
                self.each(literal.rest.as_deref_mut(), UNTYPED);
            }
            Expr::Call(call) => {
                let typed = match &*call.func {
                    Expr::Path(function) if last_name(&function.path) == "Some" => typed,
                    Expr::Path(function) => Typed::when(varies || builds_a_value(&function.path)),
                    _ => Typed::when(varies),
                };
                self.each(&mut call.args, typed);
            }
            Expr::MethodCall(call) => {
                self.expr(&mut call.receiver, UNTYPED);
                let name = call.method.to_string();
                let is_generic = name == "zip" || name == "then_some";
                let is_rule = varies || starts_with_a_call(&call.receiver);
                let first_word = name.split('_').next().unwrap_or_default();
                self.each(
                    &mut call.args,
                    Typed::when(is_rule && !is_generic || ARITHMETIC.contains(&first_word)),
                );
            }
            Expr::Binary(binary) => self.binary(binary),
            Expr::Cast(cast) => {
                self.expr(&mut cast.expr, UNTYPED);
                cast.attrs.push(Mark::Plain.attribute());
            }
            Expr::Let(test) => {
                let is_constant = self.names.is_constant(&test.expr);
                self.subject(&mut test.expr, &[&test.pat]);
                // The names last until the end of the `if`'s first branch.
                return self.names.bind(&test.pat, is_constant);
            }
            Expr::If(choice) => {
                let otherwise = choice.else_branch.as_mut().map(|(_, body)| &mut **body);
                self.expr(&mut choice.cond, UNTYPED);
                let given = otherwise.iter().map(|body| self.given_by(body));
                let typed = given.fold(typed.or(self.given_by_end(&choice.then_branch)), Typed::or);
                self.block(&mut choice.then_branch, typed);
                self.names.leave(scope);
                self.each(otherwise, typed);
            }
            Expr::Match(choice) => self.arms(choice, typed),
            Expr::ForLoop(repeat) => {
                let is_counted = self.names.is_counted(&repeat.expr);
                self.expr(&mut repeat.expr, UNTYPED);
                self.names.bind(&repeat.pat, is_counted);
                self.block(&mut repeat.body, UNTYPED);
            }
            Expr::Closure(closure) if varies => {
                for parameter in &closure.inputs {
                    self.names.bind(parameter, false);
                }
                self.expr(&mut closure.body, UNTYPED);
            }
            Expr::Macro(call) => self.macro_arguments(&mut call.mac),
            Expr::Closure(_) | Expr::Const(_) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        if !matches!(expr, Expr::Binary(both) if matches!(both.op, BinOp::And(_))) {
            self.names.leave(scope);
        }
    }

    fn each<'a>(&mut self, all: impl IntoIterator<Item = &'a mut Expr>, typed: Typed) {
        for expr in all {
            self.expr(expr, typed);
        }
    }

    fn block(&mut self, block: &mut Block, typed: Typed) {
        let (scope, count) = (self.names.enter(), block.stmts.len());
        for (position, statement) in block.stmts.iter_mut().enumerate() {
            macro_as_expression(statement);
            match statement {
                Stmt::Local(local) => self.local(local),
                Stmt::Expr(expr, end) => {
                    let is_result = end.is_none() && position + 1 == count;
                    self.expr(expr, if is_result { typed } else { UNTYPED });
                }
                _ => {}
            }
        }
        self.names.leave(scope);
    }

    fn local(&mut self, local: &mut Local) {
        let is_constant = self.names.is_constant_let(local);
        if let Some(init) = &mut local.init {
            let is_usual = match &local.pat {
                Pat::Type(typed) => is_primitive_type(&typed.ty),
                _ => self.is_number(&init.expr) && !self.has_unusual(&init.expr),
            };
            if is_constant && !is_usual {
                let names = bindings(&local.pat).into_iter();
                self.unusual.extend(names.map(|name| name.ident.clone()));
            }
            self.expr(
                &mut init.expr,
                Typed::when(matches!(local.pat, Pat::Type(_))),
            );
            self.each(init.diverge.as_mut().map(|(_, body)| &mut **body), UNTYPED);
        }
        self.names.bind(&local.pat, is_constant);
    }

    /// The parts for which one branch of a choice gives the type that the others' constants take.
    fn given_by(&self, branch: &Expr) -> Typed {
        match branch {
            Expr::Block(inner) => self.given_by_end(&inner.block),
            Expr::If(choice) => {
                let otherwise = choice
                    .else_branch
                    .iter()
                    .map(|(_, body)| self.given_by(body));
                otherwise.fold(self.given_by_end(&choice.then_branch), Typed::or)
            }
            Expr::Match(choice) => {
                let arms = choice.arms.iter().map(|arm| self.given_by(&arm.body));
                arms.fold(UNTYPED, Typed::or)
            }
            Expr::Tuple(tuple) => {
                let parts = tuple.elems.iter().rev().map(|part| self.given_by(part));
                Typed(parts.fold(0, |above, part| above << 1 | u64::from(part != UNTYPED)))
            }
            Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Macro(_) => UNTYPED,
            _ => Typed::when(!ends_in_into(branch) && !self.names.is_constant(branch)),
        }
    }

    fn given_by_end(&self, block: &Block) -> Typed {
        match block.stmts.last() {
            Some(Stmt::Expr(value, None)) => self.given_by(value),
            _ => UNTYPED,
        }
    }

    fn arms(&mut self, choice: &mut ExprMatch, mut typed: Typed) {
        let (scope, is_constant) = (self.names.enter(), self.names.is_constant_match(choice));
        let patterns: Vec<_> = choice.arms.iter().map(|arm| &arm.pat).collect();
        self.subject(&mut choice.expr, &patterns);
        for arm in &choice.arms {
            self.names.bind(&arm.pat, is_constant);
            typed = typed.or(self.given_by(&arm.body));
            self.names.leave(scope);
        }
        for arm in &mut choice.arms {
            self.names.bind(&arm.pat, is_constant);
            self.each(arm.guard.as_mut().map(|(_, guard)| &mut **guard), UNTYPED);
            self.expr(&mut arm.body, typed);
            arm.comma = Some(Default::default());
            self.names.leave(scope);
        }
    }

    /// Where the patterns are numbers, `Bits` is matched as a `u64` and `Signed` as an `i64`.
    fn subject(&mut self, subject: &mut Expr, patterns: &[&Pat]) {
        let patterns: Vec<_> = patterns.iter().flat_map(|each| cases(each)).collect();
        match subject {
            Expr::Paren(inner) => self.subject(&mut inner.expr, &patterns),
            Expr::Tuple(tuple) => {
                let count = tuple.elems.len();
                for (position, part) in tuple.elems.iter_mut().enumerate() {
                    let parts = patterns.iter().filter_map(|pattern| match pattern {
                        Pat::Tuple(all) if all.elems.len() == count => Some(&all.elems[position]),
                        _ => None,
                    });
                    self.subject(part, &parts.collect::<Vec<_>>());
                }
            }
            _ => {
                self.expr(subject, UNTYPED);
                if patterns.into_iter().any(is_number_pattern) {
                    let mut call: ExprMethodCall = parse_quote!(subject.matchable());
                    wrap(subject, "Operand", None);
                    std::mem::swap(&mut *call.receiver, subject);
                    *subject = Expr::MethodCall(call);
                }
            }
        }
    }

    fn binary(&mut self, binary: &mut ExprBinary) {
        let sides = [&*binary.left, &*binary.right];
        let has_number = sides.iter().any(|side| self.is_number(side));
        let is_inferred = sides.into_iter().any(ends_in_into);
        self.each([&mut *binary.left, &mut *binary.right], UNTYPED);
        let mark = match assigning(binary.op).unwrap_or(binary.op) {
            BinOp::And(_) | BinOp::Or(_) => return,
            BinOp::Shl(_) | BinOp::Shr(_) => Mark::Plain,
            _ if has_number && !is_inferred => Mark::Mixed,
            BinOp::Mul(_) | BinOp::Div(_) | BinOp::Rem(_) if !is_inferred => Mark::Plain,
            _ if assigning(binary.op).is_some() => Mark::Plain,
            _ => return,
        };
        binary.attrs.push(mark.attribute());
    }

    fn macro_arguments(&mut self, call: &mut Macro) {
        let name = last_name(&call.path);
        let is_known = name.contains("assert") || name.contains("print");
        if let (true, Ok(mut arguments)) = (is_known, arguments(call)) {
            let condition = arguments.first().map(|first| quote!(#first).to_string());
            for argument in &mut arguments {
                // A named argument of a format string looks like an assignment.
                let value = match argument {
                    Expr::Assign(named) => &mut *named.right,
                    _ => argument,
                };
                self.expr(value, UNTYPED);
                operators::rewrite(value);
            }
            if let (true, 1, Some(source)) = (name.ends_with("assert"), arguments.len(), condition)
            {
                arguments.extend::<[Expr; 2]>([
                    parse_quote!("assertion failed: {}"),
                    parse_quote!(#source),
                ]);
            }
            call.tokens = arguments.into_token_stream();
        }
    }

    /// `matches!` as a `match`, and `(low..high).contains(&x)` as two comparisons.
    fn plainer(&self, expr: &Expr) -> Option<Expr> {
        let call = match expr {
            Expr::Macro(call) => return expand_matches(&call.mac),
            Expr::MethodCall(call) if call.method == "contains" => call,
            _ => return None,
        };
        let (Expr::Range(range), Some(item)) = (without_brackets(&call.receiver), call.args.get(0))
        else {
            return None;
        };
        let mut ends = range.start.iter().chain(&range.end);
        if self.names.is_constant(expr) && !ends.all(|end| self.is_number(end)) {
            return None;
        }
        let [low, high, value] = ["low", "high", "value"].map(hidden);
        let below = match range.limits {
            RangeLimits::Closed(_) => quote::quote_spanned!(call.span()=> <=),
            RangeLimits::HalfOpen(_) => quote::quote_spanned!(call.span()=> <),
        };
        let (start, end) = (range.start.iter(), range.end.iter());
        let tests = (start.clone().map(|_| quote!(#value >= #low)))
            .chain(end.clone().map(|_| quote!(#value #below #high)));
        Some(parse_quote!(({
            #(let #low = #start;)* #(let #high = #end;)*
            let #value = *#item;
            #(#tests &&)* true
        })))
    }
}

impl VisitMut for Conveniences {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expr(expr, UNTYPED);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, UNTYPED);
    }

    fn visit_type_mut(&mut self, _ty: &mut Type) {}

    fn visit_path_mut(&mut self, _path: &mut syn::Path) {}
}

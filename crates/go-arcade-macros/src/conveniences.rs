//! Lets `Bits` and `Signed` stand where Rust's integers do. They are RustHDL's types, so the source
//! has to change instead: constants are fitted to them here, and operators are marked for
//! `operators`. For any other type, each change compiles to what was written.

use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    BinOp, Block, Expr, ExprBinary, ExprMatch, ExprMethodCall, Lit, Local, Macro, Pat, RangeLimits,
    Stmt, Type, UnOp, parse_quote,
};

use crate::names::Names;
use crate::operators::{self, Mark};
use crate::syntax::{
    arguments, assigning, ends_in_into, expand_matches, hidden, is_capitalised, is_primitive,
    last_name, macro_as_expression, without_brackets, wrap,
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

pub struct Conveniences(pub Names);

impl Conveniences {
    pub fn body(&mut self, body: &mut Block) {
        self.block(body, true);
    }

    /// Whether this is a constant that may be an integer. A call's type may depend on where it
    /// stands, so it is left alone.
    fn is_number(&self, expr: &Expr) -> bool {
        let has_shape = match without_brackets(expr) {
            Expr::Lit(literal) => matches!(literal.lit, Lit::Int(_)),
            Expr::Path(name) => {
                let is_variable = |name| self.0.lookup(name).is_some();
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
        has_shape && self.0.is_constant(expr)
    }

    /// `is_typed` says that the place where `expr` stands gives it a type.
    fn expr(&mut self, expr: &mut Expr, is_typed: bool) {
        if let Some(plainer) = self.plainer(expr) {
            *expr = plainer;
        }
        if self.is_number(expr) {
            if is_typed {
                let function = if is_untyped(expr) {
                    "fit_literal"
                } else {
                    "fit"
                };
                wrap(expr, function, None);
            }
            return;
        }
        let (scope, varies) = (self.0.enter(), !self.0.is_constant(expr));
        match expr {
            Expr::Paren(inner) => self.expr(&mut inner.expr, is_typed),
            Expr::Block(inner) => self.block(&mut inner.block, is_typed),
            Expr::Tuple(tuple) => self.each(&mut tuple.elems, is_typed),
            Expr::Array(array) => self.each(&mut array.elems, is_typed),
            Expr::Repeat(array) => self.expr(&mut array.expr, is_typed),
            Expr::Return(exit) => self.each(exit.expr.as_deref_mut(), true),
            Expr::Assign(assignment) => {
                self.expr(&mut assignment.left, false);
                self.expr(&mut assignment.right, true);
            }
            Expr::Struct(literal) => {
                for field in &mut literal.fields {
                    field.colon_token = Some(Default::default());
                    self.expr(&mut field.expr, true);
                }
                self.each(literal.rest.as_deref_mut(), false);
            }
            Expr::Call(call) => {
                let is_typed = match &*call.func {
                    Expr::Path(function) if last_name(&function.path) == "Some" => is_typed,
                    Expr::Path(function) => varies || builds_a_value(&function.path),
                    _ => varies,
                };
                self.each(&mut call.args, is_typed);
            }
            Expr::MethodCall(call) => {
                self.expr(&mut call.receiver, false);
                let name = call.method.to_string();
                let is_generic = name == "zip" || name == "then_some";
                let is_rule = varies || starts_with_a_call(&call.receiver);
                let first_word = name.split('_').next().unwrap_or_default();
                self.each(
                    &mut call.args,
                    is_rule && !is_generic || ARITHMETIC.contains(&first_word),
                );
            }
            Expr::Binary(binary) => self.binary(binary),
            Expr::Cast(cast) => {
                self.expr(&mut cast.expr, false);
                cast.attrs.push(Mark::Plain.attribute());
            }
            Expr::Let(test) => {
                let is_constant = self.0.is_constant(&test.expr);
                self.subject(&mut test.expr, &[&test.pat]);
                // The names last until the end of the `if`'s first branch.
                return self.0.bind(&test.pat, is_constant);
            }
            Expr::If(choice) => {
                let otherwise = choice.else_branch.as_mut().map(|(_, body)| &mut **body);
                self.expr(&mut choice.cond, false);
                let is_typed = is_typed
                    || self.ends_in_variable(&choice.then_branch)
                    || otherwise.as_ref().is_some_and(|body| self.varies(body));
                self.block(&mut choice.then_branch, is_typed);
                self.0.leave(scope);
                self.each(otherwise, is_typed);
            }
            Expr::Match(choice) => self.arms(choice, is_typed),
            Expr::ForLoop(repeat) => {
                let is_counted = self.0.is_counted(&repeat.expr);
                self.expr(&mut repeat.expr, false);
                self.0.bind(&repeat.pat, is_counted);
                self.block(&mut repeat.body, false);
            }
            Expr::Closure(closure) if varies => {
                for parameter in &closure.inputs {
                    self.0.bind(parameter, false);
                }
                self.expr(&mut closure.body, false);
            }
            Expr::Macro(call) => self.macro_arguments(&mut call.mac),
            Expr::Closure(_) | Expr::Const(_) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        if !matches!(expr, Expr::Binary(both) if matches!(both.op, BinOp::And(_))) {
            self.0.leave(scope);
        }
    }

    fn each<'a>(&mut self, all: impl IntoIterator<Item = &'a mut Expr>, is_typed: bool) {
        for expr in all {
            self.expr(expr, is_typed);
        }
    }

    fn block(&mut self, block: &mut Block, is_typed: bool) {
        let (scope, count) = (self.0.enter(), block.stmts.len());
        for (position, statement) in block.stmts.iter_mut().enumerate() {
            macro_as_expression(statement);
            match statement {
                Stmt::Local(local) => self.local(local),
                Stmt::Expr(expr, end) => {
                    self.expr(expr, is_typed && end.is_none() && position + 1 == count);
                }
                _ => {}
            }
        }
        self.0.leave(scope);
    }

    fn local(&mut self, local: &mut Local) {
        let is_constant = self.0.is_constant_let(local);
        if let Some(init) = &mut local.init {
            self.expr(&mut init.expr, matches!(local.pat, Pat::Type(_)));
            self.each(init.diverge.as_mut().map(|(_, body)| &mut **body), false);
        }
        self.0.bind(&local.pat, is_constant);
    }

    /// Whether one branch of a choice gives the type that the others' constants are to take.
    fn varies(&self, branch: &Expr) -> bool {
        match branch {
            Expr::Block(inner) => self.ends_in_variable(&inner.block),
            Expr::If(choice) => {
                let otherwise = choice.else_branch.as_ref();
                self.ends_in_variable(&choice.then_branch)
                    || otherwise.is_some_and(|(_, body)| self.varies(body))
            }
            Expr::Match(choice) => choice.arms.iter().any(|arm| self.varies(&arm.body)),
            Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Macro(_) => false,
            _ => !ends_in_into(branch) && !self.0.is_constant(branch),
        }
    }

    fn ends_in_variable(&self, block: &Block) -> bool {
        matches!(block.stmts.last(), Some(Stmt::Expr(value, None)) if self.varies(value))
    }

    fn arms(&mut self, choice: &mut ExprMatch, mut is_typed: bool) {
        let (scope, is_constant) = (self.0.enter(), self.0.is_constant_match(choice));
        let patterns: Vec<_> = choice.arms.iter().map(|arm| &arm.pat).collect();
        self.subject(&mut choice.expr, &patterns);
        for arm in &choice.arms {
            self.0.bind(&arm.pat, is_constant);
            is_typed |= self.varies(&arm.body);
            self.0.leave(scope);
        }
        for arm in &mut choice.arms {
            self.0.bind(&arm.pat, is_constant);
            self.each(arm.guard.as_mut().map(|(_, guard)| &mut **guard), false);
            self.expr(&mut arm.body, is_typed);
            arm.comma = Some(Default::default());
            self.0.leave(scope);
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
                self.expr(subject, false);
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
        self.each([&mut *binary.left, &mut *binary.right], false);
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
                self.expr(value, false);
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
        if self.0.is_constant(expr) && !ends.all(|end| self.is_number(end)) {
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
        self.expr(expr, false);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block, false);
    }

    fn visit_type_mut(&mut self, _ty: &mut Type) {}

    fn visit_path_mut(&mut self, _path: &mut syn::Path) {}
}

pub fn is_primitive_type(ty: &Type) -> bool {
    match ty {
        Type::Path(name) => is_primitive(&last_name(&name.path)),
        Type::Group(inner) => is_primitive_type(&inner.elem),
        _ => matches!(ty, Type::Infer(_)),
    }
}

/// `Variant(..)` or `Type::function(..)`. Any other call of constants may be of a generic function,
/// which would leave its arguments with no type to take.
fn builds_a_value(function: &syn::Path) -> bool {
    let mut names = function.segments.iter().rev().take(2);
    !last_name(function).ends_with("from")
        && names.any(|name| is_capitalised(&name.ident.to_string()))
}

fn starts_with_a_call(receiver: &Expr) -> bool {
    match receiver {
        Expr::MethodCall(call) => starts_with_a_call(&call.receiver),
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(function) if builds_a_value(&function.path))
        }
        _ => false,
    }
}

fn gives_a_bool(operator: BinOp) -> bool {
    use BinOp::*;
    matches!(
        operator,
        And(_) | Or(_) | Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_)
    )
}

/// Whether only literals have a say in this number's type.
fn is_untyped(number: &Expr) -> bool {
    match without_brackets(number) {
        Expr::Lit(literal) => literal.lit.suffix().is_empty(),
        Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)) && is_untyped(&unary.expr),
        Expr::Binary(binary) => {
            let shifts = matches!(binary.op, BinOp::Shl(_) | BinOp::Shr(_));
            is_untyped(&binary.left) && (shifts || is_untyped(&binary.right))
        }
        _ => false,
    }
}

fn cases(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(any) => any.cases.iter().flat_map(cases).collect(),
        Pat::Paren(inner) => cases(&inner.pat),
        Pat::Ident(syn::PatIdent {
            subpat: Some((_, inner)),
            ..
        }) => cases(inner),
        _ => vec![pattern],
    }
}

fn is_number_pattern(pattern: &Pat) -> bool {
    let is_constant = |name: String| !name.contains(char::is_lowercase);
    match pattern {
        Pat::Lit(literal) => matches!(literal.lit, Lit::Int(_)),
        Pat::Ident(name) => is_constant(name.ident.to_string()),
        Pat::Path(name) => is_constant(last_name(&name.path)),
        _ => matches!(pattern, Pat::Range(_)),
    }
}

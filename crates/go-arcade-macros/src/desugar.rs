//! Says the rarer forms of Rust in the plainer ones that a twin records.

use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{
    BinOp, Expr, ExprAssign, ExprIf, ExprMethodCall, Macro, Stmt, parse_quote, parse_quote_spanned,
};

use crate::names::never_changes;
use crate::printing;
use crate::syntax::{arguments, expand_matches, hidden, last_name, macro_as_expression};

pub struct Desugar;

impl VisitMut for Desugar {
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        macro_as_expression(statement);
        visit_mut::visit_stmt_mut(self, statement);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        while let Some(plainer) = plainer(expr) {
            *expr = plainer;
        }
        if !matches!(expr, Expr::Closure(_) | Expr::Const(_)) {
            visit_mut::visit_expr_mut(self, expr);
        }
    }

    fn visit_item_mut(&mut self, _item: &mut syn::Item) {}
}

fn plainer(expr: &Expr) -> Option<Expr> {
    let item = hidden("item");
    match expr {
        Expr::Macro(call) if last_name(&call.mac.path) == "dbg" => {
            let value = &call.mac.tokens;
            Some(parse_quote!((#value)))
        }
        Expr::Macro(call) => (expand_matches(&call.mac).or_else(|| assertion(&call.mac)))
            .or_else(|| printing::as_call(&call.mac)),
        Expr::If(choice) => if_let(choice),
        Expr::MethodCall(call) => with_closure(call),
        Expr::Assign(assignment) => destructuring(assignment),
        Expr::Try(attempt) => {
            let option = &attempt.expr;
            Some(parse_quote!((match (#option) { Some(#item) => #item, None => return None })))
        }
        Expr::ForLoop(repeat) if !never_changes(&repeat.pat) => {
            let mut repeat = repeat.clone();
            let pattern = std::mem::replace(&mut *repeat.pat, parse_quote!(#item));
            let body = &mut repeat.body.stmts;
            body.insert(0, parse_quote!(let #pattern = #item;));
            Some(Expr::ForLoop(repeat))
        }
        _ => None,
    }
}

fn assertion(call: &Macro) -> Option<Expr> {
    let arguments: Vec<_> = arguments(call).ok()?.into_iter().collect();
    let name = last_name(&call.path);
    let (condition, message) = match (name.trim_start_matches("debug_"), &arguments[..]) {
        ("assert", [condition, message @ ..]) => (quote!(#condition), message),
        ("assert_eq", [left, right, message @ ..]) => (quote!((#left) == (#right)), message),
        ("assert_ne", [left, right, message @ ..]) => (quote!((#left) != (#right)), message),
        _ => return None,
    };
    let message = message.first().map_or_else(
        || {
            let source = condition.to_string().replace("__self", "self");
            format!("assertion failed: {source}").to_token_stream()
        },
        ToTokens::to_token_stream,
    );
    Some(parse_quote_spanned!(call.span()=> if !(#condition) { panic!(#message) }))
}

fn has_let(condition: &Expr) -> bool {
    match condition {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
            has_let(&both.left) || has_let(&both.right)
        }
        _ => matches!(condition, Expr::Let(_)),
    }
}

fn if_let(choice: &ExprIf) -> Option<Expr> {
    if !has_let(&choice.cond) {
        return None;
    }
    let then = &choice.then_branch;
    let otherwise = choice.else_branch.as_ref();
    let otherwise = otherwise.map_or_else(|| quote!({}), |(_, body)| quote!({ #body }));
    Some(match &*choice.cond {
        Expr::Let(test) => {
            let (pattern, subject) = (&test.pat, &test.expr);
            parse_quote_spanned!(test.span()=> match #subject { #pattern => #then, _ => #otherwise })
        }
        Expr::Binary(both) => {
            let (first, second) = (&both.left, &both.right);
            parse_quote!(if #first { if #second #then else #otherwise } else #otherwise)
        }
        _ => return None,
    })
}

/// A closure that is called on the spot is just its body.
fn with_closure(call: &ExprMethodCall) -> Option<Expr> {
    struct Returns(bool);
    impl Visit<'_> for Returns {
        fn visit_expr(&mut self, expr: &Expr) {
            self.0 |= matches!(expr, Expr::Return(_) | Expr::Try(_));
            syn::visit::visit_expr(self, expr);
        }
    }
    let (Some(Expr::Closure(closure)), 1) = (call.args.last(), call.args.len()) else {
        return None;
    };
    let mut returns = Returns(false);
    returns.visit_expr(&closure.body);
    let pattern = match closure.inputs.first().filter(|_| !returns.0)? {
        syn::Pat::Type(typed) => &*typed.pat,
        pattern => pattern,
    };
    let (source, body) = (&call.receiver, &closure.body);
    Some(match &*call.method.to_string() {
        "any" => parse_quote!(('__search: {
            for #pattern in (#source) { if (#body) { break '__search true; } }
            false
        })),
        "all" => parse_quote!(('__search: {
            for #pattern in (#source) { if !(#body) { break '__search false; } }
            true
        })),
        "is_some_and" => parse_quote!((match (#source) { Some(#pattern) => #body, None => false })),
        "is_none_or" => parse_quote!((match (#source) { Some(#pattern) => #body, None => true })),
        _ => return None,
    })
}

fn destructuring(assignment: &ExprAssign) -> Option<Expr> {
    let value = &assignment.right;
    let targets = match &*assignment.left {
        Expr::Infer(_) => return Some(parse_quote!({ let _ = #value; })),
        Expr::Tuple(tuple) => &tuple.elems,
        Expr::Array(array) => &array.elems,
        _ => return None,
    };
    let parts = (0..targets.len()).map(|position| format_ident!("{}{position}", hidden("part")));
    let (parts, targets): (Vec<_>, _) = (parts.collect(), targets.iter());
    let pattern = match &*assignment.left {
        Expr::Tuple(_) => quote!((#(#parts,)*)),
        _ => quote!([#(#parts),*]),
    };
    Some(parse_quote!({ let #pattern = #value; #(#targets = #parts;)* }))
}

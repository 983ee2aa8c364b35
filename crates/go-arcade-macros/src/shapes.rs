//! What the shape of an expression or a pattern tells of its type, which a macro cannot see.

use syn::{BinOp, Expr, Lit, Pat, Type, UnOp};

use crate::syntax::{is_capitalised, is_primitive, last_name, without_brackets};

pub fn is_primitive_type(ty: &Type) -> bool {
    match ty {
        Type::Path(name) => is_primitive(&last_name(&name.path)),
        Type::Group(inner) => is_primitive_type(&inner.elem),
        _ => matches!(ty, Type::Infer(_)),
    }
}

/// `Variant(..)` or `Type::function(..)`. Any other call of constants may be of a generic function,
/// which would leave its arguments with no type to take.
pub fn builds_a_value(function: &syn::Path) -> bool {
    let mut names = function.segments.iter().rev().take(2);
    !last_name(function).ends_with("from")
        && names.any(|name| is_capitalised(&name.ident.to_string()))
}

pub fn starts_with_a_call(receiver: &Expr) -> bool {
    match receiver {
        Expr::MethodCall(call) => starts_with_a_call(&call.receiver),
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(function) if builds_a_value(&function.path))
        }
        _ => false,
    }
}

pub fn gives_a_bool(operator: BinOp) -> bool {
    use BinOp::*;
    matches!(
        operator,
        And(_) | Or(_) | Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_)
    )
}

/// Whether only literals have a say in this number's type.
pub fn is_untyped(number: &Expr) -> bool {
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

pub fn cases(pattern: &Pat) -> Vec<&Pat> {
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

pub fn is_number_pattern(pattern: &Pat) -> bool {
    let is_constant = |name: String| !name.contains(char::is_lowercase);
    match pattern {
        Pat::Lit(literal) => matches!(literal.lit, Lit::Int(_)),
        Pat::Ident(name) => is_constant(name.ident.to_string()),
        Pat::Path(name) => is_constant(last_name(&name.path)),
        _ => matches!(pattern, Pat::Range(_)),
    }
}

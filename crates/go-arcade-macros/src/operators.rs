//! Writes out the operators that `conveniences` marked, and `dff_setup!` and `clock!`, in terms of
//! `hdl_support`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, BinOp, Expr, ExprBinary, ExprCast, Ident, parse_quote};

use crate::shapes::is_primitive_type;
use crate::syntax::{Clocking, assigning, clocking, hidden};

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Plain,
    /// One side is a constant, which takes the other's type.
    Mixed,
}

impl Mark {
    fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain_operator",
            Self::Mixed => "mixed_operator",
        }
    }

    pub fn attribute(self) -> Attribute {
        let name = hidden(self.name());
        parse_quote!(#[#name])
    }

    fn of(attributes: &[Attribute]) -> Option<Self> {
        let path = attributes.last()?.path();
        let mut marks = [Self::Plain, Self::Mixed].into_iter();
        marks.find(|mark| path.is_ident(mark.name()))
    }
}

pub struct Operators;

pub fn rewrite(expr: &mut Expr) {
    Operators.visit_expr_mut(expr);
}

impl VisitMut for Operators {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let written = match expr {
            Expr::Binary(binary) => Mark::of(&binary.attrs).map(|mark| operation(binary, mark)),
            Expr::Cast(cast) => Mark::of(&cast.attrs).map(|_| conversion(cast)),
            Expr::Macro(call) => clocking(&call.mac).map(connections),
            _ => None,
        };
        if let Some(written) = written {
            *expr = Expr::Verbatim(quote!((#written)));
        }
    }
}

fn operation(binary: &ExprBinary, mark: Mark) -> TokenStream {
    let (left, right) = (&binary.left, &binary.right);
    let Some(operator) = assigning(binary.op) else {
        return combine(quote!(#left), binary.op, quote!(#right), mark, true);
    };
    let [place, value] = ["place", "value"].map(hidden);
    let result = combine(quote!(*#place), operator, quote!(#value), mark, false);
    quote!({ let #value = #right; let #place = &mut (#left); *#place = #result; })
}

/// `may_widen` keeps RustHDL's product of 16 bits by 16, which has 32.
fn combine(
    left: TokenStream,
    operator: BinOp,
    right: TokenStream,
    mark: Mark,
    may_widen: bool,
) -> TokenStream {
    // With the operator's own span, a panic or a type error names the user's line.
    let span = operator.span();
    let [a, b] = ["__left", "__right"].map(|name| Ident::new(name, span));
    let lifted = quote_spanned!(span=> hdl_support::Operand(#a).lifted());
    let is_lacking = matches!(
        operator,
        BinOp::Mul(_) | BinOp::Div(_) | BinOp::Rem(_) | BinOp::Shl(_) | BinOp::Shr(_)
    );
    let first = if is_lacking { lifted } else { quote!(#a) };
    let both = quote_spanned!(span=> hdl_support::Operands(#left, #right));
    match (mark, operator) {
        (Mark::Mixed, _) => quote!(match #both.alike() { (#a, #b) => #first #operator #b }),
        (_, BinOp::Mul(_)) if may_widen => {
            quote!(match #both.factors() { (#a, #b) => #a #operator #b })
        }
        _ => quote!(match (#left, #right) { (#a, #b) => #first #operator #b }),
    }
}

fn conversion(cast: &ExprCast) -> TokenStream {
    let (value, keyword, ty) = (&cast.expr, cast.as_token, &cast.ty);
    let number = quote!(hdl_support::Operand(#value).matchable());
    if is_primitive_type(ty) {
        quote!(#number #keyword #ty)
    } else {
        quote_spanned!(ty.span()=> hdl_support::cast::<#ty>(#number #keyword i128))
    }
}

fn connections(clocking: Clocking) -> TokenStream {
    let (block, clock, each) = (clocking.block, clocking.clock, hidden("child"));
    let connect = clocking.children.iter().map(|child| {
        let span = child.span();
        let hold = (clocking.holds).then(|| quote_spanned!(span=> #each.d.next = #each.q.val();));
        let tick = quote_spanned!(span=> #each.clock.next = #block.#clock.val(););
        quote!(for #each in hdl_support::Children(&mut #block.#child).each() { #tick #hold })
    });
    quote!({ #(#connect)* })
}

//! `#[hdl_gen]`: each function as Rust, and its twin beside it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Block, Error, Expr, FnArg, Ident, ImplItem, Item, ReturnType, Signature, Type,
    Visibility, parse_quote,
};

use crate::conveniences::Conveniences;
use crate::desugar::Desugar;
use crate::names::Names;
use crate::operators::Operators;
use crate::syntax::{TWINS_SELF, hidden, replace_name};
use crate::twin::{self, function_twin, method_twin};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Update,
    /// In an `impl`, with or without `self`.
    Associated,
    Free,
}

pub fn expand(mut item: Item) -> TokenStream {
    KeepGrouping.visit_item_mut(&mut item);
    let twins = match &mut item {
        Item::Fn(function) => {
            let (signature, body) = (&function.sig, &mut *function.block);
            let is_update = signature.ident == "update"
                && signature.inputs.len() == 1
                && matches!(signature.output, ReturnType::Default);
            let mentions_self = |tokens: TokenStream| tokens.to_string().contains("Self");
            let kind = match signature.receiver() {
                Some(_) if is_update => Kind::Update,
                None if !mentions_self(quote!(#signature)) => Kind::Free,
                _ => Kind::Associated,
            };
            translate(kind, &function.attrs, &function.vis, signature, body)
        }
        Item::Impl(block) => {
            let is_inherent = block.trait_.is_none();
            let twins = block.items.iter_mut().filter_map(|item| {
                let ImplItem::Fn(function) = item else {
                    return None;
                };
                let kind = match is_inherent {
                    true => Kind::Associated,
                    false if function.sig.ident == "update" => Kind::Update,
                    false => {
                        let message = "a trait's method is not hardware: move it to an `impl` of the type itself";
                        return Some(Error::new_spanned(&function.sig, message).into_compile_error());
                    }
                };
                let (signature, body) = (&function.sig, &mut function.block);
                Some(translate(kind, &function.attrs, &function.vis, signature, body))
            });
            let twins = twins.collect();
            block.items.push(ImplItem::Verbatim(twins));
            quote!()
        }
        _ => Error::new_spanned(&item, "put `#[hdl_gen]` on a `fn` or an `impl`")
            .into_compile_error(),
    };
    // These lints are about what the macro wrote, or suggest what is not hardware.
    quote!(#[allow(
        unreachable_patterns, unused_imports, unused_parens, unused_braces,
        clippy::needless_range_loop, clippy::manual_range_contains, clippy::assign_op_pattern,
        clippy::manual_map, clippy::manual_filter, clippy::manual_find, clippy::manual_flatten,
        clippy::redundant_field_names, clippy::match_like_matches_macro, clippy::double_parens,
        clippy::nonminimal_bool, clippy::borrow_deref_ref, clippy::deref_addrof,
        clippy::manual_swap, clippy::manual_memcpy, clippy::manual_slice_fill
    )] #item #twins)
}

/// Gives the function its conveniences, and returns its twin.
fn translate(
    kind: Kind,
    attributes: &[Attribute],
    visibility: &Visibility,
    signature: &Signature,
    body: &mut Block,
) -> TokenStream {
    let names = || {
        let mut names = Names::new(kind == Kind::Update);
        for input in &signature.inputs {
            if let FnArg::Typed(parameter) = input {
                names.bind(&parameter.pat, false);
            }
        }
        names
    };
    let rename = |span| Ident::new(TWINS_SELF, span).into_token_stream();
    let renamed = replace_name(quote!(#body), "self", &rename);
    let mut copy: Block = parse_quote!(#renamed);
    KeepGrouping.visit_block_mut(&mut copy);
    Desugar.visit_block_mut(&mut copy);
    Conveniences::apply(names(), &mut copy);
    let record = twin::closure(signature, copy, Names::new(kind == Kind::Update));

    let mut conditional = Conditional(TokenStream::new());
    conditional.visit_block(body);
    let refusals = conditional.0;
    // The conveniences are traits, which a `const fn` cannot call.
    if signature.constness.is_none() {
        Conveniences::apply(names(), body);
        Operators.visit_block_mut(body);
        let import = parse_quote!(
            use hdl_support::conveniences::*;
        );
        body.stmts.insert(0, import);
    }
    let conditions = attributes.iter().filter(|each| each.path().is_ident("cfg"));
    let quiet = quote!(#(#conditions)* #[allow(warnings, clippy::all, clippy::pedantic)]);
    if kind == Kind::Update {
        return quote!(#quiet fn hdl(&self) -> hdl_support::Verilog {
            #refusals
            hdl_support::describe(self, #record)
        });
    }

    let (generics, bounds) = (&signature.generics, &signature.generics.where_clause);
    let parameters = signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(&parameter.ty),
        FnArg::Receiver(_) => None,
    });
    let mut result = match &signature.output {
        ReturnType::Default => parse_quote!(()),
        ReturnType::Type(_, ty) => (**ty).clone(),
    };
    NeverBorrowed.visit_type_mut(&mut result);
    let (name, receiver, owner) = match (kind, signature.receiver()) {
        (_, Some(_)) => (method_twin(&signature.ident), quote!(self,), quote!(Self)),
        (Kind::Free, _) => (hidden("twin"), quote!(), quote!(())),
        _ => (function_twin(&signature.ident), quote!(), quote!(())),
    };
    let twin = quote!(
        #[doc(hidden)] #quiet
        #visibility fn #name #generics(#receiver _: (#(#parameters,)*))
            -> hdl_support::Twin<#result, impl hdl_support::Record<#owner>> #bounds
        {
            #refusals
            hdl_support::twin::<_, #owner, _>(#record)
        }
    );
    if kind == Kind::Free {
        // A type of the same name goes wherever the function is imported.
        let name = &signature.ident;
        quote!(#[doc(hidden)] #quiet #visibility struct #name {} #quiet impl #name { #twin })
    } else {
        twin
    }
}

/// A twin has no receiver for its result to borrow from.
struct NeverBorrowed;

impl VisitMut for NeverBorrowed {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::Reference(reference) = ty {
            reference.lifetime.get_or_insert(parse_quote!('static));
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

/// The compiler forgets the invisible brackets round a `macro_rules!` argument once it has passed
/// through an attribute, so they become real ones.
struct KeepGrouping;

impl VisitMut for KeepGrouping {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Group(group) = expr {
            *expr = match &*group.expr {
                inner @ (Expr::Binary(_) | Expr::Unary(_) | Expr::Cast(_)) => {
                    parse_quote!((#inner))
                }
                inner => inner.clone(),
            };
        }
    }
}

/// Refuses each `#[cfg]`.
struct Conditional(TokenStream);

impl Visit<'_> for Conditional {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        if attribute.path().is_ident("cfg") {
            let message = "`#[hdl_gen]` cannot tell what `#[cfg]` leaves out: write `if cfg!(...)`";
            let error = Error::new_spanned(attribute, message);
            self.0.extend(error.into_compile_error());
        }
    }
}

//! Calls of functions, methods and macros.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, ExprPath, PathArguments, Token, parse_quote};

use super::{Twin, function_twin, method_twin, native};
use crate::operators;
use crate::syntax::{
    PRINT, arguments, clocking, hidden, is_capitalised, is_place, is_primitive, is_self, last_name,
    line, panics, start, wrap,
};

impl Twin {
    pub fn function_call(&mut self, expr: &mut Expr) -> TokenStream {
        let span = start(expr);
        let Expr::Call(call) = expr else {
            unreachable!("it is a call")
        };
        let is_variable = |name| self.names.lookup(name).is_some();
        let function = match &*call.func {
            Expr::Path(name) if name.path.is_ident(PRINT) => {
                *call.func = parse_quote!(::core::mem::drop);
                let pieces: Vec<_> = call.args.iter_mut().map(|each| self.piece(each)).collect();
                call.args = [Expr::Verbatim(tuple(&call.args))].into_iter().collect();
                let recorder = &self.recorder;
                return quote!(#recorder.print(&[#(#pieces),*]));
            }
            Expr::Path(name) if !name.path.get_ident().is_some_and(is_variable) => name.clone(),
            _ => {
                let message =
                    "a closure is not hardware: write a function, with `#[hdl_gen]` on it";
                return self.refuse(call, message);
            }
        };
        let name = last_name(&function.path);
        if let Some(wiring) = self.wiring(&name, call.args.iter_mut()) {
            return wiring;
        }
        let given = self.values(&mut call.args);
        let operator = match (&*name, given.len()) {
            ("join_bits", 2) => quote!(Join),
            ("unsigned_bit_cast", 1) => quote!(ZeroExtend),
            ("from", 1) => quote!(Into),
            (
                "bit_cast" | "signed_bit_cast" | "signed_cast" | "unsigned_cast" | "bits"
                | "signed" | "fit",
                1,
            ) => quote!(Fit),
            _ if is_capitalised(&name) => {
                let fields = (0..given.len()).map(|position| position.to_string());
                return self.build(expr, &name, fields.collect(), given);
            }
            _ => {
                let twin = self.twin_of(function, tuple(&call.args));
                *expr = Expr::Verbatim(twin);
                let ty = self.type_variable(span);
                wrap(expr, "called", Some(&ty));
                let (recorder, line) = (&self.recorder, line(span));
                return quote!(#recorder.call(#line, #ty, #name, None::<&()>, &[#(#given),*]));
            }
        };
        self.convert(expr, operator, given)
    }

    /// One piece of what `printing` has made of a `println!`. Rust formats a constant at once.
    fn piece(&mut self, piece: &mut Expr) -> TokenStream {
        let Expr::Reference(syn::ExprReference { expr: piece, .. }) = piece else {
            unreachable!("it is a reference")
        };
        let Expr::Tuple(piece) = &mut **piece else {
            unreachable!("it is to a tuple")
        };
        let text = piece.elems[0].clone();
        match piece.elems.get_mut(1) {
            None => quote!((#text, None)),
            Some(value) if self.names.is_constant(value) => {
                let value = native(value);
                quote!((&::std::format!(#text, #value), None))
            }
            Some(value) => {
                let value = self.value(value);
                quote!((#text, Some(#value)))
            }
        }
    }

    /// The dead call of a function's twin.
    fn twin_of(&mut self, mut function: ExprPath, arguments: TokenStream) -> TokenStream {
        let span = function.span();
        let segments = &mut function.path.segments;
        let owner = segments
            .iter()
            .nth_back(1)
            .map(|owner| owner.ident.to_string());
        let last = segments.last_mut().expect("a path has a name");
        let is_type = |name: String| is_capitalised(&name) || is_primitive(&name);
        if function.qself.is_some() || owner.is_some_and(is_type) {
            last.ident = function_twin(&last.ident);
            self.functions.insert(last.ident.clone());
            return quote!(#function(#arguments));
        }
        let generics = std::mem::replace(&mut last.arguments, PathArguments::None);
        // The inner import hides the outer one only if the function has a twin.
        quote_spanned!(span=> {
            use hdl_support::NoTwin as __callee;
            { use #function as __callee; __callee::twin #generics(#arguments) }
        })
    }

    pub fn method_call(&mut self, expr: &mut Expr) -> TokenStream {
        let (recorder, span) = (self.recorder.clone(), start(expr));
        let Expr::MethodCall(call) = expr else {
            unreachable!("it is a method call")
        };
        let (name, line) = (call.method.unraw().to_string(), line(call.method.span()));
        let ends = [&mut *call.receiver].into_iter().chain(&mut call.args);
        if let Some(wiring) = self.wiring(&name, ends) {
            return wiring;
        }
        match (&*name, call.args.len(), &mut *call.receiver) {
            ("val", 0, signal) => {
                let signal = self.signal(signal);
                return quote!(#recorder.signal(#line, #signal));
            }
            ("into", 0, source) => {
                let source = self.value(source);
                return self.convert(expr, quote!(Into), vec![source]);
            }
            ("matchable", 0, Expr::Call(operand)) => {
                let subject = self.values(&mut operand.args);
                return quote!(#recorder.matchable(#(#subject)*));
            }
            (_, _, source) if is_iterator(source) || starts_iterator(&name) => {
                return self.refuse(
                    &call.method,
                    "an iterator over what varies is hardware only in `for`, `any` and `all`: write a `for` loop",
                );
            }
            _ => {}
        }
        let refusals = self.refusals.clone().into_iter().count();
        let is_own = is_self(&call.receiver);
        let (receiver, place) = (hidden("receiver"), self.place(&mut call.receiver));
        let given = self.values(&mut call.args);
        if self.refusals.clone().into_iter().count() > refusals {
            return quote!({ let _ = [#place, #(#given),*]; hdl_support::MISSING });
        }
        let twin = method_twin(&call.method);
        self.methods.insert(twin.clone());
        let (generics, arguments) = (call.turbofish.take(), tuple(&call.args));
        call.args.clear();
        call.method = syn::Ident::new("as_hardware", call.method.span());
        // Only a block's own methods can be given the block, for its plain fields.
        let this = match is_own {
            true => hidden("this").into_token_stream(),
            false => {
                let owner = self.tie(expr);
                quote!(hdl_support::absent(#owner))
            }
        };
        let mut dead: syn::ExprMethodCall = parse_quote!(receiver.#twin #generics());
        dead.args.push(Expr::Verbatim(arguments));
        std::mem::swap(&mut *dead.receiver, expr);
        *expr = Expr::MethodCall(dead);
        let ty = self.type_variable(span);
        wrap(expr, "called", Some(&ty));
        quote!({
            let #receiver = #place;
            #recorder.call(#line, #ty, #name, #this, &[#receiver, #recorder.load(#receiver), #(#given),*])
        })
    }

    /// `Type::link(&mut a, &mut b)` or `a.link(&mut b)`, and likewise for `join`.
    fn wiring<'a>(
        &mut self,
        name: &str,
        ends: impl Iterator<Item = &'a mut Expr>,
    ) -> Option<TokenStream> {
        let ends = ends.map(|end| match end {
            Expr::Reference(reference) => &mut *reference.expr,
            _ => end,
        });
        let ends = <[_; 2]>::try_from(ends.collect::<Vec<_>>()).ok()?;
        let is_link = name == "link";
        if !(is_link || name == "join") || !ends.iter().all(|end| is_place(end)) {
            return None;
        }
        let ([this, other], recorder) = (ends.map(|end| self.place(end)), &self.recorder);
        Some(quote!(#recorder.wire(#is_link, #this, #other)))
    }

    /// The items that a `for` loop takes from an array that varies.
    pub fn sequence(&mut self, iterable: &mut Expr) -> TokenStream {
        let recorder = self.recorder.clone();
        let call = match iterable {
            Expr::Paren(inner) => return self.sequence(&mut inner.expr),
            Expr::MethodCall(_) if !is_iterator(iterable) => None,
            Expr::MethodCall(call) => Some(call),
            _ => None,
        };
        let Some(call) = call else {
            let array = self.value(iterable);
            return quote!(#recorder.items(#array));
        };
        let name = call.method.to_string();
        if starts_iterator(&name) {
            let array = self.place(&mut call.receiver);
            return match &*name {
                "iter" => quote!(#recorder.items(#recorder.load(#array))),
                "iter_mut" => quote!(#recorder.items(#recorder.borrow(#recorder.pointee(#array)))),
                _ => quote!(#recorder.items(#recorder.read(#array))),
            };
        }
        let source = self.sequence(&mut call.receiver);
        let argument = match (&*name, call.args.first_mut()) {
            ("enumerate" | "rev" | "copied" | "cloned", None) => quote!(hdl_support::UNIT),
            ("zip", Some(other)) => self.sequence(other),
            ("skip" | "take" | "step_by", Some(count)) if self.names.is_fixed(count) => {
                self.value(count)
            }
            _ => self.refuse(
                &call.method,
                "in hardware a loop can `enumerate`, `rev` and `zip`, and `skip`, `take` and `step_by` a constant: do this with an `if` inside it",
            ),
        };
        quote!(#recorder.adapt(#name, #source, #argument))
    }

    pub fn macro_call(&mut self, expr: &mut Expr) -> TokenStream {
        let recorder = self.recorder.clone();
        let Expr::Macro(syn::ExprMacro { mac: call, .. }) = expr else {
            unreachable!("it is a macro")
        };
        let line = line(call.span());
        if let Some(clocking) = clocking(call) {
            let (block, holds) = (clocking.block, clocking.holds);
            let clock = clocking.clock.unraw().to_string();
            let children = clocking
                .children
                .iter()
                .map(|child| child.unraw().to_string());
            *expr = parse_quote!(());
            return quote!(#recorder.clock(#block, #clock, &[#(#children),*], #holds));
        }
        if panics(call) {
            self.jumps += 1;
            let first = arguments(call).ok().and_then(|all| all.into_iter().next());
            let message = match first {
                Some(Expr::Lit(syn::ExprLit {
                    lit: syn::Lit::Str(text),
                    ..
                })) => text.value(),
                _ => format!("`{}!` was reached", last_name(&call.path)),
            };
            *expr = parse_quote!(loop {});
            return quote!(#recorder.panic(#line, #message));
        }
        self.refuse(
            call,
            "`#[hdl_gen]` cannot see inside this macro: write it out, or make it a `#[hdl_gen]` function",
        )
    }
}

/// A twin takes its arguments as one tuple.
fn tuple(arguments: &Punctuated<Expr, Token![,]>) -> TokenStream {
    let span = arguments.span();
    let arguments = arguments.iter().cloned().map(|mut argument| {
        operators::rewrite(&mut argument);
        argument
    });
    quote_spanned!(span=> (#(#arguments,)*))
}

fn starts_iterator(method: &str) -> bool {
    ["iter", "iter_mut", "into_iter"].contains(&method)
}

fn is_iterator(expr: &Expr) -> bool {
    matches!(expr, Expr::MethodCall(call)
        if starts_iterator(&call.method.to_string()) || is_iterator(&call.receiver))
}

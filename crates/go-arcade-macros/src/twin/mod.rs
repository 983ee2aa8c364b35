//! A function as calls to the `Recorder`, which runs it on symbols.
//!
//! Each expression becomes Rust that gives a `Handle`, and each varying variable holds one.
//! Constants stay Rust, as do the loops and choices that depend only on them.
//!
//! A macro cannot see types, so the compiler is made to report them. The function is copied into
//! dead code, where its constants, casts and calls are tied to `PhantomData` variables. Inference
//! gives those variables the very types that the function has, and the live code passes them on.
//! So each method here returns the live code, and turns its argument into the dead copy.

mod call;
mod control;
mod expression;
mod pattern;

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{Block, Error, Expr, FnArg, Ident, Lifetime, Signature};

use crate::names::Names;
use crate::operators::{self, Operators};
use crate::syntax::{TWINS_SELF, hidden, line, replace_name, start, wrap};

pub fn method_twin(name: &Ident) -> Ident {
    format_ident!("{name}_with_hdl_gen", span = name.span())
}

pub fn function_twin(name: &Ident) -> Ident {
    format_ident!("{name}_for_hdl_gen", span = name.span())
}

struct Twin {
    /// The variable that holds the `Recorder`.
    recorder: Ident,
    names: Names,
    types: Vec<Ident>,
    refusals: TokenStream,
    /// The loops and labelled blocks that enclose this code, outermost first.
    targets: Vec<Target>,
    /// How many jumps and panics have been passed.
    jumps: usize,
    variables: usize,
    /// The twins of methods and of associated functions that are called, whether or not they exist.
    methods: BTreeSet<Ident>,
    functions: BTreeSet<Ident>,
}

/// The variables that say where `break` and `continue` go.
struct Target {
    label: Option<Lifetime>,
    end: Ident,
    next_turn: Option<Ident>,
}

/// The closure that records a function.
pub fn closure(signature: &Signature, mut body: Block, names: Names) -> TokenStream {
    let [recorder, this, given, function] = ["recorder", "this", "given", "function"].map(hidden);
    let mut twin = Twin {
        recorder: recorder.clone(),
        names,
        types: Vec::new(),
        refusals: TokenStream::new(),
        targets: Vec::new(),
        jumps: 0,
        variables: 0,
        methods: BTreeSet::new(),
        functions: BTreeSet::new(),
    };
    let (mut parameters, mut bindings) = (Vec::new(), TokenStream::new());
    // A receiver is given twice: as a place, then as the value that it had before the arguments.
    let skipped = usize::from(signature.receiver().is_some());
    for (position, input) in signature.inputs.iter().enumerate() {
        match input {
            FnArg::Receiver(receiver) => {
                let (name, ty) = (
                    Ident::new(TWINS_SELF, receiver.self_token.span),
                    &receiver.ty,
                );
                let value = match (&receiver.reference, receiver.mutability) {
                    (Some(_), Some(_)) => quote!(#recorder.borrow(#recorder.pointee(#given[0]))),
                    (None, Some(_)) => quote!(#recorder.variable(#given[1])),
                    (_, None) => quote!(#given[1]),
                };
                parameters.push(quote!(mut #name: #ty));
                bindings.extend(quote!(let #name = #value;));
            }
            FnArg::Typed(parameter) => {
                let position = position + skipped;
                parameters.push(quote!(#parameter));
                bindings.extend(twin.pattern(&parameter.pat, quote!(#given[#position])).1);
            }
        }
    }
    let live = twin.block(&mut body);
    Operators.visit_block_mut(&mut body);
    let Twin {
        types,
        refusals,
        methods,
        functions,
        ..
    } = twin;
    // Found only when there is no twin, to say so in words.
    let no_twin = (methods.len() + functions.len() > 0).then(|| {
        let (methods, functions) = (methods.iter(), functions.iter());
        quote! {
            trait __NoTwin {
                #(fn #methods<A: hdl_support::NeedsTwin, R>(&self, _: A) -> hdl_support::Twin<R, hdl_support::BuiltIn<()>> { loop {} })*
                #(fn #functions<A: hdl_support::NeedsTwin, R>(_: A) -> hdl_support::Twin<R, hdl_support::BuiltIn<()>> { loop {} })*
            }
            impl<T> __NoTwin for T {}
        }
    });
    let (result, line) = (&signature.output, line(signature.ident.span()));
    quote!(|#recorder: &hdl_support::Recorder, #this, #given: &[hdl_support::Handle]| {
        use hdl_support::{conveniences::*, twins::*};
        #refusals
        #no_twin
        #(let #types = ::core::marker::PhantomData;)*
        let _ = |#(#parameters),*| #result { loop {} #body };
        let #function = #recorder.begin_function(::core::file!(), #line);
        #bindings
        #recorder.close(#live)
    })
}

impl Twin {
    fn refuse(&mut self, source: impl ToTokens, message: &str) -> TokenStream {
        let error = Error::new_spanned(source, message);
        self.refusals.extend(error.into_compile_error());
        quote!(hdl_support::MISSING)
    }

    fn variable(&mut self, role: &str) -> Ident {
        self.variables += 1;
        hidden(&format!("{role}{}", self.variables))
    }

    fn type_variable(&mut self, span: Span) -> Ident {
        let ty = format_ident!("__type{}", self.types.len(), span = span);
        self.types.push(ty.clone());
        ty
    }

    /// Ties `expr` to a new type variable.
    fn tie(&mut self, expr: &mut Expr) -> Ident {
        let ty = self.type_variable(start(expr));
        wrap(expr, "tie", Some(&ty));
        ty
    }
}

/// A constant as Rust for the live code.
fn native(constant: &Expr) -> TokenStream {
    let (mut constant, this) = (constant.clone(), hidden("this"));
    operators::rewrite(&mut constant);
    let block = |span| quote_spanned!(span=> hdl_support::block(#this));
    replace_name(quote!(#constant), TWINS_SELF, &block)
}

//! Patterns as tests of a value, and as names for its parts.

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Lit, Pat, PatIdent, RangeLimits, Token, parse_quote};

use super::Twin;
use crate::syntax::{bindings, field_name, is_capitalised, last_name};

#[derive(Default)]
struct Matched<'a> {
    /// All of these hold when the pattern fits.
    tests: Vec<TokenStream>,
    parts: Vec<(&'a PatIdent, TokenStream)>,
}

impl Twin {
    /// Brings the pattern's names into scope. Returns whether it fits `subject`, and its `let`s.
    pub fn pattern(&mut self, pattern: &Pat, subject: TokenStream) -> (TokenStream, TokenStream) {
        let mut matched = Matched::default();
        self.take_apart(pattern, subject, &mut matched);
        self.names.bind(pattern, false);
        let recorder = &self.recorder;
        let declare = |(binding, part): &(&PatIdent, TokenStream)| {
            let name = &binding.ident;
            match binding.mutability {
                Some(_) => quote!(let #name = #recorder.variable(#part);),
                None => quote!(let #name = #part;),
            }
        };
        let lets = matched.parts.iter().map(declare).collect();
        (self.all(&matched.tests), lets)
    }

    fn all(&self, tests: &[TokenStream]) -> TokenStream {
        let recorder = &self.recorder;
        match tests {
            [only] => only.clone(),
            _ => quote!(#recorder.all(&[#(#tests),*])),
        }
    }

    fn take_apart<'a>(&mut self, pattern: &'a Pat, subject: TokenStream, into: &mut Matched<'a>) {
        let recorder = self.recorder.clone();
        let compare = |operator: TokenStream, value: &Expr| {
            let value = match value {
                Expr::Path(name) if last_name(&name.path) == "None" => {
                    return quote!(#recorder.is_variant(#subject, "None"));
                }
                Expr::Lit(literal) if matches!(literal.lit, Lit::Int(_)) => quote!(#value as i128),
                _ => quote!(#value),
            };
            quote!(#recorder.compare(#subject, hdl_support::Binary::#operator, &(#value)))
        };
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => {}
            Pat::Paren(inner) => self.take_apart(&inner.pat, subject, into),
            Pat::Type(typed) => self.take_apart(&typed.pat, subject, into),
            Pat::Reference(inner) => {
                self.take_apart(&inner.pat, quote!(#recorder.load(#subject)), into);
            }
            Pat::Ident(name) if !is_capitalised(&name.ident.to_string()) => {
                let inner = name.subpat.as_ref().map(|(_, inner)| &**inner);
                if name.by_ref.is_some() && name.mutability.is_some() {
                    self.refuse(
                        name,
                        "write the name without `ref mut`, and match on `&mut value`",
                    );
                } else if let Some(Pat::Rest(_)) = inner {
                    self.refuse(name, "a slice is not hardware: write `..` with no name");
                } else if let Some(inner) = inner {
                    self.take_apart(inner, subject.clone(), into);
                }
                into.parts.push((name, subject));
            }
            Pat::Ident(_) | Pat::Path(_) => {
                into.tests
                    .push(compare(quote!(Equal), &parse_quote!(#pattern)));
            }
            Pat::Lit(literal) => {
                into.tests
                    .push(compare(quote!(Equal), &Expr::Lit(literal.clone())));
            }
            Pat::Range(range) => {
                let below = match range.limits {
                    RangeLimits::Closed(_) => quote!(LessOrEqual),
                    RangeLimits::HalfOpen(_) => quote!(Less),
                };
                let (start, end) = (range.start.as_deref(), range.end.as_deref());
                into.tests
                    .extend(start.map(|start| compare(quote!(GreaterOrEqual), start)));
                into.tests.extend(end.map(|end| compare(below, end)));
            }
            Pat::Tuple(tuple) => self.by_position(&tuple.elems, "", &subject, into),
            Pat::Slice(array) => self.by_position(&array.elems, "", &subject, into),
            Pat::TupleStruct(tuple) => {
                let variant = last_name(&tuple.path);
                into.tests
                    .push(quote!(#recorder.is_variant(#subject, #variant)));
                self.by_position(&tuple.elems, &variant, &subject, into);
            }
            Pat::Struct(record) => {
                let variant = last_name(&record.path);
                into.tests
                    .push(quote!(#recorder.is_variant(#subject, #variant)));
                for field in &record.fields {
                    let name = field_name(&field.member);
                    let part =
                        quote!(#recorder.part(#subject, #variant, hdl_support::Key::Name(#name)));
                    self.take_apart(&field.pat, part, into);
                }
            }
            Pat::Or(any) => self.alternatives(&any.cases, &subject, into),
            _ => drop(self.refuse(pattern, "this pattern is not hardware: test with `if`")),
        }
    }

    fn by_position<'a>(
        &mut self,
        patterns: &'a Punctuated<Pat, Token![,]>,
        variant: &str,
        subject: &TokenStream,
        into: &mut Matched<'a>,
    ) {
        let rest = patterns
            .iter()
            .position(|each| matches!(each, Pat::Rest(_)));
        for (position, pattern) in patterns.iter().enumerate() {
            let (recorder, after) = (&self.recorder, patterns.len() - 1 - position);
            let key = match rest {
                Some(rest) if position > rest => quote!(FromEnd(#after)),
                _ => quote!(Position(#position)),
            };
            let part = quote!(#recorder.part(#subject, #variant, hdl_support::Key::#key));
            self.take_apart(pattern, part, into);
        }
    }

    /// Each name takes its part from the first case that fits.
    fn alternatives<'a>(
        &mut self,
        cases: &'a Punctuated<Pat, Token![|]>,
        subject: &TokenStream,
        into: &mut Matched<'a>,
    ) {
        let (recorder, mut tests) = (self.recorder.clone(), Vec::new());
        let mut parts: Vec<(&PatIdent, TokenStream)> = Vec::new();
        for case in cases.iter().rev() {
            let mut matched = Matched::default();
            self.take_apart(case, subject.clone(), &mut matched);
            let test = self.all(&matched.tests);
            for (name, part) in matched.parts {
                match parts
                    .iter_mut()
                    .find(|(later, _)| later.ident == name.ident)
                {
                    Some((_, later)) => *later = quote!(#recorder.either(#test, #part, #later)),
                    None => parts.push((name, part)),
                }
            }
            tests.insert(0, test);
        }
        into.tests.push(quote!(#recorder.any(&[#(#tests),*])));
        into.parts.extend(parts);
    }

    /// Rust tries a guard again for each case of `a | b`, with that case's names.
    pub fn refuse_retried_guard(&mut self, pattern: &Pat) {
        struct Search<'a>(Option<&'a Pat>);
        impl<'a> Visit<'a> for Search<'a> {
            fn visit_pat(&mut self, pattern: &'a Pat) {
                if matches!(pattern, Pat::Or(_)) && !bindings(pattern).is_empty() {
                    self.0 = Some(pattern);
                }
                visit::visit_pat(self, pattern);
            }
        }
        let mut search = Search(None);
        search.visit_pat(pattern);
        if let Some(cases) = search.0 {
            self.refuse(
                cases,
                "cases that bind a name cannot share a guard in hardware: give each an arm of its own",
            );
        }
    }
}

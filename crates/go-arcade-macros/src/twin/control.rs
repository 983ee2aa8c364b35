//! Blocks, choices, loops and jumps.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprForLoop, ExprIf, ExprMatch, Item, Lifetime, Local, Stmt};

use super::{Target, Twin, native};
use crate::syntax::{bindings, hidden, line, start, wrap};

impl Twin {
    pub fn block(&mut self, block: &mut Block) -> TokenStream {
        let scope = self.names.enter();
        let items: TokenStream = block.stmts.iter().map(|each| self.item(each)).collect();
        let body = self.statements(&mut block.stmts);
        self.names.leave(scope);
        quote!({ #items #body })
    }

    fn item(&mut self, statement: &Stmt) -> TokenStream {
        match statement {
            Stmt::Item(item @ (Item::Const(_) | Item::Use(_))) => return quote!(#item),
            Stmt::Item(item) => drop(self.refuse(item, "move this item out of the function")),
            _ => {}
        }
        quote!()
    }

    fn statements(&mut self, mut statements: &mut [Stmt]) -> TokenStream {
        let (recorder, mut code) = (self.recorder.clone(), TokenStream::new());
        while let Some((statement, rest)) = statements.split_first_mut() {
            let span = match &*statement {
                Stmt::Expr(expr, _) => start(expr),
                Stmt::Local(local) => local.let_token.span,
                other => other.span(),
            };
            let (jumps, line) = (self.jumps, line(span));
            code.extend(quote!(#recorder.at(#line);));
            match statement {
                Stmt::Expr(expr, None) if rest.is_empty() => {
                    code.extend(self.value(expr));
                    return code;
                }
                Stmt::Expr(expr, _) => {
                    let effect = match self.names.is_constant(expr) {
                        true => native(expr),
                        false => self.value(expr),
                    };
                    code.extend(quote!(#effect;));
                }
                Stmt::Local(local) => code.extend(self.local(local)),
                _ => {}
            }
            if self.jumps > jumps {
                let rest = self.if_reached(|twin| twin.statements(rest));
                return quote!(#code #rest);
            }
            statements = rest;
        }
        quote!(#code hdl_support::UNIT)
    }

    /// As in Rust, code that is never reached must not compute its constants, such as `0 - 1`.
    fn if_reached(&mut self, code: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        let (code, recorder) = (code(self), &self.recorder);
        quote!(if #recorder.is_reached() { #code } else { hdl_support::MISSING })
    }

    fn local(&mut self, local: &mut Local) -> TokenStream {
        let (recorder, is_constant) = (self.recorder.clone(), self.names.is_constant_let(local));
        let pattern = &local.pat;
        let Some(init) = &mut local.init else {
            self.names.bind(pattern, false);
            let names = bindings(pattern).into_iter().map(|name| &name.ident);
            return quote!(#(let #names = #recorder.variable(hdl_support::MISSING);)*);
        };
        if is_constant {
            let value = native(&init.expr);
            self.names.bind(pattern, true);
            return quote!(let #pattern = #value;);
        }
        let (subject, value) = (self.variable("subject"), self.value(&mut init.expr));
        let otherwise = init.diverge.as_mut().map(|(_, body)| self.value(body));
        let (test, bindings) = self.pattern(pattern, quote!(#subject));
        let otherwise = otherwise.map(|body| {
            quote! {
                #recorder.open();
                if #recorder.begin_arm(#recorder.not(#test)) { #recorder.end_arm(#body); }
                #recorder.close(hdl_support::UNIT);
            }
        });
        quote!(let #subject = #value; #otherwise #bindings)
    }

    pub fn control(&mut self, expr: &mut Expr) -> TokenStream {
        let recorder = self.recorder.clone();
        match expr {
            Expr::Block(inner) => match &inner.label {
                None => self.block(&mut inner.block),
                Some(label) => {
                    let end = self.variable("end");
                    self.targets.push(Target {
                        label: Some(label.name.clone()),
                        end: end.clone(),
                        next_turn: None,
                    });
                    let body = self.block(&mut inner.block);
                    self.targets.pop();
                    quote!({ let #end = #recorder.open(); #recorder.close(#body) })
                }
            },
            Expr::If(choice) => self.if_else(choice),
            Expr::Match(choice) => self.match_arms(choice),
            Expr::ForLoop(repeat) => self.for_loop(repeat),
            Expr::Return(exit) => self.jump(Some(hidden("function")), exit.expr.as_deref_mut()),
            Expr::Break(exit) => {
                let end = self.target_of(&exit.label).map(|target| target.end.clone());
                self.jump(end, exit.expr.as_deref_mut())
            }
            Expr::Continue(exit) => {
                let target = self.target_of(&exit.label);
                self.jump(target.and_then(|target| target.next_turn.clone()), None)
            }
            Expr::While(syn::ExprWhile { body, .. }) | Expr::Loop(syn::ExprLoop { body, .. }) => {
                // For the refusals inside it.
                self.block(&mut body.clone());
                self.refuse(
                    expr,
                    "hardware cannot wait in a loop: use `for` over a constant range with `break`, or take one step each clock",
                )
            }
            _ => self.refuse(
                expr,
                "this expression is not hardware: docs/blocks.md lists what is",
            ),
        }
    }

    fn target_of(&self, label: &Option<Lifetime>) -> Option<&Target> {
        self.targets.iter().rfind(|target| match label {
            Some(_) => target.label == *label,
            None => target.next_turn.is_some(),
        })
    }

    /// There is no target only in a loop that has been refused.
    fn jump(&mut self, target: Option<syn::Ident>, value: Option<&mut Expr>) -> TokenStream {
        let value = value.map_or_else(|| quote!(hdl_support::UNIT), |value| self.value(value));
        self.jumps += 1;
        let recorder = &self.recorder;
        target.map_or(value.clone(), |to| quote!(#recorder.jump(#to, #value)))
    }

    fn if_else(&mut self, choice: &mut ExprIf) -> TokenStream {
        let then = self.block(&mut choice.then_branch);
        let otherwise = match &mut choice.else_branch {
            Some((_, body)) => {
                let value = self.if_reached(|twin| twin.value(body));
                if !matches!(**body, Expr::If(_) | Expr::Block(_)) {
                    let inner = std::mem::replace(&mut **body, Expr::PLACEHOLDER);
                    let mut braces: syn::ExprBlock = syn::parse_quote!({});
                    braces.block.stmts.push(Stmt::Expr(inner, None));
                    **body = Expr::Block(braces);
                }
                value
            }
            None => quote!(hdl_support::UNIT),
        };
        if self.names.is_constant(&choice.cond) {
            let condition = native(&choice.cond);
            return quote!((if (#condition) #then else { #otherwise }));
        }
        let (condition, recorder) = (self.value(&mut choice.cond), &self.recorder);
        quote!({
            #recorder.open();
            if #recorder.begin_arm(#condition) { #recorder.end_arm(#then); }
            #recorder.close(#otherwise)
        })
    }

    fn match_arms(&mut self, choice: &mut ExprMatch) -> TokenStream {
        let (recorder, scope) = (self.recorder.clone(), self.names.enter());
        let mut arms = TokenStream::new();
        if self.names.is_constant_match(choice) {
            for arm in &mut choice.arms {
                self.names.bind(&arm.pat, true);
                let guard = arm.guard.iter().map(|(_, guard)| native(guard));
                let (pattern, body) = (&arm.pat, self.value(&mut arm.body));
                arms.extend(quote!(#pattern #(if #guard)* => #body,));
                self.names.leave(scope);
            }
            let subject = native(&choice.expr);
            return quote!((match (#subject) { #arms }));
        }
        let (subject, value) = (self.variable("subject"), self.value(&mut choice.expr));
        for arm in &mut choice.arms {
            let (mut test, bindings) = self.pattern(&arm.pat, quote!(#subject));
            if let Some((_, guard)) = &mut arm.guard {
                self.refuse_retried_guard(&arm.pat);
                let guard = self.value(guard);
                test = quote!(#recorder.end_logical(
                    if #recorder.begin_logical(true, #test) { #guard } else { hdl_support::MISSING }
                ));
            }
            let (line, body) = (line(arm.pat.span()), self.value(&mut arm.body));
            arms.extend(quote!(if #recorder.is_reached() {
                #recorder.at(#line);
                #bindings
                if #recorder.begin_arm(#test) { #recorder.end_arm(#body); }
            }));
            self.names.leave(scope);
        }
        // Rust has proved that some arm is taken.
        quote!({
            let #subject = #value;
            #recorder.open();
            #arms
            #recorder.close(#recorder.never())
        })
    }

    fn for_loop(&mut self, repeat: &mut ExprForLoop) -> TokenStream {
        let (recorder, scope) = (self.recorder.clone(), self.names.enter());
        let (end, next_turn) = (self.variable("end"), self.variable("turn"));
        let (pattern, items, bindings) = if self.names.is_counted(&repeat.expr) {
            let (pattern, items) = (&repeat.pat, self.counted(&mut repeat.expr));
            self.names.bind(pattern, true);
            (quote!(#pattern), items, quote!())
        } else {
            let (item, items) = (self.variable("item"), self.sequence(&mut repeat.expr));
            let bindings = self.pattern(&repeat.pat, quote!(#item)).1;
            (quote!(#item), quote!(#recorder.each(#items)), bindings)
        };
        self.targets.push(Target {
            label: repeat.label.as_ref().map(|label| label.name.clone()),
            end: end.clone(),
            next_turn: Some(next_turn.clone()),
        });
        let body = self.block(&mut repeat.body);
        self.targets.pop();
        self.names.leave(scope);
        quote!({
            let #end = #recorder.open();
            for #pattern in (#items) {
                let ::core::option::Option::Some(#next_turn) = #recorder.begin_turn() else { break };
                #bindings
                #recorder.close(#body);
            }
            #recorder.close(hdl_support::UNIT)
        })
    }

    /// A loop's constants as Rust, with the ends of its range fetched from the `Recorder`.
    fn counted(&mut self, iterable: &mut Expr) -> TokenStream {
        match iterable {
            _ if self.names.is_constant(iterable) => native(iterable),
            Expr::Paren(inner) => {
                let inner = self.counted(&mut inner.expr);
                quote!((#inner))
            }
            Expr::MethodCall(call) => {
                let (source, method) = (self.counted(&mut call.receiver), &call.method);
                let arguments = call.args.iter().map(native);
                quote!(#source.#method(#(#arguments),*))
            }
            Expr::Range(range) => {
                let ends = [&mut range.start, &mut range.end];
                let [start, end] = ends.map(|end| end.as_deref_mut().map(|end| self.bound(end)));
                let limits = range.limits;
                quote!(#start #limits #end)
            }
            _ => unreachable!("`is_counted` knows the same shapes"),
        }
    }

    /// Like [`Self::value`], for what `Names::is_fixed` accepts.
    pub fn fixed(&mut self, expr: &mut Expr) -> TokenStream {
        let value = self.value(expr);
        ConstantFields.visit_expr_mut(expr);
        value
    }

    fn bound(&mut self, bound: &mut Expr) -> TokenStream {
        if self.names.is_constant(bound) {
            let bound = native(bound);
            return quote!((#bound));
        }
        if !self.names.is_fixed(bound) {
            self.refuse(
                &bound,
                "a loop is unrolled, so its range must be constant: write `for i in 0..N`, and put an `if` or a `break` inside",
            );
        }
        let (span, value) = (bound.span(), self.fixed(bound));
        let (ty, recorder) = (self.tie(bound), &self.recorder);
        quote_spanned!(span=> #recorder.known(#ty, #value))
    }
}

/// Has the compiler check that the fields which a range or a divisor reads are no signals.
struct ConstantFields;

impl VisitMut for ConstantFields {
    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        if call.method == "val" {
            let field = &call.receiver;
            *call.receiver = Expr::Verbatim(quote_spanned!(field.span()=> &#field));
            wrap(&mut call.receiver, "require_fixed", None);
        } else if call.method != "len_with_hdl_gen" {
            visit_mut::visit_expr_method_call_mut(self, call);
        }
    }
}

//! Which variables in scope are constants, and so which expressions Rust can compute before the
//! circuit runs.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Expr, ExprMatch, Ident, Lifetime, Local, Pat};

use crate::syntax::{
    PRINT, TWINS_SELF, assigning, bindings, field_name, is_place, is_self, panics,
};

pub struct Names {
    /// Each variable, and whether it is a constant. Later ones hide earlier ones.
    bound: Vec<(Ident, bool)>,
    /// Whether `self` is a block for certain, whose arrays Rust can measure.
    in_update: bool,
}

impl Names {
    pub fn new(in_update: bool) -> Self {
        Self {
            bound: Vec::new(),
            in_update,
        }
    }

    /// Marks the start of a scope, for [`Self::leave`].
    pub fn enter(&self) -> usize {
        self.bound.len()
    }

    pub fn leave(&mut self, scope: usize) {
        self.bound.truncate(scope);
    }

    pub fn bind(&mut self, pattern: &Pat, is_constant: bool) {
        let names = bindings(pattern).into_iter();
        self.bound
            .extend(names.map(|name| (name.ident.clone(), is_constant)));
    }

    /// Whether a variable is a constant, or `None` if `name` is no variable.
    pub fn lookup(&self, name: &Ident) -> Option<bool> {
        if name == "self" || name == TWINS_SELF || name == PRINT {
            return Some(false);
        }
        let found = self.bound.iter().rfind(|(bound, _)| bound == name);
        found.map(|&(_, is_constant)| is_constant)
    }

    pub fn is_constant(&self, expr: &Expr) -> bool {
        !Search::run(self, expr, false)
    }

    /// Whether the value is known once the hardware is laid out: it may also read the length of
    /// an array and a `Constant` field.
    pub fn is_fixed(&self, expr: &Expr) -> bool {
        !Search::run(self, expr, true)
    }

    pub fn is_constant_let(&self, local: &Local) -> bool {
        let init = local.init.as_ref();
        never_changes(&local.pat)
            && init.is_some_and(|init| init.diverge.is_none() && self.is_constant(&init.expr))
    }

    /// Whether Rust can pick the arm.
    pub fn is_constant_match(&mut self, choice: &ExprMatch) -> bool {
        self.is_constant(&choice.expr)
            && choice.arms.iter().all(|arm| {
                let scope = self.enter();
                self.bind(&arm.pat, true);
                let guard = arm.guard.as_ref();
                let is_constant = guard.is_none_or(|(_, guard)| self.is_constant(guard));
                self.leave(scope);
                is_constant && never_changes(&arm.pat)
            })
    }

    /// Whether a `for` loop takes constants from this, and not the elements of a varying array.
    pub fn is_counted(&self, iterable: &Expr) -> bool {
        match iterable {
            _ if self.is_constant(iterable) => true,
            Expr::Paren(inner) => self.is_counted(&inner.expr),
            Expr::MethodCall(call) => {
                self.is_counted(&call.receiver)
                    && call.args.iter().all(|each| self.is_constant(each))
            }
            _ => matches!(iterable, Expr::Range(_)),
        }
    }

    /// Whether this is `self` followed by fields and constant indices.
    fn is_fixed_place(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Field(field) => self.is_fixed_place(&field.base),
            Expr::Index(index) => {
                self.is_constant(&index.index) && self.is_fixed_place(&index.expr)
            }
            _ => is_self(expr),
        }
    }
}

pub fn never_changes(pattern: &Pat) -> bool {
    let mut names = bindings(pattern).into_iter();
    names.all(|name| name.mutability.is_none())
}

/// Looks for anything that varies, or that jumps out of the expression.
struct Search<'a> {
    names: &'a Names,
    allows_fixed: bool,
    found: bool,
    /// The parameters of the closures that the search is inside.
    parameters: Vec<&'a Ident>,
    labels: Vec<&'a Lifetime>,
    loops: usize,
    closures: usize,
    choices: usize,
}

impl<'a> Search<'a> {
    fn run(names: &'a Names, expr: &'a Expr, allows_fixed: bool) -> bool {
        let mut search = Self {
            names,
            allows_fixed,
            found: false,
            parameters: Vec::new(),
            labels: Vec::new(),
            loops: 0,
            closures: 0,
            choices: 0,
        };
        search.visit_expr(expr);
        search.found
    }

    fn varies(&self, name: &Ident) -> bool {
        !self.parameters.contains(&name) && self.names.lookup(name) == Some(false)
    }

    fn mentions_variable(&self, tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(name) => self.varies(&name),
            TokenTree::Group(group) => self.mentions_variable(group.stream()),
            _ => false,
        })
    }

    fn jump(&mut self, label: &Option<Lifetime>) {
        let label = label.as_ref();
        self.found |= label.map_or(self.loops == 0, |label| !self.labels.contains(&label));
    }
}

impl<'a> Visit<'a> for Search<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        let before = (self.loops, self.closures, self.choices);
        let parameters = self.parameters.len();
        match expr {
            _ if self.found => return,
            Expr::Field(field)
                if field_name(&field.member).starts_with('_')
                    && self.names.is_fixed_place(&field.base) =>
            {
                return;
            }
            Expr::MethodCall(call) if call.method == "len" || call.method == "is_empty" => {
                let is_field = self.names.in_update && self.names.is_fixed_place(&call.receiver);
                if is_field || self.allows_fixed {
                    return;
                }
            }
            Expr::MethodCall(call) if call.method == "val" && self.allows_fixed => return,
            // These are signals even if a `_` hides them, which the `Recorder` then refuses.
            Expr::MethodCall(call) if call.method == "val" && is_place(&call.receiver) => {
                self.found = true
            }
            Expr::Field(field) if field_name(&field.member) == "next" && is_place(expr) => {
                self.found = true
            }
            Expr::Path(name) => {
                self.found = name.path.get_ident().is_some_and(|name| self.varies(name));
            }
            Expr::Assign(assignment) if is_place(&assignment.left) => self.found = true,
            Expr::Binary(both) if assigning(both.op).is_some() && is_place(&both.left) => {
                self.found = true
            }
            Expr::Return(_) | Expr::Try(_) => self.found = self.closures == 0,
            Expr::Break(jump) => self.jump(&jump.label),
            Expr::Continue(jump) => self.jump(&jump.label),
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => self.loops += 1,
            Expr::If(_) | Expr::Match(_) => self.choices += 1,
            Expr::Closure(closure) => {
                self.closures += 1;
                let names = closure.inputs.iter().flat_map(bindings);
                self.parameters.extend(names.map(|name| &name.ident));
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
        (self.loops, self.closures, self.choices) = before;
        self.parameters.truncate(parameters);
    }

    fn visit_label(&mut self, label: &'a syn::Label) {
        self.labels.push(&label.name);
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        let always_panics = panics(call) && self.choices + self.closures == 0;
        self.found |= always_panics || self.mentions_variable(call.tokens.clone());
    }

    fn visit_item(&mut self, _item: &'a syn::Item) {}
}

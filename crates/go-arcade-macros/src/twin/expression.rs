//! Values, places and operators.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprField, Lit, UnOp};

use super::{Twin, native};
use crate::syntax::{assigning, field_name, is_capitalised, last_name, line, start};

impl Twin {
    pub fn value(&mut self, expr: &mut Expr) -> TokenStream {
        let (recorder, span) = (self.recorder.clone(), start(expr));
        let line = line(span);
        match expr {
            Expr::Lit(literal) if let Lit::Bool(truth) = &literal.lit => {
                return quote!(hdl_support::truth(#truth));
            }
            Expr::Block(inner) if inner.block.stmts.is_empty() => return quote!(hdl_support::UNIT),
            _ => {}
        }
        if self.names.is_constant(expr) {
            let (value, name) = (native(expr), constant_name(expr));
            let ty = self.tie(expr);
            return quote_spanned!(span=> #recorder.constant(#ty, &(#value), #name));
        }
        match expr {
            Expr::Paren(inner) => self.value(&mut inner.expr),
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => self.read(expr),
            Expr::Unary(unary) => {
                let operator = match unary.op {
                    UnOp::Not(_) => quote!(Not),
                    UnOp::Neg(_) => quote!(Negate),
                    _ => return self.read(expr),
                };
                let operand = self.value(&mut unary.expr);
                quote!(#recorder.unary(#line, hdl_support::Operator::#operator, #operand))
            }
            Expr::Reference(reference) => {
                let place = self.place(&mut reference.expr);
                // Nothing can change behind a shared reference, so it is as good as a copy.
                match reference.mutability {
                    Some(_) => quote!(#recorder.borrow(#place)),
                    None => quote!(#recorder.load(#place)),
                }
            }
            Expr::Binary(binary) => {
                let is_product = matches!(binary.op, BinOp::Mul(_));
                match self.binary(binary) {
                    Ok(operands) if is_product => {
                        let ty = self.tie(expr);
                        quote!(#recorder.product(#ty, #operands))
                    }
                    Ok(operands) => quote!(#recorder.binary(#operands)),
                    Err(whole) => whole,
                }
            }
            Expr::Assign(assignment) => {
                let value = self.value(&mut assignment.right);
                let place = self.target(&mut assignment.left);
                quote!(#recorder.assign(#line, #value, #place))
            }
            Expr::Cast(cast) => {
                let operand = self.value(&mut cast.expr);
                self.convert(expr, quote!(Cast), vec![operand])
            }
            Expr::Tuple(tuple) => {
                let parts = self.values(&mut tuple.elems);
                quote!(#recorder.tuple(&[#(#parts),*]))
            }
            Expr::Array(array) => {
                let elements = self.values(&mut array.elems);
                quote!(#recorder.array(&[#(#elements),*]))
            }
            Expr::Repeat(array) => {
                let element = self.value(&mut array.expr);
                let ty = self.tie(expr);
                quote!(#recorder.repeat(#ty, #element))
            }
            Expr::Struct(literal) => {
                let fields = literal.fields.iter().map(|field| field_name(&field.member));
                let (name, fields) = (last_name(&literal.path), fields.collect());
                let values = literal.fields.iter_mut().map(|field| &mut field.expr);
                let values = self.values(values.chain(literal.rest.as_deref_mut()));
                self.build(expr, &name, fields, values)
            }
            Expr::Call(_) => self.function_call(expr),
            Expr::MethodCall(_) => self.method_call(expr),
            Expr::Macro(_) => self.macro_call(expr),
            Expr::Closure(_) => self.refuse(
                expr,
                "a closure is hardware only in `any`, `all`, `is_some_and` and `is_none_or`: write a `for`, a `match` or a `#[hdl_gen]` function",
            ),
            Expr::Range(_) => self.refuse(
                expr,
                "a range that varies is hardware only in `(low..high).contains(&x)`: compare with its ends",
            ),
            _ => self.control(expr),
        }
    }

    pub fn values<'a>(&mut self, all: impl IntoIterator<Item = &'a mut Expr>) -> Vec<TokenStream> {
        all.into_iter().map(|each| self.value(each)).collect()
    }

    fn read(&mut self, expr: &mut Expr) -> TokenStream {
        let recorder = self.recorder.clone();
        if let Expr::Field(field) = expr {
            let (base, path) = self.fields(field);
            return quote!(#recorder.read_field(#base, #path));
        }
        let place = self.place(expr);
        quote!(#recorder.read(#place))
    }

    /// Like [`Self::value`], but what it gives can also be assigned and borrowed.
    pub fn place(&mut self, expr: &mut Expr) -> TokenStream {
        if self.names.is_constant(expr) {
            return self.value(expr);
        }
        self.varying_place(expr)
    }

    /// The signal before `.val()` or `.next`, even if a `_` hides it.
    pub fn signal(&mut self, expr: &mut Expr) -> TokenStream {
        match expr {
            Expr::Field(field) => {
                let ((base, path), recorder) = (self.fields(field), &self.recorder);
                quote!(#recorder.field(#base, #path))
            }
            _ => self.place(expr),
        }
    }

    /// `a.b.c` as the place `a` and the path `b.c`, which is less to compile than a call for each.
    fn fields(&mut self, field: &mut ExprField) -> (TokenStream, String) {
        let name = field_name(&field.member);
        match &mut *field.base {
            Expr::Field(inner) => {
                let (base, path) = self.fields(inner);
                (base, format!("{path}.{name}"))
            }
            base => (self.place(base), name),
        }
    }

    fn varying_place(&mut self, expr: &mut Expr) -> TokenStream {
        let (recorder, span) = (self.recorder.clone(), start(expr));
        let line = line(span);
        match expr {
            Expr::Paren(inner) => self.place(&mut inner.expr),
            Expr::Path(name) => quote!(#name),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                let reference = self.place(&mut unary.expr);
                quote!(#recorder.pointee(#reference))
            }
            Expr::Field(_) => self.signal(expr),
            Expr::Index(element) if matches!(*element.index, Expr::Range(_)) => self.refuse(
                &element.index,
                "a slice is not hardware: loop over the indices, or use `.iter().skip(n)` and `.take(n)`",
            ),
            Expr::Index(element) if self.names.is_constant(&element.expr) => {
                let (table, index) = (native(&element.expr), self.value(&mut element.index));
                let ty = self.tie(expr);
                quote_spanned!(span=> #recorder.table(#line, #ty, &(#table)[..], #index))
            }
            Expr::Index(element) => {
                let (array, index) = (self.place(&mut element.expr), self.value(&mut element.index));
                quote!(#recorder.index(#line, #array, #index))
            }
            _ => self.value(expr),
        }
    }

    fn target(&mut self, expr: &mut Expr) -> TokenStream {
        if self.names.is_constant(expr) {
            return self.refuse(
                expr,
                "only a signal or a variable can be assigned: write `self.signal.next = ...`, and keep state in a `DFF`",
            );
        }
        self.place(expr)
    }

    /// The arguments for the `Recorder`'s `binary`, or else the whole of another kind of call.
    fn binary(&mut self, binary: &mut ExprBinary) -> Result<TokenStream, TokenStream> {
        let (recorder, line) = (self.recorder.clone(), line(binary.op.span()));
        let operator = match assigning(binary.op).unwrap_or(binary.op) {
            BinOp::And(_) | BinOp::Or(_) => {
                let is_and = matches!(binary.op, BinOp::And(_));
                let (left, right) = (self.value(&mut binary.left), self.value(&mut binary.right));
                return Err(quote!(#recorder.end_logical(
                    if #recorder.begin_logical(#is_and, #left) { #right } else { hdl_support::MISSING }
                )));
            }
            BinOp::Div(_) | BinOp::Rem(_) if !self.names.is_fixed(&binary.right) => {
                return Err(self.refuse(
                    binary.op,
                    "the chip has no divider: divide by a constant, or use a counter or a table",
                ));
            }
            BinOp::Add(_) => "Add",
            BinOp::Sub(_) => "Subtract",
            BinOp::Mul(_) => "Multiply",
            BinOp::Div(_) => "Divide",
            BinOp::Rem(_) => "Remainder",
            BinOp::BitAnd(_) => "And",
            BinOp::BitOr(_) => "Or",
            BinOp::BitXor(_) => "Xor",
            BinOp::Shl(_) => "ShiftLeft",
            BinOp::Shr(_) => "ShiftRight",
            BinOp::Eq(_) => "Equal",
            BinOp::Ne(_) => "NotEqual",
            BinOp::Lt(_) => "Less",
            BinOp::Le(_) => "LessOrEqual",
            BinOp::Gt(_) => "Greater",
            BinOp::Ge(_) => "GreaterOrEqual",
            _ => return Err(self.refuse(binary.op, "this operator is not hardware")),
        };
        let operator = format_ident!("{operator}");
        let operator = quote!(#line, hdl_support::Binary::#operator);
        let right = match assigning(binary.op).unwrap_or(binary.op) {
            BinOp::Div(_) | BinOp::Rem(_) => self.fixed(&mut binary.right),
            _ => self.value(&mut binary.right),
        };
        if assigning(binary.op).is_some() {
            let place = self.target(&mut binary.left);
            return Err(quote!(#recorder.modify(#operator, #right, #place)));
        }
        let left = self.value(&mut binary.left);
        Ok(quote!(#operator, #left, #right))
    }

    /// Records an operation whose result has a type that the operands do not give.
    pub fn convert(
        &mut self,
        expr: &mut Expr,
        operator: TokenStream,
        operands: Vec<TokenStream>,
    ) -> TokenStream {
        let (span, ty) = (start(expr), self.tie(expr));
        let (recorder, line) = (&self.recorder, line(span));
        quote_spanned!(span=> #recorder.convert(#line, hdl_support::Operator::#operator, #ty, &[#(#operands),*]))
    }

    /// Records a struct or a variant. One value more than there are fields is its `..base`.
    pub fn build(
        &mut self,
        expr: &mut Expr,
        name: &str,
        fields: Vec<String>,
        values: Vec<TokenStream>,
    ) -> TokenStream {
        let (span, ty) = (start(expr), self.tie(expr));
        let recorder = &self.recorder;
        quote_spanned!(span=> #recorder.build(#ty, #name, &[#(#fields),*], &[#(#values),*]))
    }
}

/// The name of a `const` or a variant, for a comment in the Verilog.
fn constant_name(value: &Expr) -> String {
    match value {
        Expr::MethodCall(call) if call.method == "into" => constant_name(&call.receiver),
        Expr::Call(call) if matches!(&*call.func, Expr::Path(name) if last_name(&name.path) == "fit") => {
            call.args.first().map(constant_name).unwrap_or_default()
        }
        Expr::Path(name) if is_capitalised(&last_name(&name.path)) => last_name(&name.path),
        _ => String::new(),
    }
}

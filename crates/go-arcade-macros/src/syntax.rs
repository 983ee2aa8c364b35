//! Questions about the shape of Rust source that several passes ask.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Error, Expr, Ident, Macro, Member, Pat, PatIdent, Path, Result, Token};

/// What `self` is called in a twin, which has no receiver of its own.
pub const TWINS_SELF: &str = "__self";

/// The function that `println!` becomes in a twin.
pub const PRINT: &str = "__print";

/// A variable of generated code, which no name of the user's can hide.
pub fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

pub fn refuse<T>(source: impl ToTokens, message: &str) -> Result<T> {
    Err(Error::new_spanned(source, message))
}

/// The span of its first token. `Spanned` finds that by printing the whole expression.
pub fn start(expr: &Expr) -> Span {
    match expr {
        Expr::Assign(syn::ExprAssign { left, .. }) | Expr::Binary(syn::ExprBinary { left, .. }) => {
            start(left)
        }
        Expr::Call(call) => start(&call.func),
        Expr::MethodCall(call) => start(&call.receiver),
        Expr::Field(field) => start(&field.base),
        Expr::Index(syn::ExprIndex { expr, .. }) | Expr::Cast(syn::ExprCast { expr, .. }) => {
            start(expr)
        }
        Expr::If(choice) => choice.if_token.span,
        Expr::Match(choice) => choice.match_token.span,
        Expr::ForLoop(repeat) => repeat.for_token.span,
        Expr::Return(exit) => exit.return_token.span,
        Expr::Unary(unary) => unary.op.span(),
        Expr::Block(inner) => inner.block.brace_token.span.join(),
        Expr::Paren(inner) => inner.paren_token.span.join(),
        Expr::Tuple(tuple) => tuple.paren_token.span.join(),
        Expr::Struct(literal) => literal.path.span(),
        _ => expr.span(),
    }
}

pub fn line(span: Span) -> u32 {
    span.unwrap().line() as u32
}

pub fn last_name(path: &Path) -> String {
    let last = path.segments.last();
    last.map(|segment| segment.ident.unraw().to_string())
        .unwrap_or_default()
}

pub fn field_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    }
}

/// Whether Rust's conventions make this the name of a type, a variant or a constant.
pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

pub fn is_primitive(name: &str) -> bool {
    let size = name.strip_prefix(['u', 'i']).unwrap_or_default();
    ["8", "16", "32", "64", "128", "size"].contains(&size)
}

pub fn without_brackets(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => without_brackets(&inner.expr),
        _ => expr,
    }
}

pub fn is_self(expr: &Expr) -> bool {
    matches!(expr, Expr::Path(name) if name.path.is_ident("self") || name.path.is_ident(TWINS_SELF))
}

/// Whether this is `self` followed by fields and indices.
pub fn is_place(expr: &Expr) -> bool {
    match expr {
        Expr::Field(field) => is_place(&field.base),
        Expr::Index(index) => is_place(&index.expr),
        _ => is_self(expr),
    }
}

/// Whether the type of this comes from where it stands.
pub fn ends_in_into(expr: &Expr) -> bool {
    matches!(without_brackets(expr), Expr::MethodCall(call) if call.method == "into")
}

pub fn panics(call: &Macro) -> bool {
    ["panic", "unreachable", "todo", "unimplemented"].contains(&&*last_name(&call.path))
}

/// `+` for `+=`, and so on.
pub fn assigning(operator: BinOp) -> Option<BinOp> {
    let span = syn::spanned::Spanned::span(&operator);
    Some(match operator {
        BinOp::AddAssign(_) => BinOp::Add(Token![+](span)),
        BinOp::SubAssign(_) => BinOp::Sub(Token![-](span)),
        BinOp::MulAssign(_) => BinOp::Mul(Token![*](span)),
        BinOp::DivAssign(_) => BinOp::Div(Token![/](span)),
        BinOp::RemAssign(_) => BinOp::Rem(Token![%](span)),
        BinOp::BitAndAssign(_) => BinOp::BitAnd(Token![&](span)),
        BinOp::BitOrAssign(_) => BinOp::BitOr(Token![|](span)),
        BinOp::BitXorAssign(_) => BinOp::BitXor(Token![^](span)),
        BinOp::ShlAssign(_) => BinOp::Shl(Token![<<](span)),
        BinOp::ShrAssign(_) => BinOp::Shr(Token![>>](span)),
        _ => return None,
    })
}

/// The variables that a pattern declares.
pub fn bindings(pattern: &Pat) -> Vec<&PatIdent> {
    struct Search<'a>(Vec<&'a PatIdent>);
    impl<'a> Visit<'a> for Search<'a> {
        fn visit_pat_ident(&mut self, name: &'a PatIdent) {
            if !is_capitalised(&name.ident.to_string()) {
                self.0.push(name);
            }
            visit::visit_pat_ident(self, name);
        }
    }
    let mut search = Search(Vec::new());
    search.visit_pat(pattern);
    search.0
}

/// Replaces the variable `name`, inside macros too.
pub fn replace_name(
    tokens: TokenStream,
    name: &str,
    with: &impl Fn(Span) -> TokenStream,
) -> TokenStream {
    let (mut result, mut tokens) = (TokenStream::new(), tokens.into_iter().peekable());
    while let Some(token) = tokens.next() {
        let starts_path =
            matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == ':');
        match token {
            TokenTree::Ident(word) if word == name && !starts_path => {
                result.extend(with(word.span()));
            }
            TokenTree::Group(old) => {
                let mut new = Group::new(old.delimiter(), replace_name(old.stream(), name, with));
                new.set_span(old.span());
                result.extend([TokenTree::Group(new)]);
            }
            _ => result.extend([token]),
        }
    }
    result
}

/// `function(before.., expr)`, with `expr` still open to later passes.
pub fn wrap(expr: &mut Expr, function: &str, before: Option<&Ident>) {
    let span = start(expr);
    let inner = std::mem::replace(expr, Expr::PLACEHOLDER);
    let before = before.map(|name| Expr::Verbatim(quote!(#name)));
    // With the expression's own span, an error in the call names the user's line.
    let function = Ident::new(function, span);
    *expr = Expr::Call(syn::ExprCall {
        attrs: Vec::new(),
        func: Box::new(Expr::Verbatim(
            quote::quote_spanned!(span=> hdl_support::#function),
        )),
        paren_token: syn::token::Paren(span),
        args: before.into_iter().chain([inner]).collect(),
    });
}

pub fn arguments(call: &Macro) -> Result<Punctuated<Expr, Token![,]>> {
    call.parse_body_with(Punctuated::parse_terminated)
}

/// `matches!` as the `match` that it stands for.
pub fn expand_matches(call: &Macro) -> Option<Expr> {
    let parse = |input: ParseStream| {
        let (subject, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = match input.parse::<Option<Token![if]>>()? {
            Some(keyword) => input.parse().map(|guard: Expr| quote!(#keyword #guard))?,
            None => quote!(),
        };
        input.parse::<Option<Token![,]>>()?;
        Ok(syn::parse_quote!((match (#subject) { #pattern #guard => true, _ => false })))
    };
    (last_name(&call.path) == "matches")
        .then(|| call.parse_body_with(parse).ok())
        .flatten()
}

/// The arguments of `dff_setup!` or `clock!`.
pub struct Clocking {
    pub block: Ident,
    pub clock: Ident,
    pub children: Vec<Ident>,
    /// Whether each child also keeps its value.
    pub holds: bool,
}

pub fn clocking(call: &Macro) -> Option<Clocking> {
    let holds = match &*last_name(&call.path) {
        "dff_setup" => true,
        "clock" => false,
        _ => return None,
    };
    let names = call.parse_body_with(|input: ParseStream| {
        Punctuated::<Ident, Token![,]>::parse_terminated_with(input, Ident::parse_any)
    });
    let mut names = names.ok()?.into_iter();
    Some(Clocking {
        block: names.next()?,
        clock: names.next()?,
        children: names.collect(),
        holds,
    })
}

/// Makes a macro in statement position an expression like any other.
pub fn macro_as_expression(statement: &mut syn::Stmt) {
    if let syn::Stmt::Macro(call) = statement {
        let expr = Expr::Macro(syn::ExprMacro {
            attrs: call.attrs.clone(),
            mac: call.mac.clone(),
        });
        *statement = syn::Stmt::Expr(expr, call.semi_token);
    }
}

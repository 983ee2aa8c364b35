//! `println!` as a call that a twin can record: `__print(&("text",), &("{:?}", value), ..)`.

use quote::{ToTokens, quote};
use syn::{Expr, Lit, Macro, parse_quote};

use crate::syntax::{PRINT, arguments, hidden, last_name};

pub fn as_call(call: &Macro) -> Option<Expr> {
    let name = last_name(&call.path);
    let ending = match name.trim_start_matches('e') {
        "print" => "",
        "println" => "\n",
        _ => return None,
    };
    let given: Vec<_> = arguments(call).ok()?.into_iter().collect();
    let (format, span) = match given.first() {
        Some(Expr::Lit(literal)) if let Lit::Str(text) = &literal.lit => {
            (text.value(), text.span())
        }
        _ => (String::new(), call.bang_token.span),
    };
    let argument = |key: &str| {
        let named = given.iter().find_map(|each| match each {
            Expr::Assign(named) if named.left.to_token_stream().to_string() == key => {
                Some(&*named.right)
            }
            _ => None,
        });
        let numbered = key
            .parse()
            .ok()
            .and_then(|position: usize| given.get(position + 1));
        let captured = || {
            let mut name = syn::parse_str::<syn::Ident>(key).ok()?;
            name.set_span(span);
            Some(name.into_token_stream())
        };
        named
            .or(numbered)
            .map(ToTokens::to_token_stream)
            .or_else(captured)
    };
    let (mut pieces, mut text, mut next) = (Vec::new(), String::new(), 0);
    let mut letters = format.chars().peekable();
    while let Some(letter) = letters.next() {
        if !"{}".contains(letter) || letters.next_if_eq(&letter).is_some() {
            text.push(letter);
            continue;
        }
        let inside: String = letters
            .by_ref()
            .take_while(|&letter| letter != '}')
            .collect();
        let (key, style) = inside.split_once(':').unwrap_or((&inside, ""));
        next += usize::from(key.is_empty());
        let value = argument(&if key.is_empty() {
            (next - 1).to_string()
        } else {
            key.to_owned()
        });
        let style = format!(
            "{{:{}}}",
            if style.contains(['$', '*']) {
                "?"
            } else {
                style
            }
        );
        let before = std::mem::take(&mut text);
        pieces.push(quote!(&(#before,)));
        pieces.extend(value.map(|value| quote!(&(#style, #value))));
    }
    let (print, last) = (hidden(PRINT), text + ending);
    Some(parse_quote!(#print(#(#pieces,)* &(#last,))))
}

//! `#[derive(LogicBlock)]`: RustHDL's derive, except that it tells the Verilog writer each field's
//! type, lets fields have any name, and reads `#[init]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DataStruct, DeriveInput, Error, Fields, Result};

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Struct(DataStruct {
        fields: all @ (Fields::Named(_) | Fields::Unit),
        ..
    }) = &input.data
    else {
        let message =
            "a block is a struct with named fields: write `struct Name { field: Signal<In, Bit> }`";
        return Err(Error::new_spanned(&input.ident, message));
    };
    let fields: Vec<_> = all
        .iter()
        .filter_map(|field| field.ident.as_ref())
        .filter(|name| !name.to_string().starts_with('_'))
        .collect();
    let names = fields.iter().map(|field| field.unraw().to_string());
    let block = &input.ident;
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    let default = default(input, all)?;
    Ok(quote! {
        #default

        #[automatically_derived]
        impl #parameters hdl_support::Block for #block #arguments #bounds {
            fn connect_all(&mut self) {
                #[allow(unused_imports)]
                use hdl_support::{NotRestored as _, Restore as _};
                hdl_support::Logic::connect(self);
                #((&mut self.#fields).restore_field();)*
                #(hdl_support::Block::connect_all(&mut self.#fields);)*
            }
            fn update_all(&mut self) {
                hdl_support::Logic::update(self);
                #(hdl_support::Block::update_all(&mut self.#fields);)*
            }
            fn has_changed(&self) -> bool {
                #(hdl_support::Block::has_changed(&self.#fields) ||)* false
            }
            fn accept(&self, name: &str, probe: &mut dyn hdl_support::Probe) {
                #[allow(unused_imports)]
                use hdl_support::{NotRegisters as _, Registers as _};
                hdl_support::announce_type(::core::any::type_name::<Self>());
                let probe: &mut dyn hdl_support::Probe = &mut hdl_support::Connected(probe);
                probe.visit_start_scope(name, self);
                #(
                    hdl_support::announce_type(::core::any::type_name_of_val(&self.#fields));
                    (&self.#fields).announce_registers();
                    hdl_support::Block::accept(&self.#fields, #names, probe);
                )*
                probe.visit_end_scope(name, self);
            }
        }
    })
}

/// The block's `Default`, if any field has an `#[init(value)]`.
fn default(input: &DeriveInput, fields: &Fields) -> Result<Option<TokenStream>> {
    let (mut values, mut is_wanted) = (Vec::new(), false);
    for field in fields {
        let init = field.attrs.iter().find(|each| each.path().is_ident("init"));
        is_wanted |= init.is_some();
        values.push(match init {
            Some(init) => init.meta.require_list()?.tokens.clone(),
            None => quote_spanned!(field.ty.span()=> ::core::default::Default::default()),
        });
    }
    let (block, names) = (&input.ident, fields.members());
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    Ok(is_wanted.then(|| {
        quote! {
            #[automatically_derived]
            impl #parameters ::core::default::Default for #block #arguments #bounds {
                fn default() -> Self {
                    Self { #(#names: #values),* }
                }
            }
        }
    }))
}

//! `#[derive(LogicState)]` and `#[derive(LogicStruct)]`. They give the same bits as RustHDL's, but
//! take any field that is hardware, and each refusal has a remedy.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Field, Fields, Ident, Result};

use crate::syntax::{field_name, refuse};

/// The code that a struct and a variant have in common.
struct Record {
    width: TokenStream,
    /// Each field's name and descriptor.
    fields: TokenStream,
    /// Names each field, in the order of `values`.
    pattern: TokenStream,
    values: Vec<Ident>,
    /// Reads each field from `bits`.
    unpacking: TokenStream,
}

impl Record {
    fn of(fields: &Fields) -> Result<Self> {
        let labels: Vec<_> = fields.members().map(|field| field_name(&field)).collect();
        if let Some(position) = labels.iter().position(|label| label.starts_with('_')) {
            return refuse(
                fields.iter().nth(position),
                "RustHDL leaves a field that starts with `_` out of the hardware: rename it",
            );
        }
        let types = fields.iter().map(|field| &field.ty);
        let types = types.map(|ty| quote_spanned!(ty.span()=> <#ty as hdl_support::Data<_>>));
        let types: Vec<_> = types.collect();
        let values: Vec<_> = (0..types.len())
            .map(|n| format_ident!("field{n}"))
            .collect();
        let (members, unpacked) = (fields.members(), fields.members());
        Ok(Self {
            unpacking: quote!({ #(#unpacked: bits.field()),* }),
            width: quote!(0 #(+ #types::WIDTH)*),
            fields: quote!(&[#((#labels, #types::layout)),*]),
            pattern: quote!({ #(#members: #values),* }),
            values,
        })
    }
}

pub fn state(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let Data::Enum(data) = &input.data else {
        return refuse(
            name,
            "`LogicState` is for enums: derive `LogicStruct` for a struct",
        );
    };
    if let Some(numbered) = data.variants.iter().find(|v| v.discriminant.is_some()) {
        return refuse(
            numbered,
            "states are numbered from 0 in order: remove the `= ...`, and use a `match` where you need other numbers",
        );
    }
    if !input.generics.params.is_empty() {
        return refuse(
            &input.generics,
            "a `LogicState` takes no parameters: use a `const`, or a `LogicStruct`",
        );
    }
    let Some(first) = data.variants.first() else {
        return refuse(
            name,
            "a state needs variants: add the one to start in first",
        );
    };
    let (start, start_fields) = (&first.ident, first.fields.members());
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let labels: Vec<_> = variants
        .iter()
        .map(|name| name.unraw().to_string())
        .collect();
    let records = data.variants.iter().map(|each| Record::of(&each.fields));
    let records = records.collect::<Result<Vec<_>>>()?;
    let (widths, fields) = (
        records.iter().map(|record| &record.width),
        records.iter().map(|record| &record.fields),
    );
    let (type_name, count) = (name.to_string(), variants.len());
    let packing = records.iter().zip(&variants).enumerate();
    let packing = packing.map(|(code, (record, variant))| {
        let (pattern, values) = (&record.pattern, &record.values);
        quote!(Self::#variant #pattern => hdl_support::Packed::variant(#code, #count) #(.with(#values))*)
    });
    let waveform = match data.variants.iter().all(|each| each.fields.is_empty()) {
        true => quote!(hdl_support::VCDValue::String([#(#labels),*][self as usize].into())),
        false => quote!(hdl_support::waveform_value(&self)),
    };
    let into_bits = into_bits(name);
    let (codes, unpackings) = (0..count, records.iter().map(|record| &record.unpacking));
    let unpack = unpack(
        input,
        data.variants.iter().flat_map(|variant| &variant.fields),
        quote!(match bits.variant(#count) {
            #(#codes => Self::#variants #unpackings,)*
            _ => Self::default(),
        }),
    );
    Ok(quote! {
        #[automatically_derived]
        impl hdl_support::Synth for #name {
            const BITS: usize = hdl_support::enum_width(&[#(#widths),*]);
            fn descriptor() -> hdl_support::TypeDescriptor {
                hdl_support::enum_descriptor(#type_name, &[#((#labels, #fields)),*])
            }
            fn vcd(self) -> hdl_support::VCDValue {
                #waveform
            }
            fn verilog(self) -> hdl_support::VerilogLiteral {
                let packed = match &self { #(#packing),* };
                packed.literal()
            }
        }

        #into_bits
        #unpack

        #[automatically_derived]
        impl Default for #name {
            fn default() -> Self {
                Self::#start { #(#start_fields: Default::default()),* }
            }
        }
    })
}

pub fn structure(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let Data::Struct(data) = &input.data else {
        return refuse(
            name,
            "`LogicStruct` is for structs: derive `LogicState` for an enum",
        );
    };
    let Record {
        width,
        fields,
        pattern,
        values,
        unpacking,
    } = Record::of(&data.fields)?;
    let unpack = unpack(input, data.fields.iter(), quote!(Self #unpacking));
    let (type_name, (parameters, arguments, bounds)) =
        (name.to_string(), input.generics.split_for_impl());
    // Stable Rust cannot name a width that depends on a parameter.
    let into_bits = input.generics.params.is_empty().then(|| into_bits(name));
    Ok(quote! {
        #[automatically_derived]
        impl #parameters hdl_support::Synth for #name #arguments #bounds {
            const BITS: usize = #width;
            fn descriptor() -> hdl_support::TypeDescriptor {
                hdl_support::struct_descriptor(#type_name, #fields)
            }
            fn vcd(self) -> hdl_support::VCDValue {
                let Self #pattern = &self;
                hdl_support::VCDValue::Composite([#(hdl_support::Data::waveform(#values).into()),*].into())
            }
            fn verilog(self) -> hdl_support::VerilogLiteral {
                let Self #pattern = &self;
                hdl_support::Packed::default() #(.with(#values))* .literal()
            }
        }

        #into_bits
        #unpack
    })
}

fn into_bits(name: &Ident) -> TokenStream {
    quote! {
        #[automatically_derived]
        impl From<#name> for hdl_support::Bits<{ <#name as hdl_support::Synth>::BITS }> {
            fn from(value: #name) -> Self {
                hdl_support::Data::number(&value).into()
            }
        }
    }
}

/// With `for<>`, a field that cannot be unpacked is no error: the whole then cannot be either.
fn unpack<'a>(
    input: &DeriveInput,
    fields: impl Iterator<Item = &'a Field>,
    body: TokenStream,
) -> TokenStream {
    let (name, types) = (&input.ident, fields.map(|field| &field.ty));
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    let bounds = bounds.into_iter().flat_map(|bounds| &bounds.predicates);
    quote! {
        #[automatically_derived]
        #[allow(unused)]
        impl #parameters hdl_support::Unpack for #name #arguments
        where
            #(#bounds,)* #(for<'any> #types: hdl_support::Unpack,)*
        {
            const PACKED_BITS: usize = <Self as hdl_support::Synth>::BITS;
            fn unpack(mut bits: hdl_support::Fields) -> Self {
                #body
            }
        }
    }
}

//! The macros behind `go_arcade_hdl::prelude`. Their output names only that prelude's items.
//!
//! `#[hdl_gen]` keeps a function as Rust, and gives it a twin that records it as hardware:
//!
//! ```text
//! source -----------> conveniences ---------> operators --> the function
//!        \-> desugar -> conveniences -> twin -> operators --> its twin
//! ```

mod block;
mod conveniences;
mod data;
mod desugar;
mod function;
mod names;
mod operators;
mod printing;
mod shapes;
mod syntax;
mod twin;

use proc_macro::TokenStream;

/// Turns a block's `update`, a function, or every function of an `impl` into hardware with the
/// same meaning. `docs/blocks.md` lists what they may contain.
#[proc_macro_attribute]
pub fn hdl_gen(_arguments: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(syn::parse_macro_input!(item)).into()
}

/// Makes a struct of signals and blocks a block. Fields that start with `_` are plain Rust data.
///
/// `#[init(value)]` on any field writes the block's `Default`, with that value for that field.
#[proc_macro_derive(LogicBlock, attributes(init))]
pub fn logic_block(item: TokenStream) -> TokenStream {
    derive(item, block::expand)
}

/// Lets signals carry an enum. Variants are numbered in order, and the first is the default.
#[proc_macro_derive(LogicState)]
pub fn logic_state(item: TokenStream) -> TokenStream {
    derive(item, data::state)
}

/// Lets signals carry a struct. The first field takes the lowest bits.
#[proc_macro_derive(LogicStruct)]
pub fn logic_struct(item: TokenStream) -> TokenStream {
    derive(item, data::structure)
}

fn derive(
    item: TokenStream,
    expand: fn(&syn::DeriveInput) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    expand(&syn::parse_macro_input!(item))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

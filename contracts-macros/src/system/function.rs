//! A function as a system.

use std::collections::BTreeSet;

use proc_macro2::{Group, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Signature, Visibility};

use super::emit::{System, allowed_lints};
use super::rows::Rows;
use super::signature::{Phase, collect_calls, stub_if_async};
use crate::errors::Errors;
use crate::runtime::Runtime;
use crate::tokens::{generated, with_generics};
use crate::waiver::Waivers;

/// The body stays unparsed: that is faster, and a half-typed body still gets completions.
struct Function {
    attributes: Vec<syn::Attribute>,
    visibility: Visibility,
    signature: Signature,
    body: Group,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Ok(Self {
            attributes: input.call(syn::Attribute::parse_outer)?,
            visibility: input.parse()?,
            signature: input.parse()?,
            body: input.parse()?,
        })
    }
}

pub(super) fn expand(
    runtime: &Runtime,
    rows: Option<Rows>,
    item: TokenStream,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let Function {
        mut attributes,
        visibility,
        mut signature,
        body,
    } = errors.ok(syn::parse2(item))?;
    let waivers = Waivers::take(&mut attributes, true, errors);
    if let Some(receiver) = signature.receiver() {
        errors.at(
            receiver,
            "for a system with state, put `#[system]` on the `impl`, and `#[phase]` on this method",
        );
        return None;
    }
    let phase = Phase::parse(&signature, errors);
    let mut calls = BTreeSet::new();
    collect_calls(body.stream(), &mut calls);
    // A braced struct lives only among types, so it can share the function's name and imports.
    let marker = generated(&signature.ident);
    let system = System {
        runtime,
        ty: quote!(#marker),
        name: signature.ident.clone(),
        waivers,
        calls,
    };
    let implementation = if errors.is_empty() {
        let phases = system.describe(&phase, rows.as_ref());
        let demands = system.assert_demands(&phase, rows.as_ref());
        let build = build(&system, &phase, rows.as_ref());
        system.implement(quote!(&[#phases]), quote!(#demands #build))
    } else {
        system.stub()
    };
    // The body must be inlined into each instruction set's loop. A debug build calls it instead.
    let chose_inlining = attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("inline"));
    let inline = (!chose_inlining).then(|| match rows {
        Some(_) => quote!(#[cfg_attr(not(debug_assertions), inline(always))] #[cfg_attr(debug_assertions, inline)]),
        // Saves a second call, with its parameters in memory, on each run.
        None => quote!(#[cfg_attr(not(debug_assertions), inline)]),
    });
    let body = stub_if_async(&mut signature).map_or(quote!(#body), |stub| quote!(#stub));
    let signature = with_generics(signature, "fn");
    let allowed = allowed_lints();
    Some(quote! {
        #(#attributes)*
        #allowed
        #inline
        #visibility #signature #body

        #[doc(hidden)]
        #visibility struct #marker {}

        #implementation
    })
}

fn build(system: &System<'_>, phase: &Phase, rows: Option<&Rows>) -> TokenStream {
    let (private, Phase { name, output, .. }) = (&system.runtime.private, phase);
    let (types, pattern, arguments) = system.arguments(phase);
    let call = quote!(|#pattern| #name(#(#arguments),*));
    let Some(rows) = rows else {
        return quote!(#private::function::<#types, #output>(__setup, #call));
    };
    let driver = format_ident!(
        "{}{}",
        rows.attribute.name(),
        if rows.partitioned { "_partitioned" } else { "" }
    );
    let binding = system.gated(&rows.binding);
    let filter = rows
        .filter
        .as_ref()
        .map_or(quote!(()), |filter| system.gated(filter));
    quote!(#private::#driver::<#binding, #filter, #types, #output>(__setup, #[inline(always)] #call))
}

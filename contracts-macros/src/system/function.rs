//! A function as a system.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ReturnType;

use super::Form;
use super::emit::System;
use super::rows::Rows;
use super::signature::{Phase, possible_answer, returns_bool, stub_if_async, take_has_as_bool};
use crate::calls::calls_of;
use crate::errors::Errors;
use crate::exempt;
use crate::generics::Parameters;
use crate::parts::Function;
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::{WithGenerics, as_one, ending_at, generated, spelling};
use crate::waiver::Waivers;

pub(super) fn expand(
    runtime: &Runtime,
    rows: Option<Rows>,
    item: TokenStream,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let mut function: Function = errors.ok(syn::parse2(item))?;
    let waivers = Waivers::take(&mut function.attributes, true, errors);
    if let Some(receiver) = function.signature.receiver() {
        errors.at(
            receiver,
            "for a system with state, put `#[system]` on the `impl`, and `#[phase]` on this method",
        );
        return None;
    }
    let allowed = exempt::system(runtime, [&mut function]);
    let mut phase = Phase::parse(&mut function.signature, errors);
    // A braced struct lives only among types, so it can share the function's name and imports.
    let marker = generated(&phase.name);
    let mut generics = Parameters::of(&function.signature.generics, errors);
    if let Some(Rows { binding, form, .. }) = &rows {
        if !generics.is_empty() {
            // True of every archetype, and what a row's `Entity<A>` and `Entity` need.
            let public = &runtime.public;
            let bounds = quote! {
                #public::Archetype + #public::Extends<#binding> + #public::Extends<#public::AnyArchetype>
            };
            generics.restrict(&spelling(binding), bounds);
        }
        if *form == Form::Each {
            take_has_as_bool(runtime, &mut function.signature, &mut phase);
        }
    }
    let arguments = generics.arguments();
    // rustc suggests a new `where` clause after this type, so it must end where the signature does.
    let ty = match (&function.signature.output, generics.is_empty()) {
        (_, true) => quote!(#marker),
        (ReturnType::Type(_, output), _) => ending_at(quote!(#marker #arguments), output),
        (ReturnType::Default, _) => {
            let close = function.signature.paren_token.span.close();
            ending_at(quote!(#marker #arguments), quote_spanned!(close=> .))
        }
    };
    let is_condition = rows.is_none() && returns_bool(&function.signature);
    let system = System {
        runtime,
        ty: as_one(ty),
        generics,
        is_condition,
        name: phase.name.clone(),
        site: Site::of(&phase.name),
        waivers,
        calls: calls_of([&function]),
    };
    let implementation = if errors.is_empty() {
        let phases = system.describe_function(&phase, rows.as_ref());
        let mut implementation = system.implement(phases, build(&system, &phase, rows.as_ref()));
        let answer = possible_answer(&function.signature).filter(|_| !is_condition);
        if let Some(answer) = answer {
            implementation.extend(system.pass_for_condition(answer));
        }
        implementation
    } else {
        system.stub()
    };
    stub_if_async(&mut function);
    let Function {
        attributes,
        visibility,
        signature,
        body,
    } = function;
    // The body must be inlined into each instruction set's loop. A debug build calls it instead.
    let chose_inlining = attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("inline"));
    let inline = (!chose_inlining).then(|| match rows {
        Some(_) => quote!(#[cfg_attr(not(debug_assertions), inline(always))] #[cfg_attr(debug_assertions, inline)]),
        // Saves a second call, with its parameters in memory, on each run.
        None => quote!(#[cfg_attr(not(debug_assertions), inline)]),
    });
    let semicolon = body.is_none().then(|| quote!(;));
    let signature = WithGenerics(&signature);
    let (unbounded, is_generic) = (&system.generics.unbounded, !system.generics.is_empty());
    let parameters = is_generic.then(|| quote!(<#(#unbounded),*>));
    let phantom = is_generic.then(|| system.generics.phantom()).into_iter();
    Some(quote! {
        #(#attributes)*
        #allowed
        #inline
        #visibility #signature #body #semicolon

        #[doc(hidden)]
        #visibility struct #marker #parameters { #(__arguments: #phantom)* }

        #implementation
    })
}

fn build(system: &System<'_>, phase: &Phase, rows: Option<&Rows>) -> TokenStream {
    let Phase { name, output, .. } = phase;
    let (types, pattern, arguments) = system.arguments(phase, rows);
    let (receiver, generics) = (system.receiver(phase, rows), system.generics.arguments());
    let assertions =
        (!system.generics.is_empty()).then(|| system.assert_in_statements(phase, rows));
    let call = quote!(|#pattern| #name #generics(#(#arguments),*));
    if system.is_condition {
        return quote!(#assertions #receiver condition::<#types>(__context, #call));
    }
    let Some(rows) = rows else {
        return quote!(#assertions #receiver function::<#types, #output>(__context, #call));
    };
    let suffix = if rows.partitioned { "_partitioned" } else { "" };
    let driver = format_ident!("{}{suffix}", rows.form.name());
    let first = system.row_arguments(rows);
    quote! {
        #assertions
        #receiver #driver::<#first, #types, #output>(__context, #[inline(always)] #call)
    }
}

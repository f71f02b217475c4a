//! Writes an archetype's trait, markers and descriptor.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::TypeParamBound;

use super::Archetype;
use crate::derive::index_function;
use crate::runtime::Runtime;
use crate::system::collect_calls;
use crate::tokens::{Extent, name_of, spanning, with_generics};

pub(super) fn archetype(runtime: &Runtime, mut archetype: Archetype) -> TokenStream {
    let Runtime { public, private } = runtime;
    let (name, visibility) = (archetype.item.ident.clone(), archetype.item.vis.clone());
    let tag = format_ident!("__{}", name, span = Span::call_site());
    let (naming, components) = name_components(&archetype);
    let descriptor = descriptor(runtime, &archetype, &components, &tag);
    let complete = complete(runtime, &archetype, &components);
    let concrete =
        (!archetype.is_abstract).then(|| quote!(unsafe impl #private::Concrete for dyn #name {}));
    let submit = runtime.submit(
        "Archetype",
        quote!(#private::declared(<dyn #name as #public::Archetype>::__DESC)),
    );
    let parents = &archetype.parents;
    let stored = archetype
        .stored
        .archetype(runtime, &name, parents, &components);
    let supertraits = supertraits(runtime, &archetype, &components, &tag);
    archetype.item.supertraits = supertraits
        .into_iter()
        .map(TypeParamBound::Verbatim)
        .collect();
    let item = with_generics(&archetype.item, "trait");
    quote! {
        #[allow(dead_code, private_bounds, private_interfaces)]
        #item

        #[doc(hidden)]
        #visibility enum #tag {}

        #naming

        const _: () = {
            #descriptor
            #complete
            #concrete
            #submit
            #stored
            impl<__A: #name + ?::core::marker::Sized> #name for #public::View<'_, __A>
            where #(Self: #parents,)* {}
        };
    }
}

/// Makes each member's component an associated type of a private trait, and returns those types.
///
/// The markers, the descriptor and the proof of completeness must agree on a component, so its type
/// is written only here: elsewhere a type macro could expand differently, or one of our own type
/// parameters hide it. And rustc resolves an associated type late, so a component may mention an
/// archetype, even through an alias, without making a cycle of supertraits.
fn name_components(archetype: &Archetype) -> (TokenStream, Vec<TokenStream>) {
    if archetype.members.is_empty() {
        return Default::default();
    }
    let members = format_ident!(
        "__members_of_{}",
        archetype.item.ident,
        span = Span::call_site()
    );
    let written = archetype.members.iter().map(|member| &member.component);
    let names = (0..written.len()).map(|position| format_ident!("M{position}"));
    let names: Vec<_> = names.collect();
    let components = names.iter().map(|name| quote!(<() as #members>::#name));
    let items = quote! {
        trait #members { #(type #names;)* }
        impl #members for () { #(type #names = #written;)* }
    };
    (items, components.collect())
}

/// The parents and the markers.
fn supertraits(
    runtime: &Runtime,
    archetype: &Archetype,
    components: &[TokenStream],
    tag: &Ident,
) -> Vec<TokenStream> {
    let private = &runtime.private;
    let parents = archetype.parents.iter().map(ToTokens::to_token_stream);
    let identity = [quote!(#private::Row), quote!(#private::Is<#tag>)];
    let members = archetype.members.iter().zip(components);
    let members = members.map(|(member, component)| match member.required {
        true => quote!(#private::Requires<#component>),
        false => quote!(#private::Optional<#component>),
    });
    parents.chain(identity).chain(members).collect()
}

/// The name of each method that was written with a body, and what that body calls.
fn provided_methods(archetype: &Archetype) -> impl Iterator<Item = TokenStream> {
    let is_accessor = |name: &Ident| archetype.members.iter().any(|each| each.accessor == *name);
    archetype
        .item
        .items
        .iter()
        .filter_map(move |item| match item {
            syn::TraitItem::Fn(method) if !is_accessor(&method.sig.ident) => {
                let mut calls = BTreeSet::new();
                collect_calls(method.default.to_token_stream(), &mut calls);
                let (name, calls) = (name_of(&method.sig.ident), Vec::from_iter(calls).join(" "));
                Some(quote!((#name, #calls)))
            }
            _ => None,
        })
}

fn descriptor(
    runtime: &Runtime,
    archetype: &Archetype,
    components: &[TokenStream],
    tag: &Ident,
) -> TokenStream {
    let Runtime { public, private } = runtime;
    let (name, is_abstract) = (&archetype.item.ident, archetype.is_abstract);
    let ty = runtime.type_desc(quote!(dyn #name), name, false);
    let parents = archetype.parents.iter().map(|parent| {
        let keyword = Extent::of(parent).start(quote!(dyn));
        quote!(#private::declared(<#keyword #parent as #public::Archetype>::__DESC))
    });
    let members = archetype
        .members
        .iter()
        .zip(components)
        .map(|(member, component)| {
            let (component, required) = (
                spanning(component.clone(), &member.component),
                member.required,
            );
            let (accessor, span) = (name_of(&member.accessor), Extent::of(&member.accessor));
            let waivers = member.waivers.descriptors(runtime);
            quote!(#private::MemberDesc {
                component: <#component as #private::Member>::DESC,
                required: #required,
                accessor: #accessor,
                span: #span,
                waivers: #waivers,
            })
        });
    let flattened = Extent::of(name).call(
        quote!(#private::Flattened::new),
        quote!(#ty, const { &[#(#parents),*] }, &[#(#members),*]),
    );
    let waivers = archetype.waivers.descriptors(runtime);
    let provided = provided_methods(archetype);
    let index = index_function(runtime, false);
    quote! {
        const __FLAT: &#private::Flattened = &#flattened;

        unsafe impl #public::Archetype for dyn #name {
            type Tag = #tag;
            const __DESC: ::core::option::Option<&'static #private::ArchetypeDesc> =
                ::core::option::Option::Some(&#private::ArchetypeDesc {
                    ty: __FLAT.ty,
                    is_abstract: #is_abstract,
                    parents: __FLAT.parents,
                    members: __FLAT.own,
                    provided: &[#(#provided),*],
                    waivers: #waivers,
                    shape: #private::rules::Shape {
                        id: __FLAT.ty.key,
                        is_abstract: #is_abstract,
                        lineage: &__FLAT.lineage::<{ __FLAT.lineage_len }>(),
                        members: &__FLAT.members::<{ __FLAT.members_len }>(),
                    },
                    index: <Self as #public::Archetype>::__index,
                });
            #index
        }
    }
}

/// States that a bundle is complete if it provides each required member, and completes each parent.
fn complete(runtime: &Runtime, archetype: &Archetype, components: &[TokenStream]) -> TokenStream {
    let (private, name) = (&runtime.private, &archetype.item.ident);
    let required: Vec<_> = archetype
        .members
        .iter()
        .zip(components)
        .filter_map(|(member, component)| member.required.then_some(component))
        .collect();
    let count = required.len() + archetype.parents.len();
    let indexes: Vec<_> = (0..count)
        .map(|position| format_ident!("__I{position}"))
        .collect();
    let (of_members, of_parents) = indexes.split_at(required.len());
    let parents = &archetype.parents;
    quote! {
        unsafe impl<__B, __A: ?::core::marker::Sized, #(#indexes),*> #private::FilledBy<__B, __A, (#(#indexes,)*)> for dyn #name
        where
            #(__B: #private::Provides<#required, __A, #of_members>,)*
            #(dyn #parents: #private::FilledBy<__B, __A, #of_parents>,)*
        {}
    }
}

//! Writes an archetype's trait, markers and descriptor.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::TypeParamBound;

use super::Archetype;
use crate::derive::index_function;
use crate::runtime::Runtime;
use crate::system::collect_calls;
use crate::tokens::{Extent, mentions, name_of, with_generics};

pub(super) fn archetype(runtime: &Runtime, archetype: Archetype) -> TokenStream {
    let Runtime { public, private } = runtime;
    let (name, visibility) = (archetype.item.ident.clone(), archetype.item.vis.clone());
    let tag = format_ident!("__{}", name, span = Span::call_site());
    let descriptor = descriptor(runtime, &archetype, &tag);
    let complete = complete(runtime, &archetype);
    let concrete =
        (!archetype.is_abstract).then(|| quote!(unsafe impl #private::Concrete for dyn #name {}));
    let submit = runtime.submit(
        "Archetype",
        quote!(#private::declared(<dyn #name as #public::Archetype>::__DESC)),
    );
    let components: Vec<_> = archetype
        .members
        .iter()
        .map(|member| &member.component)
        .collect();
    let stored = archetype
        .stored
        .archetype(runtime, &name, &archetype.parents, &components);
    let parents = archetype.parents.clone();
    let (item, member_types) = with_markers(runtime, archetype, &tag);
    let item = with_generics(item, "trait");
    quote! {
        #[allow(dead_code, private_bounds, private_interfaces)]
        #item

        #[doc(hidden)]
        #visibility enum #tag {}

        const _: () = {
            #descriptor
            #complete
            #concrete
            #member_types
            #submit
            #stored
            impl<__A: #name + ?::core::marker::Sized> #name for #public::View<'_, __A>
            where #(Self: #parents,)* {}
        };
    }
}

/// The trait with its markers as supertraits, and the impls that those need.
fn with_markers(
    runtime: &Runtime,
    archetype: Archetype,
    tag: &Ident,
) -> (syn::ItemTrait, TokenStream) {
    let Archetype {
        mut item,
        parents,
        members,
        ..
    } = archetype;
    let private = &runtime.private;
    let mut bounds: Vec<TokenStream> = parents.iter().map(ToTokens::to_token_stream).collect();
    bounds.extend([quote!(#private::Row), quote!(#private::Is<#tag>)]);
    let mut member_types = TokenStream::new();
    for (position, member) in members.iter().enumerate() {
        let mut component = member.component.to_token_stream();
        // Naming an archetype in a supertrait can be a cycle. Only those members go through the
        // tag, since a private component cannot be an associated type of a public one.
        if mentions(&component, &["dyn"]) {
            member_types.extend(
                quote!(impl #private::MemberType<#position> for #tag { type Type = #component; }),
            );
            component = quote!(<#tag as #private::MemberType<#position>>::Type);
        }
        bounds.push(match member.required {
            true => quote!(#private::Requires<#component>),
            false => quote!(#private::Optional<#component>),
        });
    }
    item.supertraits = bounds.into_iter().map(TypeParamBound::Verbatim).collect();
    (item, member_types)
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

fn descriptor(runtime: &Runtime, archetype: &Archetype, tag: &Ident) -> TokenStream {
    let Runtime { public, private } = runtime;
    let (name, is_abstract) = (&archetype.item.ident, archetype.is_abstract);
    let ty = runtime.type_desc(quote!(dyn #name), name, false);
    let parents = archetype.parents.iter().map(|parent| {
        let keyword = Extent::of(parent).start(quote!(dyn));
        quote!(#private::declared(<#keyword #parent as #public::Archetype>::__DESC))
    });
    let members = archetype.members.iter().map(|member| {
        let (component, required) = (&member.component, member.required);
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
fn complete(runtime: &Runtime, archetype: &Archetype) -> TokenStream {
    let (private, name) = (&runtime.private, &archetype.item.ident);
    let required: Vec<_> = archetype
        .members
        .iter()
        .filter(|member| member.required)
        .collect();
    let count = required.len() + archetype.parents.len();
    let indexes: Vec<_> = (0..count)
        .map(|position| format_ident!("__I{position}"))
        .collect();
    let (of_members, of_parents) = indexes.split_at(required.len());
    let (components, parents) = (
        required.iter().map(|member| &member.component),
        &archetype.parents,
    );
    quote! {
        unsafe impl<__B, __A: ?::core::marker::Sized, #(#indexes),*> #private::FilledBy<__B, __A, (#(#indexes,)*)> for dyn #name
        where
            #(__B: #private::Provides<#components, __A, #of_members>,)*
            #(dyn #parents: #private::FilledBy<__B, __A, #of_parents>,)*
        {}
    }
}

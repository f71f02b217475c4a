//! Writes an archetype's trait, markers and descriptor.

use proc_macro2::{Group, Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, TraitItem, TypeParamBound};

use super::{Archetype, states};
use crate::calls::calls_of;
use crate::exempt;
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::{Extent, as_one, dyn_of, name_of, nested_pairs, spanning, with_generics};

pub(super) fn archetype(runtime: &Runtime, archetype: Archetype) -> TokenStream {
    let Runtime {
        public, private, ..
    } = runtime;
    let (name, visibility) = (&archetype.item.ident, &archetype.item.vis);
    let tag = runtime.own_name(name_of(name));
    let (declaration, definition, components) = name_components(runtime, &archetype);
    let (import, inside) = runtime.abbreviated();
    let descriptor = descriptor(&inside, &archetype, &components, &tag);
    let complete = complete(&inside, &archetype, &components);
    let concrete = (!archetype.is_abstract)
        .then(|| quote!(unsafe impl #public::Concrete for dyn #name { type __Sealed = (); }));
    let submit = runtime.submit(
        "Archetype",
        || quote!(#private::declared(<dyn #name as #public::Archetype>::__DESC)),
    );
    let stored = archetype
        .stored
        .archetype(runtime, name, &archetype.parents, &components);
    let supertraits = supertraits(runtime, &archetype, &components, &tag);
    let view = view(runtime, &archetype, &supertraits, &tag);
    let implementation = runtime.without_deprecation(quote! {
        const _: () = {
            #import
            #definition
            #descriptor
            #complete
            #concrete
            #submit
            #stored
            #view
        };
    });
    let tag = quote!(#[doc(hidden)] #visibility enum #tag {});

    let Archetype {
        mut item,
        mut methods,
        ..
    } = archetype;
    exempt::archetype(runtime, &mut item, &mut methods);
    item.supertraits = supertraits
        .into_iter()
        .map(TypeParamBound::Verbatim)
        .collect();
    item.items.push(TraitItem::Verbatim(quote!(#(#methods)*)));
    let item = with_generics(item, "trait");
    quote!(#item #tag #declaration #implementation)
}

/// Implements the trait for the views of the archetype and of its heirs.
fn view(
    runtime: &Runtime,
    archetype: &Archetype,
    supertraits: &[TokenStream],
    tag: &Ident,
) -> TokenStream {
    const INERT: &str = "allow deny deprecated doc expect forbid must_use warn";
    let (
        public,
        Archetype {
            item,
            parents,
            nameable,
            ..
        },
    ) = (&runtime.public, archetype);
    let (name, viewed) = (
        &item.ident,
        runtime.own_name(if tag == "__A" { "B" } else { "A" }),
    );
    // An attribute macro below ours could give the trait a supertrait that the descriptor lacks,
    // and its views would read more than they claim. With our own list as the bound, rustc refuses
    // that. It is slower to check, and no macro can take the name of a built-in attribute.
    let is_inert =
        |attribute: &Attribute| INERT.split(' ').any(|name| attribute.path().is_ident(name));
    let bound = match item.attrs.iter().all(is_inert) {
        true => quote!(#name),
        false => quote!(#(#supertraits)+*),
    };
    // An unused method is no dead code, so neither is what it calls. See `exempt` for the exception.
    let used = nameable.iter().filter(|_| !runtime.input.has_expectation);
    quote! {
        impl<#viewed: #bound + ?::core::marker::Sized> #name for #public::View<'_, #viewed>
        where #(Self: #parents,)* {}
        #(_ = <#public::View<'static, dyn #name> as #name>::#used;)*
    }
}

/// Makes each member's component an associated type of a private trait. Returns the trait, its
/// impl, and those types.
///
/// The markers, the descriptor and the proof of completeness must agree on a component, so its type
/// is written only here: elsewhere a type macro could expand differently, or one of our own type
/// parameters hide it. And rustc resolves an associated type late, so a component may mention an
/// archetype, even through an alias, without making a cycle of supertraits.
fn name_components(
    runtime: &Runtime,
    archetype: &Archetype,
) -> (TokenStream, TokenStream, Vec<Group>) {
    if archetype.members.is_empty() {
        return Default::default();
    }
    let members = runtime.own_name(format_args!(
        "members_of_{}",
        name_of(&archetype.item.ident)
    ));
    let written = archetype.members.iter().map(|member| &member.component);
    let names = (0..written.len()).map(|position| format_ident!("M{position}"));
    let names: Vec<_> = names.collect();
    let components = names
        .iter()
        .map(|name| as_one(quote!(<() as #members>::#name)));
    (
        quote!(trait #members { #(type #names;)* }),
        quote!(impl #members for () { #(type #names = #written;)* }),
        components.collect(),
    )
}

/// The parents and the markers.
fn supertraits(
    runtime: &Runtime,
    archetype: &Archetype,
    components: &[Group],
    tag: &Ident,
) -> Vec<TokenStream> {
    let Runtime {
        public, private, ..
    } = runtime;
    let parents = archetype.parents.iter().map(ToTokens::to_token_stream);
    let identity = [quote!(#private::Row), quote!(#private::Is<#tag>)];
    let members = archetype.members.iter().zip(components);
    let members = members.map(|(member, component)| match member.required {
        true => quote!(#private::Requires<#component>),
        false if member.one_of.is_some() => quote!(#public::Declares<#component>),
        false => quote!(#public::Optional<#component>),
    });
    parents.chain(identity).chain(members).collect()
}

/// The name of each method that was written with a body, and what that body calls.
fn provided_methods(archetype: &Archetype) -> impl Iterator<Item = TokenStream> {
    let is_accessor = |name: &Ident| archetype.members.iter().any(|each| each.accessor == *name);
    let methods = archetype.methods.iter();
    let provided = methods.filter(move |method| !is_accessor(&method.signature.ident));
    provided.map(|method| {
        let name = name_of(&method.signature.ident);
        let calls = calls_of([method]);
        quote!((#name, #calls))
    })
}

fn descriptor(
    runtime: &Runtime,
    archetype: &Archetype,
    components: &[Group],
    tag: &Ident,
) -> TokenStream {
    let Runtime {
        public, private, ..
    } = runtime;
    let (name, is_abstract) = (&archetype.item.ident, archetype.is_abstract);
    let definition = runtime.definition(name, false);
    let site = Site::of(name);
    let parents = archetype.parents.iter().map(|parent| {
        let parent = dyn_of(parent);
        quote!(#private::declared(<#parent as #public::Archetype>::__DESC))
    });
    let members = archetype
        .members
        .iter()
        .zip(components)
        .map(|(member, component)| {
            let (component, required) = (
                spanning(component.stream(), &member.component),
                member.required,
            );
            let (accessor, span) = (name_of(&member.accessor), site.span(&member.accessor));
            let waivers = member.waivers.added(runtime, &site);
            let one_of = member.one_of.as_ref().map(name_of);
            let one_of = one_of.map(|group| quote!(.one_of(#group)));
            let packed = member.packed.then(|| quote!(.packed()));
            quote! {
                <#component as #private::MemberComponent>::DESC
                    .member(#accessor, #required, #span) #one_of #packed #waivers
            }
        });
    // Most archetypes have no parent, and are spared two consts.
    let (parents, lineage) = match archetype.parents.is_empty() {
        true => (quote!(&[]), quote!(__FLAT.lone_lineage())),
        false => (
            quote!(const { &[#(#parents),*] }),
            quote!(__FLAT.lineage::<{ __FLAT.lineage_len }>()),
        ),
    };
    let inheritance = Extent::of(name).call(
        quote!(#private::Inheritance::new),
        quote!(<dyn #name as #public::Archetype>::__DEFINITION.ty, #parents, &[#(#members),*]),
    );
    let waivers = archetype.waivers.descriptors(runtime, &site);
    let provided = provided_methods(archetype);
    quote! {
        const __FLAT: &#private::Inheritance = &#inheritance;

        unsafe impl #public::Archetype for dyn #name {
            type Tag = #tag;
            #definition
            const __DESC: ::core::option::Option<&'static #private::ArchetypeDesc> =
                ::core::option::Option::Some(&__FLAT.describe(
                    #is_abstract,
                    (&#lineage, &__FLAT.members::<{ __FLAT.members_len }>()),
                    &[#(#provided),*],
                    #waivers,
                    &#private::ArchetypeData(<Self as #public::Archetype>::__index),
                ));
        }
    }
}

/// States that a bundle is complete if it provides each required member and a state of each group,
/// and completes each parent.
fn complete(runtime: &Runtime, archetype: &Archetype, components: &[Group]) -> TokenStream {
    let (private, name) = (&runtime.private, &archetype.item.ident);
    let required: Vec<_> = archetype
        .members
        .iter()
        .zip(components)
        .filter_map(|(member, component)| member.required.then_some(component))
        .collect();
    let groups = states::groups(&archetype.members).into_iter().map(|group| {
        let states: Vec<_> = group
            .into_iter()
            .map(|member| &components[member])
            .collect();
        let list = nested_pairs(&states);
        quote!((#(#states,)*), #list)
    });
    let groups: Vec<_> = groups.collect();
    let count = required.len() + groups.len() + archetype.parents.len();
    let indexes: Vec<_> = (0..count)
        .map(|position| runtime.own_name(format_args!("I{position}")))
        .collect();
    let (bundle, spawned) = (runtime.own_name("B"), runtime.own_name("A"));
    let (of_members, rest) = indexes.split_at(required.len());
    let (of_groups, of_parents) = rest.split_at(groups.len());
    let parents = &archetype.parents;
    quote! {
        unsafe impl<#bundle, #spawned: ?::core::marker::Sized, #(#indexes),*> #private::FilledBy<#bundle, #spawned, (#(#indexes,)*)> for dyn #name
        where
            #(#bundle: #private::Provides<#required, #spawned, #of_members>,)*
            #(#bundle: #private::ProvidesState<#groups, #spawned, #of_groups>,)*
            #(dyn #parents: #private::FilledBy<#bundle, #spawned, #of_parents>,)*
        {}
    }
}

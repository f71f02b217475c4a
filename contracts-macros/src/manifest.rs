//! `#[manifest]`.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemStruct, Path};

use crate::cfg;
use crate::errors::Errors;
use crate::history::{Stored, Subject};
use crate::limits::ARCHETYPES;
use crate::runtime::{Runtime, is_checker_build};
use crate::schedule::parse_struct;
use crate::steps::{Entry, Steps, parse_list, parse_names};
use crate::tokens::{Extent, mentions, name_of, spelling, stub, with_generics};
use crate::waiver::Waivers;

#[derive(Default)]
struct Lists {
    archetypes: Vec<Path>,
    systems: Steps,
    schedules: Vec<Path>,
}

impl Lists {
    fn parse(runtime: &Runtime, arguments: TokenStream, errors: &mut Errors) -> Self {
        const KEYS: &str = "`archetypes(..)`, `systems(..)` or `schedules(..)`";
        let (mut lists, mut seen) = (Self::default(), BTreeSet::new());
        for Entry { path, list } in parse_list(arguments, KEYS, errors) {
            let key = spelling(&path);
            match (key.as_str(), list.map(|list| list.stream())) {
                _ if !seen.insert(key.clone()) => {
                    errors.at(path, format!("`{key}(..)` is given twice: merge the lists"))
                }
                ("archetypes", Some(list)) => {
                    lists.archetypes = distinct_names(list, "archetype", errors)
                }
                ("schedules", Some(list)) => {
                    lists.schedules = distinct_names(list, "schedule", errors)
                }
                ("systems", Some(list)) => lists.systems = Steps::parse(runtime, list, errors),
                _ => errors.at(path, format!("expected {KEYS}")),
            }
        }
        if let Some(extra) = lists.archetypes.get(ARCHETYPES) {
            errors.at(
                extra,
                format!("this is past the limit of {ARCHETYPES} archetypes in one manifest"),
            );
            return Self::default();
        }
        lists
    }
}

/// One type under two spellings is left to `verify_lists`.
fn distinct_names(list: TokenStream, kind: &str, errors: &mut Errors) -> Vec<Path> {
    let mut names = parse_names(list, &format!("the {kind}'s name"), errors);
    let mut seen = BTreeSet::new();
    for repeated in names.extract_if(.., |name| !seen.insert(spelling(name))) {
        errors.at(
            &repeated,
            format!("the {kind} `{}` is listed twice", spelling(&repeated)),
        );
    }
    names
}

pub fn expand(
    runtime: &Runtime,
    arguments: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> TokenStream {
    let Runtime { public, private } = runtime;
    let lists = Lists::parse(runtime, arguments, errors);
    let Some(mut item) = parse_struct("manifest", item.clone(), errors) else {
        return stub(item);
    };
    let waivers = Waivers::take(&mut item.attrs, false, errors).descriptors(runtime);
    let stored = Stored::take(&mut item.attrs, Subject::Manifest, errors);
    let stored = stored.manifest(runtime, &item, &lists.archetypes);
    let ident = &item.ident;
    // This is for the message. What safety rests on is the borrow of each field.
    let mut is_packed = false;
    for attribute in &item.attrs {
        if attribute.path().is_ident("repr") && mentions(attribute, &["packed"]) {
            is_packed = true;
            errors.at(
                attribute,
                format!("the manifest `{ident}` cannot be packed: systems borrow its fields"),
            );
        }
    }
    let Lists {
        archetypes,
        systems,
        schedules,
    } = &lists;
    let listed = archetypes.iter().map(|archetype| {
        let span = Extent::of(archetype);
        let keyword = span.start(quote!(dyn));
        quote!((#private::concrete::<#keyword #archetype>(), #span))
    });
    let (name, site) = (name_of(ident), runtime.site(ident));
    let fields = if is_packed {
        quote!(&[])
    } else {
        fields(runtime, &item)
    };
    let (entries, schedule_spans) = (
        systems.descriptors(runtime),
        schedules.iter().map(Extent::of),
    );
    let submit = runtime.submit("Manifest", quote!(<#ident as #public::Manifest>::__DESC));
    // After an error the lists may be incomplete, and judging them would only add noise.
    let checks = (!is_checker_build() && errors.is_empty()).then(|| checks(runtime, &item, &lists));
    // Nor should the uses of the world be refused for what the lists may have been meant to hold.
    let (listed_type, runs) = match errors.is_empty() {
        true => (
            quote!(dyn __Archetypes),
            quote!(#(unsafe impl #private::Runs<#schedules> for #ident {})*),
        ),
        false => (
            quote!(#public::AnyArchetype),
            quote!(unsafe impl<__S> #private::Runs<__S> for #ident {}),
        ),
    };
    let implementation = systems.scope(quote! {
        const __ARCHETYPES: &[(&#private::ArchetypeDesc, #private::Span)] = &[#(#listed),*];
        const __FIELDS: &[#private::FieldDesc] = #fields;
        const __WAIVERS: &[#private::WaiverDesc] = #waivers;

        unsafe impl #public::Manifest for #ident {
            type __Archetypes = #listed_type;
            const __DESC: &'static #private::ManifestDesc = &#private::ManifestDesc {
                name: #name,
                site: #site,
                archetypes: __ARCHETYPES,
                fields: __FIELDS,
                systems: #entries,
                schedules: &[#((<#schedules as #public::Schedule>::__DESC, #schedule_spans)),*],
                waivers: __WAIVERS,
            };
        }

        #[allow(private_bounds, unreachable_pub)]
        pub trait __Archetypes: #(#private::Listed<dyn #archetypes> +)* {}
        #runs
        #checks
        #submit
    });
    let item = with_generics(&item, "struct");
    quote!(#item #implementation #stored)
}

fn fields(runtime: &Runtime, item: &ItemStruct) -> TokenStream {
    let (private, manifest) = (&runtime.private, &item.ident);
    let enabled = item
        .fields
        .iter()
        .filter(|field| !cfg::is_disabled(&field.attrs));
    let fields = enabled.enumerate().map(|(position, field)| {
        let member = field
            .ident
            .clone()
            .map_or_else(|| syn::Member::from(position), syn::Member::from);
        let (name, ty, span) = (spelling(&member), &field.ty, Extent::of(&field.ty));
        quote!(<#ty as #private::ResourceField>::TYPE.at::<#manifest>(
            #name,
            #span,
            #private::offset_of!(#manifest, #member),
            // Through a variable, so that the borrow is not coerced.
            |__manifest| { let __field = (&mut __manifest.#member,); __field },
        ))
    });
    quote!(&[#(#fields),*])
}

/// A const for each step, which fails the build at that step's name.
fn checks(runtime: &Runtime, item: &ItemStruct, lists: &Lists) -> TokenStream {
    let Runtime { public, private } = runtime;
    let (name, count) = (name_of(&item.ident), lists.archetypes.len());
    let schedules = lists.schedules.iter().map(|schedule| {
        (
            quote!(#private::StepDesc::Schedule(<#schedule as #public::Schedule>::__DESC)),
            Extent::of(schedule),
        )
    });
    let steps = lists.systems.steps.iter().cloned().chain(schedules);
    let steps = steps.map(|(step, extent)| {
        extent.call(
            quote!(#private::ClosedWorld::verify),
            quote!(__WORLD, #step),
        )
    });
    let of_lists =
        Extent::of(&item.ident).call(quote!(#private::ClosedWorld::verify_lists), quote!(__WORLD));
    quote! {
        const __SHAPES: &[#private::rules::Shape<'static>] = &#private::shapes::<#count>(__ARCHETYPES);
        const __WORLD: &#private::ClosedWorld = &#private::ClosedWorld {
            name: #name,
            archetypes: __ARCHETYPES,
            fields: __FIELDS,
            waivers: __WAIVERS,
            registry: #private::rules::Registry {
                shapes: __SHAPES,
                links: &#private::links::<{ #private::rules::Registry::links_for(__SHAPES) }>(__SHAPES),
            },
        };
        const _: () = #of_lists;
        #(const _: () = #steps;)*
    }
}

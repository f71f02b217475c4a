//! `#[manifest]`.

use std::collections::BTreeSet;

use contracts_model::limits::ARCHETYPES;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemStruct, Member, Path};

use crate::cfg;
use crate::errors::Errors;
use crate::history::{Stored, Subject};
use crate::lists::{Entry, parse_list, parse_names};
use crate::parts::Field;
use crate::runtime::{Runtime, is_checker_build};
use crate::schedule::parse_struct;
use crate::site::Site;
use crate::steps::{Listed, Steps, descriptors};
use crate::tokens::{Extent, dyn_of, name_of, packed, spelling, stub, with_generics};
use crate::waiver::Waivers;

#[derive(Default)]
struct Lists {
    archetypes: Vec<Path>,
    systems: Vec<Listed>,
    schedules: Vec<Path>,
    on_load: Vec<Listed>,
    steps: Steps,
}

impl Lists {
    fn parse(runtime: &Runtime, arguments: TokenStream, errors: &mut Errors) -> Self {
        const KEYS: &str = "`archetypes(..)`, `systems(..)`, `schedules(..)` or `on_load(..)`";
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
                ("systems", Some(list)) => lists.systems = lists.steps.parse(runtime, list, errors),
                ("on_load", Some(list)) => lists.on_load = lists.steps.parse(runtime, list, errors),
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
    let Runtime {
        public, private, ..
    } = runtime;
    let lists = Lists::parse(runtime, arguments, errors);
    let Some(mut item) = parse_struct("manifest", item.clone(), errors) else {
        return stub(item);
    };
    let site = Site::of(&item.ident);
    let waivers = Waivers::take(&mut item.attrs, false, errors).descriptors(runtime, &site);
    let stored = Stored::take(&mut item.attrs, Subject::Manifest, errors);
    let fields = fields(&mut item, errors);
    let ident = &item.ident;
    let stored = stored.manifest(runtime, ident, &fields, &lists.archetypes);
    let Lists {
        archetypes,
        systems,
        schedules,
        on_load,
        steps,
    } = &lists;
    let listed = archetypes.iter().map(|archetype| {
        let (archetype, span) = (dyn_of(archetype), site.span(archetype));
        quote!((#private::concrete::<#archetype>(), #span))
    });
    let fields = fields.iter().map(|Field { member, ty }| {
        let (name, span) = (spelling(member), site.span(ty));
        quote!(<#ty as #private::ResourceField>::TYPE.at::<#ident>(
            #name,
            #span,
            #private::offset_of!(#ident, #member),
            // Through a variable, so that the borrow is not coerced.
            |__manifest| { let __field = (&mut __manifest.#member,); __field },
        ))
    });
    // A variable keeps rustc from making the list a const of its own. `cargo check` would evaluate
    // that const after each edit, and validate every descriptor in the program.
    let [entries, on_load] = [systems, on_load].map(|list| {
        let entries = descriptors(runtime, &site, list);
        quote!(&[#({ let __entry = #entries; __entry }),*])
    });
    let schedule_spans = schedules.iter().map(|schedule| site.span(schedule));
    let (name, described) = (name_of(ident), site.describe(private));
    let (list, any) = (runtime.own_name("Archetypes"), runtime.own_name("S"));
    let submit = runtime.submit("Manifest", || quote!(<#ident as #public::Manifest>::__DESC));
    // After an error the lists may be incomplete, and judging them would only add noise.
    let checks = (!is_checker_build() && errors.is_empty()).then(|| checks(runtime, &item, &lists));
    // Nor should the uses of the world be refused for what the lists may have been meant to hold.
    let (listed_type, runs) = match errors.is_empty() {
        true => (
            quote!(dyn #list),
            quote!(#(unsafe impl #public::Runs<#schedules> for #ident { type __Sealed = (); })*),
        ),
        false => (
            quote!(#public::AnyArchetype),
            quote!(unsafe impl<#any> #public::Runs<#any> for #ident { type __Sealed = (); }),
        ),
    };
    let implementation = steps.scope(
        runtime,
        quote! {
            const __ARCHETYPES: &[(&#private::ArchetypeDesc, #private::Span)] = &[#(#listed),*];
            const __FIELDS: &[#private::FieldDesc] = &[#(#fields),*];
            const __WAIVERS: &[#private::WaiverDesc] = #waivers;

            unsafe impl #public::Manifest for #ident {
                type __Archetypes = #listed_type;
                const __DESC: &'static #private::ManifestDesc = &#private::ManifestDesc {
                    name: #name,
                    site: #described,
                    archetypes: __ARCHETYPES,
                    fields: __FIELDS,
                    systems: #entries,
                    schedules: &[#((<#schedules as #public::Schedule>::__DESC, #schedule_spans)),*],
                    on_load: #on_load,
                    waivers: __WAIVERS,
                };
            }

            pub trait #list: #(#private::Listed<dyn #archetypes> +)* {}
            #runs
            #checks
            #submit
        },
    );
    // Judging a large world takes long. No span silences this lint, and its level cannot be raised
    // from elsewhere, so this is the one `allow` that every manifest has.
    let implementation = quote!(#[allow(long_running_const_eval)] #implementation #stored);
    let implementation = runtime.without_deprecation(implementation);
    let item = with_generics(&item, "struct");
    quote!(#item #implementation)
}

fn fields(item: &mut ItemStruct, errors: &mut Errors) -> Vec<Field> {
    // This is only for the message. Safety rests on rustc, which checks a borrow of each field.
    if let Some(attribute) = packed(&item.attrs) {
        let name = &item.ident;
        errors.at(
            attribute,
            format!("the manifest `{name}` cannot be packed: systems borrow its fields"),
        );
        return Vec::new();
    }
    let mut fields = Vec::new();
    for field in &mut item.fields {
        if !cfg::is_disabled(&mut field.attrs, errors) {
            let member = field
                .ident
                .clone()
                .map_or_else(|| fields.len().into(), Member::from);
            fields.push(Field {
                member,
                ty: field.ty.clone(),
            });
        }
    }
    fields
}

/// A const for each step, which fails the build at that step's name.
fn checks(runtime: &Runtime, item: &ItemStruct, lists: &Lists) -> TokenStream {
    let Runtime {
        public, private, ..
    } = runtime;
    let (name, count) = (name_of(&item.ident), lists.archetypes.len());
    let schedules = lists.schedules.iter().map(|schedule| {
        (
            quote!(#private::StepDesc::Schedule(<#schedule as #public::Schedule>::__DESC)),
            quote!(#schedule),
        )
    });
    let steps = lists.steps.judged.iter().cloned().chain(schedules);
    let steps = steps.map(|(step, written)| {
        Extent::of(written).call(
            quote!(#private::ClosedWorld::verify),
            quote!(__WORLD, #step),
        )
    });
    let of_lists =
        Extent::of(&item.ident).call(quote!(#private::ClosedWorld::verify_lists), quote!(__WORLD));
    quote! {
        const __FLAT: &[#private::rules::FlatArchetype<'static>] = &#private::flat_archetypes::<#count>(__ARCHETYPES);
        const __WORLD: &#private::ClosedWorld<'static> = &#private::ClosedWorld {
            name: #name,
            module: ::core::module_path!(),
            listed: __ARCHETYPES,
            fields: __FIELDS,
            waivers: __WAIVERS,
            registry: #private::rules::Registry {
                archetypes: __FLAT,
                links: &#private::links::<{ #private::rules::Registry::links_for(__FLAT) }>(__FLAT),
            },
        };
        const _: () = #of_lists;
        #(const _: () = #steps;)*
    }
}

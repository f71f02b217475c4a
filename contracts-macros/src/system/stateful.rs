//! An `impl` as a system with state and phases.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{GenericParam, ImplItem, ItemImpl, ReceiverKind, Type};

use super::emit::System;
use super::signature::{Phase, stub_if_async};
use crate::calls::calls_of;
use crate::cfg;
use crate::errors::Errors;
use crate::exempt;
use crate::generics::Parameters;
use crate::parts::{self, Function, Part};
use crate::runtime::Runtime;
use crate::site::Site;
use crate::tokens::{as_one, name_of, peel, spelling, with_generics};
use crate::waiver::Waivers;

/// In the order they run.
const STAGES: [&str; 3] = ["before", "phase", "after"];
const AFTER: usize = 2;

pub(super) fn expand(
    runtime: &Runtime,
    item: TokenStream,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let (mut item, mut parts): (ItemImpl, _) = errors.ok(parts::parse(item))?;
    let waivers = Waivers::take(&mut item.attrs, true, errors);
    let mut methods = Vec::new();
    for part in &mut parts {
        if let Part::Function(method) = part
            && !cfg::is_disabled(&mut method.attributes, errors)
        {
            methods.push(&mut **method);
        }
    }
    let calls = calls_of(methods.iter().map(|method| &**method));
    let allowed = exempt::system(runtime, methods.iter_mut().map(|method| &mut **method));
    let phases = methods
        .into_iter()
        .filter_map(|method| phase(method, errors));
    let mut phases: Vec<_> = phases.collect();
    phases.sort_by_key(|&(stage, _)| stage);
    item.items.push(ImplItem::Verbatim(quote!(#(#parts)*)));
    let ty = &item.self_ty;
    let name = match peel(ty) {
        Type::Path(path) if item.generics.lifetimes().next().is_none() => path.path.segments.last(),
        _ => None,
    };
    let Some(name) = name.map(|last| last.ident.clone()) else {
        errors.at(
            ty,
            format!(
                "the system `{}` must be a type with a name and no lifetime: its world owns it",
                spelling(ty)
            ),
        );
        let (private, (generics, _, bounds)) = (&runtime.private, item.generics.split_for_impl());
        return Some(quote! {
            #item
            unsafe impl #generics #private::AsStep for #ty #bounds {
                const __STEP: #private::StepDesc = #private::StepDesc::Parallel(&[]);
            }
        });
    };
    if let Some((path, _)) = &item.trait_ {
        errors.at(
            path,
            format!("`#[system]` goes on `impl {name}`, not on the `impl` of a trait"),
        );
    } else if phases.is_empty() {
        errors.at(
            ty,
            format!("the system `{name}` has nothing to run: mark a method with `#[phase]`"),
        );
    }
    let generics = Parameters::of(&item.generics, errors);
    let system = System {
        generics,
        is_condition: false,
        runtime,
        ty: as_one(ty.to_token_stream()),
        site: Site::of(&name),
        name,
        waivers,
        calls,
    };
    let implementation = if errors.is_empty() {
        implement(&system, &phases)
    } else {
        system.stub()
    };
    let item = with_generics(&item, "impl");
    Some(quote!(#allowed #item #implementation))
}

/// Removes the method's marker, and returns its stage.
fn phase(method: &mut Function, errors: &mut Errors) -> Option<(usize, Phase)> {
    let stage_of = |attribute: &syn::Attribute| {
        STAGES
            .iter()
            .position(|stage| attribute.path().is_ident(stage))
    };
    let markers: Vec<_> = method
        .attributes
        .extract_if(.., |attribute| stage_of(attribute).is_some())
        .collect();
    let name = &method.signature.ident;
    for waiver in method
        .attributes
        .extract_if(.., |attribute| attribute.path().is_ident("contract"))
    {
        errors.at(
            waiver,
            "a waiver covers a whole system: move it to the `impl`",
        );
    }
    let (marker, others) = markers.split_first()?;
    if let Some(other) = others.first() {
        errors.at(
            other,
            format!("`{name}` can be only one of `#[before]`, `#[phase]` and `#[after]`"),
        );
    }
    if marker.meta.require_path_only().is_err() {
        errors.at(
            marker,
            "this attribute takes no arguments: phases run in source order",
        );
    }
    let receiver = method.signature.receiver().map(|receiver| &receiver.kind);
    if !matches!(receiver, Some(ReceiverKind::Reference(..))) {
        errors.at(
            name,
            format!("the phase `{name}` must take `&mut self` or `&self` first"),
        );
    }
    let mut parameters = method.signature.generics.params.iter();
    if let Some(parameter) = parameters.find(|each| !matches!(each, GenericParam::Lifetime(_))) {
        errors.at(
            parameter,
            format!("the phase `{name}` cannot be generic by itself: move this to the `impl`"),
        );
    }
    let phase = Phase::parse(&mut method.signature, errors);
    stub_if_async(method);
    Some((stage_of(marker)?, phase))
}

fn implement(system: &System<'_>, phases: &[(usize, Phase)]) -> TokenStream {
    let (private, ty) = (&system.runtime.private, &system.ty);
    let prepare = |(_, phase): &(usize, Phase)| {
        let Phase { name, output, .. } = phase;
        let (types, pattern, arguments) = system.arguments(phase, None);
        let receiver = system.receiver(phase, None);
        quote!(#receiver phase::<Self, #types, #output>(__context, |__this, #pattern| Self::#name(__this, #(#arguments),*)))
    };
    let (main, after) = phases.split_at(phases.partition_point(|&(stage, _)| stage != AFTER));
    let (main, after) = (main.iter().map(prepare), after.iter().map(prepare));
    let descriptors = phases.iter().map(|(_, phase)| {
        let (name, params) = (name_of(&phase.name), system.describe_params(phase, None));
        quote!(#private::PhaseDesc { name: #name, params: &[#params] })
    });
    let demands = phases
        .iter()
        .map(|(_, phase)| system.assert_in_statements(phase, None));
    system.implement(
        quote!(#private::Phases([#(#descriptors),*])),
        quote!(#(#demands)* #private::stateful::<#ty, _, _>([#(#main),*], [#(#after),*])),
    )
}

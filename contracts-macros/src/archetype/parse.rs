//! Reads a trait as a contract.

use contracts_model::limits::MEMBERS;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::{
    FnArg, GenericArgument, ItemTrait, PathArguments, ReceiverKind, ReturnType, Signature, Type,
    TypeParamBound, parse_quote,
};

use super::{Archetype, Member, packed, states};
use crate::cfg;
use crate::errors::Errors;
use crate::history::{Stored, Subject};
use crate::parts::{self, Function, Part};
use crate::runtime::Runtime;
use crate::tokens::{keyword_of, mentions, peel, spelling};
use crate::waiver::Waivers;

pub(super) fn archetype(
    runtime: &Runtime,
    arguments: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> Option<Archetype> {
    let is_abstract = is_abstract(arguments, errors);
    if keyword_of(item.clone()) != Some("trait") {
        errors.at_attribute(
            "`#[archetype]` goes on a trait, whose members name components: `trait Ship { fn hull(&self) -> &Hull; }`",
        );
        return None;
    }
    let (mut item, parts): (ItemTrait, _) = errors.ok(parts::parse(item))?;
    let name = item.ident.clone();
    if !item.generics.params.is_empty() {
        errors.at(
            &item.generics,
            format!("the archetype `{name}` cannot be generic: declare one for each case"),
        );
        return None;
    }
    if let Some(clause) = item.generics.where_clause.take() {
        errors.at(clause, format!("the archetype `{name}` cannot have a `where` clause: list its parents after `{name}:`"));
    }
    if let Some(keyword) = item.unsafety.take() {
        errors.at(
            keyword,
            format!("the archetype `{name}` cannot be `unsafe`"),
        );
    }
    let (mut members, mut nameable, mut methods) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        let Some(mut method) = method(part, errors) else {
            continue;
        };
        let one_of = states::take_group(&mut method.attributes, errors);
        let packed = packed::take(&mut method.attributes, errors);
        if method.body.is_none() {
            let mut member = member(runtime, &mut method, one_of, errors);
            if let (Some(member), Some(attribute)) = (&mut member, packed) {
                packed::apply(attribute, member, errors);
            }
            members.extend(member);
        } else if let Some(attribute) = packed {
            errors.at(
                attribute,
                "only a member can be `#[packed]`: remove this method's body",
            );
        } else if let Some(group) = one_of {
            errors.at(
                group,
                "only a member can be a state: remove this method's body",
            );
        } else if !is_generic(&method.signature) && method.signature.generics.where_clause.is_none()
        {
            nameable.push(method.signature.ident.clone());
        }
        if !is_dyn_compatible(&method.signature) {
            let clause = method.signature.generics.make_where_clause();
            clause
                .predicates
                .push(parse_quote!(Self: ::core::marker::Sized));
        }
        methods.push(method);
    }
    if members.len() > MEMBERS {
        errors.at(
            &name,
            format!("the archetype `{name}` is past the limit of {MEMBERS} components"),
        );
        return None;
    }
    states::refuse_on_trait(&mut item.attrs, errors);
    packed::refuse_on_trait(&mut item.attrs, errors);
    states::check(&mut members, !item.supertraits.is_empty(), errors);
    Some(Archetype {
        is_abstract,
        waivers: Waivers::take(&mut item.attrs, false, errors),
        stored: Stored::take(&mut item.attrs, Subject::Archetype, errors),
        parents: parents(&mut item, errors),
        members,
        nameable,
        methods,
        item,
    })
}

fn is_abstract(arguments: TokenStream, errors: &mut Errors) -> bool {
    let mut is_abstract = false;
    for token in arguments {
        match token {
            TokenTree::Ident(word) if word == "abstract" => is_abstract = true,
            TokenTree::Punct(punct) if punct.as_char() == ',' => {}
            other => {
                errors.at(other, "expected `#[archetype]` or `#[archetype(abstract)]`");
                break;
            }
        }
    }
    is_abstract
}

/// Takes the supertraits off the trait.
fn parents(item: &mut ItemTrait, errors: &mut Errors) -> Vec<syn::Path> {
    let mut parents = Vec::new();
    for bound in std::mem::take(&mut item.supertraits) {
        match bound {
            TypeParamBound::Trait(bound) if is_standard(&bound.path) => {
                let (parent, heir) = (spelling(&bound), &item.ident);
                let mut message =
                    format!("`{parent}` is not an archetype, so `{heir}` cannot extend it");
                if bound.path.get_ident().is_some() {
                    message += &format!("; for an archetype of that name, write `self::{parent}`");
                }
                errors.at(bound, message);
            }
            TypeParamBound::Trait(bound) if bound.maybe.is_none() && bound.lifetimes.is_none() => {
                parents.push(bound.path)
            }
            other => {
                let message = format!(
                    "`{}` is not an archetype, so `{}` cannot extend it",
                    spelling(&other),
                    item.ident
                );
                errors.at(other, message);
            }
        }
    }
    parents
}

/// Most of these would keep `dyn Trait` from existing, with an error at each of its uses.
fn is_standard(path: &syn::Path) -> bool {
    const TRAITS: &str = "Clone Copy Default Eq Hash Ord PartialEq PartialOrd Send Sized Sync";
    let Some(first) = path.segments.first().map(|first| &first.ident) else {
        return false;
    };
    match path.segments.len() {
        1 => TRAITS.split(' ').any(|name| first == name),
        _ => first == "std" || path.leading_colon.is_some() && first == "core",
    }
}

/// The part, if it is a method that is not configured out.
fn method(mut part: Part, errors: &mut Errors) -> Option<Function> {
    if cfg::is_disabled(part.attributes(), errors) {
        return None;
    }
    let Part::Function(method) = part else {
        errors.at(part, "an archetype has only members, such as `fn hull(&self) -> &Hull;`, and methods with a body");
        return None;
    };
    Some(*method)
}

/// Gives the method its body.
fn member(
    runtime: &Runtime,
    method: &mut Function,
    one_of: Option<Ident>,
    errors: &mut Errors,
) -> Option<Member> {
    let waivers = Waivers::take(&mut method.attributes, false, errors);
    let signature = &method.signature;
    let accessor = signature.ident.clone();
    let returned = returned_component(&signature.output);
    let shape = || {
        let meant = returned
            .as_ref()
            .map_or("T".into(), |(component, ..)| spelling(component));
        format!(
            "write `fn {accessor}(&self) -> &{meant};` to require `{meant}`, or `-> Option<&{meant}>` to allow it"
        )
    };
    let body = match &returned {
        Some((component, required, true)) if takes_only_self(signature) => {
            let (private, read) = (
                &runtime.private,
                if *required {
                    quote!(required)
                } else {
                    quote!(optional)
                },
            );
            let this = signature.receiver().map(|receiver| receiver.self_token);
            Some(quote!(<#component as #private::MemberComponent>::#read(#this)))
        }
        Some((_, _, true)) => {
            errors.at(
                signature,
                format!(
                    "the member `{accessor}` must be a plain method that takes only `&self`: {}",
                    shape()
                ),
            );
            None
        }
        _ => {
            let message = format!(
                "the member `{accessor}` must return a shared reference to a component: {}",
                shape()
            );
            match &signature.output {
                ReturnType::Type(_, ty) => errors.at(ty, message),
                ReturnType::Default => errors.at(signature, message),
            }
            None
        }
    };
    match body {
        Some(body) => method.set_body(body),
        None => method.stub(),
    }
    method.attributes.push(parse_quote!(#[inline]));
    let (component, required, _) = returned?;
    Some(Member {
        accessor,
        component,
        required,
        one_of,
        packed: false,
        waivers,
    })
}

/// The component that was most likely meant, whether it is required, and whether it is spelled right.
fn returned_component(output: &ReturnType) -> Option<(Type, bool, bool)> {
    let ReturnType::Type(_, ty) = output else {
        return None;
    };
    let (ty, required) = option_of(ty).map_or((&**ty, true), |inner| (inner, false));
    match peel(ty) {
        Type::Reference(reference) => match option_of(&reference.elem) {
            Some(inner) => Some((inner.clone(), false, false)),
            None => {
                let is_plain = reference.mutability.is_none()
                    && reference
                        .lifetime
                        .as_ref()
                        .is_none_or(|life| life.ident == "_");
                let is_nameable = !mentions(&reference.elem, &["Self", "impl"]);
                is_nameable.then(|| ((*reference.elem).clone(), required, is_plain))
            }
        },
        Type::Path(path)
            if !mentions(path, &["Self"]) && spelling(path).starts_with(char::is_uppercase) =>
        {
            Some((ty.clone(), required, false))
        }
        _ => None,
    }
}

fn option_of(ty: &Type) -> Option<&Type> {
    let Type::Path(ty) = peel(ty) else {
        return None;
    };
    let last = ty
        .path
        .segments
        .last()
        .filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return None;
    };
    match arguments.args.first() {
        Some(GenericArgument::Type(inner)) => Some(inner),
        _ => None,
    }
}

fn takes_only_self(signature: &Signature) -> bool {
    let receiver = signature.receiver().map(|receiver| &receiver.kind);
    matches!(receiver, Some(ReceiverKind::Reference(_, _, None)))
        && signature.inputs.len() == 1
        && signature.generics.params.is_empty()
        && signature.asyncness.is_none()
        && matches!(signature.safety, syn::Safety::Default)
}

/// Whether `dyn Trait` can exist with this method in it.
fn is_dyn_compatible(signature: &Signature) -> bool {
    let receiver = signature.receiver().map(|receiver| &receiver.kind);
    let mut others = signature
        .inputs
        .iter()
        .filter(|input| matches!(input, FnArg::Typed(_)));
    matches!(receiver, Some(ReceiverKind::Reference(..)))
        && signature.asyncness.is_none()
        && !is_generic(signature)
        && !mentions(&signature.output, &["Self", "impl"])
        && !others.any(|input| mentions(input, &["Self"]))
}

/// Whether it has a type or const parameter, named or not.
fn is_generic(signature: &Signature) -> bool {
    signature.generics.lifetimes().count() < signature.generics.params.len()
        || mentions(&signature.inputs, &["impl"])
}

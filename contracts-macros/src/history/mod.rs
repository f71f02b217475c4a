//! `#[history(..)]`, and the impls through which saves and histories find a world's types.
//!
//! The attribute is always checked, so that a library can use it without the `save` feature.

mod emit;

use syn::{Attribute, LitStr};

use crate::errors::Errors;

/// What the attribute is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Component,
    Resource,
    Message,
    Archetype,
    Manifest,
}

#[derive(Default)]
pub struct Stored {
    transient: bool,
    opaque: bool,
    default: bool,
    keep: bool,
    rename: Option<String>,
    aliases: Vec<String>,
    discards: Vec<String>,
}

impl Stored {
    /// Takes the `#[history(..)]` attributes out of the list.
    pub fn take(attributes: &mut Vec<Attribute>, subject: Subject, errors: &mut Errors) -> Self {
        use Subject::{Archetype, Component, Manifest, Message, Resource};
        let expected = match subject {
            Component => "`transient`, `opaque`, `default`, `rename = \"..\"` or `alias = \"..\"`",
            Resource => {
                "`transient`, `keep`, `opaque`, `default`, `rename = \"..\"` or `alias = \"..\"`"
            }
            Message => "`transient`, `opaque`, `rename = \"..\"` or `alias = \"..\"`",
            Archetype => "`rename = \"..\"`, `alias = \"..\"` or `discard = \"..\"`",
            Manifest => "`discard = \"..\"`",
        };
        let mut stored = Self::default();
        let mut keep = None;
        for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident("history"))
        {
            errors.ok(attribute.parse_nested_meta(|option| {
                let key = option.path.get_ident().map(ToString::to_string);
                let name = || stored_name(&option.value()?.parse()?);
                match (subject, key.as_deref()) {
                    (Component | Resource | Message, Some("transient")) => stored.transient = true,
                    (Component | Resource | Message, Some("opaque")) => stored.opaque = true,
                    (Component | Resource, Some("default")) => stored.default = true,
                    (Resource, Some("keep")) => keep = Some(option.path.clone()),
                    (Component | Message, Some("keep")) => {
                        return Err(option.error(
                            "only a resource can `keep` its value when a snapshot is restored",
                        ));
                    }
                    (Component | Resource | Message | Archetype, Some("rename"))
                        if stored.rename.is_some() =>
                    {
                        return Err(
                            option.error("`rename` is given twice: a former name is an `alias`")
                        );
                    }
                    (Component | Resource | Message | Archetype, Some("rename")) => {
                        stored.rename = Some(name()?)
                    }
                    (Component | Resource | Message | Archetype, Some("alias")) => {
                        stored.aliases.push(name()?)
                    }
                    (Archetype | Manifest, Some("discard")) => stored.discards.push(name()?),
                    _ => {
                        return Err(option.error(format!(
                            "unknown option of `#[history]`: expected {expected}"
                        )));
                    }
                }
                match stored.transient && stored.opaque {
                    true => {
                        Err(option
                            .error("a `transient` type is not stored, so it cannot be `opaque`"))
                    }
                    false => Ok(()),
                }
            }));
        }
        stored.keep = keep.is_some();
        if let Some(keep) = keep.filter(|_| !stored.transient) {
            let message = "a resource that is not rewound cannot be saved either: write `#[history(transient, keep)]`";
            errors.at(keep, message);
        }
        stored
    }
}

/// Names become folders and columns, and are compared in lower case.
fn stored_name(literal: &LitStr) -> syn::Result<String> {
    let name = literal.value().to_lowercase();
    match name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        true => Ok(name),
        false => Err(syn::Error::new_spanned(
            literal,
            "a stored name has only letters, digits and `_`, and does not start with `_`",
        )),
    }
}

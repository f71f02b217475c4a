//! `#[history(..)]`, and the impls through which saves and histories find a world's types.
//!
//! The attribute is always checked, so that a library can use it without the `save` feature.

mod emit;

use syn::{Attribute, LitStr};

use crate::errors::Errors;

/// What the attribute is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// A component, resource or message.
    Data,
    Archetype,
    Manifest,
}

#[derive(Default)]
pub struct Stored {
    transient: bool,
    opaque: bool,
    rename: Option<String>,
    aliases: Vec<String>,
    discards: Vec<String>,
}

impl Stored {
    /// Takes the `#[history(..)]` attributes out of the list.
    pub fn take(attributes: &mut Vec<Attribute>, subject: Subject, errors: &mut Errors) -> Self {
        use Subject::{Archetype, Data, Manifest};
        let expected = match subject {
            Data => "`transient`, `opaque`, `rename = \"..\"` or `alias = \"..\"`",
            Archetype => "`rename = \"..\"`, `alias = \"..\"` or `discard = \"..\"`",
            Manifest => "`discard = \"..\"`",
        };
        let mut stored = Self::default();
        for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident("history"))
        {
            errors.ok(attribute.parse_nested_meta(|option| {
                let key = option.path.get_ident().map(ToString::to_string);
                let name = || stored_name(&option.value()?.parse()?);
                match (subject, key.as_deref()) {
                    (Data, Some("transient")) => stored.transient = true,
                    (Data, Some("opaque")) => stored.opaque = true,
                    (Data | Archetype, Some("rename")) if stored.rename.is_some() => {
                        return Err(
                            option.error("`rename` is given twice: a former name is an `alias`")
                        );
                    }
                    (Data | Archetype, Some("rename")) => stored.rename = Some(name()?),
                    (Data | Archetype, Some("alias")) => stored.aliases.push(name()?),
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

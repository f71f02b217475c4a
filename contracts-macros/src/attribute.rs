//! What every attribute macro does first.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;

use crate::errors::Errors;
use crate::input::Input;
use crate::runtime::Runtime;
use crate::system::Form;
use crate::tokens::is_punct;
use crate::{archetype, cfg, manifest, schedule, system};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Archetype,
    System(Form),
    Schedule,
    Manifest,
}

impl Attribute {
    pub fn name(self) -> &'static str {
        match self {
            Self::Archetype => "archetype",
            Self::System(form) => form.name(),
            Self::Schedule => "schedule",
            Self::Manifest => "manifest",
        }
    }

    pub fn expand(self, arguments: TokenStream, item: TokenStream) -> TokenStream {
        let mut errors = Errors::default();
        let mut input = Input::default();
        let (arguments, item) = (input.arguments(arguments), input.item(item));
        let (path, rest) = take_crate(arguments.clone());
        let path = path.map(syn::parse2).transpose();
        let runtime = Runtime::new(path.clone().ok().flatten(), input);
        let (public, name) = (&runtime.public, Ident::new(self.name(), Span::call_site()));
        if runtime.input.has_condition
            && let Some(cases) = cfg::split(&quote!(#public::#name), &arguments, &item)
        {
            return cases;
        }
        errors.ok(path);
        let output = match self {
            Self::Archetype => archetype::expand(&runtime, rest, item, &mut errors),
            Self::System(form) => system::expand(form, &runtime, rest, item, &mut errors),
            Self::Schedule => schedule::expand(&runtime, rest, item, &mut errors),
            Self::Manifest => manifest::expand(&runtime, rest, item, &mut errors),
        };
        errors.before(output)
    }
}

/// Splits `crate = path` off the other arguments.
fn take_crate(arguments: TokenStream) -> (Option<TokenStream>, TokenStream) {
    let tokens: Vec<TokenTree> = arguments.into_iter().collect();
    let (mut path, mut rest) = (None, TokenStream::new());
    for argument in tokens.split_inclusive(|token| is_punct(token, ',')) {
        match argument {
            [TokenTree::Ident(key), equals, value @ ..]
                if key == "crate" && is_punct(equals, '=') =>
            {
                path = Some(
                    value
                        .iter()
                        .filter(|token| !is_punct(token, ','))
                        .cloned()
                        .collect(),
                );
            }
            other => rest.extend(other.iter().cloned()),
        }
    }
    (path, rest)
}

//! What every attribute macro does first.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;

use crate::errors::Errors;
use crate::runtime::Runtime;
use crate::{archetype, cfg, manifest, schedule, system};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Archetype,
    System,
    Each,
    EachBlock,
    Schedule,
    Manifest,
}

impl Attribute {
    pub fn name(self) -> &'static str {
        match self {
            Self::Archetype => "archetype",
            Self::System => "system",
            Self::Each => "each",
            Self::EachBlock => "each_block",
            Self::Schedule => "schedule",
            Self::Manifest => "manifest",
        }
    }

    pub fn expand(self, arguments: TokenStream, item: TokenStream) -> TokenStream {
        let mut errors = Errors::default();
        let (path, rest) = take_crate(arguments.clone());
        let path = path.map(syn::parse2).transpose();
        let runtime = Runtime::new(path.clone().ok().flatten());
        let (public, name) = (&runtime.public, Ident::new(self.name(), Span::call_site()));
        if let Some(cases) = cfg::split(&quote!(#public::#name), &arguments, &item) {
            return cases;
        }
        errors.ok(path);
        let expand = match self {
            Self::Archetype => archetype::expand,
            Self::Schedule => schedule::expand,
            Self::Manifest => manifest::expand,
            Self::System | Self::Each | Self::EachBlock => {
                let output = system::expand(self, &runtime, rest, item, &mut errors);
                return errors.before(output);
            }
        };
        let output = expand(&runtime, rest, item, &mut errors);
        errors.before(output)
    }
}

/// Splits `crate = path` off the other arguments.
fn take_crate(arguments: TokenStream) -> (Option<TokenStream>, TokenStream) {
    let is = |token: &TokenTree, c: char| matches!(token, TokenTree::Punct(punct) if punct.as_char() == c);
    let tokens: Vec<TokenTree> = arguments.into_iter().collect();
    let (mut path, mut rest) = (None, TokenStream::new());
    for argument in tokens.split_inclusive(|token| is(token, ',')) {
        match argument {
            [TokenTree::Ident(key), equals, value @ ..] if key == "crate" && is(equals, '=') => {
                path = Some(
                    value
                        .iter()
                        .filter(|token| !is(token, ','))
                        .cloned()
                        .collect(),
                );
            }
            other => rest.extend(other.iter().cloned()),
        }
    }
    (path, rest)
}

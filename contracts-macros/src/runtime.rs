//! Finding `ecs_runtime` from the user's crate, and the pieces of output that every macro shares.

use std::env;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use crate::dependency::renamed;
use crate::input::Input;
use crate::site::Site;
use crate::tokens::{name_of, reusable, spanning, word};

pub struct Runtime {
    /// The path of the crate.
    pub public: TokenStream,
    /// The path of its `__private` module.
    pub private: TokenStream,
    pub input: Input,
}

impl Runtime {
    pub fn new(path: Option<syn::Path>, input: Input) -> Self {
        let public = path.map(ToTokens::into_token_stream).unwrap_or_else(|| {
            let name = renamed().and_then(|name| syn::parse_str(&name.replace('-', "_")).ok());
            let name: Ident = name.unwrap_or_else(|| Ident::new("ecs_runtime", Span::call_site()));
            quote!(::#name)
        });
        let public = reusable(public);
        Self {
            private: reusable(quote!(#public::__private)),
            public,
            input,
        }
    }

    /// A `use` item for a block, and the same runtime as it is named in that block. rustc takes
    /// less time over the shorter paths.
    pub fn abbreviated(&self) -> (TokenStream, Self) {
        let (private, alias) = (&self.private, self.own_name("runtime"));
        let inside = Self {
            public: self.public.clone(),
            private: reusable(quote!(#alias)),
            input: self.input.clone(),
        };
        (quote!(use #private as #alias;), inside)
    }

    /// A name for a type of the output's own, which hides none that the input has. Stable Rust has
    /// no hygiene for types.
    pub fn own_name(&self, name: impl std::fmt::Display) -> Ident {
        let mut name = format!("__{name}");
        while self.input.reserved_names.contains(&name) {
            name.push('_');
        }
        Ident::new(&name, Span::call_site())
    }

    /// Generated items that repeat the user's names. If one of those is deprecated, only what the
    /// user wrote should warn of it.
    pub fn without_deprecation(&self, items: TokenStream) -> TokenStream {
        match self.input.has_deprecation {
            true => quote!(#[allow(deprecated)] const _: () = { #items };),
            false => items,
        }
    }

    /// The type `ty`, unless `checked` is an error: see the runtime's `Then`. That error is where
    /// the user has `written` something.
    pub fn after(
        &self,
        checked: TokenStream,
        written: impl ToTokens,
        ty: impl ToTokens,
    ) -> TokenStream {
        let (private, checked) = (&self.private, spanning(checked, written));
        quote!(<#checked as #private::Then>::Type<#ty>)
    }

    /// The `TypeDesc` of `Self`, which `name` defines.
    pub fn type_desc(&self, name: &Ident, is_generic: bool) -> TokenStream {
        let (private, site, text) = (&self.private, Site::of(name), name_of(name));
        let (seed, site) = (seed(&text, &site), site.describe(private));
        quote!(#private::TypeDesc::of::<Self>(#text, #site, #seed, #is_generic))
    }

    /// The const that holds the `Definition` of `Self`, which `name` defines.
    pub fn definition(&self, name: &Ident, is_generic: bool) -> TokenStream {
        self.definition_with(name, is_generic, None)
    }

    /// The same for a component, with whether it is `Copy`.
    pub fn component_definition(&self, name: &Ident, is_generic: bool) -> TokenStream {
        let copy = quote!(.copy(IsCopy::<Self>::__ANSWER));
        self.definition_with(name, is_generic, Some(copy))
    }

    fn definition_with(
        &self,
        name: &Ident,
        is_generic: bool,
        copy: Option<TokenStream>,
    ) -> TokenStream {
        let (private, site, text) = (&self.private, Site::of(name), name_of(name));
        let (seed, site) = (seed(&text, &site), site.arguments());
        // The block has none of the user's names, so it may import what it likes.
        quote! {
            const __DEFINITION: #private::Definition = {
                use #private::defining::*;
                static __INDEXES: TypeIndexes = TypeIndexes::new();
                Definition::of::<Self>(#text, #site, #seed, #is_generic, &__INDEXES) #copy
            };
        }
    }

    /// In the checker's build, makes an item known to the probe.
    pub fn submit(
        &self,
        kind: &str,
        descriptor: impl FnOnce() -> TokenStream,
    ) -> Option<TokenStream> {
        let (private, descriptor) = (&self.private, is_checker_build().then(descriptor)?);
        let kind = word(kind);
        Some(quote!(#private::inventory::submit!(#private::Declared::#kind(#descriptor));))
    }
}

/// With the module's path, which the runtime adds, this tells any two definitions apart.
fn seed(name: &str, site: &Site) -> u64 {
    let package = ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|key| env::var(key).ok());
    let identity = format!("{package:?}{name}{:?}", site.position());
    let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    identity.bytes().fold(0xcbf2_9ce4_8422_2325, fnv)
}

/// The checker reports what the build-time assertions would, and needs a build that succeeds.
pub fn is_checker_build() -> bool {
    env::var_os("CONTRACT_CHECK").is_some_and(|value| value == "1")
}

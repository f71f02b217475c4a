//! Finding `ecs_runtime` from the user's crate, and the pieces of output that every macro shares.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;
use std::{env, fs};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use toml::de::{DeTable, DeValue};

use crate::input::Input;
use crate::site::Site;
use crate::tokens::{name_of, reusable, spanning, word};

const PACKAGE: &str = "ecs-runtime";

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
            let name = renamed()
                .filter(|name| name != PACKAGE)
                .and_then(|name| syn::parse_str(&name.replace('-', "_")).ok());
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

/// The name that the crate being compiled gives the dependency, if that is not its own.
fn renamed() -> Option<String> {
    /// A crate's folder, when its manifest was modified, and the name found there.
    type Lookup = (PathBuf, Option<SystemTime>, Option<String>);
    /// An editor keeps one process for many crates and edits.
    static LATEST: Mutex<Option<Lookup>> = Mutex::new(None);

    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
    let modified = fs::metadata(folder.join("Cargo.toml"))
        .and_then(|file| file.modified())
        .ok();
    let mut latest = LATEST.lock().ok()?;
    latest.take_if(|latest| latest.0 != folder || latest.1 != modified);
    let (_, _, name) = latest.get_or_insert_with(|| (folder.clone(), modified, read_name(&folder)));
    name.clone()
}

fn read_name(folder: &Path) -> Option<String> {
    with_manifest(folder, |manifest| {
        let per_target = entries(manifest.get("target")).map(|(_, target)| target);
        let sections = [manifest].into_iter().chain(per_target).flat_map(|parent| {
            ["dependencies", "dev-dependencies", "build-dependencies"]
                .map(|section| parent.get(section))
        });
        let (name, _) = sections.flat_map(entries).find(|&(name, dependency)| {
            let inherited = || {
                dependency
                    .get("workspace")
                    .and_then(|_| inherited_package(folder, name))
            };
            package_of(dependency)
                .or_else(inherited)
                .as_deref()
                .unwrap_or(name)
                == PACKAGE
        })?;
        Some(name.to_owned())
    })
}

/// The package that the nearest workspace gives this name.
fn inherited_package(folder: &Path, name: &str) -> Option<String> {
    let in_workspace = |manifest: &DeValue<'_>| {
        let dependencies = manifest.get("workspace")?.get_ref().get("dependencies");
        Some(
            entries(dependencies)
                .find(|entry| entry.0 == name)
                .and_then(|entry| package_of(entry.1)),
        )
    };
    folder
        .ancestors()
        .find_map(|folder| with_manifest(folder, in_workspace))?
}

fn with_manifest<T>(folder: &Path, read: impl FnOnce(&DeValue<'_>) -> Option<T>) -> Option<T> {
    with_toml(&folder.join("Cargo.toml"), read)
}

pub fn with_toml<T>(file: &Path, read: impl FnOnce(&DeValue<'_>) -> Option<T>) -> Option<T> {
    let text = fs::read_to_string(file).ok()?;
    let table = DeTable::parse(text.trim_start_matches('\u{feff}')).ok()?;
    read(&DeValue::Table(table.into_inner()))
}

fn entries<'a, 'i>(
    table: Option<&'a toml::Spanned<DeValue<'i>>>,
) -> impl Iterator<Item = (&'a str, &'a DeValue<'i>)> {
    let entries = table
        .and_then(|table| table.get_ref().as_table())
        .into_iter()
        .flatten();
    entries.map(|(key, value)| (&**key.get_ref(), value.get_ref()))
}

fn package_of(dependency: &DeValue<'_>) -> Option<String> {
    Some(dependency.get("package")?.get_ref().as_str()?.to_owned())
}

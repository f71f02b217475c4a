//! Keeps lints off what the framework chose, without an `allow`, which a `forbid` would refuse.
//!
//! Most lints pass over an item that another crate's macro wrote, and they tell by its first token.
//! So that token is marked as ours, and keeps its position.
//!
//! A mark hides more lints than the ones it is meant for, and an `#[expect]` of one of those would
//! go unmet. An item with an `#[expect]` therefore gets the `allow` after all.

use std::env;
use std::path::Path;
use std::sync::LazyLock;

use proc_macro2::{Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, FnArg, ItemTrait, ReturnType, Type, Visibility, parse_quote};

use crate::parts::Function;
use crate::runtime::Runtime;
use crate::settings;
use crate::tokens::{is_punct, is_word, regroup};

/// An archetype's methods may go unused, and a public one may name private components.
pub fn archetype(runtime: &Runtime, item: &mut ItemTrait, methods: &mut [Function]) {
    if runtime.input.has_expectation {
        let allow = parse_quote!(#[allow(dead_code, private_bounds, private_interfaces)]);
        return item.attrs.insert(0, allow);
    }
    mark(visibility_span(&mut item.vis).unwrap_or(&mut item.trait_token.span));
    methods.iter_mut().for_each(mark_function);
}

/// A system's signature is the framework's choice, and clippy would object to it. Returns an
/// attribute for the item that has these functions.
pub fn system<'f>(
    runtime: &Runtime,
    functions: impl IntoIterator<Item = &'f mut Function>,
) -> Option<Attribute> {
    // A mark adds a note to each error that points at it, so rustc itself gets none.
    static IS_CLIPPY: LazyLock<bool> = LazyLock::new(|| {
        env::current_exe().is_ok_and(|path| path.file_stem() == Some("clippy-driver".as_ref()))
    });
    if runtime.input.has_expectation {
        return Some(parse_quote!(#[allow(
            clippy::needless_pass_by_value,
            clippy::trivially_copy_pass_by_ref,
            clippy::too_many_arguments,
            clippy::type_complexity,
            clippy::unused_self
        )]));
    }
    if !*IS_CLIPPY {
        return None;
    }
    let mut most_arguments = 0;
    for function in functions {
        most_arguments = most_arguments.max(function.signature.inputs.len());
        mark_for_clippy(function);
    }
    // This lint takes no notice of marks, so it is allowed where it would fire.
    (most_arguments > argument_threshold().unwrap_or(7))
        .then(|| parse_quote!(#[allow(clippy::too_many_arguments)]))
}

/// The `too-many-arguments-threshold` of the nearest `clippy.toml`.
fn argument_threshold() -> Option<usize> {
    let start = env::var_os("CLIPPY_CONF_DIR").or_else(|| env::var_os("CARGO_MANIFEST_DIR"))?;
    let folders = Path::new(&start).ancestors();
    let mut files =
        folders.flat_map(|folder| [".clippy.toml", "clippy.toml"].map(|name| folder.join(name)));
    let settings = settings::read(&files.find(|file| file.is_file())?);
    let key = ["too-many-arguments-threshold"];
    let threshold = settings.iter().find(|each| each.keys == key)?;
    threshold.value.replace('_', "").parse().ok()
}

fn mark_for_clippy(function: &mut Function) {
    let signature = &mut function.signature;
    for input in &mut signature.inputs {
        if let FnArg::Typed(input) = input {
            mark_type(&mut input.ty);
        }
    }
    if let ReturnType::Type(_, ty) = &mut signature.output {
        mark_type(ty);
    }
    if let Some(body) = &mut function.body
        && let Some(marked) = mark_declarations(body.stream())
        && let TokenTree::Group(marked) = regroup(body, marked)
    {
        *body = marked;
    }
    mark_function(function);
}

/// Marks both ends, so that an error still underlines all of it.
fn mark_type(ty: &mut Type) {
    // What an `impl Trait` captures depends on the edition of its span.
    if matches!(ty, Type::ImplTrait(_)) {
        return;
    }
    let mut tokens = Vec::from_iter(ty.to_token_stream());
    tokens.first_mut().map(mark_token);
    tokens.last_mut().map(mark_token);
    if let Ok(marked) = syn::parse2(tokens.into_iter().collect()) {
        *ty = marked;
    }
}

/// Marks the functions in a body, and the types that its variables and consts are given. They tend
/// to repeat the system's own. `None` if there are none.
fn mark_declarations(body: TokenStream) -> Option<TokenStream> {
    let (mut tokens, mut is_changed, mut is_declaring) = (Vec::from_iter(body), false, false);
    for at in 0..tokens.len() {
        let is_lone_colon = |token: &_| matches!(token, TokenTree::Punct(colon) if colon.as_char() == ':' && colon.spacing() == Spacing::Alone);
        let is_type = is_declaring
            && matches!(&tokens[..at], [.., before, colon] if is_lone_colon(colon) && !is_punct(before, ':'));
        let token = &mut tokens[at];
        if let TokenTree::Group(group) = token
            && let Some(marked) = mark_declarations(group.stream())
        {
            (*token, is_changed) = (regroup(group, marked), true);
        }
        if is_type || is_word(token, "fn") {
            mark_token(token);
            is_changed = true;
        }
        is_declaring &= !is_type && !is_punct(token, '=') && !is_punct(token, ';');
        is_declaring |= ["let", "const", "static"]
            .iter()
            .any(|word| is_word(token, word));
    }
    is_changed.then(|| tokens.into_iter().collect())
}

fn mark_function(function: &mut Function) {
    let signature = &mut function.signature;
    let first = visibility_span(&mut function.visibility)
        .or(signature.constness.as_mut().map(|token| &mut token.span))
        .or(signature.asyncness.as_mut().map(|token| &mut token.span))
        .or(match &mut signature.safety {
            syn::Safety::Unsafe(token) => Some(&mut token.span),
            _ => None,
        })
        .or(signature.abi.as_mut().map(|abi| &mut abi.extern_token.span));
    mark(first.unwrap_or(&mut signature.fn_token.span));
}

fn visibility_span(visibility: &mut Visibility) -> Option<&mut Span> {
    match visibility {
        Visibility::Public(token) => Some(&mut token.span),
        Visibility::Restricted(restricted) => Some(&mut restricted.pub_token.span),
        _ => None,
    }
}

fn mark_token(token: &mut TokenTree) {
    // The span of `$crate` is what says which crate.
    if !is_word(token, "$crate") {
        token.set_span(Span::call_site().located_at(token.span()));
    }
}

fn mark(span: &mut Span) {
    *span = Span::call_site().located_at(*span);
}

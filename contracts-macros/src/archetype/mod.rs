//! `#[archetype]`.

mod emit;
mod packed;
mod parse;
mod states;

use proc_macro2::{Ident, TokenStream};
use syn::{ItemTrait, Path, Type};

use crate::errors::Errors;
use crate::history::Stored;
use crate::parts::Function;
use crate::runtime::Runtime;
use crate::tokens::stub;
use crate::waiver::Waivers;

struct Archetype {
    /// The user's trait, without its waivers, parents and methods.
    item: ItemTrait,
    /// The members' accessors, which have been given bodies, and the methods that had one.
    methods: Vec<Function>,
    /// Those of the latter that can be named without type arguments.
    nameable: Vec<Ident>,
    is_abstract: bool,
    parents: Vec<Path>,
    members: Vec<Member>,
    waivers: Waivers,
    stored: Stored,
}

struct Member {
    accessor: Ident,
    component: Type,
    required: bool,
    /// The group that it is a state of.
    one_of: Option<Ident>,
    packed: bool,
    waivers: Waivers,
}

pub fn expand(
    runtime: &Runtime,
    arguments: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> TokenStream {
    match parse::archetype(runtime, arguments, item.clone(), errors) {
        Some(archetype) => emit::archetype(runtime, archetype),
        None => stub(item),
    }
}

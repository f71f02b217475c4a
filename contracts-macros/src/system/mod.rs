//! `#[system]`, `#[each]` and `#[each_block]`.

mod demands;
mod emit;
mod function;
mod rows;
mod signature;
mod stateful;

use proc_macro2::TokenStream;

pub use self::demands::assert_met;
use crate::errors::Errors;
use crate::runtime::Runtime;
use crate::tokens::{keyword_of, stub};

/// Which of the three attributes a system has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    System,
    Each,
    EachBlock,
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Each => "each",
            Self::EachBlock => "each_block",
        }
    }
}

pub fn expand(
    form: Form,
    runtime: &Runtime,
    arguments: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> TokenStream {
    let rows = match form {
        Form::System if arguments.is_empty() => None,
        Form::System => {
            errors.at(arguments, "`#[system]` takes no arguments; to run once per entity, use `#[each(dyn Archetype)]`");
            None
        }
        _ => rows::Rows::parse(form, arguments, errors),
    };
    let output = match (keyword_of(item.clone()), form) {
        (Some("fn"), _) => function::expand(runtime, rows, item.clone(), errors),
        (Some("impl"), Form::System) => stateful::expand(runtime, item.clone(), errors),
        (Some("impl"), _) => {
            let name = form.name();
            errors.at_attribute(format!("`#[{name}]` goes on a function: for a system with state, write `#[system]` here, and take a `Query`"));
            stateful::expand(runtime, item.clone(), errors)
        }
        (_, Form::System) => {
            errors.at_attribute(
                "`#[system]` goes on a function, or on the `impl` of a type that holds state",
            );
            None
        }
        _ => {
            errors.at_attribute(format!("`#[{}]` goes on a function", form.name()));
            None
        }
    };
    output.unwrap_or_else(|| stub(item))
}

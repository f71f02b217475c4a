//! `#[system]`, `#[each]` and `#[each_block]`.

mod demands;
mod emit;
mod function;
mod rows;
mod signature;
mod stateful;

use proc_macro2::TokenStream;

pub use self::signature::calls_of;
use crate::attribute::Attribute;
use crate::errors::Errors;
use crate::runtime::Runtime;
use crate::tokens::{keyword_of, stub};

pub fn expand(
    attribute: Attribute,
    runtime: &Runtime,
    arguments: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> TokenStream {
    let rows = match attribute {
        Attribute::System if arguments.is_empty() => None,
        Attribute::System => {
            errors.at(arguments, "`#[system]` takes no arguments; to run once per entity, use `#[each(dyn Archetype)]`");
            None
        }
        _ => rows::Rows::parse(attribute, arguments, errors),
    };
    let output = match (keyword_of(item.clone()), attribute) {
        (Some("fn"), _) => function::expand(runtime, rows, item.clone(), errors),
        (Some("impl"), Attribute::System) => stateful::expand(runtime, item.clone(), errors),
        (Some("impl"), _) => {
            let name = attribute.name();
            errors.at_attribute(format!("`#[{name}]` goes on a function: for a system with state, write `#[system]` here, and take a `Query`"));
            stateful::expand(runtime, item.clone(), errors)
        }
        (_, Attribute::System) => {
            errors.at_attribute(
                "`#[system]` goes on a function, or on the `impl` of a type that holds state",
            );
            None
        }
        _ => {
            errors.at_attribute(format!("`#[{}]` goes on a function", attribute.name()));
            None
        }
    };
    output.unwrap_or_else(|| stub(item))
}

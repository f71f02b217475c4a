//! The arguments of `#[each]` and `#[each_block]`.

use proc_macro2::{Ident, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::{Token, Type};

use super::Form;
use crate::errors::Errors;
use crate::tokens::spelling;

pub(super) struct Rows {
    pub form: Form,
    pub binding: Type,
    pub filter: Option<Type>,
    pub partitioned: bool,
    pub arguments: TokenStream,
    /// The whole attribute, for messages.
    pub text: String,
}

impl Rows {
    pub fn parse(form: Form, arguments: TokenStream, errors: &mut Errors) -> Option<Self> {
        let name = form.name();
        let text = format!("#[{name}({})]", spelling(&arguments));
        let parser = |input: ParseStream<'_>| {
            let is_option = input
                .fork()
                .parse::<Ident>()
                .is_ok_and(|word| word == "filter" || word == "partitioned");
            if input.is_empty() || is_option {
                let message = format!(
                    "`#[{name}]` needs an archetype first: `#[{name}(dyn Ship)]`, or `#[{name}(AnyArchetype)]` for all"
                );
                return Err(syn::Error::new(input.span(), message));
            }
            let (binding, mut filter, mut partitioned) = (input.parse()?, None, false);
            while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
                let span = input.span();
                match input.parse::<Option<Ident>>()? {
                    Some(word) if word == "partitioned" => partitioned = true,
                    Some(word) if word == "filter" && filter.is_some() => {
                        return Err(syn::Error::new(
                            span,
                            "there is a filter already: put several in one tuple",
                        ));
                    }
                    Some(word) if word == "filter" => {
                        input.parse::<Token![=]>()?;
                        filter = Some(input.parse()?);
                    }
                    _ => {
                        return Err(syn::Error::new(
                            span,
                            "expected `filter = ..` or `partitioned`",
                        ));
                    }
                }
            }
            Ok(Self {
                form,
                binding,
                filter,
                partitioned,
                arguments: arguments.clone(),
                text,
            })
        };
        errors.ok(parser.parse2(arguments.clone()))
    }
}

//! Functions, and the parts of a trait or an `impl`.
//!
//! A body is never parsed. That is faster, a half-typed body still gets completions, and the
//! fragments of a `macro_rules!` in it keep their meaning (see `input`).

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, FnArg, Pat, Signature, Token, Visibility};

use crate::input::starts_a_macro_call;
use crate::tokens::{is_punct, regroup};

pub struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    /// `None` for a `;`.
    pub body: Option<Group>,
}

impl Function {
    /// After an error: a body that fits any signature, and leaves no parameter unused.
    pub fn stub(&mut self) {
        for input in &mut self.signature.inputs {
            if let FnArg::Typed(input) = input {
                *input.pat = Pat::Verbatim(quote!(_));
            }
        }
        self.set_body(quote!(::core::unreachable!()));
    }

    pub fn set_body(&mut self, body: TokenStream) {
        self.body = Some(Group::new(Delimiter::Brace, body));
    }
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Ok(Self {
            attributes: input.call(Attribute::parse_outer)?,
            visibility: input.parse()?,
            signature: input.parse()?,
            body: match input.parse::<Option<Token![;]>>()? {
                Some(_) => None,
                None => Some(input.parse()?),
            },
        })
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attributes,
            visibility,
            signature,
            body,
        } = self;
        let semicolon = body.is_none().then(|| quote!(;));
        tokens.extend(quote!(#(#attributes)* #visibility #signature #body #semicolon));
    }
}

pub enum Part {
    Function(Box<Function>),
    /// A const, a type or a macro call, and its attributes.
    Other(Vec<Attribute>, TokenStream),
}

impl Part {
    pub fn attributes(&mut self) -> &mut Vec<Attribute> {
        match self {
            Self::Function(function) => &mut function.attributes,
            Self::Other(attributes, _) => attributes,
        }
    }
}

impl Parse for Part {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        if is_function(&input.fork()) {
            let function = Function {
                attributes,
                ..input.parse()?
            };
            return Ok(Self::Function(Box::new(function)));
        }
        let mut tokens = Vec::new();
        loop {
            let is_braced_call = starts_a_macro_call(&tokens) && input.peek(syn::token::Brace);
            let is_value = tokens.iter().any(|token| is_punct(token, '='));
            let token: TokenTree = input.parse()?;
            let is_last = is_punct(&token, ';') || is_braced_call && !is_value;
            tokens.push(token);
            if is_last {
                return Ok(Self::Other(attributes, tokens.into_iter().collect()));
            }
        }
    }
}

fn is_function(ahead: ParseStream<'_>) -> bool {
    _ = ahead.parse::<Visibility>();
    _ = ahead.parse::<Option<Token![const]>>();
    _ = ahead.parse::<Option<Token![async]>>();
    _ = ahead.parse::<Option<Token![unsafe]>>();
    _ = ahead.parse::<Option<syn::Abi>>();
    ahead.peek(Token![fn])
}

impl ToTokens for Part {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Function(function) => function.to_tokens(tokens),
            Self::Other(attributes, rest) => tokens.extend(quote!(#(#attributes)* #rest)),
        }
    }
}

/// A trait or an `impl` with nothing in it, and the parts that were in it.
pub fn parse<Empty: Parse>(item: TokenStream) -> syn::Result<(Empty, Vec<Part>)> {
    let (mut tokens, mut parts) = (Vec::from_iter(item), Vec::new());
    if let Some(last) = tokens.last_mut()
        && let TokenTree::Group(braces) = last
        && braces.delimiter() == Delimiter::Brace
    {
        let take_parts = |input: ParseStream<'_>| {
            let attributes = input.call(Attribute::parse_inner)?;
            while !input.is_empty() {
                parts.push(input.parse()?);
            }
            Ok(quote!(#(#attributes)*))
        };
        *last = regroup(braces, take_parts.parse2(braces.stream())?);
    }
    Ok((syn::parse2(tokens.into_iter().collect())?, parts))
}

/// A field of a struct that is not configured out.
pub struct Field {
    pub member: syn::Member,
    pub ty: syn::Type,
}

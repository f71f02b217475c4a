//! Positions and spellings of the user's tokens.

use std::fmt::Write;

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};
use syn::{GenericArgument, Item, PathArguments, Signature, Type};

/// The first and last token of some syntax. Stable Rust cannot join spans.
#[derive(Clone, Copy)]
pub struct Extent(Span, Span);

impl Extent {
    pub fn of(syntax: impl ToTokens) -> Self {
        let mut spans = syntax
            .into_token_stream()
            .into_iter()
            .map(|token| token.span());
        let first = spans.next().unwrap_or_else(Span::call_site);
        Self(first, spans.last().unwrap_or(first))
    }

    /// `callee(arguments)`, where an error in the call points at this extent.
    pub fn call(self, callee: TokenStream, arguments: TokenStream) -> TokenStream {
        let mut arguments = Group::new(Delimiter::Parenthesis, arguments);
        arguments.set_span(self.1);
        let callee = self.start(callee);
        quote!(#callee #arguments)
    }

    /// The tokens, moved to the start of this extent.
    pub fn start(self, tokens: TokenStream) -> TokenStream {
        let moved = tokens.into_iter().map(|mut token| {
            token.set_span(self.0);
            token
        });
        moved.collect()
    }
}

/// The same tokens, for a stream that is interpolated many times. `quote!` holds back its last
/// tokens, and each copy would hand those to rustc again.
pub fn reusable(tokens: TokenStream) -> TokenStream {
    TokenStream::from_iter([tokens])
}

/// A whole type or path as one invisible group, as a `macro_rules!` would forward it. `quote!`
/// takes three calls into rustc to add a stream, and one to add a group.
pub fn as_one(tokens: TokenStream) -> Group {
    Group::new(Delimiter::None, tokens)
}

pub fn word(word: &str) -> Ident {
    Ident::new(word, Span::call_site())
}

pub fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

/// The keyword that says what kind of item this is.
pub fn keyword_of(item: impl IntoIterator<Item = TokenTree>) -> Option<&'static str> {
    const KEYWORDS: [&str; 9] = [
        "fn", "impl", "struct", "enum", "union", "trait", "type", "static", "mod",
    ];
    item.into_iter().find_map(|token| {
        let TokenTree::Ident(word) = token else {
            return None;
        };
        let word = word.to_string();
        KEYWORDS.into_iter().find(|keyword| *keyword == word)
    })
}

/// The same name, marked as a macro's, so that lints leave it alone.
pub fn generated(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::call_site().located_at(name.span()));
    name
}

/// Stands in for a type or trait that a macro has refused. Next to a `compile_error!`, rustc reports
/// neither an unresolved import nor any use of it.
pub fn stub(item: TokenStream) -> TokenStream {
    let (visibility, name) = match syn::parse2(item.clone()) {
        Ok(Item::Trait(item)) => (item.vis, item.ident),
        Ok(Item::Struct(item)) => (item.vis, item.ident),
        Ok(Item::Enum(item)) => (item.vis, item.ident),
        _ => return item,
    };
    quote!(#visibility use self::__refused as #name;)
}

/// Writes `<>` on an item that has no generics. For a misspelt type, rustc would otherwise suggest
/// a new type parameter there and not in the macro's output, and so report the typo twice.
pub fn with_generics(item: impl ToTokens, keyword: &str) -> TokenStream {
    let mut tokens: Vec<_> = item.into_token_stream().into_iter().collect();
    if let Some(start) = tokens.iter().position(|token| is_word(token, keyword)) {
        let at = (start + if keyword == "impl" { 1 } else { 2 }).min(tokens.len());
        if !tokens.get(at).is_some_and(|next| is_punct(next, '<')) {
            tokens.splice(at..at, quote!(<>));
        }
    }
    tokens.into_iter().collect()
}

/// A signature that is written as [`with_generics`] would, and is not taken apart for it.
pub struct WithGenerics<'a>(pub &'a Signature);

impl ToTokens for WithGenerics<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self(signature) = self;
        if !signature.generics.params.is_empty() || signature.variadic.is_some() {
            return signature.to_tokens(tokens);
        }
        signature.constness.to_tokens(tokens);
        signature.asyncness.to_tokens(tokens);
        signature.safety.to_tokens(tokens);
        signature.abi.to_tokens(tokens);
        signature.fn_token.to_tokens(tokens);
        signature.ident.to_tokens(tokens);
        tokens.append(Punct::new('<', Spacing::Alone));
        tokens.append(Punct::new('>', Spacing::Alone));
        let inputs = |tokens: &mut _| signature.inputs.to_tokens(tokens);
        signature.paren_token.surround(tokens, inputs);
        signature.output.to_tokens(tokens);
        signature.generics.where_clause.to_tokens(tokens);
    }
}

pub fn name_of(ident: &Ident) -> String {
    let name = ident.to_string();
    match name.strip_prefix("r#") {
        Some(plain) => plain.to_owned(),
        None => name,
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Syntax as rustfmt would space it, for messages.
pub fn spelling(syntax: impl ToTokens) -> String {
    spelling_of_tokens(&Vec::from_iter(syntax.into_token_stream()))
}

pub fn spelling_of_tokens(tokens: &[TokenTree]) -> String {
    fn write(tokens: &[TokenTree], text: &mut String) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Parenthesis => ("(", ")"),
                        Delimiter::Bracket if text.ends_with(is_in_word) => (" [", "]"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::None => ("", ""),
                    };
                    text.push_str(open);
                    write(&Vec::from_iter(group.stream()), text);
                    text.push_str(close);
                }
                TokenTree::Punct(punct) => match punct.as_char() {
                    ',' | ';' => text.extend([punct.as_char(), ' ']),
                    '=' | '+' => text.extend([' ', punct.as_char(), ' ']),
                    other => text.push(other),
                },
                word => {
                    if text.ends_with(is_in_word) {
                        text.push(' ');
                    }
                    _ = write!(text, "{word}");
                }
            }
        }
    }
    let mut text = String::new();
    write(tokens, &mut text);
    text.replace(", >", ">").replace(", )", ",)")
}

/// A type without the parentheses around it.
pub fn peel(mut ty: &Type) -> &Type {
    while let Type::Paren(paren) = ty {
        ty = &paren.elem;
    }
    ty
}

/// Whether one of these words occurs, at any depth.
pub fn mentions(syntax: impl ToTokens, words: &[&str]) -> bool {
    syntax
        .into_token_stream()
        .into_iter()
        .any(|token| match token {
            TokenTree::Ident(ident) => words.contains(&ident.to_string().as_str()),
            TokenTree::Group(group) => mentions(group.stream(), words),
            _ => false,
        })
}

/// A group like `group`, with other contents.
pub fn regroup(group: &Group, contents: TokenStream) -> TokenTree {
    let mut new = Group::new(group.delimiter(), contents);
    new.set_span(group.span());
    new.into()
}

/// `(a, (b, ()))`, which has no limit on its length.
pub fn nested_pairs(
    items: impl IntoIterator<Item: ToTokens, IntoIter: DoubleEndedIterator>,
) -> Group {
    // A group is one token, which is quicker to interpolate than a stream.
    let tuple = |elements| Group::new(Delimiter::Parenthesis, elements);
    let pair = |tail, head| tuple(quote!(#head, #tail));
    items.into_iter().rfold(tuple(TokenStream::new()), pair)
}

/// Gives a type's first and last token the spans of what the user wrote.
pub fn spanning(ty: TokenStream, written: impl ToTokens) -> TokenStream {
    let (mut tokens, written): (Vec<_>, Vec<_>) = (
        ty.into_iter().collect(),
        written.into_token_stream().into_iter().collect(),
    );
    if let ([first, .., last], Some(start), Some(end)) =
        (&mut tokens[..], written.first(), written.last())
    {
        first.set_span(start.span());
        last.set_span(end.span());
    }
    tokens.into_iter().collect()
}

/// Gives a type's last token the span of the last that the user wrote.
pub fn ending_at(ty: TokenStream, written: impl ToTokens) -> TokenStream {
    let mut tokens = Vec::from_iter(ty);
    if let Some(last) = tokens.last_mut() {
        last.set_span(Extent::of(written).1);
    }
    tokens.into_iter().collect()
}

/// The `#[repr(packed)]` among an item's attributes.
pub fn packed(attributes: &[syn::Attribute]) -> Option<&syn::Attribute> {
    let mut representations = attributes
        .iter()
        .filter(|each| each.path().is_ident("repr"));
    representations.find(|attribute| mentions(attribute, &["packed"]))
}

/// `dyn Trait`, where an error points at the user's path.
pub fn dyn_of(path: &syn::Path) -> TokenStream {
    let keyword = Extent::of(path).start(quote!(dyn));
    // The keyword now has the user's edition, and in that of 2015 `dyn ::Trait` is a path.
    match path.leading_colon {
        Some(_) => quote!(#keyword (#path)),
        None => quote!(#keyword #path),
    }
}

/// The types in `name<..>`, if the type is spelled so.
pub fn type_arguments<'t>(ty: &'t Type, name: &str) -> Vec<&'t Type> {
    let mut types = Vec::new();
    if let Type::Path(ty) = peel(ty)
        && let Some(last) = ty.path.segments.last().filter(|last| last.ident == name)
        && let PathArguments::AngleBracketed(arguments) = &last.arguments
    {
        for argument in &arguments.args {
            if let GenericArgument::Type(ty) = argument {
                types.push(peel(ty));
            }
        }
    }
    types
}

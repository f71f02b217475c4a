//! Brings a macro's input to one spelling, so that no parser has to know of the others.
//!
//! What a `macro_rules!` forwards as a fragment (`$m:meta`, `$t:ty` and so on) arrives inside an
//! invisible group, and any name may be written raw, as `r#name`. Both are undone here.
//!
//! What belongs to others is left exactly as it came: the bodies of functions, and the arguments of
//! other macros and attributes. rustc honours an invisible group only as long as no macro has taken
//! apart the tokens around it. After that, `$e * 2` with `1 + 1` is 3.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::Expr;

use crate::tokens::{is_punct, is_word, keyword_of, mentions, regroup};

/// The attributes whose arguments one of the macros reads.
const READ: &str = "allow bundle cfg cfg_attr component contract expect history message one_of repr resource system_param";

/// What the output has to take care of, as seen on the way through the input.
#[derive(Clone, Default)]
pub struct Input {
    /// The user's names that start with `__`, as the macros' own do.
    pub reserved_names: Vec<String>,
    /// Something is `#[deprecated]`, or is allowed to use what is.
    pub has_deprecation: bool,
    /// Something has a `#[cfg]` or a `#[cfg_attr]`.
    pub has_condition: bool,
    /// Something has an `#[expect(..)]`.
    pub has_expectation: bool,
    /// Tells whether a group has to be rebuilt, which would blur the spans of its delimiters.
    changes: usize,
}

/// What a pair of braces is, among some tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Braces {
    /// The fields of a struct, or the methods of a trait or an `impl`.
    Parts,
    FunctionBody,
    Expression,
}

impl Input {
    pub fn item(&mut self, item: TokenStream) -> TokenStream {
        let (changes, tokens) = (self.changes, self.open_fragments(item.clone()));
        let braces = match keyword_of(tokens.iter().cloned()) {
            Some("fn") => Braces::FunctionBody,
            _ => Braces::Parts,
        };
        let tokens = self.enter_groups(tokens, braces);
        self.rebuilt(changes, tokens).unwrap_or(item)
    }

    pub fn arguments(&mut self, arguments: TokenStream) -> TokenStream {
        let (changes, tokens) = (self.changes, self.expression(arguments.clone()));
        self.rebuilt(changes, tokens).unwrap_or(arguments)
    }

    /// The tokens as a stream, if the count of changes is no longer this. Most input has none, and
    /// making a stream is slow.
    fn rebuilt(&self, changes: usize, tokens: Vec<TokenTree>) -> Option<TokenStream> {
        (self.changes != changes).then(|| tokens.into_iter().collect())
    }

    fn expression(&mut self, tokens: TokenStream) -> Vec<TokenTree> {
        let tokens = self.open_fragments(tokens);
        self.enter_groups(tokens, Braces::Expression)
    }

    /// The tokens of one level, out of their invisible groups and no longer raw.
    fn open_fragments(&mut self, tokens: TokenStream) -> Vec<TokenTree> {
        let (mut output, mut tokens) = (Vec::new(), tokens.into_iter().peekable());
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    self.changes += 1;
                    let inner = self.open_fragments(group.stream());
                    match delimiter_for(&inner, output.last(), tokens.peek()) {
                        Some(delimiter) => {
                            let mut visible = Group::new(delimiter, inner.into_iter().collect());
                            visible.set_span(Span::call_site().located_at(group.span()));
                            output.push(visible.into());
                        }
                        None => output.extend(inner),
                    }
                }
                TokenTree::Ident(name) => output.push(self.name(name).into()),
                other => output.push(other),
            }
        }
        output
    }

    fn name(&mut self, name: Ident) -> Ident {
        let text = name.to_string();
        let plain = text.strip_prefix("r#").unwrap_or(&text);
        if plain.starts_with("__") {
            self.reserved_names.push(plain.to_owned());
        }
        // A keyword has to stay raw. syn does not know that `gen` is one.
        if plain == text || plain == "gen" || syn::parse_str::<Ident>(plain).is_err() {
            return name;
        }
        self.changes += 1;
        Ident::new(plain, name.span())
    }

    fn enter_groups(&mut self, tokens: Vec<TokenTree>, braces: Braces) -> Vec<TokenTree> {
        let (mut output, mut tokens) = (Vec::new(), tokens.into_iter().peekable());
        // Where the function that is being read starts.
        let mut start = 0;
        while let Some(token) = tokens.next() {
            let TokenTree::Group(group) = &token else {
                if is_punct(&token, ';') {
                    start = output.len() + 1;
                }
                output.push(token);
                continue;
            };
            let is_const_argument = tokens.peek().is_some_and(ends_an_argument);
            let (changes, stream) = (self.changes, group.stream());
            let contents = match (group.delimiter(), braces) {
                (Delimiter::Bracket, _) if starts_an_attribute(&output) => {
                    Some(self.attribute(stream)).filter(|_| self.changes != changes)
                }
                (Delimiter::Brace, Braces::FunctionBody) if !is_const_argument => {
                    let (conditions, body) = self.body(stream);
                    output.splice(start..start, conditions);
                    start = output.len() + 1;
                    Some(body).filter(|_| self.changes != changes)
                }
                _ if starts_a_macro_call(&output) => None,
                (Delimiter::Brace, Braces::Parts) if !is_const_argument => {
                    let parts = self.open_fragments(stream);
                    let parts = self.enter_groups(parts, Braces::FunctionBody);
                    self.rebuilt(changes, parts)
                }
                _ => {
                    let tokens = self.expression(stream);
                    self.rebuilt(changes, tokens)
                }
            };
            output.push(match contents {
                Some(contents) => regroup(group, contents),
                None => token,
            });
        }
        output
    }

    /// `contents` is what stands between the brackets.
    fn attribute(&mut self, contents: TokenStream) -> TokenStream {
        let tokens = self.open_fragments(contents);
        let path = tokens.iter().take_while(|token| !is_punct(token, '='));
        let name = path.filter(|token| matches!(token, TokenTree::Ident(_)));
        let name = name.last().map(ToString::to_string).unwrap_or_default();
        let contents = match READ.split(' ').any(|read| read == name) {
            true => self.enter_groups(tokens, Braces::Expression),
            false => tokens,
        };
        let contents = TokenStream::from_iter(contents);
        self.has_condition |= name == "cfg" || name == "cfg_attr";
        self.has_expectation |= name == "expect";
        self.has_deprecation |= name == "deprecated"
            || (name == "allow" || name == "expect") && mentions(&contents, &["deprecated"]);
        contents
    }

    /// An attribute at the start of a body, `#![..]`, is the function's. Returns those that are a
    /// `cfg`, as attributes to put before the function, and the body without them.
    fn body(&mut self, body: TokenStream) -> (TokenStream, TokenStream) {
        let first = body.clone().into_iter().next();
        if !first.is_some_and(|first| is_punct(&first, '#')) {
            return (TokenStream::new(), body);
        }
        let (changes, tokens) = (self.changes, Vec::from_iter(body.clone()));
        let (mut rest, mut conditions, mut others) = (&tokens[..], quote!(), quote!());
        while let [pound, bang, TokenTree::Group(attribute), after @ ..] = rest
            && is_punct(pound, '#')
            && is_punct(bang, '!')
        {
            let contents = self.attribute(attribute.stream());
            let name = contents.clone().into_iter().next();
            match name.is_some_and(|name| is_word(&name, "cfg")) {
                true => conditions.extend(quote!(#pound [#contents])),
                false => others.extend(quote!(#pound #bang #attribute)),
            }
            rest = after;
        }
        if conditions.is_empty() {
            self.changes = changes;
            return (conditions, body);
        }
        self.changes += 1;
        others.extend(self.open_fragments(rest.iter().cloned().collect()));
        (conditions, others)
    }
}

/// Whether a group after these tokens is that of an attribute.
pub fn starts_an_attribute(before: &[TokenTree]) -> bool {
    match before {
        [.., pound, bang] if is_punct(bang, '!') => is_punct(pound, '#'),
        [.., pound] => is_punct(pound, '#'),
        [] => false,
    }
}

/// Whether a group after these tokens holds the arguments of a macro.
pub fn starts_a_macro_call(before: &[TokenTree]) -> bool {
    matches!(before, [.., TokenTree::Ident(_), bang] if is_punct(bang, '!'))
}

fn ends_an_argument(token: &TokenTree) -> bool {
    is_punct(token, ',') || is_punct(token, '>')
}

/// What a fragment needs around it to stay one piece between these two tokens, if anything.
fn delimiter_for(
    fragment: &[TokenTree],
    before: Option<&TokenTree>,
    after: Option<&TokenTree>,
) -> Option<Delimiter> {
    let [first, _, ..] = fragment else {
        return None;
    };
    let follows =
        |marks: &str| before.is_some_and(|token| marks.chars().any(|c| is_punct(token, c)));
    if is_word(first, "dyn") || is_word(first, "impl") {
        // As in `&(dyn Any + Send)`. An item that starts with `impl` follows nothing, or `]`.
        let is_pointee = follows("&>") || matches!(before, Some(TokenTree::Ident(_)));
        let is_sum = fragment.iter().any(|token| is_punct(token, '+'));
        return (is_pointee && is_sum).then_some(Delimiter::Parenthesis);
    }
    // No type or attribute reads as one of these. The pattern `a | b` does, and needs the same.
    match syn::parse2(fragment.iter().cloned().collect()).ok()? {
        Expr::Binary(_) | Expr::Cast(_) | Expr::Closure(_) | Expr::Range(_) | Expr::Unary(_) => {
            // A const argument cannot be in parentheses, and any other argument can be in braces.
            Some(match follows("<,") && after.is_some_and(ends_an_argument) {
                true => Delimiter::Brace,
                false => Delimiter::Parenthesis,
            })
        }
        Expr::Reference(_) if after.is_some_and(|token| is_punct(token, '.')) => {
            Some(Delimiter::Parenthesis)
        }
        _ => None,
    }
}

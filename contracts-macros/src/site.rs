//! Where an item and its parts are written, for the descriptors.

use contracts_model::descriptor::pack;
use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// A token that starts more lines than this after the one before is taken to be from elsewhere.
const LONGEST_GAP: usize = 3;

/// An item's place, which is that of its name.
///
/// Under a `macro_rules!`, some of an item's tokens come from the macro and some from its caller,
/// which may be in another file. A descriptor names one file, so every position must be in it.
pub struct Site {
    file: String,
    name: Range,
}

/// The line and column of a start, and of an end.
type Range = [(usize, usize); 2];

impl Site {
    pub fn of(name: &Ident) -> Self {
        let (file, name) = locate(name.span());
        Self { file, name }
    }

    pub fn position(&self) -> impl std::fmt::Debug {
        self.name
    }

    /// The runtime's `Site`. `private` is the path of the runtime's `__private`.
    pub fn describe(&self, private: &TokenStream) -> TokenStream {
        let (file, span) = (&self.file, numbers(self.name));
        quote!(#private::Site { file: #file, module: ::core::module_path!(), span: #span })
    }

    /// The fields of the runtime's `Site`, as three arguments.
    pub fn arguments(&self) -> TokenStream {
        let (file, span) = (&self.file, numbers(self.name));
        quote!(#file, ::core::module_path!(), #span)
    }

    /// The runtime's `Span` for a part of the item: the first stretch of it that is written in one
    /// piece in the item's file, or else the item's name.
    pub fn span(&self, part: impl ToTokens) -> Literal {
        self.span_of_tokens(&Vec::from_iter(part.into_token_stream()))
    }

    pub fn span_of_tokens(&self, tokens: &[TokenTree]) -> Literal {
        // Asking for a position is slow, and what is on one line is in one piece.
        if let [first, .., last] = tokens
            && let Some(range) = self.on_one_line(first.span(), last.span())
        {
            return numbers(range);
        }
        let mut ranges = tokens
            .iter()
            .map(|token| locate(token.span()))
            .skip_while(|(file, _)| *file != self.file)
            .map_while(|(file, range)| (file == self.file).then_some(range));
        let [start, mut end] = ranges.next().unwrap_or(self.name);
        for [next_start, next_end] in ranges {
            if next_end < end || next_start.0 > end.0 + LONGEST_GAP {
                break;
            }
            end = next_end;
        }
        numbers([start, end])
    }

    /// From one token to another, if they are in that order on one line of the item's file.
    fn on_one_line(&self, first: Span, last: Span) -> Option<Range> {
        let (first, last) =
            proc_macro::is_available().then(|| (first.unwrap(), last.unwrap().end()))?;
        let [start, end] = [first, last].map(|at| (at.line(), at.column()));
        let is_here = first.file() == self.file && last.file() == self.file;
        (is_here && start.0 == end.0 && start < end).then_some([start, end])
    }
}

fn locate(span: Span) -> (String, Range) {
    if !proc_macro::is_available() {
        return Default::default();
    }
    let span = span.unwrap();
    // The line and the column of a span are those of its start.
    let ends = [span, span.end()];
    (span.file(), ends.map(|end| (end.line(), end.column())))
}

fn numbers([(line, column), (end_line, end_column)]: Range) -> Literal {
    let numbers = [line, column, end_line, end_column].map(|number| number as u32);
    Literal::u128_unsuffixed(pack(numbers))
}

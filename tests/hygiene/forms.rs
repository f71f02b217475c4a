//! Ways to write one program. All but two pass each item through a `macro_rules!`, which forwards
//! every piece of one kind as a fragment.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};

use crate::source::{self, Edit, apply, before, entries, is_name, leaves, range};

/// The attributes whose arguments the macros read.
const OURS: &str = "archetype component contract each each_block manifest one_of schedule";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Direct,
    /// With `r#` before each name.
    Raw,
    Block,
    Expr,
    Ident,
    Item,
    /// The examples have few, so each reference in a trait is given a `'_`.
    Lifetime,
    Literal,
    /// Each part that can have a `#[cfg]` is also given one that holds.
    Meta,
    Pat,
    Path,
    Stmt,
    Tt,
    /// Whole types, such as `Query<..>`.
    OuterType,
    /// The types that have no other in them, such as `Hull` and `dyn Ship`.
    InnerType,
    Vis,
}

impl Form {
    #[rustfmt::skip]
    pub const EACH: [Self; 16] = [
        Self::Direct, Self::Raw, Self::Block, Self::Expr, Self::Ident, Self::Item, Self::Lifetime,
        Self::Literal, Self::Meta, Self::Pat, Self::Path, Self::Stmt, Self::Tt, Self::OuterType,
        Self::InnerType, Self::Vis,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn specifier(self) -> String {
        match self {
            Self::OuterType | Self::InnerType => "ty".to_owned(),
            _ => self.name(),
        }
    }

    pub fn rewrite(self, file: &str) -> String {
        let items = source::items(file).into_iter();
        let items = items.map(|item| match self {
            _ if item.starts_with("use ") => item,
            Self::Direct => item,
            Self::Raw => with_raw_names(&item),
            Self::Lifetime | Self::Meta => self.forward(&Additions::to(&item, self)),
            _ => self.forward(&item),
        });
        let file = Vec::from_iter(items).join("\n");
        let is_forwarded = file.matches(&format!(":{},", self.specifier())).count() >= 5;
        assert!(
            is_forwarded || matches!(self, Self::Direct | Self::Raw),
            "{self:?}"
        );
        file
    }

    /// A macro that writes the item, and a call of it.
    fn forward(self, item: &str) -> String {
        let syntax: syn::Item = syn::parse_str(item).unwrap();
        let mut pieces = Pieces {
            form: self,
            found: Vec::new(),
        };
        pieces.visit_item(&syntax);
        let leaves = leaves(syntax.to_token_stream());
        let mut fragments = Vec::new();
        for piece in pieces.found {
            fragments.push((piece, self.specifier()));
        }
        // A variable must come from the same side wherever it is named, so all names are forwarded.
        for token in leaves {
            let at = range(&token);
            let specifier = match (&token, self) {
                _ if fragments.iter().any(|(piece, _)| piece.contains(&at.start)) => continue,
                (TokenTree::Literal(_), Self::Literal) if !item[..at.start].ends_with(". ") => {
                    "literal"
                }
                (TokenTree::Ident(_) | TokenTree::Literal(_), Self::Tt) => "tt",
                (TokenTree::Ident(word), Self::Ident) if word != "_" => "ident",
                (TokenTree::Ident(word), _) if is_name(&token) || word == "self" => "ident",
                _ => continue,
            };
            fragments.push((at, specifier.to_owned()));
        }
        let (mut matcher, mut arguments, mut edits) = (String::new(), String::new(), Vec::new());
        for (number, (piece, specifier)) in fragments.into_iter().enumerate() {
            matcher += &format!("$f{number}:{specifier}, ");
            arguments += &format!(
                "{}, ",
                match self {
                    Self::Stmt => item[piece.clone()].trim_end_matches(';'),
                    _ => &item[piece.clone()],
                }
            );
            edits.push((piece, format!(" $f{number} ")));
        }
        let body = apply(item, edits);
        format!("macro_rules! forward {{ ({matcher}) => {{ {body} }}; }}\nforward!({arguments});")
    }
}

fn with_raw_names(item: &str) -> String {
    let names = leaves(item.parse().unwrap()).into_iter().filter(is_name);
    apply(item, names.map(|name| before(&name, "r#")).collect())
}

fn arguments_of_ours(attribute: &syn::Attribute) -> Option<TokenStream> {
    let is_ours = OURS.split(' ').any(|name| attribute.path().is_ident(name));
    let list = attribute.meta.require_list().ok().filter(|_| is_ours)?;
    Some(list.tokens.clone())
}

/// Finds the pieces of one kind. None is inside another.
struct Pieces {
    form: Form,
    found: Vec<Range<usize>>,
}

impl Pieces {
    fn takes(&mut self, form: Form, piece: &impl ToTokens) -> bool {
        if self.form == form {
            self.found.push(range(piece));
        }
        self.form == form
    }

    /// An entry of a list is a piece if it reads as one. Otherwise its value or its own list may be.
    fn visit_list(&mut self, list: TokenStream) {
        for entry in entries(list) {
            let tokens = Vec::from_iter(entry.clone());
            let is_piece = match self.form {
                Form::Expr => syn::parse2::<syn::Expr>(entry.clone()).is_ok(),
                Form::Meta => syn::parse2::<syn::Meta>(entry.clone()).is_ok(),
                Form::Pat => tokens.len() == 1 && is_name(&tokens[0]),
                Form::Path => syn::parse2::<syn::Path>(entry.clone()).is_ok(),
                Form::OuterType | Form::InnerType => {
                    syn::parse2::<syn::Type>(entry.clone()).is_ok()
                }
                _ => false,
            };
            match &tokens[..] {
                _ if is_piece => self.found.push(range(&entry)),
                [_, TokenTree::Group(list)] => self.visit_list(list.stream()),
                [_, equals, value @ ..] if equals.to_string() == "=" => {
                    self.visit_list(value.iter().cloned().collect());
                }
                _ => {}
            }
        }
    }

    /// Where a private item could have a visibility.
    fn visit_privacy(&mut self, visibility: &syn::Visibility, next: &impl ToTokens) {
        if self.form == Form::Vis && matches!(visibility, syn::Visibility::Inherited) {
            self.found.push(before(next, "").0);
        }
    }
}

/// Takes each node of a kind, or else looks inside it.
macro_rules! take {
    ($($visit:ident: $node:ident as $form:ident,)*) => {$(
        fn $visit(&mut self, node: &syn::$node) {
            if !self.takes(Form::$form, node) {
                visit::$visit(self, node);
            }
        }
    )*};
}

impl Visit<'_> for Pieces {
    take! {
        visit_block: Block as Block,
        visit_expr: Expr as Expr,
        visit_lifetime: Lifetime as Lifetime,
        visit_path: Path as Path,
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        // syn takes the type in `let name: Type` for a part of the pattern.
        if matches!(pattern, syn::Pat::Type(_)) || !self.takes(Form::Pat, pattern) {
            visit::visit_pat(self, pattern);
        }
    }

    fn visit_item(&mut self, item: &syn::Item) {
        // Of a trait and an `impl`, it is the methods that are forwarded.
        if matches!(item, syn::Item::Impl(_) | syn::Item::Trait(_)) || !self.takes(Form::Item, item)
        {
            visit::visit_item(self, item);
        }
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.visit_privacy(&function.vis, &function.sig);
        visit::visit_item_fn(self, function);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if !self.takes(Form::Item, method) {
            self.visit_privacy(&method.vis, &method.sig);
            visit::visit_impl_item_fn(self, method);
        }
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        if !self.takes(Form::Item, method) {
            visit::visit_trait_item_fn(self, method);
        }
    }

    // rustc takes no `path` fragment as the name of a struct literal, or of a macro.
    fn visit_expr_struct(&mut self, literal: &syn::ExprStruct) {
        literal
            .fields
            .iter()
            .for_each(|field| self.visit_expr(&field.expr));
    }

    fn visit_macro(&mut self, _: &syn::Macro) {}

    fn visit_visibility(&mut self, visibility: &syn::Visibility) {
        if !matches!(visibility, syn::Visibility::Inherited) {
            self.takes(Form::Vis, visibility);
        }
    }

    fn visit_stmt(&mut self, statement: &syn::Stmt) {
        // A fragment has no semicolon, and only a `let` means the same without its own.
        let fits = matches!(statement, syn::Stmt::Local(_) | syn::Stmt::Expr(_, None));
        if !(fits && self.takes(Form::Stmt, statement)) {
            visit::visit_stmt(self, statement);
        }
    }

    fn visit_type(&mut self, ty: &syn::Type) {
        let earlier = self.found.len();
        if !self.takes(Form::OuterType, ty) {
            visit::visit_type(self, ty);
        }
        if self.found.len() == earlier {
            self.takes(Form::InnerType, ty);
        }
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        let arguments = arguments_of_ours(attribute);
        // These have arguments that are `meta`s themselves.
        let in_parts = ["component", "each", "manifest"]
            .iter()
            .any(|name| attribute.path().is_ident(name));
        if in_parts || !self.takes(Form::Meta, &attribute.meta) {
            self.visit_list(arguments.unwrap_or_default());
        }
    }
}

/// Adds what the example lacks, for a form to forward.
struct Additions {
    form: Form,
    in_trait: bool,
    edits: Vec<Edit>,
}

impl Additions {
    fn to(item: &str, form: Form) -> String {
        let syntax = syn::parse_str(item).unwrap();
        let in_trait = matches!(syntax, syn::Item::Trait(_));
        let mut additions = Self {
            form,
            in_trait,
            edits: Vec::new(),
        };
        additions.visit_item(&syntax);
        apply(item, additions.edits)
    }

    fn condition(&mut self, part: &impl ToTokens) {
        if self.form == Form::Meta {
            self.edits.push(before(part, "#[cfg(true)] "));
        }
    }
}

impl Visit<'_> for Additions {
    fn visit_field(&mut self, field: &syn::Field) {
        self.condition(field);
    }

    fn visit_fn_arg(&mut self, parameter: &syn::FnArg) {
        if let syn::FnArg::Typed(_) = parameter {
            self.condition(parameter);
        }
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.condition(method);
        visit::visit_impl_item_fn(self, method);
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        self.condition(method);
        visit::visit_trait_item_fn(self, method);
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if attribute.path().is_ident("schedule") {
            entries(arguments_of_ours(attribute).unwrap())
                .iter()
                .for_each(|step| self.condition(step));
        }
    }

    fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
        if self.form == Form::Lifetime && self.in_trait {
            self.edits.push(before(&reference.elem, "'_ "));
        }
    }
}

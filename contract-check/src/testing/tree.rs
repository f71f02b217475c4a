//! One simple form for types, values and attributes, so that the reader can match on names.

use contracts_model::program::Span;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, GenericArgument, Path, PathArguments, Token, Type, TypeParamBound};

/// A name and its arguments, as in `Res<Time>` or `parallel(a, b)`. A reference is named `&` or
/// `&mut`, and a tuple `()`. `dyn Ship` is only `Ship`.
#[derive(Clone, Debug)]
pub struct Tree {
    pub name: String,
    pub args: Vec<Tree>,
    pub span: Span,
}

impl Tree {
    fn new(name: impl ToString, args: impl IntoIterator<Item = Self>, at: &impl Spanned) -> Self {
        Self {
            name: name.to_string(),
            args: Vec::from_iter(args),
            span: span_of(at),
        }
    }

    pub fn parts(&self) -> (&str, &[Self]) {
        (&self.name, &self.args)
    }

    /// The tree with each of these names replaced, at the place of that name.
    pub fn with(&self, arguments: &[(String, Self)]) -> Self {
        let (name, args) = match arguments.iter().find(|(name, _)| *name == self.name) {
            Some((_, argument)) => (argument.name.clone(), argument.args.clone()),
            None => (
                self.name.clone(),
                self.args.iter().map(|it| it.with(arguments)).collect(),
            ),
        };
        Self {
            name,
            args,
            span: self.span,
        }
    }

    /// The elements of a tuple. Anything else is its own only element.
    pub fn elements(&self) -> &[Self] {
        match self.parts() {
            ("()", elements) => elements,
            _ => std::slice::from_ref(self),
        }
    }

    /// `T` and true for `Option<T>`, or else the type itself and false.
    pub fn without_option(&self) -> (&Self, bool) {
        match self.parts() {
            ("Option", [inner]) => (inner, true),
            _ => (self, false),
        }
    }

    pub fn of_type(ty: &Type) -> Self {
        match ty {
            Type::Path(path) => Self::of_path(&path.path),
            Type::Tuple(tuple) => Self::new("()", tuple.elems.iter().map(Self::of_type), ty),
            Type::TraitObject(object) => Self::of_bound(&object.bounds[0]),
            Type::Reference(to) => {
                let name = to.mutability.map_or("&", |_| "&mut");
                Self::new(name, [Self::of_type(&to.elem)], ty)
            }
            _ => unsupported(ty),
        }
    }

    pub fn of_bound(bound: &TypeParamBound) -> Self {
        match bound {
            TypeParamBound::Trait(bound) => Self::of_path(&bound.path),
            _ => unsupported(bound),
        }
    }

    /// The last segment stands for the whole path.
    pub fn of_path(path: &Path) -> Self {
        let last = path.segments.last().unwrap();
        let args = match &last.arguments {
            PathArguments::AngleBracketed(list) => Self::of_generics(&list.args),
            _ => Vec::new(),
        };
        Self::new(&last.ident, args, path)
    }

    pub fn of_generics<'a>(list: impl IntoIterator<Item = &'a GenericArgument>) -> Vec<Self> {
        let types = list.into_iter().filter_map(|each| match each {
            GenericArgument::Type(ty) => Some(Self::of_type(ty)),
            GenericArgument::Const(value) => Some(Self::new(source_of(value), [], value)),
            _ => None,
        });
        types.collect()
    }

    /// A method call has its receiver first, then its type arguments, then its values.
    pub fn of_value(value: &Expr) -> Self {
        match value {
            Expr::Path(path) => Self::of_path(&path.path),
            Expr::Struct(literal) => Self::of_path(&literal.path),
            Expr::Tuple(tuple) => Self::new("()", tuple.elems.iter().map(Self::of_value), value),
            Expr::Call(call) => {
                let name = Self::of_value(&call.func).name;
                Self::new(name, call.args.iter().map(Self::of_value), value)
            }
            Expr::MethodCall(call) => {
                let mut args = vec![Self::of_value(&call.receiver)];
                args.extend(Self::of_generics(
                    call.turbofish.iter().flat_map(|list| &list.args),
                ));
                args.extend(call.args.iter().map(Self::of_value));
                Self::new(&call.method, args, value)
            }
            _ => Self::new("_", [], value),
        }
    }
}

/// The arguments of every attribute with this name.
pub fn arguments(attributes: &[Attribute], name: &str) -> Vec<Tree> {
    let named = attributes.iter().filter(|each| each.path().is_ident(name));
    let parse = Punctuated::<Expr, Token![,]>::parse_terminated;
    let values = named.flat_map(|each| each.parse_args_with(parse).unwrap());
    values.map(|value| Tree::of_value(&value)).collect()
}

pub fn span_of(syntax: &impl Spanned) -> Span {
    let (start, end) = (syntax.span().start(), syntax.span().end());
    Span::from([start.line, start.column + 1, end.line, end.column + 1].map(|each| each as u32))
}

pub fn source_of(syntax: &impl Spanned) -> String {
    syntax.span().source_text().unwrap()
}

pub fn unsupported(syntax: &impl Spanned) -> ! {
    panic!("the tests' reader does not know `{}`", source_of(syntax))
}

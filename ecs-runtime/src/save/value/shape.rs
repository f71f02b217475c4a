//! The structure of a serde type. It is stored beside packed bytes, so old bytes stay readable.

use serde::{Deserialize, Serialize};

use crate::save::error::{Error, Result};

/// How deeply a shape may nest. Deeper types, recursive ones among them, are stored as CBOR.
pub(super) const MAX_DEPTH: usize = 24;

/// The longest name of a field or variant, in bytes. A reader may copy a name for each row.
const MAX_NAME: usize = 256;

/// An array that would take more columns than this is one list.
const MAX_TUPLE_COLUMNS: usize = 256;

/// Newtypes are transparent. Every value takes at least a byte, so input bounds a reader's work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Shape {
    /// No sample has shown this part yet. Never stored.
    #[serde(skip)]
    Unknown,
    /// Also a struct or tuple with no fields.
    Unit,
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    F32,
    F64,
    Char,
    Text,
    Bytes,
    /// A whole value that describes itself.
    Cbor,
    Option(Box<Shape>),
    List(Box<Shape>),
    Map(Box<[Shape; 2]>),
    Tuple(Vec<Shape>),
    /// A tuple of this many like items, too wide for a column each. It is packed as a tuple is,
    /// with no count, and is a list in a table.
    Array(Box<Shape>, u32),
    Struct(Vec<Field>),
    Enum(Vec<Variant>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    pub name: String,
    pub shape: Shape,
    pub skip: Skip,
    /// Whether a sample has written it as `None`. False once the shape is settled.
    #[serde(skip)]
    pub wrote_none: bool,
}

/// What `skip_serializing_if` does to a field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Skip {
    Never,
    /// The field is an `Option`, skipped when it is `None`.
    WhenNone,
    /// The field is an `Option` that is never written as `None`, so that says that it was skipped.
    /// It loads as its default, which may be a `Some`.
    WhenDefault,
    /// The field's shape has been wrapped in an `Option`, whose `None` says that it was skipped.
    Wrapped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Variant {
    pub name: String,
    pub shape: Shape,
}

impl Shape {
    /// The number of packed bytes, if it is the same for every value.
    pub fn width(&self) -> Option<usize> {
        match self {
            Self::Unit | Self::Bool | Self::I8 | Self::U8 => Some(1),
            Self::I16 | Self::U16 => Some(2),
            Self::I32 | Self::U32 | Self::F32 | Self::Char => Some(4),
            Self::I64 | Self::U64 | Self::F64 => Some(8),
            Self::I128 | Self::U128 => Some(16),
            Self::Tuple(items) => total_width(items),
            Self::Array(item, count) => item.width()?.checked_mul(*count as usize),
            Self::Struct(fields) => total_width(fields.iter().map(|field| &field.shape)),
            Self::Enum(variants) if Variant::all_plain(variants) => Some(3),
            _ => None,
        }
    }

    /// Whether a value may take several times as much packed as it does in memory.
    pub fn swells(&self) -> bool {
        self.contains(&|shape| matches!(shape, Self::Enum(_) | Self::Cbor))
    }

    /// The named parts of a struct or tuple.
    pub fn fields(&self) -> Option<Vec<(String, &Shape)>> {
        match self {
            Self::Tuple(items) => Some((0..).map(|at: usize| at.to_string()).zip(items).collect()),
            Self::Struct(fields) => {
                Some(fields.iter().map(|f| (f.name.clone(), &f.shape)).collect())
            }
            _ => None,
        }
    }

    fn children(&self) -> Vec<&Shape> {
        match self {
            Self::Option(inner) | Self::List(inner) | Self::Array(inner, _) => vec![inner],
            Self::Map(entry) => entry.iter().collect(),
            Self::Tuple(items) => items.iter().collect(),
            Self::Struct(fields) => fields.iter().map(|field| &field.shape).collect(),
            Self::Enum(variants) => variants.iter().map(|variant| &variant.shape).collect(),
            _ => Vec::new(),
        }
    }

    fn children_mut(&mut self) -> Vec<&mut Shape> {
        match self {
            Self::Option(inner) | Self::List(inner) | Self::Array(inner, _) => vec![inner],
            Self::Map(entry) => entry.iter_mut().collect(),
            Self::Tuple(items) => items.iter_mut().collect(),
            Self::Struct(fields) => fields.iter_mut().map(|field| &mut field.shape).collect(),
            Self::Enum(variants) => variants.iter_mut().map(|each| &mut each.shape).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether this shape, or one in it, passes the test.
    pub(super) fn contains(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.contains(test))
    }

    /// Whether it is a struct with a field that can be skipped.
    pub(super) fn has_skips(&self) -> bool {
        matches!(self, Self::Struct(fields) if fields.iter().any(|field| field.skip != Skip::Never))
    }

    /// Gives an observed shape its final form, once every sample has been seen.
    pub(super) fn settle(&mut self) {
        self.settle_fields();
        self.settle_arrays(false);
    }

    fn settle_fields(&mut self) {
        self.children_mut()
            .into_iter()
            .for_each(Self::settle_fields);
        match self {
            Self::Tuple(items) if items.is_empty() => *self = Self::Unit,
            Self::Struct(fields) if fields.is_empty() => *self = Self::Unit,
            Self::Struct(fields) => fields.iter_mut().for_each(Field::settle),
            _ => {}
        }
    }

    /// A wide run of like items is an array, and so is each further dimension of it. A narrow one
    /// is a tuple.
    fn settle_arrays(&mut self, is_in_array: bool) {
        let is_wide = is_in_array || self.columns() > MAX_TUPLE_COLUMNS;
        match self {
            Self::Array(item, count) if !is_wide => {
                *self = Self::Tuple(vec![(**item).clone(); *count as usize]);
            }
            Self::Tuple(items)
                if is_wide && items.len() > 1 && items.iter().all(|item| *item == items[0]) =>
            {
                *self = Self::Array(Box::new(items[0].clone()), items.len() as u32);
            }
            _ => {}
        }
        let is_array = matches!(self, Self::Array(..));
        for child in self.children_mut() {
            child.settle_arrays(is_array);
        }
    }

    /// How many Parquet columns it would take, if each item of an array had its own.
    fn columns(&self) -> usize {
        match self {
            Self::Array(item, count) => item.columns().saturating_mul(*count as usize),
            Self::Enum(variants) => (variants.iter())
                .filter(|variant| variant.shape != Self::Unit)
                .fold(1, |sum, variant| {
                    variant.shape.columns().saturating_add(sum)
                }),
            _ => (self.children().into_iter().map(Self::columns))
                .fold(0, usize::saturating_add)
                .max(1),
        }
    }

    /// Checks what the readers rely on.
    pub fn validate(&self) -> Result<()> {
        match self.is_sound(0) {
            true => Ok(()),
            false => Err(Error::damaged("a type's description is malformed")),
        }
    }

    fn is_sound(&self, depth: usize) -> bool {
        let sound = match self {
            Self::Unknown => false,
            Self::Cbor => depth == 0,
            Self::Tuple(items) => !items.is_empty(),
            Self::Array(_, count) => *count > 0,
            Self::Struct(fields) => !fields.is_empty() && fields.iter().all(Field::is_sound),
            Self::Enum(variants) => {
                (1..=usize::from(u16::MAX)).contains(&variants.len())
                    && variants
                        .iter()
                        .all(|variant| variant.name.len() <= MAX_NAME)
            }
            _ => true,
        };
        sound
            && depth <= MAX_DEPTH
            && self
                .children()
                .iter()
                .all(|child| child.is_sound(depth + 1))
    }
}

fn total_width<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Option<usize> {
    let add = |sum: usize, shape: &Shape| sum.checked_add(shape.width()?);
    shapes.into_iter().try_fold(0, add)
}

impl Field {
    /// A skipped field needs a `None` that means nothing else.
    fn settle(&mut self) {
        let wrote_none = std::mem::take(&mut self.wrote_none);
        if self.skip != Skip::Never && (wrote_none || !matches!(self.shape, Shape::Option(_))) {
            self.shape = Shape::Option(Box::new(self.shape.clone()));
            self.skip = Skip::Wrapped;
        }
    }

    /// Without its `Option`, a field that loading may leave out would be read from no bytes.
    fn is_sound(&self) -> bool {
        self.name.len() <= MAX_NAME
            && (matches!(self.skip, Skip::Never | Skip::WhenNone)
                || matches!(self.shape, Shape::Option(_)))
    }
}

impl Variant {
    /// Whether no variant carries data.
    pub fn all_plain(variants: &[Self]) -> bool {
        variants.iter().all(|variant| variant.shape == Shape::Unit)
    }
}

//! A serialiser that writes nothing, and merges the structure that it sees into a [`Shape`].

use std::any::type_name;
use std::mem::discriminant;

use serde::ser::{self, Serialize};

use super::shape::{Field, Shape, Skip, Variant};
use crate::save::error::{Error, ErrorKind, Result};

pub(super) struct Observer<'a> {
    pub shape: &'a mut Shape,
    /// A tuple with at least this many items must be an array.
    pub array_length: usize,
    /// Whether this sample has fields at their `#[serde(default)]`.
    pub shows_defaults: bool,
}

#[derive(PartialEq)]
pub(super) enum Seen {
    None,
    Other,
}

fn varies() -> Error {
    Error::new(ErrorKind::Value, "the type's shape varies")
}

impl<'a> Observer<'a> {
    /// Starts the shape as `blank`, unless an earlier sample has started it as the same sort.
    fn expect(self, blank: Shape) -> Result<Parts<'a>> {
        if let Shape::Unknown = self.shape {
            *self.shape = blank;
        } else if discriminant(self.shape) != discriminant(&blank) {
            return Err(varies());
        }
        Ok(Parts {
            whole: self,
            next: 0,
            item_type: None,
        })
    }

    fn leaf(self, shape: Shape) -> Result<Seen> {
        self.expect(shape).map(|_| Seen::Other)
    }

    fn variant(self, hint: u32, name: &str) -> Result<Self> {
        let whole = self.expect(Shape::Enum(Vec::new()))?.whole;
        let Shape::Enum(variants) = whole.shape else {
            return Err(varies());
        };
        let mut places = [hint as usize].into_iter().chain(0..variants.len());
        let known = places.find(|&at| variants.get(at).is_some_and(|known| known.name == name));
        let at = known.unwrap_or_else(|| {
            variants.push(Variant {
                name: name.into(),
                shape: Shape::Unknown,
            });
            variants.len() - 1
        });
        let shape = &mut variants[at].shape;
        Ok(Self { shape, ..whole })
    }

    fn tuple(self, count: usize) -> Result<Parts<'a>> {
        self.expect(Shape::Tuple(vec![Shape::Unknown; count]))
    }
}

macro_rules! leaves {
    ($($method:ident $type:ty => $shape:ident,)*) => {$(
        fn $method(self, _: $type) -> Result<Seen> {
            self.leaf(Shape::$shape)
        }
    )*};
}

impl<'a> ser::Serializer for Observer<'a> {
    type Ok = Seen;
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    leaves! {
        serialize_bool bool => Bool, serialize_char char => Char,
        serialize_i8 i8 => I8, serialize_i16 i16 => I16, serialize_i32 i32 => I32,
        serialize_i64 i64 => I64, serialize_i128 i128 => I128,
        serialize_u8 u8 => U8, serialize_u16 u16 => U16, serialize_u32 u32 => U32,
        serialize_u64 u64 => U64, serialize_u128 u128 => U128,
        serialize_f32 f32 => F32, serialize_f64 f64 => F64,
        serialize_str &str => Text, serialize_bytes &[u8] => Bytes,
        serialize_unit_struct &'static str => Unit,
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_unit(self) -> Result<Seen> {
        self.leaf(Shape::Unit)
    }

    fn serialize_none(self) -> Result<Seen> {
        self.expect(Shape::Option(Box::new(Shape::Unknown)))
            .map(|_| Seen::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Seen> {
        let mut parts = self.expect(Shape::Option(Box::new(Shape::Unknown)))?;
        value.serialize(parts.item("")?).map(|_| Seen::Other)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<Seen> {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &str, index: u32, name: &str) -> Result<Seen> {
        self.variant(index, name)?.serialize_unit()
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        name: &str,
        value: &T,
    ) -> Result<Seen> {
        value
            .serialize(self.variant(index, name)?)
            .map(|_| Seen::Other)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.expect(Shape::List(Box::new(Shape::Unknown)))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.expect(Shape::Map(Box::new([Shape::Unknown, Shape::Unknown])))
    }

    fn serialize_tuple(self, count: usize) -> Result<Parts<'a>> {
        if count < self.array_length {
            return self.tuple(count);
        }
        let count = count.try_into().map_err(|_| varies())?;
        self.expect(Shape::Array(Box::new(Shape::Unknown), count))
    }

    fn serialize_tuple_struct(self, _: &str, count: usize) -> Result<Parts<'a>> {
        self.tuple(count)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        index: u32,
        name: &str,
        count: usize,
    ) -> Result<Parts<'a>> {
        self.variant(index, name)?.tuple(count)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts<'a>> {
        self.expect(Shape::Struct(Vec::new()))
    }

    fn serialize_struct_variant(self, _: &str, at: u32, name: &str, _: usize) -> Result<Parts<'a>> {
        self.variant(at, name)?.expect(Shape::Struct(Vec::new()))
    }
}

pub(super) struct Parts<'a> {
    whole: Observer<'a>,
    next: usize,
    /// The Rust type of an array's first item.
    item_type: Option<&'static str>,
}

impl Parts<'_> {
    fn item(&mut self, item_type: &'static str) -> Result<Observer<'_>> {
        let is_alike = *self.item_type.get_or_insert(item_type) == item_type;
        let shape = match self.whole.shape {
            Shape::Option(inner) | Shape::List(inner) => inner,
            Shape::Array(item, _) if is_alike => item,
            Shape::Map(entry) => &mut entry[self.next % 2],
            Shape::Tuple(items) => items.get_mut(self.next).ok_or_else(varies)?,
            _ => return Err(varies()),
        };
        self.next += 1;
        Ok(Observer {
            shape,
            ..self.whole
        })
    }

    fn field(&mut self, name: &str) -> Result<&mut Field> {
        let Shape::Struct(fields) = self.whole.shape else {
            return Err(varies());
        };
        if self.next == fields.len() {
            fields.push(Field {
                name: name.into(),
                shape: Shape::Unknown,
                skip: Skip::Never,
                wrote_none: false,
            });
        }
        let field = &mut fields[self.next];
        self.next += 1;
        (field.name == name).then_some(field).ok_or_else(varies)
    }

    fn finish(self) -> Result<Seen> {
        let expected = match self.whole.shape {
            Shape::Tuple(items) => items.len(),
            Shape::Array(_, count) => *count as usize,
            Shape::Struct(fields) => fields.len(),
            _ => self.next,
        };
        (self.next == expected)
            .then_some(Seen::Other)
            .ok_or_else(varies)
    }
}

macro_rules! items {
    ($($trait:ident: $($method:ident)*,)*) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = Seen;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                value.serialize(self.item(type_name::<T>())?).map(drop)
            })*

            fn end(self) -> Result<Seen> {
                self.finish()
            }
        }
    )*};
}

items! {
    SerializeSeq: serialize_element,
    SerializeTuple: serialize_element,
    SerializeTupleStruct: serialize_field,
    SerializeTupleVariant: serialize_field,
    SerializeMap: serialize_key serialize_value,
}

macro_rules! fields {
    ($($trait:ident)*) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = Seen;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
                let Observer { array_length, shows_defaults, .. } = self.whole;
                let field = self.field(name)?;
                let observer = Observer { shape: &mut field.shape, array_length, shows_defaults };
                field.wrote_none |= value.serialize(observer)? == Seen::None;
                Ok(())
            }

            /// Defaults are sampled last, so what they show stands.
            fn skip_field(&mut self, name: &str) -> Result<()> {
                let skip = if self.whole.shows_defaults { Skip::WhenDefault } else { Skip::WhenNone };
                self.field(name).map(|field| field.skip = skip)
            }

            fn end(self) -> Result<Seen> {
                self.finish()
            }
        }
    )*};
}

fields!(SerializeStruct SerializeStructVariant);

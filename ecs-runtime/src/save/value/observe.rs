//! A serialiser that writes nothing, and merges the structure that it sees into a [`Shape`].

use std::mem::discriminant;

use serde::ser::{self, Serialize};

use super::shape::{Field, Shape, Skip, Variant};
use crate::save::error::{Error, ErrorKind, Result};

pub(super) struct Observer<'a>(pub &'a mut Shape);

fn varies() -> Error {
    Error::new(ErrorKind::Value, "the type's shape varies")
}

impl<'a> Observer<'a> {
    /// Starts the shape as `blank`, unless an earlier sample has started it as the same sort.
    fn expect(self, blank: Shape) -> Result<Parts<'a>> {
        if *self.0 == Shape::Unknown {
            *self.0 = blank;
        } else if discriminant(self.0) != discriminant(&blank) {
            return Err(varies());
        }
        Ok(Parts {
            shape: self.0,
            next: 0,
        })
    }

    fn variant(self, name: &str) -> Result<Self> {
        let Shape::Enum(variants) = self.expect(Shape::Enum(Vec::new()))?.shape else {
            return Err(varies());
        };
        let at = variants
            .iter()
            .position(|variant| variant.name == name)
            .unwrap_or_else(|| {
                variants.push(Variant {
                    name: name.into(),
                    shape: Shape::Unknown,
                });
                variants.len() - 1
            });
        Ok(Self(&mut variants[at].shape))
    }
}

macro_rules! leaves {
    ($($method:ident $type:ty => $shape:ident,)*) => {$(
        fn $method(self, _: $type) -> Result<()> {
            self.expect(Shape::$shape).map(drop)
        }
    )*};
}

impl<'a> ser::Serializer for Observer<'a> {
    type Ok = ();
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

    fn serialize_unit(self) -> Result<()> {
        self.expect(Shape::Unit).map(drop)
    }

    fn serialize_none(self) -> Result<()> {
        self.expect(Shape::Option(Box::new(Shape::Unknown)))
            .map(drop)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        self.expect(Shape::Option(Box::new(Shape::Unknown)))?
            .item(value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result<()> {
        self.variant(name)?.serialize_unit()
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result<()> {
        value.serialize(self.variant(name)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.expect(Shape::List(Box::new(Shape::Unknown)))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.expect(Shape::Map(Box::new([Shape::Unknown, Shape::Unknown])))
    }

    fn serialize_tuple(self, count: usize) -> Result<Parts<'a>> {
        self.expect(Shape::Tuple(vec![Shape::Unknown; count]))
    }

    fn serialize_tuple_struct(self, _: &str, count: usize) -> Result<Parts<'a>> {
        self.serialize_tuple(count)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        count: usize,
    ) -> Result<Parts<'a>> {
        self.variant(name)?.serialize_tuple(count)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts<'a>> {
        self.expect(Shape::Struct(Vec::new()))
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Parts<'a>> {
        self.variant(name)?.expect(Shape::Struct(Vec::new()))
    }
}

pub(super) struct Parts<'a> {
    shape: &'a mut Shape,
    next: usize,
}

impl Parts<'_> {
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let shape = match self.shape {
            Shape::Option(inner) | Shape::List(inner) => inner,
            Shape::Map(entry) => &mut entry[self.next % 2],
            Shape::Tuple(items) => items.get_mut(self.next).ok_or_else(varies)?,
            _ => return Err(varies()),
        };
        self.next += 1;
        value.serialize(Observer(shape))
    }

    fn field(&mut self, name: &str) -> Result<&mut Field> {
        let Shape::Struct(fields) = self.shape else {
            return Err(varies());
        };
        if self.next == fields.len() {
            fields.push(Field {
                name: name.into(),
                shape: Shape::Unknown,
                skip: Skip::Never,
            });
        }
        let field = &mut fields[self.next];
        self.next += 1;
        (field.name == name).then_some(field).ok_or_else(varies)
    }
}

macro_rules! items {
    ($($trait:ident: $($method:ident)*,)*) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.item(value)
            })*

            fn end(self) -> Result<()> {
                Ok(())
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
            type Ok = ();
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
                value.serialize(Observer(&mut self.field(name)?.shape))
            }

            fn skip_field(&mut self, name: &str) -> Result<()> {
                self.field(name).map(|field| field.skip = Skip::WhenNone)
            }

            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

fields!(SerializeStruct SerializeStructVariant);

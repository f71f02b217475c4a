//! A deserialiser over packed bytes. It follows the stored [`Shape`] and offers fields and variants
//! by name, so serde's `default` and `alias` carry old data into a changed type.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Visitor};

use super::input::Input;
use super::shape::{Field, Shape, Skip};
use crate::save::error::{Error, Result};

pub(super) struct Unpacker<'a, 'de> {
    pub shape: &'a Shape,
    pub input: &'a mut Input<'de>,
}

impl<'de> de::Deserializer<'de> for Unpacker<'_, 'de> {
    type Error = Error;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq map enum identifier
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Self { shape, input } = self;
        match shape {
            Shape::Unit => input.flag().and_then(|_| visitor.visit_unit()),
            Shape::Bool => visitor.visit_bool(input.flag()?),
            Shape::I8 => visitor.visit_i8(i8::from_le_bytes(input.array()?)),
            Shape::I16 => visitor.visit_i16(i16::from_le_bytes(input.array()?)),
            Shape::I32 => visitor.visit_i32(i32::from_le_bytes(input.array()?)),
            Shape::I64 => visitor.visit_i64(i64::from_le_bytes(input.array()?)),
            Shape::I128 => visitor.visit_i128(i128::from_le_bytes(input.array()?)),
            Shape::U8 => visitor.visit_u8(u8::from_le_bytes(input.array()?)),
            Shape::U16 => visitor.visit_u16(u16::from_le_bytes(input.array()?)),
            Shape::U32 => visitor.visit_u32(u32::from_le_bytes(input.array()?)),
            Shape::U64 => visitor.visit_u64(u64::from_le_bytes(input.array()?)),
            Shape::U128 => visitor.visit_u128(u128::from_le_bytes(input.array()?)),
            Shape::F32 => visitor.visit_f32(f32::from_le_bytes(input.array()?)),
            Shape::F64 => visitor.visit_f64(f64::from_le_bytes(input.array()?)),
            Shape::Char => visitor.visit_char(input.char()?),
            Shape::Text => visitor.visit_borrowed_str(input.text()?),
            Shape::Bytes => visitor.visit_borrowed_bytes(input.bytes()?),
            Shape::Option(shape) => match input.flag()? {
                true => visitor.visit_some(Unpacker { shape, input }),
                false => visitor.visit_none(),
            },
            Shape::List(item) => {
                let shapes = std::slice::from_ref(&**item);
                Items::visit(shapes, input.length()?, input, |items| {
                    visitor.visit_seq(items)
                })
            }
            Shape::Map(entry) => Items::visit(&entry[..], input.length()?, input, |items| {
                visitor.visit_map(items)
            }),
            Shape::Tuple(shapes) => {
                Items::visit(shapes, 1, input, |items| visitor.visit_seq(items))
            }
            Shape::Array(item, count) => {
                let shapes = std::slice::from_ref(&**item);
                Items::visit(shapes, *count as usize, input, |items| {
                    visitor.visit_seq(items)
                })
            }
            Shape::Struct(fields) => Fields::visit(fields, input, visitor),
            Shape::Enum(variants) => {
                let (_, variant) = input.variant(variants)?;
                visitor.visit_enum(Named(
                    &variant.name,
                    Unpacker {
                        shape: &variant.shape,
                        input,
                    },
                ))
            }
            Shape::Unknown | Shape::Cbor => Err(Error::damaged("a value has no shape")),
        }
    }

    /// A field that has become optional is `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.shape {
            Shape::Option(_) => self.deserialize_any(visitor),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        if *self.shape != Shape::Unit {
            return self.deserialize_any(visitor);
        }
        self.input.flag()?;
        Items::visit(&[Shape::Unit], 0, self.input, |items| {
            visitor.visit_seq(items)
        })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        if *self.shape != Shape::Unit {
            return self.deserialize_any(visitor);
        }
        self.input.flag()?;
        visitor.visit_map(Fields {
            left: &[],
            value: None,
            input: self.input,
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.input.skip(self.shape)?;
        visitor.visit_unit()
    }
}

/// Values that take each of `shapes` in turn.
struct Items<'a, 'de> {
    shapes: &'a [Shape],
    places: std::ops::Range<usize>,
    input: &'a mut Input<'de>,
}

impl<'a, 'de> Items<'a, 'de> {
    fn visit<T>(
        shapes: &'a [Shape],
        rounds: usize,
        input: &'a mut Input<'de>,
        visit: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut items = Self {
            shapes,
            places: 0..rounds * shapes.len(),
            input,
        };
        // Not `?`, which in a debug build takes stack for more copies of the value.
        visit(&mut items).and_then(|value| match items.places.len() {
            0 => Ok(value),
            extra => Err(Error::contract(format_args!(
                "{extra} more items are stored than the type holds"
            ))),
        })
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(place) = self.places.next() else {
            return Ok(None);
        };
        let shape = &self.shapes[place % self.shapes.len()];
        seed.deserialize(Unpacker {
            shape,
            input: self.input,
        })
        .map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.places.len())
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.next_key_seed(seed)?
            .ok_or_else(|| Error::damaged("a key has no value"))
    }
}

struct Fields<'a, 'de> {
    left: &'a [Field],
    value: Option<(&'a str, &'a Shape)>,
    input: &'a mut Input<'de>,
}

impl<'a, 'de> Fields<'a, 'de> {
    /// Steps over the fields that the visitor leaves unread.
    fn visit<V: Visitor<'de>>(
        left: &'a [Field],
        input: &'a mut Input<'de>,
        visitor: V,
    ) -> Result<V::Value> {
        let mut fields = Self {
            left,
            value: None,
            input,
        };
        // Not `?`, as in `Items::visit`.
        visitor.visit_map(&mut fields).and_then(|value| {
            for field in fields.left {
                fields.input.skip(&field.shape)?;
            }
            Ok(value)
        })
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        while let Some(field) = self.left.split_off_first() {
            let shape = match (field.skip, &field.shape) {
                (Skip::Wrapped, Shape::Option(inner)) if self.input.flag()? => inner,
                (Skip::Wrapped, _) => continue,
                (_, shape) => shape,
            };
            self.value = Some((&field.name, shape));
            return seed
                .deserialize(StrDeserializer::new(&field.name))
                .map(Some);
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (name, shape) = self
            .value
            .take()
            .ok_or_else(|| Error::damaged("a value has no key"))?;
        seed.deserialize(Unpacker {
            shape,
            input: self.input,
        })
        .map_err(|error| error.within(format_args!("field `{name}`")))
    }
}

/// A variant's name and its data.
struct Named<'a, 'de>(&'a str, Unpacker<'a, 'de>);

impl<'a, 'de> de::EnumAccess<'de> for Named<'a, 'de> {
    type Error = Error;
    type Variant = Unpacker<'a, 'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant)> {
        Ok((
            seed.deserialize(StrDeserializer::<Error>::new(self.0))?,
            self.1,
        ))
    }
}

impl<'de> de::VariantAccess<'de> for Unpacker<'_, 'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        de::Deserialize::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_tuple(self, count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        de::Deserializer::deserialize_struct(self, "", fields, visitor)
    }
}

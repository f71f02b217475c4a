//! A deserialiser over packed bytes. It follows the stored [`Shape`] and offers fields and variants
//! by name, so serde's `default` and `alias` carry old data into a changed type.

use serde::Deserialize;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Visitor};

use super::Source;
use super::depth::Depth;
use super::number::{Number, deserialize_numbers};
use super::shape::{Field, Shape, Skip};
use crate::save::error::{Error, Result};

pub(super) struct Unpacker<'a, 'de> {
    pub shape: &'a Shape,
    pub source: &'a mut Source<'de>,
    pub depth: Depth,
}

/// What a unit variant is read as, so that it too may once have had fields.
#[derive(Deserialize)]
pub(super) struct NoFields;

pub(super) fn too_many_items(extra: usize) -> Error {
    Error::contract(format_args!(
        "{extra} more items are stored than the type holds"
    ))
}

impl<'a, 'de> Unpacker<'a, 'de> {
    /// Takes the value if it is a number.
    #[inline(always)]
    fn number(&mut self) -> Result<Option<Number>> {
        let input = &mut self.source.input;
        Ok(Some(match self.shape {
            Shape::I8 => i8::from_le_bytes(input.array()?).into(),
            Shape::I16 => i16::from_le_bytes(input.array()?).into(),
            Shape::I32 => i32::from_le_bytes(input.array()?).into(),
            Shape::I64 => i64::from_le_bytes(input.array()?).into(),
            Shape::I128 => i128::from_le_bytes(input.array()?).into(),
            Shape::U8 => u8::from_le_bytes(input.array()?).into(),
            Shape::U16 => u16::from_le_bytes(input.array()?).into(),
            Shape::U32 => u32::from_le_bytes(input.array()?).into(),
            Shape::U64 => u64::from_le_bytes(input.array()?).into(),
            Shape::U128 => u128::from_le_bytes(input.array()?).into(),
            Shape::F32 => f32::from_le_bytes(input.array()?).into(),
            Shape::F64 => f64::from_le_bytes(input.array()?).into(),
            _ => return Ok(None),
        }))
    }

    #[inline]
    pub fn wrapped(self, shape: &'a Shape) -> Result<Self> {
        let depth = self.depth.wrapped()?;
        Ok(Self {
            shape,
            depth,
            ..self
        })
    }

    #[inline]
    pub fn items(self, shapes: &'a [Shape], rounds: usize) -> Result<Items<'a, 'de>> {
        Ok(Items {
            shapes,
            places: 0..rounds * shapes.len(),
            depth: self.depth.nested()?,
            source: self.source,
        })
    }

    #[inline]
    pub fn fields(self, left: &'a [Field]) -> Result<Fields<'a, 'de>> {
        Ok(Fields {
            left,
            value: None,
            depth: self.depth.nested()?,
            source: self.source,
        })
    }
}

impl<'de> de::Deserializer<'de> for Unpacker<'_, 'de> {
    type Error = Error;

    deserialize_numbers!();

    serde::forward_to_deserialize_any! {
        bool char str string bytes byte_buf unit seq map enum identifier
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let input = &mut self.source.input;
        let (shapes, rounds) = match self.shape {
            Shape::Unit => return input.flag().and_then(|_| visitor.visit_unit()),
            Shape::Bool => return visitor.visit_bool(input.flag()?),
            Shape::Char => return visitor.visit_char(input.char()?),
            Shape::Text => return visitor.visit_borrowed_str(input.text()?),
            Shape::Bytes => return visitor.visit_borrowed_bytes(input.bytes()?),
            Shape::Option(_) => return self.deserialize_option(visitor),
            Shape::List(item) => (std::slice::from_ref(&**item), input.length()?),
            Shape::Array(item, count) => (std::slice::from_ref(&**item), *count as usize),
            Shape::Tuple(shapes) => (&shapes[..], 1),
            Shape::Map(entry) => {
                let count = input.length()?;
                let entries = self.items(&entry[..], count)?;
                return entries.visit(|entries| visitor.visit_map(entries));
            }
            Shape::Struct(fields) => return self.fields(fields)?.visit(visitor),
            Shape::Enum(variants) => {
                let (_, variant) = input.variant(variants)?;
                return visitor.visit_enum(Named(&variant.name, self.wrapped(&variant.shape)?));
            }
            _ => {
                let number = self.number()?;
                let number = number.ok_or_else(|| Error::damaged("a value has no shape"))?;
                return self.source.untyped.visit(number, visitor);
            }
        };
        (self.items(shapes, rounds)?).visit(|items| visitor.visit_seq(items))
    }

    /// A field that has become optional is `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let inner = match self.shape {
            Shape::Option(inner) if self.source.input.flag()? => inner,
            Shape::Option(_) => return visitor.visit_none(),
            shape => shape,
        };
        visitor.visit_some(self.wrapped(inner)?)
    }

    /// A struct may have lost all of its fields. A stored type may have been a newtype, whose
    /// field can have any shape.
    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        match self.depth == Depth::TOP || matches!(self.shape, Shape::Struct(_)) {
            true => self.deserialize_ignored_any(visitor),
            false => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        let shape = self.shape;
        visitor.visit_newtype_struct(self.wrapped(shape)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        if !matches!(self.shape, Shape::Unit) {
            return self.deserialize_any(visitor);
        }
        self.source.input.flag()?;
        self.items(&[], 0)?.visit(|items| visitor.visit_seq(items))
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
        if !matches!(self.shape, Shape::Unit) {
            return self.deserialize_any(visitor);
        }
        self.source.input.flag()?;
        self.fields(&[])?.visit(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.source.input.skip(self.shape)?;
        visitor.visit_unit()
    }
}

/// Values that take each of `shapes` in turn.
pub(super) struct Items<'a, 'de> {
    pub shapes: &'a [Shape],
    pub places: std::ops::Range<usize>,
    pub source: &'a mut Source<'de>,
    depth: Depth,
}

impl<'de> Items<'_, 'de> {
    #[inline]
    pub fn next(&mut self) -> Option<Unpacker<'_, 'de>> {
        Some(Unpacker {
            shape: &self.shapes[self.places.next()? % self.shapes.len()],
            source: self.source,
            depth: self.depth,
        })
    }

    fn visit<T>(mut self, visit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // Not `?`, which in a debug build takes stack for more copies of the value.
        visit(&mut self).and_then(|value| match self.places.len() {
            0 => Ok(value),
            extra => Err(too_many_items(extra)),
        })
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.next() {
            Some(item) => seed.deserialize(item).map(Some),
            None => Ok(None),
        }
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

pub(super) struct Fields<'a, 'de> {
    left: &'a [Field],
    value: Option<(&'a str, &'a Shape)>,
    source: &'a mut Source<'de>,
    depth: Depth,
}

impl<'a, 'de> Fields<'a, 'de> {
    /// Steps over the fields that the visitor leaves unread.
    fn visit<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        // Not `?`, as in `Items::visit`.
        visitor.visit_map(&mut self).and_then(|value| {
            for field in self.left {
                self.source.input.skip(&field.shape)?;
            }
            Ok(value)
        })
    }

    /// The field whose name was just given.
    #[inline]
    pub fn value(&mut self) -> Result<(&'a str, Unpacker<'_, 'de>)> {
        let field = self.value.take();
        let (name, shape) = field.ok_or_else(|| Error::damaged("a value has no key"))?;
        let value = Unpacker {
            shape,
            source: self.source,
            depth: self.depth,
        };
        Ok((name, value))
    }

    /// Moves to the next field that was not skipped, and gives its name.
    #[inline]
    fn next(&mut self) -> Result<Option<&'a str>> {
        let input = &mut self.source.input;
        while let Some(field) = self.left.split_off_first() {
            let shape = match (field.skip, &field.shape) {
                (Skip::Wrapped, Shape::Option(inner)) if input.flag()? => inner,
                (Skip::Wrapped, _) => continue,
                (Skip::WhenDefault, _) if input.eat(&[0]) => continue,
                (_, shape) => shape,
            };
            self.value = Some((&field.name, shape));
            return Ok(Some(&field.name));
        }
        Ok(None)
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let name = self.next()?.map(StrDeserializer::new);
        name.map(|name| seed.deserialize(name)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (name, value) = self.value()?;
        seed.deserialize(value)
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
        NoFields::deserialize(self).map(drop)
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

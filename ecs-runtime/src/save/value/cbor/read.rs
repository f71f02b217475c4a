//! A deserialiser over CBOR.

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Unexpected, Visitor};

use super::token::{self, NULL, SOME, TAG_ENUM, TAGGED, Token, UNTAGGED};
use crate::save::error::{Error, Result};
use crate::save::value::depth::Depth;
use crate::save::value::number::{Number, deserialize_numbers};
use crate::save::value::unpack::{NoFields, too_many_items};
use crate::save::value::{Input, Source};

pub(super) struct Reader<'a, 'de> {
    source: &'a mut Source<'de>,
    depth: Depth,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value,
    /// A map's key, which may be a number or a `bool` as text.
    Key,
    /// The number of a tag.
    Tag,
}

impl<'a, 'de> Reader<'a, 'de> {
    pub fn new(source: &'a mut Source<'de>) -> Self {
        Self {
            source,
            depth: Depth::TOP,
            role: Role::Value,
        }
    }

    /// Takes the next token if `pick` makes something of it.
    fn take<T>(&mut self, pick: impl FnOnce(Token<'de>) -> Option<T>) -> Result<Option<T>> {
        let mut input = Input(self.source.input.0);
        Ok(pick(token::next(&mut input)?).inspect(|_| self.source.input = input))
    }

    fn number(&mut self) -> Result<Option<Number>> {
        let role = self.role;
        self.take(|token| match token {
            Token::Number(number) => Some(number),
            Token::Tag(tag) if role == Role::Tag => Some(tag.into()),
            Token::Text(text) if role == Role::Key => Number::parse(text),
            _ => None,
        })
    }

    fn eat(&mut self, bytes: &[u8]) -> bool {
        self.source.input.eat(bytes)
    }

    fn skip(&mut self) -> Result<()> {
        token::skip(&mut self.source.input, self.depth)
    }

    fn wrapped(self) -> Result<Self> {
        let depth = self.depth.wrapped()?;
        Ok(Self { depth, ..self })
    }

    fn nested(self) -> Result<Self> {
        let (depth, role) = (self.depth.nested()?, Role::Value);
        Ok(Self {
            depth,
            role,
            ..self
        })
    }

    fn items(self, left: Option<usize>) -> Result<Items<'a, 'de>> {
        let inside = self.nested()?;
        Ok(Items { inside, left })
    }

    /// Gives the visitor whatever comes next.
    fn visit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let before = self.source.input.0;
        match token::next(&mut self.source.input)? {
            Token::Null => visitor.visit_unit(),
            Token::Bool(flag) => visitor.visit_bool(flag),
            Token::Number(number) => self.source.untyped.visit(number, visitor),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Some => visitor.visit_some(self.wrapped()?),
            Token::Tag(_) => {
                self.source.input.0 = before;
                self.deserialize_enum(TAG_ENUM, &[], visitor)
            }
            Token::Array(count) => self.items(count)?.visit_seq(visitor),
            Token::Map(count) => self.items(count)?.visit_map(visitor),
        }
    }
}

fn no_fields<'de, V: Visitor<'de>>(visitor: V) -> Result<V::Value> {
    visitor.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()))
}

macro_rules! forward {
    ($($target:ident: $($method:ident($($type:ty),*))*;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $type,)* visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*)*};
}

impl<'de> Deserializer<'de> for Reader<'_, 'de> {
    type Error = Error;

    deserialize_numbers!();

    forward! {
        visit: deserialize_char() deserialize_str() deserialize_string() deserialize_bytes()
            deserialize_byte_buf() deserialize_unit() deserialize_map() deserialize_identifier();
        deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&str, usize);
    }

    fn is_human_readable(&self) -> bool {
        self.source.is_human_readable
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.source.untyped.is_used = true;
        self.visit(visitor)
    }

    fn deserialize_bool<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let role = self.role;
        match self.take(|token| match token {
            Token::Text(text) if role == Role::Key => text.parse().ok(),
            _ => None,
        })? {
            Some(flag) => visitor.visit_bool(flag),
            None => self.visit(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        if self.eat(&[NULL]) {
            return visitor.visit_none();
        }
        self.eat(&SOME);
        visitor.visit_some(self.wrapped()?)
    }

    /// A struct may have lost all of its fields, as in `Unpacker`.
    fn deserialize_unit_struct<V: Visitor<'de>>(mut self, _: &str, visitor: V) -> Result<V::Value> {
        let next = token::next(&mut Input(self.source.input.0))?;
        if self.depth != Depth::TOP && !matches!(next, Token::Map(_)) {
            return self.visit(visitor);
        }
        self.skip()?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.wrapped()?)
    }

    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        match self.take(|token| match token {
            Token::Bytes(bytes) => Some(bytes),
            _ => None,
        })? {
            Some(bytes) => SeqDeserializer::new(bytes.iter().copied()).deserialize_any(visitor),
            None => self.visit(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.eat(&[NULL]) {
            true => no_fields(visitor),
            false => self.visit(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(Variant::read(self, name)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        self.skip()?;
        visitor.visit_unit()
    }
}

/// The items of an array, or the entries of a map.
struct Items<'a, 'de> {
    inside: Reader<'a, 'de>,
    left: Option<usize>,
}

impl<'de> Items<'_, 'de> {
    fn has_more(&mut self) -> bool {
        token::has_more(&mut self.left, &mut self.inside.source.input)
    }

    fn reader(&mut self, role: Role) -> Reader<'_, 'de> {
        Reader {
            source: self.inside.source,
            depth: self.inside.depth,
            role,
        }
    }

    /// Steps over the items or entries that are left, and counts them.
    fn skip_rest(&mut self, parts: usize) -> Result<usize> {
        let mut count = 0;
        while self.has_more() {
            (0..parts).try_for_each(|_| self.inside.skip())?;
            count += 1;
        }
        Ok(count)
    }

    // These do not use `?` on the value, which in a debug build takes stack for more copies of it.
    fn visit_seq<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        (visitor.visit_seq(&mut self)).and_then(|value| match self.skip_rest(1)? {
            0 => Ok(value),
            extra => Err(too_many_items(extra)),
        })
    }

    fn visit_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(&mut self).and_then(|value| {
            self.skip_rest(2)?;
            Ok(value)
        })
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        // Only the first item can be a tag's number.
        let role = std::mem::replace(&mut self.inside.role, Role::Value);
        match self.has_more() {
            true => seed.deserialize(self.reader(role)).map(Some),
            false => Ok(None),
        }
    }

    fn size_hint(&self) -> Option<usize> {
        self.left
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.has_more() {
            true => seed.deserialize(self.reader(Role::Key)).map(Some),
            false => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.reader(Role::Value))
    }

    fn size_hint(&self) -> Option<usize> {
        self.left
    }
}

struct Variant<'a, 'de> {
    name: &'de str,
    data: Data,
    reader: Reader<'a, 'de>,
}

#[derive(PartialEq)]
enum Data {
    None,
    Follows,
    /// A tag, which reads as a pair of its number and its value.
    Tag,
}

impl<'a, 'de> Variant<'a, 'de> {
    fn read(mut reader: Reader<'a, 'de>, of_enum: &str) -> Result<Self> {
        let mut input = Input(reader.source.input.0);
        let (name, data) = match (of_enum, token::next(&mut input)?) {
            (TAG_ENUM, Token::Tag(_)) => (TAGGED, Data::Tag),
            (TAG_ENUM, _) => {
                reader = reader.wrapped()?;
                (UNTAGGED, Data::Follows)
            }
            (_, Token::Text(name)) => (name, Data::None),
            (_, Token::Map(Some(1))) if let Token::Text(name) = token::next(&mut input)? => {
                reader = reader.nested()?;
                (name, Data::Follows)
            }
            _ => return Err(Error::contract("an enum is expected, and none is stored")),
        };
        if of_enum != TAG_ENUM {
            reader.source.input = input;
        }
        Ok(Self { name, data, reader })
    }

    fn data(self) -> Result<Reader<'a, 'de>> {
        let lacking = || de::Error::invalid_type(Unexpected::UnitVariant, &"a variant with data");
        (self.data != Data::None)
            .then_some(self.reader)
            .ok_or_else(lacking)
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let name = BorrowedStrDeserializer::<Error>::new(self.name);
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        match self.data {
            Data::None => Ok(()),
            _ => de::Deserialize::deserialize(self.reader).map(|NoFields| ()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.data()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        if self.data != Data::Tag {
            return self.data()?.deserialize_seq(visitor);
        }
        let mut pair = self.reader.items(Some(2))?;
        pair.inside.role = Role::Tag;
        pair.visit_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        match self.data {
            Data::None => no_fields(visitor),
            _ => self.reader.deserialize_struct("", &[], visitor),
        }
    }
}

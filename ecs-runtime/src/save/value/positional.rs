//! A deserialiser over bytes that were just packed. It takes the type's word for what comes next,
//! and looks at no shape or name. For plain data the compiler reduces it to almost nothing, so
//! recording can afford to see that every value loads.

use serde::de::value::U32Deserializer;
use serde::de::{self, Deserialize, DeserializeOwned, DeserializeSeed, Visitor};

use super::input::Input;
use super::push_made;
use crate::save::error::{Error, Result};

/// Whether the bytes are exactly this many values.
#[inline]
pub(super) fn reads<'de, T: Deserialize<'de>>(bytes: &'de [u8], count: usize) -> bool {
    let mut input = Input(bytes);
    (0..count).all(|_| T::deserialize(Positional(&mut input)).is_ok()) && input.0.is_empty()
}

/// Appends the value, and says whether the bytes are exactly that.
pub(super) fn read<T: DeserializeOwned>(bytes: &[u8], out: &mut Vec<T>) -> bool {
    let mut input = Input(bytes);
    push_made(out, || T::deserialize(Positional(&mut input))).is_ok() && input.0.is_empty()
}

struct Positional<'a, 'de>(&'a mut Input<'de>);

macro_rules! leaves {
    ($($method:ident $visit:ident $read:expr,)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit($read(self.0)?)
        }
    )*};
    ($($method:ident $visit:ident: $type:ty,)*) => {
        leaves!($($method $visit |input: &mut Input<'_>| input.array().map(<$type>::from_le_bytes),)*);
    };
}

impl<'de> de::Deserializer<'de> for Positional<'_, 'de> {
    type Error = Error;

    leaves! {
        deserialize_i8 visit_i8: i8, deserialize_i16 visit_i16: i16, deserialize_i32 visit_i32: i32,
        deserialize_i64 visit_i64: i64, deserialize_i128 visit_i128: i128,
        deserialize_u8 visit_u8: u8, deserialize_u16 visit_u16: u16, deserialize_u32 visit_u32: u32,
        deserialize_u64 visit_u64: u64, deserialize_u128 visit_u128: u128,
        deserialize_f32 visit_f32: f32, deserialize_f64 visit_f64: f64,
    }

    leaves! {
        deserialize_bool visit_bool Input::flag,
        deserialize_char visit_char Input::char,
        deserialize_str visit_borrowed_str Input::text,
        deserialize_string visit_borrowed_str Input::text,
        deserialize_bytes visit_borrowed_bytes Input::bytes,
        deserialize_byte_buf visit_borrowed_bytes Input::bytes,
    }

    serde::forward_to_deserialize_any!(identifier ignored_any);

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(Error::contract("the type does not say what comes next"))
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0.flag()? {
            true => visitor.visit_some(self),
            false => visitor.visit_none(),
        }
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.0.flag()?;
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Items(self.0.length()?, self.0))
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(Items(self.0.length()?, self.0))
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        if count == 0 {
            self.0.flag()?;
        }
        visitor.visit_seq(Items(count, self.0))
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(self)
    }
}

/// How many items or entries are left.
struct Items<'a, 'de>(usize, &'a mut Input<'de>);

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.0 == 0 {
            return Ok(None);
        }
        self.0 -= 1;
        seed.deserialize(Positional(self.1)).map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.0)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(Positional(self.1))
    }
}

impl<'de> de::EnumAccess<'de> for Positional<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let index = u16::from_le_bytes(self.0.array()?).into();
        Ok((
            seed.deserialize(U32Deserializer::<Error>::new(index))?,
            self,
        ))
    }
}

impl<'de> de::VariantAccess<'de> for Positional<'_, 'de> {
    type Error = Error;

    #[inline]
    fn unit_variant(self) -> Result<()> {
        self.0.flag().map(drop)
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_tuple(self, count, visitor)
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_tuple(self, fields.len(), visitor)
    }
}

//! Reading back a large value without making a copy of it.
//!
//! Each item of a collection is read and dropped, and the collection is left empty. That proves as
//! much as a whole copy only if no code looks at the collection, as a `try_from` or a
//! `deserialize_with` may. So it is done only where every type around it has a derived
//! `Deserialize`, or is one of `std`. The names of the types tell that. Any part that is not
//! recognised is read whole.

use std::any::type_name;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

use super::depth::Depth;
use super::number::Untyped;
use super::unpack::{Fields, Items, Unpacker};
use super::{Input, Shape, Source, positional, push_made};
use crate::save::error::{Error, Result};

/// A value with more packed bytes than this is worth skimming.
pub(super) const LARGE: usize = 16 << 10;

/// Whether the bytes are sure to load as a `T`.
pub(super) fn reads<'de, T: Deserialize<'de>>(
    bytes: &'de [u8],
    shape: &Shape,
    by_position: bool,
) -> bool {
    let source = &mut Source {
        input: Input(bytes),
        is_human_readable: false,
        untyped: Untyped::default(),
    };
    let whole = Unpacker {
        shape,
        source,
        depth: Depth::TOP,
    };
    let skimmer = Skimmer::of::<T>(whole, by_position);
    // Only a whole value can show that a number of no stated type was not rounded.
    push_made(&mut Vec::new(), || T::deserialize(skimmer)).is_ok()
        && !source.untyped.may_have_rounded()
}

/// Reads a part that nothing will look at.
fn part<'de, S: DeserializeSeed<'de>>(
    seed: S,
    whole: Unpacker<'_, 'de>,
    by_position: bool,
) -> Result<S::Value> {
    match extent(&whole)? > LARGE {
        true => seed.deserialize(Skimmer::of::<S::Value>(whole, by_position)),
        false => seed.deserialize(whole),
    }
}

/// How many bytes the next value takes.
fn extent(whole: &Unpacker<'_, '_>) -> Result<usize> {
    let mut rest = Input(whole.source.input.0);
    rest.skip(whole.shape)?;
    Ok(whole.source.input.0.len() - rest.0.len())
}

struct Skimmer<'a, 'de> {
    whole: Unpacker<'a, 'de>,
    /// The type whose `Deserialize` was called. A visitor of another type works for code of its own.
    wanted: &'static str,
    by_position: bool,
}

/// The `T` in `wrapper<T>`.
fn argument<'a>(name: &'a str, wrapper: &str) -> Option<&'a str> {
    let rest = name.strip_prefix(wrapper)?;
    rest.strip_prefix('<')?.strip_suffix('>')
}

impl<'a, 'de> Skimmer<'a, 'de> {
    fn of<T>(whole: Unpacker<'a, 'de>, by_position: bool) -> Self {
        Self::named(type_name::<T>(), whole, by_position)
    }

    fn named(name: &'static str, whole: Unpacker<'a, 'de>, by_position: bool) -> Self {
        let pointee = argument(name, "alloc::boxed::Box").or(argument(name, "alloc::sync::Arc"));
        Self {
            whole,
            wanted: pointee.unwrap_or(name),
            by_position,
        }
    }

    /// Whether the visitor is serde's own, and its value goes to no one else.
    fn is_std<V: Visitor<'de>>(&self) -> bool {
        let made = type_name::<V::Value>();
        let slice = || self.wanted.strip_prefix('[')?.strip_suffix(']');
        match made == self.wanted {
            true => ["core::", "alloc::", "std::"]
                .iter()
                .any(|home| made.starts_with(home)),
            false => slice().is_some_and(|item| argument(made, "alloc::vec::Vec") == Some(item)),
        }
    }

    /// The same for a visitor of `#[derive(Deserialize)]`.
    fn is_derived<V: Visitor<'de>>(&self) -> bool {
        let origin = type_name::<V>().split_once(">::deserialize::__Visitor");
        let origin = origin.and_then(|(origin, _)| origin.split_once("::_::<impl serde"));
        type_name::<V::Value>() == self.wanted
            && origin.is_some_and(|(_, implemented)| implemented.contains(" for "))
    }

    fn dropping(self, shapes: &'a [Shape]) -> Result<Dropping<'a, 'de>> {
        let count = self.whole.source.input.length()?;
        Ok(Dropping(self.whole.items(shapes, count)?, self.by_position))
    }
}

macro_rules! read_whole {
    ($($($method:ident)* => $arguments:tt)*) => {$($(read_whole!($method $arguments);)*)*};
    ($method:ident ($($name:ident: $type:ty),*)) => {
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value> {
            self.whole.$method($($name,)* visitor)
        }
    };
}

impl<'de> de::Deserializer<'de> for Skimmer<'_, 'de> {
    type Error = Error;

    read_whole! {
        deserialize_any deserialize_bool deserialize_char deserialize_str deserialize_bytes
        deserialize_byte_buf deserialize_unit deserialize_identifier deserialize_ignored_any
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_f32 deserialize_f64 => ()
        deserialize_unit_struct => (name: &'static str)
        deserialize_tuple => (count: usize)
        deserialize_enum => (name: &'static str, variants: &'static [&'static str])
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if *self.whole.shape != Shape::Text || self.wanted != type_name::<String>() {
            return self.whole.deserialize_string(visitor);
        }
        self.whole.source.input.text()?;
        visitor.visit_str("")
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let wanted = argument(self.wanted, "core::option::Option");
        match (self.whole.shape, wanted) {
            (Shape::Option(inner), Some(wanted)) if self.whole.source.input.eat(&[1]) => {
                let whole = self.whole.wrapped(inner)?;
                visitor.visit_some(Self::named(wanted, whole, self.by_position))
            }
            _ => self.whole.deserialize_option(visitor),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.whole.shape {
            Shape::List(item) if self.is_std::<V>() => {
                visitor.visit_seq(self.dropping(std::slice::from_ref(item))?)
            }
            _ => self.whole.deserialize_seq(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.whole.shape {
            Shape::Map(entry) if self.is_std::<V>() => {
                visitor.visit_map(self.dropping(&entry[..])?)
            }
            _ => self.whole.deserialize_map(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if !self.is_derived::<V>() {
            return self.whole.deserialize_newtype_struct(name, visitor);
        }
        // Only as a sequence does a newtype say which type its field has.
        let shape = self.whole.shape;
        visitor.visit_seq(Only(Some(self.whole.wrapped(shape)?), self.by_position))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        match self.whole.shape {
            Shape::Tuple(shapes) if shapes.len() == count && self.is_derived::<V>() => {
                visitor.visit_seq(Unnamed(self.whole.items(shapes, 1)?, self.by_position))
            }
            _ => self.whole.deserialize_tuple_struct(name, count, visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.whole.shape {
            Shape::Struct(fields) if self.is_derived::<V>() => {
                visitor.visit_map(Members(self.whole.fields(fields)?, self.by_position))
            }
            _ => self.whole.deserialize_struct(name, names, visitor),
        }
    }
}

/// The field of a newtype.
struct Only<'a, 'de>(Option<Unpacker<'a, 'de>>, bool);

impl<'de> de::SeqAccess<'de> for Only<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let whole = self.0.take();
        whole.map(|whole| part(seed, whole, self.1)).transpose()
    }
}

/// The fields of a tuple struct.
struct Unnamed<'a, 'de>(Items<'a, 'de>, bool);

impl<'de> de::SeqAccess<'de> for Unnamed<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let whole = self.0.next();
        whole.map(|whole| part(seed, whole, self.1)).transpose()
    }
}

/// The fields of a struct.
struct Members<'a, 'de>(Fields<'a, 'de>, bool);

impl<'de> de::MapAccess<'de> for Members<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next_key_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        part(seed, self.0.value()?.1, self.1)
    }
}

/// A collection that looks empty: asked for its first item, it reads them all.
struct Dropping<'a, 'de>(Items<'a, 'de>, bool);

impl<'de> Dropping<'_, 'de> {
    /// False at the end.
    fn drop_next<T: Deserialize<'de>>(&mut self) -> Result<bool> {
        let Some(whole) = self.0.next() else {
            return Ok(false);
        };
        let (bytes, rest) = whole.source.input.0.split_at(extent(&whole)?);
        if self.1 && bytes.len() <= LARGE && positional::reads::<T>(bytes, 1) {
            whole.source.input.0 = rest;
            return Ok(true);
        }
        part(PhantomData::<T>, whole, self.1).map(|_| true)
    }
}

/// A seed can be used only once. The whole value is then read instead.
fn seeded() -> Error {
    Error::contract("the collection cannot be skimmed")
}

impl<'de> de::SeqAccess<'de> for Dropping<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, _: S) -> Result<Option<S::Value>> {
        Err(seeded())
    }

    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>> {
        let items = &mut self.0;
        if let Some(width) = items.shapes[0].width().filter(|_| self.1) {
            let count = std::mem::take(&mut items.places).len();
            let bytes = items.source.input.take(count.saturating_mul(width))?;
            return match positional::reads::<T>(bytes, count) {
                true => Ok(None),
                false => Err(Error::contract("an item does not load")),
            };
        }
        while self.drop_next::<T>()? {}
        Ok(None)
    }
}

impl<'de> de::MapAccess<'de> for Dropping<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, _: S) -> Result<Option<S::Value>> {
        Err(seeded())
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, _: S) -> Result<S::Value> {
        Err(seeded())
    }

    fn next_entry<K: Deserialize<'de>, V: Deserialize<'de>>(&mut self) -> Result<Option<(K, V)>> {
        while self.drop_next::<K>()? && self.drop_next::<V>()? {}
        Ok(None)
    }
}

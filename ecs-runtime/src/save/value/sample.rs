//! Makes sample values of a type from its `Deserialize` impl: enough to show every enum variant,
//! and every field both filled and empty.

use std::collections::{HashMap, HashSet};

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::push_made;
use super::shape::MAX_DEPTH;
use crate::save::error::{Error, ErrorKind, Result};

/// A type that needs more samples than this is stored as CBOR.
const MAX_SAMPLES: usize = 8192;

/// The numbers to try, since some types refuse some: `NonZero`, an entity id, a checked range.
const NUMBERS: [u64; 3] = [1 << 32 | 1, 1, 0];

/// The field, item and variant numbers that lead from the root to a part of the value.
type Path = Vec<usize>;

/// How one sample differs from the first.
#[derive(Clone, Default)]
struct WorldCodecs {
    variants: HashMap<Path, usize>,
    /// This field is zero, empty or `None`, which is when `skip_serializing_if` skips it.
    emptied: Option<Path>,
}

#[derive(Default)]
struct Sampler {
    number: u64,
    path: Path,
    depth: usize,
    plan: WorldCodecs,
    waiting: Vec<WorldCodecs>,
    seen_enums: HashSet<Path>,
    seen_fields: HashSet<Path>,
}

/// At least one sample, or `None` if the type cannot be built blindly.
pub(super) fn samples<T: DeserializeOwned>() -> Option<Vec<T>> {
    NUMBERS.into_iter().find_map(|number| {
        let mut sampler = Sampler {
            number,
            waiting: vec![WorldCodecs::default()],
            ..Sampler::default()
        };
        let mut samples = Vec::new();
        while let Some(plan) = sampler.waiting.pop() {
            sampler.plan = plan;
            match push_made(&mut samples, || T::deserialize(&mut sampler)) {
                Ok(()) if samples.len() <= MAX_SAMPLES => {}
                Err(_) if sampler.plan.emptied.is_some() => {}
                _ => return None,
            }
        }
        Some(samples)
    })
}

fn shapeless() -> Error {
    Error::new(ErrorKind::Value, "the type has no fixed shape")
}

/// Undoes a step inwards when it is dropped. The function that took the step can then return its
/// sample directly, without a copy on the stack.
struct Leave<'a>(&'a mut Sampler, fn(&mut Sampler));

impl Drop for Leave<'_> {
    fn drop(&mut self) {
        self.1(self.0);
    }
}

impl Sampler {
    fn is_filled(&self) -> bool {
        !(self.plan.emptied.as_ref()).is_some_and(|emptied| self.path.starts_with(emptied))
    }

    fn number(&self) -> u64 {
        if self.is_filled() { self.number } else { 0 }
    }

    fn deeper<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > 2 * MAX_DEPTH {
            return Err(shapeless());
        }
        self.depth += 1;
        let leave = Leave(self, |sampler| sampler.depth -= 1);
        build(leave.0)
    }

    fn at<T>(&mut self, step: usize, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.path.push(step);
        let leave = Leave(self, |sampler| _ = sampler.path.pop());
        leave.0.deeper(build)
    }

    fn parts(&mut self, count: usize, are_fields: bool) -> Parts<'_> {
        Parts {
            sampler: self,
            steps: 0..count,
            are_fields,
        }
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.number().min(1) as $type)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Sampler {
    type Error = Error;

    numbers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u128 visit_u128 u128,
        deserialize_f32 visit_f32 f32, deserialize_f64 visit_f64 f64,
    }

    serde::forward_to_deserialize_any!(identifier ignored_any);

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(shapeless())
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u64(self.number())
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.is_filled())
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_char('a')
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(if self.is_filled() { "1" } else { "" })
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    /// Sixteen bytes, so that a UUID is content.
    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bytes(if self.is_filled() { &[1; 16] } else { &[] })
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.is_filled() {
            true => self.deeper(|sampler| visitor.visit_some(sampler)),
            false => visitor.visit_none(),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deeper(|sampler| visitor.visit_newtype_struct(sampler))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.parts(usize::from(self.is_filled()), false))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.parts(2 * usize::from(self.is_filled()), false))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.parts(count, false))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    /// By position, since `fields` lists aliases too.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_seq(self.parts(fields.len(), true))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.is_filled() && self.seen_enums.insert(self.path.clone()) {
            for other in (1..names.len()).rev() {
                let mut variants = self.plan.variants.clone();
                variants.insert(self.path.clone(), other);
                self.waiting.push(WorldCodecs {
                    variants,
                    emptied: None,
                });
            }
        }
        let chosen = self.plan.variants.get(&self.path).copied().unwrap_or(0);
        let name = names.get(chosen).ok_or_else(shapeless)?;
        self.at(chosen, |sampler| {
            visitor.visit_enum(Chosen { sampler, name })
        })
    }
}

struct Parts<'a> {
    sampler: &'a mut Sampler,
    steps: std::ops::Range<usize>,
    are_fields: bool,
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(step) = self.steps.next() else {
            return Ok(None);
        };
        self.sampler.at(step, |sampler| {
            if self.are_fields && sampler.seen_fields.insert(sampler.path.clone()) {
                let emptied = Some(sampler.path.clone());
                sampler.waiting.push(WorldCodecs {
                    emptied,
                    ..sampler.plan.clone()
                });
            }
            seed.deserialize(sampler).map(Some)
        })
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.next_key_seed(seed)?.ok_or_else(shapeless)
    }
}

struct Chosen<'a> {
    sampler: &'a mut Sampler,
    name: &'static str,
}

impl<'de> de::EnumAccess<'de> for Chosen<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((
            seed.deserialize(StrDeserializer::<Error>::new(self.name))?,
            self,
        ))
    }
}

impl<'de> de::VariantAccess<'de> for Chosen<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.sampler)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.sampler.parts(count, false))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.sampler.parts(fields.len(), true))
    }
}

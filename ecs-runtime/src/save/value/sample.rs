//! Makes sample values of a type from its `Deserialize` impl: enough to show every enum variant,
//! and every field filled, empty and at its default.
//!
//! A sample shows as much that is new as it can, and the items of an array share one place. So the
//! number of samples follows the type's declaration, and not the size of its values.

use std::any::type_name;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Visitor};

use super::places::{Owner, Places, Probe, ROOT};
use super::shape::MAX_DEPTH;
use crate::save::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub(super) struct Recipe {
    /// What a filled number is.
    pub number: u64,
    /// A tuple with at least this many items is taken for an array.
    pub array_length: usize,
}

pub(super) enum Stop {
    /// `Deserialize` refused the sample.
    Refused,
    /// The sample was made, and does not fit the others.
    Unfit,
}

/// Deserialises one sample from the part, and looks at it.
type Make<'a> = &'a mut dyn FnMut(Part<'_>, Option<Probe>) -> Result<(), Stop>;

impl Recipe {
    /// Makes filled samples that show every variant, and then samples with each of the probes.
    pub fn sample(self, probes: &[Probe], make: Make<'_>) -> Result<(), Stop> {
        let mut sampler = Sampler {
            recipe: self,
            places: Places::new(),
            probe: None,
            shown: Vec::new(),
        };
        sampler.make(make)?;
        while sampler.places.has_open(ROOT) && !sampler.shown.is_empty() {
            sampler.make(make)?;
        }
        probes
            .iter()
            .try_for_each(|&probe| sampler.probe(probe, make))
    }
}

struct Sampler {
    recipe: Recipe,
    places: Places,
    probe: Option<Probe>,
    /// The open places that the last sample reached.
    shown: Vec<usize>,
}

impl Sampler {
    fn make(&mut self, make: Make<'_>) -> Result<(), Stop> {
        self.shown.clear();
        let probe = self.probe;
        let whole = Part {
            sampler: self,
            place: ROOT,
            depth: 0,
            is_filled: true,
        };
        make(whole, probe)
    }

    fn probe(&mut self, probe: Probe, make: Make<'_>) -> Result<(), Stop> {
        self.probe = Some(probe);
        self.places.close_all();
        self.places.open_fields(probe);
        while self.places.has_open(ROOT) {
            let mut made = self.make(make);
            let Some(last) = self.shown.pop() else { break };
            if let Err(Stop::Refused) = made {
                let mut waiting = self.places.close_all();
                // The last field is the likely cause. It gets a sample to itself, to be sure.
                if !self.shown.is_empty() {
                    waiting.append(&mut self.shown);
                    self.places.set_open(last, true);
                    made = self.make(make);
                    self.places.set_open(last, false);
                }
                for place in waiting {
                    let would_fail = made.is_err() && self.places.is_same_field(place, last);
                    self.places.set_open(place, !would_fail);
                }
            }
            if let Err(Stop::Unfit) = made {
                return made;
            }
        }
        Ok(())
    }

    /// Whether the place was open. If so, this sample shows it.
    fn show(&mut self, place: usize) -> bool {
        let was_open = self.places.set_open(place, false);
        self.shown.extend(was_open.then_some(place));
        was_open
    }
}

fn shapeless() -> Error {
    Error::new(ErrorKind::Value, "the type has no fixed shape")
}

/// Makes one part of a sample.
pub(super) struct Part<'a> {
    sampler: &'a mut Sampler,
    place: usize,
    depth: usize,
    is_filled: bool,
}

impl<'a> Part<'a> {
    fn number(&self) -> u64 {
        self.sampler.recipe.number * u64::from(self.is_filled)
    }

    fn deeper(self) -> Result<Self> {
        let depth = self.depth + 1;
        (self.depth <= 2 * MAX_DEPTH)
            .then_some(Self { depth, ..self })
            .ok_or_else(shapeless)
    }

    fn items(self, count: usize) -> Parts<'a> {
        Parts {
            whole: self,
            steps: 0..count,
            is_array: false,
            owner: Owner::default(),
        }
    }

    /// Only a derived visitor has a field omitted. One written by hand may panic at that.
    fn fields<V>(self, count: usize, are_named: bool) -> Parts<'a> {
        let probes: &[_] = match (are_named, type_name::<V>().contains("::__Visitor")) {
            (_, true) => &[Probe::Emptied, Probe::Omitted],
            (true, false) => &[Probe::Emptied],
            (false, false) => &[],
        };
        Parts {
            owner: Owner {
                visitor: type_name::<V>(),
                probes,
            },
            ..self.items(count)
        }
    }

    fn choose(mut self, visitor: &'static str, names: &'static [&str]) -> Result<Chosen<'a>> {
        let sampler = &mut *self.sampler;
        let is_new = self.is_filled && sampler.probe.is_none();
        if is_new && !sampler.places.add_enum(self.place, visitor, names) {
            return Err(shapeless());
        }
        let open = self.is_filled.then(|| sampler.places.open_step(self.place));
        let step = open.flatten().unwrap_or(0);
        let name = names.get(step).ok_or_else(shapeless)?;
        self.place = sampler.places.child(self.place, step, Owner::default());
        if is_new {
            sampler.show(self.place);
        }
        Ok(Chosen(name, self.deeper()?))
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.number().min(1) as $type)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Part<'_> {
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

    /// A `usize` gets a number that fits on every platform, so that all find the same shape.
    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match type_name::<V::Value>()
            .trim_end_matches('>')
            .ends_with("usize")
        {
            true => visitor.visit_u64(self.number().min(1)),
            false => visitor.visit_u64(self.number()),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.is_filled)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_char('a')
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(if self.is_filled { "1" } else { "" })
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    /// Sixteen bytes, so that a UUID is content.
    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bytes(if self.is_filled { &[1; 16] } else { &[] })
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.is_filled {
            true => visitor.visit_some(self.deeper()?),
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
        visitor.visit_newtype_struct(self.deeper()?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let count = usize::from(self.is_filled);
        visitor.visit_seq(self.items(count))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let count = 2 * usize::from(self.is_filled);
        visitor.visit_map(self.items(count))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Parts {
            is_array: count >= self.sampler.recipe.array_length,
            ..self.items(count)
        })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_seq(self.fields::<V>(count, false))
    }

    /// By position, since `fields` lists aliases too.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_seq(self.fields::<V>(fields.len(), true))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(self.choose(type_name::<V>(), names)?)
    }
}

struct Parts<'a> {
    whole: Part<'a>,
    steps: std::ops::Range<usize>,
    is_array: bool,
    owner: Owner,
}

impl Parts<'_> {
    fn next(&mut self) -> Result<Option<Part<'_>>> {
        let Some(step) = self.steps.next() else {
            return Ok(None);
        };
        let (whole, step) = (&mut self.whole, if self.is_array { 0 } else { step });
        let place = whole.sampler.places.child(whole.place, step, self.owner);
        let probe = whole.sampler.probe;
        let probe = probe.filter(|_| whole.is_filled && whole.sampler.show(place));
        if probe == Some(Probe::Omitted) {
            return Ok(None);
        }
        let part = Part {
            sampler: whole.sampler,
            place,
            depth: whole.depth,
            is_filled: whole.is_filled && probe.is_none(),
        };
        part.deeper().map(Some)
    }
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.next()? {
            Some(part) => seed.deserialize(part).map(Some),
            None => Ok(None),
        }
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.next()?.ok_or_else(shapeless)?)
    }
}

/// A variant's name and its data.
struct Chosen<'a>(&'static str, Part<'a>);

impl<'a, 'de> de::EnumAccess<'de> for Chosen<'a> {
    type Error = Error;
    type Variant = Part<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Part<'a>)> {
        let variant = seed.deserialize(StrDeserializer::<Error>::new(self.0))?;
        Ok((variant, self.1))
    }
}

impl<'de> de::VariantAccess<'de> for Part<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.fields::<V>(count, false))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.fields::<V>(fields.len(), true))
    }
}

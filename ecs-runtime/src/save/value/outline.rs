//! A serialiser that notes which sorts of thing a value holds, and where.
//!
//! Stored types need not have `PartialEq`, and equal ones need not serialise alike: a `HashSet`
//! comes back in another order. Outlines show when a value has come back as something else.

use serde::ser::{self, Serialize};

use super::number::Number;
use crate::save::error::{Error, Result};

#[derive(Default)]
pub(super) struct Outline {
    /// Hashes of a place and of a sort of thing there, in order, each pair once. The items of a
    /// list share one place.
    marks: Vec<(u64, u64)>,
    pub numbers: Vec<Number>,
    is_human_readable: bool,
    /// If it is `Some`, nothing else is noted. See [`digest`].
    digest: Option<u64>,
}

/// A hash of all that the readable form holds, whatever the order of its lists and maps.
pub(super) fn digest<T: Serialize>(value: &T) -> Option<u64> {
    let mut outline = Outline {
        is_human_readable: true,
        digest: Some(0),
        ..Outline::default()
    };
    value.serialize(Marker(&mut outline, 0)).ok()?;
    outline.digest
}

pub(super) fn of<T: Serialize>(value: &T, is_human_readable: bool) -> Result<Outline> {
    let mut outline = Outline {
        marks: Vec::with_capacity(32),
        numbers: Vec::new(),
        is_human_readable,
        digest: None,
    };
    value.serialize(Marker(&mut outline, 0))?;
    outline.marks.sort_unstable();
    outline.marks.dedup();
    Ok(outline)
}

impl Outline {
    pub fn is_same(&self, other: &Self) -> bool {
        self.marks == other.marks
    }

    /// Whether they are the same at each place that both have. A field with `skip_deserializing`
    /// may well come back empty.
    pub fn agrees(&self, other: &Self) -> bool {
        self.marks.chunk_by(|a, b| a.0 == b.0).all(|ours| {
            let place = ours[0].0;
            let theirs = &other.marks[other.marks.partition_point(|mark| mark.0 < place)..];
            let theirs = &theirs[..theirs.partition_point(|mark| mark.0 == place)];
            theirs.is_empty() || theirs == ours
        })
    }
}

fn mix(seed: u64, text: &str) -> u64 {
    twox_hash::XxHash64::oneshot(seed, text.as_bytes())
}

/// An outline, and the place in it that is being written.
struct Marker<'a>(&'a mut Outline, u64);

impl<'a> Marker<'a> {
    fn mark(&mut self, sort: u64) {
        if self.0.digest.is_some() {
            self.hold(&sort.to_le_bytes());
        } else if self.0.marks.last() != Some(&(self.1, sort)) {
            self.0.marks.push((self.1, sort));
        }
    }

    fn hold(&mut self, content: &[u8]) {
        if let Some(sum) = &mut self.0.digest {
            *sum = sum.wrapping_add(twox_hash::XxHash64::oneshot(self.1, content));
        }
    }

    fn leaf(mut self, sort: &str, content: &[u8]) -> Result<u64> {
        self.hold(content);
        self.mark(mix(0, sort));
        Ok(0)
    }

    fn inside(mut self, sort: &str, step: &str) -> Self {
        self.mark(mix(0, sort));
        Self(self.0, mix(self.1, step))
    }

    fn parts(self, sort: &str) -> Result<Parts<'a>> {
        Ok(Parts {
            whole: self,
            sort: mix(0, sort),
            step: 0,
        })
    }
}

macro_rules! numbers {
    ($($method:ident $type:ty,)*) => {$(
        fn $method(self, number: $type) -> Result<u64> {
            if self.0.digest.is_none() {
                self.0.numbers.push(number.into());
            }
            self.leaf(stringify!($type), &number.to_le_bytes())
        }
    )*};
}

/// Text gives its hash, and all else 0. So each text key of a map has a place, as a field has.
impl<'a> ser::Serializer for Marker<'a> {
    type Ok = u64;
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    numbers! {
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_i128 i128, serialize_u128 u128, serialize_f32 f32, serialize_f64 f64,
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable
    }

    fn serialize_bool(self, flag: bool) -> Result<u64> {
        self.leaf("bool", &[flag.into()])
    }

    fn serialize_char(self, letter: char) -> Result<u64> {
        self.leaf("char", &u32::from(letter).to_le_bytes())
    }

    fn serialize_str(self, text: &str) -> Result<u64> {
        self.leaf("str", text.as_bytes()).map(|_| mix(0, text))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<u64> {
        self.leaf("bytes", bytes)
    }

    fn serialize_unit(self) -> Result<u64> {
        self.leaf("()", &[])
    }

    fn serialize_unit_struct(self, name: &str) -> Result<u64> {
        self.leaf(name, &[])
    }

    fn serialize_none(self) -> Result<u64> {
        self.leaf("Option", &[])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<u64> {
        value.serialize(self.inside("Option", "Some"))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Result<u64> {
        value.serialize(self.inside(name, name))
    }

    fn serialize_unit_variant(self, name: &str, _: u32, variant: &str) -> Result<u64> {
        self.leaf(name, variant.as_bytes())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result<u64> {
        value.serialize(self.inside(name, variant))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.parts("[]")
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>> {
        self.parts("{}")
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>> {
        self.parts("(,)")
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Parts<'a>> {
        self.parts(name)
    }

    fn serialize_tuple_variant(self, name: &str, _: u32, tag: &str, _: usize) -> Result<Parts<'a>> {
        self.inside(name, tag).parts(name)
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Parts<'a>> {
        self.parts(name)
    }

    fn serialize_struct_variant(
        self,
        name: &str,
        _: u32,
        tag: &str,
        _: usize,
    ) -> Result<Parts<'a>> {
        self.inside(name, tag).parts(name)
    }
}

struct Parts<'a> {
    whole: Marker<'a>,
    /// A struct's includes the names of its fields.
    sort: u64,
    /// The position in a tuple, or the hash of a map's last key.
    step: u64,
}

impl Parts<'_> {
    fn part(&mut self, step: u64, name: &str) -> Marker<'_> {
        Marker(self.whole.0, mix(self.whole.1 ^ step, name))
    }

    fn next_item(&mut self) -> Marker<'_> {
        self.step += 1;
        self.part(self.step, "item")
    }

    fn field(&mut self, name: &str) -> Marker<'_> {
        self.sort = mix(self.sort, name);
        self.part(0, name)
    }
}

macro_rules! parts {
    ($($($trait:ident)* => $methods:tt)*) => {$($(parts!($trait $methods);)*)*};
    ($trait:ident { $($method:item)* }) => {
        impl ser::$trait for Parts<'_> {
            type Ok = u64;
            type Error = Error;

            $($method)*

            fn end(mut self) -> Result<u64> {
                self.whole.mark(self.sort);
                Ok(0)
            }
        }
    };
}

parts! {
    SerializeSeq => {
        fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
            value.serialize(self.part(0, "item")).map(drop)
        }
    }
    SerializeTuple => {
        fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
            value.serialize(self.next_item()).map(drop)
        }
    }
    SerializeTupleStruct SerializeTupleVariant => {
        fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
            value.serialize(self.next_item()).map(drop)
        }
    }
    SerializeMap => {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
            key.serialize(self.part(0, "key")).map(|hash| self.step = hash)
        }

        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
            value.serialize(self.part(self.step, "value")).map(drop)
        }
    }
    SerializeStruct SerializeStructVariant => {
        fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
            value.serialize(self.field(name)).map(drop)
        }

        fn skip_field(&mut self, name: &str) -> Result<()> {
            self.field(name);
            Ok(())
        }
    }
}

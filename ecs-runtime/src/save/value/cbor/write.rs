//! A serialiser that writes CBOR.

use serde::ser::{self, Serialize};

use super::token::{
    self, ARRAY, BIG_NEGATIVE, BIG_UNSIGNED, BYTES, F32, F64, FALSE, HUMAN_READABLE, MAP, NEGATIVE,
    NULL, SOME, TAG, TAG_ENUM, TAGGED, TEXT, TRUE, Token, UNSIGNED, UNTAGGED,
};
use crate::save::error::{Error, Result};
use crate::save::value::depth::Depth;
use crate::save::value::{Buffer, Input};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// Human-readable, as serde claims to be when it reads `untagged`, `tag` and `flatten`.
    Readable,
    Compact,
    /// For a type that relies on JSON: keys are text, bytes are numbers, and `Some` leaves no mark.
    Json,
}

/// If the bytes are only counted, the count lacks what is inserted afterwards, such as tags for `Some`.
pub(super) fn write<T: Serialize>(value: &T, style: Style, bytes: Buffer) -> Result<Buffer> {
    let mut out = Output { bytes, style };
    let depth = Depth::TOP;
    value.serialize(Writer {
        out: &mut out,
        depth,
    })?;
    // Most values never ask, and need no tag.
    if style == Style::Json || style == Style::Readable && out.bytes.was_asked.get() {
        out.insert(0, &HUMAN_READABLE);
    }
    Ok(out.bytes)
}

struct Output {
    bytes: Buffer,
    style: Style,
}

impl Output {
    fn insert(&mut self, at: usize, tag: &[u8]) {
        self.bytes.push(tag);
        if let Some(bytes) = self.bytes.whole() {
            bytes[at..].rotate_right(tag.len());
        }
    }

    /// Starts an item, in as few bytes as hold its number or count.
    fn head(&mut self, major: u8, argument: u64) {
        let (minor, size) = match argument {
            ..24 => (argument as u8, 0),
            24..0x100 => (24, 1),
            0x100..0x1_0000 => (25, 2),
            0x1_0000..0x1_0000_0000 => (26, 4),
            _ => (27, 8),
        };
        self.put(major | minor, &argument.to_be_bytes()[8 - size..]);
    }

    fn put(&mut self, first: u8, rest: &[u8]) {
        self.bytes.push(&[first]);
        self.bytes.push(rest);
    }

    fn string(&mut self, major: u8, bytes: &[u8]) {
        self.head(major, bytes.len() as u64);
        self.bytes.push(bytes);
    }

    fn integer(&mut self, major: u8, big_tag: u8, digits: u128) {
        if let Ok(small) = digits.try_into() {
            return self.head(major, small);
        }
        self.bytes.push(&[big_tag]);
        let zeros = digits.leading_zeros() as usize / 8;
        self.string(BYTES, &digits.to_be_bytes()[zeros..]);
    }

    /// Rewrites what starts here as text, if it is a number or a `bool`.
    fn quote(&mut self, start: usize) {
        let Some(bytes) = self.bytes.whole() else {
            return;
        };
        let text = match token::next(&mut Input(&bytes[start..])) {
            Ok(Token::Number(number)) => number.to_string(),
            Ok(Token::Bool(flag)) => flag.to_string(),
            _ => return,
        };
        bytes.truncate(start);
        self.string(TEXT, text.as_bytes());
    }
}

struct Writer<'a> {
    out: &'a mut Output,
    depth: Depth,
}

impl<'a> Writer<'a> {
    fn put(self, first: u8, rest: &[u8]) -> Result<()> {
        self.out.put(first, rest);
        Ok(())
    }

    /// A variant with data is a map with one entry.
    fn variant(mut self, name: &str) -> Result<Self> {
        self.depth = self.depth.nested()?;
        self.out.head(MAP, 1);
        self.out.string(TEXT, name.as_bytes());
        Ok(self)
    }

    fn parts(mut self, major: u8, expected: usize) -> Result<Parts<'a>> {
        self.depth = self.depth.nested()?;
        let start = self.out.bytes.position();
        if major != TAG {
            self.out.head(major, expected as u64);
        }
        Ok(Parts {
            head: start..self.out.bytes.position(),
            inside: self,
            major,
            expected,
            count: 0,
        })
    }
}

macro_rules! widened {
    ($($wide:ident: $($method:ident $type:ty),*;)*) => {$($(
        fn $method(self, value: $type) -> Result<()> {
            self.$wide(value.into())
        }
    )*)*};
}

impl<'a> ser::Serializer for Writer<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    widened! {
        serialize_i128: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64;
        serialize_u128: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64;
    }

    fn is_human_readable(&self) -> bool {
        self.out.bytes.was_asked.set(true);
        self.out.style != Style::Compact
    }

    fn serialize_u128(self, value: u128) -> Result<()> {
        self.out.integer(UNSIGNED, BIG_UNSIGNED, value);
        Ok(())
    }

    fn serialize_i128(self, value: i128) -> Result<()> {
        match value {
            0.. => self.out.integer(UNSIGNED, BIG_UNSIGNED, value as u128),
            _ => self.out.integer(NEGATIVE, BIG_NEGATIVE, !value as u128),
        }
        Ok(())
    }

    fn serialize_f32(self, value: f32) -> Result<()> {
        self.put(F32, &value.to_be_bytes())
    }

    fn serialize_f64(self, value: f64) -> Result<()> {
        self.put(F64, &value.to_be_bytes())
    }

    fn serialize_bool(self, value: bool) -> Result<()> {
        self.put(if value { TRUE } else { FALSE }, &[])
    }

    fn serialize_char(self, value: char) -> Result<()> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Result<()> {
        self.out.string(TEXT, value.as_bytes());
        Ok(())
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<()> {
        if self.out.style == Style::Json {
            return self.collect_seq(value);
        }
        self.out.string(BYTES, value);
        Ok(())
    }

    fn serialize_unit(self) -> Result<()> {
        self.put(NULL, &[])
    }

    fn serialize_unit_struct(self, _: &str) -> Result<()> {
        self.serialize_unit()
    }

    fn serialize_none(self) -> Result<()> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        let (out, depth) = (self.out, self.depth.wrapped()?);
        let start = out.bytes.position();
        value.serialize(Writer { out, depth })?;
        let inner = out.bytes.whole().map_or(&[][..], |bytes| &bytes[start..]);
        if out.style != Style::Json && (inner == [NULL] || inner.starts_with(&SOME)) {
            out.insert(start, &SOME);
        }
        Ok(())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<()> {
        let depth = self.depth.wrapped()?;
        value.serialize(Self { depth, ..self })
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<()> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result<()> {
        match (name, variant) {
            (TAG_ENUM, UNTAGGED) => self.serialize_newtype_struct(name, value),
            _ => value.serialize(self.variant(variant)?),
        }
    }

    fn serialize_seq(self, count: Option<usize>) -> Result<Parts<'a>> {
        self.parts(ARRAY, count.unwrap_or(0))
    }

    fn serialize_map(self, count: Option<usize>) -> Result<Parts<'a>> {
        self.parts(MAP, count.unwrap_or(0))
    }

    fn serialize_tuple(self, count: usize) -> Result<Parts<'a>> {
        self.parts(ARRAY, count)
    }

    fn serialize_tuple_struct(self, _: &str, count: usize) -> Result<Parts<'a>> {
        self.parts(ARRAY, count)
    }

    fn serialize_tuple_variant(
        self,
        name: &str,
        _: u32,
        variant: &str,
        count: usize,
    ) -> Result<Parts<'a>> {
        match (name, variant, count) {
            (TAG_ENUM, TAGGED, 2) => self.parts(TAG, count),
            _ => self.variant(variant)?.parts(ARRAY, count),
        }
    }

    fn serialize_struct(self, _: &str, count: usize) -> Result<Parts<'a>> {
        self.parts(MAP, count)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        count: usize,
    ) -> Result<Parts<'a>> {
        self.variant(variant)?.parts(MAP, count)
    }
}

struct Parts<'a> {
    inside: Writer<'a>,
    /// Where the count is written.
    head: std::ops::Range<usize>,
    major: u8,
    expected: usize,
    count: usize,
}

impl Parts<'_> {
    /// For an item, or an entry's value.
    fn next(&mut self) -> Writer<'_> {
        self.count += 1;
        self.key()
    }

    fn key(&mut self) -> Writer<'_> {
        Writer {
            out: self.inside.out,
            depth: self.inside.depth,
        }
    }

    fn finish(self) -> Result<()> {
        let out = self.inside.out;
        let Some(bytes) = out.bytes.whole() else {
            return Ok(());
        };
        if self.major == TAG {
            // The first part is the tag's number, which differs from a tag only in its major type.
            *bytes
                .get_mut(self.head.start)
                .ok_or_else(token::malformed)? |= TAG;
        } else if self.count != self.expected {
            let end = out.bytes.position();
            out.head(self.major, self.count as u64);
            if let Some(bytes) = out.bytes.whole() {
                let head = bytes.split_off(end);
                bytes.splice(self.head, head);
            }
        }
        Ok(())
    }
}

macro_rules! parts {
    ($($trait:ident $method:ident($($name:ident)?) $({ $more:item })?,)*) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &str,)? value: &T) -> Result<()> {
                $(self.inside.out.string(TEXT, $name.as_bytes());)?
                value.serialize(self.next())
            }

            $($more)?

            fn end(self) -> Result<()> {
                self.finish()
            }
        }
    )*};
}

parts! {
    SerializeSeq serialize_element(),
    SerializeTuple serialize_element(),
    SerializeTupleStruct serialize_field(),
    SerializeTupleVariant serialize_field(),
    SerializeStruct serialize_field(name),
    SerializeStructVariant serialize_field(name),
    SerializeMap serialize_value() {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
            let start = self.inside.out.bytes.position();
            key.serialize(self.key())?;
            if self.inside.out.style == Style::Json {
                self.inside.out.quote(start);
            }
            Ok(())
        }
    },
}

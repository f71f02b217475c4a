//! A serialiser that writes packed bytes, and refuses a value that strays from its [`Shape`].

use serde::ser::{self, Serialize};

use super::buffer::Buffer;
use super::pack_parts::{Fixed, Repeated};
use super::shape::{Field, Shape};
use crate::save::error::{Error, ErrorKind, Result};

/// Where packed bytes go: one that grows, or the row of a value of fixed width.
pub(crate) trait Output {
    const GROWS: bool;
    fn put(&mut self, bytes: &[u8]) -> Result<()>;

    /// A list or a map needs one.
    fn buffer(&mut self) -> Result<&mut Buffer> {
        Err(strays())
    }

    /// Notes that a value has asked `is_human_readable`.
    fn note_question(&self) {}
}

impl Output for Buffer {
    const GROWS: bool = true;

    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.push(bytes);
        Ok(())
    }

    #[inline]
    fn buffer(&mut self) -> Result<&mut Buffer> {
        Ok(self)
    }

    fn note_question(&self) {
        self.was_asked.set(true);
    }
}

impl Output for &mut [u8] {
    const GROWS: bool = false;

    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.split_off_mut(..bytes.len())
            .ok_or_else(strays)?
            .copy_from_slice(bytes);
        Ok(())
    }
}

#[cold]
pub(super) fn strays() -> Error {
    Error::new(
        ErrorKind::Value,
        "a value does not fit the type's columns; mark the type `#[history(opaque)]` to store it as CBOR",
    )
}

#[inline(always)]
pub(super) fn require(fits: bool) -> Result<()> {
    if fits { Ok(()) } else { Err(strays()) }
}

#[inline]
pub(super) fn length(count: usize) -> Result<[u8; 4]> {
    let too_long = |_| Error::new(ErrorKind::Limit, "a list or string is longer than 2^32");
    u32::try_from(count).map(u32::to_le_bytes).map_err(too_long)
}

/// Writes the bytes after their length.
#[inline]
pub(super) fn put_counted(out: &mut impl Output, bytes: &[u8]) -> Result<()> {
    out.put(&length(bytes.len())?)?;
    out.put(bytes)
}

/// The same, for a column that is rebuilt from a table.
#[cfg(feature = "history")]
pub(crate) fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) -> Result<()> {
    out.extend(length(bytes.len())?);
    out.extend_from_slice(bytes);
    Ok(())
}

pub(super) struct Packer<'a, O> {
    pub shape: &'a Shape,
    pub out: &'a mut O,
}

impl<'a, O: Output> Packer<'a, O> {
    #[inline(always)]
    fn variant(self, hint: u32, name: &str) -> Result<Self> {
        let Shape::Enum(variants) = self.shape else {
            return Err(strays());
        };
        let at = match variants.get(hint as usize) {
            Some(variant) if variant.name == name => hint as usize,
            _ => variants
                .iter()
                .position(|variant| variant.name == name)
                .ok_or_else(strays)?,
        };
        self.out.put(&(at as u16).to_le_bytes())?;
        Ok(Self {
            shape: &variants[at].shape,
            out: self.out,
        })
    }
}

macro_rules! numbers {
    ($($method:ident $type:ty => $shape:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $type) -> Result<()> {
            require(matches!(self.shape, Shape::$shape))?;
            self.out.put(&value.to_le_bytes())
        }
    )*};
}

impl<'a, O: Output> ser::Serializer for Packer<'a, O> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Repeated<'a>;
    type SerializeMap = Repeated<'a>;
    type SerializeTuple = Fixed<'a, Shape, O>;
    type SerializeTupleStruct = Fixed<'a, Shape, O>;
    type SerializeTupleVariant = Fixed<'a, Shape, O>;
    type SerializeStruct = Fixed<'a, Field, O>;
    type SerializeStructVariant = Fixed<'a, Field, O>;

    numbers! {
        serialize_i8 i8 => I8, serialize_i16 i16 => I16, serialize_i32 i32 => I32,
        serialize_i64 i64 => I64, serialize_i128 i128 => I128,
        serialize_u8 u8 => U8, serialize_u16 u16 => U16, serialize_u32 u32 => U32,
        serialize_u64 u64 => U64, serialize_u128 u128 => U128,
        serialize_f32 f32 => F32, serialize_f64 f64 => F64,
    }

    fn is_human_readable(&self) -> bool {
        self.out.note_question();
        false
    }

    #[inline(always)]
    fn serialize_bool(self, value: bool) -> Result<()> {
        require(matches!(self.shape, Shape::Bool))?;
        self.out.put(&[value.into()])
    }

    fn serialize_char(self, value: char) -> Result<()> {
        require(matches!(self.shape, Shape::Char))?;
        self.out.put(&u32::from(value).to_le_bytes())
    }

    fn serialize_str(self, value: &str) -> Result<()> {
        require(matches!(self.shape, Shape::Text))?;
        put_counted(self.out, value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<()> {
        require(matches!(self.shape, Shape::Bytes))?;
        put_counted(self.out, value)
    }

    #[inline(always)]
    fn serialize_unit(self) -> Result<()> {
        require(matches!(self.shape, Shape::Unit))?;
        self.out.put(&[1])
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: &str) -> Result<()> {
        self.serialize_unit()
    }

    fn serialize_none(self) -> Result<()> {
        require(matches!(self.shape, Shape::Option(_)))?;
        self.out.put(&[0])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        let Shape::Option(shape) = self.shape else {
            return Err(strays());
        };
        self.out.put(&[1])?;
        value.serialize(Packer {
            shape,
            out: self.out,
        })
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<()> {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &str, index: u32, name: &str) -> Result<()> {
        self.variant(index, name)?.serialize_unit()
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        name: &str,
        value: &T,
    ) -> Result<()> {
        value.serialize(self.variant(index, name)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Repeated<'a>> {
        let Shape::List(item) = self.shape else {
            return Err(strays());
        };
        Ok(Repeated::new(
            std::slice::from_ref(item),
            self.out.buffer()?,
        ))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Repeated<'a>> {
        let Shape::Map(entry) = self.shape else {
            return Err(strays());
        };
        Ok(Repeated::new(&entry[..], self.out.buffer()?))
    }

    #[inline(always)]
    fn serialize_tuple(self, count: usize) -> Result<Self::SerializeTuple> {
        match self.shape {
            Shape::Tuple(items) => Ok(Fixed::new(items, self.out)),
            Shape::Array(item, count) => Ok(Fixed::repeating(item, *count, self.out)),
            Shape::Unit if count == 0 => Fixed::empty(self.out),
            _ => Err(strays()),
        }
    }

    #[inline(always)]
    fn serialize_tuple_struct(self, _: &str, count: usize) -> Result<Self::SerializeTuple> {
        self.serialize_tuple(count)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        index: u32,
        name: &str,
        count: usize,
    ) -> Result<Self::SerializeTuple> {
        self.variant(index, name)?.serialize_tuple(count)
    }

    #[inline(always)]
    fn serialize_struct(self, _: &str, count: usize) -> Result<Self::SerializeStruct> {
        match self.shape {
            Shape::Struct(fields) => Ok(Fixed::new(fields, self.out)),
            Shape::Unit if count == 0 => Fixed::empty(self.out),
            _ => Err(strays()),
        }
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        index: u32,
        name: &'static str,
        count: usize,
    ) -> Result<Self::SerializeStruct> {
        self.variant(index, name)?.serialize_struct(name, count)
    }
}

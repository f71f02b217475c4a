//! Packing the inside of a list, map, tuple or struct.

use serde::ser::{self, Serialize, Serializer};

use super::buffer::Buffer;
use super::pack::{Output, Packer, length, require, strays};
use super::shape::{Field, Shape, Skip};
use crate::save::error::{Error, Result};

/// The items of a list, or the keys and values of a map.
pub(super) struct Repeated<'a> {
    shapes: &'a [Shape],
    out: &'a mut Buffer,
    start: usize,
    count: usize,
    next: usize,
}

impl<'a> Repeated<'a> {
    /// Leaves room for the length, which an iterator need not know beforehand.
    #[inline]
    pub fn new(shapes: &'a [Shape], out: &'a mut Buffer) -> Self {
        let start = out.position();
        out.push(&[0; 4]);
        Self {
            shapes,
            out,
            start,
            count: 0,
            next: 0,
        }
    }
}

macro_rules! repeated {
    ($($trait:ident: $($method:ident)*,)*) => {$(
        impl ser::$trait for Repeated<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                let shape = &self.shapes[self.next];
                self.next += 1;
                if self.next == self.shapes.len() {
                    (self.next, self.count) = (0, self.count + 1);
                }
                value.serialize(Packer { shape, out: self.out })
            })*

            #[inline]
            fn end(self) -> Result<()> {
                let length = length(self.count)?;
                if let Some(bytes) = self.out.whole() {
                    bytes[self.start..][..4].copy_from_slice(&length);
                }
                require(self.next == 0)
            }
        }
    )*};
}

repeated! {
    SerializeSeq: serialize_element,
    SerializeMap: serialize_key serialize_value,
}

/// The items of a tuple or the fields of a struct that are still to come.
pub(super) struct Fixed<'a, Part, O> {
    left: &'a [Part],
    /// How many more times the first of those comes, in an array.
    repeats: u32,
    out: &'a mut O,
}

impl<'a, Part, O: Output> Fixed<'a, Part, O> {
    #[inline(always)]
    pub fn new(left: &'a [Part], out: &'a mut O) -> Self {
        let repeats = 0;
        Self { left, repeats, out }
    }

    #[inline(always)]
    pub fn repeating(item: &'a Part, count: u32, out: &'a mut O) -> Self {
        let (left, repeats) = (std::slice::from_ref(item), count - 1);
        Self { left, repeats, out }
    }

    pub fn empty(out: &'a mut O) -> Result<Self> {
        out.put(&[1])?;
        Ok(Self::new(&[], out))
    }

    #[inline(always)]
    fn next(&mut self) -> Result<&'a Part> {
        if self.repeats > 0 {
            self.repeats -= 1;
            return self.left.first().ok_or_else(strays);
        }
        self.left.split_off_first().ok_or_else(strays)
    }
}

macro_rules! items {
    ($($trait:ident: $method:ident,)*) => {$(
        impl<O: Output> ser::$trait for Fixed<'_, Shape, O> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                value.serialize(Packer { shape: self.next()?, out: self.out })
            }

            #[inline(always)]
            fn end(self) -> Result<()> {
                require(self.left.is_empty())
            }
        }
    )*};
}

items! {
    SerializeTuple: serialize_element,
    SerializeTupleStruct: serialize_field,
    SerializeTupleVariant: serialize_field,
}

fn pack_skippable<T: Serialize + ?Sized>(field: &Field, value: &T, out: &mut Buffer) -> Result<()> {
    let (shape, start) = (&field.shape, out.position());
    if field.skip == Skip::Wrapped {
        return Packer { shape, out }.serialize_some(value);
    }
    value.serialize(Packer { shape, out })?;
    // A `None` that is written would load as the default.
    require(field.skip == Skip::WhenNone || out.whole().is_none_or(|bytes| bytes[start] == 1))
}

macro_rules! fields {
    ($($trait:ident)*) => {$(
        impl<O: Output> ser::$trait for Fixed<'_, Field, O> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
                let field = self.next()?;
                require(field.name == name)?;
                // A field that can be skipped has no fixed width.
                match O::GROWS && field.skip != Skip::Never {
                    true => pack_skippable(field, value, self.out.buffer()?),
                    false => value.serialize(Packer { shape: &field.shape, out: self.out }),
                }
            }

            fn skip_field(&mut self, name: &str) -> Result<()> {
                let field = self.next()?;
                require(field.name == name && field.skip != Skip::Never)?;
                self.out.put(&[0])
            }

            #[inline(always)]
            fn end(self) -> Result<()> {
                require(self.left.is_empty())
            }
        }
    )*};
}

fields!(SerializeStruct SerializeStructVariant);

//! A serialiser that writes nothing, and refuses what CBOR would lose.
//!
//! CBOR writes `Some(x)` as `x`, and both `None` and a unit as null. So `Some` of either would
//! load as `None`.

use serde::ser::{self, Serialize};

use crate::save::error::{Error, ErrorKind, Result};

pub(super) fn check<T: Serialize + ?Sized>(value: &T) -> Result<()> {
    value.serialize(Nulls { in_some: false })
}

struct Nulls {
    in_some: bool,
}

macro_rules! accept {
    ($($method:ident($($argument:ty),*) -> $ok:ty = $value:expr;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$ok> {
            Ok($value)
        }
    )*};
    ($($method:ident $type:ty,)*) => {
        accept!($($method($type) -> () = ();)*);
    };
}

impl ser::Serializer for Nulls {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    accept! {
        serialize_bool bool, serialize_char char, serialize_str &str, serialize_bytes &[u8],
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_i128 i128, serialize_u128 u128, serialize_f32 f32, serialize_f64 f64,
    }

    accept! {
        serialize_unit_variant(&str, u32, &str) -> () = ();
        serialize_seq(Option<usize>) -> Parts = Parts;
        serialize_tuple(usize) -> Parts = Parts;
        serialize_tuple_struct(&str, usize) -> Parts = Parts;
        serialize_tuple_variant(&str, u32, &str, usize) -> Parts = Parts;
        serialize_map(Option<usize>) -> Parts = Parts;
        serialize_struct(&str, usize) -> Parts = Parts;
        serialize_struct_variant(&str, u32, &str, usize) -> Parts = Parts;
    }

    fn serialize_none(self) -> Result<()> {
        if !self.in_some {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Value,
            "it is stored as CBOR, where `Some(None)` or `Some` of a unit would load as `None`; \
             use an enum or a `bool` for that field",
        ))
    }

    fn serialize_unit(self) -> Result<()> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &str) -> Result<()> {
        self.serialize_none()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(Self { in_some: true })
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        _: &str,
        value: &T,
    ) -> Result<()> {
        check(value)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

struct Parts;

macro_rules! parts {
    ($($trait:ident $($method:ident($($key:ty)?))*;)*) => {$(
        impl ser::$trait for Parts {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<()> {
                check(value)
            })*

            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeSeq serialize_element();
    SerializeTuple serialize_element();
    SerializeTupleStruct serialize_field();
    SerializeTupleVariant serialize_field();
    SerializeMap serialize_key() serialize_value();
    SerializeStruct serialize_field(&str);
    SerializeStructVariant serialize_field(&str);
}

//! A stored number into today's type: exactly, or not at all. Serde's own visitors would round.

use std::collections::HashMap;
use std::fmt;

use serde::de::Visitor;

use crate::save::error::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Number {
    Unsigned(u128),
    /// Below zero.
    Negative(i128),
    F32(f32),
    F64(f64),
}

macro_rules! from {
    ($($($type:ty)* => $make:expr;)*) => {$($(
        impl From<$type> for Number {
            #[inline]
            fn from(value: $type) -> Self {
                $make(value.into())
            }
        }
    )*)*};
}

from! {
    u8 u16 u32 u64 u128 => Self::Unsigned;
    i8 i16 i32 i64 i128 => |n: i128| u128::try_from(n).map_or(Self::Negative(n), Self::Unsigned);
    f32 => Self::F32;
    f64 => Self::F64;
}

/// What equal numbers of any type have in common.
#[derive(PartialEq, Eq, Hash)]
enum Magnitude {
    Unsigned(u128),
    Negative(i128),
    Other(u64),
    NotANumber,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let integer = text.parse().map(Self::Unsigned);
        let integer = integer.or_else(|_| text.parse::<i128>().map(Self::from));
        integer.ok().or_else(|| text.parse().ok().map(Self::F64))
    }

    fn nearest_f64(self) -> f64 {
        match self {
            Self::Unsigned(number) => number as f64,
            Self::Negative(number) => number as f64,
            Self::F32(number) => number.into(),
            Self::F64(number) => number,
        }
    }

    fn nearest_f32(self) -> f32 {
        match self {
            Self::Unsigned(number) => number as f32,
            Self::Negative(number) => number as f32,
            Self::F32(number) => number,
            Self::F64(number) => number as f32,
        }
    }

    #[inline]
    fn magnitude(self) -> Magnitude {
        match self {
            Self::Unsigned(number) => Magnitude::Unsigned(number),
            Self::Negative(number) => Magnitude::Negative(number),
            _ => Self::float_magnitude(self.nearest_f64()),
        }
    }

    fn float_magnitude(float: f64) -> Magnitude {
        // 2^128, since `u128::MAX` rounds up.
        const PAST_U128: f64 = u128::MAX as f64;
        match float {
            _ if float.is_nan() => Magnitude::NotANumber,
            _ if float.fract() != 0.0 => Magnitude::Other(float.to_bits()),
            0.0..PAST_U128 => Magnitude::Unsigned(float as u128),
            ..0.0 if float >= i128::MIN as f64 => Magnitude::Negative(float as i128),
            _ => Magnitude::Other(float.to_bits()),
        }
    }

    #[inline]
    pub fn integer<T: TryFrom<u128> + TryFrom<i128>>(self) -> Option<T> {
        match self.magnitude() {
            Magnitude::Unsigned(number) => number.try_into().ok(),
            Magnitude::Negative(number) => number.try_into().ok(),
            _ => None,
        }
    }

    fn exactly<T: Into<Self> + Copy>(self, nearest: T, name: &str) -> Result<T> {
        match self.magnitude() == nearest.into().magnitude() {
            true => Ok(nearest),
            false => Err(self.misfit(name)),
        }
    }

    #[inline]
    pub fn f32(self) -> Result<f32> {
        match self {
            Self::F32(number) => Ok(number),
            _ => self.exactly(self.nearest_f32(), "f32"),
        }
    }

    #[inline]
    pub fn f64(self) -> Result<f64> {
        match self {
            Self::F64(number) => Ok(number),
            _ => self.exactly(self.nearest_f64(), "f64"),
        }
    }

    fn misfit(self, name: &str) -> Error {
        Error::contract(format_args!(
            "the stored number {self} does not fit `{name}` exactly"
        ))
    }

    /// Gives the number as it is. Few visitors take 128 bits, so those are the last choice.
    pub fn visit<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Self::Unsigned(wide) => match wide.try_into() {
                Ok(narrow) => visitor.visit_u64(narrow),
                Err(_) => visitor.visit_u128(wide),
            },
            Self::Negative(wide) => match wide.try_into() {
                Ok(narrow) => visitor.visit_i64(narrow),
                Err(_) => visitor.visit_i128(wide),
            },
            Self::F32(number) => visitor.visit_f32(number),
            Self::F64(number) => visitor.visit_f64(number),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned(number) => write!(formatter, "{number}"),
            Self::Negative(number) => write!(formatter, "{number}"),
            _ => write!(formatter, "{:?}", self.nearest_f64()),
        }
    }
}

/// The `deserialize_*` methods for numbers, for a deserialiser with a method `number` that takes
/// the next value if it is one. An integer's visitor refuses by itself what does not fit.
macro_rules! deserialize_numbers {
    () => {
        deserialize_numbers! {
            deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
            deserialize_i64 visit_i64 deserialize_i128 visit_i128
            deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
            deserialize_u64 visit_u64 deserialize_u128 visit_u128;
            deserialize_f32 visit_f32 f32 deserialize_f64 visit_f64 f64
        }
    };
    ($($method:ident $visit:ident)*; $($float_method:ident $float_visit:ident $float:ident)*) => {
        $(fn $method<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
            let Some(number) = self.number()? else {
                return self.deserialize_any(visitor);
            };
            match number.integer() {
                Some(integer) => visitor.$visit(integer),
                None => number.visit(visitor),
            }
        })*

        $(fn $float_method<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
            match self.number()? {
                Some(number) => visitor.$float_visit(number.$float()?),
                None => self.deserialize_any(visitor),
            }
        })*
    };
}

pub(super) use deserialize_numbers;

/// What a value took through `deserialize_any`, without saying which type it wanted.
#[derive(Default)]
pub(super) struct Untyped {
    /// Whether it took anything.
    pub is_used: bool,
    numbers: Vec<Number>,
    floats_as_integers: bool,
}

impl Untyped {
    pub fn visit<'de, V: Visitor<'de>>(&mut self, number: Number, visitor: V) -> Result<V::Value> {
        self.numbers.push(number);
        match self.floats_as_integers.then(|| whole(number)).flatten() {
            Some(integer) => integer.visit(visitor),
            None => number.visit(visitor),
        }
    }

    /// For a second try, if it could help: every type of number takes an integer.
    pub fn with_floats_as_integers(&self) -> Option<Self> {
        let could_help = self.numbers.iter().any(|&number| whole(number).is_some());
        could_help.then(|| Self {
            floats_as_integers: true,
            ..Self::default()
        })
    }

    #[inline]
    pub fn may_have_rounded(&self) -> bool {
        let is_exact = |number: &Number| match *number {
            Number::F32(_) => true,
            Number::Unsigned(number) if number < 1 << f32::MANTISSA_DIGITS => true,
            _ => number.magnitude() == Number::F32(number.nearest_f32()).magnitude(),
        };
        !self.numbers.iter().all(is_exact)
    }

    /// Fails if the loaded value has lost a number and gained its nearest float.
    pub fn check(&self, loaded: &[Number]) -> Result<()> {
        let mut gains = HashMap::<_, isize>::new();
        for (numbers, gain) in [(loaded, 1), (&self.numbers, -1)] {
            for number in numbers {
                *gains.entry(number.magnitude()).or_default() += gain;
            }
        }
        let gain = |number: Number| gains.get(&number.magnitude()).copied().unwrap_or(0);
        for &lost in self.numbers.iter().filter(|&&number| gain(number) < 0) {
            if gain(lost.nearest_f32().into()) > 0 {
                return Err(lost.misfit("f32"));
            } else if gain(lost.nearest_f64().into()) > 0 {
                return Err(lost.misfit("f64"));
            }
        }
        Ok(())
    }
}

/// A float as an integer of up to 64 bits, if that loses nothing. `-0.0` would lose its sign.
fn whole(number: Number) -> Option<Number> {
    let is_float = matches!(number, Number::F32(_) | Number::F64(_));
    if !is_float || number.nearest_f64().to_bits() == (-0.0_f64).to_bits() {
        return None;
    }
    let unsigned = number.integer::<u64>().map(Number::from);
    unsigned.or_else(|| number.integer::<i64>().map(Number::from))
}

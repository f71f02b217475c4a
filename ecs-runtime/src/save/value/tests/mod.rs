//! Values without a world around them, which keeps so many types cheap to compile.

mod changes;
mod generated;
mod large;
mod numbers;
mod odd;
mod readable;
mod wide;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Buffer, Check, Form, Input, Shape, pack, unpack};
use crate::save::error::Result;

trait Serde: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Serde for T {}

struct Stored(Shape, Vec<u8>);

fn store<T: Serde>(value: &T, shape: &Shape, check: Check) -> Result<Stored> {
    let (values, mut out) = (std::slice::from_ref(value), Buffer::over(Vec::new()));
    pack(values, shape, &mut out)?;
    let bytes = out.finish()?;
    super::check(&bytes, values, shape, check)?;
    Ok(Stored(shape.clone(), bytes))
}

/// In the type's own shape.
fn packed<T: Serde>(value: &T) -> Result<Stored> {
    let form = Form::find::<T>();
    store(value, &form.shape, form.check)
}

/// As an `opaque` type is stored.
fn opaque<T: Serde>(value: &T) -> Result<Stored> {
    store(value, &Shape::Cbor, Check::ByName)
}

impl Stored {
    fn load<T: Serde>(&self) -> Result<T> {
        let (mut input, mut values) = (Input(&self.1), Vec::new());
        unpack(&self.0, &mut input, &mut values)?;
        input.finish().map(|()| values.remove(0))
    }
}

#[track_caller]
fn assert_says<T>(result: Result<T>, words: &str) {
    let error = result.err().expect("an error").to_string();
    assert!(error.contains(words), "no {words:?} in: {error}");
}

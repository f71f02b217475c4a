//! The typed edge of the history: all that is compiled once for each stored type.
//!
//! A value may be large, and a debug build copies it on the stack each time that it is returned or
//! passed. So values go into a `Vec` as soon as they are made, and stay there.

use std::any::Any;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::names::{Names, Naming};
use crate::declare::Component;
use crate::save::error::{Error, ErrorKind, Result};
use crate::save::frame::{ColumnLayout, Packed, Values};
use crate::save::value::{self, Buffer, Check, Form, Input, Shape};
use crate::storage::{Cells, ColumnStamps, LoadedColumn, Table};

/// How values of `T` are stored.
pub struct Method<T> {
    form: fn() -> Form,
    pack: fn(&[T], &Shape, &mut Buffer) -> Result<()>,
    /// Reads back the bytes that these values were just packed into.
    check: fn(&[u8], &[T], &Shape, Check) -> Result<()>,
    /// Reads one value, and appends it.
    unpack: fn(&Shape, &mut Input<'_>, &mut Vec<T>) -> Result<()>,
    /// For a `transient` or `default` type: appends a new value.
    rebuild: Option<fn(&mut Vec<T>)>,
}

impl<T: Serialize + DeserializeOwned + 'static> Method<T> {
    pub(crate) const fn serde() -> Self {
        Self {
            form: Form::of::<T>,
            pack: value::pack,
            check: value::check::<T>,
            unpack: value::unpack,
            rebuild: None,
        }
    }

    pub(crate) const fn opaque() -> Self {
        Self {
            form: || Form::new(Shape::Cbor),
            ..Self::serde()
        }
    }
}

impl<T: Default> Method<T> {
    /// For `#[history(default)]`.
    pub const fn or_default(mut self) -> Self {
        self.rebuild = Some(|out| out.push(T::default()));
        self
    }

    /// Stores a unit for each value, which keeps an optional's presence.
    pub(crate) const fn transient() -> Self {
        Self {
            form: || Form::new(Shape::Unit),
            pack: |values, _, out| {
                out.fill(1, values.len() as u64);
                Ok(())
            },
            check: |_, _, _, _| Ok(()),
            unpack: |shape, input, out| input.skip(shape).map(|()| out.push(T::default())),
            rebuild: Some(|out| out.push(T::default())),
        }
    }
}

impl<T> Method<T> {
    pub(crate) fn named(self, naming: Naming) -> Codec<T> {
        Codec {
            names: Names::of::<T>(naming),
            form: (self.form)(),
            method: self,
        }
    }
}

pub(crate) struct Codec<T> {
    pub names: Names,
    form: Form,
    method: Method<T>,
}

impl<T: Serialize + DeserializeOwned + 'static> Codec<T> {
    /// For a type that has no `#[history(..)]` attribute.
    pub fn plain() -> Self {
        Method::serde().named(Naming::PLAIN)
    }
}

impl<T> Codec<T> {
    /// The shape is the type's own, or CBOR.
    #[inline]
    fn pack_slice(&self, values: &[T], shape: &Shape, out: &mut Buffer) -> Result<()> {
        // Values of varying size go one by one, so that the check knows a large one.
        let run = match values.len() > 1 && shape.width().is_some() {
            true => values.len(),
            false => 1,
        };
        values.chunks(run).try_for_each(|values| {
            let start = out.position();
            (self.method.pack)(values, shape, out)?;
            out.whole().map_or(Ok(()), |bytes| {
                (self.method.check)(&bytes[start..], values, shape, self.form.check)
            })
        })
    }

    /// Values that stray from their shape are stored as CBOR, since these have no columns to fit.
    pub fn pack_values(&self, runs: &[&[T]]) -> Result<Values> {
        let pack = |shape: Arc<Shape>| {
            let pack = |mut out| {
                runs.iter()
                    .try_for_each(|values| self.pack_slice(values, &shape, &mut out))
                    .map(|()| out)
            };
            let mut out = pack(Buffer::draft(0))?;
            if !out.is_whole() {
                out = pack(out.enlarged()?)?;
            }
            let count = runs.iter().map(|values| values.len()).sum();
            Ok(Values {
                name: self.names.stored.clone(),
                shape,
                count,
                bytes: Packed(out.finish()?),
            })
        };
        let packed = pack(self.form.shape.clone()).or_else(|error: Error| match error.kind() {
            ErrorKind::Limit => Err(error),
            _ => pack(Arc::new(Shape::Cbor)),
        });
        packed.map_err(|error| error.within(&self.names))
    }

    /// Packs one value over what `pack_values` gave for one, in the same buffer if it can.
    pub fn pack_over(&self, value: &T, packed: &mut Values) -> Result<()> {
        let value = std::slice::from_ref(value);
        let mut out = Buffer::over(std::mem::take(&mut packed.bytes.0));
        let written = self.pack_slice(value, &packed.shape, &mut out);
        match written.and_then(|()| out.finish()) {
            Ok(bytes) => packed.bytes.0 = bytes,
            Err(_) => *packed = self.pack_values(&[value])?,
        }
        Ok(())
    }

    pub fn unpack_values(&self, stored: &Values) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.unpack_onto(stored, &mut values).map(|()| values)
    }

    pub fn unpack_onto(&self, stored: &Values, values: &mut Vec<T>) -> Result<()> {
        let mut input = Input(&stored.bytes.0);
        (0..stored.count)
            .try_for_each(|_| (self.method.unpack)(&stored.shape, &mut input, values))
            .and_then(|()| input.finish())
            .map_err(|error| error.within(&self.names))
    }

    /// Reads the first rows of a column. If it is not stored, no row has a value. Where one is
    /// `required`, a `transient` or `default` type is rebuilt, and any other gives `None`.
    pub fn unpack_rows(
        &self,
        source: Source<'_>,
        rows: usize,
        required: bool,
    ) -> Result<Option<Cells<T>>> {
        let mut source = source.map(|(layout, bytes)| (layout, Input(bytes)));
        let (mut present, mut values) = (Vec::with_capacity(rows), Vec::new());
        let named = |error: Error| error.within(&self.names);
        for _ in 0..rows {
            let before = values.len();
            if let Some((layout, input)) = &mut source
                && layout.is_present(input).map_err(named)?
            {
                (self.method.unpack)(&layout.shape, input, &mut values).map_err(named)?;
            } else if required {
                let Some(rebuild) = self.method.rebuild else {
                    return Ok(None);
                };
                rebuild(&mut values);
            }
            present.push(values.len() > before);
        }
        Ok(Some(Cells { present, values }))
    }

    /// A row that is as in `recorded` was checked then.
    fn pack_rows<'a>(
        &self,
        rows: impl Iterator<Item = Option<&'a T>>,
        layout: &ColumnLayout,
        recorded: &[u8],
        out: &mut Buffer,
    ) -> Result<()>
    where
        T: 'a,
    {
        let (shape, mut recorded) = (&layout.shape, Input(recorded));
        for value in rows {
            let row = out.position();
            if layout.optional {
                out.push(&[value.is_some().into()]);
            }
            let start = out.position();
            if let Some(value) = value {
                (self.method.pack)(std::slice::from_ref(value), shape, out)?;
            }
            let Some(out) = out.whole() else {
                continue;
            };
            if !recorded.0.is_empty() {
                if recorded.eat(&out[row..]) {
                    continue;
                } else if layout.is_present(&mut recorded)? {
                    recorded.skip(shape)?;
                }
            }
            if let Some(value) = value.map(std::slice::from_ref) {
                (self.method.check)(&out[start..], value, shape, self.form.check)?;
            }
        }
        Ok(())
    }
}

/// A stored column, if there is one.
pub(crate) type Source<'a> = Option<(&'a ColumnLayout, &'a [u8])>;

pub(crate) trait ComponentCodec: Any + Send + Sync {
    fn names(&self) -> &Names;
    fn names_mut(&mut self) -> &mut Names;
    fn shape(&self) -> &Shape;

    /// `recorded` is the column at the last recorded tick, in the same layout, or else empty.
    fn pack(
        &self,
        table: &Table,
        layout: &ColumnLayout,
        recorded: &[u8],
        out: &mut Buffer,
    ) -> Result<()>;

    /// As `pack`, holding one row at a time.
    fn stream(
        &self,
        table: &Table,
        layout: &ColumnLayout,
        put: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()>;

    /// `None` if a row lacks a value that it must have.
    fn load(
        &self,
        source: Source<'_>,
        rows: usize,
        optional: bool,
        stamps: Option<ColumnStamps<Vec<u64>>>,
    ) -> Result<Option<LoadedColumn>>;

    /// Rewrites a stored column in today's layout. `None` as for `load`.
    fn repack(
        &self,
        source: Source<'_>,
        rows: usize,
        layout: &ColumnLayout,
    ) -> Result<Option<Packed>>;
}

impl<T: Component> ComponentCodec for Codec<T> {
    fn names(&self) -> &Names {
        &self.names
    }

    fn names_mut(&mut self) -> &mut Names {
        &mut self.names
    }

    fn shape(&self) -> &Shape {
        &self.form.shape
    }

    fn pack(
        &self,
        table: &Table,
        layout: &ColumnLayout,
        recorded: &[u8],
        out: &mut Buffer,
    ) -> Result<()> {
        let recorded = if self.form.is_slow_to_check {
            recorded
        } else {
            &[]
        };
        let packed = match table.dense::<T>() {
            Some(values) if !recorded.is_empty() => {
                self.pack_rows(values.iter().map(Some), layout, recorded, out)
            }
            Some(values) => self.pack_slice(values, &layout.shape, out),
            None => self.pack_rows(table.cells::<T>(), layout, recorded, out),
        };
        packed.map_err(|error| error.within(&self.names))
    }

    fn stream(
        &self,
        table: &Table,
        layout: &ColumnLayout,
        put: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut row = Vec::new();
        for cell in table.cells::<T>() {
            let mut out = Buffer::over(row);
            let packed = self.pack_rows(std::iter::once(cell), layout, &[], &mut out);
            row = packed
                .and_then(|()| out.finish())
                .map_err(|error| error.within(&self.names))?;
            put(&row)?;
        }
        Ok(())
    }

    fn load(
        &self,
        source: Source<'_>,
        rows: usize,
        optional: bool,
        stamps: Option<ColumnStamps<Vec<u64>>>,
    ) -> Result<Option<LoadedColumn>> {
        Ok(self
            .unpack_rows(source, rows, !optional)?
            .map(|values| LoadedColumn::new(values, stamps)))
    }

    fn repack(
        &self,
        source: Source<'_>,
        rows: usize,
        layout: &ColumnLayout,
    ) -> Result<Option<Packed>> {
        let Some(values) = self.unpack_rows(source, rows, !layout.optional)? else {
            return Ok(None);
        };
        let mut out = Buffer::over(Vec::new());
        let packed = self.pack_rows(values.iter(), layout, &[], &mut out);
        packed
            .and_then(|()| out.finish())
            .map(|bytes| Some(Packed(bytes)))
            .map_err(|error| error.within(&self.names))
    }
}

pub(crate) trait ResourceCodec: Send + Sync {
    fn names(&self) -> &Names;
    fn names_mut(&mut self) -> &mut Names;
    /// The argument is the manifest's field.
    fn pack(&self, field: &dyn Any) -> Result<Values>;
    /// About how many bytes `pack` would give, found without holding them.
    fn size(&self, _field: &dyn Any) -> u64 {
        0
    }
    fn unpack(&self, stored: Option<&Values>) -> Result<Box<dyn Any>>;
}

pub(super) struct FieldCodec<T> {
    pub codec: Codec<T>,
    pub optional: bool,
}

/// The resource in a manifest's field, as none or one.
fn held<T: 'static>(field: &dyn Any) -> &[T] {
    match field.downcast_ref::<T>() {
        Some(value) => std::slice::from_ref(value),
        None => field.downcast_ref().map_or(&[], Option::as_slice),
    }
}

impl<T: 'static> ResourceCodec for FieldCodec<T> {
    fn names(&self) -> &Names {
        &self.codec.names
    }

    fn names_mut(&mut self) -> &mut Names {
        &mut self.codec.names
    }

    fn pack(&self, field: &dyn Any) -> Result<Values> {
        match held(field) {
            [] => self.codec.pack_values(&[]),
            value => self.codec.pack_values(&[value]),
        }
    }

    fn size(&self, field: &dyn Any) -> u64 {
        let mut out = Buffer::counting();
        // What does not fit is left for `pack` to deal with.
        let _ = (self.codec.method.pack)(held(field), &self.codec.form.shape, &mut out);
        out.size()
    }

    fn unpack(&self, stored: Option<&Values>) -> Result<Box<dyn Any>> {
        let mut values = match stored {
            Some(stored) => self.codec.unpack_values(stored)?,
            None => Vec::new(),
        };
        if self.optional {
            return Ok(Box::new(values.pop()));
        }
        if let Some(rebuild) = self.codec.method.rebuild.filter(|_| values.is_empty()) {
            rebuild(&mut values);
        }
        match values.pop() {
            Some(value) => Ok(Box::new(value)),
            None => Err(Error::contract(format_args!(
                "the manifest requires the resource {}, which is not stored; give it \
                 `#[history(default)]` or make its field an `Option`, or if it was renamed, give it \
                 `#[history(alias = \"..\")]`",
                self.codec.names
            ))),
        }
    }
}

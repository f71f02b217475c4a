//! A record batch as the bytes of a Parquet file, and back.

use std::panic::{AssertUnwindSafe, catch_unwind};

use arrow_array::RecordBatch;
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, SchemaRef};
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::arrow::arrow_writer::{ArrowWriter, ArrowWriterOptions};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use crate::save::container::{FORMAT_VERSION, MAX_EXPANSION};
use crate::save::error::{Error, ErrorKind, Result};

pub(super) fn encode(batch: &RecordBatch) -> Result<Vec<u8>> {
    let version = KeyValue::new("ecs_history_version".into(), FORMAT_VERSION.to_string());
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_key_value_metadata(Some(vec![version]));
    let options = ArrowWriterOptions::new()
        .with_properties(properties.build())
        .with_skip_arrow_metadata(true);
    let write = || -> Result<_, ParquetError> {
        let mut writer = ArrowWriter::try_new_with_options(Vec::new(), batch.schema(), options)?;
        writer.write(batch)?;
        writer.into_inner()
    };
    write().map_err(|error| Error::new(ErrorKind::Value, error))
}

/// `ends` has, for each tick, the row after its last.
///
/// Only for bytes whose checksum holds: the Parquet reader allocates what a page's header asks for.
pub(super) fn decode(bytes: Vec<u8>, schema: SchemaRef, ends: &[usize]) -> Result<RecordBatch> {
    let rows = ends.last().copied().unwrap_or(0);
    // The reader reserves room for every row at once. Within a tick no id repeats, so as `encode`
    // writes them, each after the first takes at least a bit before compression.
    if rows.saturating_sub(ends.len()) / (8 * MAX_EXPANSION) > bytes.len() {
        return Err(Error::damaged("it claims more rows than it can hold"));
    }
    // The reader panics on some malformed files. It runs no user code, and shares no state.
    let batch = catch_unwind(AssertUnwindSafe(|| read(bytes, schema, rows)));
    let batch = batch.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(payload.downcast_ref().copied()).unwrap_or_default();
        Error::damaged(format_args!("the Parquet reader panicked: {cause}"))
    })??;
    for column in batch.columns() {
        validate(&column.to_data()).map_err(Error::damaged)?;
    }
    Ok(batch)
}

/// The reader builds its arrays unchecked, and Arrow's safe methods trust them. For one, it takes
/// bytes for a `str` unseen if the file does not mark their column as text.
fn validate(array: &ArrayData) -> Result<(), ArrowError> {
    array.validate()?;
    array.validate_values()?;
    array.child_data().iter().try_for_each(validate)
}

fn read(bytes: Vec<u8>, schema: SchemaRef, rows: usize) -> Result<RecordBatch> {
    let options = ArrowReaderOptions::new()
        .with_skip_arrow_metadata(true)
        .with_schema(schema.clone());
    let reader =
        ParquetRecordBatchReaderBuilder::try_new_with_options(bytes::Bytes::from(bytes), options);
    let mut reader = reader
        .and_then(|reader| reader.with_batch_size(rows.max(1)).build())
        .map_err(Error::damaged)?;
    let batch = reader.next().transpose().map_err(Error::damaged)?;
    let batch = batch.unwrap_or_else(|| RecordBatch::new_empty(schema.clone()));
    match batch.num_rows() == rows && batch.schema_ref().fields() == schema.fields() {
        true => Ok(batch),
        false => Err(Error::damaged("the file does not match its commit")),
    }
}

//! A record batch as the bytes of a Parquet file, and back.

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::arrow::arrow_writer::{ArrowWriter, ArrowWriterOptions};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use super::FORMAT_VERSION;
use crate::history::error::{Error, ErrorKind, Result};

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

/// Only for bytes whose checksum holds: the Parquet reader trusts the sizes that it reads.
pub(super) fn decode(bytes: Vec<u8>, schema: SchemaRef, rows: usize) -> Result<RecordBatch> {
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

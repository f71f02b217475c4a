//! Packed rows as record batches of a bounded size.
//!
//! An absent component is one byte when packed, but in Arrow it is a null in each of its columns.
//! So the size of a batch cannot be told from its packed rows, and is counted as it is built.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, RecordBatch, UInt64Array};
use arrow_schema::SchemaRef;

use super::build::Builder;
use super::schema::{KEY_COLUMNS, leaves};
use super::{CELL_BYTES, malformed};
use crate::save::error::Result;
use crate::save::frame::{ColumnLayout, Rows};
use crate::save::value::Input;

pub(crate) struct Batches<'a> {
    columns: &'a [ColumnLayout],
    schema: SchemaRef,
    /// The first of these has the next row.
    ticks: &'a [(u64, &'a Rows)],
    row: usize,
    /// What is left of each of that tick's columns.
    inputs: Vec<Input<'a>>,
}

impl<'a> Batches<'a> {
    /// The schema is that of the columns.
    pub fn new(columns: &'a [ColumnLayout], schema: SchemaRef, ticks: &'a [(u64, &Rows)]) -> Self {
        Self {
            columns,
            schema,
            ticks,
            row: 0,
            inputs: Vec::new(),
        }
    }

    /// The next rows, up to the one that takes the batch past this many bytes.
    pub fn next(&mut self, limit: usize) -> Result<Option<RecordBatch>> {
        let (mut ids, mut ticks, mut active) = (Vec::new(), Vec::new(), Vec::new());
        let mut components: Vec<_> = self.columns.iter().map(ComponentBuilder::new).collect();
        let mut size = 0;
        while size < limit
            && let [(tick, rows), later @ ..] = self.ticks
        {
            let Some(&id) = rows.ids.get(self.row) else {
                (self.ticks, self.row) = (later, 0);
                continue;
            };
            if self.row == 0 {
                self.inputs = rows.columns.iter().map(|bytes| Input(&bytes.0)).collect();
            }
            ids.push(id);
            ticks.push(*tick);
            active.push(self.row < rows.active);
            self.row += 1;
            size = ids.len() * KEY_COLUMNS * CELL_BYTES;
            for (component, input) in components.iter_mut().zip(&mut self.inputs) {
                component.push(input)?;
                size = size.saturating_add(component.size);
            }
        }
        if ids.is_empty() {
            return Ok(None);
        }
        let mut arrays: Vec<ArrayRef> = vec![
            Arc::new(UInt64Array::from(ids)),
            Arc::new(UInt64Array::from(ticks)),
            Arc::new(BooleanArray::from(active)),
        ];
        for component in components {
            component.finish(&mut arrays)?;
        }
        let batch = RecordBatch::try_new(self.schema.clone(), arrays);
        batch.map(Some).map_err(malformed)
    }
}

/// Builds the columns of one component.
struct ComponentBuilder<'a> {
    layout: &'a ColumnLayout,
    present: Vec<bool>,
    leaves: Vec<Builder<'a>>,
    /// The latest rows that lack the component. They are added as one run, so that such a row costs
    /// next to no time, however wide the component.
    absent: usize,
    /// The size of one such row.
    absent_size: usize,
    /// The size of all the rows so far.
    size: usize,
}

impl<'a> ComponentBuilder<'a> {
    fn new(layout: &'a ColumnLayout) -> Self {
        let builders = || -> Vec<_> {
            let leaves = leaves(&layout.shape).into_iter();
            leaves.map(|(_, shape)| Builder::new(shape)).collect()
        };
        let mut absent_size = 1;
        if layout.optional {
            for mut builder in builders() {
                builder.push_nulls(1);
                absent_size += builder.size();
            }
        }
        Self {
            layout,
            present: Vec::new(),
            leaves: builders(),
            absent: 0,
            absent_size,
            size: 0,
        }
    }

    fn push(&mut self, input: &mut Input<'_>) -> Result<()> {
        let is_present = self.layout.is_present(input)?;
        self.present.push(is_present);
        if !is_present {
            self.absent += 1;
            self.size = self.size.saturating_add(self.absent_size);
            return Ok(());
        }
        self.add_absent();
        if self.leaves.is_empty() {
            input.skip(&self.layout.shape)?;
        }
        self.size = self.present.len();
        for leaf in &mut self.leaves {
            leaf.push(input)?;
            self.size += leaf.size();
        }
        Ok(())
    }

    fn add_absent(&mut self) {
        let count = std::mem::take(&mut self.absent);
        if count > 0 {
            for leaf in &mut self.leaves {
                leaf.push_nulls(count);
            }
        }
    }

    fn finish(mut self, arrays: &mut Vec<ArrayRef>) -> Result<()> {
        self.add_absent();
        if self.layout.optional {
            arrays.push(Arc::new(BooleanArray::from(self.present)));
        }
        for leaf in self.leaves {
            arrays.push(arrow_array::make_array(leaf.finish()?));
        }
        Ok(())
    }
}

//! Packed rows as record batches of a bounded size.
//!
//! An absent component is one byte when packed, but in Arrow it is a null in each of its columns.
//! So the size of a batch cannot be told from its packed rows, and is counted as it is built.

use std::mem::take;
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, RecordBatch, UInt64Array, make_array};
use arrow_schema::SchemaRef;

use super::build::Builder;
use super::nulls::Nulls;
use super::schema::{KEY_COLUMNS, leaves};
use super::{BATCH_BYTES, CELL_BYTES, malformed};
use crate::save::error::Result;
use crate::save::frame::{ColumnLayout, Rows};
use crate::save::value::Input;

/// To start a batch takes about as long as to add this many rows of nulls.
const ROWS_PER_START: usize = 256;

pub(crate) struct Batches<'a> {
    schema: SchemaRef,
    components: Vec<ComponentBuilder<'a>>,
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
            schema,
            components: columns.iter().map(ComponentBuilder::new).collect(),
            ticks,
            row: 0,
            inputs: Vec::new(),
        }
    }

    /// The next rows, up to the one that takes the batch past [`BATCH_BYTES`].
    pub fn next(&mut self) -> Result<Option<RecordBatch>> {
        let components = self.components.iter();
        let null_row: usize = components.map(|component| component.null_row_size).sum();
        let null_bytes = null_row.saturating_mul(ROWS_PER_START);
        self.next_within(BATCH_BYTES, null_bytes.clamp(BATCH_BYTES / 64, BATCH_BYTES))
    }

    /// All the rows that are left.
    pub fn rest(mut self) -> Result<RecordBatch> {
        let batch = self.next_within(usize::MAX, usize::MAX)?;
        Ok(batch.unwrap_or_else(|| RecordBatch::new_empty(self.schema)))
    }

    /// A component costs next to nothing in a batch where no row has it. So a batch also ends when
    /// the nulls that its next row would add pass `null_bytes`: that gives a long run of rows
    /// without a component a batch of its own.
    fn next_within(&mut self, bytes: usize, null_bytes: usize) -> Result<Option<RecordBatch>> {
        let (mut ids, mut ticks, mut active) = (Vec::new(), Vec::new(), Vec::new());
        let mut size = 0;
        while size < bytes
            && let [(tick, rows), later @ ..] = self.ticks
        {
            let Some(&id) = rows.ids.get(self.row) else {
                (self.ticks, self.row) = (later, 0);
                continue;
            };
            if self.row == 0 {
                self.inputs = rows.columns.iter().map(|bytes| Input(&bytes.0)).collect();
            }
            let components = self.components.iter().zip(&self.inputs);
            let nulls = components.map(|(component, input)| component.nulls_due(input));
            if nulls.fold(0, usize::saturating_add) > null_bytes {
                break;
            }
            ids.push(id);
            ticks.push(*tick);
            active.push(self.row < rows.active);
            self.row += 1;
            size = ids.len() * (KEY_COLUMNS * CELL_BYTES + self.components.len());
            for (component, input) in self.components.iter_mut().zip(&mut self.inputs) {
                component.push(input)?;
                size += component.size;
            }
        }
        if ids.is_empty() {
            return Ok(None);
        }
        let nulls = Nulls::new(ids.len());
        let mut arrays: Vec<ArrayRef> = vec![
            Arc::new(UInt64Array::from(ids)),
            Arc::new(UInt64Array::from(ticks)),
            Arc::new(BooleanArray::from(active)),
        ];
        for component in &mut self.components {
            component.finish(&nulls, &mut arrays)?;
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
    /// The latest rows that lack the component, which the leaves have yet to get as one run.
    absent: usize,
    /// The size of one row of nulls.
    null_row_size: usize,
    /// The size of what the leaves hold.
    size: usize,
}

impl<'a> ComponentBuilder<'a> {
    fn new(layout: &'a ColumnLayout) -> Self {
        let leaves = leaves(&layout.shape).into_iter();
        let leaves: Vec<_> = leaves.map(|(_, shape)| Builder::new(shape)).collect();
        Self {
            layout,
            present: Vec::new(),
            null_row_size: leaves.iter().map(Builder::null_size).sum(),
            leaves,
            absent: 0,
            size: 0,
        }
    }

    /// The size of the nulls that the leaves will have to get, if the batch takes the next row.
    fn nulls_due(&self, input: &Input<'_>) -> usize {
        let stays_absent = self.absent == self.present.len() && input.0.first() == Some(&0);
        match stays_absent {
            true => 0,
            false => self.absent.saturating_mul(self.null_row_size),
        }
    }

    fn push(&mut self, input: &mut Input<'_>) -> Result<()> {
        let is_present = self.layout.is_present(input)?;
        self.present.push(is_present);
        if !is_present {
            self.absent += 1;
            return Ok(());
        }
        if self.leaves.is_empty() {
            input.skip(&self.layout.shape)?;
        }
        let absent = take(&mut self.absent);
        self.size = 0;
        for leaf in &mut self.leaves {
            if absent > 0 {
                leaf.push_nulls(absent);
            }
            leaf.push(input)?;
            self.size += leaf.size();
        }
        Ok(())
    }

    /// Adds the columns to the arrays, and is ready for the next batch.
    fn finish(&mut self, nulls: &Nulls, arrays: &mut Vec<ArrayRef>) -> Result<()> {
        let (present, absent) = (take(&mut self.present), take(&mut self.absent));
        let is_all_absent = absent == present.len();
        self.size = 0;
        if self.layout.optional {
            arrays.push(Arc::new(BooleanArray::from(present)));
        }
        for leaf in &mut self.leaves {
            arrays.push(make_array(if is_all_absent {
                nulls.array(leaf.kind()).map_err(malformed)?
            } else {
                leaf.push_nulls(absent);
                leaf.finish()?
            }));
        }
        Ok(())
    }
}

//! Reading a history as tables and as typed values.

use std::borrow::Cow;
use std::iter::repeat_n;
use std::ops::{Bound, RangeBounds, RangeInclusive};
use std::sync::Arc;

use arrow_array::{RecordBatch, StringArray};
use arrow_schema::{DataType, Field, Schema};

use super::{History, table};
use crate::declare::{Archetype, Component, Declares, Entity, evidence};
use crate::save::codecs::{Codec, TableCodecs};
use crate::save::error::{Error, Result};
use crate::save::frame::{Frame, Rows};

/// One recorded row of an entity, with its component `T`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment<T> {
    /// When it was recorded.
    pub tick: u64,
    /// The stored name of the entity's archetype, such as `ship`.
    pub archetype: String,
    /// False in the last row, once the entity has been despawned or converted.
    pub is_active: bool,
    /// `None` where the entity did not have the component.
    pub value: Option<T>,
}

impl<M> History<M> {
    /// The recorded ticks, in order.
    pub fn ticks(&self) -> Result<Vec<u64>, Error> {
        let mut ticks = Vec::new();
        self.timeline.scan(0..=u64::MAX, &|_| false, &mut |frame| {
            ticks.push(frame.state.tick);
            Ok(())
        })?;
        Ok(ticks)
    }

    /// The newest recorded tick, if there is one.
    pub fn last_tick(&self) -> Result<Option<u64>, Error> {
        Ok(self.timeline.span()?.map(|(_, last)| last))
    }

    /// The rows of every archetype that is or extends `A`, over these ticks: one batch for each
    /// tick and table that has rows, in order.
    ///
    /// All have one schema: `entity_id`, `tick`, `is_active`, the columns of the components that
    /// `A` declares today, and `archetype`, which names the row's table.
    pub fn batches<A: Archetype + ?Sized>(
        &self,
        ticks: impl RangeBounds<u64>,
    ) -> Result<Vec<RecordBatch>, Error> {
        let declared =
            A::__DESC.map_or_else(Vec::new, |archetype| self.codecs.declared_by(archetype));
        let is_under =
            |table: &TableCodecs| A::__DESC.is_none_or(|archetype| table.extends(archetype));
        let today = |stored: &str| {
            let table = self
                .codecs
                .position_of(stored)
                .map(|position| &self.codecs.tables[position]);
            table.filter(|table| is_under(table))
        };
        let mut batches = Vec::new();
        self.timeline.scan(
            inclusive(ticks),
            &|stored| today(stored).is_some(),
            &mut |frame| {
                for (stored, rows) in frame.layout.iter().zip(&frame.tables) {
                    if let Some(table) = today(&stored.name).filter(|_| !rows.ids.is_empty()) {
                        batches.push(batch(
                            table,
                            table.conform(stored, rows)?,
                            frame.state.tick,
                            &declared,
                        )?);
                    }
                }
                Ok(())
            },
        )?;
        Ok(batches)
    }

    /// An entity's rows over these ticks, through every conversion, with its component `T`.
    pub fn life<T: Component>(
        &self,
        entity: Entity<impl Archetype + Declares<T> + ?Sized>,
        ticks: impl RangeBounds<u64>,
    ) -> Result<Vec<Moment<T>>, Error> {
        evidence::leave_inspected::<M, _, T>(entity);
        let mut life = Vec::new();
        self.timeline
            .scan(inclusive(ticks), &|_| true, &mut |frame| {
                self.moments(&frame, entity.id(), self.codecs.codec::<T>(), &mut life)
            })?;
        Ok(life)
    }

    fn moments<T>(
        &self,
        frame: &Frame,
        id: u64,
        codec: Option<&Codec<T>>,
        life: &mut Vec<Moment<T>>,
    ) -> Result<()> {
        let tables = frame.layout.iter().zip(&frame.tables);
        let mut found: Vec<_> = tables
            .filter_map(|(stored, rows)| {
                let row = rows.ids.iter().position(|&other| other == id)?;
                Some((stored, rows, row))
            })
            .collect();
        // In the tick of a conversion, the old archetype's last row comes first.
        found.sort_by_key(|&(_, rows, row)| row < rows.active);
        for (stored, rows, row) in found {
            let mut value = Vec::new();
            if let Some(codec) = codec
                && let Some(at) = stored
                    .columns
                    .iter()
                    .position(|column| codec.names.answers_to(&column.name))
            {
                let bytes = stored.columns[at].pick(&rows.columns[at].0, &[row])?[0];
                let cells = codec.unpack_rows(Some((&stored.columns[at], bytes)), 1, false)?;
                value = cells.map_or(value, |cells| cells.values);
            }
            let today = self
                .codecs
                .position_of(&stored.name)
                .map(|position| &self.codecs.layout[position]);
            let archetype = today.unwrap_or(stored).name.clone();
            // In a closure, whose copies of the value are not on the stack while it is read.
            let mut push = |archetype| {
                life.push(Moment {
                    tick: frame.state.tick,
                    archetype,
                    is_active: row < rows.active,
                    value: value.pop(),
                });
            };
            push(archetype);
        }
        Ok(())
    }
}

fn batch(
    table: &TableCodecs,
    rows: Cow<'_, Rows>,
    tick: u64,
    declared: &[&str],
) -> Result<RecordBatch> {
    let mut rows = rows.into_owned();
    let columns = table.layout.columns.iter().cloned().zip(rows.columns);
    let layout: Vec<_>;
    (layout, rows.columns) = columns
        .filter(|(column, _)| declared.contains(&&*column.name))
        .unzip();
    let (schema, mut arrays, count) = table::to_batch(&layout, tick, &rows)?.into_parts();
    arrays.push(Arc::new(StringArray::from_iter_values(repeat_n(
        &table.layout.name,
        count,
    ))));
    let archetype = Arc::new(Field::new("archetype", DataType::Utf8, false));
    let fields: Vec<_> = schema.fields().iter().cloned().chain([archetype]).collect();
    RecordBatch::try_new(Arc::new(Schema::new(fields)), arrays).map_err(Error::damaged)
}

pub(super) fn inclusive(ticks: impl RangeBounds<u64>) -> RangeInclusive<u64> {
    let first = match ticks.start_bound() {
        Bound::Included(&tick) => Some(tick),
        Bound::Excluded(&tick) => tick.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let last = match ticks.end_bound() {
        Bound::Included(&tick) => Some(tick),
        Bound::Excluded(&tick) => tick.checked_sub(1),
        Bound::Unbounded => Some(u64::MAX),
    };
    first
        .zip(last)
        .map_or(RangeInclusive::new(1, 0), |(first, last)| first..=last)
}

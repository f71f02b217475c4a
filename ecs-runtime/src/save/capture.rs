//! A world into a frame.

use std::sync::Arc;

use super::codecs::{ComponentCodec, WorldCodecs};
use super::error::Result;
use super::frame::{ColumnLayout, Frame, LookupOrder, Packed, Rows, State, TableLayout};
use super::limits::{self, WORLD_BYTES};
use super::streamed::{Deferred, Streamed};
use super::value::{Buffer, Shape};
use super::{Saved, channels, slots, stamps, systems};
use crate::base::RawEntity;
use crate::declare::{AnyArchetype, Entity};
use crate::storage::{Storage, Table};
use crate::world::World;

/// What the frame is for. In both, a column whose values stray from their shape becomes CBOR.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Save,
    /// Entities that the previous frame has, and a table has lost since, get a last row. A column
    /// that is CBOR there stays so, since a folder needs new files for each change of layout.
    Record {
        previous: Option<&'a Frame>,
    },
}

pub(crate) fn capture<M: Saved>(
    world: &World<M>,
    codecs: &WorldCodecs,
    purpose: Purpose<'_>,
) -> Result<Frame> {
    let before = match purpose {
        Purpose::Record { previous } => previous,
        Purpose::Save => None,
    };
    frame(world, codecs, before, None)
}

/// As for [`Purpose::Save`], with less memory.
pub(super) fn streamed<'a, M: Saved>(
    world: &'a World<M>,
    codecs: &'a WorldCodecs,
) -> Result<Streamed<'a>> {
    let mut deferred = Vec::new();
    Ok(Streamed {
        frame: frame(world, codecs, None, Some(&mut deferred))?,
        storage: world.state().storage,
        codecs,
        deferred,
    })
}

/// Columns are left out only if there is a list to note them in.
fn frame<M: Saved>(
    world: &World<M>,
    codecs: &WorldCodecs,
    before: Option<&Frame>,
    mut deferred: Option<&mut Vec<Deferred>>,
) -> Result<Frame> {
    let parts = world.state();
    let storage = parts.storage;
    let fields = codecs.resources.iter().zip(world.resources().fields());
    let mut columns = Columns::draft(storage, codecs, before)?;
    let resources = fields.clone().map(|(codec, field)| codec.size(field));
    let size = columns.size() + resources.sum::<u64>();
    limits::check("the world", size, WORLD_BYTES)?;

    let renumbered = stamps::renumber(&codecs.watchers, &parts);
    let state = State {
        tick: parts.ticks,
        host_seen: renumbered.host_seen,
        clock: renumbered.clock,
        slots: slots::capture(storage),
        stamps: renumbered.stamps,
        resources: fields
            .map(|(codec, field)| codec.pack(field))
            .collect::<Result<_>>()?,
        channels: channels::capture(codecs, &parts)?,
        systems: systems::capture(codecs, parts.schedules, &renumbered.seen)?,
        lookups: lookups(storage, codecs),
    };
    let mut frame = Frame {
        layout: columns.layout.clone(),
        tables: Vec::new(),
        state: Arc::new(state),
    };
    let size = columns.size() + frame.size() as u64;
    limits::check("the world", size, WORLD_BYTES)?;
    for position in 0..codecs.tables.len() {
        frame
            .tables
            .push(columns.finish(position, deferred.as_deref_mut())?);
    }
    frame.layout = columns.layout;
    let left_out: u64 = deferred
        .iter()
        .flat_map(|all| &**all)
        .map(|column| column.size)
        .sum();
    limits::check("the world", frame.size() as u64 + left_out, WORLD_BYTES)?;
    Ok(frame)
}

/// The columns of all tables, of which the large ones have so far only been measured.
struct Columns<'a> {
    storage: &'a Storage,
    codecs: &'a WorldCodecs,
    before: Option<&'a Frame>,
    layout: Arc<Vec<TableLayout>>,
    drafts: Vec<Vec<Buffer>>,
}

impl<'a> Columns<'a> {
    fn draft(
        storage: &'a Storage,
        codecs: &'a WorldCodecs,
        before: Option<&'a Frame>,
    ) -> Result<Self> {
        let mut columns = Self {
            storage,
            codecs,
            before,
            layout: before.map_or(&codecs.layout, |frame| &frame.layout).clone(),
            drafts: Vec::new(),
        };
        for (position, table) in codecs.tables.iter().enumerate() {
            let drafts = (0..table.components.len()).map(|index| {
                let out = Buffer::draft(columns.recorded(position, index).len());
                columns.pack(position, index, out)
            });
            let drafts = drafts.collect::<Result<_>>()?;
            columns.drafts.push(drafts);
        }
        Ok(columns)
    }

    /// With the ids of the rows.
    fn size(&self) -> u64 {
        let rows: usize = self.storage.tables().iter().map(Table::len).sum();
        8 * rows as u64 + self.drafts.iter().flatten().map(Buffer::size).sum::<u64>()
    }

    /// The column at the last recorded tick, if it had the same shape then.
    fn recorded(&self, position: usize, index: usize) -> &'a [u8] {
        let is_cbor = |layout: &[TableLayout]| layout[position].columns[index].shape == Shape::Cbor;
        self.before
            .filter(|frame| is_cbor(&frame.layout) == is_cbor(&self.layout))
            .map_or(&[], |frame| &frame.tables[position].columns[index].0)
    }

    /// Packs a column in its own shape, or else as CBOR. `attempt` also gets the recorded column.
    fn fit(
        &mut self,
        position: usize,
        index: usize,
        mut attempt: impl FnMut(&dyn ComponentCodec, &Table, &ColumnLayout, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let (table, codecs) = (
            &self.storage.tables()[position],
            &self.codecs.tables[position],
        );
        let codec = &*codecs.components[index];
        let column = &self.layout[position].columns[index];
        let mut packed = attempt(codec, table, column, self.recorded(position, index));
        if packed.is_err() && column.shape != Shape::Cbor {
            let column = &mut Arc::make_mut(&mut self.layout)[position].columns[index];
            column.shape = Shape::Cbor;
            packed = attempt(codec, table, column, &[]);
        }
        packed.map_err(|error| error.within(&codecs.names))
    }

    fn pack(&mut self, position: usize, index: usize, mut out: Buffer) -> Result<Buffer> {
        self.fit(position, index, |codec, table, layout, recorded| {
            out.clear();
            codec.pack(table, layout, recorded, &mut out)
        })?;
        Ok(out)
    }

    /// Checks and measures a column, and keeps none of it.
    fn defer(&mut self, position: usize, index: usize) -> Result<Deferred> {
        let mut size = 0;
        self.fit(position, index, |codec, table, layout, _| {
            size = 0;
            codec.stream(table, layout, &mut |row| {
                size += row.len() as u64;
                limits::check("its column", size, WORLD_BYTES)
            })
        })?;
        Ok(Deferred {
            table: position,
            column: index,
            size,
        })
    }

    fn finish(
        &mut self,
        position: usize,
        mut deferred: Option<&mut Vec<Deferred>>,
    ) -> Result<Rows> {
        let (table, codecs) = (
            &self.storage.tables()[position],
            &self.codecs.tables[position],
        );
        let mut rows = Rows {
            ids: table.entities().iter().map(|entity| entity.id()).collect(),
            active: table.len(),
            columns: Vec::new(),
        };
        let drafts = std::mem::take(&mut self.drafts[position]);
        for (index, mut out) in drafts.into_iter().enumerate() {
            // Deferring packs a column once more, which a few bytes a row are not worth.
            let is_bulky = || {
                out.size() > 4 * table.len() as u64
                    && self.layout[position].columns[index].shape.swells()
            };
            if let Some(deferred) = deferred.as_mut().filter(|_| !out.is_whole() && is_bulky()) {
                deferred.push(self.defer(position, index)?);
                out.clear();
            } else if !out.is_whole() {
                out = self.pack(position, index, out.enlarged()?)?;
            }
            let bytes = out.finish().map_err(|error| error.within(&codecs.names))?;
            rows.columns.push(Packed(bytes));
        }
        if let Some(before) = self.before {
            let (previous, now) = (&before.tables[position], &self.layout[position]);
            let departed = departed(self.storage, table, &rows.ids, previous);
            let previous = codecs.conform_to(now, &before.layout[position], previous)?;
            append(&mut rows, now, &previous, &departed)?;
        }
        Ok(rows)
    }
}

/// The previous rows whose entities are no longer in the table.
fn departed(storage: &Storage, table: &Table, ids: &[u64], previous: &Rows) -> Vec<usize> {
    let before = &previous.ids[..previous.active];
    if ids.starts_with(before) {
        return Vec::new();
    }
    let is_here = |id| {
        let place =
            RawEntity::from_id(id).and_then(|raw| storage.locate(Entity::<AnyArchetype>::new(raw)));
        place.is_some_and(|(home, _)| std::ptr::eq(home, table))
    };
    (0..before.len())
        .filter(|&row| ids.get(row) != Some(&before[row]) && !is_here(before[row]))
        .collect()
}

/// Copies rows of the previous frame, so that a last row has the last recorded values.
fn append(rows: &mut Rows, layout: &TableLayout, previous: &Rows, picked: &[usize]) -> Result<()> {
    rows.ids.reserve_exact(picked.len());
    rows.ids.extend(picked.iter().map(|&row| previous.ids[row]));
    for ((column, from), to) in layout
        .columns
        .iter()
        .zip(&previous.columns)
        .zip(&mut rows.columns)
    {
        let bytes = column.pick(&from.0, picked)?.concat();
        to.0.reserve_exact(bytes.len());
        to.0.extend(bytes);
        // A history keeps these for long, and growing may have doubled them.
        if to.0.capacity() > to.0.len() + to.0.len() / 8 {
            to.0.shrink_to_fit();
        }
    }
    Ok(())
}

fn lookups(storage: &Storage, codecs: &WorldCodecs) -> Vec<LookupOrder> {
    let orders = storage
        .lookup_orders()
        .map(|(component, slots)| LookupOrder {
            name: codecs.names_of(component).stored.clone(),
            slots: Packed(slots.flat_map(u32::to_le_bytes).collect()),
        });
    orders.collect()
}

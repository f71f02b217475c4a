//! A world into a frame.

use std::sync::Arc;

use super::codecs::WorldCodecs;
use super::error::Result;
use super::frame::{Frame, LookupOrder, Packed, Rows, State, TableLayout};
use super::limits::{self, WORLD_BYTES};
use super::value::Shape;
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
    let parts = world.state();
    let storage = parts.storage;
    let fields = codecs.resources.iter().zip(world.resources().fields());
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
    frame(storage, codecs, state, purpose)
}

fn frame(
    storage: &Storage,
    codecs: &WorldCodecs,
    state: State,
    purpose: Purpose<'_>,
) -> Result<Frame> {
    let before = match purpose {
        Purpose::Record { previous } => previous,
        Purpose::Save => None,
    };
    let layout = before.map_or(&codecs.layout, |frame| &frame.layout);
    let mut frame = Frame {
        layout: layout.clone(),
        tables: Vec::new(),
        state: Arc::new(state),
    };
    for (position, (table, codecs)) in storage.tables().iter().zip(&codecs.tables).enumerate() {
        let previous = before.map(|frame| &frame.tables[position]);
        let ids: Vec<u64> = table.entities().iter().map(|entity| entity.id()).collect();
        let departed = previous.map_or_else(Vec::new, |previous| {
            departed(storage, table, &ids, previous)
        });
        let mut rows = Rows {
            active: ids.len(),
            ids,
            columns: Vec::new(),
        };
        for (index, (codec, column)) in codecs
            .components
            .iter()
            .zip(&layout[position].columns)
            .enumerate()
        {
            let recorded = previous.map_or(&[][..], |previous| &previous.columns[index].0);
            let mut bytes = Vec::with_capacity(recorded.len());
            let mut packed = codec.pack(table, column, recorded, &mut bytes);
            if packed.is_err() && column.shape != Shape::Cbor {
                let column = &mut Arc::make_mut(&mut frame.layout)[position].columns[index];
                column.shape = Shape::Cbor;
                bytes.clear();
                packed = codec.pack(table, column, &[], &mut bytes);
            }
            packed.map_err(|error| error.within(&codecs.names))?;
            rows.columns.push(Packed(bytes));
        }
        if let Some(previous) = previous {
            let now = &frame.layout[position];
            let previous = codecs.conform_to(now, &layout[position], previous)?;
            append(&mut rows, now, &previous, &departed)?;
        }
        frame.tables.push(rows);
    }
    limits::check("the world", frame.size() as u64, WORLD_BYTES)?;
    Ok(frame)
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

//! A frame into a world, checked against today's contracts.

use std::any::Any;

use super::codecs::declare::Fields;
use super::codecs::{Names, WorldCodecs, source};
use super::error::{Error, ErrorKind, Result};
use super::frame::{Frame, Packed, Stamps, State};
use super::{Saved, channels, slots, systems};
use crate::declare::{ComponentDesc, evidence};
use crate::storage::{ColumnStamps, Flaw, Storage};
use crate::world::World;

/// No run gets a counter this high, and from below it none can overflow.
const MAX_COUNTER: u64 = 1 << 62;

pub(crate) fn restore<M: Saved>(codecs: &WorldCodecs, frame: &Frame) -> Result<World<M>> {
    evidence::leave!(restored::<M>);
    let state = &frame.state;
    check_counters(state)?;
    let manifest = M::assemble(&mut Fields(resources(codecs, state)?.into_iter()));
    let mut world = World::start_loading(manifest).map_err(Error::contract)?;
    let mut parts = world.state_mut();
    fill(parts.storage, codecs, frame)?;
    channels::restore(codecs, &mut parts, &state.channels)?;
    systems::restore(codecs, parts.schedules, &state.systems)?;
    (*parts.ticks, *parts.host_seen) = (state.tick, state.host_seen);
    let finished = world.finish_loading();
    finished.map_err(|error| Error::new(ErrorKind::System, error).within("in `on_load`"))?;
    Ok(world)
}

fn check_counters(state: &State) -> Result<()> {
    let readers = state.channels.iter().flat_map(|channel| &channel.readers);
    let mut counters = readers
        .map(|reader| reader.lost)
        .chain([state.tick, state.clock]);
    if counters.any(|counter| counter > MAX_COUNTER) {
        return Err(Error::damaged("a counter is out of range"));
    }
    let seen = state.systems.iter().map(|system| system.seen);
    check_stamp(seen.fold(state.host_seen, u64::max), state.clock)
}

/// A stamp from the future would make a change look new for ever, or hide changes from a system.
/// The latest real one is the clock's odd neighbour: see `ChangeWindow::stamp`.
fn check_stamp(stamp: u64, clock: u64) -> Result<()> {
    (stamp <= clock + 1)
        .then_some(())
        .ok_or_else(|| Error::damaged("a change stamp is later than the world's clock"))
}

fn resources(codecs: &WorldCodecs, state: &State) -> Result<Vec<Box<dyn Any>>> {
    for stored in state.resources.iter().filter(|stored| stored.count > 0) {
        if !codecs
            .resources
            .iter()
            .any(|codec| codec.names().answers_to(&stored.name))
        {
            codecs.discard("resource", &stored.name)?;
        }
    }
    let stored = |names: &Names| {
        state
            .resources
            .iter()
            .find(|stored| names.answers_to(&stored.name))
    };
    codecs
        .resources
        .iter()
        .map(|codec| codec.unpack(stored(codec.names())))
        .collect()
}

fn fill(storage: &mut Storage, codecs: &WorldCodecs, frame: &Frame) -> Result<()> {
    let state = &frame.state;
    let mut ids = vec![Vec::new(); codecs.tables.len()];
    let mut columns: Vec<_> = codecs.tables.iter().map(|_| Vec::new()).collect();
    for (stored_at, (stored, rows)) in frame.layout.iter().zip(&frame.tables).enumerate() {
        if rows.active == 0 {
            continue;
        }
        let position = codecs
            .position_of(&stored.name)
            .ok_or_else(|| codecs.unknown_archetype(&stored.name))?;
        let table = &codecs.tables[position];
        if !ids[position].is_empty() {
            return Err(Error::contract(format_args!(
                "two stored archetypes would both load as {}",
                table.names
            )));
        }
        ids[position] = slots::entities(&rows.ids[..rows.active])?;
        for ((codec, column), at) in table
            .components
            .iter()
            .zip(&table.layout.columns)
            .zip(table.sources(stored, rows)?)
        {
            let stamps = state
                .stamps
                .iter()
                .find(|stamps| (stamps.table, Some(stamps.column)) == (stored_at, at));
            let stamps = stamps
                .map(|stamps| unpack_stamps(stamps, rows.active, state.clock))
                .transpose()?;
            let loaded = codec.load(
                source(stored, rows, at),
                rows.active,
                column.optional,
                stamps,
            );
            columns[position].push(table.or_explain(&**codec, loaded)?);
        }
    }
    let free = slots::free_ids(&state.slots, &ids)?;
    let vacant = (&free[..], &state.slots.retired[..]);
    // A component that was not indexed when it was stored has no order, and gets that of its rows.
    let order = |component: &ComponentDesc| {
        let names = codecs.names_of(component);
        let stored = state
            .lookups
            .iter()
            .filter(|order| names.answers_to(&order.name));
        let slots = stored.flat_map(|order| order.slots.0.as_chunks().0);
        slots.copied().map(u32::from_le_bytes).collect()
    };
    let filled = storage.fill(&ids, columns, vacant, &order, state.clock);
    filled.map_err(|flaw| match flaw {
        Flaw::Ids => slots::contradiction(),
        Flaw::Entity(entity, error) => Error::contract(format_args!(
            "the stored {entity:?} (`entity_id` {}) cannot be loaded: {error}",
            entity.id()
        )),
    })
}

fn unpack_stamps(stamps: &Stamps, rows: usize, clock: u64) -> Result<ColumnStamps<Vec<u64>>> {
    let unpack = |packed: &Packed| match packed.0.as_chunks() {
        (stamps, []) if stamps.len() == rows => {
            let stamps: Vec<_> = stamps.iter().copied().map(u64::from_le_bytes).collect();
            check_stamp(stamps.iter().copied().max().unwrap_or(0), clock).map(|()| stamps)
        }
        _ => Err(Error::damaged("the change stamps do not match their rows")),
    };
    Ok(ColumnStamps {
        added: unpack(&stamps.added)?,
        changed: unpack(&stamps.changed)?,
    })
}

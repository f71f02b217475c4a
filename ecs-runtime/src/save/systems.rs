//! What systems remember: how far they have seen changes, and their `Kept` values.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use super::codecs::{WorldCodecs, words};
use super::error::{Error, Result};
use super::frame::{System, Values};
use super::stamps;
use crate::schedule::PreparedSchedule;

/// `stage` and `commit` are only for a caller that has the value's world exclusively.
pub(crate) trait KeptValue: Send + Sync {
    fn pack(&self) -> Result<Values>;
    /// As `pack`, over what that once gave.
    fn pack_into(&self, packed: &mut Values) -> Result<()>;
    /// Unpacks a value, and sets it aside.
    fn stage(&self, stored: &Values) -> Result<()>;
    /// Replaces the system's value with the one that was set aside.
    fn commit(&self);
}

/// A system's `Kept` values, in the order of its parameters.
pub(super) fn kept_values(
    saved: &[Box<dyn Any + Send + Sync>],
) -> impl Iterator<Item = &dyn KeptValue> {
    let values = saved.iter().filter_map(|value| value.downcast_ref());
    values.map(|value: &Arc<dyn KeptValue>| &**value)
}

/// `seen` has the stored number of each instance.
pub(crate) fn capture(
    codecs: &WorldCodecs,
    schedules: &[PreparedSchedule],
    seen: &[u64],
) -> Result<Vec<System>> {
    let memories = schedules.iter().flat_map(PreparedSchedule::memories);
    let mut systems = Vec::new();
    for (at, (name, memory)) in codecs.systems.iter().zip(memories).enumerate() {
        let kept = kept_values(memory.saved)
            .map(|value| value.pack())
            .collect::<Result<_>>();
        let kept = kept.map_err(|error| error.within(format_args!("the system `{name}`")))?;
        systems.push(System {
            name: name.clone(),
            seen: seen[at],
            filters: stamps::stored_filters(codecs, at),
            kept,
        });
    }
    Ok(systems)
}

/// A system that is not stored stays as a new world has it.
pub(crate) fn restore(
    codecs: &WorldCodecs,
    schedules: &mut [PreparedSchedule],
    stored: &[System],
) -> Result<()> {
    let by_name: HashMap<_, _> = stored.iter().map(|system| (&system.name, system)).collect();
    let today = codecs
        .systems
        .iter()
        .map(|name| by_name.get(name))
        .enumerate();
    for ((at, system), seen) in today.zip(schedules.iter_mut().flat_map(PreparedSchedule::seen_mut))
    {
        *seen = system.map_or(0, |system| stamps::loaded_seen(codecs, at, system));
    }
    let memories = schedules.iter().flat_map(PreparedSchedule::memories);
    let places: HashMap<_, _> = codecs
        .systems
        .iter()
        .zip(memories.map(|memory| Vec::from_iter(kept_values(memory.saved))))
        .collect();
    for System { name, kept, .. } in stored {
        let own_name = own_name(name);
        if codecs
            .manifest
            .discards
            .contains(&&*own_name.to_lowercase())
        {
            continue;
        }
        let places = places.get(name).map_or(&[][..], Vec::as_slice);
        if places.len() < kept.len() {
            return Err(Error::contract(format_args!(
                "a `Kept` value of the system `{name}` is stored, and no system of that name has a \
                 place for it; to drop it, give {} `#[history(discard = \"{own_name}\")]`",
                codecs.manifest
            )));
        }
        let unpacked = places
            .iter()
            .zip(kept)
            .try_for_each(|(place, value)| place.stage(value).map(|()| place.commit()));
        unpacked.map_err(|error| error.within(format_args!("the system `{name}`")))?;
    }
    Ok(())
}

/// What `discard` calls the system of an instance. `Audit/watch#2` is the second `watch` of the
/// schedule `Audit`, and `cool<Shot>` is `cool_shot`, as a generic type would be.
fn own_name(instance: &str) -> String {
    // The arguments may have any character.
    let (name, arguments) = instance.split_once('<').unwrap_or((instance, ""));
    let name = name.rsplit('/').next().unwrap_or(name);
    let name = name.split('#').next().unwrap_or(name);
    let arguments = arguments.rsplit_once('>').map_or("", |(list, _)| list);
    [vec![name.to_owned()], words(arguments)].concat().join("_")
}

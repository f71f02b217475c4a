//! The messages, and the entries of logs, that systems have yet to read.

use super::codecs::{Codec, Names, ReadChannel, WorldCodecs};
use super::error::{Error, Result};
use super::frame::{self, KindChange, Reader, Values};
use crate::base::{Channel, ReaderPlaces};
use crate::declare::{Entity, Message};
use crate::storage::Topic;
use crate::world::{WorldState, WorldStateMut};

pub(crate) trait ChannelCodec: Send + Sync {
    fn names(&self) -> &Names;
    fn names_mut(&mut self) -> &mut Names;
    /// `None` for messages.
    fn topic(&self) -> Option<Topic>;
    fn pack(&self, world: &WorldState<'_>, readers: usize) -> Result<(Values, ReaderPlaces)>;
    fn unpack(
        &self,
        world: &mut WorldStateMut<'_>,
        stored: &Values,
        places: ReaderPlaces,
    ) -> Result<()>;
}

impl<T: Message> ChannelCodec for Codec<T> {
    fn names(&self) -> &Names {
        &self.names
    }

    fn names_mut(&mut self) -> &mut Names {
        &mut self.names
    }

    fn topic(&self) -> Option<Topic> {
        None
    }

    fn pack(&self, world: &WorldState<'_>, readers: usize) -> Result<(Values, ReaderPlaces)> {
        pack(self, world.messages.channel(), readers)
    }

    fn unpack(
        &self,
        world: &mut WorldStateMut<'_>,
        stored: &Values,
        places: ReaderPlaces,
    ) -> Result<()> {
        unpack(self, world.messages.channel_mut(), stored, places)
    }
}

pub(crate) struct LogCodec {
    pub topic: Topic,
    /// It has the names of the component or archetype.
    pub codec: Codec<Entity>,
}

impl ChannelCodec for LogCodec {
    fn names(&self) -> &Names {
        &self.codec.names
    }

    fn names_mut(&mut self) -> &mut Names {
        &mut self.codec.names
    }

    fn topic(&self) -> Option<Topic> {
        Some(self.topic)
    }

    fn pack(&self, world: &WorldState<'_>, readers: usize) -> Result<(Values, ReaderPlaces)> {
        let log = world.storage.find_log(self.topic);
        pack(&self.codec, log.map(|log| world.storage.log(log)), readers)
    }

    fn unpack(
        &self,
        world: &mut WorldStateMut<'_>,
        stored: &Values,
        places: ReaderPlaces,
    ) -> Result<()> {
        let log = world.storage.start_log(self.topic);
        unpack(&self.codec, world.storage.log_mut(log), stored, places)
    }
}

fn pack<T>(
    codec: &Codec<T>,
    channel: Option<&Channel<T>>,
    readers: usize,
) -> Result<(Values, ReaderPlaces)> {
    let mut places = ReaderPlaces::default();
    let items = channel
        .expect("a reader starts its channel")
        .pending(readers, &mut places);
    Ok((codec.pack_values(&items)?, places))
}

fn unpack<T>(
    codec: &Codec<T>,
    channel: &mut Channel<T>,
    stored: &Values,
    places: ReaderPlaces,
) -> Result<()> {
    let filled = channel.fill(codec.unpack_values(stored)?, places);
    filled.ok_or_else(|| Error::damaged("a reader is past the end of its messages"))
}

/// The two fields of a stored channel that say what it holds.
fn stored_topic(topic: Option<Topic>) -> (bool, Option<KindChange>) {
    match topic {
        None => (false, None),
        Some(Topic::Removed(_)) => (true, None),
        Some(Topic::Entered(_)) => (false, Some(KindChange::Entered)),
        Some(Topic::Left(_)) => (false, Some(KindChange::Left)),
    }
}

pub(crate) fn capture(codecs: &WorldCodecs, world: &WorldState<'_>) -> Result<Vec<frame::Channel>> {
    let capture = |ReadChannel { codec, readers }: &ReadChannel| {
        let (pending, places) = codec.pack(world, readers.len())?;
        let readers = readers.iter().zip(places.readers);
        let readers = readers.map(|(system, (read, lost))| Reader {
            system: system.clone(),
            read,
            lost,
        });
        let (is_removals, kind_change) = stored_topic(codec.topic());
        Ok(frame::Channel {
            is_removals,
            kind_change,
            pending,
            earlier: places.earlier,
            readers: readers.collect(),
        })
    };
    codecs.channels.iter().map(capture).collect()
}

/// A reader that is not stored gets all that is pending.
pub(crate) fn restore(
    codecs: &WorldCodecs,
    world: &mut WorldStateMut<'_>,
    stored: &[frame::Channel],
) -> Result<()> {
    for channel in stored {
        let frame::Channel {
            is_removals,
            kind_change,
            pending,
            earlier,
            ..
        } = channel;
        let is_it = |codecs: &&ReadChannel| {
            stored_topic(codecs.codec.topic()) == (*is_removals, *kind_change)
                && codecs.codec.names().answers_to(&pending.name)
        };
        let Some(ReadChannel { codec, readers }) = codecs.channels.iter().find(is_it) else {
            if !is_removals && kind_change.is_none() && pending.count > 0 {
                codecs.discard("message", &pending.name)?;
            }
            continue;
        };
        // A system may read one channel twice, so each stored place is used once.
        let mut unused: Vec<_> = channel.readers.iter().collect();
        let place = |system: &String| {
            let found = unused.iter().position(|reader| reader.system == *system);
            found
                .map(|at| unused.remove(at))
                .map_or((0, 0), |reader| (reader.read, reader.lost))
        };
        codec.unpack(
            world,
            pending,
            ReaderPlaces {
                earlier: *earlier,
                readers: readers.iter().map(place).collect(),
            },
        )?;
    }
    Ok(())
}

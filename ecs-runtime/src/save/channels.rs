//! The messages and removals that systems have yet to read.

use super::codecs::{Codec, Names, ReadChannel, WorldCodecs};
use super::error::{Error, Result};
use super::frame::{self, Reader, Values};
use crate::base::{Channel, ReaderPlaces};
use crate::declare::{ComponentDesc, Entity, Message};
use crate::world::{WorldState, WorldStateMut};

pub(crate) trait ChannelCodec: Send + Sync {
    fn names(&self) -> &Names;
    fn is_removals(&self) -> bool;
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

    fn is_removals(&self) -> bool {
        false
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

pub(crate) struct RemovalCodec {
    pub component: &'static ComponentDesc,
    /// It has the component's names.
    pub codec: Codec<Entity>,
}

impl ChannelCodec for RemovalCodec {
    fn names(&self) -> &Names {
        &self.codec.names
    }

    fn is_removals(&self) -> bool {
        true
    }

    fn pack(&self, world: &WorldState<'_>, readers: usize) -> Result<(Values, ReaderPlaces)> {
        pack(
            &self.codec,
            world.storage.removals_of(self.component),
            readers,
        )
    }

    fn unpack(
        &self,
        world: &mut WorldStateMut<'_>,
        stored: &Values,
        places: ReaderPlaces,
    ) -> Result<()> {
        unpack(
            &self.codec,
            world.storage.removals_mut(self.component),
            stored,
            places,
        )
    }
}

fn pack<T>(
    codec: &Codec<T>,
    channel: Option<&Channel<T>>,
    readers: usize,
) -> Result<(Values, ReaderPlaces)> {
    let (items, places) = channel
        .expect("a reader starts its channel")
        .pending(readers);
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

pub(crate) fn capture(codecs: &WorldCodecs, world: &WorldState<'_>) -> Result<Vec<frame::Channel>> {
    let capture = |ReadChannel { codec, readers }: &ReadChannel| {
        let (pending, places) = codec.pack(world, readers.len())?;
        let readers = readers.iter().zip(places.readers);
        let readers = readers.map(|(system, (read, lost))| Reader {
            system: system.clone(),
            read,
            lost,
        });
        Ok(frame::Channel {
            is_removals: codec.is_removals(),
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
            pending,
            earlier,
            ..
        } = channel;
        let is_it = |codecs: &&ReadChannel| {
            codecs.codec.is_removals() == *is_removals
                && codecs.codec.names().answers_to(&pending.name)
        };
        let Some(ReadChannel { codec, readers }) = codecs.channels.iter().find(is_it) else {
            if !is_removals && pending.count > 0 {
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

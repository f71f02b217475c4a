//! Saving and loading one world, and its checksum.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use super::capture::{Purpose, capture, streamed};
use super::codecs::WorldCodecs;
use super::container::{self, Encoded, SAVE};
use super::error::{Error, Result};
use super::files::replace;
use super::frame::Frame;
use super::restore::restore;
use super::{Saved, checksum};
use crate::declare::Manifest;
use crate::world::World;

// The bounds are on the methods, so that an unmet one names the type that cannot be saved.
impl<M: Manifest> World<M> {
    /// Saves the world exactly: entities, ids, free slots, row order, resources, change stamps and
    /// pending messages. The old file is replaced atomically, and stays if this fails.
    ///
    /// `Local`s and the fields of systems start afresh when it is loaded. [`Kept`](super::Kept) is
    /// a `Local` that is saved.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error>
    where
        M: Saved,
    {
        let codecs = WorldCodecs::shared::<M>()?;
        let content = streamed(self, &codecs)?;
        let file = Encoded::new(&SAVE, &content)?;
        replace(path.as_ref(), |sink| file.write_to(sink))
    }

    /// As [`save`](Self::save), to any writer.
    ///
    /// A world that cannot be saved writes nothing. If the writer fails, what it has taken does not
    /// load, unless only its very last `flush` failed.
    pub fn save_to(&self, mut writer: impl Write) -> Result<(), Error>
    where
        M: Saved,
    {
        let codecs = WorldCodecs::shared::<M>()?;
        let written = Encoded::new(&SAVE, &streamed(self, &codecs)?)?.write_to(&mut writer);
        written.map_err(Error::from_io)
    }

    /// A number that is the same for worlds in the same state, on every platform, however they got
    /// there. Peers compare it to find out that their simulations have drifted apart.
    ///
    /// It is a hash of what [`save`](Self::save) would write, so it leaves out `Local`s and the values
    /// of transient types. A `HashMap` or the payload of a NaN in your own types can make equal
    /// worlds differ. It is no defence against a peer who cheats.
    ///
    /// # Errors
    ///
    /// If the world cannot be saved.
    pub fn checksum(&self) -> Result<u64, Error>
    where
        M: Saved,
    {
        let codecs = WorldCodecs::shared::<M>()?;
        checksum::of(&capture(self, &codecs, Purpose::Save)?)
    }

    /// Loads a save, checked against today's contracts. It gives a whole world or an error.
    ///
    /// The world has the settings of a new one, such as one thread, and no subscriptions.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error>
    where
        M: Saved,
    {
        let path = path.as_ref();
        let file = File::open(path).map_err(Error::io("open", path))?;
        Self::load_from(file)
            .map_err(|error| error.within(format_args!("cannot load {}", path.display())))
    }

    /// As [`load`](Self::load), from a reader that holds one save and nothing after it.
    pub fn load_from(reader: impl Read) -> Result<Self, Error>
    where
        M: Saved,
    {
        let frame: Frame = container::decode(&SAVE, reader)?;
        frame.validate()?;
        restore(&*WorldCodecs::shared::<M>()?, &frame)
    }
}

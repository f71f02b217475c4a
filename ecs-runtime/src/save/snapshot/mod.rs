//! A copy of a world in memory, and rewinding a world to it.

mod channels;
mod fields;
mod systems;

use std::fmt;

use self::channels::ChannelCopy;
pub use self::channels::MessageCopy;
use self::fields::Fields;
pub(crate) use self::fields::{FieldCopy, NewFieldCopy};
use self::systems::Memories;
use super::Rewindable;
use super::codecs::declare::{Catalog, message_copies};
use super::error::{Error, ErrorKind, Result};
use crate::base::HeldPanic;
use crate::declare::{Entity, Manifest, ManifestDesc};
use crate::storage::{Cloners, Storage};
use crate::world::{World, WorldState, WorldStateMut};

/// A copy of a world of the manifest `M`, from [`World::snapshot`].
///
/// It holds what a save holds, and transient types too. Any world of that manifest can
/// [`restore`](World::restore) it, any number of times.
pub struct Snapshot<M> {
    core: Core,
    fields: Fields<M>,
    /// False while it is being taken, and so after that has failed.
    is_whole: bool,
}

/// All of a snapshot that does not depend on its manifest's type.
struct Core {
    storage: Storage,
    cloners: Cloners,
    logs: Vec<ChannelCopy<Entity>>,
    messages: Vec<MessageCopy>,
    memories: Memories,
    ticks: u64,
    host_seen: u64,
}

impl Core {
    fn new(manifest: &'static ManifestDesc, cloners: Cloners) -> Result<Self> {
        Ok(Self {
            messages: message_copies(manifest)?,
            storage: Storage::new(manifest.archetypes.iter().map(|&(archetype, _)| archetype)),
            cloners,
            logs: Vec::new(),
            memories: Memories::default(),
            ticks: 0,
            host_seen: 0,
        })
    }

    fn take(&mut self, world: &WorldState<'_>) -> Result<()> {
        self.memories.take(world.schedules)?;
        (self.ticks, self.host_seen) = (world.ticks, world.host_seen);
        let mut panic = HeldPanic::default();
        self.storage
            .copy_from(world.storage, &self.cloners, &mut panic);
        // Only systems read logs.
        let logs = world.storage.logs();
        self.logs
            .resize_with(logs.len(), || ChannelCopy::new(usize::MAX));
        for (copy, log) in self.logs.iter_mut().zip(logs) {
            copy.take(log, &mut panic);
        }
        for copy in &mut self.messages {
            copy.0.take_from(world.messages, &mut panic);
        }
        panic.resume();
        Ok(())
    }

    /// After an error nothing has changed. Otherwise it gives the first panic of the user's code.
    fn restore(&self, world: WorldStateMut<'_>) -> Result<HeldPanic> {
        self.memories.stage(world.schedules)?;
        let mut panic = HeldPanic::default();
        self.memories.commit(world.schedules, &mut panic);
        (*world.ticks, *world.host_seen) = (self.ticks, self.host_seen);
        world
            .storage
            .copy_from(&self.storage, &self.cloners, &mut panic);
        // A world that was loaded may have more logs, for `on_load`. Nothing reads those now.
        let shared = world.storage.logs().len();
        for (number, copy) in self.logs.iter().enumerate().take(shared) {
            let log = world.storage.log_mut(number);
            log.clear(&mut panic);
            copy.restore(log, &mut panic);
        }
        world.messages.clear(&mut panic);
        for copy in &self.messages {
            copy.0.restore_to(world.messages, &mut panic);
        }
        Ok(panic)
    }
}

impl<M: Manifest> World<M> {
    /// Copies the world, by `Clone`, so that it can be [restored](Self::restore).
    ///
    /// ```
    /// use ecs_runtime::prelude::*;
    ///
    /// #[derive(Component, Clone)]
    /// struct Height(u32);
    ///
    /// #[archetype]
    /// trait Tree {
    ///     fn height(&self) -> &Height;
    /// }
    ///
    /// #[manifest(archetypes(Tree))]
    /// struct Forest;
    ///
    /// let mut world = World::new(Forest);
    /// let oak = world.spawner::<dyn Tree>().spawn(Height(9));
    /// let before = world.snapshot()?;
    /// world.despawn(oak)?;
    /// world.restore(&before)?;
    /// assert_eq!(world.get::<Height>(oak).map(|height| height.0), Some(9));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a system reads a message that is neither `Clone` nor `#[history(transient)]`, or if a
    /// [`Kept`](super::Kept) value cannot be serialised.
    pub fn snapshot(&self) -> Result<Snapshot<M>, Error>
    where
        M: Rewindable,
    {
        let mut catalog = Catalog::default();
        M::list(&mut catalog);
        let mut snapshot = Snapshot {
            fields: Fields::new(&catalog.field_copies),
            core: Core::new(M::__DESC, catalog.cloners)?,
            is_whole: false,
        };
        self.snapshot_into(&mut snapshot).map(|()| snapshot)
    }

    /// As [`snapshot`](Self::snapshot), over an old one. It reuses that one's buffers, so for plain
    /// data it allocates only when the world has outgrown them.
    ///
    /// # Errors
    ///
    /// If a [`Kept`](super::Kept) value cannot be serialised. After that, or after a panic in a
    /// `Clone` or a `Drop`, the snapshot cannot be restored until it has been taken again.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<M>) -> Result<(), Error> {
        snapshot.is_whole = false;
        snapshot.core.take(&self.state())?;
        snapshot.fields.take(self.resources());
        snapshot.is_whole = true;
        Ok(())
    }

    /// Rewinds the world to a [snapshot](Self::snapshot), in place. It then goes on as it did from
    /// there, and gives out the same ids again. So a handle from after the snapshot is no longer
    /// good: it may come to name another entity.
    ///
    /// Threads, settings, `Local`s, the fields of systems and resources with
    /// `#[history(transient, keep)]` stay as they are. The host's subscriptions go on from the next
    /// message that is written.
    ///
    /// # Errors
    ///
    /// If taking the snapshot failed, or a [`Kept`](super::Kept) value cannot be deserialised. The
    /// world is then unchanged.
    ///
    /// # Panics
    ///
    /// If a `Clone` or a `Drop` panics, once the rest is done. Every contract is then still met. If
    /// it was a component's `Clone`, the world has no entities until it is restored again.
    pub fn restore(&mut self, snapshot: &Snapshot<M>) -> Result<(), Error> {
        if !snapshot.is_whole {
            return Err(Error::new(
                ErrorKind::Damaged,
                "the snapshot is incomplete, since taking it failed; take it again",
            ));
        }
        let mut panic = snapshot.core.restore(self.state_mut())?;
        snapshot.fields.restore(self.resources_mut(), &mut panic);
        panic.resume();
        Ok(())
    }
}

/// Shows the tick that it was taken at.
impl<M> fmt::Debug for Snapshot<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("ticks", &self.core.ticks)
            .finish_non_exhaustive()
    }
}

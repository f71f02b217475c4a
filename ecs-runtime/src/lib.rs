//! An entity component system whose archetypes are traits, checked at compile time.
//!
//! A trait says which components a kind of entity must and may have. A manifest lists the
//! archetypes and systems of a world. If the program builds, every entity meets its contract and
//! every scheduled query can match.
//!
//! ```
//! use ecs_runtime::prelude::*;
//!
//! #[derive(Component)]
//! struct Position(f32);
//! #[derive(Component)]
//! struct Velocity(f32);
//! #[derive(Component)]
//! struct Frozen;
//!
//! #[archetype]
//! trait Ship {
//!     fn position(&self) -> &Position;
//!     fn velocity(&self) -> &Velocity;
//!     fn frozen(&self) -> Option<&Frozen>;
//! }
//!
//! #[each(dyn Ship, filter = Without<Frozen>)]
//! fn advance(position: &mut Position, velocity: &Velocity) {
//!     position.0 += velocity.0;
//! }
//!
//! #[manifest(archetypes(Ship), systems(advance))]
//! struct Space;
//!
//! let mut world = World::new(Space);
//! let ship = world.spawner::<dyn Ship>().spawn((Position(0.0), Velocity(2.0)));
//! world.tick()?;
//! assert_eq!(world.get::<Position>(ship).map(|position| position.0), Some(2.0));
//! # Ok::<(), ecs_runtime::TickError>(())
//! ```
//!
//! # Features
//!
//! | feature | default | adds |
//! |---|---|---|
//! | `parallel` | yes | threads for parallel groups and partitions, on rayon |
//! | `save` | no | exact saves, snapshots and checksums: see the `save` module |
//! | `history` | no | `save`, and recording to Arrow and Parquet: see the `history` module |
//! | `serde` | no | `Serialize` and `Deserialize` for [`Entity`] |
//! | `tracing` | no | a span around each run of a system, a `when` or a `repeat` |

// Only saves read the `state` modules, and only histories use all of `save`.
#![cfg_attr(not(feature = "history"), allow(dead_code, unused_imports))]

// Each folder imports only those before it.
#[macro_use]
mod base;

mod declare;

mod verify;

mod storage;

mod query;

mod system;

mod schedule;

mod world;

#[cfg(feature = "save")]
pub mod save;

#[cfg(feature = "history")]
pub mod history;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use base::InstructionSet;
pub use contracts_macros::{
    Bundle, Component, Message, Resource, SystemParam, archetype, contract, each, each_block,
    manifest, schedule, system,
};
pub use declare::{
    Acyclic, AnyArchetype, Archetype, Component, Concrete, Declares, Entity, EntityError, Extends,
    Indexed, Manifest, Message, Optional, Registers, Resource, Runs, Schedule, Spawned, Tracked,
};
pub use query::{
    Added, Changed, Exact, Except, Has, Iter, IterMut, Lookup, Mut, Or, Query, QueryData,
    QueryError, QueryFilter, Specific, View, With, Without,
};
pub use schedule::{Report, Skipped, TickError};
pub use storage::{Bundle, Spawns};
pub use system::{
    Commands, Entered, Entities, Left, Local, MessageReader, MessageWriter, Removed, Res, ResMut,
    Shared, Spawner, SystemResult,
};
pub use verify::{ManifestError, ManifestMistake};
pub use world::{Subscription, World, WorldSpawner};

/// What most programs need: `use ecs_runtime::prelude::*;`.
pub mod prelude {
    pub use contracts_macros::{archetype, contract, each, each_block, manifest, schedule, system};

    pub use crate::{
        Added, AnyArchetype, Changed, Commands, Component, Entities, Entity, Exact, Has, Local,
        Message, MessageReader, MessageWriter, Mut, Or, Query, Removed, Res, ResMut, Resource,
        Shared, Spawner, SystemResult, View, With, Without, World,
    };
}

//! Exact saves, and a world's history as Arrow and Parquet. Needs the `history` feature.
//!
//! [`World::save`](crate::World::save) and [`World::load`](crate::World::load) keep one world. A
//! [`History`] keeps many ticks, to read as tables, to restore and to fork.
//!
//! ```
//! use ecs_runtime::history::History;
//! use ecs_runtime::prelude::*;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Component, Serialize, Deserialize)]
//! struct Height(u32);
//!
//! #[archetype]
//! trait Tree {
//!     fn height(&self) -> &Height;
//! }
//!
//! #[each(dyn Tree)]
//! fn grow(height: &mut Height) {
//!     height.0 += 1;
//! }
//!
//! #[manifest(archetypes(Tree), systems(grow))]
//! struct Forest {}
//!
//! fn main() -> SystemResult {
//!     let mut world = World::new(Forest {});
//!     let oak = world.spawner::<dyn Tree>().spawn(Height(0));
//!     let mut history = History::in_memory()?;
//!     for _ in 0..10 {
//!         world.tick()?;
//!         history.record(&world)?;
//!     }
//!     let past = history.restore(4)?;
//!     assert_eq!(past.get::<Height>(oak).map(|height| height.0), Some(4));
//!     Ok(())
//! }
//! ```
//!
//! # The `#[history(..)]` attribute
//!
//! | argument | on | effect |
//! |---|---|---|
//! | `transient` | component, resource, message | Not stored, and needs no serde. Loading rebuilds it with `Default`; unread messages are left out. |
//! | `opaque` | component, resource, message | Stored whole as CBOR, in place of a column for each field. |
//! | `rename = "name"` | those, and an archetype | Stored under this name. |
//! | `alias = "Old"` | the same | Also loads what was stored under this name. May repeat. |
//! | `discard = "Old"` | archetype, manifest | Loading drops this component, or this resource, message or system's `Kept` values. May repeat. |

mod capture;
mod channels;
#[allow(missing_docs)]
mod contracts;
mod disk;
mod error;
mod frame;
mod limits;
mod reading;
mod recorder;
mod restore;
mod save;
mod systems;
mod table;
mod timeline;
mod value;

pub use {arrow_array, arrow_schema};

pub(crate) use self::contracts::{Codec, declare};
pub use self::error::{Error, ErrorKind};
pub(crate) use self::frame::Values;
pub use self::reading::Moment;
pub use self::recorder::History;
pub(crate) use self::systems::KeptValue;
use crate::Manifest;
pub use crate::system::Kept;

/// A manifest whose components and resources can all be stored: each has serde's `Serialize` and
/// `Deserialize`, or is marked `#[history(transient)]`. It is implemented for every such manifest.
pub trait Saved: Manifest + declare::StoredManifest<declare::Judge> {}

impl<M: Manifest + declare::StoredManifest<declare::Judge>> Saved for M {}

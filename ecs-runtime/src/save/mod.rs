//! Saves, snapshots and checksums. Needs the `save` feature, which builds no Arrow or Parquet.
//!
//! The methods are on the world:
//!
//! - [`save`](crate::World::save) and [`load`](crate::World::load) turn it into bytes and back, by serde.
//! - [`snapshot`](crate::World::snapshot) and [`restore`](crate::World::restore) copy it in memory
//!   and rewind it, by `Clone`.
//! - [`checksum`](crate::World::checksum) tells whether two worlds are in the same state.
//!
//! # The `#[history(..)]` attribute
//!
//! | argument | on | effect |
//! |---|---|---|
//! | `transient` | component, resource, message | Not stored, and needs no serde. Loading rebuilds it with `Default`; unread messages are left out. |
//! | `transient, keep` | resource | Likewise, and it needs no `Clone`: restoring a snapshot leaves it as it is. |
//! | `default` | component, resource | Where it is required and was not stored, loading makes it with `Default`. |
//! | `opaque` | component, resource, message | Stored whole as CBOR, in place of a column for each field. |
//! | `rename = "name"` | those, and an archetype | Stored under this name. |
//! | `alias = "Old"` | the same | Also loads what was stored under this name. May repeat. |
//! | `discard = "Old"` | archetype, manifest | Loading drops this component, or this resource, message or system's `Kept` values. May repeat. |

// The folders before this one know nothing of saves. Each offers what it holds through a module
// named `state`, and carries what saves add to a system or a message as `dyn Any`.

mod blocks;
pub(crate) mod capture;
mod channels;
mod checksum;
#[allow(missing_docs)]
pub(crate) mod codecs;
pub(crate) mod container;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod frame;
mod kept;
pub(crate) mod limits;
pub(crate) mod restore;
mod slots;
mod snapshot;
mod stamps;
mod streamed;
mod systems;
pub(crate) mod value;
mod world;

use self::codecs::declare;
pub use self::error::{Error, ErrorKind};
pub use self::kept::Kept;
pub use self::snapshot::Snapshot;
use crate::declare::Manifest;

/// A manifest whose components and resources can all be stored: each has serde's `Serialize` and
/// `Deserialize`, or is marked `#[history(transient)]`. It is implemented for every such manifest.
pub trait Saved: Manifest + declare::StoredManifest<declare::Saving> {}

impl<M: Manifest + declare::StoredManifest<declare::Saving>> Saved for M {}

/// A manifest whose worlds can be [snapshotted](crate::World::snapshot): each component and resource
/// is `Clone`, but for resources with `#[history(transient, keep)]`. It is implemented for every such
/// manifest.
pub trait Rewindable: Manifest + declare::StoredManifest<declare::Cloning> {}

impl<M: Manifest + declare::StoredManifest<declare::Cloning>> Rewindable for M {}

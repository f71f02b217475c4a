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
//! The [`save`](crate::save) module describes the `#[history(..)]` attribute.

mod disk;
mod export;
mod reading;
mod recorder;
mod table;
mod timeline;

pub use {arrow_array, arrow_schema};

pub use self::reading::Moment;
pub use self::recorder::History;
pub use crate::save::{Error, ErrorKind, Kept, Saved};

//! Systems: their parameters, and how a function becomes something that a schedule can run.
//!
//! Each parameter declares its [`Access`](crate::descriptor::Access). `World::new` refuses a
//! manifest in which accesses that are alive together conflict, and fetching relies on that.

#![allow(unsafe_code)]

mod commands;
#[allow(missing_docs)]
mod each;
#[allow(missing_docs)]
mod each_param;
mod entities;
#[allow(missing_docs)]
mod function;
#[cfg(feature = "history")]
mod kept;
mod lent;
mod local;
mod message;
#[allow(missing_docs)]
mod param;
mod query;
mod resource;
mod setup;
mod spawner;
mod wrapper;

pub use commands::Commands;
pub use each::{each, each_block, each_block_partitioned, each_partitioned};
pub use each_param::{BlockParam, Partitionable, RowFilter, RowParam};
pub use entities::Entities;
pub use function::{Outcome, Runner, SystemResult, function, phase, stateful};
#[cfg(feature = "history")]
pub use kept::Kept;
pub(crate) use local::Resettable;
pub use local::{Local, Shared};
pub(crate) use message::Messages;
pub use message::{MessageReader, MessageWriter, Removed};
pub(crate) use param::Surroundings;
pub use param::{Context, SystemParam};
pub use resource::{Res, ResMut};
pub use setup::Setup;
pub use spawner::Spawner;

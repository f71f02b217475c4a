//! Systems: their parameters, and how a function becomes something that a schedule can run.
//!
//! Each parameter declares its [`Access`](crate::declare::Access). `World::new` refuses a
//! manifest in which accesses that are alive together conflict, and fetching relies on that.

#![allow(unsafe_code)]

mod commands;
mod contract;
mod describe;
#[allow(missing_docs)]
mod each;
#[allow(missing_docs)]
mod each_block;
#[allow(missing_docs)]
mod each_param;
mod entities;
#[allow(missing_docs)]
mod function;
#[allow(missing_docs)]
mod group;
mod held;
mod listed;
mod local;
mod log;
mod lookup;
mod message;
#[allow(missing_docs)]
mod param;
mod prepare;
mod query;
mod resource;
mod spawner;
mod wrapper;

pub use commands::Commands;
pub use contract::Contract;
pub use describe::{Phases, Written};
pub use each::{each, each_partitioned};
pub use each_block::{each_block, each_block_partitioned};
pub(crate) use each_param::also_in_each;
pub use each_param::{AsBool, BlockParam, Partitionable, RowFilter, RowParam};
pub use entities::Entities;
pub use function::{Outcome, Runner, SystemResult, condition, function, phase, stateful};
pub use group::FieldStates;
pub use listed::{Answer, AsStep, Condition, InParallel, Instance, NotAStep, System, SystemData};
pub(crate) use local::Resettable;
pub use local::{Local, Shared};
pub use log::{Entered, Left, Removed};
pub(crate) use message::Messages;
pub use message::{MessageReader, MessageWriter};
pub(crate) use param::WorldRef;
pub use param::{RunContext, SystemParam};
pub use prepare::PrepareContext;
pub(crate) use prepare::SystemExtras;
pub use resource::{Res, ResMut};
pub use spawner::Spawner;
pub(crate) use wrapper::reference_wrapper;

//! Today's contracts: how each type of a manifest is named and stored.

mod codec;
pub mod declare;
mod listings;
mod names;
mod plan;

pub(crate) use self::codec::Codec;
pub(super) use self::listings::ChannelPlan;
pub(super) use self::names::Names;
pub(super) use self::plan::{Plan, TablePlan, source};

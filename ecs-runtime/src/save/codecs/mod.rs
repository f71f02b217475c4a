//! Today's contracts: how each type of a manifest is named and stored.

mod cloning;
mod codec;
pub mod declare;
mod instances;
mod names;
mod tables;

pub(crate) use self::codec::{Codec, ComponentCodec};
pub(crate) use self::instances::ReadChannel;
pub(crate) use self::names::{Names, words};
pub(crate) use self::tables::{TableCodecs, WorldCodecs, source};

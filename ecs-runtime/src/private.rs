//! What the macros' output and the checker use. None of it is public API: it can change in any
//! release, which is why the macro crate is pinned exactly.

// Safety rests on these two, and a crate can give the name `core` to something else.
pub use std::any::TypeId;
pub use std::mem::offset_of;

pub use inventory;

pub use crate::build_check::{ClosedWorld, Flattened, links, shapes};
pub use crate::contract::{
    Concrete, Declares, FilledBy, Is, Listed, Member, Optional, Provides, Requires, ResourceField,
    Row, Runs, Step, System, Tracked, declared,
};
pub use crate::descriptor::*;
pub use crate::model::{Declared, print_program};
pub use crate::system::{
    BlockParam, RowFilter, RowParam, Runner, Setup, SystemParam, each, each_block,
    each_block_partitioned, each_partitioned, function, phase, stateful,
};
pub use crate::type_index::{TypeIndex, TypeIndexes};

use crate::query::{Met, Select};
use crate::system::Partitionable;

#[cfg(feature = "history")]
pub mod history {
    pub use crate::history::declare::*;
}

/// Keeps its items if this crate has the `history` feature.
#[cfg(feature = "history")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_history {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "history"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_history {
    ($($items:tt)*) => {};
}

pub mod limits {
    pub use crate::limits::*;
}

pub mod model {
    pub use crate::model::*;
}

pub mod rules {
    pub use crate::rules::*;
}

/// `<Gate<{ .. }> as Open<T>>::Type` is `T`, unless the const has an error. Then rustc treats the
/// type as already reported, so that one mistake in a signature gives one error.
pub struct Gate<const N: usize>;

pub trait Open<T: ?Sized> {
    type Type: ?Sized;
}

impl<const N: usize, T: ?Sized> Open<T> for Gate<N> {
    type Type = T;
}

// Each of these asserts one bound, at the span of the user's own type.

pub fn parameter_in_contract<Demands: Met>() {}

pub fn term_in_contract<Term: Select<A, Demands: Met>, A: ?Sized>() {}

pub const fn partitionable<P: Partitionable>() {}

pub const fn concrete<A: Concrete + ?Sized>() -> &'static ArchetypeDesc {
    declared(A::__DESC)
}

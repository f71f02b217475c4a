//! Small tools that know nothing of contracts.

#[macro_use]
mod cheap;
#[macro_use]
mod example;
#[macro_use]
mod tuples;

mod channel;
mod cpu;
mod executor;
mod keys;
mod raw_entity;
mod small_list;
#[allow(missing_docs)]
mod type_index;
mod unchecked_cell;
mod unwind;
mod value_type;

pub use channel::{Channel, ReadPosition, ReaderPlaces};
pub use cpu::InstructionSet;
pub(crate) use cpu::{Cpu, EXCLUSIVE, OPTIMISED, keep_scalar, prefetch};
pub(crate) use executor::Executor;
pub use keys::{AnyKeys, Keys};
pub(crate) use raw_entity::{GENERATION, RawEntity};
pub use small_list::SmallList;
pub(crate) use type_index::{ARCHETYPES, COMPONENTS, MESSAGES};
pub use type_index::{TypeIndex, TypeIndexes};
pub use unchecked_cell::UncheckedCell;
pub(crate) use unwind::{HeldPanic, drop_each};
pub(crate) use value_type::ValueType;

/// The element at `index`, which the list grows to hold.
pub(crate) fn at_or_default<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}

/// Rules out subtyping. `Hook<for<'a> fn(&'a u8)>` is a subtype of `Hook<fn(&'static u8)>`, and yet
/// another component: a query that was coerced from one to the other would escape its checks.
pub(crate) type Invariant<A, T> = std::marker::PhantomData<fn(&A, T) -> (&A, T)>;

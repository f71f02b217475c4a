//! Components that entities can be looked up by.

use std::any::Any;
use std::hash::Hash;

use contracts_model::descriptor::{Indexing, RelationDesc};

use super::{Archetype, Component, Entity};
use crate::base::{AnyKeys, Keys, RawEntity};

/// A component with `#[component(indexed)]` or `#[component(relation)]`, which a
/// [`Lookup`](crate::Lookup) can find entities by.
///
/// # Safety
///
/// Only the derive may implement this trait.
#[diagnostic::on_unimplemented(
    message = "entities cannot be looked up by `{Self}`",
    label = "not an indexed component",
    note = "add `#[component(indexed)]` under the `#[derive(Component)]` of `{Self}`, or `#[component(relation)]` if it holds a handle"
)]
pub unsafe trait Indexed: Component {
    /// What a lookup is given: the component itself, or the handle in a relation.
    type Key: 'static;

    #[doc(hidden)]
    fn __key(&self) -> &Self::Key;
}

/// A component with `#[component(relation(acyclic))]`.
///
/// # Safety
///
/// Only the derive may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an acyclic relation, so a walk along it might never end",
    label = "`descendants` and `ancestors` need an acyclic relation",
    note = "give `{Self}` the attribute `#[component(relation(acyclic))]`"
)]
pub unsafe trait Acyclic {}

/// How a world indexes a component. The derive makes one.
#[derive(Clone, Copy)]
pub struct IndexData {
    pub(super) desc: Indexing<'static>,
    pub(crate) keys: KeyKind,
    /// Gives a pointer to one of the component's values its type.
    pub(crate) typed: fn(*const u8) -> *const dyn Any,
}

#[derive(Clone, Copy)]
pub(crate) enum KeyKind {
    /// [`Keys::boxed`] and [`Keys::find`].
    Values(fn() -> Box<dyn AnyKeys>, Find),
    /// Takes the handle from a relation, or from its key.
    Targets(fn(&dyn Any) -> RawEntity),
}

type Find = fn(&dyn Any, &dyn Any) -> Option<u32>;

impl IndexData {
    /// For `#[component(indexed)]`.
    pub const fn by_value<T: KeyValue>() -> Self {
        Self {
            desc: Indexing::ByValue,
            keys: KeyKind::Values(T::KEYS, T::FIND),
            typed: typed::<T>,
        }
    }

    /// For `#[component(relation)]`. `H` is the type of its field.
    pub const fn relation<T: Indexed<Key = H>, H: RelationField>(
        cascade: bool,
        acyclic: bool,
    ) -> Self {
        let target = &H::Target::__TYPE;
        Self {
            desc: Indexing::Relation(RelationDesc {
                target: if H::Target::__ANY {
                    None
                } else {
                    Some((target.key, target.name))
                },
                describe_target: || H::Target::__DESC,
                cascade,
                acyclic,
            }),
            keys: KeyKind::Targets(target_of::<T>),
            typed: typed::<T>,
        }
    }
}

#[inline]
fn target_of<T: Indexed<Key: RelationField>>(value: &dyn Any) -> RawEntity {
    let key = value.downcast_ref().map(T::__key);
    let key = key.or_else(|| value.downcast_ref());
    key.expect("it is the relation or its key").erase().raw
}

fn typed<T: Any>(value: *const u8) -> *const dyn Any {
    value.cast::<T>()
}

/// One bound in place of three, so that a type that lacks them all has one error.
#[diagnostic::on_unimplemented(
    message = "an indexed component needs `Clone`, `Eq` and `Hash`, and `{Self}` lacks some",
    label = "lookups keep a copy of each value, in a hash table",
    note = "add `#[derive(Clone, PartialEq, Eq, Hash)]` to `{Self}`; to look up by a position, index the whole-numbered cell that it is in"
)]
pub trait KeyValue: Any {
    /// Makes an empty set of these.
    const KEYS: fn() -> Box<dyn AnyKeys>;
    /// Finds one in such a set.
    const FIND: Find;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Eq + Hash + Send + Sync + 'static> KeyValue for T {
    const KEYS: fn() -> Box<dyn AnyKeys> = Keys::<T>::boxed;
    const FIND: Find = Keys::<T>::find;
}

/// The type of a relation's field.
#[diagnostic::on_unimplemented(
    message = "the field of a relation must be a handle, and not `{Self}`",
    label = "not the `Entity` of an archetype",
    note = "write `Entity<dyn Archetype>`, or `Entity` for any; for a relation that may be absent, make the member of the archetype an `Option`"
)]
pub trait RelationField: 'static {
    /// The archetype that it leads to.
    type Target: Archetype + ?Sized;

    /// The same handle, without its archetype.
    fn erase(&self) -> Entity;
}

#[diagnostic::do_not_recommend]
impl<A: Archetype + ?Sized> RelationField for Entity<A> {
    type Target = A;

    #[inline]
    fn erase(&self) -> Entity {
        Entity::new(self.raw)
    }
}

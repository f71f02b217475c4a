//! The supertraits that `#[archetype]` adds to a trait. rustc elaborates them for `dyn Trait`,
//! which gives inheritance across crates and diamonds.

use std::marker::PhantomData;

use super::Archetype;

/// `Self` is, or extends, the archetype with this tag.
///
/// # Safety
///
/// Only the macro may state this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot implement an archetype: only its `View` can"
)]
pub unsafe trait Is<Tag: ?Sized> {}

/// A bound for generic code: the archetype `Self` is, or extends, the archetype `B`. Where `B` is
/// known, its trait is the shorter bound: `A: Placed`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not extend `{B}`",
    label = "`{B}` is not an ancestor of `{Self}`",
    note = "only the world can tell whether an entity is of another archetype: use `downcast`"
)]
pub trait Extends<B: Archetype + ?Sized>: Is<B::Tag> {}

#[diagnostic::do_not_recommend]
impl<A: Is<B::Tag> + ?Sized, B: Archetype + ?Sized> Extends<B> for A {}

/// No other crate can name this type, so none can implement a method that takes it. A supertrait
/// would seal a trait too, and would cost each member of each archetype some time to build.
pub struct Seal(());

/// A bound for generic code: the archetype has `T` as a member, required or optional. A query can
/// then demand `T`, and `get` and `insert` take it.
///
/// ```
#[doc = port!()]
/// use ecs_runtime::{Archetype, Declares, Manifest};
///
/// fn strength<A>(world: &World<impl Manifest>, entity: Entity<A>) -> u32
/// where
///     A: Archetype + Declares<Hull> + ?Sized,
/// {
///     world.get::<Hull>(entity).map_or(0, |hull| hull.0)
/// }
///
/// assert_eq!(strength(&world, ship), 10);
/// ```
///
/// # Safety
///
/// It is sealed: an archetype has it by its members.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare the component `{T}`",
    label = "`{T}` is not in the contract of `{Self}`",
    note = "add a member that returns `&{T}` or `Option<&{T}>` to the archetype, or use an archetype that has one"
)]
pub unsafe trait Declares<T> {
    #[doc(hidden)]
    fn __seal(&self, _: Seal);
}

/// Every entity of the archetype has a `T`.
///
/// # Safety
///
/// Only the macro may state this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot implement an archetype that requires `{T}`: only its `View` can"
)]
pub unsafe trait Requires<T>: Declares<T> {}

/// A bound for generic code: an entity of the archetype may have a `T` or not, so `remove` takes
/// it. A state has only [`Declares`].
///
/// # Safety
///
/// It is sealed: an archetype has it by its members.
#[diagnostic::on_unimplemented(
    message = "`{T}` is not an optional component of `{Self}`, so it cannot be removed",
    label = "only a member that returns `Option<&{T}>`, and is no state, can be removed",
    note = "if `{T}` is a state, `insert` another state of its group, which takes its place",
    note = "if `{T}` is required, `convert` the entity to an archetype without it",
    note = "if `{T}` is not declared, use the handle of an archetype that declares it"
)]
pub unsafe trait Optional<T>: Declares<T> {
    #[doc(hidden)]
    fn __seal_optional(&self, _: Seal);
}

/// A query bound to `A` demands `T`.
pub struct Demand<A: ?Sized, T>(PhantomData<(*const A, T)>);

/// The archetype of each [`Demand`] in this type declares its component.
///
/// The macros assert this of each query. It is no bound on `Query` itself, so that a waiver or the
/// checker can leave the assertion out.
pub trait Met {}

impl<A: Declares<T> + ?Sized, T> Met for Demand<A, T> {}

macro_rules! met_tuple {
    ($($n:tt $element:ident $_unused:ident)*) => {
        impl<$($element: Met),*> Met for ($($element,)*) {}
    };
}

for_tuples!(met_tuple);

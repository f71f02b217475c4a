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

/// `Self` is, or extends, the archetype `B`. Unlike a tag, `B` can be named in a message.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not extend `{B}`",
    label = "`{B}` is not an ancestor of `{Self}`",
    note = "only the world can tell whether an entity is of another archetype: use `downcast`"
)]
pub trait Extends<B: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<A: Is<B::Tag> + ?Sized, B: Archetype + ?Sized> Extends<B> for A {}

/// The archetype has `T` as a member, required or optional.
///
/// # Safety
///
/// Only the macro may state this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare the component `{T}`",
    label = "`{T}` is not in the contract of `{Self}`",
    note = "add a member that returns `&{T}` or `Option<&{T}>` to the archetype, or use an archetype that has one"
)]
pub unsafe trait Declares<T> {}

/// Every entity of the archetype has a `T`.
///
/// # Safety
///
/// Only the macro may state this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot implement an archetype that requires `{T}`: only its `View` can"
)]
pub unsafe trait Requires<T>: Declares<T> {}

/// An entity of the archetype may have a `T`, or not. A state has only [`Declares`].
///
/// # Safety
///
/// Only the macro may state this.
#[diagnostic::on_unimplemented(
    message = "`{T}` is not an optional component of `{Self}`, so it cannot be removed",
    label = "only a member that returns `Option<&{T}>`, and is no state, can be removed",
    note = "if `{T}` is a state, `insert` another state of its group, which takes its place",
    note = "if `{T}` is required, `convert` the entity to an archetype without it",
    note = "if `{T}` is not declared, use the handle of an archetype that declares it"
)]
pub unsafe trait Optional<T>: Declares<T> {}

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

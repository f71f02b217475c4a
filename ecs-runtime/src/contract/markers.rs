//! The supertraits that `#[archetype]` adds to a trait. rustc elaborates them for `dyn Trait`,
//! which gives inheritance across crates and diamonds.

use super::{AnyArchetype, Archetype};
use crate::query::RowRef;

/// Every archetype trait extends this, and so does a view of one.
///
/// # Safety
///
/// The row must be readable for every component that `Self` [`Declares`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared archetype, nor a view of one",
    note = "an archetype trait is implemented by its `View`, and cannot be implemented by hand"
)]
pub unsafe trait Row: Is<AnyArchetype> {
    #[doc(hidden)]
    fn __row(&self) -> RowRef<'_>;
}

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

/// # Safety
///
/// Only the macro may state this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare the component `{T}`",
    label = "`{T}` is not in the contract of `{Self}`",
    note = "add a member that returns `&{T}` or `Option<&{T}>` to the archetype, or use an archetype that has one"
)]
pub unsafe trait Declares<T> {}

/// # Safety
///
/// Only the macro may state this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot implement an archetype that requires `{T}`: only its `View` can"
)]
pub unsafe trait Requires<T>: Declares<T> {}

/// # Safety
///
/// Only the macro may state this.
#[diagnostic::on_unimplemented(
    message = "`{T}` is not an optional component of `{Self}`, so it cannot be removed",
    label = "only a member that returns `Option<&{T}>` can be removed",
    note = "if `{T}` is required, `convert` the entity to an archetype without it",
    note = "if `{T}` is not declared, use the handle of an archetype that declares it"
)]
pub unsafe trait Optional<T>: Declares<T> {}

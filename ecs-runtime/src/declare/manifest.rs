//! Manifests and what they list.

use super::{AnyArchetype, ManifestDesc, ScheduleDesc};

/// A struct with [`#[manifest]`](macro@crate::manifest).
///
/// # Safety
///
/// Only the macro may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a manifest",
    label = "not a manifest",
    note = "add `#[manifest(archetypes(..), systems(..))]` to the struct"
)]
pub unsafe trait Manifest: Sized + 'static {
    #[doc(hidden)]
    type __Archetypes: ?Sized;
    #[doc(hidden)]
    const __DESC: &'static ManifestDesc;
}

/// A struct with [`#[schedule]`](macro@crate::schedule).
///
/// # Safety
///
/// Only the macro may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a schedule",
    label = "not a schedule",
    note = "a schedule is a struct with `#[schedule(..)]`, which lists its steps"
)]
pub unsafe trait Schedule: 'static {
    #[doc(hidden)]
    const __DESC: &'static ScheduleDesc;
}

/// Says that a manifest lists the archetype `A`.
///
/// `#[manifest]` writes a trait with this as a supertrait for each archetype. Impls would do too,
/// but two for one archetype would be rustc's error, and ours for that mistake is clearer.
pub trait Listed<A: ?Sized> {}

/// The list of a manifest that the macro has refused.
impl<A: ?Sized> Listed<A> for AnyArchetype {}

/// The manifest lists the archetype `A`.
#[diagnostic::on_unimplemented(
    message = "`{A}` is not among the archetypes of the manifest `{Self}`",
    label = "this world has no table for it",
    note = "list it in `#[manifest(archetypes(..))]`; an abstract archetype cannot be listed or spawned"
)]
pub trait Registers<A: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<M: Manifest<__Archetypes: Listed<A>>, A: ?Sized> Registers<A> for M {}

/// The manifest lists the schedule `S`.
///
/// # Safety
///
/// Only the macro may state this.
#[diagnostic::on_unimplemented(
    message = "`{S}` is not among the schedules of the manifest `{Self}`",
    label = "this world cannot run it",
    note = "list it in `#[manifest(schedules(..))]`"
)]
pub unsafe trait Runs<S> {}

//! Manifests and what they list.

use super::AnyArchetype;
use crate::descriptor::{ManifestDesc, ScheduleDesc, StepDesc, SystemDesc};
use crate::system::{Runner, Setup};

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

/// # Safety
///
/// The descriptor must list every parameter that `__build` fetches, in the same phases.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system, so it cannot be a member of `parallel(..)`",
    label = "not a system",
    note = "`parallel(..)` takes systems only: in place of a schedule, list its systems",
    note = "a function becomes a system with `#[system]`, `#[each(..)]` or `#[each_block(..)]`"
)]
pub unsafe trait System: 'static {
    #[doc(hidden)]
    const __DESC: &'static SystemDesc;

    #[doc(hidden)]
    fn __build(setup: &mut Setup<'_>) -> Runner;
}

/// A system or a schedule.
///
/// # Safety
///
/// The descriptor must come from a [`System`] or a [`Schedule`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a system nor a schedule",
    label = "not a system",
    note = "add `#[system]`, `#[each(..)]` or `#[each_block(..)]` to a function, or `#[schedule(..)]` to a struct"
)]
pub unsafe trait Step {
    #[doc(hidden)]
    const __STEP: StepDesc;
}

#[diagnostic::do_not_recommend]
// SAFETY: it is the system's own descriptor.
unsafe impl<S: System> Step for S {
    const __STEP: StepDesc = StepDesc::System(S::__DESC);
}

/// A supertrait, for each archetype, of the trait that stands for a manifest's list. Unlike impls,
/// supertraits may repeat, which leaves that mistake to a check with a better message.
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

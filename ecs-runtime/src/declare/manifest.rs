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

/// A bound for generic code: the manifest lists the archetype `A`, so its world has a
/// [`spawner`](crate::World::spawner) for it. It is sealed.
///
/// ```
#[doc = port!()]
/// use ecs_runtime::Registers;
///
/// fn launch(world: &mut World<impl Registers<dyn Ship>>) -> Entity<dyn Ship> {
///     world.spawner::<dyn Ship>().spawn(Hull(20))
/// }
///
/// let second = launch(&mut world);
/// assert_eq!(world.get::<Hull>(second), Some(&Hull(20)));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{A}` is not among the archetypes of the manifest `{Self}`",
    label = "this world has no table for it",
    note = "list it in `#[manifest(archetypes(..))]`; an abstract archetype cannot be listed or spawned"
)]
pub trait Registers<A: ?Sized>: Manifest<__Archetypes: Listed<A>> {}

#[diagnostic::do_not_recommend]
impl<M: Manifest<__Archetypes: Listed<A>>, A: ?Sized> Registers<A> for M {}

/// A bound for generic code: the manifest lists the schedule `S`, so its world can
/// [`run`](crate::World::run) it.
///
/// # Safety
///
/// Only the macro may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{S}` is not among the schedules of the manifest `{Self}`",
    label = "this world cannot run it",
    note = "list it in `#[manifest(schedules(..))]`"
)]
pub unsafe trait Runs<S>: Manifest {
    #[doc(hidden)]
    type __Sealed;
}

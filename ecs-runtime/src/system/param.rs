//! What a system's parameter is.

use super::PrepareContext;
use crate::base::Executor;
use crate::declare::Access;
use crate::storage::{Queue, Storage};

/// The parts of a world that the systems of one step share.
#[derive(Clone, Copy)]
pub(crate) struct WorldRef<'w> {
    pub storage: &'w Storage,
    pub executor: &'w Executor,
    /// The manifest struct, which the step has exclusively.
    pub resources: *mut u8,
}

// SAFETY: systems reach only the fields that are resources, which are `Send + Sync`, and no two
// that run together conflict over one.
unsafe impl Sync for WorldRef<'_> {}

/// What one run of one system fetches its parameters from. Only a schedule makes one, for a system
/// of its own world.
#[repr(C)]
pub struct RunContext<'w> {
    pub(crate) world: WorldRef<'w>,
    /// The stamp of the system's last run. It is kept apart from `now`, because the optimiser would
    /// read two neighbours with one wide load, which has to wait for the two stores that made them.
    pub(crate) seen: u64,
    pub(crate) queue: &'w Queue,
    /// The stamp of this run.
    pub(crate) now: u64,
}

/// A type that a system can take as a parameter.
///
/// # Safety
///
/// `ACCESS` must cover everything that the item can reach.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter of a system",
    label = "not a system parameter",
    note = "a system takes `Query`, `Res`, `ResMut`, `Local`, `Shared`, `Commands`, `Spawner`, `Entities`, `Lookup`, `MessageReader`, `MessageWriter`, `Removed`, `Entered` and `Left`, tuples of those, and structs with `#[derive(SystemParam)]`",
    note = "for a component, use a `Query`, or make the function an `#[each(..)]` system and take a reference"
)]
pub unsafe trait SystemParam {
    /// What it reaches, from which the rules tell what it conflicts with.
    const ACCESS: Access;
    /// A type that is `Met` if the parameter keeps to its binding's contract.
    type Demands;
    /// What it keeps from run to run.
    type State: Send + 'static;
    /// `Self`, with the lifetime of one run.
    type Item<'w>;

    /// Called once, when the world is made.
    fn prepare(context: &mut PrepareContext<'_>) -> Self::State;

    /// # Safety
    ///
    /// The state must be from the context's world, and nothing alive may conflict with `ACCESS`.
    unsafe fn fetch<'w>(state: &'w mut Self::State, context: &'w RunContext<'w>) -> Self::Item<'w>;

    /// The same parameter again, for one row of an `#[each]` system.
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Self::Item<'a>;

    /// Shows an `#[each]` loop a value that the parameter alone can reach, for it to hold.
    #[inline(always)]
    fn hold(_: &mut Self::Item<'_>, _: &mut super::held::Holder) {}
}

/// Parameters as nested pairs: `(A, (B, ()))`. This puts no limit on their number.
pub trait Params {
    type State: Send + 'static;
    type Items<'w>;

    fn prepare(context: &mut PrepareContext<'_>) -> Self::State;

    /// # Safety
    ///
    /// As for [`SystemParam::fetch`], for each.
    unsafe fn fetch<'w>(state: &'w mut Self::State, context: &'w RunContext<'w>)
    -> Self::Items<'w>;
}

impl Params for () {
    type State = ();
    type Items<'w> = ();

    fn prepare(_: &mut PrepareContext<'_>) {}

    #[inline(always)]
    unsafe fn fetch<'w>((): &'w mut (), _: &'w RunContext<'w>) {}
}

impl<H: SystemParam, T: Params> Params for (H, T) {
    type State = (H::State, T::State);
    type Items<'w> = (H::Item<'w>, T::Items<'w>);

    fn prepare(context: &mut PrepareContext<'_>) -> Self::State {
        (context.confirmed::<H>(), T::prepare(context))
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        (head, tail): &'w mut Self::State,
        context: &'w RunContext<'w>,
    ) -> Self::Items<'w> {
        // SAFETY: the caller's promise covers each.
        unsafe { (H::fetch(head, context), T::fetch(tail, context)) }
    }
}

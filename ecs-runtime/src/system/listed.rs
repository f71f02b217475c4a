//! What a schedule can list, as the macros implement it.

use super::{PrepareContext, Runner};
use crate::declare::{StepDesc, SystemDesc};

/// A function or an `impl` with `#[system]`, `#[each]` or `#[each_block]`.
///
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
    fn __build(context: &mut PrepareContext<'_>) -> Runner;
}

/// A function with `#[system]` that returns `bool`.
///
/// # Safety
///
/// As for [`System`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a condition, so it cannot be the first in `when(..)` or `repeat(..)`",
    label = "not a condition",
    note = "a condition is a `#[system]` function that returns `bool`; the steps come after it"
)]
pub unsafe trait Condition: 'static {
    #[doc(hidden)]
    const __DESC: &'static SystemDesc;

    #[doc(hidden)]
    fn __build(context: &mut PrepareContext<'_>) -> Runner;
}

/// Nothing has this. The condition `C` is a [`System`] if `bool` has, so that listing it as a step
/// gets this message.
#[diagnostic::on_unimplemented(
    message = "`{C}` returns `bool`, so it is a condition, and not a step",
    label = "nothing would use its answer",
    note = "to run steps if it holds, list `when({C}, steps..)`; to run them while it holds, `repeat({C}, steps..)`"
)]
pub trait NotAStep<C> {}

/// A system or a schedule.
///
/// # Safety
///
/// The descriptor must come from a [`System`] or a [`Schedule`](crate::Schedule).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a system nor a schedule",
    label = "not a system",
    note = "add `#[system]`, `#[each(..)]` or `#[each_block(..)]` to a function, or `#[schedule(..)]` to a struct"
)]
pub unsafe trait AsStep {
    #[doc(hidden)]
    const __STEP: StepDesc;
}

// SAFETY: it is the system's own descriptor.
unsafe impl<S: System> AsStep for S {
    const __STEP: StepDesc = StepDesc::System(S::__DESC);
}

/// The [`RuntimeData`](crate::declare::RuntimeData) of a system: its [`System::__build`].
pub struct SystemData(pub fn(&mut PrepareContext<'_>) -> Runner);

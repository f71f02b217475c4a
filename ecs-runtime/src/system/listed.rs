//! What a schedule can list, as the macros implement it.

use super::{PrepareContext, Runner};
use crate::declare::{StepDesc, SystemDesc};

/// A function or an `impl` with `#[system]`, `#[each]` or `#[each_block]`.
///
/// `Lasting` lets a generic impl take for granted that its types are `'static`. If the macro wrote
/// that as a bound, rustc would suggest putting the user's missing bounds after it, in the attribute.
///
/// # Safety
///
/// The descriptor must list every parameter that its [`SystemData`] fetches, in the same phases.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "not a system",
    note = "add `#[system]`, `#[each(..)]` or `#[each_block(..)]` to a function, or `#[system]` to an `impl`"
)]
pub unsafe trait System<Lasting = &'static Self>: 'static {
    #[doc(hidden)]
    const __DESC: &'static SystemDesc;
    /// Any number that has an error if the descriptor has one, for a `Gated` type.
    #[doc(hidden)]
    const __GATE: usize = Self::__DESC.phases.len();

    /// The [`SystemData`] of a system that is not generic. A generic one has a closure there.
    #[doc(hidden)]
    fn __build(_: &mut PrepareContext<'_>) -> Runner {
        unreachable!("no descriptor names this")
    }
}

/// A [`System`] in `parallel(..)`.
///
/// # Safety
///
/// The descriptor must come from a [`System`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system, so it cannot be a member of `parallel(..)`",
    label = "not a system",
    note = "`parallel(..)` takes systems only: in place of a schedule, list its systems",
    note = "a function becomes a system with `#[system]`, `#[each(..)]` or `#[each_block(..)]`"
)]
pub unsafe trait InParallel {
    #[doc(hidden)]
    const __MEMBER: &'static SystemDesc;
}

// SAFETY: it is the system's own descriptor.
unsafe impl<S: System> InParallel for S {
    const __MEMBER: &'static SystemDesc = S::__DESC;
}

/// A pointer to a [`System`] that is listed with generic arguments. Asked of the system itself,
/// rustc would say that it is none, if it fails a bound such as `Self: Clone`.
///
/// The macros trust its descriptor, since no other crate can implement it for a pointer.
pub trait Instance {
    #[doc(hidden)]
    const __DESC: &'static SystemDesc;
}

// Through `AsStep`, so that a schedule with arguments has only rustc's error for those.
impl<S: AsStep> Instance for *const S {
    const __DESC: &'static SystemDesc = match S::__STEP {
        StepDesc::System(system) => system,
        _ => panic!("only a system can be listed with generic arguments"),
    };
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
pub unsafe trait Condition<Lasting = &'static Self>: 'static {
    #[doc(hidden)]
    const __DESC: &'static SystemDesc;
    /// Any number that has an error if the descriptor has one, for a `Gated` type.
    #[doc(hidden)]
    const __GATE: usize = Self::__DESC.phases.len();

    /// The [`SystemData`] of a system that is not generic. A generic one has a closure there.
    #[doc(hidden)]
    fn __build(_: &mut PrepareContext<'_>) -> Runner {
        unreachable!("no descriptor names this")
    }
}

/// A return type that was meant for a condition, and is refused where it is written. Such a system
/// passes for a [`Condition`], so that `when(..)` does not repeat the error.
pub trait Answer {}

impl Answer for bool {}
impl<E> Answer for Result<bool, E> {}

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

/// The [`RuntimeData`](crate::declare::RuntimeData) of a system: the function that prepares it.
pub struct SystemData(pub fn(&mut PrepareContext<'_>) -> Runner);

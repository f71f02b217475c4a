//! `#[system]`, on a function or on an `impl`.
//!
//! These functions need a `PrepareContext`, which only a system's `SystemData` is given. The
//! system's `unsafe impl` vouches that the parameters are those that the world has checked.

use std::convert::Infallible;
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::param::Params;
use super::{PrepareContext, RunContext};

/// What a system that can fail returns. `?` converts any `Send + Sync` error to it.
pub type SystemResult<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// A prepared system.
pub type Runner = Box<dyn FnMut(&RunContext<'_>) -> SystemResult + Send>;

/// A prepared method of a system with state.
pub type Phase<S> = Box<dyn FnMut(&mut S, &RunContext<'_>) -> SystemResult + Send>;

/// What a system can return.
#[diagnostic::on_unimplemented(
    message = "a system cannot return `{Self}`",
    label = "expected `()` or a `Result<(), _>`",
    note = "return `SystemResult` to fail; to hand data on, write a resource or a message",
    note = "a condition is a `#[system]` function whose return type is written `bool`, with no alias and no `Result`"
)]
pub trait Outcome {
    /// Uninhabited for `()`, so that a loop over rows has no exit to stop it vectorising.
    type Error: Into<Box<dyn Error + Send + Sync>> + Send;

    fn into_result(self) -> Result<(), Self::Error>;
}

impl Outcome for () {
    type Error = Infallible;

    #[inline(always)]
    fn into_result(self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> Outcome for Result<(), E> {
    type Error = Box<dyn Error + Send + Sync>;

    #[inline(always)]
    fn into_result(self) -> SystemResult {
        self.map_err(Into::into)
    }
}

pub fn function<P: Params + 'static, R: Outcome>(
    context: &mut PrepareContext<'_>,
    system: impl for<'w> Fn(P::Items<'w>) -> R + Send + 'static,
) -> Runner {
    let mut state = P::prepare(context);
    Box::new(move |context| {
        // SAFETY: a context is of the world that checked and prepared these parameters.
        let params = unsafe { P::fetch(&mut state, context) };
        system(params).into_result().map_err(Into::into)
    })
}

/// Leaves each answer where its step can read it.
pub fn condition<P: Params + 'static>(
    context: &mut PrepareContext<'_>,
    condition: impl for<'w> Fn(P::Items<'w>) -> bool + Send + 'static,
) -> Runner {
    let answer = Arc::<AtomicBool>::default();
    context.current.answer = Some(answer.clone());
    function::<P, ()>(context, move |params| {
        answer.store(condition(params), Relaxed)
    })
}

pub fn phase<S, P: Params + 'static, R: Outcome>(
    context: &mut PrepareContext<'_>,
    method: impl for<'w> Fn(&mut S, P::Items<'w>) -> R + Send + 'static,
) -> Phase<S> {
    let mut state = P::prepare(context);
    Box::new(move |system, context| {
        // SAFETY: as in `function`; a phase's parameters end before the next phase starts.
        let params = unsafe { P::fetch(&mut state, context) };
        method(system, params).into_result().map_err(Into::into)
    })
}

/// `phases` run until one fails. All of `after` run in any case.
pub fn stateful<S: Default + Send + 'static, const PHASES: usize, const AFTER: usize>(
    mut phases: [Phase<S>; PHASES],
    mut after: [Phase<S>; AFTER],
) -> Runner {
    let mut system = S::default();
    Box::new(move |context| {
        let mut run = |phase: &mut Phase<S>| phase(&mut system, context);
        let result = phases.iter_mut().try_for_each(&mut run);
        after.iter_mut().map(run).fold(result, Result::and)
    })
}

//! Values that belong to one system.

use std::any::Any;
use std::sync::Arc;

use super::held::Holder;
use super::wrapper::reference_wrapper;
use super::{PrepareContext, RunContext, SystemParam, also_in_each};
use crate::base::UncheckedCell;
use crate::declare::{Access, Site, TypeDesc};

/// System parameter: a value that starts as `T::default()` and lasts from run to run.
///
/// Each parameter has its own, and so does each copy of a system that is listed more than once.
///
/// ```
#[doc = port!()]
/// #[system]
/// fn raise_fees(mut runs: Local<u32>, mut fees: ResMut<Fees>) {
///     *runs += 1;
///     fees.0 += *runs;
/// }
#[doc = then!(raise_fees, "world.resources().fees.0 == 1")]
/// ```
pub struct Local<'w, T>(&'w mut T);

/// System parameter: a value that is a fresh `T::default()` in each run, and is passed through the
/// run's phases.
pub struct Shared<'w, T>(&'w mut T);

reference_wrapper!(mut Local);
reference_wrapper!(mut Shared);

// SAFETY: it reaches only its own state.
unsafe impl<T: Default + Send + 'static> SystemParam for Local<'_, T> {
    const ACCESS: Access = Access::Nothing;
    type Demands = ();
    type State = T;
    type Item<'w> = Local<'w, T>;

    fn prepare(_: &mut PrepareContext<'_>) -> T {
        T::default()
    }

    #[inline(always)]
    unsafe fn fetch<'w>(value: &'w mut T, _: &'w RunContext<'w>) -> Local<'w, T> {
        Local(value)
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Local<'a, T> {
        Local(item.0)
    }

    #[inline(always)]
    fn hold(item: &mut Self::Item<'_>, holder: &mut Holder) {
        // SAFETY: it is the one value, in each walk.
        unsafe { holder.visit(&mut item.0) };
    }
}

pub(crate) trait Resettable: Any + Send + Sync {
    /// # Safety
    ///
    /// The system must not be running.
    unsafe fn reset(&self);
}

impl<T: Send + 'static> Resettable for UncheckedCell<Option<T>> {
    unsafe fn reset(&self) {
        // SAFETY: only the system's parameters use the value.
        drop(unsafe { self.write() }.take());
    }
}

// SAFETY: it reaches the one value, which only this system has.
unsafe impl<T: Default + Send + 'static> SystemParam for Shared<'_, T> {
    const ACCESS: Access = Access::Shared(&TypeDesc::of::<T>("", Site::NOWHERE, 0, true));
    type Demands = ();
    type State = Arc<UncheckedCell<Option<T>>>;
    type Item<'w> = Shared<'w, T>;

    fn prepare(context: &mut PrepareContext<'_>) -> Self::State {
        let mut earlier = context.current.shared.iter();
        earlier
            .find_map(|value| {
                (Arc::clone(value) as Arc<dyn Any + Send + Sync>)
                    .downcast()
                    .ok()
            })
            .unwrap_or_else(|| {
                let value = Self::State::default();
                context.current.shared.push(Arc::clone(&value) as _);
                value
            })
    }

    #[inline]
    unsafe fn fetch<'w>(value: &'w mut Self::State, _: &'w RunContext<'w>) -> Shared<'w, T> {
        // SAFETY: two `Shared<T>` in one phase are a conflict.
        Shared(unsafe { value.write() }.get_or_insert_default())
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Shared<'a, T> {
        Shared(item.0)
    }
}

also_in_each!([T] Local<'_, T>);
also_in_each!([T] Shared<'_, T>);

//! Values that belong to one system.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use super::lent::Lent;
use super::wrapper::reference_wrapper;
use super::{Context, Setup, SystemParam};
use crate::descriptor::Access;

/// System parameter: a value that starts as `T::default()` and lasts from run to run.
///
/// Each parameter of each listing of a system has its own.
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

    fn prepare(_: &mut Setup<'_>) -> T {
        T::default()
    }

    #[inline(always)]
    unsafe fn fetch<'w>(value: &'w mut T, _: &'w Context<'w>) -> Local<'w, T> {
        Local(value)
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Local<'a, T> {
        Local(item.0)
    }
}

pub(crate) trait Resettable: Any + Send + Sync {
    /// # Safety
    ///
    /// The system must not be running.
    unsafe fn reset(&self);
}

impl<T: Send + 'static> Resettable for Lent<Option<T>> {
    unsafe fn reset(&self) {
        // SAFETY: only the system's parameters use the value.
        drop(unsafe { self.write() }.take());
    }
}

// SAFETY: it reaches the one value, which only this system has.
unsafe impl<T: Default + Send + 'static> SystemParam for Shared<'_, T> {
    const ACCESS: Access = Access::Shared(TypeId::of::<T>, type_name::<T>);
    type Demands = ();
    type State = Arc<Lent<Option<T>>>;
    type Item<'w> = Shared<'w, T>;

    fn prepare(setup: &mut Setup<'_>) -> Self::State {
        let mut earlier = setup.shared.iter();
        earlier
            .find_map(|value| {
                (Arc::clone(value) as Arc<dyn Any + Send + Sync>)
                    .downcast()
                    .ok()
            })
            .unwrap_or_else(|| {
                let value = Self::State::default();
                setup.shared.push(Arc::clone(&value) as _);
                value
            })
    }

    #[inline]
    unsafe fn fetch<'w>(value: &'w mut Self::State, _: &'w Context<'w>) -> Shared<'w, T> {
        // SAFETY: two `Shared<T>` in one phase are a conflict.
        Shared(unsafe { value.write() }.get_or_insert_default())
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Shared<'a, T> {
        Shared(item.0)
    }
}

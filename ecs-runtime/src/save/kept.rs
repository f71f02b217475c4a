//! A system's own value that saves, snapshots and histories keep.

// A parameter is fetched without a lock, as the others are.
#![allow(unsafe_code)]

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codecs::Codec;
use super::error::Error;
use super::frame::Values;
use super::systems::KeptValue;
use crate::base::UncheckedCell;
use crate::declare::Access;
use crate::system::{PrepareContext, RunContext, SystemParam, also_in_each, reference_wrapper};

/// System parameter: a [`Local`](crate::Local) that is saved, recorded and restored with its world.
///
/// A plain `Local`, like the fields of a `#[system] impl`, starts afresh in a loaded world, and
/// stays as it is when a snapshot is restored. A snapshot copies this value through serde, so it
/// needs no `Clone`.
pub struct Kept<'w, T>(&'w mut T);

reference_wrapper!(mut Kept);

pub struct KeptState<T> {
    value: UncheckedCell<T>,
    /// Room for the value that a load or a restore is about to put in its place.
    staged: UncheckedCell<Vec<T>>,
    codec: Codec<T>,
}

impl<T: Send + Sync> KeptValue for KeptState<T> {
    fn pack(&self) -> Result<Values, Error> {
        // SAFETY: only the host calls this, with the world borrowed, so no system is running.
        self.codec
            .pack_values(&[std::slice::from_ref(unsafe { self.value.read() })])
    }

    fn pack_into(&self, packed: &mut Values) -> Result<(), Error> {
        // SAFETY: as in `pack`.
        self.codec.pack_over(unsafe { self.value.read() }, packed)
    }

    fn stage(&self, stored: &Values) -> Result<(), Error> {
        // SAFETY: the caller has the world exclusively.
        let staged = unsafe { self.staged.write() };
        staged.clear();
        self.codec.unpack_onto(stored, staged)
    }

    fn commit(&self) {
        // SAFETY: the caller has the world exclusively.
        let (value, staged) = unsafe { (self.value.write(), self.staged.write()) };
        if let Some(new) = staged.first_mut() {
            std::mem::swap(value, new);
        }
        staged.clear();
    }
}

// SAFETY: it reaches only its own state.
unsafe impl<T: Default + Serialize + DeserializeOwned + Send + Sync + 'static> SystemParam
    for Kept<'_, T>
{
    const ACCESS: Access = Access::Nothing;
    type Demands = ();
    type State = Arc<KeptState<T>>;
    type Item<'w> = Kept<'w, T>;

    fn prepare(context: &mut PrepareContext<'_>) -> Self::State {
        let state = Arc::new(KeptState {
            value: UncheckedCell::default(),
            staged: UncheckedCell::new(Vec::with_capacity(1)),
            codec: Codec::plain(),
        });
        context
            .current
            .saved
            .push(Box::new(state.clone() as Arc<dyn KeptValue>));
        state
    }

    #[inline(always)]
    unsafe fn fetch<'w>(state: &'w mut Self::State, _: &'w RunContext<'w>) -> Kept<'w, T> {
        // SAFETY: a run has the world exclusively, and no other parameter has this value.
        Kept(unsafe { state.value.write() })
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Kept<'a, T> {
        Kept(item.0)
    }
}

also_in_each!([T] Kept<'_, T>);

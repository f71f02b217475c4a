//! A system's own value that saves and histories keep.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lent::Lent;
use super::wrapper::reference_wrapper;
use super::{Context, Setup, SystemParam};
use crate::descriptor::Access;
use crate::history::{Codec, Error, KeptValue, Values};

/// System parameter: a [`Local`](crate::Local) that is saved, recorded and restored with its world.
///
/// A plain `Local`, like the fields of a `#[system] impl`, starts afresh in a loaded world.
pub struct Kept<'w, T>(&'w mut T);

reference_wrapper!(mut Kept);

pub struct KeptState<T> {
    value: Lent<T>,
    codec: Codec<T>,
}

impl<T: Send + Sync> KeptValue for KeptState<T> {
    fn pack(&self) -> Result<Values, Error> {
        // SAFETY: only the host calls this, with the world borrowed, so no system is running.
        self.codec
            .pack_values(&[std::slice::from_ref(unsafe { self.value.read() })])
    }

    fn unpack(&self, stored: &Values) -> Result<(), Error> {
        if let Some(value) = self.codec.unpack_values(stored)?.pop() {
            // SAFETY: only a world that is being loaded calls this, and nothing else has that world.
            *unsafe { self.value.write() } = value;
        }
        Ok(())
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

    fn prepare(setup: &mut Setup<'_>) -> Self::State {
        let state = Arc::new(KeptState {
            value: Lent::default(),
            codec: Codec::plain(),
        });
        setup.kept.push(state.clone());
        state
    }

    #[inline(always)]
    unsafe fn fetch<'w>(state: &'w mut Self::State, _: &'w Context<'w>) -> Kept<'w, T> {
        // SAFETY: a run has the world exclusively, and no other parameter has this value.
        Kept(unsafe { state.value.write() })
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Kept<'a, T> {
        Kept(item.0)
    }
}

//! Copying the indexes of one storage into those of another. Each key keeps its hash and its
//! number, so neither `Hash` nor `Eq` runs.

use super::{Indexes, KeyStore};
use crate::base::HeldPanic;
use crate::storage::chains::Chains;

impl Indexes {
    pub fn clear(&mut self, panic: &mut HeldPanic) {
        self.maybe_unused.clear();
        for index in &mut self.all {
            index.chains.copy_from(&Chains::EMPTY);
            if let KeyStore::Values(keys) = &mut index.keys {
                keys.clear(panic);
            }
        }
    }

    /// These must be clear. False if a `Clone` panicked, and they must then be cleared again.
    pub fn copy_from(&mut self, source: &Self, panic: &mut HeldPanic) -> bool {
        self.maybe_unused.clone_from(&source.maybe_unused);
        self.all.iter_mut().zip(&source.all).all(|(to, from)| {
            to.chains.copy_from(&from.chains);
            match (&mut to.keys, &from.keys) {
                (KeyStore::Values(to), KeyStore::Values(from)) => {
                    panic.run(|| to.copy_from(&**from)).is_some()
                }
                _ => true,
            }
        })
    }
}

//! Small dense numbers for types, so that finding a type's storage is an array access.

use std::any::TypeId;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// One type's number. It is 0 until a world first uses the type, and never changes after that.
#[derive(Debug, Default)]
pub struct TypeIndex(AtomicU32);

impl TypeIndex {
    pub const fn new() -> Self {
        Self(AtomicU32::new(0))
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> usize {
        super::cpu::load_relaxed(&self.0)
    }

    pub(crate) fn assign(&self, numbering: &Numbering) -> usize {
        if self.get() == 0 {
            let next = numbering.0.fetch_add(1, Relaxed);
            // Losing the race only wastes a number.
            let _ = self.0.compare_exchange(0, next, Relaxed, Relaxed);
        }
        self.get()
    }
}

/// Hands out the numbers of one kind of type.
pub(crate) struct Numbering(AtomicU32);

pub(crate) static COMPONENTS: Numbering = Numbering(AtomicU32::new(1));
pub(crate) static ARCHETYPES: Numbering = Numbering(AtomicU32::new(1));
pub(crate) static MESSAGES: Numbering = Numbering(AtomicU32::new(1));

/// The numbers of a generic type, whose instantiations all share one `static`.
#[derive(Debug, Default)]
pub struct TypeIndexes(OnceLock<Box<(TypeId, TypeIndex, TypeIndexes)>>);

impl TypeIndexes {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    #[inline]
    pub fn of<T: 'static>(&self) -> &TypeIndex {
        let wanted = TypeId::of::<T>();
        let mut list = self;
        loop {
            let (id, index, rest) = &**list
                .0
                .get_or_init(|| Box::new((wanted, TypeIndex::new(), Self::new())));
            if *id == wanted {
                return index;
            }
            list = rest;
        }
    }
}

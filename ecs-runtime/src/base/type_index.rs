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

/// The numbers that one definition of a type has. A macro puts them in a `static`, which all
/// instantiations of a generic type share.
#[derive(Debug, Default)]
pub struct TypeIndexes {
    /// That of a type that is not generic.
    pub(crate) only: TypeIndex,
    pub(crate) instances: Instances,
}

impl TypeIndexes {
    pub const fn new() -> Self {
        Self {
            only: TypeIndex::new(),
            instances: Instances::new(),
        }
    }
}

/// A list of a generic type's instantiations, each with its number.
#[derive(Debug, Default)]
pub(crate) struct Instances(OnceLock<Box<(TypeId, TypeIndex, Instances)>>);

impl Instances {
    const fn new() -> Self {
        Self(OnceLock::new())
    }

    #[inline]
    pub fn of<T: ?Sized + 'static>(&self) -> &TypeIndex {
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

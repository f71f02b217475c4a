//! Copies of a manifest's fields, which are its resources.

// A field is reached by its offset, as a system reaches it.
#![allow(unsafe_code)]

use std::any::{Any, TypeId};
use std::marker::PhantomData;

use crate::base::HeldPanic;
use crate::declare::{Manifest, ManifestDesc, Resource};

/// Makes the empty copy of one of this manifest's fields.
pub(crate) type NewFieldCopy = fn(&ManifestDesc) -> FieldCopy;

pub(crate) struct FieldCopy {
    offset: usize,
    value: Box<dyn CopiedValue>,
}

impl FieldCopy {
    pub fn required<T: Resource + Clone>(manifest: &ManifestDesc) -> Self {
        Self::new::<T>(manifest, TypeId::of::<T>(), false)
    }

    pub fn optional<T: Resource + Clone>(manifest: &ManifestDesc) -> Self {
        Self::new::<Option<T>>(manifest, TypeId::of::<T>(), true)
    }

    fn new<F>(manifest: &ManifestDesc, resource: TypeId, optional: bool) -> Self
    where
        F: Any + Clone + Send + Sync,
    {
        let mut fields = manifest.fields.iter();
        let field =
            fields.find(|field| (field.resource.id, field.optional) == (resource, optional));
        Self {
            offset: field.expect("the manifest has listed its fields").offset,
            value: Box::new(Vec::<F>::new()),
        }
    }
}

/// Each pointer must lead to a field of the right type, borrowed as the pointer's type suggests.
trait CopiedValue: Send + Sync {
    unsafe fn take(&mut self, field: *const u8);
    unsafe fn restore(&self, field: *mut u8);
}

/// It holds one value once it has been taken. An `Option` would pass a large one over the stack.
impl<F: Clone + Send + Sync> CopiedValue for Vec<F> {
    unsafe fn take(&mut self, field: *const u8) {
        // SAFETY: the caller's promise.
        let field = unsafe { &*field.cast::<F>() };
        self.reserve_exact(1 - self.len());
        std::slice::from_ref(field).clone_into(self);
    }

    unsafe fn restore(&self, field: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { &mut *field.cast::<F>() }.clone_from(&self[0]);
    }
}

/// The copy of each field of `M` that a restore rewinds.
pub(super) struct Fields<M> {
    copies: Vec<FieldCopy>,
    /// Rules out subtyping, as in a world.
    invariant: PhantomData<fn(M) -> M>,
}

impl<M: Manifest> Fields<M> {
    pub fn new(makers: &[NewFieldCopy]) -> Self {
        Self {
            copies: makers.iter().map(|new| new(M::__DESC)).collect(),
            invariant: PhantomData,
        }
    }

    pub fn take(&mut self, manifest: &M) {
        for FieldCopy { offset, value } in &mut self.copies {
            // SAFETY: `M`'s descriptor says that a field of the copy's type is there.
            unsafe { value.take((&raw const *manifest).cast::<u8>().add(*offset)) };
        }
    }

    /// A field whose `Clone` panics does not stop the others.
    pub fn restore(&self, manifest: &mut M, panic: &mut HeldPanic) {
        for FieldCopy { offset, value } in &self.copies {
            // SAFETY: as in `take`.
            panic.run(|| unsafe { value.restore((&raw mut *manifest).cast::<u8>().add(*offset)) });
        }
    }
}

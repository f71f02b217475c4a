//! The handles of a batch.

use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::slice;

use super::Entity;
use crate::base::RawEntity;

/// The handles that `spawn_batch` made, in the batch's order. Dropping it changes nothing.
#[derive(Debug)]
pub struct Spawned<'a, A: ?Sized> {
    entities: slice::Iter<'a, RawEntity>,
    archetype: PhantomData<fn() -> *const A>,
}

impl<'a, A: ?Sized> Spawned<'a, A> {
    pub(crate) fn new(entities: &'a [RawEntity]) -> Self {
        Self {
            entities: entities.iter(),
            archetype: PhantomData,
        }
    }
}

impl<A: ?Sized> Iterator for Spawned<'_, A> {
    type Item = Entity<A>;

    #[inline]
    fn next(&mut self) -> Option<Entity<A>> {
        self.entities.next().copied().map(Entity::new)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.entities.size_hint()
    }
}

impl<A: ?Sized> ExactSizeIterator for Spawned<'_, A> {}
impl<A: ?Sized> FusedIterator for Spawned<'_, A> {}

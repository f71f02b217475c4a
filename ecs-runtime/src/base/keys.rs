//! A number for each value that an indexed component has.
//!
//! A plain `HashMap` of the values would hash them again as it grows, and lose entries if a user's
//! `Hash` panicked there. Here a value is hashed before anything changes, and never again.

use std::any::Any;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher, RandomState};

/// [`Keys`] of any type. Each method panics if the key is of another.
pub trait AnyKeys: Send + Sync {
    fn find(&self, key: &dyn Any) -> Option<u32>;

    /// If the key's `Hash`, `Eq` or `Clone` panics, nothing has changed.
    fn find_or_add(&mut self, key: &dyn Any) -> u32;

    /// Frees a number, if it is in use. The key's `Drop` runs last.
    fn remove(&mut self, number: u32);

    /// Every number is below this.
    fn numbers(&self) -> u32;
}

pub struct Keys<T> {
    hasher: RandomState,
    first_with_hash: HashMap<u64, u32, BuildHasherDefault<Prehashed>>,
    /// By number.
    entries: Vec<Option<Entry<T>>>,
    free: Vec<u32>,
}

struct Entry<T> {
    key: T,
    hash: u64,
    next_with_hash: Option<u32>,
}

impl<T: Clone + Eq + Hash + Send + Sync + 'static> Keys<T> {
    pub fn boxed() -> Box<dyn AnyKeys> {
        Box::new(Self {
            hasher: RandomState::new(),
            first_with_hash: HashMap::default(),
            entries: Vec::new(),
            free: Vec::new(),
        })
    }

    fn entry(&self, number: u32) -> &Entry<T> {
        let entry = self.entries[number as usize].as_ref();
        entry.expect("a number that has a hash is in use")
    }

    fn with_hash(&self, hash: u64) -> impl Iterator<Item = u32> {
        let first = self.first_with_hash.get(&hash).copied();
        std::iter::successors(first, |&number| self.entry(number).next_with_hash)
    }

    /// The key, its hash, and its number if it has one.
    fn search<'k>(&self, key: &'k dyn Any) -> (&'k T, u64, Option<u32>) {
        let key: &T = key.downcast_ref().expect("an index has one type of key");
        let hash = self.hasher.hash_one(key);
        let number = self
            .with_hash(hash)
            .find(|&number| self.entry(number).key == *key);
        (key, hash, number)
    }
}

impl<T: Clone + Eq + Hash + Send + Sync + 'static> AnyKeys for Keys<T> {
    fn find(&self, key: &dyn Any) -> Option<u32> {
        self.search(key).2
    }

    fn find_or_add(&mut self, key: &dyn Any) -> u32 {
        let (key, hash) = match self.search(key) {
            (_, _, Some(number)) => return number,
            (key, hash, None) => (key.clone(), hash),
        };
        let number = self.free.pop().unwrap_or(self.entries.len() as u32);
        let next_with_hash = self.first_with_hash.insert(hash, number);
        *super::at_or_default(&mut self.entries, number as usize) = Some(Entry {
            key,
            hash,
            next_with_hash,
        });
        number
    }

    fn remove(&mut self, number: u32) {
        let Some(Entry {
            hash,
            next_with_hash,
            ..
        }) = self.entries[number as usize]
        else {
            return;
        };
        let earlier = self
            .with_hash(hash)
            .take_while(|&other| other != number)
            .last();
        match (
            earlier.and_then(|earlier| self.entries[earlier as usize].as_mut()),
            next_with_hash,
        ) {
            (Some(earlier), next) => earlier.next_with_hash = next,
            (None, Some(next)) => _ = self.first_with_hash.insert(hash, next),
            (None, None) => _ = self.first_with_hash.remove(&hash),
        }
        self.free.push(number);
        drop(self.entries[number as usize].take());
    }

    fn numbers(&self) -> u32 {
        self.entries.len() as u32
    }
}

/// Hashes a hash to itself.
#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only a `u64` is hashed")
    }

    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

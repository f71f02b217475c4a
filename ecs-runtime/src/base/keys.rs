//! A number for each value that an indexed component has.
//!
//! A `HashMap` of the values would hash them again as it grows, and lose entries if a user's `Hash`
//! panicked there. This table keeps each hash, so a value is hashed once, before anything changes.

use std::any::Any;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;

use super::{HeldPanic, drop_each};

/// [`Keys`] of any type.
pub trait AnyKeys: Any + Send + Sync {
    /// If the key's `Hash`, `Eq` or `Clone` panics, nothing has changed.
    fn find_or_add(&mut self, key: &dyn Any) -> u32;

    /// Frees a number, if it is in use. The key's `Drop` runs last.
    fn remove(&mut self, number: u32);

    /// Every number is below this.
    fn numbers(&self) -> u32;

    fn clear(&mut self, panic: &mut HeldPanic);

    /// These must be clear, and if a key's `Clone` panics they must be cleared again.
    fn copy_from(&mut self, source: &dyn AnyKeys);
}

pub struct Keys<T> {
    hasher: RandomState,
    /// A key's bucket is the first that was vacant, from the one that its hash picks. Their count is
    /// a power of two, and at least half are vacant.
    buckets: Vec<Bucket>,
    /// By number: the key and its hash.
    entries: Vec<Option<(T, u32)>>,
    free: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Bucket {
    hash: u32,
    number: u32,
}

impl Bucket {
    const VACANT: Self = Self {
        hash: 0,
        number: u32::MAX,
    };

    #[inline]
    fn is_vacant(self) -> bool {
        self.number == Self::VACANT.number
    }
}

impl<T: Clone + Eq + Hash + Send + Sync + 'static> Keys<T> {
    pub fn boxed() -> Box<dyn AnyKeys> {
        Box::new(Self {
            hasher: RandomState::default(),
            buckets: vec![Bucket::VACANT; 8],
            entries: Vec::new(),
            free: Vec::new(),
        })
    }

    /// The number of a `T` among `Keys<T>`, for a caller that does not know `T` to be hashable.
    #[inline]
    pub fn find(keys: &dyn Any, key: &dyn Any) -> Option<u32> {
        keys.downcast_ref::<Self>()?
            .search(key.downcast_ref()?)
            .ok()
    }

    /// The key's number, or else its hash.
    #[inline]
    fn search(&self, key: &T) -> Result<u32, u32> {
        let hash = self.hasher.hash_one(key) as u32;
        let at = probe(&self.buckets, hash, |bucket| {
            bucket.hash == hash
                && matches!(&self.entries[bucket.number as usize], Some((known, _)) if known == key)
        });
        match self.buckets[at] {
            bucket if bucket.is_vacant() => Err(hash),
            bucket => Ok(bucket.number),
        }
    }
}

impl<T: Clone + Eq + Hash + Send + Sync + 'static> AnyKeys for Keys<T> {
    fn find_or_add(&mut self, key: &dyn Any) -> u32 {
        let key: &T = key.downcast_ref().expect("an index has one type of key");
        let (key, hash) = match self.search(key) {
            Ok(number) => return number,
            Err(hash) => (key.clone(), hash),
        };
        let number = self.free.pop().unwrap_or(self.numbers());
        *super::at_or_default(&mut self.entries, number as usize) = Some((key, hash));
        if self.buckets.len() < 2 * self.entries.len() {
            grow(&mut self.buckets);
        }
        occupy(&mut self.buckets, Bucket { hash, number });
        number
    }

    fn remove(&mut self, number: u32) {
        if let Some((_, hash)) = self.entries[number as usize] {
            vacate(&mut self.buckets, Bucket { hash, number });
            self.free.push(number);
            drop(self.entries[number as usize].take());
        }
    }

    fn numbers(&self) -> u32 {
        self.entries.len() as u32
    }

    fn clear(&mut self, panic: &mut HeldPanic) {
        self.buckets.fill(Bucket::VACANT);
        self.free.clear();
        drop_each(&mut self.entries, panic);
    }

    fn copy_from(&mut self, source: &dyn AnyKeys) {
        let source: &dyn Any = source;
        let source: &Self = source.downcast_ref().expect("an index has one type of key");
        self.entries.extend_from_slice(&source.entries);
        self.hasher.clone_from(&source.hasher);
        self.buckets.clone_from(&source.buckets);
        self.free.clone_from(&source.free);
    }
}

/// From the bucket that the hash picks, the first that is wanted or vacant.
#[inline]
fn probe(buckets: &[Bucket], hash: u32, is_wanted: impl Fn(Bucket) -> bool) -> usize {
    let mask = buckets.len() - 1;
    let mut at = hash as usize & mask;
    while !buckets[at].is_vacant() && !is_wanted(buckets[at]) {
        at = (at + 1) & mask;
    }
    at
}

fn occupy(buckets: &mut [Bucket], new: Bucket) {
    buckets[probe(buckets, new.hash, |_| false)] = new;
}

fn grow(buckets: &mut Vec<Bucket>) {
    let larger = vec![Bucket::VACANT; 2 * buckets.len()];
    for bucket in std::mem::replace(buckets, larger) {
        if !bucket.is_vacant() {
            occupy(buckets, bucket);
        }
    }
}

/// A search stops at a vacant bucket, so each later one that the gap would cut off moves back into it.
fn vacate(buckets: &mut [Bucket], old: Bucket) {
    let mask = buckets.len() - 1;
    let mut gap = probe(buckets, old.hash, |bucket| bucket.number == old.number);
    let mut at = (gap + 1) & mask;
    while !buckets[at].is_vacant() {
        let distance_from = |start: usize| at.wrapping_sub(start) & mask;
        if distance_from(buckets[at].hash as usize) >= distance_from(gap) {
            buckets[gap] = buckets[at];
            gap = at;
        }
        at = (at + 1) & mask;
    }
    buckets[gap] = Bucket::VACANT;
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    /// Eight values share each hash, so that runs of buckets meet and wrap around.
    #[derive(Clone, PartialEq, Eq)]
    struct Crowded(u16);

    impl Hash for Crowded {
        fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
            (self.0 / 8).hash(state);
        }
    }

    #[test]
    fn it_agrees_with_a_hash_map() {
        let mut rng = fastrand::Rng::with_seed(1);
        for range in [4, 30, 300] {
            let (mut keys, mut expected) = (Keys::<Crowded>::boxed(), HashMap::new());
            for _ in 0..2000 {
                let value = rng.u16(..range);
                if rng.bool() {
                    let number = keys.find_or_add(&Crowded(value));
                    assert_eq!(*expected.entry(value).or_insert(number), number);
                } else if let Some(number) = expected.remove(&value) {
                    keys.remove(number);
                }
                for value in 0..range {
                    let found = Keys::<Crowded>::find(&*keys, &Crowded(value));
                    assert_eq!(found, expected.get(&value).copied());
                }
            }
            assert!(keys.numbers() <= range.into());
        }
    }
}

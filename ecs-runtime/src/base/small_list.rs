//! A fixed list that usually has one item.

use std::ops::Deref;
use std::slice;

/// A single item is held in place, which saves each run of a system a cache line to fetch.
pub enum SmallList<T> {
    One(T),
    Other(Box<[T]>),
}

impl<T> From<Vec<T>> for SmallList<T> {
    fn from(items: Vec<T>) -> Self {
        match <[T; 1]>::try_from(items) {
            Ok([item]) => Self::One(item),
            Err(items) => Self::Other(items.into()),
        }
    }
}

impl<T> Deref for SmallList<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::One(item) => slice::from_ref(item),
            Self::Other(items) => {
                std::hint::cold_path();
                items
            }
        }
    }
}

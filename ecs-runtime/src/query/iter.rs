//! Queries as iterators.

use std::iter::FusedIterator;
use std::marker::PhantomData;

use super::cursor::Cursor;
use super::{Query, QueryData, QueryFilter};
use crate::declare::Archetype;

/// The iterator of [`Query::iter`].
#[must_use = "iterators are lazy"]
pub struct Iter<'w, 'q, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> {
    cursor: Cursor<'w, A, D, F>,
    query: PhantomData<&'q &'w ()>,
}

impl<'w, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> Iter<'w, '_, A, D, F> {
    #[inline(always)]
    pub(super) fn new(cursor: Cursor<'w, A, D, F>) -> Self {
        Self {
            cursor,
            query: PhantomData,
        }
    }
}

/// The iterator of [`Query::iter_mut`].
#[must_use = "iterators are lazy"]
pub struct IterMut<'w, A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> {
    cursor: Cursor<'w, A, D, F>,
}

macro_rules! iterator {
    ($name:ident<$($life:lifetime),*>, $item:ident, $fetch:ident, $writes:literal) => {
        impl<$($life,)* A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> Iterator for $name<$($life,)* A, D, F> {
            type Item = D::$item<$($life),*>;

            #[inline(always)]
            fn next(&mut self) -> Option<Self::Item> {
                let (columns, row) = self.cursor.advance($writes)?;
                // SAFETY: the row matches, comes only once, and the query is borrowed accordingly.
                Some(unsafe { D::$fetch(columns, row) })
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.cursor.size_hint()
            }

            #[inline]
            fn fold<B, G: FnMut(B, Self::Item) -> B>(self, start: B, mut f: G) -> B {
                self.cursor.fold($writes, start, |folded, columns, row| {
                    // SAFETY: as in `next`.
                    f(folded, unsafe { D::$fetch(columns, row) })
                })
            }
        }

        impl<$($life,)* A: ?Sized, D: QueryData<A>, F: QueryFilter<A>> FusedIterator for $name<$($life,)* A, D, F> {}
    };
}

iterator!(Iter<'w, 'q>, ReadItem, read, false);
iterator!(IterMut<'w>, Item, fetch, true);

impl<'w, A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> IntoIterator
    for Query<'w, A, D, F>
{
    type Item = D::Item<'w>;
    type IntoIter = IterMut<'w, A, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        IterMut {
            cursor: Cursor::new(self.source, true),
        }
    }
}

impl<'w, 'q, A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> IntoIterator
    for &'q Query<'w, A, D, F>
{
    type Item = D::ReadItem<'w, 'q>;
    type IntoIter = Iter<'w, 'q, A, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'q, A: Archetype + ?Sized, D: QueryData<A>, F: QueryFilter<A>> IntoIterator
    for &'q mut Query<'_, A, D, F>
{
    type Item = D::Item<'q>;
    type IntoIter = IterMut<'q, A, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

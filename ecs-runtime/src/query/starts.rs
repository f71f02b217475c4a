//! The short way into a table whose rows all match, and which a query remembers if it has only one.

use std::ptr;

use crate::declare::Component;
use crate::storage::{Table, Values};

const REMEMBERED: usize = 4;

/// Where the values of a query's first few components start, in the order in which it asks.
#[derive(Clone, Copy)]
pub struct Starts {
    list: [*mut u8; REMEMBERED],
    next: usize,
    is_filled: bool,
}

impl Starts {
    pub(super) const UNKNOWN: Self = Self {
        list: [ptr::null_mut(); REMEMBERED],
        next: 0,
        is_filled: false,
    };

    /// As [`Table::simple_values`], which it asks only for what it does not have.
    #[inline(always)]
    pub(super) fn next<T: Component>(&mut self, table: &Table) -> Option<Values<T>> {
        if self.next == REMEMBERED {
            return table.simple_values();
        }
        let start = &mut self.list[self.next];
        self.next += 1;
        if !self.is_filled {
            *start = some!(table.simple_values::<T>()).start.cast();
        }
        Some(Values::dense(start.cast()))
    }
}

/// A query's only table, which it has opened the short way. A lookup then needs only the slot.
#[derive(Clone, Copy)]
pub(super) struct OnlyTable<'w> {
    pub table: &'w Table,
    pub position: u32,
    list: [*mut u8; REMEMBERED],
}

// SAFETY: it holds only what the query could find through its storage, on any thread.
unsafe impl Send for OnlyTable<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for OnlyTable<'_> {}

impl<'w> OnlyTable<'w> {
    #[inline(always)]
    pub fn new(table: &'w Table, position: u32, Starts { list, .. }: Starts) -> Self {
        Self {
            table,
            position,
            list,
        }
    }

    /// For opening the same table again, with the same terms.
    #[inline(always)]
    pub fn starts(&self) -> Starts {
        Starts {
            list: self.list,
            next: 0,
            is_filled: true,
        }
    }
}

//! The entities under each key of an index, as doubly linked lists of their slots.
//!
//! Slots never move, so nothing here changes when a row does. In a relation, the number of a chain
//! is the slot of its target, which makes the chains a graph: each member is a child of that slot.

use std::iter::successors;

/// No slot has this index.
const NONE: u32 = u32::MAX;

pub(super) struct Chains {
    /// By slot.
    links: Vec<Link>,
    /// By slot: the one before it in its chain. A walk never reads this, and is quicker for having
    /// links of 8 bytes.
    previous: Vec<u32>,
    /// By chain.
    ends: Vec<Ends>,
}

#[derive(Clone, Copy)]
struct Link {
    chain: u32,
    next: u32,
}

#[derive(Clone, Copy)]
struct Ends {
    first: u32,
    last: u32,
}

const UNLINKED: Link = Link {
    chain: NONE,
    next: NONE,
};
const NO_ENDS: Ends = Ends {
    first: NONE,
    last: NONE,
};

#[inline]
fn some(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}

impl Chains {
    pub const EMPTY: Self = Self {
        links: Vec::new(),
        previous: Vec::new(),
        ends: Vec::new(),
    };

    pub fn copy_from(&mut self, source: &Self) {
        self.links.clone_from(&source.links);
        self.previous.clone_from(&source.previous);
        self.ends.clone_from(&source.ends);
    }

    #[inline]
    fn link(&self, slot: u32) -> Link {
        self.links.get(slot as usize).copied().unwrap_or(UNLINKED)
    }

    #[inline]
    pub fn chain_of(&self, slot: u32) -> Option<u32> {
        some(self.link(slot).chain)
    }

    #[inline]
    pub fn first(&self, chain: u32) -> Option<u32> {
        some(self.ends.get(chain as usize)?.first)
    }

    /// `first`, and the slots after it in its chain.
    #[inline]
    pub fn from(&self, first: Option<u32>) -> impl Iterator<Item = u32> + Clone {
        successors(first, |&slot| some(self.link(slot).next))
    }

    /// Every slot that is in a chain, chain by chain. The order of chains is that of their first
    /// slots, so it does not depend on their numbers.
    pub fn all(&self) -> impl Iterator<Item = u32> {
        let links = (0..).zip(self.links.iter().zip(&self.previous));
        let firsts = links.filter(|&(_, (link, &previous))| link.chain != NONE && previous == NONE);
        firsts.flat_map(|(first, _)| self.from(Some(first)))
    }

    /// Puts a slot that is in no chain at the end of one.
    #[inline]
    pub fn append(&mut self, slot: u32, chain: u32) {
        if slot as usize >= self.links.len() || chain as usize >= self.ends.len() {
            self.grow(slot, chain);
        }
        let ends = &mut self.ends[chain as usize];
        let previous = std::mem::replace(&mut ends.last, slot);
        match some(previous) {
            Some(previous) => self.links[previous as usize].next = slot,
            None => ends.first = slot,
        }
        self.links[slot as usize] = Link { chain, next: NONE };
        self.previous[slot as usize] = previous;
    }

    /// Makes room for the slot and the chain, and for some that follow.
    #[cold]
    fn grow(&mut self, slot: u32, chain: u32) {
        // `NONE` stays out of bounds.
        let room = |len: usize, index: u32| len.max((index | 63).saturating_add(1) as usize);
        self.links.resize(room(self.links.len(), slot), UNLINKED);
        self.previous.resize(self.links.len(), NONE);
        self.ends.resize(room(self.ends.len(), chain), NO_ENDS);
    }

    /// Takes each slot out of a chain, in order, and visits it.
    #[inline(always)]
    pub fn empty(&mut self, chain: u32, mut visit: impl FnMut(u32)) {
        let Some(mut slot) = self.first(chain) else {
            return;
        };
        self.ends[chain as usize] = NO_ENDS;
        while slot != NONE {
            let link = std::mem::replace(&mut self.links[slot as usize], UNLINKED);
            visit(slot);
            slot = link.next;
        }
    }

    /// Takes a slot out of its chain, if it is in one. Returns the chain if that is now empty.
    #[inline(always)]
    pub fn remove(&mut self, slot: u32) -> Option<u32> {
        let Link { chain, next } = self.link(slot);
        let ends = &mut self.ends[some(chain)? as usize];
        self.links[slot as usize] = UNLINKED;
        let previous = self.previous[slot as usize];
        match some(previous) {
            Some(previous) => self.links[previous as usize].next = next,
            None => ends.first = next,
        }
        match some(next) {
            Some(next) => self.previous[next as usize] = previous,
            None => ends.last = previous,
        }
        (ends.first == NONE).then_some(chain)
    }

    /// In an acyclic relation: the slot's target, that one's target, and so on.
    #[inline]
    pub fn ancestors(&self, slot: Option<u32>) -> impl Iterator<Item = u32> + Clone {
        successors(slot, |&slot| self.chain_of(slot)).skip(1)
    }

    /// In an acyclic relation: all that lead to `root`, depth first.
    #[inline]
    pub fn descendants(&self, root: Option<u32>) -> Descendants<'_> {
        Descendants {
            links: &self.links,
            ends: &self.ends,
            root: root.unwrap_or(NONE),
            next: root.and_then(|root| self.first(root)).unwrap_or(NONE),
        }
    }

    /// In an acyclic relation: whether `target` is `source` or one of its descendants.
    ///
    /// If it is, the way up from it is no longer than `source` has descendants. So a long chain costs
    /// little to build from either end.
    pub fn would_close_cycle(&self, source: u32, target: u32) -> bool {
        let mut way_up = self
            .ancestors(Some(target))
            .zip(self.descendants(Some(source)));
        source == target || way_up.any(|(ancestor, _)| ancestor == source)
    }
}

/// A walk through a tree. It needs no stack, since each slot knows its parent.
#[derive(Clone)]
pub(super) struct Descendants<'a> {
    links: &'a [Link],
    ends: &'a [Ends],
    root: u32,
    next: u32,
}

impl Iterator for Descendants<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let slot = self.next;
        if slot as usize >= self.links.len() {
            return None;
        }
        if (slot as usize) < self.ends.len() && self.ends[slot as usize].first != NONE {
            self.next = self.ends[slot as usize].first;
            return Some(slot);
        }
        let mut link = &self.links[slot as usize];
        // Siblings that were spawned together have consecutive slots. The CPU guesses this branch,
        // and so need not wait for each link before it loads the next. As a comparison with
        // `slot + 1`, the optimiser would go on with the loaded value.
        if link.next.wrapping_sub(slot) == 1 {
            self.next = slot + 1;
            return Some(slot);
        }
        std::hint::cold_path();
        while link.next == NONE && link.chain != self.root {
            link = &self.links[link.chain as usize];
        }
        self.next = link.next;
        Some(slot)
    }
}

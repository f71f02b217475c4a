//! The archetypes of one manifest, indexed so that judging a query does not scan them all.

use super::{FlatArchetype, FlatQuery, Key};

/// One cell of a hash chain. `next` counts from 1, and 0 ends the chain.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    key: Key,
    position: usize,
    next: usize,
}

impl Link {
    pub const EMPTY: Self = Self {
        key: 0,
        position: 0,
        next: 0,
    };
}

/// Maps each ancestor and each component to the archetypes that have it, in manifest order.
///
/// Where a component and an archetype share a key, a chain lists the archetypes of both. So a chain
/// only narrows the search, and the caller still tests each candidate.
#[derive(Clone, Copy, Debug)]
pub struct Registry<'a> {
    pub archetypes: &'a [FlatArchetype<'a>],
    /// The first half holds the heads of the chains, the second half their cells.
    pub links: &'a [Link],
}

impl<'a> Registry<'a> {
    /// How many links [`Registry::index`] needs.
    pub const fn links_for(archetypes: &[FlatArchetype<'_>]) -> usize {
        let mut cells = 1;
        each!(archetype in archetypes => cells += archetype.lineage.len() + archetype.members.len());
        2 * cells
    }

    /// Fills links that start out empty.
    pub const fn index(mut archetypes: &[FlatArchetype<'_>], links: &mut [Link]) {
        let mut free = links.len() / 2;
        while let [earlier @ .., archetype] = archetypes {
            let position = earlier.len();
            each!(ancestor in archetype.lineage => prepend(links, &mut free, *ancestor, position));
            each!(member in archetype.members => prepend(links, &mut free, member.component, position));
            archetypes = earlier;
        }
    }

    /// At least the archetypes that have this ancestor or component.
    pub const fn having(&self, key: Key) -> Candidates<'a> {
        Candidates {
            registry: *self,
            key: Some(key),
            next: self.links[head(self.links, key)].next,
            position: 0,
        }
    }

    /// At least the archetypes that the query can match.
    pub const fn candidates(&self, query: &FlatQuery<'_>) -> Candidates<'a> {
        if let Some(binding) = &query.binding {
            self.having(binding.key)
        } else if let Some(component) = query.first_demand() {
            self.having(component.ty.key)
        } else {
            Candidates {
                registry: *self,
                key: None,
                next: 0,
                position: 0,
            }
        }
    }

    /// Whether some archetype of the manifest is, or extends, this one.
    pub const fn has_any(&self, archetype: Key) -> bool {
        let mut candidates = self.having(archetype);
        while let Some(candidate) = candidates.advance() {
            if candidate.is(archetype) {
                return true;
            }
        }
        false
    }

    /// Where the manifest first lists the archetype.
    pub const fn position(&self, archetype: Key) -> Option<usize> {
        let mut candidates = self.having(archetype);
        while let Some(candidate) = candidates.advance() {
            if candidate.key == archetype {
                return Some(candidates.position);
            }
        }
        None
    }
}

const fn head(links: &[Link], key: Key) -> usize {
    (key % (links.len() / 2) as u64) as usize
}

const fn prepend(links: &mut [Link], free: &mut usize, key: Key, position: usize) {
    let head = head(links, key);
    links[*free] = Link {
        key,
        position,
        next: links[head].next,
    };
    *free += 1;
    links[head].next = *free;
}

/// Some of a manifest's archetypes, in its order.
#[derive(Debug)]
pub struct Candidates<'a> {
    registry: Registry<'a>,
    /// The key of the chain that it follows. `None` for all archetypes.
    key: Option<Key>,
    next: usize,
    /// Where the manifest lists the one that `advance` gave last.
    pub position: usize,
}

impl<'a> Candidates<'a> {
    pub const fn advance(&mut self) -> Option<&'a FlatArchetype<'a>> {
        let Registry { archetypes, links } = self.registry;
        let Some(key) = self.key else {
            (self.position, self.next) = (self.next, self.next + 1);
            return if self.position < archetypes.len() {
                Some(&archetypes[self.position])
            } else {
                None
            };
        };
        while self.next != 0 {
            let link = &links[self.next - 1];
            self.next = link.next;
            if link.key == key {
                self.position = link.position;
                return Some(&archetypes[link.position]);
            }
        }
        None
    }
}

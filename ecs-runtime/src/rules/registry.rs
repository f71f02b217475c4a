//! The archetypes of one manifest, indexed so that judging a query does not scan them all.

use super::{Pattern, Shape};

/// One cell of a hash chain. `next` counts from 1, and 0 ends the chain.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    id: u64,
    archetype: usize,
    next: usize,
}

impl Link {
    pub const EMPTY: Self = Self {
        id: 0,
        archetype: 0,
        next: 0,
    };
}

/// Maps each ancestor and each component to the archetypes that have it, in manifest order.
///
/// Where a component and an archetype share a number, a chain lists the archetypes of both. So a
/// chain only narrows the search, and the caller still tests each candidate.
#[derive(Clone, Copy, Debug)]
pub struct Registry<'a> {
    pub shapes: &'a [Shape<'a>],
    /// The first half holds the heads of the chains, the second half their cells.
    pub links: &'a [Link],
}

impl<'a> Registry<'a> {
    /// How many links [`Registry::index`] needs.
    pub const fn links_for(mut shapes: &[Shape<'_>]) -> usize {
        let mut cells = 1;
        while let [shape, rest @ ..] = shapes {
            cells += shape.lineage.len() + shape.members.len();
            shapes = rest;
        }
        2 * cells
    }

    /// Fills links that start out empty.
    pub const fn index(mut shapes: &[Shape<'_>], links: &mut [Link]) {
        let mut free = links.len() / 2;
        while let [earlier @ .., shape] = shapes {
            let archetype = earlier.len();
            let mut lineage = shape.lineage;
            while let [id, rest @ ..] = lineage {
                prepend(links, &mut free, *id, archetype);
                lineage = rest;
            }
            let mut members = shape.members;
            while let [member, rest @ ..] = members {
                prepend(links, &mut free, member.component, archetype);
                members = rest;
            }
            shapes = earlier;
        }
    }

    /// At least the archetypes that have this ancestor or component.
    pub const fn having(&self, id: u64) -> Candidates<'a> {
        Candidates::Chain {
            links: self.links,
            id,
            next: self.links[head(self.links, id)].next,
        }
    }

    /// At least the archetypes that the query can match.
    pub const fn candidates(&self, query: &Pattern<'_>) -> Candidates<'a> {
        if let Some(binding) = &query.binding {
            return self.having(binding.id);
        }
        let mut terms = query.terms;
        while let [term, rest @ ..] = terms {
            if term.group == 0 && term.kind.demands() {
                return self.having(term.component);
            }
            terms = rest;
        }
        Candidates::All {
            next: 0,
            end: self.shapes.len(),
        }
    }

    pub const fn contains(&self, archetype: u64) -> bool {
        self.position(archetype).is_some()
    }

    /// Where the manifest first lists the archetype.
    pub const fn position(&self, archetype: u64) -> Option<usize> {
        let mut candidates = self.having(archetype);
        while let Some(position) = candidates.advance() {
            if self.shapes[position].id == archetype {
                return Some(position);
            }
        }
        None
    }
}

const fn head(links: &[Link], id: u64) -> usize {
    (id % (links.len() / 2) as u64) as usize
}

const fn prepend(links: &mut [Link], free: &mut usize, id: u64, archetype: usize) {
    let head = head(links, id);
    links[*free] = Link {
        id,
        archetype,
        next: links[head].next,
    };
    *free += 1;
    links[head].next = *free;
}

/// Positions in the manifest's list of archetypes.
#[derive(Debug)]
pub enum Candidates<'a> {
    All {
        next: usize,
        end: usize,
    },
    Chain {
        links: &'a [Link],
        id: u64,
        next: usize,
    },
}

impl Candidates<'_> {
    pub const fn advance(&mut self) -> Option<usize> {
        match self {
            Self::All { next, end } if *next < *end => {
                *next += 1;
                Some(*next - 1)
            }
            Self::All { .. } => None,
            Self::Chain { links, id, next } => {
                while *next != 0 {
                    let link = &links[*next - 1];
                    *next = link.next;
                    if link.id == *id {
                        return Some(link.archetype);
                    }
                }
                None
            }
        }
    }
}

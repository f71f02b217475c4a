//! The relations of a world's archetypes, and what they do when an entity goes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{Survey, World};

/// One relation of one archetype.
#[derive(Clone, Copy)]
pub struct Link {
    pub holder: usize,
    pub relation: usize,
    /// `None` for an erased handle, which can lead to any entity.
    pub target: Option<usize>,
    /// Whether the holder is despawned when its target goes. Otherwise it only loses the relation.
    pub despawns: bool,
}

impl Survey<'_> {
    /// The archetype's relations, inherited ones too.
    pub fn links(&self, holder: usize) -> Vec<Link> {
        let (program, mut seen) = (self.program, BTreeSet::new());
        let members = program.members(holder).into_iter();
        let links = members.filter_map(|(_, member)| {
            Some(Link {
                holder,
                relation: member.component,
                target: program.components[member.component].relation?.target,
                despawns: program.goes_with_target(member),
            })
        });
        links.filter(|link| seen.insert(link.relation)).collect()
    }

    /// The links that can act when an entity of one of these archetypes is despawned, directly or
    /// because another was despawned in turn. The nearest come first.
    pub fn consequences(
        &self,
        world: &World<'_>,
        gone: impl IntoIterator<Item = usize>,
    ) -> Vec<Link> {
        let mut by_target = BTreeMap::<_, Vec<_>>::new();
        for link in world.archetypes.iter().flat_map(|&each| self.links(each)) {
            by_target.entry(link.target).or_default().push(link);
        }
        let (mut gone, mut acting) = (VecDeque::from_iter(gone), Vec::new());
        while let Some(archetype) = gone.pop_front() {
            let lineage = self.program.lineage(archetype).into_iter().rev();
            for target in lineage.map(Some).chain([None]) {
                // Each link is taken out as it acts, so a cycle ends.
                for link in by_target.remove(&target).unwrap_or_default() {
                    gone.extend(link.despawns.then_some(link.holder));
                    acting.push(link);
                }
            }
        }
        acting
    }
}

//! Which items a short name does not identify.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::program::{Item, Manifest, Program};

/// The paths of the items whose short name another of the same world also has.
pub fn ambiguous(program: &Program) -> BTreeSet<&str> {
    let manifests = program.manifests.iter();
    let mut paths = namesakes(manifests.clone().map(|manifest| &manifest.item));
    paths.extend(manifests.flat_map(|manifest| ambiguous_in(program, manifest)));
    paths
}

fn ambiguous_in<'a>(program: &'a Program, manifest: &Manifest) -> BTreeSet<&'a str> {
    let systems = program.scheduled(manifest);
    let queries = || systems.iter().flat_map(|&system| program.queries(system));

    let listed = manifest.archetypes.iter().map(|listed| listed.index);
    let queried = queries().flat_map(|(_, query)| query.binding.iter().chain(&query.except));
    let members = listed.clone().flat_map(|each| program.members(each));
    let targets = members.filter_map(|(_, member)| program.target_of(member.component));
    let named: BTreeSet<_> = listed.chain(queried.copied()).chain(targets).collect();
    let ancestors = named.into_iter().flat_map(|each| program.lineage(each));
    let ancestors: BTreeSet<_> = ancestors.collect();
    let archetypes = ancestors.iter().map(|&index| &program.archetypes[index]);

    let members = archetypes.clone().flat_map(|archetype| &archetype.members);
    let terms = queries().flat_map(|(_, query)| &query.terms);
    let components = members.map(|member| member.component);
    let components = components.chain(terms.map(|term| term.component));

    let components = components.map(|index| &program.components[index].item);
    let systems = systems.iter().map(|&index| &program.systems[index].item);
    let mut paths = namesakes(archetypes.map(|archetype| &archetype.item));
    paths.extend(namesakes(components));
    paths.extend(namesakes(systems));
    paths
}

/// The paths of the items that share a short name with another.
pub fn namesakes<'a>(items: impl Iterator<Item = &'a Item>) -> BTreeSet<&'a str> {
    let mut paths = BTreeMap::<_, BTreeSet<_>>::new();
    for item in items {
        let alike = paths.entry(&item.name).or_default();
        alike.insert(item.path.as_str());
    }
    paths.retain(|_, alike| alike.len() > 1);
    paths.into_values().flatten().collect()
}

//! Finds the members that no query names, for `dead_optional` and `unused_component`.

use std::collections::{BTreeMap, BTreeSet};

use super::{Finding, Place};
use crate::survey::{Survey, World};
use contracts_model::program::Member;
use contracts_model::rules::Verdict;

/// A declaration that is unnamed in every world that has it.
pub struct Unnamed<'a> {
    pub owner: usize,
    pub member: &'a Member,
    pub worlds: Vec<&'a World<'a>>,
    /// Whether the host looks at it, or some code calls its accessor.
    is_used_elsewhere: bool,
}

pub fn unnamed<'a>(survey: &'a Survey<'a>, required: bool) -> Vec<Unnamed<'a>> {
    let program = survey.program;
    // By place, since a module that two targets share is compiled to two sets of types.
    let mut declarations = BTreeMap::new();
    let mut alive = BTreeSet::new();
    for world in &survey.worlds {
        let named = named_in(survey, world);
        let elsewhere = used_elsewhere(survey, world);
        let owners: BTreeSet<_> = world
            .archetypes
            .iter()
            .flat_map(|&each| program.lineage(each))
            .collect();
        for owner in owners {
            let archetype = &program.archetypes[owner];
            for member in archetype
                .members
                .iter()
                .filter(|member| member.required == required)
            {
                let key = (
                    Place::within(&archetype.item, member.span),
                    &archetype.item.name,
                    &member.accessor,
                );
                let is_among = |uses: &Uses| {
                    let mut users = uses.get(&member.component).into_iter().flatten();
                    users.any(|&user| survey.is_under(user, Some(owner)))
                };
                if is_among(&named) || !survey.coverage.knows_users_of(&archetype.item) {
                    alive.insert(key.clone());
                }
                let entry = declarations.entry(key).or_insert(Unnamed {
                    owner,
                    member,
                    worlds: Vec::new(),
                    is_used_elsewhere: false,
                });
                entry.worlds.push(world);
                entry.is_used_elsewhere |= is_among(&elsewhere);
            }
        }
    }
    declarations.retain(|key, _| !alive.contains(key));
    declarations.into_values().collect()
}

/// For each component, the archetypes on which it is used.
type Uses = BTreeMap<usize, BTreeSet<usize>>;

/// What the host looks at, and what accessors are called for, going by the compiled code.
fn used_elsewhere(survey: &Survey<'_>, world: &World<'_>) -> Uses {
    let mut used = Uses::new();
    for &(handle, component) in world
        .host
        .iter()
        .flat_map(|host| host.inspected.union(&host.viewed))
    {
        let registered = world
            .archetypes
            .iter()
            .filter(|&&each| survey.is_under(each, handle));
        used.entry(component).or_default().extend(registered);
    }
    used
}

/// What the queries of systems name.
fn named_in(survey: &Survey<'_>, world: &World<'_>) -> Uses {
    let mut named = Uses::new();
    for surveyed in &world.queries {
        let binding = surveyed.query.binding;
        let archetypes = match surveyed.verdict {
            Verdict::Sound | Verdict::Unsatisfiable => surveyed.matches.clone(),
            // That mistake has its own finding. Once it is mended, these may match.
            Verdict::Unregistered | Verdict::Undeclared => {
                let registered = world.archetypes.iter().copied();
                registered
                    .filter(|&each| survey.is_under(each, binding))
                    .chain(binding)
                    .collect()
            }
        };
        for component in survey.named_components(surveyed).into_keys() {
            named.entry(component).or_default().extend(&archetypes);
        }
    }
    named
}

impl Unnamed<'_> {
    pub fn place(&self, survey: &Survey<'_>) -> Place {
        Place::within(
            &survey.program.archetypes[self.owner].item,
            self.member.span,
        )
    }

    /// Lets a use outside the systems' queries refute the finding, and a waiver on the member, its
    /// archetype or a manifest that has it cover it.
    pub fn excusable(&self, survey: &Survey<'_>, finding: Finding) -> Finding {
        let program = survey.program;
        let finding = finding
            .refuted_if(self.is_used_elsewhere)
            .unless_the_host("reads it", survey, &self.worlds)
            .waivable_on(&program.archetypes[self.owner].item, &self.member.waivers)
            .waivable_on_archetype(program, self.owner);
        self.worlds.iter().fold(finding, |finding, world| {
            finding.waivable_on_manifest(world)
        })
    }
}

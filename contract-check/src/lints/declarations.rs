//! Finds the members that no query names, for `dead_optional` and `unused_component`.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::program::Member;
use contracts_model::rules::Verdict;
use contracts_model::verify::Violation;

use super::{Finding, Lint, Place};
use crate::survey::{Survey, World};

/// A member that no query names, in any world that has it.
pub struct Unnamed<'a> {
    /// The archetype that declares it.
    owner: usize,
    pub member: &'a Member,
    pub worlds: Vec<&'a World<'a>>,
    /// Whether the host looks at it, or some code calls its accessor.
    is_used_elsewhere: bool,
}

/// Those among the required members, or among the optional ones. A relation that despawns its
/// entity acts by itself, and needs no query.
pub fn unnamed<'a>(survey: &'a Survey<'a>, required: bool) -> Vec<Unnamed<'a>> {
    let program = survey.program;
    // By place, since a module that two targets share is compiled to two sets of types.
    let mut declarations = BTreeMap::new();
    let mut alive = BTreeSet::new();
    for world in &survey.worlds {
        let named = named_in(survey, world);
        let elsewhere = used_elsewhere(survey, world);
        let owners = world.archetypes.iter().flat_map(|&it| program.lineage(it));
        for owner in BTreeSet::from_iter(owners) {
            let archetype = &program.archetypes[owner];
            let members = archetype.members.iter();
            for member in members.filter(|member| member.required == required) {
                let place = Place::within(&archetype.item, member.span);
                let key = (place, &archetype.item.name, &member.accessor);
                let is_among = |uses: &Uses| {
                    let mut users = uses.get(&member.component).into_iter().flatten();
                    users.any(|&user| survey.is_under(user, Some(owner)))
                };
                if is_among(&named)
                    || program.goes_with_target(member)
                    || !survey.coverage.knows_users_of(&archetype.item)
                {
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
    let hosts = world.host.iter();
    for &(handle, component) in hosts.flat_map(|host| host.inspected.union(&host.viewed)) {
        let registered = survey.registered_under(world, handle);
        used.entry(component).or_default().extend(registered);
    }
    used
}

/// What the queries of systems name.
fn named_in(survey: &Survey<'_>, world: &World<'_>) -> Uses {
    let mut named = Uses::new();
    for surveyed in &world.queries {
        let binding = surveyed.query.binding;
        let is_waived = || {
            let violation = Violation::Unsatisfiable { at: surveyed.at };
            let mut mistakes = world.mistakes.iter();
            mistakes.any(|each| each.violation == violation && !each.waivers.is_empty())
        };
        let archetypes = match surveyed.verdict {
            Verdict::Sound => surveyed.matches.clone(),
            Verdict::Unsatisfiable if is_waived() => Vec::new(),
            // That mistake has its own finding. Once it is mended, these may match.
            Verdict::Unregistered | Verdict::Undeclared | Verdict::Unsatisfiable => {
                let registered = survey.registered_under(world, binding);
                registered.into_iter().chain(binding).collect()
            }
        };
        for component in survey.named_components(surveyed).into_keys() {
            named.entry(component).or_default().extend(&archetypes);
        }
    }
    named
}

/// How to do without a member of `owner`. A group needs two states.
pub fn how_to_remove(survey: &Survey<'_>, owner: usize, member: &Member) -> String {
    match member.one_of.as_deref() {
        None => "remove it".to_owned(),
        Some(group) if survey.program.groups(owner)[group].len() > 2 => {
            format!("take it out of the group `{group}`")
        }
        Some(group) => format!("remove it, and take `#[one_of({group})]` off the other state"),
    }
}

impl Unnamed<'_> {
    /// "`Target` of `Ship`".
    pub fn name(&self, survey: &Survey<'_>) -> String {
        let component = survey.component(self.member.component);
        format!("`{component}` of `{}`", survey.archetype(self.owner))
    }

    /// A finding at the member. A use outside the systems' queries refutes it, and a waiver on the
    /// member, its archetype or a manifest that has it covers it.
    pub fn finding(
        &self,
        survey: &Survey<'_>,
        lint: &'static Lint,
        message: String,
        label: &str,
    ) -> Finding {
        let program = survey.program;
        let place = Place::within(&program.archetypes[self.owner].item, self.member.span);
        let otherwise = how_to_remove(survey, self.owner, self.member);
        let finding = Finding::new(lint, message, place, label)
            .help(format!("query it in a system, or {otherwise}"))
            .refuted_if(self.is_used_elsewhere)
            .unless_the_host("reads it", survey, &self.worlds)
            .waivable_on(&program.archetypes[self.owner].item, &self.member.waivers)
            .waivable_on_archetype(program, self.owner);
        let worlds = self.worlds.iter().copied();
        worlds.fold(finding, Finding::waivable_on_manifest)
    }
}

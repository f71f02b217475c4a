//! The entities that a program can ever hold, for `never_spawned` and `never_attached`.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::rules::{MemberKind, Verdict};

use super::Finding;
use crate::subject::Reach;
use crate::survey::{Survey, SurveyedQuery, World};

/// For each archetype that can have entities, the components that they can have.
pub type Population = BTreeMap<usize, BTreeSet<usize>>;

const LOADS: &str = "a loaded save is taken to hold only what these binaries can make; \
                     waive the lint if another program writes it";

/// Gives `judge` each sound query of each world whose program is wholly known.
pub fn judge_queries(
    survey: &Survey<'_>,
    judge: fn(&Survey<'_>, &SurveyedQuery<'_>, &Population) -> Option<Finding>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for world in &survey.worlds {
        let Some(reach) = world.reach else { continue };
        let population = population(survey, world, reach);
        let queries = world.queries.iter();
        for surveyed in queries.filter(|each| each.verdict == Verdict::Sound) {
            let Some(mut finding) = judge(survey, surveyed, &population) else {
                continue;
            };
            for &archetype in surveyed.matches.iter().chain(&surveyed.query.binding) {
                finding = finding.waivable_on_archetype(survey.program, archetype);
            }
            finding = finding
                .waivable_on_system(survey.program, surveyed.at.system)
                .with_way_out(survey, world, surveyed.at.system);
            findings.push(judged_in(finding, world));
        }
    }
    findings
}

/// Says what a finding about this world's entities rests on, and lets its manifest waive it.
pub fn judged_in(finding: Finding, world: &World<'_>) -> Finding {
    let finding = finding
        .waivable_on_manifest(world)
        .judged_on_binaries_of(world);
    match world.host {
        Some(host) if host.loads => finding.note(LOADS),
        _ => finding,
    }
}

pub fn population(survey: &Survey<'_>, world: &World<'_>, reach: &Reach) -> Population {
    let mut made = reach.spawned.clone();
    made.extend(reach.converted.iter().map(|&(_, to)| to));
    let mut population = Population::new();
    let loads = world.host.is_some_and(|host| host.loads);
    let name = |archetype: usize| &survey.program.archetypes[archetype].item.name;
    let mut made_by_name = BTreeMap::<_, Vec<_>>::new();
    for &archetype in made.iter().flatten().filter(|_| loads) {
        made_by_name
            .entry(name(archetype))
            .or_default()
            .push(archetype);
    }
    for &archetype in &world.archetypes {
        // A save names no modules, so it may be of another version of the archetype, with any members.
        let mut namesakes = made_by_name.get(name(archetype)).into_iter().flatten();
        if namesakes.any(|&other| other != archetype) {
            let members = survey.analysis.flat(archetype).members.iter();
            population.insert(archetype, members.map(|it| it.component as usize).collect());
        }
        if made.contains(&Some(archetype)) || made.contains(&None) {
            let members = survey.analysis.flat(archetype).members.iter();
            let required = members.filter(|member| member.kind == MemberKind::Required);
            let components = population.entry(archetype).or_default();
            components.extend(required.map(|member| member.component as usize));
            // A handle to an ancestor, or an erased one, may be this archetype's.
            let attached = reach.attached.iter().filter(|&&(handle, component)| {
                survey.is_under(archetype, handle) && survey.declares(archetype, component)
            });
            components.extend(attached.map(|&(_, component)| component));
        }
    }
    // A conversion carries over what the target declares, and so does a chain of them.
    let size = |population: &Population| population.values().map(BTreeSet::len).sum::<usize>();
    loop {
        let before = size(&population);
        for &(from, to) in &reach.converted {
            let sources = population.iter().filter(|it| survey.is_under(*it.0, from));
            let carried = BTreeSet::from_iter(sources.flat_map(|(_, has)| has).copied());
            for (&target, components) in &mut population {
                if to.is_none_or(|to| to == target) {
                    components.extend(
                        carried
                            .iter()
                            .filter(|&&it| keeps(survey, from, target, it)),
                    );
                }
            }
        }
        if size(&population) == before {
            return population;
        }
    }
}

/// Whether a component can outlast a conversion through a handle of `from`. A state cannot if the
/// handle's contract lacks its group: the conversion is then given one, which takes its place.
fn keeps(survey: &Survey<'_>, from: Option<usize>, to: usize, component: usize) -> bool {
    let Some(from) = from.filter(|_| survey.is_state(to, component)) else {
        return survey.declares(to, component);
    };
    let mut members = survey.program.members(to).into_iter();
    members.any(|(owner, it)| it.component == component && survey.is_under(from, Some(owner)))
}

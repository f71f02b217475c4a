//! The entities that a program can ever hold, for `never_spawned` and `never_attached`.

use std::collections::{BTreeMap, BTreeSet};

use super::Finding;
use crate::subject::Reach;
use crate::survey::{Survey, SurveyedQuery, World};
use contracts_model::rules::Verdict;

/// For each archetype that can have entities, the components that they can have.
pub type Population = BTreeMap<usize, BTreeSet<usize>>;

const LOADS: &str = "a loaded save is taken to hold only what these binaries can make; \
                     waive the lint if another program writes it";

/// Gives `judge` each sound query of each world whose program is wholly known.
pub fn judge_queries(
    survey: &Survey<'_>,
    judge: impl Fn(&SurveyedQuery<'_>, &Population) -> Option<Finding>,
) -> Vec<Finding> {
    let program = survey.program;
    let mut findings = Vec::new();
    for world in &survey.worlds {
        let Some(reach) = world.reach else { continue };
        let population = population(survey, world, reach);
        for surveyed in world
            .queries
            .iter()
            .filter(|surveyed| surveyed.verdict == Verdict::Sound)
        {
            findings.extend(judge(surveyed, &population).map(|finding| {
                let archetypes = surveyed.matches.iter().chain(&surveyed.query.binding);
                let mut finding = archetypes
                    .fold(finding, |finding, &each| {
                        finding.waivable_on_archetype(program, each)
                    })
                    .waivable_on_system(program, surveyed.at.system)
                    .waivable_on_manifest(world)
                    .note(format!(
                        "judged on the binaries that make a world of `{}`",
                        world.name
                    ));
                if world.host.is_some_and(|host| host.loads) {
                    finding = finding.note(LOADS);
                }
                finding
            }));
        }
    }
    findings
}

fn population(survey: &Survey<'_>, world: &World<'_>, reach: &Reach) -> Population {
    let made = reach
        .spawned
        .iter()
        .copied()
        .chain(reach.converted.iter().map(|(_, to)| *to));
    let made: BTreeSet<_> = made.collect();
    let mut population = Population::new();
    for &archetype in &world.archetypes {
        if made.contains(&Some(archetype)) || made.contains(&None) {
            let members = survey.analysis.flat(archetype).members.iter();
            let required = members
                .filter(|member| member.required)
                .map(|member| member.component as usize);
            // A handle to an ancestor, or an erased one, may be this archetype's.
            let attached = reach.attached.iter().filter(|&&(handle, component)| {
                survey.is_under(archetype, handle) && survey.declares(archetype, component)
            });
            population.insert(
                archetype,
                required.chain(attached.map(|pair| pair.1)).collect(),
            );
        }
    }
    // A conversion carries over what the target declares, and so does a chain of them.
    let size = |population: &Population| population.values().map(BTreeSet::len).sum::<usize>();
    loop {
        let before = size(&population);
        for &(from, to) in &reach.converted {
            let sources = population
                .iter()
                .filter(|(each, _)| survey.is_under(**each, from));
            let carried: BTreeSet<_> = sources
                .flat_map(|(_, components)| components)
                .copied()
                .collect();
            for (&target, components) in &mut population {
                if to.is_none_or(|to| to == target) {
                    components.extend(
                        carried
                            .iter()
                            .filter(|&&each| survey.declares(target, each)),
                    );
                }
            }
        }
        if size(&population) == before {
            return population;
        }
    }
}

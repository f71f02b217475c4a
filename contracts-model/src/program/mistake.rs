//! A violation in a program, as `World::new` and the checker report it.

use std::collections::BTreeMap;

use super::{Analysis, Item, Manifest, Span};
use crate::rules::Key;
use crate::verify::{Scope, Violation};
use crate::words::{self, HELP, Text};

/// A violation, with its words and the waivers that cover it.
pub struct Mistake<'p> {
    pub violation: Violation,
    /// All of it, as the build would say it.
    pub message: String,
    pub headline: String,
    pub help: String,
    /// Each with the item that it is on.
    pub waivers: Vec<(&'p Item, Span)>,
}

pub(super) fn describe<'p>(
    analysis: &Analysis<'p>,
    scope: &Scope<'_>,
    manifest: &'p Manifest,
    library_systems: &BTreeMap<usize, &str>,
    violation: Violation,
) -> Mistake<'p> {
    let program = analysis.program;
    let message = Text::string(|text| match violation {
        Violation::DeclaredTwoWays {
            archetype,
            component,
        } => {
            let (archetype, component) = (archetype as usize, component as usize);
            let name = |archetype: usize| analysis.name(&program.archetypes[archetype].item);
            let members = program
                .contradiction(archetype, component)
                .expect("it was found there");
            let ways = members.map(|(owner, member)| words::Way {
                owner: name(owner),
                required: member.required,
                one_of: member.one_of.as_deref().unwrap_or(""),
            });
            words::declared_two_ways(
                text,
                name(archetype),
                analysis.components[component].ty.name,
                ways,
            );
        }
        _ => {
            words::violation(text, scope, violation);
            if let Some(at) = violation.param()
                && let Some(schedule) = library_systems.get(&at.system)
            {
                let system = &program.systems[at.system].item.name;
                words::way_out(text, schedule, system, violation.lint());
            }
        }
    });
    let mut headline = Text::string(|text| words::headline(text, scope, violation));
    if headline.is_empty() {
        headline = message.lines().next().unwrap_or_default().to_owned();
    }
    let mut waivers = Vec::new();
    let archetype = |index: usize| &program.archetypes[index].item;
    let [inner, outer] = match (violation, violation.param()) {
        (Violation::UnregisteredTarget { position, relation }, _) => {
            let holder = manifest.archetypes[position].index;
            let mut members = program.members(holder).into_iter();
            let declarer = members.find(|(_, member)| member.component as Key == relation);
            [
                declarer.map(|(owner, _)| archetype(owner)),
                Some(archetype(holder)),
            ]
        }
        (_, Some(at)) => [
            Some(&program.systems[at.system].item),
            scope
                .archetype_of(at)
                .map(|each| archetype(each.ty.key as usize)),
        ],
        (_, None) => [None; 2],
    };
    for (owner, list) in [inner, outer, Some(&manifest.item)]
        .into_iter()
        .zip(scope.waivers_over(violation))
    {
        let covering = list
            .iter()
            .filter(|waiver| waiver.lint == violation.lint().name);
        if let Some(owner) = owner {
            covering.for_each(|waiver| waivers.push((owner, waiver.span.into())));
        }
    }
    let help = message
        .rsplit_once(HELP)
        .map_or("", |(_, help)| help)
        .to_owned();
    Mistake {
        violation,
        message,
        headline,
        help,
        waivers,
    }
}

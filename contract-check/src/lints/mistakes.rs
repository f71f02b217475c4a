//! Makes a finding of each mistake that the build refuses too.
//!
//! The match has no catch-all, so a new kind of violation does not compile until it is reported.

use contracts_model::program::Mistake;
use contracts_model::verify::Violation;

use super::{
    Finding, LintInput, conflicting_access, invalid_contract, missing_resource,
    undeclared_component, unregistered_archetype, unsatisfiable_query,
};
use crate::survey::{Survey, World};

/// One for each mistake of each world, waived or not.
pub fn findings(survey: &Survey<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (world, mistake) in survey.mistakes() {
        let mut finding = describe(survey, world, mistake);
        if let Some(at) = mistake.violation.param() {
            let other = match mistake.violation {
                Violation::Conflict { other, .. } if other != at => Some(other),
                _ => None,
            };
            finding = finding
                .naming_fields(survey, [at].into_iter().chain(other))
                .with_way_out(survey, world, at.system);
        }
        findings.push(finding);
    }
    findings
}

/// The `find` of a lint whose findings all come from here.
pub(super) fn nothing_more(_: &LintInput<'_>) -> Vec<Finding> {
    Vec::new()
}

fn describe(survey: &Survey<'_>, world: &World<'_>, mistake: &Mistake<'_>) -> Finding {
    match mistake.violation {
        Violation::Unregistered { at, archetype } => {
            unregistered_archetype::of_param(survey, world, mistake, at, archetype as usize)
        }
        Violation::UnregisteredTarget { position, relation } => {
            let holder = world.archetypes[position];
            unregistered_archetype::of_relation(survey, world, mistake, holder, relation as usize)
        }
        Violation::Undeclared { .. } => {
            undeclared_component::describe(survey, Some(world), mistake)
        }
        Violation::Unsatisfiable { at } => {
            unsatisfiable_query::describe(survey, world, mistake, at)
        }
        Violation::MissingResource { at, resource } => {
            missing_resource::describe(survey, world, mistake, at, resource as usize)
        }
        Violation::Conflict {
            writer,
            other,
            over,
            parallel,
        } => conflicting_access::between(survey, world, mistake, [writer, other], over, parallel),
        Violation::WritesIndexed { at, component } => {
            conflicting_access::with_index(survey, mistake, at, component as usize)
        }
        Violation::DeclaredTwoWays {
            archetype,
            component,
        } => invalid_contract::two_ways(survey, mistake, archetype as usize, component as usize),
        Violation::ArchetypeListedTwice { position } => {
            invalid_contract::listed_again(world, mistake, world.manifest.archetypes[position].span)
        }
        Violation::ResourceListedTwice { fields } => {
            invalid_contract::listed_again(world, mistake, world.manifest.fields[fields[1]].span)
        }
        Violation::TooManyTerms { at } => invalid_contract::too_many_terms(survey, mistake, at),
    }
}

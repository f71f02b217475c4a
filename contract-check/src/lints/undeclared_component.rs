//! A query names a component that its archetype does not declare.

use std::collections::BTreeSet;

use super::{Cause, Context, Finding, Level, Lint, Place, unregistered_archetype};
use crate::model::{Access, ParamRef, Violation};
use crate::survey::{Survey, World, queries_of};

pub static LINT: Lint = Lint {
    name: "undeclared_component",
    default: Level::Deny,
    fails_build: true,
    waivable: true,
    summary: "A query names a component that its archetype does not declare.",
    explanation: "\
A term that demands a component (`&T`, `&mut T`, `Mut`, `With`, `Added`, `Changed`, `Or`) needs the
binding or one of its ancestors to declare it. For a lenient term (`Option`, `Has`, `Without`) it is
enough that some registered archetype under the binding does.

The finding says which archetypes do declare the component. Bind the query to one of them, or add
the component to the contract. It can be waived on the system only.",
    check,
};

fn check(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut add = |world, violations: &[Violation]| {
        findings.extend(violations.iter().filter_map(|violation| match *violation {
            Violation::Undeclared { at, term } => describe(survey, world, at, term),
            _ => None,
        }));
    };
    for world in &survey.worlds {
        add(Some(world), &world.violations);
    }
    // The build refuses a demand that the binding does not declare, scheduled or not.
    let scheduled: BTreeSet<_> = survey.worlds.iter().flat_map(|world| &world.systems).collect();
    for system in (0..survey.program.systems.len()).filter(|system| !scheduled.contains(system)) {
        for (at, query) in queries_of(survey.program, system) {
            add(None, &survey.analysis.undeclared_demands(at, query));
        }
    }
    findings
}

fn describe(survey: &Survey<'_>, world: Option<&World<'_>>, at: ParamRef, term: usize) -> Option<Finding> {
    let program = survey.program;
    let Access::Query(query) = &program.param(at).access else {
        return None;
    };
    let (kind, component) = (query.terms[term].kind, query.terms[term].component);
    let name = survey.component(component);
    let binding = query.binding.map(|binding| survey.archetype(binding));
    let lack = match binding {
        Some(binding) if kind.demands() => format!("`{binding}` does not declare"),
        Some(binding) => format!("no registered `{binding}` declares"),
        None => "no registered archetype declares".to_owned(),
    };
    let message = format!("{} names `{name}`, which {lack}", survey.query(at));
    let place = Place::of_term(program, at, component);
    let binding_place = query.binding.map(|binding| Place::of(&program.archetypes[binding].item));
    let cause = binding_place.clone().or(world.map(Place::of_registry)).map(|place| {
        Cause::new(&LINT, format!("{lack} `{name}`, which is named by"), place, format!("has no `{name}`"))
            .used_by(survey.phase(at), format!("{} names it", survey.query(at)))
    });
    // No heir can make up for a binding that lacks what the query demands.
    let would_mend = |each| {
        (binding.is_none() || !kind.demands()) && survey.is_under(each, query.binding) && survey.declares(each, component)
    };
    let mut finding = Finding::new(&LINT, message, place, format!("`{name}` is outside the contract"))
        .label(binding_place, format!("has no `{name}`"))
        .caused_by(cause)
        .caused_by(world.and_then(|world| unregistered_archetype::behind(survey, world, at, would_mend)))
        .waivable_on_system(program, at.system);

    let registered = world.iter().flat_map(|world| &world.archetypes).copied();
    let holders: Vec<_> = registered.filter(|&each| survey.declares(each, component)).collect();
    let owners = owners(survey, &holders, component);
    for &owner in owners.iter().take(3) {
        let text = format!("`{}` declares it", survey.archetype(owner));
        finding = finding.label(Place::of_member(program, owner, component), text);
    }
    if !holders.is_empty() && holders.iter().any(|holder| !owners.contains(holder)) {
        finding = finding.note(format!("of the registered archetypes, it is in {}", survey.archetypes(&holders, "and")));
    }

    let contract = binding.map_or("an archetype".to_owned(), |binding| format!("`{binding}`"));
    let declare = format!("declare `{name}` in {contract}");
    let owners = (!owners.is_empty()).then(|| survey.archetypes(&owners, "or"));
    let is_under_binding = holders.iter().any(|&each| survey.is_under(each, query.binding));
    Some(finding.help(match owners {
        Some(owners) if is_under_binding => format!("ask for `Option<&{name}>`, bind the query to {owners}, or {declare}"),
        Some(owners) if kind.demands() => format!("bind the query to {owners}, or {declare}"),
        _ => format!("remove the term, or {declare}"),
    }))
}

/// The archetypes whose own member it is: among the holders' ancestors, or failing that anywhere.
fn owners(survey: &Survey<'_>, holders: &[usize], component: usize) -> Vec<usize> {
    let archetypes = survey.program.archetypes.iter().enumerate();
    let owners = archetypes.filter(|(_, each)| each.members.iter().any(|member| member.component == component));
    let is_relevant = |&owner: &usize| holders.is_empty() || holders.iter().any(|&each| survey.is_under(each, Some(owner)));
    owners.map(|(index, _)| index).filter(is_relevant).collect()
}

#[cfg(test)]
mod tests {
use crate::sketch::{SILENT, after};

#[test]
fn a_demand_needs_the_binding_to_declare_it() {
    let expected = "undeclared_component: query `a` of `drift` names `Hull`, which `Placed` does not declare";
    assert_eq!(after(&[("*Position", "*Position &Hull")]), [expected]);
}

#[test]
fn a_lenient_term_needs_only_a_registered_heir() {
    assert_eq!(after(&[("*Position", "*Position ?Hull")]), SILENT);
    let expected = "undeclared_component: query `a` of `hit` names `Scrap`, which no registered `Ship` declares";
    assert_eq!(after(&[("*Hull", "*Hull ?Scrap")]), [expected]);
}

#[test]
fn it_does_not_make_the_rest_of_the_query_dead() {
    assert_eq!(after(&[("&Target", "&Target &Scrap")]).len(), 1);
}

#[test]
fn an_unscheduled_system_is_judged_too() {
    let found = after(&[("manifest", "system idle@unscheduled_system = Ship &Scrap\nmanifest")]);
    assert!(matches!(&found[..], [one] if one.starts_with("undeclared_component")), "{found:?}");
}

#[test]
fn only_the_system_can_waive_it() {
    let with = |item: &str| after(&[("*Hull", "*Hull &Scrap"), (item, &format!("{item}@undeclared_component"))]);
    assert_eq!(with("system hit"), SILENT);
    assert!(with("manifest Space")[0].starts_with("undeclared_component"));
}

#[test]
fn one_missing_member_is_one_finding() {
    let expected = "undeclared_component: `Ship` does not declare `Scrap`, which is named by `fire` and `hit`";
    assert_eq!(after(&[("*Hull", "*Hull &Scrap"), ("&Target", "&Target &Scrap")]), [expected]);
}
}

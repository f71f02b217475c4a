//! A query names a component that its archetype does not declare.

use contracts_model::lints::UNDECLARED_COMPONENT as LINT;

use super::{Cause, Check, Context, Finding, Place, unregistered_archetype};
use crate::survey::{Survey, World};
use contracts_model::program::Mistake;
use contracts_model::verify::Violation;

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
A term that demands a component (`&T`, `&mut T`, `Mut`, `With`, `Added`, `Changed`, `Or`) needs the
binding or one of its ancestors to declare it. For a lenient term (`Option`, `Has`, `Without`) it is
enough that some registered archetype under the binding does.

The finding says which archetypes do declare the component. Bind the query to one of them, or add
the component to the contract. It can be waived on the system only.",
    find,
};

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let in_worlds = survey.worlds.iter().flat_map(|world| {
        world
            .mistakes
            .iter()
            .map(move |mistake| (Some(world), mistake))
    });
    let unscheduled = survey
        .unscheduled_mistakes
        .iter()
        .map(|mistake| (None, mistake));
    in_worlds
        .chain(unscheduled)
        .filter_map(|(world, mistake)| describe(survey, world, mistake))
        .collect()
}

fn describe(
    survey: &Survey<'_>,
    world: Option<&World<'_>>,
    mistake: &Mistake<'_>,
) -> Option<Finding> {
    let program = survey.program;
    let Violation::Undeclared {
        at,
        component,
        is_demand,
    } = mistake.violation
    else {
        return None;
    };
    let (query, component) = (program.param(at).query()?, component as usize);
    let name = survey.component(component);
    let binding = query.binding.map(|binding| survey.archetype(binding));
    let lack = match binding {
        Some(binding) if is_demand => format!("`{binding}` does not declare"),
        Some(binding) => format!("no registered `{binding}` declares"),
        None => "no registered archetype declares".to_owned(),
    };
    let place = Place::of_term(program, at, component);
    let binding_place = query
        .binding
        .map(|binding| Place::of(&program.archetypes[binding].item));
    let cause = binding_place
        .clone()
        .or(world.map(Place::of_registry))
        .map(|place| {
            Cause::new(
                LINT,
                format!("{lack} `{name}`, which is named by"),
                place,
                format!("has no `{name}`"),
            )
            .used_by(survey.phase(at), format!("{} names it", survey.query(at)))
        });
    // No heir can make up for a binding that lacks what the query demands.
    let would_mend = |each| {
        (binding.is_none() || !is_demand)
            && survey.is_under(each, query.binding)
            && survey.declares(each, component)
    };
    let mut finding =
        Finding::of_mistake(mistake, place, format!("`{name}` is outside the contract"))
            .label(binding_place, format!("has no `{name}`"))
            .caused_by(cause)
            .caused_by(
                world.and_then(|world| {
                    unregistered_archetype::behind(survey, world, at, would_mend)
                }),
            );

    let registered = world.iter().flat_map(|world| &world.archetypes).copied();
    let holders: Vec<_> = registered
        .filter(|&each| survey.declares(each, component))
        .collect();
    let owners = owners(survey, &holders, component);
    for &owner in owners.iter().take(3) {
        let text = format!("`{}` declares it", survey.archetype(owner));
        finding = finding.label(Place::of_member(program, owner, component), text);
    }
    if !holders.is_empty() && holders.iter().any(|holder| !owners.contains(holder)) {
        finding = finding.note(format!(
            "of the registered archetypes, it is in {}",
            survey.archetypes(&holders, "and")
        ));
    }
    Some(finding)
}

/// The archetypes whose own member it is: among the holders' ancestors, or failing that anywhere.
fn owners(survey: &Survey<'_>, holders: &[usize], component: usize) -> Vec<usize> {
    let archetypes = survey.program.archetypes.iter().enumerate();
    let owners = archetypes.filter(|(_, each)| {
        each.members
            .iter()
            .any(|member| member.component == component)
    });
    let is_relevant = |&owner: &usize| {
        holders.is_empty()
            || holders
                .iter()
                .any(|&each| survey.is_under(each, Some(owner)))
    };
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
        let expected = "undeclared_component: query `a` of `hit` names `Scrap`, which neither `Ship` nor an archetype that extends it declares";
        assert_eq!(after(&[("*Hull", "*Hull ?Scrap")]), [expected]);
    }

    #[test]
    fn it_does_not_make_the_rest_of_the_query_dead() {
        assert_eq!(after(&[("&Target", "&Target &Scrap")]).len(), 1);
    }

    #[test]
    fn an_unscheduled_system_is_judged_too() {
        let found = after(&[(
            "manifest",
            "system idle@unscheduled_system = Ship &Scrap\nmanifest",
        )]);
        assert!(
            matches!(&found[..], [one] if one.starts_with("undeclared_component")),
            "{found:?}"
        );
    }

    #[test]
    fn only_the_system_can_waive_it() {
        let with = |item: &str| {
            after(&[
                ("*Hull", "*Hull &Scrap"),
                (item, &format!("{item}@undeclared_component")),
            ])
        };
        assert_eq!(with("system hit"), SILENT);
        assert!(with("manifest Space")[0].starts_with("undeclared_component"));
    }

    #[test]
    fn one_missing_member_is_one_finding() {
        let expected = "undeclared_component: `Ship` does not declare `Scrap`, which is named by `fire` and `hit`";
        assert_eq!(
            after(&[("*Hull", "*Hull &Scrap"), ("&Target", "&Target &Scrap")]),
            [expected]
        );
    }
}

//! A query names a component that its archetype does not declare.

use contracts_model::lints::UNDECLARED_COMPONENT as LINT;
use contracts_model::program::Mistake;
use contracts_model::verify::Violation;

use super::{Cause, Check, Finding, LintInput, Place, unregistered_archetype};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
A term that demands a component (`&T`, `&mut T`, `Mut`, `With`, `Added`, `Changed`, `Or`, or the
key of a `Lookup`) needs the binding or one of its ancestors to declare it. For a lenient term
(`Option`, `Has`, `Without`) it is enough that some registered archetype under the binding does.

The finding says which archetypes do declare the component. Bind the query to one of them, or add
the component to the contract. It can be waived on the system only.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let unscheduled = survey.unscheduled_mistakes.iter();
    unscheduled
        .map(|each| describe(survey, None, each))
        .collect()
}

/// The mistake is an `Undeclared`. `world` is `None` for a system that no manifest lists.
pub(super) fn describe(
    survey: &Survey<'_>,
    world: Option<&World<'_>>,
    mistake: &Mistake<'_>,
) -> Finding {
    let program = survey.program;
    let Violation::Undeclared {
        at,
        component,
        is_demand,
    } = mistake.violation
    else {
        unreachable!("no other mistake is given to this lint");
    };
    let (query, component) = (survey.query_at(at), component as usize);
    let name = survey.component(component);
    let binding = query.binding.map(|binding| survey.archetype(binding));
    let lack = match binding {
        Some(binding) if is_demand => format!("`{binding}` does not declare"),
        Some(binding) => format!("no registered `{binding}` declares"),
        None => "no registered archetype declares".to_owned(),
    };
    let place = Place::of_term(program, at, component);
    let binding_place = query.binding.map(|it| Place::of_archetype(program, it));
    let has_none = format!("has no `{name}`");
    let cause_place = binding_place.clone().or(world.map(Place::of_registry));
    let cause = cause_place.map(|place| {
        let headline = format!("{lack} `{name}`, which is named by");
        let usage = format!("{} names it", survey.query(at));
        Cause::new(LINT, headline, place, &has_none).used_by(survey.phase(at), usage)
    });
    // No heir can make up for a binding that lacks what the query demands.
    let would_mend = |each| {
        (binding.is_none() || !is_demand)
            && survey.is_under(each, query.binding)
            && survey.declares(each, component)
    };
    let unregistered =
        world.and_then(|it| unregistered_archetype::as_cause(survey, it, at, would_mend));
    let label = format!("`{name}` is outside the contract");
    let mut finding = Finding::of_mistake(mistake, place, label)
        .label(binding_place, has_none)
        .caused_by(cause)
        .caused_by(unregistered);

    let registered = world.iter().flat_map(|world| &world.archetypes).copied();
    let holders = Vec::from_iter(registered.filter(|&each| survey.declares(each, component)));
    let owners = owners(survey, &holders, component);
    for &owner in owners.iter().take(3) {
        let text = format!("`{}` declares it", survey.archetype(owner));
        finding = finding.label(Place::of_member(program, owner, component), text);
    }
    if holders.iter().any(|holder| !owners.contains(holder)) {
        let holders = survey.archetypes(&holders, "and");
        finding = finding.note(format!("of the registered archetypes, it is in {holders}"));
    }
    finding
}

/// The archetypes whose own member it is: among the holders' ancestors, or failing that anywhere.
fn owners(survey: &Survey<'_>, holders: &[usize], component: usize) -> Vec<usize> {
    let archetypes = &survey.program.archetypes;
    let is_owner = |&owner: &usize| {
        let mut members = archetypes[owner].members.iter();
        let inherits = |&holder: &usize| survey.is_under(holder, Some(owner));
        members.any(|member| member.component == component)
            && (holders.is_empty() || holders.iter().any(inherits))
    };
    (0..archetypes.len()).filter(is_owner).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_silent, waived};

    #[test]
    fn a_demand_needs_the_binding_to_declare_it_and_a_lenient_term_only_an_heir() {
        let program = "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed { fn hull(&self) -> &Hull; }
            #[system] fn scan(all: Query<dyn Placed, &Hull>) {}
            //                     ^^^^^^^^^^^^^^^^^^^^^^^^ undeclared_component:
            // | query `all` of `scan` names `Hull`, which `Placed` does not declare
            #[manifest(archetypes(Ship), systems(scan))] struct Space;
            ";
        check(program);
        check_silent(&program.replace("&Hull>", "Option<&Hull>>"));
    }

    #[test]
    fn a_lenient_term_needs_some_archetype_under_the_binding() {
        check(
            "
            #[archetype] trait Ship {}
            #[archetype] trait Wreck { fn scrap(&self) -> &Scrap; }
            #[system] fn scan(ships: Query<dyn Ship, Option<&Scrap>>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ undeclared_component:
            // | query `ships` of `scan` names `Scrap`, which neither `Ship` nor an archetype that
            // | extends it declares
            #[manifest(archetypes(Ship, Wreck), systems(scan))] struct Space;
            ",
        );
    }

    #[test]
    fn it_does_not_make_the_rest_of_the_query_dead() {
        check(
            "
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            #[system] fn fire(ships: Query<dyn Ship, (&Target, &Scrap)>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ undeclared_component:
            // | query `ships` of `fire` names `Scrap`, which `Ship` does not declare
            #[manifest(archetypes(Ship), systems(fire))] struct Space;
            ",
        );
    }

    #[test]
    fn an_unscheduled_system_is_judged_too() {
        check(
            "
            #[archetype] trait Ship {}
            #[contract(allow(unscheduled_system))]
            #[system] fn idle(ships: Query<dyn Ship, &Scrap>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^ undeclared_component:
            // | query `ships` of `idle` names `Scrap`, which `Ship` does not declare
            #[manifest(archetypes(Ship))] struct Space;
            ",
        );
    }

    #[test]
    fn only_the_system_can_waive_it() {
        let program = "
            #[archetype] trait Ship {}
            #[system] fn hit(ships: Query<dyn Ship, &Scrap>) {}
            //                      ^^^^^^^^^^^^^^^^^^^^^^^ undeclared_component:
            // | query `ships` of `hit` names `Scrap`, which `Ship` does not declare
            #[contract(allow(undeclared_component))]
            //               ^^^^^^^^^^^^^^^^^^^^ stale_waiver:
            // | this waiver of `undeclared_component` waives nothing
            #[manifest(archetypes(Ship), systems(hit))] struct Space;
            ";
        check(program);
        let unwaived = program.replace("#[contract(allow(undeclared_component))]", "");
        check_silent(&waived(&unwaived, "undeclared_component", "fn hit"));
    }

    #[test]
    fn one_missing_member_is_one_finding() {
        check(
            "
            #[archetype] trait Ship {}
            //                 ^^^^ undeclared_component:
            // | `Ship` does not declare `Scrap`, which is named by `fire` and `hit`
            #[system] fn fire(ships: Query<dyn Ship, &Scrap>) {}
            #[system] fn hit(ships: Query<dyn Ship, &Scrap>) {}
            #[manifest(archetypes(Ship), systems(fire, hit))] struct Space;
            ",
        );
    }
}

//! A system needs a concrete archetype that the manifest lacks.

use contracts_model::lints::UNREGISTERED_ARCHETYPE as LINT;

use super::{Cause, Check, Context, Finding, Place};
use crate::survey::{Survey, World};
use contracts_model::program::{Access, ParamRef};
use contracts_model::verify::Violation;

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
A world has a table only for the archetypes in its manifest's `archetypes(..)`. A query bound to
another would match nothing, and a `Spawner` for another would have nowhere to put its entities.

Add the archetype to the manifest, or take the system out of it. It can be waived on the system,
the archetype or the manifest.",
    find,
};

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let program = survey.program;
    let mut findings = Vec::new();
    for world in &survey.worlds {
        for mistake in &world.mistakes {
            let Violation::Unregistered { at, archetype } = mistake.violation else {
                continue;
            };
            let archetype = archetype as usize;
            let name = survey.archetype(archetype);
            let need = match program.param(at).access {
                Access::Spawner { .. } => format!("`{}` spawns", survey.phase(at)),
                _ => format!("{} is bound to", survey.query(at)),
            };
            let finding = Finding::of_mistake(
                mistake,
                Place::of_param(program, at),
                format!("needs `{name}`"),
            )
            .label(
                Place::of_registry(world),
                format!("`{}` does not register `{name}`", world.name),
            )
            .caused_by(
                cause(survey, world, archetype).used_by(survey.phase(at), format!("{need} it")),
            );
            findings.push(finding);
        }
    }
    findings
}

fn cause(survey: &Survey<'_>, world: &World<'_>, archetype: usize) -> Cause {
    let name = survey.archetype(archetype);
    let headline = format!("`{name}` is not in the manifest, and is needed by");
    Cause::new(
        LINT,
        headline,
        Place::of_registry(world),
        format!("`{}` does not register `{name}`", world.name),
    )
}

/// For another lint's finding on a query: the missing archetype that is its real cause, if the
/// world lacks one that `would_mend` it.
pub(super) fn behind(
    survey: &Survey<'_>,
    world: &World<'_>,
    at: ParamRef,
    would_mend: impl Fn(usize) -> bool,
) -> Option<Cause> {
    let archetype = world
        .unregistered
        .iter()
        .copied()
        .find(|&archetype| would_mend(archetype))?;
    let usage = format!("{} needs it too", survey.query(at));
    Some(cause(survey, world, archetype).used_by(survey.phase(at), usage))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_waivable};

    #[test]
    fn one_archetype_is_one_finding_and_nothing_cascades() {
        check(
            "
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            #[archetype] trait Wreck {}
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            #[system] fn hit(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Wreck), systems(fire, hit))] struct Space;
            //                    ^^^^^ unregistered_archetype:
            // | `Ship` is not in the manifest, and is needed by `fire` and `hit`
            fn main() { World::new(Space); }
            ",
        );
    }

    #[test]
    fn a_waiver_on_one_system_leaves_the_others() {
        check(
            "
            #[archetype] trait Ship {}
            #[contract(allow(unregistered_archetype))]
            #[system] fn fire(ships: Query<dyn Ship, ()>) {}
            #[system] fn hit(ships: Query<dyn Ship, ()>) {}
            //                      ^^^^^^^^^^^^^^^^^^^ unregistered_archetype:
            // | system `hit` needs `Ship`, which the manifest does not list
            #[manifest(archetypes(), systems(fire, hit))] struct Space;
            ",
        );
    }

    #[test]
    fn a_query_that_only_it_would_fit_is_one_more_use() {
        let program = "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
            }
            #[archetype] trait Wreck: Placed { fn scrap(&self) -> &Scrap; }
            #[system] fn scan(found: QUERY) {}
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            #[manifest(archetypes(Wreck), systems(scan, fire))] struct Space;
            //                    ^^^^^ unregistered_archetype:
            // | `Ship` is not in the manifest, and is needed by `fire` and `scan`
            ";
        for query in [
            "Query<AnyArchetype, &Hull>",
            "Query<dyn Placed, Option<&Target>>",
            "Query<dyn Placed, (), Without<Scrap>>",
        ] {
            check(&program.replace("QUERY", query));
        }
    }

    #[test]
    fn a_waiver_on_the_archetype_leaves_such_a_query_its_own_finding() {
        check(
            "
            #[contract(allow(unregistered_archetype))]
            #[archetype] trait Ship { fn hull(&self) -> &Hull; }
            #[archetype] trait Wreck {}
            #[system] fn scan(found: Query<AnyArchetype, &Hull>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^^^ unsatisfiable_query:
            // | query `found` of `scan` can never match
            #[system] fn fire(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Wreck), systems(scan, fire))] struct Space;
            ",
        );
    }

    #[test]
    fn a_spawner_needs_its_archetype() {
        let program = "
            #[archetype] trait Wreck {}
            #[system] fn hit(wrecks: Spawner<dyn Wreck>) {}
            //                       ^^^^^^^^^^^^^^^^^^ unregistered_archetype:
            // | system `hit` needs `Wreck`, which the manifest does not list
            #[manifest(archetypes(), systems(hit))] struct Space;
            ";
        check_waivable(program, "unregistered_archetype", &["trait Wreck"]);
    }
}
